// What the steps of perception share once the objects are known. All is in the user's world.
#ifndef ATREST_PERCEPTION_SURVEY_H_
#define ATREST_PERCEPTION_SURVEY_H_

#include "perception/perception.h"
#include "perception/surfaces/planes.h"

typedef struct {
  Arena* arena;  ///< for all that does not outlive perception
  const Frames* frames;
  PerceptionOptions options;
  DepthMaps maps;
  Flats flats;
  Points* objects;  ///< per object, a sample of its points without those far from the rest
  int object_count;
  bool are_found;        ///< no mask vouches for the objects, so some may be parts of the scenery
  double noise, radius;  ///< as in the Observation
  double reach;          ///< m; what is this near to an object is modelled in detail
  Vec3 up;
} Survey;

/// Finds the planes among the maps' background, and each cell's distance from the objects.
Survey survey_create(Arena* arena, const Frames* frames, PerceptionOptions options, DepthMaps maps,
                     const Observation* observation);

/// How many of a plane's cells lie within `reach` of an object.
int flat_cells_near(const Flat* flat, double reach);

/// The area that was seen of a plane within `reach` of an object, across the line of sight, in
/// square radii.
double flat_area_near(const Survey* survey, const Flat* flat, double reach);

/// The height above a plane under which a `share` of the points lie.
double points_height(Points points, Plane plane, double share);

/// Whether things could lie on a surface with this normal.
static inline bool is_level(Vec3 normal, Vec3 up) {
  return dot(normal, up) > cos(radians(15));
}

static inline bool is_steep(Vec3 normal, Vec3 up) {
  return fabs(dot(normal, up)) < sin(radians(30));
}

void perception_warn(PerceptionOptions options, const char* message);

#endif  // ATREST_PERCEPTION_SURVEY_H_
