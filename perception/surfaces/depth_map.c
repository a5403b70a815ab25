#include "perception/surfaces/depth_map.h"

#include "core/parallel.h"
#include "core/statistics.h"

// About as many cells as a map has. Sensors with more pixels smooth their depth over more of them.
static const double kCells = 320 * 240;
// A normal is fitted to the cells up to this far away, which leaves it a few degrees of noise.
enum { NORMAL_RADIUS = 2 };
// The scatter is measured at this many places, between near cells and between far ones. Stereo
// depth has waves that only the second shows. So have curved things, so it counts up to this
// multiple of the first.
enum { SCATTER_SAMPLES = 6000, SHORT_SPAN = 3, LONG_SPAN = 8 };
static const double kMostWaves = 2.5;
// Surfaces connect across holes of this many cells.
enum { WIDEST_HOLE = 3 };
// On one surface, the depth changes by at most this many widths from cell to cell, which is a slant
// of 80°, or by this many times the noise.
static const double kSteepest = 5.7, kJump = 4;

static int pixel_of(const DepthMap* map, int cell, int k) {
  const int u = cell % map->camera.width * map->stride + k % map->stride,
            v = cell / map->camera.width * map->stride + k / map->stride;
  return v * map->view->camera.width + u;
}

void depth_map_relabel(DepthMap* map) {
  for (int c = 0; c < map->count; c++) {
    int label = LABEL_BACKGROUND;
    float nearest = INFINITY;
    for (int k = 0; k < map->stride * map->stride; k++) {
      const int p = pixel_of(map, c, k), own = map->view->label[p];
      const float depth = map->view->depth[p] > 0 ? map->view->depth[p] : INFINITY;
      // Between two objects, the cell has the depth of the nearer one, and so takes its label.
      if (own == LABEL_BACKGROUND || (label >= 0 && (own < 0 || depth >= nearest))) continue;
      label = own;
      nearest = depth;
    }
    map->cells[c].label = label;
  }
}

// The mean of the block's pixels. Where it straddles a jump, only those of the nearer side count.
static void average_block(const DepthMap* map, int index, Cell* cell) {
  const View* view = map->view;
  const int size = map->stride * map->stride, width = view->camera.width;
  double nearest = INFINITY;
  for (int k = 0; k < size; k++) {
    const int p = pixel_of(map, index, k);
    if (view->depth[p] > 0) nearest = lesser(nearest, view->depth[p]);
    if (!view->color) continue;
    const uint8_t* rgb = view->color + 3 * (size_t)p;
    cell->color = add_scaled(cell->color, vec3(rgb[0], rgb[1], rgb[2]), 1.0 / (255 * size));
  }
  Vec3 sum = {0};
  int count = 0;
  for (int k = 0; k < size; k++) {
    const int p = pixel_of(map, index, k), row = p / width;
    if (view->depth[p] <= 0 || view->depth[p] > nearest * (1 + kSteepest / map->camera.fx))
      continue;
    sum = add_scaled(sum, camera_ray(&view->camera, p % width, row), view->depth[p]);
    count++;
  }
  if (!count) return;
  cell->depth = (float)(sum.z / count);
  cell->point = transform(view->camera.pose, scale(sum, 1.0 / count));
}

static void find_hole_ends(DepthMap* map) {
  const int width = map->camera.width;
  for (int side = 0; side < 2; side++) {
    for (int i = 0, last = NO_CELL; i < map->count; i++) {
      const int c = side ? map->count - 1 - i : i;
      if (i % width == 0) last = NO_CELL;
      if (map->cells[c].depth > 0) last = c;
      map->cells[c].ends[side] = last;
    }
  }
}

// The scatter of the inverse depth, which is the same at any distance for a triangulating sensor.
// On a flat surface, a quarter of the second differences are under 0.3186·√6 times the scatter.
static double scatter_at_span(Arena* scratch, const DepthMap* map, int span) {
  LIST(double) bends = {0};
  for (int c = 0; c < map->count; c += 1 + 2 * (map->count / SCATTER_SAMPLES / 2)) {
    const int before = cell_toward(map, c, c % 2 + 2, span),
              after = cell_toward(map, c, c % 2, span);
    if (before == NO_CELL || after == NO_CELL) continue;
    const double a = map->cells[before].depth, b = map->cells[c].depth, d = map->cells[after].depth;
    if (a > 0 && b > 0 && d > 0) PUSH(scratch, bends, fabs(1 / a + 1 / d - 2 / b));
  }
  return bends.count ? quantile(bends.items, bends.count, 0.25) / (0.3186 * sqrt(6)) : 0;
}

static void measure_noise(Arena* scratch, DepthMap* map) {
  const double near = scatter_at_span(scratch, map, SHORT_SPAN);
  const double scatter = clamp(scatter_at_span(scratch, map, LONG_SPAN), near, kMostWaves * near);
  for (Cell* cell = map->cells; cell < map->cells + map->count; cell++) {
    cell->noise =
        (float)sqrt(square(scatter * square(cell->depth)) + square(cell_width(map, cell) / 2));
  }
}

