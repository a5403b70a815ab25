// A file of any image format, which holds one image or several masks.
#ifndef ATREST_SCENE_IMPORT_FORMATS_IMAGE_FILE_H_
#define ATREST_SCENE_IMPORT_FORMATS_IMAGE_FILE_H_

#include "scene_import/formats/coco.h"
#include "scene_import/formats/image.h"

typedef struct {
  Raster raster;   ///< without samples if it is COCO's JSON
  CocoMasks coco;  ///< none in any other format
  int mask_count;  ///< of a stack or of COCO's JSON; 0 if it is one image
} ImageFile;

/// The format is told from the content. `file` may point into `bytes`.
bool image_file_decode(Arena* arena, Bytes bytes, const ImageQuery* query, ImageFile* file,
                       Error* error);

/// `path` may name a part of the file: see parts.h. The error's message does not repeat the path.
bool image_file_read(Inputs* inputs, Arena* arena, const char* path, ImageQuery query,
                     ImageFile* file, Error* error);

/// Samples from memory, as a file that holds them.
bool image_file_wrap(const Raster* raster, ImageRole role, ImageFile* file, Error* error);

/// The silhouette of the mask `index`, from 0.
bool image_file_mask(Arena* arena, const ImageFile* file, int index, Image* image, Error* error);

/// The file's image. Fails if it holds several masks.
bool image_file_single(Arena* arena, const ImageFile* file, ImageRole role, Image* image,
                       Error* error);

#endif  // ATREST_SCENE_IMPORT_FORMATS_IMAGE_FILE_H_
