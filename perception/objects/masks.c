#include "perception/objects/masks.h"

#include "perception/objects/furniture.h"

// A mask shows furniture if this share of its readings does.
static const double kMostFurniture = 0.65;
// So does one that is this many times as long as the longest object, and comes this near to the
// image's border.
static const double kBackdropLengths = 1.5;
enum { BORDER_CELLS = 12 };
// A mask's edge is compared with the cells this far beside it, since masks are off by a pixel or
// two.
enum { RING_CELLS = 3 };
// It stands out if this share of those lie this far behind its plane [noise].
static const double kProudShare = 0.6, kProud = 0.5;
// The surface folds between two cells if it does so by this angle.
static const double kFold = 25 * M_PI / 180;

int cell_of_pixel(const DepthMap* map, int pixel) {
  const int width = map->view->camera.width;
  return imin(pixel / width / map->stride, map->camera.height - 1) * map->camera.width +
         imin(pixel % width / map->stride, map->camera.width - 1);
}

static void tally(const Choice* choice, const Mask* mask, int sign) {
  for (int i = 0; i < mask->cells.count; i++)
    choice->counts[region_of(choice->regions, mask->cells.items[i])] += sign;
}

void mask_mark(const Choice* choice, const Mask* mask, int value) {
  for (int i = 0; i < mask->cells.count; i++) choice->marks[mask->cells.items[i]] = value;
}

Mask mask_create(const Choice* choice, const Proposal* proposal, int index) {
  const Regions* regions = choice->regions;
  const DepthMap* map = regions->map;
  Mask mask = {.owner = index};
  for (int i = 0; i < proposal->count; i++) {
    const int p = proposal->pixels[i];
    choice->marks[cell_of_pixel(map, p)]++;
    mask.readings += map->view->depth[p] > 0 && map->view->label[p] == LABEL_BACKGROUND;
  }
  for (int c = 0; c < map->count; c++) {
    if (2 * choice->marks[c] >= map->stride * map->stride && regions->of_cell[c] != NO_REGION)
      PUSH(regions->arena, mask.cells, c);
    choice->marks[c] = 0;
  }
  tally(choice, &mask, 1);
  for (int r = 0; r < regions->count; r++)
    if (choice->counts[r] > choice->counts[mask.region]) mask.region = r;
  tally(choice, &mask, -1);
  return mask;
}

// Whether it is too long for an object, and runs out of the image.
static bool is_backdrop(const DepthMap* map, const Mask* mask) {
  Box box = box_empty();
  bool is_cut = false;
  for (const int* c = mask->cells.items; c < mask->cells.items + mask->cells.count; c++) {
    box = box_include(box, map->cells[*c].point);
    for (int way = 0; way < 4; way++) is_cut |= cell_toward(map, *c, way, BORDER_CELLS) == NO_CELL;
  }
  return is_cut && box_diagonal(box) > kBackdropLengths * kLongestObject;
}

// Whether it lies inside the image and before what is around it.
static bool stands_out(const Choice* choice, const Mask* mask) {
  const DepthMap* map = choice->regions->map;
  Vec3* points = NEW(choice->regions->arena, Vec3, mask->cells.count);
  for (int i = 0; i < mask->cells.count; i++) points[i] = map->cells[mask->cells.items[i]].point;
  mask_mark(choice, mask, 1);
  const Affine frame = principal_frame(points, mask->cells.count);
  Plane plane = plane_through(frame.offset, frame.linear.z);
  if (height_above(plane, map->camera.pose.offset) < 0) plane = plane_flip(plane);
  int around = 0, behind = 0, outside = 0;
  for (int i = 0; i < 4 * mask->cells.count; i++) {
    const int c = cell_toward(map, mask->cells.items[i / 4], i % 4, RING_CELLS);
    outside += c == NO_CELL;
    if (c == NO_CELL || choice->marks[c] || map->cells[c].depth == 0) continue;
    around++;
    behind += height_above(plane, map->cells[c].point) < -kProud * map->cells[c].noise;
  }
  mask_mark(choice, mask, 0);
  return !outside && behind > kProudShare * around;
}

void mask_judge_alone(const Choice* choice, bool is_picked, Mask* mask) {
  const Regions* regions = choice->regions;
  int furniture = 0;
  // The furniture's region also holds posts, rails, scraps and what is far away.
  for (const int* c = mask->cells.items; c < mask->cells.items + mask->cells.count; c++)
    furniture += regions->is_furniture[*c] || (!is_picked && region_of(regions, *c) == FURNITURE);
  if (mask->readings && furniture <= kMostFurniture * mask->cells.count &&
      !is_backdrop(regions->map, mask))
    return;
  if (mask->readings && is_picked && stands_out(choice, mask)) {
    for (int i = 0; i < mask->cells.count; i++) regions->is_furniture[mask->cells.items[i]] = false;
    return;
  }
  mask->fate = mask->readings ? FATE_FURNITURE : FATE_UNSEEN;
  mask->owner = -1;
}

int masks_shared(const Mask* a, const Mask* b) {
  int shared = 0;
  for (int i = 0, j = 0; i < a->cells.count && j < b->cells.count;) {
    const int p = a->cells.items[i], q = b->cells.items[j];
    shared += p == q;
    i += p <= q;
    j += q <= p;
  }
  return shared;
}

bool mask_has_own_regions(const Choice* choice, const Mask* part, const Mask* whole) {
  tally(choice, part, 3);
  tally(choice, whole, -2);
  int apart = 0;
  for (int i = 0; i < part->cells.count; i++)
    apart += choice->counts[region_of(choice->regions, part->cells.items[i])] > 0;
  tally(choice, part, -3);
  tally(choice, whole, 2);
  return 2 * apart > part->cells.count;
}

static bool folds_between(const Regions* regions, int from, int way) {
  const DepthMap* map = regions->map;
  for (int step = 0, last = from; step <= RING_CELLS; step++) {
    const int c = cell_toward(map, from, way, step);
    if (map->cells[c].depth == 0) continue;
    if (regions->creases[c] > kFold || cells_jump(map, &map->cells[last], &map->cells[c]))
      return true;
    last = c;
  }
  return false;
}

Seam masks_seam(const Choice* choice, const Mask* part, const Mask* whole) {
  const Regions* regions = choice->regions;
  mask_mark(choice, whole, 1);
  mask_mark(choice, part, 0);
  Seam seam = {0};
  for (int i = 0; i < 4 * part->cells.count; i++) {
    const int c = part->cells.items[i / 4], next = cell_toward(regions->map, c, i % 4, RING_CELLS);
    if (next == NO_CELL || !choice->marks[next]) continue;
    seam.pairs++;
    seam.parted += region_of(regions, c) != region_of(regions, next);
    seam.folded += folds_between(regions, c, i % 4);
  }
  mask_mark(choice, whole, 0);
  return seam;
}
