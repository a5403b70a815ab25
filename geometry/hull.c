#include "geometry/hull.h"

#include <libqhull_r/qhull_ra.h>
#include <stdio.h>
#include <string.h>

#include "geometry/primitive.h"

static void release_qhull(void* object) {
  qhT* qh = object;
  int long_count, long_bytes;
  qh_freeqhull(qh, !qh_ALL);
  qh_memfreeshort(qh, &long_count, &long_bytes);
}

static void close_file(void* file) {
  (void)fclose(file);
}

// Copies the triangulated facets out of Qhull.
static void read_facets(qhT* qh, const Vec3* points, int* slots, Hull* hull) {
  facetT* facet;

  FORALLfacets {
    if (qh_setsize(qh, facet->vertices) != 3 || !facet->normal) continue;
    vertexT* corners[3];
    memcpy((void*)corners, facet->vertices->e, sizeof corners);
    Triangle face = {0};

    for (int corner = 0; corner < 3; corner++) {
      int source = qh_pointid(qh, corners[corner]->point);
      if (!slots[source]) {
        hull->sources[hull->vertex_count] = source;
        hull->vertices[hull->vertex_count] = points[source];
        slots[source] = ++hull->vertex_count;
      }
      face.v[corner] = slots[source] - 1;
    }
    Vec3 normal = vec3(facet->normal[0], facet->normal[1], facet->normal[2]);
    if (!facet->toporient) {
      hull->faces[hull->face_count] = face;
    } else {
      hull->faces[hull->face_count] = (Triangle){{face.v[1], face.v[0], face.v[2]}};
    }
    hull->planes[hull->face_count++] = (Plane){normal, facet->offset};
  }
  hull->box = box_around(hull->vertices, hull->vertex_count);
}

typedef struct {
  Arena *arena, scratch;
  const Vec3* points;
  int count;
  Hull* hull;
} Request;

static void run_qhull(void* context) {
  Request* request = context;
  Arena *arena = request->arena, *scratch = &request->scratch;

  // Qhull prints its complaints, and to stderr unless it has a file.
  char* complaints = NEW(scratch, char, 64);
  FILE* sink = fmemopen(complaints, 64, "w");
  if (!sink) out_of_memory();
  arena_defer(scratch, close_file, sink);

  coordT* coordinates = arena_copy(scratch, request->points, (size_t)request->count, sizeof(Vec3));
  qhT* qh = NEW(scratch, qhT, 1);
  qh_zero(qh, sink);
  arena_defer(scratch, release_qhull, qh);
  // Qt triangulates, Q5 skips a last check of all points, Q12 accepts nearly coincident ones.
  char command[] = "qhull Qt Q5 Q12 Pp";
  int status = qh_new_qhull(qh, 3, request->count, coordinates, False, command, NULL, sink);
  if (status == qh_ERRmem) out_of_memory();
  if (status != qh_ERRnone) return;

  *request->hull = (Hull){.vertices = NEW(arena, Vec3, qh->num_vertices),
                          .sources = NEW(arena, int, qh->num_vertices),
                          .faces = NEW(arena, Triangle, qh->num_facets),
                          .planes = NEW(arena, Plane, qh->num_facets)};
  read_facets(qh, request->points, NEW(scratch, int, request->count), request->hull);
}

bool hull_build(Arena* arena, const Vec3* points, int count, Hull* hull) {
  *hull = (Hull){0};
  if (count < 4) return false;
  Request request = {arena, {0}, points, count, hull};
  bool finished = guarded(run_qhull, &request);
  arena_release(&request.scratch);
  if (!finished) out_of_memory();
  return hull->face_count >= 4;
}

Hull hull_transform(Arena* arena, const Hull* hull, Affine pose) {
  Hull moved = *hull;
  moved.vertices = NEW(arena, Vec3, hull->vertex_count);
  moved.sources = COPY(arena, int, hull->sources, hull->vertex_count);
  moved.faces = COPY(arena, Triangle, hull->faces, hull->face_count);
  moved.planes = NEW(arena, Plane, hull->face_count);
  for (int i = 0; i < hull->vertex_count; i++)
    moved.vertices[i] = transform(pose, hull->vertices[i]);
  for (int i = 0; i < hull->face_count; i++)
    moved.planes[i] = plane_transform(pose, hull->planes[i]);
  moved.box = box_around(moved.vertices, moved.vertex_count);
  if (hull->primitive) {
    Primitive* primitive = COPY(arena, Primitive, hull->primitive, 1);
    primitive->frame = compose(pose, primitive->frame);
    moved.primitive = primitive;
  }
  return moved;
}

double hull_height(const Hull* hull, Vec3 p) {
  double height = -INFINITY;
  for (int i = 0; i < hull->face_count; i++)
    height = greater(height, height_above(hull->planes[i], p));
  return height;
}

bool hull_contains(const Hull* hull, Vec3 p, double depth) {
  if (box_distance2(hull->box, p) > square(lesser(depth, 0))) return false;
  for (int i = 0; i < hull->face_count; i++)
    if (height_above(hull->planes[i], p) >= -depth) return false;
  return true;
}

bool hull_clip_line(const Hull* hull, Vec3 origin, Vec3 direction, Span* span) {
  *span = (Span){-INFINITY, INFINITY, -1};
  for (int i = 0; i < hull->face_count; i++) {
    double height = height_above(hull->planes[i], origin);
    double rate = dot(hull->planes[i].normal, direction);
    if (rate == 0) {
      if (height > 0) return false;
    } else if (rate < 0 && height > -rate * span->enter) {
      span->enter = -height / rate;
      span->enter_face = i;
    } else if (rate > 0 && -height < rate * span->leave) {
      span->leave = -height / rate;
    }
  }
  return span->enter <= span->leave;
}

int farthest_along(const Vec3* points, int count, Vec3 direction) {
  int best = 0;
  double reach = -INFINITY;
  for (int i = 0; i < count; i++) {
    double along = dot(points[i], direction);
    if (along > reach) {
      reach = along;
      best = i;
    }
  }
  return best;
}

Hull hull_of_box(Arena* arena, Box box) {
  Vec3 corners[8];
  for (int i = 0; i < 8; i++) {
    corners[i] = vec3((i & 1 ? box.high : box.low).x, (i & 2 ? box.high : box.low).y,
                      (i & 4 ? box.high : box.low).z);
  }
  Hull hull = {0};
  (void)hull_build(arena, corners, 8, &hull);
  return hull;
}
