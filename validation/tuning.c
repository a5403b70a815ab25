#include "validation/tuning.h"

#include <string.h>

#include "simulator/convert.h"
#include "validation/holders.h"
#include "validation/settle.h"

// MuJoCo's defaults: the time constant of a contact, in seconds, and torsional and rolling
// friction.
static const double kTimeConstant = 0.02, kTorsional = 0.005, kRolling = 0.0001;
// The time constant of a stiff contact, in seconds, unless the step asks for more.
static const double kStiffTimeConstant = 0.004;
// An arena that is full is made this much larger, and gets this much more.
enum { MEMORY_FACTOR = 4, LEAST_MEGABYTES = 16 };

static void set(Arena* arena, Edits* edits, Attribute attribute, int id, const char* value) {
  PUSH(arena, *edits, (Edit){attribute, id, value});
}

static const char* number(Arena* arena, double value) {
  return numbers_text(arena, &value, 1);
}

// A geom or a <pair>, which have the same contact parameters.
typedef struct {
  bool is_pair;
  int id, condim;
  double sliding, torsional, rolling, margin;
  const mjtNum *solref, *solimp;
} Source;

typedef LIST(Source) Sources;

static Sources sources_of(Arena* arena, const Fault* fault, Say least) {
  const mjModel* model = &fault->tested->model;
  Sources sources = {0};
  for (int g = 0; g < model->ngeom; g++) {
    if (fault->geoms[g] < least) continue;
    const mjtNum* friction = ROW(model->geom_friction, g, 3);
    PUSH(arena, sources,
         (Source){false, g, model->geom_condim[g], friction[0], friction[1], friction[2],
                  model->geom_margin[g], ROW(model->geom_solref, g, mjNREF),
                  ROW(model->geom_solimp, g, mjNIMP)});
  }
  for (int p = 0; p < model->npair; p++) {
    if (!fault->pairs[p]) continue;
    const mjtNum* friction = ROW(model->pair_friction, p, 5);
    PUSH(arena, sources,
         (Source){true, p, model->pair_dim[p], friction[0], friction[2], friction[3],
                  model->pair_margin[p], ROW(model->pair_solref, p, mjNREF),
                  ROW(model->pair_solimp, p, mjNIMP)});
  }
  return sources;
}

static void set_friction(Arena* arena, Edits* edits, Source at, double sliding, double torsional,
                         double rolling) {
  const mjtNum of_geom[] = {sliding, torsional, rolling};
  const mjtNum of_pair[] = {sliding, sliding, torsional, rolling, rolling};
  set(arena, edits, at.is_pair ? PAIR_FRICTION : GEOM_FRICTION, at.id,
      at.is_pair ? numbers_text(arena, of_pair, 5) : numbers_text(arena, of_geom, 3));
}

void lower_friction(Arena* arena, const Fault* fault, double level, Edits* edits) {
  const Sources sources = sources_of(arena, fault, SAY_SHARED);
  for (int i = 0; i < sources.count; i++) {
    const Source at = sources.items[i];
    if (at.sliding <= 1 || !(fault->friction > level)) continue;
    set_friction(arena, edits, at, 1, lesser(at.torsional, kTorsional),
                 lesser(at.rolling, kRolling));
  }
}

void raise_friction(Arena* arena, const Fault* fault, double level, Edits* edits) {
  const Sources sources = sources_of(arena, fault, SAY_LEADING);
  for (int i = 0; i < sources.count && fault->friction < level; i++) {
    const Source at = sources.items[i];
    set_friction(arena, edits, at, level, at.torsional, at.rolling);
  }
}

void add_sliding_friction(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  const Sources sources = sources_of(arena, fault, SAY_LEADING);
  for (int i = 0; i < sources.count; i++) {
    const Source at = sources.items[i];
    if (at.condim == 1) set(arena, edits, at.is_pair ? PAIR_CONDIM : GEOM_CONDIM, at.id, "3");
  }
}

void add_rolling_friction(Arena* arena, const Fault* fault, double level, Edits* edits) {
  bool is_round = false;
  for (int i = 0; i < fault->touches.count; i++) {
    const int type = fault->tested->model.geom_type[fault->touches.items[i].own];
    is_round |= type >= mjGEOM_SPHERE && type <= mjGEOM_CYLINDER;
  }
  const Sources sources = sources_of(arena, fault, SAY_LEADING);
  for (int i = 0; i < sources.count && is_round; i++) {
    const Source at = sources.items[i];
    if (at.condim == 6 && at.rolling >= level) continue;
    set(arena, edits, at.is_pair ? PAIR_CONDIM : GEOM_CONDIM, at.id, "6");
    set_friction(arena, edits, at, at.sliding, at.torsional, greater(at.rolling, level));
  }
}

