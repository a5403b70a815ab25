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
  Bytes texture;  ///< the name of the first texture file; may be empty
} PlyLayout;

/// The items of a list that are yet to be taken.
typedef struct {
  Bytes items;
  uint64_t count;
  NumberType type;
} PlyList;

/// Leaves `text` at the first byte after the header. `layout` starts as zeros.
bool ply_take_header(Bytes* text, PlyLayout* layout);

/// Takes one record. At each property's index, it stores a number in `values` or a list in `lists`.
/// Either may be NULL.
bool ply_take_record(Bytes* body, const PlyLayout* layout, const PlyElement* element,
                     double* values, PlyList* lists);

/// The next item of a list that has one. NaN for a word that is no number.
double ply_take_item(PlyList* list, const PlyLayout* layout);

bool ply_skip_element(Bytes* body, const PlyLayout* layout, const PlyElement* element);

#endif  // ATREST_SCENE_IMPORT_FORMATS_PLY_H_
