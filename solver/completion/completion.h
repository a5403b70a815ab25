// Shape completion: a closed mesh for an object that has none. The mesh should
//
//   pass through the object's points,  stay out of space that a camera saw empty,
//   stay out of other bodies,  and reach what carries it and what it carries.
//
// One view leaves many such shapes, so the simplest is taken, in three steps:
//
//   1. guess_form chooses a form and its bounding box from the points of one object (guess.c).
//   2. grow_guesses moves the unseen sides of all boxes out into hidden space (growth.c).
//   3. guess_mesh fills each box with its form, and carves off what is empty or another's.
//
// The mesh then serves as the object's prior, as a given one would.
#ifndef ATREST_SOLVER_COMPLETION_COMPLETION_H_
#define ATREST_SOLVER_COMPLETION_COMPLETION_H_

#include "solver/completion/guess.h"
#include "solver/scene.h"

/// The simplest form that explains the points: a box, a cylinder, a solid of revolution, or else
/// a carved block.
Guess guess_form(Arena* scratch, const Scene* scene, SeenPoints points);

/// The share of the block's sides that a camera saw through.
double guess_emptiness(const Guess* guess, const Visibility* visibility);

/// Moves the unseen sides of the guesses out into hidden space: down to what carries them, and part
/// of the way elsewhere. `guesses` is per body; those of bodies that have hulls are not used.
void grow_guesses(Arena* scratch, const Scene* scene, Guess* guesses);

/// The guess as a closed mesh in its own frame.
Mesh guess_mesh(Arena* arena, const Scene* scene, int b, const Guess* guess);

#endif  // ATREST_SOLVER_COMPLETION_COMPLETION_H_
