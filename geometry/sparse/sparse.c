#include "geometry/sparse/sparse.h"

#include <stdint.h>
#include <string.h>

#include "geometry/sparse/cholesky.h"

struct Sparse {
  Arena* arena;
  int size, border;
  LIST(SparseBlock) blocks;  // those of the diagonal come first
  int* table;                // open addressing; a block's index plus one
  uint32_t mask;
  Mat3* saved;
  int saved_count;
  Cholesky factor;  // has no values before the first factorisation
};

static inline int* find_entry(const Sparse* m, int row, int column) {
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
  for (int i = m->size; i < m->blocks.count; i++)
    *find_entry(m, m->blocks.items[i].row, m->blocks.items[i].column) = i + 1;
}

Sparse* sparse_create(Arena* arena, int size, int border) {
  Sparse* m = NEW(arena, Sparse, 1);
  m->arena = arena;
  m->size = size;
  m->border = border;
  m->blocks.capacity = 16 * size;
  m->blocks.items = NEW_UNSET(arena, SparseBlock, m->blocks.capacity);
  resize_table(m, 48 * size);
  for (int i = 0; i < size; i++) PUSH(arena, m->blocks, (SparseBlock){.row = i, .column = i});
  return m;
}

static int add_entry(Sparse* m, int* entry, int row, int column) {
  PUSH(m->arena, m->blocks, (SparseBlock){.row = row, .column = column});
  *entry = m->blocks.count;
  if ((uint32_t)m->blocks.count > m->mask / 2) resize_table(m, 4 * m->blocks.count);
  return m->blocks.count;
}

// The block of two unknowns that lies on or above the diagonal.
static inline Mat3* upper_block(Sparse* m, int a, int b) {
  if (a == b) return &m->blocks.items[a].value;
  int* entry = find_entry(m, imin(a, b), imax(a, b));
  const int number = *entry ? *entry : add_entry(m, entry, imin(a, b), imax(a, b));
  return &m->blocks.items[number - 1].value;
}

void sparse_add(Sparse* m, int row, int column, Mat3 block) {
  Mat3* value = upper_block(m, row, column);
  *value = mat_add(*value, row > column ? transpose(block) : block);
}

void sparse_add_outer(Sparse* m, int count, const int* unknowns, const Vec3* parts, double weight) {
  for (int i = 0; i < count; i++) {
    for (int j = i; j < count; j++) {
      const bool is_upper = unknowns[i] <= unknowns[j];
      Mat3* value = upper_block(m, unknowns[i], unknowns[j]);
      *value =
          mat_add(*value, outer(scale(parts[is_upper ? i : j], weight), parts[is_upper ? j : i]));
    }
  }
}

void sparse_add_isotropic(Sparse* m, int count, const int* unknowns, const double* factors,
                          double weight) {
  for (int i = 0; i < count; i++) {
    for (int j = i; j < count; j++) {
      Mat3* value = upper_block(m, unknowns[i], unknowns[j]);
      const double product = weight * factors[i] * factors[j];
      value->x.x += product;
      value->y.y += product;
      value->z.z += product;
    }
  }
}

const SparseBlock* sparse_blocks(const Sparse* m, int* count) {
  *count = m->blocks.count;
  return m->blocks.items;
}

void sparse_save(Sparse* m) {
  m->saved_count = m->blocks.count;
  m->saved = NEW_UNSET(m->arena, Mat3, m->saved_count);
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

bool sparse_factorize(Sparse* m) {
  if (!m->factor.values) {
    m->factor = cholesky_create(
        m->arena, elimination_plan(m->arena, m->size, m->border, m->blocks.items, m->blocks.count));
  }
  return cholesky_factorize(&m->factor, m->blocks.items);
}

void sparse_solve(Sparse* m, Vec3* x) {
  sparse_condense(m, x);
  sparse_expand(m, x);
}

Mat3 sparse_complement(const Sparse* m, int row, int column) {
  return row >= column ? cholesky_complement(&m->factor, row, column)
                       : transpose(cholesky_complement(&m->factor, column, row));
}

void sparse_condense(Sparse* m, Vec3* x) {
  for (int i = 0; i < m->size; i++) m->factor.placed[m->factor.plan.places[i]] = x[i];
  cholesky_forward(&m->factor);
  for (int i = m->size - m->border; i < m->size; i++) x[i] = m->factor.placed[i];
}

void sparse_expand(Sparse* m, Vec3* x) {
  const int inner = m->size - m->border;
  for (int i = inner; i < m->size; i++) m->factor.placed[i] = x[i];
  cholesky_backward(&m->factor);
  for (int i = 0; i < inner; i++) x[i] = m->factor.placed[m->factor.plan.places[i]];
}
