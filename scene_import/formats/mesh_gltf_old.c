#include "scene_import/formats/mesh_gltf_old.h"

typedef struct {
  json_t* root;
  json_t* numbers;  // for each list, the index of each name
} Document;

// What is no object is left as it is, for the reader to refuse.
static void put(json_t* object, const char* key, json_t* value) {
  if (!json_is_object(object)) {
    json_decref(value);
  } else if (json_object_set_new(object, key, value) != 0) {
    out_of_memory();
  }
}

// Returns the item's index.
static json_t* append(json_t* list, json_t* item) {
  if (json_array_append_new(list, item) != 0) out_of_memory();
  return json_integer((json_int_t)json_array_size(list) - 1);
}

static json_t* list_of(Document d, const char* name) {
  return json_object_get(d.root, name);
}

static void number_list(Arena* arena, Document d, const char* name) {
  json_t *list = json_owned(arena, json_array()), *numbers = json_owned(arena, json_object());
  json_t *named = list_of(d, name), *entry;
  const char* key;
  json_object_foreach(named, key, entry) put(numbers, key, append(list, json_incref(entry)));
  put(d.numbers, name, json_incref(numbers));
  put(d.root, name, json_incref(list));
}

static json_t* number_of(Document d, const char* list, const json_t* name) {
  const char* text = json_string_value(name);
  json_t* number = text ? json_object_get(json_object_get(d.numbers, list), text) : NULL;
  return number ? json_incref(number) : json_integer(-1);
}

// The member `key` names one entry of `list`, or several.
static void renumber(Document d, json_t* object, const char* key, const char* list) {
  json_t* value = json_object_get(object, key);
  if (value && !json_is_array(value)) put(object, key, number_of(d, list, value));
  for (size_t i = 0; i < json_array_size(json_object_get(object, key)); i++) {
    if (json_array_set_new(value, i, number_of(d, list, json_array_get(value, i))) != 0)
      out_of_memory();
  }
}

// A node may have several meshes, so each gets a node of its own.
static void upgrade_node(Document d, json_t* node) {
  renumber(d, node, "children", "nodes");
  renumber(d, node, "meshes", "meshes");
  if (!json_is_array(json_object_get(node, "children"))) put(node, "children", json_array());
  const json_t* meshes = json_object_get(node, "meshes");
  for (size_t i = 0; i < json_array_size(meshes); i++) {
    json_t* child = OBJECT({"mesh", json_incref(json_array_get(meshes, i))});
    json_decref(append(json_object_get(node, "children"), append(list_of(d, "nodes"), child)));
  }
}

static void upgrade_mesh(Document d, json_t* mesh) {
  static const char* const kAttributes[] = {"POSITION", "TEXCOORD_0", "COLOR_0"};
  const json_t* primitives = json_object_get(mesh, "primitives");
  for (size_t i = 0; i < json_array_size(primitives); i++) {
    json_t* primitive = json_array_get(primitives, i);
    renumber(d, primitive, "indices", "accessors");
    renumber(d, primitive, "material", "materials");
    for (size_t k = 0; k < sizeof kAttributes / sizeof *kAttributes; k++)
      renumber(d, json_object_get(primitive, "attributes"), kAttributes[k], "accessors");
  }
}

// The stride is the accessor's, so each gets a view of its own.
static void upgrade_accessor(Document d, json_t* accessor) {
  renumber(d, accessor, "bufferView", "bufferViews");
  json_t *views = list_of(d, "bufferViews"), *stride = json_object_get(accessor, "byteStride");
  const json_t* view =
      json_array_get(views, (size_t)json_integer_value(json_object_get(accessor, "bufferView")));
  if (!stride || !view) return;
  static const char* const kKeys[] = {"buffer", "byteOffset", "byteLength"};
  put(accessor, "bufferView", append(views, OBJECT({"byteStride", json_incref(stride)})));
  for (size_t k = 0; k < sizeof kKeys / sizeof *kKeys; k++) {
    json_t* value = json_object_get(view, kKeys[k]);
    if (value) put(json_array_get(views, json_array_size(views) - 1), kKeys[k], json_incref(value));
  }
}

static void upgrade_material(Document d, json_t* material) {
  const json_t* common =
      json_object_get(json_object_get(material, "extensions"), "KHR_materials_common");
  json_t* diffuse =
      json_object_get(json_object_get(common ? common : material, "values"), "diffuse");
  if (!diffuse) return;
  put(material, "pbrMetallicRoughness",
      json_is_array(diffuse)
          ? OBJECT({"baseColorFactor", json_incref(diffuse)})
          : OBJECT({"baseColorTexture", OBJECT({"index", number_of(d, "textures", diffuse)})}));
}

static void upgrade_image(Document d, json_t* image) {
  const json_t* binary = json_object_get(json_object_get(image, "extensions"), "KHR_binary_glTF");
  if (!binary) return;
  put(image, "bufferView", number_of(d, "bufferViews", json_object_get(binary, "bufferView")));
  json_object_del(image, "uri");
}

static void upgrade_view(Document d, json_t* view) {
  renumber(d, view, "buffer", "buffers");
}

static void upgrade_texture(Document d, json_t* texture) {
  renumber(d, texture, "source", "images");
}

static void upgrade_scene(Document d, json_t* scene) {
  renumber(d, scene, "nodes", "nodes");
}

void gltf_upgrade(Arena* arena, json_t* root) {
  static const struct {
    const char* name;
    void (*upgrade)(Document, json_t*);
  } kLists[] = {
      {"buffers", NULL},         {"bufferViews", upgrade_view}, {"accessors", upgrade_accessor},
      {"images", upgrade_image}, {"textures", upgrade_texture}, {"materials", upgrade_material},
      {"meshes", upgrade_mesh},  {"nodes", upgrade_node},       {"scenes", upgrade_scene}};
  enum { LISTS = sizeof kLists / sizeof *kLists };
  const Document d = {root, json_owned(arena, json_object())};
  // A GLB's own buffer has this name. Its entry may be missing, or have a URI that means nothing.
  if (!list_of(d, "buffers")) put(root, "buffers", json_object());
  put(list_of(d, "buffers"), "binary_glTF", json_object());
  for (int k = 0; k < LISTS; k++) number_list(arena, d, kLists[k].name);
  for (int k = 0; k < LISTS; k++) {
    const json_t* list = list_of(d, kLists[k].name);
    for (size_t i = 0, count = json_array_size(list); kLists[k].upgrade && i < count; i++)
      kLists[k].upgrade(d, json_array_get(list, i));
  }
  renumber(d, root, "scene", "scenes");
}
