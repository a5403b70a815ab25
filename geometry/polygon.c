#include "geometry/polygon.h"

#include <string.h>

int polygon_clip(const Vec3* corners, int count, Plane plane, Vec3* kept) {
  if (count == 0) return 0;
  int kept_count = 0;
  Vec3 from = corners[count - 1];
  double from_height = height_above(plane, from);
  for (int i = 0; i < count && kept_count + 2 <= POLYGON_MAX_CORNERS; i++) {
    double height = height_above(plane, corners[i]);
    if (height * from_height < 0) {
      kept[kept_count++] = lerp(from, corners[i], from_height / (from_height - height));
    }
    if (height <= 0) kept[kept_count++] = corners[i];
    from = corners[i];
    from_height = height;
  }
  return kept_count;
}

int polygon_clip_all(Vec3 corners[POLYGON_MAX_CORNERS], int count, const Plane* planes,
                     int plane_count) {
  for (int p = 0; p < plane_count; p++) {
    int above = 0;
    for (int i = 0; i < count; i++) above += height_above(planes[p], corners[i]) > 0;
    if (above == count) return 0;
    if (above == 0) continue;
    Vec3 kept[POLYGON_MAX_CORNERS];
    count = polygon_clip(corners, count, planes[p], kept);
    memcpy(corners, kept, (size_t)count * sizeof(Vec3));
  }
  return count;
}

double polygon_area(const Vec3* corners, int count) {
  Vec3 sum = {0};
  for (int i = 2; i < count; i++)
    sum = add(sum, cross(sub(corners[i - 1], corners[0]), sub(corners[i], corners[0])));
  return norm(sum) / 2;
}
