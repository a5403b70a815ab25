#include "examples/generator.h"

#include <string.h>

#include "core/file.h"
#include "examples/bin.h"
#include "examples/heaps.h"
#include "examples/layouts.h"
#include "examples/pile.h"
#include "examples/scene_files.h"
#include "examples/solids.h"
#include "simulator/simulator.h"

// Most layouts succeed at the first or second attempt.
enum { MAX_ATTEMPTS = 100 };
// One view cannot show every object of a heap with more than this many.
enum { LARGE_PILE = 16, LARGE_PILE_VIEWS = 3 };
// The mesh files have seven decimals, which is too coarse for a smaller scene.
static const double kMinScale = 0.01, kMaxScale = 100;
// If the centre of an arranged object sinks this many metres, it has fallen from its intended
// place.
static const double kMaxSinking = 0.008;

// Lets the objects settle. Returns whether they rest as intended, with every object in sight.
typedef bool (*Settle)(Draft* draft, Physics* physics);

typedef struct {
  const char* name;
  void (*layout)(Draft* draft);
  Settle settle;  // NULL for a kind that does not rest
  int objects, min_objects, max_objects;
} Kind;

static double center_height(const TrueObject* object) {
  return transform(object->pose, object->mass.center).z;
}

static bool settle_in_place(Draft* draft, Physics* physics) {
  const ExampleTruth* truth = &draft->truth;
  const TrueObject* designed = COPY(draft->arena, TrueObject, truth->objects, truth->object_count);
  physics_settle(physics);
  for (int i = 0; i < truth->object_count; i++)
    if (center_height(&truth->objects[i]) < center_height(&designed[i]) - kMaxSinking) return false;
  return draft_aim_cameras(draft) &&
         physics_rests(physics, NEW(draft->arena, bool, truth->object_count));
}

static const Kind kKinds[] = {
    {"demo", layout_demo, settle_in_place, 7, 7, 7},
    {"table", layout_table, settle_in_place, 7, 7, 7},
    {"tower", layout_tower, settle_in_place, 6, 2, 10},
    {"lean", layout_lean, settle_in_place, 5, 5, 5},
    {"nest", layout_nest, settle_in_place, 5, 5, 5},
    {"pile", layout_pile, pile_settle, 12, 6, 120},
    {"heaps", layout_heap, heap_settle, 100, HEAP_OBJECTS, 2000},
    {"overhang", layout_overhang, settle_in_place, 2, 2, 2},
    {"counterweight", layout_counterweight, settle_in_place, 3, 3, 3},
    {"bin", layout_bin, bin_settle, 8, 4, 16},
    {"shelf", layout_shelf, settle_in_place, 7, 7, 7},
    {"step", layout_step, settle_in_place, 2, 2, 2},
    {"board", layout_board, settle_in_place, 2, 2, 2},
    {"wall", layout_wall, settle_in_place, 2, 2, 2},
    {"poster", layout_poster, NULL, 3, 3, 3},
    {"floating", layout_floating, NULL, 2, 2, 2},
    {"slope", layout_slope, NULL, 1, 1, 1},
};

static const Kind* find_kind(Arena* arena, const char* name, Error* error) {
  const char* names = "";
  for (size_t i = 0; i < sizeof kKinds / sizeof *kKinds; i++) {
    if (strcmp(kKinds[i].name, name) == 0) return &kKinds[i];
    names = arena_format(arena, "%s%s%s", names, i ? ", " : "", kKinds[i].name);
  }
  error_set(error, ERROR_INPUT, "there is no kind \"%s\"; choose one of %s", name, names);
  return NULL;
}

static bool complete_options(const Kind* kind, ExampleOptions* options, Error* error) {
  if (!options->objects) options->objects = kind->objects;
  if (kind->layout == layout_heap) {
    if (options->views > 1 || options->objects % HEAP_OBJECTS)
      return FAIL(error, ERROR_INPUT, "\"heaps\" takes one view, and a multiple of %d objects",
                  HEAP_OBJECTS);
    options->views = 1;
  }
  if (!options->views) options->views = options->objects > LARGE_PILE ? LARGE_PILE_VIEWS : 1;
  if (options->scale == 0) options->scale = 1;
  if (!(options->scale >= kMinScale && options->scale <= kMaxScale)) {
    return FAIL(error, ERROR_INPUT, "the scale is %g; give %g to %g", options->scale, kMinScale,
                kMaxScale);
  }
  if (options->views < 1 || options->views > MAX_VIEWS) {
    return FAIL(error, ERROR_INPUT, "%d views were asked for; give 1 to %d", options->views,
                MAX_VIEWS);
  }
  if (options->objects >= kind->min_objects && options->objects <= kind->max_objects) return true;
  if (kind->min_objects == kind->max_objects) {
    return FAIL(error, ERROR_INPUT, "the number of objects in \"%s\" is always %d; leave it out",
                kind->name, kind->objects);
  }
  return FAIL(error, ERROR_INPUT, "%d objects were asked for; \"%s\" takes %d to %d",
              options->objects, kind->name, kind->min_objects, kind->max_objects);
}

