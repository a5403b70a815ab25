#include "sensor/reading.h"

#include "simulator/convert.h"

// In m/s²: what gives a body a weight to measure by in a model that has no gravity.
static const double kStandardGravity = 9.81;

// A body and those welded below it. They lie within its subtree, whose ids are consecutive.
typedef struct {
  const mjModel* model;
  const mjData* data;
  int first, end;
} Solid;

static Solid solid_of(const mjModel* model, const mjData* data, int body) {
  int end = body + 1;
  while (end < model->nbody && model->body_parentid[end] >= body) end++;
  return (Solid){model, data, body, end};
}

static bool has_body(Solid solid, int body) {
  const int* weld = solid.model->body_weldid;
  return body >= solid.first && body < solid.end && weld[body] == weld[solid.first];
}

// A flex's side of a contact has no geom.
static bool has_geom(Solid solid, int geom) {
  return geom >= 0 && has_body(solid, solid.model->geom_bodyid[geom]);
}

static Affine initial_pose(const mjModel* model, int body) {
  if (body == 0) return (Affine){mat_identity(), {0, 0, 0}};
  int joint = model->body_jntadr[body];
  if (joint >= 0 && model->jnt_type[joint] == mjJNT_FREE) {
    const mjtNum* qpos = model->qpos0 + model->jnt_qposadr[joint];
    return load_pose(qpos, qpos + 3);
  }
  return compose(initial_pose(model, model->body_parentid[body]),
                 load_pose(ROW(model->body_pos, body, 3), ROW(model->body_quat, body, 4)));
}

// The greatest square of `change` over a mesh's vertices, or another geom's bounding corners.
static double farthest_squared(const mjModel* model, int geom, Affine change) {
  double farthest = 0;
  if (model->geom_type[geom] == mjGEOM_MESH) {
    int mesh = model->geom_dataid[geom];
    const float* v = ROW(model->mesh_vert, model->mesh_vertadr[mesh], 3);
    for (int i = 0; i < model->mesh_vertnum[mesh]; i++, v += 3)
      farthest = greater(farthest, norm2(transform(change, vec3(v[0], v[1], v[2]))));
    return farthest;
  }
  const mjtNum* box = ROW(model->geom_aabb, geom, 6);
  for (int corner = 0; corner < 8; corner++) {
    mjtNum p[3];
    for (int k = 0; k < 3; k++) p[k] = box[k] + (corner >> k & 1 ? box[3 + k] : -box[3 + k]);
    farthest = greater(farthest, norm2(transform(change, load_vec(p))));
  }
  return farthest;
}

static void measure_pose(Solid solid, int body, Reading* reading) {
  const mjModel* model = solid.model;
  Affine start = initial_pose(model, body);
  Affine now = load_pose(ROW(solid.data->xpos, body, 3), ROW(solid.data->xquat, body, 4));
  Affine change = {mat_add(now.linear, mat_scale(start.linear, -1)), sub(now.offset, start.offset)};
  double farthest = norm2(transform(change, load_vec(ROW(model->body_ipos, body, 3))));
  for (int i = 0; i < model->body_geomnum[body]; i++) {
    int geom = model->body_geomadr[body] + i;
    if (!model->geom_contype[geom] && !model->geom_conaffinity[geom]) continue;
    Affine frame = load_pose(ROW(model->geom_pos, geom, 3), ROW(model->geom_quat, geom, 4));
    farthest = greater(farthest, farthest_squared(model, geom, compose(change, frame)));
  }
  reading->drift = greater(reading->drift, sqrt(farthest));
  if (body == solid.first)
    reading->rotation = rotation_angle(mat_mul(now.linear, transpose(start.linear)));
}

// Sums over bodies, with moments about the first one's centre of mass.
typedef struct {
  double mass, spread, energy;  // spread: the integral of squared distance over mass
  Vec3 moment, force, torque;
} Sums;

static Vec3 times_inertia(Solid solid, int body, Vec3 v) {
  const mjtNum* axes = ROW(solid.data->ximat, body, 9);
  mjtNum world[3], local[3];
  store_vec(world, v);
  mju_mulMatTVec3(local, axes, world);
  for (int k = 0; k < 3; k++) local[k] *= ROW(solid.model->body_inertia, body, 3)[k];
  mju_mulMatVec3(world, axes, local);
  return load_vec(world);
}

// MuJoCo, from 3.4 on, may hold a body asleep. It then skips the body's dynamics, so that its
// acceleration would read as a free fall.
static bool is_held_still(Solid solid, int body) {
#if mjVERSION_HEADER >= 340
  if (solid.data->body_awake[body] == mjS_ASLEEP) return true;
#endif
  return solid.model->body_weldid[body] == 0;
}

// By Newton and Euler, the net wrench is what the accelerations take, whatever exerts it.
static void add_dynamics(Solid solid, int body, Sums* sums) {
  const mjData* data = solid.data;
  const mjtNum* inertia = ROW(solid.model->body_inertia, body, 3);
  double mass = solid.model->body_mass[body];
  Vec3 arm = sub(load_vec(ROW(data->xipos, body, 3)), load_vec(ROW(data->xipos, solid.first, 3)));
  sums->mass += mass;
  sums->moment = add(sums->moment, scale(arm, mass));
  sums->spread += mass * norm2(arm) + (inertia[0] + inertia[1] + inertia[2]) / 2;
  if (is_held_still(solid, body)) return;

  mjtNum velocity[6], acceleration[6];
  mj_objectVelocity(solid.model, data, mjOBJ_BODY, body, velocity, 0);
  mj_objectAcceleration(solid.model, data, mjOBJ_BODY, body, acceleration, 0);
  Vec3 spin = load_vec(velocity), momentum = times_inertia(solid, body, spin);
  // MuJoCo models gravity as an upward acceleration of the world.
  Vec3 force = scale(sub(load_vec(acceleration + 3), load_vec(data->cacc + 3)), mass);
  Vec3 torque = add(times_inertia(solid, body, load_vec(acceleration)), cross(spin, momentum));
  sums->energy += (mass * norm2(load_vec(velocity + 3)) + dot(spin, momentum)) / 2;
  sums->force = add(sums->force, force);
  sums->torque = add(sums->torque, add(torque, cross(arm, force)));
}

static void scale_dynamics(const mjModel* model, Sums sums, Reading* reading) {
  if (sums.mass <= 0) return;
  double gravity = norm(load_vec(model->opt.gravity));
  double weight = sums.mass * (gravity > 0 ? gravity : kStandardGravity);
  Vec3 center = scale(sums.moment, 1 / sums.mass);
  double radius = sqrt(greater(sums.spread / sums.mass - norm2(center), mjMINVAL));
  reading->energy = sums.energy;
  reading->speed = sqrt(2 * sums.energy / sums.mass);
  reading->force = scale(sums.force, 1 / weight);
  reading->torque = scale(sub(sums.torque, cross(center, sums.force)), 1 / (weight * radius));
}

Reading reading_take(const mjModel* model, const mjData* data, int body) {
  Solid solid = solid_of(model, data, body);
  Reading reading = {0};
  Sums sums = {0};
  for (int b = solid.first; b < solid.end; b++) {
    if (!has_body(solid, b)) continue;
    measure_pose(solid, b, &reading);
    add_dynamics(solid, b, &sums);
  }
  scale_dynamics(model, sums, &reading);
  for (int i = 0; i < data->ncon; i++) {
    const mjContact* contact = &data->contact[i];
    if (has_geom(solid, contact->geom[0]) || has_geom(solid, contact->geom[1]))
      reading.penetration = greater(-contact->dist, reading.penetration);
  }
  return reading;
}
