// A guess at the shape of an object that has no mesh: an oriented bounding box, called its block,
// and the form that fills it.
#ifndef ATREST_SOLVER_COMPLETION_GUESS_H_
#define ATREST_SOLVER_COMPLETION_GUESS_H_

#include "solver/objective/visibility.h"

typedef enum {
  FORM_BOX,       ///< the whole block
  FORM_CYLINDER,  ///< the one that fills the block, about the frame's z axis
  FORM_REVOLVED,  ///< another solid of revolution about that axis
  FORM_CARVED,    ///< whatever of the block no camera saw through
} Form;

typedef struct {
  Form form;
  Affine frame;     ///< rigid; to the model's
  Box box;          ///< in the frame
  bool is_seen[6];  ///< per side, −x, −y, −z, +x, +y, +z: points lie on it, so it cannot move out
  double noise;     ///< m; of its points
} Guess;

static inline bool guess_is_round(const Guess* guess) {
  return guess->form == FORM_CYLINDER || guess->form == FORM_REVOLVED;
}

/// Whether its block defines it completely, so that nothing is carved off later.
static inline bool guess_is_primitive(const Guess* guess) {
  return guess->form == FORM_BOX || guess->form == FORM_CYLINDER;
}

/// The block that the points lie on best. Its form is FORM_BOX if they do, and else FORM_CARVED.
Guess guess_block(Arena* scratch, SeenPoints points);

/// The block around the axis about which the points are most nearly symmetric.
Guess guess_revolved(Arena* scratch, SeenPoints points);

/// The largest radius at which the points span a wide angle about the axis. Points beyond it belong
/// to a handle or a spout.
double round_reach(SeenPoints points, const Guess* turned);

/// The closed cylinder about the axis of `turned`. False if the points do not lie on it.
bool guess_cylinder(SeenPoints points, const Guess* turned, Guess* cylinder);

#endif  // ATREST_SOLVER_COMPLETION_GUESS_H_
