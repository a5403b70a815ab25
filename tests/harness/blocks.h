// Scenes of boxes, built by hand as the solver would leave them.
#ifndef ATREST_TESTS_HARNESS_BLOCKS_H_
#define ATREST_TESTS_HARNESS_BLOCKS_H_

#include "core/arena.h"
#include "scene/estimate.h"
#include "scene/observation.h"

typedef struct {
  Arena* arena;
  Observation observation;
  Estimate estimate;
} Blocks;

/// A level table at z = 0 with nothing on it, and one camera above.
Blocks* blocks_create(Arena* arena);

/// Centred on the origin.
Hull box_hull(Arena* arena, Vec3 size);

/// Adds a box that touches nothing, and returns its index.
int blocks_add(Blocks* blocks, const char* name, Vec3 size, Vec3 center);

enum { ON_SUPPORT = -1 };

/// Adds a box on the middle of a larger one, or of ON_SUPPORT, with a contact at each corner.
int blocks_stack(Blocks* blocks, const char* name, Vec3 size, int below);

/// A plank that stands on a step and leans on a wall, with two contacts on each. The bodies are the
/// plank, the table, the step and the wall, which is a box with a wedge behind it.
Blocks* blocks_plank_on_a_step(Arena* arena);

/// Makes the whole scene `factor` times as large, with its clearance.
void blocks_scale(Blocks* blocks, double factor);

/// Moves the table with all that is on it.
void blocks_move(Blocks* blocks, Affine motion);

#endif  // ATREST_TESTS_HARNESS_BLOCKS_H_
