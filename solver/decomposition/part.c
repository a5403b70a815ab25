#include "solver/decomposition/part.h"

#include <stdint.h>

#include "core/kernel.h"
#include "geometry/distance.h"
#include "geometry/mass.h"
#include "geometry/polygon.h"
#include "solver/decomposition/decomposition.h"
#include "solver/decomposition/depths.h"
#include "solver/tuning.h"

enum { MEASURED_SAMPLES = 768 };

static double thickness_of(const Hull* hull) {
  double area = 0;
  for (int f = 0; f < hull->face_count; f++)
    area += norm(triangle_cross(hull->vertices, hull->faces[f])) / 2;
  return 2 * hull_moments(hull).volume / area;
}

// Whether `p` lies behind each of the few samples that are nearest to it.
static bool is_behind_samples(const Surface* surface, Vec3 p) {
  enum { ASKED = 4 };
  Neighbor found[ASKED];
  for (int k = kdtree_nearest(&surface->index->tree, p, INFINITY, ASKED, found) - 1; k >= 0; k--) {
    if (dot(sub(p, surface->samples[found[k].index]), surface->normals[found[k].index]) > 0)
      return false;
  }
  return true;
}

// A thin part such as a bowl's rim has few samples that face its hollow, however wide that is. So
// each long edge of the hull that passes outside the surface counts as a row of such samples.
static double chord_error(const Surface* surface, const Hull* hull) {
  const double shortest = kLongChord * surface->units.detail,
               near = kChordSpacings * surface->spacing;
  double worst = 0;
  for (int corner = 0; corner < 3 * hull->face_count; corner++) {
    const int from = hull->faces[corner / 3].v[corner % 3],
              to = hull->faces[corner / 3].v[(corner + 1) % 3];
    if (from > to || distance2(hull->vertices[from], hull->vertices[to]) < square(shortest))
      continue;
    const Vec3 middle = lerp(hull->vertices[from], hull->vertices[to], 0.5);
    Neighbor found;
    if (!kdtree_nearest(&surface->index->tree, middle, INFINITY, 1, &found)) continue;
    const double samples = distance(hull->vertices[from], hull->vertices[to]) / surface->spacing,
                 error = kChordWeight * samples * square(greater(0, sqrt(found.distance2) - near));
    if (error > worst && !is_behind_samples(surface, middle) && !surface_encloses(surface, middle))
      worst = error;
  }
  return worst;
}

void part_add_chords(const Surface* surface, Part* part) {
  if (!part->has_chords) part->error += chord_error(surface, &part->hull);
  part->has_chords = true;
}

void part_measure(Arena* arena, const Surface* surface, const Vec3* corners, int corner_count,
                  int max_vertices, Part* part) {
  if (!corners) {
    Vec3* points = NEW_UNSET(arena, Vec3, part->count);
    for (int i = 0; i < part->count; i++) points[i] = surface->samples[part->samples[i]];
    corners = points;
    corner_count = part->count;
  }
  part->error = 0;
  part->is_convex = true;
  if (!hull_approximate(arena, corners, corner_count, kHullTolerance * surface->units.detail,
                        max_vertices, &part->hull))
    return;

  // A thick part may be a little more concave than a thin wall.
  double allowed = surface->roughness + clamp(kConcavityShare * thickness_of(&part->hull),
                                              kLeastConcavity * surface->units.detail,
                                              kMostConcavity * surface->units.detail);
  double sum = 0;
  int deep = 0, count = imin(part->count, MEASURED_SAMPLES);
  double depths[MEASURED_SAMPLES];
  sample_depths(surface, part->samples, count, &part->hull, depths);
  for (int i = 0; i < count; i++) {
    const double depth = depths[i];
    part->error += surface->weights[part->samples[i]] * square(depth) * part->count / count;
    sum += square(depth);
    deep += depth > 4 * allowed;
  }
  part->is_convex = sum <= count * square(allowed) && deep <= count / 100;
}

