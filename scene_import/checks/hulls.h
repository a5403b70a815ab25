// Checks given hulls against the mesh that they stand for, and names the mix-up that parts them.
#ifndef ATREST_SCENE_IMPORT_CHECKS_HULLS_H_
#define ATREST_SCENE_IMPORT_CHECKS_HULLS_H_

#include "core/error.h"
#include "geometry/hull.h"

/// Fails if the hulls are in another frame or unit than the mesh, or are far from covering it.
/// Otherwise `uncovered` receives the share of the mesh's surface that lies well outside them.
bool hulls_check(Arena* scratch, const Mesh* mesh, const Hull* hulls, int count, double* uncovered,
                 Error* error);

#endif  // ATREST_SCENE_IMPORT_CHECKS_HULLS_H_
