#include "perception/perception.h"

#include "perception/noise.h"
#include "perception/objects/objects.h"
#include "perception/objects/standing.h"
#include "perception/up.h"

static const double kStandardGravity = 9.81;
// Objects that cannot stand are given to their neighbours this often, since that changes the
// scenery.
enum { MOST_PASSES = 3 };

typedef struct {
  Arena *arena, *scratch;
  Labelling labelling;
  Observation* observation;
  Survey survey;
  Surroundings around;
  LIST(const char*) warnings;  // of the latest pass
} Run;

static void keep_warning(void* user, const char* message) {
  Run* run = user;
  PUSH(run->scratch, run->warnings, message);
}

static bool refuse_without_surface(const Run* run, Error* error) {
  return FAIL(error, ERROR_INPUT,
              "support: no surface shows under the objects; leave the table or the bin unlabelled "
              "(0) in the mask, or set %s",
              support_setting(run->survey.frames));
}

// Measures the objects as they are labelled now, and finds the way up and what is around them.
static bool survey_scene(Run* run, Error* error) {
  const Frames* frames = run->labelling.frames;
  labelling_deliver(&run->labelling, run->observation);
  if (!run->observation->object_count) {
    return FAIL(error, ERROR_INPUT,
                "no objects were found%s: nothing stands out from the tables, floors and walls; "
                "check the depth and its unit, or give a label image as the mask",
                frames->has_region ? " inside the region" : "");
  }
  noise_measure(run->scratch, run->observation);
  PerceptionOptions options = run->labelling.options;
  options.warn = keep_warning;
  options.user = run;
  run->warnings.count = 0;
  run->survey = survey_create(run->scratch, frames, options, run->labelling.maps, run->observation);
  run->survey.are_found = run->labelling.are_found;
  return (up_find(run->arena, &run->survey, run->observation) &&
          surroundings_find(&run->survey, run->observation->up_source, &run->around)) ||
         refuse_without_surface(run, error);
}

static void warn_of_lost_masks(const Run* run, const int* labels) {
  const char* const* names = run->labelling.names.items;
  for (int b = 0; b < run->labelling.names.count && !run->labelling.options.earlier; b++) {
    if (labels[b] == b || !names[b]) continue;
    perception_warn(
        run->labelling.options,
        arena_format(run->scratch,
                     "what the mask \"%s\" shows could not stand alone, and is joined to %s",
                     names[b], labels[b] < 0 ? "the scenery" : "the object that it touches"));
  }
}

static bool observe(Run* run, Error* error) {
  Observation* observation = run->observation;
  for (int pass = 1;; pass++) {
    if (!survey_scene(run, error)) return false;
    const int* labels =
        run->labelling.are_found && pass < MOST_PASSES
            ? standing_relabel(&run->survey, &run->around,
                               pass == 1 ? run->labelling.options.cannot_stand : NULL)
            : NULL;
    if (!labels) break;
    warn_of_lost_masks(run, labels);
    labelling_change(&run->labelling, labels);
  }
  int held = 0;
  for (int b = 0; b < observation->object_count; b++) {
    ObservedObject* object = &observation->objects[b];
    // A mesh may reach to a carrier where no points do, so the solver decides for those.
    if (!object->is_static && !object_has_mesh(object) &&
        !object_can_stand(&run->survey, &run->around, b))
      object->is_held = object->is_static = true;
    held += object->is_held;
  }
  // A surface that most objects would hang over is no evidence for the way up; it may be a wall.
  if (observation->up_source == UP_FROM_SURFACE && held > 1 && 2 * held > observation->object_count)
    return refuse_without_surface(run, error);
  scenery_from_surroundings(run->arena, &run->survey, &run->around, observation);
  for (int i = 0; i < run->warnings.count; i++)
    perception_warn(run->labelling.options, run->warnings.items[i]);
  return true;
}

bool perceive(Arena* arena, const Frames* frames, PerceptionOptions options,
              Observation* observation, Error* error) {
  *observation =
      (Observation){.viewpoint = frames->viewpoint,
                    .is_from_flags = frames->is_from_flags,
                    .gravity = frames->has_gravity ? norm(frames->gravity) : kStandardGravity};
  Run run = {arena, arena_child(arena), .observation = observation};
  run.labelling = labelling_create(arena, run.scratch, frames, options);
  const bool found = observe(&run, error);
  arena_release(run.scratch);
  return found;
}
