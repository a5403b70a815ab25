#include "mjcf_export/atlas.h"

#include <limits.h>
#include <string.h>

#include "core/groups.h"
#include "core/statistics.h"
#include "geometry/polygon.h"
#include "mjcf_export/footprint.h"

enum {
  // The image's sides are multiples of this, so rows are aligned and the first mipmaps are exact.
  ALIGNMENT = 8,
};

// The cosine of the steepest facet in a chart, whose texels are then stretched 1.7 times.
static const double kLeastFacing = 0.6;
// A bilinear look-up draws on texels up to √2 away.
static const double kReach = 1.42;
// Facets that share a texel are of one sheet if their heights, in texels, differ by no more than
// this, which allows for the steepest slope over twice the reach.
static const float kSheetStep = 4;

// With their rims, the charts seldom have more texels than this for each one of the area.
static const double kUsualTexels = 1.5;

// A texel before its chart is known, in the frame of its layer.
typedef struct {
  Cover cover;
  int facet;
} Claim;

// A layer is a view of the surface along one direction, which holds the facets that face it and
// hide no other in it. Its connected parts are charts.
typedef struct {
  Arena* scratch;
  const Hull* hulls;
  const Union* surface;
  Vec3 center;
  double texel_size;
  int side;    // of the square that holds any view of the surface
  int* cells;  // of that square: 1 + the index of the latest claim
  LIST(Claim) claims;
  int first_claim;  // of the current layer
  Chart* layers;    // one per facet at most
  int layer_count;
  int* facet_layers;  // 1 + the index; 0 if it is in none yet
  int* groups;        // of facets
  Footprint footprint;
} Unwrap;

static Vec3 facet_normal(const Unwrap* unwrap, int index) {
  Facet facet = unwrap->surface->facets[index];
  return unwrap->hulls[facet.hull].planes[facet.face].normal;
}

// Along the facet's normal, and turned so that its box is least: a box's sides then lie straight.
static Chart layer_for(const Unwrap* unwrap, int index) {
  Facet facet = unwrap->surface->facets[index];
  Vec3 normal = facet_normal(unwrap, index);
  Mat3 axes = frame_around(normal);
  double least = INFINITY;
  for (int i = 0, last = facet.count - 1; i < facet.count; last = i++) {
    Vec3 edge = reject(sub(facet.corners[i], facet.corners[last]), normal);
    if (norm(edge) < unwrap->texel_size) continue;
    Mat3 turned = {normalize(edge), cross(normal, normalize(edge)), normal};
    Box box = box_empty();
    for (int k = 0; k < facet.count; k++)
      box = box_include(box, mat_apply_transposed(turned, facet.corners[k]));
    if (box_diagonal(box) >= least) continue;
    least = box_diagonal(box);
    axes = turned;
  }
  Mat3 linear = mat_scale(transpose(axes), 1 / unwrap->texel_size);
  Vec3 middle = vec3(unwrap->side / 2.0, unwrap->side / 2.0, 0);
  return (Chart){normal, {linear, sub(middle, mat_apply(linear, unwrap->center))}};
}

static Claim* claim_at(const Unwrap* unwrap, const Cover* cover) {
  int index = unwrap->cells[cover->y * unwrap->side + cover->x] - 1;
  return index >= unwrap->first_claim ? &unwrap->claims.items[index] : NULL;
}

static void make_room(Unwrap* unwrap, int claims) {
  const int count = unwrap->claims.count;
  if (unwrap->claims.items && count + claims <= unwrap->claims.capacity) return;
  unwrap->claims.capacity = 2 * count + claims;
  Claim* items = NEW_UNSET(unwrap->scratch, Claim, unwrap->claims.capacity);
  if (unwrap->claims.items) memcpy(items, unwrap->claims.items, (size_t)count * sizeof *items);
  unwrap->claims.items = items;
}

