// Bins: a floor and four flared walls, and a heap that is dropped between them.
#ifndef ATREST_EXAMPLES_BIN_H_
#define ATREST_EXAMPLES_BIN_H_

#include "examples/draft.h"
#include "examples/physics.h"

/// Stands an empty bin on the table, about the z axis, and has the cameras look steeply into it.
/// `inside` is the length and width of its floor, and the height of its rim above that. The floor's
/// top becomes the draft's drop zone. Returns the inner corner of the rim toward +x and +y.
Vec3 bin_add(Draft* draft, Vec3 inside);

/// Holds a heap above a bin of a size to suit, ready to fall.
void layout_bin(Draft* draft);

/// Drops it. Returns whether it rests in sight and inside the bin, with some object on a wall.
bool bin_settle(Draft* draft, Physics* physics);

#endif  // ATREST_EXAMPLES_BIN_H_
