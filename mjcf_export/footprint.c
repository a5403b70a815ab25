#include "mjcf_export/footprint.h"

// Shorter edges, in cells, have no sure direction.
static const double kLeastLength = 1e-9;

static double flat_dot(Vec3 a, Vec3 b) {
  return a.x * b.x + a.y * b.y;
}

// The range of x over the part of the outline within `reach` of row `y`.
static void row_span(const Vec3* corners, int count, int y, double reach, double* low,
                     double* high) {
  *low = INFINITY;
  *high = -INFINITY;
  for (int i = 0, last = count - 1; i < count; last = i++) {
    Vec3 a = corners[last], b = corners[i];
    if (lesser(a.y, b.y) > y + reach || greater(a.y, b.y) < y - reach) continue;
    for (int side = -1; side <= 1; side += 2) {
      double share = fabs(b.y - a.y) < kLeastLength
                         ? side > 0
                         : clamp((y + side * reach - a.y) / (b.y - a.y), 0, 1);
      double x = a.x + share * (b.x - a.x);
      *low = lesser(*low, x);
      *high = greater(*high, x);
    }
  }
}

static Cover cover_cell(const Vec3* corners, int count, Vec3 normal, int x, int y) {
  Vec3 center = vec3(x, y, 0);
  Cover cover = {x, y, center, INFINITY};
  // The nearest point is on an edge that has the centre on its outer side.
  for (int i = 0, last = count - 1; i < count; last = i++) {
    Vec3 edge = sub(corners[i], corners[last]), offset = sub(center, corners[last]);
    double length2 = flat_dot(edge, edge);
    if (cross(edge, offset).z >= 0 || length2 < square(kLeastLength)) continue;
    Vec3 point = add_scaled(corners[last], edge, clamp(flat_dot(offset, edge) / length2, 0, 1));
    double gap2 = flat_dot(sub(center, point), sub(center, point));
    if (gap2 < cover.distance2) cover = (Cover){x, y, point, gap2};
  }
  if (cover.distance2 < INFINITY) return cover;
  center.z = corners[0].z - flat_dot(normal, sub(center, corners[0])) / normal.z;
  return (Cover){x, y, center, 0};
}

void footprint_find(Arena* arena, const Vec3* corners, int count, Vec3 normal, double reach,
                    Footprint* footprint) {
  footprint->count = 0;
  Box box = box_around(corners, count);
  for (int y = (int)ceil(box.low.y - reach); y <= box.high.y + reach; y++) {
    double low, high;
    row_span(corners, count, y, reach, &low, &high);
    if (low > high) continue;
    for (int x = (int)ceil(low - reach); x <= high + reach; x++) {
      Cover cover = cover_cell(corners, count, normal, x, y);
      if (cover.distance2 <= square(reach)) PUSH(arena, *footprint, cover);
    }
  }
}
