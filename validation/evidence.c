#include "validation/evidence.h"

#include "simulator/convert.h"
#include "validation/geoms.h"

// A body has left its place once it has gone this many drift limits.
static const double kClearlyLeft = 3;
// Contacts hold a body once they carry this share of its weight.
static const double kHeldShare = 0.05;
// A force presses down, and does not push aside, if this share of it points downward.
static const double kDownward = 0.5;

// How far the point of a geom that is now at `point` has come since the start.
static Vec3 travel(const Run* run, int geom, Vec3 point) {
  if (geom < 0) return vec3(0, 0, 0);
  Affine now = geom_pose(run->data, geom);
  Vec3 local = mat_apply_transposed(now.linear, sub(point, now.offset));
  return sub(point, transform(geom_pose(run->tested->start, geom), local));
}

static int slot_of(const TestedModel* tested, int geom) {
  return geom < 0 ? -1 : tested->slots[tested->model.geom_bodyid[geom]];
}

// Adds a contact to the evidence of the body on one `side` of it. `force` is in the contact's
// frame.
static void add_contact(const Run* run, const mjContact* contact, int side, const mjtNum* force,
                        Evidence* all) {
  const TestedModel* tested = run->tested;
  const int own = contact->geom[side], other = contact->geom[1 - side], sign = side ? 1 : -1;
  const int slot = slot_of(tested, own), other_slot = slot_of(tested, other);
  if (slot < 0 || slot == other_slot) return;
  Evidence* evidence = &all[slot];
  ContactSample* now = &evidence->now;
  const Vec3 point = load_vec(contact->pos), carried = travel(run, other, point);
  if (-contact->dist > now->overlap.depth)
    now->overlap =
        (Overlap){-contact->dist, own, other, norm(carried) > tested->options.drift_limit};

  mjtNum in_world[3];
  mju_mulMatTVec3(in_world, contact->frame, force);
  if (other >= 0)
    evidence->lift[run->model.geom_bodyid[other]] += sign * dot(load_vec(in_world), tested->up);

  // A free body that lies on this one only follows it, so it says nothing of why this one moves.
  const Vec3 push = scale(load_vec(contact->frame), sign);
  if (evidence->has_left || (other_slot >= 0 && dot(push, tested->up) < -kDownward)) return;
  const Vec3 relative = sub(travel(run, own, point), carried);
  const double load = force[0];
  now->sums.load += load;
  now->sums.slip += load * norm(reject(relative, push));
  now->sums.sink -= load * dot(relative, push);
  now->sums.carried += load * norm(carried);
  if (load > now->carrier_force) {
    now->carrier_force = load;
    now->sums.carrier = other;
  }
  if (load * norm(carried) > now->mover_work) {
    now->mover_work = load * norm(carried);
    now->sums.mover = other;
  }
}

void evidence_read_contacts(const Run* run, Evidence* evidence) {
  for (int i = 0; i < run->tested->body_count; i++) evidence[i].now = (ContactSample){0};
  for (int i = 0; i < run->data->ncon; i++) {
    mjtNum force[6];
    mj_contactForce(&run->model, run->data, i, force);
    for (int side = 0; side < 2; side++)
      add_contact(run, &run->data->contact[i], side, force, evidence);
  }
}

void evidence_update(const Run* run, const FreeBody* body, const Sample* sample, Motion motion,
                     double speed, Evidence* evidence) {
  const ValidateOptions* options = &run->tested->options;
  const double energy = motion.kinetic_energy + motion.potential_energy;
  if (run->updates == 0) {
    evidence->first = evidence->now.overlap;
    evidence->first_speed = speed;
    evidence->first_energy = energy;
    evidence->sank_at = evidence->left_at = NAN;
  }

  // When it passed each limit.
  if (evidence->now.overlap.depth > evidence->deepest.depth)
    evidence->deepest = evidence->now.overlap;
  if (isnan(evidence->sank_at) && sample->penetration > options->penetration_limit)
    evidence->sank_at = sample->time;
  if (isnan(evidence->left_at) && sample->drift > options->drift_limit)
    evidence->left_at = sample->time;
  if (evidence->has_left) return;

  // How its contacts have moved, or how far it has fallen without any.
  const double weight = body->mass * run->tested->gravity;
  ContactMotion contacts = evidence->now.sums;
  if (contacts.load > kHeldShare * weight) {
    contacts.slip /= contacts.load;
    contacts.sink /= contacts.load;
    contacts.carried /= contacts.load;
    evidence->contacts = contacts;
    evidence->drift = sample->drift;
    // It may have fallen and landed between two samples.
    if (!evidence->was_held)
      evidence->free_fall = greater(evidence->free_fall, contacts.sink - sample->penetration);
    evidence->was_held = true;
  } else if (!evidence->was_held) {
    evidence->free_fall = greater(evidence->free_fall, sample->drift - sample->penetration);
    evidence->unheld = evidence->now.overlap;
  }

  // Whether it hops or shakes.
  evidence->rise = greater(evidence->rise, (energy - evidence->first_energy) / weight);
  if (norm(motion.velocity) > options->stop_speed) {
    evidence->reversals += dot(motion.velocity, evidence->heading) < 0;
    evidence->heading = motion.velocity;
  }
  evidence->has_left = sample->drift > kClearlyLeft * options->drift_limit;
}
