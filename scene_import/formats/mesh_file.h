// Mesh files, as one welded mesh or as convex hulls.
#ifndef ATREST_SCENE_IMPORT_FORMATS_MESH_FILE_H_
#define ATREST_SCENE_IMPORT_FORMATS_MESH_FILE_H_

#include "core/arena.h"
#include "core/error.h"
#include "scene/frames.h"
#include "scene_import/inputs.h"

/// Those of the files that are read, and then NULL.
extern const char* const kMeshExtensions[];

/// All of the file's shapes, placed by its nodes and multiplied by `unit`, on the file's own axes.
/// Vertices at one position become one; triangles without area and unused vertices are left out.
/// No material is opened. The error's message does not repeat the path.
bool mesh_read(Arena* arena, Arena* scratch, const char* path, double unit, Mesh* mesh,
               Error* error);

/// The same, and unless `colors` is NULL, the colours, for which it opens materials and textures.
bool mesh_read_colored(Inputs* inputs, Arena* arena, Arena* scratch, const char* path, double unit,
                       Mesh* mesh, ColorSamples* colors, Error* error);

typedef struct {
  const double* vertices;  ///< three numbers each
  int vertex_count;
  const int* triangles;  ///< three vertex indices each
  int triangle_count;
} MeshArrays;

/// As `mesh_read`, from memory.
bool mesh_from_arrays(Arena* arena, Arena* scratch, const MeshArrays* arrays, double unit,
                      Mesh* mesh, Error* error);

typedef struct {
  LIST(Hull) hulls;
  int flat_count;  ///< pieces that were left out for having no volume
} GivenHulls;

/// Adds a hull for each connected piece of each of the file's shapes; these must be convex.
bool hulls_read(Inputs* inputs, Arena* arena, Arena* scratch, const char* path, double unit,
                GivenHulls* given, Error* error);

/// The faces of all the hulls.
Mesh hulls_mesh(Arena* arena, const Hull* hulls, int count);

#endif  // ATREST_SCENE_IMPORT_FORMATS_MESH_FILE_H_
