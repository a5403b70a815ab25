// Starts from the rectangle around what was seen and what is wanted, and cuts that by half-planes:
// at each plane that the face ends on, along each seen edge that has empty space beyond it, and
// then before the nearest blocker that is left, again and again. No cut enters what was seen.
#include "core/statistics.h"
#include "geometry/polygon.h"
#include "perception/scenery/face.h"

enum { MOST_CORNERS = 24, FINAL_CORNERS = 16, MOST_CUTS = 40, NEIGHBOR_SAMPLES = 200 };
// Planes meet in a sure line if their angle is at least this.
static const double kLeastCrease = 25 * M_PI / 180;
// A face ends on another plane if no corner of it lies this far beyond their line [noise], and if
// that plane runs along this share of its width.
static const double kOvershoot = 5, kSharedWidth = 0.4;
// It then reaches this far into a plane that it stands before, and stays this far short of the face
// of one that it lies behind [noise].
static const double kSeal = 1.5, kSetback = 0.3;
// Two walls form a corner if one ends this near to the plane of the other [noise].
static const double kCornerGap = 20;
// A seen edge is the face's true edge if its rim was seen along it, or if blockers lie within this
// many cells beyond it. That must hold for so many of its stretches.
static const double kTrueEdge = 5;
enum { STRETCHES = 12, LEAST_ENDED = 7 };
// A cut stays this many cells before a blocker, which is a cell whose neighbours are empty too.
static const double kBeforeBlocker = 1.5;
// A cut along a side is preferred unless another leaves this many times as much.
static const double kSquareBonus = 1.1;

static void extent_along(const Vec3* points, int count, Vec3 direction, double range[2]) {
  range[0] = dot(points[farthest_along(points, count, neg(direction))], direction);
  range[1] = dot(points[farthest_along(points, count, direction)], direction);
}

// Whether the face ends on the other plane. `line` is then the cut.
static bool ends_on(const Survey* survey, const Face* face, Polygon seen, const Flat* other,
                    Plane* line) {
  const Affine to_face = affine_inverse(face->frame);
  const Plane plane = plane_transform(to_face, other->plane);
  const double sine = hypot(plane.normal.x, plane.normal.y);
  if (sine < sin(kLeastCrease)) return false;
  *line = (Plane){{plane.normal.x / sine, plane.normal.y / sine, 0}, plane.offset / sine};
  double across[2], own[2], shared[2];
  extent_along(seen.corners, seen.count, line->normal, across);
  const bool is_before = across[0] + across[1] + 2 * line->offset > 0;
  if ((is_before ? -(across[0] + line->offset) : across[1] + line->offset) >
      kOvershoot * face->noise)
    return false;

  Vec3 near[2 * NEIGHBOR_SAMPLES + 1];
  int count = 0;
  for (int i = 0; i < other->cells.count;
       i += sample_stride(other->cells.count, NEIGHBOR_SAMPLES)) {
    const Vec3 p = transform(to_face, other->cells.items[i]->point);
    if (fabs(p.z) < survey->reach) near[count++] = p;
  }
  if (!count) return false;
  const Vec3 along = {-line->normal.y, line->normal.x, 0};
  extent_along(seen.corners, seen.count, along, own);
  extent_along(near, count, along, shared);
  if (is_before) *line = plane_flip(*line);
  line->offset += (is_before ? -kSeal : kSetback) * face->noise;
  return lesser(own[1], shared[1]) - greater(own[0], shared[0]) > kSharedWidth * (own[1] - own[0]);
}

typedef struct {
  Vec3 point, nearest;  // the second is on the seen polygon
  bool is_empty;
} Blocker;

typedef LIST(Blocker) Blockers;

