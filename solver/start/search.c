// Thousands of starts, each of which lays a random sample on a random point and runs a short ICP
// through a table of nearest samples. Occlusion and symmetry only make more starts succeed.
#include "solver/start/search.h"

#include <stdlib.h>

#include "core/random.h"
#include "core/statistics.h"
#include "geometry/kdtree.h"
#include "geometry/voxels.h"
#include "solver/completion/clusters.h"
#include "solver/linear/dense_batch.h"
#include "solver/tuning.h"

enum { FEW_POINTS = 24, MANY_POINTS = 96, CHECKED_SAMPLES = 200, TABLE_CELLS = 48, MAX_SCALES = 5 };

typedef struct {
  const Surface* surface;
  SeenPoints points;
  Vec3 middle;    // of the points
  double radius;  // of the surface
  Voxels grid;
  int (*nearest)[6];  // per cell and side, the nearest sample that looks that way, plus one
  KdTree tree;
} Searcher;

// Takes the points to the surface.
typedef struct {
  Affine back;
  double size;  // that it started at
  double cost;
} Candidate;

typedef struct {
  const Vec3* normals;
  Vec3 direction;
} Side;

static bool looks_that_way(const void* context, int sample) {
  const Side* side = context;
  return dot(side->normals[sample], side->direction) > 0.4;
}

// The table is filled on demand.
static int nearest_sample(const Searcher* s, Vec3 p, Vec3 normal) {
  int cell = voxel_at(&s->grid, p), side = nearest_side(normal);
  if (cell < 0) return -1;
  int* entry = &s->nearest[cell][side];
  if (!*entry) {
    Neighbor found;
    Side wanted = {s->surface->normals, side_normal(side)};
    bool any = kdtree_search(
        &s->tree, (KdQuery){voxel_center(&s->grid, cell), s->radius / 2, looks_that_way, &wanted},
        1, &found);
    *entry = any ? found.index + 1 : -1;
  }
  return *entry < 0 ? -1 : *entry - 1;
}

// One step on a similarity about the points' middle. Leaves the mean loss before it in `cost`.
static void icp_step(const Searcher* s, int count, double sigma, double scale_weight,
                     Candidate* c) {
  double matrix[49] = {0}, step[7] = {0};
  Dense system = {7, matrix, step};
  DenseBatch rows;
  dense_batch_start(&rows, &system);
  const double shrink = cbrt(determinant(c->back.linear)),
               slack = s->grid.cell + s->surface->spacing / 2;
  const Vec3 pivot = transform(c->back, s->middle);
  count = imin(count, s->points.count);
  c->cost = 0;
  for (int i = 0; i < count; i++) {
    const Vec3 p = transform(c->back, s->points.items[i].position),
               normal = mat_apply(c->back.linear, s->points.items[i].normal);
    const int sample = nearest_sample(s, p, normal);
    if (sample < 0) {
      c->cost += 1.0 / count;
      continue;
    }
    Vec3 way = sub(p, s->surface->samples[sample]), n = s->surface->normals[sample],
         aside = reject(way, n), arm = sub(p, pivot);
    if (norm2(aside) > square(slack)) n = normalize(add_scaled(way, aside, -slack / norm(aside)));
    double error =
        norm2(aside) > square(slack)
            ? sqrt(square(norm(aside) - slack) + square(dot(way, s->surface->normals[sample])))
            : dot(way, n);
    const Vec3 turn = cross(arm, n);
    const double excess = square(error / (sigma * shrink));
    dense_batch_add(&rows, (double[]){turn.x, turn.y, turn.z, n.x, n.y, n.z, dot(arm, n)}, error,
                    1 / square(sigma * shrink) / (1 + excess));
    c->cost += excess / (1 + excess) / count;
  }
  dense_batch_flush(&rows);
  for (int k = 0; k < 6; k++) dense_add_prior(&system, k, 0, k < 3 ? 4 : 16 / square(s->radius));
  dense_add_prior(&system, 6, log(shrink * c->size), scale_weight);
  if (!dense_solve(&system)) return;
  Mat3 linear = mat_scale(rotation_from_vector(vec3(step[0], step[1], step[2])), exp(step[6]));
  c->back = compose(
      (Affine){linear, sub(add(pivot, vec3(step[3], step[4], step[5])), mat_apply(linear, pivot))},
      c->back);
}

static Candidate random_start(const Searcher* s, double size, Random* random) {
  const SeenPoint* seen = &s->points.items[random_below(random, s->points.count)];
  const int sample = random_below(random, s->surface->sample_count);
  Mat3 spun = mat_mul(frame_around(s->surface->normals[sample]),
                      rotation_from_vector(vec3(0, 0, random_uniform(random, 0, 2 * M_PI))));
  Mat3 linear = mat_scale(mat_mul(spun, transpose(frame_around(seen->normal))), 1 / size);
  return (Candidate){
      {linear, sub(s->surface->samples[sample], mat_apply(linear, seen->position))}, size, 0};
}

static bool is_framed(const Visibility* visibility, Vec3 p) {
  for (int v = 0; v < visibility->count; v++) {
    const Camera* camera = &visibility->views[v].camera;
    const Vec3 image = camera_project(camera, p);
    if (image.z > 0 &&
        box_distance2((Box){{0, 0, 0}, {camera->width, camera->height, INFINITY}}, image) == 0)
      return true;
  }
  return false;
}

