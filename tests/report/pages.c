#include "pages.h"

#include <string.h>

#include "harness/blocks.h"
#include "report/fit_page.h"

static const char kModel[] =
    "<mujoco><default><geom type='box' size='0.05 0.05 0.05'/></default><worldbody>"
    "<geom name='support' type='plane' size='1 1 1'/>"
    "<geom name='&lt;b>wall' size='0.01 0.3 0.1' pos='-0.3 0 0.1'/>"
    "<body name='&lt;/title>&lt;img src=x> &amp;amp; &quot;b&quot;, &apos;c&apos;' pos='0 0 0.06'>"
    "<freejoint/><geom rgba='1 0 0 1'/></body>"
    "<body name='sound' pos='0.4 0 0.05'><freejoint/><geom/></body></worldbody></mujoco>";

ValidationReport awkward_validation(Sandbox* box, int threads) {
  ValidateOptions options = validate_default_options();
  options.seconds = 1;
  options.threads = threads;
  const Validation* validation = NULL;
  write_text("<b>&.xml", kModel);
  assert_succeeds(box, validate_file(box->arena, "<b>&.xml", options, &validation, &box->error));
  return report_validation(box->arena, validation, "1.2.3");
}

const char* report_file(ValidationReport report, const char* name) {
  for (int i = 0; i < report.files.count; i++) {
    if (strcmp(report.files.items[i].name, name) == 0) return report.files.items[i].text;
  }
  fail_msg("there is no %s", name);
  return "";
}

// From 1 m above, with no colour. It is large enough to be shrunk.
static View view_from_above(Arena* arena, double top) {
  enum { WIDTH = 900, HEIGHT = 200 };
  Affine pose = {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {0, 0, 1}};
  View view = {.camera = {WIDTH, HEIGHT, 900, 900, 449.5, 99.5, pose},
               .depth = NEW(arena, float, WIDTH* HEIGHT),
               .label = NEW(arena, int16_t, WIDTH* HEIGHT)};
  for (int v = 0, i = 0; v < HEIGHT; v++) {
    for (int u = 0; u < WIDTH; u++, i++) {
      Vec3 point = camera_unproject(&view.camera, u, v, 1 - top);
      bool on_block = fabs(point.x) < 0.05 && fabs(point.y) < 0.05;
      view.depth[i] = (float)(on_block ? 1 - top : 1);
      view.label[i] = on_block ? 0 : LABEL_BACKGROUND;
    }
  }
  return view;
}

const char* awkward_fit_page(Sandbox* box, bool with_view) {
  Blocks* blocks = blocks_create(box->arena);
  blocks_add(blocks, AWKWARD_NAME, vec3(0.1, 0.1, 0.1), vec3(0, 0, 0.052));
  View view = view_from_above(box->arena, 0.102);
  blocks->observation.views = &view;
  blocks->observation.noise = 0.001;
  blocks->observation.world_to_model = affine_identity();
  blocks->observation.view_count = with_view;
  blocks->observation.has_own_labels = with_view;
  blocks->observation.up_reason = "<i>";
  blocks->estimate.bodies[0].name = AWKWARD_NAME;
  blocks->estimate.bodies[0].confidence =
      (Confidence){0.17, 0.25, 2, 0.5, DOUBT_LITTLE_SEEN | DOUBT_INVENTED};
  blocks->estimate.bodies[2] = blocks->estimate.bodies[1];
  blocks->estimate.bodies[blocks->estimate.body_count++].name = "<b>wall";
  ObjectReport object = {.body = blocks->estimate.bodies, .status = "moves", .reason = "<i>"};
  PUSH(box->arena, object.rests_on, AWKWARD_NAME);
  FitReport report = {.version = "1", .mujoco_version = "2", .objects = &object};
  report.estimate = &blocks->estimate;
  report.observation = &blocks->observation;
  PUSH(box->arena, report.warnings, AWKWARD_NAME);
  const Vec3 sizes[] = {{0.05, 0.05, 0.05}, {1, 1, 0.01}, {0.01, 0.3, 0.1}},
             places[] = {{0, 0, 0.052}, {0, 0, -0.01}, {-0.3, 0, 0.1}};
  const Model model = {NEW(box->arena, ModelBody, 3), .object_count = 1, .body_count = 3};
  for (int b = 0; b < model.body_count; b++) {
    const ModelGeom geom = {"", affine_identity(), PRIMITIVE_BOX, .half_size = sizes[b]};
    model.bodies[b] = (ModelBody){.pose = {mat_identity(), places[b]},
                                  .geoms = COPY(box->arena, ModelGeom, &geom, 1),
                                  .geom_count = 1,
                                  .visual.color = {1, b / 2.0, b / 2.0}};
  }
  Affine after = {mat_identity(), {0, 0, 0.05}};
  const FitFigures figures = fit_figures_draw(
      box->arena, (FitStates){&blocks->observation, &blocks->estimate, &model, &after}, 1);
  return report_fit_page(box->arena, AWKWARD_NAME, &report, &figures);
}
