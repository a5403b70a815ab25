// How well views agree with each other and with the support, under any poses of their cameras.
#ifndef ATREST_SCENE_IMPORT_CHECKS_OVERLAP_H_
#define ATREST_SCENE_IMPORT_CHECKS_OVERLAP_H_

#include "scene_import/loading.h"

typedef enum {
  ON_SURFACES,  ///< background that another view sees at the same depth
  ON_OBJECTS,   ///< points of objects that another view sees on the same object
  ON_RELIEF,    ///< what stands off the largest plane of a view without masks, and another sees too
  ON_SUPPORT,   ///< background on the support's plane
  EVIDENCE_KINDS
} Evidence;

typedef struct {
  Evidence kind;
  Vec3 point;  ///< in its camera's frame
  int label;
  int other;  ///< the view that it is compared with; for an object, one that shows it too. May be
              ///< -1
} Probe;

typedef LIST(Probe) Probes;

/// For each view, an even sample of its background, and of the objects that another view shows.
Probes* probes_take(const Loading* load);

/// Where a view's camera is taken to be, and by how much its depth is multiplied.
typedef struct {
  Affine pose;
  double factor;
} Placement;

typedef struct {
  int tried[EVIDENCE_KINDS], met[EVIDENCE_KINDS];
  int confirmed[EVIDENCE_KINDS];     ///< points that another view sees at the same depth
  int contradicted[EVIDENCE_KINDS];  ///< and those that lie in space that it saw empty
  double gaps[EVIDENCE_KINDS];       ///< the sum of the distances by which they do
} Overlap;

/// Counts the probes of `view` and those that are compared with it, or all if it is -1.
Overlap overlap_measure(const Frames* frames, const Probes* probes, const Placement* placements,
                        int view);

static inline double overlap_share(const Overlap* overlap, Evidence kind) {
  return (double)overlap->met[kind] / imax(overlap->tried[kind], 1);
}

#endif  // ATREST_SCENE_IMPORT_CHECKS_OVERLAP_H_
