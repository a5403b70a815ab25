#include "pipeline/variants.h"

#include <pthread.h>
#include <stdatomic.h>

#include "core/parallel.h"
#include "core/random.h"
#include "mjcf_export/carry_visual.h"
#include "pipeline/retry.h"
#include "solver/variants/variation.h"

// A variant is given up after this many draws, each tested and taken back this often.
enum { MOST_DRAWS = 3, MOST_TESTS = 4 };

// One variant, made on any thread.
typedef struct {
  Arena* arena;  // for what is kept
  VariantReport* report;
  Files files;
  Error error;
} Slot;

typedef struct {
  const VariantSource* source;
  const Variation* variation;
  Slot* slots;
  pthread_t caller;
  atomic_int done;
  atomic_bool is_stopped;
} Batch;

static const char* variant_folder(Arena* arena, int index) {
  return arena_format(arena, VARIANT_FOLDER "/%03d/", index);
}

// Each variant has its own stream, so it does not depend on how many there are.
static uint64_t draw_seed(int seed, int index, int draw) {
  Random random = {((uint64_t)seed << 32) + (uint64_t)(index * MOST_DRAWS + draw)};
  return random_bits(&random);
}

// ---- Testing

// Marks the objects that do worse than in the main scene. Returns why the first does, or NULL.
static const char* find_failures(Arena* arena, const Trial* main, const Trial* trial,
                                 const Difference* differences, bool* has_failed) {
  const char* reason = NULL;
  // While some objects fail, the others are untested, which is no fault of theirs.
  if (!trial->at_rest) (void)choose_failing(trial, has_failed);
  for (int b = 0; b < trial->estimate->object_count; b++) {
    const Outcome allowed =
        main->outcomes[b] == OUTCOME_FRAGILE ? OUTCOME_RESTS : main->outcomes[b];
    has_failed[b] |= differences[b].is_misfit || (trial->at_rest && trial->outcomes[b] > allowed);
    if (!has_failed[b] || reason) continue;
    const char* cause = differences[b].is_misfit   ? "it misses its points"
                        : trial->objects[b].reason ? trial->objects[b].reason
                                                   : "it has less margin than in the main scene";
    reason = arena_format(arena, "\"%s\" fails: %s", trial->estimate->bodies[b].name, cause);
  }
  return reason || trial->at_rest ? reason : "it was not shown to rest";
}

// ---- Keeping

static void describe(Slot* slot, const Trial* trial, const Difference* differences) {
  const Estimate* estimate = trial->estimate;
  VariantReport* report = slot->report;
  report->object_count = estimate->object_count;
  report->objects = NEW(slot->arena, VariantObject, estimate->object_count);
  report->support_friction = estimate->body_count > estimate->object_count
                                 ? estimate->bodies[estimate->object_count].friction
                                 : NAN;
  for (int b = 0; b < estimate->object_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    report->objects[b] = (VariantObject){.name = arena_format(slot->arena, "%s", body->name),
                                         .mass = body->mass.mass,
                                         .friction = body->friction,
                                         .fit = differences[b].fit,
                                         .center = body->mass.center,
                                         .seen_shift = differences[b].seen_shift,
                                         .hidden_shift = differences[b].hidden_shift,
                                         .forecast = trial->objects[b].forecast,
                                         .is_restrained = differences[b].is_restrained};
  }
}

static Model dress(Arena* arena, const Model* main, const Trial* trial,
                   const Difference* differences) {
  Model model = *main;
  model.bodies = COPY(arena, ModelBody, trial->model.bodies, model.body_count);
  for (int b = 0; b < model.body_count; b++) {
    const EstimatedBody* body = &trial->estimate->bodies[b];
    const Visual* visual = &main->bodies[b].visual;
    model.bodies[b].visual = b < model.object_count && differences[b].is_reshaped
                                 ? visual_carry_over(arena, visual, body->hulls, body->hull_count)
                                 : *visual;
  }
  return model;
}

// The main scene's bytes if it has the same asset, or else a copy.
static const char* keep_bytes(Arena* arena, Assets main, Asset asset) {
  for (const Asset* at = main.items; at < main.items + main.count; at++)
    if (at->size == asset.size && memcmp(at->text, asset.text, asset.size) == 0) return at->text;
  return COPY(arena, char, asset.text, asset.size + 1);
}

static void keep_files(Arena* scratch, const VariantSource* source, const Model* model, int index,
                       Slot* slot) {
  const SceneFiles files = export_files(
      scratch, model, source->testing.profile,
      (ExportOptions){.threads = 1, .add_sensors = source->options->sensors, .skip_objects = true});
  const char* folder = variant_folder(scratch, index);
  for (const Asset* at = files.assets.items; at < files.assets.items + files.assets.count; at++) {
    PUSH(slot->arena, slot->files,
         (AtrestFile){arena_format(slot->arena, "%s%s", folder, at->path),
                      keep_bytes(slot->arena, source->files->assets, *at), at->size});
  }
  // The stamp tells a later save that the model is ours, and has not been edited.
  const Asset stamped = asset_from_model(slot->arena, "scene", files.xml);
  slot->report->file = arena_format(slot->arena, "%s" SCENE_FILE, folder);
  PUSH(slot->arena, slot->files, (AtrestFile){slot->report->file, stamped.text, stamped.size});
}

// ---- One variant

