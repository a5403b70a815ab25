#include "solver/decomposition/hollows.h"

#include "solver/start/sample_index.h"
#include "solver/tuning.h"

// A probe is dropped if other surface is nearer to it than this share of its tolerance, as in a
// corner: a hull could then contain it and still be within the tolerance.
static const double kProbeRoom = 0.9;

static Vec3 normal_of(const Mesh* mesh, int triangle) {
  return normalize(triangle_cross(mesh->vertices, mesh->triangles[triangle]));
}

// Along a ray that meets the triangle.
static double distance_to(const Mesh* mesh, int triangle, Vec3 origin, Vec3 direction) {
  const Vec3 normal = normal_of(mesh, triangle);
  return dot(sub(mesh->vertices[mesh->triangles[triangle].v[0]], origin), normal) /
         dot(direction, normal);
}

// Adds the probe over a point of the surface, if it has room and `is_required` says what it is.
static void add_probe(Arena* arena, Hollows* hollows, Vec3 foot, Vec3 normal, double area,
                      bool is_required) {
  const Surface* surface = hollows->surface;
  const bool is_given = hollows->tolerance > 0;
  const double least = kLeastHollowTolerance * surface->units.clearance;
  Probe probe = {
      .normal = normal,
      .tolerance = is_given ? hollows->tolerance : kLooseTolerance * surface->units.detail,
      .width = INFINITY,
      .area = area,
      .is_required = is_given};
  // The ray starts some way out, since a sample may lie a little off the mesh once both are bent.
  const int hit = ray_first_hit(hollows->target, foot, normal, least / 2);
  if (hit >= 0 && fabs(dot(normal_of(&surface->mesh, hit), normal)) > kFacingCosine)
    probe.width = distance_to(&surface->mesh, hit, foot, normal);
  if (!is_given && probe.width < hollows->narrowest) return;
  if (!is_given && kHollowShare * probe.width < probe.tolerance) {
    probe.tolerance = greater(kHollowShare * probe.width, least);
    probe.is_required = true;
  }
  probe.tolerance *= kProbeReserve;
  probe.position = add_scaled(foot, normal, probe.tolerance);
  // Where parts cross, the foot may be buried in another.
  if (probe.is_required != is_required ||
      ray_target_is_near(hollows->target, probe.position, kProbeRoom * probe.tolerance) ||
      (hit >= 0 && hollows_is_solid(hollows, probe.position)))
    return;
  PUSH(arena, hollows->probes, probe);
  PUSH(arena, hollows->positions, probe.position);
  hollows->least_tolerance = lesser(hollows->least_tolerance, probe.tolerance);
}

static void probe_samples(Arena* arena, Hollows* hollows, bool is_required) {
  const Surface* surface = hollows->surface;
  for (int i = 0; i < surface->sample_count; i++) {
    add_probe(arena, hollows, surface->samples[i], surface->normals[i], square(surface->spacing),
              is_required);
  }
}

Hollows hollows_find(Arena* arena, const Surface* surface, double tolerance, bool is_exact) {
  const Units units = surface->units;
  Hollows hollows = {.surface = surface->is_wound ? surface : surface_with_index(arena, surface),
                     .target = ray_target_create(arena, &surface->mesh),
                     .tolerance = tolerance,
                     .narrowest = greater(kNarrowestHollow * units.clearance,
                                          is_exact ? 0 : kNarrowestRoughHollow * units.detail),
                     .least_tolerance = INFINITY};
  probe_samples(arena, &hollows, true);
  return hollows;
}

void hollows_complete(Arena* arena, Hollows* hollows) {
  const Surface* surface = hollows->surface;
  const Mesh* mesh = &surface->mesh;
  if (hollows->tolerance == 0) probe_samples(arena, hollows, false);
  // Samples are even, so a small bore gets few. But it has many triangles, and small ones.
  const Vec3 thirds = {1.0 / 3, 1.0 / 3, 1.0 / 3};
  const int stride = 1 + mesh->triangle_count / kMostTriangleProbes;
  for (int t = 0; t < mesh->triangle_count && surface->is_wound; t += stride) {
    const Triangle triangle = mesh->triangles[t];
    const double area = norm(triangle_cross(mesh->vertices, triangle)) / 2;
    if (area == 0 || area > square(2 * surface->spacing)) continue;
    add_probe(arena, hollows, triangle_point(mesh->vertices, triangle, thirds), normal_of(mesh, t),
              0, true);
  }
}

// How far a hull that contains the probe reaches from the surface there, in metres; otherwise 0.
static double probe_intrusion(const Probe* probe, const Hull* hull) {
  Span span;
  if (!hull->face_count || !hull_contains(hull, probe->position, 0) ||
      !hull_clip_line(hull, probe->position, probe->normal, &span))
    return 0;
  return lesser(probe->tolerance + span.leave, probe->width);
}

// By any of the hulls; 0 for a probe that is not required.
static double required_intrusion(const Probe* probe, Hulls hulls) {
  double deepest = 0;
  for (int h = 0; h < hulls.count && probe->is_required; h++)
    deepest = greater(deepest, probe_intrusion(probe, &hulls.items[h]));
  return deepest;
}

double hollows_filled(const Hollows* hollows, Hulls hulls) {
  double filled = 0;
  for (int i = 0; i < hollows->probes.count; i++) {
    const Probe* probe = &hollows->probes.items[i];
    filled += greater(0, required_intrusion(probe, hulls) / probe->tolerance - 1);
  }
  return filled;
}

Blockage hollows_blockage(const Hollows* hollows, Hulls hulls, double slack) {
  Blockage worst = {0};
  double relative_area = 0, worst_ratio = slack;
  for (int i = 0; i < hollows->probes.count; i++) {
    // The hull may end sooner in another direction than along the normal, as beside a corner. So
    // it must also contain the place that the slack leads to.
    Probe probe = hollows->probes.items[i];
    const double further = (slack - 1) * probe.tolerance;
    probe.position = add_scaled(probe.position, probe.normal, further);
    probe.tolerance += further;
    const double intrusion = required_intrusion(&probe, hulls);
    if (intrusion == 0 ||
        ray_target_is_near(hollows->target, probe.position, kProbeRoom * probe.tolerance))
      continue;
    worst.area += probe.area;
    relative_area += probe.area / square(probe.width);
    if (intrusion / probe.tolerance * slack < worst_ratio) continue;
    worst_ratio = intrusion / probe.tolerance * slack;
    worst.intrusion = intrusion;
    worst.width = probe.width;
  }
  const bool is_slight =
      worst.intrusion > 0 && hollows->tolerance == 0 &&
      (worst.area < square(kLeastHollowSide * hollows->surface->units.clearance) ||
       relative_area < kLeastHollowWall);
  return is_slight ? (Blockage){0} : worst;
}

bool hollows_is_solid(const Hollows* hollows, Vec3 p) {
  if (!hollows->surface->is_wound) return surface_encloses(hollows->surface, p);
  // A ray may slip through a hole in the mesh, so three vote. None follows an axis, or a face.
  const Mat3 directions = frame_around(normalize(vec3(3, 4, 7)));
  const bool first = ray_winding(hollows->target, p, directions.x) > 0;
  return first == (ray_winding(hollows->target, p, directions.y) > 0)
             ? first
             : ray_winding(hollows->target, p, directions.z) > 0;
}
