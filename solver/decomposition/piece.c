#include "solver/decomposition/piece.h"

#include "core/parallel.h"
#include "geometry/polygon.h"
#include "solver/decomposition/depths.h"
#include "solver/decomposition/part.h"
#include "solver/tuning.h"

// The hull of a piece has room for more vertices than a final one, which then lies within it.
enum { HULL_VERTICES = 80 };
// It may leave out a point by this share of the least tolerance nearby.
static const double kHullSlack = 0.25;
// Faces are looked for among this many polygons. Each that is tried differs from those before it by
// more than the angle of this cosine.
enum { SCANNED_POLYGONS = 200, TRIED_FACES = 2, MOST_CUTS = 4 + TRIED_FACES };
static const double kSameFaceCosine = 0.9;

// A ring is hardly better in halves, so this many cuts in a row may gain nothing.
enum { MOST_STALLS = 2 };

// A plane, and how far each half reaches past it, so that no crack opens between their hulls.
typedef struct {
  Plane plane;
  double overlap;
} Cut;

static void corners_of(const Mesh* mesh, Polygon polygon, Vec3 corners[POLYGON_MAX_CORNERS]) {
  for (int k = 0; k < polygon.count; k++) {
    corners[k] = polygon.corners ? polygon.corners[k]
                                 : mesh->vertices[mesh->triangles[polygon.triangle].v[k]];
  }
}

// Looks among the probes that `parent` covers, or else among all.
static void measure(Arena* arena, const Hollows* hollows, const Piece* parent, Piece* piece) {
  int count = parent ? parent->covered.count : hollows->probes.count;
  int* covered = piece->covered.items = NEW_UNSET(arena, int, count);
  for (int k = 0; k < count; k++) covered[k] = parent ? parent->covered.items[k] : k;
  count = piece->covered.count =
      keep_contained(&piece->hull, 0, hollows->positions.items, covered, count);
  const Probe* probes = hollows->probes.items;
  DepthBatch batch = {.hull = &piece->hull};
  for (int first = 0; first < count; first += DEPTH_BATCH) {
    batch.count = 0;
    for (int k = first; k < imin(count, first + DEPTH_BATCH); k++)
      depth_batch_add(&batch, probes[covered[k]].position, probes[covered[k]].normal);
    depth_batch_measure(&batch);
    for (int k = 0; k < batch.count; k++) {
      const Probe* probe = &probes[covered[first + k]];
      const double ratio =
          lesser(probe->tolerance + batch.way_out[k], probe->width) / probe->tolerance;
      piece->error += square(ratio);
      if (ratio <= piece->worst_ratio) continue;
      piece->worst = covered[first + k];
      piece->worst_ratio = ratio;
    }
  }
}

static void build_hull(Arena* arena, const Hollows* hollows, Points points, Piece* piece) {
  (void)hull_approximate(arena, points.items, points.count, kHullSlack * hollows->least_tolerance,
                         HULL_VERTICES, &piece->hull);
}

// The polygons' corners, and those of the cell that lie inside the solid.
static Points spanning_points(Arena* arena, const Hollows* hollows, const Piece* piece) {
  const Mesh* mesh = &hollows->surface->mesh;
  int most = 0;
  for (int p = 0; p < piece->polygons.count; p++) most += piece->polygons.items[p].count;
  Points points = {NEW_UNSET(arena, Vec3, most), 0, most};
  bool* taken = NEW(arena, bool, mesh->vertex_count);
  for (int p = 0; p < piece->polygons.count; p++) {
    const Polygon polygon = piece->polygons.items[p];
    for (int k = 0; k < polygon.count; k++) {
      if (polygon.corners) {
        points.items[points.count++] = polygon.corners[k];
        continue;
      }
      const int vertex = mesh->triangles[polygon.triangle].v[k];
      points.items[points.count] = mesh->vertices[vertex];
      points.count += !taken[vertex];
      taken[vertex] = true;
    }
  }
  const Points corners = cell_corners(arena, piece->planes, piece->plane_count);
  for (int i = 0; i < corners.count; i++)
    if (hollows_is_solid(hollows, corners.items[i])) PUSH(arena, points, corners.items[i]);
  return points;
}

