// Right-looking and supernodal: a panel is factorised as a dense matrix, and then subtracts its
// products from the later panels. No BLAS is called, since its threads and kernels would make the
// result vary between machines.
#include "geometry/sparse/cholesky.h"

#include <string.h>

#include "core/kernel.h"

// The kernel computes this many blocks of one column at a time, and so may read past a panel's end.
enum { TILE = 4, TILE_ROWS = 3 * TILE };

Cholesky cholesky_create(Arena* arena, Elimination plan) {
  return (Cholesky){plan, NEW_UNSET(arena, double, plan.value_count + TILE_ROWS),
                    NEW(arena, Vec3, plan.size), NEW(arena, Vec3, plan.size),
                    NEW(arena, int, plan.size)};
}

// Subtracts A·Bᵀ from one column of blocks. A is `count` block rows of a panel's first `depth`
// scalar columns, and B is the first of those rows. `targets` holds the block row that each goes
// to.
VECTOR_KERNEL static void subtract_products(const double* rows, ptrdiff_t stride, int depth,
                                            int count, const int* targets, double* column,
                                            ptrdiff_t column_stride) {
  for (int first = 0; first < count; first += TILE) {
    Four sums[3][3] = {{{0}}};
    const double *a = rows + 3 * (ptrdiff_t)first, *b = rows;
    for (int k = 0; k < depth; k++, a += stride, b += stride) {
      for (int c = 0; c < 3; c++)
        for (int r = 0; r < 3; r++) sums[c][r] += ((const Four*)a)[r] * b[c];
    }
    double tile[3][TILE_ROWS];
    for (int c = 0; c < 3; c++)
      for (int r = 0; r < 3; r++) ((Four*)tile[c])[r] = sums[c][r];
    for (int i = 0; i < TILE && first + i < count; i++) {
      double* block = column + 3 * (ptrdiff_t)targets[first + i];
      for (int c = 0; c < 3; c++)
        for (int r = 0; r < 3; r++) block[c * column_stride + r] -= tile[c][3 * i + r];
    }
  }
}

// Factorises the 3×3 block at the top of three columns, and divides the rest of them by it.
VECTOR_KERNEL static bool divide_by_pivot(double* restrict x, double* restrict y,
                                          double* restrict z, int length) {
  const double xx = 1 / sqrt(x[0]), yx = x[1] * xx, zx = x[2] * xx;
  const double yy = 1 / sqrt(y[1] - yx * yx), zy = (y[2] - zx * yx) * yy;
  const double zz = 1 / sqrt(z[2] - zx * zx - zy * zy);
  for (int i = 3; i < length; i++) {
    x[i] *= xx;
    y[i] = (y[i] - x[i] * yx) * yy;
    z[i] = (z[i] - x[i] * zx - y[i] * zy) * zz;
  }
  x[0] = xx, x[1] = yx, x[2] = zx, y[1] = yy, y[2] = zy, z[2] = zz;
  return isfinite(xx + yy + zz);
}

static bool factorize_panel(Cholesky* factor, const Panel* panel) {
  const ptrdiff_t stride = 3 * (ptrdiff_t)panel->height;
  double* values = factor->values + panel->offset;
  for (int i = 0; i < panel->height; i++) factor->targets[i] = i;
  for (int j = 0; j < panel->width; j++) {
    double *row = values + 3 * (ptrdiff_t)j, *pivot = row + 3 * stride * j;
    if (j > 0)
      subtract_products(row, stride, 3 * j, panel->height - j, factor->targets, pivot, stride);
    if (!divide_by_pivot(pivot, pivot + stride, pivot + 2 * stride, 3 * (panel->height - j)))
      return false;
  }
  return true;
}

