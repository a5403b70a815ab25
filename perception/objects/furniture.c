// A plane is furniture if it is too large for an object, or runs out of the image. The walls and
// the floor of a bin may be smaller than a large box, so they are known by how they meet: two walls
// both end at a hollow corner, and a floor lies behind all that is around it.
#include "perception/objects/furniture.h"

#include "core/groups.h"

// A connected patch of a plane is furniture if it runs along this share of the image's border. So
// is the largest plane, if it has this share of the readings.
static const double kLongBorder = 0.13, kLargestShare = 0.15;
// A wall is at least this share as long as the longest object.
static const double kShortestWall = 0.42;
// Two planes meet in a corner if they come this near to it [noise], at an angle with at most this
// cosine, and if under this share of either lies this far behind the other [noise].
static const double kCornerGap = 10, kCornerCosine = 0.65, kBeyondShare = 0.02, kBeyond = 7;
// A plane amid missing depth is a beam if it has this share of that length, and this many widths.
// It is the back of a dark shelf if it is as long as a wall, and behind all else.
static const double kShortestBeam = 0.6, kSlender = 4;
// Walls of one piece of furniture differ in hue by less than this.
static const double kSameHue = 0.1;
// A plane of this many cells whose hue is three times as near may be a wall that is mostly hidden.
enum { LEAST_ALIKE_CELLS = 200 };
// A floor stands before its neighbours along less than this share of its boundary.
static const double kMostProud = 0.12;
// A neighbour is looked for this many cells beyond the boundary.
enum { BEYOND_CELLS = 4 };

typedef struct {
  double length, width;  // of its largest connected patch
  Vec3 color;
  int border;           // cells at the edge of the image
  int boundary, proud;  // cells at its own edge, and those with something behind the plane beyond
  int outline;          // as `boundary`, with those that have no reading beyond
} Traits;

// The length and the width of its largest patch, as x and y.
static Vec3 patch_size(Arena* arena, const DepthMap* map, const Flat* flat, int* groups) {
  const int step = sample_stride(flat->cells.count, 1000);
  int *sizes = NEW(arena, int, map->count), largest = 0;
  for (int i = 0; i < flat->cells.count; i++) {
    const int group = group_of(groups, (int)(flat->cells.items[i] - map->cells));
    if (++sizes[group] > sizes[largest]) largest = group;
  }
  Points points = {0};
  for (int i = 0; i < flat->cells.count; i += step) {
    const int group = group_of(groups, (int)(flat->cells.items[i] - map->cells));
    if (group == largest) PUSH(arena, points, flat->cells.items[i]->point);
  }
  if (points.count < 3) return vec3(0, 0, 0);
  const Affine frame = principal_frame(points.items, points.count);
  const Box box = box_around_posed(points.items, points.count, affine_inverse(frame));
  return sub(box.high, box.low);
}

// Joins the cells of a plane that are neighbours, or that only something in front of them parts.
static int* find_patches(Arena* arena, const DepthMap* map, Flats flats) {
  int* groups = groups_create(arena, map->count);
  for (int c = 0; c < map->count; c++) {
    const int f = map->cells[c].plane;
    for (int way = 0; way < 2 && f != NO_PLANE; way++) {
      for (int steps = 1, next; (next = cell_toward(map, c, way, steps)) != NO_CELL; steps++) {
        const Cell* cell = &map->cells[next];
        if (cell->plane == f &&
            (steps == 1 || hue_distance(cell->color, map->cells[c].color) < kSameHue))
          groups_join(groups, c, next);
        if (cell->plane == f ||
            (cell->depth > 0 ? height_above(flats.items[f].plane, cell->point) < cell->noise
                             : steps > map->camera.width / 8))
          break;
      }
    }
  }
  return groups;
}

static Traits measure(Arena* arena, const DepthMap* map, Flats flats, int f, int* patches) {
  const Flat* flat = &flats.items[f];
  Traits traits = {.color = flat_color(flat)};
  const Arena mark = *arena;
  const Vec3 size = patch_size(arena, map, flat, patches);
  traits.length = size.x;
  traits.width = size.y;
  arena_rewind(arena, mark);
  for (int i = 0; i < flat->cells.count; i++) {
    const int c = (int)(flat->cells.items[i] - map->cells);
    for (int way = 0; way < 4; way++) {
      const int next = cell_toward(map, c, way, 1);
      if (next != NO_CELL && map->cells[next].plane == f) continue;
      const int near = cell_next_reading(map, c, way), far = cell_toward(map, c, way, BEYOND_CELLS);
      traits.border += far == NO_CELL && near == NO_CELL;
      traits.outline += far == NO_CELL || map->cells[far].plane != f;
      if (far == NO_CELL || map->cells[far].depth == 0 || map->cells[far].plane == f) continue;
      const Cell* beyond = &map->cells[far];
      traits.boundary++;
      traits.proud += height_above(flat->plane, beyond->point) < -2.5 * beyond->noise;
    }
  }
  return traits;
}

