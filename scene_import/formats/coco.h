// Masks in COCO's JSON: a data set's annotations, a list of results, or the output of SAM.
#ifndef ATREST_SCENE_IMPORT_FORMATS_COCO_H_
#define ATREST_SCENE_IMPORT_FORMATS_COCO_H_

#include "scene_import/formats/raster.h"

typedef struct {
  const char* name;  ///< of its category; may be NULL
  bool is_crowd;
  Bytes text;  ///< of the annotation, within the file's
} CocoMask;

/// The annotations of one image, in the order of the file.
typedef struct {
  CocoMask* items;
  int count;
  int width, height;
  bool is_size_assumed;  ///< the file states none, so it is that of the view's colour or depth
} CocoMasks;

/// Whether the text starts as a JSON object or list, or as UTF-16 does.
bool is_coco(Bytes bytes);

/// `masks` points into `bytes`.
bool coco_decode(Arena* arena, Bytes bytes, const ImageQuery* query, CocoMasks* masks,
                 Error* error);

/// Mask `index`, as 1 on the object and 0 elsewhere.
bool coco_draw(Arena* arena, const CocoMasks* masks, int index, Raster* raster, Error* error);

#endif  // ATREST_SCENE_IMPORT_FORMATS_COCO_H_
