// A segmenter returns masks of objects, but also of their parts, of groups, of the table, and the
// same one twice. The regions that geometry found are the judge: a mask inside another is an object
// of its own only if the depth parts it from the rest. Where they do not contradict, the masks
// decide.
#include <string.h>

#include "core/statistics.h"
#include "perception/objects/masks.h"
#include "perception/objects/view_labels.h"

// Two masks are one if they share this much of their union. One lies in another if the second share
// of it does. They are parts of one object if they share the third, in one region.
static const double kSame = 0.8, kInside = 0.85, kOverlap = 0.25;
// The inner one is an object of its own only if the depth shows this share of their seam. The rest
// of the outer one has masks of its own if they cover the second share of it.
static const double kLeastSeam = 0.5, kTiled = 0.6;
// A mask is a group if smaller ones leave it less than this share of its cells.
static const double kLeastLeft = 0.25;
// Masks are extended over a region if they cover this share of it.
static const double kLeastCovered = 0.25;
// A warning names this many masks.
enum { MOST_NAMED = 8 };

// Its cells on objects, less those on furniture.
static int merit(const Choice* choice, const Mask* mask) {
  int sum = 0;
  for (int i = 0; i < mask->cells.count; i++)
    sum += choice->regions->is_furniture[mask->cells.items[i]] ? -1 : 1;
  return sum;
}

static bool any_overlap(const Choice* choice) {
  for (const Mask* a = choice->masks; a < choice->masks + choice->count; a++) {
    for (const Mask* b = choice->masks; b < a; b++)
      if (masks_shared(a, b) > kOverlap * imin(a->cells.count, b->cells.count)) return true;
  }
  return false;
}

// Whether other masks inside `whole` cover most of what `part` leaves of it.
static bool is_rest_masked(const Choice* choice, const Mask* part, const Mask* whole) {
  for (const Mask* other = choice->masks; other < choice->masks + choice->count; other++) {
    if (masks_shared(other, part) < kOverlap * imin(other->cells.count, part->cells.count) &&
        masks_shared(other, whole) > kInside * other->cells.count)
      mask_mark(choice, other, 1);
  }
  mask_mark(choice, part, 0);
  int covered = 0;
  for (int i = 0; i < whole->cells.count; i++) covered += choice->marks[whole->cells.items[i]];
  memset(choice->marks, 0, (size_t)choice->regions->map->count * sizeof *choice->marks);
  return covered > kTiled * (whole->cells.count - part->cells.count);
}

// A mask inside another is an object of its own if the regions say so. Where the segmenter has
// masked the rest as well, a crease or a jump between them is enough.
static bool stands_apart(const Choice* choice, const Mask* part, const Mask* whole) {
  const Seam seam = masks_seam(choice, part, whole);
  return (mask_has_own_regions(choice, part, whole) && seam.parted >= kLeastSeam * seam.pairs) ||
         (seam.folded > kLeastSeam * seam.pairs && is_rest_masked(choice, part, whole));
}

static void compare(const Choice* choice, int smaller, int larger) {
  Mask *a = &choice->masks[smaller], *b = &choice->masks[larger];
  const int shared = masks_shared(a, b);
  if (!shared) return;
  const bool is_inside = shared > kInside * a->cells.count;
  if (shared > kSame * (a->cells.count + b->cells.count - shared)) {
    // Of two that are equally good, the first file stays.
    const int difference = merit(choice, a) - merit(choice, b);
    Mask* worse = difference > 0 || (difference == 0 && smaller < larger) ? b : a;
    *worse = (Mask){worse->cells, .fate = FATE_REPEAT, .owner = -1};
  } else if (is_inside && stands_apart(choice, a, b)) {
    b->members++;
  } else if (is_inside || (shared > kOverlap * a->cells.count && a->region == b->region)) {
    a->fate = FATE_PART;
    a->owner = larger;
  }
}

static int object_of(const Choice* choice, int m) {
  while (m >= 0 && choice->masks[m].owner != m) m = choice->masks[m].owner;
  return m;
}

// Per cell, the smallest mask that covers it, or -1. A mask that is left with little is a group.
// Its parts count for it, unless it is known to hold several objects: then they are likely more.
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
                            : mask->members < 2 && object_of(choice, owners[c]) == object;
    }
    if (mask->fate == FATE_KEPT && left < kLeastLeft * mask->cells.count)
      *mask = (Mask){mask->cells, .fate = FATE_GROUP, .owner = -1};
    for (int i = 0; i < mask->cells.count && mask->owner >= 0; i++)
      if (owners[mask->cells.items[i]] < 0) owners[mask->cells.items[i]] = order[k];
  }
  return owners;
}

// Returns what paint_cells does. `order` is from the smallest mask up.
static int* choose(const Choice* choice, const int* order) {
  for (;;) {
    for (int m = 0; m < choice->count; m++) choice->masks[m].members = 0;
    for (int i = 0; i < choice->count; i++) {
      for (int j = i + 1; j < choice->count && choice->masks[order[i]].fate == FATE_KEPT; j++)
        if (choice->masks[order[j]].fate == FATE_KEPT) compare(choice, order[i], order[j]);
    }
    int* owners = paint_cells(choice, order);
    // What seemed a part of a mask that has since been dropped is judged again.
    bool any = false;
    for (int m = 0; m < choice->count; m++) {
      Mask* mask = &choice->masks[m];
      if (mask->fate != FATE_PART || choice->masks[mask->owner].owner >= 0) continue;
      mask->fate = FATE_KEPT;
      mask->owner = m;
      any = true;
    }
    if (!any) return owners;
  }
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

Names labels_from_proposals(const Regions* regions, PerceptionOptions options, View* view,
                            bool* are_picked) {
  Arena* arena = regions->arena;
  const int count = view->proposal_count;
  const Choice choice = {regions, NEW(arena, Mask, count), count, NEW(arena, int, regions->count),
                         NEW(arena, int, regions->map->count)};
  int* labels = NEW(arena, int, count);
  double* sizes = NEW(arena, double, count);
  for (int m = 0; m < count; m++) {
    choice.masks[m] = mask_create(&choice, &view->proposals[m], m);
    sizes[m] = choice.masks[m].cells.count;
  }
  *are_picked = !any_overlap(&choice);
  for (int m = 0; m < count; m++) mask_judge_alone(&choice, *are_picked, &choice.masks[m]);
  const int* order = ascending_order(arena, sizes, count);
  int* owners = choose(&choice, order);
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
