// A COLLADA file as libxml2 parses it, and the references between its elements.
//
// Any element may be referred to any number of times, so a reader keeps what it has made of one in
// the element's `_private`, and reads none twice.
#ifndef ATREST_SCENE_IMPORT_FORMATS_MESH_DAE_XML_H_
#define ATREST_SCENE_IMPORT_FORMATS_MESH_DAE_XML_H_

#include <libxml/tree.h>

#include "core/json.h"
#include "scene_import/formats/mesh_readers.h"

typedef struct {
  MeshScene* scene;
  xmlNode* root;
  LIST(xmlNode*) named;  ///< the elements that can be referred to, in the file's order
  json_t* numbers;       ///< the place of each in `named`
} Dae;

/// Opens no other file.
bool dae_open(MeshScene* scene, Bytes file, Dae* dae);

/// These take NULL for an element, and give NULL, or no text, for what is not there.
bool dae_is(const xmlNode* element, const char* name);
xmlNode* dae_child(const xmlNode* element, const char* name);
xmlNode* dae_descendant(const xmlNode* element, const char* name);
const char* dae_attribute(const xmlNode* element, const char* name);
Bytes dae_text(const Dae* dae, const xmlNode* element);

/// An attribute's number; NaN if it is something else.
double dae_number(const xmlNode* element, const char* name, double when_absent);

/// False unless the element's text is `count` numbers.
bool dae_numbers(const Dae* dae, const xmlNode* element, double* numbers, int count);

/// The element `name` that `reference` names, with or without a '#'. Sources, vertices, parameters
/// and bound materials are looked for within a `scope`: their mesh, effect or instance. Otherwise
/// it is NULL.
xmlNode* dae_find(const Dae* dae, const xmlNode* scope, const char* name, const char* reference);

/// The material that an instance of a geometry binds to `symbol`.
Material dae_material(const Dae* dae, const xmlNode* instance, const char* symbol);

/// Declares the shape of an element such as <triangles>, if it has faces, and fills it.
bool dae_declare_shape(const Dae* dae, const xmlNode* primitive, Shape* shape);
bool dae_fill_shape(const Dae* dae, const xmlNode* primitive, Shape* shape);

#endif  // ATREST_SCENE_IMPORT_FORMATS_MESH_DAE_XML_H_
