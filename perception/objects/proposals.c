// A segmenter returns masks of objects, but also of their parts, of groups, of the table, and the
// same one twice. The regions that geometry found are the judge: a mask inside another is an object
// of its own only if the depth parts it from the rest. Where they do not contradict, the masks
// decide.
#include "core/statistics.h"
#include "perception/objects/view_labels.h"

// A mask shows furniture if this share of its readings does.
static const double kMostFurniture = 0.65;
// Two masks are one if they share this much of their union. One lies in another if the second share
// of it does. They are parts of one object if they share the third, in one region.
static const double kSame = 0.8, kInside = 0.85, kOverlap = 0.25;
// A mask is a group if smaller ones leave it less than this share of its cells.
static const double kLeastLeft = 0.25;
// Masks are extended over a region if they cover this share of it.
static const double kLeastCovered = 0.25;
// A mask stands out if this share of the readings so many cells beside it lie this far behind its
// plane [noise].
static const double kProudShare = 0.6, kProud = 0.5;
enum { RING_CELLS = 3 };
// A warning names this many masks.
enum { MOST_NAMED = 8 };

typedef enum {
  FATE_KEPT,
  FATE_UNSEEN,
  FATE_FURNITURE,
  FATE_REPEAT,
  FATE_PART,
  FATE_GROUP,
  FATES
} Fate;

typedef struct {
  LIST(int) cells;  // those with a reading, in order
  int readings;     // pixels
  int region;       // the one that has most of its cells
  Fate fate;
  int owner;  // the mask whose object gets its pixels, or -1
} Mask;

typedef struct {
  const Regions* regions;
  Mask* masks;
  int count;
  int* counts;  // per region; all zero between uses
} Choice;

static int cell_of_pixel(const DepthMap* map, int pixel) {
  const int width = map->view->camera.width;
  return imin(pixel / width / map->stride, map->camera.height - 1) * map->camera.width +
         imin(pixel % width / map->stride, map->camera.width - 1);
}

static void tally(const Choice* choice, const Mask* mask, int sign) {
  for (int i = 0; i < mask->cells.count; i++)
    choice->counts[region_of(choice->regions, mask->cells.items[i])] += sign;
}

// `hits` is per cell, and all zero before and after.
static Mask mask_create(const Choice* choice, const Proposal* proposal, int index, int* hits) {
  const Regions* regions = choice->regions;
  const DepthMap* map = regions->map;
  Mask mask = {.owner = index};
  for (int i = 0; i < proposal->count; i++) {
    const int p = proposal->pixels[i];
    hits[cell_of_pixel(map, p)]++;
    mask.readings += map->view->depth[p] > 0 && map->view->label[p] == LABEL_BACKGROUND;
  }
  int furniture = 0;
  for (int c = 0; c < map->count; c++) {
    if (2 * hits[c] >= map->stride * map->stride && regions->of_cell[c] != NO_REGION) {
      PUSH(regions->arena, mask.cells, c);
      furniture += regions->is_furniture[c];
    }
    hits[c] = 0;
  }
  tally(choice, &mask, 1);
  for (int r = 0; r < regions->count; r++)
    if (choice->counts[r] > choice->counts[mask.region]) mask.region = r;
  tally(choice, &mask, -1);
  mask.fate = !mask.readings                                  ? FATE_UNSEEN
              : furniture > kMostFurniture * mask.cells.count ? FATE_FURNITURE
                                                              : FATE_KEPT;
  if (mask.fate != FATE_KEPT) mask.owner = -1;
  return mask;
}

static int count_shared(const Mask* a, const Mask* b) {
  int shared = 0;
  for (int i = 0, j = 0; i < a->cells.count && j < b->cells.count;) {
    const int p = a->cells.items[i], q = b->cells.items[j];
    shared += p == q;
    i += p <= q;
    j += q <= p;
  }
  return shared;
}

static bool any_overlap(const Choice* choice) {
  for (const Mask* a = choice->masks; a < choice->masks + choice->count; a++) {
    for (const Mask* b = choice->masks; b < a; b++)
      if (count_shared(a, b) > kOverlap * imin(a->cells.count, b->cells.count)) return true;
  }
  return false;
}

