// Pairs are made from the surest evidence to the weakest, and each object joins only one:
//
//   1. An earlier object and the present one in its place, where it was or pushed a little.
//   2. The rest, by registration, the most alike in colour first.
//   3. The rest, by colour alone, if the earlier one has left its place.
//
// An earlier object without a partner is hidden if nothing speaks against its place.
#include "solver/tracking/tracking.h"

#include <string.h>

#include "core/parallel.h"
#include "core/statistics.h"
#include "solver/tracking/relocation.h"
#include "solver/tracking/tuning.h"

// A pair that may be made.
typedef struct {
  int known;
  Track track;
  double cost;  // infinite if it may not
} Offer;

typedef struct {
  Arena* scratch;
  Tracker tracker;
  bool by_name;
  Track* tracks;   // per earlier object
  bool* has_left;  // per earlier object: the views show that it is not where it was
  bool* is_taken;  // per present object
  Offer* offers;
} Matching;

static void each(Matching* m, int count, Task task) {
  parallel_for(m->tracker.scene.options.threads, count, task, m);
}

static bool are_namesakes(const Matching* m, int known, int object) {
  return strcmp(m->tracker.known[known].object->body.name,
                m->tracker.scene.observation->objects[object].name) == 0;
}

static bool is_open(const Matching* m, int known, int object) {
  return m->tracks[known].object < 0 && !m->is_taken[object] &&
         (!m->by_name || are_namesakes(m, known, object));
}

static double likeness(const Matching* m, int known, int object) {
  return histogram_overlap(&m->tracker.known[known].colors, &m->tracker.present[object].colors);
}

static void accept_offers(Matching* m, int count) {
  double* costs = NEW(m->scratch, double, count);
  for (int i = 0; i < count; i++) costs[i] = m->offers[i].cost;
  const int* order = ascending_order(m->scratch, costs, count);
  for (int i = 0; i < count && isfinite(m->offers[order[i]].cost); i++) {
    const Offer* offer = &m->offers[order[i]];
    if (!is_open(m, offer->known, offer->track.object)) continue;
    m->tracks[offer->known] = offer->track;
    m->is_taken[offer->track.object] = true;
  }
}

static Offer located(int known, int object, Fate fate, Placement placement) {
  return (Offer){known,
                 {fate, object, .is_located = true, .pose = placement.pose},
                 is_supported(placement.agreement) ? placement.agreement.cost : INFINITY};
}

// An object has moved only if the views contradict its earlier pose, since registration would also
// shift one whose hidden sides were guessed badly.
static void offer_in_place(void* context, int known, Arena* scratch) {
  const Matching* m = context;
  const Known* own = &m->tracker.known[known];
  const int object = object_in_its_place(scratch, &m->tracker, known);
  const Affine pose = own->object->body.pose;
  const Placement same = {pose, agreement_of(&m->tracker, known, object, pose)};
  m->has_left[known] = same.agreement.through > kMostThrough;
  m->offers[known] = (Offer){.cost = INFINITY};
  if (object < 0 || !is_open(m, known, object) ||
      (!m->by_name && same.agreement.confirmed < kLeastConfirmed &&
       likeness(m, known, object) < kLeastLikeness))
    return;
  m->offers[known] = located(known, object, FATE_STAYED, same);
  if (!is_disturbed(same.agreement)) return;
  const Placement near = relocate_near(&m->tracker, known, object, pose);
  if (!is_supported(near.agreement) || near.agreement.cost >= m->offers[known].cost) return;
  const bool has_moved =
      way_between(own, pose, near.pose) > kLeastMove * m->tracker.scene.units.noise;
  // A loose fit of what has moved may be the wrong one, so the wider search decides.
  m->offers[known] = located(known, object, has_moved ? FATE_MOVED : FATE_STAYED, near);
  if (has_moved && !is_sure(near.agreement)) m->offers[known].cost = INFINITY;
}

