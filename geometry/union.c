#include "geometry/union.h"

#include <string.h>

#include "geometry/polygon.h"

// Faces closer than this, in metres, are taken to lie in one plane.
static const double kCoplanar = 1e-9;
// Faces are parallel if the cosine between their normals exceeds this.
static const double kParallel = 1 - 1e-9;
// Pieces smaller than this, in square metres, are rounding errors.
static const double kLeastArea = 1e-16;

typedef LIST(Facet) Facets;

static void keep(Arena* arena, Facets* list, Facet like, const Vec3* corners, int count) {
  if (polygon_area(corners, count) < kLeastArea) return;
  like.corners = COPY(arena, Vec3, corners, count);
  like.count = count;
  PUSH(arena, *list, like);
}

// The planes of `hull` that cut `facet`; -1 if the facet lies outside one. Of two faces that
// coincide and look the same way, the earlier hull's is outer; two that look at each other stay.
static int cutting_planes(Facet facet, Vec3 normal, const Hull* hull, bool hull_is_earlier,
                          Plane* planes) {
  int count = 0;
  for (int f = 0; f < hull->face_count; f++) {
    Plane plane = hull->planes[f];
    double low = INFINITY, high = -INFINITY, tolerance = kCoplanar;
    // A tie is broken by moving the plane. With a tolerance, two faces that nearly coincide could
    // disagree on which is outer, and leave a hole in the surface.
    const double cosine = dot(normal, plane.normal);
    if (fabs(cosine) > kParallel) {
      plane.offset += hull_is_earlier && cosine > 0 ? -kCoplanar : kCoplanar;
      tolerance = 0;
    }
    for (int i = 0; i < facet.count; i++) {
      low = lesser(low, height_above(plane, facet.corners[i]));
      high = greater(high, height_above(plane, facet.corners[i]));
    }
    if (low > -tolerance) return -1;
    if (high > tolerance) planes[count++] = plane;
  }
  return count;
}

// Adds the parts of `facet` outside hull number `cutter` to `outside`, and returns the moments of
// the part inside.
static Moments subtract(Arena* arena, Facet facet, const Hull* hulls, int cutter, Plane* planes,
                        Facets* outside) {
  Vec3 inside[POLYGON_MAX_CORNERS], piece[POLYGON_MAX_CORNERS];
  int plane_count = -1, count = 0;
  if (box_gap2(box_around(facet.corners, facet.count), hulls[cutter].box) <= square(kCoplanar)) {
    Vec3 normal = hulls[facet.hull].planes[facet.face].normal;
    plane_count = cutting_planes(facet, normal, &hulls[cutter], cutter < facet.hull, planes);
  }
  if (plane_count >= 0) {
    memcpy(inside, facet.corners, (size_t)facet.count * sizeof(Vec3));
    count = polygon_clip_all(inside, facet.count, planes, plane_count);
  }
  if (count == 0 || polygon_area(inside, count) < kLeastArea) {
    PUSH(arena, *outside, facet);
    return (Moments){0};
  }

  // Only the planes that bound the inner part need to cut, which keeps the pieces few.
  Vec3 rest[POLYGON_MAX_CORNERS];
  int rest_count = facet.count;
  memcpy(rest, facet.corners, (size_t)facet.count * sizeof(Vec3));
  for (int p = 0; p < plane_count; p++) {
    int touching = 0;
    for (int i = 0; i < count; i++) touching += height_above(planes[p], inside[i]) > -kCoplanar;
    if (touching < 2) continue;
    keep(arena, outside, facet, piece,
         polygon_clip(rest, rest_count, plane_flip(planes[p]), piece));
    rest_count = polygon_clip_all(rest, rest_count, &planes[p], 1);
  }
  return polygon_moments(inside, count);
}

// The parts of hull `h`'s faces that are outer, and what they add to each hull's share: a piece
// bounds the union from its own hull on, until a later hull covers it.
static void add_hull(Arena* arena, const Hull* hulls, int count, int h, Plane* planes,
                     Facets* surface, Moments* shares) {
  Facets pieces = {0}, next = {0};
  for (int f = 0; f < hulls[h].face_count; f++) {
    const int* v = hulls[h].faces[f].v;
    Vec3 corners[3] = {hulls[h].vertices[v[0]], hulls[h].vertices[v[1]], hulls[h].vertices[v[2]]};
    keep(arena, &pieces, (Facet){.hull = h, .face = f}, corners, 3);
  }
  shares[h] = moments_add(shares[h], hull_moments(&hulls[h]), 1);
  for (int other = 0; other < count; other++) {
    if (other == h || box_gap2(hulls[h].box, hulls[other].box) > square(kCoplanar)) continue;
    Moments* share = &shares[imax(h, other)];
    next.count = 0;
    for (int i = 0; i < pieces.count; i++) {
      *share =
          moments_add(*share, subtract(arena, pieces.items[i], hulls, other, planes, &next), -1);
    }
    Facets spare = pieces;
    pieces = next;
    next = spare;
  }
  for (int i = 0; i < pieces.count; i++) PUSH(arena, *surface, pieces.items[i]);
}

