// A draw is first made in full. Whatever then cannot stand is taken back towards the estimate step
// by step: first shapes and masses against tipping, and then frictions against slipping.
#include "solver/variants/reshape.h"
#include "solver/variants/state.h"
#include "solver/variants/statics.h"

// The shares of a draw that are kept.
typedef struct {
  double shape;   // of the moves of the surface
  double slide;   // of those, of the moves of its contacts
  double center;  // of the move of the centre of mass that the new shape gives
  double mass;    // of the change of mass, as a power
} Kept;

// A body's stand is often narrow, and what is inside it is unknown. So its contacts and its centre
// of mass go back first, and its shape last.
static const Kept kKept[] = {{1, 1, 1, 1},   {1, 0, 1, 1}, {1, 0, 0.4, 1}, {1, 0, 0, 1},
                             {1, 0, 0, 0.5}, {1, 0, 0, 0}, {0.4, 0, 0, 0}, {0, 0, 0, 0}};
// By this step a body has the estimate's weight and contacts, so statics has no cause to go on.
// That does not hold if its density is given, or once it has failed in MuJoCo.
enum { SAME_LOAD_STEP = 5 };
static const double kKeptFriction[] = {1, 0.7, 0.4, 0};
// From these steps on, a body that fails takes those that it touches with it.
enum { SPREADING_STEP = 3, SPREADING_FRICTION_STEP = 3 };
// A failure in MuJoCo costs far more than one in statics, so it takes this many steps at once.
enum { STEPS_PER_FAILURE = 2 };

// How far each body has been taken back: an index into one of the tables above.
typedef struct {
  int* steps;   // per body
  int* limits;  // per body that leads a family
  int spreading;
} Restraint;

typedef struct {
  Field field;
  double mass_factor, friction_factor;
} Choice;

// The hulls that a shape has at some step.
typedef struct {
  Reshaped reshaped;
  bool is_made;
  Kept kept;
} DrawnShape;

// The mass of an object's drawn hulls.
typedef struct {
  const Hull* hulls;
  MassProperties mass;
} DrawnMass;

struct Draw {
  Arena* arena;
  const Variation* variation;
  Choice* choices;  // per body
  Restraint build, friction;
  DrawnShape* shapes;  // as in the Variation
  DrawnMass* masses;   // per object
  Estimate estimate;
};

static double friction_factor(Random* random, double common) {
  const double own = random_uniform(random, 0, 1);
  return pow(kLeastFrictionFactor, kCommonFriction * common + (1 - kCommonFriction) * own);
}

// The scenery has one friction, as it does in the estimate.
static Choice* choose(Arena* arena, const Variation* variation, Random random) {
  const Estimate* estimate = variation->estimate;
  Choice* choices = NEW(arena, Choice, estimate->body_count);
  const double common = random_uniform(&random, 0, 1), scenery = friction_factor(&random, common);
  for (int b = 0; b < estimate->object_count; b++) {
    choices[b].field = field_draw(&random);
    choices[b].mass_factor = pow(kMassFactor, random_uniform(&random, -1, 1));
    choices[b].friction_factor = friction_factor(&random, common);
    choices[b] = choices[variation->objects[b].family];
  }
  for (int b = estimate->object_count; b < estimate->body_count; b++)
    choices[b].friction_factor = scenery;
  return choices;
}

// The body whose step this one shares.
static int leader_of(const Variation* variation, int b) {
  return is_scenery(variation->estimate, b) ? variation->estimate->object_count
                                            : variation->objects[b].family;
}

static Restraint start_restraint(Arena* arena, int count, int limit, int spreading) {
  const Restraint restraint = {NEW(arena, int, count), NEW(arena, int, count), spreading};
  for (int b = 0; b < count; b++) restraint.limits[b] = limit;
  return restraint;
}

static void let_shape_go_back(const Draw* draw, int b) {
  draw->build.limits[leader_of(draw->variation, b)] = sizeof kKept / sizeof *kKept - 1;
}

Draw* draw_create(Arena* arena, const Variation* variation, uint64_t seed) {
  const int count = variation->estimate->body_count;
  const int last = sizeof kKeptFriction / sizeof *kKeptFriction - 1;
  Draw* draw = NEW(arena, Draw, 1);
  *draw = (Draw){.arena = arena,
                 .variation = variation,
                 .choices = choose(arena, variation, (Random){seed}),
                 .build = start_restraint(arena, count, SAME_LOAD_STEP, SPREADING_STEP),
                 .friction = start_restraint(arena, count, last, SPREADING_FRICTION_STEP),
                 .shapes = NEW(arena, DrawnShape, count),
                 .masses = NEW(arena, DrawnMass, count)};
  for (int b = 0; b < variation->estimate->object_count; b++)
    if (variation->observation->objects[b].density > 0) let_shape_go_back(draw, b);
  return draw;
}

