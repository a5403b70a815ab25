// A scene while it is being generated. Its table is the plane z = 0; any slope is applied last.
#ifndef ATREST_EXAMPLES_DRAFT_H_
#define ATREST_EXAMPLES_DRAFT_H_

#include "core/random.h"
#include "examples/generator.h"
#include "geometry/camera.h"

enum { MAX_VIEWS = 8, MAX_FURNITURE = 8 };
/// Every object shows at least this many pixels, over all views.
enum { MIN_PIXELS = 300 };

typedef struct {
  Arena* arena;
  Random random;
  ExampleTruth truth;
  ExampleOptions options;  ///< with the defaults filled in
  double azimuth;          ///< of the first camera, in radians from the x axis
  double arc;              ///< radians over which the cameras are spread evenly, from the first
  double elevation;        ///< radians by which the cameras look down
  Box framed;              ///< the cameras see this whole, as well as the objects; may be empty
  Box drop_zone;           ///< a pile falls within its sides, onto its top; empty on an open table
  double slope;            ///< radians by which the finished scene is tilted
  Camera lens;             ///< the image size and intrinsics of every camera
  double least_range;      ///< m; the cameras stand at least this far from the scene's middle
  Camera cameras[MAX_VIEWS];
} Draft;

/// Forgets the last attempt: leaves an empty table, and the usual cameras at a random bearing.
void draft_clear(Draft* draft);

/// Adds an object named `label` and its index, as in "box3".
TrueObject* draft_add(Draft* draft, const char* label, Solid solid, Affine pose);

/// Adds a piece of furniture that fills `box` in the frame `frame`.
Furniture* draft_furnish(Draft* draft, const char* name, Box box, Affine frame, Vec3 color);

static inline double draft_uniform(Draft* draft, double low, double high) {
  return random_uniform(&draft->random, low, high);
}

/// A random point of the box from `low` to `high`.
Vec3 draft_vector(Draft* draft, Vec3 low, Vec3 high);

/// Aims the cameras so that each sees the whole scene, and counts every object's pixels. True if
/// each has enough.
bool draft_aim_cameras(Draft* draft);

#endif  // ATREST_EXAMPLES_DRAFT_H_
