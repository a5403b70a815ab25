#include "mjcf_export/texel_fit.h"

#include "geometry/kdtree.h"

enum {
  // Over this many texels, what was seen fades into the guess.
  FADE_LENGTH = 8,
  // Texels farther than this from any that was seen keep the guess, and are no unknowns.
  FREE_LENGTH = 4 * FADE_LENGTH,
  // The fade sets the condition number, so the steps needed do not grow with the atlas.
  MOST_STEPS = 10 * FADE_LENGTH,
  // Errors from one texel to the next go first, and a close guess has no others.
  SHARPENING_STEPS = 4,
  // Single precision adds up this many terms safely.
  BLOCK = 1024,
};

// Against a pixel's weight of 1: enough to stop ringing between pixels, too little to blur.
static const float kSmoothness = 0.03F;
// A step across a seam shows more than one between texels, which filtering makes a ramp.
static const float kSeamWeight = 0.2F;
// Two charts' rims are of one seam if they come this near, in texels.
static const double kSeamReach = 1;
// Charts that look this nearly opposite ways are two sides of a thin wall.
static const double kOpposite = -0.8;
// The solve ends when the residual has fallen by this factor: about one level of 255.
static const float kTolerance = 1e-3F;

// Of each texel toward the guess.
static float pull(void) {
  return kSmoothness / (FADE_LENGTH * FADE_LENGTH);
}

typedef struct {
  Tap sides[2];
} Seam;

typedef LIST(Seam) Seams;

typedef struct {
  const Atlas* atlas;
  const int* rims;
  int chart;
} SeamSearch;

static bool is_across_seam(const void* context, int index) {
  const SeamSearch* search = context;
  const Chart* charts = search->atlas->charts;
  int chart = search->atlas->texels[search->rims[index]].chart;
  return chart != search->chart &&
         dot(charts[chart].normal, charts[search->chart].normal) > kOpposite;
}

// Pairs each point on a chart's rim with the nearest on another's.
static Seams find_seams(Arena* arena, const Atlas* atlas) {
  int *rims = NEW(arena, int, atlas->texel_count), count = 0;
  for (int i = 0; i < atlas->texel_count; i++)
    if (atlas->texels[i].is_rim) rims[count++] = i;
  Vec3* points = NEW(arena, Vec3, count);
  for (int i = 0; i < count; i++) points[i] = atlas->texels[rims[i]].point;
  KdTree tree = kdtree_build(arena, points, count);

  Seams seams = {0};
  for (int i = 0; i < count; i++) {
    SeamSearch search = {atlas, rims, atlas->texels[rims[i]].chart};
    KdQuery query = {points[i], kSeamReach * atlas->texel_size, is_across_seam, &search};
    Neighbor found;
    if (!kdtree_search(&tree, query, 1, &found)) continue;
    const Texel* other = &atlas->texels[rims[found.index]];
    Seam seam;
    if (atlas_tap(atlas, search.chart, points[i], &seam.sides[0]) &&
        (atlas_tap(atlas, other->chart, points[i], &seam.sides[1]) ||
         atlas_tap(atlas, other->chart, other->point, &seam.sides[1])))
      PUSH(arena, seams, seam);
  }
  return seams;
}

// The texel beside another in its chart, or that one itself at the chart's end.
static int beside(const Atlas* atlas, int texel, int side) {
  static const int kSteps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  const Texel* from = &atlas->texels[texel];
  int found = atlas->grid[(from->y + kSteps[side][1]) * atlas->width + from->x + kSteps[side][0]];
  return found < 0 ? texel : found;
}

// Per texel, the steps over the surface from one that was seen, plus 1; 0 beyond FREE_LENGTH.
static uint8_t* steps_from_seen(Arena* arena, const Atlas* atlas, const PixelSamples* samples,
                                const Seams* seams) {
  int* across = NEW(arena, int, atlas->texel_count);
  for (int i = 0; i < atlas->texel_count; i++) across[i] = i;
  for (int s = 0; s < seams->count; s++) {
    const Tap* sides = seams->items[s].sides;
    for (int k = 0; k < 8; k++) across[sides[k / 4].texels[k % 4]] = sides[1 - k / 4].texels[k % 4];
  }
  uint8_t* steps = NEW(arena, uint8_t, atlas->texel_count);
  for (int s = 0; s < samples->count; s++)
    for (int k = 0; k < 4; k++) steps[samples->items[s].tap.texels[k]] = 1;
  int *queue = NEW(arena, int, atlas->texel_count), end = 0;
  for (int i = 0; i < atlas->texel_count; i++)
    if (steps[i]) queue[end++] = i;
  for (int next = 0; next < end && steps[queue[next]] <= FREE_LENGTH; next++) {
    for (int side = 0; side <= 4; side++) {
      int to = side < 4 ? beside(atlas, queue[next], side) : across[queue[next]];
      if (steps[to]) continue;
      steps[to] = steps[queue[next]] + 1;
      queue[end++] = to;
    }
  }
  return steps;
}

// The normal equations for the change to the guess. Number `count` stands for every fixed texel,
// so vectors have one more entry, which stays 0 in what is multiplied.
typedef struct {
  int count;
  int* texels;  // per unknown
  int (*neighbors)[4];
  PixelSamples samples;  // these two tap unknowns
  Seams seams;
  float* diagonal;
  Color* right_side;
} Equations;

static void tap_add(const Tap* tap, Color color, Color* sums) {
  for (int k = 0; k < 4; k++) sums[tap->texels[k]] += tap->weights[k] * color;
}

