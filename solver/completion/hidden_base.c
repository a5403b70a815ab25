#include "solver/completion/hidden_base.h"

#include "geometry/union.h"
#include "solver/tuning.h"

enum { DIRECTIONS = 12, EDGE_SAMPLES = 6 };

// Lowers `p` until it meets another body. False if it enters empty space on the way.
static bool drop(const Scene* scene, int b, Vec3* p) {
  for (int step = 0; step * kGrowthStep < kLongestGrowth; step++) {
    const Vec3 next = add_scaled(*p, vec3(0, 0, -1), kGrowthStep * scene->units.noise);
    if (is_seen_empty(&scene->visibility, *p, 2 * kDepthSlack)) return false;
    for (const Body* other = scene->bodies; other < scene->bodies + scene->body_count; other++) {
      if (other != &scene->bodies[b] && box_distance2(other->box, next) == 0 &&
          union_contains(other->hulls, other->hull_count, -1, next, 0))
        return step > 0;
    }
    *p = next;
  }
  return false;
}

// Whether the lines from the last two corners to all earlier ones stay out of empty space. The
// edges of the hull are among those.
static bool edges_are_hidden(const Scene* scene, const Vec3* corners, int count) {
  for (int i = 0; i < 2 * (count - 2); i++) {
    for (int k = 1; k < EDGE_SAMPLES; k++) {
      const Vec3 p = lerp(corners[count - 1 - i % 2], corners[i / 2], (double)k / EDGE_SAMPLES);
      if (free_space_depth(&scene->visibility, p) > kFarExit * scene->units.noise) return false;
    }
  }
  return true;
}

bool add_hidden_base(Arena* arena, Arena* scratch, Scene* scene, int b) {
  Body* body = &scene->bodies[b];
  const Vec3 center = body_mass(body).center;
  Vec3 corners[2 * DIRECTIONS + 1] = {center};
  int count = 1;
  // In each direction around its centre, the farthest place that has a hidden way down.
  for (int k = 0; k < DIRECTIONS; k++) {
    const Vec3 outward = vec3(cos(2 * M_PI * k / DIRECTIONS), sin(2 * M_PI * k / DIRECTIONS), 0);
    const double extent = dot(
        sub(body->vertices[farthest_along(body->vertices, body->vertex_count, outward)], center),
        outward);
    for (int quarter = 3; quarter > 0; quarter--) {
      corners[count] = corners[count + 1] =
          add_scaled(center, outward, quarter * greater(extent, 0.4 * body->radius) / 4);
      if (!drop(scene, b, &corners[count + 1]) || !edges_are_hidden(scene, corners, count + 2))
        continue;
      count += 2;
      break;
    }
  }
  if (count < 7) return false;
  Hulls hulls = {COPY(scratch, Hull, body->hulls, body->hull_count), body->hull_count,
                 body->hull_count};
  PUSH(scratch, hulls, solid_hull(scratch, scratch, body->units, corners, count, kPartVertices));
  if (!hulls.items[body->hull_count].face_count) return false;
  body->stiffness = 0;
  body_restart(arena, body, hulls);
  return true;
}
