#define _GNU_SOURCE  // for memmem
#include "pipeline/store/label_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "core/hash.h"
#include "core/text.h"
#include "geometry/kdtree.h"

// ---- The stamp: a comment in the header, with a hash of all that follows it

#define STEM "labels"
#define MARK "atrest labels "
#define BLANK_STAMP MARK "00000000"

enum {
  HASH_DIGITS = 8,
  CRC_BYTES = 4,  // in a PNG they follow the stamp and depend on it, so the hash leaves them out
  STAMP_REACH = 128,
};

// Finds the place of the stamp's digits, and what they should be. Returns 0 if there is no stamp.
static size_t due_stamp(Bytes file, char digits[HASH_DIGITS + 1]) {
  const char* mark =
      memmem(file.data, file.size < STAMP_REACH ? file.size : STAMP_REACH, MARK, strlen(MARK));
  if (!mark) return 0;
  const size_t place = (size_t)(mark - file.data) + strlen(MARK);
  const size_t rest = place + HASH_DIGITS + CRC_BYTES;
  if (rest > file.size) return 0;
  (void)snprintf(digits, HASH_DIGITS + 1, "%08" PRIx32,
                 digest_short(digest_of(file.data + rest, file.size - rest)));
  return place;
}

static void stamp(Text* file) {
  char digits[HASH_DIGITS + 1] = "";
  const size_t place = due_stamp((Bytes){file->data, file->size}, digits);
  memcpy(file->data + place, digits, HASH_DIGITS);
}

bool label_file_is_intact(Bytes file) {
  char digits[HASH_DIGITS + 1];
  const size_t place = due_stamp(file, digits);
  return place && memcmp(file.data + place, digits, HASH_DIGITS) == 0;
}

bool is_label_file_name(const char* name) {
  if (strncmp(name, STEM, strlen(STEM)) != 0) return false;
  name += strlen(STEM);
  const size_t digits = strspn(name, "0123456789");
  return strcmp(name + digits, digits ? ".png" : ".ply") == 0;
}

// ---- PNG. libpng's one-call writer adds no comment, so the chunks are written here. The rows have
// no filter, which lets the Python package read them with zlib alone.

static void put_big_endian(uint8_t* to, uint32_t value, int bytes) {
  for (int i = 0; i < bytes; i++) to[i] = (uint8_t)(value >> 8 * (bytes - 1 - i));
}

// Sets the checksum of the chunk that starts at `start` and has `size` bytes of data.
static void seal_chunk(Text* png, size_t start, size_t size) {
  uint8_t* type = (uint8_t*)png->data + start + 4;
  put_big_endian(type + 4 + size, (uint32_t)crc32_z(0, type, 4 + size), CRC_BYTES);
}

static void add_chunk(Text* png, const char* type, const void* data, size_t size) {
  const size_t start = png->size;
  uint8_t length[4];
  put_big_endian(length, (uint32_t)size, sizeof length);
  text_add_bytes(png, (const char*)length, sizeof length);
  text_add(png, type);
  text_add_bytes(png, data, size);
  text_add_bytes(png, (const char[CRC_BYTES]){0}, CRC_BYTES);
  seal_chunk(png, start, size);
}

// The labels lie over the user's own images, so that they can be given back as a mask.
static const Camera* users_camera(const View* view) {
  return view->raw ? &view->raw->camera : &view->camera;
}

static int label_at(const View* view, size_t u, size_t v) {
  const Camera* camera = &view->camera;
  if (view->raw) {
    Vec3 ray;
    if (!raw_camera_ray(view->raw, (double)u, (double)v, &ray)) return LABEL_BACKGROUND;
    const double x = round(camera->fx * ray.x + camera->cx),
                 y = round(camera->fy * ray.y + camera->cy);
    if (x < 0 || x >= camera->width || y < 0 || y >= camera->height) return LABEL_BACKGROUND;
    u = (size_t)x;
    v = (size_t)y;
  }
  if (view->is_flipped) v = (size_t)camera->height - 1 - v;
  return view->label[v * (size_t)camera->width + u];
}

