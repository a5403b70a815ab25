// How badly a posed mesh explains what was seen of an object.
#ifndef ATREST_SOLVER_RECOGNITION_COST_H_
#define ATREST_SOLVER_RECOGNITION_COST_H_

#include "solver/recognition/sighting.h"
#include "solver/recognition/template.h"

/// One mesh against one object. A pose takes the mesh's frame to the model's, and is rigid.
typedef struct {
  const Sighting* sighting;
  const Template* shape;
  double noise;  ///< m; the observation's, or more for a rough mesh
  Vec3 light;    ///< the factors by which the scene's light changes a mesh's red, green and blue
} Pairing;

/// How closely a pose is looked at.
typedef struct {
  int points, samples;
  double blur;  ///< m; how far off the pose is allowed to be
} Scrutiny;

enum { MOST_SCRUTINISED_POINTS = 400 };

/// The sum of the mean losses of the points' distances and colours, of the share of the surface
/// that is in empty space, in scenery or in another object, and of a prior for smaller meshes. It
/// may stop early, with any cost of at least `bound`.
double pose_cost(const Pairing* pairing, Affine pose, Scrutiny scrutiny, double bound);

/// The loss between the colours of a point and a sample, under any plausible shading; 0 if either
/// has none.
double shaded_color_loss(const Pairing* pairing, int point, const TemplateSample* sample);

/// Per channel, the mean colour of the points over that of the mesh under them. False if either
/// has no colours, or if the mesh does not fit by its shape.
bool pose_light(const Pairing* pairing, Affine pose, Vec3* light);

static inline Affine rigid_inverse(Affine pose) {
  const Mat3 back = transpose(pose.linear);
  return (Affine){back, neg(mat_apply(back, pose.offset))};
}

/// The place on the mesh that a point would show; `back` is the inverse of the pose.
Footpoint point_on_mesh(const Pairing* pairing, Affine back, int point);

#endif  // ATREST_SOLVER_RECOGNITION_COST_H_
