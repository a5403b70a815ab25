// Light shapes: primitives wherever they fit within the noise, and few small hulls elsewhere. They
// replace a body's full shape before it is seated.
#ifndef ATREST_SOLVER_LIGHT_LIGHT_H_
#define ATREST_SOLVER_LIGHT_LIGHT_H_

#include "solver/scene.h"

/// Gives a light shape to each object that has none, and unfreezes it. Its mass, centre of mass and
/// inertia stay those of its full shape. `arenas` is per object.
void lighten_bodies(Arena* scratch, Scene* scene, Arena** arenas);

/// Turns the primitives of each body that is out of balance by its entry in `residuals`, or has
/// been drawn off its points, into small hulls, which can yield. Returns whether there is any.
bool release_strained_primitives(Arena* arena, Arena* scratch, Scene* scene,
                                 const double* residuals);

#endif  // ATREST_SOLVER_LIGHT_LIGHT_H_
