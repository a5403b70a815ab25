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

/// What the manifest says of the objects. The images and the truth are the same for each.
typedef enum {
  EXAMPLE_POSED,      ///< masks, and a rough mesh and pose for each object
  EXAMPLE_NO_MESHES,  ///< masks and names
  EXAMPLE_NO_MASKS,   ///< nothing: the views name no mask, and "objects" is "auto"
} ExampleInput;

typedef struct {
  const char* kind;  ///< one of those in docs/examples.md, such as "table" or "bin"
  uint64_t seed;
  int objects;  ///< for a tower, a pile, heaps or a bin; 0 means the kind's usual number
  int views;    ///< 0 means one, or three for a large pile
  /// Every length is this many times as large, the depth noise included, and the images stay the
  /// same. 0 means 1.
  double scale;
  ExampleInput input;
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

/// A static box that has no mask, such as a wall or a shelf's board.
typedef struct {
  const char* name;
  Vec3 size;
  Affine pose;  ///< rigid; from its own frame, whose origin is the box's centre, to the world
  Hull hull;    ///< in its own frame: the box, but a bin's wall has its ends cut to meet the next
  Vec3 color;   ///< red, green and blue, from 0 to 1
} Furniture;

/// In the manifest's world, where gravity is -z.
typedef struct {
  TrueObject* objects;  ///< in the manifest's order; each one's mask id is its index plus one
  int object_count;
  Furniture* furniture;
  int furniture_count;
  int view_count;
  Plane support;    ///< the table, on which any furniture stands
  double friction;  ///< of every surface
  bool at_rest;     ///< false for the kinds that are made not to rest
} ExampleTruth;

/// Writes `folder`/scene.json with its images and meshes, and the truth files. Makes the folder if
/// need be. The same options give the same bytes. `truth` lives in `arena`.
bool example_generate(Arena* arena, ExampleOptions options, const char* folder, ExampleTruth* truth,
                      Error* error);

#endif  // ATREST_EXAMPLES_GENERATOR_H_
