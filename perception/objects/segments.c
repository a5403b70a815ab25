// Objects are mostly convex, and meet each other and the furniture in creases or at jumps of the
// depth. So the fine regions are merged again across each border that folds inward only a little,
// the flattest first. The more alike two regions are in colour, the more it may fold.
#include "perception/objects/segments.h"

#include <stdlib.h>

#include "core/statistics.h"
#include "perception/objects/furniture.h"

// A border may fold by the first angle between regions of one colour, by the second between those
// whose contrast is far above this, and by the third toward furniture.
static const double kAlikeCrease = 38 * M_PI / 180;
static const double kUnlikeCrease = 11 * M_PI / 180;
static const double kContrast = 0.16;
static const double kFurnitureCrease = 10 * M_PI / 180;
// A short contact is weak evidence. So each border counts as if it had this many more pairs that
// fold by this angle, and this many for each pair at which it jumps.
static const double kDoubtPairs = 1.5;
static const double kDoubtCrease = 40 * M_PI / 180;
static const double kJumpShare = 0.07;
// What would grow to this share of the longest object, and to this many cells, is more likely a
// heap, and may fold no more than toward furniture.
static const double kLargeHeap = 0.7;
enum { LEAST_HEAP_CELLS = 6000 };
// The step in colour at a border counts this much against the contrast of the mean colours.
static const double kStepShare = 0.4;
// Inside a bowl every cell is hollow, so this share of the regions' own mean crease does not count.
static const double kHollowShare = 0.5;
// A small region belongs to one that holds this share of its boundary. It takes more for each unit
// of contrast, of its share in the two, and of the logarithm of its size.
static const double kLeastHeld = 0.06, kHeldPerContrast = 2.5, kHeldPerShare = 0.7,
                    kHeldPerSize = 0.1;
enum { LEAST_INLAY_CONTACT = 4 };
// An object shows at least this many cells. A smaller region goes to the one that it touches most.
enum { LEAST_CELLS = 60 };
// A region is part of a plane of the furniture if most of it is this near to that [noise].
static const double kFlush = 2.5, kMost = 0.7;
// It is no object if the image's edge is this share of its boundary, or if it is this many times as
// far from the camera as the nearest quarter of the readings.
static const double kMostBorder = 0.3, kFarthest = 2.2;
// Nor is it one if it has this share of the longest object's length and this many widths, and
// missing depth along this share of its boundary or an end outside the image: that is a post or a
// rail.
static const double kShortestPost = 0.4, kSlender = 5, kMostUnread = 0.35;
// A rim is at most this many cells wide, or a scrap of this many. Its colour differs from a plane's
// by this much in hue, and by this much in the logarithm of its brightness.
static const double kWidestRim = 5;
enum { LARGEST_SCRAP = 150 };
static const double kRimHue = 0.05;
static const double kRimBrightness = 0.5;
enum { MOST_ROUNDS = 40 };

typedef struct {
  double cost;  // they are joined below 1
  int regions[2];
} Merge;

static int cheapest_first(const void* a, const void* b) {
  const Merge *p = a, *q = b;
  if (p->cost != q->cost) return p->cost > q->cost ? 1 : -1;
  return p->regions[0] != q->regions[0] ? p->regions[0] - q->regions[0]
                                        : p->regions[1] - q->regions[1];
}

// Two regions of many colours are alike on average, so the step at their border counts too.
static double border_contrast(const Regions* regions, const Border* border) {
  if (!regions->map->view->color) return kContrast;
  const double whole = regions_contrast(regions, border->regions[0], border->regions[1]);
  return greater(whole, kStepShare * border->step / border->contact);
}

bool segments_make_heap(const Region* p, const Region* q) {
  return box_diagonal(box_join(p->box, q->box)) > kLargeHeap * kLongestObject &&
         p->size + q->size > LEAST_HEAP_CELLS;
}

