// Region growing. A region starts at the flattest cell that is left, and takes in neighbours that
// lie on its plane and face its way, while the plane is fitted to it again and again. Regions that
// share a plane are then joined, since objects cut a floor or a wall into many.
#include "perception/surfaces/planes.h"

#include <stdlib.h>

#include "core/statistics.h"

// A cell lies on a plane within this many times its noise, if its normal is within this angle.
static const double kBand = 2.2, kMostTurn = 35 * M_PI / 180;
// Cells at a region's edge have no sure normal. They join within this band, in this many rings.
static const double kEdgeBand = 1.5;
enum { EDGE_RINGS = 2 };
// Seeds are this many cells apart, and their normals are compared this far around.
enum { SEED_SPACING = 3 };
// A region needs this many cells. It also needs a few whose neighbours this far away belong to it,
// since a narrow strip does not fix a plane.
enum { LEAST_CELLS = 60, LEAST_CORE = 6, CORE_RADIUS = 3 };
// A region that faces its camera within this cosine is a strip if less than this share of its cells
// has such neighbours this far away.
static const double kFacing = 0.5, kStripCore = 0.1;
enum { STRIP_RADIUS = 4 };
// A region shares a larger one's plane if its cells lie off it by this many times their noise, on
// average and as a root mean square, and its normal is within this angle.
static const double kSameOffset = 1.1, kSameSpread = 1.8, kSameTurn = 12 * M_PI / 180;
// It continues a plane that the sensor has bent if it is within this angle, and joins it without a
// step of this many times the noise along this many cells.
static const double kBentTurn = 9 * M_PI / 180, kBentStep = 3.2;
enum { LEAST_SEAM = 15 };
// A region lists its cells as it grew, which is far from their order in memory. So each is fetched
// this many before its turn.
enum { FETCH_AHEAD = 12 };

typedef struct {
  Vec3 origin, sum;
  Mat3 products;
  double weight;
} Scatter;

static inline void scatter_add(Scatter* scatter, Vec3 p, double weight) {
  if (scatter->weight == 0) scatter->origin = p;
  const Vec3 offset = sub(p, scatter->origin);
  scatter->sum = add_scaled(scatter->sum, offset, weight);
  scatter->products = mat_add(scatter->products, outer(scale(offset, weight), offset));
  scatter->weight += weight;
}

static Vec3 scatter_mean(Scatter scatter) {
  return add_scaled(scatter.origin, scatter.sum, 1 / scatter.weight);
}

// The least-squares plane, with its normal on the side of `like`.
static Plane scatter_plane(Scatter scatter, Vec3 like) {
  Mat3 axes;
  symmetric_eigen(
      mat_add(scatter.products, outer(scale(scatter.sum, -1 / scatter.weight), scatter.sum)),
      &axes);
  return plane_through(scatter_mean(scatter), dot(axes.z, like) < 0 ? neg(axes.z) : axes.z);
}

void flat_fit_near_objects(Flat* flat, double reach, bool keep_normal) {
  Scatter scatter = {0};
  for (int i = 0; i < flat->cells.count; i++) {
    __builtin_prefetch(flat->cells.items[imin(i + FETCH_AHEAD, flat->cells.count - 1)]);
    const Cell* cell = flat->cells.items[i];
    const double off = height_above(flat->plane, cell->point) / (2 * kBand * cell->noise);
    scatter_add(&scatter, cell->point,
                1 / (1 + square(square(cell->away / reach))) / (1 + square(square(off))));
  }
  if (!(scatter.weight > 0)) return;
  flat->plane = keep_normal ? plane_through(scatter_mean(scatter), flat->plane.normal)
                            : scatter_plane(scatter, flat->plane.normal);
}

Vec3 flat_color(const Flat* flat) {
  Vec3 mean = {0};
  for (int i = 0, count = 1; i < flat->cells.count;
       i += sample_stride(flat->cells.count, 200), count++)
    mean = lerp(mean, flat->cells.items[i]->color, 1.0 / count);
  return mean;
}

// ---- Growing regions in one view

static bool is_free(const Cell* cell) {
  return cell->depth > 0 && cell->label == LABEL_BACKGROUND && cell->plane == NO_PLANE;
}

typedef LIST(int) Indices;

static double roughness_at(const DepthMap* map, int c) {
  double roughness = 0;
  for (int way = 0; way < 4; way++) {
    const int other = cell_toward(map, c, way, SEED_SPACING);
    const bool is_known = other != NO_CELL && is_free(&map->cells[other]);
    roughness += is_known ? 1 - dot(map->cells[c].normal, map->cells[other].normal) : 0.1;
  }
  return roughness;
}

