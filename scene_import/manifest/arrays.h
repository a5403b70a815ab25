// A scene from memory. The fields are those of the manifest, and pass the same checks.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_ARRAYS_H_
#define ATREST_SCENE_IMPORT_MANIFEST_ARRAYS_H_

#include "scene_import/formats/numbers.h"
#include "scene_import/import.h"

/// Images are by rows, without gaps.
typedef struct {
  int width, height;
  const void* depth;
  NumberType depth_type;
  double depth_unit;  ///< 0: millimetres for integers, metres for floats
  const void* mask;
  NumberType mask_type;
  const uint8_t* color;  ///< red, green and blue; may be NULL
  double fx, fy, cx, cy;
  const double* camera_to_world;  ///< 16 by rows; may be NULL
  const int* ignore;              ///< mask values that are neither table nor object
  int ignore_count;
} ViewArrays;

typedef struct {
  const double* vertices;  ///< three numbers each; NULL if there is no mesh
  int vertex_count;
  const int* triangles;  ///< three vertex indices each
  int triangle_count;
  const uint8_t* colors;  ///< red, green and blue per vertex; may be NULL
} MeshArrays;

typedef struct {
  const char* name;
  int mask_id;
  const int* mask_ids;  ///< if not NULL, its value in each view instead; 0 where it is not seen
  MeshArrays mesh;
  const char* mesh_file;   ///< a path, in place of `mesh`; may be NULL
  double mesh_unit;        ///< 0 means 1
  const double* pose;      ///< 16 by rows; may be NULL
  const double* friction;  ///< may be NULL
  double mass, density;    ///< 0 unless given
  bool is_static, is_exact;
} ObjectArrays;

typedef struct {
  const ViewArrays* views;
  int view_count;
  const ObjectArrays* objects;
  int object_count;                ///< 0: each value in the masks is an object, without a mesh
  const double* support_plane;     ///< a, b, c, d; may be NULL
  const double* support_friction;  ///< may be NULL
  const double* gravity;           ///< x, y, z; may be NULL
} SceneArrays;

/// As `import_scene`. `frames` keeps no pointer into `scene`.
bool import_arrays(Arena* arena, const SceneArrays* scene, ImportOptions options, Frames* frames,
                   Error* error);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_ARRAYS_H_
