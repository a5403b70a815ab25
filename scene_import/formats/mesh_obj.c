// OBJ and MTL.
#include <string.h>

#include "core/json.h"
#include "scene_import/formats/mesh_readers.h"
#include "scene_import/limits.h"

// ---- Materials

// The rest of the line, in which a name may hold a '#'.
static Bytes name_after(Bytes keyword, Bytes rest_of_file) {
  Bytes name = {keyword.data + keyword.size, 0};
  while (name.data + name.size < rest_of_file.data && !strchr("\r\n", name.data[name.size]))
    name.size++;
  return trim(name);
}

// NULL if the OBJ names none.
static const char* library_path(const MeshScene* scene, Bytes obj) {
  for (Bytes line; scene->with_materials && (line = take_statement(&obj)).size;) {
    const Bytes keyword = take_word(&line);
    if (is_word(keyword, "mtllib"))
      return companion_path(scene, scene->path, bytes_text(scene->arena, name_after(keyword, obj)));
  }
  return NULL;
}

// Options such as "-s 1 1 1" come before the name.
static Bytes skip_options(Bytes statement) {
  for (double number = 0;;) {
    Bytes rest = statement, word = take_word(&rest);
    bool is_option = bytes_start_with(word, "-") || word_number(word, &number) ||
                     is_word(word, "on") || is_word(word, "off");
    if (!is_option || !rest.size) return trim(statement);
    statement = rest;
  }
}

typedef struct {
  json_t* numbers;  // for each material's name, its place in the list
  LIST(Material) materials;
} Library;

// NULL if there is none of that name.
static Material* find_material(const Library* library, Bytes name) {
  const json_t* number = json_object_getn(library->numbers, name.data, name.size);
  return number ? &library->materials.items[json_integer_value(number)] : NULL;
}

static Material* add_material(Arena* arena, Library* library, Bytes name) {
  json_t* number = json_integer(library->materials.count);
  if (json_object_setn_new_nocheck(library->numbers, name.data, name.size, number) != 0)
    out_of_memory();
  PUSH(arena, library->materials, (Material){0});
  return &library->materials.items[library->materials.count - 1];
}

// One number stands for a grey.
static void read_color(Bytes line, Material* material) {
  double rgb[3];
  if (material->texture || !word_decimal(take_word(&line), rgb)) return;
  if (!word_decimal(take_word(&line), rgb + 1) || !word_decimal(take_word(&line), rgb + 2))
    rgb[1] = rgb[2] = rgb[0];
  *material = material_of_color(vec3(rgb[0], rgb[1], rgb[2]));
}

// The colour beside a texture is only a factor, which would pass for grey paint.
static Library read_library(const MeshScene* scene, const char* path) {
  Library library = {.numbers = json_owned(scene->arena, json_object())};
  Bytes text;
  if (!path || !inputs_read(scene->inputs, scene->arena, path, &text, &(Error){0})) return library;
  text = bytes_skip_bom(text);
  Material* material = NULL;
  for (Bytes line; (line = take_statement(&text)).size;) {
    const Bytes keyword = take_word(&line);
    if (is_word(keyword, "newmtl")) {
      if (library.materials.count == MAX_MESH_PARTS) break;
      material = add_material(scene->arena, &library, name_after(keyword, text));
    } else if (material && is_word(keyword, "Kd")) {
      read_color(line, material);
    } else if (material && !material->texture && is_word(keyword, "map_Kd") && line.size) {
      const char* name = bytes_text(scene->arena, skip_options(name_after(keyword, text)));
      *material = (Material){.texture = companion_path(scene, path, name)};
    }
  }
  return library;
}

void obj_companions(MeshScene* scene, Bytes file, Paths* files) {
  const char* path = library_path(scene, file);
  if (path) PUSH(scene->arena, *files, path);
  const Library library = read_library(scene, path);
  for (int i = 0; i < library.materials.count; i++) {
    const char* texture = library.materials.items[i].texture;
    if (texture) PUSH(scene->arena, *files, texture);
  }
}

// ---- Statements

// A corner of a face, by indices from 1. That of its texture coordinates may be 0 for none.
typedef struct {
  int vertex, uv;
  bool ends_face;
} FaceCorner;

typedef struct {
  float uv[2];
} TexturePoint;

