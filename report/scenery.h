// The scenery and the way up, as report.json and the page tell of them.
#ifndef ATREST_REPORT_SCENERY_H_
#define ATREST_REPORT_SCENERY_H_

#include "report/report.h"

typedef struct {
  const char* name;
  const char* kind;  ///< "slab", "hidden" or "hulls"; NULL if the report has no observation
  int geom_count;    ///< of those that collide
  Affine pose;       ///< from the box around its hulls, about that box's centre, to the model
  Vec3 size;         ///< of that box
} PieceReport;

static inline int piece_count(const FitReport* report) {
  return report->estimate->body_count - report->estimate->object_count;
}

/// `piece` counts from the support, which is 0.
PieceReport describe_piece(const FitReport* report, int piece);

/// One word, such as "gravity".
const char* up_source_name(UpSource source);

/// The model's z axis in the user's world.
static inline Vec3 up_direction(const FitReport* report) {
  return mat_apply_transposed(report->estimate->world_to_model.linear, vec3(0, 0, 1));
}

#endif  // ATREST_REPORT_SCENERY_H_
