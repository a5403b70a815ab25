// Conjugate gradients soon remove errors from one texel to the next, but need many steps for the
// wide fade around what was seen. So they start from a change that has that fade already.
#include "mjcf_export/texel_fit.h"

#include "mjcf_export/seams.h"

enum {
  // Over this many texels, what was seen fades into the guess.
  FADE_LENGTH = 8,
  // The fade is a parabola, which ends this far from the texels that were seen.
  FADE_END = 20,
  // Of those, the ones up to this far and the ones on seams are unknowns. The others keep the
  // change that they start with.
  FREE_LENGTH = 4,
  // Steps of the solver. A close guess only needs sharpening.
  STEPS = 5,
  SHARPENING_STEPS = 3,
  // Single precision adds up this many terms safely.
  BLOCK = 1024,
};

// Against a pixel's weight of 1: enough to stop ringing between pixels, too little to blur.
static const float kSmoothness = 0.03F;
// A step across a seam shows more than one between texels, which filtering makes a ramp.
static const float kSeamWeight = 0.4F;
// Of each texel toward the guess.
static const float kPull = 0.03F / (FADE_LENGTH * FADE_LENGTH);

typedef struct {
  int texel;
  int neighbors[4];  // texels; its own at the chart's end
  float scale;       // 1 over the diagonal
} Unknown;

// The normal equations for the change to the guess. Vectors have an entry for each texel. That of a
// fixed one is 0 in what is multiplied, and means nothing in a product.
typedef struct {
  const Atlas* atlas;
  const PixelSamples* samples;
  Seams seams;
  uint8_t* steps;  // per texel: 1 if it was seen, and 1 more for each step away; 0 beyond the fade
  int* across;     // per texel: the one beyond its seam, or itself
  int* outward;    // the texels with steps, in their order
  int reached;     // how many those are
  Unknown* unknowns;  // some of those, by rows
  int count;
} Equations;

static const int* cell_in_grid(const Atlas* atlas, int texel) {
  return &atlas->grid[atlas->texels[texel].y * atlas->width + atlas->texels[texel].x];
}

static void find_neighbors(const Atlas* atlas, int texel, int neighbors[4]) {
  const int* cell = cell_in_grid(atlas, texel);
  const int found[4] = {cell[-1], cell[1], cell[-atlas->width], cell[atlas->width]};
  for (int side = 0; side < 4; side++) neighbors[side] = found[side] < 0 ? texel : found[side];
}

// Counts the steps to the texels within `reach` of one that was seen.
static void walk_outward(Arena* arena, int reach, Equations* equations) {
  const Atlas* atlas = equations->atlas;
  int* across = equations->across = NEW_UNSET(arena, int, atlas->texel_count);
  for (int i = 0; i < atlas->texel_count; i++) across[i] = i;
  for (int s = 0; s < equations->seams.count; s++) {
    const Tap* sides = equations->seams.items[s].sides;
    for (int k = 0; k < 8; k++)
      across[tap_texel(&sides[k / 4], k % 4)] = tap_texel(&sides[1 - k / 4], k % 4);
  }
  uint8_t* steps = equations->steps = NEW(arena, uint8_t, atlas->texel_count);
  for (int s = 0; s < equations->samples->count; s++)
    for (int k = 0; k < 4; k++) steps[tap_texel(&equations->samples->items[s].tap, k)] = 1;
  int *queue = equations->outward = NEW_UNSET(arena, int, atlas->texel_count), end = 0;
  for (int i = 0; i < atlas->texel_count; i++)
    if (steps[i]) queue[end++] = i;
  for (int next = 0; next < end && steps[queue[next]] <= reach; next++) {
    int around[5] = {[4] = across[queue[next]]};
    find_neighbors(atlas, queue[next], around);
    for (int side = 0; side < 5; side++) {
      if (steps[around[side]]) continue;
      steps[around[side]] = steps[queue[next]] + 1;
      queue[end++] = around[side];
      if (side == 4) across[around[side]] = queue[next];  // so that it finds the way back
    }
  }
  equations->reached = end;
}

static bool is_free(const Equations* equations, int texel) {
  const int steps = equations->steps[texel];
  return steps > 0 && (steps <= FREE_LENGTH + 1 || equations->across[texel] != texel);
}

