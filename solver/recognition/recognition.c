#include "solver/recognition/recognition.h"

#include "core/hash.h"
#include "core/parallel.h"
#include "core/text.h"
#include "solver/recognition/choice.h"
#include "solver/recognition/light.h"
#include "solver/recognition/tuning.h"
#include "solver/tuning.h"

// What was found for one cloud of points.
typedef struct {
  Digest cloud;
  Candidates candidates;  // their poses are to the world
  bool is_refused;
} Memory;

struct Recognizer {
  Arena* arena;
  Catalog catalog;
  int threads;
  Progress progress;
  LIST(Memory) memories;
};

// The work on one object.
typedef struct {
  bool is_wanted;
  Arena* arena;
  Digest cloud;
  const Memory* memory;  // may be NULL
  Sighting sighting;
  Candidates candidates;
} Subject;

typedef struct {
  Recognizer* recognizer;
  const Observation* observation;
  Arena* scratch;
  Backdrop backdrop;
  Subject* subjects;
  Subject* batch;  // the first of those that threads are working on
} Round;

Recognizer* recognizer_create(Arena* arena, const KnownMesh* meshes, int count, int threads,
                              Progress progress) {
  Recognizer* recognizer = NEW(arena, Recognizer, 1);
  *recognizer = (Recognizer){.arena = arena,
                             .catalog = {meshes, count, {{1, 1, 1}, 1}},
                             .threads = threads,
                             .progress = progress};
  return recognizer;
}

// ---- Memory

static Digest digest_of_cloud(const Cloud* cloud) {
  return digest_of(cloud->points, (size_t)cloud->count * sizeof *cloud->points);
}

static Memory* recall(const Recognizer* recognizer, Digest cloud) {
  for (int i = 0; i < recognizer->memories.count; i++)
    if (digests_match(recognizer->memories.items[i].cloud, cloud))
      return &recognizer->memories.items[i];
  return NULL;
}

void recognizer_refuse(Recognizer* recognizer, const Cloud* cloud) {
  Memory* memory = recall(recognizer, digest_of_cloud(cloud));
  if (memory) memory->is_refused = true;
}

static Candidates moved_copy(Arena* arena, Candidates candidates, Affine map) {
  Candidates moved = {0};
  for (const Candidate* c = candidates.items; c < candidates.items + candidates.count; c++)
    PUSH(arena, moved, (Candidate){c->mesh, compose(map, c->pose), c->cost});
  return moved;
}

static void remember(const Round* round) {
  Recognizer* recognizer = round->recognizer;
  const Affine to_world = rigid_inverse(round->observation->world_to_model);
  for (int b = 0; b < round->observation->object_count; b++) {
    const Subject* subject = &round->subjects[b];
    if (!subject->is_wanted || subject->memory) continue;
    PUSH(recognizer->arena, recognizer->memories,
         (Memory){subject->cloud, moved_copy(recognizer->arena, subject->candidates, to_world),
                  false});
  }
}

// ---- The search

static void search_one(void* context, int index, Arena* scratch) {
  const Round* round = context;
  Subject* subject = &round->batch[index];
  if (!subject->is_wanted) return;
  if (!subject->sighting.backdrop) {
    subject->sighting = sighting_create(subject->arena, scratch, &round->backdrop,
                                        (int)(subject - round->subjects));
  }
  subject->candidates = subject->memory
                            ? moved_copy(subject->arena, subject->memory->candidates,
                                         round->observation->world_to_model)
                            : candidates_find(subject->arena, scratch, &round->recognizer->catalog,
                                              &subject->sighting);
}

static bool search_all(Round* round, Error* error) {
  const int count = round->observation->object_count;
  for (int first = 0; first < count; first += kBodiesPerReport) {
    if (!progress_report(round->recognizer->progress, "match", (double)first / count, error))
      return false;
    round->batch = round->subjects + first;
    parallel_for(round->recognizer->threads, imin(kBodiesPerReport, count - first), search_one,
                 round);
  }
  return true;
}

// A camera's exposure and white balance are seldom those of the scanner. If the matched objects
// agree on another light, the search is repeated in that.
static bool adapt_to_light(Round* round, Error* error) {
  LIST(Witness) witnesses = {0};
  for (int b = 0; b < round->observation->object_count; b++) {
    const Subject* subject = &round->subjects[b];
    const Candidate* best = subject->candidates.items;
    if (!subject->candidates.count || best->cost >= kMostMatchCost) continue;
    PUSH(round->scratch, witnesses,
         (Witness){pairing_of(&round->recognizer->catalog, best->mesh, &subject->sighting),
                   best->pose});
  }
  return !light_estimate(round->scratch, witnesses.items, witnesses.count,
                         &round->recognizer->catalog.light) ||
         search_all(round, error);
}

// ---- The choice

static bool are_grouped(const ObservedObject* a, const ObservedObject* b) {
  return a == b || texts_match(a->shape_group, b->shape_group);
}

// An object whose shape group has a mesh takes its shape from that.
static bool has_shape(const Observation* observation, const ObservedObject* object) {
  for (int b = 0; b < observation->object_count; b++) {
    if (object_has_mesh(&observation->objects[b]) && are_grouped(object, &observation->objects[b]))
      return true;
  }
  return false;
}

static double least_cost_of(Candidates candidates, int mesh) {
  for (int i = 0; i < candidates.count; i++)
    if (candidates.items[i].mesh == mesh) return lesser(candidates.items[i].cost, kMostMatchCost);
  return kMostMatchCost;
}

