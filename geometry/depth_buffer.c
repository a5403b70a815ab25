// A pixel's ray meets a triangle where it is a positive mix of the three corners, as seen from the
// camera. That test needs no clipping, and gives weights that are right in perspective.
#include "geometry/depth_buffer.h"

#include <string.h>

#include "core/kernel.h"

// Pixels are drawn this many at a time, so the arrays have as many to spare at their end.
enum { LANES = 4 };
typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int Ints __attribute__((vector_size(4 * LANES)));

// A triangle is this many pixels larger, so that no pixel slips between two.
static const double kOverlap = 1e-7;

// The least whole number from `x` on, and the least above it, if that is from 0 to `end`.
static int whole_from(double x, int end) {
  return end - (int)(end - clamp(x - kOverlap, 0, end));
}

static int whole_above(double x, int end) {
  return (int)clamp(x + 1 + kOverlap, 0, end);
}

// The pixels that a triangle may cover: all of them, if it reaches behind the camera.
static PixelBox pixel_bounds(const Camera* camera, Mat3 corners) {
  const int behind = (corners.x.z <= 0) + (corners.y.z <= 0) + (corners.z.z <= 0);
  if (behind > 0) return behind == 3 ? (PixelBox){0} : pixel_box_of(camera);
  Box box = box_empty();
  for (int k = 0; k < 3; k++)
    box = box_include(box, scale(column(corners, k), 1 / column(corners, k).z));
  return (PixelBox){whole_from(camera->fx * box.low.x + camera->cx, camera->width),
                    whole_from(camera->fy * box.low.y + camera->cy, camera->height),
                    whole_above(camera->fx * box.high.x + camera->cx, camera->width),
                    whole_above(camera->fy * box.high.y + camera->cy, camera->height)};
}

// What a row of the corners' inverse makes of a pixel's ray.
static Vec3 over_image(const Camera* camera, Vec3 row) {
  const double across = row.x / camera->fx, down = row.y / camera->fy;
  return vec3(across, down, row.z - across * camera->cx - down * camera->cy);
}

bool image_triangle_find(const Camera* camera, Mat3 corners, ImageTriangle* triangle) {
  if (!isnormal(determinant(corners))) return false;
  const PixelBox bounds = pixel_bounds(camera, corners);
  if (bounds.left >= bounds.right || bounds.top >= bounds.bottom) return false;
  const Mat3 rows = transpose(mat_inverse(corners));
  const Mat3 weights = {over_image(camera, rows.x), over_image(camera, rows.y),
                        over_image(camera, rows.z)};
  *triangle = (ImageTriangle){bounds, weights, add(weights.x, add(weights.y, weights.z))};
  return isfinite(norm2(triangle->nearness));
}

DepthBuffer depth_buffer_create(Arena* arena, PixelBox box, bool keeps_ids) {
  const size_t count = (size_t)pixel_box_area(box) + LANES;
  return (DepthBuffer){
      box, NEW(arena, float, count),
      keeps_ids ? memset(NEW_UNSET(arena, int, count), -1, count * sizeof(int)) : NULL};
}

// `first` is the nearness at `pixel`, and it grows by `step` from one to the next.
static inline void draw_span(float* nearness, int* ids, int pixel, int count, float first,
                             float step, int id) {
  Floats place = {0, 1, 2, 3};
  for (const int end = pixel + count; pixel < end; pixel += LANES, place += LANES) {
    const Floats own = first + step * place;
    Floats held;
    memcpy(&held, nearness + pixel, sizeof held);
    const Ints wins = (own > held) & (place < (float)count);
    const Ints nearest = ((Ints)own & wins) | ((Ints)held & ~wins);
    memcpy(nearness + pixel, &nearest, sizeof nearest);
    if (!ids) continue;
    Ints shown;
    memcpy(&shown, ids + pixel, sizeof shown);
    shown = (id & wins) | (shown & ~wins);
    memcpy(ids + pixel, &shown, sizeof shown);
  }
}

// In the row v, an edge is at the column offset + slope·v.
typedef struct {
  double offset, slope;
} Edge;

VECTOR_KERNEL
void depth_buffer_draw(const DepthBuffer* buffer, const ImageTriangle* triangle, int id) {
  const PixelBox box = buffer->box;
  int top = imax(box.top, triangle->bounds.top), bottom = imin(box.bottom, triangle->bounds.bottom);
  // Each weight bounds a row at one end, or the rows themselves if its edge is level.
  Edge lefts[3], rights[3];
  for (int k = 0; k < 3; k++) {
    const Vec3 weight = column(triangle->weights, k);
    lefts[k] = (Edge){-INFINITY, 0};
    rights[k] = (Edge){INFINITY, 0};
    if (weight.x != 0) {
      (weight.x > 0 ? lefts : rights)[k] = (Edge){-weight.z / weight.x, -weight.y / weight.x};
    } else if (weight.y > 0) {
      top = imax(top, whole_from(-weight.z / weight.y, bottom));
    } else if (weight.y < 0) {
      bottom = whole_above(-weight.z / weight.y, bottom);
    } else if (weight.z < 0) {
      return;
    }
  }
  const Vec3 nearness = triangle->nearness;
  for (int v = top; v < bottom; v++) {
    double left = box.left, right = box.right;
    for (int k = 0; k < 3; k++) {
      left = greater(lefts[k].offset + lefts[k].slope * v, left);
      right = lesser(rights[k].offset + rights[k].slope * v, right);
    }
    const int first = whole_from(left, box.right), end = whole_above(right, box.right);
    draw_span(buffer->nearness, buffer->ids,
              (v - box.top) * pixel_box_width(box) + first - box.left, end - first,
              (float)dot(nearness, vec3(first, v, 1)), (float)nearness.x, id);
  }
}
