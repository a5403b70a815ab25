#include "perception/perception.h"

#include "perception/cloud_view.h"
#include "perception/noise.h"
#include "perception/scenery/scenery.h"
#include "perception/up.h"

static const double kStandardGravity = 9.81;

static bool run(Arena* arena, Arena* scratch, const Frames* frames, PerceptionOptions options,
                Observation* observation, Error* error) {
  const DepthMaps maps =
      depth_maps_build(scratch, frames->view_count ? frames->views : &observation->cloud_view,
                       imax(1, frames->view_count), options.threads);
  noise_measure(scratch, observation);
  Survey survey = survey_create(scratch, frames, options, maps, observation);
  Surroundings found;
  if (!up_find(arena, &survey, observation) ||
      !surroundings_find(&survey, observation->up_source, &found))
    return FAIL(error, ERROR_INPUT,
                "support: no surface shows under the objects; leave the table or the bin "
                "unlabelled (0) in the mask, or set \"support\": {\"plane\": [a, b, c, d]}");
  scenery_from_surroundings(arena, &survey, &found, observation);
  return true;
}

bool perceive(Arena* arena, const Frames* frames, PerceptionOptions options,
              Observation* observation, Error* error) {
  *observation =
      (Observation){.views = frames->views,
                    .view_count = frames->view_count,
                    .objects = frames->objects,
                    .object_count = frames->object_count,
                    .viewpoint = frames->viewpoint,
                    .gravity = frames->has_gravity ? norm(frames->gravity) : kStandardGravity};
  if (!frames->view_count) observation->cloud_view = cloud_view(arena, frames);
  Arena* scratch = arena_child(arena);
  const bool found = run(arena, scratch, frames, options, observation, error);
  arena_release(scratch);
  return found;
}
