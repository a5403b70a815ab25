// Small models, sound and broken, and their validation.
#ifndef ATREST_TESTS_VALIDATION_MODELS_H_
#define ATREST_TESTS_VALIDATION_MODELS_H_

#include "harness/sandbox.h"
#include "validation/results.h"

#define FLOOR "<geom name='floor' type='plane' size='0 0 1'/>"
#define TABLE "<geom name='table' type='box' size='0.3 0.3 0.02' pos='0 0 -0.02'/>"

#define FREE(name, body, geom) "<body name='" name "' " body "><freejoint/><geom " geom "/></body>"
/// 10 cm wide.
#define CUBE(name, pos, geom) FREE(name, "pos='" pos "'", "type='box' size='0.05 0.05 0.05' " geom)
#define MODEL(head, world) "<mujoco>" head "<worldbody>" world "</worldbody></mujoco>"

static inline ValidateOptions options_for(unsigned suites, double seconds) {
  ValidateOptions options = validate_default_options();
  options.suites = suites;
  options.seconds = seconds;
  options.threads = 1;
  return options;
}

/// Writes the model to model.xml, and validates that.
static inline const Validation* validate_xml(Sandbox* box, const char* xml,
                                             ValidateOptions options) {
  const Validation* validation = NULL;
  write_text("model.xml", xml);
  assert_succeeds(box, validate_file(box->arena, "model.xml", options, &validation, &box->error));
  return validation;
}

#endif  // ATREST_TESTS_VALIDATION_MODELS_H_
