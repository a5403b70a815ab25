#include "scene_import/shot.h"

#include <liblzf/lzf.h>
#include <sys/stat.h>
#include <tiffio.h>

#include "harness/blocks.h"

static const double kTableDepth = 0.8;

static Vec3 shot_point(const Shot* shot, int pixel) {
  int v = pixel / shot->camera.width;
  double depth = shot->depth[pixel] > 0 ? shot->depth[pixel] : NAN;
  return camera_unproject(&shot->camera, pixel % shot->camera.width, v, depth);
}

Shot* shot_create(Sandbox* box, int scale) {
  Shot* shot = NEW(box->arena, Shot, 1);
  Camera camera = {4 * scale,       3 * scale,   5 * scale,        5 * scale + 1,
                   2 * scale - 0.5, 1.5 * scale, affine_identity()};
  *shot = (Shot){box,
                 camera,
                 camera.width * camera.height,
                 {0.16, 0.08, 0.05},
                 .poses = {{rotation_from_vector(vec3(0.3, -0.2, 0.8)), {-0.12, 0.03, 0.7}},
                           {rotation_from_vector(vec3(-0.5, 0.1, -0.6)), {0.13, -0.04, 0.68}}}};
  shot->depth = NEW(box->arena, float, shot->pixels);
  shot->labels = NEW(box->arena, uint16_t, shot->pixels);
  for (int i = 1; i < shot->pixels; i++) shot->depth[i] = (float)kTableDepth;
  Hull centred = box_hull(box->arena, shot->size);
  for (int b = 0; b < BOXES; b++) {
    Hull hull = hull_transform(box->arena, &centred, shot->poses[b]);
    for (int i = 0; i < shot->pixels; i++) {
      int v = i / camera.width;
      Span span;
      if (!hull_clip_line(&hull, vec3(0, 0, 0), camera_unproject(&camera, i % camera.width, v, 1),
                          &span))
        continue;
      shot->depth[i] = (float)span.enter;
      shot->labels[i] = (uint16_t)(b + 1);
    }
  }
  return shot;
}

static void note_warning(void* user, const char* message) {
  Shot* shot = user;
  shot->warnings = arena_format(shot->box->arena, "%s%s\n", shot->warnings, message);
}

ImportOptions shot_options(Shot* shot) {
  shot->warnings = "";
  return (ImportOptions){note_warning, shot, 1, .reads_colors = true};
}

const char* with_folders(Sandbox* box, const char* path) {
  for (const char* slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
    (void)mkdir(arena_format(box->arena, "%.*s", (int)(slash - path), path), 0777);
  }
  return path;
}

void write_json(Sandbox* box, const char* path, const char* text) {
  char* quoted = arena_format(box->arena, "%s", text);
  for (char* c = strchr(quoted, '\''); c; c = strchr(c, '\'')) *c = '"';
  write_text(with_folders(box, path), quoted);
}

void write_resaved(Sandbox* box, const char* path, int way) {
  const char* text = arena_format(box->arena, "\ufeff%s", read_text(box->arena, path));
  char *saved = NEW(box->arena, char, 2 * strlen(text)), *end = saved;
  for (const unsigned char* c = (const unsigned char*)text; *c; c++) {
    if (way < 2) {
      if (*c == '\n') *end++ = '\r';
      if (*c != '\n' || way == 0) *end++ = (char)*c;
      continue;
    }
    unsigned code = *c & (*c < 0x80 ? 0x7fU : *c < 0xe0 ? 0x1fU : 0x0fU);
    while ((c[1] & 0xc0) == 0x80) code = code << 6 | (*++c & 0x3fU);
    *end++ = (char)(way == 2 ? code : code >> 8);
    *end++ = (char)(way == 2 ? code >> 8 : code);
  }
  write_bytes(path, (Bytes){saved, (size_t)(end - saved)});
}

bool shot_import(Shot* shot, const char* json) {
  write_json(shot->box, "scene.json", json);
  return import_scene(shot->box->arena, "scene.json", shot_options(shot), &shot->seen,
                      &shot->box->error);
}

void assert_shows_box(const Shot* shot, const ObservedObject* object, int index) {
  Hull hull = box_hull(shot->box->arena, shot->size);
  Affine to_box = affine_inverse(shot->poses[index]);
  assert_true(object->cloud.count > shot->pixels / 50);
  for (int i = 0; i < object->cloud.count; i++) {
    assert_near(hull_height(&hull, transform(to_box, object->cloud.points[i])), 0, 0.001);
  }
}

// ---- Images

static void write_shot_png(const Shot* shot, const char* path, int color_type, int bits,
                           const uint16_t* samples) {
  PngLayout layout = {shot->camera.width, shot->camera.height, color_type, bits, false};
  write_png(shot->box, with_folders(shot->box, path), layout, samples);
}

void write_depth_png(const Shot* shot, const char* path, double unit) {
  uint16_t* raw = NEW(shot->box->arena, uint16_t, shot->pixels);
  for (int i = 0; i < shot->pixels; i++) raw[i] = (uint16_t)lround(shot->depth[i] / unit);
  write_shot_png(shot, path, PNG_COLOR_TYPE_GRAY, 16, raw);
}

void write_labels_png(const Shot* shot, const char* path) {
  write_shot_png(shot, path, PNG_COLOR_TYPE_GRAY, 8, shot->labels);
}

