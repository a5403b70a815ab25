#include "validation/options.h"

#include <string.h>

#include "geometry/vec.h"

static const char* const kSuiteNames[SUITE_COUNT] = {"settle", "drop", "slide", "step"};

// Wide bounds that catch a slip of the finger or of the unit.
static const double kMostSeconds = 3600;
static const double kMostValue = 1000;
enum { MOST_SUBSTEPS = 10000 };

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
  const struct {
    const char *name, *unit;
    double value, most;
    bool may_be_zero;
  } ranges[] = {
      {"dt", " s", options->dt, 1, true},
      {"substeps", "", options->substeps, MOST_SUBSTEPS, true},
      {"seconds", " s", options->seconds, kMostSeconds, true},
      {"drift limit", " m", options->drift_limit, kMostValue, false},
      {"penetration limit", " m", options->penetration_limit, kMostValue, false},
      {"energy limit", " m", options->energy_limit, kMostValue, false},
      {"tilt limit", "°", options->tilt_limit / radians(1), 90, true},
      {"drop height", " m", options->drop_height, kMostValue, false},
      {"slide speed", " m/s", options->slide_speed, kMostValue, false},
      {"stop speed", " m/s", options->stop_speed, kMostValue, false},
      {"stop window", " s", options->stop_window, kMostSeconds, false},
      {"threads", "", options->threads, kMostValue, true},
  };
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
    double value = ranges[i].value;
    if ((value > 0 && value <= ranges[i].most) || (value == 0 && ranges[i].may_be_zero)) continue;
    return FAIL(error, ERROR_INPUT, "%s is %g%s; it must be %s and at most %g%s", ranges[i].name,
                value, ranges[i].unit, ranges[i].may_be_zero ? "at least 0" : "above 0",
                ranges[i].most, ranges[i].unit);
  }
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
