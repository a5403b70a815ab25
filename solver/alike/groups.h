// What the ways of forming a group have in common.
#ifndef ATREST_SOLVER_ALIKE_GROUPS_H_
#define ATREST_SOLVER_ALIKE_GROUPS_H_

#include "solver/alike/members.h"

/// Whether both are in the same declared group.
bool are_declared_alike(const ObservedObject* a, const ObservedObject* b);

/// The name of a group that object `b` leads: the declared one, the one that it had in an earlier
/// Estimate, or else the object's own, made different from those of other groups.
const char* group_name(Arena* arena, const Scene* scene, int b);

/// Makes `member` a copy of object `b` with the shape under `pose`, and fits that pose to its
/// points. One from an earlier Estimate keeps its densities. False if the numbers broke down.
bool member_start(Arena* arena, Arena* scratch, const Scene* scene, int b, SharedShape* shape,
                  Affine pose, Body* member);

#endif  // ATREST_SOLVER_ALIKE_GROUPS_H_