// Renumbers the tap from texels to unknowns, and adds a row with it and its `error`.
static void add_row(Equations* equations, const int* unknowns, Tap* tap, float weight,
                    Color error) {
  for (int k = 0; k < 4; k++) {
    tap->texels[k] = unknowns[tap->texels[k]];
    equations->diagonal[tap->texels[k]] += weight * tap->weights[k] * tap->weights[k];
  }
  tap_add(tap, weight * error, equations->right_side);
}

static void add_samples_and_seams(Arena* arena, const PixelSamples* samples, const Seams* seams,
                                  const int* unknowns, const Color* guess, Equations* equations) {
  equations->samples.items = COPY(arena, PixelSample, samples->items, samples->count);
  equations->samples.count = samples->count;
  for (int s = 0; s < samples->count; s++) {
    PixelSample* row = &equations->samples.items[s];
    add_row(equations, unknowns, &row->tap, row->weight, row->color - tap_read(&row->tap, guess));
  }
  for (int s = 0; s < seams->count; s++) {
    Seam seam = seams->items[s];
    if (unknowns[seam.sides[0].texels[0]] == equations->count) continue;
    Color step = tap_read(&seam.sides[1], guess) - tap_read(&seam.sides[0], guess);
    add_row(equations, unknowns, &seam.sides[0], kSeamWeight, step);
    add_row(equations, unknowns, &seam.sides[1], kSeamWeight, -step);
    PUSH(arena, equations->seams, seam);
  }
}

static Equations set_up(Arena* arena, const Atlas* atlas, const PixelSamples* samples,
                        const Color* guess) {
  Seams seams = find_seams(arena, atlas);
  const uint8_t* steps_away = steps_from_seen(arena, atlas, samples, &seams);
  int count = 0, *unknowns = NEW(arena, int, atlas->texel_count);
  for (int i = 0; i < atlas->texel_count; i++) count += steps_away[i] > 0;
  Equations equations = {.count = count,
                         .texels = NEW(arena, int, count),
                         .neighbors = arena_alloc(arena, (size_t)count, sizeof(int[4])),
                         .diagonal = NEW(arena, float, count + 1),
                         .right_side = NEW(arena, Color, count + 1)};
  for (int i = 0, next = 0; i < atlas->texel_count; i++) {
    unknowns[i] = steps_away[i] ? next++ : count;
    if (steps_away[i]) equations.texels[unknowns[i]] = i;
  }

  for (int i = 0; i < count; i++) {
    int texel = equations.texels[i];
    equations.diagonal[i] = pull();
    for (int side = 0; side < 4; side++) {
      int other = beside(atlas, texel, side);
      equations.neighbors[i][side] = unknowns[other];
      if (other != texel) equations.diagonal[i] += kSmoothness;
      if (steps_away[texel] == 1 || steps_away[other] == 1)
        equations.right_side[i] += kSmoothness * (guess[other] - guess[texel]);
    }
  }
  add_samples_and_seams(arena, samples, &seams, unknowns, guess, &equations);
  return equations;
}

static void multiply(const Equations* equations, const Color* x, Color* product) {
  for (int i = 0; i < equations->count; i++) {
    const int* n = equations->neighbors[i];
    product[i] =
        (4 * kSmoothness + pull()) * x[i] - kSmoothness * (x[n[0]] + x[n[1]] + x[n[2]] + x[n[3]]);
  }
  for (int s = 0; s < equations->samples.count; s++) {
    const PixelSample* row = &equations->samples.items[s];
    tap_add(&row->tap, row->weight * tap_read(&row->tap, x), product);
  }
  for (int s = 0; s < equations->seams.count; s++) {
    const Tap* sides = equations->seams.items[s].sides;
    Color step = kSeamWeight * (tap_read(&sides[0], x) - tap_read(&sides[1], x));
    tap_add(&sides[0], step, product);
    tap_add(&sides[1], -step, product);
  }
}

// Over all three colours, which are solved as one system.
static double inner(const Color* a, const Color* b, int count) {
  double sum = 0;
  for (int start = 0; start < count; start += BLOCK) {
    Color part = {0};
    for (int i = start; i < imin(start + BLOCK, count); i++) part += a[i] * b[i];
    sum += part[0] + part[1] + part[2];
  }
  return sum;
}

// By conjugate gradients, scaled by the diagonal. It uses up the right side.
static Color* solve(Arena* arena, const Equations* equations, int most_steps) {
  int count = equations->count;
  Color *x = NEW(arena, Color, count), *residual = equations->right_side;
  Color *direction = NEW(arena, Color, count + 1), *work = NEW(arena, Color, count + 1);
  for (int i = 0; i < count; i++) direction[i] = residual[i] / equations->diagonal[i];
  double size = inner(residual, direction, count), goal = square(kTolerance) * size;
  for (int step = 0; step < most_steps && size > goal; step++) {
    multiply(equations, direction, work);
    double curvature = inner(direction, work, count);
    if (!(curvature > 0)) break;
    float length = (float)(size / curvature);
    for (int i = 0; i < count; i++) {
      x[i] += length * direction[i];
      residual[i] -= length * work[i];
      work[i] = residual[i] / equations->diagonal[i];
    }
    double last_size = size;
    size = inner(residual, work, count);
    float kept = (float)(size / last_size);
    for (int i = 0; i < count; i++) direction[i] = work[i] + kept * direction[i];
  }
  return x;
}

void texel_fit(Arena* scratch, const Atlas* atlas, const PixelSamples* samples, bool is_close,
               Color* texels) {
  if (samples->count == 0) return;
  Equations equations = set_up(scratch, atlas, samples, texels);
  const Color* change = solve(scratch, &equations, is_close ? SHARPENING_STEPS : MOST_STEPS);
  for (int i = 0; i < equations.count; i++) texels[equations.texels[i]] += change[i];
}
