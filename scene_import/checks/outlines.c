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
  uint8_t *falls_back, *falls_on;  // the distances for its two sides
  int stride, count;
  int before, last;  // its last two readings so far, or -1
  float depths[2];   // of those
} Line;

// Turns the steps, which are 0, into the distances from them along each column.
static void spread_rows(uint8_t* distances, int width, int height) {
  for (int way = 1; way >= -1; way -= 2) {
    for (int y = way > 0 ? 1 : height - 2; y >= 0 && y < height; y += way) {
      uint8_t* row = distances + (size_t)y * (size_t)width;
      const uint8_t* before = row - (ptrdiff_t)way * width;
      for (int x = 0; x < width; x++) row[x] = (uint8_t)imin(row[x], before[x] + 1);
    }
  }
}

// The same along one row, from each of its steps.
static void spread_in_row(uint8_t* row, int width) {
  for (uint8_t* step = memchr(row, 0, (size_t)width); step;) {
    const int at = (int)(step - row);
    step = memchr(step + 1, 0, (size_t)(width - at - 1));
    const int end = imin(step ? (int)(step - row) : width, at + FAR);
    for (int x = at + 1; x < end; x++) row[x] = (uint8_t)(x - at);
    for (int x = at - 1; x >= 0 && row[x] > at - x; x--) row[x] = (uint8_t)(at - x);
  }
}

// Sensors smear a step, so each reading is compared with the last but one. `slope` is the share of
// the depth that a surface may fall from one cell to the next.
static inline void add_reading(Line* line, int i, float depth, double slope) {
  const double z = depth, from = line->depths[0];
  const int before = line->before;
  if (fabs(z - from) > lesser(z, from) * (kLeastStep + slope * (i - before)) && before >= 0 &&
      i - before <= 2 + kWidestShadow * line->count) {
    uint8_t* distances = z > from ? line->falls_on : line->falls_back;
    for (int k = before + 1; k < i; k++) distances[(size_t)k * (size_t)line->stride] = 0;
  }
  line->before = line->last;
  line->last = i;
  line->depths[0] = line->depths[1];
  line->depths[1] = depth;
}

static void find_steps(Arena* arena, const View* view, Outlines* outlines) {
  const size_t cell = (size_t)outlines->cell, width = (size_t)outlines->width;
  const size_t cells = width * (size_t)outlines->height, row = cell * (size_t)view->camera.width;
  uint8_t** distances = outlines->distances;
  for (int side = 0; side < 4; side++)
    distances[side] = memset(NEW(arena, uint8_t, cells), FAR, cells);
  const double slope = kSteepest * outlines->cell / view->camera.fx;
  Line* columns = NEW(arena, Line, width);
  for (size_t x = 0; x < width; x++)
    columns[x] =
        (Line){distances[2] + x, distances[3] + x, outlines->width, outlines->height, -1, -1, {0}};
  for (int y = 0; y < outlines->height; y++) {
    Line line = {
        distances[0] + y * width, distances[1] + y * width, 1, outlines->width, -1, -1, {0}};
    for (int x = 0; x < (int)width; x++) {
      const float depth = view->depth[y * row + x * cell];
      if (depth == 0) continue;
      add_reading(&line, x, depth, slope);
      add_reading(&columns[x], y, depth, slope);
    }
    spread_in_row(line.falls_back, outlines->width);
    spread_in_row(line.falls_on, outlines->width);
  }
  for (int side = 2; side < 4; side++)
    spread_rows(distances[side], outlines->width, outlines->height);
}

// ---- The masks' outlines

typedef LIST(Crossing) Crossings;

static int cell_pixel(const View* view, const Outlines* outlines, int x, int y) {
  return (y * view->camera.width + x) * outlines->cell;
}

static bool is_inside(const View* view, const Outlines* outlines, const int16_t* labels, int x,
                      int y) {
  const int16_t* own = labels + cell_pixel(view, outlines, x, y);
  const int right = outlines->cell, down = right * view->camera.width;
  return x > 0 && y > 0 && x + 1 < outlines->width && y + 1 < outlines->height &&
         own[-right] == *own && own[right] == *own && own[-down] == *own && own[down] == *own;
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
      if (labels[cell_pixel(view, &outlines, x, y)] >= 0 &&
          !is_inside(view, &outlines, labels, x, y))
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
