#include "perception/scenery/leftovers.h"

#include "geometry/kdtree.h"

// A slab explains the cells this near to it, and those of its own plane up to the second [noise].
static const double kExplained = 2.5, kBent = 4;
// A cell is an object's fringe if a cell of the object is this many cells away and continues it, or
// if a point of the object from any view is this near [noise].
enum { FRINGE_CELLS = 2 };
static const double kFringe = 2;
// A cluster needs this many cells. It is part of an object that its mask missed if more than this
// share of its boundary is that object's fringe, and it is smaller than this many square radii.
enum { LEAST_CELLS = 25 };
static const double kMostFringe = 0.3, kLargestMissed = 0.5;
// A surface that a camera sees more obliquely than this cosine is a row of flying pixels.
static const double kLeastFacing = 0.17;

typedef enum { CELL_OTHER, CELL_FRINGE, CELL_LEFT, CELL_TAKEN } CellState;

// What other views have shown.
typedef struct {
  KdTree objects, others;
} Known;

static bool is_fringe(const DepthMap* map, int c) {
  for (int down = -FRINGE_CELLS; down <= FRINGE_CELLS; down++) {
    for (int right = -FRINGE_CELLS; right <= FRINGE_CELLS; right++) {
      const int other = cell_beside(map, c, right, down);
      if (other == NO_CELL || map->cells[other].label == LABEL_BACKGROUND) continue;
      // A mask that leaves out the rim also leaves the pixels that trail from it.
      if (map->cells[other].depth < map->cells[c].depth ||
          cells_are_continuous(map, &map->cells[c], &map->cells[other]))
        return true;
    }
  }
  return false;
}

// The objects' cells, for views that label an object only in part. Empty for a single view.
static KdTree object_cells(const Survey* survey) {
  Points points = {0};
  for (int v = 0; v < survey->maps.count && survey->maps.count > 1; v++) {
    const DepthMap* map = &survey->maps.items[v];
    for (const Cell* cell = map->cells; cell < map->cells + map->count; cell++)
      if (cell->label >= 0 && cell->depth > 0) PUSH(survey->arena, points, cell->point);
  }
  return kdtree_build(survey->arena, points.items, points.count);
}

static KdTree cluster_cells(Arena* arena, Clusters clusters) {
  Points points = {0};
  for (const Cluster* own = clusters.items; own < clusters.items + clusters.count; own++)
    for (int i = 0; i < own->cells.count; i += 2) PUSH(arena, points, own->cells.items[i]->point);
  return kdtree_build(arena, points.items, points.count);
}

static CellState state_of(const Survey* survey, const DepthMap* map, int c, Slabs slabs,
                          const Known* known) {
  const Cell* cell = &map->cells[c];
  if (cell->depth == 0 || cell->label != LABEL_BACKGROUND || cell->away > 2 * survey->reach ||
      slabs_height(slabs, cell->point) <
          (cell->plane == NO_PLANE ? kExplained : kBent) * cell->noise ||
      slabs_hide(slabs, map->camera.pose.offset, cell->point) ||  // a reflection
      kdtree_nearest(&known->others, cell->point, kExplained * cell->noise, 1, &(Neighbor){0}))
    return CELL_OTHER;
  if (is_fringe(map, c) ||
      kdtree_nearest(&known->objects, cell->point, kFringe * cell->noise, 1, &(Neighbor){0}))
    return CELL_FRINGE;
  const Vec3 toward = normalize(sub(map->camera.pose.offset, cell->point));
  return norm2(cell->normal) > 0 && dot(cell->normal, toward) < kLeastFacing ? CELL_OTHER
                                                                             : CELL_LEFT;
}

static void flood(const Survey* survey, const DepthMap* map, int seed, uint8_t* states,
                  Clusters* clusters) {
  Cluster cluster = {map, {0}};
  int boundary = 0, fringe = 0;
  PUSH(survey->arena, cluster.cells, &map->cells[seed]);
  states[seed] = CELL_TAKEN;
  for (int i = 0; i < 4 * cluster.cells.count; i++) {
    const Cell* cell = cluster.cells.items[i / 4];
    const int next = cell_next_reading(map, (int)(cell - map->cells), i % 4);
    const bool is_linked = next != NO_CELL && cells_are_continuous(map, cell, &map->cells[next]);
    if (is_linked && states[next] == CELL_LEFT) {
      states[next] = CELL_TAKEN;
      PUSH(survey->arena, cluster.cells, &map->cells[next]);
    }
    boundary += !is_linked || states[next] != CELL_TAKEN;
    fringe += is_linked && states[next] == CELL_FRINGE;
  }
  const double area = cluster.cells.count * square(cell_width(map, &map->cells[seed]));
  if (cluster.cells.count >= LEAST_CELLS &&
      (fringe <= kMostFringe * boundary || area > kLargestMissed * square(survey->radius)))
    PUSH(survey->arena, *clusters, cluster);
}

Clusters leftovers_find(const Survey* survey, Slabs slabs) {
  Known known = {.objects = object_cells(survey)};
  Clusters clusters = {0};
  for (const DepthMap* map = survey->maps.items; map < survey->maps.items + survey->maps.count;
       map++) {
    known.others = cluster_cells(survey->arena, clusters);
    uint8_t* states = NEW(survey->arena, uint8_t, map->count);
    for (int c = 0; c < map->count; c++)
      states[c] = (uint8_t)state_of(survey, map, c, slabs, &known);
    for (int c = 0; c < map->count; c++)
      if (states[c] == CELL_LEFT) flood(survey, map, c, states, &clusters);
  }
  return clusters;
}
