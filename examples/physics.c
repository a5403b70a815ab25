#include "examples/physics.h"

#include "simulator/convert.h"
#include "simulator/simulator.h"

static const double kGravity = 9.81, kTimestep = 0.002;
// Stiff contacts with an elliptic cone: objects neither sink in nor creep down slopes.
static const double kSolref[] = {0.005, 1}, kSolimp[] = {0.99, 0.99, 0.001}, kImpratio = 10;
// The table is a box, since a plane gives a mesh three contacts at most.
static const double kTableHalfWidth = 3, kTableHalfHeight = 0.1;
// MuJoCo fails if it runs out of memory, so it gets far more than any pile needs. Pages that it
// never touches cost nothing.
enum { BASE_MEGABYTES = 16, MEGABYTES_PER_OBJECT = 4 };

// Settling removes this share of each velocity per step, so that nothing bounces or rolls far.
static const double kDrag = 0.02;
// It ends when nothing moves kSettled metres between two checks, or after kLongestSettling seconds.
static const double kSettled = 0.0002, kLongestSettling = 3;
static const double kCheckSeconds = 0.1;
// A drop uses the cheap CG solver with few iterations. Meanwhile gravity is tilted by kRockDegrees,
// in a direction that turns by kRockTurnDegrees at each check.
enum { DROP_ITERATIONS = 30 };
static const double kRockDegrees = 5, kRockTurnDegrees = 100;
// A scene rests if no vertex moves this many metres in each trial of this many seconds.
static const double kMaxDrift = 0.0005, kTrialSeconds = 0.5, kTiltDegrees = 2;

struct Physics {
  ExampleTruth* truth;
  mjModel* model;
  mjData* data;
};

// ---- The model

static mjsGeom* add_geom(mjsBody* body, double friction) {
  mjsGeom* geom = mjs_addGeom(body, NULL);
  geom->friction[0] = friction;
  mju_copy(geom->solref, kSolref, 2);
  mju_copy(geom->solimp, kSolimp, 3);
  return geom;
}

static void shape_as_box(mjsGeom* geom, Box box) {
  geom->type = mjGEOM_BOX;
  store_vec(geom->pos, box_center(box));
  store_vec(geom->size, scale(sub(box.high, box.low), 0.5));
}

// MuJoCo splits a flat face whose normal is near its mesh's z axis, so the mesh is stored turned.
static void shape_as_mesh(Arena* arena, mjSpec* spec, mjsGeom* geom, const Hull* hull,
                          const char* name) {
  Mat3 turn = rotation_from_vector(vec3(0.61, 0.37, 0.83));
  float* coordinates = NEW(arena, float, 3 * hull->vertex_count);
  for (int i = 0; i < 3 * hull->vertex_count; i++) {
    coordinates[i] = (float)component(mat_apply_transposed(turn, hull->vertices[i / 3]), i % 3);
  }
  mjsMesh* mesh = mjs_addMesh(spec, NULL);
  mjs_setName(mesh->element, name);
  mjs_setFloat(mesh->uservert, coordinates, 3 * hull->vertex_count);
  geom->type = mjGEOM_MESH;
  mjs_setString(geom->meshname, name);
  store_pose(geom->pos, geom->quat, (Affine){turn, {0, 0, 0}});
}

static bool fills_its_box(const Hull* hull) {
  Vec3 size = sub(hull->box.high, hull->box.low);
  return hull_moments(hull).volume > (1 - 1e-9) * size.x * size.y * size.z;
}

static void add_object(Arena* arena, mjSpec* spec, const TrueObject* object, double friction) {
  mjsBody* body = mjs_addBody(mjs_findBody(spec, "world"), NULL);
  mjs_addFreeJoint(body);
  for (int h = 0; h < object->solid.hull_count; h++) {
    const Hull* hull = &object->solid.hulls[h];
    mjsGeom* geom = add_geom(body, friction);
    geom->density = object->solid.densities[h];
    if (fills_its_box(hull)) {
      shape_as_box(geom, hull->box);
    } else {
      shape_as_mesh(arena, spec, geom, hull, arena_format(arena, "%s.%d", object->name, h));
    }
  }
}

// A bin's wall is simulated as its whole box, since what is cut from its ends lies outside the bin.
static void add_furniture(mjSpec* spec, const Furniture* piece, double friction) {
  mjsGeom* geom = add_geom(mjs_findBody(spec, "world"), friction);
  shape_as_box(geom, piece->hull.box);
  store_pose(geom->pos, geom->quat, piece->pose);
}

