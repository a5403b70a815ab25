#include "report/data_url.h"

#include <stdio.h>

// It needs stdio.h first.
#include <jpeglib.h>

#include "core/text.h"

// With colour at full resolution, this keeps one-pixel outlines clean.
enum { QUALITY = 90 };
// A multiple of three, so that only the last chunk needs padding.
enum { CHUNK_BYTES = 3 * 1024 };

typedef struct {
  struct jpeg_compress_struct codec;  // first, so that libjpeg's pointer to it is one to all
  struct jpeg_error_mgr errors;
  struct jpeg_destination_mgr destination;
  JOCTET chunk[CHUNK_BYTES];
  Text url;
} Encoder;

// At most a chunk.
static void add_base64(Text* text, const JOCTET* bytes, size_t count) {
  const char* digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  char quads[CHUNK_BYTES / 3 * 4], *next = quads;
  for (size_t i = 0; i < count; i += 3) {
    unsigned group = 0;
    for (size_t k = 0; k < 3; k++) group = group << 8 | (i + k < count ? bytes[i + k] : 0U);
    for (size_t k = 0; k < 4; k++)
      *next++ = (char)(i + k <= count ? digits[group >> (18 - 6 * k) & 63] : '=');
  }
  text_add_bytes(text, quads, (size_t)(next - quads));
}

static void start_chunk(j_compress_ptr codec) {
  codec->dest->next_output_byte = ((Encoder*)codec)->chunk;
  codec->dest->free_in_buffer = CHUNK_BYTES;
}

static boolean flush_chunk(j_compress_ptr codec) {
  add_base64(&((Encoder*)codec)->url, ((Encoder*)codec)->chunk, CHUNK_BYTES);
  start_chunk(codec);
  return TRUE;
}

static void flush_rest(j_compress_ptr codec) {
  Encoder* encoder = (Encoder*)codec;
  add_base64(&encoder->url, encoder->chunk, CHUNK_BYTES - codec->dest->free_in_buffer);
}

// For a valid picture, libjpeg fails only if memory runs out.
static void on_error(j_common_ptr codec) {
  (void)codec;
  out_of_memory();
}

static void release_codec(void* codec) {
  jpeg_destroy_compress(codec);
}

const char* picture_data_url(Arena* arena, Arena* scratch, Picture picture) {
  Encoder* encoder = NEW(scratch, Encoder, 1);
  encoder->url.arena = scratch;
  text_add(&encoder->url, "data:image/jpeg;base64,");
  j_compress_ptr codec = &encoder->codec;
  codec->err = jpeg_std_error(&encoder->errors);
  encoder->errors.error_exit = on_error;
  arena_defer(scratch, release_codec, codec);
  jpeg_create_compress(codec);
  encoder->destination = (struct jpeg_destination_mgr){.init_destination = start_chunk,
                                                       .empty_output_buffer = flush_chunk,
                                                       .term_destination = flush_rest};
  codec->dest = &encoder->destination;
  codec->image_width = (JDIMENSION)picture.width;
  codec->image_height = (JDIMENSION)picture.height;
  codec->input_components = 3;
  codec->in_color_space = JCS_RGB;
  jpeg_set_defaults(codec);
  jpeg_set_quality(codec, QUALITY, TRUE);
  codec->comp_info[0].h_samp_factor = codec->comp_info[0].v_samp_factor = 1;
  jpeg_start_compress(codec, TRUE);
  for (int v = 0; v < picture.height; v++) {
    JSAMPROW row = picture.rgb + 3 * (size_t)v * picture.width;
    jpeg_write_scanlines(codec, &row, 1);
  }
  jpeg_finish_compress(codec);
  return text_copy(arena, &encoder->url);
}
