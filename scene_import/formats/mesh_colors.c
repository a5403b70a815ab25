#include "scene_import/formats/mesh_colors.h"

#include <assimp/material.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/random.h"
#include "scene_import/formats/image.h"

// About one per square millimetre of a mug.
enum { COLOR_SAMPLES = 40000 };

// Spreads samples over triangles by area, carrying each one's remainder to the next.
typedef struct {
  double per_area, owed;
  Random random;
  ColorSamples samples;
} Sampler;

// How a shape is coloured: by the first of texture, vertex colours and material that it has.
typedef struct {
  Image texture;
  bool names_texture, has_color;
  Vec3 color;
  bool is_linear;  // glTF's numbers are linear light, where all others are sRGB
} Paint;

static Sampler sampler_over(Arena* arena, double area) {
  ColorSamples room = {NEW(arena, Vec3, COLOR_SAMPLES), NEW(arena, uint8_t, 3 * COLOR_SAMPLES), 0};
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
    samples->rgb[3 * samples->count + c] = (uint8_t)lround(255 * clamp(component(color, c), 0, 1));
  samples->points[samples->count++] = point;
}

static Vec3 color_at(const uint8_t* rgb, size_t index) {
  return scale(vec3(rgb[3 * index], rgb[3 * index + 1], rgb[3 * index + 2]), 1.0 / 255);
}

// ---- Materials

static Image read_texture(Arena* arena, const MeshScene* scene, const char* name) {
  Image image = {0};
  Error ignored;
  // Assimp calls an embedded texture "*0", and gives it no height while it is still a file.
  unsigned long index = name[0] == '*' ? strtoul(name + 1, NULL, 10) : ULONG_MAX;
  const struct aiTexture* embedded =
      index < scene->assimp->mNumTextures ? scene->assimp->mTextures[index] : NULL;
  Bytes bytes;
  if (embedded) {
    if (embedded->mHeight) return image;
    bytes = (Bytes){(const char*)embedded->pcData, embedded->mWidth};
  } else if (!inputs_read(scene->inputs, arena,
                          texture_path(scene->inputs, arena, scene->materials_path, name), &bytes,
                          &ignored)) {
    return image;
  }
  return image_decode(arena, arena, bytes, IMAGE_COLOR, &image, &ignored) ? image : (Image){0};
}

// Assimp gives grey or white to a shape that has no colour of its own.
static bool is_default(struct aiColor4D color) {
  return color.r == color.g && color.g == color.b && (color.r == 1 || color.r == 0.6F);
}

static Paint read_paint(Arena* arena, const MeshScene* scene, const struct aiMaterial* material) {
  Paint paint = {.is_linear = strcmp(scene->format, "glb") == 0};
  struct aiString name;
  struct aiColor4D color;
  if (aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), &name) == aiReturn_SUCCESS) {
    // The colour beside a texture is only a factor, which would pass for grey paint.
    paint.texture = read_texture(arena, scene, name.data);
    paint.names_texture = true;
  } else if (aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color) == aiReturn_SUCCESS) {
    paint.has_color = !is_default(color);
    paint.color = vec3(color.r, color.g, color.b);
  }
  return paint;
}

static bool is_textured(const struct aiMesh* shape, const Paint* paint) {
  return paint->texture.rgb && shape->mTextureCoords[0];
}

static bool is_colored(const struct aiMesh* shape, const Paint* paint) {
  if (is_textured(shape, paint) || paint->has_color) return true;
  // Beside a lost texture, vertices of one colour are a placeholder.
  const struct aiColor4D* colors = shape->mColors[0];
  for (unsigned i = 0; colors && i < shape->mNumVertices; i++) {
    if (!paint->names_texture || colors[i].r != colors->r || colors[i].g != colors->g ||
        colors[i].b != colors->b)
      return true;
  }
  return false;
}

static double srgb(double linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

// Textures repeat.
static size_t texel_along(double coordinate, int size) {
  return (size_t)clamp((coordinate - floor(coordinate)) * size, 0, size - 1);
}

// Vertex colours are taken as sRGB in glTF too: scanners and generators write pixel values there.
static Vec3 face_color(const struct aiMesh* shape, struct aiFace face, const Paint* paint,
                       Vec3 weights) {
  bool has_texture = is_textured(shape, paint);
  if (!has_texture && !shape->mColors[0]) {
    Vec3 c = paint->color;
    return paint->is_linear ? vec3(srgb(c.x), srgb(c.y), srgb(c.z)) : c;
  }
  Vec3 mixed = {0};
  for (int i = 0; i < 3; i++) {
    if (has_texture) {
      struct aiVector3D uv = shape->mTextureCoords[0][face.mIndices[i]];
      mixed = add_scaled(mixed, vec3(uv.x, uv.y, 0), component(weights, i));
    } else {
      struct aiColor4D color = shape->mColors[0][face.mIndices[i]];
      mixed = add_scaled(mixed, vec3(color.r, color.g, color.b), component(weights, i));
    }
  }
  if (!has_texture) return mixed;
  Image texture = paint->texture;
  size_t row = texel_along(-mixed.y, texture.height), at = texel_along(mixed.x, texture.width);
  return color_at(texture.rgb, row * (size_t)texture.width + at);
}

// Returns the instance's area, and samples it if there is a sampler.
static double walk_instance(Instance instance, const Paint* paint, Sampler* sampler) {
  double total = 0;
  for (unsigned f = 0; f < instance.shape->mNumFaces; f++) {
    struct aiFace face = instance.shape->mFaces[f];
    if (face.mNumIndices != 3) continue;
    Mat3 corners = instance_corners(instance, face);
    total += area_of(corners);
    if (!sampler) continue;
    sampler->owed += area_of(corners) * sampler->per_area;
    for (Vec3 weights; next_weights(sampler, &weights);) {
      add_sample(&sampler->samples, mat_apply(corners, weights),
                 face_color(instance.shape, face, paint, weights));
    }
  }
  return total;
}

// One material at a time, so that only one texture is in memory.
ColorSamples scene_colors(Arena* arena, Arena* scratch, const MeshScene* scene) {
  double total = 0;
  for (int i = 0; i < scene->instance_count; i++)
    total += walk_instance(scene->instances[i], NULL, NULL);
  Sampler sampler = sampler_over(scratch, total);
  Arena* textures = arena_child(scratch);
  for (unsigned m = 0; m < scene->assimp->mNumMaterials; m++) {
    Paint paint = {0};
    bool is_read = false;
    for (int i = 0; i < scene->instance_count; i++) {
      Instance instance = scene->instances[i];
      if (instance.shape->mMaterialIndex != m) continue;
      if (!is_read) paint = read_paint(textures, scene, scene->assimp->mMaterials[m]);
      is_read = true;
      if (is_colored(instance.shape, &paint)) walk_instance(instance, &paint, &sampler);
    }
    arena_release(textures);
  }
  ColorSamples found = sampler.samples;
  return (ColorSamples){COPY(arena, Vec3, found.points, found.count),
                        COPY(arena, uint8_t, found.rgb, 3 * found.count), found.count};
}