Physics* physics_create(Arena* arena, ExampleTruth* truth, Error* error) {
  Physics* physics = NEW(arena, Physics, 1);
  physics->truth = truth;
  mjSpec* spec = own_spec(arena, mj_makeSpec());
  spec->option.timestep = kTimestep;
  spec->option.cone = mjCONE_ELLIPTIC;
  spec->option.impratio = kImpratio;
  spec->memory = (mjtSize)(BASE_MEGABYTES + MEGABYTES_PER_OBJECT * truth->object_count) << 20;
  Box table = {{-kTableHalfWidth, -kTableHalfWidth, -2 * kTableHalfHeight},
               {kTableHalfWidth, kTableHalfWidth, 0}};
  shape_as_box(add_geom(mjs_findBody(spec, "world"), truth->friction), table);
  for (int i = 0; i < truth->furniture_count; i++)
    add_furniture(spec, &truth->furniture[i], truth->friction);
  for (int i = 0; i < truth->object_count; i++)
    add_object(arena, spec, &truth->objects[i], truth->friction);
  physics->model = own_model(arena, mj_compile(spec, NULL));
  if (!physics->model) {
    error_set(error, ERROR_INTERNAL, "MuJoCo refused the true scene: %s", mjs_getError(spec));
    return NULL;
  }
  physics->data = own_data(arena, mj_makeData(physics->model));
  return physics;
}

// ---- Running it

static double* joint_position(const Physics* physics, int index) {
  return physics->data->qpos + physics->model->jnt_qposadr[index];
}

static void start(Physics* physics, Vec3 down) {
  store_vec(physics->model->opt.gravity, scale(down, kGravity));
  mj_resetData(physics->model, physics->data);
  for (int i = 0; i < physics->truth->object_count; i++) {
    double* position = joint_position(physics, i);
    store_pose(position, position + 3, physics->truth->objects[i].pose);
  }
}

static Affine simulated_pose(const Physics* physics, int index) {
  const double* position = joint_position(physics, index);
  return load_pose(position, position + 3);
}

static void store_poses(Physics* physics) {
  for (int i = 0; i < physics->truth->object_count; i++)
    physics->truth->objects[i].pose = simulated_pose(physics, i);
}

// The farthest that a vertex of the object is from where the truth has it.
static double drift(const Physics* physics, int index) {
  const TrueObject* object = &physics->truth->objects[index];
  Affine pose = simulated_pose(physics, index);
  double farthest = 0;
  for (int v = 0; v < object->solid.surface.vertex_count; v++) {
    Vec3 p = object->solid.surface.vertices[v];
    farthest = greater(farthest, distance(transform(pose, p), transform(object->pose, p)));
  }
  return farthest;
}

// Simulates until the next check, and returns the largest drift. A simulation that diverges resets
// itself to all objects at the origin, which shows as drift too.
static double advance(Physics* physics, double drag) {
  mjData* data = physics->data;
  for (long step = lround(kCheckSeconds / kTimestep); step > 0; step--) {
    mj_step(physics->model, data);
    mju_scl(data->qvel, data->qvel, 1 - drag, (int)physics->model->nv);
  }
  double largest = 0;
  for (int i = 0; i < physics->truth->object_count; i++)
    largest = greater(largest, drift(physics, i));
  return largest;
}

static Vec3 tilted_down(double degrees, double bearing_degrees) {
  double tilt = radians(degrees), bearing = radians(bearing_degrees);
  return vec3(sin(tilt) * cos(bearing), sin(tilt) * sin(bearing), -cos(tilt));
}

void physics_drop(Physics* physics, double seconds) {
  mjOption* option = &physics->model->opt;
  mjOption precise = *option;
  option->solver = mjSOL_CG;
  option->iterations = DROP_ITERATIONS;
  option->impratio = 1;
  start(physics, vec3(0, 0, -1));
  for (long check = lround(seconds / kCheckSeconds); check > 0; check--) {
    Vec3 down = tilted_down(kRockDegrees, kRockTurnDegrees * (double)check);
    store_vec(option->gravity, scale(down, kGravity));
    advance(physics, kDrag);
  }
  store_poses(physics);
  *option = precise;
}

void physics_settle(Physics* physics) {
  start(physics, vec3(0, 0, -1));
  for (long check = lround(kLongestSettling / kCheckSeconds); check > 0; check--) {
    double moved = advance(physics, kDrag);
    store_poses(physics);
    if (moved < kSettled) break;
  }
}

static bool passes_trial(Physics* physics, Vec3 down) {
  start(physics, down);
  for (long check = lround(kTrialSeconds / kCheckSeconds); check > 0; check--)
    if (advance(physics, 0) > kMaxDrift) return false;
  return true;
}

bool physics_rests(Physics* physics, bool* moved) {
  for (int trial = 0; trial <= 4; trial++) {
    Vec3 down = tilted_down(trial ? kTiltDegrees : 0, 90 * trial);
    if (passes_trial(physics, down)) continue;
    for (int i = 0; i < physics->truth->object_count; i++) moved[i] = drift(physics, i) > kMaxDrift;
    store_poses(physics);
    return false;
  }
  return true;
}
