// The solid that a closed mesh encloses.
#ifndef ATREST_GEOMETRY_ENCLOSED_H_
#define ATREST_GEOMETRY_ENCLOSED_H_

#include "geometry/mass.h"

/// Its moments, however the mesh is wound; all zero if the mesh is open or encloses nothing. Where
/// shells cross, the overlap counts once. A shell that lies inside others and is wound against them
/// is a cavity, which is empty if `keeps_cavities`, and otherwise filled.
Moments enclosed_moments(Arena* scratch, const Mesh* mesh, bool keeps_cavities);

#endif  // ATREST_GEOMETRY_ENCLOSED_H_
