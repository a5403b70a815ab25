#include "validation/near_pairs.h"

#include "simulator/convert.h"
#include "validation/bounds.h"

// MuJoCo's distances are exact to its `ccd_tolerance`. This many of those are taken off each.
static const double kDoubt = 4;
// A wider gap than this, in metres, is not measured more closely.
static const double kWideGap = 2e-3;
// A pair that is in doubt stays listed for this many steps, or while it has a contact, before it is
// measured again. Measuring costs more than MuJoCo's own test.
enum { LISTED_STEPS = 8 };

typedef struct {
  int geom[2];
  double due;        // the sum of its bodies' travels up to which it cannot touch
  int listed_until;  // a step
} GeomPair;

typedef struct {
  int body[2];
  double due;            // the least of its pairs'
  LIST(GeomPair) pairs;  // empty while the bodies' spheres have been apart
} BodyPair;

typedef struct {
  Affine pose;
  Vec3 center;    // in its own frame
  double radius;  // of all its geoms, about `center`
  double travel;  // at least the length of the path of any of its points
} Tracked;

struct NearPairs {
  Arena* arena;
  mjModel* model;
  const int* geom_masks;
  Tracked* bodies;
  LIST(BodyPair) body_pairs;
  LIST(GeomPair*) listed;
  int room, step;  // the model's tables have room for so many pairs
};

static Tracked track(const NearPairs* near, int body) {
  const mjModel* model = near->model;
  Tracked tracked = {.center = load_vec(ROW(model->body_ipos, body, 3))};
  for (int k = 0; k < model->body_geomnum[body]; k++) {
    const int g = model->body_geomadr[body] + k;
    if (!near->geom_masks[g]) continue;
    tracked.radius =
        greater(tracked.radius, distance(load_vec(ROW(model->geom_pos, g, 3)), tracked.center) +
                                    model->geom_rbound[g]);
  }
  return tracked;
}

NearPairs* near_pairs_create(Arena* arena, mjModel* model) {
  NearPairs* near = NEW(arena, NearPairs, 1);
  *near =
      (NearPairs){arena, model, model->geom_contype, .bodies = NEW(arena, Tracked, model->nbody)};
  for (int b = 0; b < model->nbody; b++) {
    near->bodies[b] = track(near, b);
    for (int a = 0; a < b; a++) {
      if (model->body_weldid[a] != model->body_weldid[b])
        PUSH(arena, near->body_pairs, (BodyPair){.body = {a, b}});
    }
  }
  model->geom_contype = model->geom_conaffinity = NEW(arena, int, model->ngeom);
  model->body_contype = model->body_conaffinity = NEW(arena, int, model->nbody);
  return near;
}

static void follow(Tracked* body, Affine pose, bool is_first) {
  const Mat3 turn = mat_add(pose.linear, mat_scale(body->pose.linear, -1));
  // For two rotations, this is the farthest that they take any unit vector apart.
  const double chord = sqrt((norm2(turn.x) + norm2(turn.y) + norm2(turn.z)) / 2);
  const double shift = distance(transform(pose, body->center), transform(body->pose, body->center));
  if (!is_first) body->travel += shift + chord * body->radius;
  body->pose = pose;
}

static void list_geom_pairs(const NearPairs* near, BodyPair* both) {
  const int *first = near->model->body_geomadr, *count = near->model->body_geomnum;
  for (int a = first[both->body[0]]; a < first[both->body[0]] + count[both->body[0]]; a++) {
    for (int b = first[both->body[1]]; b < first[both->body[1]] + count[both->body[1]]; b++) {
      if (near->geom_masks[a] && near->geom_masks[b])
        PUSH(near->arena, both->pairs, (GeomPair){.geom = {a, b}, .due = -1});
    }
  }
}

static double least_gap(const NearPairs* near, mjData* data, const int geom[2]) {
  const mjModel* model = near->model;
  const GeomBounds a = geom_bounds(model, data, geom[0]), b = geom_bounds(model, data, geom[1]);
  const double gap = bounds_gap(&a, &b, kWideGap);
  if (gap > kWideGap / 4) return gap;
  return mj_geomDistance(model, data, geom[0], geom[1], kWideGap, NULL) -
         kDoubt * model->opt.ccd_tolerance;
}

