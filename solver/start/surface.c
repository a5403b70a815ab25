#include "solver/start/surface.h"

#include "core/groups.h"
#include "geometry/random.h"
#include "geometry/rays.h"
#include "solver/tuning.h"

enum { RAYS_PER_SIDE = 3 };

typedef struct {
  Vec3 position, normal;
  int triangle;
  int escapes[2];  // rays that leave the mesh, from the front and from the back
  int inner[2];    // rays that hit a triangle from its solid side
} Sample;

typedef struct {
  const Mesh* mesh;
  const RayTarget* target;
  double winding;  // +1 if most triangles are counter-clockwise from outside
  double start;    // rays begin this far from their sample
  int* shells;     // per vertex, as groups
} Probe;

static double winding_of(const Mesh* mesh) {
  Vec3 center = box_center(box_around(mesh->vertices, mesh->vertex_count));
  double volume = 0;
  for (int i = 0; i < mesh->triangle_count; i++) {
    Triangle t = mesh->triangles[i];
    volume += dot(sub(mesh->vertices[t.v[0]], center), triangle_cross(mesh->vertices, t));
  }
  return volume < 0 ? -1 : 1;
}

// Even in area, along the list of triangles; then shuffled.
static Sample* draw_samples(Arena* arena, const Probe* probe, int count, double* spacing) {
  const Mesh* mesh = probe->mesh;
  double area = 0;
  double* areas = NEW(arena, double, mesh->triangle_count);
  for (int i = 0; i < mesh->triangle_count; i++)
    area += areas[i] = norm(triangle_cross(mesh->vertices, mesh->triangles[i])) / 2;
  *spacing = sqrt(area / count);
  Sample* samples = NEW(arena, Sample, count);
  Random random = {1};
  double covered = 0;
  for (int i = 0, t = -1; i < count; i++) {
    while (covered < (i + 0.5) * area / count && t + 1 < mesh->triangle_count)
      covered += areas[++t];
    t = imax(t, 0);
    Vec3 normal =
        scale(normalize(triangle_cross(mesh->vertices, mesh->triangles[t])), probe->winding);
    int slot = random_below(&random, i + 1);
    samples[i] = samples[slot];
    samples[slot] =
        (Sample){.position = triangle_point(mesh->vertices, mesh->triangles[t], triangle_sample(i)),
                 .normal = normal,
                 .triangle = t};
  }
  return samples;
}

// The side from which more rays leave is the outer one, and so is the front if `enough` leave it.
// Returns whether the sample was turned.
static bool orient(const Probe* probe, Sample* sample, int enough, Random* random) {
  for (int side = 0; side < 2; side++) {
    for (int r = 0; r < RAYS_PER_SIDE; r++) {
      Vec3 direction = scale(sample->normal, side ? -1 : 1);
      if (r) direction = normalize(add_scaled(direction, random_direction(random), 0.9));
      int hit = ray_first_hit(probe->target, sample->position, direction, probe->start);
      sample->escapes[side] += hit < 0;
      if (sample->escapes[0] == enough) return false;
      if (hit < 0) continue;
      sample->inner[side] +=
          probe->winding *
              dot(triangle_cross(probe->mesh->vertices, probe->mesh->triangles[hit]), direction) >
          0;
    }
  }
  // A single ray that escapes through a hole is too little to overrule the triangle's winding.
  int doubt = sample->escapes[0] == 0 && sample->inner[0] == 0;
  if (sample->escapes[1] <= sample->escapes[0] + doubt) return false;
  sample->normal = neg(sample->normal);
  return true;
}

static int* find_shells(Arena* arena, const Mesh* mesh) {
  int* shells = groups_create(arena, mesh->vertex_count);
  for (int i = 0; i < mesh->triangle_count; i++) {
    const int* v = mesh->triangles[i].v;
    for (int k = 1; k < 3; k++) groups_join(shells, v[0], v[k]);
  }
  return shells;
}

static int shell_of(const Probe* probe, const Sample* sample) {
  return group_of(probe->shells, probe->mesh->triangles[sample->triangle].v[0]);
}

