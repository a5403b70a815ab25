#include "solver/variants/variation.h"

#include "core/parallel.h"
#include "core/text.h"
#include "geometry/union.h"
#include "solver/body.h"
#include "solver/variants/reshape.h"
#include "solver/variants/state.h"
#include "solver/variants/statics.h"
#include "solver/variants/tuning.h"

// Vertices this near, in clearances, differ only by rounding.
static const double kSameVertex = 1e-3;

MassProperties mass_of_hulls(Arena* scratch, const EstimatedBody* body, const Hull* hulls) {
  const Arena mark = *scratch;
  const MassProperties mass = mass_properties(union_build(scratch, hulls, body->hull_count).shares,
                                              body->densities, body->hull_count);
  arena_rewind(scratch, mark);
  return mass;
}

double fit_of_hulls(Arena* scratch, const EstimatedBody* body, const Hull* hulls,
                    SeenPoints points) {
  Body placed = {.hulls = NEW(scratch, Hull, body->hull_count), .hull_count = body->hull_count};
  Box box = box_empty();
  for (int h = 0; h < body->hull_count; h++) {
    placed.hulls[h] = hull_transform(scratch, &hulls[h], body->pose);
    box = box_join(box, body->hulls[h].box);
  }
  placed.radius = box_diagonal(box) / 2;
  return body_fit(&placed, points, scratch);
}

static bool has_same_hulls(const EstimatedBody* a, const EstimatedBody* b, double tolerance) {
  if (a->hull_count != b->hull_count) return false;
  for (int h = 0; h < a->hull_count; h++) {
    if (a->hulls[h].vertex_count != b->hulls[h].vertex_count) return false;
    for (int v = 0; v < a->hulls[h].vertex_count; v++)
      if (distance(a->hulls[h].vertices[v], b->hulls[h].vertices[v]) > tolerance) return false;
  }
  return true;
}

static double reach_of(const ObservedObject* object, const Shape* shape) {
  if (object->is_exact || object->hull_count > 0) return 0;
  for (int h = 0; h < shape->hull_count; h++)
    if (shape->hulls[h].primitive) return 0;
  const double noise = shape->units.noise;
  return object_has_mesh(object) ? lesser(kMeshReach * shape->radius, kMostMeshReach * noise)
                                 : lesser(kGuessReach * shape->radius, kMostGuessReach * noise);
}

static Shape start_shape(const Variation* variation, int b) {
  const EstimatedBody* body = &variation->estimate->bodies[b];
  Shape shape = {.observation = variation->observation,
                 .estimate = variation->estimate,
                 .visibility = &variation->visibility,
                 .hulls = body->hulls,
                 .hull_count = body->hull_count,
                 .reach = INFINITY};
  Box box = box_empty();
  for (int h = 0; h < body->hull_count; h++) box = box_join(box, body->hulls[h].box);
  shape.center = box_center(box);
  for (const Hull* hull = body->hulls; hull < body->hulls + body->hull_count; hull++) {
    for (int v = 0; v < hull->vertex_count; v++)
      shape.radius = greater(shape.radius, distance(hull->vertices[v], shape.center));
  }
  shape.units = body_units(scene_units(variation->observation), shape.radius);
  return shape;
}

// Objects of one group, or of one mesh in a library, are of one kind even if seating has left their
// hulls a little different. NULL if it is the only one of its kind.
static const char* kind_of(const Variation* variation, int b) {
  const EstimatedBody* body = &variation->estimate->bodies[b];
  if (body->shape_group) return body->shape_group;
  return body->departure == DEPARTURE_BALANCE ? body->left_group
                                              : variation->observation->objects[b].match.name;
}

static int family_of(const Variation* variation, int b) {
  const char* kind = kind_of(variation, b);
  for (int earlier = 0; kind && earlier < b; earlier++) {
    const char* theirs = kind_of(variation, earlier);
    if (texts_match(kind, theirs)) return variation->objects[earlier].family;
  }
  return b;
}

