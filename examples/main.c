// atrest-example: writes one generated scene.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "examples/generator.h"

enum { EXIT_USAGE = 2 };

static const char kUsage[] =
    "usage: atrest-example KIND [--seed N] [--objects N] [--views N] [--scale S] -o DIR\n"
    "\n"
    "Writes DIR/scene.json, with noisy views and inexact meshes and poses,\n"
    "and the truth as DIR/truth.*.\n"
    "\n"
    "  demo           a stack, a leaning plank, a bottle, and a bowl that holds a block\n"
    "  tower          overhanging boxes; 2 to 10 objects, 6 by default\n"
    "  lean           planks that friction holds against a box\n"
    "  nest           a stick in a cup in a bowl on a tray\n"
    "  pile           a dropped heap; 6 to 120 objects, 12 by default\n"
    "  overhang       a hammer that only its heavy head keeps on a ledge\n"
    "  counterweight  a plank that only a dense block keeps on a ledge\n"
    "  floating       a box in mid-air, which cannot rest\n"
    "  slope          a box on a steep, slippery table, which cannot rest\n"
    "\n"
    "  --seed N       the same seed gives the same files; 1 by default\n"
    "  --views N      1 to 8 cameras around the scene; 1 by default, 3 for over 16 objects\n"
    "  --scale S      the same scene and images, with every length S times as large\n";

typedef struct {
  ExampleOptions options;
  const char* folder;
  Arena arena;
  ExampleTruth truth;
  Error error;
} Job;

static bool parse_number(const char* option, const char* text, long long least, long long most,
                         long long* number, Error* error) {
  char* end = NULL;
  errno = 0;
  *number = strtoll(text, &end, 10);
  if (end != text && !*end && !errno && *number >= least && *number <= most) return true;
  return FAIL(error, ERROR_INPUT, "%s is \"%s\"; give a whole number from %lld", option, text,
              least);
}

static bool parse_option(const char* option, const char* value, Job* job) {
  long long number = 0;
  bool is_valid = true;
  if (strcmp(option, "-o") == 0) {
    job->folder = value;
  } else if (strcmp(option, "--seed") == 0) {
    is_valid = parse_number(option, value, 0, LLONG_MAX, &number, &job->error);
    job->options.seed = (uint64_t)number;
  } else if (strcmp(option, "--objects") == 0) {
    is_valid = parse_number(option, value, 1, INT_MAX, &number, &job->error);
    job->options.objects = (int)number;
  } else if (strcmp(option, "--views") == 0) {
    is_valid = parse_number(option, value, 1, INT_MAX, &number, &job->error);
    job->options.views = (int)number;
  } else if (strcmp(option, "--scale") == 0) {
    char* end = NULL;
    job->options.scale = strtod(value, &end);
    is_valid = (!*end && job->options.scale > 0) ||
               FAIL(&job->error, ERROR_INPUT, "--scale is \"%s\"; give a positive number", value);
  } else {
    return FAIL(&job->error, ERROR_INPUT, "there is no option %s; see --help", option);
  }
  return is_valid;
}

static bool parse_arguments(int count, char** arguments, Job* job) {
  for (int i = 1; i < count; i++) {
    if (arguments[i][0] == '-') {
      if (!parse_option(arguments[i], i + 1 < count ? arguments[i + 1] : "", job)) return false;
      i++;
    } else if (job->options.kind) {
      return FAIL(&job->error, ERROR_INPUT, "\"%s\" is one word too many; see --help",
                  arguments[i]);
    } else {
      job->options.kind = arguments[i];
    }
  }
  if (job->options.kind && job->folder && *job->folder) return true;
  return FAIL(&job->error, ERROR_INPUT, "give a kind and -o DIR; see --help");
}

static void generate(void* context) {
  Job* job = context;
  example_generate(&job->arena, job->options, job->folder, &job->truth, &job->error);
}

int main(int count, char** arguments) {
  for (int i = 1; i < count; i++) {
    if (strcmp(arguments[i], "--help") != 0 && strcmp(arguments[i], "-h") != 0) continue;
    return fputs(kUsage, stdout) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
  }
  Job job = {.options = {.seed = 1}};
  if (parse_arguments(count, arguments, &job) && !guarded(generate, &job)) {
    error_set(&job.error, ERROR_MEMORY, "out of memory");
  }
  arena_release(&job.arena);
  if (job.error.kind != ERROR_NONE) {
    (void)fprintf(stderr, "atrest-example: %s\n", job.error.message);
    return job.error.kind == ERROR_INPUT ? EXIT_USAGE : EXIT_FAILURE;
  }
  int objects = job.truth.object_count, views = job.truth.view_count;
  (void)printf("%s/scene.json: %d object%s, %d view%s\n", job.folder, objects,
               objects == 1 ? "" : "s", views, views == 1 ? "" : "s");
  return EXIT_SUCCESS;
}
