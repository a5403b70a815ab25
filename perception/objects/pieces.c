// Pieces of one object that do not touch in the image, or only across a jump of the depth.
#include <stdlib.h>

#include "core/groups.h"
#include "perception/objects/segments.h"

// A line is followed behind an occluder for this many cells. Its ends lie this far inside the two
// regions, where normals are sure.
enum { LONGEST_BRIDGE = 40, INSET = 2 };
// A surface continues behind an occluder if each end lies within this many times the noise, plus
// this slope, of the other's tangent plane, and if the two face alike within this cosine.
static const double kOffPlane = 1.5;
static const double kOffSlope = 0.11;
static const double kAlike = 0.85;
// Two regions are joined if this many lines between them continue, and this share of all, and if
// their colours differ by less than this.
enum { LEAST_BRIDGES = 8 };
static const double kBridgeShare = 0.4;
static const double kMostContrast = 0.12;
// Smaller regions have no sure normals.
enum { LEAST_CELLS = 20 };

typedef struct {
  int regions[2];
  bool continues;
} Bridge;

typedef LIST(Bridge) Bridges;

static int by_regions(const void* a, const void* b) {
  const int *p = ((const Bridge*)a)->regions, *q = ((const Bridge*)b)->regions;
  return p[0] != q[0] ? p[0] - q[0] : p[1] - q[1];
}

static const Cell* inset_cell(const Regions* regions, int c, int right, int down) {
  const int inner = cell_beside(regions->map, c, INSET * right, INSET * down);
  return &regions->map
              ->cells[inner != NO_CELL && region_of(regions, inner) == region_of(regions, c) ? inner
                                                                                             : c];
}

static bool continues(const Cell* a, const Cell* b) {
  const Vec3 step = sub(b->point, a->point);
  const double allowed = kOffPlane * a->noise + kOffSlope * norm(step);
  return dot(a->normal, b->normal) > kAlike &&
         fabs(dot(step, normalize(add(a->normal, b->normal)))) < allowed;
}

// Follows a line from the edge of a region for as long as what it shows stands in front.
static void follow(const Regions* regions, int c, int right, int down, Bridges* bridges) {
  const DepthMap* map = regions->map;
  const Cell* from = inset_cell(regions, c, -right, -down);
  const int own = region_of(regions, c);
  for (int step = 1, last = own; step <= LONGEST_BRIDGE; step++) {
    const int next = cell_beside(map, c, step * right, step * down);
    const int other = next == NO_CELL ? own : region_of(regions, next);
    if (other == own) return;
    if (other == NO_REGION) continue;
    const Cell* to = inset_cell(regions, next, right, down);
    const bool is_in_front =
        dot(sub(map->cells[next].point, from->point), from->normal) > 2 * from->noise &&
        map->cells[next].depth < from->depth + step * cell_width(map, from);
    if (step > 1 && other != last && other != FURNITURE &&
        regions->items[other].size >= LEAST_CELLS && (!is_in_front || continues(from, to))) {
      PUSH(regions->arena, *bridges,
           (Bridge){{imin(own, other), imax(own, other)}, continues(from, to)});
      return;
    }
    if (!is_in_front && step > 2) return;
    last = other;
  }
}

void segments_join_occluded(Regions* regions) {
  Bridges bridges = {0};
  for (int c = 0; c < regions->map->count; c++) {
    const int own = region_of(regions, c);
    for (int k = 0; k < 9 && own > FURNITURE && regions->items[own].size >= LEAST_CELLS; k++)
      if (k != 4) follow(regions, c, k % 3 - 1, k / 3 - 1, &bridges);
  }
  if (bridges.count) qsort(bridges.items, (size_t)bridges.count, sizeof(Bridge), by_regions);
  for (int first = 0, end = 0; first < bridges.count; first = end) {
    int good = 0;
    for (; end < bridges.count && !by_regions(&bridges.items[first], &bridges.items[end]); end++)
      good += bridges.items[end].continues;
    const int a = group_of(regions->groups, bridges.items[first].regions[0]),
              b = group_of(regions->groups, bridges.items[first].regions[1]);
    if (good >= LEAST_BRIDGES && good >= kBridgeShare * (end - first) &&
        regions_contrast(regions, a, b) < kMostContrast &&
        !segments_make_heap(&regions->items[a], &regions->items[b]))
      regions_join(regions, a, b);
  }
  regions_update(regions);
}

