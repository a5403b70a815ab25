#include "validation/isolated.h"

#include "simulator/convert.h"
#include "validation/geoms.h"
#include "validation/holders.h"

// A support is level if its normal is within 5° of the vertical.
static const double kLevel = 0.996;
// A mesh's top is flat if it lies this near its highest point, in metres, wherever it is probed.
static const double kFlatness = 1e-3;
// A support must reach out from its middle by this share of the body's radius.
static const double kLeastRoom = 0.5;

// How far below `from` the geom's surface lies; negative if it is not there, or cannot be flat.
static double depth_below(const TestedModel* tested, int geom, Vec3 from, mjtNum normal[3]) {
  const int type = tested->model.geom_type[geom];
  if (type != mjGEOM_MESH && type != mjGEOM_PLANE && type != mjGEOM_BOX && type != mjGEOM_CYLINDER)
    return -1;
  return geom_ray(&tested->model, tested->start, geom, from, neg(tested->up), normal);
}

// False unless the geom has a level, flat top that reaches `room` from its middle.
static bool find_top(const TestedModel* tested, int geom, double room, Affine* top) {
  const mjModel* model = &tested->model;
  Vec3 above = add_scaled(geom_pose(tested->start, geom).offset, tested->up,
                          2 * model->geom_rbound[geom] + 1);
  mjtNum normal[3] = {0};
  double depth = depth_below(tested, geom, above, normal);
  if (depth < 0 || dot(load_vec(normal), tested->up) < kLevel) return false;
  *top = (Affine){frame_around(load_vec(normal)), add_scaled(above, tested->up, -depth)};
  double highest = geom_reach(model, tested->start, geom, top->linear.z);
  for (int i = 0; i < 4; i++) {
    Vec3 probe = add_scaled(above, column(top->linear, i % 2), i < 2 ? room : -room);
    depth = depth_below(tested, geom, probe, normal);
    Vec3 hit = add_scaled(probe, tested->up, -depth);
    if (depth < 0 || highest - dot(top->linear.z, hit) > kFlatness) return false;
  }
  return true;
}

static bool collides_with(const TestedModel* tested, const FreeBody* body, int geom) {
  const mjModel* model = &tested->model;
  for (int g = 0; g < model->ngeom; g++)
    if (model->body_rootid[model->geom_bodyid[g]] == body->id && geoms_collide(model, g, geom))
      return true;
  return false;
}

// The nearest under the body, or else the nearest of all. One that the body's masks pass over, such
// as a marker of a goal, is taken only if there is no other.
int isolated_support(const TestedModel* tested, const FreeBody* body, Affine* top) {
  const mjModel* model = &tested->model;
  Vec3 center = load_vec(ROW(tested->start->subtree_com, body->id, 3));
  double nearest = INFINITY;
  int support = -1;
  for (int g = 0; g < model->ngeom; g++) {
    Affine found;
    if (model->body_treeid[model->geom_bodyid[g]] >= 0 || !geom_collides(model, g) ||
        !find_top(tested, g, kLeastRoom * body->radius, &found))
      continue;
    double away = depth_below(tested, g, center, NULL);
    if (away < 0) away = mjMAXVAL + distance(center, found.offset);
    if (!collides_with(tested, body, g)) away += 2 * mjMAXVAL;
    if (away >= nearest) continue;
    nearest = away;
    support = g;
    *top = found;
  }
  return support;
}

static bool is_own(const Isolated* alone, int geom) {
  const mjModel* model = &alone->run.model;
  return model->body_rootid[model->geom_bodyid[geom]] == alone->body->id;
}

static bool takes_part(const Isolated* alone, int geom) {
  return geom == alone->support || is_own(alone, geom);
}

// Gives the run's model its own collision filters, and lets nothing else collide or hold.
static void isolate(Arena* arena, Isolated* alone) {
  mjModel* model = &alone->run.model;
  model->geom_contype = COPY(arena, int, model->geom_contype, model->ngeom);
  model->geom_conaffinity = COPY(arena, int, model->geom_conaffinity, model->ngeom);
  model->body_contype = NEW(arena, int, model->nbody);
  model->body_conaffinity = NEW(arena, int, model->nbody);
  model->flex_contype = model->flex_conaffinity = NEW(arena, int, model->nflex);
  model->pair_margin = COPY(arena, mjtNum, model->pair_margin, model->npair);
  for (int g = 0; g < model->ngeom; g++) {
    if (!takes_part(alone, g)) model->geom_contype[g] = model->geom_conaffinity[g] = 0;
    model->body_contype[model->geom_bodyid[g]] |= model->geom_contype[g];
    model->body_conaffinity[model->geom_bodyid[g]] |= model->geom_conaffinity[g];
  }
  for (int p = 0; p < model->npair; p++) {
    if (!takes_part(alone, model->pair_geom1[p]) || !takes_part(alone, model->pair_geom2[p]))
      model->pair_margin[p] = -mjMAXVAL;
  }
  if (!alone->body->jointed) model->opt.disableflags |= mjDSBL_EQUALITY | mjDSBL_ACTUATION;
}

