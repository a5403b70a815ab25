// One COCO annotation as pixels, from run lengths or from polygons.
#include <math.h>
#include <string.h>

#include "scene_import/formats/coco.h"
#include "scene_import/formats/json_file.h"
#include "scene_import/formats/text.h"

// The boxes around a mask's polygons may cover the image this many times. Their edges may cross as
// many rows as the image has pixels, which is more than the outline of any mask does.
enum { MOST_COVERINGS = 16 };
// Labelling tools let a vertex stray a little past the image: by this share of its size.
static const double kOvershoot = 0.05;

typedef struct {
  int width, height;
  uint8_t* pixels;  // by rows
  Error* error;
} Canvas;

// ---- Run lengths: they go down the columns, and are of 0 and 1 in turn

static bool refuse_runs(const Canvas* canvas) {
  return FAIL(canvas->error, ERROR_INPUT,
              "has \"counts\" that do not add up to its %dx%d pixels; encode it again with "
              "pycocotools",
              canvas->width, canvas->height);
}

// `at` counts the pixels that earlier runs have covered.
static bool add_run(const Canvas* canvas, size_t index, double length, int* at) {
  if (!(length >= 0 && length <= canvas->width * canvas->height - *at) || length != floor(length))
    return false;
  const int end = *at + (int)length;
  for (int i = *at; index % 2 && i < end; i++)
    canvas->pixels[i % canvas->height * canvas->width + i / canvas->height] = 1;
  *at = end;
  return true;
}

// A number has five bits in each character from '0' on, the lowest first. A sixth bit says that
// more follow, and the highest of the last five is the sign.
static bool take_packed(Bytes* text, double* number) {
  enum { MOST_CHARACTERS = 7, MORE = 32, SIGN = 16 };
  double weight = 1;
  *number = 0;
  for (int i = 0; i < MOST_CHARACTERS && text->size; i++) {
    const int code = take(text, 1).data[0] - '0';
    if (code < 0 || code >= 2 * MORE) return false;
    *number += weight * (code % MORE);
    weight *= MORE;
    if (code & MORE) continue;
    if (code & SIGN) *number -= weight;
    return true;
  }
  return false;
}

static bool draw_runs(const Canvas* canvas, const json_t* code) {
  const json_t* counts = json_object_get(code, "counts");
  double size[2], earlier[2] = {0};
  if (json_flatten(json_object_get(code, "size"), size, 2) != 2 || size[0] != canvas->height ||
      size[1] != canvas->width) {
    return FAIL(canvas->error, ERROR_INPUT,
                "lacks the \"size\" [%d, %d] of the others; give all masks one size",
                canvas->height, canvas->width);
  }
  int at = 0;
  for (size_t i = 0; i < json_array_size(counts); i++) {
    const json_t* length = json_array_get(counts, i);
    if (!json_is_number(length) || !add_run(canvas, i, json_number_value(length), &at))
      return refuse_runs(canvas);
  }
  // From the fourth on, a packed length is the difference from the one before the last.
  Bytes text = {json_string_value(counts), json_string_length(counts)};
  for (size_t i = 0; text.size; i++) {
    double length;
    if (!take_packed(&text, &length)) return refuse_runs(canvas);
    earlier[i % 2] = length + (i > 2 ? earlier[i % 2] : 0);
    if (!add_run(canvas, i, earlier[i % 2], &at)) return refuse_runs(canvas);
  }
  return at == canvas->width * canvas->height || refuse_runs(canvas);
}

// ---- Polygons: the image spans 0 to its width and height, and a pixel counts if its centre does

typedef struct {
  double* xy;
  int count;  // of vertices
  double low[2], high[2];
} Polygon;

// The first pixel whose centre is at or past a coordinate.
static int pixel_from(double coordinate, int size) {
  return (int)fmin(fmax(ceil(coordinate - 0.5), 0), size);
}