// Per shell, whether a ray has left it.
static bool* open_shells(Arena* arena, const Probe* probe, const Sample* samples, int count) {
  bool* is_open = NEW(arena, bool, probe->mesh->vertex_count);
  for (const Sample* s = samples; s < samples + count; s++)
    is_open[shell_of(probe, s)] |= s->escapes[0] + s->escapes[1] > 0;
  return is_open;
}

// Whether it lies inside the solid, where parts cross.
static bool is_buried(const Sample* sample) {
  return sample->escapes[0] + sample->escapes[1] == 0 && 2 * sample->inner[0] > RAYS_PER_SIDE;
}

static bool is_closed(const Mesh* mesh, double area) {
  Vec3 sum = {0};
  for (int i = 0; i < mesh->triangle_count; i++)
    sum = add(sum, triangle_cross(mesh->vertices, mesh->triangles[i]));
  return norm(sum) / 2 < kMostOpenShare * area;
}

// The first samples tell how far the mesh can be trusted. If it is wound well, one ray that leaves
// a sample is enough. If it is also closed, and crosses itself nowhere, its open shells need none.
static void orient_samples(Arena* arena, const Probe* probe, Sample* samples, int count,
                           double area) {
  const int pilot = imin(count, kPilotSamples);
  Random random = {2};
  int turned = 0, buried = 0;
  for (int i = 0; i < pilot; i++) {
    turned += orient(probe, &samples[i], RAYS_PER_SIDE, &random);
    buried += is_buried(&samples[i]);
  }
  const bool is_sound = !turned && !buried && is_closed(probe->mesh, area);
  const bool* is_open = open_shells(arena, probe, samples, pilot);
  for (Sample* s = samples + pilot; s < samples + count; s++) {
    if (!is_sound || !is_open[shell_of(probe, s)])
      orient(probe, s, turned < kMixedWindingShare * pilot ? 1 : RAYS_PER_SIDE, &random);
  }
}

static bool shows_its_back(const Probe* probe, const Sample* samples, int count, Vec3 eye) {
  double shown[2] = {0, 0};
  for (int i = 0; i < imin(count, 500); i++) {
    Vec3 toward = normalize(sub(eye, samples[i].position));
    double cosine = dot(toward, samples[i].normal);
    if (ray_first_hit(probe->target, samples[i].position, toward, probe->start) < 0)
      shown[cosine < 0] += fabs(cosine);
  }
  return shown[1] > kSheetBackShare * (shown[0] + shown[1]);
}

// Drops samples inside the solid, where parts cross, and on shells that are sealed within it.
static int drop_buried(Arena* arena, const Probe* probe, Sample* samples, int count) {
  const bool* is_open = open_shells(arena, probe, samples, count);
  int kept = 0;
  for (const Sample* s = samples; s < samples + count; s++)
    if (!is_buried(s) && is_open[shell_of(probe, s)]) samples[kept++] = *s;
  return kept ? kept : count;
}

typedef struct {
  Arena* arena;
  LIST(Vec3) vertices;
  LIST(Triangle) triangles;
  double longest2;
} Refiner;

// Halves long edges, so that the mesh can follow a bend.
static void add_triangle(Refiner* r, Triangle t) {
  int edge = 0;
  double length2[3];
  for (int k = 0; k < 3; k++) {
    length2[k] = distance2(r->vertices.items[t.v[k]], r->vertices.items[t.v[(k + 1) % 3]]);
    if (length2[k] > length2[edge]) edge = k;
  }
  // A needle is left whole: cutting it would make hundreds of triangles for no area.
  if (length2[edge] <= r->longest2 ||
      norm(triangle_cross(r->vertices.items, t)) < r->longest2 / 50) {
    PUSH(r->arena, r->triangles, t);
    return;
  }
  int a = t.v[edge], b = t.v[(edge + 1) % 3], c = t.v[(edge + 2) % 3], middle = r->vertices.count;
  PUSH(r->arena, r->vertices, lerp(r->vertices.items[a], r->vertices.items[b], 0.5));
  add_triangle(r, (Triangle){{a, middle, c}});
  add_triangle(r, (Triangle){{middle, b, c}});
}

