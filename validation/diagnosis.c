#include "validation/diagnosis.h"

#include "validation/geoms.h"

static const double kMillimetres = 1000;
// A body floats if it covers this share of the drift limit before anything holds it.
static const double kFreeShare = 0.5;
// A motion of the contacts is the cause if it makes up this share of the drift. Those of a body
// that tips or rolls stay nearly in place.
static const double kContactShare = 0.4;
// A body that turns back this often before it has left is shaking, not falling.
enum { JITTER_REVERSALS = 4 };
// A contact that throws a body this high, in metres, has blown up, though all numbers are finite.
static const double kExplosion = 1;

typedef struct {
  Cause cause;
  const char* detail;
} Reason;

static Reason contact_reason(Arena* arena, const mjModel* model, const Evidence* evidence) {
  const ContactMotion* contacts = &evidence->contacts;
  double enough = kContactShare * evidence->drift;
  const char* carrier = geom_label(arena, model, contacts->carrier);
  if (contacts->sink > enough && contacts->sink > contacts->slip) {
    return (Reason){CAUSE_SINKS, arena_format(arena, "it goes into %s", carrier)};
  }
  if (contacts->slip > enough) {
    return (Reason){CAUSE_SLIPS, arena_format(arena, "it slides on %s", carrier)};
  }
  return (Reason){CAUSE_TIPS, arena_format(arena, "it tips or rolls on %s", carrier)};
}

// Contacts that bear no load may be there all the same.
static Reason unheld_reason(Arena* arena, const TestedModel* tested, Overlap overlap) {
  if (overlap.depth == 0) return (Reason){CAUSE_FLOATS, "no contact holds it"};
  const char* other = geom_label(arena, &tested->model, overlap.geom);
  if (overlap.depth > tested->options.penetration_limit)
    return (Reason){CAUSE_SINKS, arena_format(arena, "it goes into %s", other)};
  return (Reason){CAUSE_TIPS, arena_format(arena, "it tips or rolls on %s", other)};
}

static Reason drift_reason(Arena* arena, const TestedModel* tested, const FreeBody* body,
                           const Evidence* evidence) {
  const ValidateOptions* options = &tested->options;
  const ContactMotion* contacts = &evidence->contacts;
  if (evidence->first_speed > options->stop_speed) {
    return (Reason){CAUSE_STARTS_MOVING,
                    arena_format(arena, "the start gives it %.3g m/s", evidence->first_speed)};
  }
  const bool falls = evidence->free_fall > kFreeShare * options->drift_limit;
  if (body->hangs && evidence->rise <= kExplosion && (falls || contacts->load == 0))
    return (Reason){CAUSE_FLOATS,
                    arena_format(arena, "%s does not keep it in place", body->holder)};
  if (falls && !body->stands) return (Reason){CAUSE_FLOATS, "nothing holds it at the start"};
  if (contacts->carried > contacts->slip && contacts->carried > kContactShare * evidence->drift) {
    return (Reason){CAUSE_PUSHED, arena_format(arena, "%s moves, and takes it along",
                                               geom_label(arena, &tested->model, contacts->mover))};
  }
  if (evidence->rise > kExplosion) return (Reason){CAUSE_DIVERGES, "it is flung away"};
  if (evidence->rise > options->energy_limit || evidence->reversals >= JITTER_REVERSALS)
    return (Reason){CAUSE_JITTERS, "it shakes or hops"};
  if (contacts->load == 0) return unheld_reason(arena, tested, evidence->unheld);
  return contact_reason(arena, &tested->model, evidence);
}

static const char* depth_text(Arena* arena, const TestedModel* tested, Overlap overlap) {
  return arena_format(arena, "it lies %.3g mm deep in %s", kMillimetres * overlap.depth,
                      geom_label(arena, &tested->model, overlap.geom));
}

static Check diagnose_body(Arena* arena, const TestedModel* tested, const Settled* settled,
                           int slot) {
  const char* name = tested->bodies[slot].name;
  const Evidence* evidence = &settled->evidence[slot];
  const SettleFigures* figures = &settled->bodies[slot].figures;
  const Violation violation = settled->bodies[slot].violation;
  if (settled->culprit >= 0 && tested->slots[settled->culprit] == slot)
    return check_failed(name, CAUSE_DIVERGES, settled->breakdown.time, settled->breakdown.detail);
  if (tested->bodies[slot].is_marker) return check_skipped(name, "it has no geom that collides");
  if (violation == VIOLATION_NONE)
    return settled->is_cut_short ? check_skipped(name, "the run ended early")
                                 : check_passed(name, NULL);

  if (evidence->first.depth > tested->options.penetration_limit)
    return check_failed(name, CAUSE_STARTS_OVERLAPPING, 0,
                        depth_text(arena, tested, evidence->first));
  if (violation == VIOLATION_PENETRATION) {
    return check_failed(name, evidence->deepest.struck ? CAUSE_PUSHED : CAUSE_SINKS,
                        evidence->sank_at, depth_text(arena, tested, evidence->deepest));
  }
  if (violation == VIOLATION_JITTER) {
    return check_failed(
        name, CAUSE_JITTERS, settled->seconds / 2,
        arena_format(arena, "it shakes in place at %.3g mm/s", kMillimetres * figures->jitter));
  }
  const Reason reason = drift_reason(arena, tested, &tested->bodies[slot], evidence);
  return check_failed(
      name, reason.cause, evidence->left_at,
      arena_format(arena, "%s; it moves %s and turns %.1f°", reason.detail,
                   length_text(arena, figures->drift), figures->rotation / radians(1)));
}

static Check diagnose_scene(Arena* arena, const TestedModel* tested, const Settled* settled) {
  Check breakdown = settled->breakdown;
  if (settled->culprit >= 0) breakdown.name = body_label(arena, &tested->model, settled->culprit);
  if (breakdown.cause == CAUSE_DIVERGES) return breakdown;
  if (isnan(settled->gained_at)) return check_passed("the scene", NULL);
  return check_failed("the scene", CAUSE_GAINS_ENERGY, settled->gained_at,
                      arena_format(arena, "its free bodies gain enough to rise by %.3g mm",
                                   kMillimetres * settled->energy_gain));
}

Diagnosis diagnose(Arena* arena, const TestedModel* tested, const Settled* settled) {
  const Cases bodies = cases_create(arena, tested->body_count);
  const Check scene = diagnose_scene(arena, tested, settled), *earliest = NULL;
  for (int i = 0; i < bodies.count; i++) {
    bodies.items[i] =
        (Case){.check = diagnose_body(arena, tested, settled, i),
               .figures.settle = settled->bodies[i].figures,
               .samples = settled->bodies[i].samples,
               .sample_count = settled->bodies[i].samples ? settled->sample_count : 0};
    const Check* check = &bodies.items[i].check;
    if (check->status == STATUS_FAIL && (!earliest || check->time < earliest->time))
      earliest = check;
  }
  return (Diagnosis){bodies, scene, earliest && scene.cause != CAUSE_DIVERGES ? *earliest : scene};
}