static Bytes packed_rows(Arena* scratch, const View* view, int sample_bytes) {
  const size_t width = (size_t)users_camera(view)->width, row = 1 + width * (size_t)sample_bytes;
  const size_t height = (size_t)users_camera(view)->height;
  uint8_t* rows = NEW(scratch, uint8_t, row* height);
  for (size_t i = 0; i < width * height; i++) {
    put_big_endian(rows + i / width * row + 1 + i % width * (size_t)sample_bytes,
                   (uint32_t)imax(0, label_at(view, i % width, i / width) + 1), sample_bytes);
  }
  uLongf size = compressBound(row * height);
  uint8_t* packed = NEW(scratch, uint8_t, size);
  if (compress(packed, &size, rows, row * height) != Z_OK) out_of_memory();
  return (Bytes){(const char*)packed, size};
}

// It has 8 bits if they are enough, since not every editor keeps 16.
static Text label_image(Arena* arena, const View* view, int object_count) {
  static const char kComment[] = "Comment\0" BLANK_STAMP;
  const int sample_bytes = object_count > UINT8_MAX ? 2 : 1;
  uint8_t header[13] = {[8] = (uint8_t)(8 * sample_bytes)};
  put_big_endian(header, (uint32_t)users_camera(view)->width, 4);
  put_big_endian(header + 4, (uint32_t)users_camera(view)->height, 4);
  Arena* scratch = arena_child(arena);
  const Bytes rows = packed_rows(scratch, view, sample_bytes);

  Text png = {.arena = arena};
  text_add(&png, "\x89PNG\r\n\x1a\n");
  add_chunk(&png, "IHDR", header, sizeof header);
  const size_t comment = png.size;
  add_chunk(&png, "tEXt", kComment, sizeof kComment - 1);
  add_chunk(&png, "IDAT", rows.data, rows.size);
  add_chunk(&png, "IEND", "", 0);
  stamp(&png);
  seal_chunk(&png, comment, sizeof kComment - 1);
  arena_release(scratch);
  return png;
}

// ---- PLY

// A point of the background that is this near to an object's, in metres, is the same point.
static const double kSamePoint = 1e-9;

// Its element "camera" holds the viewpoint, as PCL's files do.
static Text label_cloud(Arena* arena, const Observation* observation, const Cloud* background) {
  Arena* scratch = arena_child(arena);
  Text rows = {.arena = scratch};
  LIST(Vec3) labelled = {0};
  for (int i = 0; i < observation->object_count; i++) {
    const Cloud* cloud = &observation->objects[i].cloud;
    for (const Vec3* p = cloud->points; p < cloud->points + cloud->count; p++) {
      text_format(&rows, "%.9g %.9g %.9g %d\n", p->x, p->y, p->z, i + 1);
      PUSH(scratch, labelled, *p);
    }
  }
  // The background was sampled before the objects were found in it.
  const KdTree tree = kdtree_build(scratch, labelled.items, labelled.count);
  int count = labelled.count;
  for (int i = 0; i < background->count; i++) {
    const Vec3 p = background->points[i];
    if (kdtree_nearest(&tree, p, kSamePoint, 1, &(Neighbor){0})) continue;
    text_format(&rows, "%.9g %.9g %.9g 0\n", p.x, p.y, p.z);
    count++;
  }

  const Vec3 eye = observation->viewpoint;
  Text ply = {.arena = arena};
  text_format(&ply,
              "ply\nformat ascii 1.0\ncomment " BLANK_STAMP
              "\nelement vertex %d\n"
              "property float x\nproperty float y\nproperty float z\nproperty ushort label\n"
              "element camera 1\n"
              "property float view_px\nproperty float view_py\nproperty float view_pz\n"
              "end_header\n%s%.9g %.9g %.9g\n",
              count, rows.data ? rows.data : "", eye.x, eye.y, eye.z);
  stamp(&ply);
  arena_release(scratch);
  return ply;
}

Files label_files(Arena* arena, const Observation* observation, const Cloud* background) {
  Files files = {0};
  for (int v = 0; v < observation->view_count; v++) {
    const Text png = label_image(arena, &observation->views[v], observation->object_count);
    PUSH(arena, files, (AtrestFile){arena_format(arena, STEM "%d.png", v), png.data, png.size});
  }
  if (observation->view_count) return files;
  const Text ply = label_cloud(arena, observation, background);
  PUSH(arena, files, (AtrestFile){STEM ".ply", ply.data, ply.size});
  return files;
}
