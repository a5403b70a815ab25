// hull_approximate, by Quickhull: from a tetrahedron on, the point that lies farthest outside is
// joined to the horizon of the faces that it sees.
//
// Whether it sees a face is decided exactly, in whole numbers on a fine grid. So the horizon is
// always one loop and the hull always convex, also where many points lie in one plane.
#include <stdint.h>

#include "core/kernel.h"
#include "geometry/hull.h"
#include "geometry/lanes.h"

// The grid has so many cells along the points' extent that a determinant just fits in 128 bits.
static const double kGridCells = 0x1p41;
// A height beyond the first share of that extent, and the second of the distance from the origin,
// has the same sign on the grid.
static const double kSureShare = 4e-9, kSureOriginShare = 1e-14;
// That holds for the plane through a face's own corners if twice its area is this share of the
// extent times its two sides. The plane of a thinner face is found on the grid.
static const double kThinShare = 1e-3;
// Of points that are equally high, the outermost is a corner, and the others may not be. So a point
// counts as higher by up to this share of the extent.
static const double kOutwardBias = 1e-5;
// For the same reason, the first vertices are the farthest along directions that follow no axis or
// diagonal. These two are at right angles. A face's normal is tilted by this share of the first.
static const Vec3 kSlant = {0.3571, 0.4819, 0.8}, kOtherSlant = {0.7237, 0.3989, -0.5633};
static const double kTieSlant = 1e-10;

enum { NONE = -1 };

typedef struct {
  int64_t x, y, z;
} GridVector;

typedef struct {
  __int128 x, y, z;
} GridArea;

typedef struct {
  Plane plane;
  int v[3];       // the first is NONE once the face is gone
  int across[3];  // the face beyond the edge that starts at each corner
  int outside;    // the first in the list of the points above it
  int farthest;   // of those
  int seen_by;    // the last point that saw it
} Face;

typedef struct {
  const Vec3* points;
  Vec3 center;
  double extent, rate;  // the second is in cells per metre
  double sure, tolerance, bias;
  int* next;   // per point, in its list
  int* slots;  // per point that is a vertex: the new face whose base starts at it
  Face* faces;
  // Per face, the bits of its farthest point's height as a float, which order as the heights do; 0
  // if it has none. It, `faces` and `next` have a spare entry at NONE, for points that are inside.
  int* heights;
  int* orphans;  // points whose face is gone, and room for a few more
  int face_count;
  int *unused, unused_count;  // faces that are gone
  int *seen, *added;          // faces, in one step
} Quickhull;

static GridVector on_grid(const Quickhull* q, int point) {
  const Vec3 p = scale(sub(q->points[point], q->center), q->rate);
  return (GridVector){(int64_t)p.x, (int64_t)p.y, (int64_t)p.z};
}