bool cells_are_continuous(const DepthMap* map, const Cell* a, const Cell* b) {
  return a->depth > 0 && b->depth > 0 &&
         fabsf(a->depth - b->depth) < greater(kSteepest * cell_width(map, a), kJump * a->noise);
}

// On a plane, the inverse depth is linear in the image. This fits it by least squares.
static Vec3 fit_normal(const DepthMap* map, int u, int v) {
  const int width = map->camera.width;
  const Cell* cell = &map->cells[v * width + u];
  const double step = greater(kSteepest * cell_width(map, cell), kJump * cell->noise);
  double n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0, w = 0, wx = 0, wy = 0;
  for (int j = imax(-NORMAL_RADIUS, -v); j <= imin(NORMAL_RADIUS, map->camera.height - 1 - v);
       j++) {
    for (int i = imax(-NORMAL_RADIUS, -u); i <= imin(NORMAL_RADIUS, width - 1 - u); i++) {
      const double depth = cell[j * width + i].depth, rings = i * i + j * j > 2 ? 1.5 : 1;
      if (depth <= 0 || fabs(depth - cell->depth) > rings * step) continue;
      const double inverse = 1 / depth;
      n++, x += i, y += j, xx += i * i, xy += i * j, yy += j * j;
      w += inverse, wx += inverse * i, wy += inverse * j;
    }
  }
  const Mat3 moments = {{xx, xy, x}, {xy, yy, y}, {x, y, n}};
  if (n < 6 || determinant(moments) < 1) return vec3(0, 0, 0);
  const Vec3 fit = mat_apply(mat_inverse(moments), vec3(wx, wy, w));
  const Camera* camera = &map->camera;
  const Vec3 away = {fit.x * camera->fx, fit.y * camera->fy,
                     fit.z - fit.x * (u - camera->cx) - fit.y * (v - camera->cy)};
  return mat_apply(camera->pose.linear, neg(normalize(away)));
}

static void average_row(void* context, int v, Arena* scratch) {
  (void)scratch;
  const DepthMap* map = context;
  for (int c = v * map->camera.width; c < (v + 1) * map->camera.width; c++) {
    map->cells[c].plane = NO_PLANE;
    average_block(map, c, &map->cells[c]);
  }
}

static void fit_row(void* context, int v, Arena* scratch) {
  (void)scratch;
  const DepthMap* map = context;
  for (int u = 0; u < map->camera.width; u++) {
    Cell* cell = &map->cells[v * map->camera.width + u];
    if (cell->depth > 0) cell->normal = fit_normal(map, u, v);
  }
}

static DepthMap depth_map_build(Arena* arena, const View* view, int threads) {
  const Camera full = view->camera;
  const int stride = (int)clamp(round(sqrt((double)full.width * full.height / kCells)), 1,
                                imin(full.width, full.height));
  const double middle = (stride - 1) / 2.0;
  DepthMap map = {view,
                  {full.width / stride, full.height / stride, full.fx / stride, full.fy / stride,
                   (full.cx - middle) / stride, (full.cy - middle) / stride, full.pose},
                  .stride = stride};
  map.count = map.camera.width * map.camera.height;
  map.cells = NEW(arena, Cell, map.count);
  parallel_for(threads, map.camera.height, average_row, &map);
  depth_map_relabel(&map);
  find_hole_ends(&map);
  measure_noise(arena, &map);
  parallel_for(threads, map.camera.height, fit_row, &map);
  return map;
}

DepthMaps depth_maps_build(Arena* arena, const View* views, int count, int threads) {
  DepthMaps maps = {NEW(arena, DepthMap, count), count};
  for (int v = 0; v < count; v++) maps.items[v] = depth_map_build(arena, &views[v], threads);
  return maps;
}

int cell_next_reading(const DepthMap* map, int cell, int way) {
  for (int steps = 1; steps <= WIDEST_HOLE + 1; steps++) {
    const int next = cell_toward(map, cell, way, steps);
    if (next == NO_CELL || map->cells[next].depth > 0) return next;
  }
  return NO_CELL;
}

const Cell* cell_at(const DepthMap* map, Vec3 p, double* depth) {
  const Vec3 image = camera_project(&map->camera, p);
  *depth = image.z;
  if (!(image.x > -0.5 && image.y > -0.5 && image.x < map->camera.width - 0.5 &&
        image.y < map->camera.height - 0.5))
    return NULL;
  return &map->cells[(int)(image.y + 0.5) * map->camera.width + (int)(image.x + 0.5)];
}

bool maps_see_past(DepthMaps maps, Vec3 p, double margin) {
  for (const DepthMap* map = maps.items; map < maps.items + maps.count; map++) {
    double depth;
    const Cell* cell = cell_at(map, p, &depth);
    if (cell && cell->depth > depth + margin * cell->noise) return true;
  }
  return false;
}