// Margins add up, whatever the priorities.
void remove_margins(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  const Sources sources = sources_of(arena, fault, SAY_SHARED);
  for (int i = 0; i < sources.count; i++) {
    const Source at = sources.items[i];
    if (at.margin > 0) set(arena, edits, at.is_pair ? PAIR_MARGIN : GEOM_MARGIN, at.id, "0");
  }
}

static const char* solref_text(Arena* arena, double time_constant, double step) {
  return numbers_text(arena, (mjtNum[]){greater(time_constant, 2 * step), 1}, 2);
}

// The inverse of a contact's natural frequency, in seconds. A negative solref gives the stiffness
// and the damping directly, and escapes MuJoCo's safeguard against a long step.
static double softness(Source at, double step) {
  return at.solref[0] > 0 ? greater(at.solref[0], 2 * step) * at.solref[1]
                          : 1 / sqrt(-at.solref[0]);
}

static bool is_springy(Source at, double step) {
  if (softness(at, step) > kTimeConstant) return false;
  if (at.solref[0] > 0) return at.solref[1] < 1;
  return -at.solref[1] * softness(at, step) < 2 || -at.solref[1] * step > 1;
}

void damp_contacts(Arena* arena, const Fault* fault, double level, Edits* edits) {
  const double step = fault->tested->model.opt.timestep;
  const Sources sources = sources_of(arena, fault, SAY_SHARED);
  for (int i = 0; i < sources.count; i++) {
    const Source at = sources.items[i];
    if (is_springy(at, step))
      set(arena, edits, at.is_pair ? PAIR_SOLREF : GEOM_SOLREF, at.id,
          solref_text(arena, level, step));
  }
}

void soften_contacts(Arena* arena, const Fault* fault, double level, Edits* edits) {
  const Sources sources = sources_of(arena, fault, SAY_SHARED);
  for (int i = 0; i < sources.count; i++) {
    const Source at = sources.items[i];
    if (at.solimp[1] > level)
      set(arena, edits, at.is_pair ? PAIR_SOLIMP : GEOM_SOLIMP, at.id, "0.9 0.95 0.001");
  }
}

static const char* solimp_text(Arena* arena, double impedance) {
  return numbers_text(arena, (mjtNum[]){impedance, impedance, 0.001}, 3);
}

// It leaves alone a contact that lacks damping, whose cure would be taken for a proof of softness,
// and one that is as stiff already.
static void stiffen(Arena* arena, const Fault* fault, double time_constant, double impedance,
                    Edits* edits) {
  const double step = fault->tested->model.opt.timestep;
  const Sources sources = sources_of(arena, fault, SAY_SHARED);
  for (int i = 0; i < sources.count; i++) {
    const Source at = sources.items[i];
    // The depth under a load is in proportion to this.
    const double give = square(softness(at, step)) * (1 - lesser(at.solimp[1], mjMAXIMP));
    if (is_springy(at, step) || give <= square(time_constant) * (1 - impedance)) continue;
    set(arena, edits, at.is_pair ? PAIR_SOLREF : GEOM_SOLREF, at.id,
        solref_text(arena, time_constant, 0));
    set(arena, edits, at.is_pair ? PAIR_SOLIMP : GEOM_SOLIMP, at.id,
        solimp_text(arena, greater(impedance, lesser(at.solimp[1], mjMAXIMP))));
  }
}

void stiffen_contacts(Arena* arena, const Fault* fault, double level, Edits* edits) {
  stiffen(arena, fault, greater(kStiffTimeConstant, 2 * fault->tested->model.opt.timestep), level,
          edits);
}

void stiffen_at_step(Arena* arena, const Fault* fault, double level, Edits* edits) {
  const int before = edits->count;
  if (fault->tested->model.opt.timestep <= level) return;
  stiffen(arena, fault, 2 * level, 0.99, edits);
  if (edits->count > before) shorten_step(arena, fault, level, edits);
}

void undamp_joints(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  const TestedModel* tested = fault->tested;
  for (int slot = 0; slot < tested->body_count; slot++) {
    const FreeBody* body = &tested->bodies[slot];
    if (fault->failing[slot] && tested->model.dof_damping[body->dof] > 0)
      set(arena, edits, JOINT_DAMPING, tested->model.body_jntadr[body->id], "0");
  }
}

static bool holds_any(const Fault* fault, bool (*holds)(const TestedModel*, int, int), int id) {
  for (int slot = 0; slot < fault->tested->body_count; slot++)
    if (fault->failing[slot] && holds(fault->tested, id, slot)) return true;
  return false;
}