// ---- Vessels

// A region is curved if its radius is between these multiples of its own size.
static const double kLeastRadius = 0.5;
static const double kMostRadius = 5;
// Noise in the normals makes a radius seem smaller by this factor. A surface is straight along a
// direction in which its normals vary by less than this share of the next.
static const double kRadiusGain = 1.15, kStraight = 0.4;
// Another is the other side of the same wall if this share of it lies within this share of the
// radius from that surface, and faces the other way within this cosine.
static const double kWallShare = 0.5;
static const double kOffWall = 0.45;
static const double kOpposite = 0.3;
// It also lies within this many sizes along the axis, and differs in colour by less than this.
static const double kLongestWall = 2;
static const double kVesselContrast = 0.25;

// The centre and the radius for which point = centre + radius·normal holds best. The radius is
// negative for a hollow.
typedef struct {
  Vec3 center;
  double radius, size;
  Vec3 axis;  // along which it is straight, as a cylinder is; or zero
} Curve;

static Curve curve_of(Cells cells) {
  Vec3 point = {0}, normal = {0};
  for (int i = 0; i < cells.count; i++) {
    point = add_scaled(point, cells.items[i]->point, 1.0 / cells.count);
    normal = add_scaled(normal, cells.items[i]->normal, 1.0 / cells.count);
  }
  double along = 0, turning = 1e-9, spread = 0;
  Mat3 scatter = {0}, axes;
  for (int i = 0; i < cells.count; i++) {
    const Vec3 p = sub(cells.items[i]->point, point), n = sub(cells.items[i]->normal, normal);
    along += dot(p, n);
    turning += norm2(n);
    spread += norm2(p) / cells.count;
    scatter = mat_add(scatter, outer(cells.items[i]->normal, cells.items[i]->normal));
  }
  const Vec3 moments = symmetric_eigen(scatter, &axes);
  const double radius = kRadiusGain * along / turning;
  return (Curve){add_scaled(point, normal, -radius), radius, sqrt(spread),
                 moments.z < kStraight * moments.y ? axes.z : vec3(0, 0, 0)};
}

static bool is_other_side(Curve curve, Cells cells) {
  const double radius = fabs(curve.radius);
  if (radius < kLeastRadius * curve.size || radius > kMostRadius * curve.size) return false;
  int fitting = 0;
  for (int i = 0; i < cells.count; i++) {
    const Vec3 whole = sub(cells.items[i]->point, curve.center), out = reject(whole, curve.axis);
    fitting +=
        fabs(norm(out) - radius) < kOffWall * radius &&
        fabs(dot(whole, curve.axis)) < kLongestWall * curve.size &&
        dot(normalize(out), cells.items[i]->normal) * (curve.radius > 0 ? -1 : 1) > kOpposite;
  }
  return fitting > kWallShare * cells.count;
}

void segments_join_vessels(Regions* regions) {
  const Cells* cells = regions_cells(regions);
  Curve* curves = NEW(regions->arena, Curve, regions->count);
  for (int r = 1; r < regions->count; r++)
    if (cells[r].count) curves[r] = curve_of(cells[r]);
  for (const Border* border = regions->borders.items;
       border < regions->borders.items + regions->borders.count; border++) {
    const int a = border->regions[0], b = border->regions[1];
    if (a == FURNITURE || border->contact + border->jump < LEAST_BRIDGES ||
        lesser(curves[a].radius, curves[b].radius) >= 0)
      continue;
    if ((is_other_side(curves[a], cells[b]) || is_other_side(curves[b], cells[a])) &&
        regions_contrast(regions, group_of(regions->groups, a), group_of(regions->groups, b)) <
            kVesselContrast)
      regions_join(regions, a, b);
  }
  regions_update(regions);
}