static void find_unknowns(Arena* arena, Equations* equations) {
  const Atlas* atlas = equations->atlas;
  equations->unknowns = NEW_UNSET(arena, Unknown, equations->reached);
  for (int i = 0; i < atlas->texel_count; i++) {
    if (!is_free(equations, i)) continue;
    Unknown* unknown = &equations->unknowns[equations->count++];
    unknown->texel = i;
    find_neighbors(atlas, i, unknown->neighbors);
  }
  Seams* seams = &equations->seams;
  int kept = 0;
  for (int s = 0; s < seams->count; s++)
    if (is_free(equations, seams->items[s].sides[0].upper)) seams->items[kept++] = seams->items[s];
  seams->count = kept;
}

static void add_to_diagonal(const Tap* tap, float weight, float* diagonal) {
  for (int k = 0; k < 4; k++)
    diagonal[tap_texel(tap, k)] += weight * tap_weight(tap, k) * tap_weight(tap, k);
}

// Adds the pixels' terms to the right side. Their weights add up in its fourth numbers.
static void add_pixels(const Equations* equations, const Color* guess, Color* right_side,
                       float* diagonal) {
  for (int s = 0; s < equations->samples->count; s++) {
    const PixelSample* row = &equations->samples->items[s];
    const float weight = sample_weight(row);
    tap_add(&row->tap, weight * (sample_color(row) - tap_read(&row->tap, guess) + kUnitWeight),
            right_side);
    add_to_diagonal(&row->tap, weight, diagonal);
  }
}

// Adds the other terms, and completes the diagonal.
static void add_smoothing(Equations* equations, const Color* guess, Color* right_side,
                          float* diagonal) {
  for (int s = 0; s < equations->seams.count; s++) {
    const Tap* sides = equations->seams.items[s].sides;
    const Color step = kSeamWeight * (tap_read(&sides[1], guess) - tap_read(&sides[0], guess));
    for (int side = 0; side < 2; side++) {
      tap_add(&sides[side], side ? -step : step, right_side);
      add_to_diagonal(&sides[side], kSeamWeight, diagonal);
    }
  }
  for (Unknown* own = equations->unknowns; own < equations->unknowns + equations->count; own++) {
    Color sum = right_side[own->texel];
    float total = diagonal[own->texel] + kPull;
    for (int side = 0; side < 4; side++) {
      const int other = own->neighbors[side];
      total += other != own->texel ? kSmoothness : 0;
      if (equations->steps[own->texel] == 1 || equations->steps[other] == 1)
        sum += kSmoothness * (guess[other] - guess[own->texel]);
    }
    right_side[own->texel] = without_weight(sum);
    own->scale = 1 / total;
  }
}

// The texels of the 3×3 cells around one that are `stride` apart. It stands in for a free cell.
static inline void find_around(const Atlas* atlas, int texel, int stride, int around[9]) {
  const int* cell = cell_in_grid(atlas, texel);
  for (int k = 0; k < 9; k++) {
    const int found = cell[stride * ((k / 3 - 1) * atlas->width + k % 3 - 1)];
    around[k] = found < 0 ? texel : found;
  }
}

// The mean change of the texels around one, and across its seam, that have fewer steps.
static Color change_further_in(const Equations* equations, const Color* change, int texel) {
  int around[9];
  find_around(equations->atlas, texel, 1, around);
  around[4] = equations->across[texel];
  Color sum = {0};
  for (int k = 0; k < 9; k++) {
    const bool is_in = (uint8_t)(equations->steps[around[k]] - 1) < equations->steps[texel] - 1;
    sum += (float)is_in * (change[around[k]] + kUnitWeight);
  }
  return without_weight(sum / sum[WEIGHT]);
}

// Its taps are as far apart as they can be without leaving the atlas.
static void blur_fade(const Equations* equations, Color* change) {
  for (int texel = 0; texel < equations->atlas->texel_count; texel++) {
    if (equations->steps[texel] < 2) continue;
    int around[9];
    find_around(equations->atlas, texel, ATLAS_GUTTER, around);
    Color sum = {0};
    for (int k = 8; k >= 0; k--) sum += change[around[k]];
    change[texel] = sum * (1.0F / 9);
  }
}

// A texel that was seen changes by the mean error of its pixels, which `errors` sums as add_pixels
// does. Step by step, any other takes a share of the change further in. That draws the edge of what
// was seen out in streaks, so it is then blurred.
static void start_change(const Equations* equations, const Color* errors, Color* change) {
  for (const int* next = equations->outward; next < equations->outward + equations->reached;
       next++) {
    const int steps = equations->steps[*next];
    if (steps > 1) {
      const float share = 1 - 1 / (float)(FADE_END + 3 - steps);
      change[*next] = share * share * change_further_in(equations, change, *next);
    } else if (errors[*next][WEIGHT] > 0) {
      change[*next] = without_weight(errors[*next] / errors[*next][WEIGHT]);
    }
  }
  blur_fade(equations, change);
}

