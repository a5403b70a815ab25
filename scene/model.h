// A scene as a simulator needs it, in no engine's format: rigid bodies with convex collision geoms.
// It stands in the Estimate's frame, where gravity is -z. Metres, kilograms and seconds.
#ifndef ATREST_SCENE_MODEL_H_
#define ATREST_SCENE_MODEL_H_

#include <stdbool.h>
#include <stdint.h>

#include "geometry/camera.h"
#include "geometry/mass.h"
#include "geometry/mesh.h"
#include "geometry/primitive.h"

/// A place in a texture: across and down from its top left corner.
typedef struct {
  double u, v;
} Uv;

typedef struct {
  Mesh mesh;
  Uv* uvs;  ///< per vertex, from 0 to 1; NULL without a texture
} MappedMesh;

typedef struct {
  int width, height;
  uint8_t* rgb;  ///< by rows, from the top; NULL if there is no texture
} Texture;

/// How a body looks. Scenery without a texture has no surface, and is drawn as its collision geoms.
typedef struct {
  MappedMesh surface;  ///< in the body's frame; facets share no corners, so each is shaded flat
  Texture texture;
  Vec3 color;  ///< red, green and blue, from 0 to 1; for a body without a texture
} Visual;

/// A convex solid that collides: a mesh, or a primitive about the origin of its frame.
typedef struct {
  const char* name;
  Affine frame;  ///< rigid; in the body's frame
  PrimitiveKind kind;
  Vec3 half_size;   ///< as in Primitive
  Mesh mesh;        ///< empty for a primitive
  bool is_foot;     ///< a tiny hull that bridges the clearance at a loaded contact
  bool on_scenery;  ///< it is a foot that lands on scenery, and not on an object
} ModelGeom;

static inline bool is_primitive(const ModelGeom* geom) {
  return geom->kind != PRIMITIVE_NONE;
}

/// The solid of a geom that is_primitive, in its body's frame.
static inline Primitive primitive_of(const ModelGeom* geom) {
  return (Primitive){geom->kind, geom->frame, geom->half_size};
}

typedef struct {
  const char* name;
  Affine pose;
  bool is_static;
  MassProperties mass;  ///< in the body's frame; scenery has none
  double friction;      ///< Coulomb coefficient
  ModelGeom* geoms;     ///< the hulls, then the feet
  int geom_count;
  Visual visual;  ///< empty in a model that is only simulated
} ModelBody;

typedef struct {
  ModelBody* bodies;  ///< as in the Estimate: the objects, and after them the scenery
  int object_count, body_count;
  Camera* cameras;  ///< where the views were taken
  int camera_count;
  Vec3 light;        ///< the place of a light that shines straight down
  double gravity;    ///< m/s²
  double clearance;  ///< the gap between hulls that carry load: the unit of length of contacts
} Model;

#endif  // ATREST_SCENE_MODEL_H_
