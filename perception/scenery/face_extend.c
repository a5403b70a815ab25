// Starts from the hull of what was seen and what is wanted, and cuts that by half-planes: at each
// plane that the face ends on, along each seen edge that has empty space beyond it, and then before
// the nearest blocker that is left, again and again. No cut enters what was seen.
#include "core/statistics.h"
#include "perception/scenery/face.h"

enum { MOST_CORNERS = 24, FINAL_CORNERS = 16, MOST_CUTS = 40, NEIGHBOR_SAMPLES = 200 };
// Planes meet in a sure line if their angle is at least this.
static const double kLeastCrease = 25 * M_PI / 180;
// A face ends on another plane if no corner of it lies this far beyond their line [noise], and if
// that plane runs along this share of its width.
static const double kOvershoot = 5, kSharedWidth = 0.4;
// It then reaches this far into a plane that it stands before, and stays this far short of the face
// of one that it lies behind [noise].
static const double kSeal = 1.5, kSetback = 0.3;
// A seen edge is the face's true edge if its rim was seen along it, or if blockers lie within this
// many cells beyond it. It takes a few such points, and one more for every so many cells of its
// length.
static const double kTrueEdge = 5, kEdgeShare = 0.3;
enum { FEW_POINTS = 5 };
// A cut stays this many cells before a blocker, which is a cell whose neighbours are empty too.
static const double kBeforeBlocker = 1.5;

static void extent_along(const Vec3* points, int count, Vec3 direction, double range[2]) {
  range[0] = dot(points[farthest_along(points, count, neg(direction))], direction);
  range[1] = dot(points[farthest_along(points, count, direction)], direction);
}

// Whether the face ends on the other plane. `line` is then the cut.
static bool ends_on(const Survey* survey, const Face* face, Polygon seen, const Flat* other,
                    Plane* line) {
  const Affine to_face = affine_inverse(face->frame);
  const Plane plane = plane_transform(to_face, other->plane);
  const double sine = hypot(plane.normal.x, plane.normal.y);
  if (sine < sin(kLeastCrease)) return false;
  *line = (Plane){{plane.normal.x / sine, plane.normal.y / sine, 0}, plane.offset / sine};
  double across[2], own[2], shared[2];
  extent_along(seen.corners, seen.count, line->normal, across);
  const bool is_before = across[0] + across[1] + 2 * line->offset > 0;
  if ((is_before ? -(across[0] + line->offset) : across[1] + line->offset) >
      kOvershoot * face->noise)
    return false;

  Vec3 near[2 * NEIGHBOR_SAMPLES + 1];
  int count = 0;
  for (int i = 0; i < other->cells.count;
       i += sample_stride(other->cells.count, NEIGHBOR_SAMPLES)) {
    const Vec3 p = transform(to_face, other->cells.items[i]->point);
    if (fabs(p.z) < survey->reach) near[count++] = p;
  }
  if (!count) return false;
  const Vec3 along = {-line->normal.y, line->normal.x, 0};
  extent_along(seen.corners, seen.count, along, own);
  extent_along(near, count, along, shared);
  if (is_before) *line = plane_flip(*line);
  line->offset += (is_before ? -kSeal : kSetback) * face->noise;
  return lesser(own[1], shared[1]) - greater(own[0], shared[0]) > kSharedWidth * (own[1] - own[0]);
}

typedef struct {
  Vec3 point, nearest;  // the second is on the seen polygon
  bool is_empty;
} Blocker;

typedef LIST(Blocker) Blockers;

static Blockers blockers_between(Arena* arena, const Face* face, Polygon seen, Polygon grown) {
  const Box box = box_around(grown.corners, grown.count);
  Blockers blockers = {0};
  for (int i = 0; i < face->empty.count + face->doubtful.count; i++) {
    const Vec3 p =
        i < face->empty.count ? face->empty.items[i] : face->doubtful.items[i - face->empty.count];
    if (box_distance2(box, p) == 0 && polygon_height(grown, p) < 0 && polygon_height(seen, p) > 0)
      PUSH(arena, blockers, (Blocker){p, polygon_nearest(seen, p), i < face->empty.count});
  }
  return blockers;
}

static void cut(Arena* arena, Plane line, Polygon* grown, Blockers* blockers) {
  *grown = polygon_cut(arena, *grown, line);
  int kept = 0;
  for (int i = 0; i < blockers->count; i++)
    if (height_above(line, blockers->items[i].point) < -1e-9)
      blockers->items[kept++] = blockers->items[i];
  blockers->count = kept;
}

// The longest edges come first, since their directions are the surest.
static void cut_at_true_edges(Arena* arena, const Face* face, Polygon seen, Polygon* grown,
                              Blockers* blockers) {
  double* keys = NEW(arena, double, seen.count);
  for (int i = 0; i < seen.count; i++)
    keys[i] = -distance(seen.corners[i], seen.corners[(i + 1) % seen.count]);
  const int* order = ascending_order(arena, keys, seen.count);
  for (int k = 0; k < seen.count; k++) {
    const Plane edge = polygon_edge(seen, order[k]);
    int close = 0;
    for (const Blocker* b = blockers->items; b < blockers->items + blockers->count; b++) {
      const double height = height_above(edge, b->point);
      close += b->is_empty && height < kTrueEdge * face->cell &&
               height > 0.99 * distance(b->point, b->nearest);
    }
    const Vec3 from = seen.corners[order[k]], to = seen.corners[(order[k] + 1) % seen.count];
    for (const Vec3* p = face->rim.items; p < face->rim.items + face->rim.count; p++) {
      close += fabs(height_above(edge, *p)) < face->cell && dot(sub(*p, from), sub(to, from)) > 0 &&
               dot(sub(*p, to), sub(to, from)) < 0;
    }
    if (close > FEW_POINTS + kEdgeShare * distance(from, to) / face->cell)
      cut(arena, edge, grown, blockers);
  }
}

Polygon face_extend(const Survey* survey, const Face* face, Polygon seen) {
  Arena* arena = survey->arena;
  Points all = {0};
  for (int i = 0; i < seen.count; i++) PUSH(arena, all, seen.corners[i]);
  for (int i = 0; i < face->wanted.count; i++) PUSH(arena, all, face->wanted.items[i]);
  Polygon grown = polygon_around(arena, all.items, all.count, 0, MOST_CORNERS);
  for (int f = 0; f < survey->flats.count; f++) {
    Plane line;
    if (f != face->flat && grown.count < 2 * MOST_CORNERS &&
        ends_on(survey, face, seen, &survey->flats.items[f], &line))
      grown = polygon_cut(arena, grown, line);
  }
  Blockers blockers = blockers_between(arena, face, seen, grown);
  cut_at_true_edges(arena, face, seen, &grown, &blockers);
  for (int cuts = 0; blockers.count; cuts++) {
    if (cuts == MOST_CUTS) return seen;
    const Blocker* next = blockers.items;
    for (const Blocker* b = next; b < blockers.items + blockers.count; b++)
      if (distance2(b->point, b->nearest) < distance2(next->point, next->nearest)) next = b;
    const Vec3 way = normalize(sub(next->point, next->nearest));
    const double room =
        greater(0, distance(next->point, next->nearest) - kBeforeBlocker * face->cell);
    cut(arena, plane_through(add_scaled(next->nearest, way, room), way), &grown, &blockers);
  }
  grown = polygon_around(arena, grown.corners, grown.count, face->noise / 2, FINAL_CORNERS);
  return grown.count < 3 ? seen : grown;
}
