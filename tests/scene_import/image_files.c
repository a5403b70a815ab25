#include "scene_import/image_files.h"

#include <zip.h>

static void write_exr_chunk(exr_context_t file, const exr_chunk_info_t* chunk, int first, int width,
                            const ExrChannel* channels) {
  exr_encode_pipeline_t encoder = {.pipe_size = sizeof encoder};
  assert_false(exr_encoding_initialize(file, 0, chunk, &encoder));
  for (int c = 0; c < encoder.channel_count; c++) {
    exr_coding_channel_info_t* target = &encoder.channels[c];
    const ExrChannel* source = channels;
    while (source->name && strcmp(source->name, target->channel_name) != 0) source++;
    target->encode_from_ptr = (const uint8_t*)(source->samples + first);
    target->user_data_type = EXR_PIXEL_FLOAT;
    target->user_bytes_per_element = sizeof(float);
    target->user_pixel_stride = sizeof(float);
    target->user_line_stride = width * (int)sizeof(float);
  }
  assert_false(exr_encoding_choose_default_routines(file, 0, &encoder) ||
               exr_encoding_run(file, 0, &encoder));
  exr_encoding_destroy(file, &encoder);
}

void write_exr(const char* path, int width, int height, int tile, const ExrChannel* channels) {
  enum { ZIP_ROWS = 16 };
  exr_context_t file;
  assert_false(
      exr_start_write(&file, path, EXR_WRITE_FILE_DIRECTLY, NULL) ||
      exr_add_part(file, NULL, tile ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &(int){0}) ||
      exr_initialize_required_attr_simple(file, 0, width, height, EXR_COMPRESSION_ZIP));
  if (tile)
    exr_set_tile_descriptor(file, 0, (uint32_t)tile, (uint32_t)tile, EXR_TILE_ONE_LEVEL,
                            EXR_TILE_ROUND_DOWN);
  for (const ExrChannel* c = channels; c->name; c++)
    assert_false(exr_add_channel(file, 0, c->name, c->type, EXR_PERCEPTUALLY_LINEAR, 1, 1));
  assert_false(exr_write_header(file));
  for (int top = 0; top < height; top += tile ? tile : ZIP_ROWS) {
    for (int left = 0; left < width; left += tile ? tile : width) {
      exr_chunk_info_t chunk;
      assert_false(tile ? exr_write_tile_chunk_info(file, 0, left / tile, top / tile, 0, 0, &chunk)
                        : exr_write_scanline_chunk_info(file, 0, top, &chunk));
      write_exr_chunk(file, &chunk, top * width + left, width, channels);
    }
  }
  assert_false(exr_finish(&file));
}

void write_npz(const char* path, bool is_deflated, const char* const* members) {
  zip_t* zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
  if (!zip) abort();
  for (zip_uint64_t i = 0; members[i]; i++) {
    zip_source_t* source = zip_source_file(zip, members[i], 0, 0);
    assert_true(source && zip_file_add(zip, members[i], source, 0) >= 0);
    zip_set_file_compression(zip, i, is_deflated ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 1);
  }
  assert_int_equal(zip_close(zip), 0);
}

void write_array(Sandbox* box, const char* path, const char* type, const char* shape,
                 const void* samples, size_t size) {
  write_npy(
      box, path,
      arena_format(box->arena, "'descr': '%s', 'fortran_order': False, 'shape': (%s)", type, shape),
      (Bytes){samples, size});
}

void write_tiff(Sandbox* box, const char* path, TiffLayout layout, const uint8_t* samples) {
  uint16_t maps[3][256];
  for (int i = 0; i < 256; i++) {
    maps[0][i] = 257 * 200;
    maps[1][i] = (uint16_t)(257 * 10 * i);
    maps[2][i] = 257 * 30;
  }
  TIFF* tiff = TIFFOpen(path, "w");
  for (int page = 0; page < layout.pages; page++) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, layout.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, layout.height);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, layout.bits);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, layout.model);
    if (layout.software) TIFFSetField(tiff, TIFFTAG_SOFTWARE, layout.software);
    if (layout.model == PHOTOMETRIC_PALETTE)
      TIFFSetField(tiff, TIFFTAG_COLORMAP, maps[0], maps[1], maps[2]);
    for (int v = 0; v < layout.height; v++) {
      uint8_t* row = NEW(box->arena, uint8_t, layout.width);
      for (int bit = 0; bit < layout.width * layout.bits; bit += layout.bits)
        row[bit / 8] |= (uint8_t)(*samples++ << (8 - layout.bits - bit % 8));
      assert_int_equal(TIFFWriteScanline(tiff, row, (uint32_t)v, 0), 1);
    }
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
}
