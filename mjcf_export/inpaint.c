// The pull-push method. Each chart is halved until one cell is left, and then each level fills what
// the next finer one lacks. A cell holds a colour times its weight, and that weight in its fourth
// number.
#include "mjcf_export/inpaint.h"

#include <limits.h>

enum { MOST_LEVELS = 32 };

// A cell keeps its own colour once it holds this many pixels.
static const float kEnoughPixels = 0.25F;
// A coarser cell is full when half of its four are, so the rim of a gap does not decide it alone.
static const float kShareOfFiner = 0.5F;

typedef struct {
  int width, height;
  Color* cells;
} Level;

static Color capped(Color cell) {
  return cell[WEIGHT] > 1 ? cell / cell[WEIGHT] : cell;
}

static Level halve(Arena* arena, Level fine) {
  Level coarse = {(fine.width + 1) / 2, (fine.height + 1) / 2, NULL};
  coarse.cells = NEW(arena, Color, coarse.width * coarse.height);
  for (int y = 0; y < fine.height; y++) {
    for (int x = 0; x < fine.width; x++)
      coarse.cells[y / 2 * coarse.width + x / 2] +=
          kShareOfFiner * capped(fine.cells[y * fine.width + x]);
  }
  return coarse;
}

// Brings each cell's weight up to 1 with the bilinear look-up of `coarse`, which is full.
static void fill_from(Level coarse, Level fine) {
  for (int y = 0; y < fine.height; y++) {
    const Color* own = coarse.cells + (size_t)(y / 2) * (size_t)coarse.width;
    const int next_row = imax(0, imin(y / 2 + (y % 2 ? 1 : -1), coarse.height - 1));
    const Color* next = coarse.cells + (size_t)next_row * (size_t)coarse.width;
    for (int x = 0; x < fine.width; x++) {
      const int beside = imax(0, imin(x / 2 + (x % 2 ? 1 : -1), coarse.width - 1));
      const Color around = (9 * own[x / 2] + 3 * (own[beside] + next[x / 2]) + next[beside]) / 16;
      const Color cell = capped(fine.cells[y * fine.width + x]);
      fine.cells[y * fine.width + x] = cell + (1 - cell[WEIGHT]) * around;
    }
  }
}

static void fill_chart(Arena* arena, Level chart, Color plain) {
  Level levels[MOST_LEVELS];
  levels[0] = chart;
  int top = 0;
  for (; levels[top].width > 1 || levels[top].height > 1; top++)
    levels[top + 1] = halve(arena, levels[top]);
  Color* mean = levels[top].cells;
  *mean = (*mean)[WEIGHT] > 0 ? *mean / (*mean)[WEIGHT] : plain;
  for (; top > 0; top--) fill_from(levels[top], levels[top - 1]);
}

// The rectangle of the atlas around a chart.
typedef struct {
  int left, top;
  Level level;
} Window;

static Window* open_windows(Arena* arena, const Atlas* atlas) {
  Window* windows = NEW(arena, Window, atlas->chart_count);
  for (int c = 0; c < atlas->chart_count; c++) windows[c].left = windows[c].top = INT_MAX;
  for (const Texel* texel = atlas->texels; texel < atlas->texels + atlas->texel_count; texel++) {
    Window* window = &windows[texel->chart];
    window->left = imin(window->left, texel->x);
    window->top = imin(window->top, texel->y);
    window->level.width = imax(window->level.width, texel->x + 1);
    window->level.height = imax(window->level.height, texel->y + 1);
  }
  for (Window* window = windows; window < windows + atlas->chart_count; window++) {
    Level* level = &window->level;
    level->width = imax(level->width - window->left, 1);
    level->height = imax(level->height - window->top, 1);
    level->cells = NEW(arena, Color, level->width * level->height);
  }
  return windows;
}

static Color* cell_of(const Window* windows, const Texel* texel) {
  const Window* window = &windows[texel->chart];
  return &window->level
              .cells[(texel->y - window->top) * window->level.width + texel->x - window->left];
}

void inpaint(Arena* scratch, const Atlas* atlas, const PixelSamples* samples, Color plain,
             Color* texels) {
  const Arena mark = *scratch;
  const Window* windows = open_windows(scratch, atlas);
  for (int s = 0; s < samples->count; s++) {
    const PixelSample* sample = &samples->items[s];
    const Texel* texel = &atlas->texels[sample->tap.upper];
    const Tap tap = {0, windows[texel->chart].level.width, sample->tap.right, sample->tap.down};
    tap_add(&tap, sample_weight(sample) / kEnoughPixels * (sample_color(sample) + kUnitWeight),
            cell_of(windows, texel));
  }
  for (int c = 0; c < atlas->chart_count; c++) fill_chart(scratch, windows[c].level, plain);
  for (int i = 0; i < atlas->texel_count; i++)
    texels[i] = without_weight(*cell_of(windows, &atlas->texels[i]));
  arena_rewind(scratch, mark);
}
