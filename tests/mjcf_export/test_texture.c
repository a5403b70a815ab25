#include "exported.h"
#include "geometry/random.h"
#include "mjcf_export/atlas.h"
#include "mjcf_export/visual.h"

static const Vec3 kEye = {0.25, -0.2, 0.3};

static Hull random_lump(Arena* arena, Random* random) {
  Vec3 points[30], center = scale(random_direction(random), 0.02);
  for (int i = 0; i < 30; i++) points[i] = add_scaled(center, random_direction(random), 0.03);
  Hull hull;
  assert_true(hull_build(arena, points, 30, &hull));
  return hull;
}

// One turned body of three overlapping lumps, in a world that is not the model's.
static Blocks* lumps(Sandbox* box) {
  Blocks* blocks = blocks_create(box->arena);
  EstimatedBody* body =
      &blocks->estimate.bodies[blocks_add(blocks, "lumps", vec3(1, 1, 1), vec3(0, 0, 0.05))];
  Random random = {7};
  body->hull_count = 3;
  body->hulls = NEW(box->arena, Hull, 3);
  for (int h = 0; h < 3; h++) body->hulls[h] = random_lump(box->arena, &random);
  body->pose.linear = rotation_from_vector(vec3(0.4, -0.9, 0.2));
  blocks->estimate.world_to_model = (Affine){rotation_from_vector(vec3(1, 0.2, 0)), {0.1, 0, 0.3}};
  return blocks;
}

static Visual visual_of(const Blocks* blocks) {
  Model model = {0};
  assert_true(model_build(blocks->arena, &blocks->estimate, contact_profile_mujoco(false), 1,
                          &model, &(Error){0}));
  return model_with_visuals(blocks->arena, &model, &blocks->observation, &blocks->estimate,
                            (VisualOptions){.textured = true, .threads = 1})
      .bodies[0]
      .visual;
}

// As OpenGL filters it.
static Vec3 color_at(const Visual* visual, Triangle triangle, Vec3 weights) {
  const Texture* texture = &visual->texture;
  double u = -0.5, v = -0.5;
  for (int k = 0; k < 3; k++) {
    u += component(weights, k) * visual->surface.uvs[triangle.v[k]].u * texture->width;
    v += component(weights, k) * visual->surface.uvs[triangle.v[k]].v * texture->height;
  }
  Vec3 color = {0};
  for (int k = 0; k < 4; k++) {
    int x = (int)u + k % 2, y = (int)v + k / 2;
    const uint8_t* rgb = texture->rgb + 3 * (size_t)(y * texture->width + x);
    double weight = (1 - fabs(u - x)) * (1 - fabs(v - y));
    color = add_scaled(color, vec3(rgb[0], rgb[1], rgb[2]), weight / 255);
  }
  return color;
}

// The colour of the surface where it is nearest to `point`.
static Vec3 color_near(const Visual* visual, Vec3 point) {
  const Mesh* mesh = &visual->surface.mesh;
  double least = INFINITY;
  Vec3 color = {0};
  for (int t = 0; t < mesh->triangle_count; t++) {
    const int* v = mesh->triangles[t].v;
    Vec3 weights =
        triangle_nearest(mesh->vertices[v[0]], mesh->vertices[v[1]], mesh->vertices[v[2]], point);
    double gap = distance(triangle_point(mesh->vertices, mesh->triangles[t], weights), point);
    if (gap < least) color = color_at(visual, mesh->triangles[t], weights);
    least = lesser(least, gap);
  }
  return color;
}

static void test_every_point_of_a_union_has_texels_of_its_own(void** state) {
  Sandbox* box = *state;
  Random random = {1};
  for (int trial = 0; trial < 12; trial++) {
    Hull hulls[5];
    for (int h = 0; h < 5; h++) hulls[h] = random_lump(box->arena, &random);
    Union surface = union_build(box->arena, hulls, 1 + trial % 5);
    double size = random_uniform(&random, 0.001, 0.005);
    Atlas atlas = atlas_build(box->arena, hulls, &surface, size);
    for (int f = 0; f < surface.facet_count; f++) {
      Facet facet = surface.facets[f];
      for (int k = 0; k < facet.count; k++) {
        Vec3 point =
            lerp(facet.corners[k], facet.corners[0], k % 2 * random_uniform(&random, 0, 1));
        Tap tap = {0};
        assert_true(atlas_tap(&atlas, atlas.facet_charts[f], point, &tap));
        for (int i = 0; i < 4; i++)
          assert_true(distance(texel_point(&atlas.texels[tap_texel(&tap, i)]), point) < 10 * size);
      }
    }
  }
}

