#define _GNU_SOURCE  // for memmem
#include "pipeline/store/label_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/hash.h"
#include "core/text.h"
#include "geometry/kdtree.h"
#include "mjcf_export/png_file.h"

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

// ---- PNG. The rows have no filter, which lets the Python package read them with zlib alone.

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

static void add_rows(Arena* scratch, const View* view, int sample_bytes, Text* png) {
  const size_t width = (size_t)users_camera(view)->width, row = 1 + width * (size_t)sample_bytes;
  const size_t height = (size_t)users_camera(view)->height;
  uint8_t* rows = NEW(scratch, uint8_t, row* height);
  for (size_t v = 0; v < height; v++) {
    rows[v * row] = PNG_FILE_UNFILTERED;
    for (size_t u = 0; u < width; u++) {
      const int label = label_at(view, u, v);
      if (label >= 0)
        put_big_endian(rows + v * row + 1 + u * (size_t)sample_bytes, (uint32_t)label + 1,
                       sample_bytes);
    }
  }
  png_file_finish(png, rows, row * height);
}

// It has 8 bits if they are enough, since not every editor keeps 16.
static Text label_image(Arena* arena, const View* view, int object_count) {
  static const char kComment[] = "Comment\0" BLANK_STAMP;
  const int sample_bytes = object_count > UINT8_MAX ? 2 : 1;
  Arena* scratch = arena_child(arena);
  Text png = png_file_start(arena, users_camera(view)->width, users_camera(view)->height,
                            8 * sample_bytes, PNG_FILE_GREY);
  const size_t comment = png.size;
  png_file_add_chunk(&png, "tEXt", kComment, sizeof kComment - 1);
  add_rows(scratch, view, sample_bytes, &png);
  stamp(&png);
  png_file_seal_chunk(&png, comment, sizeof kComment - 1);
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