static void update_later_panels(Cholesky* factor, const Panel* panel) {
  for (int j = panel->width, last = -1; j < panel->height; j++) {
    const int number = factor->plan.panel_of[panel->rows[j]];
    const Panel* owner = &factor->plan.panels[number];
    for (int i = j, at = 0; i < panel->height && number != last; i++) {
      while (owner->rows[at] != panel->rows[i]) at++;
      factor->targets[i] = at;
    }
    last = number;
    const ptrdiff_t stride = 3 * (ptrdiff_t)owner->height;
    subtract_products(factor->values + panel->offset + 3 * (ptrdiff_t)j,
                      3 * (ptrdiff_t)panel->height, 3 * panel->width, panel->height - j,
                      factor->targets + j,
                      factor->values + owner->offset + 3 * stride * factor->targets[j], stride);
  }
}

bool cholesky_factorize(Cholesky* factor, const SparseBlock* blocks) {
  const Elimination* plan = &factor->plan;
  memset(factor->values, 0, (plan->value_count + TILE_ROWS) * sizeof(double));
  for (int i = 0; i < plan->block_count; i++) {
    const Destination to = plan->destinations[i];
    const Mat3 block = to.is_transposed ? transpose(blocks[i].value) : blocks[i].value;
    double* values = factor->values + to.offset;
    memcpy(values, &block.x, sizeof(Vec3));
    memcpy(values + to.stride, &block.y, sizeof(Vec3));
    memcpy(values + 2 * (ptrdiff_t)to.stride, &block.z, sizeof(Vec3));
  }
  for (const Panel* panel = plan->panels; panel < plan->panels + plan->panel_count; panel++) {
    if (!factorize_panel(factor, panel)) return false;
    update_later_panels(factor, panel);
  }
  return true;
}

Mat3 cholesky_complement(const Cholesky* factor, int row, int column) {
  const Panel* border = &factor->plan.panels[factor->plan.panel_count];
  const Vec3* top =
      (const Vec3*)(factor->values + border->offset) + 3 * (ptrdiff_t)column * border->height + row;
  return (Mat3){top[0], top[border->height], top[2 * (ptrdiff_t)border->height]};
}

VECTOR_KERNEL static void forward_panel(const double* restrict column, int width, int height,
                                        double* restrict x) {
  for (int j = 0; j < width; j++, column += height) {
    const double solved = x[j] *= column[j];
    for (int i = j + 1; i < height; i++) x[i] -= column[i] * solved;
  }
}

VECTOR_KERNEL static void backward_panel(const double* values, int width, int height, double* x) {
  for (int j = width - 1; j >= 0; j--) {
    const double* column = values + (ptrdiff_t)j * height;
    Four sums = {0};
    int i = height;
    for (; i - 4 > j; i -= 4) sums += *(const Four*)(column + i - 4) * *(const Four*)(x + i - 4);
    double sum = sum_of_four(&sums);
    while (--i > j) sum += column[i] * x[i];
    x[j] = (x[j] - sum) * column[j];
  }
}

void cholesky_forward(Cholesky* factor) {
  for (int p = 0; p < factor->plan.panel_count; p++) {
    const Panel* panel = &factor->plan.panels[p];
    for (int i = 0; i < panel->height; i++) factor->work[i] = factor->placed[panel->rows[i]];
    forward_panel(factor->values + panel->offset, 3 * panel->width, 3 * panel->height,
                  (double*)factor->work);
    for (int i = 0; i < panel->height; i++) factor->placed[panel->rows[i]] = factor->work[i];
  }
}

void cholesky_backward(Cholesky* factor) {
  for (int p = factor->plan.panel_count - 1; p >= 0; p--) {
    const Panel* panel = &factor->plan.panels[p];
    for (int i = 0; i < panel->height; i++) factor->work[i] = factor->placed[panel->rows[i]];
    backward_panel(factor->values + panel->offset, 3 * panel->width, 3 * panel->height,
                   (double*)factor->work);
    for (int i = 0; i < panel->width; i++) factor->placed[panel->rows[i]] = factor->work[i];
  }
}