// Cells reach a little into each other, so that no crack opens between their hulls.
static Plane* widened(Arena* scratch, const Cell* cell, Units units) {
  Plane* planes = COPY(scratch, Plane, cell->planes, cell->plane_count);
  for (int i = 0; i < cell->plane_count; i++) planes[i].offset -= kSeamOverlap * units.detail;
  return planes;
}

// Drops the points from number `first` on that are slivers of the mesh, which fall in the cell far
// from all of its samples.
static void drop_slivers(Arena* scratch, const Part* part, const Surface* surface, int first,
                         Points* points) {
  if (points->count <= first || !points->items) return;
  const double reach = kSliverSpacings * surface->spacing;
  int *kept = NEW_UNSET(scratch, int, points->count - first), count = 0;
  for (int i = first; i < points->count; i++) {
    bool is_near = part->hull.face_count;
    for (int k = 0; k < part->count && !is_near; k++)
      is_near = distance2(surface->samples[part->samples[k]], points->items[i]) < square(reach);
    if (is_near) kept[count++] = i;
  }
  if (part->hull.face_count) count = keep_contained(&part->hull, reach, points->items, kept, count);
  for (int k = 0; k < count; k++) points->items[first + k] = points->items[kept[k]];
  points->count = first + count;
}

// For each vertex, a bit for each plane that it lies above. The last bit stands for the rest too.
VECTOR_KERNEL static void find_outcodes(const Vec3* restrict vertices, int vertex_count,
                                        const Plane* planes, int count, uint64_t* restrict codes) {
  enum { RUN = 256 };
  for (int first = 0; first < vertex_count; first += RUN) {
    const int size = imin(RUN, vertex_count - first);
    double columns[3][RUN];
    for (int i = 0; i < size; i++)
      for (int k = 0; k < 3; k++) columns[k][i] = component(vertices[first + i], k);
    for (int p = 0; p < count; p++) {
      const Plane plane = planes[p];
      const uint64_t bit = UINT64_C(1) << imin(p, 63);
      for (int i = 0; i < size; i++) {
        const Vec3 vertex = {columns[0][i], columns[1][i], columns[2][i]};
        codes[first + i] |= height_above(plane, vertex) > 0 ? bit : 0;
      }
    }
  }
}

// The mesh's vertices in a cell, and the corners of the triangles that its planes cut.
static void add_mesh_points(Arena* scratch, const Mesh* mesh, const Plane* planes, int count,
                            Points* points) {
  uint64_t* outside = NEW(scratch, uint64_t, mesh->vertex_count);
  find_outcodes(mesh->vertices, mesh->vertex_count, planes, count, outside);
  bool* taken = NEW(scratch, bool, mesh->vertex_count);
  for (int t = 0; t < mesh->triangle_count; t++) {
    const int* v = mesh->triangles[t].v;
    if ((outside[v[0]] & outside[v[1]] & outside[v[2]]) << 1) continue;
    for (int k = 0; k < 3; k++) taken[v[k]] = !outside[v[k]];
    const uint64_t cutting = outside[v[0]] | outside[v[1]] | outside[v[2]];
    if (!cutting) continue;
    Vec3 corners[POLYGON_MAX_CORNERS];
    int corner_count = 3;
    for (int k = 0; k < 3; k++) corners[k] = mesh->vertices[v[k]];
    for (int p = __builtin_ctzll(cutting); p < count && corner_count; p++)
      if (cutting >> imin(p, 63) & 1)
        corner_count = polygon_clip_all(corners, corner_count, &planes[p], 1);
    for (int k = 0; k < corner_count; k++) PUSH(scratch, *points, corners[k]);
  }
  for (int i = 0; i < mesh->vertex_count; i++)
    if (taken[i]) PUSH(scratch, *points, mesh->vertices[i]);
}

