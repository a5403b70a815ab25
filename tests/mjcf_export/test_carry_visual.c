// A texture on hulls that it was not made for.
#include "harness/blocks.h"
#include "harness/sandbox.h"
#include "mjcf_export/carry_visual.h"
#include "mjcf_export/model_shapes.h"

enum { CHART = 20, PADDING = 2, SIDES = 6, SAMPLES = 2000 };
static const double kHalf = 0.05;

// A cube with a chart for each side. Red tells the side, and green rises along the chart.
static Visual painted_cube(Arena* arena, const Hull* cube) {
  const int width = SIDES * CHART, count = 3 * cube->face_count;
  Visual visual = {.surface = {{NEW(arena, Vec3, count), count,
                                NEW(arena, Triangle, cube->face_count), cube->face_count},
                               NEW(arena, Uv, count)},
                   .texture = {width, CHART, NEW(arena, uint8_t, 3 * width * CHART)}};
  for (size_t i = 0; i < (size_t)width * CHART; i++) {
    visual.texture.rgb[3 * i] = (uint8_t)(i % (size_t)width / CHART);
    visual.texture.rgb[3 * i + 1] = (uint8_t)(i % CHART);
  }
  for (int i = 0; i < count; i++) {
    const int side = nearest_side(cube->planes[i / 3].normal), axis = side / 2;
    const Vec3 p = visual.surface.mesh.vertices[i] = cube->vertices[cube->faces[i / 3].v[i % 3]];
    const double reach = (CHART / 2.0 - PADDING) / kHalf;
    visual.surface.mesh.triangles[i / 3].v[i % 3] = i;
    visual.surface.uvs[i] =
        (Uv){((side + 0.5) * CHART + reach * component(p, (axis + 1) % 3)) / width,
             0.5 + reach * component(p, (axis + 2) % 3) / CHART};
  }
  return visual;
}

static void test_sides_that_stay_keep_their_colours_and_new_ones_take_the_nearest(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Hull cube = box_hull(arena, vec3(2 * kHalf, 2 * kHalf, 2 * kHalf));
  const Visual old = painted_cube(arena, &cube);
  const Hull longer = hull_of_box(arena, (Box){cube.box.low, {kHalf + 0.03, kHalf, kHalf}});
  const Visual carried = visual_carry_over(arena, &old, &longer, 1);
  assert_ptr_equal(carried.texture.rgb, old.texture.rgb);
  const ColorSamples colors = visual_colors(arena, &carried, SAMPLES);
  for (size_t i = 0; i < SAMPLES; i++) {
    const Vec3 p = colors.points[i];
    assert_near(hull_height(&longer, p), 0, 1e-9);
    const int side = nearest_side(p.x < kHalf + 0.03 - 1e-9 && p.x > 0 ? vec3(0, p.y, p.z) : p);
    const double along = clamp(component(p, (side / 2 + 1) % 3), -kHalf, kHalf);
    assert_int_equal(colors.rgb[3 * i], side);
    assert_near(colors.rgb[3 * i + 1] + 0.5, CHART / 2.0 + (CHART / 2.0 - PADDING) * along / kHalf,
                p.x < kHalf - 0.005 ? 1 : 3);
  }
}

static void test_a_plain_body_gets_the_new_surface(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Hull cube = box_hull(arena, vec3(0.1, 0.1, 0.1)), flat = box_hull(arena, vec3(1, 1, 0.1));
  const Visual old = {.surface.mesh = {cube.vertices, 8, cube.faces, 12}, .color = {1, 0, 0}};
  const Visual carried = visual_carry_over(arena, &old, &flat, 1);
  const Mesh mesh = carried.surface.mesh;
  assert_true(!carried.surface.uvs && carried.color.x == 1 && mesh.triangle_count == 12);
  assert_near(box_around(mesh.vertices, mesh.vertex_count).high.x, 0.5, 1e-12);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_sides_that_stay_keep_their_colours_and_new_ones_take_the_nearest),
      SANDBOXED(test_a_plain_body_gets_the_new_surface)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
