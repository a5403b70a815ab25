// How badly a posed mesh explains what was seen of an object.
#ifndef ATREST_SOLVER_RECOGNITION_COST_H_
#define ATREST_SOLVER_RECOGNITION_COST_H_

#include "solver/recognition/sighting.h"
#include "solver/recognition/template.h"

/// How the colours in the views differ from those of the meshes.
typedef struct {
  Vec3 gains;    ///< of red, green and blue
  double slack;  ///< they differ this many times as much as usual beyond that
} Light;

/// One mesh against one object. A pose takes the mesh's frame to the model's, and is rigid.
typedef struct {
  const Sighting* sighting;
  const Template* shape;
  double noise;  ///< m; the observation's, with what distortion and a rough mesh add
  Light light;
  double seen_share;   ///< the area that was seen over that of the mesh, up to 1
  double prior;        ///< the part of the cost that no pose changes
  double color_limit;  ///< see limited_color_loss; 1 unless the shape speaks for itself
} Pairing;

Pairing pairing_create(const Sighting* sighting, const Template* shape, bool is_rough, Light light);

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

/// What a mean loss of colours counts for.
double limited_color_loss(const Pairing* pairing, double loss);

/// The colours under a pose.
typedef struct {
  Vec3 gains;   ///< per channel, the mean colour of the points over that of the mesh under them
  double loss;  ///< their mean, in the pairing's light
} ColorComparison;

/// False if the points or the mesh have no colours.
bool compare_colors(const Pairing* pairing, Affine pose, ColorComparison* comparison);

static inline Affine rigid_inverse(Affine pose) {
  const Mat3 back = transpose(pose.linear);
  return (Affine){back, neg(mat_apply(back, pose.offset))};
}

/// The place on the mesh that a point would show; `back` is the inverse of the pose.
Footpoint point_on_mesh(const Pairing* pairing, Affine back, int point, bool is_exact);

#endif  // ATREST_SOLVER_RECOGNITION_COST_H_
