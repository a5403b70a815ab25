// The evidence of the cameras: points on each surface, and space that is empty.
#ifndef ATREST_SOLVER_OBJECTIVE_VISIBILITY_H_
#define ATREST_SOLVER_OBJECTIVE_VISIBILITY_H_

#include "core/arena.h"
#include "scene/observation.h"

typedef struct {
  Camera camera;  ///< in the model's frame
  float* empty;   ///< per pixel, the depth up to which space is empty; 0 if unknown
  const int16_t* label;
} VisibilityView;

typedef struct {
  VisibilityView* views;
  int count;
  double noise;  ///< m; the observation's
} Visibility;

Visibility visibility_build(Arena* arena, const Observation* observation);

/// The depth up to which space is empty at a pixel; 0 if it is unknown or outside the image.
double empty_depth(const VisibilityView* view, int u, int v);

/// Whether a camera saw past `p`, by more than `margin` times the noise.
bool is_seen_empty(const Visibility* visibility, Vec3 p, double margin);

/// The same, but also true where `p` projects onto a background pixel without a reading.
bool is_empty_or_unread(const Visibility* visibility, Vec3 p, double margin);

/// Whether `p` is behind `object` in any view.
bool is_behind_object(const Visibility* visibility, Vec3 p, int object);

/// The object, other than `object`, just behind whose surface `p` lies, and so within it; or -1.
int other_object_at(const Visibility* visibility, Vec3 p, int object);

/// If a camera saw past `p`: the shortest move to a place that this camera could not see.
bool free_space_exit(const Visibility* visibility, Vec3 p, Vec3* move);

/// The length of that move; 0 if no camera saw past `p`.
double free_space_depth(const Visibility* visibility, Vec3 p);

/// The longest stretch of one of the hull's edges that lies over `depth` in empty space, among the
/// edges that are longer than `shortest`. Both are multiples of the noise.
double longest_stray_edge(const Visibility* visibility, const Hull* hull, double shortest,
                          double depth);

/// A sample of a cloud, in the model's frame, without its flying pixels.
SeenPoints seen_points(Arena* arena, Arena* scratch, const Cloud* cloud,
                       const Visibility* visibility, Affine world_to_model);

/// Averages the normals over wider patches, which lowers their noise and blurs edges.
void smooth_normals(Arena* scratch, SeenPoints points);

#endif  // ATREST_SOLVER_OBJECTIVE_VISIBILITY_H_
