#include "mjcf_export/assets.h"

#include <inttypes.h>
#include <limits.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/hash.h"
#include "core/path.h"
#include "core/text.h"
#include "mjcf_export/png_file.h"

#define STAMP "<!-- atrest %08" PRIx32 " -->\n"

enum {
  STEM_LENGTH = 48,  // keeps names far below any file system's limit
  HASH_DIGITS = 8,
  UV_DECIMALS = 6,
  SUFFIX_LENGTH = sizeof "-12345678.obj" - 1,
  STAMP_LENGTH = sizeof "<!-- atrest 12345678 -->\n" - 1,
};

static uint32_t hash_file(const char* stem, size_t stem_length, const char* text, size_t size) {
  return digest_short(digest_add(digest_of(stem, stem_length), text, size));
}

static bool is_model_name(const char* name) {
  return path_has_extension(name, ".xml") || path_has_extension(name, ".urdf");
}

bool is_asset_name(const char* name) {
  if (is_model_name(name)) return true;
  size_t length = strlen(name);
  if (length <= SUFFIX_LENGTH) return false;
  const char* suffix = name + length - SUFFIX_LENGTH;
  return suffix[0] == '-' && strspn(suffix + 1, "0123456789abcdef") == HASH_DIGITS &&
         (path_has_extension(name, ".obj") || path_has_extension(name, ".png") ||
          path_has_extension(name, ".mtl"));
}

static bool model_is_intact(const char* name, const char* text, size_t size) {
  if (size < STAMP_LENGTH) return false;
  char stamp[STAMP_LENGTH + 1];
  size -= STAMP_LENGTH;
  (void)snprintf(stamp, sizeof stamp, STAMP,
                 hash_file(name, (size_t)(strrchr(name, '.') - name), text, size));
  return memcmp(stamp, text + size, STAMP_LENGTH) == 0;
}

bool asset_is_intact(const char* name, const char* text, size_t size) {
  if (!is_asset_name(name)) return false;
  if (is_model_name(name)) return model_is_intact(name, text, size);
  size_t stem_length = strlen(name) - SUFFIX_LENGTH;
  return strtoul(name + stem_length + 1, NULL, 16) == hash_file(name, stem_length, text, size);
}

