#include "report/validation_report.h"

#include "report/fields.h"
#include "report/validation_parts.h"

const Field kNudgeFields[] = {{"collapse_share", "Share of collapses", &kRatio,
                               offsetof(Case, figures.settle.collapse_share)},
                              {0}};

// The terminal gets this many failures of each suite; the files have them all.
enum { MOST_FAILURES_SHOWN = 10 };

const char* failure_sentence(Arena* arena, Check failure) {
  if (failure.cause == CAUSE_UNEXPECTED)
    return arena_format(arena, "expected that %s, but found %s", failure.name, failure.detail);
  return arena_format(arena, "%s %s at %g s: %s", failure.name, cause_name(failure.cause),
                      failure.time, failure.detail);
}

// Such as "drop, slide"; empty if no suite that ran has the status.
static const char* suites_with(Arena* arena, const Validation* validation, Status status) {
  const char* names = "";
  for (int s = 0; s < SUITE_COUNT; s++) {
    if (validation->suites[s].ran && validation->suites[s].status == status)
      names = arena_format(arena, "%s%s%s", names, *names ? ", " : "", suite_name(s));
  }
  return names;
}

const char* validation_verdict(Arena* arena, const Validation* validation) {
  const char* skipped = suites_with(arena, validation, STATUS_DOES_NOT_APPLY);
  const char* named = suites_with(arena, validation, validation->status);
  if (validation->status == STATUS_FAIL) return arena_format(arena, "Failed: %s", named);
  if (validation->status == STATUS_PASS)
    return arena_format(arena, "Passed: %s%s%s", named, *skipped ? ". Does not apply: " : "",
                        skipped);
  return arena_format(arena, "Not passed. Does not apply: %s", skipped);
}

static void add_line(Text* text, const char* lead, const char* line) {
  text_format(text, "%s: ", lead);
  text_add_printable(text, line);
  text_add(text, "\n");
}

static void write_summary(Text* text, const Validation* validation) {
  for (int s = 0; s < SUITE_COUNT; s++) {
    const SuiteResult* suite = &validation->suites[s];
    if (suite->ran)
      text_format(text, "%-8s%-16s%s\n", suite_name(s), status_name(suite->status), suite->note);
  }
  text_add(text, "\n");
  size_t table_size = text->size;
  for (int s = 0; s < SUITE_COUNT; s++) {
    Checks failures = validation->suites[s].failures;
    for (int i = 0; i < imin(failures.count, MOST_FAILURES_SHOWN); i++)
      add_line(text, suite_name(s), failure_sentence(text->arena, failures.items[i]));
    if (failures.count > MOST_FAILURES_SHOWN)
      text_format(text, "%s: and %d more\n", suite_name(s), failures.count - MOST_FAILURES_SHOWN);
  }
  const Lines remedies = remedy_lines(text->arena, validation);
  for (int i = 0; i < remedies.count; i++)
    add_line(text, remedies.items[i].lead, remedies.items[i].text);
  for (int i = 0; i < validation->warnings.count; i++)
    add_line(text, "warning", validation->warnings.items[i]);
  text_format(text, "%s%s\n", text->size > table_size ? "\n" : "",
              validation_verdict(text->arena, validation));
}

static void write_csv(Text* text, Cases cases, const SuiteFields* fields) {
  text_format(text, "%s,time_s", fields->row);
  for (const Field* field = fields->series; field->key; field++)
    text_format(text, ",%s%s", field->key, field->unit->suffix);
  text_add(text, "\n");
  for (int c = 0; c < cases.count; c++) {
    for (int i = 0; i < cases.items[c].sample_count; i++) {
      const Sample* sample = &cases.items[c].samples[i];
      text_add_csv(text, cases.items[c].check.name);
      text_format(text, ",%.9g", sample->time);
      for (const Field* field = fields->series; field->key; field++)
        text_format(text, ",%.7g", field_value(field, sample));
      text_add(text, "\n");
    }
  }
}

ValidationReport report_validation(Arena* arena, const Validation* validation,
                                   const char* version) {
  Arena* scratch = arena_child(arena);
  ValidationReport report = {.passed = validation->status == STATUS_PASS,
                             .json = validation_json(arena, scratch, validation, version)};
  PUSH(arena, report.files, (ReportFile){"report.json", report.json});

  Text text = {.arena = scratch};
  write_summary(&text, validation);
  report.summary = text_copy(arena, &text);

  text.size = 0;
  validation_page(&text, validation, version);
  PUSH(arena, report.files, (ReportFile){"report.html", text_copy(arena, &text)});

  for (int s = 0; s < SUITE_COUNT; s++) {
    if (!validation->suites[s].ran) continue;
    text.size = 0;
    write_csv(&text, validation->suites[s].cases, suite_fields(s));
    ReportFile file = {arena_format(arena, "%s.csv", suite_name(s)), text_copy(arena, &text)};
    PUSH(arena, report.files, file);
  }
  arena_release(scratch);
  return report;
}
