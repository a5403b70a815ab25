// The manifest's "shape_group": objects that are declared to have one shape.
#ifndef ATREST_SCENE_IMPORT_SHAPE_GROUPS_H_
#define ATREST_SCENE_IMPORT_SHAPE_GROUPS_H_

#include "scene_import/loading.h"

/// Checks the groups once the meshes are read, and gives a group's mesh to the members that have
/// none.
bool shape_groups_resolve(Loading* load);

#endif  // ATREST_SCENE_IMPORT_SHAPE_GROUPS_H_
