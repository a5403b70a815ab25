// A PLY file as a mesh: vertices, and faces or triangle strips.
#include <string.h>

#include "scene_import/formats/mesh_readers.h"
#include "scene_import/formats/ply.h"

typedef struct {
  MeshScene* scene;
  PlyLayout layout;
  Bytes bodies[PLY_MAX_ELEMENTS];  // each element's records, and all that follows them
  Shape* shape;
  Corner* vertices;
  uint64_t vertex_count;
  int widest;  // the most corners of a face
} Reader;

// The index of the first property with one of the names, which end with NULL; or -1.
static int find(const PlyElement* element, bool is_list, const char* const* names) {
  for (; *names; names++) {
    for (int p = 0; p < element->property_count; p++) {
      const PlyProperty* property = &element->properties[p];
      if (property->is_list == is_list && is_word(property->name, *names)) return p;
    }
  }
  return -1;
}

#define FIND(element, is_list, ...) find(element, is_list, (const char*[]){__VA_ARGS__, NULL})

// False unless the element has all three channels.
static bool find_colors(const PlyElement* element, int* rgb, Shape* shape) {
  rgb[0] = FIND(element, false, "red", "r", "diffuse_red");
  rgb[1] = FIND(element, false, "green", "g", "diffuse_green");
  rgb[2] = FIND(element, false, "blue", "b", "diffuse_blue");
  if (rgb[0] < 0 || rgb[1] < 0 || rgb[2] < 0) return false;
  shape->has_colors = true;
  shape->color_range = number_is_float(element->properties[rgb[0]].type) ? 1 : 255;
  return true;
}

// -1 unless the element holds faces or strips.
static int find_indices(const PlyElement* element) {
  if (!is_word(element->name, "face") && !is_word(element->name, "tristrips")) return -1;
  const int named = FIND(element, true, "vertex_indices", "vertex_index");
  for (int p = 0; named < 0 && p < element->property_count; p++)
    if (element->properties[p].is_list) return p;
  return named;
}

static bool refuse_short(const Reader* r) {
  return FAIL_DAMAGED(r->scene->error, "mesh",
                      "it holds fewer vertices or faces than its header says");
}

// Checks that the records up to the last vertex or face are there, and counts the triangles.
static bool survey(Reader* r, Bytes body) {
  PlyList lists[PLY_MAX_PROPERTIES];
  int count = r->layout.element_count;
  while (count && !is_word(r->layout.elements[count - 1].name, "vertex") &&
         find_indices(&r->layout.elements[count - 1]) < 0)
    count--;
  for (int e = 0; e < count; e++) {
    const PlyElement* element = &r->layout.elements[e];
    const int indices = find_indices(element);
    r->bodies[e] = body;
    if (element->count > body.size) return refuse_short(r);
    if (indices >= 0 && !check_triangle_count(element->count, r->scene->error)) return false;
    for (uint64_t i = 0; i < element->count; i++) {
      if (!ply_take_record(&body, &r->layout, element, NULL, lists)) return refuse_short(r);
      if (indices < 0 || lists[indices].count < 3) continue;
      r->shape->declared += lists[indices].count - 2;
      r->widest = imax(r->widest, (int)lists[indices].count);
    }
  }
  return true;
}

static bool read_vertices(Reader* r, const PlyElement* element, Bytes body) {
  const int xyz[] = {FIND(element, false, "x"), FIND(element, false, "y"),
                     FIND(element, false, "z")},
            uv[] = {FIND(element, false, "texture_u", "s", "u", "tx"),
                    FIND(element, false, "texture_v", "t", "v", "ty")};
  if (xyz[0] < 0 || xyz[1] < 0 || xyz[2] < 0)
    return FAIL_DAMAGED(r->scene->error, "mesh", "its vertices have no x, y and z");
  int rgb[3];
  const bool has_colors = find_colors(element, rgb, r->shape);
  r->shape->has_uvs = uv[0] >= 0 && uv[1] >= 0;
  r->vertex_count = element->count;
  r->vertices = NEW(r->scene->arena, Corner, element->count);
  double values[PLY_MAX_PROPERTIES];
  for (Corner* vertex = r->vertices; vertex < r->vertices + element->count; vertex++) {
    if (!ply_take_record(&body, &r->layout, element, values, NULL)) return refuse_short(r);
    for (int i = 0; i < 3; i++) vertex->position[i] = (float)values[xyz[i]];
    for (int i = 0; has_colors && i < 3; i++) vertex->color[i] = (float)values[rgb[i]];
    for (int i = 0; r->shape->has_uvs && i < 2; i++) vertex->uv[i] = (float)values[uv[i]];
  }
  return true;
}

