#include "geometry/flat_polygon.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/polygon.h"

static int left_to_right(const void* a, const void* b) {
  const Vec3 *p = a, *q = b;
  return p->x != q->x ? (p->x > q->x) - (p->x < q->x) : (p->y > q->y) - (p->y < q->y);
}

static double left_turn(Vec3 a, Vec3 b, Vec3 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// The points that may be corners: those outside the octagon of the extreme ones.
static int outer_points(const Vec3* points, int count, Vec3* kept) {
  static const double kWays[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                     {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
  Vec3 extremes[8];
  for (int k = 0; k < 8; k++) {
    extremes[k] = points[0];
    for (int i = 1; i < count; i++) {
      if (dot(sub(points[i], extremes[k]), vec3(kWays[k][0], kWays[k][1], 0)) > 0)
        extremes[k] = points[i];
    }
  }
  int total = 0;
  for (int i = 0; i < count; i++) {
    bool is_outer = false;
    for (int k = 0; k < 8 && !is_outer; k++) {
      is_outer = left_turn(extremes[k], extremes[(k + 1) % 8], points[i]) < 0 ||
                 (points[i].x == extremes[k].x && points[i].y == extremes[k].y);
    }
    if (is_outer) kept[total++] = vec3(points[i].x, points[i].y, 0);
  }
  return total;
}

static void drop_flat_corners(Polygon* polygon, double tolerance, int most) {
  while (polygon->count > 3) {
    int flattest = 0;
    double least = INFINITY;
    for (int i = 0, n = polygon->count; i < n; i++) {
      const Vec3 before = polygon->corners[(i + n - 1) % n], after = polygon->corners[(i + 1) % n];
      const double height = left_turn(before, polygon->corners[i], after) / distance(before, after);
      if (height >= least) continue;
      least = height;
      flattest = i;
    }
    if (least >= tolerance && polygon->count <= most) return;
    memmove(polygon->corners + flattest, polygon->corners + flattest + 1,
            (size_t)(--polygon->count - flattest) * sizeof(Vec3));
  }
}

// Andrew's monotone chain.
Polygon polygon_around(Arena* arena, const Vec3* points, int count, double tolerance, int most) {
  if (count < 3) return (Polygon){0};
  Vec3* sorted = NEW(arena, Vec3, count);
  count = outer_points(points, count, sorted);
  qsort(sorted, (size_t)count, sizeof(Vec3), left_to_right);
  Vec3* chain = NEW(arena, Vec3, 2 * count);
  int top = 0;
  for (int half = 0; half < 2; half++) {
    const int base = top;
    for (int i = 0; i < count; i++) {
      const Vec3 p = sorted[half ? count - 1 - i : i];
      while (top >= base + 2 && left_turn(chain[top - 2], chain[top - 1], p) <= 0) top--;
      chain[top++] = p;
    }
    top--;  // it starts the other half
  }
  Polygon polygon = {chain, top};
  drop_flat_corners(&polygon, tolerance, most);
  return polygon;
}

Polygon polygon_cut(Arena* arena, Polygon polygon, Plane plane) {
  Vec3 kept[POLYGON_MAX_CORNERS];
  const int count = polygon_clip(polygon.corners, polygon.count, plane, kept);
  return (Polygon){COPY(arena, Vec3, kept, count), count};
}

Plane polygon_edge(Polygon polygon, int corner) {
  const Vec3 along = sub(polygon.corners[(corner + 1) % polygon.count], polygon.corners[corner]);
  return plane_through(polygon.corners[corner], normalize(vec3(along.y, -along.x, 0)));
}

double polygon_height(Polygon polygon, Vec3 p) {
  double height = polygon.count ? -INFINITY : INFINITY;
  for (int i = 0, last = polygon.count - 1; i < polygon.count; last = i++) {
    const Vec3 a = polygon.corners[last], b = polygon.corners[i];
    if (distance2(a, b) > 0) height = greater(height, -left_turn(a, b, p) / distance(a, b));
  }
  return height;
}

Vec3 polygon_nearest(Polygon polygon, Vec3 p) {
  Vec3 best = polygon.corners[0];
  for (int i = 0, last = polygon.count - 1; i < polygon.count; last = i++) {
    const Vec3 a = polygon.corners[last], along = sub(polygon.corners[i], a);
    const Vec3 q = add_scaled(a, along, clamp(dot(sub(p, a), along) / norm2(along), 0, 1));
    if (distance2(q, p) < distance2(best, p)) best = q;
  }
  return best;
}

// One of its sides lies along an edge.
Rectangle polygon_rectangle(Polygon polygon) {
  Rectangle best = {mat_identity(), box_around(polygon.corners, polygon.count)};
  for (int i = 0; i < polygon.count; i++) {
    const Vec3 x = polygon_edge(polygon, i).normal;
    if (x.z != 0) continue;  // the edge has no length
    Rectangle own = {.turn = {x, {-x.y, x.x, 0}, {0, 0, 1}}};
    own.box =
        box_around_posed(polygon.corners, polygon.count, (Affine){transpose(own.turn), {0, 0, 0}});
    if (rectangle_area(own) < rectangle_area(best)) best = own;
  }
  return best;
}

Polygon rectangle_polygon(Arena* arena, Rectangle rectangle) {
  const Vec3 low = rectangle.box.low, high = rectangle.box.high;
  const Vec3 own[4] = {
      {low.x, low.y, 0}, {high.x, low.y, 0}, {high.x, high.y, 0}, {low.x, high.y, 0}};
  Polygon polygon = {NEW(arena, Vec3, 4), 4};
  for (int k = 0; k < 4; k++) polygon.corners[k] = mat_apply(rectangle.turn, own[k]);
  return polygon;
}
