// Conjugate gradients soon remove errors from one texel to the next, but need many steps for the
// wide fade around what was seen. So they start from a change that has that fade already.
#include "mjcf_export/texel_fit.h"

#include "mjcf_export/fade.h"

enum {
  // The unknowns are the texels up to this far from one that was seen, and those on the seams of
  // the
  // fade. The others keep the change that they start with.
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
// Of each texel toward the guess: the smoothness over 8², which asks for about the same fade.
static const float kPull = 0.03F / 64;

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
  Fade fade;
  Unknown* unknowns;  // by rows
  int count;
} Equations;

static bool is_free(const Equations* equations, int texel) {
  const int steps = equations->fade.steps[texel];
  return steps > 0 && (steps <= FREE_LENGTH + 1 || equations->fade.across[texel] != texel);
}

static void find_unknowns(Arena* arena, Equations* equations) {
  const Atlas* atlas = equations->atlas;
  equations->unknowns = NEW_UNSET(arena, Unknown, equations->fade.count);
  for (int i = 0; i < atlas->texel_count; i++) {
    if (!is_free(equations, i)) continue;
    Unknown* unknown = &equations->unknowns[equations->count++];
    unknown->texel = i;
    fade_neighbors(&equations->fade, i, unknown->neighbors);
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
      if (equations->fade.steps[own->texel] == 1 || equations->fade.steps[other] == 1)
        sum += kSmoothness * (guess[other] - guess[own->texel]);
    }
    right_side[own->texel] = without_weight(sum);
    own->scale = 1 / total;
  }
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
  equations.fade = fade_find(scratch, atlas, samples, equations.seams, is_close ? 1 : FADE_END);
  find_unknowns(scratch, &equations);
  const int count = atlas->texel_count;
  const Vectors v = {texels, NEW(scratch, Color, count), NEW(scratch, Color, count),
                     NEW(scratch, Color, count)};
  float* diagonal = NEW(scratch, float, count);
  add_pixels(&equations, texels, v.residual, diagonal);
  if (!is_close) fade_spread(&equations.fade, v.residual, v.direction);
  add_smoothing(&equations, texels, v.residual, diagonal);
  if (!is_close) multiply(&equations, v.direction, v.product);
  for (const int* fixed = equations.fade.outward;
       fixed < equations.fade.outward + equations.fade.count; fixed++) {
    if (is_free(&equations, *fixed)) continue;
    texels[*fixed] += v.direction[*fixed];
    v.direction[*fixed] = (Color){0};
  }
  solve(&equations, v, is_close ? SHARPENING_STEPS : STEPS);
  arena_rewind(scratch, mark);
}
