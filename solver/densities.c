// The limits within which balance may change the densities of a body's hulls.
#include "solver/body.h"
#include "solver/tuning.h"

void body_reset_densities(Body* body) {
  for (int h = 0; h < body->hull_count && !body->is_frozen; h++)
    body->densities[h] = body->prior_density;
}

void body_limit_densities(Body* body) {
  Moments solid = {0};
  for (int h = 0; h < body->hull_count; h++) solid = moments_add(solid, body->shares[h], 1);
  const MassProperties now = body_mass(body);

  // Blending with a uniform density of the same mass moves the centre straight to the centroid.
  double shift = distance(now.center, moments_center(solid)), reach = 0;
  for (int i = 0; i < body->vertex_count; i++)
    reach = greater(reach, distance(body->vertices[i], moments_center(solid)));
  if (shift > kFarthestCenter * reach) {
    double even = now.mass / solid.volume;
    for (int h = 0; h < body->hull_count; h++)
      body->densities[h] = even + (body->densities[h] - even) * kFarthestCenter * reach / shift;
  }
  if (body->object->mass <= 0) return;
  body->prior_density = body->object->mass / solid.volume;
  for (int h = 0; h < body->hull_count; h++) body->densities[h] *= body->object->mass / now.mass;
}
