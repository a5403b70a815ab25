// Each view's files to its camera, depth and colour, and to the mask's values.
#ifndef ATREST_SCENE_IMPORT_VIEW_FILES_H_
#define ATREST_SCENE_IMPORT_VIEW_FILES_H_

#include "scene_import/loading.h"

/// Fills `load->view_data`, and the views but for their labels.
bool view_files_read(Loading* load);

/// An image of view `v` after its first, which sets the size. `where` and `field` start messages.
bool view_image_read(Loading* load, int v, const char* where, const char* field, ImageSource source,
                     ImageRole role, Arena* arena, Image* image);

static inline size_t view_pixels(const View* view) {
  return (size_t)view->camera.width * (size_t)view->camera.height;
}

#endif  // ATREST_SCENE_IMPORT_VIEW_FILES_H_