static void try_to_place(Unwrap* unwrap, const Chart* layer, int index) {
  Facet facet = unwrap->surface->facets[index];
  Vec3 corners[POLYGON_MAX_CORNERS];
  for (int k = 0; k < facet.count; k++) corners[k] = transform(layer->to_atlas, facet.corners[k]);
  Vec3 normal = mat_apply(layer->to_atlas.linear, facet_normal(unwrap, index));
  footprint_find(unwrap->scratch, corners, facet.count, normal, kReach, &unwrap->footprint);
  const Cover* covers = unwrap->footprint.items;
  for (int i = 0; i < unwrap->footprint.count; i++) {
    const Claim* claim = claim_at(unwrap, &covers[i]);
    if (claim && fabsf(claim->cover.nearest[2] - covers[i].nearest[2]) > kSheetStep) return;
  }

  unwrap->facet_layers[index] = unwrap->layer_count;
  make_room(unwrap, unwrap->footprint.count);
  for (int i = 0, joined = index; i < unwrap->footprint.count; i++) {
    const Claim ours = {covers[i], index};
    Claim* claim = claim_at(unwrap, &covers[i]);
    if (claim) {
      if (claim->facet != joined) groups_join(unwrap->groups, index, claim->facet);
      joined = claim->facet;
      if (covers[i].distance2 < claim->cover.distance2) *claim = ours;
    } else {
      unwrap->claims.items[unwrap->claims.count++] = ours;
      unwrap->cells[covers[i].y * unwrap->side + covers[i].x] = unwrap->claims.count;
    }
  }
}

// The largest facet that is left starts each layer.
static void fill_layers(Unwrap* unwrap) {
  int count = unwrap->surface->facet_count;
  double *keys = NEW(unwrap->scratch, double, count), area = 0;
  for (int i = 0; i < count; i++) {
    Facet facet = unwrap->surface->facets[i];
    keys[i] = -polygon_area(facet.corners, facet.count);
    area -= keys[i];
  }
  const int* order = ascending_order(unwrap->scratch, keys, count);
  make_room(unwrap, (int)(kUsualTexels * area / square(unwrap->texel_size)));
  for (int seed = 0; seed < count; seed++) {
    if (unwrap->facet_layers[order[seed]]) continue;
    Chart layer = layer_for(unwrap, order[seed]);
    unwrap->layers[unwrap->layer_count++] = layer;
    unwrap->first_claim = unwrap->claims.count;
    for (int i = seed; i < count; i++) {
      int facet = order[i];
      if (!unwrap->facet_layers[facet] &&
          dot(facet_normal(unwrap, facet), layer.normal) >= kLeastFacing)
        try_to_place(unwrap, &layer, facet);
    }
  }
}

static void number_charts(Arena* arena, const Unwrap* unwrap, Atlas* atlas) {
  int count = unwrap->surface->facet_count;
  atlas->facet_charts = NEW(arena, int, count);
  atlas->charts = NEW(arena, Chart, count);
  for (int f = 0; f < count; f++) {
    int first = group_of(unwrap->groups, f);
    atlas->facet_charts[f] = first < f ? atlas->facet_charts[first] : atlas->chart_count++;
    atlas->charts[atlas->facet_charts[f]] = unwrap->layers[unwrap->facet_layers[f] - 1];
  }
}

// A chart's cells in its layer, and the move from there into the atlas.
typedef struct {
  int low[2], high[2], shift[2];
} Slot;

static int slot_size(const Slot* slot, int axis) {
  return slot->high[axis] - slot->low[axis] + 1 + 2 * ATLAS_GUTTER;
}

static Slot* measure_charts(const Unwrap* unwrap, const Atlas* atlas) {
  Slot* slots = NEW(unwrap->scratch, Slot, atlas->chart_count);
  for (int c = 0; c < atlas->chart_count; c++) slots[c].low[0] = slots[c].low[1] = INT_MAX;
  for (int i = 0; i < unwrap->claims.count; i++) {
    const Claim* claim = &unwrap->claims.items[i];
    Slot* slot = &slots[atlas->facet_charts[claim->facet]];
    *slot =
        (Slot){.low = {imin(slot->low[0], claim->cover.x), imin(slot->low[1], claim->cover.y)},
               .high = {imax(slot->high[0], claim->cover.x), imax(slot->high[1], claim->cover.y)}};
  }
  return slots;
}