void write_silhouette(const Shot* shot, const char* path, int index, int color_type) {
  int channels = color_type == PNG_COLOR_TYPE_RGBA ? 4 : color_type == PNG_COLOR_TYPE_RGB ? 3 : 1;
  uint16_t* samples = NEW(shot->box->arena, uint16_t, channels * shot->pixels);
  for (int i = 0; i < channels * shot->pixels; i++) {
    if (i % channels == channels - 1) {
      samples[i] = shot->labels[i / channels] == index + 1 ? 255 : 0;
    } else if (channels == 4) {
      samples[i] = (uint16_t)(i * 7 % 256);
    }
  }
  write_shot_png(shot, path, color_type, 8, samples);
}

static FILE* create(const char* path) {
  FILE* file = fopen(path, "wb");
  if (!file) abort();
  return file;
}

static void put(FILE* file, const void* data, size_t size) {
  assert_int_equal(fwrite(data, 1, size, file), size);
}

void write_npy(Sandbox* box, const char* path, const char* header, Bytes samples) {
  FILE* file = create(with_folders(box, path));
  put(file, "\x93NUMPY\1\0\x76\0", 10);
  (void)fprintf(file, "%-117s\n", arena_format(box->arena, "{%s, }", header));
  put(file, samples.data, samples.size);
  assert_int_equal(fclose(file), 0);
}

void write_depth_tiff(const Shot* shot, const char* path, const char* mode, bool is_tiled) {
  enum { TILE = 32 };
  int width = shot->camera.width, height = shot->camera.height;
  int wide = is_tiled ? TILE : width, high = is_tiled ? TILE : 1;
  TIFF* tiff = TIFFOpen(path, mode);
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, is_tiled ? COMPRESSION_LZW : COMPRESSION_NONE);
  if (is_tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
  TIFFSetField(tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, TILE);
  float* block = NEW(shot->box->arena, float, wide* high);
  for (int top = 0; top < height; top += high) {
    for (int left = 0; left < width; left += wide) {
      for (int i = 0; i < wide * high; i++) {
        block[i] = shot->depth[imin(top + i / wide, height - 1) * width +
                               imin(left + i % wide, width - 1)];
      }
      assert_true(is_tiled ? TIFFWriteTile(tiff, block, (uint32_t)left, (uint32_t)top, 0, 0) > 0
                           : TIFFWriteScanline(tiff, block, (uint32_t)top, 0) > 0);
    }
  }
  TIFFClose(tiff);
}

// ---- Clouds

typedef struct {
  uint32_t label;
  float x, y, z;
  uint32_t rgb;
} PcdPoint;

static void put_compressed(Arena* arena, FILE* file, const PcdPoint* points, size_t count) {
  uint32_t sizes[2] = {0, (uint32_t)(count * sizeof *points)};
  char *by_field = NEW(arena, char, sizes[1]), *packed = NEW(arena, char, 2 * sizes[1]);
  for (size_t i = 0; i < sizes[1] / 4; i++) {
    memcpy(by_field + 4 * i, (const char*)&points[i % count] + 4 * (i / count), 4);
  }
  sizes[0] = lzf_compress(by_field, sizes[1], packed, 2 * sizes[1]);
  put(file, sizes, sizeof sizes);
  put(file, packed, sizes[0]);
}

void write_pcd(const Shot* shot, const char* path, const char* encoding) {
  FILE* file = create(path);
  (void)fprintf(file,
                "# .PCD v0.7\nVERSION 0.7\nFIELDS label x y z rgb\nSIZE 4 4 4 4 4\nTYPE U F F F "
                "F\nCOUNT 1 1 1 1 1\n"
                "WIDTH %d\nHEIGHT %d\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS %d\nDATA %s\n",
                shot->camera.width, shot->camera.height, shot->pixels, encoding);
  PcdPoint* points = NEW(shot->box->arena, PcdPoint, shot->pixels);
  for (int i = 0; i < shot->pixels; i++) {
    Vec3 p = shot_point(shot, i);
    uint32_t label = shot->labels[i] ? 10U * shot->labels[i] + 10 + (uint32_t)i % 2 : 1;
    points[i] = (PcdPoint){label, (float)p.x, (float)p.y, (float)p.z, 0x0a141e};
    if (strcmp(encoding, "ascii") == 0)
      (void)fprintf(file, "%u %g %g %g %u\r\n", label, p.x, p.y, p.z, points[i].rgb);
  }
  if (strcmp(encoding, "binary") == 0) put(file, points, (size_t)shot->pixels * sizeof *points);
  if (strcmp(encoding, "binary_compressed") == 0)
    put_compressed(shot->box->arena, file, points, (size_t)shot->pixels);
  assert_int_equal(fclose(file), 0);
}

void write_ply_cloud(const Shot* shot, const char* path, bool is_text) {
  FILE* file = create(path);
  (void)fprintf(file,
                "ply\nformat %s 1.0\nelement vertex %d\nproperty double x\nproperty double "
                "y\nproperty double z\n"
                "property ushort label\nend_header\n",
                is_text ? "ascii" : "binary_little_endian", shot->pixels - 1);
  for (int i = 1; i < shot->pixels; i++) {
    Vec3 p = scale(shot_point(shot, i), 1000);
    if (is_text) {
      (void)fprintf(file, "%g %g %g %d\n", p.x, p.y, p.z, shot->labels[i]);
    } else {
      put(file, &p, sizeof p);
      put(file, &shot->labels[i], sizeof *shot->labels);
    }
  }
  assert_int_equal(fclose(file), 0);
}
