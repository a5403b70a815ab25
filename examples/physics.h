// The true scene in MuJoCo, with its furniture on a level table: lets it settle, and tests whether
// it rests.
#ifndef ATREST_EXAMPLES_PHYSICS_H_
#define ATREST_EXAMPLES_PHYSICS_H_

#include "examples/generator.h"

/// A simulation of `truth`'s objects. Each call starts from their poses, at rest, and writes the
/// poses back. MuJoCo's messages are for the caller to catch, with `simulator_call`.
typedef struct Physics Physics;

/// Lives as long as `arena`. NULL, with the error set, if MuJoCo refuses the model.
Physics* physics_create(Arena* arena, ExampleTruth* truth, Error* error);

/// Lets the objects fall, with a fast and rough solver. Gravity rocks from side to side, so that an
/// object that is barely balanced falls too. Call physics_settle afterwards.
void physics_drop(Physics* physics, double seconds);

/// Lets the objects move, with drag, until they are slow.
void physics_settle(Physics* physics);

/// Whether every object stays where it is without drag, under gravity that is upright and then
/// tilted by 2° in each of four directions. If not, `moved` marks the objects that moved, and the
/// poses become those in which the failed run ended.
bool physics_rests(Physics* physics, bool* moved);

#endif  // ATREST_EXAMPLES_PHYSICS_H_
