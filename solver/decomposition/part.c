#include "solver/decomposition/part.h"

#include <stdint.h>

#include "core/kernel.h"
#include "geometry/distance.h"
#include "geometry/mass.h"
#include "geometry/polygon.h"
#include "solver/decomposition/decomposition.h"
#include "solver/tuning.h"

enum { BATCH = 64, MEASURED_SAMPLES = 768 };

typedef struct {
  float x[BATCH], y[BATCH], z[BATCH], nx[BATCH], ny[BATCH], nz[BATCH];
  float top[BATCH];      // the largest height above a face
  float way_out[BATCH];  // along the normal
} Batch;

VECTOR_KERNEL static void measure_batch(const Hull* hull, Vec3 center, Batch* restrict b) {
  for (int i = 0; i < BATCH; i++) {
    b->top[i] = -INFINITY;
    b->way_out[i] = INFINITY;
  }
  for (int f = 0; f < hull->face_count; f++) {
    const Vec3 normal = hull->planes[f].normal;
    const float x = (float)normal.x, y = (float)normal.y, z = (float)normal.z,
                offset = (float)height_above(hull->planes[f], center);
    for (int i = 0; i < BATCH; i++) {
      float height = x * b->x[i] + y * b->y[i] + z * b->z[i] + offset,
            along = x * b->nx[i] + y * b->ny[i] + z * b->nz[i];
      float way = along > 1e-6F ? -height / along : INFINITY;
      b->top[i] = height > b->top[i] ? height : b->top[i];
      b->way_out[i] = way < b->way_out[i] ? way : b->way_out[i];
    }
  }
}

void sample_depths(const Surface* surface, const int* samples, int count, const Hull* hull,
                   double* depths) {
  const Vec3 center = box_center(hull->box);
  Batch b = {0};
  for (int first = 0; first < count; first += BATCH) {
    const int size = imin(BATCH, count - first);
    for (int i = 0; i < size; i++) {
      const Vec3 p = sub(surface->samples[samples[first + i]], center),
                 n = surface->normals[samples[first + i]];
      b.x[i] = (float)p.x;
      b.y[i] = (float)p.y;
      b.z[i] = (float)p.z;
      b.nx[i] = (float)n.x;
      b.ny[i] = (float)n.y;
      b.nz[i] = (float)n.z;
    }
    measure_batch(hull, center, &b);
    // A hull with too few vertices cuts off corners. That counts for less, since the fit reduces
    // it.
    for (int i = 0; i < size; i++) {
      depths[first + i] = isinf(b.way_out[i]) ? 0
                          : b.way_out[i] > 0  ? b.way_out[i]
                                              : kShortfallShare * greater(b.top[i], 0);
    }
  }
}

static double thickness_of(const Hull* hull) {
  double area = 0;
  for (int f = 0; f < hull->face_count; f++)
    area += norm(triangle_cross(hull->vertices, hull->faces[f])) / 2;
  return 2 * hull_moments(hull).volume / area;
}

// A thin part such as a bowl's rim has few samples that face its hollow, however wide that is. So
// each long edge of the hull that passes outside the surface counts as a row of such samples.
static double chord_error(const Surface* surface, const Part* part, int count) {
  const Hull* hull = &part->hull;
  const double shortest = kLongChord * surface->units.detail,
               near = kChordSpacings * surface->spacing;
  double worst = 0;
  for (int corner = 0; corner < 3 * hull->face_count; corner++) {
    const int from = hull->faces[corner / 3].v[corner % 3],
              to = hull->faces[corner / 3].v[(corner + 1) % 3];
    if (from > to || distance2(hull->vertices[from], hull->vertices[to]) < square(shortest))
      continue;
    const Vec3 middle = lerp(hull->vertices[from], hull->vertices[to], 0.5);
    double least = INFINITY;
    // The part's own samples come first, since they end the search soonest.
    for (int i = -count; i < surface->sample_count && least > square(near); i++)
      least =
          lesser(least, distance2(surface->samples[i < 0 ? part->samples[i + count] : i], middle));
    if (least <= square(near) || surface_encloses(surface, middle)) continue;
    const double samples = distance(hull->vertices[from], hull->vertices[to]) / surface->spacing;
    worst = greater(worst, kChordWeight * samples * square(sqrt(least) - near));
  }
  return worst;
}

void part_measure(Arena* arena, const Surface* surface, const Vec3* corners, int corner_count,
                  int max_vertices, Part* part) {
  if (!corners) {
    Vec3* points = NEW(arena, Vec3, part->count);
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
  part->error += chord_error(surface, part, count);
  part->is_convex = sum <= count * square(allowed) && deep <= count / 100;
}

// Cells reach a little into each other, so that no crack opens between their hulls.
static Plane* widened(Arena* scratch, const Cell* cell, Units units) {
  Plane* planes = COPY(scratch, Plane, cell->planes, cell->plane_count);
  for (int i = 0; i < cell->plane_count; i++) planes[i].offset -= kSeamOverlap * units.detail;
  return planes;
}

// Leaves out slivers of the mesh that fall in the cell far from all of its samples.
static bool is_near(const Part* part, const Surface* surface, Vec3 p) {
  double reach = kSliverSpacings * surface->spacing;
  if (part->hull.face_count)
    return box_distance2(part->hull.box, p) < square(2 * reach) &&
           hull_height(&part->hull, p) < reach;
  for (int i = 0; i < part->count; i++)
    if (distance2(surface->samples[part->samples[i]], p) < square(reach)) return true;
  return false;
}

static void add_mesh_points(Arena* scratch, const Surface* surface, const Part* part,
                            const Plane* planes, int count, Points* points) {
  const Mesh* mesh = &surface->mesh;
  uint64_t* outside = NEW(scratch, uint64_t, mesh->vertex_count);  // a bit per plane
  for (int i = 0; i < mesh->vertex_count; i++) {
    for (int p = 0; p < count; p++)
      outside[i] |= (uint64_t)(height_above(planes[p], mesh->vertices[i]) > 0) << imin(p, 63);
  }
  bool* taken = NEW(scratch, bool, mesh->vertex_count);
  for (int t = 0; t < mesh->triangle_count; t++) {
    const int* v = mesh->triangles[t].v;
    if ((outside[v[0]] & outside[v[1]] & outside[v[2]]) << 1) continue;
    Vec3 corners[POLYGON_MAX_CORNERS];
    int corner_count = 0;
    bool is_cut = outside[v[0]] | outside[v[1]] | outside[v[2]];
    for (int k = 0; k < 3; k++) {
      if (is_cut || !taken[v[k]]) corners[corner_count++] = mesh->vertices[v[k]];
      taken[v[k]] |= !is_cut;
    }
    if (is_cut) corner_count = polygon_clip_all(corners, 3, planes, count);
    for (int k = 0; k < corner_count; k++)
      if (!count || is_near(part, surface, corners[k])) PUSH(scratch, *points, corners[k]);
  }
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
    add_mesh_points(scratch, surface, part, planes, cell->plane_count, &points);
    // Without the cell's corners that lie inside the solid, a thick body would be hollow.
    const Points corners = cell_corners(scratch, planes, cell->plane_count);
    for (int i = 0; i < corners.count; i++)
      if (surface_encloses(surface, corners.items[i])) PUSH(scratch, points, corners.items[i]);
  }
  return solid_hull(arena, scratch, surface->units, points.items, points.count, max_vertices);
}
