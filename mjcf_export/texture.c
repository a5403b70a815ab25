#include "mjcf_export/texture.h"

#include <string.h>

#include "geometry/kdtree.h"
#include "geometry/polygon.h"
#include "mjcf_export/inpaint.h"
#include "mjcf_export/texel_fit.h"

enum {
  // The prior's colour at a point is a blend of this many of its samples.
  BLENDED_SAMPLES = 3,
  // It is looked up at every so many texels. The blend blurs it too much for each one to need that.
  LEAST_STRIDE = 2,
  MOST_STRIDE = 8,
  // The exposure is a mean over about this many pixels.
  EXPOSURE_SAMPLES = 4000,
  // Free cells this near to a chart repeat its nearest texel, for the mipmaps.
  SPREAD = 8,
  // Rows of one colour, for facets that are left out of the atlas. They keep the image aligned.
  PLAIN_ROWS = 8,
};

// Finer texels render no sharper from the camera, since MuJoCo then blends in a coarser mipmap.
static const double kPixelsPerTexel = 1.2;
// Limits on a body's texels, and on those along its diagonal: they bound time and memory.
static const double kMostTexels = 400e3, kMostAcross = 1500, kLeastAcross = 32;
// A slab may reach far beyond what was seen of it, so its texels are limited by its pixels.
static const double kMostTexelsPerPixel = 1.5;
// A photograph is lit, and a prior mesh may not be. The ratio of the two is trusted up to this
// factor, and this much is added to both, since the ratio of two dark channels is noise.
static const double kMostGain = 3;
static const float kDark = 0.05F;

double surface_area(const Union* surface) {
  double area = 0;
  for (int f = 0; f < surface->facet_count; f++)
    area += polygon_area(surface->facets[f].corners, surface->facets[f].count);
  return area;
}

// As fine as the images, or else as the prior; infinite if there is neither.
static double choose_texel_size(const TexturedBody* textured, const ColorSamples* prior,
                                double area) {
  Box box = box_around(textured->mesh->vertices, textured->mesh->vertex_count);
  double size = kPixelsPerTexel * pixel_footprint(textured, box_center(box));
  if (isinf(size) && prior->count > 0) size = sqrt(area / prior->count);
  if (isinf(size)) return size;
  double least = greater(sqrt(area / kMostTexels), box_diagonal(box) / kMostAcross);
  return clamp(size, least, box_diagonal(box) / kLeastAcross);
}

static Color prior_color(const KdTree* tree, const ColorSamples* prior, Vec3 point,
                         double spacing) {
  Neighbor found[BLENDED_SAMPLES];
  int count = kdtree_nearest(tree, point, INFINITY, BLENDED_SAMPLES, found);
  Color sum = {0};
  float total = 0;
  for (int i = 0; i < count; i++) {
    // From the nearest's distance on, since the prior may lie well off the surface.
    float weight =
        (float)(1 / (1 + (found[i].distance2 - found[0].distance2) / square(spacing / 2)));
    sum += weight * color_from_bytes(prior->rgb + 3 * (size_t)found[i].index);
    total += weight;
  }
  return sum / total;
}

// Its nodes are the cells whose x and y are multiples of the stride.
typedef struct {
  int stride;
  uint8_t* past;  // per x or y: how far it is past such a multiple
} Lattice;

static Lattice lattice_over(Arena* arena, const Atlas* atlas, int stride) {
  const int side = imax(atlas->width, atlas->height);
  const Lattice lattice = {stride, NEW(arena, uint8_t, side)};
  for (int i = 0; i < side; i++) lattice.past[i] = (uint8_t)(i % stride);
  return lattice;
}

// Blends the lattice's nodes around a texel. False if its chart holds none of them.
static bool interpolate(const Atlas* atlas, Lattice lattice, int index, Color* texels) {
  const Texel* texel = &atlas->texels[index];
  const int stride = lattice.stride, right = lattice.past[texel->x], down = lattice.past[texel->y];
  int total = 0;
  Color sum = {0};
  for (int k = 0; k < 4; k++) {
    int weight = (k % 2 ? right : stride - right) * (k / 2 ? down : stride - down);
    int node = atlas_texel(atlas, texel->chart, texel->x - right + k % 2 * stride,
                           texel->y - down + k / 2 * stride);
    if (node < 0) continue;
    sum += (float)weight * texels[node];
    total += weight;
  }
  if (total > 0) texels[index] = sum / (float)total;
  return total > 0;
}

