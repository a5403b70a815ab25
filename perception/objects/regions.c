// A watershed of the surface's concavity. Links between neighbouring cells are taken from the
// flattest to the most concave, and each joins its two sets unless both are large by then.
#include "perception/objects/regions.h"

#include <stdlib.h>

#include "core/groups.h"

// Links are sorted into this many levels, up to a right angle.
enum { LEVELS = 64 };
enum { COLOR_SPAN = 2 };
// Sets join freely up to this crease, and beyond it only while one has fewer cells than this.
static const double kSmooth = 5 * M_PI / 180;
enum { LEAST_CELLS = 12 };
// The depth jumps if each cell lies this far off the other's tangent plane [noise].
static const double kJump = 2.5;
// Brightness counts this much against hue, since faces of one object are lit differently.
static const double kBrightness = 0.15;

bool cells_jump(const DepthMap* map, const Cell* a, const Cell* b) {
  if (!cells_are_continuous(map, a, b)) return true;
  const Vec3 step = sub(b->point, a->point);
  return lesser(fabs(dot(step, a->normal)), fabs(dot(step, b->normal))) > kJump * a->noise;
}

// The most that the normals of two opposite neighbours lean toward each other.
static float crease_at(const DepthMap* map, int c) {
  static const int kWays[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
  const Cell* cell = &map->cells[c];
  double most = 0;
  for (int k = 0; k < 4; k++) {
    const Cell* ends[2] = {cell, cell};
    for (int side = 0; side < 2; side++) {
      const int sign = side ? 1 : -1,
                next = cell_beside(map, c, sign * kWays[k][0], sign * kWays[k][1]);
      if (next != NO_CELL && cells_are_continuous(map, cell, &map->cells[next]) &&
          norm2(map->cells[next].normal) > 0)
        ends[side] = &map->cells[next];
    }
    if (ends[0] == ends[1] || norm2(ends[0]->normal) * norm2(ends[1]->normal) == 0) continue;
    most = greater(most,
                   (k < 2 ? 1 : M_SQRT1_2) * dot(sub(ends[0]->normal, ends[1]->normal),
                                                 normalize(sub(ends[1]->point, ends[0]->point))));
  }
  return (float)most;
}

// Link 2c + way is that from cell c to the right or down. Its other cell, or NO_CELL.
static int link_end(const Regions* regions, int link) {
  if (regions->of_cell[link / 2] == NO_REGION) return NO_CELL;
  const int next = cell_next_reading(regions->map, link / 2, link % 2);
  return next != NO_CELL && regions->of_cell[next] != NO_REGION ? next : NO_CELL;
}

static double link_crease(const Regions* regions, int a, int b) {
  return (regions->creases[a] + regions->creases[b]) / 2;
}

static int* flood(const Regions* regions) {
  const DepthMap* map = regions->map;
  LIST(int) levels[LEVELS] = {0};
  for (int link = 0; link < 2 * map->count; link++) {
    const int a = link / 2, b = regions->of_cell[a] > FURNITURE ? link_end(regions, link) : NO_CELL;
    if (b == NO_CELL || regions->of_cell[b] == FURNITURE ||
        cells_jump(map, &map->cells[a], &map->cells[b]))
      continue;
    const int level = (int)lesser(LEVELS - 1, link_crease(regions, a, b) * LEVELS / M_PI_2);
    PUSH(regions->arena, levels[level], link);
  }
  int *sets = groups_create(regions->arena, map->count),
      *sizes = NEW(regions->arena, int, map->count);
  for (int c = 0; c < map->count; c++) sizes[c] = 1;
  for (int level = 0; level < LEVELS; level++) {
    for (int i = 0; i < levels[level].count; i++) {
      const int link = levels[level].items[i], a = group_of(sets, link / 2),
                b = group_of(sets, link_end(regions, link));
      if (a == b || (level * M_PI_2 / LEVELS > kSmooth && imin(sizes[a], sizes[b]) >= LEAST_CELLS))
        continue;
      sizes[imin(a, b)] = sizes[a] + sizes[b];
      groups_join(sets, a, b);
    }
  }
  return sets;
}

static double contrast(Vec3 p, Vec3 q) {
  return hue_distance(p, q) + kBrightness * fabs(log((norm(p) + 0.1) / (norm(q) + 0.1)));
}

// Colour and depth are not aligned exactly, so the colours are taken a little way from the link.
static double color_step(const DepthMap* map, int a, int b, int way) {
  const int before = cell_toward(map, a, way + 2, COLOR_SPAN),
            after = cell_toward(map, b, way, COLOR_SPAN);
  return contrast(map->cells[before == NO_CELL ? a : before].color,
                  map->cells[after == NO_CELL ? b : after].color);
}

static void find_borders(Regions* regions) {
  const DepthMap* map = regions->map;
  for (int link = 0; link < 2 * map->count; link++) {
    const int a = link / 2, b = link_end(regions, link);
    if (b == NO_CELL || regions->of_cell[a] == regions->of_cell[b]) continue;
    const bool jumps = cells_jump(map, &map->cells[a], &map->cells[b]);
    PUSH(regions->arena, regions->borders,
         (Border){{regions->of_cell[a], regions->of_cell[b]},
                  !jumps,
                  jumps,
                  jumps ? 0 : link_crease(regions, a, b),
                  jumps ? 0 : color_step(map, a, b, link % 2)});
  }
  regions_update(regions);
}

Regions regions_create(Arena* arena, const DepthMap* map, const bool* is_furniture) {
  Regions regions = {arena,
                     map,
                     NEW(arena, float, map->count),
                     NEW(arena, bool, map->count),
                     NEW(arena, int, map->count),
                     .count = 1};
  for (int c = 0; c < map->count; c++) {
    const Cell* cell = &map->cells[c];
    regions.of_cell[c] = cell->depth == 0 || cell->label != LABEL_BACKGROUND
                             ? NO_REGION
                             : cell->plane == NO_PLANE || !is_furniture[cell->plane];
    regions.is_furniture[c] = regions.of_cell[c] == FURNITURE;
  }
  for (int c = 0; c < map->count; c++) {
    bool is_needed = regions.of_cell[c] > FURNITURE;
    for (int way = 0; way < 4 && !is_needed && regions.of_cell[c] == FURNITURE; way++) {
      const int next = cell_toward(map, c, way, 1);
      is_needed = next != NO_CELL && regions.of_cell[next] != FURNITURE;
    }
    if (is_needed) regions.creases[c] = crease_at(map, c);
  }
  int* sets = flood(&regions);
  for (int c = 0; c < map->count; c++) {  // a set's first cell stands for it
    if (regions.of_cell[c] <= FURNITURE) continue;
    regions.of_cell[c] =
        group_of(sets, c) == c ? regions.count++ : regions.of_cell[group_of(sets, c)];
  }
  regions.groups = groups_create(arena, regions.count);
  regions.items = NEW(arena, Region, regions.count);
  for (int c = 0; c < map->count; c++) {
    if (regions.of_cell[c] == NO_REGION) continue;
    Region* region = &regions.items[regions.of_cell[c]];
    *region =
        (Region){region->size + 1, .crease = region->crease + regions.creases[c],
                 .box = box_include(region->size ? region->box : box_empty(), map->cells[c].point),
                 .color = add(region->color, map->cells[c].color)};
  }
  find_borders(&regions);
  return regions;
}

int region_of(const Regions* regions, int cell) {
  return regions->of_cell[cell] == NO_REGION ? NO_REGION
                                             : group_of(regions->groups, regions->of_cell[cell]);
}

void regions_join(Regions* regions, int a, int b) {
  a = group_of(regions->groups, a);
  b = group_of(regions->groups, b);
  if (a == b) return;
  const Region p = regions->items[a], q = regions->items[b];
  regions->items[imax(a, b)] = (Region){0};
  regions->items[imin(a, b)] =
      (Region){p.size + q.size, p.boundary + q.boundary, p.crease + q.crease,
               box_join(p.box, q.box), add(p.color, q.color)};
  groups_join(regions->groups, a, b);
}

static int by_regions(const void* a, const void* b) {
  const int *p = ((const Border*)a)->regions, *q = ((const Border*)b)->regions;
  return p[0] != q[0] ? p[0] - q[0] : p[1] - q[1];
}

void regions_update(Regions* regions) {
  Borders* borders = &regions->borders;
  for (Border* border = borders->items; border < borders->items + borders->count; border++) {
    const int a = group_of(regions->groups, border->regions[0]),
              b = group_of(regions->groups, border->regions[1]);
    border->regions[0] = imin(a, b);
    border->regions[1] = imax(a, b);
  }
  if (borders->count) qsort(borders->items, (size_t)borders->count, sizeof(Border), by_regions);
  int kept = 0;
  for (int i = 0; i < borders->count; i++) {
    const Border border = borders->items[i];
    if (border.regions[0] == border.regions[1]) continue;
    if (!kept || by_regions(&border, &borders->items[kept - 1])) {
      borders->items[kept++] = border;
      continue;
    }
    Border* sum = &borders->items[kept - 1];
    sum->contact += border.contact;
    sum->jump += border.jump;
    sum->crease += border.crease;
    sum->step += border.step;
  }
  borders->count = kept;
  for (int r = 0; r < regions->count; r++) regions->items[r].boundary = 1;
  for (int i = 0; i < 2 * kept; i++) {
    const Border* border = &borders->items[i / 2];
    regions->items[border->regions[i % 2]].boundary += border->contact + border->jump;
  }
}

Cells* regions_cells(const Regions* regions) {
  Cells* cells = NEW(regions->arena, Cells, regions->count);
  for (int c = 0; c < regions->map->count; c++) {
    const int region = region_of(regions, c);
    if (region > FURNITURE) PUSH(regions->arena, cells[region], &regions->map->cells[c]);
  }
  return cells;
}

double regions_contrast(const Regions* regions, int a, int b) {
  return contrast(scale(regions->items[a].color, 1.0 / regions->items[a].size),
                  scale(regions->items[b].color, 1.0 / regions->items[b].size));
}
