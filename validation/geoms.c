#include "validation/geoms.h"

#include "simulator/convert.h"

// A mesh's width is tried across at most about this many of its faces.
enum { MOST_WIDTHS = 256 };

bool geom_collides(const mjModel* model, int geom) {
  if (model->geom_contype[geom] || model->geom_conaffinity[geom]) return true;
  for (int p = 0; p < model->npair; p++)
    if (model->pair_geom1[p] == geom || model->pair_geom2[p] == geom) return true;
  return false;
}

int explicit_pair(const mjModel* model, int a, int b) {
  for (int p = 0; p < model->npair; p++) {
    const int first = model->pair_geom1[p], second = model->pair_geom2[p];
    if ((first == a && second == b) || (first == b && second == a)) return p;
  }
  return -1;
}

int explicit_exclude(const mjModel* model, int a, int b) {
  const int first = model->geom_bodyid[a], second = model->geom_bodyid[b];
  const unsigned signature = ((unsigned)imin(first, second) << 16) + imax(first, second);
  for (int e = 0; e < model->nexclude; e++)
    if ((unsigned)model->exclude_signature[e] == signature) return e;
  return -1;
}

bool geoms_collide(const mjModel* model, int a, int b) {
  const bool masks_meet = (model->geom_contype[a] & model->geom_conaffinity[b]) ||
                          (model->geom_contype[b] & model->geom_conaffinity[a]);
  return (masks_meet && explicit_exclude(model, a, b) < 0) || explicit_pair(model, a, b) >= 0;
}

double geoms_friction(const mjModel* model, int a, int b) {
  if (model->opt.enableflags & mjENBL_OVERRIDE) return model->opt.o_friction[0];
  const int pair = explicit_pair(model, a, b);
  if (pair >= 0) return *ROW(model->pair_friction, pair, 5);
  const double first = *ROW(model->geom_friction, a, 3), second = *ROW(model->geom_friction, b, 3);
  if (model->geom_priority[a] == model->geom_priority[b]) return greater(first, second);
  return model->geom_priority[a] > model->geom_priority[b] ? first : second;
}

Vec3 mesh_vertex(const mjModel* model, int mesh, int index) {
  const float* v = ROW(model->mesh_vert, model->mesh_vertadr[mesh] + index, 3);
  return vec3(v[0], v[1], v[2]);
}

static Vec3 mesh_farthest(const mjModel* model, int mesh, Vec3 direction) {
  Vec3 best = {0};
  for (int i = 0; i < model->mesh_vertnum[mesh]; i++) {
    Vec3 vertex = mesh_vertex(model, mesh, i);
    if (i == 0 || dot(sub(vertex, best), direction) > 0) best = vertex;
  }
  return best;
}

Vec3 geom_farthest(const mjModel* model, int geom, Vec3 direction) {
  Vec3 size = load_vec(ROW(model->geom_size, geom, 3));
  Vec3 end = vec3(0, 0, copysign(size.y, direction.z));
  switch (model->geom_type[geom]) {
    case mjGEOM_PLANE:
      return vec3(0, 0, 0);
    case mjGEOM_SPHERE:
      return scale(direction, size.x);
    case mjGEOM_CAPSULE:
      return add_scaled(end, direction, size.x);
    case mjGEOM_CYLINDER: {
      double outward = hypot(direction.x, direction.y);
      return add_scaled(end, vec3(direction.x, direction.y, 0), outward > 0 ? size.x / outward : 0);
    }
    case mjGEOM_ELLIPSOID: {
      Mat3 stretch = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}};
      return mat_apply(stretch, normalize(mat_apply(stretch, direction)));
    }
    case mjGEOM_MESH:
    case mjGEOM_SDF:
      return mesh_farthest(model, model->geom_dataid[geom], direction);
    default: {
      const mjtNum* bounds = ROW(model->geom_aabb, geom, 6);
      return add(load_vec(bounds),
                 vec3(copysign(bounds[3], direction.x), copysign(bounds[4], direction.y),
                      copysign(bounds[5], direction.z)));
    }
  }
}

double geom_reach(const mjModel* model, const mjData* data, int geom, Vec3 direction) {
  Affine pose = geom_pose(data, geom);
  Vec3 local = geom_farthest(model, geom, mat_apply_transposed(pose.linear, direction));
  return dot(direction, transform(pose, local));
}

double geom_ray(const mjModel* model, const mjData* data, int geom, Vec3 from, Vec3 direction,
                mjtNum* normal) {
  mjtNum origin[3], way[3], size[3] = {0};  // a plane's size bounds only its picture
  store_vec(origin, from);
  store_vec(way, direction);
  const int type = model->geom_type[geom];
  if (type == mjGEOM_MESH) return mj_rayMesh(model, data, geom, origin, way, normal);
  if (type == mjGEOM_HFIELD) return mj_rayHfield(model, data, geom, origin, way, normal);
  if (type == mjGEOM_SDF) return -1;
  if (type != mjGEOM_PLANE) mju_copy3(size, ROW(model->geom_size, geom, 3));
  return mju_rayGeom(ROW(data->geom_xpos, geom, 3), ROW(data->geom_xmat, geom, 9), size, origin,
                     way, type, normal);
}

static double width(const mjModel* model, int geom, Vec3 direction) {
  Vec3 near = geom_farthest(model, geom, neg(direction));
  return dot(sub(geom_farthest(model, geom, direction), near), direction);
}

double geom_thickness(const mjModel* model, int geom) {
  double least = INFINITY;
  for (int axis = 0; axis < 3; axis++) least = lesser(least, width(model, geom, unit_axis(axis)));
  if (model->geom_type[geom] != mjGEOM_MESH) return least;
  int mesh = model->geom_dataid[geom], count = model->mesh_polynum[mesh];
  for (int i = 0; i < count; i += 1 + count / MOST_WIDTHS) {
    Vec3 normal = load_vec(ROW(model->mesh_polynormal, model->mesh_polyadr[mesh] + i, 3));
    least = lesser(least, width(model, geom, normalize(normal)));
  }
  return least;
}

Affine geom_pose(const mjData* data, int geom) {
  const mjtNum* rows = ROW(data->geom_xmat, geom, 9);
  return (Affine){transpose((Mat3){load_vec(rows), load_vec(rows + 3), load_vec(rows + 6)}),
                  load_vec(ROW(data->geom_xpos, geom, 3))};
}

Affine body_pose(const mjData* data, int body) {
  return load_pose(ROW(data->xpos, body, 3), ROW(data->xquat, body, 4));
}

const char* body_label(Arena* arena, const mjModel* model, int body) {
  const char* name = mj_id2name(model, mjOBJ_BODY, body);
  return name ? name : arena_format(arena, "body %d", body);
}

const char* geom_label(Arena* arena, const mjModel* model, int geom) {
  if (geom < 0) return "a flex";
  int body = model->geom_bodyid[geom];
  const char* name =
      body > 0 ? body_label(arena, model, body) : mj_id2name(model, mjOBJ_GEOM, geom);
  return name ? arena_format(arena, "\"%s\"", name)
              : arena_format(arena, "geom %d of the world", geom);
}
