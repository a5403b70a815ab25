// The atrest command.
#include <atrest.h>
#include <stdio.h>
#include <string.h>

#include "arguments.h"
#include "process.h"
#include "terminal.h"

enum { EXIT_DONE = 0, EXIT_CHECK_FAILED = 1, EXIT_NOT_DONE = 2 };

static const char kUsage[] =
    "usage: atrest fit SCENE.json -o DIR [options]\n"
    "       atrest --help | --version\n"
    "\n"
    "atrest turns RGB-D views of a cluttered table into a MuJoCo scene that stays at rest.\n"
    "'atrest fit --help' lists the options.\n";

static bool on_progress(void* line, const char* step, double fraction) {
  progress_line_show(line, step, fraction);
  return true;
}

static void on_warning(void* line, const char* message) {
  progress_line_clear(line);
  fprintf(stderr, "atrest: warning: %s\n", message);
}

static AtrestStatus fit_and_save(const FitArguments* arguments, AtrestResult** result,
                                 AtrestError* error) {
  ProgressLine line = progress_line_start(arguments->quiet);
  AtrestOptions options = arguments->options;
  options.progress = on_progress;
  options.warning = on_warning;
  options.user = &line;

  // Until the save there is nothing to tidy, so an interrupt may end the process at once.
  AtrestStatus status = atrest_fit_file(arguments->manifest, &options, result, error);
  progress_line_clear(&line);
  if (status != ATREST_OK) return status;
  hold_interrupts();
  status = atrest_result_save(*result, arguments->folder, error);
  release_interrupts();
  return status;
}

static int fit(int count, char** words) {
  FitArguments arguments;
  if (!parse_fit_arguments(count, words, &arguments)) return EXIT_NOT_DONE;
  if (arguments.help) {
    print_fit_help();
    return EXIT_DONE;
  }

  stop_blas_threads();
  AtrestResult* result;
  AtrestError error;
  int code = EXIT_NOT_DONE;
  if (fit_and_save(&arguments, &result, &error) == ATREST_OK) {
    if (arguments.json) {
      fputs(atrest_result_report(result), stdout);
    } else if (!arguments.quiet) {
      print_table(result, arguments.folder);
    }
    fflush(stdout);
    print_failures(result);
    code = atrest_result_at_rest(result) ? EXIT_DONE : EXIT_CHECK_FAILED;
  } else {
    fprintf(stderr, "atrest: %s\n", error.message);
  }
  atrest_result_free(result);
  return code;
}

static int dispatch(int count, char** words) {
  if (count == 0) {
    fputs(kUsage, stderr);
    return EXIT_NOT_DONE;
  }
  if (strcmp(words[0], "fit") == 0) return fit(count, words);
  if (strcmp(words[0], "--version") == 0) {
    printf("atrest %s (MuJoCo %s)\n", atrest_version(), atrest_mujoco_version());
    return EXIT_DONE;
  }
  if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0) {
    fputs(kUsage, stdout);
    return EXIT_DONE;
  }
  fprintf(stderr, "atrest: unknown command '%s'; see 'atrest --help'\n", words[0]);
  return EXIT_NOT_DONE;
}

int main(int argc, char** argv) {
  int code = dispatch(argc - 1, argv + 1);
  if (fflush(stdout) == 0 && !ferror(stdout)) return code;
  fputs("atrest: cannot write to standard output\n", stderr);
  return EXIT_NOT_DONE;
}
