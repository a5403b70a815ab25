#include "validation/results.h"

const char* status_name(Status status) {
  static const char* const names[] = {[STATUS_DOES_NOT_APPLY] = "does not apply",
                                      [STATUS_PASS] = "pass",
                                      [STATUS_FLAGGED] = "flagged",
                                      [STATUS_FAIL] = "fail"};
  return names[status];
}

const char* cause_name(Cause cause) {
  static const char* const names[] = {
      [CAUSE_NONE] = NULL,
      [CAUSE_DIVERGES] = "diverges",
      [CAUSE_STARTS_OVERLAPPING] = "starts overlapping",
      [CAUSE_STARTS_MOVING] = "starts moving",
      [CAUSE_FLOATS] = "floats",
      [CAUSE_SLIPS] = "slips",
      [CAUSE_TIPS] = "tips",
      [CAUSE_JITTERS] = "jitters",
      [CAUSE_SINKS] = "sinks",
      [CAUSE_PUSHED] = "is pushed",
      [CAUSE_UNSTEADY] = "is unsteady",
      [CAUSE_GAINS_ENERGY] = "gains energy",
      [CAUSE_TUNNELS] = "tunnels",
      [CAUSE_DID_NOT_STOP] = "did not stop",
      [CAUSE_UNEXPECTED] = "is not as expected",
  };
  return names[cause];
}

const char* length_text(Arena* arena, double metres) {
  if (metres < 0.9995) return arena_format(arena, "%.3g mm", 1000 * metres);
  return arena_format(arena, "%.1f m", metres);
}

const char* list_text(Arena* arena, const char* const* items, int count, int most) {
  const char* text = "";
  for (int i = 0; i < imin(count, most); i++)
    text = arena_format(arena, "%s%s%s", text,
                        i == 0           ? ""
                        : i == count - 1 ? " and "
                                         : ", ",
                        items[i]);
  return count > most ? arena_format(arena, "%s and %d more", text, count - most) : text;
}

Cases cases_create(Arena* arena, int count) {
  return (Cases){NEW(arena, Case, count), count};
}

void suite_add_failure(Arena* arena, SuiteResult* suite, Check failure) {
  PUSH(arena, suite->failures, failure);
  Check* failures = suite->failures.items;
  int place = suite->failures.count - 1;
  for (; place > 0 && failures[place - 1].time > failure.time; place--)
    failures[place] = failures[place - 1];
  failures[place] = failure;
  suite->status = STATUS_FAIL;
}

void suite_conclude(Arena* arena, SuiteResult* suite) {
  for (int i = 0; i < suite->cases.count; i++) {
    Check check = suite->cases.items[i].check;
    if (check.status == STATUS_FAIL) suite_add_failure(arena, suite, check);
    if (check.status == STATUS_PASS && suite->status != STATUS_FAIL) suite->status = STATUS_PASS;
  }
  if (suite->status == STATUS_DOES_NOT_APPLY && suite->cases.count > 0)
    suite->note = suite->cases.items[0].check.detail;
}
