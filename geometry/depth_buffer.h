// Which triangle each pixel of a camera shows, by scan conversion.
#ifndef ATREST_GEOMETRY_DEPTH_BUFFER_H_
#define ATREST_GEOMETRY_DEPTH_BUFFER_H_

#include "core/arena.h"
#include "geometry/camera.h"

/// A rectangle of an image. The pixels at `right` and `bottom` are just outside it.
typedef struct {
  int left, top, right, bottom;
} PixelBox;

static inline PixelBox pixel_box_of(const Camera* camera) {
  return (PixelBox){0, 0, camera->width, camera->height};
}

static inline int pixel_box_width(PixelBox box) {
  return box.right - box.left;
}

static inline int pixel_box_area(PixelBox box) {
  return pixel_box_width(box) * (box.bottom - box.top);
}

static inline PixelBox pixel_box_join(PixelBox a, PixelBox b) {
  return (PixelBox){imin(a.left, b.left), imin(a.top, b.top), imax(a.right, b.right),
                    imax(a.bottom, b.bottom)};
}

/// A triangle as a camera sees it. Each of its quantities is linear in the image: at the pixel
/// (u, v), it is the dot product with (u, v, 1).
typedef struct {
  PixelBox bounds;  ///< holds all the pixels that it covers
  Mat3 weights;     ///< per corner, as a column: its barycentric weight over the depth
  Vec3 nearness;    ///< 1 over the depth, which is the sum of the three
} ImageTriangle;

/// The corners are columns, in the camera's frame, and may lie behind it. False if the triangle
/// covers no pixel.
bool image_triangle_find(const Camera* camera, Mat3 corners, ImageTriangle* triangle);

/// Whether the corners run counter-clockwise as seen from the origin.
static inline bool faces_the_eye(Mat3 corners) {
  return determinant(corners) < 0;
}

/// The arrays hold the pixels of `box`, by rows.
typedef struct {
  PixelBox box;
  float* nearness;  ///< 1 over the depth along the optical axis; 0 for nothing
  int* ids;         ///< of the nearest triangle, or -1; NULL if they are not kept
} DepthBuffer;

DepthBuffer depth_buffer_create(Arena* arena, PixelBox box, bool keeps_ids);

/// Draws the triangle where it is nearer than what the buffer holds.
void depth_buffer_draw(const DepthBuffer* buffer, const ImageTriangle* triangle, int id);

#endif  // ATREST_GEOMETRY_DEPTH_BUFFER_H_
