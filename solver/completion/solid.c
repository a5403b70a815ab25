#include "solver/completion/solid.h"

#include "geometry/random.h"
#include "solver/completion/bridges.h"
#include "solver/completion/carving.h"
#include "solver/completion/lathe.h"
#include "solver/decomposition/cuboid.h"
#include "solver/start/first_fit.h"
#include "solver/tuning.h"

enum { CYLINDER_SIDES = 24, HANDLE_HULLS = 4 };

static bool primitive_hull(Arena* arena, const Guess* guess, Hull* hull) {
  if (guess->form == FORM_BOX) return cuboid_build(arena, mat_identity(), guess->box, hull);
  const double radius = guess->box.high.x;
  Vec3 corners[2 * CYLINDER_SIDES];
  for (int k = 0; k < 2 * CYLINDER_SIDES; k++) {
    const double angle = 2 * M_PI * (k % CYLINDER_SIDES) / CYLINDER_SIDES;
    corners[k] = vec3(radius * cos(angle), radius * sin(angle),
                      k < CYLINDER_SIDES ? guess->box.low.z : guess->box.high.z);
  }
  return hull_build(arena, corners, 2 * CYLINDER_SIDES, hull);
}

static Mesh joined(Arena* arena, Mesh a, Mesh b) {
  Mesh both = {NEW(arena, Vec3, a.vertex_count + b.vertex_count), a.vertex_count + b.vertex_count,
               NEW(arena, Triangle, a.triangle_count + b.triangle_count),
               a.triangle_count + b.triangle_count};
  for (int i = 0; i < both.vertex_count; i++)
    both.vertices[i] = i < a.vertex_count ? a.vertices[i] : b.vertices[i - a.vertex_count];
  for (int i = 0; i < both.triangle_count; i++) {
    both.triangles[i] = i < a.triangle_count ? a.triangles[i] : b.triangles[i - a.triangle_count];
    for (int k = 0; k < 3 && i >= a.triangle_count; k++) both.triangles[i].v[k] += a.vertex_count;
  }
  return both;
}

// The share of a hull's surface, in the guess's frame, that lies in empty space.
static double share_refuted(const Scene* scene, const Guess* guess, const Hull* hull, double cell) {
  enum { SAMPLES = 8 };
  double refuted = 0, all = 0;
  for (int i = 0; i < SAMPLES * hull->face_count; i++) {
    const Triangle face = hull->faces[i / SAMPLES];
    const double area = norm(triangle_cross(hull->vertices, face));
    const Vec3 p =
        transform(guess->frame, add_scaled(triangle_point(hull->vertices, face, triangle_sample(i)),
                                           hull->planes[i / SAMPLES].normal, -cell));
    all += area;
    if (is_empty_or_unread(&scene->visibility, p, kDepthSlack)) refuted += area;
  }
  return refuted / all;
}

// A free form has pits where something covers it, and a load would find a foothold in those. So it
// becomes its convex hull, unless the views show a hollow.
static Mesh free_form_mesh(Arena* arena, const Scene* scene, const Guess* guess,
                           const Voxels* solid) {
  const Mesh mesh = voxels_surface(arena, solid);
  Hull hull;
  if (!hull_approximate(arena, mesh.vertices, mesh.vertex_count, kHullTolerance * guess->noise,
                        4 * kSoleHullVertices, &hull) ||
      share_refuted(scene, guess, &hull, solid->cell) > kMostRefuted)
    return mesh;
  return (Mesh){hull.vertices, hull.vertex_count, hull.faces, hull.face_count};
}

// The guess as a closed mesh in its own frame.
static Mesh guess_mesh(Arena* arena, const Scene* scene, int b, const Guess* guess) {
  Hull plain;
  if (guess->form == FORM_ELLIPSOID) return ellipsoid_mesh(arena, guess->box.high);
  if (guess->form == FORM_INFLATED) return free_form_mesh(arena, scene, guess, &guess->balls);
  if (guess->form == FORM_REVOLVED) {
    const Profile profile = grown_profile(guess, &scene->visibility);
    const Mesh round = profile_mesh(arena, &profile);
    return guess->balls.solid ? joined(arena, round, voxels_surface(arena, &guess->balls)) : round;
  }
  if (guess_is_primitive(guess) && primitive_hull(arena, guess, &plain))
    return (Mesh){plain.vertices, plain.vertex_count, plain.faces, plain.face_count};
  const Voxels carved = carve(arena, scene, b, guess);
  return free_form_mesh(arena, scene, guess, &carved);
}

static Surface surface_of(Arena* scratch, const Scene* scene, int b, const Guess* guess,
                          Mesh mesh) {
  Surface surface =
      surface_build(scratch, &mesh, guess->frame, eye_of(scene, &scene->bodies[b]), scene->units);
  // Only voxels leave steps. To allow for them on a turned form would hide its neck.
  const bool is_smooth =
      guess_is_primitive(guess) || (guess->form == FORM_REVOLVED && !guess->balls.solid);
  surface.roughness = is_smooth ? 0 : kCarvedRoughness * scene->units.noise;
  return surface;
}

// The hulls of a vessel and of its handle. There are none if the options allow too few.
static Hulls hollow_hulls(Arena* scratch, const Scene* scene, int b, const Guess* guess,
                          Units units) {
  const Profile profile = grown_profile(guess, &scene->visibility);
  const Mesh mesh = guess->balls.solid ? voxels_surface(scratch, &guess->balls) : (Mesh){0};
  Hulls handle = {0};
  if (mesh.triangle_count) {
    const Surface surface = surface_of(scratch, scene, b, guess, mesh);
    handle = decompose(scratch, &surface, HANDLE_HULLS);
  }
  Hulls hulls =
      vessel_hulls(scratch, &profile, guess->frame, units, scene->options.max_hulls - handle.count);
  for (int h = 0; h < handle.count && hulls.count; h++) PUSH(scratch, hulls, handle.items[h]);
  hulls_connect(scratch, hulls, units, 0);
  return hulls;
}

bool start_from_guess(Arena* arena, Arena* scratch, const Scene* scene, int b, const Guess* guess) {
  Body* body = &scene->bodies[b];
  const Mesh mesh = guess_mesh(scratch, scene, b, guess);
  if (!mesh.triangle_count) return false;
  Surface surface = surface_of(scratch, scene, b, guess, mesh);
  body->prior_pose = compose(guess->frame, (Affine){mat_identity(), box_center(guess->box)});
  const Hulls hulls = guess->form == FORM_REVOLVED && guess->profile.is_hollow
                          ? hollow_hulls(scratch, scene, b, guess, surface.units)
                          : (Hulls){0};
  return hulls.count ? fit_hulls(arena, scratch, scene, &surface, hulls, body)
                     : fit_surface(arena, scratch, scene, &surface, false, body);
}
