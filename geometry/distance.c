#include "geometry/distance.h"

#include <ccd/ccd.h>

// Sets nearer than this, in metres, touch: the direction between them would be rounding error.
static const double kTouching = 1e-9;
enum { MAX_ITERATIONS = 64 };

// Points of the difference b − a, with the point of `a` behind each, and the nearest point's
// weights.
typedef struct {
  Vec3 corner[4], on_a[4];
  double weight[4];
  int count;
} Simplex;

static Vec3 support(Convex set, Vec3 direction) {
  return add(set.points[farthest_along(set.points, set.count, direction)], set.shift);
}

static bool holds_origin(const Vec3 c[4]) {
  double v[4] = {dot(c[1], cross(c[2], c[3])), -dot(c[0], cross(c[2], c[3])),
                 dot(c[0], cross(c[1], c[3])), -dot(c[0], cross(c[1], c[2]))};
  double volume = v[0] + v[1] + v[2] + v[3];
  if (fabs(volume) < 1e-12 * norm(c[0]) * norm(c[1]) * norm(c[2])) return false;
  return v[0] * volume >= 0 && v[1] * volume >= 0 && v[2] * volume >= 0 && v[3] * volume >= 0;
}

// Keeps the face of the simplex that is nearest to the origin, which holds the newest corner, and
// returns its nearest point.
static Vec3 reduce(Simplex* simplex) {
  const int last = simplex->count - 1;
  Simplex best = *simplex;
  Vec3 nearest = {INFINITY, 0, 0};
  for (int face = 0; face < (last == 3 ? 3 : 1); face++) {
    int ids[3] = {last, face, last == 3 ? (face + 1) % 3 : last - 1};
    Mat3 c = {simplex->corner[ids[0]], simplex->corner[ids[1]], simplex->corner[ids[2]]};
    Vec3 weights = triangle_nearest(c.x, c.y, c.z, vec3(0, 0, 0));
    if (last == 1) weights = vec3(weights.x, weights.y + weights.z, 0);
    if (norm2(mat_apply(c, weights)) >= norm2(nearest)) continue;
    nearest = mat_apply(c, weights);
    best.count = 0;
    for (int k = 0; k < 3; k++) {
      if (component(weights, k) <= 0) continue;
      best.corner[best.count] = simplex->corner[ids[k]];
      best.on_a[best.count] = simplex->on_a[ids[k]];
      best.weight[best.count++] = component(weights, k);
    }
  }
  *simplex = best;
  return nearest;
}

Separation convex_separation(Convex a, Convex b, double reach) {
  Vec3 start = add(a.points[0], a.shift), v = sub(add(b.points[0], b.shift), start);
  Simplex simplex = {{v}, {start}, {1}, 1};
  for (int i = 0; i < MAX_ITERATIONS && simplex.count < 4; i++) {
    double length = norm(v);
    if (length < kTouching) return (Separation){0};
    Vec3 on_a = support(a, v), corner = sub(support(b, neg(v)), on_a);
    double least = dot(corner, v) / length;
    if (least > reach || length - least < 1e-11) break;
    Simplex grown = simplex;
    grown.corner[grown.count] = corner;
    grown.on_a[grown.count++] = on_a;
    if (grown.count == 4 && holds_origin(grown.corner)) return (Separation){0};
    Vec3 nearer = reduce(&grown);
    if (norm2(nearer) >= norm2(v)) break;
    simplex = grown;
    v = nearer;
  }
  Vec3 point = {0};
  for (int k = 0; k < simplex.count; k++)
    point = add_scaled(point, simplex.on_a[k], simplex.weight[k]);
  return (Separation){norm(v), normalize(v), {point, add(point, v)}};
}

double gap_along(Convex a, Convex b, Vec3 normal) {
  return dot(sub(support(b, neg(normal)), support(a, normal)), normal);
}

static void ccd_support(const void* object, const ccd_vec3_t* direction, ccd_vec3_t* result) {
  Vec3 p = support(convex_of(object), vec3(direction->v[0], direction->v[1], direction->v[2]));
  ccdVec3Set(result, p.x, p.y, p.z);
}

static void ccd_center(const void* object, ccd_vec3_t* result) {
  const Hull* hull = object;
  Vec3 p = {0};
  for (int i = 0; i < hull->vertex_count; i++)
    p = add_scaled(p, hull->vertices[i], 1.0 / hull->vertex_count);
  ccdVec3Set(result, p.x, p.y, p.z);
}

Vec3 overlap_normal(const Hull* a, const Hull* b) {
  ccd_t ccd;
  CCD_INIT(&ccd);
  ccd.support1 = ccd.support2 = ccd_support;
  ccd.center1 = ccd.center2 = ccd_center;
  ccd.max_iterations = MAX_ITERATIONS;
  ccd.mpr_tolerance = 1e-7;
  ccd_real_t depth = 0;
  ccd_vec3_t direction, position;
  Vec3 best = {0, 0, 1};
  if (ccdMPRPenetration(a, b, &ccd, &depth, &direction, &position) == 0 && depth > 0)
    best = normalize(vec3(direction.v[0], direction.v[1], direction.v[2]));

  // The portal finds crossing edges, but leans toward the line of centres; faces are exact.
  double widest = gap_along(convex_of(a), convex_of(b), best);
  for (int f = 0; f < a->face_count + b->face_count; f++) {
    Vec3 normal =
        f < a->face_count ? a->planes[f].normal : neg(b->planes[f - a->face_count].normal);
    double gap = gap_along(convex_of(a), convex_of(b), normal);
    if (gap > widest) {
      widest = gap;
      best = normal;
    }
  }
  return best;
}