static Blockers blockers_between(Arena* arena, const Face* face, Polygon seen, Polygon grown) {
  const Box box = box_around(grown.corners, grown.count);
  Blockers blockers = {0};
  for (int i = 0; i < face->empty.count + face->doubtful.count; i++) {
    const Vec3 p =
        i < face->empty.count ? face->empty.items[i] : face->doubtful.items[i - face->empty.count];
    if (box_distance2(box, p) == 0 && polygon_height(grown, p) < 0 && polygon_height(seen, p) > 0)
      PUSH(arena, blockers, (Blocker){p, polygon_nearest(seen, p), i < face->empty.count});
  }
  return blockers;
}

static void cut(Arena* arena, Plane line, Polygon* grown, Blockers* blockers) {
  *grown = polygon_cut(arena, *grown, line);
  int kept = 0;
  for (int i = 0; i < blockers->count; i++)
    if (height_above(line, blockers->items[i].point) < -1e-9)
      blockers->items[kept++] = blockers->items[i];
  blockers->count = kept;
}

// Counts a point for the stretch of an edge that it lies beside.
static void count_beside(Vec3 from, Vec3 to, Vec3 p, int* counts) {
  const double share = dot(sub(p, from), sub(to, from)) / distance2(from, to);
  if (share >= 0 && share < 1) counts[(int)(share * STRETCHES)]++;
}

static bool is_true_edge(const Face* face, Polygon seen, int corner, Blockers blockers) {
  const Plane edge = polygon_edge(seen, corner);
  const Vec3 from = seen.corners[corner], to = seen.corners[(corner + 1) % seen.count];
  int counts[STRETCHES] = {0}, ended = 0;
  for (const Blocker* b = blockers.items; b < blockers.items + blockers.count; b++) {
    const double height = height_above(edge, b->point);
    if (b->is_empty && height > 0 && height < kTrueEdge * face->cell)
      count_beside(from, to, b->point, counts);
  }
  for (const Vec3* p = face->rim.items; p < face->rim.items + face->rim.count; p++)
    if (fabs(height_above(edge, *p)) < face->cell) count_beside(from, to, *p, counts);
  for (int k = 0; k < STRETCHES; k++) ended += counts[k] > 0;
  return ended >= LEAST_ENDED;
}

// The longest edges come first, since their directions are the surest. Returns whether any is true.
static bool cut_at_true_edges(Arena* arena, const Face* face, Polygon seen, Polygon* grown,
                              Blockers* blockers) {
  double* keys = NEW(arena, double, seen.count);
  for (int i = 0; i < seen.count; i++)
    keys[i] = -distance(seen.corners[i], seen.corners[(i + 1) % seen.count]);
  const int* order = ascending_order(arena, keys, seen.count);
  bool any = false;
  for (int k = 0; k < seen.count; k++) {
    if (!is_true_edge(face, seen, order[k], *blockers)) continue;
    cut(arena, polygon_edge(seen, order[k]), grown, blockers);
    any = true;
  }
  return any;
}

// Of the cuts before a blocker, the one that leaves the most: across the way to it, or along a side
// of the face's rectangle.
static Plane gentlest_cut(Arena* arena, const Face* face, Polygon seen, Polygon grown, Mat3 turn,
                          Blocker blocker) {
  Plane best = {0};
  double most = -1;
  for (int k = 0; k < 5; k++) {
    const Vec3 normal = k == 4 ? normalize(sub(blocker.point, blocker.nearest))
                               : scale(column(turn, k % 2), k < 2 ? 1 : -1);
    const double own = dot(seen.corners[farthest_along(seen.corners, seen.count, normal)], normal),
                 room = dot(blocker.point, normal) - own;
    if (room < 1e-6 && k < 4) continue;
    const Plane line = {normal, -own - greater(0, room - kBeforeBlocker * face->cell)};
    const Polygon kept = polygon_cut(arena, grown, line);
    const double area = polygon_area(kept.corners, kept.count) * (k < 4 ? kSquareBonus : 1);
    if (area <= most) continue;
    most = area;
    best = line;
  }
  return best;
}

// Whether the face is a wall, and `line` is upright in it.
static bool is_corner(const Survey* survey, const Face* face, Plane line) {
  return is_steep(face->frame.linear.z, survey->up) &&
         is_steep(mat_apply(face->frame.linear, line.normal), survey->up);
}

