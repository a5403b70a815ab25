#include "validation/step_flags.h"

#include "simulator/convert.h"
#include "simulator/simulator.h"
#include "validation/geoms.h"

// A hull that is sunk into a thicker one by this share of its thickness, such as a foot, is backed
// by it and cannot pass through anything alone.
static const double kSunkShare = 0.5;

void flag_time_constants(Arena* arena, const mjModel* model, Validation* validation) {
  double least = 2 * model->opt.timestep * (1 - mjMINVAL), shortest = INFINITY;
  int count = 0, example = -1;
  for (int i = 0; i < model->ngeom + model->npair; i++) {
    int pair = i - (int)model->ngeom;
    if (pair < 0 && !model->geom_contype[i] && !model->geom_conaffinity[i]) continue;
    double time = model->opt.enableflags & mjENBL_OVERRIDE ? model->opt.o_solref[0]
                  : pair < 0                               ? *ROW(model->geom_solref, i, mjNREF)
                                                           : *ROW(model->pair_solref, pair, mjNREF);
    if (time <= 0 || time >= least) continue;  // a negative one is a stiffness
    count++;
    if (time < shortest) example = pair < 0 ? i : model->pair_geom1[pair];
    shortest = lesser(shortest, time);
  }
  if (count == 0) return;
  bool raised = !(model->opt.disableflags & mjDSBL_REFSAFE);
  PUSH(arena, validation->warnings,
       arena_format(arena,
                    "the contact time constant is under twice the step of %g ms for %d geoms or "
                    "pairs, down to %g ms for %s; %s",
                    1000 * model->opt.timestep, count, 1000 * shortest,
                    geom_label(arena, model, example),
                    raised ? "MuJoCo raises it, so these contacts are softer than written"
                           : "with refsafe off, these contacts may be unstable"));
}

typedef struct {
  Arena* scratch;
  const TestedModel* tested;
  double* thinnest;  // per free body
} Search;

static bool is_backed(const mjModel* model, mjData* data, const double* thickness, int geom) {
  int body = model->geom_bodyid[geom], first = model->body_geomadr[body];
  for (int other = first; other < first + model->body_geomnum[body]; other++) {
    if (thickness[other] > thickness[geom] &&
        mj_geomDistance(model, data, geom, other, 0, NULL) < -kSunkShare * thickness[geom])
      return true;
  }
  return false;
}

static void find_thinnest(void* context) {
  const Search* search = context;
  const TestedModel* tested = search->tested;
  const mjModel* model = &tested->model;
  mjData* data = tested_model_start(search->scratch, tested);
  mj_kinematics(model, data);
  double* thickness = NEW(search->scratch, double, model->ngeom);  // 0 for one that does not count
  for (int g = 0; g < model->ngeom; g++) {
    if (tested->slots[model->geom_bodyid[g]] >= 0 && geom_collides(model, g))
      thickness[g] = geom_thickness(model, g);
  }
  for (int i = 0; i < tested->body_count; i++) search->thinnest[i] = INFINITY;
  for (int g = 0; g < model->ngeom; g++) {
    if (thickness[g] == 0) continue;
    double* thinnest = &search->thinnest[tested->slots[model->geom_bodyid[g]]];
    if (thickness[g] < *thinnest && !is_backed(model, data, thickness, g)) *thinnest = thickness[g];
  }
}

bool flag_travel(Arena* arena, const TestedModel* tested, const SettledBody* bodies,
                 Validation* validation, Error* error) {
  Search search = {arena_child(arena), tested, NEW(arena, double, tested->body_count)};
  if (!simulator_call(find_thinnest, &search, error)) return false;
  arena_release(search.scratch);
  validation->travels = cases_create(arena, tested->body_count);
  for (int i = 0; i < tested->body_count; i++) {
    const char* name = tested->bodies[i].name;
    double speed =
        greater(bodies[i].top_speed, sqrt(2 * tested->gravity * tested->options.drop_height));
    double thickness = search.thinnest[i], travel = speed * tested->model.opt.timestep;
    Case* row = &validation->travels.items[i];
    *row = (Case){.check = check_passed(name, NULL),
                  .figures.travel = {thickness, speed, travel, thickness / speed}};
    if (isinf(thickness)) row->check = check_skipped(name, "it has no geom that collides");
    if (travel <= thickness) continue;
    row->check.status = STATUS_FLAGGED;
    PUSH(arena, validation->warnings,
         arena_format(arena,
                      "%s: at %.2g m/s it travels %.3g mm in one step, and its thinnest hull is "
                      "%.3g mm thick",
                      name, speed, 1000 * travel, 1000 * thickness));
  }
  return true;
}
