// A view that was rendered through a lens must give the points of the scene itself.
#include "harness/blocks.h"
#include "scene_import/shot.h"

// A table that slopes away from the camera.
static const Plane kTable = {{0, -0.6, -0.8}, 0.68};

// Renders the shot's boxes and the table as `raw` sees them.
static Shot* shot_through(void** state, RawCamera raw, double noise) {
  Shot* shot = shot_create(*state, 60);
  raw.reach = lens_reach(&raw.lens, 3);
  const Hull centred = box_hull(shot->box->arena, shot->size);
  const Hull hulls[] = {hull_transform(shot->box->arena, &centred, shot->poses[0]),
                        hull_transform(shot->box->arena, &centred, shot->poses[1])};
  for (int i = 0; i < shot->pixels; i++) {
    const int v = i / shot->camera.width;
    Vec3 ray;
    Span span;
    assert_true(raw_camera_ray(&raw, i % shot->camera.width, v, &ray));
    shot->depth[i] = (float)(-kTable.offset / dot(kTable.normal, ray) + noise * sin(i * (i + 1.0)));
    shot->labels[i] = 0;
    for (int b = 0; b < BOXES; b++) {
      if (!hull_clip_line(&hulls[b], vec3(0, 0, 0), ray, &span)) continue;
      shot->depth[i] = (float)span.enter;
      shot->labels[i] = (uint16_t)(b + 1);
    }
  }
  write_depth_tiff(shot, "depth.tif", "w", false);
  write_labels_png(shot, "mask.png");
  return shot;
}

static const Camera kCamera = {240, 180, .fx = 220, 221, 119.5, 90};
#define K "'K': [220, 0, 119.5, 0, 221, 90, 0, 0, 1]"
#define BARREL "'D': [-0.3, 0.1, 0.004, -0.003, 0]"
static const Lens kBarrel = {LENS_BROWN_CONRADY, {-0.3, 0.1, 0.004, -0.003}};

static bool import_with(Shot* shot, const char* intrinsics, const char* fields) {
  return shot_import(shot, arena_format(shot->box->arena,
                                        "{'atrest': 1, 'objects': 'auto', 'views': [{'depth': "
                                        "'depth.tif', 'depth_unit': 1, 'intrinsics': {%s}, %s}]}",
                                        intrinsics, fields));
}

#define MASK "'mask': 'mask.png'"

static void assert_true_scene(Shot* shot, bool imported) {
  assert_succeeds(shot->box, imported);
  for (int b = 0; b < BOXES; b++) {
    const Cloud* cloud = &shot->seen.objects[b].cloud;
    const Hull hull = box_hull(shot->box->arena, shot->size);
    assert_true(cloud->count > 500);
    double mean = 0;
    for (int i = 0; i < cloud->count; i++) {
      const Vec3 own = transform(affine_inverse(shot->poses[b]), cloud->points[i]);
      assert_near(hull_height(&hull, own), 0, 0.003);  // a pixel's width
      mean += fabs(hull_height(&hull, own)) / cloud->count;
    }
    assert_near(mean, 0, 1e-4);
  }
  const Cloud* table = &shot->seen.background;
  double sum = 0;
  for (int i = 0; i < table->count; i++) sum += fabs(height_above(kTable, table->points[i]));
  // The nearest pixel's depth would leave steps of ten times this.
  assert_near(sum / table->count, 0, 5e-5);
}

// The expected pixels were computed from the formulas of OpenCV and of librealsense.
static void each_model_bends_a_ray_as_its_source_does(void** state) {
  (void)state;
  static const struct {
    Lens lens;
    double u, v;
  } kCases[] = {{{LENS_BROWN_CONRADY,
                  {-0.3, 0.1, 0.01, -0.02, 0.05, 0.2, -0.1, 0.03, 0.01, 0.02, 0.03, 0.04}},
                 211.20582,
                 38.60964},
                {{LENS_MODIFIED, {-0.3, 0.1, 0.01, -0.02, 0.05}}, 215.89546, 31.74955},
                {{LENS_FISHEYE, {-0.3, 0.1, 0.01, -0.02}}, 211.54412, 34.52250}};
  for (size_t i = 0; i < sizeof kCases / sizeof *kCases; i++) {
    const RawCamera raw = {kCamera, kCases[i].lens, lens_reach(&kCases[i].lens, 3)};
    Vec3 pixel, ray;
    assert_true(raw_camera_project(&raw, vec3(0.5, -0.3, 1), &pixel));
    assert_at(pixel, vec3(kCases[i].u, kCases[i].v, 1), 1e-4);
    assert_true(raw_camera_ray(&raw, pixel.x, pixel.y, &ray));
    assert_at(ray, vec3(0.5, -0.3, 1), 1e-6);
  }
  // r (1 - 0.3 r²) is greatest at r = 1.054, where it is 0.703.
  const Lens folding = {LENS_BROWN_CONRADY, {-0.3}};
  const RawCamera raw = {kCamera, folding, lens_reach(&folding, 3)};
  assert_near(raw.reach, 1.054, 0.01);
  assert_false(raw_camera_project(&raw, vec3(1.5, 0, 1), &(Vec3){0}));
  assert_false(raw_camera_ray(&raw, kCamera.cx + 0.71 * kCamera.fx, kCamera.cy, &(Vec3){0}));
}