// A shape that was in doubt may be only a part of its object.
static bool may_be_its_size(const Matching* m, int known, int object) {
  const Known* own = &m->tracker.known[known];
  const unsigned partial = DOUBT_LITTLE_SEEN | DOUBT_HIDDEN_SIZE;
  return (!own->object->mesh_hash && (own->object->body.confidence.doubts & partial)) ||
         m->tracker.present[object].extent < kMostExtent * own->extent;
}

// The open earlier objects that a present one may be, the likeliest first; -1 ends them.
static void list_candidates(const Matching* m, int object, int candidates[MOST_CANDIDATES]) {
  const int count = m->tracker.known_count;
  double* keys = NEW(m->scratch, double, count);
  for (int e = 0; e < count; e++) {
    const bool may_be =
        is_open(m, e, object) &&
        (m->by_name || (likeness(m, e, object) >= kLeastLikeness && may_be_its_size(m, e, object)));
    const double sizes = m->tracker.present[object].extent / m->tracker.known[e].extent;
    keys[e] =
        may_be ? kHiddenCost * (!m->has_left[e] + fabs(log(sizes + 1e-9))) - likeness(m, e, object)
               : INFINITY;
  }
  const int* order = ascending_order(m->scratch, keys, count);
  for (int k = 0; k < MOST_CANDIDATES; k++)
    candidates[k] = k < count && keys[order[k]] < keys[order[0]] + kCandidateLead ? order[k] : -1;
}

// Far from its place, a supported pose is not enough: a large shape explains a small object of any
// kind if all that was seen of it is turned away.
static bool is_recognized(const Matching* m, int known, int object, Agreement a) {
  const Known* own = &m->tracker.known[known];
  if (m->by_name) return a.explained >= kLeastExplained || is_sure(a);
  if (a.confirmed >= kRecognizedConfirmed)
    return a.explained >= kLeastExplained && a.recolored <= kRecognizedRecolored;
  return a.explained >= kRecognizedExplained &&
         m->tracker.present[object].extent > kRecognizedExtent * own->extent &&
         (own->object->mesh_hash || likeness(m, known, object) >= kRecognizedLikeness);
}

static void offer_elsewhere(void* context, int index, Arena* scratch) {
  const Matching* m = context;
  Offer* offer = &m->offers[index];
  const int known = offer->known, object = offer->track.object;
  const Known* own = &m->tracker.known[known];
  const Placement found = relocate(scratch, &m->tracker, known, object);
  const bool has_moved = way_between(own, own->object->body.pose, found.pose) >
                         kLeastMove * m->tracker.scene.units.noise;
  *offer = located(known, object, has_moved ? FATE_MOVED : FATE_STAYED, found);
  if (!is_recognized(m, known, object, found.agreement)) offer->cost = INFINITY;
  offer->cost += kHiddenCost * !m->has_left[known] + 1 - likeness(m, known, object);
}

// Each round registers every open present object with its next candidate. A sure pair is made at
// once, and the others wait for the later rounds, which may find better ones.
static void match_elsewhere(Matching* m) {
  const int count = m->tracker.scene.object_count;
  int (*candidates)[MOST_CANDIDATES] = arena_alloc(m->scratch, (size_t)count, sizeof *candidates);
  for (int b = 0; b < count; b++) list_candidates(m, b, candidates[b]);
  Offer* all = NEW(m->scratch, Offer, MOST_CANDIDATES * count);
  int total = 0;
  for (int round = 0; round < MOST_CANDIDATES; round++) {
    int fresh = 0, sure = 0;
    m->offers = all + total;
    for (int b = 0; b < count; b++) {
      if (candidates[b][round] >= 0 && is_open(m, candidates[b][round], b))
        m->offers[fresh++] = (Offer){candidates[b][round], {.object = b}, INFINITY};
    }
    each(m, fresh, offer_elsewhere);
    m->offers = NEW(m->scratch, Offer, fresh);
    for (int i = total; i < total + fresh; i++)
      if (all[i].cost < 2 * kSureCost) m->offers[sure++] = all[i];
    accept_offers(m, sure);
    total += fresh;
  }
  m->offers = all;
  accept_offers(m, total);
}

