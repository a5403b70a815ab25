#include "pipeline/library/library.h"

#include <string.h>

#include "core/parallel.h"
#include "pipeline/library/entry.h"
#include "pipeline/library/pieces.h"
#include "pipeline/retry.h"
#include "pipeline/store/cache.h"
#include "pipeline/store/fingerprint.h"
#include "scene_import/library_folder.h"
#include "solver/recognition/recognition.h"

// Meshes that are prepared between two reports of progress.
enum { MESHES_PER_REPORT = 32 };

struct Library {
  Arena* arena;
  LibraryOptions options;
  const char* index;  // its path
  LibraryEntry* entries;
  int count;
  Recognizer* recognizer;
  bool has_warned_of_cache;
};

// ---- Work on many entries

typedef struct {
  const Library* library;
  LibraryEntry** entries;
} Batch;

static void identify(void* context, int index, Arena* scratch) {
  entry_identify((LibraryEntry*)context + index, scratch);
}

static void prepare(void* context, int index, Arena* scratch) {
  entry_prepare(((Batch*)context)->entries[index], scratch);
}

static void load(void* context, int index, Arena* scratch) {
  const Batch* batch = context;
  const SolverOptions* options = &batch->library->options.solver;
  entry_load(batch->entries[index], scratch, options->max_hulls, options->tolerance);
}

static bool work_on(Library* library, LibraryEntry** entries, int count, Task task, Error* error) {
  const LibraryOptions* options = &library->options;
  for (int first = 0; first < count; first += MESHES_PER_REPORT) {
    if (!progress_report(options->solver.progress, "library", (double)first / count, error))
      return false;
    parallel_for(options->import.threads, imin(MESHES_PER_REPORT, count - first), task,
                 &(Batch){library, entries + first});
  }
  bool has_grown = false;
  for (int i = 0; i < count; i++) {
    has_grown |= entries[i]->is_new;
    if (entries[i]->fault)
      import_warn(&options->import, "", "left out of the library: %s", entries[i]->fault);
    if (!entries[i]->unsaved || library->has_warned_of_cache) continue;
    library->has_warned_of_cache = true;
    import_warn(&options->import, "", "the work on the library's meshes is not cached: %s",
                entries[i]->unsaved);
  }
  if (has_grown) cache_trim(library->arena, entries[0]->cache, kMostCachedBytes);
  return true;
}

// ---- Opening

static bool list_entries(Library* library, Error* error) {
  Arena* arena = library->arena;
  const ImportOptions options = library->options.import;
  const char* cache = library->options.cache ? library->options.cache : cache_default_folder(arena);
  if (cache) cache = arena_format(arena, "%s/meshes", cache);
  Manifest listing;
  if (!library_list(arena, library->options.folder, &options, &listing, error)) return false;
  library->index = listing.name;
  library->count = listing.objects.count;
  library->entries = NEW(arena, LibraryEntry, library->count);
  for (int i = 0; i < library->count; i++) {
    library->entries[i] = (LibraryEntry){&listing.objects.items[i], options.inputs, cache,
                                         .arena = arena_child(arena)};
  }
  parallel_for(options.threads, library->count, identify, library->entries);
  return true;
}

// No view could tell it from that one.
static bool repeats_earlier(const Library* library, int index) {
  const LibraryEntry* entry = &library->entries[index];
  for (const LibraryEntry* other = library->entries; other < entry; other++)
    if (digests_match(other->key, entry->key) && other->shape) return true;
  return false;
}

bool library_open(Arena* arena, LibraryOptions options, Library** opened, Error* error) {
  Library* library = *opened = NEW(arena, Library, 1);
  *library = (Library){.arena = arena, .options = options};
  if (!list_entries(library, error)) return false;
  LibraryEntry** all = NEW(arena, LibraryEntry*, library->count);
  for (int i = 0; i < library->count; i++) all[i] = &library->entries[i];
  if (!work_on(library, all, library->count, prepare, error)) return false;
  KnownMesh* meshes = NEW(arena, KnownMesh, library->count);
  bool has_any = false;
  for (int i = 0; i < library->count; i++) {
    has_any |= all[i]->shape != NULL;
    if (!repeats_earlier(library, i))
      meshes[i] = (KnownMesh){all[i]->shape, !all[i]->source->is_exact};
  }
  if (!has_any) {
    return FAIL(error, ERROR_INPUT, "library: no mesh in %s can be used; %s", options.folder,
                all[0]->fault);
  }
  library->recognizer = recognizer_create(arena, meshes, library->count, options.import.threads,
                                          options.solver.progress);
  return true;
}