// Cells, the smoothest first.
static Indices find_seeds(Arena* arena, const DepthMap* map) {
  Indices cells = {0};
  LIST(double) roughnesses = {0};
  for (int v = 0; v < map->camera.height; v += SEED_SPACING) {
    for (int c = v * map->camera.width; c < (v + 1) * map->camera.width; c += SEED_SPACING) {
      const double roughness = is_free(&map->cells[c]) ? roughness_at(map, c) : INFINITY;
      if (!(roughness < 4 * (1 - cos(kMostTurn)))) continue;
      PUSH(arena, cells, c);
      PUSH(arena, roughnesses, roughness);
    }
  }
  int* seeds = ascending_order(arena, roughnesses.items, cells.count);
  for (int i = 0; i < cells.count; i++) seeds[i] = cells.items[seeds[i]];
  return (Indices){seeds, cells.count, cells.count};
}

// Marks the region's cells with `number`, and lists them in `flat`, which has room for all. The
// plane is first fitted anew at `refit` cells, and again each time that they have doubled.
static void grow(DepthMap* map, int seed, int number, int refit, Flat* flat) {
  const double least_cosine = cos(kMostTurn);
  Scatter scatter = {0};
  flat->cells.count = 1;
  flat->cells.items[0] = &map->cells[seed];
  map->cells[seed].plane = number;
  for (int i = 0; i < flat->cells.count; i++) {
    scatter_add(&scatter, flat->cells.items[i]->point, 1);
    if (i + 1 == refit) {
      flat->plane = scatter_plane(scatter, flat->plane.normal);
      refit *= 2;
    }
    const int own = (int)(flat->cells.items[i] - map->cells);
#pragma GCC unroll 4
    for (int way = 0; way < 4; way++) {
      const int next = cell_next_reading(map, own, way);
      if (next == NO_CELL) continue;
      Cell* cell = &map->cells[next];
      if (!is_free(cell) || fabs(height_above(flat->plane, cell->point)) > kBand * cell->noise ||
          dot(cell->normal, flat->plane.normal) < least_cosine)
        continue;
      cell->plane = number;
      flat->cells.items[flat->cells.count++] = cell;
      __builtin_prefetch(&map->cells[imax(next - map->camera.width, 0)].depth);
      __builtin_prefetch(&map->cells[imin(next + map->camera.width, map->count - 1)].depth);
    }
  }
  flat->plane = scatter_plane(scatter, flat->plane.normal);
}

// Whether at least so many cells have their four neighbours at `radius` on the same plane.
static bool has_core(const DepthMap* map, const Flat* flat, int radius, double least) {
  int core = 0;
  for (int i = 0; i < flat->cells.count && core < least; i++) {
    int inside = 0;
    for (int way = 0; way < 4; way++) {
      const int other = cell_toward(map, (int)(flat->cells.items[i] - map->cells), way, radius);
      inside += other != NO_CELL && map->cells[other].plane == flat->cells.items[i]->plane;
    }
    core += inside == 4;
  }
  return core >= least;
}

// A wide plane that is seen at a grazing angle is narrow in the image too.
static bool is_strip(const DepthMap* map, const Flat* flat) {
  const Vec3 toward = normalize(sub(map->camera.pose.offset, flat->cells.items[0]->point));
  return dot(toward, flat->plane.normal) > kFacing &&
         !has_core(map, flat, STRIP_RADIUS, kStripCore * flat->cells.count);
}

static void mark(Cells cells, int number) {
  for (int i = 0; i < cells.count; i++) cells.items[i]->plane = number;
}

static void find_regions(Arena* arena, DepthMap* map, Flats* regions) {
  Arena* scratch = arena_child(arena);
  const Indices seeds = find_seeds(scratch, map);
  bool* is_tried = NEW(scratch, bool, map->count);
  Cell** room = NEW(scratch, Cell*, map->count);
  for (const int* seed = seeds.items; seed < seeds.items + seeds.count; seed++) {
    const Cell* cell = &map->cells[*seed];
    if (!is_free(cell) || is_tried[*seed]) continue;
    Flat flat = {.plane = plane_through(cell->point, cell->normal), .cells = {room, 0, 0}};
    grow(map, *seed, regions->count, LEAST_CELLS / 2, &flat);
    if (flat.cells.count >= LEAST_CELLS) {  // again, from a plane that no longer hangs on the seed
      mark(flat.cells, NO_PLANE);
      grow(map, *seed, regions->count, flat.cells.count, &flat);
    }
    if (flat.cells.count >= LEAST_CELLS && has_core(map, &flat, CORE_RADIUS, LEAST_CORE)) {
      flat.is_strip = is_strip(map, &flat);
      flat.cells.items = COPY(arena, Cell*, room, flat.cells.count);
      PUSH(arena, *regions, flat);
      continue;
    }
    mark(flat.cells, NO_PLANE);
    for (int i = 0; i < flat.cells.count; i++) is_tried[room[i] - map->cells] = true;
  }
  arena_release(scratch);
}

// ---- Joining regions

static bool lies_on(const Flat* region, Plane plane) {
  if (dot(region->plane.normal, plane.normal) < cos(kSameTurn)) return false;
  double sum = 0, squares = 0, count = 0;
  for (int i = 0; i < region->cells.count; i += sample_stride(region->cells.count, 200), count++) {
    const double off =
        height_above(plane, region->cells.items[i]->point) / region->cells.items[i]->noise;
    sum += off;
    squares += square(off);
  }
  return fabs(sum) < kSameOffset * count && squares < square(kSameSpread) * count;
}