void stiffen_holders(Arena* arena, const Fault* fault, double level, Edits* edits) {
  const mjModel* model = &fault->tested->model;
  const char* solref = solref_text(arena, kStiffTimeConstant, model->opt.timestep);
  for (int e = 0; e < model->neq; e++) {
    if (!holds_any(fault, equality_holds, e)) continue;
    set(arena, edits, EQUALITY_SOLREF, e, solref);
    set(arena, edits, EQUALITY_SOLIMP, e, solimp_text(arena, level));
  }
  for (int t = 0; t < model->ntendon; t++) {
    if (!model->tendon_limited[t] || !holds_any(fault, tendon_holds, t)) continue;
    set(arena, edits, TENDON_SOLREF, t, solref);
    set(arena, edits, TENDON_SOLIMP, t, solimp_text(arena, level));
  }
}

void enable_flags(Arena* arena, const Fault* fault, double level, Edits* edits) {
  const int disabled = fault->tested->model.opt.disableflags & (int)level;
  for (int bit = 1; bit <= disabled; bit *= 2)
    if (disabled & bit) set(arena, edits, FLAG_ENABLE, bit, "enable");
}

void end_override(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  if (fault->tested->model.opt.enableflags & mjENBL_OVERRIDE)
    set(arena, edits, FLAG_OVERRIDE, 0, "disable");
}

void add_memory(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  if (!strstr(fault->seen, "memory") && !strstr(fault->seen, "stack overflow")) return;
  const long long megabytes = (fault->tested->model.narena >> 20) * MEMORY_FACTOR + LEAST_MEGABYTES;
  set(arena, edits, SIZE_MEMORY, 0, arena_format(arena, "%lldM", megabytes));
}

void restore_solver(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  const mjOption* own = &fault->tested->model.opt;
  mjOption usual;
  mj_defaultOption(&usual);
  if (own->solver != mjSOL_NEWTON) set(arena, edits, OPTION_SOLVER, 0, "Newton");
  if (own->iterations < usual.iterations)
    set(arena, edits, OPTION_ITERATIONS, 0, number(arena, usual.iterations));
  if (own->ls_iterations < usual.ls_iterations)
    set(arena, edits, OPTION_LS_ITERATIONS, 0, number(arena, usual.ls_iterations));
  if (own->tolerance > usual.tolerance)
    set(arena, edits, OPTION_TOLERANCE, 0, number(arena, usual.tolerance));
}

void use_elliptic_cone(Arena* arena, const Fault* fault, double level, Edits* edits) {
  const mjOption* own = &fault->tested->model.opt;
  if (isnan(fault->friction) ||
      (level > 0 && own->impratio >= level && own->cone == mjCONE_ELLIPTIC))
    return;
  if (own->cone != mjCONE_ELLIPTIC) set(arena, edits, OPTION_CONE, 0, "elliptic");
  if (own->impratio < level) set(arena, edits, OPTION_IMPRATIO, 0, number(arena, level));
}

void use_noslip(Arena* arena, const Fault* fault, double level, Edits* edits) {
  if (!isnan(fault->friction) && fault->tested->model.opt.noslip_iterations < level)
    set(arena, edits, OPTION_NOSLIP, 0, number(arena, level));
}

// Where the user has set the substeps, the model's own step does not count.
void shorten_step(Arena* arena, const Fault* fault, double level, Edits* edits) {
  if (fault->tested->model.opt.timestep < 1.5 * level) return;
  if (fault->subject->options.substeps == 0) {
    set(arena, edits, OPTION_TIMESTEP, 0, number(arena, level));
  } else {
    set(arena, edits, VALIDATE_SUBSTEPS, 0, number(arena, ceil(fault->tested->options.dt / level)));
  }
}

void use_implicit_integrator(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  const int own = fault->tested->model.opt.integrator;
  if (own == mjINT_EULER || own == mjINT_RK4)
    set(arena, edits, OPTION_INTEGRATOR, 0, "implicitfast");
}

void lengthen_run(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  const ValidateOptions* options = &fault->tested->options;
  const double braking = options->slide_speed / (fault->friction * fault->tested->gravity);
  // MuJoCo's pyramidal cone gives as little as 1/√2 of the friction.
  const double seconds = ceil(M_SQRT2 * braking + 2 * options->stop_window);
  if (seconds > suite_seconds(options, SUITE_SLIDE) && seconds <= REST_SECONDS)
    set(arena, edits, VALIDATE_SECONDS, 0, number(arena, seconds));
}
