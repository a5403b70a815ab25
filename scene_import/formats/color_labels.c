// A colour is an object's if it fills areas. Antialiasing and resizing add colours that only line
// the edges, and these go to the object beside them that is nearest in colour. A photograph has
// hardly any areas of one colour, and JPEG leaves areas whose colours nearly match.
#include "scene_import/formats/color_labels.h"

#include <stdlib.h>

#include "geometry/vec.h"
#include "scene_import/formats/background.h"
#include "scene_import/limits.h"

// The ranks of all colours, and then one for transparent pixels.
enum { CLEAR = 1 << 24, RANKS = CLEAR + 1 };
// A colour is solid if one in FLAT_SHARE of its pixels has no other around it.
enum { FLAT_SHARE = 8 };
// An edge is blended over up to this many pixels to either side.
enum { BLEND_REACH = 4 };
// Colours this close in RGB are not told apart where edges are blended.
static const double kColorTolerance = 24;
// A colour that is no blend is a thin object if it has this many pixels.
enum { LEAST_THIN_PIXELS = 20 };
// The image is no mask if over one in STRAY_SHARE of the objects' pixels has no solid colour near.
enum { STRAY_SHARE = 20 };

typedef struct {
  uint32_t rank;
  int pixels, flat, unexplained;
  bool is_kept;
  uint16_t label;
} Shade;

typedef struct {
  Image* image;   // its values are indices into `shades`, until they become labels
  Shade* shades;  // with room for one of each value
  int count;
} Coding;

static bool refuse_picture(Error* error) {
  return FAIL(error, ERROR_INPUT,
              "has too many colours for a mask, as a photograph, an overlay or a copy of a JPEG "
              "does; save one id per pixel, or one flat colour per object, as a PNG");
}

static Vec3 shade_color(const Shade* shade) {
  return vec3(shade->rank & 0xff, shade->rank >> 8 & 0xff, shade->rank >> 16 & 0xff);
}

static bool is_solid(const Shade* shade) {
  return shade->flat * FLAT_SHARE >= shade->pixels;
}

// ---- The colours that occur

// Alpha counts only if it varies. What lies under the transparent pixels of a mask does not.
static bool find_alpha_cut(const Raster* raster, double* cut, Error* error) {
  *cut = raster->channels == 4 ? raster_range(raster, 3, 4).most / 2 : 0;
  size_t first = SIZE_MAX, hidden = 0, unlike = 0;
  for (size_t i = 0; *cut > 0 && i < raster_pixels(raster); i++) {
    if (raster_sample(raster, i, 3) > 0) continue;
    if (!hidden++) first = i;
    for (int c = 0; c < 3; c++)
      unlike += raster_sample(raster, i, c) != raster_sample(raster, first, c);
  }
  return 2 * unlike <= hidden || refuse_picture(error);
}

static bool find_shades(Arena* scratch, const Raster* raster, Coding* coding, Error* error) {
  const SampleRange range = raster_range(raster, 0, 3);
  const bool is_wide = raster->type == NUMBER_UINT16 && range.most > UINT8_MAX;
  const double gain = is_wide ? 1 / 257.0 : range.is_whole ? 1 : UINT8_MAX;
  if (range.least < 0 || gain * range.most > UINT8_MAX + 0.4)
    return FAIL(error, ERROR_INPUT, "has channels that are no colours; save one id per pixel");
  double cut;
  if (!find_alpha_cut(raster, &cut, error)) return false;
  uint16_t* numbers = NEW(scratch, uint16_t, RANKS);  // from 1; most of its pages stay untouched
  for (size_t i = 0; i < raster_pixels(raster); i++) {
    uint32_t rank = 0;
    for (int c = 0; c < 3; c++)
      rank |= (uint32_t)lround(gain * greater(raster_sample(raster, i, c), 0)) << 8 * c;
    if (cut > 0 && !(raster_sample(raster, i, 3) > cut)) rank = CLEAR;
    if (!numbers[rank]) {
      if (coding->count == UINT16_MAX) return refuse_picture(error);
      coding->shades[coding->count++].rank = rank;
      numbers[rank] = (uint16_t)coding->count;
    }
    coding->image->values[i] = numbers[rank] - 1;
  }
  return true;
}

