// Choosing among the candidates of all objects at once, so that no two meshes share space.
#ifndef ATREST_SOLVER_RECOGNITION_CHOICE_H_
#define ATREST_SOLVER_RECOGNITION_CHOICE_H_

#include "solver/recognition/candidates.h"

/// One object's side of the choice.
typedef struct {
  Candidates candidates;  ///< the cheapest first
  double weight;          ///< of its cost: the more was seen of it, the surer that is
  double noise;           ///< m; as in the Pairing of an exact mesh
  int chosen;             ///< the result: an index into `candidates`, or -1 for none
} Claim;

void choose_candidates(Arena* scratch, const Catalog* catalog, Claim* claims, int count);

#endif  // ATREST_SOLVER_RECOGNITION_CHOICE_H_