// x and y alternate, in one list or in pairs.
static bool read_polygon(Arena* arena, const json_t* list, Polygon* polygon, Error* error) {
  const int most = 2 * (int)json_array_size(list);
  *polygon = (Polygon){NEW(arena, double, most), 0, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
  const int count = json_is_array(list) ? json_flatten(list, polygon->xy, most) : -1;
  bool is_valid = count >= 0 && count % 2 == 0;
  for (int i = 0; i < count; i++) {
    is_valid &= fabs(polygon->xy[i]) < INT32_MAX;
    polygon->low[i % 2] = fmin(polygon->low[i % 2], polygon->xy[i]);
    polygon->high[i % 2] = fmax(polygon->high[i % 2], polygon->xy[i]);
  }
  polygon->count = count / 2;
  return is_valid ||
         FAIL(error, ERROR_INPUT,
              "is neither RLE nor polygons; give each polygon as [x1, y1, x2, y2, ...], or save "
              "grids of pixels as a stack in an NPZ");
}

// Pixels from the first of each up to the second.
typedef struct {
  int left, right, top, bottom;
} Block;

static Block block_around(const Canvas* canvas, const double* a, const double* b) {
  return (Block){
      pixel_from(fmin(a[0], b[0]), canvas->width), pixel_from(fmax(a[0], b[0]), canvas->width),
      pixel_from(fmin(a[1], b[1]), canvas->height), pixel_from(fmax(a[1], b[1]), canvas->height)};
}

static const double* vertex(const Polygon* polygon, int index) {
  return polygon->xy + 2 * (index % polygon->count);
}

static bool check_polygons(const Canvas* canvas, const Polygon* polygons, int count,
                           bool is_size_assumed) {
  double right = 0, bottom = 0, covered = 0, crossed = 0;
  for (int p = 0; p < count; p++) {
    const Polygon* polygon = &polygons[p];
    right = fmax(right, polygon->high[0]);
    bottom = fmax(bottom, polygon->high[1]);
    const Block box = block_around(canvas, polygon->low, polygon->high);
    covered += (double)(box.right - box.left + 1) * (box.bottom - box.top);
    for (int i = 0; i < polygon->count; i++) {
      const Block edge = block_around(canvas, vertex(polygon, i), vertex(polygon, i + 1));
      crossed += edge.bottom - edge.top;
    }
  }
  const double pixels = (double)canvas->width * canvas->height;
  if (crossed > pixels || covered > MOST_COVERINGS * pixels)
    return FAIL(canvas->error, ERROR_INPUT, "has polygons that are too intricate; save it as RLE");
  if (right <= 1 && bottom <= 1) {
    return FAIL(canvas->error, ERROR_INPUT,
                "has no polygon that reaches past one pixel; give three or more vertices, in "
                "pixels and not in shares of the image");
  }
  if (!is_size_assumed || fmax(right / canvas->width, bottom / canvas->height) <= 1 + kOvershoot)
    return true;
  return FAIL(canvas->error, ERROR_INPUT,
              "reaches to %.0f, %.0f, outside of %dx%d; state the \"width\" and \"height\" under "
              "\"images\"",
              right, bottom, canvas->width, canvas->height);
}

// By the even-odd rule: each edge flips the pixels to its right, in the rows that it crosses.
// `flips` is zero before and after.
static void fill_polygon(const Canvas* canvas, const Polygon* polygon, uint8_t* flips) {
  const int width = canvas->width;
  const Block box = block_around(canvas, polygon->low, polygon->high);
  for (int i = 0; i < polygon->count; i++) {
    const double *a = vertex(polygon, i), *b = vertex(polygon, i + 1);
    const Block edge = block_around(canvas, a, b);
    for (int v = edge.top; v < edge.bottom; v++) {
      const double x = a[0] + (v + 0.5 - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
      const int u = pixel_from(fmax(x, polygon->low[0]), width);
      if (u < box.right) flips[v * width + u] ^= 1;
    }
  }
  for (int v = box.top; v < box.bottom; v++) {
    uint8_t is_inside = 0;
    for (int i = v * width + box.left; i < v * width + box.right; i++) {
      is_inside ^= flips[i];
      flips[i] = 0;
      canvas->pixels[i] |= is_inside;
    }
  }
}

static bool draw_polygons(Arena* arena, const Canvas* canvas, const json_t* list,
                          bool is_size_assumed) {
  // A single polygon may come without the list around it, also as pairs.
  const json_t* first = json_array_get(list, 0);
  const bool is_single = !json_is_array(first) ||
                         (json_array_size(first) == 2 && json_is_number(json_array_get(first, 0)));
  LIST(Polygon) polygons = {0};
  for (size_t p = 0; p < (is_single ? 1 : json_array_size(list)); p++) {
    Polygon polygon;
    if (!read_polygon(arena, is_single ? list : json_array_get(list, p), &polygon, canvas->error))
      return false;
    if (polygon.count >= 3) PUSH(arena, polygons, polygon);
  }
  if (!check_polygons(canvas, polygons.items, polygons.count, is_size_assumed)) return false;
  uint8_t* flips = NEW(arena, uint8_t, canvas->width * canvas->height);
  for (int p = 0; p < polygons.count; p++) fill_polygon(canvas, &polygons.items[p], flips);
  return true;
}

bool coco_draw(Arena* arena, const CocoMasks* masks, int index, Raster* raster, Error* error) {
  const Canvas canvas = {masks->width, masks->height,
                         NEW(arena, uint8_t, masks->width * masks->height), error};
  *raster = (Raster){canvas.width, canvas.height, 1, NUMBER_UINT8, .samples = canvas.pixels};
  json_t* annotation;
  if (!json_parse(arena, masks->items[index].text, &annotation, error)) return false;
  const json_t* shape = json_object_get(annotation, "segmentation");
  if (json_is_array(shape)) return draw_polygons(arena, &canvas, shape, masks->is_size_assumed);
  return draw_runs(&canvas, json_is_object(shape) ? shape : annotation);
}