// At most `most` of the samples, evenly spread, and laid over the body.
static ColorSamples thin_prior(Arena* arena, const ColorSamples* prior, Affine map, int most) {
  const int count = imin(prior->count, most);
  const ColorSamples few = {NEW_UNSET(arena, Vec3, count), NEW_UNSET(arena, uint8_t, 3 * count),
                            count};
  for (int i = 0; i < count; i++) {
    const size_t source = (size_t)i * (size_t)prior->count / (size_t)count;
    few.points[i] = transform(map, prior->points[source]);
    memcpy(few.rgb + 3 * (size_t)i, prior->rgb + 3 * source, 3);
  }
  return few;
}

// Looks the prior up on a lattice about as fine as its samples, and interpolates between.
static void lay_prior(Arena* scratch, const Atlas* atlas, const ColorSamples* whole, Affine map,
                      double area, Color* texels) {
  const ColorSamples prior =
      thin_prior(scratch, whole, map, 1 + (int)(area / square(atlas->texel_size)));
  const KdTree tree = kdtree_build(scratch, prior.points, prior.count);
  const double spacing = sqrt(area / prior.count);
  const int stride = (int)ceil(clamp(spacing / atlas->texel_size, LEAST_STRIDE, MOST_STRIDE));
  const Lattice lattice = lattice_over(scratch, atlas, stride);
  for (int nodes = 1; nodes >= 0; nodes--) {
    for (int i = 0; i < atlas->texel_count; i++) {
      const Texel* texel = &atlas->texels[i];
      if ((lattice.past[texel->x] + lattice.past[texel->y] == 0) != nodes) continue;
      if (nodes || !interpolate(atlas, lattice, i, texels))
        texels[i] = prior_color(&tree, &prior, texel_point(texel), spacing);
    }
  }
}

// Scales the guess so that its mean over what was seen is the photograph's.
static void match_exposure(const PixelSamples* samples, int count, Color* guess) {
  if (samples->count == 0) return;
  const Color dark = {kDark, kDark, kDark, 0};
  double seen[3] = {0}, guessed[3] = {0};
  for (int s = 0; s < samples->count; s += 1 + samples->count / EXPOSURE_SAMPLES) {
    const PixelSample* row = &samples->items[s];
    const Color own = sample_weight(row) * (sample_color(row) + dark),
                other = sample_weight(row) * (tap_read(&row->tap, guess) + dark);
    for (int c = 0; c < 3; c++) {
      seen[c] += own[c];
      guessed[c] += other[c];
    }
  }
  Color gain = {0};
  for (int c = 0; c < 3; c++)
    gain[c] = (float)clamp(seen[c] / guessed[c], 1 / kMostGain, kMostGain);
  for (int i = 0; i < count; i++) guess[i] = gain * (guess[i] + dark) - dark;
}

// Gives each free cell within SPREAD of a chart the colour of the nearest texel.
static void spread_texels(Arena* scratch, const Atlas* atlas, uint8_t* rgb) {
  typedef struct {
    int16_t x, y;
  } Place;
  const int width = atlas->width, cells = width * atlas->height;
  bool* is_set = NEW_UNSET(scratch, bool, cells);
  for (int cell = 0; cell < cells; cell++) is_set[cell] = atlas->grid[cell] >= 0;
  Place* queue = NEW_UNSET(scratch, Place, cells);
  int end = 0;
  for (const Texel* texel = atlas->texels; texel < atlas->texels + atlas->texel_count; texel++)
    if (texel->is_rim) queue[end++] = (Place){texel->x, texel->y};
  for (int ring = 0, next = 0; ring < SPREAD; ring++) {
    for (int ring_end = end; next < ring_end; next++) {
      const int x = queue[next].x, y = queue[next].y;
      const int around[4][2] = {{imax(x - 1, 0), y},
                                {imin(x + 1, width - 1), y},
                                {x, imax(y - 1, 0)},
                                {x, imin(y + 1, atlas->height - 1)}};
      for (int k = 0; k < 4; k++) {
        const int cell = around[k][1] * width + around[k][0];
        if (is_set[cell]) continue;
        is_set[cell] = true;
        memcpy(rgb + 3 * (size_t)cell, rgb + 3 * (size_t)(y * width + x), 3);
        queue[end++] = (Place){(int16_t)around[k][0], (int16_t)around[k][1]};
      }
    }
  }
}