// The lowest of `sign` times the height above the support, over the body; INFINITY with no geom.
static double least_height(const Isolated* alone, double sign) {
  const mjModel* model = &alone->run.model;
  Vec3 normal = scale(alone->top.linear.z, sign);
  double least = INFINITY;
  for (int g = 0; g < model->ngeom; g++) {
    if (is_own(alone, g) && geom_collides(model, g))
      least = lesser(least, -geom_reach(model, alone->run.data, g, neg(normal)));
  }
  return least - dot(normal, alone->top.offset);
}

double isolated_clearance(const Isolated* alone) {
  return least_height(alone, 1);
}

bool isolated_is_under(const Isolated* alone) {
  return least_height(alone, -1) > 0;
}

// Moves the body over the middle of the support, and up by `lift`.
static Vec3 recenter(Isolated* alone, double lift) {
  mjData* data = alone->run.data;
  Vec3 normal = alone->top.linear.z;
  Vec3 off =
      reject(sub(load_vec(ROW(data->subtree_com, alone->body->id, 3)), alone->top.offset), normal);
  mjtNum* position = data->qpos + alone->body->qpos;
  store_vec(position, add_scaled(sub(load_vec(position), off), normal, lift));
  return off;
}

bool isolated_start(Arena* arena, Arena* scratch, Experiment experiment, double height,
                    Isolated* alone, Check* answer) {
  const TestedModel* tested = experiment.tested;
  *alone = (Isolated){.body = &tested->bodies[experiment.body], .in_place = experiment.in_place};
  const char* name = alone->body->name;
  if (alone->body->hangs) {
    *answer = check_skipped(
        name, arena_format(arena, "it is held by %s, and stands on nothing", alone->body->holder));
    return false;
  }
  *answer = check_skipped(name, "no fixed geom has a level, flat top that is large enough");
  alone->support = isolated_support(tested, alone->body, &alone->top);
  if (alone->support < 0) return false;
  run_prepare(&alone->run, tested);
  isolate(scratch, alone);
  if (run_start(scratch, &alone->run)) {
    *answer = check_skipped(name, "it has no geom that collides");
    if (isinf(isolated_clearance(alone))) return false;
    holders_release(scratch, &alone->run, experiment.body);
    if (!alone->in_place) recenter(alone, height - isolated_clearance(alone));
    mju_zero(alone->run.data->qvel, (int)tested->model.nv);
    if (run_refresh(&alone->run)) return true;
  }
  *answer = run_failure(arena, &alone->run, name);
  return false;
}

// With no contacts the others would fall or flail for ever, so they are put back.
static void hold_the_others(Isolated* alone) {
  const mjModel* model = &alone->run.model;
  mjData* data = alone->run.data;
  for (int j = 0; j < model->njnt; j++) {
    if (model->body_rootid[model->jnt_bodyid[j]] == alone->body->id) continue;
    bool last = j + 1 == model->njnt;
    int qpos = model->jnt_qposadr[j], dof = model->jnt_dofadr[j];
    mju_copy(data->qpos + qpos, alone->run.tested->start->qpos + qpos,
             (last ? (int)model->nq : model->jnt_qposadr[j + 1]) - qpos);
    mju_zero(data->qvel + dof, (last ? (int)model->nv : model->jnt_dofadr[j + 1]) - dof);
  }
}

bool isolated_advance(Isolated* alone) {
  hold_the_others(alone);
  if (!alone->in_place) alone->shifted = add(alone->shifted, recenter(alone, 0));
  return run_refresh(&alone->run) && run_advance(&alone->run);
}

Check isolated_tunnelled(Arena* arena, const Isolated* alone, double time, bool touched) {
  const char* support = geom_label(arena, &alone->run.model, alone->support);
  return check_failed(
      alone->body->name, CAUSE_TUNNELS, time,
      arena_format(arena, "it goes through %s%s", support, touched ? "" : " with no contact"));
}

typedef struct {
  Experiment experiment;
  void (*run)(Arena*, Arena*, Experiment, Case*);
} Series;

static void run_one(const void* context, int index, Arena* arena, Arena* scratch, Case* result) {
  const Series* series = context;
  Experiment experiment = series->experiment;
  experiment.body = index;
  series->run(arena, scratch, experiment, result);
}

bool isolated_suite(Arena* arena, const TestedModel* tested, Suite suite,
                    void (*experiment)(Arena*, Arena*, Experiment, Case*), SuiteResult* result,
                    Error* error) {
  Series series = {{.tested = tested, .seconds = result->seconds}, experiment};
  result->cases = cases_create(arena, tested->body_count);
  if (!run_cases(arena, tested, suite, run_one, &series, result->cases, error)) return false;
  suite_conclude(arena, result);
  return true;
}