static void test_the_texture_gives_the_picture_back(void** state) {
  Blocks* blocks = lumps(*state);
  const View* view = photograph(blocks, kEye);
  Visual visual = visual_of(blocks);
  Affine to_body =
      compose(affine_inverse(blocks->estimate.bodies[0].pose), blocks->estimate.world_to_model);
  double error = 0, count = 0, inner_error = 0, inner_count = 0;
  for (int i = 0; i < view->camera.width * view->camera.height; i += 7) {
    if (view->label[i] != 0) continue;
    int x = i % view->camera.width, y = i / view->camera.width;
    Vec3 point = transform(to_body, camera_unproject(&view->camera, x, y, view->depth[i]));
    double miss = distance2(color_near(&visual, point), true_color(point));
    error += miss;
    count += 3;
    int rows = 2 * view->camera.width;
    if (view->label[i - 2] || view->label[i + 2] || view->label[i - rows] || view->label[i + rows])
      continue;
    inner_error += miss;
    inner_count += 3;
  }
  assert_true(count > 900);
  assert_true(10 * log10(count / error) > 25);
  // The outline's pixels are partly left out, to keep the background off.
  assert_true(10 * log10(inner_count / inner_error) > 35);
}

static void test_colours_agree_across_seams(void** state) {
  Blocks* blocks = lumps(*state);
  photograph(blocks, kEye);
  Visual visual = visual_of(blocks);
  const Mesh* mesh = &visual.surface.mesh;
  double steps = 0, seams = 0;
  for (int a = 0; a < 3 * mesh->triangle_count; a++) {
    for (int b = 0; b < a; b++) {
      Triangle first = mesh->triangles[a / 3], second = mesh->triangles[b / 3];
      int i = first.v[a % 3], j = second.v[b % 3];
      if (distance(mesh->vertices[i], mesh->vertices[j]) > 1e-9 ||
          fabs(visual.surface.uvs[i].u - visual.surface.uvs[j].u) < 1e-6)
        continue;
      steps += distance(color_at(&visual, first, unit_axis(a % 3)),
                        color_at(&visual, second, unit_axis(b % 3)));
      seams++;
    }
  }
  assert_true(seams > 100);
  assert_true(steps / seams < 0.01);
}

static void test_a_mask_that_is_off_brings_no_background(void** state) {
  Blocks* blocks = lumps(*state);
  View* view = photograph(blocks, kEye);
  size_t shift = 9 /* three pixels */,
         size = 3 * (size_t)view->camera.width * (size_t)view->camera.height;
  memmove(view->color, view->color + shift, size - shift);
  Texture texture = visual_of(blocks).texture;
  for (int i = 0; i < texture.width * texture.height; i++)
    assert_true(texture.rgb[3 * i + 1] < 0.6 * 255);
}

// Half as bright as the photograph, and in a frame of its own.
static void give_prior(Blocks* blocks) {
  enum { COUNT = 6000 };
  EstimatedBody* body = &blocks->estimate.bodies[0];
  body->prior_map = (Affine){mat_scale(rotation_from_vector(vec3(0, 2, 1)), 1.3), {0.2, 0, 0}};
  ColorSamples* prior = &blocks->observation.objects[0].colors;
  *prior = (ColorSamples){NEW(blocks->arena, Vec3, COUNT), NEW(blocks->arena, uint8_t, 3 * COUNT),
                          COUNT};
  Random random = {3};
  for (int i = 0; i < COUNT; i++) {
    Vec3 direction = random_direction(&random);
    Span span;
    assert_true(hull_clip_line(&body->hulls[0], vec3(0, 0, 0), direction, &span));
    Vec3 point = scale(direction, span.leave);
    prior->points[i] = transform(affine_inverse(body->prior_map), point);
    for (int c = 0; c < 3; c++)
      prior->rgb[3 * i + c] = (uint8_t)(127.5 * component(true_color(point), c));
  }
}

static void test_the_prior_fills_what_was_not_seen(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_create(box->arena);
  blocks_add(blocks, "cube", vec3(0.07, 0.07, 0.07), vec3(0, 0, 0.035));
  photograph(blocks, kEye);
  give_prior(blocks);
  const Vec3 hidden[] = {{-0.035, 0.01, -0.01}, {-0.01, 0.035, -0.02}, {-0.02, 0.01, -0.035}};
  Visual visual = visual_of(blocks);
  for (int i = 0; i < 3; i++)
    assert_true(distance(color_near(&visual, hidden[i]), true_color(hidden[i])) < 0.08);

  blocks->observation.view_count = 0;
  visual = visual_of(blocks);
  for (int i = 0; i < 3; i++)
    assert_true(distance(color_near(&visual, hidden[i]), scale(true_color(hidden[i]), 0.5)) < 0.04);

  blocks->observation.objects[0].colors.count = 0;
  assert_null(visual_of(blocks).texture.rgb);
}