// Faces that follow each other, with one material.
typedef struct {
  Material material;
  bool starts_shape, has_uvs;
  int corner_count, face_count;
} Part;

typedef struct {
  MeshScene* scene;
  Arena* scratch;
  Bytes rest, line;  // of the file, and of the statement
  Library library;
  Bytes object, group;       // the latest names
  const Material* material;  // the latest; may be NULL
  Part next;                 // of the faces to come
  bool is_in_part;
  LIST(Part) parts;
  LIST(Corner) vertices;  // without texture coordinates
  LIST(TexturePoint) uvs;
  LIST(FaceCorner) corners;
  int vertex_total, uv_total;  // in the whole file
  bool has_colors;
} Parser;

// A backslash continues a statement on the next line.
static Bytes next_word(Parser* p) {
  for (;;) {
    Bytes word = take_word(&p->line);
    if (p->line.size || !word.size || word.data[word.size - 1] != '\\') return word;
    p->line = take_statement(&p->rest);
    if (--word.size) return word;
  }
}

static long count_words(Parser* p) {
  long count = 0;
  while (next_word(p).size) count++;
  return count;
}

// Vertices have colours only if all have.
static bool count_statements(Parser* p, Bytes file) {
  uint64_t triangles = 0;
  p->has_colors = true;
  for (p->rest = file; (p->line = take_statement(&p->rest)).size;) {
    const Bytes keyword = take_word(&p->line);
    if (is_word(keyword, "v")) {
      p->vertex_total++;
      p->has_colors &= count_words(p) >= 6;
    } else if (is_word(keyword, "vt")) {
      p->uv_total++;
      count_words(p);
    } else if (is_word(keyword, "f")) {
      const long corners = count_words(p);
      if (corners >= 3) triangles += (uint64_t)corners - 2;
    }
  }
  return check_triangle_count(triangles, p->scene->error);
}

// Numbers may have commas between them.
static bool read_number(Parser* p, float* value) {
  Bytes word = next_word(p);
  if (word.size && word.data[word.size - 1] == ',') word.size--;
  double number;
  if (!word_decimal(word, &number)) return false;
  *value = (float)number;
  return true;
}

static bool read_vertex(Parser* p) {
  Corner vertex = {0};
  for (int i = 0; i < (p->has_colors ? 6 : 3); i++)
    if (!read_number(p, i < 3 ? &vertex.position[i] : &vertex.color[i - 3])) return false;
  PUSH(p->scratch, p->vertices, vertex);
  return true;
}

// A number that is missing is 0.
static void read_uv(Parser* p) {
  TexturePoint point = {{0}};
  for (int i = 0; i < 2; i++) read_number(p, &point.uv[i]);
  PUSH(p->scratch, p->uvs, point);
}

// From 1, or backward from the latest. Returns 0 unless it is one of `total`.
static int take_index(Bytes* word, int so_far, int total) {
  double number;
  if (!word_number(take_until(word, '/'), &number)) return 0;
  if (number < 0) number += (double)so_far + 1;
  return is_index(number - 1, total) ? (int)number : 0;
}

// Each becomes up to two nodes.
static bool start_part(Parser* p) {
  PUSH(p->scratch, p->parts, p->next);
  p->next.starts_shape = false;
  p->is_in_part = true;
  return check_part_count(2 * (uint64_t)p->parts.count, p->scene->error);
}

// Normals are left out, and so are a face's texture coordinates unless it has them all.
static bool read_face(Parser* p) {
  const int first = p->corners.count;
  bool has_vertices = true, has_uvs = true;
  for (Bytes word; (word = next_word(p)).size;) {
    const int vertex = take_index(&word, p->vertices.count, p->vertex_total);
    const int uv = take_index(&word, p->uvs.count, p->uv_total);
    has_vertices &= vertex > 0;
    has_uvs &= uv > 0;
    PUSH(p->scratch, p->corners, (FaceCorner){vertex, uv, false});
  }
  if (p->corners.count < first + 3) {
    p->corners.count = first;
    return trim(p->rest).size ||
           FAIL_DAMAGED(p->scene->error, "mesh", "its last line is incomplete");
  }
  if (!p->is_in_part && !start_part(p)) return false;
  if (!has_vertices) return refuse_index(p->scene);
  for (int i = first; i < p->corners.count && !has_uvs; i++) p->corners.items[i].uv = 0;
  p->corners.items[p->corners.count - 1].ends_face = true;
  Part* part = &p->parts.items[p->parts.count - 1];
  part->has_uvs |= has_uvs;
  part->corner_count += p->corners.count - first;
  part->face_count++;
  return true;
}

