#include "solver/linear/sparse.h"

#include <cholmod.h>
#include <stdint.h>
#include <string.h>

struct Sparse {
  Arena* arena;
  int size;
  LIST(SparseBlock) blocks;
  int* table;  // open addressing; a block's index plus one
  uint32_t mask;
  Mat3* saved;
  int saved_count;

  int* order;   // the blocks by column, then by row
  int* starts;  // where each column begins in `order`
  cholmod_common common;
  cholmod_sparse* scalar;
  cholmod_factor* factor;
  cholmod_dense* work[3];
};

static void release(void* object) {
  Sparse* m = object;
  for (int i = 0; i < 3; i++) cholmod_free_dense(&m->work[i], &m->common);
  cholmod_free_factor(&m->factor, &m->common);
  cholmod_free_sparse(&m->scalar, &m->common);
  cholmod_finish(&m->common);
}

static int* find_entry(const Sparse* m, int row, int column) {
  uint32_t at = ((uint32_t)row + (((uint32_t)column * 0x9e3779b1U) >> 7)) * 5U;
  for (;; at++) {
    int* entry = &m->table[at & m->mask];
    if (!*entry) return entry;
    const SparseBlock* block = &m->blocks.items[*entry - 1];
    if (block->row == row && block->column == column) return entry;
  }
}

static void resize_table(Sparse* m, int least) {
  for (m->mask = 255; m->mask < (uint32_t)least;) m->mask = 2 * m->mask + 1;
  m->table = NEW(m->arena, int, (size_t)m->mask + 1);
  for (int i = 0; i < m->blocks.count; i++) {
    *find_entry(m, m->blocks.items[i].row, m->blocks.items[i].column) = i + 1;
  }
}

Sparse* sparse_create(Arena* arena, int size) {
  Sparse* m = NEW(arena, Sparse, 1);
  m->arena = arena;
  m->size = size;
  m->blocks.capacity = 16 * size;
  m->blocks.items = NEW(arena, SparseBlock, m->blocks.capacity);
  resize_table(m, 48 * size);
  cholmod_start(&m->common);
  arena_defer(arena, release, m);
  m->common.print = 0;
  // Supernodes call BLAS, whose threads and kernels would make the result vary between machines.
  m->common.supernodal = CHOLMOD_SIMPLICIAL;
  m->common.final_ll = true;
  m->common.nmethods = 1;
  m->common.method[0].ordering = CHOLMOD_GIVEN;
  for (int i = 0; i < size; i++) sparse_add(m, i, i, (Mat3){0});
  return m;
}

void sparse_add(Sparse* m, int row, int column, Mat3 block) {
  if (row > column) {
    sparse_add(m, column, row, transpose(block));
    return;
  }
  int* entry = find_entry(m, row, column);
  if (*entry) {
    Mat3* value = &m->blocks.items[*entry - 1].value;
    *value = mat_add(*value, block);
    return;
  }
  PUSH(m->arena, m->blocks, (SparseBlock){row, column, block});
  *entry = m->blocks.count;
  if ((uint32_t)m->blocks.count > m->mask / 2) resize_table(m, 4 * m->blocks.count);
}

int sparse_block_count(const Sparse* m) {
  return m->blocks.count;
}

SparseBlock sparse_block(const Sparse* m, int index) {
  return m->blocks.items[index];
}

void sparse_save(Sparse* m) {
  m->saved_count = m->blocks.count;
  m->saved = NEW(m->arena, Mat3, m->saved_count);
  for (int i = 0; i < m->saved_count; i++) m->saved[i] = m->blocks.items[i].value;
}

void sparse_restore(Sparse* m) {
  for (int i = 0; i < m->blocks.count; i++) {
    m->blocks.items[i].value = i < m->saved_count ? m->saved[i] : (Mat3){0};
  }
}

void sparse_multiply(const Sparse* m, const Vec3* x, Vec3* product) {
  memset(product, 0, (size_t)m->size * sizeof(Vec3));
  for (int i = 0; i < m->blocks.count; i++) {
    const SparseBlock* b = &m->blocks.items[i];
    product[b->row] = add(product[b->row], mat_apply(b->value, x[b->column]));
    if (b->row == b->column) continue;
    product[b->column] = add(product[b->column], mat_apply_transposed(b->value, x[b->row]));
  }
}