// A cube on a table, in a world that is not the model's. The table is the second body.
static Blocks* cube_on_a_table(Sandbox* box) {
  Blocks* blocks = blocks_create(box->arena);
  blocks_stack(blocks, "cube", vec3(0.05, 0.05, 0.05), ON_SUPPORT);
  blocks->estimate.world_to_model = (Affine){rotation_from_vector(vec3(1, 0.2, 0)), {0.1, 0, 0.3}};
  return blocks;
}

static void test_scenery_shows_what_was_seen_and_goes_on_under_objects(void** state) {
  Blocks* blocks = cube_on_a_table(*state);
  photograph_all(blocks, kEye);
  const ModelBody table = visible_model_of(*state, blocks, true).bodies[1];
  const Affine to_own = affine_inverse(table.pose);
  const Vec3 seen[] = {{0.06, 0, 0}, {0.02, -0.07, 0}, {0.03, 0.08, 0}, {-0.08, -0.03, 0}};
  for (int i = 0; i < 4; i++) {
    const Vec3 color = color_near(&table.visual, transform(to_own, seen[i]));
    assert_true(distance(color, scenery_color(seen[i])) < 0.02);
  }
  // Red rises steadily along x, and the table's mean is far from its red under the cube.
  const Vec3 under = {0.015, -0.015, 0};
  const double red = color_near(&table.visual, transform(to_own, under)).x;
  assert_true(fabs(red - scenery_color(under).x) <
              0.4 * fabs(table.visual.color.x - scenery_color(under).x));
  assert_true(distance(color_near(&table.visual, vec3(0, 0, -1)), table.visual.color) < 0.01);
}

static void test_no_object_is_printed_on_the_scenery(void** state) {
  Blocks* blocks = cube_on_a_table(*state);
  blocks_add(blocks, "unmasked", vec3(0.02, 0.02, 0.02), vec3(0.04, 0.05, 0.04));
  View* view = photograph_all(blocks, kEye);
  // The second block loses its label, and the first one's label is two pixels off.
  const int size = view->camera.width * view->camera.height;
  for (int i = 0; i + 2 < size; i++)
    view->label[i] = (int16_t)(view->label[i + 2] == 0 ? 0 : LABEL_BACKGROUND);
  const Texture texture = visible_model_of(*state, blocks, true).bodies[2].visual.texture;
  assert_non_null(texture.rgb);
  for (int i = 0; i < texture.width * texture.height; i++)
    assert_true(texture.rgb[3 * i + 1] > 0.65 * 255);
}

static void test_hidden_scenery_takes_the_colour_of_what_is_near(void** state) {
  Blocks* blocks = cube_on_a_table(*state);
  photograph_all(blocks, kEye);
  const Hull hull = box_hull(blocks->arena, vec3(0.02, 0.02, 0.01));
  const Vec3 buried = {0.06, -0.03, -0.01};
  blocks->estimate.bodies[blocks->estimate.body_count++] =
      (EstimatedBody){.name = "buried",
                      .pose = {mat_identity(), buried},
                      .hulls = COPY(blocks->arena, Hull, &hull, 1),
                      .hull_count = 1};
  const Visual visual = visible_model_of(*state, blocks, true).bodies[2].visual;
  assert_null(visual.texture.rgb);
  assert_near(visual.color.x, scenery_color(buried).x, 0.02);
}

static void test_files_are_the_same_for_any_thread_count(void** state) {
  Blocks* blocks = lumps(*state);
  blocks_add(blocks, "cube", vec3(0.03, 0.03, 0.03), vec3(0.06, -0.02, 0.05));
  photograph_all(blocks, kEye);
  SceneFiles one = files_of(*state, blocks, (ExportOptions){.threads = 1});
  assert_contains(one.xml, "cube_visual\" type=\"2d\"");
  // The names of the files hold their hashes.
  assert_string_equal(one.xml, files_of(*state, blocks, (ExportOptions){.threads = 3}).xml);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_every_point_of_a_union_has_texels_of_its_own),
      SANDBOXED(test_the_texture_gives_the_picture_back),
      SANDBOXED(test_colours_agree_across_seams),
      SANDBOXED(test_a_mask_that_is_off_brings_no_background),
      SANDBOXED(test_the_prior_fills_what_was_not_seen),
      SANDBOXED(test_scenery_shows_what_was_seen_and_goes_on_under_objects),
      SANDBOXED(test_no_object_is_printed_on_the_scenery),
      SANDBOXED(test_hidden_scenery_takes_the_colour_of_what_is_near),
      SANDBOXED(test_files_are_the_same_for_any_thread_count)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
