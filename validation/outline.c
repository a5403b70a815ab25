#include "validation/outline.h"

#include "simulator/convert.h"

typedef LIST(Vec3) Points;

static void add_geom(Arena* arena, const mjModel* model, int geom, Affine frame, Points* points) {
  if (model->geom_type[geom] == mjGEOM_MESH) {
    int mesh = model->geom_dataid[geom];
    for (int i = 0; i < model->mesh_vertnum[mesh]; i++) {
      const float* v = ROW(model->mesh_vert, model->mesh_vertadr[mesh] + i, 3);
      PUSH(arena, *points, transform(frame, vec3(v[0], v[1], v[2])));
    }
    return;
  }
  const mjtNum* bounds = ROW(model->geom_aabb, geom, 6);
  Vec3 half = load_vec(bounds + 3);
  for (int i = 0; i < 8; i++) {
    Vec3 corner =
        vec3(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
    PUSH(arena, *points, transform(frame, add(load_vec(bounds), corner)));
  }
}

static Affine body_pose(const mjData* data, int body) {
  return load_pose(ROW(data->xpos, body, 3), ROW(data->xquat, body, 4));
}

Outline outline_build(Arena* arena, const mjModel* model, const mjData* data, int body) {
  Points points = {0};
  Affine from_world = affine_inverse(body_pose(data, body));
  for (int g = 0; g < model->ngeom; g++) {
    int owner = model->geom_bodyid[g];
    if (model->body_weldid[owner] != body) continue;
    if (!model->geom_contype[g] && !model->geom_conaffinity[g]) continue;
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
