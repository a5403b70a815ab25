// What recognition needs of one known mesh: coloured samples of its surface, and a table of the
// samples that are nearest to each place. It holds no pointer, so it can be stored as it is.
#ifndef ATREST_SOLVER_RECOGNITION_TEMPLATE_H_
#define ATREST_SOLVER_RECOGNITION_TEMPLATE_H_

#include "scene/frames.h"
#include "solver/decomposition/decomposition.h"

enum {
  TEMPLATE_SAMPLES = 4000,
  TEMPLATE_CELLS = 16384,
  CELL_FACES = 3,  ///< as many as meet at a corner, or at the rim of a thin wall
};

typedef struct {
  float position[3];
  int8_t normal[4];  ///< in 127ths; the last is unused
  uint8_t rgb[4];    ///< the last is 0 where the mesh has no colour
} TemplateSample;

/// Everything is in the mesh's frame.
typedef struct {
  Affine axes;      ///< the principal frame of the surface
  double radius;    ///< about the origin of `axes`
  double diameter;  ///< the longest distance between two samples
  double spacing;   ///< each sample stands for the square of this in area
  Vec3 corner;      ///< the low corner of the table
  double cell;
  int size[3];
  int sample_count;
  TemplateSample samples[TEMPLATE_SAMPLES];  ///< every prefix is an even sample
  /// Per cell, the nearest sample plus one, then the nearest on another face, and so on; 0 is none.
  uint16_t nearest[TEMPLATE_CELLS][CELL_FACES];
} Template;

/// Fills `shape`, which starts as zeros. `colors` may have none.
void template_build(Arena* scratch, const Mesh* mesh, const ColorSamples* colors, Template* shape);

/// The mesh's convex decomposition, which depends on no scene. The options are the solver's.
Hulls template_hulls(Arena* arena, const Mesh* mesh, int max_hulls, double tolerance);

static inline Vec3 sample_position(const TemplateSample* sample) {
  return vec3(sample->position[0], sample->position[1], sample->position[2]);
}

static inline Vec3 sample_normal(const TemplateSample* sample) {
  return scale(vec3(sample->normal[0], sample->normal[1], sample->normal[2]), 1.0 / INT8_MAX);
}

static inline double template_area(const Template* shape) {
  return shape->sample_count * square(shape->spacing);
}

/// The entries of the cell around `p`; NULL outside the table.
static inline const uint16_t* template_cell(const Template* shape, Vec3 p) {
  const Vec3 at = scale(sub(p, shape->corner), 1 / shape->cell);
  if (!(at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < shape->size[0] && at.y < shape->size[1] &&
        at.z < shape->size[2]))
    return NULL;
  return shape->nearest[(int)at.x + shape->size[0] * ((int)at.y + shape->size[1] * (int)at.z)];
}

/// A place on the surface, near a point.
typedef struct {
  const TemplateSample* sample;  ///< NULL if the surface is far away
  Vec3 normal;
  double height;  ///< of the point over the sample's plane
  Vec3 beyond;    ///< the way along that plane from the end of the sample's patch to the point
} Footpoint;

/// The place that is nearest to `p` among the faces whose normals have a cosine of more than
/// `least` with `normal`.
static inline Footpoint template_footpoint(const Template* shape, Vec3 p, Vec3 normal,
                                           double least) {
  const uint16_t* entries = template_cell(shape, p);
  const double patch = shape->cell + shape->spacing / 2;
  Footpoint best = {0};
  double least2 = INFINITY;
  for (int k = 0; entries && k < CELL_FACES && entries[k]; k++) {
    const TemplateSample* sample = &shape->samples[entries[k] - 1];
    const Vec3 n = sample_normal(sample), way = sub(p, sample_position(sample));
    if (dot(n, normal) <= least) continue;
    const double height = dot(way, n), aside2 = norm2(way) - square(height);
    const Vec3 beyond = aside2 > square(patch)
                            ? scale(add_scaled(way, n, -height), 1 - patch / sqrt(aside2))
                            : vec3(0, 0, 0);
    if (square(height) + norm2(beyond) >= least2) continue;
    least2 = square(height) + norm2(beyond);
    best = (Footpoint){sample, n, height, beyond};
  }
  return best;
}

/// The same with a sharper `beyond`: a point that is past an edge is over the face that meets
/// there.
Footpoint template_footpoint_exact(const Template* shape, Vec3 p, Vec3 normal, double least);

static inline double footpoint_distance2(Footpoint foot) {
  return foot.sample ? square(foot.height) + norm2(foot.beyond) : INFINITY;
}

#endif  // ATREST_SOLVER_RECOGNITION_TEMPLATE_H_
