#include "solver/review/evidence.h"

#include "geometry/random.h"
#include "solver/tuning.h"

enum { SURFACE_SAMPLES = 400 };

static double share_of_points_missed(const Body* body) {
  int missed = 0;
  for (int i = 0; i < body->all_points.count; i++) {
    SurfacePoint found;
    missed += !union_nearest(body->hulls, body->hull_count, body->all_points.items[i].position,
                             NULL, 0, kMissed * body->units.noise, &found);
  }
  return (double)missed / imax(body->all_points.count, 1);
}

static bool meets_line(const Body* body, Vec3 origin, Vec3 direction) {
  Span span;
  for (int h = 0; h < body->hull_count; h++)
    if (hull_clip_line(&body->hulls[h], origin, direction, &span)) return true;
  return false;
}

// Whether neither the line meets the body, nor any of four parallel ones around it.
static bool passes_beside(const Body* body, const SightLine* line) {
  if (meets_line(body, line->eye, line->direction)) return false;
  const Mat3 frame = frame_around(line->direction);
  for (int k = 0; k < 4; k++) {
    const double aside = (k < 2 ? kMissed : -kMissed) * body->units.noise / 2;
    if (meets_line(body, add_scaled(line->eye, column(frame, k % 2), aside), line->direction))
      return false;
  }
  return true;
}

static void compare_silhouette(const Scene* scene, int b, BodyEvidence* evidence) {
  const Silhouette lines = scene->silhouettes[b];
  for (const SightLine* line = lines.items; line < lines.items + lines.count; line++) {
    const Vec3 reading = add_scaled(line->eye, line->direction, line->range);
    const bool is_unread = line->range == 0 || scenery_height(scene, reading) < scene->units.noise;
    evidence->unread_share += (double)is_unread / lines.count;
    evidence->missed_silhouette += (double)passes_beside(&scene->bodies[b], line) / lines.count;
  }
}

typedef LIST(const Body*) Bodies;

static double room_stride(const Scene* scene) {
  return 2 * kGrowthStep * scene->units.noise;
}

// Those that room_along can meet from the body, which is among them.
static Bodies bodies_around(Arena* arena, const Scene* scene, int b) {
  const double reach = kFarthestRoom * scene->units.noise + 2 * room_stride(scene);
  Bodies near = {0};
  for (const Body* body = scene->bodies; body < scene->bodies + scene->body_count; body++)
    if (box_gap2(body->box, scene->bodies[b].box) <= square(reach)) PUSH(arena, near, body);
  return near;
}

static bool is_occupied(Bodies near, Vec3 p) {
  for (int i = 0; i < near.count; i++) {
    const Body* body = near.items[i];
    if (box_distance2(body->box, p) == 0 && union_contains(body->hulls, body->hull_count, -1, p, 0))
      return true;
  }
  return false;
}

// How far a line from the surface runs through space that is hidden and unoccupied.
static double room_along(const Scene* scene, Bodies near, Vec3 from, Vec3 direction) {
  const double stride = room_stride(scene);
  int steps = 0;
  for (; steps * stride < kFarthestRoom * scene->units.noise; steps++) {
    const Vec3 p = add_scaled(from, direction, (steps + 1) * stride);
    if (is_empty_or_unread(&scene->visibility, p, -kDepthSlack / 2) || is_occupied(near, p)) break;
  }
  return steps * stride;
}

static Vec3 fan_cross(const Facet* facet, int k) {
  return cross(sub(facet->corners[k - 1], facet->corners[0]),
               sub(facet->corners[k], facet->corners[0]));
}

// Takes samples that are even in area, along the list of the facets' triangles.
static void survey_surface(const Scene* scene, int b, Bodies near, const Union* solid,
                           BodyEvidence* evidence) {
  double area = 0, covered = 0;
  for (const Facet* f = solid->facets; f < solid->facets + solid->facet_count; f++)
    for (int k = 2; k < f->count; k++) area += norm(fan_cross(f, k));
  int taken = 0;
  for (const Facet* f = solid->facets; f < solid->facets + solid->facet_count; f++) {
    const Vec3 normal = scene->bodies[b].hulls[f->hull].planes[f->face].normal;
    for (int k = 2; k < f->count; k++) {
      covered += norm(fan_cross(f, k));
      for (; (taken + 0.5) * area < covered * SURFACE_SAMPLES; taken++) {
        const Vec3 p =
            triangle_point(f->corners, (Triangle){{0, k - 1, k}}, triangle_sample(taken));
        if (free_space_depth(&scene->visibility, p) > kMissed * scene->units.noise)
          evidence->stray_share += 1.0 / SURFACE_SAMPLES;
        if (observation_shows(scene->observation, b, p, normal)) {
          evidence->seen_share += 1.0 / SURFACE_SAMPLES;
        } else if (!has_mesh(&scene->bodies[b])) {
          const double room = room_along(scene, near, p, normal);
          evidence->hidden_room += room / SURFACE_SAMPLES;
          if (!is_behind_object(&scene->visibility, add_scaled(p, normal, room), b))
            evidence->occluded_room += room / SURFACE_SAMPLES;
        }
      }
    }
  }
}

static BodyEvidence measure(Arena* scratch, const Scene* scene, int b, Bodies near) {
  const Body* body = &scene->bodies[b];
  BodyEvidence evidence = {.fit = body_fit(body, body->points, scratch),
                           .missed_points = share_of_points_missed(body)};
  evidence.full_fit = body->all_points.count != body->points.count
                          ? body_fit(body, body->all_points, scratch)
                          : evidence.fit;
  compare_silhouette(scene, b, &evidence);
  const Union solid = union_build(scratch, body->hulls, body->hull_count);
  for (int h = 0; h < body->hull_count; h++) evidence.volume += solid.shares[h].volume;
  survey_surface(scene, b, near, &solid, &evidence);
  return evidence;
}

BodyEvidence evidence_of(Arena* scratch, const Scene* scene, int b) {
  const Bodies near = bodies_around(scratch, scene, b);
  if (!scene->evidence) return measure(scratch, scene, b, near);
  Digest shapes = digest_of(&b, sizeof b);
  for (int i = 0; i < near.count; i++) {
    const Body* body = near.items[i];
    Vec3 sum = {0};  // any move of a vertex changes it, and it is far cheaper than their digest
    for (int v = 0; v < body->vertex_count; v++) sum = add_scaled(sum, body->vertices[v], v + 1);
    shapes = digest_add(shapes, &sum, sizeof sum);
  }
  KeptEvidence* kept = &scene->evidence[b];
  if (!digests_match(shapes, kept->shapes))
    *kept = (KeptEvidence){shapes, measure(scratch, scene, b, near)};
  return kept->evidence;
}
