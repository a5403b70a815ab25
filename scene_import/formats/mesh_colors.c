#include "scene_import/formats/mesh_colors.h"

#include <stdlib.h>
#include <string.h>

#include "core/random.h"
#include "scene_import/formats/image.h"
#include "scene_import/limits.h"

// About one per square millimetre of a mug.
enum { COLOR_SAMPLES = 40000 };

// Spreads samples over triangles by area, carrying each one's remainder to the next.
typedef struct {
  double per_area, owed;
  Random random;
  ColorSamples samples;
} Sampler;

static Sampler sampler_over(Arena* arena, double area) {
  ColorSamples room = {NEW_UNSET(arena, Vec3, COLOR_SAMPLES),
                       NEW_UNSET(arena, uint8_t, 3 * COLOR_SAMPLES), 0};
  return (Sampler){.per_area = COLOR_SAMPLES / area, .samples = room};
}

static double area_of(Mat3 corners) {
  double area = norm(cross(sub(corners.y, corners.x), sub(corners.z, corners.x)));
  return isfinite(area) ? area : 0;
}

Vec3 random_weights(Random* random) {
  double a = sqrt(random_uniform(random, 0, 1)), b = random_uniform(random, 0, 1);
  return vec3(1 - a, a * b, a * (1 - b));
}

// The barycentric weights of the next sample that is owed; false if none is.
static bool next_weights(Sampler* sampler, Vec3* weights) {
  if (!(sampler->owed >= 1) || sampler->samples.count == COLOR_SAMPLES) return false;
  sampler->owed--;
  *weights = random_weights(&sampler->random);
  return true;
}

// `color` runs from 0 to 1.
static void add_sample(ColorSamples* samples, Vec3 point, Vec3 color) {
  for (int c = 0; c < 3; c++)
    samples->rgb[3 * samples->count + c] = (uint8_t)(255 * clamp(component(color, c), 0, 1) + 0.5);
  samples->points[samples->count++] = point;
}

static Vec3 color_at(const uint8_t* rgb, size_t index) {
  return scale(vec3(rgb[3 * index], rgb[3 * index + 1], rgb[3 * index + 2]), 1.0 / 255);
}

// ---- Materials

// A shape is coloured by the first of texture, vertex colours and material that it has.
static bool is_textured(const Shape* shape, const Image* texture) {
  return texture->rgb && shape->has_uvs;
}

static bool is_colored(const Instance* instance, const Image* texture) {
  const Shape* shape = instance->shape;
  if (is_textured(shape, texture) || instance->material.has_color) return true;
  // Beside a lost texture, vertices of one colour are a placeholder.
  for (int i = 0; shape->has_colors && i < 3 * shape->triangle_count; i++) {
    const float *own = shape->corners[i].color, *first = shape->corners->color;
    if (!instance->material.texture || own[0] != first[0] || own[1] != first[1] ||
        own[2] != first[2])
      return true;
  }
  return false;
}

// Textures repeat.
static size_t texel_along(double coordinate, int size) {
  if (!(coordinate >= -1 && coordinate < 1)) coordinate -= floor(coordinate);
  return (size_t)clamp((coordinate + (coordinate < 0)) * size, 0, size - 1);
}

// Vertex colours are taken as sRGB in glTF too: scanners and generators write pixel values there.
static Vec3 face_color(const Instance* instance, int triangle, const Image* texture, Vec3 weights) {
  const Shape* shape = instance->shape;
  bool has_texture = is_textured(shape, texture);
  if (!has_texture && !shape->has_colors) return instance->material.color;
  Vec3 mixed = {0};
  for (int i = 0; i < 3; i++) {
    const Corner c = shape->corners[3 * triangle + i];
    Vec3 own = has_texture ? vec3(c.uv[0], c.uv[1], 0) : vec3(c.color[0], c.color[1], c.color[2]);
    mixed = add_scaled(mixed, own, component(weights, i));
  }
  if (!has_texture) return scale(mixed, 1.0 / shape->color_range);
  size_t row = texel_along(-mixed.y, texture->height), at = texel_along(mixed.x, texture->width);
  return color_at(texture->rgb, row * (size_t)texture->width + at);
}

// Returns the instance's area, and samples it if there is a sampler.
static double walk_instance(const Instance* instance, const Image* texture, Sampler* sampler) {
  double total = 0;
  for (int t = 0; t < instance->shape->triangle_count; t++) {
    Mat3 corners = instance_corners(instance, t);
    const double area = area_of(corners);
    total += area;
    if (!sampler) continue;
    sampler->owed += area * sampler->per_area;
    for (Vec3 weights; next_weights(sampler, &weights);) {
      add_sample(&sampler->samples, mat_apply(corners, weights),
                 face_color(instance, t, texture, weights));
    }
  }
  return total;
}

static Image read_texture(Arena* arena, Inputs* inputs, const Material* material) {
  Image image = {0};
  Error ignored;
  Bytes bytes = material->embedded;
  if (!bytes.size && !inputs_read(inputs, arena, material->texture, &bytes, &ignored)) return image;
  return image_decode(arena, arena, bytes, IMAGE_COLOR, &image, &ignored) ? image : (Image){0};
}

static int compare_textures(const Instance* a, const Instance* b) {
  const char *left = a->material.texture, *right = b->material.texture;
  return left && right ? strcmp(left, right) : !left - !right;
}

static int compare_instances(const void* left, const void* right) {
  const Instance *a = *(const Instance* const*)left, *b = *(const Instance* const*)right;
  const int order = compare_textures(a, b);
  return order ? order : (a > b) - (a < b);
}

// One texture at a time, so that only one is in memory.
ColorSamples scene_colors(Arena* arena, Arena* scratch, const MeshScene* scene) {
  const int count = scene->instances.count;
  const Instance** order = NEW(scratch, const Instance*, count);
  double total = 0, texels = 0;
  for (int i = 0; i < count; i++) {
    order[i] = &scene->instances.items[i];
    total += walk_instance(order[i], NULL, NULL);
  }
  qsort((void*)order, (size_t)count, sizeof *order, compare_instances);
  Sampler sampler = sampler_over(scratch, total);
  Arena* textures = arena_child(scratch);
  Image texture = {0};
  for (int i = 0; i < count; i++) {
    if (i == 0 || compare_textures(order[i - 1], order[i]) != 0) {
      arena_release(textures);
      const bool is_read = order[i]->material.texture && texels < MAX_SCENE_MEGAPIXELS * 1e6;
      texture = is_read ? read_texture(textures, scene->inputs, &order[i]->material) : (Image){0};
      texels += (double)texture.width * texture.height;
    }
    if (is_colored(order[i], &texture)) walk_instance(order[i], &texture, &sampler);
  }
  arena_release(textures);
  ColorSamples found = sampler.samples;
  return (ColorSamples){COPY(arena, Vec3, found.points, found.count),
                        COPY(arena, uint8_t, found.rgb, 3 * found.count), found.count};
}
