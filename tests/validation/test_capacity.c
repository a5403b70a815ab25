#include "models.h"
#include "simulator/simulator.h"
#include "validation/settle.h"

static Capacity capacity_of_model(Sandbox* box, const char* xml) {
  mjSpec* spec = own_spec(
      box->arena, mj_parseXMLString(xml, NULL, box->error.message, sizeof box->error.message));
  assert_succeeds(box, spec);
  const mjModel* model = own_model(box->arena, mj_compile(spec, NULL));
  TestedModel tested;
  assert_succeeds(box, tested_model_create(box->arena, model, validate_default_options(), &tested,
                                           &box->error));
  Counts most = {0};
  SettlePlan plan = settle_plan(&tested, 0.2);
  plan.most = &most;
  (void)settle_under(box->arena, &tested, plan, CONDITION_PLAIN | CONDITION_DEFAULT_OPTIONS);
  return capacity_of_parts(box->arena, &(CountedPart){&tested, most}, 1);
}

#define BALL(x, z, geom) FREE("ball" x, "pos='" x " 0 " z "'", "size='0.05' " geom)

// The last ball lands only after the start, and the locked joint adds a row of its own.
static void test_rows_follow_each_contacts_dimension_in_both_cones(void** state) {
  const Capacity capacity = capacity_of_model(
      *state, MODEL("<option cone='elliptic'/><equality><joint joint1='locked'/></equality>",
                    FLOOR BALL("0", "0.049", "") BALL("1", "0.049", "condim='4'")
                        BALL("2", "0.1", "condim='6'") "<body pos='0 0 1'><joint name='locked'/>"
                                                       "<geom size='0.1'/></body>"));
  assert_int_equal(capacity.most.contacts, 3);
  assert_int_equal(capacity.most.elliptic_rows, 3 + 4 + 6 + 1);
  assert_int_equal(capacity.most.pyramidal_rows, 4 + 6 + 10 + 1);
  assert_int_equal(capacity.pairs, 2);
  assert_true(capacity.nconmax > 2 * 3 && capacity.njmax > 2 * 21);
}

// The cubes' spheres meet, but their boxes do not. The two balls are 4 mm apart on a diagonal, so
// their boxes meet, but not their spheres. The ghost collides with nothing.
static void test_a_pair_needs_both_its_spheres_and_its_boxes_to_meet(void** state) {
  const Capacity capacity = capacity_of_model(
      *state, MODEL("", TABLE CUBE("a", "0 0 0.0499", "") CUBE("b", "0.11 0 0.0499", "")
                            CUBE("ghost", "0 0 0.05", "contype='0' conaffinity='0'")
                                BALL("1", "0", "") BALL("1.074", "0.074", "")));
  assert_int_equal(capacity.pairs, 2);
}

// Each of the 36 pairs of bars has boxes that meet, yet none touches.
static void test_near_pairs_need_room_although_they_do_not_touch(void** state) {
  const Capacity capacity = capacity_of_model(
      *state,
      MODEL("<option gravity='0 0 0'/>",
            "<replicate count='6' offset='0 0 1e-4'><geom type='cylinder' size='.05 .5'/>"
            "</replicate><body pos='.08 .08 0'><freejoint/><replicate count='6' offset='0 0 1e-4'>"
            "<geom type='cylinder' size='.05 .5'/></replicate></body>"));
  assert_int_equal(capacity.most.contacts, 0);
  assert_int_equal(capacity.pairs, 36);
  assert_true(capacity.nconmax > 36);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_rows_follow_each_contacts_dimension_in_both_cones),
      SANDBOXED(test_a_pair_needs_both_its_spheres_and_its_boxes_to_meet),
      SANDBOXED(test_near_pairs_need_room_although_they_do_not_touch)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
