// What was seen and what is known beforehand: the solver's input. Metres, in the user's world.
#ifndef ATREST_CORE_OBSERVATION_H_
#define ATREST_CORE_OBSERVATION_H_

#include <stdbool.h>
#include <stdint.h>

#include "geometry/camera.h"
#include "geometry/mesh.h"
#include "geometry/vec.h"

/// A pixel that shows none of the objects.
enum { LABEL_BACKGROUND = -1 };

/// Images are stored by rows, at the camera's size.
typedef struct {
  Camera camera;
  float* depth;    ///< along the optical axis; 0 is no reading
  int16_t* label;  ///< index into the objects, or LABEL_BACKGROUND
  uint8_t* color;  ///< red, green and blue per pixel; may be NULL
} View;

typedef struct {
  Vec3* points;
  int* views;  ///< the view that saw each point
  int count;
} Cloud;

typedef struct {
  const char* name;
  Cloud cloud;      ///< its pixels, less the rim of the mask
  Mesh mesh;        ///< the shape prior, in metres, in its own frame
  Affine pose;      ///< mesh to world; rough, and may hold a scale
  double friction;  ///< Coulomb coefficient
  double mass;      ///< kg; 0 unless given
  double density;   ///< kg/m³; 0 unless given
  bool is_static;   ///< fixed to the world
} ObservedObject;

typedef struct {
  View* views;
  int view_count;
  ObservedObject* objects;
  int object_count;
  Cloud background;  ///< an even sample of the pixels that show no object
  bool has_world;    ///< false: no camera pose was given, and the world is the first camera
  bool has_support;
  Plane support;  ///< unit normal, pointing up
  double support_friction;
  bool has_gravity;
  Vec3 gravity;  ///< m/s²
} Observation;

#endif  // ATREST_CORE_OBSERVATION_H_