static bool lies_before(const Flat* flat, Plane plane) {
  int behind = 0, count = 0;
  for (int i = 0; i < flat->cells.count; i += sample_stride(flat->cells.count, 300), count++)
    behind +=
        height_above(plane, flat->cells.items[i]->point) < -kBeyond * flat->cells.items[i]->noise;
  return behind <= kBeyondShare * count;
}

static bool come_near(const Flat* a, const Flat* b) {
  for (int i = 0; i < a->cells.count; i += sample_stride(a->cells.count, 300)) {
    const Cell* cell = a->cells.items[i];
    if (fabs(height_above(b->plane, cell->point)) > kCornerGap * cell->noise) continue;
    for (int j = 0; j < b->cells.count; j += sample_stride(b->cells.count, 300))
      if (distance(cell->point, b->cells.items[j]->point) < 2 * kCornerGap * cell->noise)
        return true;
  }
  return false;
}

// Whether plane `a` is seen from the inside of `b`'s corner, or with `or_outside` from either side.
static bool form_corner(Flats flats, const Traits* traits, int a, int b, bool or_outside) {
  const Flat *p = &flats.items[a], *q = &flats.items[b];
  return fabs(dot(p->plane.normal, q->plane.normal)) < kCornerCosine &&
         hue_distance(traits[a].color, traits[b].color) < kSameHue && lies_before(p, q->plane) &&
         (lies_before(q, p->plane) || (or_outside && lies_before(q, plane_flip(p->plane)))) &&
         come_near(p, q);
}

// Whether plane `a` is furniture by how it meets plane `b`.
static bool meets_as_furniture(const DepthMap* map, Flats flats, const Traits* traits,
                               const bool* is_furniture, int a, int b) {
  const double shortest = kShortestWall * kLongestObject;
  const bool is_wall = traits[a].length > shortest;
  if (!is_furniture[b])
    return is_wall && traits[b].length > shortest && form_corner(flats, traits, a, b, false);
  const bool is_floor = traits[a].proud < kMostProud * traits[a].boundary;
  const bool is_alike = map->view->color && b > 0 &&
                        flats.items[a].cells.count > LEAST_ALIKE_CELLS &&
                        hue_distance(traits[a].color, traits[b].color) < kSameHue / 3;
  return (is_wall || is_floor || is_alike) && form_corner(flats, traits, a, b, is_wall && b > 0);
}

static bool is_large(const DepthMap* map, const Flat* flat, const Traits* traits, bool is_largest) {
  // A long box or a keyboard stands before all that is around it.
  const bool is_proud = traits->proud > 0.7 * traits->boundary && !is_largest && !flat->is_strip &&
                        flat->cells.count * square(cell_width(map, flat->cells.items[0])) >
                            0.3 * traits->length * traits->width;
  const bool is_beam =
      traits->length > kShortestBeam * kLongestObject && traits->length > kSlender * traits->width;
  const bool is_back = traits->length > kShortestWall * kLongestObject &&
                       traits->proud < kMostProud * traits->boundary;
  return traits->length > (is_proud ? 2 : 1) * kLongestObject ||
         (traits->boundary < traits->outline / 2 && (is_beam || is_back)) ||
         traits->border > kLongBorder * 2 * (map->camera.width + map->camera.height);
}

bool* furniture_find(Arena* arena, const DepthMap* map, Flats flats) {
  bool* is_furniture = NEW(arena, bool, flats.count);
  Traits* traits = NEW(arena, Traits, flats.count);
  int *patches = find_patches(arena, map, flats), readings = 0;
  for (int c = 0; c < map->count; c++) readings += map->cells[c].depth > 0;
  for (int f = 0; f < flats.count; f++) {
    traits[f] = measure(arena, map, flats, f, patches);
    is_furniture[f] = is_large(map, &flats.items[f], &traits[f], f == 0) ||
                      (f == 0 && flats.items[f].cells.count > kLargestShare * readings &&
                       traits[f].proud < 0.5 * traits[f].boundary);
  }
  for (int pass = 0; pass < 2; pass++) {
    for (int a = 0; a < flats.count; a++) {
      for (int b = 0; b < flats.count && !is_furniture[a]; b++)
        is_furniture[a] = meets_as_furniture(map, flats, traits, is_furniture, a, b);
    }
  }
  return is_furniture;
}