static double crease_cost(const Regions* regions, const Border* border) {
  if (!border->contact) return INFINITY;
  const double doubt = kDoubtPairs + kJumpShare * border->jump;
  const double crease = (border->crease + doubt * kDoubtCrease) / (border->contact + doubt);
  if (border->regions[0] == FURNITURE)
    return crease / kFurnitureCrease * (1 + square(border->step / border->contact / kContrast));
  const double contrast = border_contrast(regions, border);
  const Region *p = &regions->items[border->regions[0]], *q = &regions->items[border->regions[1]];
  if (segments_make_heap(p, q)) return crease / kFurnitureCrease;
  const double hollow = lesser(p->crease / p->size, q->crease / q->size);
  return (crease - kHollowShare * hollow) /
         (kUnlikeCrease + (kAlikeCrease - kUnlikeCrease) / (1 + square(contrast / kContrast)));
}

static double speck_cost(const Regions* regions, const Border* border) {
  const int a = border->regions[0], b = border->regions[1];
  const int least = a == FURNITURE ? regions->items[b].size
                                   : imin(regions->items[a].size, regions->items[b].size);
  if (least >= LEAST_CELLS || !border->contact) return INFINITY;
  const double cost = crease_cost(regions, border) * (a == FURNITURE ? 2 : 1);
  return cost / (1 + cost);
}

// A small region that another mostly surrounds is a dent, a lid or the bottom of a bowl.
static double inlay_cost(const Regions* regions, const Border* border) {
  const int a = border->regions[0], b = border->regions[1];
  if (a == FURNITURE || border->contact < LEAST_INLAY_CONTACT) return INFINITY;
  const Region *p = &regions->items[a], *q = &regions->items[b], *small = p->size < q->size ? p : q;
  const double contrast = border_contrast(regions, border);
  if (segments_make_heap(p, q)) return INFINITY;
  const double held = (border->contact + border->jump / 2.0) / small->boundary;
  const double share = (double)small->size / (p->size + q->size);
  return (kLeastHeld + kHeldPerContrast * contrast + kHeldPerShare * share +
          kHeldPerSize * log((double)small->size / LEAST_CELLS)) /
         held;
}

// In each round a region takes part in one merge at most, so that each is judged on its whole
// border.
static void merge_by(Regions* regions, double (*cost_of)(const Regions*, const Border*)) {
  Merge* merges = NEW(regions->arena, Merge, regions->borders.count);
  int* last_round = NEW(regions->arena, int, regions->count);
  for (int round = 1, count = 1; round <= MOST_ROUNDS && count; round++) {
    count = 0;
    for (int i = 0; i < regions->borders.count; i++) {
      const Border* border = &regions->borders.items[i];
      merges[count] = (Merge){cost_of(regions, border), {border->regions[0], border->regions[1]}};
      count += merges[count].cost < 1;
    }
    qsort(merges, (size_t)count, sizeof(Merge), cheapest_first);
    for (const Merge* merge = merges; merge < merges + count; merge++) {
      const int a = merge->regions[0], b = merge->regions[1];
      // A far smaller region hardly changes a large one, which may then take another.
      const int sizes[2] = {regions->items[a].size, regions->items[b].size};
      const bool is_free = sizes[0] && sizes[1] && last_round[a] != round && last_round[b] != round;
      if (a != FURNITURE && sizes[0] < 5 * sizes[1]) last_round[a] = round;
      if (sizes[1] < 5 * sizes[0]) last_round[b] = round;
      if (is_free) regions_join(regions, a, b);
    }
    regions_update(regions);
  }
}

// ---- Regions that are no objects

typedef struct {
  const Regions* regions;
  Flats flats;
  const bool* is_furniture;
  double near;  // m; a quarter of the readings are nearer
} Judge;

static bool is_flush(const Judge* judge, Cells cells) {
  const DepthMap* map = judge->regions->map;
  bool* touches = NEW(judge->regions->arena, bool, judge->flats.count);
  for (int i = 0; i < 4 * cells.count; i++) {
    const int next = cell_next_reading(map, (int)(cells.items[i / 4] - map->cells), i % 4);
    if (next != NO_CELL && map->cells[next].plane != NO_PLANE)
      touches[map->cells[next].plane] = true;
  }
  int flush = 0;
  for (int i = 0; i < cells.count; i++) {
    bool is_on = false;
    for (int f = 0; f < judge->flats.count && !is_on; f++) {
      is_on = touches[f] && judge->is_furniture[f] &&
              fabs(height_above(judge->flats.items[f].plane, cells.items[i]->point)) <
                  kFlush * cells.items[i]->noise;
    }
    flush += is_on;
  }
  return flush > kMost * cells.count;
}