static const DepthMap* map_of(DepthMaps maps, const Cell* cell) {
  const DepthMap* map = maps.items;
  while ((uintptr_t)cell - (uintptr_t)map->cells >= (size_t)map->count * sizeof(Cell)) map++;
  return map;
}

static bool continues(DepthMaps maps, const Flat* region, const Flat* flat, int number) {
  if (dot(region->plane.normal, flat->plane.normal) < cos(kBentTurn)) return false;
  const DepthMap* map = map_of(maps, region->cells.items[0]);
  int seam = 0;
  for (int i = 0; i < 4 * region->cells.count; i++) {
    const Cell* cell = region->cells.items[i / 4];
    const int next = cell_next_reading(map, (int)(cell - map->cells), i % 4);
    if (next == NO_CELL || map->cells[next].plane != number) continue;
    const double step =
        height_above(flat->plane, cell->point) - height_above(region->plane, cell->point);
    seam += fabs(step) < kBentStep * cell->noise ? 1 : -1;
  }
  return seam >= LEAST_SEAM;
}

static int largest_first(const void* a, const void* b) {
  const Flat *p = a, *q = b;
  return p->cells.count != q->cells.count ? q->cells.count - p->cells.count
                                          : p->cells.items[0]->plane - q->cells.items[0]->plane;
}

static void sort_by_size(Flats flats) {
  if (flats.count) qsort(flats.items, (size_t)flats.count, sizeof(Flat), largest_first);
}

static void append_cells(Arena* arena, Cells* cells, Cells more) {
  if (cells->count == 0) {
    *cells = (Cells){more.items, more.count, more.count};
    return;
  }
  for (int i = 0; i < more.count; i++) PUSH(arena, *cells, more.items[i]);
}

static Flats join_regions(Arena* arena, DepthMaps maps, Flats regions) {
  sort_by_size(regions);
  for (int r = 0; r < regions.count; r++) mark(regions.items[r].cells, NO_PLANE);
  Flats flats = {0};
  for (const Flat* region = regions.items; region < regions.items + regions.count; region++) {
    int f = 0;
    while (f < flats.count && !lies_on(region, flats.items[f].plane) &&
           !continues(maps, region, &flats.items[f], f))
      f++;
    if (f == flats.count) PUSH(arena, flats, (Flat){.plane = region->plane, .is_strip = true});
    flats.items[f].is_strip &= region->is_strip;
    append_cells(arena, &flats.items[f].cells, region->cells);
    mark(region->cells, f);
  }
  sort_by_size(flats);
  for (int f = 0; f < flats.count; f++)
    if (flats.items[f].cells.items[0]->plane != f) mark(flats.items[f].cells, f);
  return flats;
}

// The plane of a neighbour that a free cell lies nearest to, if it is near enough.
static int plane_beside(const DepthMap* map, Flats flats, int c) {
  int chosen = NO_PLANE;
  double least = kEdgeBand * map->cells[c].noise;
  for (int way = 0; way < 4; way++) {
    const int next = cell_toward(map, c, way, 1);
    if (next == NO_CELL || map->cells[next].plane == NO_PLANE) continue;
    const int f = map->cells[next].plane;
    const double off = fabs(height_above(flats.items[f].plane, map->cells[c].point));
    if (off >= least) continue;
    least = off;
    chosen = f;
  }
  return chosen;
}

// Gives the free cells beside the regions to their planes.
static void add_rings(Arena* arena, DepthMap* map, Flats flats) {
  Indices left = {0};
  for (int c = 0; c < map->count; c++)
    if (is_free(&map->cells[c])) PUSH(arena, left, c);
  int* chosen = NEW(arena, int, left.count);
  for (int ring = 0; ring < EDGE_RINGS; ring++) {
    for (int i = 0; i < left.count; i++)
      chosen[i] =
          is_free(&map->cells[left.items[i]]) ? plane_beside(map, flats, left.items[i]) : NO_PLANE;
    for (int i = 0; i < left.count; i++) {
      if (chosen[i] == NO_PLANE) continue;
      map->cells[left.items[i]].plane = chosen[i];
      PUSH(arena, flats.items[chosen[i]].cells, &map->cells[left.items[i]]);
    }
  }
}

Flats planes_find(Arena* arena, DepthMaps maps) {
  Flats regions = {0};
  for (DepthMap* map = maps.items; map < maps.items + maps.count; map++) {
    for (int c = 0; c < map->count; c++) map->cells[c].plane = NO_PLANE;
    find_regions(arena, map, &regions);
  }
  const Flats flats = join_regions(arena, maps, regions);
  for (Flat* flat = flats.items; flat < flats.items + flats.count; flat++) {
    flat_fit_near_objects(flat, INFINITY, false);
    for (int i = 0; i < flat->cells.count; i++)
      flat->noise += (double)flat->cells.items[i]->noise / flat->cells.count;
  }
  for (int v = 0; v < maps.count && flats.items; v++) add_rings(arena, &maps.items[v], flats);
  return flats;
}
