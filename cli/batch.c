// atrest batch
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "process.h"
#include "summary.h"
#include "terminal.h"
#include "workers.h"

static const char kIntro[] =
    "usage: atrest batch DIR -o OUT [options]\n"
    "\n"
    "Fits every manifest under DIR, each into a folder of its own under OUT, and writes\n"
    "OUT/summary.csv. Run it again to go on where it stopped: finished scenes are kept.\n";

static const char kOutro[] =
    "Exit code: 0 all at rest; 1 some not at rest, or without a result; 2 bad usage, no scenes,\n"
    "or OUT cannot be written.\n";

typedef struct {
  Command command;
  int word_count;
  char** words;
  const char* folder;
  AtrestOptions options;
  int jobs, timeout;
  bool quiet;

  AtrestOutcome* scenes;
  int count, capacity, done, fitted;
  double fit_seconds;
  bool out_of_memory;
} Batch;

static void add_flags(Batch* batch) {
  // clang-format off
  command_add(&batch->command, (Flag[]){
      {"output", "OUT", "where the results go", .text = &batch->folder, .letter = 'o'},
      {"jobs", "N", "scenes at once (default one per core)", .count = &batch->jobs, .letter = 'j'},
      {"timeout", "SECONDS", "give up a scene after this long", .count = &batch->timeout},
      {"quiet", "", "print no progress and no table", .on = &batch->quiet, .letter = 'q'},
      {.name = ""}});
  // clang-format on
  command_add_options(&batch->command, atrest_fit_option, &batch->options, sizeof batch->options);
}

static void add_scene(void* context, const char* manifest, const char* name) {
  Batch* batch = context;
  if (batch->count == batch->capacity) {
    int capacity = 2 * batch->capacity + 16;
    AtrestOutcome* scenes = realloc(batch->scenes, (size_t)capacity * sizeof *scenes);
    batch->out_of_memory |= !scenes;
    if (!scenes) return;
    batch->scenes = scenes;
    batch->capacity = capacity;
  }
  AtrestOutcome* scene = &batch->scenes[batch->count++];
  *scene = (AtrestOutcome){.manifest = strdup(manifest), .name = strdup(name)};
  batch->out_of_memory |= !scene->manifest || !scene->name;
}

static bool hold_interrupts_to_save(void* user, const char* step, double fraction) {
  (void)user, (void)fraction;
  if (strcmp(step, "save") == 0) hold_interrupts();
  return true;
}

// Runs in the child process, which has its own copy of the options. It parses the command line
// again after reading the manifest, so that the flags override the manifest's options.
static AtrestStatus fit_scene(Batch* batch, const AtrestOutcome* scene, AtrestResult** result,
                              bool* reused, AtrestError* error) {
  char folder[PATH_MAX + 1];  // a path that is truncated here is one that the system refuses
  Words operands;
  int code;
  AtrestStatus status = atrest_read_options(scene->manifest, &batch->options, error);
  if (status != ATREST_OK) return status;
  command_parse(&batch->command, batch->word_count, batch->words, &operands, &code);
  batch->options.progress = hold_interrupts_to_save;
  snprintf(folder, sizeof folder, "%s/%s", batch->folder, scene->name);
  return atrest_fit_into(scene->manifest, folder, &batch->options, result, reused, error);
}

static void fit_in_child(void* context, int index, AtrestOutcome* outcome) {
  Batch* batch = context;
  AtrestResult* result;
  AtrestError error;
  if (fit_scene(batch, &batch->scenes[index], &result, &outcome->reused, &error) == ATREST_OK) {
    atrest_result_outcome(result, outcome);
    atrest_result_free(result);
  } else {
    snprintf(outcome->message, sizeof outcome->message, "%s", error.message);
  }
}

static void record_outcome(void* context, int index, const AtrestOutcome* outcome) {
  Batch* batch = context;
  AtrestOutcome* scene = &batch->scenes[index];
  const char *name = scene->name, *manifest = scene->manifest;
  *scene = *outcome;
  scene->name = name;
  scene->manifest = manifest;
  batch->done++;
  if (!outcome->reused) {
    batch->fitted++;
    batch->fit_seconds += outcome->seconds;
  }
  double each = batch->fitted ? batch->fit_seconds / batch->fitted / batch->jobs : 0;
  if (!batch->quiet)
    summary_show_progress(scene, batch->done, batch->count, each * (batch->count - batch->done));
}

static void share_cores(Batch* batch) {
  int cores = count_cores();
  if (batch->jobs == 0) batch->jobs = cores;
  if (batch->jobs > batch->count) batch->jobs = batch->count;
  if (batch->options.threads == 0)
    batch->options.threads = cores > batch->jobs ? cores / batch->jobs : 1;
}

static int fail_on(const char* what, const char* path) {
  fprintf(stderr, "atrest: %s: %s: %s\n", path, what, strerror(errno));
  return EXIT_NOT_DONE;
}

static int report_outcomes(const Batch* batch) {
  int code = EXIT_DONE;
  if (!batch->quiet) summary_print(batch->scenes, batch->count);
  fflush(stdout);
  for (const AtrestOutcome* scene = batch->scenes; scene < batch->scenes + batch->count; scene++) {
    if (strcmp(scene->status, "at_rest") == 0) continue;
    fprintf(stderr, "atrest: %s: %s\n", scene->name, scene->message);
    code = EXIT_CHECK_FAILED;
  }
  hold_interrupts();
  AtrestError error;
  if (atrest_save_summary(batch->scenes, batch->count, batch->folder, &error) != ATREST_OK)
    code = print_error(&error);
  release_interrupts();
  return code;
}

static int find_and_fit(Batch* batch, const char* input) {
  AtrestError error;
  if (atrest_read_options(NULL, &batch->options, &error) != ATREST_OK ||
      atrest_find_scenes(input, add_scene, batch, &error) != ATREST_OK)
    return print_error(&error);
  if (batch->out_of_memory) return fail_on("cannot list the scenes", input);
  if (batch->count == 0)
    return command_refuse(&batch->command, "%s: no manifest, such as scene.json, is there", input);
  if (atrest_save_summary(NULL, 0, batch->folder, &error) != ATREST_OK) return print_error(&error);

  share_cores(batch);
  if (!batch->quiet) summary_show_progress(NULL, 0, batch->count, 0);
  Workers workers = {batch->jobs, batch->timeout, fit_in_child, record_outcome, batch};
  return workers_run(&workers, batch->count) ? report_outcomes(batch)
                                             : fail_on("cannot start", input);
}

int run_batch(int count, char** words) {
  Batch batch = {.command = {.name = "batch", .intro = kIntro, .outro = kOutro},
                 .word_count = count,
                 .words = words,
                 .options = atrest_default_options()};
  Words operands;
  int code;
  add_flags(&batch);
  if (!command_parse(&batch.command, count, words, &operands, &code)) return code;
  if (operands.count != 1)
    return command_refuse(&batch.command, "batch takes one folder of scenes");
  if (!batch.folder)
    return command_refuse(&batch.command, "batch needs an output folder, such as -o out");

  code = find_and_fit(&batch, operands.items[0]);
  for (int i = 0; i < batch.count; i++) {
    free((char*)batch.scenes[i].manifest);
    free((char*)batch.scenes[i].name);
  }
  free(batch.scenes);
  return code;
}
