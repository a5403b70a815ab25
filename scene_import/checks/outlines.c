#include "scene_import/checks/outlines.h"

#include <string.h>

enum { MOST_CELLS = 800, CROSSINGS = 600, FAR = 255 };
// A step is this share of the depth, beyond what a surface with this slope would explain.
static const double kLeastStep = 0.012, kSteepest = 2.5;
// A step may hide anywhere in a run without readings, up to this share of the image's size.
static const double kWidestShadow = 0.06;

// ---- Steps in the depth

// One row or column of cells.
typedef struct {
  const float* depth;
  size_t depth_stride;
  uint8_t *falls_back, *falls_on;  // the distances for its two sides
  size_t stride;
  int count;
  double slope;  // the share of the depth that a surface may fall from one cell to the next
} Line;

static void spread(uint8_t* distances, size_t stride, int count) {
  for (int i = 1; i < count; i++)
    distances[i * stride] = (uint8_t)imin(distances[i * stride], distances[(i - 1) * stride] + 1);
  for (int i = count - 2; i >= 0; i--)
    distances[i * stride] = (uint8_t)imin(distances[i * stride], distances[(i + 1) * stride] + 1);
}

// Sensors smear a step, so each reading is compared with the last but one.
static void mark_steps(Line line) {
  int before = -1, last = -1;
  for (int i = 0; i < line.count; i++) {
    const double z = line.depth[i * line.depth_stride];
    if (z == 0) continue;
    if (before >= 0 && i - before <= 2 + kWidestShadow * line.count) {
      const double from = line.depth[before * line.depth_stride];
      if (fabs(z - from) > lesser(z, from) * (kLeastStep + line.slope * (i - before))) {
        uint8_t* distances = z > from ? line.falls_on : line.falls_back;
        for (int k = before + 1; k < i; k++) distances[k * line.stride] = 0;
      }
    }
    before = last;
    last = i;
  }
  spread(line.falls_back, line.stride, line.count);
  spread(line.falls_on, line.stride, line.count);
}

static void find_steps(Arena* arena, const View* view, Outlines* outlines) {
  const size_t cell = (size_t)outlines->cell, width = (size_t)outlines->width;
  const size_t cells = width * (size_t)outlines->height, row = cell * (size_t)view->camera.width;
  uint8_t** distances = outlines->distances;
  for (int side = 0; side < 4; side++)
    distances[side] = memset(NEW(arena, uint8_t, cells), FAR, cells);
  const double slope = kSteepest * outlines->cell / view->camera.fx;
  for (int y = 0; y < outlines->height; y++) {
    mark_steps((Line){view->depth + y * row, cell, distances[0] + y * width,
                      distances[1] + y * width, 1, outlines->width, slope});
  }
  for (int x = 0; x < outlines->width; x++) {
    mark_steps((Line){view->depth + x * cell, row, distances[2] + x, distances[3] + x, width,
                      outlines->height, slope});
  }
}

// ---- The masks' outlines

typedef LIST(Crossing) Crossings;

static int cell_pixel(const View* view, const Outlines* outlines, int x, int y) {
  return (y * view->camera.width + x) * outlines->cell;
}

// Adds those between a cell and its neighbours. `labels` is an image of the view's size.
static void add_crossings(Arena* arena, const View* view, const Outlines* outlines,
                          const int16_t* labels, int x, int y, Crossings* crossings) {
  const int own = labels[cell_pixel(view, outlines, x, y)];
  for (int side = 0; side < 4; side++) {
    const int dx = (side == 1) - (side == 0), dy = (side == 3) - (side == 2);
    if (x + dx < 0 || x + dx >= outlines->width || y + dy < 0 || y + dy >= outlines->height)
      continue;
    const int other = labels[cell_pixel(view, outlines, x + dx, y + dy)];
    if (other >= own || other == LABEL_IGNORED) continue;
    PUSH(arena, *crossings,
         (Crossing){x + (dx - outlines->width + 1) / 2.0, y + (dy - outlines->height + 1) / 2.0,
                    side, other != LABEL_BACKGROUND});
  }
}

// A segmenter's masks overlap, and some show the furniture, so the smallest on each pixel is taken,
// and no outline tells which side is the nearer.
static const int16_t* proposed_labels(Arena* arena, const View* view) {
  const int pixels = view->camera.width * view->camera.height;
  int16_t* labels = NEW(arena, int16_t, pixels);
  for (int p = 0; p < view->proposal_count; p++) {
    const Proposal* proposal = &view->proposals[p];
    for (int i = 0; i < proposal->count; i++) {
      int16_t* label = &labels[proposal->pixels[i]];
      if (!*label || view->proposals[*label - 1].count > proposal->count) *label = (int16_t)(p + 1);
    }
  }
  return labels;
}

Outlines mask_outlines_find(Arena* arena, const View* view) {
  const int cell = 1 + (imax(view->camera.width, view->camera.height) - 1) / MOST_CELLS;
  Outlines outlines = {cell, view->camera.width / cell, .height = view->camera.height / cell};
  if (view->is_unlabelled && !view->proposal_count) return outlines;
  const int16_t* labels = view->proposal_count ? proposed_labels(arena, view) : view->label;
  Crossings all = {0};
  for (int y = 0; y < outlines.height; y++) {
    for (int x = 0; x < outlines.width; x++) {
      if (labels[cell_pixel(view, &outlines, x, y)] >= 0)
        add_crossings(arena, view, &outlines, labels, x, y, &all);
    }
  }
  outlines.length = all.count;
  outlines.count = imin(all.count, CROSSINGS);
  outlines.crossings = NEW(arena, Crossing, outlines.count);
  for (int i = 0; i < outlines.count; i++) {
    // The golden ratio spreads them evenly, and does not follow the rows.
    outlines.crossings[i] = all.items[(int)(fmod(i * 0.6180339887498949, 1) * all.count)];
  }
  if (outlines.count) find_steps(arena, view, &outlines);
  return outlines;
}

// ---- The two together

Crossing crossing_moved(const MaskMove* move, Crossing crossing) {
  *(crossing.side < 2 ? &crossing.x : &crossing.y) +=
      crossing.side % 2 ? -move->inset : move->inset;
  if (move->swaps_axes)
    crossing = (Crossing){crossing.y, crossing.x, crossing.side ^ 2, crossing.is_shared};
  crossing.side ^= move->mirrors[crossing.side / 2];
  crossing.x = (move->mirrors[0] ? -1 : 1) * move->scale * crossing.x + move->shift[0];
  crossing.y = (move->mirrors[1] ? -1 : 1) * move->scale * crossing.y + move->shift[1];
  return crossing;
}

StepShare mask_outlines_match(const Outlines* outlines, const MaskMove* move, double reach,
                              int stride) {
  StepShare share = {0};
  const int count = outlines->count / stride;
  for (int i = 0; i < count; i++) {
    const Crossing crossing = crossing_moved(move, outlines->crossings[i]);
    const double x = crossing.x + outlines->width / 2.0, y = crossing.y + outlines->height / 2.0;
    if (x < 0 || x >= outlines->width || y < 0 || y >= outlines->height) continue;
    const int cell = (int)y * outlines->width + (int)x;
    const double down = greater(0, reach - outlines->distances[crossing.side][cell]);
    const double up = greater(0, reach - outlines->distances[crossing.side ^ 1][cell]);
    share.sides[crossing.side] += crossing.is_shared ? fabs(down - up) : down - up;
  }
  for (int side = 0; side < 4; side++) {
    share.sides[side] /= reach * count;
    share.all += share.sides[side];
  }
  return share;
}
