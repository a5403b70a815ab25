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
// An object may reach this share of its visible extent behind what shows of it.
static const double kHiddenDepth = 0.4;
// A floor is this many radii wide.
static const double kNarrowestFloor = 1.2;
// So many points must arrive, since a mask's errors may lie anywhere.
enum { LEAST_ARRIVALS = 3 };
// A piece touches another along at least this many pairs of cells.
enum { LEAST_CONTACT = 4 };
// It is attached to scenery that it touches along this share of its boundary.
static const double kAttached = 0.2;
// What touches nothing is an object in mid-air only if it has this many cells, and readings along
// this share of its boundary. Otherwise it is more likely a glimpse of the scenery.
enum { LARGEST_SCRAP = 150 };
static const double kLeastOutlined = 0.6;
// A glimpse that fails in the simulation goes to the scenery only under this share of the objects.
static const double kSmallShare = 0.1;

// What no mask vouches for must stand on a floor of some width. On a rim or a wall, it is likelier
// a part of that.
static bool is_floor(const Survey* survey, const Slab* slab) {
  const Box box = polygon_rectangle(slab->outline).box;
  return !is_steep(slab->frame.linear.z, survey->up) &&
         lesser(box.high.x - box.low.x, box.high.y - box.low.y) > kNarrowestFloor * survey->radius;
}

