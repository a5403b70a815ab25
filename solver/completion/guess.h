// A guess at the shape of an object that has no mesh: an oriented bounding box, called its block,
// and the form that fills it.
#ifndef ATREST_SOLVER_COMPLETION_GUESS_H_
#define ATREST_SOLVER_COMPLETION_GUESS_H_

#include "core/statistics.h"
#include "geometry/voxels.h"
#include "solver/objective/visibility.h"

/// Fits use at most this many of an object's points.
enum { GUESS_POINTS = 600 };

typedef enum {
  FORM_BOX,        ///< the whole block
  FORM_CYLINDER,   ///< the one that fills the block, about the frame's z axis
  FORM_REVOLVED,   ///< another solid of revolution about that axis, which may be a vessel
  FORM_CARVED,     ///< whatever of the block no camera saw through
  FORM_ELLIPSOID,  ///< the one that fills the block
  FORM_INFLATED,   ///< the largest balls that fit behind its points
} Form;

enum { PROFILE_LEVELS = 17 };

/// The radii of a solid of revolution, at evenly spaced heights.
typedef struct {
  double low, high;  ///< m; the heights of the first level and of the last
  double outer[PROFILE_LEVELS], inner[PROFILE_LEVELS];  ///< m
  bool is_hollow;  ///< it is a vessel that opens toward +z; otherwise `inner` means nothing
  double floor;    ///< m; the height of a vessel's floor, or -∞ if that was not seen
} Profile;

typedef struct {
  Form form;
  Affine frame;     ///< rigid; to the model's
  Box box;          ///< in the frame
  bool is_seen[6];  ///< per side, −x, −y, −z, +x, +y, +z: points lie on it, so it cannot move out
  double noise;     ///< m; of its points
  double error;     ///< as guess_error gives it
  double invented;  ///< the share of its block that was added so that it carries or is carried
  Profile profile;  ///< of a round form
  Voxels balls;     ///< in the frame: an inflated form, or the handle of a revolved one
} Guess;

static inline bool guess_is_round(const Guess* guess) {
  return guess->form == FORM_CYLINDER || guess->form == FORM_REVOLVED;
}

/// Whether its block defines it completely, so that nothing is carved off later.
static inline bool guess_is_primitive(const Guess* guess) {
  return guess->form == FORM_BOX || guess->form == FORM_CYLINDER || guess->form == FORM_ELLIPSOID;
}

/// Whether its z axis is within about 11° of the vertical.
static inline bool guess_is_upright(const Guess* guess) {
  return fabs(guess->frame.linear.z.z) > 0.98;
}

/// A point of the model's frame, in the guess's.
static inline Vec3 guess_local(const Guess* guess, Vec3 point) {
  return mat_apply_transposed(guess->frame.linear, sub(point, guess->frame.offset));
}

static inline Vec3 guess_center(const Guess* guess) {
  return transform(guess->frame, box_center(guess->box));
}

static inline Vec3 outward_of(const Guess* guess, int side) {
  return mat_apply(guess->frame.linear, side_normal(side));
}

static inline double half_width(const Guess* guess, Vec3 direction) {
  const Vec3 d = mat_apply_transposed(guess->frame.linear, direction);
  return dot(vec3(fabs(d.x), fabs(d.y), fabs(d.z)), sub(guess->box.high, guess->box.low)) / 2;
}

/// The box around its block in the model's frame, and `margin` more on every side.
static inline Box guess_bounds(const Guess* guess, double margin) {
  const Vec3 half = {half_width(guess, vec3(1, 0, 0)) + margin,
                     half_width(guess, vec3(0, 1, 0)) + margin,
                     half_width(guess, vec3(0, 0, 1)) + margin};
  return (Box){sub(guess_center(guess), half), add(guess_center(guess), half)};
}

/// The shortest of a box's extents for rank 0, and the longest for rank 2.
static inline double ranked_extent(Box box, int rank) {
  const Vec3 size = sub(box.high, box.low);
  return quantile((double[]){size.x, size.y, size.z}, 3, rank / 2.0);
}

static inline void move_side(Guess* guess, int side, double out) {
  Vec3* corner = side < 3 ? &guess->box.low : &guess->box.high;
  *corner = add_scaled(*corner, side_normal(side), out);
}

static inline double block_extent(const Guess* guess, int axis) {
  return component(sub(guess->box.high, guess->box.low), axis % 3);
}

/// Whether the form holds a point of the model's frame. A vessel holds its cavity too.
bool guess_holds(const Guess* guess, Vec3 point);

/// The distance of a point from the surface of a form.
typedef double PointDistance(const Guess* guess, const SeenPoint* seen);

/// The mean distance of the points from a form, in multiples of the noise. A far point counts no
/// more than one that lies just off the form.
double guess_error(const Guess* guess, SeenPoints points, PointDistance* distance_to);

/// The block around the points whose axes are those of `frame`, with the form FORM_CARVED.
Guess block_in(SeenPoints points, Affine frame);

/// The box that the points lie on best.
Guess guess_block(Arena* scratch, SeenPoints points);

#endif  // ATREST_SOLVER_COMPLETION_GUESS_H_