static void add_object(Arena* arena, Variation* variation, int b) {
  const Estimate* estimate = variation->estimate;
  const ObservedObject* object = &variation->observation->objects[b];
  int first = 0;
  while (first < b && !has_same_hulls(&estimate->bodies[first], &estimate->bodies[b],
                                      kSameVertex * estimate->clearance))
    first++;
  if (first < b) first = variation->objects[first].shape;
  variation->objects[b] =
      (Freedom){.shape = first,
                .family = first < b ? variation->objects[first].family : family_of(variation, b),
                .varies_mass = !estimate->bodies[b].is_static &&
                               (object->mass <= 0 || object->is_mass_kept) && object->density <= 0,
                .varies_friction = !object->has_friction && object->friction == kDefaultFriction};
  Shape* shape = &variation->shapes[first];
  if (first == b) *shape = start_shape(variation, b);
  PUSH(arena, shape->members, b);
  shape->reach = lesser(shape->reach, reach_of(object, shape));
}

static Surroundings find_surroundings(Arena* arena, const Variation* variation) {
  const Estimate* estimate = variation->estimate;
  const Surroundings around = {NEW(arena, Hull*, estimate->body_count),
                               NEW(arena, double, estimate->body_count)};
  for (int b = 0; b < estimate->body_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    around.hulls[b] = NEW(arena, Hull, body->hull_count);
    for (int h = 0; h < body->hull_count; h++)
      around.hulls[b][h] = hull_transform(arena, &body->hulls[h], body->pose);
    if (!is_scenery(estimate, b))
      around.reaches[b] = variation->shapes[variation->objects[b].shape].reach;
  }
  return around;
}

typedef struct {
  Variation* variation;
  Surroundings around;
  Arena** arenas;  // per object
} Survey;

static void survey_object(void* context, int b, Arena* scratch) {
  const Survey* survey = context;
  Variation* variation = survey->variation;
  Freedom* freedom = &variation->objects[b];
  const EstimatedBody* body = &variation->estimate->bodies[b];
  if (survey->around.reaches[b] == 0) return;
  freedom->hull_mass = mass_of_hulls(scratch, body, body->hulls);
  freedom->points =
      seen_points(survey->arenas[b], scratch, &variation->observation->objects[b].cloud,
                  &variation->visibility, variation->estimate->world_to_model);
  freedom->points.count = imin(freedom->points.count, kMeasuredPoints);
  freedom->fit = fit_of_hulls(scratch, body, body->hulls, freedom->points);
  if (freedom->shape != b) return;
  shape_sample(survey->arenas[b], &variation->shapes[b]);
  variation->leeways[b] =
      leeway_find(survey->arenas[b], scratch, &variation->shapes[b], survey->around);
  leeway_trim(scratch, &variation->shapes[b], variation->leeways[b]);
}

const Variation* variation_create(Arena* arena, const Observation* observation,
                                  const Estimate* estimate, VariationOptions options) {
  const int count = estimate->object_count;
  Variation* variation = NEW(arena, Variation, 1);
  *variation = (Variation){.observation = observation,
                           .estimate = estimate,
                           .options = options,
                           .visibility = visibility_build(arena, observation),
                           .objects = NEW(arena, Freedom, count),
                           .shapes = NEW(arena, Shape, count),
                           .leeways = NEW(arena, Handles*, count)};
  for (int b = 0; b < count; b++) add_object(arena, variation, b);

  Survey survey = {variation, find_surroundings(arena, variation), NEW(arena, Arena*, count)};
  for (int b = 0; b < count; b++) survey.arenas[b] = arena_child(arena);
  parallel_for(options.threads, count, survey_object, &survey);

  variation->tipping_residuals = statics_residuals(arena, estimate, kOuterConeShare, options.tilt);
  return variation;
}

bool variation_has_freedom(const Variation* variation) {
  bool any = !variation->options.has_support_friction;
  for (int b = 0; b < variation->estimate->object_count; b++) {
    const Freedom* freedom = &variation->objects[b];
    any |= freedom->varies_mass || freedom->varies_friction || variation->leeways[b];
  }
  return any;
}
