#include "mjcf_export/assets.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/polygon.h"

enum {
  STEM_LENGTH = 48,  // keeps names far below any file system's limit
  HASH_DIGITS = 8,
  SUFFIX_LENGTH = sizeof "-12345678.obj" - 1,
  LINE_LENGTH = 64,  // room for any one line of an OBJ file below
};

// Smaller pieces of a visual surface, in square metres, cannot be seen and have no sure normal.
static const double kLeastVisibleArea = 1e-11;

// FNV-1a, continued from `hash`.
static uint32_t hash_bytes(uint32_t hash, const char* bytes, size_t size) {
  for (size_t i = 0; i < size; i++) hash = (hash ^ (unsigned char)bytes[i]) * 16777619U;
  return hash;
}

static uint32_t hash_file(const char* stem, size_t stem_length, const char* text, size_t size) {
  return hash_bytes(hash_bytes(2166136261U, stem, stem_length), text, size);
}

bool is_asset_name(const char* name) {
  size_t length = strlen(name);
  if (length <= SUFFIX_LENGTH) return false;
  const char* suffix = name + length - SUFFIX_LENGTH;
  return suffix[0] == '-' && strspn(suffix + 1, "0123456789abcdef") == HASH_DIGITS &&
         strcmp(suffix + 1 + HASH_DIGITS, ".obj") == 0;
}

bool asset_is_intact(const char* name, const char* text, size_t size) {
  if (!is_asset_name(name)) return false;
  size_t stem_length = strlen(name) - SUFFIX_LENGTH;
  return strtoul(name + stem_length + 1, NULL, 16) == hash_file(name, stem_length, text, size);
}

typedef struct {
  char* text;
  size_t size;
} Obj;

static Obj obj_start(Arena* arena, size_t lines) {
  return (Obj){arena_alloc(arena, lines + 1, LINE_LENGTH), 0};
}

// MuJoCo reads vertices in single precision, which nine digits hold in full.
static void obj_vertex(Obj* obj, Vec3 p) {
  obj->size +=
      (size_t)snprintf(obj->text + obj->size, LINE_LENGTH, "v %.9g %.9g %.9g\n", p.x, p.y, p.z);
}

static void obj_face(Obj* obj, int a, int b, int c) {
  obj->size +=
      (size_t)snprintf(obj->text + obj->size, LINE_LENGTH, "f %d %d %d\n", a + 1, b + 1, c + 1);
}

static Asset obj_finish(Arena* arena, Obj obj, const char* label) {
  // Lower case only, since file systems and MuJoCo may not tell the cases apart.
  char stem[STEM_LENGTH + 1] = {0};
  for (int i = 0; i < STEM_LENGTH && label[i]; i++) {
    int c = label[i] >= 'A' && label[i] <= 'Z' ? label[i] - 'A' + 'a' : label[i];
    stem[i] = (char)((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ? c : '_');
  }
  uint32_t hash = hash_file(stem, strlen(stem), obj.text, obj.size);
  const char* path = arena_format(arena, ASSET_FOLDER "/%s-%08" PRIx32 ".obj", stem, hash);
  return (Asset){path, obj.text, obj.size};
}

Asset asset_from_hull(Arena* arena, const char* label, const Hull* hull) {
  Obj obj = obj_start(arena, (size_t)hull->vertex_count + (size_t)hull->face_count);
  for (int i = 0; i < hull->vertex_count; i++) obj_vertex(&obj, hull->vertices[i]);
  for (int i = 0; i < hull->face_count; i++)
    obj_face(&obj, hull->faces[i].v[0], hull->faces[i].v[1], hull->faces[i].v[2]);
  return obj_finish(arena, obj, label);
}

// Facets share no corners, so each is shaded flat.
Asset asset_from_surface(Arena* arena, const char* label, const Union* surface) {
  size_t lines = 0;
  for (int i = 0; i < surface->facet_count; i++) lines += 2 * (size_t)surface->facets[i].count;
  Obj obj = obj_start(arena, lines);
  int first = 0;
  for (int i = 0; i < surface->facet_count; i++) {
    Facet facet = surface->facets[i];
    if (polygon_area(facet.corners, facet.count) < kLeastVisibleArea) continue;
    for (int k = 0; k < facet.count; k++) obj_vertex(&obj, facet.corners[k]);
    for (int k = 2; k < facet.count; k++) obj_face(&obj, first, first + k - 1, first + k);
    first += facet.count;
  }
  return obj_finish(arena, obj, label);
}
