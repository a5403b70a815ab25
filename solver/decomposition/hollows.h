// The space beside a surface that its hulls must leave empty, such as a bore, a slot or a handle.
#ifndef ATREST_SOLVER_DECOMPOSITION_HOLLOWS_H_
#define ATREST_SOLVER_DECOMPOSITION_HOLLOWS_H_

#include "geometry/rays.h"
#include "solver/decomposition/decomposition.h"

/// A point in empty space, one tolerance from the surface. No hull should contain it.
typedef struct {
  Vec3 position, normal;
  double tolerance;  ///< m
  double width;      ///< m, from the surface to one that faces it; infinite if there is none
  double area;       ///< m², of the surface that it stands for; 0 unless it lies over a sample
  bool is_required;  ///< it lies in a hollow, or its tolerance is the user's
} Probe;

typedef struct {
  const Surface* surface;
  const RayTarget* target;  ///< of its mesh
  double tolerance;         ///< m; the user's, or 0
  double narrowest;         ///< m; without that, a narrower gap is a crack, and may be filled
  LIST(Probe) probes;
  LIST(Vec3) positions;    ///< of the probes
  double least_tolerance;  ///< m; of any probe
} Hollows;

/// Lays the required probes over a surface. A `tolerance` holds for all of it. With 0, each hollow
/// gets a share of its width.
Hollows hollows_find(Arena* arena, const Surface* surface, double tolerance, bool is_exact);

/// Adds probes with a loose tolerance over the rest of the surface, and more over small triangles.
void hollows_complete(Arena* arena, Hollows* hollows);

/// The sum over the required probes of the hulls' intrusion beyond the tolerance, in tolerances.
double hollows_filled(const Hollows* hollows, Hulls hulls);

/// Where hulls reach farthest into a hollow.
typedef struct {
  double intrusion;  ///< m; 0 if they block none
  double width;      ///< m; as of a Probe
  double area;       ///< m², of all the surface that they block
} Blockage;

/// The worst place at which the hulls reach over `slack` tolerances from the surface. Unless the
/// user gave the tolerance, a few small places do not count.
Blockage hollows_blockage(const Hollows* hollows, Hulls hulls, double slack);

/// Whether a point lies inside the surface's solid.
bool hollows_is_solid(const Hollows* hollows, Vec3 p);

#endif  // ATREST_SOLVER_DECOMPOSITION_HOLLOWS_H_
