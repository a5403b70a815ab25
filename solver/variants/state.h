// What a Variation holds.
#ifndef ATREST_SOLVER_VARIANTS_STATE_H_
#define ATREST_SOLVER_VARIANTS_STATE_H_

#include "solver/variants/leeway.h"
#include "solver/variants/variation.h"

/// What may vary of one object.
typedef struct {
  int shape;   ///< the first object that has the same hulls; they are changed as one
  int family;  ///< the first object of the same kind; they get the same random choices
  bool varies_mass, varies_friction;
  // The rest is set only if its shape may change.
  MassProperties hull_mass;  ///< of its hulls, which differs from its own if it has a closed mesh
  SeenPoints points;
  double fit;  ///< m; of those points
} Freedom;

struct Variation {
  const Observation* observation;
  const Estimate* estimate;
  VariationOptions options;
  Visibility visibility;
  Freedom* objects;
  Shape* shapes;                    ///< per object; only those that a Freedom names are set
  Handles** leeways;                ///< the same; NULL for a shape that is known
  const double* tipping_residuals;  ///< per object: the estimate's own, with nearly all friction
};

/// The mass of hulls with a body's densities.
MassProperties mass_of_hulls(Arena* scratch, const EstimatedBody* body, const Hull* hulls);

/// As body_fit, for hulls in the frame of a body.
double fit_of_hulls(Arena* scratch, const EstimatedBody* body, const Hull* hulls,
                    SeenPoints points);

#endif  // ATREST_SOLVER_VARIANTS_STATE_H_