double share_misplaced(const Scene* scene, int b, Hulls scenery, const Vec3* samples, int count,
                       Affine pose) {
  double misplaced = 0;
  for (int i = 0; i < count; i++) {
    const Vec3 p = transform(pose, samples[i]);
    bool is_sunk =
        union_contains(scenery.items, scenery.count, -1, p, kFarExit * scene->units.noise / 2);
    if (is_sunk || is_seen_empty(&scene->visibility, p, kFarExit) ||
        other_object_at(&scene->visibility, p, b) >= 0) {
      misplaced += 1;
    } else if (is_empty_or_unread(&scene->visibility, p, kFarExit) ||
               !is_framed(&scene->visibility, p)) {
      misplaced += kUnreadShare;
    }
  }
  return misplaced / count;
}

double resizing_cost(Affine pose) {
  const double growth = log(determinant(pose.linear)) / 3;
  return kResizedCost * lesser(1, square(growth / (2 * kScaleSigma))) + kGrowthCost * growth;
}

static int by_cost(const void* a, const void* b) {
  const Candidate *p = a, *q = b;
  return (p->cost > q->cost) - (p->cost < q->cost);
}

// Lists the scales to try: the mesh's own if it is plausible, that of the points, and larger ones
// in case much of the object is hidden.
static int list_sizes(Arena* scratch, const Searcher* s, bool is_exact, double sizes[MAX_SCALES]) {
  double* distances = NEW(scratch, double, s->points.count);
  for (int i = 0; i < s->points.count; i++)
    distances[i] = distance(s->points.items[i].position, s->middle);
  const double seen = lesser(quantile(distances, s->points.count, 1),
                             kCoreReach * quantile(distances, s->points.count, kCoreShare));
  int count = 0;
  if (is_exact || (s->radius > 0.7 * seen && s->radius < 5 * seen)) sizes[count++] = 1;
  for (int k = 0; k < MAX_SCALES - 1 && !is_exact; k++)
    sizes[count++] = greater(seen, kLeastGuess * s->points.noise) / s->radius * 0.95 * pow(1.25, k);
  return count;
}

// Whether two poses put the surface, as a set, in the same place: symmetric poses are one.
static bool is_same_place(const Searcher* s, Affine pose, Affine other_back) {
  const Affine across = compose(other_back, pose);
  int near = 0;
  for (int i = 0; i < FEW_POINTS; i++) {
    Neighbor found;
    KdQuery query = {.point = transform(across, s->surface->samples[i % s->surface->sample_count]),
                     .reach = 0.08 * s->radius};
    near += kdtree_search(&s->tree, query, 1, &found);
  }
  return near >= FEW_POINTS - 1;
}

static Searcher searcher_create(Arena* arena, const Surface* surface, SeenPoints points) {
  Box box = box_around(surface->samples, surface->sample_count);
  Searcher s = {.surface = surface,
                .points = points,
                .tree = kdtree_build(arena, surface->samples, surface->sample_count)};
  for (int i = 0; i < surface->sample_count; i++)
    s.radius = greater(s.radius, distance(surface->samples[i], box_center(box)));
  for (int i = 0; i < points.count; i++)
    s.middle = add_scaled(s.middle, points.items[i].position, 1.0 / points.count);
  Vec3 rim = scale(vec3(1, 1, 1), s.radius / 2);
  s.grid = voxels_create(arena, (Box){sub(box.low, rim), add(box.high, rim)},
                         3 * s.radius / TABLE_CELLS);
  s.nearest = arena_alloc(arena, (size_t)voxels_count(&s.grid), sizeof *s.nearest);
  return s;
}

int search_poses(Arena* scratch, const Scene* scene, int b, Hulls scenery, const Surface* surface,
                 int most, Affine* poses) {
  const SeenPoints points = main_clusters(scratch, scene, b);
  const Searcher s = searcher_create(scratch, surface, points);
  const bool is_exact = scene->bodies[b].object->is_exact;
  const double scale_weight = is_exact ? 1e12 : 4 / square(kScaleSigma);
  double sizes[MAX_SCALES];
  const int size_count = list_sizes(scratch, &s, is_exact, sizes),
            checked = imin(CHECKED_SAMPLES, surface->sample_count);
  Candidate* candidates = NEW(scratch, Candidate, kSearchStarts);
  Random random = {1};
  // Half of the starts take the first size. The better ones go on, with more points each time.
  for (int round = 0, count = kSearchStarts; round < 2; round++, count /= 10) {
    for (int i = 0; i < count; i++) {
      Candidate* c = &candidates[i];
      if (round == 0) *c = random_start(&s, sizes[i % 2 ? i / 2 % size_count : 0], &random);
      for (int k = 0; k < 6; k++) {
        double sigma =
            round ? 2 * scene->units.noise * (1 + (k < 3))
                  : greater(3 * scene->units.noise, 0.2 * s.radius * c->size * pow(0.7, k));
        icp_step(&s, round ? MANY_POINTS : FEW_POINTS, sigma, scale_weight, c);
      }
      c->cost +=
          kMisplacedCost * share_misplaced(scene, b, scenery, surface->samples,
                                           round ? checked : checked / 4, affine_inverse(c->back));
      c->cost += resizing_cost(affine_inverse(c->back));
    }
    qsort(candidates, (size_t)count, sizeof *candidates, by_cost);
  }
  int found = 0;
  for (int i = 0; i < kSearchStarts / 10 && found < most; i++) {
    bool is_new = true;
    for (int k = 0; k < found; k++) is_new &= !is_same_place(&s, poses[k], candidates[i].back);
    if (is_new) poses[found++] = affine_inverse(candidates[i].back);
  }
  return found;
}
