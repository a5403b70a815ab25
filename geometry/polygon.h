// Convex polygons in space, and cutting them by planes.
#ifndef ATREST_GEOMETRY_POLYGON_H_
#define ATREST_GEOMETRY_POLYGON_H_

#include "geometry/vec.h"

/// Room for any polygon here: a cut adds one corner at most.
enum { POLYGON_MAX_CORNERS = 160 };

/// Writes the part of a convex polygon on or below `plane` to `kept`, which has room for
/// POLYGON_MAX_CORNERS and is not `corners`. Returns its number of corners.
int polygon_clip(const Vec3* corners, int count, Plane plane, Vec3* kept);

/// Cuts a polygon, in place, by each plane in turn. Returns its number of corners; 0 if it is gone.
int polygon_clip_all(Vec3 corners[POLYGON_MAX_CORNERS], int count, const Plane* planes,
                     int plane_count);

double polygon_area(const Vec3* corners, int count);

#endif  // ATREST_GEOMETRY_POLYGON_H_