static GridVector grid_sub(GridVector a, GridVector b) {
  return (GridVector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static GridArea grid_area(const Quickhull* q, const int v[3]) {
  const GridVector corner = on_grid(q, v[0]), a = grid_sub(on_grid(q, v[1]), corner),
                   b = grid_sub(on_grid(q, v[2]), corner);
  return (GridArea){(__int128)a.y * b.z - (__int128)a.z * b.y,
                    (__int128)a.z * b.x - (__int128)a.x * b.z,
                    (__int128)a.x * b.y - (__int128)a.y * b.x};
}

// As a cast would, for up to 95 bits, but without a call.
static double rounded(__int128 x) {
  return (double)(int64_t)(x >> 42) * 0x1p42 + (double)((int64_t)x & ((INT64_C(1) << 42) - 1));
}

static bool sees_face(const Quickhull* q, int point, const Face* face) {
  const double height = height_above(face->plane, q->points[point]);
  if (fabs(height) > q->sure) return height > 0;
  const GridArea area = grid_area(q, face->v);
  const GridVector way = grid_sub(on_grid(q, point), on_grid(q, face->v[0]));
  return area.x * way.x + area.y * way.y + area.z * way.z > 0;
}

static Vec3 grid_normal(const Quickhull* q, const int v[3]) {
  const GridArea area = grid_area(q, v);
  return normalize(vec3(rounded(area.x), rounded(area.y), rounded(area.z)));
}

LANE_FUNCTION int add_face(Quickhull* q, int a, int b, int c) {
  const int f = q->unused_count ? q->unused[--q->unused_count] : q->face_count++;
  const Vec3 first = sub(q->points[b], q->points[a]), second = sub(q->points[c], q->points[a]),
             area = cross(first, second);
  const bool is_thin =
      norm2(area) <= square(kThinShare * q->extent) * 2 * (norm2(first) + norm2(second));
  const Vec3 normal = is_thin ? grid_normal(q, (int[]){a, b, c}) : scale(area, 1 / norm(area));
  q->faces[f] = (Face){plane_through(q->points[a], normal), {a, b, c}, {0}, NONE, NONE, NONE};
  q->heights[f] = 0;
  return f;
}

// Lists each of the first `count` orphans with the one of the added faces that it lies highest
// above, if any. It takes four at a time, and no branch that could be mispredicted.
VECTOR_KERNEL static void assign_orphans(const Quickhull* q, int count, int added) {
  enum { WIDTH = 4 };
  typedef int64_t FourMask __attribute__((vector_size(8 * WIDTH)));
  for (int k = 0; k < WIDTH; k++) q->orphans[count + k] = 0;
  for (const int* own = q->orphans; own < q->orphans + count; own += WIDTH) {
    const Vec3 *a = &q->points[own[0]], *b = &q->points[own[1]], *c = &q->points[own[2]],
               *d = &q->points[own[3]];
    const Four x = {a->x, b->x, c->x, d->x}, y = {a->y, b->y, c->y, d->y},
               z = {a->z, b->z, c->z, d->z};
    Four top = {q->tolerance, q->tolerance, q->tolerance, q->tolerance};
    FourMask best = {NONE, NONE, NONE, NONE};
    for (int k = 0; k < added; k++) {
      const Plane* plane = &q->faces[q->added[k]].plane;
      const Four height =
          plane->normal.x * x + plane->normal.y * y + (plane->normal.z * z + plane->offset);
      const FourMask is_higher = height > top;
      best = (is_higher & q->added[k]) | (~is_higher & best);
      top = (Four)((is_higher & (FourMask)height) | (~is_higher & (FourMask)top));
    }
    const Four dx = x - q->center.x, dy = y - q->center.y, dz = z - q->center.z;
    top += q->bias * (dx * dx + dy * dy + dz * dz);
    for (int k = 0; k < WIDTH; k++) {
      const int f = own + k < q->orphans + count ? (int)best[k] : NONE;
      const float rough = (float)top[k];
      int height;
      memcpy(&height, &rough, sizeof height);
      Face* face = &q->faces[f];
      const int point = f == NONE ? NONE : own[k];
      q->next[point] = face->outside;
      face->outside = point;
      face->farthest ^= (face->farthest ^ point) & -(height > q->heights[f]);
      q->heights[f] = imax(q->heights[f], height);
    }
  }
}

// Adds the farthest point of face `first`.
static void add_vertex(Quickhull* q, int first) {
  const int apex = q->faces[first].farthest;
  // 1. Spread over the faces that it sees, and join it to each edge at which they end.
  int seen = 1, added = 0;
  q->seen[0] = first;
  q->faces[first].seen_by = apex;
  for (int i = 0; i < seen; i++) {
    const Face* face = &q->faces[q->seen[i]];
    for (int k = 0; k < 3; k++) {
      Face* beyond = &q->faces[face->across[k]];
      if (beyond->seen_by == apex) continue;
      if (sees_face(q, apex, beyond)) {
        beyond->seen_by = apex;
        q->seen[seen++] = face->across[k];
        continue;
      }
      const int from = face->v[k], to = face->v[(k + 1) % 3], f = add_face(q, from, to, apex);
      q->faces[f].across[0] = face->across[k];
      beyond->across[beyond->v[1] == to ? 1 : 2 * (beyond->v[2] == to)] = f;
      q->slots[from] = q->added[added++] = f;
    }
  }
  // 2. Link the new faces to each other.
  for (int i = 0; i < added; i++) {
    Face* face = &q->faces[q->added[i]];
    face->across[1] = q->slots[face->v[1]];
    q->faces[face->across[1]].across[2] = q->added[i];
  }
  // 3. Hand them the points of the faces that it saw.
  int orphans = 0;
  for (int i = 0; i < seen; i++) {
    const int f = q->seen[i];
    for (int point = q->faces[f].outside; point != NONE; point = q->next[point]) {
      q->orphans[orphans] = point;
      orphans += point != apex;
    }
    q->faces[f].v[0] = NONE;
    q->heights[f] = 0;
    q->unused[q->unused_count++] = f;
  }
  assign_orphans(q, orphans, added);
}

// The two points that lie farthest against and along a direction.
static void find_extremes(const Vec3* points, int count, Vec3 direction, int ends[2]) {
  double low = INFINITY, high = -INFINITY;
  for (int i = 0; i < count; i++) {
    const double along = dot(points[i], direction);
    if (along < low) ends[0] = i;
    if (along > high) ends[1] = i;
    low = lesser(low, along);
    high = greater(high, along);
  }
}

// The point that lies farthest from a plane, on either side.
static int farthest_from(const Vec3* points, int count, Plane plane) {
  int ends[2] = {0};
  find_extremes(points, count, add_scaled(plane.normal, kSlant, kTieSlant), ends);
  return ends[height_above(plane, points[ends[1]]) > -height_above(plane, points[ends[0]])];
}

// False if the points are flat.
static bool start_tetrahedron(Quickhull* q, int count) {
  const Vec3* p = q->points;
  int ends[2] = {0};
  find_extremes(p, count, kSlant, ends);
  const int a = ends[0], b = ends[1];
  const Plane side = plane_through(p[a], normalize(cross(sub(p[b], p[a]), kOtherSlant)));
  const int c = farthest_from(p, count, side);
  if (distance(p[a], p[b]) < 4 * q->sure ||
      norm(reject(sub(p[c], p[a]), normalize(sub(p[b], p[a])))) < 4 * q->sure)
    return false;
  // Two faces, back to back, of which the fourth point sees one.
  const int front = add_face(q, a, b, c), back = add_face(q, a, c, b);
  const int d = farthest_from(p, count, q->faces[front].plane);
  const double height = height_above(q->faces[front].plane, p[d]);
  if (fabs(height) < 4 * q->sure) return false;
  for (int k = 0; k < 3; k++) {
    q->faces[front].across[k] = back;
    q->faces[back].across[k] = front;
  }
  const int seen = height > 0 ? front : back;
  q->faces[seen].farthest = d;
  add_vertex(q, seen);
  q->added[3] = height > 0 ? back : front;
  for (int i = 0; i < count; i++) q->orphans[i] = i;
  assign_orphans(q, count, 4);
  return true;
}

// The vertices keep the order of the points.
static void read_hull(const Quickhull* q, int count, Hull* hull) {
  for (int i = 0; i < count; i++) q->slots[i] = NONE;
  for (const Face* face = q->faces; face < q->faces + q->face_count; face++)
    for (int k = 0; k < 3 && face->v[0] != NONE; k++) q->slots[face->v[k]] = 0;
  for (int i = 0; i < count; i++) {
    if (q->slots[i] == NONE) continue;
    q->slots[i] = hull->vertex_count;
    hull->sources[hull->vertex_count] = i;
    hull->vertices[hull->vertex_count++] = q->points[i];
  }
  for (const Face* face = q->faces; face < q->faces + q->face_count; face++) {
    if (face->v[0] == NONE) continue;
    hull->planes[hull->face_count] = face->plane;
    hull->faces[hull->face_count++] =
        (Triangle){{q->slots[face->v[0]], q->slots[face->v[1]], q->slots[face->v[2]]}};
  }
  hull->box = box_around(hull->vertices, hull->vertex_count);
}

// The face with the point that lies farthest outside, or NONE.
VECTOR_KERNEL static int highest_face(const Quickhull* q) {
  // Each key is a height, negated, whose last bits are the face's number.
  const int mask = (int)(UINT_MAX >> __builtin_clz((unsigned)q->face_count + LANES));
  LaneMask least = {0};
  for (int f = 0; f < q->face_count; f += LANES) {
    LaneMask heights;
    memcpy(&heights, &q->heights[f], sizeof heights);
    least = lanes_lesser_whole(least, -(heights & ~mask) | (lane_numbers() + f));
  }
  const int key = lanes_least(least);
  return key < 0 ? key & mask : NONE;
}

bool hull_approximate(Arena* arena, const Vec3* points, int count, double tolerance,
                      int max_vertices, Hull* hull) {
  *hull = (Hull){0};
  Box box = box_empty();
  Vec3 sum = {0};
  for (int i = 0; i < count; i++) {
    box = box_include(box, points[i]);
    sum = add(sum, points[i]);
  }
  const double extent = box_diagonal(box);
  if (count < 4 || !isfinite(norm2(sum) + extent) || extent < 1e-20) return false;

  const int most = imax(4, imin(count, max_vertices)), room = 3 * most;
  Hull built = {.vertices = NEW_UNSET(arena, Vec3, most),
                .sources = NEW_UNSET(arena, int, most),
                .faces = NEW_UNSET(arena, Triangle, 2 * most),
                .planes = NEW_UNSET(arena, Plane, 2 * most)};
  const Arena mark = *arena;
  Quickhull q = {.points = points,
                 .center = box_center(box),
                 .extent = extent,
                 .rate = kGridCells / extent,
                 .sure = kSureShare * extent + kSureOriginShare * norm(box_center(box)),
                 .bias = kOutwardBias / extent,
                 .next = NEW_UNSET(arena, int, count + 1) + 1,
                 .orphans = NEW_UNSET(arena, int, count + LANES),
                 .slots = NEW_UNSET(arena, int, count),
                 .faces = NEW_UNSET(arena, Face, room + 1) + 1,
                 .heights = NEW(arena, int, room + LANES + 1) + 1,
                 .unused = NEW_UNSET(arena, int, room),
                 .seen = NEW_UNSET(arena, int, room),
                 .added = NEW_UNSET(arena, int, most)};
  q.faces[NONE] = (Face){0};
  q.tolerance = greater(tolerance, 2 * q.sure);
  const bool is_solid = start_tetrahedron(&q, count);
  // By Euler's formula, V vertices have 2V − 4 faces.
  while (is_solid && q.face_count - q.unused_count < 2 * most - 4) {
    const int face = highest_face(&q);
    if (face == NONE) break;
    add_vertex(&q, face);
  }
  if (is_solid) {
    read_hull(&q, count, &built);
    *hull = built;
  }
  arena_rewind(arena, mark);
  return is_solid;
}
