// What the cameras say: points on each surface, and space that is empty.
#ifndef ATREST_SOLVER_OBJECTIVE_SIGHT_H_
#define ATREST_SOLVER_OBJECTIVE_SIGHT_H_

#include "core/arena.h"
#include "scene/observation.h"

typedef struct {
  Camera camera;  ///< in the model's frame
  float* empty;   ///< per pixel, the depth up to which space is empty; 0 if unknown
  const int16_t* label;
} SightView;

typedef struct {
  SightView* views;
  int count;
} Sight;

Sight sight_build(Arena* arena, const Observation* observation);

/// Whether a camera saw past `p`, by more than `margin`.
bool sight_is_empty(const Sight* sight, Vec3 p, double margin);

/// The same, or `p` is at a pixel of background without a reading: nothing says that it is hidden.
bool sight_is_clear(const Sight* sight, Vec3 p, double margin);

/// Whether `p` is behind `object` in any view.
bool sight_is_behind(const Sight* sight, Vec3 p, int object);

/// The object, other than `object`, just behind whose surface `p` lies, and so within it; or -1.
int sight_other_around(const Sight* sight, Vec3 p, int object);

/// If a camera saw past `p`: the shortest move to a place that this camera could not see.
bool sight_escape(const Sight* sight, Vec3 p, Vec3* move);

/// An observed point, smoothed over its neighbours.
typedef struct {
  Vec3 position;
  Vec3 normal;  ///< rough
  Vec3 toward;  ///< the direction to its camera
} SeenPoint;

typedef struct {
  SeenPoint* items;  ///< in an order in which every prefix is an even sample
  int count;
} SeenPoints;

/// A sample of a cloud, in the model's frame, without its flying pixels.
SeenPoints seen_points(Arena* arena, Arena* scratch, const Cloud* cloud, const Sight* sight,
                       Affine world_to_model);

/// Makes the normals surer and less sharp, from wider patches.
void steady_normals(Arena* scratch, SeenPoints points);

#endif  // ATREST_SOLVER_OBJECTIVE_SIGHT_H_