static void set_name(Parser* p, Bytes* latest, Bytes name) {
  if (latest->data && latest->size == name.size && memcmp(latest->data, name.data, name.size) == 0)
    return;
  *latest = name;
  p->next.starts_shape = true;
  p->is_in_part = false;
}

static void set_material(Parser* p, Bytes name) {
  const Material* material = find_material(&p->library, name);
  if (material == p->material) return;
  p->material = material;
  p->next.material = material ? *material : (Material){0};
  p->is_in_part = false;
}

static bool read_statement(Parser* p) {
  const Bytes statement = p->line, keyword = take_word(&p->line);
  if (is_word(keyword, "f")) return read_face(p);
  if (is_word(keyword, "o")) set_name(p, &p->object, name_after(keyword, p->rest));
  if (is_word(keyword, "g")) set_name(p, &p->group, name_after(keyword, p->rest));
  if (is_word(keyword, "usemtl")) set_material(p, name_after(keyword, p->rest));
  if (is_word(keyword, "vt")) read_uv(p);
  if (!is_word(keyword, "v") || read_vertex(p)) return true;
  const char* cause = arena_format(p->scene->arena, "the vertex \"%.*s\" lacks a number",
                                   imin((int)statement.size, 80), statement.data);
  return FAIL_DAMAGED(p->scene->error, "mesh", cause);
}

// ---- Shapes

static bool fill_shape(const Parser* p, const FaceCorner* corners, int count, Shape* shape) {
  Arena* scratch = arena_child(p->scratch);
  LIST(Corner) polygon = {0};
  for (const FaceCorner* own = corners; own < corners + count; own++) {
    Corner corner = p->vertices.items[own->vertex - 1];
    if (own->uv) memcpy(corner.uv, p->uvs.items[own->uv - 1].uv, sizeof corner.uv);
    PUSH(scratch, polygon, corner);
    if (!own->ends_face) continue;
    if (!shape_add_polygon(p->scene, shape, polygon.items, polygon.count)) return false;
    polygon.count = 0;
  }
  arena_release(scratch);
  return true;
}

// A face may come before its vertices, so this waits for the end of the file.
static bool place_parts(const Parser* p) {
  MeshNode root = {.pose = affine_identity()}, *group = NULL;
  const FaceCorner* corners = p->corners.items;
  for (const Part* part = p->parts.items; part < p->parts.items + p->parts.count; part++) {
    if (!group || part->starts_shape) group = mesh_node_add(p->scene, &root);
    MeshNode* node = group ? mesh_node_add(p->scene, group) : NULL;
    Shape* shape = NEW(p->scene->arena, Shape, 1);
    *shape = (Shape){(uint64_t)(part->corner_count - 2 * part->face_count),
                     .has_uvs = part->has_uvs, .has_colors = p->has_colors};
    if (!node || !fill_shape(p, corners, part->corner_count, shape)) return false;
    corners += part->corner_count;
    group->is_group = true;
    node->shape = shape;
    node->material = part->material;
  }
  return mesh_scene_place(p->scene, &root);
}

// OBJ has no counts and no end mark, so only a cut inside a vertex or a face shows.
bool obj_read(MeshScene* scene, Bytes file) {
  while (file.size && !file.data[file.size - 1]) file.size--;
  if (memchr(file.data, 0, file.size))
    return FAIL(scene->error, ERROR_INPUT, "is not OBJ text; export it as OBJ in UTF-8, or as PLY");
  Parser p = {scene, arena_child(scene->arena),
              .library = read_library(scene, library_path(scene, file))};
  if (!count_statements(&p, file)) return false;
  for (p.rest = file; (p.line = take_statement(&p.rest)).size;)
    if (!read_statement(&p)) return false;
  const bool is_read = !p.parts.count || place_parts(&p);
  arena_release(p.scratch);
  return is_read;
}