Piece piece_whole(Arena* arena, const Hollows* hollows) {
  Piece piece = {0};
  for (int t = 0; t < hollows->surface->mesh.triangle_count; t++)
    PUSH(arena, piece.polygons, (Polygon){t, 3, NULL});
  build_hull(arena, hollows, spanning_points(arena, hollows, &piece), &piece);
  measure(arena, hollows, NULL, &piece);
  return piece;
}

static Piece piece_below(Arena* arena, Arena* scratch, const Hollows* hollows, const Piece* piece,
                         Plane plane) {
  Plane* planes = NEW(arena, Plane, piece->plane_count + 1);
  for (int i = 0; i < piece->plane_count; i++) planes[i] = piece->planes[i];
  planes[piece->plane_count] = plane;
  Piece half = {.planes = planes, .plane_count = piece->plane_count + 1};
  half.polygons.items = NEW_UNSET(arena, Polygon, piece->polygons.count);
  for (int p = 0; p < piece->polygons.count; p++) {
    Polygon polygon = piece->polygons.items[p];
    Vec3 corners[POLYGON_MAX_CORNERS], kept[POLYGON_MAX_CORNERS];
    int above = 0;
    corners_of(&hollows->surface->mesh, polygon, corners);
    for (int k = 0; k < polygon.count; k++) above += height_above(plane, corners[k]) > 0;
    if (above == polygon.count) continue;
    if (above) {
      polygon.count = polygon_clip(corners, polygon.count, plane, kept);
      polygon.corners = COPY(arena, Vec3, kept, polygon.count);
    }
    if (polygon.count) half.polygons.items[half.polygons.count++] = polygon;
  }
  build_hull(arena, hollows, spanning_points(scratch, hollows, &half), &half);
  measure(arena, hollows, piece, &half);
  return half;
}

// Each cut has two halves, and each half an arena.
typedef struct {
  const Hollows* hollows;
  const Piece* piece;
  Cut cuts[MOST_CUTS];
  Piece halves[2 * MOST_CUTS];  // one without a volume has an infinite error
  Arena* arenas[2 * MOST_CUTS];
} Trials;

static void cut_half(void* context, int index, Arena* scratch) {
  Trials* t = context;
  const Cut cut = t->cuts[index / 2];
  Plane plane = index % 2 ? plane_flip(cut.plane) : cut.plane;
  plane.offset -= cut.overlap;
  t->halves[index] = piece_below(t->arenas[index], scratch, t->hollows, t->piece, plane);
  if (!t->halves[index].hull.face_count) t->halves[index].error = INFINITY;
}

// A cut that skims a face, and leaves it wholly on one side. The seam lies within the tolerance.
static Cut cut_along(Vec3 point, Vec3 normal, double tolerance) {
  return (Cut){plane_through(add_scaled(point, normal, tolerance / 2), normal), tolerance / 4};
}

// Cuts along the faces that the hull buries most, such as the floor of a pocket.
static int add_face_cuts(const Hollows* hollows, const Piece* piece, double tolerance, Cut* cuts,
                         int count) {
  const Mesh* mesh = &hollows->surface->mesh;
  struct {
    Vec3 middle, normal;
    double volume;
  } faces[SCANNED_POLYGONS];
  int face_count = 0;
  const int stride = 1 + piece->polygons.count / SCANNED_POLYGONS;
  for (int p = 0; p < piece->polygons.count && face_count < SCANNED_POLYGONS; p += stride) {
    const Polygon polygon = piece->polygons.items[p];
    Vec3 corners[POLYGON_MAX_CORNERS], middle = {0};
    corners_of(mesh, polygon, corners);
    for (int k = 0; k < polygon.count; k++)
      middle = add_scaled(middle, corners[k], 1.0 / polygon.count);
    const Vec3 normal =
        normalize(triangle_cross(mesh->vertices, mesh->triangles[polygon.triangle]));
    Span span;
    if (!hull_clip_line(&piece->hull, middle, normal, &span) || span.leave < tolerance) continue;
    faces[face_count].middle = middle;
    faces[face_count].normal = normal;
    faces[face_count++].volume = span.leave * polygon_area(corners, polygon.count);
  }
  for (int tried = 0; tried < TRIED_FACES; tried++) {
    // The polygons of one plane count together.
    int best = -1;
    double most = 0;
    for (int i = 0; i < face_count; i++) {
      double volume = 0;
      const Plane plane = plane_through(faces[i].middle, faces[i].normal);
      for (int j = 0; j < face_count && faces[i].volume > 0; j++) {
        if (fabs(height_above(plane, faces[j].middle)) < tolerance / 4) volume += faces[j].volume;
      }
      if (volume <= most) continue;
      most = volume;
      best = i;
    }
    if (best < 0) break;
    cuts[count++] = cut_along(faces[best].middle, faces[best].normal, tolerance);
    for (int i = 0; i < face_count; i++)
      if (dot(faces[i].normal, faces[best].normal) > kSameFaceCosine) faces[i].volume = 0;
  }
  return count;
}

