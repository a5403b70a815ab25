// The hulls of the full shape are merged into a few. Each that is near enough to a primitive
// becomes one, and the others lose most of their vertices. The result is fitted to the full shape's
// surface, and then to the points. If it ends too far from either, it is tried without primitives,
// and then with fewer merges.
#include "solver/light/simplify.h"

#include "geometry/mesh_samples.h"
#include "geometry/random.h"
#include "geometry/rays.h"
#include "solver/alike/objection.h"
#include "solver/completion/bridges.h"
#include "solver/light/merging.h"
#include "solver/light/primitive_fit.h"
#include "solver/light/tuning.h"
#include "solver/objective/objective.h"
#include "solver/primitives.h"
#include "solver/start/first_fit.h"

typedef struct {
  Arena *arena, *scratch;
  const Scene* scene;
  const Body* full;
  Surface surface;    // the full shape's
  SeenPoints guides;  // an even sample of where that lies open
  Moments weighted;   // its moments, each part of it counted by its density over the mean
  double density;     // that mean
} Source;

// The share of the rays from a point of the surface that leave the body. It is 0 in a sealed
// cavity.
static double openness(const RayTarget* target, Vec3 p, Vec3 normal, double start, Random* random) {
  int open = 0;
  for (int r = 0; r < kOpennessRays; r++)
    open += ray_first_hit(target, p, normalize(add_scaled(normal, random_direction(random), 0.9)),
                          start) < 0;
  return square((double)open / kOpennessRays);
}

// Each sample weighs as much as it lies open.
static Surface outer_surface(Arena* arena, const Body* body) {
  const Union solid = union_build(arena, body->hulls, body->hull_count);
  Surface surface = {.mesh = union_mesh(arena, &solid),
                     .is_wound = true,
                     .samples = NEW(arena, Vec3, kLightSamples),
                     .normals = NEW(arena, Vec3, kLightSamples),
                     .weights = NEW(arena, double, kLightSamples),
                     .sample_count = kLightSamples,
                     .units = body->units};
  surface.spacing = sqrt(mesh_area(&surface.mesh) / kLightSamples);
  const MeshSample* samples = mesh_samples(arena, &surface.mesh, kLightSamples);
  const RayTarget* target = ray_target_create(arena, &surface.mesh);
  Random random = {1};
  for (int i = 0; i < kLightSamples; i++) {
    surface.samples[i] = mesh_sample_point(&surface.mesh, samples[i]);
    surface.normals[i] = mesh_sample_normal(&surface.mesh, samples[i]);
    surface.weights[i] = body->hull_count == 1
                             ? 1
                             : openness(target, surface.samples[i], surface.normals[i],
                                        body->units.clearance, &random);
  }
  return surface;
}

static SeenPoints guides_on(Arena* arena, const Surface* surface) {
  SeenPoints guides = {NEW(arena, SeenPoint, kGuidingSamples), 0, surface->units.noise};
  for (int i = 0; i < surface->sample_count && guides.count < kGuidingSamples; i++) {
    if (surface->weights[i] > kLeastGuideWeight)
      guides.items[guides.count++] =
          (SeenPoint){surface->samples[i], surface->normals[i], surface->normals[i]};
  }
  return guides;
}

static void weigh_full_shape(Source* source) {
  Body body = *source->full;
  body.shares = NEW(source->scratch, Moments, body.hull_count);
  body.densities = COPY(source->scratch, double, body.densities, body.hull_count);
  body_weigh(&body, source->scratch);
  double volume = 0;
  for (int h = 0; h < body.hull_count; h++) volume += body.shares[h].volume;
  source->density = body_mass(&body).mass / volume;
  for (int h = 0; h < body.hull_count; h++)
    source->weighted =
        moments_add(source->weighted, body.shares[h], body.densities[h] / source->density);
}

static double area_of(const Hull* hull) {
  return mesh_area(&(Mesh){hull->vertices, hull->vertex_count, hull->faces, hull->face_count});
}

// One of `all`, with vertices by its share of their area.
static Hull pruned_hull(Arena* arena, const Hull* hull, Units units, Hulls all) {
  double area = 0;
  for (int h = 0; h < all.count; h++) area += area_of(&all.items[h]);
  const int vertices = kLeastLightVertices + (int)(kSharedLightVertices * area_of(hull) / area);
  const Hull small =
      solid_hull(arena, arena, units, COPY(arena, Vec3, hull->vertices, hull->vertex_count),
                 hull->vertex_count, imin(vertices, kMostLightVertices));
  return small.face_count ? small : *hull;
}

Hulls pruned_hulls(Arena* arena, Hulls hulls, Units units) {
  Hulls small = {0};
  for (int h = 0; h < hulls.count; h++)
    PUSH(arena, small, pruned_hull(arena, &hulls.items[h], units, hulls));
  hulls_connect(arena, small, units, 0);
  return small;
}

