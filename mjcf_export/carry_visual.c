// The texture is an atlas of charts, each a flat projection of a part of the surface. A new facet
// takes the projection of the old triangle nearest to its middle. That holds only as far as the
// chart reaches, so a facet whose corners it would send elsewhere is cut in two.
#include "mjcf_export/carry_visual.h"

#include "geometry/kdtree.h"
#include "geometry/polygon.h"
#include "geometry/random.h"
#include "geometry/union.h"

// The old surface is searched through this many samples, besides one for each triangle, and the
// triangles of this many of them are compared.
enum { SAMPLES = 4000, CANDIDATES = 4 };
// A projection may miss by this many texels, which the padding of a chart makes up for.
static const double kTexelSlack = 1.5;
// No piece is cut that is shorter than these shares of the body's diagonal: where the surface has
// stayed, and where it has moved. There the texture was filled in, and is smooth.
static const double kFinestPiece = 0.02, kCoarsestPiece = 0.2;
// The surface has stayed where it lies within this share of the diagonal of the old one.
static const double kStayed = 0.003;
// A piece under this share of the diagonal's square cannot be seen, and has no sure normal.
static const double kLeastArea = 1e-9;
// A corner is tested this share of the way to its piece's middle, off the edge of the next chart.
static const double kInset = 0.05;

typedef struct {
  Arena* arena;
  const Visual* old;
  double diagonal;
  KdTree samples;
  LIST(int) triangles;  // per sample
  LIST(Vec3) normals;   // per sample
  LIST(Vec3) vertices;
  LIST(Uv) uvs;
  LIST(Triangle) faces;
} Carrier;

static void sample_old_surface(Arena* arena, Carrier* carrier) {
  const Mesh* mesh = &carrier->old->surface.mesh;
  double area = 0;
  for (int t = 0; t < mesh->triangle_count; t++)
    area += norm(triangle_cross(mesh->vertices, mesh->triangles[t]));
  LIST(Vec3) points = {0};
  for (int t = 0; t < mesh->triangle_count; t++) {
    const Vec3 across = triangle_cross(mesh->vertices, mesh->triangles[t]);
    if (norm(across) < kLeastArea * square(carrier->diagonal)) continue;
    for (int i = 0; i <= (int)(SAMPLES * norm(across) / area); i++) {
      const Vec3 weights = i ? triangle_sample(i) : scale(vec3(1, 1, 1), 1.0 / 3);
      PUSH(arena, points, triangle_point(mesh->vertices, mesh->triangles[t], weights));
      PUSH(arena, carrier->triangles, t);
      PUSH(arena, carrier->normals, normalize(across));
    }
  }
  carrier->samples = kdtree_build(arena, points.items, points.count);
}

// A place on the old surface.
typedef struct {
  Triangle triangle;
  Vec3 weights;
  double distance;
} Place;

static Place place_on(const Mesh* mesh, Triangle t, Vec3 p) {
  const Vec3 weights =
      triangle_nearest(mesh->vertices[t.v[0]], mesh->vertices[t.v[1]], mesh->vertices[t.v[2]], p);
  return (Place){t, weights, distance(p, triangle_point(mesh->vertices, t, weights))};
}

typedef struct {
  const Vec3* normals;
  Vec3 normal;
} Side;

static bool faces_same_way(const void* context, int index) {
  const Side* side = context;
  return dot(side->normals[index], side->normal) > 0;
}

// It passes over the far side of a thin wall.
static Place nearest_place(const Carrier* carrier, Vec3 p, Vec3 normal) {
  const Mesh* mesh = &carrier->old->surface.mesh;
  const Side side = {carrier->normals.items, normal};
  Neighbor found[CANDIDATES];
  const int count = kdtree_search(&carrier->samples, (KdQuery){p, INFINITY, faces_same_way, &side},
                                  CANDIDATES, found);
  Place best = place_on(mesh, mesh->triangles[0], p);
  for (int i = 0; i < count; i++) {
    const Place place =
        place_on(mesh, mesh->triangles[carrier->triangles.items[found[i].index]], p);
    if (i == 0 || place.distance < best.distance) best = place;
  }
  return best;
}

static Uv uv_at(const Carrier* carrier, Triangle t, Vec3 weights) {
  const Uv* uvs = carrier->old->surface.uvs;
  return (Uv){dot(weights, vec3(uvs[t.v[0]].u, uvs[t.v[1]].u, uvs[t.v[2]].u)),
              dot(weights, vec3(uvs[t.v[0]].v, uvs[t.v[1]].v, uvs[t.v[2]].v))};
}

