// A cascade, in which each stage looks more closely at fewer meshes:
//
//   1. size and colours alone make a shortlist;
//   2. a quick search ranks it;
//   3. a thorough search finds the poses of the best;
//   4. those are refined, and scored in full.
#include "solver/recognition/candidates.h"

#include "core/statistics.h"
#include "solver/recognition/alignment.h"
#include "solver/recognition/tuning.h"

enum {
  SHORTLIST = 48,
  SHORTEST_LIST = 3,
  SEARCHED_MESHES = 8,
  FINAL_MESHES = 4,
  POSES = 4,  // that are kept of each mesh
  PALETTE_POINTS = 24,
  PALETTE_SAMPLES = 96,
  COMPARED_SAMPLES = 100,
};

typedef struct {
  int pairs, anchors;  // as in hypothesize
  int aligned;         // hypotheses that get a short ICP
  int refined;         // of those, the ones that get a longer one
} Effort;

static const Effort kQuick = {6, 60, 16, 1}, kThorough = {24, 160, 100, POSES};
static const Scrutiny kBrief = {64, 128, 0}, kClose = {160, 400, 0},
                      kFull = {MOST_SCRUTINISED_POINTS, 2000, 0};

// A mesh that is still in the running.
typedef struct {
  int mesh;
  double cost;  // of its best pose, or in the shortlist of its size and colours
  Hypothesis poses[POSES];
  int pose_count;
} Entry;

typedef LIST(Entry) Entries;

Pairing pairing_of(const Catalog* catalog, int mesh, const Sighting* sighting) {
  const KnownMesh* known = &catalog->meshes[mesh];
  return pairing_create(sighting, known->shape, known->is_rough, catalog->light);
}

static double one_way_distance(const Template* from, const Template* to, Affine across) {
  const int count = imin(COMPARED_SAMPLES, from->sample_count);
  double sum = 0;
  for (const TemplateSample* s = from->samples; s < from->samples + count; s++) {
    const Footpoint foot = template_footpoint(to, transform(across, sample_position(s)),
                                              mat_apply(across.linear, sample_normal(s)), 0);
    sum += lesser(sqrt(footpoint_distance2(foot)), 2 * kTableReach * to->diameter);
  }
  return sum / count;
}

double surface_distance(const Template* a, Affine pose_a, const Template* b, Affine pose_b) {
  const Affine across = compose(rigid_inverse(pose_b), pose_a);
  return greater(one_way_distance(a, b, across), one_way_distance(b, a, rigid_inverse(across)));
}

// The `most` cheapest entries, less those that trail the best by over `lead`.
static Entries leaders(Arena* arena, Entries entries, int most, double lead) {
  double* costs = NEW(arena, double, entries.count);
  for (int i = 0; i < entries.count; i++) costs[i] = entries.items[i].cost;
  const int* order = ascending_order(arena, costs, entries.count);
  Entries kept = {0};
  // The second always stays, as the runner-up.
  for (int i = 0; i < imin(most, entries.count); i++)
    if (i < 2 || costs[order[i]] < costs[order[0]] + lead)
      PUSH(arena, kept, entries.items[order[i]]);
  return kept;
}

// ---- The shortlist

// The mean loss of the points' colours if each had the best colour of the mesh under it. To that
// is added, at a quarter of the weight, the same from the mesh to the points.
static double palette_loss(const Pairing* pairing) {
  const int points = imin(PALETTE_POINTS, pairing->sighting->points.count),
            samples = imin(PALETTE_SAMPLES, pairing->shape->sample_count);
  double of_points[PALETTE_POINTS], loss = 0;
  for (int i = 0; i < points; i++) of_points[i] = 1;
  for (int k = 0; k < samples; k++) {
    double of_sample = 1;
    for (int i = 0; i < points; i++) {
      const double own = shaded_color_loss(pairing, i, &pairing->shape->samples[k]);
      of_points[i] = lesser(of_points[i], own);
      of_sample = lesser(of_sample, own);
    }
    loss += of_sample / samples / 4;
  }
  for (int i = 0; i < points; i++) loss += of_points[i] / points;
  return loss;
}

// A few stay however poorly they do, since the light may be to blame for that.
static Entries shortlist(Arena* arena, const Catalog* catalog, const Sighting* sighting) {
  Entries entries = {0};
  int plausible = 0;
  for (int mesh = 0; mesh < catalog->count; mesh++) {
    if (!catalog->meshes[mesh].shape) continue;
    const Pairing pairing = pairing_of(catalog, mesh, sighting);
    const bool is_too_small =
        sighting->span > kMostOversize * pairing.shape->diameter + 2 * pairing.noise;
    const double loss = is_too_small ? 1 : limited_color_loss(&pairing, palette_loss(&pairing)),
                 larger = log(pairing.shape->diameter / (sighting->span + pairing.noise));
    plausible += loss < kMostPaletteLoss;
    PUSH(arena, entries,
         (Entry){.mesh = mesh,
                 .cost = loss + kShortlistSizeCost * fabs(larger) + (loss >= kMostPaletteLoss)});
  }
  return leaders(arena, entries, imin(imax(plausible, SHORTEST_LIST), SHORTLIST), INFINITY);
}

// ---- Poses

static bool is_same_place(const Pairing* pairing, Affine a, Affine b) {
  return surface_distance(pairing->shape, a, pairing->shape, b) < kSameSurface * pairing->noise;
}

