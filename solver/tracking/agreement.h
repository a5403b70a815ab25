// How well an earlier object, at some pose, agrees with the present views.
//
// Most of this rests on its remembered points and not on its shape, since those were measured,
// whereas its hidden sides may be a poor guess.
#ifndef ATREST_SOLVER_TRACKING_AGREEMENT_H_
#define ATREST_SOLVER_TRACKING_AGREEMENT_H_

#include "solver/tracking/tracker.h"

/// What the views say of one remembered point.
typedef struct {
  enum {
    POINT_UNTESTED,   ///< no view has a reading there, or it faces away
    POINT_COVERED,    ///< a nearer surface hides it
    POINT_CONFIRMED,  ///< a reading lies on it
    POINT_THROUGH,    ///< a view saw past it
  } kind;
  int view, pixel, label;  ///< of the reading, unless it is untested
  const uint8_t* color;    ///< of the pixel; may be NULL
} Witness;

/// `seen` is in the model's frame.
Witness witness_of(const Scene* scene, SeenPoint seen);

typedef struct {
  /// Of those that the views test: the shares that are seen through, and that lie behind the
  /// object's own present surface.
  double through, behind;
  double confirmed;  ///< the share of the remembered points that the object's own pixels confirm
  double foreign;    ///< the same share for the pixels of the background and of other objects
  double recolored;  ///< the mean color_difference of the confirmed ones
  double explained;  ///< the share of the object's present points that lie on the shape
  double cost;       ///< all of that in one figure, which is near 0 at the true pose
} Agreement;

/// With the earlier object `known` taken to be the present `object`, which may be -1 for none.
Agreement agreement_of(const Tracker* tracker, int known, int object, Affine pose);

/// Whether the views show that it is not just so any more.
bool is_disturbed(Agreement agreement);

/// Whether the views support the pose, and do not contradict it.
bool is_supported(Agreement agreement);

/// Whether no other pose is worth looking for.
bool is_sure(Agreement agreement);

/// The present object that confirms most of its remembered points, or else covers most; or -1.
int object_in_its_place(Arena* scratch, const Tracker* tracker, int known);

/// Sets `shape` and `novel_share` of a located track.
void review_shape(const Tracker* tracker, int known, Track* track);

/// The share of its surface that lies in empty space, in scenery or in a present object.
double share_displaced(const Tracker* tracker, int known);

#endif  // ATREST_SOLVER_TRACKING_AGREEMENT_H_
