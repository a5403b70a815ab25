#include "solver/alike/alike.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "solver/alike/groups.h"
#include "solver/alike/objection.h"
#include "solver/alike/pairing.h"
#include "solver/alike/pooling.h"
#include "solver/alike/tuning.h"
#include "solver/densities.h"
#include "solver/start/previous.h"

enum { NO_MODEL = -1 };

typedef struct {
  bool takes_part;
  bool is_settled;  // its shape is exact, shared already or from an earlier Estimate
  int model;        // the object that it follows; itself if it is a model
  Pairing pairing;  // with that model, or else the objection to the last one that it was tried with
  // Of a model.
  LIST(Witness) followers;  // itself first
  SharedShape* shape;
  Affine shape_pose;  // of that, over the model
  // With the shape of its model, if it `has_taken` that.
  Body member;
  bool has_taken;
} Candidate;

// The arrays are per object.
typedef struct {
  Scene* scene;
  Arena** arenas;
  Arena** scratches;
  Look* looks;
  Candidate* candidates;
  const int* batch;  // the objects that are being compared
  LIST(int) models;
} Sorting;

static const ObservedObject* object_of(const Sorting* s, int b) {
  return s->scene->bodies[b].object;
}

// Marks the objects that could take another's shape, and those whose shape they could take.
static bool mark_participants(Sorting* s) {
  const Scene* scene = s->scene;
  bool has_guess = false, any = false;
  for (int b = 0; b < scene->object_count; b++) {
    const Body* body = &scene->bodies[b];
    s->candidates[b] = (Candidate){
        .is_settled = body->sharing.shape || body->object->is_exact || previous_body(scene, b),
        .model = NO_MODEL};
    has_guess |= !has_mesh(body) && !s->candidates[b].is_settled && !body->object->shape_group;
  }
  for (int b = 0; b < scene->object_count; b++) {
    Candidate* candidate = &s->candidates[b];
    candidate->takes_part =
        scene->options.share_shapes && has_guess && !has_mesh(&scene->bodies[b]);
    for (int other = 0; other < scene->object_count && !candidate->takes_part; other++) {
      const SharedShape* shape = scene->bodies[other].sharing.shape;
      candidate->takes_part = other != b && (!shape || shape != scene->bodies[b].sharing.shape) &&
                              are_declared_alike(object_of(s, b), object_of(s, other));
    }
    any |= candidate->takes_part;
  }
  return any && scene->object_count > 1;
}

static void take_look(void* context, int b, Arena* scratch) {
  (void)scratch;
  const Sorting* s = context;
  if (s->candidates[b].takes_part) s->looks[b] = look_of(s->scratches[b], s->scene, b);
}

// ---- 1. Models and their followers

static bool may_follow(const Sorting* s, int b, int model) {
  if (object_of(s, b)->shape_group) return are_declared_alike(object_of(s, b), object_of(s, model));
  return !object_has_mesh(object_of(s, model)) && may_look_like(&s->looks[b], &s->looks[model]);
}

// Compares an object with the most similar of the models from number `first` on.
static void seek_model(Arena* scratch, const Sorting* s, int b, int first) {
  Candidate* candidate = &s->candidates[b];
  if (candidate->is_settled) return;
  LIST(int) models = {0};
  LIST(double) distances = {0};
  for (const int* model = s->models.items + first; model < s->models.items + s->models.count;
       model++) {
    if (!may_follow(s, b, *model)) continue;
    PUSH(scratch, models, *model);
    PUSH(scratch, distances, look_distance(&s->looks[b], &s->looks[*model]));
  }
  const int* order = ascending_order(scratch, distances.items, distances.count);
  for (int i = 0; i < imin(models.count, MOST_COMPARISONS) && candidate->model == NO_MODEL; i++) {
    candidate->pairing = pair_with(scratch, s->scene, s->looks, b, models.items[order[i]]);
    if (candidate->pairing.objection == DEPARTURE_NONE) candidate->model = models.items[order[i]];
  }
}

static void seek_earlier_model(void* context, int index, Arena* scratch) {
  const Sorting* s = context;
  seek_model(scratch, s, s->batch[index], 0);
}

