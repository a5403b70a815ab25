// OpenEXR files, decoded by OpenEXRCore: one channel, or the red, green and blue of one layer.
#include <openexr.h>
#include <string.h>

#include "core/text.h"
#include "scene_import/formats/codecs.h"
#include "scene_import/formats/parts.h"
#include "scene_import/limits.h"

typedef struct {
  Bytes bytes;
  exr_context_t context;
  exr_decode_pipeline_t decoder;
  bool has_decoder;
  size_t readable;    // how far into the file the library may read
  bool is_cut_short;  // it asked for more than that
} ExrFile;

typedef struct {
  const char* name;          // as in "ViewLayer.Depth.Z"
  const char *layer, *last;  // what comes before and after its last dot
  int part, index;
  const exr_attr_chlist_entry_t* entry;
} Channel;

typedef LIST(Channel) Channels;

static int64_t exr_supply(exr_const_context_t context, void* user, void* target, uint64_t wanted,
                          uint64_t at, exr_stream_error_func_ptr_t report) {
  (void)context;
  (void)report;
  ExrFile* file = user;
  const Bytes bytes = file->bytes;
  if (at >= bytes.size) return 0;
  file->is_cut_short |= at >= file->readable;
  if (file->is_cut_short) return 0;
  const size_t size = wanted < bytes.size - at ? wanted : bytes.size - at;
  memcpy(target, bytes.data + at, size);
  return (int64_t)size;
}

static int64_t exr_size(exr_const_context_t context, void* user) {
  (void)context;
  return (int64_t)((ExrFile*)user)->bytes.size;
}

// Without a handler, the library prints. The code that it returns is enough for a message.
static void exr_ignore(exr_const_context_t context, exr_result_t code, const char* message) {
  (void)context;
  (void)code;
  (void)message;
}

static void exr_release(void* object) {
  ExrFile* file = object;
  if (file->has_decoder) exr_decoding_destroy(file->context, &file->decoder);
  if (file->context) exr_finish(&file->context);
}

static bool succeeds(exr_result_t result, Error* error) {
  return result == EXR_ERR_SUCCESS ||
         FAIL_DAMAGED(error, "EXR", exr_get_default_error_message(result));
}

static bool exr_open(ExrFile* file, Error* error) {
  exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
  setup.error_handler_fn = exr_ignore;
  setup.user_data = file;
  setup.read_fn = exr_supply;
  setup.size_fn = exr_size;
  setup.flags = EXR_CONTEXT_FLAG_SILENT_HEADER_PARSE;
  // The library builds sorted lists of the attributes and channels, in quadratic time.
  file->readable = (size_t)MAX_EXR_HEADER_KILOBYTES << 10;
  const exr_result_t result = exr_start_read(&file->context, "image", &setup);
  file->readable = SIZE_MAX;
  if (!file->is_cut_short) return succeeds(result, error);
  return FAIL(error, ERROR_INPUT,
              "has a header of over %d kB; save it with fewer channels and less metadata",
              MAX_EXR_HEADER_KILOBYTES);
}

// ---- Choosing the channels

static bool list_channels(Arena* arena, const ExrFile* file, Channels* channels, Error* error) {
  int parts = 0;
  if (!succeeds(exr_get_count(file->context, &parts), error)) return false;
  for (int part = 0; part < parts; part++) {
    const exr_attr_chlist_t* list;
    const char* part_name = NULL;
    if (!succeeds(exr_get_channels(file->context, part, &list), error)) return false;
    if (channels->count + list->num_channels > MAX_PARTS)
      return FAIL(error, ERROR_INPUT, "holds over %d channels; save fewer in it", MAX_PARTS);
    if (parts > 1) exr_get_name(file->context, part, &part_name);
    for (int i = 0; i < list->num_channels; i++) {
      const char* name = list->entries[i].name.str;
      if (part_name && !strchr(name, '.')) name = arena_format(arena, "%s.%s", part_name, name);
      const char* dot = strrchr(name, '.');
      const char* layer = arena_format(arena, "%.*s", dot ? (int)(dot - name) : 0, name);
      PUSH(arena, *channels,
           (Channel){name, layer, dot ? dot + 1 : name, part, i, &list->entries[i]});
    }
  }
  return true;
}

