#include "mjcf_export/trim_mask.h"

#include <limits.h>
#include <string.h>

enum {
  BAND = 6,           // pixels farther than this inside a mask are beyond doubt
  WINDOW = BAND + 2,  // how far a doubtful pixel looks for others to compare with
  STRIDE = 2,         // it need not look at every one
  SAME_COLOR = 32,    // colours this near, in levels of 255, differ by noise and shading alone
};

// Per pixel of an object, the steps to one of another label, up to BAND + 1.
static uint8_t* measure_insets(Arena* arena, const View* view) {
  int width = view->camera.width, size = width * view->camera.height;
  uint8_t* insets = NEW(arena, uint8_t, size);
  for (int i = 0; i < size; i++) insets[i] = view->label[i] < 0 ? 0 : BAND + 1;
  // One sweep from the top left, and one back.
  for (int way = 1; way >= -1; way -= 2) {
    for (int i = way > 0 ? 0 : size - 1; i >= 0 && i < size; i += way) {
      if (insets[i] == 0) continue;
      int column = i % width - way;
      int behind[2] = {column >= 0 && column < width ? i - way : -1, i - way * width};
      for (int k = 0; k < 2; k++) {
        if (behind[k] < 0 || behind[k] >= size) continue;
        int steps = view->label[behind[k]] == view->label[i] ? insets[behind[k]] + 1 : 1;
        insets[i] = (uint8_t)imin(insets[i], steps);
      }
    }
  }
  return insets;
}

static int color_distance2(const View* view, int first, int second) {
  const uint8_t *a = view->color + 3 * (size_t)first, *b = view->color + 3 * (size_t)second;
  int sum = 0;
  for (int c = 0; c < 3; c++) sum += (a[c] - b[c]) * (a[c] - b[c]);
  return sum;
}

typedef enum { PIXEL_OWN, PIXEL_ODD, PIXEL_FOREIGN } Likeness;

// The inside is the deepest pixels nearby, so that a thin handle has one too.
static Likeness compare_pixel(const View* view, const uint8_t* insets, int pixel) {
  int width = view->camera.width, height = view->camera.height;
  int deepest = 0, to_inside = INT_MAX, to_outside = INT_MAX;
  for (int y = pixel / width - WINDOW; y <= pixel / width + WINDOW; y += STRIDE) {
    for (int x = pixel % width - WINDOW; x <= pixel % width + WINDOW; x += STRIDE) {
      if (x < 0 || y < 0 || x >= width || y >= height) continue;
      int other = y * width + x, distance2 = color_distance2(view, pixel, other);
      if (view->label[other] != view->label[pixel]) {
        to_outside = imin(to_outside, distance2);
      } else if (insets[other] >= deepest) {
        to_inside = insets[other] > deepest ? distance2 : imin(to_inside, distance2);
        deepest = insets[other];
      }
    }
  }
  if (to_inside <= SAME_COLOR * SAME_COLOR) return PIXEL_OWN;
  // Twice as near to the outside, since an object's own dark outline is not like its inside either.
  return to_inside / 4 > to_outside ? PIXEL_FOREIGN : PIXEL_ODD;
}

void trim_mask(Arena* scratch, const View* view, int16_t* trimmed) {
  const uint8_t* insets = measure_insets(scratch, view);
  int width = view->camera.width, height = view->camera.height;
  memcpy(trimmed, view->label, sizeof *trimmed * (size_t)(width * height));
  for (int i = 0; i < width * height; i++) {
    if (insets[i] == 0 || insets[i] > BAND) continue;
    // An odd pixel on the very edge is a blend of the two sides, as are those around a foreign one.
    Likeness likeness = compare_pixel(view, insets, i);
    if (likeness == PIXEL_ODD && insets[i] == 1) trimmed[i] = LABEL_IGNORED;
    if (likeness != PIXEL_FOREIGN) continue;
    for (int y = imax(i / width - 1, 0); y <= imin(i / width + 1, height - 1); y++) {
      for (int x = imax(i % width - 1, 0); x <= imin(i % width + 1, width - 1); x++)
        if (view->label[y * width + x] == view->label[i]) trimmed[y * width + x] = LABEL_IGNORED;
    }
  }
}