typedef struct {
  Draft* draft;
  const Kind* kind;
  Error* error;
  bool succeeded;
} Sampling;

// Rejection sampling: lays out random scenes until one rests with every object in sight. The memory
// of each rejected scene is released.
static void sample_scene(void* context) {
  Sampling* sampling = context;
  Draft* draft = sampling->draft;
  const Kind* kind = sampling->kind;
  for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    Arena mark = *draft->arena;
    draft_clear(draft);
    draft->truth.at_rest = kind->settle != NULL;
    kind->layout(draft);
    Arena laid_out = *draft->arena;
    Physics* physics =
        kind->settle ? physics_create(draft->arena, &draft->truth, sampling->error) : NULL;
    if (kind->settle && !physics) return;
    sampling->succeeded = kind->settle ? kind->settle(draft, physics) : draft_aim_cameras(draft);
    arena_rewind(draft->arena, sampling->succeeded ? laid_out : mark);
    if (sampling->succeeded) return;
  }
  error_set(sampling->error, ERROR_INTERNAL,
            "no \"%s\" came to rest with every object in sight; try more views", kind->name);
}

static void sample_heaps(void* context) {
  Sampling* sampling = context;
  Draft *whole = sampling->draft, one = *whole;
  ExampleTruth heaps[DISTINCT_HEAPS];
  const int count = imin(DISTINCT_HEAPS, whole->options.objects / HEAP_OBJECTS);
  one.options.objects = HEAP_OBJECTS;
  for (int h = 0; h < count; h++) {
    Sampling single = {&one, sampling->kind, sampling->error, false};
    sample_scene(&single);
    if (!single.succeeded) return;
    heaps[h] = one.truth;
  }
  whole->random = one.random;
  heaps_arrange(whole, heaps, count);
  sampling->succeeded = true;
}

// Scenes are made on a level table. This turns the table, all on it and the cameras together.
static void tilt_table(Draft* draft) {
  ExampleTruth* truth = &draft->truth;
  Affine tilt = {rotation_from_vector(vec3(0, draft->slope, 0)), {0, 0, 0}};
  truth->support = plane_transform(tilt, truth->support);
  for (int i = 0; i < truth->object_count; i++)
    truth->objects[i].pose = compose(tilt, truth->objects[i].pose);
  for (int i = 0; i < truth->furniture_count; i++)
    truth->furniture[i].pose = compose(tilt, truth->furniture[i].pose);
  for (int v = 0; v < truth->view_count; v++)
    draft->cameras[v].pose = compose(tilt, draft->cameras[v].pose);
}

// A copy that is scaled about the origin. The table passes through the origin, so it does not
// change.
static ExampleTruth scaled_truth(Arena* arena, ExampleTruth truth, double factor) {
  truth.objects = COPY(arena, TrueObject, truth.objects, truth.object_count);
  for (TrueObject* object = truth.objects; object < truth.objects + truth.object_count; object++) {
    object->solid = solid_scaled(arena, object->solid, factor);
    object->pose.offset = scale(object->pose.offset, factor);
    object->mass = solid_mass(arena, &object->solid);
  }
  truth.furniture = COPY(arena, Furniture, truth.furniture, truth.furniture_count);
  for (int i = 0; i < truth.furniture_count; i++) {
    Furniture* piece = &truth.furniture[i];
    piece->size = scale(piece->size, factor);
    piece->pose.offset = scale(piece->pose.offset, factor);
    piece->hull = hull_scaled(arena, piece->hull, factor);
  }
  return truth;
}

bool example_generate(Arena* arena, ExampleOptions options, const char* folder, ExampleTruth* truth,
                      Error* error) {
  const Kind* kind = find_kind(arena, options.kind, error);
  if (!kind || !complete_options(kind, &options, error)) return false;
  if (!folder_create(NULL, folder, NULL, error)) return false;
  Draft draft = {.arena = arena, .random = {options.seed}, .options = options};
  Sampling sampling = {&draft, kind, error, false};
  if (!simulator_call(kind->layout == layout_heap ? sample_heaps : sample_scene, &sampling,
                      error) ||
      !sampling.succeeded)
    return false;
  tilt_table(&draft);
  *truth = scaled_truth(arena, draft.truth, options.scale);
  return scene_files_write(&draft, truth, folder, error);
}