typedef struct {
  int left, right, top, bottom;  // inclusive
} Window;

static Window window_around(const Image* image, int pixel, int reach) {
  const int u = pixel % image->width, v = pixel / image->width;
  return (Window){imax(u - reach, 0), imin(u + reach, image->width - 1), imax(v - reach, 0),
                  imin(v + reach, image->height - 1)};
}

static void count_flat_pixels(const Coding* coding) {
  const Image* image = coding->image;
  for (int i = 0; i < image->width * image->height; i++) {
    const Window near = window_around(image, i, 1);
    bool is_flat = true;
    for (int v = near.top; v <= near.bottom; v++) {
      for (int u = near.left; u <= near.right; u++)
        is_flat &= image->values[v * image->width + u] == image->values[i];
    }
    coding->shades[image->values[i]].pixels++;
    coding->shades[image->values[i]].flat += is_flat;
  }
}

// ---- Blended edges

static double distance_to_blends(Vec3 color, Vec3 a, Vec3 b) {
  const Vec3 along = sub(b, a);
  const double share = dot(sub(color, a), along) / greater(dot(along, along), 1);
  return distance(color, add(a, scale(along, fmin(fmax(share, 0), 1))));
}

// The solid shade near a pixel that is nearest to it in colour, or -1. `is_blend`: the pixel's
// colour lies between that one and another.
static int nearest_solid(const Coding* coding, int pixel, bool* is_blend) {
  const Image* image = coding->image;
  const Shade* shades = coding->shades;
  const Window near = window_around(image, pixel, BLEND_REACH);
  const Vec3 color = shade_color(&shades[image->values[pixel]]);
  int found[(2 * BLEND_REACH + 1) * (2 * BLEND_REACH + 1)], count = 0, best = -1;
  double least = INFINITY;
  for (int v = near.top; v <= near.bottom; v++) {
    for (int u = near.left; u <= near.right; u++) {
      const int s = image->values[v * image->width + u];
      if (!is_solid(&shades[s]) || (count && found[count - 1] == s)) continue;
      found[count++] = s;
      // The pixel is opaque, so it is transparent only for want of another neighbour.
      const double away =
          shades[s].rank == CLEAR ? RANKS : distance(color, shade_color(&shades[s]));
      if (away < least) best = s;
      least = fmin(least, away);
    }
  }
  *is_blend = false;
  for (int i = 0; i < count; i++) {
    *is_blend |= distance_to_blends(color, shade_color(&shades[best]),
                                    shade_color(&shades[found[i]])) <= kColorTolerance;
  }
  return best;
}

static bool check_distinct(const Coding* coding, const int* solids, int count, Error* error) {
  for (int i = 0; i < count; i++) {
    for (int j = 0; j < i; j++) {
      const Shade *a = &coding->shades[solids[i]], *b = &coding->shades[solids[j]];
      if (distance(shade_color(a), shade_color(b)) > kColorTolerance) continue;
      return FAIL(error, ERROR_INPUT,
                  "has blurred edges and colours that nearly match, #%06x and #%06x, as JPEG or "
                  "shading leaves them; save one id per pixel, or one flat colour per object, as "
                  "a PNG",
                  color_rank(a->rank), color_rank(b->rank));
    }
  }
  return true;
}

// An image is blended if it has more colours along its edges than thin objects would give.
static bool check_solids(Arena* scratch, const Coding* coding, bool* is_blended, Error* error) {
  LIST(int) solids = {0};
  int solid_pixels = 0;
  for (int s = 0; s < coding->count; s++) {
    const Shade* shade = &coding->shades[s];
    if (!is_solid(shade)) continue;
    solid_pixels += shade->pixels;
    if (shade->rank != CLEAR) PUSH(scratch, solids, s);
  }
  *is_blended = coding->count > 2 * solids.count + LEAST_THIN_PIXELS;
  const bool is_mostly_solid = 2 * solid_pixels > coding->image->width * coding->image->height;
  if (solids.count > MAX_OBJECTS || (*is_blended && !is_mostly_solid)) return refuse_picture(error);
  return !*is_blended || check_distinct(coding, solids.items, solids.count, error);
}

