#include "perception/surfaces/depth_map.h"

#include <string.h>

#include "core/kernel.h"
#include "core/parallel.h"
#include "core/statistics.h"

// About as many cells as a map has. Sensors with more pixels smooth their depth over more of them.
static const double kCells = 320 * 240;
// A normal is fitted to the cells up to this far away, which leaves it a few degrees of noise.
enum { NORMAL_RADIUS = 2 };
// So many are fitted side by side.
enum { LANES = 4 };
// The scatter is measured at this many places, between near cells and between far ones. Stereo
// depth has waves that only the second shows. So have curved things, so it counts up to this
// multiple of the first.
enum { SCATTER_SAMPLES = 6000, SHORT_SPAN = 3, LONG_SPAN = 8 };
static const double kMostWaves = 2.5;
// On one surface, the depth changes by at most this many widths from cell to cell, which is a slant
// of 80°, or by this many times the noise.
static const double kSteepest = 5.7, kJump = 4;

// The block of the cell (u, v) has its top left pixel at (u, v) times the stride.
static int block_label(const DepthMap* map, int u, int v) {
  const View* view = map->view;
  int label = LABEL_BACKGROUND;
  float nearest = INFINITY;
  for (int y = v * map->stride; y < (v + 1) * map->stride; y++) {
    for (int x = u * map->stride; x < (u + 1) * map->stride; x++) {
      const int p = y * view->camera.width + x, own = view->label[p];
      if (own == LABEL_BACKGROUND) continue;
      const float depth = view->depth[p] > 0 ? view->depth[p] : INFINITY;
      // Between two objects, the cell has the depth of the nearer one, and so takes its label.
      if (label >= 0 && (own < 0 || depth >= nearest)) continue;
      label = own;
      nearest = depth;
    }
  }
  return label;
}

void depth_map_relabel(DepthMap* map) {
  for (int v = 0, c = 0; v < map->camera.height; v++)
    for (int u = 0; u < map->camera.width; u++, c++) map->cells[c].label = block_label(map, u, v);
}

// What the rows of a map share while it is built.
typedef struct {
  DepthMap* map;
  const double *rights, *downs;  // per column and per row of the view: the x and the y of its rays
  double scatter;
  // The cells' depths and their inverses, or 0, with a margin of NORMAL_RADIUS all around.
  double *depths, *inverses;
  int pitch;  // of those
} Builder;

static int padded_index(const Builder* builder, int u, int v) {
  return (v + NORMAL_RADIUS) * builder->pitch + u + NORMAL_RADIUS;
}

// The mean of the block's pixels. Where it straddles a jump, only those of the nearer side count.
static Cell average_block(const Builder* builder, int u, int v) {
  const DepthMap* map = builder->map;
  const View* view = map->view;
  const int stride = map->stride, width = view->camera.width;
  const double share = 1.0 / (255 * stride * stride);
  Cell cell = {.label = block_label(map, u, v), .plane = NO_PLANE};
  double nearest = INFINITY;
  for (int y = v * stride; y < (v + 1) * stride; y++) {
    for (int p = y * width + u * stride, end = p + stride; p < end; p++) {
      if (view->depth[p] > 0) nearest = lesser(nearest, view->depth[p]);
      if (!view->color) continue;
      const uint8_t* rgb = view->color + 3 * (size_t)p;
      cell.color = add_scaled(cell.color, vec3(rgb[0], rgb[1], rgb[2]), share);
    }
  }
  const double farthest = nearest * (1 + kSteepest / map->camera.fx);
  Vec3 sum = {0};
  int count = 0;
  for (int y = v * stride; y < (v + 1) * stride; y++) {
    for (int x = u * stride; x < (u + 1) * stride; x++) {
      const float depth = view->depth[y * width + x];
      if (depth <= 0 || depth > farthest) continue;
      sum = add_scaled(sum, vec3(builder->rights[x], builder->downs[y], 1), depth);
      count++;
    }
  }
  if (!count) return cell;
  cell.depth = (float)(sum.z / count);
  cell.point = transform(view->camera.pose, scale(sum, 1.0 / count));
  return cell;
}

