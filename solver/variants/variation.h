// Estimate → other Estimates that match the same views and stand on the same contacts. They differ
// in what no camera could tell: hidden sides, masses and frictions.
#ifndef ATREST_SOLVER_VARIANTS_VARIATION_H_
#define ATREST_SOLVER_VARIANTS_VARIATION_H_

#include "scene/estimate.h"
#include "scene/observation.h"

typedef struct {
  double tilt, cone_share;    ///< as in SolverOptions
  bool has_support_friction;  ///< that of the scenery was given
  int threads;                ///< 0 means one per core
} VariationOptions;

/// What may vary in a scene, and how far. Any number of threads may draw from it at once.
typedef struct Variation Variation;

/// `observation` and `estimate` must outlive the result.
const Variation* variation_create(Arena* arena, const Observation* observation,
                                  const Estimate* estimate, VariationOptions options);

/// False if everything about the scene was given.
bool variation_has_freedom(const Variation* variation);

/// A set of random choices, with how far each has been taken back towards the estimate.
typedef struct Draw Draw;

/// It lives in `arena`, and so does all that is made from it.
Draw* draw_create(Arena* arena, const Variation* variation, uint64_t seed);

/// Takes the draw back until its contacts hold it, and gives the result. NULL if none of the draw
/// is left by then.
const Estimate* draw_balance(Draw* draw);

/// Takes back more of the objects that are marked, and of those that they touch.
void draw_restrain(Draw* draw, const bool* has_failed);

/// How an object of the last draw_balance differs from the estimate's.
typedef struct {
  bool is_reshaped;
  bool is_restrained;  ///< it could not stand as it was drawn
  /// m; the mean distance of the estimate's surface from its own, where that was seen and where not
  double seen_shift, hidden_shift;
  double fit;      ///< m; as in EstimatedBody
  bool is_misfit;  ///< it fits its points notably worse, or its seen surface has moved
} Difference;

Difference draw_difference(const Draw* draw, int object);

#endif  // ATREST_SOLVER_VARIANTS_VARIATION_H_
