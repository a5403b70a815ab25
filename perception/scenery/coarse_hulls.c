// Each cluster starts as one part. The part whose hull is worst is cut in two across its length,
// until all are good or the budget is spent. A hull is bad where its cells lie deep inside it,
// where it spans empty space, and where it holds points of an object.
#include "perception/scenery/coarse_hulls.h"

#include "core/statistics.h"

enum {
  MOST_CLUSTERS = 20,
  MOST_PARTS = 40,
  MOST_VERTICES = 24,
  LEAST_CELLS = 12,
  CELL_SAMPLES = 400
};
// A hull may stand this far before its cells, and in space this far before a reading [noise].
static const double kCoarseness = 4;
// It is good if it does so at fewer than this share of the places that are tested.
static const double kBadShare = 0.08;
// A point of an object inside it counts as this many bad places.
static const double kIntruderCost = 5;
// It reaches behind its cells by this share of its width, in this many steps, and by at least this
// much [noise].
static const double kDepthShare = 0.7, kLeastDepth = 2;
enum { DEPTH_STEPS = 4 };

typedef struct {
  int cluster;
  Cell** cells;
  int count;
  Affine frame;  // of its principal axes
  Hull hull;     // without faces if it has none
  double badness;
  int intruders;
} Part;

typedef struct {
  const Survey* survey;
  Slabs slabs;
  Clusters clusters;
} Job;

static int count_intruders(const Survey* survey, const Hull* hull) {
  int count = 0;
  for (const Points* own = survey->objects; own < survey->objects + survey->object_count; own++)
    for (int i = 0; i < own->count; i++) count += hull_contains(hull, own->items[i], survey->noise);
  return count;
}

// A point moves away from its camera until it meets a slab, or space that another camera saw.
static Vec3 push_back(const Job* job, const DepthMap* map, const Cell* cell, double depth) {
  const Vec3 away = normalize(sub(cell->point, map->camera.pose.offset));
  Vec3 p = add_scaled(cell->point, away, kLeastDepth * cell->noise);
  for (int step = 1; step <= DEPTH_STEPS; step++) {
    const Vec3 next = add_scaled(cell->point, away, depth * step / DEPTH_STEPS);
    if (depth * step / DEPTH_STEPS < kLeastDepth * cell->noise) continue;
    if (slabs_height(job->slabs, p) < 0 || maps_see_past(job->survey->maps, next, kCoarseness))
      break;
    p = next;
  }
  return p;
}

// A cell counts the more, the nearer it is to an object.
static double relevance(const Survey* survey, Cell* const* cells, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += 1 / (1 + square(cells[i]->away / survey->radius));
  return sum;
}

static double measure_badness(const Job* job, const Part* part) {
  const Vec3 eye = job->clusters.items[part->cluster].map->camera.pose.offset;
  const Hull* hull = &part->hull;
  int bad = 0, count = 0;
  for (int i = 0; i < part->count; i += sample_stride(part->count, 100), count++) {
    const Cell* cell = part->cells[i];
    const Vec3 toward = normalize(sub(eye, cell->point));
    Span span;
    bad += hull_clip_line(hull, cell->point, neg(toward), &span) && span.enter_face >= 0 &&
           -height_above(hull->planes[span.enter_face], cell->point) > kCoarseness * cell->noise;
  }
  double area = 0, empty = 0;
  for (int f = 0; f < hull->face_count; f++) {
    const double own = norm(triangle_cross(hull->vertices, hull->faces[f]));
    const Vec3 middle =
        triangle_point(hull->vertices, hull->faces[f], vec3(1.0 / 3, 1.0 / 3, 1.0 / 3));
    const Vec3 inside =
        add_scaled(middle, hull->planes[f].normal, -kCoarseness * part->cells[0]->noise / 2);
    area += own;
    empty += own * maps_see_past(job->survey->maps, inside, kCoarseness);
  }
  const double share = (double)bad / count + 2 * empty / area;
  return (share > kBadShare ? share * relevance(job->survey, part->cells, part->count) : 0) +
         kIntruderCost * part->intruders;
}

