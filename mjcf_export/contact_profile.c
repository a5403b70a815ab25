#include "mjcf_export/contact_profile.h"

// The depth of a contact under load, in clearances: 2 µm for things on a table.
static const double kLoadedDepth = 1.0 / 60;

ContactProfile contact_profile_mujoco(bool on_hosts_table) {
  return (ContactProfile){
      .has_feet = true,
      // MuJoCo misses a contact at a distance of exactly zero. If feet start deeper than they lie
      // under load, a pile starts wedged, which costs MuJoCo's solver many iterations.
      .press = kLoadedDepth,
      // MuJoCo splits a flat face whose normal is near the mesh's z axis. This turn keeps the axes
      // and the diagonals of the body's frame away from it.
      .hull_turn = {0.61, 0.23, 0.37},
      // Friction this much stiffer than the normal stops most creep. Larger ratios slow big piles.
      .impedance_ratio = 10,
      // The shortest time constant that the step allows; overdamped, so that stacks do not sway.
      .solref = {0.004, 5},
      // Nearly rigid under load, since soft friction creeps on slopes. A light contact is softer,
      // so it stays closed and takes little friction; a rigid one opens and shuts, and the body
      // walks.
      .solimp = {0.5, 0.9999, kLoadedDepth},
      .on_hosts_table = on_hosts_table,
      // MuJoCo averages the impedances of two geoms, and then caps the mean at 0.9999. With this
      // value the mean reaches the cap whatever the table has. At the mean of 0.9999 and MuJoCo's
      // default, objects sink 0.4 mm into the table, come off their feet, and creep. `priority`
      // would hide the table's friction, and MuJoCo 4.1 has no `solmix` on geoms.
      .table_impedance = 2};
}

// The geoms are those of firm contacts, so a stored model takes either settings.
ContactProfile contact_profile_soft(bool on_hosts_table) {
  ContactProfile profile = contact_profile_mujoco(on_hosts_table);
  profile.is_soft = true;
  // Creep falls in proportion. The contacts are soft enough for the solver to bear this ratio.
  profile.impedance_ratio = 100;
  // The shortest time constant that a step of 5 ms allows. A shorter one makes a sliding body hop.
  profile.solref[0] = 0.01;
  profile.solref[1] = 2;
  // A contact that starts this weak, and stiffens over about the depth at which it rests, stays
  // closed while it slides. Above a full impedance of 0.98, five iterations no longer solve a pile
  // that has been nudged, and it explodes.
  profile.solimp[0] = 0.1;
  profile.solimp[1] = 0.975;
  profile.least_width = 50e-6;
  // The mean of this and MuJoCo's default is 0.95 at first touch, and then our full impedance.
  profile.table_impedance = 1;
  return profile;
}

ContactProfile contact_profile_light(ContactProfile profile) {
  profile.is_light = true;
  // The finest that single precision reaches. At rest, the solver then often needs no iteration.
  profile.tolerance = 1e-6;
  return profile;
}

ContactProfile contact_profile_for(const Model* model, ContactProfile profile) {
  if (!profile.is_light) return profile;
  profile.is_light = false;
  for (const ModelBody* body = model->bodies; body < model->bodies + model->object_count; body++)
    if (body->geoms[body->geom_count - 1].is_foot) return profile;
  // In MJX, the elliptic cone makes boxes walk, and with firm contacts it gives NaN. Whatever would
  // creep without that cone fails the test, and so gets feet.
  profile.impedance_ratio = 0;
  // MJX's contacts between two faces come and go over the first few micrometres.
  profile.solimp[2] = greater(profile.solimp[2], 1.0 / 5);
  return profile;
}