Union union_build(Arena* arena, const Hull* hulls, int count) {
  int most_faces = 0;
  for (int h = 0; h < count; h++) most_faces = imax(most_faces, hulls[h].face_count);
  Plane* planes = NEW(arena, Plane, most_faces);
  Moments* shares = NEW(arena, Moments, count);
  Facets surface = {0};
  for (int h = 0; h < count; h++) add_hull(arena, hulls, count, h, planes, &surface, shares);
  return (Union){surface.items, surface.count, shares};
}

bool union_contains(const Hull* hulls, int count, int except, Vec3 p, double depth) {
  for (int h = 0; h < count; h++)
    if (h != except && hull_contains(&hulls[h], p, depth)) return true;
  return false;
}

static bool passes(Vec3 normal, const Facing* filters, int filter_count) {
  for (int i = 0; i < filter_count; i++)
    if (dot(normal, filters[i].direction) <= filters[i].least) return false;
  return true;
}

static void search_hull(const Hull* hulls, int count, int h, Vec3 p, const Facing* filters,
                        int filter_count, SurfacePoint* best) {
  const Hull* hull = &hulls[h];
  int top = 0;
  double top_height = -INFINITY;
  for (int f = 0; f < hull->face_count; f++) {
    double height = height_above(hull->planes[f], p);
    if (height >= best->distance) return;
    if (height > top_height) {
      top_height = height;
      top = f;
    }
  }

  // The highest plane is most often the nearest face, and then rules the others out.
  for (int i = 0; i < hull->face_count; i++) {
    int f = i == 0 ? top : i == top ? 0 : i;
    if (fabs(height_above(hull->planes[f], p)) >= best->distance) continue;
    if (!passes(hull->planes[f].normal, filters, filter_count)) continue;
    const int* v = hull->faces[f].v;
    Vec3 weights =
        triangle_nearest(hull->vertices[v[0]], hull->vertices[v[1]], hull->vertices[v[2]], p);
    Vec3 point = triangle_point(hull->vertices, hull->faces[f], weights);
    if (distance2(point, p) >= square(best->distance)) continue;
    Vec3 probe = add_scaled(point, hull->planes[f].normal, 2 * kBuried);
    if (union_contains(hulls, count, h, probe, kBuried)) continue;
    *best = (SurfacePoint){h, f, weights, point, distance(point, p)};
    if (best->distance <= fabs(top_height) + kCoplanar) return;
  }
}

bool union_nearest(const Hull* hulls, int count, Vec3 p, const Facing* filters, int filter_count,
                   double reach, SurfacePoint* nearest) {
  *nearest = (SurfacePoint){.hull = -1, .distance = reach};
  for (int around = 1; around >= 0; around--) {
    for (int h = 0; h < count; h++) {
      double gap2 = box_distance2(hulls[h].box, p);
      if ((gap2 == 0) != around || gap2 >= square(nearest->distance)) continue;
      search_hull(hulls, count, h, p, filters, filter_count, nearest);
    }
  }
  return nearest->hull >= 0;
}

double union_height(const Hull* hulls, int count, Vec3 p, Vec3* normal) {
  double least = INFINITY;
  for (const Hull* hull = hulls; hull < hulls + count; hull++) {
    const Plane* top = hull->planes;
    double height = -INFINITY;
    for (const Plane* face = top; face < hull->planes + hull->face_count && height < least;
         face++) {
      const double own = height_above(*face, p);
      top = own > height ? face : top;
      height = greater(height, own);
    }
    if (height >= least) continue;
    least = height;
    if (normal) *normal = top->normal;
  }
  return least;
}

Mesh union_mesh(Arena* arena, const Union* surface) {
  int corners = 0;
  for (int i = 0; i < surface->facet_count; i++) corners += surface->facets[i].count;
  Mesh mesh = {.vertices = NEW(arena, Vec3, corners), .triangles = NEW(arena, Triangle, corners)};
  for (int i = 0; i < surface->facet_count; i++) {
    Facet facet = surface->facets[i];
    int first = mesh.vertex_count;
    for (int k = 0; k < facet.count; k++) mesh.vertices[mesh.vertex_count++] = facet.corners[k];
    for (int k = 2; k < facet.count; k++)
      mesh.triangles[mesh.triangle_count++] = (Triangle){{first, first + k - 1, first + k}};
  }
  return mesh;
}
