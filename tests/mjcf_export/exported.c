#include "exported.h"

#include "mjcf_export/visual.h"

enum { WIDTH = 160, HEIGHT = 120 };

Model model_of(Sandbox* box, const Blocks* blocks, ContactProfile profile) {
  Model model = {0};
  assert_succeeds(box, model_build(box->arena, &blocks->estimate, profile, 2, &model, &box->error));
  return model;
}

Model visible_model_of(Sandbox* box, const Blocks* blocks, bool textured) {
  const Model model = model_of(box, blocks, contact_profile_mujoco(false));
  return model_with_visuals(box->arena, &model, &blocks->observation, &blocks->estimate,
                            (VisualOptions){.textured = textured, .threads = 2});
}

SceneFiles files_of(Sandbox* box, const Blocks* blocks, ExportOptions options) {
  const Model bare = model_of(box, blocks, contact_profile_mujoco(false));
  const Model model =
      model_with_visuals(box->arena, &bare, &blocks->observation, &blocks->estimate,
                         (VisualOptions){.textured = true, .threads = options.threads});
  return export_files(box->arena, &model, contact_profile_mujoco(false), options);
}

mjModel* load_model(Sandbox* box, const SceneFiles* files) {
  char message[1024] = "";
  const mjVFS* vfs = files_mount(box->arena, files);
  mjSpec* spec = own_spec(box->arena, mj_parseXMLString(files->xml, vfs, message, sizeof message));
  assert_string_equal(message, "");
  mjModel* model = compile_spec(box->arena, spec, vfs);
  assert_string_equal(mjs_getError(spec), "");
  return model;
}

Vec3 true_color(Vec3 point) {
  return vec3(0.6 + 0.3 * sin(150 * point.x + 60 * point.z), 0.25 + 0.2 * sin(170 * point.z),
              0.6 + 0.3 * cos(130 * point.y));
}

Vec3 scenery_color(Vec3 point) {
  return vec3(0.5 + 1.2 * point.x, 0.85 + 0.1 * sin(90 * (point.y + point.z)), 0.5 + point.y);
}

// Of the first `count` bodies.
static void shoot_pixel(const Estimate* estimate, int count, View* view, int x, int y) {
  int pixel = y * WIDTH + x;
  Vec3 color = {0, 1, 0};
  view->label[pixel] = LABEL_BACKGROUND;
  for (int b = 0; b < count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    Affine to_body = compose(affine_inverse(body->pose), estimate->world_to_model);
    Vec3 eye = transform(to_body, view->camera.pose.offset);
    Vec3 ray = sub(transform(to_body, camera_unproject(&view->camera, x, y, 1)), eye);
    for (int h = 0; h < body->hull_count; h++) {
      Span span;
      if (!hull_clip_line(&body->hulls[h], eye, ray, &span)) continue;
      if (view->depth[pixel] > 0 && view->depth[pixel] < span.enter) continue;
      view->depth[pixel] = (float)span.enter;
      const Vec3 point = add_scaled(eye, ray, span.enter);
      view->label[pixel] = (int16_t)(is_scenery(estimate, b) ? LABEL_BACKGROUND : b);
      color =
          is_scenery(estimate, b) ? scenery_color(transform(body->pose, point)) : true_color(point);
    }
  }
  for (int c = 0; c < 3; c++)
    view->color[3 * pixel + c] = (uint8_t)lround(255 * component(color, c));
}

static View* shoot(Blocks* blocks, Vec3 eye, int count) {
  const Estimate* estimate = &blocks->estimate;
  Affine pose = {frame_around(normalize(sub(estimate->bodies[0].pose.offset, eye))), eye};
  View* view = blocks->observation.views;
  *view = (View){.camera = {WIDTH, HEIGHT, 300, 310, 81, 58,
                            compose(affine_inverse(estimate->world_to_model), pose)},
                 .depth = NEW(blocks->arena, float, WIDTH* HEIGHT),
                 .label = NEW(blocks->arena, int16_t, WIDTH* HEIGHT),
                 .color = NEW(blocks->arena, uint8_t, 3 * WIDTH * HEIGHT)};
  for (int i = 0; i < WIDTH * HEIGHT; i++) shoot_pixel(estimate, count, view, i % WIDTH, i / WIDTH);
  return view;
}

View* photograph(Blocks* blocks, Vec3 eye) {
  return shoot(blocks, eye, blocks->estimate.object_count);
}

View* photograph_all(Blocks* blocks, Vec3 eye) {
  return shoot(blocks, eye, blocks->estimate.body_count);
}
