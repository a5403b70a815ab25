// Heaps: things of six kinds, dropped on one another.
#ifndef ATREST_EXAMPLES_PILE_H_
#define ATREST_EXAMPLES_PILE_H_

#include "examples/draft.h"
#include "examples/physics.h"

/// Holds the objects above the table, ready to fall.
void layout_pile(Draft* draft);

/// Drops them. A large heap always has some that end up hidden or unsteady, so those are dropped
/// again. False if it does not come to an end where all rest in sight.
bool pile_settle(Draft* draft, Physics* physics);

#endif  // ATREST_EXAMPLES_PILE_H_
