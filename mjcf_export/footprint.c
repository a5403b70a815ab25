#include "mjcf_export/footprint.h"

#include "core/kernel.h"
#include "geometry/lanes.h"
#include "geometry/polygon.h"

// Shorter edges, in cells, have no sure direction.
static const double kLeastLength = 1e-9;

// From (x, y), along a unit direction.
typedef struct {
  float x, y, along_x, along_y, length;
} Edge;

typedef struct {
  Edge edges[POLYGON_MAX_CORNERS];
  int count;
} Outline;

static void find_edges(const Vec3* corners, int count, Outline* outline) {
  outline->count = 0;
  for (int i = 0, last = count - 1; i < count; last = i++) {
    const Vec3 from = corners[last], edge = sub(corners[i], from);
    const double length = sqrt(square(edge.x) + square(edge.y));
    if (length < kLeastLength) continue;
    outline->edges[outline->count++] =
        (Edge){(float)from.x, (float)from.y, (float)(edge.x / length), (float)(edge.y / length),
               (float)length};
  }
}

// Narrows a range of x to where row `y` is within `reach` of the inner side of every edge.
static void narrow_row(const Outline* outline, float y, float reach, double* low, double* high) {
  for (const Edge* edge = outline->edges; edge < outline->edges + outline->count; edge++) {
    if (edge->along_y == 0) continue;
    const float x = edge->x + (edge->along_x * (y - edge->y) + reach) / edge->along_y;
    *low = greater(*low, edge->along_y < 0 ? x : -INFINITY);
    *high = lesser(*high, edge->along_y > 0 ? x : INFINITY);
  }
}

// Per cell: the way from the polygon's nearest point to its centre.
typedef struct {
  Lanes x, y, length2;
} Gaps;

LANE_FUNCTION void measure_cells(const Outline* outline, int first, int y, Gaps* gaps) {
  const Lanes zero = {0}, x = (Lanes){0, 1, 2, 3, 4, 5, 6, 7} + (float)first;
  Gaps least = {zero, zero, zero + INFINITY};
  LaneMask is_outside = {0};
  for (const Edge* edge = outline->edges; edge < outline->edges + outline->count; edge++) {
    const Lanes right = x - edge->x, down = zero + ((float)y - edge->y);
    is_outside |= edge->along_x * down < edge->along_y * right;
    Lanes along = edge->along_x * right + edge->along_y * down;
    along = lanes_lesser(lanes_greater(along, zero), zero + edge->length);
    const Lanes gap_x = right - along * edge->along_x, gap_y = down - along * edge->along_y;
    const Lanes length2 = gap_x * gap_x + gap_y * gap_y;
    const LaneMask is_less = length2 < least.length2;
    least = (Gaps){lanes_select(is_less, gap_x, least.x), lanes_select(is_less, gap_y, least.y),
                   lanes_select(is_less, length2, least.length2)};
  }
  *gaps = (Gaps){lanes_select(is_outside, least.x, zero), lanes_select(is_outside, least.y, zero),
                 lanes_select(is_outside, least.length2, zero)};
}

VECTOR_KERNEL
void footprint_find(Arena* arena, const Vec3* corners, int count, Vec3 normal, double reach,
                    Footprint* footprint) {
  const Box box = box_around(corners, count);
  const int room =
      (int)((box.high.x - box.low.x + 2 * reach + 2) * (box.high.y - box.low.y + 2 * reach + 2));
  if (room > footprint->capacity)
    *footprint = (Footprint){NEW_UNSET(arena, Cover, 2 * room), 0, 2 * room};
  Outline outline;
  find_edges(corners, count, &outline);
  const float slope_x = (float)(-normal.x / normal.z), slope_y = (float)(-normal.y / normal.z),
              level = (float)(dot(normal, corners[0]) / normal.z), reach2 = (float)square(reach);
  Cover* next = footprint->items;
  for (int y = (int)ceil(box.low.y - reach); y <= box.high.y + reach; y++) {
    double low = box.low.x - reach, high = box.high.x + reach;
    narrow_row(&outline, (float)y, (float)reach, &low, &high);
    if (!(low <= high)) continue;
    for (int first = (int)ceil(low), end = (int)floor(high) + 1; first < end; first += LANES) {
      Gaps gaps;
      measure_cells(&outline, first, y, &gaps);
      for (int i = 0; i < imin(LANES, end - first); i++) {
        const float at_x = (float)(first + i) - gaps.x[i], at_y = (float)y - gaps.y[i];
        *next = (Cover){{at_x, at_y, level + slope_x * at_x + slope_y * at_y},
                        gaps.length2[i],
                        (int16_t)(first + i),
                        (int16_t)y};
        next += gaps.length2[i] <= reach2;
      }
    }
  }
  footprint->count = (int)(next - footprint->items);
}
