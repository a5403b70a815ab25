// The lengths in which the solver's constants are given, so that it treats a scene alike at any
// size and with any sensor.
#ifndef ATREST_SOLVER_UNITS_H_
#define ATREST_SOLVER_UNITS_H_

#include "scene/observation.h"
#include "solver/tuning.h"

/// In metres. The figures are for things on a table under a common depth camera.
typedef struct {
  double noise;      ///< how far a point may lie from the true model: about 1.5 mm
  double detail;     ///< the finest feature of a body's shape: the noise, or less for a small body
  double clearance;  ///< the gap that is left between hulls that carry load: 0.12 mm
} Units;

static inline Units scene_units(const Observation* observation) {
  return (Units){observation->noise, observation->noise,
                 lesser(kMostClearance, kClearanceShare * observation->radius)};
}

/// The least Observation.radius that gives this clearance.
static inline double radius_for_clearance(double clearance) {
  return clearance / kClearanceShare;
}

static inline Units body_units(Units scene, double radius) {
  scene.detail = lesser(scene.noise, kDetailShare * radius);
  return scene;
}

#endif  // ATREST_SOLVER_UNITS_H_