// The name that was asked for, of a channel or a layer. Or else a name that suits the role, before
// a plain Z for depth, before the plain picture. Normal.Z and the like are no depth.
static int channel_score(const Channel* channel, const ImageQuery* query) {
  if (texts_match(channel->name, query->part)) return 2;
  if (strcmp(channel->last, "A") == 0) return 0;
  if (query->part) return texts_match(channel->layer, query->part);
  if (part_suits(channel->name, query->role) && !strstr(channel->name, "Denoising")) return 3;
  if (*channel->layer || strlen(channel->name) != 1) return 0;
  if (channel->name[0] == 'Z') return query->role == IMAGE_DEPTH ? 2 : 0;
  return strchr("RGBYV", channel->name[0]) != NULL;
}

// Channels are sorted by name, so a layer's come as B, G and R, or as X, Y and Z.
static bool choose(Arena* arena, Channels all, const ImageQuery* query, Channels* chosen,
                   Error* error) {
  Paths names = {0};
  *chosen = (Channels){NEW(arena, Channel, all.count), 0, all.count};
  int best = all.count > 1 || query->part;
  for (int i = 0; i < all.count; i++) {
    PUSH(arena, names, all.items[i].name);
    const int score = channel_score(&all.items[i], query);
    if (score > best) chosen->count = 0;
    if (score < best) continue;
    best = score;
    chosen->items[chosen->count++] = all.items[i];
  }
  const Channel* c = chosen->items;
  const bool is_layer = chosen->count == 3 && c[0].part == c[2].part &&
                        texts_match(c[0].layer, c[2].layer) && strlen(c[0].last) == 1;
  return chosen->count == 1 || is_layer ||
         part_refuse(arena, query, "channel", ".exr", names, error);
}

// ---- Decoding

typedef struct {
  Channels channels;
  int part;
  exr_attr_box2i_t data;  // the pixels that are stored
  exr_pixel_type_t type;
  Raster raster;
  uint8_t* origin;  // of the first stored pixel, within the raster
} Target;

static double extent(int32_t first, int32_t last) {
  return (double)last - first + 1;
}

// The image is the display window. A render of a region stores less than that.
static bool prepare(Arena* arena, const ExrFile* file, Target* target, Error* error) {
  exr_attr_box2i_t shown, data;
  if (!succeeds(exr_get_display_window(file->context, target->part, &shown), error) ||
      !succeeds(exr_get_data_window(file->context, target->part, &data), error))
    return false;
  const double width = extent(shown.min.x, shown.max.x), height = extent(shown.min.y, shown.max.y);
  if (!image_check_size(width, height, error)) return false;
  if (data.min.x < shown.min.x || data.min.y < shown.min.y || data.max.x > shown.max.x ||
      data.max.y > shown.max.y)
    return FAIL(error, ERROR_INPUT,
                "has pixels outside its display window; save it without overscan");
  target->data = data;
  target->type = target->channels.items[0].entry->pixel_type;
  for (int c = 0; c < target->channels.count; c++) {
    const exr_attr_chlist_entry_t* entry = target->channels.items[c].entry;
    if (entry->x_sampling != 1 || entry->y_sampling != 1)
      return FAIL(error, ERROR_INPUT, "is subsampled; save it with a value for each pixel");
    if (entry->pixel_type != target->type) target->type = EXR_PIXEL_FLOAT;
  }
  const NumberType type = target->type == EXR_PIXEL_UINT   ? NUMBER_UINT32
                          : target->type == EXR_PIXEL_HALF ? NUMBER_FLOAT16
                                                           : NUMBER_FLOAT32;
  Raster* raster = &target->raster;
  *raster = (Raster){(int)width, (int)height, target->channels.count, .type = type};
  uint8_t* samples = arena_alloc(arena, (size_t)raster->height, raster_row_size(raster));
  raster->samples = samples;
  target->origin = samples + ((size_t)(data.min.y - shown.min.y) * (size_t)raster->width +
                              (size_t)(data.min.x - shown.min.x)) *
                                 (size_t)raster->channels * number_size(type);
  return true;
}