// `tolerance` is that of primitives.
static Hulls light_hulls(const Source* source, Hulls parts, double tolerance) {
  const Body* full = source->full;
  Arena* scratch = source->scratch;
  Hulls hulls = {0};
  for (const Hull* part = parts.items; part < parts.items + parts.count; part++) {
    Hull hull;
    if (!primitive_fit(scratch, part, tolerance, &hull))
      hull = pruned_hull(scratch, part, full->units, parts);
    PUSH(scratch, hulls, hull);
  }
  hulls_connect(scratch, hulls, full->units, 0);
  return hulls;
}

static Hulls hulls_of(Arena* arena, const Body* body) {
  Hulls hulls = {0};
  for (int h = 0; h < body->hull_count; h++) PUSH(arena, hulls, body_hull(arena, body, h));
  return hulls;
}

// Hulls around parts fill their hollows and cut their corners. This evens that out on all sides.
static Hulls fit_to_full_shape(const Source* source, Hulls hulls) {
  Arena* scratch = source->scratch;
  Body body = {.object = source->full->object,
               .units = source->full->units,
               .points = source->guides,
               .strain = kMapStrainSigma};
  body_start(scratch, &body, &(Surface){0}, hulls);
  if (!objective_minimize(scratch, &body, &(Visibility){0})) return hulls;
  hulls = hulls_of(scratch, &body);
  hulls_connect(scratch, hulls, body.units, 0);
  return hulls;
}

static Body with_hulls(const Source* source, Hulls hulls) {
  Body body = *source->full;
  body_restart(source->arena, &body, hulls);
  body.sharing = source->full->sharing.shape ? (Sharing){0} : source->full->sharing;
  body.enclosed = moments_transform(source->weighted, affine_inverse(mesh_placement(&body)));
  body_set_prior_density(&body, source->density);
  body.is_light = true;
  body.full_fit = source->full->free_fit;
  return body;
}

// How deep the vertices of the other objects lie in a shape of this one: in a hollow that it fills.
static double intrusion(const Source* source, const Body* body) {
  const Scene* scene = source->scene;
  double deepest = 0;
  for (const Body* other = scene->bodies; other < scene->bodies + scene->object_count; other++) {
    if (other == source->full || box_gap2(other->box, body->box) > 0) continue;
    for (const Vec3* p = other->vertices; p < other->vertices + other->vertex_count; p++)
      if (union_contains(body->hulls, body->hull_count, -1, *p, deepest))
        deepest = -union_height(body->hulls, body->hull_count, *p, NULL);
  }
  return deepest;
}

static bool is_near_enough(const Source* source, Body* body) {
  const Body* full = source->full;
  const Units units = full->units;
  const double shift = body_fit(body, source->guides, source->scratch);
  if (!fit_body(source->scratch, source->scene, body)) return false;
  return body->free_fit <
             full->free_fit + lesser(kMostLightLoss * units.noise, kLargestLightLoss) &&
         shift < kMostLightShift * units.detail &&
         longest_stray(body, &source->scene->visibility) <
             longest_stray(full, &source->scene->visibility) + kMostLightStray * units.noise &&
         intrusion(source, body) < intrusion(source, full) + kMostLightIntrusion * units.noise;
}

static bool try_hulls(const Source* source, Hulls parts, double tolerance, Body* body) {
  *body = with_hulls(source, fit_to_full_shape(source, light_hulls(source, parts, tolerance)));
  if (!is_near_enough(source, body)) return false;
  // Points on one side draw coarse hulls their way, but the object and its mass have not moved.
  body->prior_pose = compose(body->prior_pose, compose(affine_inverse(body_placement(body)),
                                                       body_placement(source->full)));
  return true;
}

Body light_body(Arena* arena, Arena* scratch, const Scene* scene, int b) {
  const Body* full = &scene->bodies[b];
  Source source = {arena, scratch, scene, full, .surface = outer_surface(scratch, full)};
  source.guides = guides_on(scratch, &source.surface);
  weigh_full_shape(&source);
  const Hulls own = hulls_of(scratch, full);
  // Only its own hulls are known to keep its hollows open to a tolerance that the user gave.
  if (scene->options.tolerance > 0 && has_mesh(full) && own.count > 1)
    return with_hulls(&source, own);

  const double detail = full->units.detail;
  const Stages stages =
      merge_hulls(scratch, &source.surface, &scene->visibility, own, kDeepestMerge * detail);
  Body body;
  for (int s = stages.count - 1; s >= 0; s -= 1 + imin(stages.items[s].count, s) / kStageStride) {
    if (try_hulls(&source, stages.items[s], detail, &body)) return body;
    if (body_has_primitive(&body) && try_hulls(&source, stages.items[s], 0, &body)) return body;
  }
  return with_hulls(&source, own);
}