static void review(NearPairs* near, mjData* data, BodyPair* both) {
  const Tracked *a = &near->bodies[both->body[0]], *b = &near->bodies[both->body[1]];
  const double travel = a->travel + b->travel;
  if (travel < both->due) return;
  if (!both->pairs.count) {
    both->due = travel - a->radius - b->radius +
                distance(transform(a->pose, a->center), transform(b->pose, b->center));
    if (travel < both->due) return;
    list_geom_pairs(near, both);
  }
  both->due = INFINITY;
  for (GeomPair* pair = both->pairs.items; pair < both->pairs.items + both->pairs.count; pair++) {
    if (travel >= pair->due && near->step >= pair->listed_until) {
      pair->due = travel + least_gap(near, data, pair->geom);
      if (travel >= pair->due) pair->listed_until = near->step + LISTED_STEPS;
    }
    if (travel >= pair->due) PUSH(near->arena, near->listed, pair);
    both->due = lesser(both->due, pair->due);
  }
}

static void make_room(NearPairs* near) {
  mjModel* model = near->model;
  const int room = near->room = near->listed.capacity;
  model->pair_dim = NEW(near->arena, int, room);
  model->pair_geom1 = NEW(near->arena, int, room);
  model->pair_geom2 = NEW(near->arena, int, room);
  model->pair_signature = NEW(near->arena, int, room);
  model->pair_solref = NEW(near->arena, mjtNum, room * mjNREF);
  model->pair_solimp = NEW(near->arena, mjtNum, room * mjNIMP);
  model->pair_friction = NEW(near->arena, mjtNum, room * 5);
  model->pair_solreffriction = model->pair_margin = model->pair_gap = model->pair_adhesion =
      NEW(near->arena, mjtNum, room * mjNREF);
}

// With the parameters that MuJoCo gives a contact between geoms of equal priority and weight.
static void write_pair(mjModel* model, int p, int a, int b) {
  model->pair_geom1[p] = a;
  model->pair_geom2[p] = b;
  model->pair_signature[p] = (model->geom_bodyid[a] << 16) + model->geom_bodyid[b];
  model->pair_dim[p] = imax(model->geom_condim[a], model->geom_condim[b]);
  for (int k = 0; k < mjNREF; k++) {
    ROW(model->pair_solref, p, mjNREF)
    [k] = (ROW(model->geom_solref, a, mjNREF)[k] + ROW(model->geom_solref, b, mjNREF)[k]) / 2;
  }
  for (int k = 0; k < mjNIMP; k++) {
    ROW(model->pair_solimp, p, mjNIMP)
    [k] = (ROW(model->geom_solimp, a, mjNIMP)[k] + ROW(model->geom_solimp, b, mjNIMP)[k]) / 2;
  }
  static const int kKinds[5] = {0, 0, 1, 2, 2};  // sliding twice, spinning, and rolling twice
  for (int k = 0; k < 5; k++) {
    ROW(model->pair_friction, p, 5)
    [k] = greater(ROW(model->geom_friction, a, 3)[kKinds[k]],
                  ROW(model->geom_friction, b, 3)[kKinds[k]]);
  }
}

// The last step's contacts are in the order of its pairs.
static void keep_touching_pairs(const NearPairs* near, const mjData* data) {
  const mjContact *contact = data->contact, *end = contact + data->ncon;
  for (int p = 0; p < near->listed.count; p++) {
    GeomPair* pair = near->listed.items[p];
    for (; contact < end && imin(contact->geom[0], contact->geom[1]) == pair->geom[0] &&
           imax(contact->geom[0], contact->geom[1]) == pair->geom[1];
         contact++)
      pair->listed_until = near->step + LISTED_STEPS;
  }
}

void near_pairs_update(NearPairs* near, mjData* data) {
  mjModel* model = near->model;
  keep_touching_pairs(near, data);
  mj_kinematics(model, data);
  for (int b = 0; b < model->nbody; b++)
    follow(&near->bodies[b], body_pose(data, b), near->step == 0);
  near->listed.count = 0;
  for (int i = 0; i < near->body_pairs.count; i++) review(near, data, &near->body_pairs.items[i]);
  if (near->listed.count > near->room) make_room(near);
  model->npair = near->listed.count;
  for (int p = 0; p < near->listed.count; p++)
    write_pair(model, p, near->listed.items[p]->geom[0], near->listed.items[p]->geom[1]);
  near->step++;
}