static Part part_create(const Job* job, int cluster, Cell** cells, int count) {
  Arena* arena = job->survey->arena;
  Part part = {.cluster = cluster, .cells = cells, .count = count};
  const int stride = sample_stride(count, CELL_SAMPLES), samples = (count + stride - 1) / stride;
  Vec3* points = NEW(arena, Vec3, 2 * samples);
  for (int i = 0; i < samples; i++) points[i] = cells[(size_t)i * stride]->point;
  part.frame = principal_frame(points, samples);
  const Box box = box_around_posed(points, samples, affine_inverse(part.frame));
  const double depths[2] = {kDepthShare * lesser(box.high.y - box.low.y, job->survey->radius), 0};
  for (int k = 0; k < 2 && (k == 0 || part.intruders); k++) {
    for (int i = 0; i < samples; i++) {
      points[samples + i] =
          push_back(job, job->clusters.items[cluster].map, cells[(size_t)i * stride], depths[k]);
    }
    if (!hull_approximate(arena, points, 2 * samples, cells[0]->noise, MOST_VERTICES, &part.hull)) {
      part.hull = (Hull){0};
      return part;
    }
    part.intruders = count_intruders(job->survey, &part.hull);
  }
  part.badness = count >= 2 * LEAST_CELLS ? measure_badness(job, &part) : 0;
  return part;
}

// Sorts the cells to the two sides of the part's middle, and returns how many the first has.
static int partition(Part* part) {
  int first = 0;
  for (int i = 0; i < part->count; i++) {
    Cell* cell = part->cells[i];
    if (dot(sub(cell->point, part->frame.offset), part->frame.linear.x) > 0) continue;
    part->cells[i] = part->cells[first];
    part->cells[first++] = cell;
  }
  return first;
}

static double nearest_cell(Cell* const* cells, int count) {
  double least = INFINITY;
  for (int i = 0; i < count; i++) least = lesser(least, cells[i]->away);
  return least;
}

typedef LIST(Part) Parts;

static void add_part(const Job* job, int cluster, Cell** cells, int count, Parts* parts) {
  if (count < LEAST_CELLS / 2) return;
  const Part part = part_create(job, cluster, cells, count);
  if (part.hull.face_count) PUSH(job->survey->arena, *parts, part);
}

static const int* most_relevant_first(const Survey* survey, Clusters clusters) {
  double* keys = NEW(survey->arena, double, clusters.count);
  for (int c = 0; c < clusters.count; c++)
    keys[c] = -relevance(survey, clusters.items[c].cells.items, clusters.items[c].cells.count);
  return ascending_order(survey->arena, keys, clusters.count);
}

HullGroups coarse_hulls_build(const Survey* survey, Slabs slabs, Clusters clusters) {
  const Job job = {survey, slabs, clusters};
  Parts parts = {0};
  const int* order = most_relevant_first(survey, clusters);
  for (int k = 0; k < imin(clusters.count, MOST_CLUSTERS); k++) {
    const Cells cells = clusters.items[order[k]].cells;
    if (nearest_cell(cells.items, cells.count) < survey->reach)
      add_part(&job, order[k], cells.items, cells.count, &parts);
  }
  for (int cuts = 0; parts.count && parts.count < MOST_PARTS && cuts < 2 * MOST_PARTS; cuts++) {
    Part* worst = parts.items;
    for (Part* part = worst; part < parts.items + parts.count; part++)
      if (part->badness > worst->badness) worst = part;
    if (worst->badness == 0) break;
    Part whole = *worst;
    *worst = parts.items[--parts.count];
    const int first = partition(&whole);
    add_part(&job, whole.cluster, whole.cells, first, &parts);
    add_part(&job, whole.cluster, whole.cells + first, whole.count - first, &parts);
  }
  HullGroups groups = {0};
  for (int c = 0; c < clusters.count; c++) {
    HullList hulls = {0};
    for (const Part* part = parts.items; part < parts.items + parts.count; part++)
      if (part->cluster == c && !part->intruders) PUSH(survey->arena, hulls, part->hull);
    if (hulls.count) PUSH(survey->arena, groups, hulls);
  }
  return groups;
}
