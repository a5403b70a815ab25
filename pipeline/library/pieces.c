#include "pipeline/library/pieces.h"

static void relabel(Arena* arena, const int* labels, View* view) {
  const int pixels = view->camera.width * view->camera.height;
  view->label = COPY(arena, int16_t, view->label, pixels);
  for (int p = 0; p < pixels; p++)
    if (view->label[p] >= 0) view->label[p] = (int16_t)labels[view->label[p]];
}

const Observation* pieces_join(Arena* arena, const Observation* observation,
                               const Recognition* results) {
  const int count = observation->object_count;
  Observation* joined = COPY(arena, Observation, observation, 1);
  int* labels = NEW(arena, int, count);
  joined->objects = NEW(arena, ObservedObject, count);
  joined->object_count = 0;
  for (int b = 0; b < count; b++) {
    if (results[b].part_of >= 0) continue;
    labels[b] = joined->object_count++;
    joined->objects[labels[b]] = observation->objects[b];
  }
  if (joined->object_count == count) return NULL;
  for (int b = 0; b < count; b++)
    if (results[b].part_of >= 0) labels[b] = labels[results[b].part_of];
  joined->views = COPY(arena, View, observation->views, observation->view_count);
  for (int v = 0; v < joined->view_count; v++) relabel(arena, labels, &joined->views[v]);
  if (!joined->view_count) relabel(arena, labels, &joined->cloud_view);
  return joined;
}
