#include "solver/linear/sparse.h"

#include <cholmod.h>
#include <stdint.h>
#include <string.h>

// Where a block goes in the upper triangle once the unknowns are in their order of elimination.
typedef struct {
  int row, column, block;
} Entry;

struct Sparse {
  Arena* arena;
  int size, border;
  LIST(SparseBlock) blocks;
  int* table;  // open addressing; a block's index plus one
  uint32_t mask;
  Mat3* saved;
  int saved_count;

  int* places;     // per unknown, when it is eliminated
  Entry* entries;  // by column, then by row
  int* starts;     // where each column begins in `entries`
  Vec3* placed;    // a vector in the order of elimination
  Mat3* corner;    // the factor's blocks in the border's rows and columns, row by row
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
  for (int i = 0; i < m->blocks.count; i++)
    *find_entry(m, m->blocks.items[i].row, m->blocks.items[i].column) = i + 1;
}

Sparse* sparse_create(Arena* arena, int size, int border) {
  Sparse* m = NEW(arena, Sparse, 1);
  m->arena = arena;
  m->size = size;
  m->border = border;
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
  m->common.method[0].ordering = CHOLMOD_NATURAL;  // else it permutes a copy in each factorisation
  m->common.postorder = false;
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

const SparseBlock* sparse_blocks(const Sparse* m, int* count) {
  *count = m->blocks.count;
  return m->blocks.items;
}

void sparse_save(Sparse* m) {
  m->saved_count = m->blocks.count;
  m->saved = NEW(m->arena, Mat3, m->saved_count);
  for (int i = 0; i < m->saved_count; i++) m->saved[i] = m->blocks.items[i].value;
}

void sparse_restore(Sparse* m) {
  for (int i = 0; i < m->blocks.count; i++)
    m->blocks.items[i].value = i < m->saved_count ? m->saved[i] : (Mat3){0};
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

// A stable counting sort of the entries by row or by column.
static void sort_entries(Sparse* m, bool by_column) {
  const Entry *entries = m->entries, *end = entries + m->blocks.count;
  m->starts = NEW(m->arena, int, m->size + 2);
  m->entries = NEW(m->arena, Entry, m->blocks.count);
  for (const Entry* e = entries; e < end; e++) m->starts[(by_column ? e->column : e->row) + 2]++;
  for (int i = 0; i < m->size; i++) m->starts[i + 2] += m->starts[i + 1];
  for (const Entry* e = entries; e < end; e++)
    m->entries[m->starts[(by_column ? e->column : e->row) + 1]++] = *e;
}

static void list_entries(Sparse* m) {
  m->entries = NEW(m->arena, Entry, m->blocks.count);
  for (int i = 0; i < m->blocks.count; i++) {
    const int a = m->places[m->blocks.items[i].row], b = m->places[m->blocks.items[i].column];
    m->entries[i] = (Entry){imin(a, b), imax(a, b), i};
  }
  sort_entries(m, false);
  sort_entries(m, true);
}

// Orders the graph of blocks, which is nine times smaller than that of the scalars.
static void find_places(Sparse* m) {
  const int inner = m->size - m->border;
  int *rows = NEW(m->arena, int, m->blocks.count), *order = NEW(m->arena, int, m->size),
      *is_late = NEW(m->arena, int, m->size);
  m->places = NEW(m->arena, int, m->size);
  for (int i = 0; i < m->size; i++) {
    m->places[i] = i;
    is_late[i] = inner > 0 && i >= inner;
  }
  list_entries(m);
  for (int k = 0; k < m->blocks.count; k++) rows[k] = m->entries[k].row;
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
  if (m->border ? !cholmod_camd(&graph, NULL, 0, is_late, order, &m->common)
                : !cholmod_amd(&graph, NULL, 0, order, &m->common))
    out_of_memory();
  for (int i = 0; i < inner; i++) m->places[order[i]] = i;
  list_entries(m);
}

// Copies the blocks into CHOLMOD's compressed columns.
static void fill_scalar(Sparse* m) {
  int *starts = m->scalar->p, *rows = m->scalar->i, count = 0;
  double* values = m->scalar->x;
  for (int j = 0; j < 3 * m->size; j++) {
    for (int k = m->starts[j / 3]; k < m->starts[j / 3 + 1]; k++) {
      const Entry entry = m->entries[k];
      const SparseBlock* block = &m->blocks.items[entry.block];
      Vec3 part = column(
          m->places[block->row] == entry.row ? block->value : transpose(block->value), j % 3);
      for (int r = 0; r < 3 && 3 * entry.row + r <= j; r++) {
        rows[count] = 3 * entry.row + r;
        values[count++] = component(part, r);
      }
    }
    starts[j + 1] = count;
  }
}

static void read_corner(Sparse* m) {
  const int first = 3 * (m->size - m->border);
  const int *starts = m->factor->p, *rows = m->factor->i, *counts = m->factor->nz;
  const double* values = m->factor->x;
  for (int j = 0; j < 3 * m->border; j++) {
    for (int k = starts[first + j]; k < starts[first + j] + counts[first + j]; k++) {
      const int i = rows[k] - first;
      Mat3* block = &m->corner[i / 3 * m->border + j / 3];
      Vec3* part = j % 3 == 0 ? &block->x : j % 3 == 1 ? &block->y : &block->z;
      *(i % 3 == 0 ? &part->x : i % 3 == 1 ? &part->y : &part->z) = values[k];
    }
  }
}

bool sparse_factorize(Sparse* m) {
  if (!m->scalar) {
    find_places(m);
    m->placed = NEW(m->arena, Vec3, m->size);
    m->corner = NEW(m->arena, Mat3, m->border * m->border);
    size_t n = 3 * (size_t)m->size;
    m->scalar = cholmod_allocate_sparse(n, n, 9 * (size_t)m->blocks.count, true, true, 1,
                                        CHOLMOD_REAL, &m->common);
    if (!m->scalar) out_of_memory();
  }
  fill_scalar(m);
  if (!m->factor) m->factor = cholmod_analyze(m->scalar, &m->common);
  if (!m->factor || !cholmod_factorize(m->scalar, m->factor, &m->common)) out_of_memory();
  if (m->factor->minor != m->factor->n) return false;
  read_corner(m);
  return true;
}

// Solves one of CHOLMOD's systems for `placed`, in place.
static void solve_placed(Sparse* m, int system) {
  size_t n = 3 * (size_t)m->size;
  cholmod_dense b = {.nrow = n,
                     .ncol = 1,
                     .nzmax = n,
                     .d = n,
                     .x = m->placed,
                     .xtype = CHOLMOD_REAL,
                     .dtype = CHOLMOD_DOUBLE};
  if (!cholmod_solve2(system, m->factor, &b, NULL, &m->work[0], NULL, &m->work[1], &m->work[2],
                      &m->common)) {
    out_of_memory();
  }
  memcpy(m->placed, m->work[0]->x, n * sizeof(double));
}

void sparse_solve(Sparse* m, Vec3* x) {
  for (int i = 0; i < m->size; i++) m->placed[m->places[i]] = x[i];
  solve_placed(m, CHOLMOD_A);
  for (int i = 0; i < m->size; i++) x[i] = m->placed[m->places[i]];
}

Mat3 sparse_complement(const Sparse* m, int row, int column) {
  Mat3 sum = {0};
  for (int k = 0; k <= imin(row, column); k++) {
    sum = mat_add(
        sum, mat_mul(m->corner[row * m->border + k], transpose(m->corner[column * m->border + k])));
  }
  return sum;
}

void sparse_condense(Sparse* m, Vec3* x) {
  const int inner = m->size - m->border;
  for (int i = 0; i < m->size; i++) m->placed[m->places[i]] = x[i];
  solve_placed(m, CHOLMOD_L);
  for (int i = 0; i < m->border; i++) {
    x[inner + i] = vec3(0, 0, 0);
    for (int k = 0; k <= i; k++)
      x[inner + i] =
          add(x[inner + i], mat_apply(m->corner[i * m->border + k], m->placed[inner + k]));
  }
}

void sparse_expand(Sparse* m, Vec3* x) {
  const int inner = m->size - m->border;
  for (int k = 0; k < m->border; k++) {
    Vec3* sum = &m->placed[inner + k];
    *sum = vec3(0, 0, 0);
    for (int i = k; i < m->border; i++)
      *sum = add(*sum, mat_apply_transposed(m->corner[i * m->border + k], x[inner + i]));
  }
  solve_placed(m, CHOLMOD_Lt);
  for (int i = 0; i < inner; i++) x[i] = m->placed[m->places[i]];
}
