#include "scene_import/formats/array.h"

#include <string.h>

enum { MOST_CHANNELS = 4 };

typedef struct {
  Axis layer, row, column, channel;
  bool has_layers;
} Layout;

static const Axis kNoAxis = {1, 0};

double array_bytes(const Array* array) {
  double bytes = (double)number_size(array->type);
  for (int i = 0; i < array->rank; i++) bytes *= array->axes[i].length;
  return bytes;
}

// ---- The meaning of the axes

// How well two axes match the depth: 2 for its size, and 1 for its aspect.
static int match(const Axis* axes, const ImageQuery* query) {
  const double height = axes[0].length, width = axes[1].length;
  if (width == query->width && height == query->height) return 2;
  return width > MOST_CHANNELS && height > MOST_CHANNELS && query->width &&
         sizes_share_aspect(width, height, query->width, query->height);
}

// Three axes are N x H x W or H x W x N. The depth's size decides, or else N is the shorter one.
static Layout layout_of_three(const Axis* axes, const ImageQuery* query) {
  const int first = match(axes + 1, query), last = match(axes, query);
  const bool is_first = first != last
                            ? first > last
                            : axes[2].length > MOST_CHANNELS && axes[0].length <= axes[2].length;
  const Axis extra = axes[is_first ? 0 : 2];
  const bool are_channels = extra.length >= 1 && extra.length <= MOST_CHANNELS &&
                            (!is_first || query->role == IMAGE_COLOR);
  return (Layout){are_channels ? kNoAxis : extra, axes[is_first], axes[is_first + 1],
                  are_channels ? extra : kNoAxis, !are_channels};
}

static bool find_layout(const Array* array, const ImageQuery* query, Layout* layout, Error* error) {
  // Axes of length 1 are batches of one, or single channels.
  Axis axes[MOST_AXES] = {kNoAxis, kNoAxis};
  int rank = 0;
  for (int i = 0; i < array->rank; i++)
    if (array->axes[i].length != 1 || rank + array->rank - i <= 2) axes[rank++] = array->axes[i];
  if (rank > 3) {
    return FAIL(error, ERROR_INPUT, "has %d axes; save one array of height x width%s", rank,
                query->role == IMAGE_LABELS ? ", or masks as N x height x width" : "");
  }
  *layout = rank == 3 ? layout_of_three(axes, query)
                      : (Layout){kNoAxis, axes[0], axes[1], kNoAxis, array->rank > 2};
  const double width = layout->column.length, height = layout->row.length;
  if (layout->layer.length != 1 && (query->role == IMAGE_DEPTH || query->role == IMAGE_COLOR))
    return FAIL(error, ERROR_INPUT, "is a stack of images; save one array of height x width");
  return image_check_size(width, height, error) &&
         image_check_stack(layout->layer.length, width, height, error) &&
         image_check_bytes(array_bytes(array), error);
}

bool array_check(const Array* array, const ImageQuery* query, Error* error) {
  Layout layout;
  return find_layout(array, query, &layout, error);
}

// ---- The samples

static bool is_in_order(const Layout* layout) {
  const Axis axes[] = {layout->channel, layout->column, layout->row, layout->layer};
  double step = 1;
  for (int i = 0; i < 4; i++) {
    if (axes[i].length > 1 && axes[i].step != step) return false;
    step *= axes[i].length;
  }
  return true;
}

static Raster gather(Arena* arena, const Array* array, const char* samples, const Layout* layout) {
  const int layers = (int)layout->layer.length;
  Raster raster = {(int)layout->column.length,
                   (int)layout->row.length,
                   (int)layout->channel.length,
                   array->type,
                   array->is_swapped,
                   samples,
                   .layers = layout->has_layers ? layers : 0};
  if (is_in_order(layout)) return raster;
  const size_t size = number_size(array->type), height = (size_t)raster.height,
               row_size = raster_row_size(&raster);
  const size_t across = size * (size_t)layout->column.step,
               deep = size * (size_t)layout->channel.step;
  char* rows = arena_alloc(arena, (size_t)layers * height, row_size);
  // Row by row through all layers, so that H x W x N is read from the cache.
  for (size_t v = 0; v < height; v++) {
    for (size_t n = 0; n < (size_t)layers; n++) {
      const char* from =
          samples + size * (n * (size_t)layout->layer.step + v * (size_t)layout->row.step);
      char* to = rows + (n * height + v) * row_size;
      for (int u = 0; u < raster.width; u++, from += across) {
        for (size_t c = 0; c < (size_t)raster.channels; c++, to += size)
          memcpy(to, from + c * deep, size);
      }
    }
  }
  raster.samples = rows;
  return raster;
}

// Whether a colour shows where the fourth channel is 0, and the first three are 0 where it is not.
static bool is_fourth_a_mask(const Raster* raster) {
  size_t apart = 0, alone = 0;
  for (size_t i = 0; raster->channels == 4 && i < raster_pixels(raster); i++) {
    int lit = 0;
    for (int c = 0; c < 3; c++) lit += raster_sample(raster, i, c) > 0;
    const bool is_fourth_lit = raster_sample(raster, i, 3) > 0;
    apart += !is_fourth_lit && lit % 3;
    alone += is_fourth_lit && !lit;
  }
  return apart && alone;
}

// A label image of H x W x 2, 3 or 4 holds colours, or that many masks.
static bool are_channels_masks(const Array* array, const Raster* raster, bool* are_masks,
                               Error* error) {
  *are_masks = (raster->channels == 2 && !array->has_alpha) || is_fourth_a_mask(raster);
  if (*are_masks || raster_is_grey(raster)) return true;
  const SampleRange range = raster_range(raster, 0, raster->channels);
  *are_masks = array->is_bool || range.least < 0 || (range.is_whole && range.most <= 1);
  return *are_masks || range.is_whole ||
         FAIL(error, ERROR_INPUT,
              "has %d channels of fractions, which may be colours or masks; save colours with 8 "
              "bits, or masks as N x height x width",
              raster->channels);
}

bool array_raster(Arena* arena, const Array* array, const void* samples, const ImageQuery* query,
                  Raster* raster, Error* error) {
  Layout layout;
  if (!find_layout(array, query, &layout, error)) return false;
  *raster = gather(arena, array, samples, &layout);
  if (raster->channels == 1 || query->role != IMAGE_LABELS) return true;
  bool are_masks;
  if (!are_channels_masks(array, raster, &are_masks, error)) return false;
  if (are_masks)
    *raster = gather(arena, array, samples,
                     &(Layout){layout.channel, layout.row, layout.column, kNoAxis, true});
  return true;
}
