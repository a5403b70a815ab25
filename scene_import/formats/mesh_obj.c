// OBJ and MTL. Assimp refuses a face whose texture coordinates or normals are missing. Without a
// word, it skips a line that is indented, and a vertex with an alpha or a number such as ".5",
// which shifts all later vertices. So it is given a tidy copy, with only the statements that
// matter.
#include <ctype.h>
#include <string.h>

#include "core/json.h"
#include "core/text.h"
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

// ---- The tidy copy

typedef struct {
  MeshScene* scene;
  Bytes rest, line;  // of the file, and of the statement
  Text copy;
  Library library;
  Bytes object, group;       // the latest names
  const Material* material;  // the latest; may be NULL
  ObjPart next;              // of the faces to come
  bool is_in_part;
  LIST(ObjPart) parts;
  long vertex_total, uv_total, vertices, uvs;  // in the file, and so far
  bool has_colors;
} Tidier;

// A backslash continues a statement on the next line.
static Bytes next_word(Tidier* t) {
  for (;;) {
    Bytes word = take_word(&t->line);
    if (t->line.size || !word.size || word.data[word.size - 1] != '\\') return word;
    t->line = take_statement(&t->rest);
    if (--word.size) return word;
  }
}

static long count_words(Tidier* t) {
  long count = 0;
  while (next_word(t).size) count++;
  return count;
}

// Vertices have colours only if all have.
static bool count_statements(Tidier* t, Bytes file) {
  uint64_t triangles = 0;
  t->has_colors = true;
  for (t->rest = file; (t->line = take_statement(&t->rest)).size;) {
    const Bytes keyword = take_word(&t->line);
    if (is_word(keyword, "v")) {
      t->vertex_total++;
      t->has_colors &= count_words(t) >= 6;
    } else if (is_word(keyword, "vt")) {
      t->uv_total++;
      count_words(t);
    } else if (is_word(keyword, "f")) {
      const long corners = count_words(t);
      if (corners >= 3) triangles += (uint64_t)corners - 2;
    }
  }
  return check_triangle_count(triangles, t->scene->error);
}

// A plain decimal number is copied as it is. Any other gets the nine digits that a float has.
static bool copy_number(Tidier* t, Bytes word, double* number) {
  if (word.size && word.data[word.size - 1] == ',') word.size--;
  if (!word_decimal(word, number)) return false;
  const size_t sign = *word.data == '-', rest = strspn(word.data + sign, "0123456789.");
  if (sign + rest == word.size && isdigit((unsigned char)word.data[sign]) && word.size <= 18) {
    text_add(&t->copy, " ");
    text_add_bytes(&t->copy, word.data, word.size);
  } else if (!isfinite(*number)) {
    text_add(&t->copy, " nan");
  } else {
    text_format(&t->copy, " %.9g", fabs(*number) < 1e-37 ? 0 : *number);
  }
  return true;
}

static bool copy_vertex(Tidier* t) {
  t->vertices++;
  text_add(&t->copy, "\nv");
  double number;
  for (int i = 0; i < (t->has_colors ? 6 : 3); i++)
    if (!copy_number(t, next_word(t), &number)) return false;
  return true;
}

static void copy_uv(Tidier* t) {
  t->uvs++;
  text_add(&t->copy, "\nvt");
  double number;
  for (int i = 0; i < 2; i++)
    if (!copy_number(t, next_word(t), &number)) text_add(&t->copy, " 0");
}

// From 1, or backward from the latest. Returns 0 unless it is one of `total`.
static long take_index(Bytes* word, long so_far, long total) {
  double number;
  if (!word_number(take_until(word, '/'), &number)) return 0;
  if (number < 0) number += (double)so_far + 1;
  return is_index(number - 1, (double)total) ? (long)number : 0;
}

// Assimp searches all earlier objects and materials for each name, so it gets only groups. Each
// becomes two nodes.
static bool start_part(Tidier* t) {
  text_format(&t->copy, "\ng %d", t->parts.count);
  PUSH(t->scene->arena, t->parts, t->next);
  t->next.starts_shape = false;
  t->is_in_part = true;
  return check_part_count(2 * (uint64_t)t->parts.count, t->scene->error);
}

// Normals are left out, and so are a face's texture coordinates unless it has them all.
static bool copy_face(Tidier* t) {
  Tidier ahead = *t;
  int corners = 0;
  bool has_uvs = true;
  for (Bytes word; (word = next_word(&ahead)).size; corners++) {
    take_until(&word, '/');
    has_uvs = has_uvs && take_index(&word, t->uvs, t->uv_total);
  }
  if (corners < 3 && !trim(ahead.rest).size)
    return FAIL_DAMAGED(t->scene->error, "mesh", "its last line is incomplete");
  if (corners < 3) return true;
  if (!t->is_in_part && !start_part(t)) return false;
  text_add(&t->copy, "\nf");
  for (Bytes word; (word = next_word(t)).size;) {
    const long vertex = take_index(&word, t->vertices, t->vertex_total);
    if (!vertex) return refuse_index(t->scene);
    text_format(&t->copy, " %ld", vertex);
    if (has_uvs) text_format(&t->copy, "/%ld", take_index(&word, t->uvs, t->uv_total));
  }
  return true;
}

static void set_name(Tidier* t, Bytes* latest, Bytes name) {
  if (latest->data && latest->size == name.size && memcmp(latest->data, name.data, name.size) == 0)
    return;
  *latest = name;
  t->next.starts_shape = true;
  t->is_in_part = false;
}

static void set_material(Tidier* t, Bytes name) {
  const Material* material = find_material(&t->library, name);
  if (material == t->material) return;
  t->material = material;
  t->next.material = material ? *material : (Material){0};
  t->is_in_part = false;
}

static bool copy_statement(Tidier* t) {
  const Bytes statement = t->line, keyword = take_word(&t->line);
  if (is_word(keyword, "f")) return copy_face(t);
  if (is_word(keyword, "o")) set_name(t, &t->object, name_after(keyword, t->rest));
  if (is_word(keyword, "g")) set_name(t, &t->group, name_after(keyword, t->rest));
  if (is_word(keyword, "usemtl")) set_material(t, name_after(keyword, t->rest));
  if (is_word(keyword, "vt")) copy_uv(t);
  if (!is_word(keyword, "v") || copy_vertex(t)) return true;
  const char* cause = arena_format(t->scene->arena, "the vertex \"%.*s\" lacks a number",
                                   imin((int)statement.size, 80), statement.data);
  return FAIL_DAMAGED(t->scene->error, "mesh", cause);
}

// OBJ has no counts and no end mark, so only a cut inside a vertex or a face shows.
bool obj_read(MeshScene* scene, Bytes file) {
  while (file.size && !file.data[file.size - 1]) file.size--;
  if (memchr(file.data, 0, file.size))
    return FAIL(scene->error, ERROR_INPUT, "is not OBJ text; export it as OBJ in UTF-8, or as PLY");
  Tidier t = {scene, .copy = {.arena = arena_child(scene->arena)},
              .library = read_library(scene, library_path(scene, file))};
  if (!count_statements(&t, file)) return false;
  for (t.rest = file; (t.line = take_statement(&t.rest)).size;)
    if (!copy_statement(&t)) return false;
  if (!t.parts.count) return true;
  text_add(&t.copy, "\n");
  const bool is_read = assimp_read(scene, (Bytes){t.copy.data, t.copy.size}, t.parts.items);
  arena_release(t.copy.arena);
  return is_read;
}