// A rim is a thin line that is clear of the furniture's planes. It has the colour of one, or,
// without a picture, is long.
static bool is_rim(const Judge* judge, int region, Cells cells) {
  const Regions* regions = judge->regions;
  const Region* own = &regions->items[region];
  if (2.0 * own->size / own->boundary > kWidestRim && own->size > LARGEST_SCRAP) return false;
  if (!regions->map->view->color)
    return own->boundary * cell_width(regions->map, cells.items[0]) > kLongestObject &&
           2.0 * own->size / own->boundary < kWidestRim;
  bool touches = false;
  for (int i = 0; i < regions->borders.count; i++) {
    const Border* border = &regions->borders.items[i];
    touches |= border->regions[0] == FURNITURE && border->regions[1] == region;
  }
  for (int f = 0; f < judge->flats.count && touches; f++) {
    if (judge->is_furniture[f] &&
        hue_distance(scale(own->color, 1.0 / own->size), flat_color(&judge->flats.items[f])) <
            kRimHue &&
        fabs(log(norm(own->color) / own->size / norm(flat_color(&judge->flats.items[f])))) <
            kRimBrightness)
      return true;
  }
  return false;
}

static bool is_object(const Judge* judge, int region, Cells cells) {
  const DepthMap* map = judge->regions->map;
  if (cells.count < LEAST_CELLS || is_flush(judge, cells)) return false;
  if (is_rim(judge, region, cells)) {
    for (int i = 0; i < cells.count; i++)
      judge->regions->is_furniture[cells.items[i] - map->cells] = cells.count > LARGEST_SCRAP;
    return false;
  }
  Vec3* points = NEW(judge->regions->arena, Vec3, cells.count);
  double depth = 0, boundary = 0, border = 0, unread = 0;
  for (int i = 0; i < cells.count; i++) {
    points[i] = cells.items[i]->point;
    depth += (double)cells.items[i]->depth / cells.count;
    for (int way = 0; way < 4; way++) {
      const int next = cell_toward(map, (int)(cells.items[i] - map->cells), way, 1);
      border += next == NO_CELL;
      unread += next != NO_CELL &&
                cell_next_reading(map, (int)(cells.items[i] - map->cells), way) == NO_CELL;
      boundary += next == NO_CELL || region_of(judge->regions, next) != region;
    }
  }
  const Box box =
      box_around_posed(points, cells.count, affine_inverse(principal_frame(points, cells.count)));
  const Vec3 size = sub(box.high, box.low);
  const bool is_post = size.x > kShortestPost * kLongestObject && size.x > kSlender * size.y &&
                       (unread > kMostUnread * boundary || border > 0);
  return !is_post && border < kMostBorder * boundary && depth < kFarthest * judge->near &&
         size.x < kLongestObject;
}

static double near_depth(Arena* arena, const DepthMap* map) {
  LIST(double) depths = {0};
  for (int c = 0; c < map->count; c += sample_stride(map->count, 1000))
    if (map->cells[c].depth > 0) PUSH(arena, depths, map->cells[c].depth);
  return depths.count ? quantile(depths.items, depths.count, 0.25) : INFINITY;
}

Regions segments_find(Arena* arena, DepthMap* map) {
  const Flats flats = planes_find(arena, (DepthMaps){map, 1});
  const bool* is_furniture = furniture_find(arena, map, flats);
  Regions regions = regions_create(arena, map, is_furniture);
  merge_by(&regions, crease_cost);
  segments_join_occluded(&regions);
  merge_by(&regions, speck_cost);
  merge_by(&regions, inlay_cost);
  segments_join_vessels(&regions);
  merge_by(&regions, inlay_cost);
  const Judge judge = {&regions, flats, is_furniture, near_depth(arena, map)};
  const Cells* cells = regions_cells(&regions);
  for (int r = 1; r < regions.count; r++)
    if (cells[r].count && !is_object(&judge, r, cells[r])) regions_join(&regions, FURNITURE, r);
  regions_update(&regions);
  return regions;
}
