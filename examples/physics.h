// The true scene in MuJoCo, on a level table: letting it settle, and proving that it rests.
#ifndef ATREST_EXAMPLES_PHYSICS_H_
#define ATREST_EXAMPLES_PHYSICS_H_

#include "examples/generator.h"

/// A simulation of `truth`'s objects. Each call starts from their poses, at rest, and writes the
/// poses back. MuJoCo's messages are for the caller to catch, with `simulator_call`.
typedef struct Physics Physics;

/// Lives as long as `arena`. NULL, with the error set, if MuJoCo refuses the model.
Physics* physics_create(Arena* arena, ExampleTruth* truth, Error* error);

/// Lets the objects fall, with a fast and rough solver, on a table that rocks so that whatever
/// barely holds comes down too. They need to settle afterwards.
void physics_tumble(Physics* physics, double seconds);

/// Lets the objects move, with drag, until they are slow.
void physics_settle(Physics* physics);

/// Whether all stay where they are without drag, under gravity that is upright and then tilted by
/// 2° in each of four ways. If not, `moved` marks those that did not, and the poses are those that
/// they went to.
bool physics_rests(Physics* physics, bool* moved);

#endif  // ATREST_EXAMPLES_PHYSICS_H_