// Tests the draw, and keeps it if it passes. Otherwise it is taken back, and the report says why.
static bool test_draw(Arena* arena, const Batch* batch, int index, Draw* draw,
                      const Estimate* estimate) {
  const VariantSource* source = batch->source;
  Slot* slot = &batch->slots[index];
  TrialOptions options = source->testing;
  options.progress = (Progress){0};
  options.skips_nudges = true;
  Trial trial;
  slot->report->attempts++;
  if (!trial_run(arena, estimate, options, &(Stopwatch){0}, &trial, &slot->error)) return false;

  Difference* differences = NEW(arena, Difference, estimate->object_count);
  for (int b = 0; b < estimate->object_count; b++) differences[b] = draw_difference(draw, b);
  bool* has_failed = NEW(arena, bool, estimate->object_count);
  slot->report->reason = find_failures(slot->arena, source->trial, &trial, differences, has_failed);
  if (slot->report->reason) {
    draw_restrain(draw, has_failed);
    return true;
  }
  const Model model = dress(arena, source->model, &trial, differences);
  describe(slot, &trial, differences);
  keep_files(arena, source, &model, index, slot);
  return true;
}

// False for an error that ends the fit. A numerical failure only ends the draw.
static bool try_draw(Arena* arena, const Batch* batch, int index, int number) {
  Slot* slot = &batch->slots[index];
  Draw* draw =
      draw_create(arena, batch->variation, draw_seed(batch->source->options->seed, index, number));
  for (int test = 0; test < MOST_TESTS && !slot->report->file && !batch->is_stopped; test++) {
    const Estimate* estimate = draw_balance(draw);
    if (!estimate) {
      if (!slot->report->reason) slot->report->reason = "nothing stands but the main scene";
      return true;
    }
    if (test_draw(arena, batch, index, draw, estimate)) continue;
    if (slot->error.kind != ERROR_INTERNAL) return false;
    slot->report->reason = arena_format(slot->arena, "%s", slot->error.message);
    slot->error.kind = ERROR_NONE;
    break;
  }
  return true;
}

static void make_variant(void* context, int index, Arena* scratch) {
  Batch* batch = context;
  Slot* slot = &batch->slots[index];
  const double share = (double)batch->done / batch->source->options->variants;
  // Only the thread that entered the library may call back.
  if (!batch->is_stopped && pthread_equal(pthread_self(), batch->caller) &&
      !progress_report(batch->source->testing.progress, "variants", share, &slot->error))
    batch->is_stopped = true;
  for (int number = 0; number < MOST_DRAWS && !slot->report->file && !batch->is_stopped; number++) {
    if (!try_draw(scratch, batch, index, number)) batch->is_stopped = true;
    arena_release(scratch);
  }
  batch->done++;
}

// ---- All variants

static void give_up(Variants* variants, const char* reason) {
  for (int i = 0; i < variants->reports.count; i++) variants->reports.items[i].reason = reason;
}

static bool draw_all(Arena* arena, Arena* scratch, const VariantSource* source, Variants* variants,
                     Error* error) {
  const AtrestOptions* options = source->options;
  if (!progress_report(source->testing.progress, "variants", 0, error)) return false;
  const Variation* variation =
      variation_create(scratch, source->observation, source->trial->estimate,
                       (VariationOptions){options->tilt, options->cone_share,
                                          source->has_support_friction, options->threads});
  if (!variation_has_freedom(variation)) {
    give_up(variants, "every shape, mass and friction is given, so nothing is left to vary");
    return true;
  }
  const int count = options->variants;
  Batch batch = {source, variation, NEW(scratch, Slot, count), .caller = pthread_self()};
  for (int i = 0; i < count; i++)
    batch.slots[i] = (Slot){.arena = arena_child(arena), .report = &variants->reports.items[i]};
  // A host's spec serves one thread at a time, so there only each test's own runs are parallel.
  parallel_for(source->testing.host ? 1 : options->threads, count, make_variant, &batch);
  for (const Slot* slot = batch.slots; slot < batch.slots + count; slot++) {
    if (slot->error.kind != ERROR_NONE) {
      *error = slot->error;
      return false;
    }
    for (int i = 0; i < slot->files.count; i++) PUSH(arena, variants->files, slot->files.items[i]);
  }
  return true;
}

bool variants_make(Arena* arena, Arena* scratch, const VariantSource* source, Variants* variants,
                   Error* error) {
  const int count = source->options->variants;
  *variants = (Variants){.reports = {NEW(arena, VariantReport, count), count}};
  if (count == 0) return true;
  if (!source->trial->at_rest) {
    give_up(variants, "the main scene does not rest");
  } else if (!draw_all(arena, scratch, source, variants, error)) {
    return false;
  }
  int first = 0;
  for (int i = count - 1; i >= 0; i--) {
    if (variants->reports.items[i].file) continue;
    variants->missing++;
    first = i;
  }
  if (variants->missing == 0) return true;
  variants->warning = arena_format(
      arena, "%d of the %d variants could not be made, and are not written; for number %d, %s",
      variants->missing, count, first, variants->reports.items[first].reason);
  return true;
}

SceneFiles variant_scene(Arena* scratch, Files files, int index) {
  const char* folder = variant_folder(scratch, index);
  SceneFiles scene = {0};
  for (const AtrestFile* file = files.items; file < files.items + files.count; file++) {
    if (strncmp(file->path, folder, strlen(folder)) != 0) continue;
    const char* path = file->path + strlen(folder);
    if (strcmp(path, SCENE_FILE) == 0) {
      scene.xml = file->data;
    } else {
      PUSH(scratch, scene.assets, (Asset){path, file->data, file->size});
    }
  }
  return scene;
}
