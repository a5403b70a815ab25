#include "geometry/voxels.h"

#include <stddef.h>

#include "core/groups.h"

// Enough to take out the stairs; more would round the corners.
enum { SMOOTHING_PASSES = 3 };

Voxels voxels_create(Arena* arena, Box box, double cell) {
  Voxels grid = {.cell = cell};
  for (int k = 0; k < 3; k++)
    grid.size[k] = 2 + imax(1, (int)lround(component(sub(box.high, box.low), k) / cell));
  grid.origin = add_scaled(box_center(box),
                           vec3(grid.size[0] - 1, grid.size[1] - 1, grid.size[2] - 1), -cell / 2);
  grid.solid = NEW(arena, bool, voxels_count(&grid));
  return grid;
}

Vec3 voxel_center(const Voxels* grid, int index) {
  const int row = index / grid->size[0], layer = row / grid->size[1];
  return add_scaled(grid->origin, vec3(index % grid->size[0], row % grid->size[1], layer),
                    grid->cell);
}

int voxel_at(const Voxels* grid, Vec3 p) {
  int index = 0;
  for (int k = 2; k >= 0; k--) {
    double place = component(sub(p, grid->origin), k) / grid->cell + 0.5;
    if (!(place >= 1 && place < grid->size[k] - 1)) return -1;
    index = index * grid->size[k] + (int)place;
  }
  return index;
}

// The lower envelope of the parabolas value(y) + (x - y)² along one row (Felzenszwalb and
// Huttenlocher). `apexes`, `heights` and `starts` are scratch space for as many parabolas.
static void transform_row(float* row, int stride, int count, int* apexes, float* heights,
                          float* starts) {
  int last = -1;
  for (int y = 0; y < count; y++) {
    const float height = row[(ptrdiff_t)y * stride];
    if (height >= kFarCells) continue;
    float start = -INFINITY;
    for (; last >= 0; last--) {
      start = (height - heights[last] + (float)(y * y - apexes[last] * apexes[last])) /
              (float)(2 * (y - apexes[last]));
      if (start > starts[last]) break;
    }
    apexes[++last] = y;
    heights[last] = height;
    starts[last] = last ? start : -INFINITY;
  }
  for (int x = 0, k = 0; x < count && last >= 0; x++) {
    while (k < last && starts[k + 1] < (float)x) k++;
    row[(ptrdiff_t)x * stride] = heights[k] + (float)((x - apexes[k]) * (x - apexes[k]));
  }
}

void voxels_distance_transform(Arena* scratch, const Voxels* grid, float* values) {
  const int longest = imax(grid->size[0], imax(grid->size[1], grid->size[2]));
  int* apexes = NEW(scratch, int, longest);
  float *heights = NEW(scratch, float, longest), *starts = NEW(scratch, float, longest);
  for (int axis = 0, stride = 1; axis < 3; stride *= grid->size[axis++]) {
    for (int block = 0; block < voxels_count(grid); block += stride * grid->size[axis]) {
      for (int first = block; first < block + stride; first++)
        transform_row(values + first, stride, grid->size[axis], apexes, heights, starts);
    }
  }
}

// The groups of solid cells. `sizes` receives the count of each under its first cell, and the
// result is the first cell of the largest.
static int find_pieces(Arena* arena, const Voxels* grid, int** groups, int** sizes) {
  const int count = voxels_count(grid),
            strides[3] = {1, grid->size[0], grid->size[0] * grid->size[1]};
  int largest = 0;
  *groups = groups_create(arena, count);
  *sizes = NEW(arena, int, count);
  for (int i = 0; i < count; i++) {
    for (int axis = 0; axis < 3 && grid->solid[i]; axis++)
      if (grid->solid[i + strides[axis]]) groups_join(*groups, i, i + strides[axis]);
  }
  for (int i = 0; i < count; i++) {
    if (!grid->solid[i]) continue;
    const int group = group_of(*groups, i);
    (*sizes)[group]++;
    if ((*sizes)[group] > (*sizes)[largest]) largest = group;
  }
  return largest;
}

void voxels_despeckle(Arena* arena, Voxels* grid) {
  int *groups, *sizes;
  const int largest = find_pieces(arena, grid, &groups, &sizes);
  for (int i = 0; i < voxels_count(grid); i++)
    grid->solid[i] = grid->solid[i] && sizes[group_of(groups, i)] > sizes[largest] / 20;
}

static bool is_inner(const Voxels* grid, int index) {
  return voxel_at(grid, voxel_center(grid, index)) >= 0;
}