static bool meets_scenery(const Survey* survey, const Surroundings* around, Vec3 p) {
  const double near = kArrived * survey->noise;
  for (Slab* slab = around->slabs.items; slab < around->slabs.items + around->slabs.count; slab++) {
    const Slabs one = {slab, 1, 1};
    if (slabs_height(one, p) >= near) continue;
    // Of a wall, only the top carries anything.
    const Vec3 above = add_scaled(p, survey->up, 2 * kStep * survey->noise);
    if (survey->are_found
            ? is_floor(survey, slab)
            : !is_steep(slab->frame.linear.z, survey->up) || slabs_height(one, above) > 2 * near)
      return true;
  }
  for (int i = 0; i < around->hulls.count && !survey->are_found; i++)
    if (union_contains(around->hulls.items[i].items, around->hulls.items[i].count, -1, p, 0))
      return true;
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

static bool enough_arrive(const Survey* survey, const Surroundings* around, int object,
                          Points points, double farthest) {
  const int needed = imin(LEAST_ARRIVALS, points.count / 10 + 1);
  int arrivals = 0;
  for (int i = 0; i < points.count && arrivals < needed; i++)
    arrivals += finds_carrier(survey, around, object, points.items[i], farthest);
  return arrivals == needed;
}

static bool finds_carriers(const Survey* survey, const Surroundings* around, int object,
                           double farthest) {
  const Points points = survey->objects[object];
  return enough_arrive(survey, around, object, points,
                       is_flat_on_wall(survey, around->slabs, points) ? kWallDrop : farthest);
}

// The points, moved level and away from the camera, as far as that leaves them hidden.
static Points hidden_behind(const Survey* survey, Points points, double share) {
  const double depth = share * box_diagonal(box_around(points.items, points.count));
  Points behind = {0};
  for (int i = 0; i < points.count; i++) {
    const Vec3 ray = normalize(sub(points.items[i], survey->maps.items->camera.pose.offset)),
               p = add_scaled(points.items[i], reject(ray, survey->up), depth);
    if (!maps_see_past(survey->maps, p, kPast)) PUSH(survey->arena, behind, p);
  }
  return behind;
}

bool object_can_stand(const Survey* survey, const Surroundings* around, int object) {
  if (finds_carriers(survey, around, object, kLongestDrop)) return true;
  // All that shows of a box may overhang the front of its shelf.
  const Points points = survey->objects[object];
  return !is_flat_on_wall(survey, around->slabs, points) &&
         enough_arrive(survey, around, object, hidden_behind(survey, points, kHiddenDepth),
                       kLongestDrop);
}

// What is around an object in the images.
typedef struct {
  int cells, boundary;
  double share;   // of all objects' cells
  int outlined;   // pairs of cells along the boundary that have a reading on both sides
  int* contacts;  // per label, from LABEL_IGNORED up: those where the surface continues
} Outline;

static Outline* outlines_find(const Survey* survey) {
  Outline* outlines = NEW(survey->arena, Outline, survey->object_count);
  for (int b = 0; b < survey->object_count; b++)
    outlines[b].contacts =
        NEW(survey->arena, int, survey->object_count - LABEL_IGNORED) - LABEL_IGNORED;
  for (const DepthMap* map = survey->maps.items; map < survey->maps.items + survey->maps.count;
       map++) {
    for (int c = 0; c < map->count; c++) {
      const Cell* cell = &map->cells[c];
      if (cell->label < 0 || cell->depth == 0) continue;
      Outline* own = &outlines[cell->label];
      own->cells++;
      for (int way = 0; way < 4; way++) {
        const int next = cell_next_reading(map, c, way);
        if (next != NO_CELL && map->cells[next].label == cell->label) continue;
        own->boundary++;
        own->outlined += next != NO_CELL;
        if (next != NO_CELL && cells_are_continuous(map, cell, &map->cells[next]))
          own->contacts[map->cells[next].label]++;
      }
    }
  }
  int total = 1;
  for (int b = 0; b < survey->object_count; b++) total += outlines[b].cells;
  for (int b = 0; b < survey->object_count; b++)
    outlines[b].share = (double)outlines[b].cells / total;
  return outlines;
}

// The object that it touches most, or -1.
static int closest_neighbor(const Survey* survey, const Outline* own) {
  int best = 0;
  for (int label = 1; label < survey->object_count; label++)
    if (own->contacts[label] > own->contacts[best]) best = label;
  return own->contacts[best] >= LEAST_CONTACT ? best : -1;
}

static bool is_part_of_slabs(const Survey* survey, Slabs slabs, Points points) {
  int inside = 0;
  for (int i = 0; i < points.count; i++)
    inside += slabs_height(slabs, points.items[i]) < kOnWall * survey->noise;
  return inside > kFlatShare * points.count;
}

static int owner_of(const Survey* survey, const Surroundings* around, int object,
                    const Outline* own, bool has_failed) {
  const Points points = survey->objects[object];
  if (is_part_of_slabs(survey, around->slabs, points)) return LABEL_BACKGROUND;
  const int neighbor = closest_neighbor(survey, own), on_scenery = own->contacts[LABEL_BACKGROUND];
  // What is attached to the scenery needs no long, hidden body to stay where it is.
  const double size = box_diagonal(box_around(points.items, points.count)) / survey->noise;
  const bool is_attached = neighbor < 0 && on_scenery > kAttached * own->boundary;
  const bool is_clear =
      own->cells >= LARGEST_SCRAP && own->outlined >= kLeastOutlined * own->boundary;
  if (finds_carriers(survey, around, object,
                     is_attached ? lesser(size, kLongestDrop) : kLongestDrop)) {
    if (!has_failed) return object;
    // If it fails with a carrier and no neighbour, that is a result to report, unless it is a
    // scrap.
    const bool is_scrap = own->cells < LARGEST_SCRAP || (!is_clear && own->share < kSmallShare);
    return neighbor >= 0 ? neighbor : is_scrap ? LABEL_BACKGROUND : object;
  }
  if (neighbor >= 0 && own->contacts[neighbor] >= on_scenery) return neighbor;
  return is_clear && on_scenery < LEAST_CONTACT ? object : LABEL_BACKGROUND;
}

const int* standing_relabel(const Survey* survey, const Surroundings* around,
                            const bool* has_failed) {
  const Outline* outlines = outlines_find(survey);
  int* labels = NEW(survey->arena, int, survey->object_count);
  bool any = false;
  for (int b = 0; b < survey->object_count; b++)
    labels[b] = owner_of(survey, around, b, &outlines[b], has_failed && has_failed[b]);
  for (int b = 0; b < survey->object_count; b++) {
    // An object does not follow a neighbour that leaves too, be it to the scenery or in a circle.
    if (labels[b] >= 0 && labels[labels[b]] != labels[b]) labels[b] = b;
    any |= labels[b] != b;
  }
  return any ? labels : NULL;
}
