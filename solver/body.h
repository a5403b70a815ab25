// A body while it is being estimated: a union of hulls whose vertices are the unknowns.
#ifndef ATREST_SOLVER_BODY_H_
#define ATREST_SOLVER_BODY_H_

#include "core/arena.h"
#include "geometry/hull.h"
#include "geometry/mass.h"
#include "scene/estimate.h"
#include "scene/observation.h"
#include "solver/decomposition/decomposition.h"
#include "solver/objective/visibility.h"

/// A point that moves with up to three of a body's vertices.
typedef struct {
  int vertex[3];
  double weight[3];
  int count;
} Anchor;

/// A vertex that should keep its offset from a nearby point.
typedef struct {
  int vertex;
  Anchor to;
  double sigma;  ///< m
} Link;

typedef struct LastCut LastCut;
typedef struct SharedShape SharedShape;

/// A body's part in a group that has one shape; see solver/alike/members.h.
typedef struct {
  SharedShape* shape;                ///< NULL if its shape is its own
  Affine to_rest;                    ///< rigid; from the shape's frame to that of the body's `rest`
  double own_strain, own_stiffness;  ///< a member is rigid, and gets these back if it leaves
  double first_stray;                ///< m; its longest_stray before any contact acted on it
  const char* left_group;            ///< as in EstimatedBody
  Departure departure;
} Sharing;

/// Everything is in the model's frame.
typedef struct {
  const ObservedObject* object;
  Units units;  ///< the scene's at first; body_start fits their detail to its size
  SeenPoints points, outline;
  SeenPoints all_points;  ///< including those dropped as errors of the mask
  SeenPoints
      bridges;   ///< without a mesh: where its surface is taken to continue behind an occluder
  Box seen_box;  ///< around `points` and `bridges`, as the body started

  // The registered prior.
  Affine prior_pose;  ///< the prior mesh's frame to the registered shape's, without its bend
  Affine mesh_map;    ///< goes before `prior_pose`; the identity unless it started from an Estimate
  Moments enclosed;   ///< by the prior mesh, in its own frame; zero unless that is closed
  Vec3 center;
  double radius;
  Vec3* rest;                           ///< each vertex's place in it, from `center`
  Vec3 *prior_samples, *prior_normals;  ///< on its surface, from `center`
  int prior_count;
  double prior_scale;  ///< of the mesh in the pose that it was given or found in
  double strain;       ///< how far the map may stretch
  LIST(Link) links;
  /// Per hull: if it stands for a primitive, the hull as it started, in that primitive's frame.
  /// Otherwise it is empty.
  Hull* origins;
  double stiffness;  ///< above 0, the vertices keep that many times closer to their mapped places

  // The unknowns.
  Vec3* vertices;
  int vertex_count;
  Affine map;         ///< takes `rest` near to `vertices`: the pose, and what stretch is left
  double* densities;  ///< per hull

  // What follows from them.
  int hull_count;
  int* first_vertex;  ///< per hull, and one more
  Hull* hulls;        ///< their `sources` index `vertices`
  Box box;
  /// Per hull, what lies in no earlier hull, as of the last body_weigh. With a closed mesh they are
  /// adjusted to add up to its moments, so that what the hulls pad or cut off weighs nothing.
  Moments* shares;
  LastCut* last_cut;  ///< what body_hull_shares keeps from call to call
  double prior_density;
  Arena* hull_memory;

  double free_fit;  ///< body_fit before any contact acted on it
  double full_fit;  ///< the same for the full shape of a light body; otherwise 0
  double burden;    ///< N; the weight of other bodies that it carried in the last force step

  bool is_light;   ///< as in EstimatedBody
  bool is_frozen;  ///< its hulls and densities stay as they are, but it must still balance
  Margin margin;
  Sharing sharing;
} Body;

static inline bool has_mesh(const Body* body) {
  return object_has_mesh(body->object);
}

static inline bool is_cuboid(const Body* body) {
  return body->hull_count == 1 && body->vertex_count == 8;
}

/// It has neither a mesh nor hulls from an earlier Estimate.
static inline bool awaits_completion(const Body* body) {
  return !has_mesh(body) && !body->hull_count;
}

/// Takes over the hulls of the registered `surface`, and ties neighbouring vertices together.
void body_start(Arena* arena, Body* body, const Surface* surface, Hulls hulls);

/// Gives the body other hulls where it stands. They become its prior, and its shape its own. A copy
/// of the body stays as it was.
void body_restart(Arena* arena, Body* body, Hulls hulls);

/// Lets a body that shares its shape change it again.
void body_leave_group(Body* body, Departure why);

/// Cuts the largest hull in two across its length, so that its ends can differ in density.
void body_divide(Arena* arena, Arena* scratch, Body* body);

/// Builds the hulls anew after the vertices moved. False if one has no volume left.
bool body_rebuild(Body* body);

/// A copy of one of its hulls. That of a primitive is made anew, so that it is exactly one.
Hull body_hull(Arena* arena, const Body* body, int hull);

/// Sets `enclosed`, once the body has its hulls.
void body_measure_mesh(Body* body, Arena* scratch);

LastCut* last_cut_create(Arena* arena, const Body* body);

/// Per hull, what lies in no earlier hull. It is exact for one hull, and otherwise near enough
/// that no vertex would have to move by more than a fraction of the detail.
const Moments* body_hull_shares(const Body* body, Arena* scratch);

/// Works out `shares`, and limits the densities.
void body_weigh(Body* body, Arena* scratch);

/// Keeps the densities to what ordinary things have, and to the object's mass if that was given.
void body_limit_densities(Body* body);

/// Sets every hull's density to the prior, unless the body is frozen.
void body_reset_densities(Body* body);

/// Gives it another prior density, which all its hulls then have.
void body_set_prior_density(Body* body, double density);

/// The prior mesh's frame to the model's, without any bend.
Affine body_placement(const Body* body);

/// The same for the given mesh, which differs if the body started from an Estimate.
Affine mesh_placement(const Body* body);

MassProperties body_mass(const Body* body);

/// The force, in N, in which the loads on a body of this weight are measured. In its own weight,
/// those on a light body under a heavy one would be so large that their quadratic cost outweighed
/// any gap, and every site within reach would be closed.
double body_force_unit(const Body* body, double weight);

/// The mean distance from the nearest 90% of the points to its surface.
double body_fit(const Body* body, SeenPoints points, Arena* scratch);

static inline Anchor anchor_at(int vertex) {
  return (Anchor){{vertex}, {1}, 1};
}

/// The point with barycentric `weights` in a face of one of the body's hulls.
Anchor anchor_on_face(const Hull* hull, int face, Vec3 weights);

Vec3 anchor_position(Anchor anchor, const Vec3* vertices);

#endif  // ATREST_SOLVER_BODY_H_
