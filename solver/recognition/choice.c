// Gives each object b one of its candidates, or none, so as to
//
//   minimise  Σ weight(b)·cost(b) + Σ min(weight(a), weight(b))·overlap(a, b)
//
// where none costs kMostMatchCost and overlaps nothing. The method is coordinate descent on single
// objects and on pairs of neighbours, since one may have to make room for the other.
#include "solver/recognition/choice.h"

#include "solver/recognition/tuning.h"

enum { OVERLAP_SAMPLES = 400, MOST_SWEEPS = 10 };

// Two objects whose candidates may overlap.
typedef struct {
  int objects[2];
  double* costs;  // by the first one's candidate, then the second's; NaN until it is needed
} Rivals;

typedef LIST(Rivals) RivalsList;

typedef struct {
  const Catalog* catalog;
  Claim* claims;
  int* options;  // per object, how many of its candidates are good enough to be chosen
  RivalsList rivals;
  RivalsList* involved;  // per object, copies of those that it is one of
} Choice;

static const Template* shape_of(const Choice* c, const Candidate* candidate) {
  return c->catalog->meshes[candidate->mesh].shape;
}

static bool are_near(const Choice* c, const Candidate* a, const Candidate* b) {
  const Template *first = shape_of(c, a), *second = shape_of(c, b);
  return distance(transform(a->pose, first->axes.offset), transform(b->pose, second->axes.offset)) <
         first->radius + second->radius;
}

// The share of the surface of `a` that is inside `b`, or lies on it too much to be merely nested.
static double share_inside(const Choice* c, double noise, const Candidate* a, const Candidate* b) {
  const Template *own = shape_of(c, a), *other = shape_of(c, b);
  const Affine across = compose(rigid_inverse(b->pose), a->pose);
  const bool is_rough =
      c->catalog->meshes[a->mesh].is_rough || c->catalog->meshes[b->mesh].is_rough;
  const double depth = kOverlapDepth * noise * (is_rough ? kRoughSlack : 1);
  const int count = imin(OVERLAP_SAMPLES, own->sample_count);
  double inside = 0, coincident = 0;
  for (const TemplateSample* s = own->samples; s < own->samples + count; s++) {
    const Vec3 normal = mat_apply(across.linear, sample_normal(s));
    const Footpoint foot =
        template_footpoint(other, transform(across, sample_position(s)), normal, -INFINITY);
    if (!foot.sample || norm2(foot.beyond) > 0) continue;
    inside += clamp(-foot.height / depth - 1, 0, 1);
    coincident += fabs(foot.height) <= depth && dot(foot.normal, normal) > kSameFace;
  }
  return (inside + (inside + coincident > kMostCoincident * count ? coincident : 0)) / count;
}

static double overlap_cost(const Choice* c, const Rivals* rivals) {
  const Claim *a = &c->claims[rivals->objects[0]], *b = &c->claims[rivals->objects[1]];
  if (a->chosen < 0 || b->chosen < 0) return 0;
  double* cost = &rivals->costs[a->chosen * c->options[rivals->objects[1]] + b->chosen];
  if (!isnan(*cost)) return *cost;
  const Candidate *p = &a->candidates.items[a->chosen], *q = &b->candidates.items[b->chosen];
  const double noise = hypot(a->noise, b->noise),
               share = are_near(c, p, q)
                           ? greater(share_inside(c, noise, p, q), share_inside(c, noise, q, p))
                           : 0;
  return *cost =
             lesser(a->weight, b->weight) * kOverlapCost * square(share) / (share + kTouchingShare);
}

// The terms of the sum that depend on object `b`.
static double cost_of(const Choice* c, int b) {
  const Claim* claim = &c->claims[b];
  if (claim->chosen < 0) return claim->weight * kMostMatchCost;
  double cost = claim->weight * claim->candidates.items[claim->chosen].cost;
  for (int i = 0; i < c->involved[b].count; i++) cost += overlap_cost(c, &c->involved[b].items[i]);
  return cost;
}

static bool improve_one(const Choice* c, int b) {
  Claim* claim = &c->claims[b];
  const int before = claim->chosen;
  int best = before;
  double least = cost_of(c, b);
  for (claim->chosen = -1; claim->chosen < c->options[b]; claim->chosen++) {
    const double cost = cost_of(c, b);
    if (cost < least) best = claim->chosen;
    least = lesser(least, cost);
  }
  claim->chosen = best;
  return best != before;
}

static bool improve_pair(const Choice* c, const Rivals* rivals) {
  const int a = rivals->objects[0], b = rivals->objects[1];
  int *first = &c->claims[a].chosen, *second = &c->claims[b].chosen;
  if (*first == 0 && *second == 0 && overlap_cost(c, rivals) == 0) return false;
  int best[2] = {*first, *second};
  const double before = cost_of(c, a) + cost_of(c, b) - overlap_cost(c, rivals);
  double least = before;
  for (*first = -1; *first < c->options[a]; ++*first) {
    for (*second = -1; *second < c->options[b]; ++*second) {
      const double cost = cost_of(c, a) + cost_of(c, b) - overlap_cost(c, rivals);
      if (cost >= least) continue;
      least = cost;
      best[0] = *first;
      best[1] = *second;
    }
  }
  *first = best[0];
  *second = best[1];
  return least < before;
}

static void add_if_rivals(Arena* arena, Choice* c, int a, int b) {
  const int count = c->options[a] * c->options[b];
  bool any = false;
  for (int i = 0; i < count && !any; i++) {
    any = are_near(c, &c->claims[a].candidates.items[i / c->options[b]],
                   &c->claims[b].candidates.items[i % c->options[b]]);
  }
  if (!any) return;
  const Rivals rivals = {{a, b}, NEW(arena, double, count)};
  for (int i = 0; i < count; i++) rivals.costs[i] = NAN;
  PUSH(arena, c->involved[a], rivals);
  PUSH(arena, c->involved[b], rivals);
  PUSH(arena, c->rivals, rivals);
}

void choose_candidates(Arena* scratch, const Catalog* catalog, Claim* claims, int count) {
  Choice c = {.catalog = catalog, .claims = claims};
  c.options = NEW(scratch, int, count);
  c.involved = NEW(scratch, RivalsList, count);
  for (int b = 0; b < count; b++) {
    const Candidates own = claims[b].candidates;
    while (c.options[b] < own.count && own.items[c.options[b]].cost < kMostMatchCost)
      c.options[b]++;
    claims[b].chosen = -1;
    for (int a = 0; a < b; a++) add_if_rivals(scratch, &c, a, b);
  }
  for (int sweep = 0, changes = 1; sweep < MOST_SWEEPS && changes; sweep++) {
    changes = 0;
    for (int b = 0; b < count; b++) changes += improve_one(&c, b);
    for (int i = 0; i < c.rivals.count; i++) changes += improve_pair(&c, &c.rivals.items[i]);
  }
}
