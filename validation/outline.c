#include "validation/outline.h"

#include "simulator/convert.h"
#include "validation/geoms.h"

typedef LIST(Vec3) Points;

static void add_geom(Arena* arena, const mjModel* model, int geom, Affine frame, Points* points) {
  if (model->geom_type[geom] == mjGEOM_MESH) {
    int mesh = model->geom_dataid[geom];
    for (int i = 0; i < model->mesh_vertnum[mesh]; i++)
      PUSH(arena, *points, transform(frame, mesh_vertex(model, mesh, i)));
    return;
  }
  // Toward the corners, edges and faces of a cube; 13 is its middle.
  for (int i = 0; i < 27; i++) {
    const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
    if (i == 13 || (model->geom_type[geom] == mjGEOM_BOX && x * y * z == 0)) continue;
    PUSH(arena, *points, transform(frame, geom_farthest(model, geom, normalize(vec3(x, y, z)))));
  }
}

Outline outline_build(Arena* arena, const mjModel* model, const mjData* data, int body) {
  Points points = {0};
  Affine from_world = affine_inverse(body_pose(data, body));
  for (int g = 0; g < model->ngeom; g++) {
    int owner = model->geom_bodyid[g];
    if (model->body_weldid[owner] != body) continue;
    if (!geom_collides(model, g)) continue;
    Affine in_owner = load_pose(ROW(model->geom_pos, g, 3), ROW(model->geom_quat, g, 4));
    Affine in_world = compose(body_pose(data, owner), in_owner);
    add_geom(arena, model, g, compose(from_world, in_world), &points);
  }
  if (points.count == 0) PUSH(arena, points, load_vec(ROW(model->body_ipos, body, 3)));
  return (Outline){points.items, points.count};
}

double outline_displacement(Outline outline, Affine a, Affine b) {
  Affine change = {mat_add(a.linear, mat_scale(b.linear, -1)), sub(a.offset, b.offset)};
  double farthest = 0;
  for (int i = 0; i < outline.count; i++)
    farthest = greater(farthest, norm2(transform(change, outline.points[i])));
  return sqrt(farthest);
}