// Whether it lies inside the image and before what is around it. `marks` is as `hits` above.
static bool stands_out(const Choice* choice, const Mask* mask, int* marks) {
  const DepthMap* map = choice->regions->map;
  Vec3* points = NEW(choice->regions->arena, Vec3, mask->cells.count);
  for (int i = 0; i < mask->cells.count; i++) {
    points[i] = map->cells[mask->cells.items[i]].point;
    marks[mask->cells.items[i]] = 1;
  }
  const Affine frame = principal_frame(points, mask->cells.count);
  Plane plane = plane_through(frame.offset, frame.linear.z);
  if (height_above(plane, map->camera.pose.offset) < 0) plane = plane_flip(plane);
  int around = 0, behind = 0, outside = 0;
  for (int i = 0; i < 4 * mask->cells.count; i++) {
    const int c = cell_toward(map, mask->cells.items[i / 4], i % 4, RING_CELLS);
    outside += c == NO_CELL;
    if (c == NO_CELL || marks[c] || map->cells[c].depth == 0) continue;
    around++;
    behind += height_above(plane, map->cells[c].point) < -kProud * map->cells[c].noise;
  }
  for (int i = 0; i < mask->cells.count; i++) marks[mask->cells.items[i]] = 0;
  return !outside && behind > kProudShare * around;
}

// Masks that do not overlap were most likely picked by someone. So they may show what geometry
// alone takes for furniture: something as thin as a card, or as large as a crate.
static void trust_picked(const Choice* choice, int* marks) {
  if (any_overlap(choice)) return;
  for (int m = 0; m < choice->count; m++) {
    Mask* mask = &choice->masks[m];
    if (mask->fate != FATE_FURNITURE || !stands_out(choice, mask, marks)) continue;
    mask->fate = FATE_KEPT;
    mask->owner = m;
    for (int i = 0; i < mask->cells.count; i++)
      choice->regions->is_furniture[mask->cells.items[i]] = false;
  }
}

// Its cells on objects, less those on furniture.
static int merit(const Choice* choice, const Mask* mask) {
  int sum = 0;
  for (int i = 0; i < mask->cells.count; i++)
    sum += choice->regions->is_furniture[mask->cells.items[i]] ? -1 : 1;
  return sum;
}

// Whether most of `part` lies in regions of which the rest of `whole` has less than it does.
static bool stands_apart(const Choice* choice, const Mask* part, const Mask* whole) {
  tally(choice, part, 3);
  tally(choice, whole, -2);
  int apart = 0;
  for (int i = 0; i < part->cells.count; i++)
    apart += choice->counts[region_of(choice->regions, part->cells.items[i])] > 0;
  tally(choice, part, -3);
  tally(choice, whole, 2);
  return 2 * apart > part->cells.count;
}

static void compare(const Choice* choice, int smaller, int larger) {
  Mask *a = &choice->masks[smaller], *b = &choice->masks[larger];
  const int shared = count_shared(a, b);
  if (!shared) return;
  if (shared > kSame * (a->cells.count + b->cells.count - shared)) {
    // Of two that are equally good, the first file stays.
    const int difference = merit(choice, a) - merit(choice, b);
    Mask* worse = difference > 0 || (difference == 0 && smaller < larger) ? b : a;
    *worse = (Mask){worse->cells, .fate = FATE_REPEAT, .owner = -1};
  } else if (shared > kInside * a->cells.count
                 ? !stands_apart(choice, a, b)
                 : shared > kOverlap * a->cells.count && a->region == b->region) {
    a->fate = FATE_PART;
    a->owner = larger;
  }
}

static int object_of(const Choice* choice, int m) {
  while (m >= 0 && choice->masks[m].owner != m) m = choice->masks[m].owner;
  return m;
}

// Per cell, the smallest mask that covers it, or -1. A mask that is left with little is a group.
static int* paint_cells(const Choice* choice, const int* order) {
  int* owners = NEW(choice->regions->arena, int, choice->regions->map->count);
  for (int c = 0; c < choice->regions->map->count; c++) owners[c] = -1;
  for (int k = 0; k < choice->count; k++) {
    Mask* mask = &choice->masks[order[k]];
    const int object = object_of(choice, order[k]);
    int left = 0;
    for (int i = 0; i < mask->cells.count; i++) {
      const int c = mask->cells.items[i];
      left += owners[c] < 0 ? !choice->regions->is_furniture[c]
                            : object_of(choice, owners[c]) == object;
    }
    if (mask->fate == FATE_KEPT && left < kLeastLeft * mask->cells.count)
      *mask = (Mask){mask->cells, .fate = FATE_GROUP, .owner = -1};
    for (int i = 0; i < mask->cells.count && mask->owner >= 0; i++)
      if (owners[mask->cells.items[i]] < 0) owners[mask->cells.items[i]] = order[k];
  }
  return owners;
}

