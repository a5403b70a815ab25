// The closed surfaces that a mesh is made of.
#ifndef ATREST_GEOMETRY_SHELLS_H_
#define ATREST_GEOMETRY_SHELLS_H_

#include "core/arena.h"
#include "geometry/mesh.h"

typedef struct {
  Mesh mesh;      ///< each shell is wound one way throughout, which may be inside out
  int* shell_of;  ///< per triangle
  int count;
} Shells;

/// Welds vertices that coincide, and turns triangles that are wound against their neighbours.
/// False if the mesh has a hole.
bool shells_find(Arena* arena, const Mesh* mesh, Shells* shells);

#endif  // ATREST_GEOMETRY_SHELLS_H_