// A stable counting sort of `order` by row or by column. Returns where each key begins.
static int* sort_blocks(Sparse* m, bool by_column) {
  int *starts = NEW(m->arena, int, m->size + 2), *sorted = NEW(m->arena, int, m->blocks.count);
  const SparseBlock* blocks = m->blocks.items;
  for (int i = 0; i < m->blocks.count; i++)
    starts[(by_column ? blocks[i].column : blocks[i].row) + 2]++;
  for (int i = 0; i < m->size; i++) starts[i + 2] += starts[i + 1];
  for (int k = 0; k < m->blocks.count; k++) {
    int i = m->order ? m->order[k] : k;
    sorted[starts[(by_column ? blocks[i].column : blocks[i].row) + 1]++] = i;
  }
  m->order = sorted;
  return starts;
}

// Copies the blocks into CHOLMOD's compressed columns.
static void fill_scalar(Sparse* m) {
  int *starts = m->scalar->p, *rows = m->scalar->i, count = 0;
  double* values = m->scalar->x;
  for (int j = 0; j < 3 * m->size; j++) {
    for (int k = m->starts[j / 3]; k < m->starts[j / 3 + 1]; k++) {
      const SparseBlock* block = &m->blocks.items[m->order[k]];
      Vec3 part = column(block->value, j % 3);
      for (int r = 0; r < 3 && 3 * block->row + r <= j; r++) {
        rows[count] = 3 * block->row + r;
        values[count++] = component(part, r);
      }
    }
    starts[j + 1] = count;
  }
}

// Orders the graph of blocks, which is nine times smaller than that of the scalars.
static int* fill_reducing_order(Sparse* m) {
  int *rows = NEW(m->arena, int, m->blocks.count), *order = NEW(m->arena, int, 3 * m->size);
  for (int k = 0; k < m->blocks.count; k++) rows[k] = m->blocks.items[m->order[k]].row;
  cholmod_sparse graph = {.nrow = (size_t)m->size,
                          .ncol = (size_t)m->size,
                          .nzmax = (size_t)m->blocks.count,
                          .p = m->starts,
                          .i = rows,
                          .stype = 1,
                          .itype = CHOLMOD_INT,
                          .xtype = CHOLMOD_PATTERN,
                          .dtype = CHOLMOD_DOUBLE,
                          .sorted = true,
                          .packed = true};
  if (!cholmod_amd(&graph, NULL, 0, order, &m->common)) out_of_memory();
  for (int i = 3 * m->size - 1; i >= 0; i--) order[i] = 3 * order[i / 3] + i % 3;
  return order;
}

bool sparse_factorize(Sparse* m) {
  if (!m->scalar) {
    sort_blocks(m, false);
    m->starts = sort_blocks(m, true);
    size_t n = 3 * (size_t)m->size;
    m->scalar = cholmod_allocate_sparse(n, n, 9 * (size_t)m->blocks.count, true, true, 1,
                                        CHOLMOD_REAL, &m->common);
    if (!m->scalar) out_of_memory();
  }
  fill_scalar(m);
  if (!m->factor)
    m->factor = cholmod_analyze_p(m->scalar, fill_reducing_order(m), NULL, 0, &m->common);
  if (!m->factor || !cholmod_factorize(m->scalar, m->factor, &m->common)) out_of_memory();
  return m->factor->minor == m->factor->n;
}

void sparse_solve(Sparse* m, Vec3* x) {
  size_t n = 3 * (size_t)m->size;
  cholmod_dense b = {.nrow = n,
                     .ncol = 1,
                     .nzmax = n,
                     .d = n,
                     .x = x,
                     .xtype = CHOLMOD_REAL,
                     .dtype = CHOLMOD_DOUBLE};
  if (!cholmod_solve2(CHOLMOD_A, m->factor, &b, NULL, &m->work[0], NULL, &m->work[1], &m->work[2],
                      &m->common)) {
    out_of_memory();
  }
  memcpy(x, m->work[0]->x, n * sizeof(double));
}
