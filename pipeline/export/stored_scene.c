#include "pipeline/export/stored_scene.h"

#include "core/statistics.h"
#include "mjcf_export/model_shapes.h"
#include "pipeline/export/stand_in.h"
#include "solver/units.h"

// Older reports do not give the noise. It is then taken to be this share of the median object's
// half diagonal, which makes 1.5 mm for a mug.
static const double kNoiseShare = 0.02;

static Box own_box(const EstimatedBody* body) {
  Box box = box_empty();
  for (int h = 0; h < body->hull_count; h++) box = box_join(box, body->hulls[h].box);
  return box;
}

static double number_or(const Stored* stored, const char* key, double otherwise) {
  const double value = json_number_value(json_object_get(stored->report, key));
  return value > 0 ? value : otherwise;
}

// A piece that is one primitive gets the frame of that, in which the report then gives its box.
static bool add_scenery(Arena* arena, const ModelBody* piece, Estimate* estimate, Error* error) {
  EstimatedBody* body = &estimate->bodies[estimate->body_count++];
  *body = (EstimatedBody){
      .name = piece->name, .is_static = true, .friction = piece->friction, .pose = piece->pose};
  if (!model_body_hulls(arena, piece, &body->hulls, &body->hull_count) || !body->hull_count)
    return FAIL(error, ERROR_INPUT, "\"%s\" has no collision geom with a volume", piece->name);
  if (piece->geom_count == 1 && is_primitive(piece->geoms)) {
    body->pose = compose(piece->pose, piece->geoms->frame);
    body->hulls[0] = hull_transform(arena, body->hulls, affine_inverse(piece->geoms->frame));
  }
  return true;
}

static bool make_estimate(Arena* arena, const Stored* stored, StoredScene* scene, Error* error) {
  const Model* model = &scene->model;
  Estimate* estimate = &scene->estimate;
  *estimate = (Estimate){.world_to_model = affine_identity(),
                         .gravity = model->gravity,
                         .clearance = model->clearance,
                         .bodies = NEW(arena, EstimatedBody, model->body_count),
                         .object_count = model->object_count,
                         .body_count = model->object_count};
  LIST(Contact) contacts = {0};
  for (int b = 0; b < model->object_count; b++) {
    const EarlierObject* object = &stored->objects.items[b];
    estimate->bodies[b] = object->body;
    estimate->bodies[b].fault = FAULT_NONE;
    estimate->bodies[b].is_held &= object->body.is_static;
    estimate->residual = greater(estimate->residual, object->body.residual);
    for (int k = 0; k < object->carrier_count; k++)
      PUSH(arena, contacts, (Contact){.body = {object->carriers[k], b}});
  }
  estimate->contacts = contacts.items;
  estimate->contact_count = contacts.count;
  for (int b = model->object_count; b < model->body_count; b++)
    if (!add_scenery(arena, &model->bodies[b], estimate, error)) return false;
  return true;
}

static double median_radius(Arena* arena, const Estimate* estimate) {
  double* radii = NEW(arena, double, estimate->object_count);
  for (int b = 0; b < estimate->object_count; b++)
    radii[b] = box_diagonal(own_box(&estimate->bodies[b])) / 2;
  return quantile(radii, estimate->object_count, 0.5);
}

// Each object has its stored surface as its mesh, also if that was guessed. Otherwise the solver
// could invent matter under it, which the stored doubts would not tell.
static Observation make_observation(Arena* arena, const Stored* stored, const StoredScene* scene) {
  const Estimate* estimate = &scene->estimate;
  const int count = estimate->object_count, pieces = estimate->body_count - count;
  Observation observation = {
      .objects = NEW(arena, ObservedObject, count),
      .object_count = count,
      .radius = radius_for_clearance(estimate->clearance),
      .noise = number_or(stored, "noise", kNoiseShare * median_radius(arena, estimate)),
      .world_to_model = affine_identity(),
      .gravity = estimate->gravity,
      .scenery = NEW(arena, Scenery, pieces),
      .scenery_count = pieces};
  for (int b = 0; b < count; b++) {
    const EarlierObject* earlier = &stored->objects.items[b];
    const EstimatedBody* body = &estimate->bodies[b];
    observation.objects[b] = (ObservedObject){.name = body->name,
                                              .mesh = earlier->surface,
                                              .pose = body->pose,
                                              .friction = body->friction,
                                              .mass = body->mass.mass,
                                              .is_static = body->is_static,
                                              .is_exact = earlier->is_exact,
                                              .is_held = body->is_held,
                                              .shape_group = body->shape_group,
                                              .match = earlier->match};
  }
  for (int i = 0; i < pieces; i++) {
    const EstimatedBody* piece = &estimate->bodies[count + i];
    observation.scenery[i] = (Scenery){piece->name, piece->friction, piece->pose, piece->hulls,
                                       .hull_count = piece->hull_count};
  }
  return observation;
}

bool stored_scene_create(Arena* arena, const Stored* stored, StoredScene* scene, Error* error) {
  scene->model = stored->model;
  scene->model.bodies = COPY(arena, ModelBody, stored->model.bodies, stored->model.body_count);
  for (int b = 0; b < stored->model.body_count; b++) scene->model.bodies[b].visual = (Visual){0};
  // The contact settings, which tell an older result's clearance, may have been edited.
  const double clearance = number_or(stored, "clearance", stored->model.clearance);
  scene->model.clearance = clearance > 0 ? lesser(clearance, kMostClearance) : kMostClearance;
  if (scene->model.body_count == scene->model.object_count)
    stand_in_add(arena, stored, &scene->model);
  if (!make_estimate(arena, stored, scene, error)) return false;
  scene->observation = make_observation(arena, stored, scene);
  return true;
}
