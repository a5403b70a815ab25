#include "validation/options.h"

#include <string.h>

#include "validation/settle.h"

// Seconds of each run, unless the user says otherwise. A sweep has many runs, so it takes no more.
static const double kSeconds[SUITE_COUNT] = {
    [SUITE_SETTLE] = REST_SECONDS, [SUITE_DROP] = 3, [SUITE_SLIDE] = 3, [SUITE_STEP] = 2};
static const char* const kSuiteNames[SUITE_COUNT] = {"settle", "drop", "slide", "step"};

ValidateOptions validate_default_options(void) {
  return (ValidateOptions){.drift_limit = 1e-3,
                           .penetration_limit = 1e-3,
                           .energy_limit = 1e-3,
                           .drop_height = 0.05,
                           .slide_speed = 1,
                           .stop_speed = 0.01,
                           .stop_window = 0.2};
}

bool validate_check_options(const ValidateOptions* options, Error* error) {
  if (options->suites >> SUITE_COUNT)
    return FAIL(error, ERROR_INPUT, "suites is %u, which names an unknown suite", options->suites);
  if (options->slide_speed <= options->stop_speed) {
    return FAIL(error, ERROR_INPUT,
                "slide speed is %g m/s; it must be above the stop speed, %g m/s",
                options->slide_speed, options->stop_speed);
  }
  return true;
}

const char* suite_name(Suite suite) {
  return kSuiteNames[suite];
}

double suite_seconds(const ValidateOptions* options, Suite suite) {
  const double seconds = options->seconds > 0 ? options->seconds : kSeconds[suite];
  return suite == SUITE_STEP ? lesser(seconds, kSeconds[suite]) : seconds;
}

static unsigned suite_bit(const char* word, size_t length) {
  for (int s = 0; s < SUITE_COUNT; s++) {
    if (strlen(kSuiteNames[s]) == length && strncmp(word, kSuiteNames[s], length) == 0)
      return 1U << s;
  }
  return 0;
}

bool suites_parse(const char* list, unsigned* suites, Error* error) {
  const char* separators = ", ";
  const char* choices = "choose from settle, drop, slide and step";
  unsigned bits = 0;
  for (const char* word = list + strspn(list, separators); *word;) {
    size_t length = strcspn(word, separators);
    unsigned bit = suite_bit(word, length);
    if (!bit)
      return FAIL(error, ERROR_INPUT, "\"%.*s\" is not a suite; %s", (int)length, word, choices);
    bits |= bit;
    word += length + strspn(word + length, separators);
  }
  if (!bits) return FAIL(error, ERROR_INPUT, "no suite is named; %s", choices);
  *suites = bits;
  return true;
}