static double sum_of(Color color) {
  return (double)color[0] + color[1] + color[2];
}

// Returns x·product over all three colours, which are solved as one system.
static double multiply(const Equations* equations, const Color* x, Color* product) {
  double energy = 0;
  for (int start = 0; start < equations->count; start += BLOCK) {
    const Unknown* end = equations->unknowns + imin(start + BLOCK, equations->count);
    Color part = {0};
    for (const Unknown* own = equations->unknowns + start; own < end; own++) {
      const int* n = own->neighbors;
      const Color value = x[own->texel];
      const Color force =
          (4 * kSmoothness + kPull) * value - kSmoothness * (x[n[0]] + x[n[1]] + x[n[2]] + x[n[3]]);
      product[own->texel] = force;
      part += value * force;
    }
    energy += sum_of(part);
  }
  for (int start = 0; start < equations->samples->count; start += BLOCK) {
    const PixelSample* end =
        equations->samples->items + imin(start + BLOCK, equations->samples->count);
    Color part = {0};
    for (const PixelSample* row = equations->samples->items + start; row < end; row++) {
      const Color value = tap_read(&row->tap, x), force = sample_weight(row) * value;
      tap_add(&row->tap, force, product);
      part += value * force;
    }
    energy += sum_of(part);
  }
  for (int s = 0; s < equations->seams.count; s++) {
    const Seam seam = equations->seams.items[s];
    const Color step = tap_read(&seam.sides[0], x) - tap_read(&seam.sides[1], x);
    tap_add(&seam.sides[0], kSeamWeight * step, product);
    tap_add(&seam.sides[1], -kSeamWeight * step, product);
    energy += kSeamWeight * sum_of(step * step);
  }
  return energy;
}

typedef struct {
  Color *texels, *residual, *direction, *product;
} Vectors;

// Moves the texels along the direction, whose product is known. Returns the size of the residual.
static double advance(const Equations* equations, Vectors v, float length) {
  double size = 0;
  for (int start = 0; start < equations->count; start += BLOCK) {
    Color part = {0};
    for (int i = start; i < imin(start + BLOCK, equations->count); i++) {
      const int t = equations->unknowns[i].texel;
      v.texels[t] += length * v.direction[t];
      const Color residual = v.residual[t] -= length * v.product[t];
      part += equations->unknowns[i].scale * residual * residual;
    }
    size += sum_of(part);
  }
  return size;
}

// By conjugate gradients, scaled by the diagonal. The first direction is taken whole.
static void solve(const Equations* equations, Vectors v, int steps) {
  double size = advance(equations, v, 1);
  float kept = 0;
  for (int step = 0; step < steps && size > 0; step++) {
    for (const Unknown* own = equations->unknowns; own < equations->unknowns + equations->count;
         own++)
      v.direction[own->texel] =
          own->scale * v.residual[own->texel] + kept * v.direction[own->texel];
    const double curvature = multiply(equations, v.direction, v.product), last_size = size;
    if (!(curvature > 0)) break;
    size = advance(equations, v, (float)(size / curvature));
    kept = (float)(size / last_size);
  }
}

void texel_fit(Arena* scratch, const Atlas* atlas, const PixelSamples* samples, bool is_close,
               Color* texels) {
  if (samples->count == 0) return;
  const Arena mark = *scratch;
  Equations equations = {atlas, samples, .seams = seams_find(scratch, atlas)};
  walk_outward(scratch, is_close ? 1 : FADE_END, &equations);
  find_unknowns(scratch, &equations);
  const int count = atlas->texel_count;
  const Vectors v = {texels, NEW(scratch, Color, count), NEW(scratch, Color, count),
                     NEW(scratch, Color, count)};
  float* diagonal = NEW(scratch, float, count);
  add_pixels(&equations, texels, v.residual, diagonal);
  if (!is_close) start_change(&equations, v.residual, v.direction);
  add_smoothing(&equations, texels, v.residual, diagonal);
  if (!is_close) multiply(&equations, v.direction, v.product);
  for (const int* fixed = equations.outward; fixed < equations.outward + equations.reached;
       fixed++) {
    if (is_free(&equations, *fixed)) continue;
    texels[*fixed] += v.direction[*fixed];
    v.direction[*fixed] = (Color){0};
  }
  solve(&equations, v, is_close ? SHARPENING_STEPS : STEPS);
  arena_rewind(scratch, mark);
}