// Below the atlas come `plain_rows` rows of the colour `elsewhere`.
static Texture draw(Arena* arena, Arena* scratch, const Atlas* atlas, const Color* texels,
                    Color elsewhere, int plain_rows) {
  const int height = atlas->height + plain_rows, cells = atlas->width * height;
  uint8_t *rgb = NEW_UNSET(arena, uint8_t, 3 * cells), plain[3];
  color_to_bytes(elsewhere, plain);
  for (int cell = 0; cell < cells; cell++) memcpy(rgb + 3 * (size_t)cell, plain, 3);
  for (int i = 0; i < atlas->texel_count; i++) {
    const Texel* texel = &atlas->texels[i];
    color_to_bytes(texels[i], rgb + 3 * (size_t)(texel->y * atlas->width + texel->x));
  }
  spread_texels(scratch, atlas, rgb);
  return (Texture){atlas->width, height, rgb};
}

// Corners of facets that are not in the atlas all look at one point of the plain rows.
static Uv* map_corners(Arena* arena, const Atlas* atlas, const Union* surface,
                       const Visual* visual) {
  const int count = visual->surface.mesh.vertex_count, height = visual->texture.height;
  Uv *uvs = NEW(arena, Uv, count), *next = uvs;
  for (int f = 0; f < surface->facet_count; f++) {
    Facet facet = surface->facets[f];
    for (int k = 0; k < facet.count; k++) {
      Vec3 at = transform(atlas->charts[atlas->facet_charts[f]].to_atlas, facet.corners[k]);
      *next++ = (Uv){(at.x + 0.5) / atlas->width, (at.y + 0.5) / height};
    }
  }
  while (next < uvs + count) *next++ = (Uv){0.5, (atlas->height + height) / (2.0 * height)};
  return uvs;
}

static void finish(Arena* arena, Arena* scratch, const TexturedBody* textured, const Atlas* atlas,
                   const Color* texels, Visual* visual) {
  const bool has_plain_facets = visual->surface.mesh.vertex_count > textured->mesh->vertex_count;
  visual->texture = draw(arena, scratch, atlas, texels, color_from_vec(visual->color),
                         has_plain_facets ? PLAIN_ROWS : 0);
  visual->surface.uvs = map_corners(arena, atlas, textured->surface, visual);
}

void texture_paint(Arena* arena, Arena* scratch, const TexturedBody* textured,
                   const ColorSamples* prior, Affine prior_map, Visual* visual) {
  double area = surface_area(textured->surface);
  double texel_size = area > 0 ? choose_texel_size(textured, prior, area) : INFINITY;
  if (isinf(texel_size)) return;
  Atlas atlas = atlas_build(scratch, textured->hulls, textured->surface, texel_size);
  PixelSamples samples = pixel_samples_collect(scratch, textured, &atlas);

  Color* texels = NEW_UNSET(scratch, Color, atlas.texel_count);
  for (int i = 0; i < atlas.texel_count; i++) texels[i] = color_from_vec(visual->color);
  if (prior->count > 0) lay_prior(scratch, &atlas, prior, prior_map, area, texels);
  match_exposure(&samples, atlas.texel_count, texels);
  texel_fit(scratch, &atlas, &samples, false, texels);
  finish(arena, scratch, textured, &atlas, texels, visual);
}

void texture_paint_scenery(Arena* arena, Arena* scratch, const TexturedBody* textured,
                           double pixels, Vec3 seen_at, Visual* visual) {
  const Box box = box_around(textured->mesh->vertices, textured->mesh->vertex_count);
  const double least =
      greater(sqrt(surface_area(textured->surface) / (kMostTexelsPerPixel * pixels)),
              box_diagonal(box) / kMostAcross);
  const double texel_size = greater(kPixelsPerTexel * pixel_footprint(textured, seen_at), least);
  Atlas atlas = atlas_build(scratch, textured->hulls, textured->surface, texel_size);
  PixelSamples samples = pixel_samples_collect(scratch, textured, &atlas);
  Color* texels = NEW_UNSET(scratch, Color, atlas.texel_count);
  inpaint(scratch, &atlas, &samples, color_from_vec(visual->color), texels);
  texel_fit(scratch, &atlas, &samples, true, texels);
  finish(arena, scratch, textured, &atlas, texels, visual);
}
