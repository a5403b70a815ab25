// What the views tell about one plane: where it was seen, and where it cannot be.
#ifndef ATREST_PERCEPTION_SCENERY_FACE_H_
#define ATREST_PERCEPTION_SCENERY_FACE_H_

#include "geometry/flat_polygon.h"
#include "perception/survey.h"

/// Points are in `frame`, where the plane is z = 0 and its solid lies below.
typedef struct {
  Affine frame;
  int flat;      ///< index into the survey's flats, or NO_PLANE if no view shows it
  double noise;  ///< m
  double cell;   ///< m; the spacing of the points
  Points seen;
  Points empty;     ///< a camera saw through the plane here
  Points doubtful;  ///< it may not grow to here, though it may have been seen all around
  Points rim;       ///< its own side was seen here, so it ends within the noise of these
  Points wanted;    ///< under and behind the objects, where it should reach if it can
} Face;

/// `flat` may have no cells. `index` is its place among the survey's flats, or NO_PLANE.
Face face_create(const Survey* survey, const Flat* flat, int index);

/// How many of the points lie more than `depth` inside a polygon.
int count_inside(Polygon polygon, Points points, double depth);

typedef LIST(Polygon) Polygons;

/// Convex polygons that cover what was seen of the face and next to nothing that was seen empty.
Polygons face_split(const Survey* survey, const Face* face);

/// Extends one of those toward the wanted points, until it meets another plane or empty space.
Polygon face_extend(const Survey* survey, const Face* face, Polygon seen);

/// A wall may go on to a corner that is this many reaches beyond what was seen of it.
static const double kWallGrowth = 2;

#endif  // ATREST_PERCEPTION_SCENERY_FACE_H_
