#include "pipeline/refit_outcome.h"

// A vertex that is within this many clearances of its place is unchanged.
static const double kSameVertex = 2;
// A texture is kept unless more than this share of the object's points is newly seen.
static const double kMostNovel = 0.1;
// A mass that is kept gets a warning if the volume has changed by this factor.
static const double kNotableGrowth = 2;

// Seating may have changed a shape that the views agree with.
static ShapeChange shape_change(const Refit* refit, const Estimate* estimate, int b) {
  const int e = refit->origins[b];
  if (refit->tracks[e].shape == SHAPE_REBUILT) return SHAPE_REBUILT;
  const EstimatedBody *was = &refit->earlier.items[e].body, *now = &estimate->bodies[b];
  bool is_same = was->hull_count == now->hull_count;
  for (int h = 0; h < now->hull_count && is_same; h++) {
    const Hull *a = &was->hulls[h], *c = &now->hulls[h];
    for (int i = 0; i < c->vertex_count && is_same; i++) {
      double least = INFINITY;
      for (int k = 0; k < a->vertex_count; k++)
        least = lesser(least, distance2(a->vertices[k], c->vertices[i]));
      is_same = least < square(kSameVertex * estimate->clearance);
    }
  }
  return is_same ? SHAPE_KEPT : SHAPE_ADJUSTED;
}

static ObjectChange change_of(const Refit* refit, const Estimate* estimate, int b) {
  const int e = refit->origins[b];
  if (e < 0) return (ObjectChange){.has_come = true, .distance = NAN, .rotation = NAN};
  const Track* track = &refit->tracks[e];
  const EstimatedBody *was = &refit->earlier.items[e].body, *now = &estimate->bodies[b];
  const Vec3 center = track->is_located ? transform(track->pose, was->mass.center)
                                        : transform(now->pose, now->mass.center);
  const Mat3 turn = mat_mul(track->pose.linear, transpose(was->pose.linear));
  return (ObjectChange){.fate = track->fate,
                        .shape = shape_change(refit, estimate, b),
                        .distance = distance(center, transform(was->pose, was->mass.center)),
                        .rotation = track->is_located ? rotation_angle(turn) : NAN};
}

Changes* refit_changes(Arena* arena, const Refit* refit, const Estimate* estimate) {
  Changes* changes = NEW(arena, Changes, 1);
  changes->objects = NEW(arena, ObjectChange, estimate->object_count);
  for (int b = 0; b < estimate->object_count; b++)
    changes->objects[b] = change_of(refit, estimate, b);
  for (int e = 0; e < refit->earlier.count; e++) {
    if (refit->tracks[e].fate == FATE_WENT)
      PUSH(arena, changes->went, refit->earlier.items[e].body.name);
  }
  return changes;
}

static double mean_density(const EstimatedBody* body) {
  double mass = 0, volume = 0;
  for (int h = 0; h < body->hull_count; h++) {
    const double own = hull_moments(&body->hulls[h]).volume;
    mass += own * body->densities[h];
    volume += own;
  }
  return mass / volume;
}

static void warn_of_masses(Arena* arena, const Refit* refit, const Observation* observation,
                           const Estimate* estimate, TextList* warnings) {
  for (int b = 0; b < observation->object_count; b++) {
    if (!observation->objects[b].is_mass_kept) continue;
    const EstimatedBody* now = &estimate->bodies[b];
    const double density = mean_density(now),
                 growth = mean_density(&refit->earlier.items[refit->origins[b]].body) / density;
    if (growth < kNotableGrowth && growth > 1 / kNotableGrowth) continue;
    PUSH(arena, *warnings,
         arena_format(
             arena,
             "\"%s\" now shows %.2g times its earlier volume. It keeps its mass of %.3g kg, "
             "which makes %.0f kg/m³; %s if that is wrong",
             now->name, growth, now->mass.mass, density,
             observation->is_from_flags ? "fit without --previous"
                                        : "give it a \"mass\" or a \"density\""));
  }
}

TextList refit_warnings(Arena* arena, const Refit* refit, const Observation* observation,
                        const Estimate* estimate) {
  TextList warnings = {0};
  for (int i = 0; i < refit->warnings.count; i++) PUSH(arena, warnings, refit->warnings.items[i]);
  for (int e = 0; e < refit->earlier.count; e++) {
    const Track* track = &refit->tracks[e];
    const char* cause =
        track->fate == FATE_HIDDEN
            ? "is hidden, and is kept where it was, although nothing shows that it is still there"
        : track->fate == FATE_MOVED && !track->is_located && !refit->options.by_name
            ? "is recognised by its colours alone, since its earlier shape does not fit; check "
              "that it is the same object"
            : NULL;
    if (cause)
      PUSH(arena, warnings,
           arena_format(arena, "\"%s\" %s", refit->earlier.items[e].body.name, cause));
  }
  warn_of_masses(arena, refit, observation, estimate, &warnings);
  return warnings;
}

const EarlierLook* refit_looks(Arena* arena, const Refit* refit, const Estimate* estimate) {
  EarlierLook* looks = NEW(arena, EarlierLook, estimate->object_count);
  for (int b = 0; b < estimate->object_count; b++) {
    const int e = refit->origins[b];
    if (e < 0 || !refit->tracks[e].is_located) continue;
    const Track* track = &refit->tracks[e];
    looks[b] = (EarlierLook){
        &refit->stored->model.bodies[e].visual,
        compose(affine_inverse(estimate->bodies[b].pose), track->pose),
        shape_change(refit, estimate, b) == SHAPE_KEPT && track->novel_share <= kMostNovel};
  }
  return looks;
}