// Cuts at the worst probe: across the two directions in which the surface curves there, which
// divides a bore into wedges; along the surface; and midway to the wall that faces it.
static int list_cuts(const Hollows* hollows, const Piece* piece, Cut cuts[MOST_CUTS]) {
  const Probe* worst = &hollows->probes.items[piece->worst];
  const Vec3 foot = add_scaled(worst->position, worst->normal, -worst->tolerance);
  const double overlap =
      lesser(worst->tolerance / 2, kSeamOverlap * hollows->surface->units.detail);
  // The probe's own normal is given the least variance, and so comes last among the axes.
  Mat3 scatter = mat_scale(outer(worst->normal, worst->normal), -1), axes;
  double least = worst->tolerance;
  for (int k = 0; k < piece->covered.count; k++) {
    const Probe* probe = &hollows->probes.items[piece->covered.items[k]];
    const Vec3 aside = reject(probe->normal, worst->normal);
    const double nearness = 1 / (1 + distance2(probe->position, worst->position) /
                                         square(piece->worst_ratio * worst->tolerance));
    scatter = mat_add(scatter, mat_scale(outer(aside, aside),
                                         nearness / square(probe->tolerance / worst->tolerance)));
    least = lesser(least, probe->tolerance);
  }
  symmetric_eigen(scatter, &axes);
  int count = 0;
  cuts[count++] = (Cut){plane_through(foot, axes.x), overlap};
  cuts[count++] = (Cut){plane_through(foot, axes.y), overlap};
  cuts[count++] = cut_along(foot, worst->normal, least);
  if (isfinite(worst->width)) {
    cuts[count++] = (Cut){
        plane_through(add_scaled(foot, worst->normal, worst->width / 2), worst->normal), overlap};
  }
  return hollows->surface->is_wound ? add_face_cuts(hollows, piece, least, cuts, count) : count;
}

bool piece_split(Arena* arena, const Hollows* hollows, const Piece* piece, Piece halves[2]) {
  Trials t = {.hollows = hollows, .piece = piece};
  const int count = list_cuts(hollows, piece, t.cuts);
  for (int i = 0; i < 2 * count; i++) t.arenas[i] = arena_child(arena);
  parallel_for(0, 2 * count, cut_half, &t);
  int best = -1;
  double least = piece->stalls < MOST_STALLS ? INFINITY : piece->error;
  for (int i = 0; i < count; i++) {
    const double error = t.halves[2 * i].error + t.halves[2 * i + 1].error;
    if (error >= least) continue;
    least = error;
    best = i;
  }
  for (int i = 0; i < 2 * count; i++) {
    if (i / 2 == best) {
      halves[i % 2] = t.halves[i];
    } else {
      arena_release(t.arenas[i]);
    }
  }
  if (best < 0) return false;
  halves[0].stalls = halves[1].stalls = least < piece->error ? 0 : piece->stalls + 1;
  return true;
}

Piece piece_join(Arena* arena, const Hollows* hollows, const Piece* a, const Piece* b) {
  Points points = {0};
  for (int i = 0; i < a->hull.vertex_count; i++) PUSH(arena, points, a->hull.vertices[i]);
  for (int i = 0; i < b->hull.vertex_count; i++) PUSH(arena, points, b->hull.vertices[i]);
  Piece joined = {0};
  build_hull(arena, hollows, points, &joined);
  measure(arena, hollows, NULL, &joined);
  if (!joined.hull.face_count) joined.error = INFINITY;
  return joined;
}
