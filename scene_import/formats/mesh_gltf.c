// A glTF 2 file's nodes, meshes and materials. Skins, morph targets and animations are not applied.
#include <string.h>

#include "scene_import/formats/json_file.h"
#include "scene_import/formats/mesh_gltf_data.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

typedef struct {
  const json_t* json;
  const json_t* texture_info;  // of its material's colour; may be NULL
  int mode;
  Shape* shape;
} Primitive;

typedef struct {
  Gltf gltf;
  MeshScene* scene;
  MeshNode **nodes, **meshes;  // those that were made so far
  Material* images;            // those that were needed so far
  LIST(size_t) unlinked;       // nodes whose content is yet to be read
  LIST(Primitive) primitives;
} Reader;

static const json_t* extension_of(const json_t* object, const char* name) {
  return json_object_get(json_object_get(object, "extensions"), name);
}

static size_t list_size(const Reader* r, const char* list) {
  return json_array_size(json_object_get(r->gltf.root, list));
}

static double number_or(const json_t* object, const char* key, double otherwise) {
  const json_t* value = json_object_get(object, key);
  return json_is_number(value) ? json_number_value(value) : otherwise;
}

// Leaves `numbers` as they are if the field is absent, and makes them NaN if it is damaged.
static void read_numbers(const json_t* object, const char* key, double* numbers, int count) {
  const json_t* list = json_object_get(object, key);
  if (list && !json_is_null(list) && json_flatten(list, numbers, count) != count) numbers[0] = NAN;
}

// ---- Extensions

static bool refuse_extension(const Reader* r, const char* name) {
  return FAIL(r->scene->error, ERROR_INPUT,
              "needs the glTF extension %.80s, which atrest does not read; export it without %s",
              name, strstr(name, "compression") ? "compression" : "that");
}

// Those of materials, textures, lights and metadata do not change the shape.
static bool check_extensions(const Reader* r) {
  static const char* const kHarmless[] = {
      "KHR_mesh_quantization", "_materials_", "_texture_", "_technique", "_lights_", "_xmp"};
  const json_t* required = json_object_get(r->gltf.root, "extensionsRequired");
  for (size_t i = 0; i < json_array_size(required); i++) {
    const char* name = json_string_value(json_array_get(required, i));
    bool is_harmless = !name;
    for (size_t k = 0; !is_harmless && k < sizeof kHarmless / sizeof *kHarmless; k++)
      is_harmless = strstr(name, kHarmless[k]);
    if (!is_harmless) return refuse_extension(r, name);
  }
  return true;
}

// ---- Materials