// Lower case only, since file systems and MuJoCo may not tell the cases apart.
const char* asset_stem(Arena* arena, const char* label) {
  char* stem = NEW(arena, char, STEM_LENGTH + 1);
  for (int i = 0; i < STEM_LENGTH && label[i]; i++) {
    int c = label[i] >= 'A' && label[i] <= 'Z' ? label[i] - 'A' + 'a' : label[i];
    stem[i] = (char)((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ? c : '_');
  }
  return stem;
}

static Asset name_asset(Arena* arena, const char* label, const char* extension, const char* text,
                        size_t size) {
  const char* stem = asset_stem(arena, label);
  uint32_t hash = hash_file(stem, strlen(stem), text, size);
  return (Asset){arena_format(arena, ASSET_FOLDER "/%s-%08" PRIx32 "%s", stem, hash, extension),
                 text, size};
}

Asset asset_from_model(Arena* arena, const char* stem, const char* xml) {
  const char* text =
      arena_format(arena, "%s" STAMP, xml, hash_file(stem, strlen(stem), xml, strlen(xml)));
  return (Asset){arena_format(arena, OBJECT_FOLDER "/%s.xml", stem), text, strlen(text)};
}

void write_point(Text* text, Vec3 point) {
  for (int k = 0; k < 3; k++) {
    if (k > 0) text_add(text, " ");
    text_add_float(text, (float)component(point, k));
  }
}

void write_uv(Text* text, Uv uv) {
  text_add_fixed(text, uv.u, UV_DECIMALS);
  text_add(text, " ");
  text_add_fixed(text, uv.v, UV_DECIMALS);
}

// OBJ counts v upward.
static void write_vertices(Text* obj, const MappedMesh* mapped) {
  for (int i = 0; i < mapped->mesh.vertex_count; i++) {
    text_add(obj, "v ");
    write_point(obj, mapped->mesh.vertices[i]);
    if (mapped->uvs) {
      text_add(obj, "\nvt ");
      write_uv(obj, (Uv){mapped->uvs[i].u, 1 - mapped->uvs[i].v});
    }
    text_add(obj, "\n");
  }
}

Asset asset_from_mesh(Arena* arena, const char* label, const MappedMesh* mapped) {
  Text obj = {.arena = arena};
  write_vertices(&obj, mapped);
  for (int i = 0; i < mapped->mesh.triangle_count; i++) {
    text_add(&obj, "f");
    for (int k = 0; k < 3; k++) {
      for (int copy = 0; copy < (mapped->uvs ? 2 : 1); copy++) {
        text_add(&obj, copy ? "/" : " ");
        text_add_integer(&obj, mapped->mesh.triangles[i].v[k] + 1);
      }
    }
    text_add(&obj, "\n");
  }
  return name_asset(arena, label, ".obj", obj.data, obj.size);
}

// Some readers keep one table of materials for all files, so the material has its file's label.
Asset asset_from_material(Arena* arena, const char* label, Asset texture) {
  const char* mtl = arena_format(arena, "newmtl %s\nKd 1 1 1\nKs 0 0 0\nmap_Kd %s\n",
                                 asset_stem(arena, label), asset_name(texture));
  return name_asset(arena, label, ".mtl", mtl, strlen(mtl));
}

Asset asset_from_surface(Arena* arena, const char* label, const MappedMesh* mapped,
                         const Asset* material) {
  Text obj = {.arena = arena};
  if (material) {
    const char* file = asset_name(*material);
    text_format(&obj, "mtllib %s\nusemtl %.*s\n", file, (int)strlen(file) - SUFFIX_LENGTH, file);
  }
  write_vertices(&obj, mapped);
  for (int i = 0; i < mapped->mesh.triangle_count; i++) {
    const Triangle triangle = mapped->mesh.triangles[i];
    const Vec3 normal = normalize(triangle_cross(mapped->mesh.vertices, triangle));
    text_format(&obj, "vn %.4f %.4f %.4f\nf", normal.x, normal.y, normal.z);
    for (int k = 0; k < 3; k++) {
      text_format(&obj, " %d/", triangle.v[k] + 1);
      if (mapped->uvs) text_format(&obj, "%d", triangle.v[k] + 1);
      text_format(&obj, "/%d", i + 1);
    }
    text_add(&obj, "\n");
  }
  return name_asset(arena, label, ".obj", obj.data, obj.size);
}

const char* assets_add(Arena* arena, Assets* assets, Asset asset) {
  for (int i = 0; i < assets->count; i++)
    if (texts_match(assets->items[i].path, asset.path)) return asset.path;
  PUSH(arena, *assets, asset);
  return asset.path;
}

// The first number of each of the next `count` words.
static void read_words(const char* text, int count, double* numbers) {
  for (int i = 0; i < count; i++) {
    text += strcspn(text, " ");
    char* end;
    numbers[i] = strtod(text, &end);
    text = end;
  }
}

MappedMesh asset_to_mesh(Arena* arena, Asset asset) {
  LIST(Vec3) vertices = {0};
  LIST(Uv) uvs = {0};
  LIST(Triangle) triangles = {0};
  for (const char* line = asset.text; *line; line += strspn(line, "\n")) {
    double n[3] = {0};
    bool is_uv = line[1] == 't';
    read_words(line, is_uv ? 2 : 3, n);
    if (is_uv) {
      PUSH(arena, uvs, (Uv){n[0], 1 - n[1]});
    } else if (line[0] == 'v') {
      PUSH(arena, vertices, vec3(n[0], n[1], n[2]));
    } else {
      Triangle triangle;
      for (int i = 0; i < 3; i++) triangle.v[i] = (int)clamp(n[i], 0, INT_MAX) - 1;
      PUSH(arena, triangles, triangle);
    }
    line += strcspn(line, "\n");
  }
  return (MappedMesh){{vertices.items, vertices.count, triangles.items, triangles.count},
                      uvs.count == vertices.count ? uvs.items : NULL};
}

// MuJoCo's renderer would darken a texture that is marked as sRGB.
Asset asset_from_texture(Arena* arena, const char* label, const Texture* texture) {
  Arena* scratch = arena_child(arena);
  const size_t width = 3 * (size_t)texture->width, size = (1 + width) * (size_t)texture->height;
  uint8_t *rows = NEW_UNSET(scratch, uint8_t, size), *row = rows;
  const uint8_t *above = NEW(scratch, uint8_t, width), *own = texture->rgb;
  for (; row < rows + size; row += width, above = own, own += width) {
    *row++ = PNG_FILE_LESS_ABOVE;
    for (size_t i = 0; i < width; i++) row[i] = (uint8_t)(own[i] - above[i]);
  }
  Text png = png_file_start(arena, texture->width, texture->height, 8, PNG_FILE_RGB);
  png_file_finish(&png, rows, size);
  arena_release(scratch);
  return name_asset(arena, label, ".png", png.data, png.size);
}

static void release_image(void* image) {
  png_image_free(image);
}

Texture asset_to_texture(Arena* arena, Asset asset) {
  png_image* image = NEW(arena, png_image, 1);
  image->version = PNG_IMAGE_VERSION;
  arena_defer(arena, release_image, image);
  if (!png_image_begin_read_from_memory(image, asset.text, asset.size)) return (Texture){0};
  image->format = PNG_FORMAT_RGB;
  uint8_t* rgb = arena_alloc(arena, image->height, 3 * (size_t)image->width);
  if (!png_image_finish_read(image, NULL, rgb, 0, NULL)) return (Texture){0};
  return (Texture){(int)image->width, (int)image->height, rgb};
}
