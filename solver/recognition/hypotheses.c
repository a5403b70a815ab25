// Two points with their normals fix a pose, and have a length and four cosines that no pose
// changes: a point pair feature. Pairs of samples with the same feature and the same colours are
// laid on pairs of points, and each such pose is tested on a few more points, as in RANSAC.
#include "solver/recognition/hypotheses.h"

#include "core/random.h"
#include "solver/recognition/tuning.h"

enum {
  SECOND_POINT_DRAWS = 5,  // a pair ends at the most telling of this many points
  // The second sample is sought among so many that this many spacings fit between the two points,
  // but within the limits.
  PAIR_SPACINGS = 6,
  FEWEST_PARTNERS = 300,
  MOST_PARTNERS = 1500,
  POSES_PER_ANCHOR = 2,
  TESTED_POINTS = 20,
  TESTED_SAMPLES = 40,
};

typedef struct {
  Vec3 position[2], normal[2];
} PointPair;

typedef struct {
  double cosines[4];
  Affine frame;  // at its middle, with x along it
} Feature;

static Feature feature_of(PointPair pair) {
  const Vec3 along = normalize(sub(pair.position[1], pair.position[0]));
  const Vec3 first = pair.normal[0], second = pair.normal[1];
  return (Feature){.cosines = {dot(first, along), dot(second, along), dot(first, second),
                               dot(cross(first, second), along)}};
}

static Affine frame_of(PointPair pair) {
  const Vec3 x = normalize(sub(pair.position[1], pair.position[0])),
             z = normalize(reject(add(pair.normal[0], pair.normal[1]), x));
  return (Affine){{x, cross(z, x), z}, lerp(pair.position[0], pair.position[1], 0.5)};
}

static bool are_alike(const Feature* a, const Feature* b) {
  for (int k = 0; k < 4; k++)
    if (fabs(a->cosines[k] - b->cosines[k]) > kPairTolerance) return false;
  return true;
}

int keep_cheapest(Hypothesis* best, int count, int most, Hypothesis added) {
  if (count == most && added.cost >= best[most - 1].cost) return count;
  int at = imin(count, most - 1);
  for (; at > 0 && best[at - 1].cost > added.cost; at--) best[at] = best[at - 1];
  best[at] = added;
  return imin(count + 1, most);
}

typedef struct {
  const Pairing* pairing;
  Random random;
  Vec3* positions;  // of the first samples
  Hypothesis* best;
  int count, most;

  // The pair of points that is being tried.
  int points[2];
  Feature feature;
  double shortest2, longest2;
  int partners;
  bool ignores_colors;
} Sampler;

// A long pair fixes the pose better, and one with different normals fits in fewer places. False if
// the points fix no pose.
static bool draw_pair(Sampler* s) {
  const SeenPoints seen = s->pairing->sighting->points;
  const SeenPoint* first = &seen.items[s->points[0] = random_below(&s->random, seen.count)];
  double most = -1;
  for (int k = 0; k < SECOND_POINT_DRAWS; k++) {
    const int other = random_below(&s->random, seen.count);
    const double merit = distance(first->position, seen.items[other].position) *
                         (1 + norm(cross(first->normal, seen.items[other].normal)));
    if (merit > most) s->points[1] = other;
    most = greater(most, merit);
  }
  const SeenPoint* second = &seen.items[s->points[1]];
  const PointPair pair = {{first->position, second->position}, {first->normal, second->normal}};
  const double length = distance(first->position, second->position),
               slack = kPairLengthShare * length + s->pairing->noise;
  if (length <= slack) return false;
  s->feature = feature_of(pair);
  s->feature.frame = frame_of(pair);
  s->shortest2 = square(length - slack);
  s->longest2 = square(length + slack);
  const Template* shape = s->pairing->shape;
  s->partners =
      imin(shape->sample_count, (int)clamp(template_area(shape) / square(length / PAIR_SPACINGS),
                                           FEWEST_PARTNERS, MOST_PARTNERS));
  return determinant(s->feature.frame.linear) > 0.99;
}

static bool may_lie_under(const Sampler* s, int end, const TemplateSample* sample) {
  return s->ignores_colors ||
         shaded_color_loss(s->pairing, s->points[end], sample) <= kMostAnchorLoss;
}

static void try_anchor(Sampler* s, const TemplateSample* anchor) {
  const Pairing* pairing = s->pairing;
  const Scrutiny scrutiny = {TESTED_POINTS, TESTED_SAMPLES, pairing->shape->radius / 20};
  PointPair pair = {{sample_position(anchor)}, {sample_normal(anchor)}};
  int other = random_below(&s->random, s->partners);
  for (int k = 0, tried = 0; k < s->partners && tried < POSES_PER_ANCHOR; k++) {
    if (++other == s->partners) other = 0;
    const double length2 = distance2(s->positions[other], pair.position[0]);
    if ((length2 < s->shortest2) | (length2 > s->longest2)) continue;
    const TemplateSample* partner = &pairing->shape->samples[other];
    pair.position[1] = s->positions[other];
    pair.normal[1] = sample_normal(partner);
    if (fabs(dot(pair.normal[0], pair.normal[1]) - s->feature.cosines[2]) > kPairTolerance)
      continue;
    const Feature feature = feature_of(pair);
    if (!are_alike(&feature, &s->feature) || !may_lie_under(s, 1, partner)) continue;
    tried++;
    const Affine pose = compose(s->feature.frame, rigid_inverse(frame_of(pair)));
    if (determinant(pose.linear) < 0.99) continue;
    const double bound = s->count == s->most ? s->best[s->most - 1].cost : INFINITY;
    s->count = keep_cheapest(s->best, s->count, s->most,
                             (Hypothesis){pose, pose_cost(pairing, pose, scrutiny, bound)});
  }
}

int hypothesize(Arena* scratch, const Pairing* pairing, int pairs, int anchors, int most,
                Hypothesis* best) {
  const Template* shape = pairing->shape;
  Sampler s = {pairing, {(uint64_t)pairs}, NEW(scratch, Vec3, MOST_PARTNERS), best, .most = most};
  for (int i = 0; i < imin(shape->sample_count, MOST_PARTNERS); i++)
    s.positions[i] = sample_position(&shape->samples[i]);
  for (int p = 0; p < pairs; p++) {
    if (!draw_pair(&s)) continue;
    s.ignores_colors = p % 2 && pairing->color_limit < kMostAnchorLoss;
    // A point of a rare colour gets its anchors from more samples, which lie nearer to its place.
    const int first = random_below(&s.random, shape->sample_count);
    for (int i = 0, used = 0; i < imin(shape->sample_count, 4 * anchors) && used < anchors; i++) {
      const TemplateSample* anchor = &shape->samples[(first + i) % shape->sample_count];
      if (!may_lie_under(&s, 0, anchor)) continue;
      used++;
      try_anchor(&s, anchor);
    }
  }
  return s.count;
}
