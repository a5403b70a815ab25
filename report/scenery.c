#include "report/scenery.h"

#include <string.h>

static const char* kind_of(const Observation* observation, const char* name) {
  static const char* const kNames[] = {
      [SCENERY_SLAB] = "slab", [SCENERY_HIDDEN] = "hidden", [SCENERY_HULLS] = "hulls"};
  for (int i = 0; observation && i < observation->scenery_count; i++)
    if (strcmp(observation->scenery[i].name, name) == 0)
      return kNames[observation->scenery[i].kind];
  return NULL;
}

PieceReport describe_piece(const FitReport* report, int piece) {
  const EstimatedBody* body = &report->estimate->bodies[report->estimate->object_count + piece];
  Box box = box_empty();
  for (int h = 0; h < body->hull_count; h++) box = box_join(box, body->hulls[h].box);
  return (PieceReport){.name = body->name,
                       .kind = kind_of(report->observation, body->name),
                       .geom_count = body->hull_count,
                       .pose = {body->pose.linear, transform(body->pose, box_center(box))},
                       .size = sub(box.high, box.low)};
}

const char* up_source_name(UpSource source) {
  static const char* const kNames[] = {[UP_FROM_GRAVITY] = "gravity",
                                       [UP_FROM_SUPPORT] = "support",
                                       [UP_FROM_WORLD] = "world",
                                       [UP_FROM_SURFACE] = "surface",
                                       [UP_FROM_WALLS] = "walls"};
  return kNames[source];
}
