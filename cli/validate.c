// atrest validate
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "process.h"
#include "terminal.h"

static const char kIntro[] =
    "usage: atrest validate MODEL.xml [-o DIR] [options]\n"
    "       atrest validate --reference [-o DIR] [options]\n"
    "\n"
    "Tests whether any MuJoCo scene with free bodies is sound. Writes report.json, report.html "
    "and\n"
    "the time series as CSV into DIR.\n";

static const char kOutro[] =
    "Exit code: 0 all checks pass; 1 a check fails, or a named suite or every suite does not "
    "apply;\n"
    "2 bad input or usage, nothing written.\n";

typedef struct {
  const char *path, *folder;
  AtrestValidateOptions options;
  bool reference, json, quiet;
} Validate;

static void add_flags(Command* command, Validate* self) {
  // clang-format off
  command_add(command, (Flag[]){
      {"output", "DIR", "where the results go", .text = &self->folder, .letter = 'o'},
      {"json", "", "print the report instead of the summary", .on = &self->json},
      {"quiet", "", "print no progress, and the summary only if it fails", .on = &self->quiet,
       .letter = 'q'},
      {"reference", "", "run the experiments with cubes instead", .on = &self->reference},
      {.name = ""}});
  // clang-format on
  command_add_options(command, atrest_validate_option, &self->options, sizeof self->options);
}

// Both commands write a report.json, and a fit's cannot be had again without fitting.
static bool holds_a_fit(const char* folder) {
  char path[PATH_MAX], start[128] = {0};
  snprintf(path, sizeof path, "%s/report.json", folder);
  FILE* file = fopen(path, "rbe");
  if (!file) return false;
  bool found = fread(start, 1, sizeof start - 1, file) > 0 && strstr(start, "\"at_rest\"");
  (void)fclose(file);
  return found;
}

static int check_usage(const Command* command, const Validate* self, const Words* operands) {
  if (operands->count > 1) {
    return command_refuse(command, "validate takes one model, but there is also %s",
                          operands->items[1]);
  }
  if (self->reference && self->path)
    return command_refuse(command, "--reference has models of its own, so leave out %s",
                          self->path);
  if (!self->reference && !self->path)
    return command_refuse(command, "validate needs a model such as scene.xml, or --reference");
  if (self->folder && holds_a_fit(self->folder)) {
    return command_refuse(command,
                          "%s holds a fit's report, which would be lost; give -o %s/checks",
                          self->folder, self->folder);
  }
  return EXIT_DONE;
}

static AtrestStatus validate_and_save(Validate* self, AtrestValidation** validation,
                                      AtrestError* error) {
  ProgressLine line = progress_line_start(self->quiet);
  AtrestValidateOptions options = self->options;
  options.progress = progress_line_show;
  options.user = &line;
  AtrestStatus status = self->reference
                            ? atrest_validate_reference(&options, validation, error)
                            : atrest_validate_file(self->path, &options, validation, error);
  progress_line_clear(&line);
  if (status != ATREST_OK || !self->folder) return status;
  hold_interrupts();
  status = atrest_validation_save(*validation, self->folder, error);
  release_interrupts();
  return status;
}

static int report_verdict(const Validate* self, const AtrestValidation* validation) {
  bool passed = atrest_validation_passed(validation), has_stdout = !self->json && !self->quiet;
  if (self->json) fputs(atrest_validation_report(validation), stdout);
  if (has_stdout || !passed)
    fputs(atrest_validation_summary(validation), has_stdout ? stdout : stderr);
  if (has_stdout && self->folder) print_path("Report", self->folder, "report.html");
  return passed ? EXIT_DONE : EXIT_CHECK_FAILED;
}

int run_validate(int count, char** words) {
  Validate self = {.options = atrest_default_validate_options()};
  Command command = {.name = "validate", .intro = kIntro, .outro = kOutro};
  Words operands;
  int code;
  add_flags(&command, &self);
  if (!command_parse(&command, count, words, &operands, &code)) return code;
  self.path = operands.count ? operands.items[0] : NULL;
  code = check_usage(&command, &self, &operands);
  if (code != EXIT_DONE) return code;

  AtrestValidation* validation;
  AtrestError error;
  bool done = validate_and_save(&self, &validation, &error) == ATREST_OK;
  code = done ? report_verdict(&self, validation) : print_error(&error);
  atrest_validation_free(validation);
  return code;
}
