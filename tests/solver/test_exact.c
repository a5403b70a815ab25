// Seating a shape that is known exactly, and so is rigid.
#include "bodies.h"
#include "solver/seating/seating.h"

// Seats a tall box whose underside has a ridge of this height below its centre, and returns how
// far a vertex has left the rigid shape.
static double deformation_in_seating(Sandbox* box, double ridge) {
  Vec3 corners[10] = {{0, -0.04, 0}, {0, 0.04, 0}};
  for (int k = 0; k < 8; k++)
    corners[2 + k] = vec3(k & 1 ? 0.02 : -0.02, k & 2 ? 0.04 : -0.04, k & 4 ? 0.17 : ridge);
  Hull hull;
  assert_true(hull_build(box->arena, corners, 10, &hull));
  Scene scene = scene_create(box->arena, vec3(0, 0, 1), 0.8);
  scene_add(box->arena, &scene, &hull, 1)->is_exact = true;
  Body* body = scene.bodies;
  body->strain = kExactStrainSigma;
  body->stiffness = kExactStiffness;
  const double mass = body_mass(body).mass;

  Seating seating = seating_create(box->arena, scene.body_count);
  assert_succeeds(box, seat(arena_child(box->arena), &scene, &seating, false, &box->error));
  assert_true(seating.tilted_residuals[0] < kSeatedResidual);
  assert_near(body_mass(body).mass / mass, 1, 0.01);
  double largest = 0;
  for (int i = 0; i < body->vertex_count; i++)
    largest = greater(largest, distance(body->vertices[i], transform(body->map, body->rest[i])));
  return largest;
}

static void test_a_flat_underside_stays_rigid(void** state) {
  assert_true(deformation_in_seating(*state, 0) < 1e-6);
}

static void test_a_shallow_ridge_yields_by_less_than_its_height(void** state) {
  const double deformation = deformation_in_seating(*state, 0.5e-3);
  assert_true(deformation > 0.05e-3 && deformation < 0.5e-3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_flat_underside_stays_rigid),
      SANDBOXED(test_a_shallow_ridge_yields_by_less_than_its_height),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