// Spreads each mask over the rest of its regions, and marks the cells that it gains.
static bool* extend(const Choice* choice, int* owners) {
  const Regions* regions = choice->regions;
  const DepthMap* map = regions->map;
  int *covered = NEW(regions->arena, int, regions->count),
      *queue = NEW(regions->arena, int, map->count), end = 0;
  bool* is_gained = NEW(regions->arena, bool, map->count);
  for (int c = 0; c < map->count; c++) {
    if (owners[c] < 0 || region_of(regions, c) != choice->masks[owners[c]].region) continue;
    covered[region_of(regions, c)]++;
    queue[end++] = c;
  }
  for (int i = 0; i < 4 * end; i++) {
    const int c = queue[i / 4], region = region_of(regions, c),
              next = cell_next_reading(map, c, i % 4);
    if (region == FURNITURE || covered[region] < kLeastCovered * regions->items[region].size ||
        next == NO_CELL || owners[next] >= 0 || region_of(regions, next) != region)
      continue;
    owners[queue[end++] = next] = owners[c];
    is_gained[next] = true;
  }
  return is_gained;
}

static void warn_of_fates(const Choice* choice, const View* view, PerceptionOptions options) {
  static const char* const kCauses[FATES] = {
      [FATE_UNSEEN] = "are left out, since no pixel of theirs has a valid depth",
      [FATE_FURNITURE] = "lie on a table, a wall or a bin, and are taken as scenery",
      [FATE_REPEAT] = "repeat others, and are left out",
      [FATE_PART] = "show parts of objects that larger masks show, and are joined to those",
      [FATE_GROUP] = "cover several objects that have masks of their own, and are left out"};
  Arena* arena = choice->regions->arena;
  for (Fate fate = FATE_UNSEEN; fate < FATES && options.warn; fate++) {
    const char* list = "";
    int count = 0;
    for (int m = 0; m < choice->count; m++) {
      if (choice->masks[m].fate != fate || count++ >= MOST_NAMED) continue;
      list = arena_format(arena, "%s%s\"%s\"", list, *list ? ", " : "", view->proposals[m].name);
    }
    if (count > MOST_NAMED) list = arena_format(arena, "%s and %d more", list, count - MOST_NAMED);
    if (count)
      options.warn(options.user, arena_format(arena, "these masks %s: %s", kCauses[fate], list));
  }
}

Names labels_from_proposals(const Regions* regions, PerceptionOptions options, View* view) {
  Arena* arena = regions->arena;
  const int count = view->proposal_count;
  const Choice choice = {regions, NEW(arena, Mask, count), count, NEW(arena, int, regions->count)};
  int *hits = NEW(arena, int, regions->map->count), *labels = NEW(arena, int, count);
  double* sizes = NEW(arena, double, count);
  for (int m = 0; m < count; m++) {
    choice.masks[m] = mask_create(&choice, &view->proposals[m], m, hits);
    sizes[m] = choice.masks[m].cells.count;
  }
  trust_picked(&choice, hits);
  const int* order = ascending_order(arena, sizes, count);
  for (int i = 0; i < count; i++) {
    for (int j = i + 1; j < count && choice.masks[order[i]].fate == FATE_KEPT; j++)
      if (choice.masks[order[j]].fate == FATE_KEPT) compare(&choice, order[i], order[j]);
  }
  int* owners = paint_cells(&choice, order);
  const bool* is_gained = extend(&choice, owners);

  Names names = {0};
  for (int m = 0; m < count; m++) {
    labels[m] = names.count;
    if (choice.masks[m].fate == FATE_KEPT) PUSH(arena, names, view->proposals[m].name);
  }
  for (int k = 0; k < count; k++) {
    const Proposal* proposal = &view->proposals[order[k]];
    const int object = object_of(&choice, order[k]);
    for (int i = 0; i < proposal->count && object >= 0; i++) {
      int16_t* label = &view->label[proposal->pixels[i]];
      if (*label == LABEL_BACKGROUND) *label = (int16_t)labels[object];
    }
  }
  for (int p = 0; p < view->camera.width * view->camera.height; p++) {
    const int c = cell_of_pixel(regions->map, p),
              object = is_gained[c] ? object_of(&choice, owners[c]) : -1;
    if (object >= 0 && view->label[p] == LABEL_BACKGROUND &&
        region_of_pixel(regions, p) == region_of(regions, c))
      view->label[p] = (int16_t)labels[object];
  }
  warn_of_fates(&choice, view, options);
  return names;
}
