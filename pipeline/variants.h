// The variants of a fitted scene: each is drawn, tested in MuJoCo, repaired or drawn again if it
// fails, and exported with the main scene's look.
#ifndef ATREST_PIPELINE_VARIANTS_H_
#define ATREST_PIPELINE_VARIANTS_H_

#include "pipeline/store/save.h"
#include "pipeline/trial.h"
#include "report/variants.h"

/// The main scene, and how it was made.
typedef struct {
  const AtrestOptions* options;
  const Observation* observation;
  bool has_support_friction;  ///< the scenery's was given
  const Trial* trial;
  TrialOptions testing;
  const Model* model;       ///< the trial's, with its visuals
  const SceneFiles* files;  ///< of that model
} VariantSource;

typedef struct {
  VariantReports reports;  ///< one for each that was asked for
  Files files;  ///< of those that passed; an asset that the main scene has too shares its bytes
  int missing;  ///< how many did not
  const char* warning;  ///< says so; may be NULL
} Variants;

/// The result lives in `arena`, which must also hold the source's `files`. A variant that cannot be
/// had is no error. Call it before the scene is attached to the host.
bool variants_make(Arena* arena, Arena* scratch, const VariantSource* source, Variants* variants,
                   Error* error);

/// The model and the assets of one variant among a result's files, under the paths by which its
/// model names them. `xml` is NULL if there is no such variant.
SceneFiles variant_scene(Arena* scratch, Files files, int index);

#endif  // ATREST_PIPELINE_VARIANTS_H_