// Of poses that put the surface in one place, the entry keeps only the cheapest.
static void offer_pose(const Pairing* pairing, Entry* entry, Hypothesis offered) {
  int kept = 0;
  for (int i = 0; i < entry->pose_count; i++) {
    if (!is_same_place(pairing, entry->poses[i].pose, offered.pose)) {
      entry->poses[kept++] = entry->poses[i];
    } else if (entry->poses[i].cost < offered.cost) {
      offered = entry->poses[i];
    }
  }
  entry->pose_count = keep_cheapest(entry->poses, kept, POSES, offered);
  entry->cost = entry->poses[0].cost;
}

static Affine centered(const Template* shape, Mat3 turn, Vec3 center) {
  return (Affine){turn, sub(center, mat_apply(turn, shape->axes.offset))};
}

static void refine(const Pairing* pairing, Entry* entry, Affine pose) {
  pose = align(pairing, pose, (Scrutiny){100, 100, 2 * pairing->noise}, 4);
  offer_pose(pairing, entry, (Hypothesis){pose, pose_cost(pairing, pose, kClose, INFINITY)});
}

static void search(Arena* scratch, const Pairing* pairing, Effort effort, Entry* entry) {
  const Arena mark = *scratch;
  Hypothesis *rough = NEW(scratch, Hypothesis, effort.aligned),
             *aligned = NEW(scratch, Hypothesis, effort.aligned);
  const int count =
      hypothesize(scratch, pairing, effort.pairs, effort.anchors, effort.aligned, rough);
  Scrutiny brief = kBrief;
  brief.blur = pairing->noise;
  for (int i = 0; i < count; i++) {
    const Affine pose =
        align(pairing, rough[i].pose, (Scrutiny){32, 0, pairing->shape->radius / 10}, 4);
    keep_cheapest(aligned, i, count, (Hypothesis){pose, pose_cost(pairing, pose, brief, INFINITY)});
  }
  for (int i = 0, refined = 0; i < count && refined < effort.refined; i++) {
    bool is_new = true;
    for (int k = 0; k < refined && is_new; k++)
      is_new = !is_same_place(pairing, aligned[k].pose, aligned[i].pose);
    if (!is_new) continue;
    refine(pairing, entry, aligned[i].pose);
    aligned[refined++] = aligned[i];
  }
  // However poor, any pose gives the mesh a score, so that it can be the runner-up.
  if (!entry->pose_count)
    refine(pairing, entry, centered(pairing->shape, mat_identity(), pairing->sighting->middle));
  arena_rewind(scratch, mark);
}

// The sizes of one product are often drawn in one frame, so the leader's pose is a good start for
// the others.
static void follow_leader(const Catalog* catalog, const Sighting* sighting, Entries entries) {
  const Entry* leader = entries.items;
  for (int i = 1; i < entries.count; i++)
    if (entries.items[i].cost < leader->cost) leader = &entries.items[i];
  if (!entries.count) return;
  const Affine led = leader->poses[0].pose;
  const Vec3 center = transform(led, catalog->meshes[leader->mesh].shape->axes.offset);
  for (Entry* entry = entries.items; entry < entries.items + entries.count; entry++) {
    const Pairing pairing = pairing_of(catalog, entry->mesh, sighting);
    const Affine pose = centered(pairing.shape, led.linear, center);
    const Affine near = align(&pairing, pose, (Scrutiny){64, 0, pairing.shape->radius / 10}, 4);
    if (entry != leader && pose_cost(&pairing, near, kBrief, INFINITY) < entry->cost + kQuickLead)
      refine(&pairing, entry, near);
  }
}

static void polish(const Pairing* pairing, Entry* entry) {
  const Entry before = *entry;
  entry->pose_count = 0;
  for (int i = 0; i < before.pose_count; i++) {
    if (before.poses[i].cost > before.cost + kThoroughLead) break;
    const Affine explored = explore(pairing, before.poses[i], kClose).pose,
                 aligned = align(pairing, explored, (Scrutiny){300, 300, 0}, 3);
    offer_pose(pairing, entry,
               (Hypothesis){explored, pose_cost(pairing, explored, kFull, INFINITY)});
    offer_pose(pairing, entry, (Hypothesis){aligned, pose_cost(pairing, aligned, kFull, INFINITY)});
  }
}

static Entries search_all(Arena* scratch, const Catalog* catalog, const Sighting* sighting,
                          Entries entries, Effort effort) {
  for (Entry* entry = entries.items; entry < entries.items + entries.count; entry++) {
    const Pairing pairing = pairing_of(catalog, entry->mesh, sighting);
    search(scratch, &pairing, effort, entry);
  }
  follow_leader(catalog, sighting, entries);
  return entries;
}

Candidates candidates_find(Arena* arena, Arena* scratch, const Catalog* catalog,
                           const Sighting* sighting) {
  Candidates found = {0};
  if (!sighting->points.count) return found;
  Entries entries = shortlist(scratch, catalog, sighting);
  entries = leaders(scratch, search_all(scratch, catalog, sighting, entries, kQuick),
                    SEARCHED_MESHES, kQuickLead);
  entries = leaders(scratch, search_all(scratch, catalog, sighting, entries, kThorough),
                    FINAL_MESHES, kThoroughLead);
  for (Entry* entry = entries.items; entry < entries.items + entries.count; entry++) {
    const Pairing pairing = pairing_of(catalog, entry->mesh, sighting);
    polish(&pairing, entry);
    for (const Hypothesis* pose = entry->poses; pose < entry->poses + entry->pose_count; pose++) {
      PUSH(arena, found, (Candidate){0});
      int at = found.count - 1;
      for (; at > 0 && found.items[at - 1].cost > pose->cost; at--)
        found.items[at] = found.items[at - 1];
      found.items[at] = (Candidate){entry->mesh, pose->pose, pose->cost};
    }
  }
  return found;
}
