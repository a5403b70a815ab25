// Image files to samples. Each decoder checks the image's size before it takes memory.
#ifndef ATREST_SCENE_IMPORT_FORMATS_CODECS_H_
#define ATREST_SCENE_IMPORT_FORMATS_CODECS_H_

#include "scene_import/formats/array.h"

bool png_decode(Arena* arena, Bytes bytes, ImageRole role, Raster* raster, Error* error);
bool jpeg_decode(Arena* arena, Bytes bytes, Raster* raster, Error* error);
bool tiff_decode(Arena* arena, Bytes bytes, const ImageQuery* query, Raster* raster, Error* error);
bool exr_decode(Arena* arena, Bytes bytes, const ImageQuery* query, Raster* raster, Error* error);
bool npz_decode(Arena* arena, Bytes bytes, const ImageQuery* query, Raster* raster, Error* error);

/// PGM, PPM and PFM.
bool is_netpbm(Bytes bytes);
bool netpbm_decode(Arena* arena, Bytes bytes, Raster* raster, Error* error);

/// Fails if the header at the start of such a file is wrong, or past a limit.
bool netpbm_check(Bytes start, Error* error);

/// Takes an NPY file's header from the front of `bytes`.
bool npy_take_header(Arena* arena, Bytes* bytes, Array* array, Error* error);
bool npy_decode_image(Arena* arena, Bytes bytes, const ImageQuery* query, Raster* raster,
                      Error* error);

typedef struct {
  const char* name;
  Bytes npy;
} NpzMember;

typedef LIST(NpzMember) NpzMembers;

/// The first `size` bytes of each NPY file in an archive.
bool npz_member_starts(Arena* arena, Bytes bytes, size_t size, NpzMembers* members, Error* error);

#endif  // ATREST_SCENE_IMPORT_FORMATS_CODECS_H_
