// A scene in balance: the solver's result. It stands in the model's frame, where gravity is -z.
#ifndef ATREST_SCENE_ESTIMATE_H_
#define ATREST_SCENE_ESTIMATE_H_

#include <stdbool.h>

#include "geometry/hull.h"
#include "geometry/mass.h"
#include "geometry/vec.h"

/// Why a body's estimate cannot be trusted.
typedef enum {
  FAULT_NONE,
  FAULT_UNSUPPORTED,  ///< nothing is within reach that could carry it
  FAULT_UNBALANCED,   ///< its contacts cannot hold it: it slips or tips
  FAULT_OVERLAPS,     ///< it could not be parted from a neighbour
  FAULT_MISFIT,       ///< it is in balance only far from where it was seen
} Fault;

/// The reserve that a body's balance must have beyond what the options ask. All of it starts at 0,
/// and grows each time that the body is seen to move.
typedef struct {
  double tilt;        ///< it must survive this share more tilt
  double friction;    ///< its contacts give up this share of their friction coefficient
  double wall_cost;   ///< seating's cost of any friction on a steep face; see the force step
  double force_cost;  ///< SPARCS's cost of its forces is this share higher, which spreads its load
} Margin;

/// The reasons why an object that has no fault may still be wrong, as bits.
typedef enum {
  DOUBT_LITTLE_SEEN = 1,  ///< too little of it was seen to fix its shape or its pose
  DOUBT_HIDDEN_SIZE = 2,  ///< it has no mesh, and hidden space leaves its size open
  DOUBT_NO_DEPTH = 4,     ///< much of its mask has no depth
  DOUBT_INVENTED = 8,     ///< much matter was added to hold it
  DOUBT_DENSITY = 16,     ///< it is in balance only with very uneven densities
  DOUBT_FRICTION = 32,    ///< it needs nearly all of its friction
  DOUBT_LOOSE_FIT = 64,   ///< it misses part of its points or of its silhouette
} Doubt;

/// How much of an object's estimate was observed, and how much was assumed.
typedef struct {
  double seen_share;      ///< of its outer surface, the share that a camera saw
  double invented_share;  ///< of its volume, the share that was added to hold it
  double density_change;  ///< the largest factor between a hull's density and the prior; 1 if none
  double least_friction;  ///< the smallest Coulomb coefficient at its contacts that holds it
  unsigned doubts;        ///< a set of Doubt
} Confidence;

/// Why an object does not have the shape of a group that it was in, or was declared to be in.
typedef enum {
  DEPARTURE_NONE,
  DEPARTURE_POINTS,    ///< the shape misses its points
  DEPARTURE_SIZE,      ///< the views measure it to be of another size
  DEPARTURE_EMPTY,     ///< the shape would lie in space that a camera saw empty
  DEPARTURE_OCCUPIED,  ///< the shape would lie in the scenery or in another object
  DEPARTURE_SUPPORT,   ///< the shape would not reach what carries it
  DEPARTURE_EARLIER,   ///< it keeps the shape that it has in an earlier Estimate
  DEPARTURE_BALANCE,   ///< it had the shape, but came to rest only by yielding
} Departure;

/// An object, or a piece of scenery. Scenery is static, and has only its name, friction, pose and
/// hulls.
typedef struct {
  const char* name;
  bool is_static;     ///< fixed to the world
  bool is_held;       ///< an object that is static only because nothing in view could carry it
  bool is_light;      ///< its hulls are primitives and few small ones, in place of its full shape
  bool is_bare;       ///< it is light, and rests without feet. The solver leaves this false
  double friction;    ///< Coulomb coefficient
  Affine pose;        ///< rigid; the prior mesh's frame to the model's
  Affine prior_map;   ///< lays the prior mesh's vertices over the hulls, in the body's frame
  Hull* hulls;        ///< in the body's frame; they may overlap
  double* densities;  ///< kg/m³, per hull
  int hull_count;
  MassProperties mass;  ///< in the body's frame; an overlap counts once, for the earlier hull
  double fit;           ///< m; mean distance from the nearest 90% of its points to its surface
  double burden;        ///< N; the weight of other bodies that it carries
  /// What its contacts leave unbalanced, in its own weights, or in a share of a far larger burden.
  double residual;
  Margin margin;
  Fault fault;
  Confidence confidence;
  /// The objects of one group have the very same hulls. NULL if its shape is its own.
  const char* shape_group;
  const char* left_group;  ///< the group that `departure` speaks of; otherwise NULL
  Departure departure;
} EstimatedBody;

/// A point where two hulls carry load. They stand a small clearance apart, which export bridges.
typedef struct {
  int body[2];    ///< index into the bodies; only the first may be scenery
  int hull[2];    ///< index into each body's hulls
  Vec3 point[2];  ///< on each hull's surface, in the model's frame
  Vec3 normal;    ///< from the first hull to the second
  double force;   ///< N, along the normal under upright gravity; 0 if it only guards against tilt
} Contact;

typedef struct {
  Affine world_to_model;  ///< rigid; the identity for a world that is already z-up
  double gravity;         ///< m/s²
  double clearance;       ///< m; the gap at which the solver leaves hulls that carry load
  /// The objects, in the Observation's order, and after them any number of pieces of scenery.
  EstimatedBody* bodies;
  int object_count, body_count;
  Contact* contacts;
  int contact_count;
  int iterations;   ///< linear solves of the shape step
  double residual;  ///< the largest of the bodies'
} Estimate;

static inline bool is_scenery(const Estimate* estimate, int body) {
  return body >= estimate->object_count;
}

#endif  // ATREST_SCENE_ESTIMATE_H_