// With a `thickness`, the mesh is a sheet, and each triangle is put on both sides of it.
static Mesh refine(Arena* arena, const Mesh* mesh, double longest, double thickness) {
  const bool is_sheet = thickness > 0;
  Refiner r = {.arena = arena, .longest2 = square(longest)};
  r.vertices.items = COPY(arena, Vec3, mesh->vertices, mesh->vertex_count);
  r.triangles.items = NEW_UNSET(arena, Triangle, mesh->triangle_count);
  r.triangles.capacity = mesh->triangle_count;
  r.vertices.count = r.vertices.capacity = is_sheet ? 0 : mesh->vertex_count;

  for (int i = 0; i < mesh->triangle_count; i++) {
    Triangle t = mesh->triangles[i];
    if (!is_sheet) add_triangle(&r, t);
    for (int side = -1; side <= 1 && is_sheet; side += 2) {
      Vec3 offset = scale(normalize(triangle_cross(mesh->vertices, t)), side * thickness / 2);
      int first = r.vertices.count;
      for (int k = 0; k < 3; k++) PUSH(arena, r.vertices, add(mesh->vertices[t.v[k]], offset));
      add_triangle(&r, (Triangle){{first + (side < 0), first + (side > 0), first + 2}});
    }
  }
  return (Mesh){r.vertices.items, r.vertices.count, r.triangles.items, r.triangles.count};
}

// Turns the mesh's triangles to face the way that most samples do. False if many others disagree.
static bool wind_outward(const Probe* probe, const Sample* samples, int count, Mesh* mesh) {
  int against = 0;
  for (int i = 0; i < count; i++) {
    const Triangle t = probe->mesh->triangles[samples[i].triangle];
    against += dot(samples[i].normal, triangle_cross(probe->mesh->vertices, t)) < 0;
  }
  for (int i = 0; i < mesh->triangle_count && 2 * against > count; i++) {
    const Triangle t = mesh->triangles[i];
    mesh->triangles[i] = (Triangle){{t.v[1], t.v[0], t.v[2]}};
  }
  return imin(against, count - against) < kMixedWindingShare * count;
}

Surface surface_build(Arena* arena, const Mesh* mesh, Affine pose, Vec3 eye, Units units) {
  Mesh posed = *mesh;
  posed.vertices = NEW(arena, Vec3, mesh->vertex_count);
  for (int i = 0; i < mesh->vertex_count; i++)
    posed.vertices[i] = transform(pose, mesh->vertices[i]);
  double size = box_diagonal(box_around(posed.vertices, posed.vertex_count));
  Probe probe = {&posed, ray_target_create(arena, &posed), winding_of(&posed), 1e-4 * size,
                 find_shells(arena, &posed)};

  Surface surface = {.units = body_units(units, size / 2)};
  int count = kSurfaceSamples;
  Sample* samples = draw_samples(arena, &probe, count, &surface.spacing);
  orient_samples(arena, &probe, samples, count, count * square(surface.spacing));
  bool is_sheet = shows_its_back(&probe, samples, count, eye);
  if (!is_sheet) count = drop_buried(arena, &probe, samples, count);

  const double thickness = is_sheet ? kSheetThickness * units.clearance : 0;
  surface.mesh = refine(arena, &posed, kLongestEdge * size, thickness);
  surface.is_wound = is_sheet || wind_outward(&probe, samples, count, &surface.mesh);
  surface.sample_count = count;
  surface.samples = NEW(arena, Vec3, count);
  surface.normals = NEW(arena, Vec3, count);
  surface.weights = NEW(arena, double, count);
  for (int i = 0; i < count; i++) {
    const Sample* sample = &samples[is_sheet ? i / 2 : i];
    surface.weights[i] = 1;
    surface.normals[i] = is_sheet && i % 2 ? neg(sample->normal) : sample->normal;
    surface.samples[i] = add_scaled(sample->position, surface.normals[i], thickness / 2);
  }
  if (is_sheet) surface.spacing *= M_SQRT2;
  return surface;
}

Surface surface_place(Arena* arena, const Surface* surface, Affine pose) {
  const int count = surface->sample_count;
  Surface placed = {.samples = NEW(arena, Vec3, count),
                    .normals = NEW(arena, Vec3, count),
                    .sample_count = count,
                    .spacing = surface->spacing * cbrt(determinant(pose.linear))};
  for (int i = 0; i < count; i++) {
    placed.samples[i] = transform(pose, surface->samples[i]);
    placed.normals[i] = normalize(mat_apply(pose.linear, surface->normals[i]));
  }
  return placed;
}
