// Generates scenes with a known truth, noisy depth, and inexact meshes and poses.
// See docs/examples.md.
#ifndef ATREST_EXAMPLES_GENERATOR_H_
#define ATREST_EXAMPLES_GENERATOR_H_

#include <stdbool.h>
#include <stdint.h>

#include "core/arena.h"
#include "core/error.h"
#include "geometry/hull.h"
#include "geometry/mass.h"
#include "geometry/mesh.h"

typedef struct {
  /// "demo", "tower", "lean", "nest", "pile", "overhang", "counterweight", "floating" or "slope".
  const char* kind;
  uint64_t seed;
  int objects;  ///< for a tower or a pile; 0 means the kind's usual number
  int views;    ///< 0 means one, or three for a large pile
  /// Every length is this many times as large, the depth noise included, and the images stay the
  /// same. 0 means 1.
  double scale;
} ExampleOptions;

/// A solid in its own frame, in metres.
typedef struct {
  Hull* hulls;        ///< its convex parts, which touch but do not overlap
  double* densities;  ///< kg/m³, per hull
  int hull_count;
  Mesh surface;  ///< closed, and counter-clockwise from outside
} Solid;

typedef struct {
  const char* name;
  Solid solid;
  Affine pose;          ///< rigid; its own frame, which is also its prior mesh's, to the world
  MassProperties mass;  ///< in its own frame
  bool states_density;  ///< the manifest gives its density
  int pixels;           ///< that show it, over all views
} TrueObject;

/// In the manifest's world, where gravity is -z.
typedef struct {
  TrueObject* objects;  ///< in the manifest's order; each one's mask id is its index plus one
  int object_count;
  int view_count;
  Plane support;
  double friction;  ///< of every surface
  bool at_rest;     ///< false for the kinds that are made not to rest
} ExampleTruth;

/// Writes `folder`/scene.json with its images and meshes, and the truth files. Makes the folder if
/// need be. The same options give the same bytes. `truth` lives in `arena`.
bool example_generate(Arena* arena, ExampleOptions options, const char* folder, ExampleTruth* truth,
                      Error* error);

#endif  // ATREST_EXAMPLES_GENERATOR_H_
