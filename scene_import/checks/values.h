// The checks of a Manifest's values, which are the same for every source of input.
#ifndef ATREST_SCENE_IMPORT_CHECKS_VALUES_H_
#define ATREST_SCENE_IMPORT_CHECKS_VALUES_H_

#include "scene_import/manifest/manifest.h"

extern const Range kMeshUnit;

/// Checks that each value is in range, and that none is missing or in conflict with another. It
/// also makes the paths ready to open, lists folders of hulls, and reads files of intrinsics. It
/// opens no image or mesh.
bool manifest_check(Manifest* manifest, const ImportOptions* options, Error* error);

/// The part of that for an object's unit, friction, mass and density.
bool check_quantities(Error* error, const char* where, const ObjectSource* object);

/// Fails unless the 4×4 matrix is an affine map that is neither singular nor a mirror; NULL passes.
bool check_matrix(Error* error, const char* where, const char* name, const double* m);

#endif  // ATREST_SCENE_IMPORT_CHECKS_VALUES_H_