// Settled shapes come first, then given meshes, then declared guesses, and within each kind the
// best seen. Of a group that exists already, one member stands for all.
static const int* models_first(Arena* arena, const Sorting* s, int* count) {
  LIST(int) objects = {0};
  LIST(double) keys = {0};
  for (int b = 0; b < s->scene->object_count; b++) {
    const SharedShape* shape = s->scene->bodies[b].sharing.shape;
    if (!s->candidates[b].takes_part || (shape && shape->members.items[0] != b)) continue;
    const ObservedObject* object = object_of(s, b);
    const int kind = s->candidates[b].is_settled ? 0
                     : object_has_mesh(object)   ? 1
                     : object->shape_group       ? 2
                                                 : 3;
    PUSH(arena, objects, b);
    PUSH(arena, keys, kind + 1 / (1 + s->looks[b].seen_area));
  }
  int* order = ascending_order(arena, keys.items, keys.count);
  for (int i = 0; i < objects.count; i++) order[i] = objects.items[order[i]];
  *count = objects.count;
  return order;
}

static void sort_objects(Arena* scratch, Sorting* s) {
  int count;
  const int* order = models_first(scratch, s, &count);
  for (s->batch = order; s->batch < order + count;) {
    const int size = imin(kComparedAtOnce, (int)(order + count - s->batch)),
              known = s->models.count;
    parallel_for(s->scene->options.threads, size, seek_earlier_model, s);
    for (const int* b = s->batch; b < s->batch + size; b++) {
      Candidate* candidate = &s->candidates[*b];
      const Arena mark = *scratch;
      seek_model(scratch, s, *b, known);
      arena_rewind(scratch, mark);
      if (candidate->model == NO_MODEL) {
        candidate->model = *b;
        candidate->pairing.pose = affine_identity();
        PUSH(scratch, s->models, *b);
      }
      PUSH(scratch, s->candidates[candidate->model].followers,
           (Witness){*b, candidate->pairing.pose});
    }
    s->batch += size;
  }
}

// ---- 2. The common shapes

static void build_shape(void* context, int index, Arena* scratch) {
  const Sorting* s = context;
  const int b = s->models.items[index];
  const Body* body = &s->scene->bodies[b];
  Candidate* model = &s->candidates[b];
  if (model->followers.count < 2) return;
  const char* name = group_name(s->arenas[b], s->scene, b);
  model->shape_pose = body->sharing.shape ? member_pose(body) : affine_identity();
  model->shape = body->sharing.shape ? body->sharing.shape
                 : model->is_settled
                     ? shape_of_body(s->arenas[b], body, name)
                     : pool_shape(s->arenas[b], scratch, s->scene, model->followers.items,
                                  imin(model->followers.count, kMostWitnesses), name);
  for (const Witness* w = model->followers.items;
       w < model->followers.items + model->followers.count; w++)
    s->candidates[w->body].pairing.pose = compose(w->pose, model->shape_pose);
}

// ---- 3. Taking them

static void try_shape(void* context, int b, Arena* scratch) {
  const Sorting* s = context;
  Candidate* c = &s->candidates[b];
  SharedShape* shape = c->model == NO_MODEL ? NULL : s->candidates[c->model].shape;
  c->has_taken = false;
  if (!shape || s->scene->bodies[b].sharing.shape) return;
  c->pairing.objection =
      !member_start(s->arenas[b], scratch, s->scene, b, shape, c->pairing.pose, &c->member)
          ? DEPARTURE_POINTS
      : c->is_settled ? DEPARTURE_NONE
                      : objection_to(scratch, s->scene, b, &c->member,
                                     object_of(s, b)->shape_group ? kDeclaredLenience : 1);
  c->has_taken = c->pairing.objection == DEPARTURE_NONE;
}

// Each was tried among its neighbours' own shapes. Two rigid ones could not be parted, so the less
// well seen goes without.
static void refuse_collisions(Arena* scratch, const Sorting* s) {
  for (int b = 0; b < s->scene->object_count; b++) {
    Candidate* c = &s->candidates[b];
    for (int other = 0; other < s->scene->object_count && c->has_taken && !c->is_settled; other++) {
      const Candidate* near = &s->candidates[other];
      if (other == b || !near->has_taken || s->looks[other].seen_area < s->looks[b].seen_area ||
          !bodies_collide(scratch, &c->member, &near->member))
        continue;
      c->has_taken = false;
      c->pairing.objection = DEPARTURE_OCCUPIED;
    }
  }
}

