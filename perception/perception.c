#include "perception/perception.h"

#include "perception/cloud_view.h"
#include "perception/noise.h"
#include "perception/support.h"

static const double kStandardGravity = 9.81;

bool perceive(Arena* arena, const Frames* frames, PerceptionOptions options,
              Observation* observation, Error* error) {
  (void)options;
  *observation =
      (Observation){.views = frames->views,
                    .view_count = frames->view_count,
                    .objects = frames->objects,
                    .object_count = frames->object_count,
                    .viewpoint = frames->viewpoint,
                    .up_source = UP_FROM_SURFACE,
                    .up_reason = "the objects stand on the support",
                    .gravity = frames->has_gravity ? norm(frames->gravity) : kStandardGravity};
  if (!frames->view_count) observation->cloud_view = cloud_view(arena, frames);
  Arena* scratch = arena_child(arena);
  noise_measure(scratch, observation);
  const bool found = support_find(arena, scratch, frames, observation, error);
  arena_release(scratch);
  return found;
}
