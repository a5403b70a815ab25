// The meshes and poses that could explain one object.
#ifndef ATREST_SOLVER_RECOGNITION_CANDIDATES_H_
#define ATREST_SOLVER_RECOGNITION_CANDIDATES_H_

#include "solver/recognition/cost.h"

typedef struct {
  const Template* shape;  ///< NULL for a mesh that is left out
  bool is_rough;          ///< the true shape may differ from it by some millimetres
} KnownMesh;

typedef struct {
  const KnownMesh* meshes;
  int count;
  Light light;
} Catalog;

typedef struct {
  int mesh;
  Affine pose;  ///< as in Pairing
  double cost;
} Candidate;

typedef LIST(Candidate) Candidates;

Pairing pairing_of(const Catalog* catalog, int mesh, const Sighting* sighting);

/// A few clearly different poses of each of the best meshes, the cheapest first. Past a shortlist
/// by size and colour, the work does not grow with the catalogue.
Candidates candidates_find(Arena* arena, Arena* scratch, const Catalog* catalog,
                           const Sighting* sighting);

/// The mean distance of each of two placed surfaces from the other, whichever is larger.
double surface_distance(const Template* a, Affine pose_a, const Template* b, Affine pose_b);

#endif  // ATREST_SOLVER_RECOGNITION_CANDIDATES_H_
