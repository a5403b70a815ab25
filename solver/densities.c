// The limits within which balance may change the densities of a body's hulls.
#include "solver/densities.h"

#include "solver/tuning.h"

void body_reset_densities(Body* body) {
  for (int h = 0; h < body->hull_count && !body->is_frozen; h++)
    body->densities[h] = body->prior_density;
}

void body_set_prior_density(Body* body, double density) {
  body->prior_density = density;
  body_reset_densities(body);
}

static Moments solid_of(const Body* body) {
  Moments solid = {0};
  for (int h = 0; h < body->hull_count; h++) solid = moments_add(solid, body->shares[h], 1);
  return solid;
}

Vec3 body_centroid(const Body* body) {
  return moments_center(solid_of(body));
}

void body_set_mass(Body* body, double mass) {
  // Each pass leaves less for the limits to undo. The last word is the mass's.
  enum { PASSES = 12 };
  for (int pass = 0; pass < PASSES; pass++) {
    double now = 0;
    for (int h = 0; h < body->hull_count; h++) {
      body->densities[h] = clamp(body->densities[h], kLeastDensity * body->prior_density,
                                 kMostDensity * body->prior_density);
      now += body->densities[h] * body->shares[h].volume;
    }
    for (int h = 0; h < body->hull_count && now > 0; h++) body->densities[h] *= mass / now;
  }
}

void body_limit_densities(Body* body) {
  const Moments solid = solid_of(body);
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