// An index of -1 starts the next strip.
static bool add_strips(Reader* r, PlyList list) {
  Corner corners[3] = {0};
  for (uint64_t length = 0; list.count;) {
    const double index = ply_take_item(&list, &r->layout);
    length = index == -1 ? 0 : length + 1;
    if (!length) continue;
    if (!is_index(index, (double)r->vertex_count)) return refuse_index(r->scene);
    memmove(corners, corners + 1, 2 * sizeof *corners);
    corners[2] = r->vertices[(size_t)index];
    if (length >= 3 && !shape_add_from_strip(r->scene, r->shape, corners, length - 3)) return false;
  }
  return true;
}

// A face may have its own colour, and texture coordinates for its corners, as MeshLab's have.
static bool read_faces(Reader* r, const PlyElement* element, Bytes body) {
  const int indices = find_indices(element), uvs = FIND(element, true, "texcoord");
  int rgb[3];
  const bool has_colors = !r->shape->has_colors && find_colors(element, rgb, r->shape);
  r->shape->has_uvs |= uvs >= 0;
  Corner* corners = NEW(r->scene->arena, Corner, r->widest);
  double values[PLY_MAX_PROPERTIES];
  PlyList lists[PLY_MAX_PROPERTIES];
  for (uint64_t f = 0; f < element->count; f++) {
    if (!ply_take_record(&body, &r->layout, element, values, lists)) return refuse_short(r);
    const int count = (int)lists[indices].count;
    if (count < 3) continue;
    if (is_word(element->name, "tristrips")) {
      if (!add_strips(r, lists[indices])) return false;
      continue;
    }
    for (int i = 0; i < count; i++) {
      const double index = ply_take_item(&lists[indices], &r->layout);
      if (!is_index(index, (double)r->vertex_count)) return refuse_index(r->scene);
      corners[i] = r->vertices[(size_t)index];
      for (int c = 0; has_colors && c < 3; c++) corners[i].color[c] = (float)values[rgb[c]];
      for (int c = 0; uvs >= 0 && c < 2 && lists[uvs].count; c++)
        corners[i].uv[c] = (float)ply_take_item(&lists[uvs], &r->layout);
    }
    if (!shape_add_polygon(r->scene, r->shape, corners, count)) return false;
  }
  return true;
}

// NULL if the header names none.
static const char* texture_path(const MeshScene* scene, const PlyLayout* layout) {
  if (!scene->with_materials || !layout->texture.size) return NULL;
  return companion_path(scene, scene->path, bytes_text(scene->arena, layout->texture));
}

bool ply_read(MeshScene* scene, Bytes file) {
  Reader* r = NEW(scene->arena, Reader, 1);
  r->scene = scene;
  r->shape = NEW(scene->arena, Shape, 1);
  if (!ply_take_header(&file, &r->layout))
    return FAIL_DAMAGED(scene->error, "mesh",
                        "its PLY header is incomplete or has an unknown type");
  const MeshNode node = {affine_identity(), r->shape,
                         .material = {.texture = texture_path(scene, &r->layout)}};
  if (!survey(r, file) || !mesh_scene_place(scene, &node)) return false;
  if (!r->shape->declared) return true;
  const PlyElement* elements = r->layout.elements;
  for (int e = 0; e < r->layout.element_count && !r->vertices; e++) {
    if (is_word(elements[e].name, "vertex") && !read_vertices(r, &elements[e], r->bodies[e]))
      return false;
  }
  for (int e = 0; e < r->layout.element_count; e++)
    if (find_indices(&elements[e]) >= 0 && !read_faces(r, &elements[e], r->bodies[e])) return false;
  return true;
}

void ply_companions(MeshScene* scene, Bytes file, Paths* files) {
  PlyLayout* layout = NEW(scene->arena, PlyLayout, 1);
  const char* path = ply_take_header(&file, layout) ? texture_path(scene, layout) : NULL;
  if (path) PUSH(scene->arena, *files, path);
}