static void each_lens_is_corrected(void** state) {
  const struct {
    Lens lens;
    const char* fields;
  } cases[] = {
      {kBarrel, K ", " BARREL},
      {{LENS_BROWN_CONRADY, {0.25}}, K ", 'k1': 0.25"},
      {{LENS_BROWN_CONRADY, {0.5, -0.1, 0, 0, 0, 0.9}}, K ", 'D': [0.5, -0.1, 0, 0, 0, 0.9, 0, 0]"},
      {{LENS_MODIFIED, {-0.2, 0, 0.02}}, K ", 'model': 2, 'coeffs': [-0.2, 0, 0.02, 0, 0]"},
      {{LENS_FISHEYE, {0}}, K ", 'distortion_model': 'equidistant'"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    Shot* shot = shot_through(state, (RawCamera){kCamera, cases[i].lens, 0}, 0);
    assert_true_scene(shot, import_with(shot, cases[i].fields, MASK));
    assert_string_equal(shot->warnings, "");
  }
}

static void nothing_is_cut_off_and_no_edge_is_smeared(void** state) {
  Shot* shot = shot_through(state, (RawCamera){kCamera, kBarrel, 0}, 0);
  write_silhouette(shot, "masks/box.png", 0, PNG_COLOR_TYPE_GRAY);
  write_silhouette(shot, "other.png", 1, PNG_COLOR_TYPE_GRAY);
  assert_succeeds(
      *state, import_with(shot, K ", " BARREL,
                          "'mask': 'masks', 'color': 'masks/box.png', 'ignore_mask': 'other.png'"));
  const View* view = shot->seen.views;
  const Camera* camera = &view->camera;
  Vec3 corner;
  assert_true(raw_camera_ray(view->raw, 0, 0, &corner));
  assert_true(camera_ray(camera, -1, -1).x < corner.x && camera_ray(camera, -1, -1).y < corner.y);
  assert_true(view->label[camera->width / 2] == LABEL_IGNORED &&
              view->depth[camera->width / 2] == 0);
  const Hull hull = box_hull(shot->box->arena, shot->size);
  int next = 0;
  for (int i = 0; i < camera->width * camera->height; i++) {
    if (view->depth[i] == 0) continue;
    const int v = i / camera->width;
    const Vec3 point = camera_unproject(camera, i % camera->width, v, view->depth[i]);
    const bool is_proposed = next < view->proposals->count && view->proposals->pixels[next] == i;
    const Vec3 own = transform(affine_inverse(shot->poses[is_proposed ? 0 : 1]), point);
    const bool is_box = is_proposed || view->label[i] == LABEL_IGNORED;
    next += is_proposed;
    // A pixel at an edge keeps its depth, and moves by half its width at most.
    assert_near(is_box ? hull_height(&hull, own) : height_above(kTable, point), 0, 0.005);
    assert_true(is_proposed ? view->color[3 * i] > 60 : view->color[3 * i] < 195);
  }
  assert_true(next > 500 && next == view->proposals->count);
}

#define ROS K ", " BARREL ", 'P': [200, 0, 118, 0, 0, 201, 88, 0, 0, 0, 1, 0]"
static const Camera kRectified = {240, 180, .fx = 200, 201, 118, 88};

static void the_depth_tells_raw_from_rectified(void** state) {
  const RawCamera cameras[] = {{kCamera, kBarrel, 0}, {.camera = kRectified}};
  for (int i = 0; i < 2; i++) {
    Shot* shot = shot_through(state, cameras[i], 0);
    assert_true_scene(shot, import_with(shot, ROS, MASK));
    shot = shot_through(state, cameras[i], 0.003);
    assert_succeeds(*state, import_with(shot, ROS, MASK));
    assert_int_equal(shot->seen.views->raw == NULL, i);
    assert_string_equal(shot->warnings, "");
    // The user's word counts.
    assert_succeeds(
        *state,
        import_with(shot, ROS, i ? MASK ", 'images': 'raw'" : MASK ", 'images': 'rectified'"));
    assert_int_equal(shot->seen.views->raw != NULL, i);
  }
}

static void a_doubt_is_a_warning(void** state) {
  Shot* shot = shot_through(state, (RawCamera){.camera = kRectified}, 0);
  assert_true_scene(
      shot, import_with(shot, K ", 'P': [200, 0, 118, 0, 0, 201, 88, 0, 0, 0, 1, 0]", MASK));
  assert_contains(shot->warnings, "taken as rectified; set \"images\": \"raw\" or");
  shot = shot_through(state, (RawCamera){.camera = kCamera}, 0);
  assert_succeeds(*state, import_with(shot, K ", " BARREL, MASK));
  assert_non_null(shot->seen.views->raw);
  assert_contains(shot->warnings, "undistorted before, set \"images\": \"rectified\"");
  assert_true_scene(shot, import_with(shot, K ", " BARREL, MASK ", 'images': 'rectified'"));
  assert_string_equal(shot->warnings, "");
}

static void wrong_lenses_are_refused(void** state) {
  Shot* shot = shot_through(state, (RawCamera){.camera = kCamera}, 0);
  assert_refused(*state, import_with(shot, K ", 'k1': -3", MASK), "fold the image over");
  assert_refused(*state, import_with(shot, K, MASK ", 'images': 'yes'"), "give raw or rectified");
  shot->labels[0] = 3;
  write_labels_png(shot, "mask.png");
  assert_refused(*state, import_with(shot, K ", 'k1': -0.5", MASK),
                 "\"object_3\": no pixel of it is left");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(each_model_bends_a_ray_as_its_source_does),
      SANDBOXED(each_lens_is_corrected),
      SANDBOXED(nothing_is_cut_off_and_no_edge_is_smeared),
      SANDBOXED(the_depth_tells_raw_from_rectified),
      SANDBOXED(a_doubt_is_a_warning),
      SANDBOXED(wrong_lenses_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