// A new object with the shape of an earlier one also starts from its density. Returns whether
// any object joined.
static bool form_group(const Sorting* s, int b) {
  const Candidate* model = &s->candidates[b];
  if (!model->shape) return false;
  const Witness *first = model->followers.items, *end = first + model->followers.count;
  const int before = model->shape->members.count;
  int count = before;
  for (const Witness* w = first; w < end; w++) count += s->candidates[w->body].has_taken;
  for (const Witness* w = first; w < end && count > 1; w++) {
    if (!s->candidates[w->body].has_taken) continue;
    Body* body = &s->scene->bodies[w->body];
    *body = s->candidates[w->body].member;
    PUSH(s->arenas[b], model->shape->members, w->body);
    if (w->body == b) continue;
    s->scene->first_shapes[w->body].is_loose = s->scene->first_shapes[b].is_loose;
    s->scene->first_shapes[w->body].invented =
        lesser(s->scene->first_shapes[w->body].invented, s->scene->first_shapes[b].invented);
    if (!previous_body(s->scene, b) || body->object->density > 0) continue;
    body->prior_density = s->scene->bodies[b].prior_density;
    body_reset_densities(body);
  }
  return count > imax(1, before);
}

static int group_size(const Body* body) {
  return body->sharing.shape ? body->sharing.shape->members.count : 1;
}

// The object with which a declared group's name stays: of those that share with the most others,
// the best seen.
static int name_bearer(const Sorting* s, int b) {
  int best = b;
  for (int other = 0; other < s->scene->object_count; other++) {
    if (!are_declared_alike(object_of(s, b), object_of(s, other))) continue;
    const int lead = group_size(&s->scene->bodies[other]) - group_size(&s->scene->bodies[best]);
    const double more = s->looks[other].seen_area - s->looks[best].seen_area;
    if (lead > 0 || (lead == 0 && (more > 0 || (more == 0 && other < best)))) best = other;
  }
  return best;
}

// The objection that parted an object from its declared group: its own, or else another member's.
static Departure cause_of_parting(const Sorting* s, int b) {
  for (int i = 0; i < s->scene->object_count; i++) {
    const int other = (b + i) % s->scene->object_count;
    if (are_declared_alike(object_of(s, b), object_of(s, other)) &&
        s->candidates[other].pairing.objection != DEPARTURE_NONE)
      return s->candidates[other].pairing.objection;
  }
  return previous_body(s->scene, b) ? DEPARTURE_EARLIER : DEPARTURE_SIZE;
}

// If a declared group has fallen apart, all but its largest part are told why.
static void note_partings(const Sorting* s) {
  for (int b = 0; b < s->scene->object_count; b++) {
    if (!object_of(s, b)->shape_group || !s->candidates[b].takes_part) continue;
    Sharing* sharing = &s->scene->bodies[b].sharing;
    const int bearer = name_bearer(s, b);
    if (bearer == b || (sharing->shape && sharing->shape == s->scene->bodies[bearer].sharing.shape))
      continue;
    sharing->left_group = object_of(s, b)->shape_group;
    if (sharing->departure == DEPARTURE_NONE) sharing->departure = cause_of_parting(s, b);
    if (sharing->shape && sharing->shape->members.items[0] == b)
      sharing->shape->name = group_name(s->arenas[b], s->scene, b);
  }
}

void share_shapes(Arena* scratch, Scene* scene, Arena** arenas) {
  const int count = scene->object_count, threads = scene->options.threads;
  Sorting s = {scene, arenas, NEW(scratch, Arena*, count), NEW(scratch, Look, count),
               .candidates = NEW(scratch, Candidate, count)};
  if (!mark_participants(&s)) return;
  for (int b = 0; b < count; b++) s.scratches[b] = arena_child(scratch);
  parallel_for(threads, count, take_look, &s);
  sort_objects(scratch, &s);
  parallel_for(threads, s.models.count, build_shape, &s);
  bool has_changed = true;
  for (int pass = 0; pass < kTakingPasses && has_changed; pass++) {
    parallel_for(threads, count, try_shape, &s);
    refuse_collisions(scratch, &s);
    has_changed = false;
    for (int i = 0; i < s.models.count; i++) has_changed |= form_group(&s, s.models.items[i]);
  }
  note_partings(&s);
}
