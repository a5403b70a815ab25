// A shape that several bodies have, and how they keep it while they are seated. Each member has the
// same vertices in the same order, and moves rigidly.
#ifndef ATREST_SOLVER_ALIKE_MEMBERS_H_
#define ATREST_SOLVER_ALIKE_MEMBERS_H_

#include "solver/scene.h"

/// In a frame of its own: the model's, with the shape where the body stood that it was taken from.
struct SharedShape {
  const char* name;
  Hulls hulls;     ///< as it was first shared
  Vec3* vertices;  ///< those of the hulls in turn, as the members have changed them since
  Vec3* set;       ///< the same when it was last plastic
  Surface prior;   ///< only the samples and their normals
  // As in the Body that it was taken from.
  Affine prior_pose, mesh_map;
  Moments enclosed;
  double prior_scale, strain, stiffness;
  bool is_settled;    ///< it is never plastic, since it is exact or from an earlier Estimate
  bool is_plastic;    ///< in the present shape step, its members change as freely as other bodies
  LIST(int) members;  ///< the bodies that have it, or had it once
};

/// The present shape of a body, without members.
SharedShape* shape_of_body(Arena* arena, const Body* body, const char* name);

/// Replaces the body's hulls by the shape under a rigid `pose`, and makes it rigid. The caller adds
/// it to the shape's members.
void body_take_shape(Arena* arena, Body* body, SharedShape* shape, Affine pose);

/// The rigid map from the frame of a member's shape to the model's.
Affine member_pose(const Body* body);

/// The farthest that a member's vertex lies from its place in the shape.
double member_deviation(const Body* body);

/// Makes each shape that is not settled plastic for one shape step, so that the contacts of all
/// its members help to form it.
void members_loosen(Arena* scratch, Scene* scene);

/// Unfreezes the members of each group that has a movable one, unless the caller froze them.
void members_thaw(Scene* scene);

/// Makes the members of each group equal and rigid again after a shape step. A plastic shape takes
/// up all their changes. If `may_follow`, so does another with a small change by a member that was
/// allowed to yield; otherwise that member leaves. False if a hull has no volume left.
bool members_reunite(Arena* scratch, Scene* scene, bool may_follow);

/// Releases each member that is out of balance by its entry in `residuals`, or has been drawn off
/// its points, unless its shape is exact. Returns whether there is any.
bool members_release_strained(Arena* scratch, Scene* scene, const double* residuals);

#endif  // ATREST_SOLVER_ALIKE_MEMBERS_H_
