// atrest export
#include <stdio.h>

#include "commands.h"
#include "process.h"
#include "terminal.h"

static const char kIntro[] =
    "usage: atrest export RESULT -o DIR [options]\n"
    "\n"
    "Writes the result of a fit for another simulator, with other contacts, or with lighter "
    "shapes.\n"
    "RESULT is the fit's output folder, of any release; its inputs are not needed. In every "
    "format,\n"
    "the scene is tested in MuJoCo.\n";

static const char kOutro[] =
    "Exit code: 0 at rest; 1 written, but not at rest; 2 bad input or usage, nothing written.\n";

typedef struct {
  const char *path, *folder;
  AtrestExportOptions options;
  bool json, quiet;
} Export;

static void add_flags(Command* command, Export* self) {
  // clang-format off
  command_add(command, (Flag[]){
      {"output", "DIR", "where the files go", .text = &self->folder, .letter = 'o'},
      {"json", "", "print the report instead of the table", .on = &self->json},
      {"quiet", "", "print no progress and no table", .on = &self->quiet, .letter = 'q'},
      {.name = ""}});
  // clang-format on
  command_add_options(command, atrest_export_option, &self->options, sizeof self->options);
}

static int check_usage(const Command* command, const Export* self, const Words* operands) {
  if (operands->count > 1) {
    return command_refuse(command, "export takes one result, but there is also %s",
                          operands->items[1]);
  }
  if (!self->path || !*self->path)
    return command_refuse(command, "export needs the output folder of a fit");
  if (!self->folder)
    return command_refuse(command, "export needs an output folder, such as -o out");
  return EXIT_DONE;
}

static AtrestStatus export_and_save(const Export* self, AtrestResult** result, AtrestError* error) {
  ProgressLine line = progress_line_start(self->quiet);
  AtrestExportOptions options = self->options;
  options.progress = progress_line_show;
  options.warning = progress_line_warn;
  options.user = &line;
  AtrestStatus status = atrest_export(self->path, &options, result, error);
  progress_line_clear(&line);
  if (status != ATREST_OK) return status;
  hold_interrupts();
  status = atrest_result_save(*result, self->folder, error);
  release_interrupts();
  return status;
}

static int report_verdict(const Export* self, const AtrestResult* result) {
  if (self->json) {
    fputs(atrest_result_report(result), stdout);
  } else if (!self->quiet) {
    print_table(result, self->folder, atrest_result_model_file(result));
    if (self->options.format != ATREST_FORMAT_MJCF) {
      printf("That verdict is MuJoCo %s's, on the same scene. No other simulator was run.\n",
             atrest_mujoco_version());
    }
  }
  fflush(stdout);
  print_failures(result);
  return atrest_result_at_rest(result) ? EXIT_DONE : EXIT_CHECK_FAILED;
}

int run_export(int count, char** words) {
  Export self = {.options = atrest_default_export_options()};
  Command command = {.name = "export", .intro = kIntro, .outro = kOutro};
  Words operands;
  int code;
  add_flags(&command, &self);
  if (!command_parse(&command, count, words, &operands, &code)) return code;
  self.path = operands.count ? operands.items[0] : NULL;
  code = check_usage(&command, &self, &operands);
  if (code != EXIT_DONE) return code;

  AtrestResult* result;
  AtrestError error;
  const bool is_done = export_and_save(&self, &result, &error) == ATREST_OK;
  code = is_done ? report_verdict(&self, result) : print_error(&error);
  atrest_result_free(result);
  return code;
}
