#include "mjcf_export/compliance.h"

// A body that stands on one point sinks by this many clearances. At twice that, a deep pile sinks
// by over 2 mm in PyBullet.
static const double kSinking = 2;

// Critically damped. A light body gets the spring of an average one, since it may carry such.
Compliance soft_compliance(const Model* model, int body) {
  double total = 0;
  int count = 0;
  for (int b = 0; b < model->object_count; b++) {
    if (model->bodies[b].is_static) continue;
    total += model->bodies[b].mass.mass;
    count++;
  }
  const double mass = greater(model->bodies[body].mass.mass, total / count),
               stiffness = mass * model->gravity / (kSinking * model->clearance);
  return (Compliance){stiffness, 2 * sqrt(stiffness * mass)};
}
