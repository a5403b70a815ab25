// The family of maps that registration searches: a pose, a stretch and a smooth bend.
#ifndef ATREST_SOLVER_START_WARP_H_
#define ATREST_SOLVER_START_WARP_H_

#include "geometry/vec.h"

enum {
  WARP_BUMPS = 24,
  // Parameters, in order: turn 3, shift 3, scale 1, strain 6, and the bumps' vectors by axis.
  WARP_RIGID = 6,
  WARP_SIMILAR = 7,
  WARP_AFFINE = 13,
  WARP_BENT = WARP_AFFINE + 3 * WARP_BUMPS,
};

/// p ↦ center + shift + turn·(stretch·(p − center) + Σ bump(p)·vector)
typedef struct {
  Vec3 center;
  Mat3 turn;
  double parameters[WARP_BENT];  ///< the first three are always 0: steps go into `turn`
  double bumps[3][WARP_BUMPS];   ///< their centres, by axis
  double width;                  ///< of each Gaussian bump
  double height;                 ///< such that unit vectors bend the surface by about 1
} Warp;

/// The identity, about the points' mean. It cannot bend.
Warp warp_without_bumps(const Vec3* points, int count);

/// The same, with bumps spread over the points.
Warp warp_create(const Vec3* points, int count);

/// The bumps' heights at `p`.
void warp_bumps(const Warp* warp, Vec3 p, double heights[WARP_BUMPS]);

/// Whether it only turns and shifts.
bool warp_is_rigid(const Warp* warp);

/// The warp without its bend.
Affine warp_affine(const Warp* warp);

/// What the bend adds to warp_affine's image of a point with these `heights`.
Vec3 warp_bend(const Warp* warp, const double heights[WARP_BUMPS]);

Vec3 warp_apply(const Warp* warp, Vec3 p);

/// Moves points, and turns the surface's `normals` at them unless that is NULL.
void warp_points(const Warp* warp, Vec3* points, Vec3* normals, int count);

/// The affine map that is nearest to the warp over some points, by least squares. A smooth bend is
/// in good part a shift and a stretch.
Affine warp_nearest_affine(const Warp* warp, const Vec3* points, int count);

/// Derivatives of direction·warp(p) by the parameters. Without `heights`, by the first WARP_AFFINE.
void warp_derivatives(const Warp* warp, Vec3 p, Vec3 image, const double* heights, Vec3 direction,
                      double row[WARP_BENT]);

/// Adds a step to the first `count` parameters.
void warp_step(Warp* warp, const double* step, int count);

#endif  // ATREST_SOLVER_START_WARP_H_
