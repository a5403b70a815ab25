// A first idea of an object that has no mesh: a block around its points, and what fills it.
#ifndef ATREST_SOLVER_START_GUESS_H_
#define ATREST_SOLVER_START_GUESS_H_

#include "solver/objective/sight.h"

typedef enum {
  FORM_BOX,     ///< the whole block
  FORM_TURNED,  ///< a solid of revolution about the frame's z axis
  FORM_CARVED,  ///< whatever of the block no camera saw through
} Form;

typedef struct {
  Form form;
  Affine frame;     ///< rigid; to the model's
  Box box;          ///< in the frame
  bool is_seen[6];  ///< per side, −x, −y, −z, +x, +y, +z: points lie on it, so it cannot move out
} Guess;

/// Drops, in place, clumps of points that are small or far from the rest: a mask's bleed onto what
/// lies behind. The large pieces of an object that something cuts in two all stay.
SeenPoints main_pieces(Arena* scratch, SeenPoints points);

/// The block that the points lie on best. Its form is FORM_BOX if they do, and else FORM_CARVED.
Guess guess_block(Arena* scratch, SeenPoints points);

/// The block around the axis about which the points are most nearly symmetric.
Guess guess_turned(Arena* scratch, SeenPoints points);

#endif  // ATREST_SOLVER_START_GUESS_H_