bool library_digest(Arena* scratch, LibraryOptions options, Digest* digest, Error* error) {
  options.import.warn = NULL;
  Library library = {.arena = scratch, .options = options};
  if (!list_entries(&library, error)) return false;
  *digest = fingerprint(scratch, options.import.inputs, (Paths){&library.index, 1, 1}, "library");
  for (const LibraryEntry* entry = library.entries; entry < library.entries + library.count;
       entry++) {
    const char* file = path_name(entry->source->mesh ? entry->source->mesh : "");
    *digest =
        digest_add(digest_add(*digest, &entry->key, sizeof entry->key), file, strlen(file) + 1);
  }
  return true;
}

// ---- Matching

static const char* name_of(const Library* library, int mesh) {
  return mesh < 0 ? NULL : library->entries[mesh].source->name;
}

static bool load_matched(Library* library, const Recognition* results, int count, Error* error) {
  LIST(LibraryEntry*) wanted = {0};
  bool* is_wanted = NEW(library->arena, bool, library->count);
  for (const Recognition* result = results; result < results + count; result++) {
    if (result->mesh < 0 || is_wanted[result->mesh] || library->entries[result->mesh].object)
      continue;
    is_wanted[result->mesh] = true;
    PUSH(library->arena, wanted, &library->entries[result->mesh]);
  }
  return work_on(library, wanted.items, wanted.count, load, error);
}

static void give_mesh(const Library* library, const Recognition* result, ObservedObject* object) {
  const LibraryEntry* entry = &library->entries[result->mesh];
  const ObservedObject* known = entry->object;
  object->match.unmatched = COPY(library->arena, ObservedObject, object, 1);
  object->match.name = entry->source->name;
  object->match.score = result->score;
  object->match.is_ambiguous = result->is_ambiguous;
  object->match.has_made_hulls = entry->has_made_hulls;
  object->mesh = known->mesh;
  object->hulls = known->hulls;
  object->hull_count = known->hull_count;
  object->colors = known->colors;
  object->is_exact = known->is_exact;
  object->pose = result->pose;
  object->lacks_pose = false;
  // The mesh may reach to a carrier where no points do, so the solver decides anew.
  if (object->is_held) object->is_held = object->is_static = false;
  if (!object->shape_group)
    object->shape_group = arena_format(library->arena, "library/%s", entry->source->name);
  if (object->mass == 0 && object->density == 0) {
    object->mass = known->mass;
    object->density = known->density;
  }
  if (object->has_friction || !known->has_friction) return;
  object->friction = known->friction;
  object->has_friction = true;
}

bool library_match(Library* library, const bool* skip, Observation* observation, Error* error) {
  const int count = observation->object_count;
  Recognition* results = NEW(library->arena, Recognition, count);
  if (!recognize(library->recognizer, observation, skip, results, error) ||
      !load_matched(library, results, count, error))
    return false;
  observation->objects = COPY(library->arena, ObservedObject, observation->objects, count);
  for (int b = 0; b < count; b++) {
    const Recognition* result = &results[b];
    if (!result->is_sought) continue;
    observation->objects[b].match = (Match){.is_sought = true,
                                            .runner_up = name_of(library, result->runner_up),
                                            .runner_up_score = result->runner_up_score,
                                            .is_withdrawn = result->is_refused};
    if (result->mesh >= 0 && library->entries[result->mesh].object)
      give_mesh(library, result, &observation->objects[b]);
  }
  return true;
}

bool library_join_pieces(Library* library, const Observation* observation,
                         const Observation** joined, Error* error) {
  *joined = NULL;
  if (!observation->has_found_objects) return true;
  Recognition* results = NEW(library->arena, Recognition, observation->object_count);
  if (!recognize(library->recognizer, observation, NULL, results, error)) return false;
  *joined = pieces_join(library->arena, observation, results);
  return true;
}

static void take_mesh_back(ObservedObject* object) {
  const ObservedObject matched = *object;
  *object = *matched.match.unmatched;
  object->name = matched.name;
  object->match = (Match){.is_sought = true,
                          .runner_up = matched.match.name,
                          .runner_up_score = matched.match.score,
                          .is_withdrawn = true};
}

Observation* library_withdraw(Library* library, const Observation* observation, const Trial* trial,
                              bool* are_misfits) {
  const int count = observation->object_count;
  bool* is_failing = NEW(library->arena, bool, count);
  *are_misfits = false;
  for (int b = 0; b < count; b++) {
    is_failing[b] = trial->estimate->bodies[b].fault == FAULT_MISFIT;
    *are_misfits |= is_failing[b] && observation->objects[b].match.unmatched;
  }
  if (!*are_misfits && !choose_failing(trial, is_failing)) return NULL;
  Observation* without = COPY(library->arena, Observation, observation, 1);
  without->objects = COPY(library->arena, ObservedObject, observation->objects, count);
  bool any = false;
  for (int b = 0; b < count; b++) {
    if (!is_failing[b] || !without->objects[b].match.unmatched) continue;
    any = true;
    if (*are_misfits) recognizer_refuse(library->recognizer, &without->objects[b].cloud);
    take_mesh_back(&without->objects[b]);
  }
  return any ? without : NULL;
}
