// Reading each view's images or cloud into its camera, depth, colour and raw label values.
#ifndef ATREST_SCENE_IMPORT_VIEW_FILES_H_
#define ATREST_SCENE_IMPORT_VIEW_FILES_H_

#include "scene_import/loading.h"

/// Fills `load->view_data`, and the views except for their labels.
bool view_files_read(Loading* load);

/// Reads a further image of view `v`, which must have the size of its depth. `where` and `field`
/// start its messages.
bool view_image_read(Loading* load, int v, const char* where, const char* field, ImageSource source,
                     ImageRole role, Arena* arena, Image* image);

static inline size_t view_pixels(const View* view) {
  return (size_t)view->camera.width * (size_t)view->camera.height;
}

#endif  // ATREST_SCENE_IMPORT_VIEW_FILES_H_
