// Piles: objects of six kinds, dropped on one another.
#ifndef ATREST_EXAMPLES_PILE_H_
#define ATREST_EXAMPLES_PILE_H_

#include "examples/draft.h"
#include "examples/physics.h"

/// Holds the objects above the table or the draft's drop zone, ready to fall.
void layout_pile(Draft* draft);

/// The same, but its kinds of object start at the one with this number.
void layout_pile_from(Draft* draft, int first_kind);

/// Drops them. In a large pile some always end up hidden or unsteady, and those are dropped again.
/// Returns false if no round ends with every object at rest and in sight.
bool pile_settle(Draft* draft, Physics* physics);

#endif  // ATREST_EXAMPLES_PILE_H_
