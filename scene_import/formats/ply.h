// The header and the records of a PLY file.
#ifndef ATREST_SCENE_IMPORT_FORMATS_PLY_H_
#define ATREST_SCENE_IMPORT_FORMATS_PLY_H_

#include "scene_import/formats/numbers.h"
#include "scene_import/formats/text.h"

/// A Gaussian splat, the widest PLY in use, has about 60 properties.
enum { PLY_MAX_ELEMENTS = 16, PLY_MAX_PROPERTIES = 128 };

typedef struct {
  Bytes name;
  NumberType type;
  bool is_list;
  NumberType length_type;  ///< of a list
} PlyProperty;

typedef struct {
  Bytes name;
  uint64_t count;
  PlyProperty properties[PLY_MAX_PROPERTIES];
  int property_count;
} PlyElement;

typedef struct {
  bool is_text, is_swapped;
  PlyElement elements[PLY_MAX_ELEMENTS];
  int element_count;
} PlyLayout;

/// Leaves `text` at the first byte after the header. `layout` starts as zeros.
bool ply_take_header(Bytes* text, PlyLayout* layout);

/// Takes one record, and stores a number per property, unless `values` is NULL. Lists are skipped.
bool ply_take_record(Bytes* body, const PlyLayout* layout, const PlyElement* element,
                     double* values);

bool ply_skip_element(Bytes* body, const PlyLayout* layout, const PlyElement* element);

#endif  // ATREST_SCENE_IMPORT_FORMATS_PLY_H_
