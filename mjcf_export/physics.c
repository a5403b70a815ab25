#include "mjcf_export/physics.h"

// MuJoCo's, in m/s². What is left at its default, as the step always is, does not override a model
// that includes ours.
static const double kDefaultGravity = 9.81;
// With the elliptic cone, friction this much stiffer than the normal stops most creep. Larger
// ratios slow big piles badly.
static const double kImpedanceRatio = 10;

// The shortest time constant that the step allows, in seconds; overdamped, so stacks do not sway.
static const double kContactTime = 0.004;
static const double kContactDamping = 5;
// Nearly rigid, since soft friction creeps on slopes, but only from this depth on, in metres. A
// light contact then stays closed and takes little friction; a rigid one opens and shuts, and the
// body walks.
static const double kFirstImpedance = 0.5, kImpedance = 0.9999, kImpedanceWidth = 2e-6;
// MuJoCo averages the impedances of two geoms, and then caps the mean at 0.9999. With this value
// the mean reaches the cap whatever the other geom has. At the mean of kImpedance and MuJoCo's
// default, objects sink 0.4 mm into a host's table, come off their feet, and creep. `priority`
// would hide the table's friction, and MuJoCo 4.1 has no `solmix` on geoms.
static const double kDominantImpedance = 2;

// MuJoCo's arena, in bytes: its own default, plus room for each contact with its constraint rows,
// plus a few dense matrices over the degrees of freedom.
static const double kBaseMemory = 16 << 20;
static const double kContactMemory = 8 << 10;
static const double kMatrixCount = 4;
// Users stir the scene, so allow this many contacts for each geom and each contact at rest.
static const double kContactsEach = 4;

// A safe step is for a drop from this height, in metres, and moves a body this share of a hull's
// thickness: past the middle, the contact pushes it out of the far side.
static const double kDropHeight = 0.1;
static const double kSafeShare = 0.5;

static double arena_megabytes(const SceneParts* scene) {
  double sources = scene->estimate->contact_count;
  for (int b = 0; b < scene->estimate->object_count; b++) sources += scene->bodies[b].part_count;
  double matrix = sizeof(double) * square(6.0 * scene->estimate->object_count);
  double bytes = kBaseMemory + kContactMemory * kContactsEach * sources + kMatrixCount * matrix;
  return ceil(bytes / (1 << 20));
}

void physics_write_options(Text* xml, const SceneParts* scene) {
  text_format(xml, "  <option impratio=\"%g\" cone=\"elliptic\"", kImpedanceRatio);
  if (scene->estimate->gravity != kDefaultGravity)
    text_format(xml, " gravity=\"0 0 %.9g\"", -scene->estimate->gravity);
  text_format(xml, "/>\n\n  <size memory=\"%.0fM\"/>\n\n", arena_megabytes(scene));
}

void physics_write_contact(Text* xml) {
  text_format(xml, " solref=\"%g %g\" solimp=\"%g %g %g\"", kContactTime, kContactDamping,
              kFirstImpedance, kImpedance, kImpedanceWidth);
}

void physics_write_table_contact(Text* xml) {
  text_format(xml, " solimp=\"%g %g\"", kDominantImpedance, kDominantImpedance);
}

double physics_safe_step(double thickness, double gravity) {
  return kSafeShare * thickness / sqrt(2 * gravity * kDropHeight);
}
