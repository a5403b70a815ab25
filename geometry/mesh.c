#include "geometry/mesh.h"

// Where along ab the point nearest to p lies, in [0, 1].
static double segment_nearest(Vec3 a, Vec3 b, Vec3 p) {
  double length2 = distance2(a, b);
  return length2 > 0 ? clamp(dot(sub(p, a), sub(b, a)) / length2, 0, 1) : 0;
}

Vec3 triangle_nearest(Vec3 a, Vec3 b, Vec3 c, Vec3 p) {
  Vec3 ab = sub(b, a), ac = sub(c, a), ap = sub(p, a), n = cross(ab, ac);
  double area2 = norm2(n);
  if (area2 > 1e-20 * norm2(ab) * norm2(ac)) {
    double v = dot(cross(ap, ac), n) / area2, w = dot(cross(ab, ap), n) / area2;
    if (v >= 0 && w >= 0 && v + w <= 1) return vec3(1 - v - w, v, w);
  }
  double s = segment_nearest(a, b, p), t = segment_nearest(b, c, p), u = segment_nearest(c, a, p);
  double on_ab = distance2(lerp(a, b, s), p), on_bc = distance2(lerp(b, c, t), p);
  double on_ca = distance2(lerp(c, a, u), p);
  if (on_ab <= on_bc && on_ab <= on_ca) return vec3(1 - s, s, 0);
  return on_bc <= on_ca ? vec3(0, 1 - t, t) : vec3(u, 0, 1 - u);
}
