#include "validation/hollows.h"

#include "geometry/distance.h"
#include "geometry/rays.h"
#include "simulator/convert.h"
#include "validation/geoms.h"

// The hull is to blame if no more than this share of the overlap is with the mesh itself.
static const double kOwnShare = 0.2;
// A geom is stood in for by its farthest points in this many directions.
enum { DIRECTIONS = 256 };

// Points of the guest in the frame of the mesh, each drawn toward its centre by `slack`.
static Convex shrunk_guest(Arena* arena, const TestedModel* tested, int guest, int mesh_geom,
                           double slack) {
  const Affine into_mesh =
      compose(affine_inverse(geom_pose(tested->start, mesh_geom)), geom_pose(tested->start, guest));
  const double golden_angle = M_PI * (3 - sqrt(5));
  Vec3* points = NEW(arena, Vec3, DIRECTIONS);
  for (int i = 0; i < DIRECTIONS; i++) {
    const double z = 1 - (2.0 * i + 1) / DIRECTIONS, ring = sqrt(1 - z * z);
    const Vec3 way = vec3(ring * cos(golden_angle * i), ring * sin(golden_angle * i), z);
    const Vec3 farthest = geom_farthest(&tested->model, guest, way);

    const double inward = lesser(slack, norm(farthest) / 2);
    points[i] = transform(into_mesh, add_scaled(farthest, normalize(farthest), -inward));
  }
  return (Convex){points, DIRECTIONS, {0, 0, 0}};
}

static Mesh mesh_of(Arena* arena, const mjModel* model, int id) {
  Mesh mesh = {NEW(arena, Vec3, model->mesh_vertnum[id]), model->mesh_vertnum[id],
               NEW(arena, Triangle, model->mesh_facenum[id]), model->mesh_facenum[id]};
  for (int v = 0; v < mesh.vertex_count; v++) mesh.vertices[v] = mesh_vertex(model, id, v);
  for (int t = 0; t < mesh.triangle_count; t++) {
    const int* corners = ROW(model->mesh_face, model->mesh_faceadr[id] + t, 3);
    mesh.triangles[t] = (Triangle){{corners[0], corners[1], corners[2]}};
  }
  return mesh;
}

static bool lies_in_hollow(Arena* arena, const TestedModel* tested, int guest, int host,
                           double slack) {
  const mjModel* model = &tested->model;
  if (model->geom_type[host] != mjGEOM_MESH || model->geom_type[guest] <= mjGEOM_HFIELD)
    return false;
  const Mesh mesh = mesh_of(arena, model, model->geom_dataid[host]);
  const Convex solid = shrunk_guest(arena, tested, guest, host, slack);
  const Box bounds = box_around(solid.points, solid.count);
  for (int t = 0; t < mesh.triangle_count; t++) {
    Vec3 corners[3];
    for (int k = 0; k < 3; k++) corners[k] = mesh.vertices[mesh.triangles[t].v[k]];
    if (box_gap2(bounds, box_around(corners, 3)) == 0 &&
        convex_separation((Convex){corners, 3, {0, 0, 0}}, solid, 1e-6).distance == 0)
      return false;
  }
  // No face cuts it, so it is wholly in the material or wholly out of it. Some ray from a hollow
  // leaves as often as it enters, even if the mesh is open.
  const RayTarget* target = ray_target_create(arena, &mesh);
  for (int side = 0; side < 6; side++) {
    const Vec3 way = normalize(add(side_normal(side), vec3(0.013, 0.029, 0.047)));
    if (ray_winding(target, solid.points[0], way) == 0) return true;
  }
  return false;
}

int hollow_geom(Arena* scratch, const TestedModel* tested, const Touch* touch) {
  const double slack = -kOwnShare * touch->distance;
  const Arena mark = *scratch;
  const int hollow = lies_in_hollow(scratch, tested, touch->own, touch->other, slack) ? touch->other
                     : lies_in_hollow(scratch, tested, touch->other, touch->own, slack) ? touch->own
                                                                                        : -1;
  arena_rewind(scratch, mark);
  return hollow;
}