static double srgb(double linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static Material read_texture(Reader* r, const json_t* info) {
  const json_t *texture = gltf_entry(&r->gltf, "textures", json_object_get(info, "index")),
               *index = json_object_get(texture, "source"),
               *image = gltf_entry(&r->gltf, "images", index);
  if (!image) return (Material){.texture = ""};
  Material* material = &r->images[(size_t)json_number_value(index)];
  if (!material->texture) material->texture = gltf_external_path(&r->gltf, image);
  if (!material->texture) {
    material->embedded = gltf_embedded_image(&r->gltf, image);
    material->texture = material->embedded.size
                            ? arena_format(r->scene->arena, "*%.0f", json_number_value(index))
                            : "";
  }
  return *material;
}

// The colour beside a texture is only a factor, which would pass for grey paint.
static Material read_material(Reader* r, Primitive* primitive) {
  const json_t *material =
                   gltf_entry(&r->gltf, "materials", json_object_get(primitive->json, "material")),
               *glossy = extension_of(material, "KHR_materials_pbrSpecularGlossiness"),
               *model = glossy ? glossy : json_object_get(material, "pbrMetallicRoughness");
  primitive->texture_info = json_object_get(model, glossy ? "diffuseTexture" : "baseColorTexture");
  if (primitive->texture_info) return read_texture(r, primitive->texture_info);
  double c[4] = {1, 1, 1, 1};
  json_flatten(json_object_get(model, glossy ? "diffuseFactor" : "baseColorFactor"), c, 4);
  Material plain = material_of_color(vec3(c[0], c[1], c[2]));
  plain.color = vec3(srgb(c[0]), srgb(c[1]), srgb(c[2]));
  return plain;
}

// From the file's texture coordinates, which count v downward, to a Corner's.
static Affine uv_map(const json_t* texture_info) {
  const json_t* given = extension_of(texture_info, "KHR_texture_transform");
  double offset[2] = {0, 0}, size[2] = {1, 1};
  read_numbers(given, "offset", offset, 2);
  read_numbers(given, "scale", size, 2);
  const double angle = number_or(given, "rotation", 0), c = cos(angle), s = sin(angle);
  return (Affine){{scale(vec3(c, s, 0), size[0]), scale(vec3(s, -c, 0), size[1]), {0, 0, 1}},
                  {offset[0], 1 - offset[1], 0}};
}

// ---- Shapes

static const json_t* attribute_of(const json_t* primitive, const char* name) {
  return json_object_get(json_object_get(primitive, "attributes"), name);
}

// Points and lines are left out.
static bool declare_primitive(Reader* r, const json_t* json, MeshNode* mesh) {
  const double mode = number_or(json, "mode", MODE_TRIANGLES);
  const json_t *positions = attribute_of(json, "POSITION"),
               *indices = json_object_get(json, "indices");
  if (!positions || (mode != MODE_TRIANGLES && mode != MODE_STRIP && mode != MODE_FAN)) return true;
  static const char kDraco[] = "KHR_draco_mesh_compression";
  if (extension_of(json, kDraco) &&
      !json_object_get(gltf_entry(&r->gltf, "accessors", positions), "bufferView"))
    return refuse_extension(r, kDraco);
  const double count = gltf_accessor_count(&r->gltf, indices ? indices : positions);
  if (count < 0) return FAIL_DAMAGED(r->scene->error, "mesh", "an accessor is missing");
  if (count < 3) return true;
  MeshNode* node = mesh_node_add(r->scene, mesh);
  if (!node) return false;
  Primitive primitive = {json, .mode = (int)mode, .shape = NEW(r->scene->arena, Shape, 1)};
  primitive.shape->declared = (uint64_t)(mode == MODE_TRIANGLES ? count / 3 : count - 2);
  node->shape = primitive.shape;
  if (r->scene->with_materials) node->material = read_material(r, &primitive);
  PUSH(r->scene->arena, r->primitives, primitive);
  return true;
}

// Colours and texture coordinates that are damaged count as absent.
static bool read_optional(Reader* r, const json_t* index, int width, size_t count,
                          Accessor* accessor) {
  if (!index || !r->scene->with_materials) return false;
  const Error earlier = *r->scene->error;
  const bool is_read = gltf_accessor(&r->gltf, index, width, accessor);
  *r->scene->error = earlier;
  return is_read && accessor->rows.count >= count;
}

typedef struct {
  Accessor indices, positions, colors, uvs;
  Affine uv_map;
} Attributes;

static Corner corner_at(const Attributes* attributes, const Shape* shape, size_t vertex) {
  Corner corner = {0};
  for (int i = 0; i < 3; i++) {
    corner.position[i] = (float)accessor_at(&attributes->positions, vertex, i);
    if (shape->has_colors) corner.color[i] = (float)accessor_at(&attributes->colors, vertex, i);
  }
  if (!shape->has_uvs) return corner;
  const Accessor* uvs = &attributes->uvs;
  const Vec3 uv = transform(attributes->uv_map,
                            vec3(accessor_at(uvs, vertex, 0), accessor_at(uvs, vertex, 1), 0));
  corner.uv[0] = (float)uv.x;
  corner.uv[1] = (float)uv.y;
  return corner;
}

static bool fill_primitive(Reader* r, const Primitive* primitive) {
  const json_t *json = primitive->json, *indices = json_object_get(json, "indices");
  Shape* shape = primitive->shape;
  Attributes a = {.uv_map = uv_map(primitive->texture_info)};
  if (!gltf_accessor(&r->gltf, attribute_of(json, "POSITION"), 3, &a.positions) ||
      (indices && !gltf_accessor(&r->gltf, indices, 1, &a.indices)))
    return false;
  const size_t vertices = a.positions.rows.count, count = indices ? a.indices.rows.count : vertices;
  const char* uv_set = arena_format(r->scene->arena, "TEXCOORD_%g",
                                    number_or(primitive->texture_info, "texCoord", 0));
  shape->has_colors = read_optional(r, attribute_of(json, "COLOR_0"), 3, vertices, &a.colors);
  shape->has_uvs = read_optional(r, attribute_of(json, uv_set), 2, vertices, &a.uvs);
  Corner corners[3] = {0};
  for (size_t i = 0; i < count; i++) {
    const double vertex = indices ? accessor_at(&a.indices, i, 0) : (double)i;
    if (!is_index(vertex, (double)vertices)) return refuse_index(r->scene);
    if (primitive->mode != MODE_FAN || i <= 2) corners[0] = corners[1];
    corners[1] = corners[2];
    corners[2] = corner_at(&a, shape, (size_t)vertex);
    if (i < 2 || (primitive->mode == MODE_TRIANGLES && i % 3 != 2)) continue;
    if (!shape_add_from_strip(r->scene, shape, corners, primitive->mode == MODE_STRIP ? i : 0))
      return false;
  }
  return true;
}

// ---- Nodes

static bool refuse_reference(const Reader* r) {
  return FAIL_DAMAGED(r->scene->error, "mesh", "it names a scene, node or mesh that is not there");
}

static bool add_mesh(Reader* r, size_t index, MeshNode* parent) {
  if (!r->meshes[index]) {
    const json_t* primitives = json_object_get(
        json_array_get(json_object_get(r->gltf.root, "meshes"), index), "primitives");
    r->meshes[index] = mesh_node_add(r->scene, NULL);
    if (!r->meshes[index]) return false;
    for (size_t i = 0; i < json_array_size(primitives); i++)
      if (!declare_primitive(r, json_array_get(primitives, i), r->meshes[index])) return false;
  }
  PUSH(r->scene->arena, parent->children, r->meshes[index]);
  return true;
}

static bool add_node(Reader* r, size_t index, MeshNode* parent) {
  if (!r->nodes[index]) {
    r->nodes[index] = mesh_node_add(r->scene, NULL);
    if (!r->nodes[index]) return false;
    PUSH(r->scene->arena, r->unlinked, index);
  }
  PUSH(r->scene->arena, parent->children, r->nodes[index]);
  return true;
}

static bool add_nodes(Reader* r, const json_t* indices, MeshNode* parent) {
  for (size_t i = 0; i < json_array_size(indices); i++) {
    const json_t* index = json_array_get(indices, i);
    if (!gltf_entry(&r->gltf, "nodes", index)) return refuse_reference(r);
    if (!add_node(r, (size_t)json_number_value(index), parent)) return false;
  }
  return true;
}

// A matrix is by columns, and a quaternion has w last.
static Affine read_pose(const json_t* node) {
  double m[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  double t[3] = {0, 0, 0}, q[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
  read_numbers(node, "matrix", m, 16);
  read_numbers(node, "translation", t, 3);
  read_numbers(node, "rotation", q, 4);
  read_numbers(node, "scale", s, 3);
  const double length = sqrt(square(q[0]) + square(q[1]) + square(q[2]) + square(q[3]));
  const Mat3 turn =
      length == 0
          ? mat_identity()
          : rotation_from_quat((Quat){q[3] / length, q[0] / length, q[1] / length, q[2] / length});
  const Affine matrix = {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}},
                         {m[12], m[13], m[14]}};
  return compose(matrix, (Affine){{scale(turn.x, s[0]), scale(turn.y, s[1]), scale(turn.z, s[2])},
                                  {t[0], t[1], t[2]}});
}

static bool link_node(Reader* r, size_t index) {
  static const char kInstancing[] = "EXT_mesh_gpu_instancing";
  const json_t *json = json_array_get(json_object_get(r->gltf.root, "nodes"), index),
               *mesh = json_object_get(json, "mesh");
  MeshNode* node = r->nodes[index];
  node->pose = read_pose(json);
  if (extension_of(json, kInstancing)) return refuse_extension(r, kInstancing);
  if (mesh && !gltf_entry(&r->gltf, "meshes", mesh)) return refuse_reference(r);
  return (!mesh || add_mesh(r, (size_t)json_number_value(mesh), node)) &&
         add_nodes(r, json_object_get(json, "children"), node);
}

// A file without a scene shows the nodes that have no parent, and one without nodes its meshes.
static bool add_roots(Reader* r, MeshNode* root) {
  const json_t *chosen = json_object_get(r->gltf.root, "scene"),
               *nodes = json_object_get(r->gltf.root, "nodes"),
               *shown = chosen ? gltf_entry(&r->gltf, "scenes", chosen)
                               : json_array_get(json_object_get(r->gltf.root, "scenes"), 0);
  if (shown) return add_nodes(r, json_object_get(shown, "nodes"), root);
  if (list_size(r, "scenes")) return refuse_reference(r);
  const size_t count = json_array_size(nodes);
  bool* has_parent = NEW(r->scene->arena, bool, count);
  for (size_t n = 0; n < count; n++) {
    const json_t* children = json_object_get(json_array_get(nodes, n), "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
      const double child = json_number_value(json_array_get(children, i));
      if (is_index(child, (double)count)) has_parent[(size_t)child] = true;
    }
  }
  for (size_t n = 0; n < count; n++)
    if (!has_parent[n] && !add_node(r, n, root)) return false;
  for (size_t m = 0; !count && m < list_size(r, "meshes"); m++)
    if (!add_mesh(r, m, root)) return false;
  return true;
}

bool gltf_read(MeshScene* scene, Bytes file) {
  Reader r = {.scene = scene};
  if (!gltf_open(scene, file, &r.gltf) || !check_extensions(&r)) return false;
  r.nodes = NEW(scene->arena, MeshNode*, list_size(&r, "nodes"));
  r.meshes = NEW(scene->arena, MeshNode*, list_size(&r, "meshes"));
  r.images = NEW(scene->arena, Material, list_size(&r, "images"));
  MeshNode root = {.pose = affine_identity()};
  if (!add_roots(&r, &root)) return false;
  for (int i = 0; i < r.unlinked.count; i++)
    if (!link_node(&r, r.unlinked.items[i])) return false;
  if (!mesh_scene_place(scene, &root)) return false;
  for (int i = 0; i < r.primitives.count; i++)
    if (!fill_primitive(&r, &r.primitives.items[i])) return false;
  return true;
}

void gltf_companions(MeshScene* scene, Bytes file, Paths* files) {
  static const char* const kLists[] = {"buffers", "images"};
  Gltf gltf;
  if (!gltf_open(scene, file, &gltf)) return;
  for (int k = 0; k < (scene->with_materials ? 2 : 1); k++) {
    const json_t* list = json_object_get(gltf.root, kLists[k]);
    for (size_t i = 0; i < json_array_size(list); i++) {
      const char* path = gltf_external_path(&gltf, json_array_get(list, i));
      if (path) PUSH(scene->arena, *files, path);
    }
  }
}
