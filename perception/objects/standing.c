#include "perception/objects/standing.h"

#include "geometry/union.h"

// A point is lowered in steps of this length, and at most this far [noise].
static const double kStep = 2, kLongestDrop = 200;
// It stops where a camera saw this far past it [noise]. A gap of this many steps does not count,
// since something round stands on less than it shows.
static const double kPast = 4;
enum { OPEN_STEPS = 5 };
// Under an object that no mask vouches for, a step through missing depth counts as this much of
// one.
static const double kUnreadStep = 0.3;
// It has arrived if it is this near to scenery [noise], or less than this many radii behind another
// object's surface.
static const double kArrived = 1.5, kSolidDepth = 1.5;
// An object is flat on a wall if this share of its points is this near to it [noise]. It then needs
// a carrier within this distance under its points.
static const double kFlatShare = 0.8, kOnWall = 3, kWallDrop = 6;
// So many points must arrive, since a mask's errors may lie anywhere.
enum { LEAST_ARRIVALS = 3 };
// A piece touches another along at least this many pairs of cells.
enum { LEAST_CONTACT = 4 };
// What touches nothing is an object in mid-air only if it has this many cells, and readings along
// this share of its boundary. Otherwise it is more likely a glimpse of the scenery.
enum { LEAST_HELD_CELLS = 150 };
static const double kLeastOutlined = 0.6;

static bool meets_scenery(const Survey* survey, const Surroundings* around, Vec3 p) {
  const double near = kArrived * survey->noise;
  for (Slab* slab = around->slabs.items; slab < around->slabs.items + around->slabs.count; slab++) {
    // Of a wall, only the top carries anything.
    const Slabs one = {slab, 1, 1};
    if (slabs_height(one, p) < near &&
        (!is_steep(slab->frame.linear.z, survey->up) ||
         slabs_height(one, add_scaled(p, survey->up, 2 * kStep * survey->noise)) > 2 * near))
      return true;
  }
  for (const HullList* group = around->hulls.items;
       group < around->hulls.items + around->hulls.count; group++)
    if (union_contains(group->items, group->count, -1, p, 0)) return true;
  return false;
}

static bool meets_object(const Survey* survey, int object, Vec3 p) {
  for (int v = 0; v < survey->maps.count; v++) {
    double depth;
    const Cell* cell = cell_at(&survey->maps.items[v], p, &depth);
    if (cell && cell->label >= 0 && cell->label != object && cell->depth > 0 &&
        depth > cell->depth - kPast * cell->noise &&
        depth < cell->depth + kSolidDepth * survey->radius)
      return true;
  }
  return false;
}

static bool is_unread(const Survey* survey, Vec3 p) {
  for (int v = 0; v < survey->maps.count; v++) {
    const Cell* cell = cell_at(&survey->maps.items[v], p, &(double){0});
    if (cell && (cell->depth > 0 || cell->label != LABEL_BACKGROUND)) return false;
  }
  return true;
}

static bool finds_carrier(const Survey* survey, const Surroundings* around, int object, Vec3 p,
                          double farthest) {
  double open = 0;
  for (int step = 1; step * kStep <= farthest && open <= OPEN_STEPS; step++) {
    p = add_scaled(p, survey->up, -kStep * survey->noise);
    if (meets_scenery(survey, around, p) || meets_object(survey, object, p)) return true;
    open += maps_see_past(survey->maps, p, kPast)       ? 1
            : survey->are_found && is_unread(survey, p) ? kUnreadStep
                                                        : 0;
  }
  return false;
}

static bool is_flat_on_wall(const Survey* survey, Slabs slabs, Points points) {
  for (Slab* slab = slabs.items; slab < slabs.items + slabs.count; slab++) {
    int near = 0;
    for (int i = 0; i < points.count && is_steep(slab->frame.linear.z, survey->up); i++)
      near += slabs_height((Slabs){slab, 1, 1}, points.items[i]) < kOnWall * survey->noise;
    if (near > kFlatShare * points.count) return true;
  }
  return false;
}

bool object_can_stand(const Survey* survey, const Surroundings* around, int object) {
  const Points points = survey->objects[object];
  const double farthest = is_flat_on_wall(survey, around->slabs, points) ? kWallDrop : kLongestDrop;
  const int needed = imin(LEAST_ARRIVALS, points.count / 10 + 1);
  int arrivals = 0;
  for (int i = 0; i < points.count && arrivals < needed; i++)
    arrivals += finds_carrier(survey, around, object, points.items[i], farthest);
  return arrivals == needed;
}

// What an object that cannot stand should become.
static int owner_of(const Survey* survey, int object) {
  int* contacts = NEW(survey->arena, int, survey->object_count - LABEL_IGNORED) - LABEL_IGNORED;
  int cells = 0, boundary = 0, outlined = 0, best = LABEL_BACKGROUND;
  for (const DepthMap* map = survey->maps.items; map < survey->maps.items + survey->maps.count;
       map++) {
    for (int i = 0; i < 4 * map->count; i++) {
      const Cell* cell = &map->cells[i / 4];
      if (cell->label != object || cell->depth == 0) continue;
      cells += i % 4 == 0;
      const int next = cell_next_reading(map, i / 4, i % 4);
      if (next != NO_CELL && map->cells[next].label == object) continue;
      boundary++;
      outlined += next != NO_CELL;
      if (next != NO_CELL && cells_are_continuous(map, cell, &map->cells[next]))
        contacts[map->cells[next].label]++;
    }
  }
  for (int label = 0; label < survey->object_count; label++)
    if (contacts[label] > contacts[best]) best = label;
  if (best >= 0 && contacts[best] >= LEAST_CONTACT) return best;
  const bool is_clear = cells >= LEAST_HELD_CELLS && outlined >= kLeastOutlined * boundary;
  return is_clear && contacts[LABEL_BACKGROUND] < LEAST_CONTACT ? object : LABEL_BACKGROUND;
}

static bool is_part_of_slabs(const Survey* survey, Slabs slabs, Points points) {
  int inside = 0;
  for (int i = 0; i < points.count; i++)
    inside += slabs_height(slabs, points.items[i]) < kOnWall * survey->noise;
  return inside > kFlatShare * points.count;
}

const int* standing_relabel(const Survey* survey, const Surroundings* around) {
  int* labels = NEW(survey->arena, int, survey->object_count);
  bool any = false;
  for (int b = 0; b < survey->object_count; b++) {
    labels[b] = is_part_of_slabs(survey, around->slabs, survey->objects[b]) ? LABEL_BACKGROUND
                : object_can_stand(survey, around, b)                       ? b
                                                                            : owner_of(survey, b);
    if (labels[b] >= 0 && labels[b] < b && labels[labels[b]] == b)
      labels[b] = b;  // each is the other's
    any |= labels[b] != b;
  }
  return any ? labels : NULL;
}
