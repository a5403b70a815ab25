// Reading the objects' meshes and hulls.
#ifndef ATREST_SCENE_IMPORT_SHAPES_H_
#define ATREST_SCENE_IMPORT_SHAPES_H_

#include "scene_import/loading.h"

/// Fills each object's mesh, colours and hulls, on several threads. Of several errors it reports
/// the first in the manifest's order, so that the message does not depend on the threads.
bool shapes_read(Loading* load);

/// The same for one object, on the calling thread.
bool shape_read(Inputs* inputs, Arena* arena, Arena* scratch, const ObjectSource* source,
                ObservedObject* object, Error* error);

/// Adds the files that an object's mesh and hulls are read from, `with_colors` also the textures.
void shape_files(Inputs* inputs, Arena* arena, const ObjectSource* source, bool with_colors,
                 Paths* files);

#endif  // ATREST_SCENE_IMPORT_SHAPES_H_
