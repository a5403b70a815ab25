// Reading each view's images or cloud into its camera, depth, colour and raw label values.
#ifndef ATREST_SCENE_IMPORT_VIEW_FILES_H_
#define ATREST_SCENE_IMPORT_VIEW_FILES_H_

#include "scene_import/formats/image_file.h"
#include "scene_import/loading.h"

/// Fills `load->view_data`, and the views except for their labels.
bool view_files_read(Loading* load);

/// A view's file besides its depth. `where` and `field` start its messages.
typedef struct {
  const char *where, *field;
  ImageRole role;
  const char* path;
  ImageFile content;
} ViewFile;

/// Fills the last two fields.
bool view_file_open(Loading* load, int v, ImageSource source, Arena* arena, ViewFile* file);

enum { WHOLE_FILE = -1 };

/// The file's image, or its mask `index` if it has several, on the pixels of the view's depth.
bool view_file_image(Loading* load, int v, const ViewFile* file, int index, Arena* arena,
                     Image* image);

static inline size_t view_pixels(const View* view) {
  return (size_t)view->camera.width * (size_t)view->camera.height;
}

#endif  // ATREST_SCENE_IMPORT_VIEW_FILES_H_
