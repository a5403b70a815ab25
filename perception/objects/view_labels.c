#include "perception/objects/view_labels.h"

// A pixel without a reading takes the region that lies on all sides of it within this many cells.
enum { HOLE_CELLS = 6 };

static int region_around_hole(const Regions* regions, int c) {
  int found = NO_REGION;
  for (int way = 0; way < 4; way++) {
    int own = NO_REGION;
    for (int steps = 0, next; own == NO_REGION && steps <= HOLE_CELLS &&
                              (next = cell_toward(regions->map, c, way, steps)) != NO_CELL;
         steps++)
      own = region_of(regions, next);
    if (own <= FURNITURE || (way && own != found)) return NO_REGION;
    found = own;
  }
  return found;
}

int region_of_pixel(const Regions* regions, int pixel) {
  const DepthMap* map = regions->map;
  const Camera* camera = &map->view->camera;
  const int u = pixel % camera->width, v = pixel / camera->width;
  const int c = imin(v / map->stride, map->camera.height - 1) * map->camera.width +
                imin(u / map->stride, map->camera.width - 1);
  const double depth = map->view->depth[pixel];
  if (depth <= 0) return region_around_hole(regions, c);
  if (fabs(depth - map->cells[c].depth) < 3 * map->cells[c].noise) return region_of(regions, c);
  int best = c;
  for (int k = 0; k < 9; k++) {
    const int next = cell_beside(map, c, k % 3 - 1, k / 3 - 1);
    if (next != NO_CELL &&
        fabs(map->cells[next].depth - depth) < fabs(map->cells[best].depth - depth))
      best = next;
  }
  return region_of(regions, best);
}

Names labels_from_regions(const Regions* regions, View* view) {
  Names names = {0};
  int* labels = NEW(regions->arena, int, regions->count);
  for (int r = 1; r < regions->count; r++) {
    labels[r] = names.count;
    if (regions->items[r].size) PUSH(regions->arena, names, NULL);
  }
  for (int p = 0; p < view->camera.width * view->camera.height; p++) {
    const int region = view->label[p] == LABEL_BACKGROUND ? region_of_pixel(regions, p) : NO_REGION;
    if (region > FURNITURE) view->label[p] = (int16_t)labels[region];
  }
  return names;
}