// Marks the shades that are kept, and gives one of them to each pixel that it can.
static bool sharpen(Arena* scratch, const Coding* coding, Error* error) {
  Image* image = coding->image;
  Shade* shades = coding->shades;
  const int count = image->width * image->height;
  bool is_blended;
  if (!check_solids(scratch, coding, &is_blended, error)) return false;
  uint16_t* nearest = COPY(scratch, uint16_t, image->values, count);
  for (int i = 0; i < count; i++) {
    bool is_blend = true;
    const int s = is_solid(&shades[nearest[i]]) ? nearest[i] : nearest_solid(coding, i, &is_blend);
    shades[image->values[i]].unexplained += !is_blend;
    if (s >= 0) nearest[i] = (uint16_t)s;
  }
  int widest = 0, strays = 0;
  for (Shade* shade = shades; shade < shades + coding->count; shade++) {
    shade->is_kept =
        is_solid(shade) || shade->rank == CLEAR ||
        (shade->unexplained >= LEAST_THIN_PIXELS && 2 * shade->unexplained > shade->pixels);
    widest = imax(widest, shade->pixels);
  }
  for (int i = 0; i < count; i++) {
    strays += is_blended && !is_solid(&shades[nearest[i]]);
    if (!shades[image->values[i]].is_kept) image->values[i] = nearest[i];
  }
  return strays <= (count - widest) / STRAY_SHARE || refuse_picture(error);
}

// ---- Labels

// Transparent pixels are background, and so are black ones, unless they lie within another
// background. That is the colour around the others, if black does not reach the border.
static void drop_background(const Coding* coding) {
  Shade *shades = coding->shades, *black = NULL;
  bool has_other = false;
  for (Shade* shade = shades; shade < shades + coding->count; shade++) {
    if (shade->rank == 0 && shade->is_kept) black = shade;
    if (shade->rank != CLEAR) continue;
    shade->is_kept = false;
    has_other = true;
  }
  const bool is_black_outside = black && touches_border(coding->image, (int)(black - shades));
  const int outer = border_majority(coding->image);
  if (!has_other && !is_black_outside && outer >= 0) {
    shades[outer].is_kept = false;
    has_other = true;
  }
  if (black && (is_black_outside || !has_other)) black->is_kept = false;
}

static int compare_ranks(const void* a, const void* b) {
  const uint32_t first = (*(Shade* const*)a)->rank, second = (*(Shade* const*)b)->rank;
  return (first > second) - (first < second);
}

static void number_shades(Arena* arena, Arena* scratch, const Coding* coding) {
  Image* image = coding->image;
  Shade** kept = NEW(scratch, Shade*, coding->count);
  int count = 0;
  for (int s = 0; s < coding->count; s++)
    if (coding->shades[s].is_kept) kept[count++] = &coding->shades[s];
  qsort((void*)kept, (size_t)count, sizeof *kept, compare_ranks);
  image->colors = (LabelColors){NEW(arena, uint32_t, count + 1), count + 1, true};
  for (int k = 0; k < count; k++) {
    kept[k]->label = (uint16_t)(k + 1);
    image->colors.rgb[k + 1] = color_rank(kept[k]->rank);
  }
  for (int i = 0; i < image->width * image->height; i++)
    image->values[i] = coding->shades[image->values[i]].label;
}

bool color_labels(Arena* arena, const Raster* raster, Image* image, Error* error) {
  image->values = NEW(arena, uint16_t, raster_pixels(raster));
  Arena* scratch = arena_child(arena);
  Coding coding = {image, NEW(scratch, Shade, UINT16_MAX), .count = 0};
  bool is_mask = find_shades(scratch, raster, &coding, error);
  if (is_mask) count_flat_pixels(&coding);
  is_mask = is_mask && sharpen(scratch, &coding, error);
  if (is_mask) {
    drop_background(&coding);
    number_shades(arena, scratch, &coding);
  }
  arena_release(scratch);
  return is_mask;
}