// ---- The estimate at the present steps

static const Reshaped* drawn_shape(Draw* draw, int s) {
  const Variation* variation = draw->variation;
  const Kept kept = kKept[draw->build.steps[s]];
  DrawnShape* drawn = &draw->shapes[s];
  if (!variation->leeways[s] ||
      (drawn->is_made && drawn->kept.shape == kept.shape && drawn->kept.slide == kept.slide))
    return &drawn->reshaped;
  *drawn = (DrawnShape){reshape(draw->arena, &variation->shapes[s], variation->leeways[s],
                                &draw->choices[s].field, kept.shape, kept.slide),
                        true, kept};
  return &drawn->reshaped;
}

static void scale_mass(Arena* arena, EstimatedBody* body, double factor) {
  body->mass.mass *= factor;
  body->mass.inertia = mat_scale(body->mass.inertia, factor);
  body->densities = COPY(arena, double, body->densities, body->hull_count);
  for (int h = 0; h < body->hull_count; h++) body->densities[h] *= factor;
}

// Gives the body other hulls of the same densities.
static void take_hulls(Draw* draw, int b, Hull* hulls, double center_share) {
  EstimatedBody* body = &draw->estimate.bodies[b];
  if (draw->masses[b].hulls != hulls)
    draw->masses[b] = (DrawnMass){hulls, mass_of_hulls(draw->arena, body, hulls)};
  const MassProperties was = draw->variation->objects[b].hull_mass, now = draw->masses[b].mass;
  const double padding = body->mass.mass / was.mass;
  body->hulls = hulls;
  body->mass = (MassProperties){
      padding * now.mass, add_scaled(body->mass.center, sub(now.center, was.center), center_share),
      mat_scale(now.inertia, padding)};
}

static void build_object(Draw* draw, int b) {
  const Freedom* freedom = &draw->variation->objects[b];
  const ObservedObject* object = &draw->variation->observation->objects[b];
  const Kept kept = kKept[draw->build.steps[b]];
  EstimatedBody* body = &draw->estimate.bodies[b];
  const double estimated = body->mass.mass;
  const bool is_uniform = object->density > 0;  // so its mass and its centre follow from its shape
  Hull* hulls = drawn_shape(draw, freedom->shape)->hulls;
  if (hulls) take_hulls(draw, b, hulls, is_uniform ? 1 : kept.center);
  if (object->mass <= 0 && !freedom->varies_mass) return;
  const double factor = freedom->varies_mass ? pow(draw->choices[b].mass_factor, kept.mass) : 1;
  scale_mass(draw->arena, body, factor * estimated / body->mass.mass);
}

static void slide_contacts(Draw* draw, const Reshaped* shape) {
  for (const Slide* at = shape->slides.items; at < shape->slides.items + shape->slides.count;
       at++) {
    Contact* contact = &draw->estimate.contacts[at->contact];
    const Vec3 move = mat_apply(draw->estimate.bodies[contact->body[1]].pose.linear, at->move);
    for (int side = 0; side < 2; side++) contact->point[side] = add(contact->point[side], move);
  }
}

static void build_estimate(Draw* draw) {
  Estimate* estimate = &draw->estimate;
  *estimate = *draw->variation->estimate;
  estimate->bodies = COPY(draw->arena, EstimatedBody, estimate->bodies, estimate->body_count);
  estimate->contacts = COPY(draw->arena, Contact, estimate->contacts, estimate->contact_count);
  for (int b = 0; b < estimate->object_count; b++) {
    build_object(draw, b);
    slide_contacts(draw, &draw->shapes[b].reshaped);
  }
}

static bool varies_friction(const Variation* variation, int b) {
  return is_scenery(variation->estimate, b) ? !variation->options.has_support_friction
                                            : variation->objects[b].varies_friction;
}

static void set_frictions(Draw* draw) {
  for (int b = 0; b < draw->estimate.body_count; b++) {
    if (!varies_friction(draw->variation, b)) continue;
    draw->estimate.bodies[b].friction =
        draw->variation->estimate->bodies[b].friction *
        pow(draw->choices[b].friction_factor, kKeptFriction[draw->friction.steps[b]]);
  }
}

// ---- Taking back