// If it `is_alone` in having come, the present object is far likelier one that has left its place
// than a new one.
static bool colors_tell(const Matching* m, int known, int object, bool is_alone) {
  const Known* own = &m->tracker.known[known];
  const Present* present = &m->tracker.present[object];
  return m->has_left[known] && own->colors.is_known && present->colors.is_known &&
         !own->object->is_exact &&
         likeness(m, known, object) >= (is_alone ? kLoneLikeness : kTellingLikeness) &&
         present->extent > kLeastExtent * own->extent && may_be_its_size(m, known, object);
}

static void match_unlocated(Matching* m) {
  LIST(Offer) offers = {0};
  int open = 0;
  for (int b = 0; b < m->tracker.scene.object_count; b++) open += !m->is_taken[b];
  for (int e = 0; e < m->tracker.known_count; e++) {
    for (int b = 0; b < m->tracker.scene.object_count && m->tracks[e].object < 0; b++) {
      if (!is_open(m, e, b) || !(m->by_name || colors_tell(m, e, b, open == 1))) continue;
      PUSH(m->scratch, offers,
           (Offer){e, {FATE_MOVED, b, .shape = SHAPE_REBUILT}, -likeness(m, e, b)});
    }
  }
  m->offers = offers.items;
  accept_offers(m, offers.count);
}

static void conclude(void* context, int known, Arena* scratch) {
  (void)scratch;
  const Matching* m = context;
  Track* track = &m->tracks[known];
  if (track->is_located) review_shape(&m->tracker, known, track);
  // The pose of a shape that proves wrong stands only on the remembered points.
  if (track->is_located && track->fate == FATE_MOVED && track->shape == SHAPE_REBUILT)
    track->is_located =
        agreement_of(&m->tracker, known, track->object, track->pose).confirmed >= kSureConfirmed;
  if (track->object >= 0) return;
  const Affine pose = m->tracker.known[known].object->body.pose;
  const bool is_gone = m->has_left[known] ||
                       agreement_of(&m->tracker, known, -1, pose).foreign > kGoneShare ||
                       share_displaced(&m->tracker, known) > kGoneShare;
  *track = (Track){is_gone ? FATE_WENT : FATE_HIDDEN, -1, .is_located = !is_gone, .pose = pose};
}

// A hidden object cannot have stayed if one that carried it has not.
static void drop_uncarried(EarlierObjects earlier, Track* tracks) {
  for (bool any = true; any;) {
    any = false;
    for (int e = 0; e < earlier.count; e++) {
      for (int k = 0; k < earlier.items[e].carrier_count && tracks[e].fate == FATE_HIDDEN; k++) {
        const Fate below = tracks[earlier.items[e].carriers[k]].fate;
        if (below != FATE_MOVED && below != FATE_WENT) continue;
        tracks[e] = (Track){.fate = FATE_WENT, .object = -1};
        any = true;
      }
    }
  }
}

Track* track_objects(Arena* arena, const Observation* observation, EarlierObjects earlier,
                     bool by_name, int threads) {
  Track* tracks = NEW(arena, Track, earlier.count);
  for (int e = 0; e < earlier.count; e++) tracks[e].object = -1;
  Arena* scratch = arena_child(arena);
  Matching m = {scratch,
                tracker_create(scratch, observation, earlier, threads),
                by_name,
                tracks,
                NEW(scratch, bool, earlier.count),
                NEW(scratch, bool, observation->object_count),
                NEW(scratch, Offer, earlier.count)};
  each(&m, earlier.count, offer_in_place);
  accept_offers(&m, earlier.count);
  match_elsewhere(&m);
  match_unlocated(&m);
  each(&m, earlier.count, conclude);
  drop_uncarried(earlier, tracks);
  arena_release(scratch);
  return tracks;
}
