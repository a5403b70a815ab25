#include "mjcf_export/patch.h"

#include <limits.h>

PixelBox* label_boxes(Arena* arena, const View* view, int count) {
  PixelBox* boxes = NEW(arena, PixelBox, count);
  const int width = view->camera.width;
  for (int y = 0; y < view->camera.height; y++) {
    const int16_t* labels = view->label + (size_t)y * (size_t)width;
    for (int x = 0, end = 0; x < width; x = end) {
      while (end < width && labels[end] == labels[x]) end++;
      if (labels[x] < 0) continue;
      PixelBox* box = &boxes[labels[x]];
      const PixelBox run = {x, y, end, y + 1};
      *box = box->right == 0 ? run : pixel_box_join(*box, run);
    }
  }
  return boxes;
}

Patch patch_of_label(Arena* arena, const View* view, int label, PixelBox box) {
  bool* is_own = NEW_UNSET(arena, bool, pixel_box_area(box));
  int count = 0;
  for (int y = box.top, i = 0; y < box.bottom; y++) {
    const int16_t* labels = view->label + (size_t)y * (size_t)view->camera.width;
    for (int x = box.left; x < box.right; x++, i++) count += is_own[i] = labels[x] == label;
  }
  return (Patch){view, box, is_own, count};
}

// ---- Trimming

enum {
  BAND = 6,           // pixels farther than this inside a mask are beyond doubt
  WINDOW = BAND + 2,  // how far a doubtful pixel looks for others to compare with
  STRIDE = 2,         // it need not look at every one
  SAME_COLOR = 32,    // colours this near, in levels of 255, differ by noise and shading alone
};

// Per pixel of the box, the steps to one that is not the patch's, up to BAND + 1.
typedef struct {
  const View* view;
  PixelBox box;  // the patch's with a margin of WINDOW, within the image
  uint8_t* steps;
} Insets;

static uint8_t* inset_at(const Insets* insets, int x, int y) {
  return &insets
              ->steps[(y - insets->box.top) * pixel_box_width(insets->box) + x - insets->box.left];
}

static PixelBox box_widened(PixelBox box, int margin, PixelBox limit) {
  return (PixelBox){imax(box.left - margin, limit.left), imax(box.top - margin, limit.top),
                    imin(box.right + margin, limit.right), imin(box.bottom + margin, limit.bottom)};
}

static Insets measure_insets(Arena* arena, const Patch* patch) {
  const PixelBox box = box_widened(patch->box, WINDOW, pixel_box_of(&patch->view->camera));
  const Insets insets = {patch->view, box, NEW(arena, uint8_t, pixel_box_area(box))};
  const int width = pixel_box_width(box), height = box.bottom - box.top;
  for (int y = patch->box.top; y < patch->box.bottom; y++) {
    for (int x = patch->box.left; x < patch->box.right; x++)
      *inset_at(&insets, x, y) = patch->is_own[patch_index(patch, x, y)] ? BAND + 1 : 0;
  }
  // One sweep from the top left, and one back.
  for (int way = 1; way >= -1; way -= 2) {
    uint8_t* at = insets.steps + (way > 0 ? 0 : width * height - 1);
    for (int row = 0, i = 0; row < height; row++) {
      for (int column = 0, last = BAND; column < width; column++, i += way) {
        last = imin(at[i], 1 + imin(last, row > 0 ? at[i - way * width] : BAND));
        at[i] = (uint8_t)last;
      }
    }
  }
  return insets;
}

static int color_distance2(const View* view, int x, int y, const uint8_t* other) {
  const uint8_t* own = view->color + 3 * ((size_t)y * (size_t)view->camera.width + (size_t)x);
  int sum = 0;
  for (int c = 0; c < 3; c++) sum += (own[c] - other[c]) * (own[c] - other[c]);
  return sum;
}

// The least difference of a colour from those of the window's pixels that have this inset. It stops
// at one that is near `enough`.
static int least_difference(const Insets* insets, PixelBox window, int inset, const uint8_t* color,
                            int enough) {
  int least = INT_MAX;
  for (int y = window.top; y < window.bottom && least > enough; y += STRIDE) {
    const uint8_t* row = inset_at(insets, window.left, y);
    for (int x = window.left; x < window.right && least > enough; x += STRIDE)
      if (row[x - window.left] == inset)
        least = imin(least, color_distance2(insets->view, x, y, color));
  }
  return least;
}

static int deepest_inset(const Insets* insets, PixelBox window) {
  int deepest = 0;
  for (int y = window.top; y < window.bottom && deepest <= BAND; y += STRIDE) {
    const uint8_t* row = inset_at(insets, window.left, y);
    for (int x = 0; x < pixel_box_width(window); x += STRIDE) deepest = imax(deepest, row[x]);
  }
  return deepest;
}

typedef enum { PIXEL_OWN, PIXEL_ODD, PIXEL_FOREIGN } Likeness;

// The inside is the deepest pixels nearby, so that a thin handle has one too.
static Likeness compare_pixel(const Insets* insets, int x, int y) {
  const View* view = insets->view;
  const uint8_t* color = view->color + 3 * ((size_t)y * (size_t)view->camera.width + (size_t)x);
  PixelBox window = box_widened((PixelBox){x, y, x + 1, y + 1}, WINDOW, insets->box);
  window.left += (x - window.left) % STRIDE;
  window.top += (y - window.top) % STRIDE;
  const int same = SAME_COLOR * SAME_COLOR;
  const int to_inside =
      least_difference(insets, window, deepest_inset(insets, window), color, same);
  if (to_inside <= same) return PIXEL_OWN;
  // Twice as near to the outside, since an object's own dark outline is not like its inside either.
  const int foreign = to_inside / 4 - 1;
  return least_difference(insets, window, 0, color, foreign) <= foreign ? PIXEL_FOREIGN : PIXEL_ODD;
}

static void drop_pixels(Patch* patch, PixelBox box) {
  for (int y = box.top; y < box.bottom; y++) {
    for (int x = box.left; x < box.right; x++) {
      patch->count -= patch->is_own[patch_index(patch, x, y)];
      patch->is_own[patch_index(patch, x, y)] = false;
    }
  }
}

void patch_trim(Arena* scratch, Patch* patch) {
  if (patch->count == 0) return;
  const Insets insets = measure_insets(scratch, patch);
  for (int y = patch->box.top; y < patch->box.bottom; y++) {
    for (int x = patch->box.left; x < patch->box.right; x++) {
      const int inset = *inset_at(&insets, x, y);
      if (inset == 0 || inset > BAND) continue;
      // An odd pixel on the very edge is a blend of the two sides, as are those around a foreign
      // one.
      const Likeness likeness = compare_pixel(&insets, x, y);
      if (likeness == PIXEL_FOREIGN || (likeness == PIXEL_ODD && inset == 1))
        drop_pixels(patch, box_widened((PixelBox){x, y, x + 1, y + 1}, likeness == PIXEL_FOREIGN,
                                       patch->box));
    }
  }
}