static int aligned(int size) {
  return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

// On shelves, the tallest first, in an image that is about square.
static void pack_charts(Arena* scratch, Slot* slots, Atlas* atlas) {
  double *keys = NEW(scratch, double, atlas->chart_count), area = 0;
  for (int c = 0; c < atlas->chart_count; c++) {
    keys[c] = -slot_size(&slots[c], 1);
    area -= keys[c] * slot_size(&slots[c], 0);
    atlas->width = imax(atlas->width, slot_size(&slots[c], 0));
  }
  const int* order = ascending_order(scratch, keys, atlas->chart_count);
  atlas->width = aligned(imax(atlas->width, (int)sqrt(area)));
  for (int i = 0, x = 0, y = 0; i < atlas->chart_count; i++) {
    Slot* slot = &slots[order[i]];
    if (x + slot_size(slot, 0) > atlas->width) {
      x = 0;
      y = atlas->height;
    }
    slot->shift[0] = x + ATLAS_GUTTER - slot->low[0];
    slot->shift[1] = y + ATLAS_GUTTER - slot->low[1];
    x += slot_size(slot, 0);
    atlas->height = imax(atlas->height, y + slot_size(slot, 1));
  }
  atlas->height = aligned(atlas->height);
}

static void place_texels(Arena* arena, const Unwrap* unwrap, const Slot* slots, Atlas* atlas) {
  int cells = atlas->width * atlas->height;
  atlas->grid = NEW(arena, int, cells);
  for (int i = 0; i < unwrap->claims.count; i++) {
    const Claim* claim = &unwrap->claims.items[i];
    const int* shift = slots[atlas->facet_charts[claim->facet]].shift;
    atlas->grid[(claim->cover.y + shift[1]) * atlas->width + claim->cover.x + shift[0]] = 1;
  }
  Affine* from_layer = NEW(unwrap->scratch, Affine, atlas->chart_count);
  for (int c = 0; c < atlas->chart_count; c++) {
    Affine* map = &atlas->charts[c].to_atlas;
    from_layer[c] = affine_inverse(*map);
    map->offset = add(map->offset, vec3(slots[c].shift[0], slots[c].shift[1], 0));
  }
  // Numbered by rows, so that neighbours are near in memory.
  for (int cell = 0; cell < cells; cell++)
    atlas->grid[cell] = atlas->grid[cell] ? atlas->texel_count++ : -1;
  atlas->texels = NEW_UNSET(arena, Texel, atlas->texel_count);
  for (int i = 0; i < unwrap->claims.count; i++) {
    const Claim* claim = &unwrap->claims.items[i];
    int chart = atlas->facet_charts[claim->facet];
    int x = claim->cover.x + slots[chart].shift[0], y = claim->cover.y + slots[chart].shift[1];
    const float* nearest = claim->cover.nearest;
    const Vec3 p = transform(from_layer[chart], vec3(nearest[0], nearest[1], nearest[2]));
    atlas->texels[atlas->grid[y * atlas->width + x]] = (Texel){{(float)p.x, (float)p.y, (float)p.z},
                                                               chart,
                                                               (int16_t)x,
                                                               (int16_t)y,
                                                               claim->cover.distance2 > 0};
  }
}

Atlas atlas_build(Arena* arena, const Hull* hulls, const Union* surface, double texel_size) {
  Box box = box_empty();
  for (int f = 0; f < surface->facet_count; f++)
    box = box_join(box, box_around(surface->facets[f].corners, surface->facets[f].count));
  Arena* scratch = arena_child(arena);
  int side = (int)(box_diagonal(box) / texel_size + 4 * kReach) + 2;
  Unwrap unwrap = {.scratch = scratch,
                   .hulls = hulls,
                   .surface = surface,
                   .center = box_center(box),
                   .texel_size = texel_size,
                   .side = side,
                   .cells = NEW(scratch, int, side* side),
                   .layers = NEW(scratch, Chart, surface->facet_count),
                   .facet_layers = NEW(scratch, int, surface->facet_count),
                   .groups = groups_create(scratch, surface->facet_count)};
  fill_layers(&unwrap);

  Atlas atlas = {.texel_size = texel_size, .box = box};
  number_charts(arena, &unwrap, &atlas);
  Slot* slots = measure_charts(&unwrap, &atlas);
  pack_charts(scratch, slots, &atlas);
  place_texels(arena, &unwrap, slots, &atlas);
  arena_release(scratch);
  return atlas;
}