static bool step_back(const Draw* draw, Restraint restraint, const bool* is_marked) {
  const int count = draw->variation->estimate->body_count;
  bool* is_taken = NEW(draw->arena, bool, count);
  bool any = false;
  for (int b = 0; b < count; b++)
    is_taken[leader_of(draw->variation, b)] |= !is_marked || is_marked[b];
  for (int b = 0; b < count; b++) {
    const int leader = leader_of(draw->variation, b);
    if (!is_taken[leader] || restraint.steps[b] == restraint.limits[leader]) continue;
    restraint.steps[b]++;
    any = true;
  }
  return any;
}

// Takes the objects that have failed one step back. Once that is far, their neighbours go too, and
// once all of those are back, so does the whole scene. False if nothing is left to take back.
static bool restrain(const Draw* draw, Restraint restraint, const bool* has_failed, int spreading) {
  const Estimate* estimate = draw->variation->estimate;
  bool* is_marked = NEW(draw->arena, bool, estimate->body_count);
  for (int b = 0; b < estimate->object_count; b++) is_marked[b] = has_failed[b];
  for (const Contact* at = estimate->contacts; at < estimate->contacts + estimate->contact_count;
       at++) {
    for (int side = 0; side < 2; side++) {
      const int b = at->body[side];
      is_marked[at->body[!side]] |=
          !is_scenery(estimate, b) && has_failed[b] && restraint.steps[b] >= spreading;
    }
  }
  return step_back(draw, restraint, is_marked) || step_back(draw, restraint, NULL);
}

// Tests the draw in statics, and takes a step back if it does worse than `usual`.
static bool steps_back(Draw* draw, Restraint restraint, double cone_share, const double* usual) {
  const Estimate* estimate = &draw->estimate;
  const double* residuals =
      statics_residuals(draw->arena, estimate, cone_share, draw->variation->options.tilt);
  bool *has_failed = NEW(draw->arena, bool, estimate->object_count), any = false;
  for (int b = 0; b < estimate->object_count; b++)
    any |= has_failed[b] = residuals[b] > usual[b] + kExtraResidual;
  return any && restrain(draw, restraint, has_failed, restraint.spreading);
}

static bool differs_from_estimate(const Draw* draw) {
  bool any = false;
  for (int b = 0; b < draw->estimate.body_count; b++) {
    const EstimatedBody *now = &draw->estimate.bodies[b],
                        *was = &draw->variation->estimate->bodies[b];
    any |= now->hulls != was->hulls || now->mass.mass != was->mass.mass ||
           now->friction != was->friction;
  }
  return any;
}

const Estimate* draw_balance(Draw* draw) {
  const Variation* variation = draw->variation;
  do {
    build_estimate(draw);
  } while (steps_back(draw, draw->build, kOuterConeShare, variation->tipping_residuals));
  // Under the narrower cone, the measure is this same build with the estimate's frictions.
  const double share = variation->options.cone_share;
  const double* usual =
      statics_residuals(draw->arena, &draw->estimate, share, variation->options.tilt);
  do {
    set_frictions(draw);
  } while (steps_back(draw, draw->friction, share, usual));
  return differs_from_estimate(draw) ? &draw->estimate : NULL;
}

void draw_restrain(Draw* draw, const bool* has_failed) {
  for (int b = 0; b < draw->estimate.object_count; b++)
    if (has_failed[b]) let_shape_go_back(draw, b);
  for (int i = 0; i < STEPS_PER_FAILURE; i++) {
    (void)restrain(draw, draw->build, has_failed, 0);
    (void)restrain(draw, draw->friction, has_failed, draw->friction.spreading);
  }
}

Difference draw_difference(const Draw* draw, int object) {
  const Freedom* freedom = &draw->variation->objects[object];
  const Shape* shape = &draw->variation->shapes[freedom->shape];
  const EstimatedBody* was = &draw->variation->estimate->bodies[object];
  const Hull* hulls = draw->estimate.bodies[object].hulls;
  Difference difference = {
      .is_reshaped = hulls != was->hulls,
      .is_restrained = draw->build.steps[object] > 0 || draw->friction.steps[object] > 0,
      .fit = was->fit};
  if (!difference.is_reshaped) return difference;
  const double extra = fit_of_hulls(draw->arena, was, hulls, freedom->points) - freedom->fit;
  difference.fit = greater(0, was->fit + extra);
  difference.seen_shift = shape_shift(shape, hulls, true);
  difference.hidden_shift = shape_shift(shape, hulls, false);
  difference.is_misfit = extra > kExtraFit * shape->units.noise ||
                         difference.seen_shift > kMostSeenShift * shape->units.noise;
  return difference;
}
