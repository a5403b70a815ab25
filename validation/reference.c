// The reference experiments: cubes whose behaviour is known, as a check of the simulator itself.
#include "validation/load.h"
#include "validation/suites.h"

// Takes the table's half sizes and friction, then the cube's place and friction.
#define CUBE_ON_TABLE                                                        \
  "<mujoco><default><geom type='box' solref='0.01 1'/></default><worldbody>" \
  "<geom name='table' size='%s' pos='0 0 0.70' friction='%g'/>"              \
  "<body name='cube' pos='%s'><freejoint/>"                                  \
  "<geom size='0.04 0.04 0.04' density='500' friction='%g'/></body></worldbody></mujoco>"

enum { N1, N2, N3, N4, DROP_CASES };
// By the cube's friction, 0.1 or 0.8, and the table's, 0.5 or 0.3.
enum { SLICK, GRIPPY, SLICK_ON_SMOOTH, GRIPPY_ON_SMOOTH, SLIDE_CASES };

typedef struct {
  const char *name, *xml;
  double dt;
  int substeps;
} Setup;

static bool run_case(Arena* arena, Validation* validation, Suite suite, Setup setup, int index,
                     Error* error) {
  SuiteResult* result = &validation->suites[suite];
  ValidateOptions options = validation->options;
  options.dt = setup.dt;
  options.substeps = setup.substeps;
  Loaded loaded;
  TestedModel tested;
  double fraction = (double)index / result->cases.count;
  if (!progress_report(options.progress, suite_name(suite), fraction, error) ||
      !load_text(arena, &(ModelText){.xml = setup.xml}, &loaded, error) ||
      !tested_model_create(arena, loaded.model, options, &tested, error))
    return false;
  Experiment experiment = {.tested = &tested, .seconds = result->seconds, .in_place = true};
  Case* row = &result->cases.items[index];
  (suite == SUITE_DROP ? drop_body : slide_body)(arena, arena, experiment, row);
  row->check.name = setup.name;
  return true;
}

// A relation between two cases applies only if both passed.
static void expect(Arena* arena, SuiteResult* suite, int a, int b, const char* name, bool holds,
                   const char* detail) {
  Check check =
      holds ? check_passed(name, detail) : check_failed(name, CAUSE_UNEXPECTED, NAN, detail);
  if (suite->cases.items[a].check.status != STATUS_PASS ||
      suite->cases.items[b].check.status != STATUS_PASS)
    check = check_skipped(name, "one of its two cases failed");
  PUSH(arena, suite->gates, check);
  if (check.status == STATUS_FAIL) suite_add_failure(arena, suite, check);
}

static void expect_shallower(Arena* arena, SuiteResult* suite, int coarse, int fine,
                             const char* name) {
  double before = suite->cases.items[coarse].figures.drop.penetration_proxy;
  double after = suite->cases.items[fine].figures.drop.penetration_proxy;
  expect(arena, suite, coarse, fine, name, after < before,
         arena_format(arena, "%.1f mm against %.1f mm", 1000 * after, 1000 * before));
}

// `coarse` is sampled at every second time of `fine`.
static double largest_difference(const Case* fine, const Case* coarse) {
  double largest = 0;
  for (int i = 0; i < imin(coarse->sample_count, fine->sample_count / 2); i++) {
    const Sample *a = &fine->samples[2 * i + 1], *b = &coarse->samples[i];
    largest = greater(largest, fabs(a->height - b->height));
    largest = greater(largest, fabs(a->vertical_speed - b->vertical_speed));
  }
  return largest;
}

static void conclude(Arena* arena, SuiteResult* suite) {
  suite_conclude(arena, suite);
  int held = 0;
  for (int i = 0; i < suite->gates.count; i++) held += suite->gates.items[i].status == STATUS_PASS;
  suite->note = arena_format(arena, "%d of %d expected relations hold", held, suite->gates.count);
}

bool reference_drop(Arena* arena, Validation* validation, Error* error) {
  SuiteResult* suite = &validation->suites[SUITE_DROP];
  const char* xml = arena_format(arena, CUBE_ON_TABLE, "0.45 0.3 0.025", 0.8, "0 0 1.0", 0.5);
  const Setup setups[DROP_CASES] = {
      {"N1", xml, 0.01, 1}, {"N2", xml, 0.01, 2}, {"N3", xml, 0.02, 1}, {"N4", xml, 0.02, 2}};
  suite->cases = cases_create(arena, DROP_CASES);
  for (int i = 0; i < DROP_CASES; i++)
    if (!run_case(arena, validation, SUITE_DROP, setups[i], i, error)) return false;
  expect_shallower(arena, suite, N1, N2, "N2 goes less deep than N1");
  expect_shallower(arena, suite, N3, N4, "N4 goes less deep than N3");
  double difference = largest_difference(&suite->cases.items[N1], &suite->cases.items[N4]);
  expect(arena, suite, N1, N4, "N1 equals N4 at common times", difference <= kAgreementTolerance,
         arena_format(arena, "height and speed differ by %g at most; the tolerance is %g",
                      difference, kAgreementTolerance));
  conclude(arena, suite);
  return true;
}

static void expect_distance(Arena* arena, SuiteResult* suite, int a, int b, bool equal,
                            const char* name) {
  double first = suite->cases.items[a].figures.slide.stop_distance;
  double second = suite->cases.items[b].figures.slide.stop_distance;
  expect(arena, suite, a, b, name,
         equal ? fabs(first - second) <= kAgreementTolerance : first > second,
         arena_format(arena, "%.1f mm against %.1f mm", 1000 * first, 1000 * second));
}

bool reference_slide(Arena* arena, Validation* validation, Error* error) {
  SuiteResult* suite = &validation->suites[SUITE_SLIDE];
  suite->cases = cases_create(arena, SLIDE_CASES);
  for (int i = 0; i < SLIDE_CASES; i++) {
    double cube = i == SLICK || i == SLICK_ON_SMOOTH ? 0.1 : 0.8;
    double table = i < SLICK_ON_SMOOTH ? 0.5 : 0.3;
    Setup setup = {arena_format(arena, "cube %g, table %g", cube, table),
                   arena_format(arena, CUBE_ON_TABLE, "1 0.3 0.025", table, "-0.8 0 0.765", cube),
                   0.01, 2};
    if (!run_case(arena, validation, SUITE_SLIDE, setup, i, error)) return false;
  }
  expect_distance(arena, suite, SLICK, GRIPPY, false, "cube 0.1 goes farther than cube 0.8");
  expect_distance(arena, suite, SLICK_ON_SMOOTH, SLICK, false,
                  "cube 0.1 goes farther still on table 0.3");
  expect_distance(arena, suite, GRIPPY_ON_SMOOTH, GRIPPY, true,
                  "cube 0.8 goes as far on either table");
  conclude(arena, suite);
  return true;
}
