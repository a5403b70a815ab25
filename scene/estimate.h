// A scene in balance: the solver's result. It stands in the model's frame, where gravity is -z.
#ifndef ATREST_SCENE_ESTIMATE_H_
#define ATREST_SCENE_ESTIMATE_H_

#include <stdbool.h>

#include "geometry/hull.h"
#include "geometry/mass.h"
#include "geometry/vec.h"

/// Stands for the support where a body's index is expected.
enum { SUPPORT_BODY = -1 };

/// Why the solver does not vouch for a body.
typedef enum {
  FAULT_NONE,
  FAULT_UNSUPPORTED,  ///< nothing is within reach that could carry it
  FAULT_UNBALANCED,   ///< its contacts cannot hold it: it slips or tips
  FAULT_OVERLAPS,     ///< it could not be parted from a neighbour
  FAULT_MISFIT,       ///< it is in balance only far from where it was seen
} Fault;

/// Bodies are in the order of the Observation's objects, which hold their names and friction.
typedef struct {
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
  Fault fault;
} EstimatedBody;

/// A point where two hulls carry load. They stand a small clearance apart, which export bridges.
typedef struct {
  int body[2];    ///< only the first may be SUPPORT_BODY
  int hull[2];    ///< index into each body's hulls
  Vec3 point[2];  ///< on each hull's surface, in the model's frame
  Vec3 normal;    ///< from the first hull to the second
  double force;   ///< N, along the normal under upright gravity; 0 if it only guards against tilt
} Contact;

typedef struct {
  Affine world_to_model;  ///< rigid; the identity for a world that is already z-up
  double gravity;         ///< m/s²
  Affine support_pose;    ///< the middle of the support's top face, with z along its normal
  double support_half_size[2];
  EstimatedBody* bodies;
  int body_count;
  Contact* contacts;
  int contact_count;
  int iterations;   ///< linear solves of the shape step
  double residual;  ///< the largest of the bodies'
} Estimate;

#endif  // ATREST_SCENE_ESTIMATE_H_
