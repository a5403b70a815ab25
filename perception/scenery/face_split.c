// The convex hull of what was seen of a plane may span empty space, as for the top of an L-shaped
// desk or for two boards at one height. Such a set is cut in two, along the line that leaves the
// least area, until each part's hull is clear.
#include "geometry/polygon.h"
#include "perception/scenery/face.h"

enum { MOST_CUTS = 4, DIRECTIONS = 8, PLACES = 5, MOST_CORNERS = 12, LEAST_POINTS = 25 };
// Empty space counts from this many cells inside a hull, since edges are ragged.
static const double kRagged = 1.5;
// A hull is clear if the empty points are fewer than this, plus this share of the cells that would
// fit into it. A perforated post is still one slab. After the last cut, the second share will do.
enum { FEW_POINTS = 4 };
static const double kEmptyShare = 0.01, kLastEmptyShare = 0.08;

static Polygon hull_of(Arena* arena, const Face* face, Points points) {
  return polygon_around(arena, points.items, points.count, face->noise, MOST_CORNERS);
}

static Points points_below(Arena* arena, Points points, Plane line) {
  Points kept = {NEW(arena, Vec3, points.count), 0, points.count};
  for (int i = 0; i < points.count; i++)
    if (height_above(line, points.items[i]) <= 0) kept.items[kept.count++] = points.items[i];
  return kept;
}

static double area_below(Arena* arena, const Face* face, Points points, Plane line) {
  const Arena mark = *arena;
  const Polygon hull = hull_of(arena, face, points_below(arena, points, line));
  const double area = polygon_area(hull.corners, hull.count);
  arena_rewind(arena, mark);
  return area;
}

// The cuts that are tried run through the empty points, or just past them.
static Plane best_cut(Arena* arena, const Face* face, Polygon hull, Points seen, Points empty) {
  const Mat3 turn = polygon_rectangle(hull).turn;
  Plane best = {0};
  double least = INFINITY;
  for (int k = 0; k < DIRECTIONS; k++) {
    const double angle = M_PI * k / DIRECTIONS;
    const Vec3 normal = mat_apply(turn, vec3(cos(angle), sin(angle), 0));
    for (int place = 0; place < PLACES; place++) {
      const Plane line = {normal,
                          -points_height(empty, (Plane){normal, 0}, place / (PLACES - 1.0))};
      const double area =
          area_below(arena, face, seen, line) + area_below(arena, face, seen, plane_flip(line));
      if (area >= least) continue;
      least = area;
      best = line;
    }
  }
  return best;
}

static void split(Arena* arena, const Face* face, Points seen, Points empty, int cuts_left,
                  Polygons* parts) {
  const Polygon hull = hull_of(arena, face, seen);
  if (seen.count < LEAST_POINTS || hull.count < 3) return;
  Points inside = {0};
  for (int i = 0; i < empty.count; i++)
    if (polygon_height(hull, empty.items[i]) < -kRagged * face->cell)
      PUSH(arena, inside, empty.items[i]);
  const double cells = polygon_area(hull.corners, hull.count) / square(face->cell);
  if (inside.count < FEW_POINTS + (cuts_left ? kEmptyShare : kLastEmptyShare) * cells) {
    PUSH(arena, *parts, hull);
    return;
  }
  if (!cuts_left) return;
  Plane line = best_cut(arena, face, hull, seen, inside);
  for (int side = 0; side < 2; side++, line = plane_flip(line)) {
    const Plane overlapping = {line.normal, line.offset - face->cell / 2};
    split(arena, face, points_below(arena, seen, overlapping), inside, cuts_left - 1, parts);
  }
}

Polygons face_split(const Survey* survey, const Face* face) {
  Polygons parts = {0};
  split(survey->arena, face, face->seen, face->empty, MOST_CUTS, &parts);
  return parts;
}
