// Writing PNG. libpng's one-call writer adds no comment, and its zlib is several times as slow as
// libdeflate, so the chunks are written here.
#ifndef ATREST_MJCF_EXPORT_PNG_FILE_H_
#define ATREST_MJCF_EXPORT_PNG_FILE_H_

#include <stdint.h>

#include "core/text.h"

/// The values that PNG has for them.
typedef enum { PNG_FILE_GREY = 0, PNG_FILE_RGB = 2 } PngColors;
enum { PNG_FILE_UNFILTERED = 0, PNG_FILE_LESS_ABOVE = 2 };

void put_big_endian(uint8_t* to, uint32_t value, int bytes);

/// The file up to the end of its header. `bits` are those of one sample.
Text png_file_start(Arena* arena, int width, int height, int bits, PngColors colors);

void png_file_add_chunk(Text* png, const char* type, const void* data, size_t size);

/// Sets the checksum of the chunk that starts at `start` and has `size` bytes of data.
void png_file_seal_chunk(Text* png, size_t start, size_t size);

/// Adds the image and ends the file. Each row starts with a byte that names its filter.
void png_file_finish(Text* png, const uint8_t* rows, size_t size);

#endif  // ATREST_MJCF_EXPORT_PNG_FILE_H_
