// The container of glTF 2, in a GLB or a .gltf file: its JSON, buffers, views and accessors.
#ifndef ATREST_SCENE_IMPORT_FORMATS_MESH_GLTF_DATA_H_
#define ATREST_SCENE_IMPORT_FORMATS_MESH_GLTF_DATA_H_

#include "core/json.h"
#include "scene_import/formats/mesh_readers.h"
#include "scene_import/formats/numbers.h"

typedef struct {
  MeshScene* scene;
  json_t* root;
  Bytes binary;        ///< a GLB's own buffer
  Bytes* buffers;      ///< those that were needed so far
  json_t* first_uses;  ///< for the path of each file that was read, the index of its buffer
} Gltf;

/// Parses the JSON, and opens no other file.
bool gltf_open(MeshScene* scene, Bytes file, Gltf* gltf);

/// The entry of one of the top-level lists at the number `index`, or NULL.
const json_t* gltf_entry(const Gltf* gltf, const char* list, const json_t* index);

/// The path of the file that a buffer or an image names; NULL if its data is in the mesh file.
const char* gltf_external_path(const Gltf* gltf, const json_t* entry);

/// The bytes of an image that is in the mesh file or in a buffer; none if they are damaged.
Bytes gltf_embedded_image(Gltf* gltf, const json_t* image);

/// Rows of numbers in a buffer.
typedef struct {
  const char* data;  ///< NULL for zeros
  size_t count, stride;
  NumberType type;
  int width;
} Rows;

typedef struct {
  Rows rows;
  Rows sparse_indices, sparse_rows;  ///< rows that replace some of the others
  double scale;                      ///< makes normalised integers run up to 1; otherwise 0
} Accessor;

/// How many rows the accessor at `index` says that it has; -1 if it is damaged.
double gltf_accessor_count(const Gltf* gltf, const json_t* index);

/// Checks that all rows lie in their buffer, and have at least `width` numbers.
bool gltf_accessor(Gltf* gltf, const json_t* index, int width, Accessor* accessor);

/// `row` is less than `accessor->rows.count`.
double accessor_at(const Accessor* accessor, size_t row, int column);

#endif  // ATREST_SCENE_IMPORT_FORMATS_MESH_GLTF_DATA_H_
