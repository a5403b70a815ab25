#include "pipeline/blocked_hollows.h"

#include "core/parallel.h"
#include "solver/decomposition/hollows.h"

static const double kMillimetres = 1000;
// The intrusion that is worth a warning, in tolerances: of the user's, which leaves room for the
// reserve of the probes; and of a chosen one, which makes it a fifth of the hollow's width.
static const double kGivenSlack = 1.25, kChosenSlack = 15;

typedef struct {
  const Observation* observation;
  const Estimate* estimate;
  double tolerance;
  Blockage* blockages;  // per object
} Check;

static void check_object(void* context, int b, Arena* scratch) {
  const Check* check = context;
  const Observation* observation = check->observation;
  const ObservedObject* object = &observation->objects[b];
  const EstimatedBody* body = &check->estimate->bodies[b];
  if (!object->is_exact || !object_has_mesh(object) ||
      (object->hull_count && !object->match.has_made_hulls))
    return;
  const Vec3 eye =
      observation->view_count ? observation->views[0].camera.pose.offset : observation->viewpoint;
  const Affine to_body = compose(affine_inverse(body->pose), check->estimate->world_to_model);
  const Surface surface = surface_build(scratch, &object->mesh, body->prior_map,
                                        transform(to_body, eye), scene_units(observation));
  Hollows hollows = hollows_find(scratch, &surface, check->tolerance, true);
  if (check->tolerance > 0) hollows_complete(scratch, &hollows);
  check->blockages[b] = hollows_blockage(&hollows, (Hulls){body->hulls, body->hull_count, 0},
                                         check->tolerance > 0 ? kGivenSlack : kChosenSlack);
}

static const char* warning_of(Arena* arena, const EstimatedBody* body, Blockage blockage,
                              double tolerance) {
  if (tolerance > 0) {
    return arena_format(
        arena,
        "the %d hulls of \"%s\" miss the tolerance of %g mm in places; give a wider "
        "one, or \"hulls\" of your own",
        body->hull_count, body->name, kMillimetres * tolerance);
  }
  return arena_format(arena,
                      "the hulls of \"%s\" narrow or close a hollow that is %.1f mm wide; if it "
                      "must stay open, give the option tolerance",
                      body->name, kMillimetres * blockage.width);
}

TextList blocked_hollow_warnings(Arena* arena, const Observation* observation,
                                 const Estimate* estimate, SolverOptions options) {
  Check check = {observation, estimate, options.tolerance,
                 NEW(arena, Blockage, estimate->object_count)};
  parallel_for(options.threads, estimate->object_count, check_object, &check);
  TextList warnings = {0};
  for (int b = 0; b < estimate->object_count; b++) {
    if (check.blockages[b].intrusion == 0) continue;
    PUSH(arena, warnings,
         warning_of(arena, &estimate->bodies[b], check.blockages[b], options.tolerance));
  }
  return warnings;
}
