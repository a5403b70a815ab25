// PNG and JPEG files, decoded by libpng and libjpeg.
#ifndef ATREST_SCENE_IMPORT_IMAGE_H_
#define ATREST_SCENE_IMPORT_IMAGE_H_

#include <stddef.h>
#include <stdint.h>

#include "core/arena.h"
#include "core/error.h"

typedef enum {
  IMAGE_DEPTH,   ///< one value per pixel, as stored
  IMAGE_LABELS,  ///< the same, and a palette image gives its indices
  IMAGE_COLOR,   ///< red, green and blue, 8 bits each
} ImageRole;

/// By rows. Alpha is dropped.
typedef struct {
  int width, height;
  uint16_t* values;  ///< of depth and labels
  uint8_t* rgb;      ///< of colour
} Image;

/// The format is told from the file's content. The error's message does not repeat the path.
bool image_read(Arena* arena, Arena* scratch, const char* path, ImageRole role, Image* image,
                Error* error);

#endif  // ATREST_SCENE_IMPORT_IMAGE_H_