// The barycentric weights of the foot of `p` on the triangle's plane.
static Vec3 project(const Carrier* carrier, Triangle t, Vec3 p) {
  const Vec3* vertices = carrier->old->surface.mesh.vertices;
  const Vec3 across = triangle_cross(vertices, t);
  double weights[3];
  for (int k = 0; k < 3; k++) {
    const Vec3 a = sub(vertices[t.v[(k + 1) % 3]], p), b = sub(vertices[t.v[(k + 2) % 3]], p);
    weights[k] = dot(cross(a, b), across) / norm2(across);
  }
  return vec3(weights[0], weights[1], weights[2]);
}

static bool is_same_texel(const Carrier* carrier, Uv uv, Place place) {
  const Uv own = uv_at(carrier, place.triangle, place.weights);
  return square((own.u - uv.u) * carrier->old->texture.width) +
             square((own.v - uv.v) * carrier->old->texture.height) <=
         square(kTexelSlack);
}

// Whether the triangle's projection holds at `p`. Near the triangle, that needs no search.
static bool is_on_chart(const Carrier* carrier, Triangle t, Vec3 p, Vec3 normal) {
  const Uv projected = uv_at(carrier, t, project(carrier, t, p));
  return is_same_texel(carrier, projected, place_on(&carrier->old->surface.mesh, t, p)) ||
         is_same_texel(carrier, projected, nearest_place(carrier, p, normal));
}

// `uvs` may be NULL.
static void add_polygon(Carrier* carrier, const Vec3* corners, const Uv* uvs, int count) {
  const int first = carrier->vertices.count;
  for (int k = 0; k < count; k++) {
    PUSH(carrier->arena, carrier->vertices, corners[k]);
    if (uvs) PUSH(carrier->arena, carrier->uvs, uvs[k]);
    if (k >= 2) PUSH(carrier->arena, carrier->faces, (Triangle){{first, first + k - 1, first + k}});
  }
}

static void add_piece(Carrier* carrier, const Vec3* corners, int count, Vec3 normal) {
  if (polygon_area(corners, count) < kLeastArea * square(carrier->diagonal)) return;
  Vec3 middle = {0}, span = {0};
  for (int k = 0; k < count; k++) {
    middle = add_scaled(middle, corners[k], 1.0 / count);
    for (int j = 0; j < k; j++)
      if (distance2(corners[k], corners[j]) > norm2(span)) span = sub(corners[k], corners[j]);
  }
  const Place place = nearest_place(carrier, middle, normal);
  const Triangle t = place.triangle;
  const bool has_stayed = place.distance < kStayed * carrier->diagonal;
  const bool is_long =
      norm(span) > (has_stayed ? kFinestPiece : kCoarsestPiece) * carrier->diagonal;
  bool fits = has_stayed || is_long;
  for (int k = 0; k < count && fits; k++)
    fits = is_on_chart(carrier, t, lerp(corners[k], middle, kInset), normal);

  if (!fits && is_long && count + 1 < POLYGON_MAX_CORNERS) {
    const Vec3 end = corners[farthest_along(corners, count, span)];
    const Plane cut = plane_through(add_scaled(end, span, -0.5), normalize(span));
    Vec3 half[POLYGON_MAX_CORNERS];
    add_piece(carrier, half, polygon_clip(corners, count, cut, half), normal);
    add_piece(carrier, half, polygon_clip(corners, count, plane_flip(cut), half), normal);
    return;
  }
  Uv uvs[POLYGON_MAX_CORNERS];
  for (int k = 0; k < count; k++) {
    uvs[k] = uv_at(carrier, t,
                   fits ? project(carrier, t, corners[k])
                        : place_on(&carrier->old->surface.mesh, t, corners[k]).weights);
  }
  add_polygon(carrier, corners, uvs, count);
}

Visual visual_carry_over(Arena* arena, const Visual* visual, const Hull* hulls, int hull_count) {
  Arena* scratch = arena_child(arena);
  const Mesh* old = &visual->surface.mesh;
  Carrier carrier = {.arena = arena,
                     .old = visual,
                     .diagonal = box_diagonal(box_around(old->vertices, old->vertex_count))};
  if (visual->surface.uvs) sample_old_surface(scratch, &carrier);
  const Union surface = union_build(scratch, hulls, hull_count);
  for (const Facet* at = surface.facets; at < surface.facets + surface.facet_count; at++) {
    if (visual->surface.uvs) {
      add_piece(&carrier, at->corners, at->count, hulls[at->hull].planes[at->face].normal);
    } else if (polygon_area(at->corners, at->count) >= kLeastArea * square(carrier.diagonal)) {
      add_polygon(&carrier, at->corners, NULL, at->count);
    }
  }
  arena_release(scratch);
  Visual carried = *visual;
  carried.surface = (MappedMesh){
      {carrier.vertices.items, carrier.vertices.count, carrier.faces.items, carrier.faces.count},
      carrier.uvs.items};
  return carried;
}