static int neighbor_of(const Voxels* grid, int index, int k) {
  return index + k % 3 - 1 + (k / 3 % 3 - 1 + (k / 9 - 1) * grid->size[1]) * grid->size[0];
}

// A breadth-first search from the largest piece to the nearest other one, which fills the way.
// False if it finds none. NULL opens all cells. It sets `is_whole` if there is no other piece.
static bool join_nearest(Arena* arena, Voxels* grid, const bool* is_open, bool* is_whole) {
  const int count = voxels_count(grid);
  int *groups, *sizes, *queue = NEW(arena, int, count), *from = NEW(arena, int, count), end = 0;
  const int largest = find_pieces(arena, grid, &groups, &sizes);
  int solid = 0;
  for (int i = 0; i < count; i++) {
    solid += grid->solid[i];
    if (grid->solid[i] && group_of(groups, i) == largest) from[queue[end++] = i] = i;
  }
  *is_whole = sizes[largest] == solid;
  for (int head = 0; head < end && !*is_whole; head++) {
    for (int k = 0; k < 27; k++) {
      const int next = neighbor_of(grid, queue[head], k);
      if (from[next] || !is_inner(grid, next) || !(grid->solid[next] || !is_open || is_open[next]))
        continue;
      from[queue[end++] = next] = queue[head];
      if (!grid->solid[next]) continue;
      for (int i = next; from[i] != i; i = from[i]) {  // a cell wider all round, or it would tear
        for (int j = 0; j < 27; j++)
          grid->solid[neighbor_of(grid, i, j)] |= is_inner(grid, neighbor_of(grid, i, j));
      }
      return true;
    }
  }
  return false;
}

void voxels_connect(Arena* arena, Voxels* grid, const bool* is_open) {
  for (bool has_joined = true; has_joined;) {
    const Arena mark = *arena;
    bool is_whole;
    has_joined = join_nearest(arena, grid, is_open, &is_whole) ||
                 (!is_whole && join_nearest(arena, grid, NULL, &is_whole));
    arena_rewind(arena, mark);
  }
}

// Each vertex goes to the mean of its triangles' middles, but stays within half a cell of its
// start.
static void smooth(Arena* arena, Mesh* mesh, double cell) {
  const Vec3* starts = COPY(arena, Vec3, mesh->vertices, mesh->vertex_count);
  for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
    Vec3* sums = NEW(arena, Vec3, mesh->vertex_count);
    int* counts = NEW(arena, int, mesh->vertex_count);
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
      const Triangle t = mesh->triangles[i / 3];
      sums[t.v[i % 3]] =
          add(sums[t.v[i % 3]], triangle_point(mesh->vertices, t, vec3(1.0 / 3, 1.0 / 3, 1.0 / 3)));
      counts[t.v[i % 3]]++;
    }
    for (int i = 0; i < mesh->vertex_count; i++) {
      Vec3 move = sub(scale(sums[i], 1.0 / counts[i]), starts[i]);
      mesh->vertices[i] =
          add_scaled(starts[i], move, lesser(1, 0.5 * cell / greater(norm(move), 1e-12)));
    }
  }
}

Mesh voxels_surface(Arena* arena, const Voxels* grid) {
  const int count = voxels_count(grid),
            strides[3] = {1, grid->size[0], grid->size[0] * grid->size[1]};
  int* corners = NEW(arena, int, count);  // the vertex at each cell's upper corner, plus one
  LIST(Vec3) vertices = {0};
  LIST(Triangle) triangles = {0};
  for (int i = 0; i < count - strides[2]; i++) {
    for (int axis = 0; axis < 3; axis++) {
      if (grid->solid[i] == grid->solid[i + strides[axis]]) continue;
      const int u = strides[(axis + 1) % 3], v = strides[(axis + 2) % 3],
                around[4] = {i - u - v, i - v, i, i - u};
      int quad[4];
      for (int k = 0; k < 4; k++) {
        const int cell = around[grid->solid[i] ? k : 3 - k];
        if (!corners[cell]) {
          PUSH(arena, vertices,
               add_scaled(voxel_center(grid, cell), vec3(1, 1, 1), grid->cell / 2));
          corners[cell] = vertices.count;
        }
        quad[k] = corners[cell] - 1;
      }
      PUSH(arena, triangles, (Triangle){{quad[0], quad[1], quad[2]}});
      PUSH(arena, triangles, (Triangle){{quad[0], quad[2], quad[3]}});
    }
  }
  Mesh mesh = {vertices.items, vertices.count, triangles.items, triangles.count};
  if (mesh.vertex_count) smooth(arena, &mesh, grid->cell);
  return mesh;
}