Points cell_corners(Arena* arena, const Plane* planes, int count) {
  Points corners = {0};
  for (int a = 0; a < count; a++) {
    for (int b = 0; b < a; b++) {
      for (int c = 0; c < b; c++) {
        Mat3 normals = transpose((Mat3){planes[a].normal, planes[b].normal, planes[c].normal});
        if (fabs(determinant(normals)) < 1e-6) continue;
        Vec3 corner = mat_apply(mat_inverse(normals),
                                neg(vec3(planes[a].offset, planes[b].offset, planes[c].offset)));
        bool in_cell = true;
        for (int p = 0; p < count; p++) in_cell &= height_above(planes[p], corner) < 1e-9;
        if (in_cell) PUSH(arena, corners, corner);
      }
    }
  }
  return corners;
}

// Gives a flat or needle-like set of points the least thickness that a hull may have.
static void thicken(Arena* scratch, Points* points, Units units) {
  Affine frame = principal_frame(points->items, points->count);
  for (int axis = 0; axis < 3; axis++) {
    Convex all = {points->items, points->count, {0, 0, 0}};
    Vec3 direction = column(frame.linear, axis);
    double missing = kLeastThickness * units.clearance + gap_along(all, all, direction);
    for (int i = 0; i < all.count && missing > 0; i++) {
      PUSH(scratch, *points, add_scaled(points->items[i], direction, missing / 2));
      points->items[i] = add_scaled(points->items[i], direction, -missing / 2);
    }
  }
}

// How far vertex `i` stands out of the hull of the others.
static double prominence(Vec3* vertices, int count, int i) {
  Vec3 own = vertices[i];
  vertices[i] = vertices[count - 1];
  double height = convex_separation((Convex){vertices, count - 1, {0, 0, 0}},
                                    (Convex){&own, 1, {0, 0, 0}}, INFINITY)
                      .distance;
  vertices[i] = own;
  return height;
}

// Drops the least prominent vertices while they matter little or are too many.
static int prune(Arena* scratch, Vec3* vertices, int count, double tolerance, int max_vertices) {
  double* heights = NEW(scratch, double, count);  // lower bounds: dropping one only raises others
  while (count > 8) {
    int least = 0;
    for (int i = 1; i < count; i++)
      if (heights[i] < heights[least]) least = i;
    if (heights[least] > tolerance && count <= max_vertices) break;
    double height = prominence(vertices, count, least);
    if (height > heights[least] + 1e-7) {
      heights[least] = height;
      continue;
    }
    vertices[least] = vertices[--count];
    heights[least] = heights[count];
  }
  return count;
}

Hull solid_hull(Arena* arena, Arena* scratch, Units units, Vec3* corners, int count,
                int max_vertices) {
  Points points = {corners, count, count};
  thicken(scratch, &points, units);
  Hull rough, hull = {0};
  if (!hull_approximate(scratch, points.items, points.count, kHullTolerance * units.detail / 2,
                        2 * max_vertices, &rough))
    return hull;
  double tolerance = clamp(kPruneShare * thickness_of(&rough), kHullTolerance * units.detail,
                           kMostPrune * units.detail);
  Vec3* vertices = COPY(scratch, Vec3, rough.vertices, rough.vertex_count);
  hull_build(arena, vertices, prune(scratch, vertices, rough.vertex_count, tolerance, max_vertices),
             &hull);
  return hull;
}

Hull part_solid(Arena* arena, Arena* scratch, const Surface* surface, const Part* part,
                int max_vertices) {
  Points points = {0};
  for (int i = 0; i < imin(part->count, 8); i++)
    PUSH(scratch, points, surface->samples[part->samples[i]]);
  for (const Cell* cell = part->cells; cell; cell = cell->next) {
    const Plane* planes = widened(scratch, cell, surface->units);
    const int first = points.count;
    add_mesh_points(scratch, &surface->mesh, planes, cell->plane_count, &points);
    if (cell->plane_count) drop_slivers(scratch, part, surface, first, &points);
    // Without the cell's corners that lie inside the solid, a thick body would be hollow.
    const Points corners = cell_corners(scratch, planes, cell->plane_count);
    for (int i = 0; i < corners.count; i++)
      if (surface_encloses(surface, corners.items[i])) PUSH(scratch, points, corners.items[i]);
  }
  return solid_hull(arena, scratch, surface->units, points.items, points.count, max_vertices);
}
