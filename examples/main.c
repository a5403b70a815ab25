// atrest-example: writes one generated scene.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "examples/generator.h"

enum { EXIT_USAGE = 2 };

static const char kUsage[] =
    "usage: atrest-example KIND [--seed N] [--objects N] [--views N] [--scale S]\n"
    "                      [--no-meshes | --no-masks] -o DIR\n"
    "\n"
    "Writes DIR/scene.json, with noisy views and inexact meshes and poses,\n"
    "and the truth as DIR/truth.*.\n"
    "\n"
    "  demo           a bin with a stack, a bowl, a bottle, and a plank that leans on its rim\n"
    "  table          a stack, a leaning plank, a bottle, and a bowl that holds a block\n"
    "  tower          overhanging boxes; 2 to 10 objects, 6 by default\n"
    "  lean           planks that friction holds against a box\n"
    "  nest           a stick in a cup in a bowl on a tray\n"
    "  pile           a dropped heap; 6 to 120 objects, 12 by default\n"
    "  heaps          rows of heaps of five; 5 to 2000 objects, 100 by default\n"
    "  overhang       a hammer that only its heavy head keeps on a ledge\n"
    "  counterweight  a plank that only a dense block keeps on a ledge\n"
    "  bin            a heap in a bin with flared walls; 4 to 16 objects, 8 by default\n"
    "  shelf          objects on two levels of a shelf with a back and sides\n"
    "  step           a box on the table, and a cube on a step\n"
    "  board          a box on the table, and a cube on a wide, low board\n"
    "  wall           a book that leans on a wall, and a box\n"
    "  poster         a box, a can, and a masked patch on a wall, which cannot rest\n"
    "  floating       a box in mid-air, which cannot rest\n"
    "  slope          a box on a steep, slippery table, which cannot rest\n"
    "\n"
    "  --seed N       the same seed gives the same files; 1 by default\n"
    "  --views N      1 to 8 cameras around the scene; 1 by default, 3 for over 16 objects\n"
    "  --scale S      the same scene and images, with every length S times as large\n"
    "  --no-meshes    the manifest gives masks, but no meshes or poses\n"
    "  --no-masks     the manifest gives only depth, colour and cameras\n";

typedef struct {
  ExampleOptions options;
  const char* folder;
  Arena arena;
  ExampleTruth truth;
  Error error;
} Job;

// Each of these parsers reports a failure through `error` alone.
static long long parse_whole(const char* option, const char* text, long long min, long long max,
                             Error* error) {
  char* end = NULL;
  errno = 0;
  long long number = strtoll(text, &end, 10);
  if (end == text || *end || errno || number < min || number > max)
    error_set(error, ERROR_INPUT, "%s is \"%s\"; give a whole number from %lld", option, text, min);
  return number;
}

static double parse_positive(const char* option, const char* text, Error* error) {
  char* end = NULL;
  double number = strtod(text, &end);
  if (*end || number <= 0)
    error_set(error, ERROR_INPUT, "%s is \"%s\"; give a positive number", option, text);
  return number;
}

// Without masks there are no meshes either, so the two flags do not conflict.
static bool parse_input(const char* word, ExampleInput* input) {
  ExampleInput asked = strcmp(word, "--no-masks") == 0    ? EXAMPLE_NO_MASKS
                       : strcmp(word, "--no-meshes") == 0 ? EXAMPLE_NO_MESHES
                                                          : EXAMPLE_POSED;
  if (asked > *input) *input = asked;
  return asked != EXAMPLE_POSED;
}

static bool parse_arguments(int count, char** arguments, Job* job) {
  Error* error = &job->error;
  for (int i = 1; i < count; i++) {
    const char* word = arguments[i];
    if (parse_input(word, &job->options.input)) continue;
    const char* value = word[0] == '-' && ++i < count ? arguments[i] : "";
    if (word[0] != '-' && !job->options.kind) {
      job->options.kind = word;
    } else if (strcmp(word, "-o") == 0) {
      job->folder = value;
    } else if (strcmp(word, "--seed") == 0) {
      job->options.seed = (uint64_t)parse_whole(word, value, 0, LLONG_MAX, error);
    } else if (strcmp(word, "--objects") == 0) {
      job->options.objects = (int)parse_whole(word, value, 1, INT_MAX, error);
    } else if (strcmp(word, "--views") == 0) {
      job->options.views = (int)parse_whole(word, value, 1, INT_MAX, error);
    } else if (strcmp(word, "--scale") == 0) {
      job->options.scale = parse_positive(word, value, error);
    } else {
      error_set(error, ERROR_INPUT, "\"%s\" is an unknown option or a second kind; see --help",
                word);
    }
    if (error->kind != ERROR_NONE) return false;
  }
  if (job->options.kind && job->folder && *job->folder) return true;
  return FAIL(error, ERROR_INPUT, "give a kind and -o DIR; see --help");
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
  if (parse_arguments(count, arguments, &job) && !guarded(generate, &job))
    error_set(&job.error, ERROR_MEMORY, "out of memory");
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