static void average_row(void* context, int v, Arena* scratch) {
  (void)scratch;
  const Builder* builder = context;
  const int width = builder->map->camera.width, first = v * width;
  Cell* row = builder->map->cells + first;
  for (int u = 0, last = NO_CELL; u < width; u++) {
    row[u] = average_block(builder, u, v);
    const double depth = row[u].depth;
    if (depth > 0) last = first + u;
    row[u].ends[0] = last;
    builder->depths[padded_index(builder, u, v)] = depth;
    builder->inverses[padded_index(builder, u, v)] = depth > 0 ? 1 / depth : 0;
  }
  for (int u = width - 1, last = NO_CELL; u >= 0; u--) {
    if (row[u].depth > 0) last = first + u;
    row[u].ends[1] = last;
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

static double measure_scatter(Arena* scratch, const DepthMap* map) {
  const double near = scatter_at_span(scratch, map, SHORT_SPAN);
  return clamp(scatter_at_span(scratch, map, LONG_SPAN), near, kMostWaves * near);
}

bool cells_are_continuous(const DepthMap* map, const Cell* a, const Cell* b) {
  return a->depth > 0 && b->depth > 0 &&
         fabsf(a->depth - b->depth) < greater(kSteepest * cell_width(map, a), kJump * a->noise);
}

// ---- Normals. On a plane, the inverse depth is linear in the image, and is fitted by least
// squares.

typedef double Doubles __attribute__((vector_size(8 * LANES)));
typedef int64_t Masks __attribute__((vector_size(8 * LANES)));

// For LANES cells of a row: sums over the neighbours at (x, y) that lie on their surfaces, where w
// is the inverse depth.
typedef struct {
  Doubles n, x, y, xx, xy, yy, w, wx, wy;
} Sums;

// `steps` is the most that the depth changes from one cell to the next on each one's surface.
VECTOR_KERNEL
static void sum_neighbors(const Builder* builder, int first, const double* steps, Sums* result) {
  Sums sums = {0};
  Doubles own, step, depth, inverse;
  memcpy(&own, builder->depths + first, sizeof own);
  memcpy(&step, steps, sizeof step);
#pragma GCC unroll 5
  for (int j = -NORMAL_RADIUS; j <= NORMAL_RADIUS; j++) {
#pragma GCC unroll 5
    for (int i = -NORMAL_RADIUS; i <= NORMAL_RADIUS; i++) {
      const int other = first + j * builder->pitch + i;
      memcpy(&depth, builder->depths + other, sizeof depth);
      memcpy(&inverse, builder->inverses + other, sizeof inverse);
      const Doubles most = (i * i + j * j > 2 ? 1.5 : 1) * step;
      const Masks is_near = (depth > 0) & (depth - own <= most) & (own - depth <= most);
      const Doubles one = (Doubles)((Masks)((Doubles){0} + 1) & is_near),
                    w = (Doubles)((Masks)inverse & is_near);
      const double x = i, y = j;
      sums.n += one, sums.w += w;
      if (i) sums.x += x * one, sums.xx += x * x * one, sums.wx += x * w;
      if (j) sums.y += y * one, sums.yy += y * y * one, sums.wy += y * w;
      if (i && j) sums.xy += x * y * one;
    }
  }
  *result = sums;
}

static Vec3 fit_normal(const Camera* camera, int u, int v, const Sums* s, int k) {
  const Mat3 moments = {
      {s->xx[k], s->xy[k], s->x[k]}, {s->xy[k], s->yy[k], s->y[k]}, {s->x[k], s->y[k], s->n[k]}};
  if (s->n[k] < 6 || determinant(moments) < 1) return vec3(0, 0, 0);
  const Vec3 fit = mat_apply(mat_inverse(moments), vec3(s->wx[k], s->wy[k], s->w[k]));
  const Vec3 away = {fit.x * camera->fx, fit.y * camera->fy,
                     fit.z - fit.x * (u - camera->cx) - fit.y * (v - camera->cy)};
  return mat_apply(camera->pose.linear, neg(normalize(away)));
}

// Sets the noise and the normal of each cell.
static void fit_row(void* context, int v, Arena* scratch) {
  const Builder* builder = context;
  const DepthMap* map = builder->map;
  const int width = map->camera.width;
  Cell* row = map->cells + (size_t)v * (size_t)width;
  double* steps = NEW(scratch, double, width + LANES);
  for (int u = 0; u < width; u++) {
    const double across = cell_width(map, &row[u]);
    row[u].noise =
        (float)sqrt(square(builder->scatter * square(row[u].depth)) + square(across / 2));
    steps[u] = greater(kSteepest * across, kJump * row[u].noise);
  }
  for (int first = 0; first < width; first += LANES) {
    Sums sums;
    sum_neighbors(builder, padded_index(builder, first, v), steps + first, &sums);
    for (int u = first; u < imin(first + LANES, width); u++)
      if (row[u].depth > 0) row[u].normal = fit_normal(&map->camera, u, v, &sums, u - first);
  }
}

static Builder builder_for(Arena* arena, DepthMap* map) {
  const Camera* full = &map->view->camera;
  double *rights = NEW(arena, double, full->width), *downs = NEW(arena, double, full->height);
  for (int x = 0; x < full->width; x++) rights[x] = camera_ray(full, x, 0).x;
  for (int y = 0; y < full->height; y++) downs[y] = camera_ray(full, 0, y).y;
  const int pitch = map->camera.width + 2 * NORMAL_RADIUS;
  const int padded = pitch * (map->camera.height + 2 * NORMAL_RADIUS) + LANES;
  return (Builder){map,  rights, downs, 0, NEW(arena, double, padded), NEW(arena, double, padded),
                   pitch};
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
  map.per_width = 1.0 / map.camera.width;
  map.cells = NEW_UNSET(arena, Cell, map.count);
  Arena* scratch = arena_child(arena);
  Builder builder = builder_for(scratch, &map);
  parallel_for(threads, map.camera.height, average_row, &builder);
  builder.scatter = measure_scatter(scratch, &map);
  parallel_for(threads, map.camera.height, fit_row, &builder);
  arena_release(scratch);
  return map;
}

DepthMaps depth_maps_build(Arena* arena, const View* views, int count, int threads) {
  DepthMaps maps = {NEW(arena, DepthMap, count), count};
  for (int v = 0; v < count; v++) maps.items[v] = depth_map_build(arena, &views[v], threads);
  return maps;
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
