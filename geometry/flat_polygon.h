// Convex polygons in the plane z = 0, counter-clockwise.
#ifndef ATREST_GEOMETRY_FLAT_POLYGON_H_
#define ATREST_GEOMETRY_FLAT_POLYGON_H_

#include "core/arena.h"
#include "geometry/vec.h"

typedef struct {
  Vec3* corners;
  int count;  ///< under 3 if it has no area
} Polygon;

/// The convex hull of the points, whose z is ignored. Corners that stand out by less than
/// `tolerance` are dropped, and more if over `most` would be left.
Polygon polygon_around(Arena* arena, const Vec3* points, int count, double tolerance, int most);

/// The part on or below an upright plane.
Polygon polygon_cut(Arena* arena, Polygon polygon, Plane plane);

/// The upright plane through the edge that starts at `corner`, facing out.
Plane polygon_edge(Polygon polygon, int corner);

/// The largest height of `p` above an edge: minus its depth inside.
double polygon_height(Polygon polygon, Vec3 p);

/// The point of the boundary that is nearest to `p`.
Vec3 polygon_nearest(Polygon polygon, Vec3 p);

/// The rectangle of least area around it.
typedef struct {
  Mat3 turn;  ///< about z
  Box box;    ///< in the turned frame
} Rectangle;

Rectangle polygon_rectangle(Polygon polygon);

Polygon rectangle_polygon(Arena* arena, Rectangle rectangle);

static inline double rectangle_area(Rectangle rectangle) {
  const Vec3 size = sub(rectangle.box.high, rectangle.box.low);
  return size.x * size.y;
}

#endif  // ATREST_GEOMETRY_FLAT_POLYGON_H_