// A wall that is seen at a grazing angle may show only a part of its length. Adds to `corners` the
// place where it would meet the wall at `line`, if that one comes up to its plane.
static void want_corner(const Survey* survey, const Face* face, Polygon seen, const Flat* other,
                        Plane line, Points* corners) {
  const Vec3 end = seen.corners[farthest_along(seen.corners, seen.count, line.normal)];
  const double gap = -height_above(line, end);
  if (!is_corner(survey, face, line) || gap > kWallGrowth * survey->reach) return;
  const Plane plane = plane_through(face->frame.offset, face->frame.linear.z);
  double before = 0, behind = 0, nearest = INFINITY;
  for (int i = 0; i < other->cells.count; i++) {
    const double height = height_above(plane, other->cells.items[i]->point);
    before = greater(before, height);
    behind = greater(behind, -height);
    nearest = lesser(nearest, fabs(height));
  }
  // One that goes on to both sides may as well stand apart.
  if (greater(nearest, lesser(before, behind)) < kCornerGap * face->noise)
    PUSH(survey->arena, *corners, add_scaled(end, line.normal, gap));
}

// Beside `line`, only space that was seen empty is to stop the face.
static void open_toward(const Survey* survey, Plane line, Blockers* blockers) {
  int kept = 0;
  for (const Blocker* b = blockers->items; b < blockers->items + blockers->count; b++)
    if (b->is_empty || height_above(line, b->point) < -survey->radius) blockers->items[kept++] = *b;
  blockers->count = kept;
}

Polygon face_extend(const Survey* survey, const Face* face, Polygon seen) {
  Arena* arena = survey->arena;
  Plane* lines = NEW(arena, Plane, survey->flats.count);
  int count = 0;
  Points corners = {0};
  for (int f = 0; f < survey->flats.count && count < MOST_CORNERS; f++) {
    const Flat* other = &survey->flats.items[f];
    if (f != face->flat && ends_on(survey, face, seen, other, &lines[count]))
      want_corner(survey, face, seen, other, lines[count++], &corners);
  }
  // Furniture is mostly square, so the line to the largest neighbour gives the directions of its
  // sides.
  Rectangle goal = polygon_rectangle(seen);
  if (count)
    goal.turn = (Mat3){lines[0].normal, {-lines[0].normal.y, lines[0].normal.x, 0}, {0, 0, 1}};
  const Affine to_goal = {transpose(goal.turn), {0, 0, 0}};
  goal.box = box_join(box_around_posed(seen.corners, seen.count, to_goal),
                      box_around_posed(face->wanted.items, face->wanted.count, to_goal));
  goal.box = box_join(goal.box, box_around_posed(corners.items, corners.count, to_goal));
  Polygon grown = rectangle_polygon(arena, goal);
  for (int i = 0; i < count; i++) grown = polygon_cut(arena, grown, lines[i]);

  Blockers blockers = blockers_between(arena, face, seen, grown);
  const bool has_rim = cut_at_true_edges(arena, face, seen, &grown, &blockers);
  // A floor goes on to its walls, and a wall's rim to its corners, also under whatever leans there.
  for (int i = 0; i < count; i++) {
    if (is_level(face->frame.linear.z, survey->up) ||
        (has_rim && is_corner(survey, face, lines[i])))
      open_toward(survey, lines[i], &blockers);
  }
  for (int cuts = 0; blockers.count; cuts++) {
    if (cuts == MOST_CUTS) return seen;
    const Blocker* next = blockers.items;
    for (const Blocker* b = next; b < blockers.items + blockers.count; b++)
      if (distance2(b->point, b->nearest) < distance2(next->point, next->nearest)) next = b;
    cut(arena, gentlest_cut(arena, face, seen, grown, goal.turn, *next), &grown, &blockers);
  }
  grown = polygon_around(arena, grown.corners, grown.count, face->noise / 2, FINAL_CORNERS);
  return grown.count < 3 ? seen : grown;
}
