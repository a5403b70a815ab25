#include "solver/completion/lathe.h"

#include "solver/completion/revolution.h"
#include "solver/tuning.h"

enum { SIDES = 32, LEVELS = PROFILE_LEVELS, LEAST_STAVES = 8, MOST_STAVES = 12 };

static Vec3 on_ring(double radius, double height, double turns) {
  return vec3(radius * cos(2 * M_PI * turns), radius * sin(2 * M_PI * turns), height);
}

static double level_height(const Profile* profile, int level) {
  return profile->low + (profile->high - profile->low) * level / (LEVELS - 1);
}

static bool is_ring_empty(const Guess* guess, const Visibility* visibility, double radius,
                          double height) {
  int empty = 0;
  for (int k = 0; k < SIDES; k++) {
    empty += is_empty_or_unread(visibility,
                                transform(guess->frame, on_ring(radius, height, (double)k / SIDES)),
                                kDepthSlack);
  }
  return empty > kMostUnseenRing * SIDES;
}

Profile grown_profile(const Guess* guess, const Visibility* visibility) {
  const Profile* seen = &guess->profile;
  const double wall = kVesselWall * guess->noise;
  Profile grown = {
      .low = guess->box.low.z, .high = guess->box.high.z, .is_hollow = seen->is_hollow};
  grown.floor = greater(seen->floor, grown.low + wall);
  for (int k = 0; k < LEVELS; k++) {
    const double height = level_height(&grown, k);
    double outer = profile_radius(seen, seen->outer, height);
    while (greater(seen->low - height, height - seen->high) > wall && outer > 2 * wall &&
           is_ring_empty(guess, visibility, outer - guess->noise, height))
      outer -= guess->noise;
    grown.outer[k] = outer;
    grown.inner[k] = clamp(profile_radius(seen, seen->inner, height), outer / 4,
                           greater(outer - wall / 2, outer / 2));
  }
  return grown;
}

// Turns a path of (radius, 0, height), which runs counter-clockwise from the axis back to it.
static Mesh revolve(Arena* arena, const Vec3* path, int count) {
  Mesh mesh = {NEW(arena, Vec3, count * SIDES), count * SIDES,
               NEW(arena, Triangle, 2 * count * SIDES), 0};
  for (int i = 0; i < count * SIDES; i++) {
    const int ring = i / SIDES, next = ring * SIDES + (i + 1) % SIDES;
    mesh.vertices[i] = on_ring(path[ring].x, path[ring].z, (double)(i % SIDES) / SIDES);
    if (ring + 1 == count) continue;
    if (ring > 0) mesh.triangles[mesh.triangle_count++] = (Triangle){{i, next, next + SIDES}};
    if (ring + 2 < count)
      mesh.triangles[mesh.triangle_count++] = (Triangle){{i, next + SIDES, i + SIDES}};
  }
  return mesh;
}

Mesh profile_mesh(Arena* arena, const Profile* profile) {
  Vec3 path[2 * LEVELS + 3] = {{0, 0, profile->low}};
  int count = 1;
  for (int k = 0; k < LEVELS; k++)
    path[count++] = vec3(profile->outer[k], 0, level_height(profile, k));
  if (profile->is_hollow) {
    for (int k = LEVELS - 1; k >= 0 && level_height(profile, k) > profile->floor; k--)
      path[count++] = vec3(profile->inner[k], 0, level_height(profile, k));
    path[count++] =
        vec3(profile_radius(profile, profile->inner, profile->floor), 0, profile->floor);
  }
  path[count++] = vec3(0, 0, profile->is_hollow ? profile->floor : profile->high);
  return revolve(arena, path, count);
}

Mesh ellipsoid_mesh(Arena* arena, Vec3 radii) {
  Vec3 path[LEVELS];
  for (int k = 0; k < LEVELS; k++)
    path[k] = vec3(sin(M_PI * k / (LEVELS - 1)), 0, -cos(M_PI * k / (LEVELS - 1)));
  Mesh mesh = revolve(arena, path, LEVELS);
  for (Vec3* p = mesh.vertices; p < mesh.vertices + mesh.vertex_count; p++)
    *p = vec3(p->x * radii.x, p->y * radii.y, p->z * radii.z);
  return mesh;
}

// The height at which the inner wall lies farthest outside its chord, and in `depth` how far.
static double deepest_bulge(const Profile* profile, double* depth) {
  const double bottom = profile_radius(profile, profile->inner, profile->floor),
               slope = (profile->inner[LEVELS - 1] - bottom) / (profile->high - profile->floor);
  double best = profile->high;
  *depth = 0;
  for (int k = 1; k < LEVELS - 2; k++) {
    const double rise = level_height(profile, k) - profile->floor,
                 off = fabs(profile->inner[k] - bottom - slope * rise) / hypot(1, slope);
    if (rise <= 0 || off <= *depth) continue;
    *depth = off;
    best = level_height(profile, k);
  }
  return best;
}

typedef struct {
  Arena* arena;
  const Profile* profile;
  Affine frame;
  Units units;
} Vessel;

// The part of the wall between two heights and two angles, which are in turns.
static Hull stave(const Vessel* v, double low, double high, double from, double to) {
  enum { ROWS = 3, CORNERS = 5 * ROWS };
  Vec3* corners = NEW(v->arena, Vec3, CORNERS);
  for (int i = 0; i < CORNERS; i++) {
    const int row = i / 5, k = i % 5;
    const double height = low + (high - low) * row / (ROWS - 1);
    const double radius =
        profile_radius(v->profile, k < 3 ? v->profile->outer : v->profile->inner, height);
    corners[i] = transform(v->frame,
                           on_ring(radius, height, from + (to - from) * (k < 3 ? k / 2.0 : k - 3)));
  }
  return solid_hull(v->arena, v->arena, v->units, corners, CORNERS, CORNERS);
}

static Hull floor_hull(const Vessel* v, int sides) {
  Vec3* corners = NEW(v->arena, Vec3, 2 * sides);
  for (int i = 0; i < 2 * sides; i++) {
    const double height = i < sides ? v->profile->low : v->profile->floor;
    corners[i] = transform(v->frame, on_ring(profile_radius(v->profile, v->profile->outer, height),
                                             height, (double)i / sides));
  }
  return solid_hull(v->arena, v->arena, v->units, corners, 2 * sides, kSoleHullVertices);
}

Hulls vessel_hulls(Arena* arena, const Profile* profile, Affine frame, Units units, int max_hulls) {
  const Vessel vessel = {arena, profile, frame, units};
  const double seam = kSeamOverlap * units.detail;
  double depth;
  const double waist = deepest_bulge(profile, &depth);
  const int rings = depth > kMostBulge * units.detail && max_hulls > 2 * LEAST_STAVES ? 2 : 1,
            staves = imin(MOST_STAVES, (max_hulls - 1) / rings);
  Hulls hulls = {0};
  for (int i = -1; i < rings * staves && staves >= LEAST_STAVES; i++) {
    const double margin = seam / (2 * M_PI * profile->outer[LEVELS / 2]),
                 from = (double)(i % staves) / staves;
    const Hull hull = i < 0 ? floor_hull(&vessel, 2 * staves)
                            : stave(&vessel, (i < staves ? profile->floor : waist) - seam,
                                    i < (rings - 1) * staves ? waist + seam : profile->high,
                                    from - margin, from + 1.0 / staves + margin);
    if (hull.face_count) PUSH(arena, hulls, hull);
  }
  return hulls;
}