// All channels of a chunk are unpacked together, whichever are wanted.
static bool check_unpacked_size(const ExrFile* file, int part, Error* error) {
  int32_t chunks = 0;
  uint64_t chunk_size = 0;
  if (!succeeds(exr_get_chunk_count(file->context, part, &chunks), error) ||
      !succeeds(exr_get_chunk_unpacked_size(file->context, part, &chunk_size), error))
    return false;
  return image_check_bytes((double)chunks * (double)chunk_size, error);
}

// `left` and `top` count from the first stored pixel.
static bool read_chunk(ExrFile* file, const Target* target, const exr_chunk_info_t* chunk, int left,
                       int top, Error* error) {
  exr_decode_pipeline_t* decoder = &file->decoder;
  if (left + chunk->width > extent(target->data.min.x, target->data.max.x) ||
      top + chunk->height > extent(target->data.min.y, target->data.max.y))
    return FAIL_DAMAGED(error, "EXR", "its sizes disagree");
  if (!succeeds(file->has_decoder
                    ? exr_decoding_update(file->context, target->part, chunk, decoder)
                    : exr_decoding_initialize(file->context, target->part, chunk, decoder),
                error))
    return false;
  file->has_decoder = true;
  const int count = target->channels.count;
  const size_t size = number_size(target->raster.type), row_size = raster_row_size(&target->raster);
  for (int c = 0; c < count; c++) {
    exr_coding_channel_info_t* channel = &decoder->channels[target->channels.items[c].index];
    channel->decode_to_ptr =
        target->origin + (size_t)top * row_size + size * (size_t)(left * count + count - 1 - c);
    channel->user_pixel_stride = count * (int32_t)size;
    channel->user_line_stride = (int32_t)row_size;
    channel->user_bytes_per_element = (int16_t)size;
    channel->user_data_type = (uint16_t)target->type;
  }
  return succeeds(exr_decoding_choose_default_routines(file->context, target->part, decoder),
                  error) &&
         succeeds(exr_decoding_run(file->context, target->part, decoder), error);
}

// A chunk is a tile of the finest level, or some whole rows.
static bool read_chunks(ExrFile* file, const Target* target, Error* error) {
  const int width = (int)extent(target->data.min.x, target->data.max.x),
            height = (int)extent(target->data.min.y, target->data.max.y), part = target->part;
  exr_storage_t storage;
  if (!succeeds(exr_get_storage(file->context, part, &storage), error)) return false;
  const bool is_tiled = storage == EXR_STORAGE_TILED;
  if (!is_tiled && storage != EXR_STORAGE_SCANLINE)
    return FAIL(error, ERROR_INPUT, "is a deep image; save it flat, with one value for each pixel");
  int32_t wide = width, high = 0;
  if (!succeeds(is_tiled ? exr_get_tile_sizes(file->context, part, 0, 0, &wide, &high)
                         : exr_get_scanlines_per_chunk(file->context, part, &high),
                error))
    return false;
  if (wide < 1 || high < 1) return FAIL_DAMAGED(error, "EXR", "its sizes disagree");
  for (int top = 0; top < height; top += high) {
    for (int left = 0; left < width; left += wide) {
      exr_chunk_info_t chunk;
      const exr_result_t found =
          is_tiled
              ? exr_read_tile_chunk_info(file->context, part, left / wide, top / high, 0, 0, &chunk)
              : exr_read_scanline_chunk_info(file->context, part, target->data.min.y + top, &chunk);
      if (!succeeds(found, error) || !read_chunk(file, target, &chunk, left, top, error))
        return false;
    }
  }
  return true;
}

bool exr_decode(Arena* arena, Bytes bytes, const ImageQuery* query, Raster* raster, Error* error) {
  ExrFile* file = NEW(arena, ExrFile, 1);
  *file = (ExrFile){.bytes = bytes, .decoder.pipe_size = sizeof file->decoder};
  arena_defer(arena, exr_release, file);
  Channels all = {0};
  Target target = {0};
  if (!exr_open(file, error) || !list_channels(arena, file, &all, error) ||
      !choose(arena, all, query, &target.channels, error))
    return false;
  target.part = target.channels.items[0].part;
  if (!prepare(arena, file, &target, error) || !check_unpacked_size(file, target.part, error))
    return false;
  *raster = target.raster;
  return read_chunks(file, &target, error);
}
