// An organised cloud keeps its camera in any frame, and with its rows in either order.
#include "core/random.h"
#include "core/text.h"
#include "scene_import/formats/cloud_file.h"
#include "scene_import/formats/resample.h"
#include "scene_import/shot.h"

static const char kScene[] = "{'atrest': 1, 'views': [{'cloud': 'a.pcd'%s}], 'objects': 'auto'}";

// Rounded to a tenth of a millimetre.
static void write_cloud(const Shot* shot, Affine to_file, bool is_bottom_up) {
  const int width = shot->camera.width, height = shot->camera.height;
  Text text = {.arena = shot->box->arena};
  text_format(&text,
              "FIELDS x y z label\nSIZE 4 4 4 8\nTYPE F F F I\nWIDTH %d\nHEIGHT %d\nDATA ascii\n",
              width, height);
  for (int k = 0; k < shot->pixels; k++) {
    const int u = k % width, v = is_bottom_up ? height - 1 - k / width : k / width,
              i = v * width + u;
    const double depth = shot->depth[i] > 0 ? shot->depth[i] : NAN;
    const Vec3 p = transform(to_file, camera_unproject(&shot->camera, u, v, depth));
    text_format(&text, "%.4f %.4f %.4f %d\n", p.x, p.y, p.z, shot->labels[i]);
  }
  write_text("a.pcd", text.data);
}

static void assert_same_view(Shot* shot, const char* fields, Affine pose) {
  assert_succeeds(shot->box, shot_import(shot, arena_format(shot->box->arena, kScene, fields)));
  assert_int_equal(shot->seen.view_count, 1);
  const View* view = shot->seen.views;
  assert_near(view->camera.fx, shot->camera.fx, 0.2);
  assert_near(view->camera.cy, shot->camera.cy, 0.2);
  assert_at(view->camera.pose.offset, pose.offset, 2e-3);
  assert_near(rotation_angle(mat_mul(transpose(pose.linear), view->camera.pose.linear)), 0, 3e-3);
  for (int i = 0; i < shot->pixels; i++) {
    assert_near(view->depth[i], shot->depth[i], 2e-3);
    assert_int_equal(view->label[i], shot->labels[i] - 1);
  }
}

static void a_cloud_in_any_frame_has_its_camera(void** state) {
  Shot* shot = shot_create(*state, 16);
  Affine frames[8] = {affine_identity(),
                      {.linear = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}},   // OpenGL
                      {.linear = {{0, -1, 0}, {0, 0, -1}, {1, 0, 0}}},   // ROS's body frame
                      {.linear = {{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}}};  // PyTorch3D
  Random random = {1};
  for (int i = 4; i < 8; i++) {
    const Vec3 way = vec3(random_uniform(&random, -2, 2), random_uniform(&random, -2, 2), i - 6);
    frames[i] = (Affine){rotation_from_vector(way), scale(way, i % 2)};
  }
  for (int i = 0; i < 16; i++) {
    write_cloud(shot, frames[i / 2], i % 2);
    assert_same_view(shot, "", frames[i / 2]);
    assert_int_equal(shot->seen.views->is_flipped, i % 2);
  }
}

static void a_mask_has_the_rows_of_its_cloud(void** state) {
  Shot* shot = shot_create(*state, 16);
  write_cloud(shot, affine_identity(), true);
  flip_rows(shot->labels, shot->camera.width, shot->camera.height, sizeof *shot->labels);
  write_labels_png(shot, "labels.png");
  flip_rows(shot->labels, shot->camera.width, shot->camera.height, sizeof *shot->labels);
  assert_same_view(shot, ", 'mask': 'labels.png'", affine_identity());
}

static void a_height_map_and_a_scanner_have_no_camera(void** state) {
  enum { SIDE = 40 };
  Sandbox* box = *state;
  CloudFile cloud = {SIDE, SIDE, NEW(box->arena, Vec3, SIDE * SIDE), .sensor = affine_identity()};
  for (int is_scan = 0; is_scan < 2; is_scan++) {
    for (int i = 0; i < SIDE * SIDE; i++) {
      const int row = i / SIDE;
      const double u = 0.04 * (i % SIDE) - 0.8, v = 0.04 * row - 0.8, depth = 1 + 0.1 * sin(i);
      cloud.points[i] = is_scan ? scale(vec3(sin(u) * cos(v), sin(v), cos(u) * cos(v)), depth)
                                : vec3(u, v, depth);
    }
    const Vec3 first = cloud.points[0];
    assert_false(cloud_camera(&cloud, &(Camera){0}));
    assert_at(cloud.points[0], first, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(a_cloud_in_any_frame_has_its_camera),
      SANDBOXED(a_mask_has_the_rows_of_its_cloud),
      SANDBOXED(a_height_map_and_a_scanner_have_no_camera),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
