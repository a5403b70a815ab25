#include "core/random.h"
#include "geometry/depth_buffer.h"
#include "geometry/rays.h"
#include "harness/sandbox.h"

static const Camera kCamera = {
    64, 48, 60, 70, 30.3, 22.6, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}}};

static DepthBuffer draw(Arena* arena, const Mesh* mesh, const Camera* camera, PixelBox box) {
  const DepthBuffer buffer = depth_buffer_create(arena, box, true);
  for (int t = 0; t < mesh->triangle_count; t++) {
    const int* v = mesh->triangles[t].v;
    const Mat3 corners = {mesh->vertices[v[0]], mesh->vertices[v[1]], mesh->vertices[v[2]]};
    ImageTriangle triangle;
    if (image_triangle_find(camera, corners, &triangle)) depth_buffer_draw(&buffer, &triangle, t);
  }
  return buffer;
}

// Some of the triangles reach behind the camera.
static void test_each_pixel_shows_what_its_ray_meets_first(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  enum { COUNT = 8 };
  Random random = {1};
  int shown = 0;
  for (int round = 0; round < 30; round++) {
    const Mesh mesh = {NEW(arena, Vec3, 3 * COUNT), 3 * COUNT, NEW(arena, Triangle, COUNT), COUNT};
    for (int i = 0; i < 3 * COUNT; i++) {
      const double x = random_uniform(&random, -1, 1), y = random_uniform(&random, -1, 1);
      mesh.vertices[i] = vec3(x, y, random_uniform(&random, -0.5, 3));
      mesh.triangles[i / 3].v[i % 3] = i;
    }
    const RayTarget* target = ray_target_create(arena, &mesh);
    const PixelBox box = {round, round / 2, kCamera.width - round % 3, kCamera.height - round % 5};
    const DepthBuffer buffer = draw(arena, &mesh, &kCamera, box);
    for (int v = box.top, i = 0; v < box.bottom; v++) {
      for (int u = box.left; u < box.right; u++, i++) {
        const Vec3 ray = camera_ray(&kCamera, u, v);
        assert_int_equal(buffer.ids[i], ray_first_hit(target, vec3(0, 0, 0), ray, 0));
        if (buffer.ids[i] < 0) continue;
        const Triangle hit = mesh.triangles[buffer.ids[i]];
        const Vec3 normal = triangle_cross(mesh.vertices, hit);
        assert_near(buffer.nearness[i] * dot(normal, mesh.vertices[hit.v[0]]) / dot(normal, ray), 1,
                    1e-3);
        shown++;
      }
    }
  }
  assert_true(shown > 20000);
}

// The edges of these triangles are level, upright and diagonal, and run through pixels' centres.
static void test_no_pixel_slips_between_triangles(void** state) {
  const Camera camera = {21, 21, 30, 30, 10, 10, kCamera.pose};
  Vec3 vertices[] = {{0, 0, 3}, {9, 0, 3}, {0, 9, 3}, {-9, 0, 3}, {0, -9, 3}, {9, 9, 3}};
  Triangle triangles[] = {{{0, 1, 5}}, {{0, 5, 2}}, {{0, 2, 3}}, {{0, 3, 4}}, {{0, 4, 1}}};
  const DepthBuffer buffer = draw(((Sandbox*)*state)->arena, &(Mesh){vertices, 6, triangles, 5},
                                  &camera, pixel_box_of(&camera));
  for (int i = 0; i < camera.width * camera.height; i++)
    assert_near(buffer.nearness[i], 1.0 / 3, 1e-6);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(test_each_pixel_shows_what_its_ray_meets_first),
                                     SANDBOXED(test_no_pixel_slips_between_triangles)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
