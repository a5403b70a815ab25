// What the sensor measures at one instant.
#ifndef ATREST_SENSOR_READING_H_
#define ATREST_SENSOR_READING_H_

#include <mujoco/mujoco.h>

#include "geometry/vec.h"

/// Of a body together with the bodies that are welded below it. Vectors are in the world's axes.
typedef struct {
  double drift;        ///< m; the farthest that a vertex is from its place at qpos0
  double rotation;     ///< radians from its orientation at qpos0
  double energy;       ///< J; kinetic
  double speed;        ///< m/s; the root mean square over its mass
  double penetration;  ///< m; the depth of its deepest contact
  Vec3 force;          ///< net, in weights
  Vec3 torque;         ///< net, about the centre of mass, in weights times the radius of gyration
} Reading;

/// `data` holds the results of mj_forward and mj_rnePostConstraint.
Reading reading_take(const mjModel* model, const mjData* data, int body);

#endif  // ATREST_SENSOR_READING_H_