// The mesh that explains the shape group of object `b` best; -1 if none matches any of it.
static int mesh_of_group(const Round* round, int b) {
  const ObservedObject* objects = round->observation->objects;
  double* gains = NEW(round->scratch, double, round->recognizer->catalog.count);
  int best = -1;
  for (int other = 0; other < round->observation->object_count; other++) {
    if (!are_grouped(&objects[b], &objects[other])) continue;
    for (int mesh = 0; mesh < round->recognizer->catalog.count; mesh++)
      gains[mesh] += kMostMatchCost - least_cost_of(round->subjects[other].candidates, mesh);
  }
  for (int mesh = 0; mesh < round->recognizer->catalog.count; mesh++)
    if (gains[mesh] > (best < 0 ? 0 : gains[best])) best = mesh;
  return best;
}

static Claim claim_of(const Round* round, int b) {
  const Subject* subject = &round->subjects[b];
  Claim claim = {.weight = sqrt(subject->sighting.area),
                 .noise = hypot(round->observation->noise, kDistortion * subject->sighting.span)};
  if (subject->memory && subject->memory->is_refused) return claim;
  const bool is_grouped = round->observation->objects[b].shape_group != NULL;
  const int only = is_grouped ? mesh_of_group(round, b) : -1;
  for (int i = 0; i < subject->candidates.count; i++) {
    if (!is_grouped || subject->candidates.items[i].mesh == only)
      PUSH(round->scratch, claim.candidates, subject->candidates.items[i]);
  }
  return claim;
}

static double score_of(const Candidate* candidate) {
  return exp2(-square(candidate->cost / kMostMatchCost));
}

// `chosen` may be NULL.
static Recognition describe(const Round* round, int b, const Candidate* chosen) {
  const KnownMesh* meshes = round->recognizer->catalog.meshes;
  const Subject* subject = &round->subjects[b];
  const Candidates all = subject->candidates;
  Recognition result = {.is_sought = subject->is_wanted,
                        .is_refused = subject->memory && subject->memory->is_refused,
                        .mesh = -1,
                        .runner_up = -1,
                        .part_of = -1};
  if (chosen) {
    result.mesh = chosen->mesh;
    result.pose = compose(rigid_inverse(round->observation->world_to_model), chosen->pose);
    result.score = score_of(chosen);
  }
  for (const Candidate* other = all.items; other < all.items + all.count; other++) {
    if (other->mesh == result.mesh) continue;
    // A rival of another shape says more than a twin of the match, though that may score higher.
    const bool is_rival =
        chosen && other->cost < chosen->cost + kAmbiguousLead &&
        surface_distance(meshes[chosen->mesh].shape, chosen->pose, meshes[other->mesh].shape,
                         other->pose) > kSameSurface * round->observation->noise;
    if (result.runner_up >= 0 && !is_rival) continue;
    result.runner_up = other->mesh;
    result.runner_up_score = score_of(other);
    result.is_ambiguous = is_rival;
    if (is_rival) break;
  }
  return result;
}

// The share of a piece's points that lie on a matched mesh.
static double share_covered(const Round* round, int piece, const Claim* whole) {
  const Candidate* chosen = &whole->candidates.items[whole->chosen];
  const Pairing pairing =
      pairing_of(&round->recognizer->catalog, chosen->mesh, &round->subjects[piece].sighting);
  const Affine back = rigid_inverse(chosen->pose);
  const int count = imin(pairing.sighting->points.count, MOST_SCRUTINISED_POINTS);
  double share = 0;
  for (int i = 0; i < count; i++) {
    if (footpoint_distance2(point_on_mesh(&pairing, back, i, false)) <
        square(kCoveredDistance * pairing.noise))
      share += 1.0 / count;
  }
  return share;
}

static int whole_of(const Round* round, const Claim* claims, int piece) {
  int whole = -1;
  double most = kCoveredShare;
  for (int b = 0; b < round->observation->object_count; b++) {
    const double share = claims[b].chosen < 0 ? 0 : share_covered(round, piece, &claims[b]);
    if (share > most) whole = b;
    most = greater(most, share);
  }
  return whole;
}

static void decide(const Round* round, Recognition* results) {
  const Observation* observation = round->observation;
  const int count = observation->object_count;
  Claim* claims = NEW(round->scratch, Claim, count);
  for (int b = 0; b < count; b++) claims[b] = claim_of(round, b);
  choose_candidates(round->scratch, &round->recognizer->catalog, claims, count);
  for (int b = 0; b < count; b++) {
    const bool is_matched = claims[b].chosen >= 0;
    results[b] =
        describe(round, b, is_matched ? &claims[b].candidates.items[claims[b].chosen] : NULL);
    if (!is_matched && round->subjects[b].is_wanted && observation->has_found_objects)
      results[b].part_of = whole_of(round, claims, b);
  }
}

bool recognize(Recognizer* recognizer, const Observation* observation, const bool* skip,
               Recognition* results, Error* error) {
  Arena* scratch = arena_child(recognizer->arena);
  Round round = {.recognizer = recognizer,
                 .observation = observation,
                 .scratch = scratch,
                 .backdrop = backdrop_create(scratch, observation),
                 .subjects = NEW(scratch, Subject, observation->object_count)};
  for (int b = 0; b < observation->object_count; b++) {
    const ObservedObject* object = &observation->objects[b];
    const Digest cloud = digest_of_cloud(&object->cloud);
    round.subjects[b] = (Subject){
        .is_wanted = object->cloud.count && !(skip && skip[b]) && !has_shape(observation, object),
        .arena = arena_child(scratch),
        .cloud = cloud,
        .memory = recall(recognizer, cloud)};
  }
  const bool is_done =
      search_all(&round, error) && (recognizer->memories.count || adapt_to_light(&round, error));
  if (is_done) {
    decide(&round, results);
    remember(&round);
  }
  arena_release(scratch);
  return is_done;
}
