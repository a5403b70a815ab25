#include "validation/tested_model.h"

#include "core/parallel.h"
#include "simulator/convert.h"
#include "simulator/simulator.h"
#include "validation/geoms.h"

// Seconds between samples, unless the user says otherwise.
static const double kSampleInterval = 0.01;
// With a shorter step, in seconds, a run would not end in reasonable time.
static const double kLeastTimestep = 1e-6;
// Cases between calls of the progress callback.
enum { CASES_PER_REPORT = 8 };

static bool set_clock(TestedModel* tested, Error* error) {
  ValidateOptions* options = &tested->options;
  double own = tested->model.opt.timestep;
  bool keeps_step = options->dt == 0 && options->substeps == 0;
  if (options->dt == 0) options->dt = kSampleInterval;
  double step = options->substeps ? options->dt / options->substeps : lesser(own, options->dt);
  if (!(step >= kLeastTimestep) || !isfinite(own)) {
    return FAIL(error, ERROR_INPUT, "MuJoCo's step would be %g s; it must be at least %g s", step,
                kLeastTimestep);
  }
  if (options->substeps == 0) options->substeps = imax(1, (int)lround(options->dt / own));
  if (keeps_step) {
    options->dt = options->substeps * own;
  } else {
    tested->model.opt.timestep = options->dt / options->substeps;
  }
  return true;
}

static bool find_key(Arena* arena, TestedModel* tested, Error* error) {
  const mjModel* model = &tested->model;
  const char* name = tested->options.keyframe;
  tested->key = name ? mj_name2id(model, mjOBJ_KEY, name) : -1;
  if (!name || tested->key >= 0) return true;
  const char* known = "";
  for (int k = 0; k < model->nkey; k++) {
    const char* key = mj_id2name(model, mjOBJ_KEY, k);
    if (key) known = arena_format(arena, "%s%s\"%s\"", known, *known ? ", " : "", key);
  }
  return FAIL(error, ERROR_INPUT, "no keyframe is named \"%s\"; the model has %s", name,
              *known ? known : "none with a name");
}

static FreeBody describe_body(Arena* arena, const TestedModel* tested, int id) {
  const mjModel* model = &tested->model;
  int joint = model->body_jntadr[id];
  FreeBody body = {.name = body_label(arena, model, id),
                   .id = id,
                   .qpos = model->jnt_qposadr[joint],
                   .dof = model->jnt_dofadr[joint],
                   .mass = model->body_subtreemass[id],
                   .outline = outline_build(arena, model, tested->start, id)};
  Vec3 center = transform(affine_inverse(body_pose(tested->start, id)),
                          load_vec(ROW(tested->start->subtree_com, id, 3)));
  for (int i = 0; i < body.outline.count; i++)
    body.radius = greater(body.radius, distance(body.outline.points[i], center));
  return body;
}

typedef struct {
  Arena* arena;
  TestedModel* tested;
} Search;

static void find_bodies(void* context) {
  Arena* arena = ((Search*)context)->arena;
  TestedModel* tested = ((Search*)context)->tested;
  const mjModel* model = &tested->model;
  mjData* start = tested_model_start(arena, tested);
  mj_kinematics(model, start);
  mj_comPos(model, start);
  tested->start = start;
  tested->bodies = NEW(arena, FreeBody, model->njnt);
  tested->slots = NEW(arena, int, model->nbody);
  tested->slots[0] = -1;
  for (int b = 1; b < model->nbody; b++) {
    int joint = model->body_jntadr[b];
    if (b >= tested->options.first_judged_body && joint >= 0 &&
        model->jnt_type[joint] == mjJNT_FREE) {
      tested->slots[b] = tested->body_count;
      tested->bodies[tested->body_count++] = describe_body(arena, tested, b);
      continue;
    }
    int slot = tested->slots[b] = tested->slots[model->body_parentid[b]];
    if (slot >= 0 && joint >= 0) tested->bodies[slot].jointed = true;
  }
}

bool tested_model_create(Arena* arena, const mjModel* model, ValidateOptions options,
                         TestedModel* tested, Error* error) {
  Vec3 gravity = load_vec(model->opt.gravity);
  *tested = (TestedModel){.model = *model,
                          .options = options,
                          .up = normalize(neg(gravity)),
                          .gravity = model->opt.disableflags & mjDSBL_GRAVITY ? 0 : norm(gravity)};
  // Sleep would hide creep. The reset keeps a diverged state out of the collision code.
  tested->model.opt.enableflags &= ~mjENBL_SLEEP;
  tested->model.opt.disableflags &= ~mjDSBL_AUTORESET;
  return set_clock(tested, error) && find_key(arena, tested, error) &&
         simulator_call(find_bodies, &(Search){arena, tested}, error);
}

mjData* tested_model_start(Arena* arena, const TestedModel* tested) {
  mjData* data = own_data(arena, mj_makeData(&tested->model));
  if (!data) out_of_memory();
  if (tested->key >= 0) mj_resetDataKeyframe(&tested->model, data, tested->key);
  if (tested->options.qpos) mju_copy(data->qpos, tested->options.qpos, (int)tested->model.nq);
  return data;
}

int tested_model_samples(const TestedModel* tested, double seconds) {
  return imax(1, (int)lround(seconds / tested->options.dt));
}

typedef struct {
  CaseTask task;
  const void* context;
  Case* cases;
  int first;
  Arena* arenas[CASES_PER_REPORT];
} Batch;

static void run_case(void* context, int index, Arena* scratch) {
  const Batch* batch = context;
  int place = batch->first + index;
  batch->task(batch->context, place, batch->arenas[index], scratch, &batch->cases[place]);
}

bool run_cases(Arena* arena, const TestedModel* tested, Suite suite, CaseTask task,
               const void* context, Cases cases, Error* error) {
  Batch batch = {.task = task, .context = context, .cases = cases.items};
  for (int i = 0; i < CASES_PER_REPORT; i++) batch.arenas[i] = arena_child(arena);
  for (; batch.first < cases.count; batch.first += CASES_PER_REPORT) {
    double fraction = (double)batch.first / cases.count;
    if (!progress_report(tested->options.progress, suite_name(suite), fraction, error))
      return false;
    int count = imin(CASES_PER_REPORT, cases.count - batch.first);
    parallel_for(tested->options.threads, count, run_case, &batch);
  }
  return true;
}

const char* integrator_name(int integrator) {
  static const char* const kNames[] = {[mjINT_EULER] = "Euler",
                                       [mjINT_RK4] = "RK4",
                                       [mjINT_IMPLICIT] = "implicit",
                                       [mjINT_IMPLICITFAST] = "implicitfast"};
  return (size_t)integrator < sizeof kNames / sizeof *kNames ? kNames[integrator] : "unknown";
}
