#include "validation/quick_forward.h"

#include "simulator/convert.h"
#include "validation/cone_solver.h"

static Inertia* list_inertias(Arena* scratch, const mjModel* model, const mjData* data) {
  Inertia* bodies = NEW(scratch, Inertia, model->njnt);
  for (int j = 0; j < model->njnt; j++) {
    const int b = model->jnt_bodyid[j];
    bodies[j].mass = model->body_mass[b];
    for (int k = 0; k < 3; k++) {
      const mjtNum* frame = ROW(data->ximat, b, 9);
      const Vec3 axis = {frame[k], frame[3 + k], frame[6 + k]};
      bodies[j].inertia =
          mat_add(bodies[j].inertia, outer(scale(axis, ROW(model->body_inertia, b, 3)[k]), axis));
    }
  }
  return bodies;
}

// `offsets` has a number for each row of the constraints.
static Cone cone_of(const mjModel* model, const mjData* data, const mjContact* contact,
                    const mjtNum* offsets) {
  const double friction = contact->friction[0];
  const mjtNum *offset = offsets + contact->efc_address,
               *softness = data->efc_R + contact->efc_address;
  Cone cone = {
      .frame = {load_vec(contact->frame), scale(load_vec(contact->frame + 3), friction),
                scale(load_vec(contact->frame + 6), friction)},
      .offset = {offset[0], friction * offset[1], friction * offset[2]},
      .softness = {softness[0], square(friction) * softness[1], square(friction) * softness[2]},
      .mass = INFINITY};
  for (int side = 0; side < 2; side++) {
    const int b = model->geom_bodyid[contact->geom[side]], joint = model->body_jntadr[b];
    cone.levers[side] = lever_to(
        joint, sub(load_vec(contact->pos), load_vec(ROW(data->xipos, b, 3))), 1, side ? 1 : -1);
    if (joint >= 0) cone.mass = lesser(cone.mass, model->body_mass[b]);
  }
  return cone;
}

static bool find_forces(Arena* scratch, const mjModel* model, mjData* data) {
  mjtNum* offsets = NEW_UNSET(scratch, mjtNum, data->nefc);
  mj_mulJacVec(model, data, offsets, data->qacc_smooth);
  mju_subFrom(offsets, data->efc_aref, data->nefc);
  const mjContact* end = data->contact + data->ncon;
  Cone* cones = NEW_UNSET(scratch, Cone, data->ncon);
  int count = 0;
  for (const mjContact* contact = data->contact; contact < end; contact++)
    if (contact->efc_address >= 0) cones[count++] = cone_of(model, data, contact, offsets);
  if (!cones_solve(scratch, list_inertias(scratch, model, data), (int)model->njnt, cones, count))
    return false;
  for (const mjContact* contact = data->contact; contact < end; contact++) {
    if (contact->efc_address < 0) continue;
    const Vec3 force = cones++->force;
    store_vec(data->efc_force + contact->efc_address,
              vec3(force.x, contact->friction[0] * force.y, contact->friction[0] * force.z));
  }
  return true;
}

void quick_forward(Arena* scratch, const mjModel* model, mjData* data) {
  const Arena mark = *scratch;
  mj_fwdPosition(model, data);
  mj_fwdVelocity(model, data);
  mj_fwdActuation(model, data);
  mj_fwdAcceleration(model, data);
  if (data->nefc > 0 && find_forces(scratch, model, data)) {
    mj_mulJacTVec(model, data, data->qfrc_constraint, data->efc_force);
    mj_solveM(model, data, data->qacc, data->qfrc_constraint, 1);
    mju_addTo(data->qacc, data->qacc_smooth, (int)model->nv);
  } else {
    mj_fwdConstraint(model, data);
  }
  arena_rewind(scratch, mark);
}
