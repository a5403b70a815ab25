#include "mjcf_export/png_file.h"

#include <libdeflate.h>

// The fastest. Higher levels gain little on a photograph.
enum { LEVEL = 1, CRC_BYTES = 4 };

void put_big_endian(uint8_t* to, uint32_t value, int bytes) {
  for (int i = 0; i < bytes; i++) to[i] = (uint8_t)(value >> 8 * (bytes - 1 - i));
}

void png_file_seal_chunk(Text* png, size_t start, size_t size) {
  uint8_t* type = (uint8_t*)png->data + start + 4;
  put_big_endian(type + 4 + size, libdeflate_crc32(0, type, 4 + size), CRC_BYTES);
}

void png_file_add_chunk(Text* png, const char* type, const void* data, size_t size) {
  const size_t start = png->size;
  uint8_t length[4];
  put_big_endian(length, (uint32_t)size, sizeof length);
  text_add_bytes(png, (const char*)length, sizeof length);
  text_add(png, type);
  text_add_bytes(png, data, size);
  text_add_bytes(png, (const char[CRC_BYTES]){0}, CRC_BYTES);
  png_file_seal_chunk(png, start, size);
}

Text png_file_start(Arena* arena, int width, int height, int bits, PngColors colors) {
  uint8_t header[13] = {[8] = (uint8_t)bits, [9] = (uint8_t)colors};
  put_big_endian(header, (uint32_t)width, 4);
  put_big_endian(header + 4, (uint32_t)height, 4);
  Text png = {.arena = arena};
  text_add(&png, "\x89PNG\r\n\x1a\n");
  png_file_add_chunk(&png, "IHDR", header, sizeof header);
  return png;
}

static void release_compressor(void* compressor) {
  libdeflate_free_compressor(compressor);
}

void png_file_finish(Text* png, const uint8_t* rows, size_t size) {
  Arena* scratch = arena_child(png->arena);
  struct libdeflate_compressor* compressor = libdeflate_alloc_compressor(LEVEL);
  if (!compressor) out_of_memory();
  arena_defer(scratch, release_compressor, compressor);
  const size_t room = libdeflate_zlib_compress_bound(compressor, size);
  char* packed = NEW_UNSET(scratch, char, room);
  png_file_add_chunk(png, "IDAT", packed,
                     libdeflate_zlib_compress(compressor, rows, size, packed, room));
  png_file_add_chunk(png, "IEND", "", 0);
  arena_release(scratch);
}
