// A left-looking sparse factorisation whose numbers are tiles, in the order of minimum degree.
#include "solver/alm/tiles.h"

#include <camd.h>

#include "core/kernel.h"
#include "geometry/vec.h"

Element element_create(Arena* arena, int count) {
  return (Element){count, NEW(arena, Quad, 4 * (size_t)count * (size_t)count),
                   NEW(arena, Quad, count)};
}

static bool is_zero(const Element* element, int i, int j) {
  for (int r = 0; r < 4; r++) {
    const Quad* row = element_row(element, 4 * i + r) + j;
    if ((*row)[0] != 0 || (*row)[1] != 0 || (*row)[2] != 0 || (*row)[3] != 0) return false;
  }
  return true;
}

TileEntries element_entries(Arena* arena, const Element* element, const int* places) {
  TileEntries entries = {0};
  for (int i = 0; i < element->count; i++) {
    for (int j = 0; j <= i && places[i] >= 0; j++)
      entries.capacity += places[j] >= 0 && !is_zero(element, i, j);
  }
  entries.items = NEW_UNSET(arena, TileEntry, entries.capacity);
  for (int i = 0; i < element->count; i++) {
    for (int j = 0; j <= i && places[i] >= 0; j++) {
      if (places[j] < 0 || is_zero(element, i, j)) continue;
      TileEntry* entry = &entries.items[entries.count++];
      entry->row = places[i];
      entry->column = places[j];
      for (int r = 0; r < 4; r++) entry->tile.rows[r] = element_row(element, 4 * i + r)[j];
    }
  }
  return entries;
}

static inline void add_product(const Tile* tile, const Quad* x, double factor, Quad* sum) {
  for (int r = 0; r < 4; r++) {
    const Quad terms = tile->rows[r] * *x;
    (*sum)[r] += factor * ((terms[0] + terms[2]) + (terms[1] + terms[3]));
  }
}

static inline void add_transposed_product(const Tile* tile, const Quad* x, double factor,
                                          Quad* sum) {
  *sum += factor * ((tile->rows[0] * (*x)[0] + tile->rows[1] * (*x)[1]) +
                    (tile->rows[2] * (*x)[2] + tile->rows[3] * (*x)[3]));
}

VECTOR_KERNEL void tiles_multiply(TileEntries entries, const Quad* x, Quad* sum) {
  for (const TileEntry* e = entries.items; e < entries.items + entries.count; e++) {
    add_transposed_product(&e->tile, &x[e->row], 1, &sum[e->column]);
    if (e->row != e->column) add_product(&e->tile, &x[e->column], 1, &sum[e->row]);
  }
}

// ---- The pattern

// Lists that lie one after the other. List i is from starts[i] to starts[i + 1].
typedef struct {
  int *starts, *items;
} Lists;

// An entry, without the tile's bulk.
typedef struct {
  int row, column;
  const Tile* tile;
} Reference;

struct TileFactor {
  Arena* arena;
  int size, entry_count;
  Reference* entries;  // once the order is chosen, their rows and columns are places
  int* places;         // per tile of unknowns, when it is eliminated
  Lists columns;       // the rows of L's tiles in each column, from the diagonal down
  Lists rows;          // the columns of those in each row, without the diagonal
  Tile* tiles;         // in the order of `columns`
  double* signs;
  Quad* placed;  // a vector in the order of elimination
};

static int key_of(Reference entry, bool is_later) {
  return is_later ? imax(entry.row, entry.column) : imin(entry.row, entry.column);
}

// The entries by the earlier of their two places, or by the later.
static Lists sort_entries(const TileFactor* f, bool by_later) {
  Lists lists = {NEW(f->arena, int, f->size + 2), NEW_UNSET(f->arena, int, f->entry_count)};
  for (int e = 0; e < f->entry_count; e++) lists.starts[key_of(f->entries[e], by_later) + 2]++;
  for (int i = 0; i < f->size; i++) lists.starts[i + 2] += lists.starts[i + 1];
  for (int e = 0; e < f->entry_count; e++)
    lists.items[lists.starts[key_of(f->entries[e], by_later) + 1]++] = e;
  return lists;
}

// Per place, the earlier ones that share an entry with it, each once.
static Lists earlier_neighbors(const TileFactor* f) {
  Lists lists = sort_entries(f, true);
  int *seen = NEW(f->arena, int, f->size), count = 0;
  for (int i = 0, k = 0; i < f->size; i++) {
    for (; k < lists.starts[i + 1]; k++) {
      const int j = key_of(f->entries[lists.items[k]], false);
      if (j < i && seen[j] != i) lists.items[count++] = j;
      seen[j] = i;
    }
    lists.starts[i + 1] = count;
  }
  return lists;
}

static void choose_order(TileFactor* f) {
  int* order = NEW(f->arena, int, f->size);
  const Lists neighbors = earlier_neighbors(f);
  if (camd_order(f->size, neighbors.starts, neighbors.items, order, NULL, NULL, NULL) < CAMD_OK)
    out_of_memory();
  for (int i = 0; i < f->size; i++) f->places[order[i]] = i;
  for (Reference* entry = f->entries; entry < f->entries + f->entry_count; entry++)
    *entry = (Reference){f->places[entry->row], f->places[entry->column], entry->tile};
}

// Row i of L has a tile for each node on the paths from its neighbours up the elimination tree.
static void find_pattern(TileFactor* f) {
  const Lists neighbors = earlier_neighbors(f);
  int *parents = NEW(f->arena, int, f->size), *seen = NEW(f->arena, int, f->size);
  LIST(int) found = {NEW(f->arena, int, f->size), 0, f->size};
  f->rows.starts = NEW(f->arena, int, f->size + 1);
  int* starts = f->columns.starts = NEW(f->arena, int, f->size + 2);
  for (int i = 0; i < f->size; i++) {
    seen[i] = i;
    starts[i + 2] = 1;
    for (int k = neighbors.starts[i]; k < neighbors.starts[i + 1]; k++) {
      for (int j = neighbors.items[k]; seen[j] != i; j = parents[j]) {
        if (!parents[j]) parents[j] = i;
        seen[j] = i;
        starts[j + 2]++;
        PUSH(f->arena, found, j);
      }
    }
    f->rows.starts[i + 1] = found.count;
  }
  f->rows.items = found.items;
  for (int i = 0; i < f->size; i++) starts[i + 2] += starts[i + 1];
  f->columns.items = NEW(f->arena, int, found.count + f->size);
  for (int i = 0; i < f->size; i++) {
    f->columns.items[starts[i + 1]++] = i;
    for (int k = f->rows.starts[i]; k < f->rows.starts[i + 1]; k++)
      f->columns.items[starts[found.items[k] + 1]++] = i;
  }
}

// ---- The numbers

static inline void transpose_tile(const Tile* tile, double factor, Tile* out) {
  for (int r = 0; r < 4; r++) {
    out->rows[r] =
        factor * (Quad){tile->rows[0][r], tile->rows[1][r], tile->rows[2][r], tile->rows[3][r]};
  }
}

// Replaces a definite tile by the inverse of Cholesky's factor of `sign` times it.
static bool invert_root(Tile* tile, double sign) {
  Tile root = {0}, inverse = {0};
  for (int i = 0; i < 4; i++) {
    inverse.rows[i][i] = 1;
    double pivot = sign * tile->rows[i][i];
    for (int j = 0; j < i; j++) {
      double value = sign * tile->rows[i][j];
      for (int k = 0; k < j; k++) value -= root.rows[i][k] * root.rows[j][k];
      root.rows[i][j] = value * inverse.rows[j][j];
      pivot -= square(root.rows[i][j]);
      inverse.rows[i] -= root.rows[i][j] * inverse.rows[j];
    }
    if (!(pivot > 0)) return false;
    inverse.rows[i] /= sqrt(pivot);
  }
  *tile = inverse;
  return true;
}

// L's diagonal tiles are stored as their inverses.
VECTOR_KERNEL static bool factorize(TileFactor* f) {
  const Lists sorted = sort_entries(f, false);
  const int *starts = f->columns.starts, *rows = f->columns.items;
  Tile** targets = NEW(f->arena, Tile*, f->size);
  int* next = COPY(f->arena, int, starts, f->size);  // per column, its tile in the latest row
  for (int j = 0; j < f->size; j++) {
    // 1. Assemble the column.
    for (int p = starts[j]; p < starts[j + 1]; p++) {
      targets[rows[p]] = &f->tiles[p];
      f->tiles[p] = (Tile){0};
    }
    for (int k = sorted.starts[j]; k < sorted.starts[j + 1]; k++) {
      const Reference entry = f->entries[sorted.items[k]];
      Tile tile = *entry.tile;
      if (entry.column != j) transpose_tile(entry.tile, 1, &tile);
      Tile* target = targets[key_of(entry, true)];
      for (int r = 0; r < 4; r++) target->rows[r] += tile.rows[r];
    }
    // 2. Subtract what the earlier columns give it.
    for (int k = f->rows.starts[j]; k < f->rows.starts[j + 1]; k++) {
      const int column = f->rows.items[k], first = ++next[column], end = starts[column + 1];
      const Tile* tiles = f->tiles;
      Tile right;
      transpose_tile(&tiles[first], -f->signs[column], &right);
      for (int p = first; p < end; p++) {
        Tile* target = targets[rows[p]];
        for (int r = 0; r < 4; r++)
          add_transposed_product(&right, &tiles[p].rows[r], 1, &target->rows[r]);
      }
    }
    // 3. Divide it by its diagonal.
    Tile *diagonal = &f->tiles[starts[j]], right;
    f->signs[j] = diagonal->rows[0][0] < 0 ? -1 : 1;
    if (!invert_root(diagonal, f->signs[j])) return false;
    transpose_tile(diagonal, f->signs[j], &right);
    for (int p = starts[j] + 1; p < starts[j + 1]; p++) {
      Tile product = {0};
      for (int r = 0; r < 4; r++)
        add_transposed_product(&right, &f->tiles[p].rows[r], 1, &product.rows[r]);
      f->tiles[p] = product;
    }
  }
  return true;
}

VECTOR_KERNEL static void substitute(const TileFactor* f, Quad* x) {
  const int *starts = f->columns.starts, *rows = f->columns.items;
  for (int j = 0; j < f->size; j++) {
    Quad known = {0};
    add_product(&f->tiles[starts[j]], &x[j], 1, &known);
    for (int p = starts[j] + 1; p < starts[j + 1]; p++)
      add_product(&f->tiles[p], &known, -1, &x[rows[p]]);
    x[j] = f->signs[j] * known;
  }
  for (int j = f->size - 1; j >= 0; j--) {
    Quad rest = x[j];
    for (int p = starts[j] + 1; p < starts[j + 1]; p++)
      add_transposed_product(&f->tiles[p], &x[rows[p]], -1, &rest);
    x[j] = (Quad){0};
    add_transposed_product(&f->tiles[starts[j]], &rest, 1, &x[j]);
  }
}

TileFactor* tiles_factorize(Arena* arena, const TileEntries* parts, int part_count, int size) {
  TileFactor* f = NEW(arena, TileFactor, 1);
  *f = (TileFactor){.arena = arena,
                    .size = size,
                    .places = NEW(arena, int, size),
                    .signs = NEW(arena, double, size),
                    .placed = NEW(arena, Quad, size)};
  int count = 0;
  for (int i = 0; i < part_count; i++) count += parts[i].count;
  f->entries = NEW_UNSET(arena, Reference, count);
  for (int i = 0; i < part_count; i++) {
    for (const TileEntry* e = parts[i].items; e < parts[i].items + parts[i].count; e++)
      f->entries[f->entry_count++] = (Reference){e->row, e->column, &e->tile};
  }
  choose_order(f);
  find_pattern(f);
  f->tiles = NEW_UNSET(arena, Tile, f->columns.starts[size]);
  return factorize(f) ? f : NULL;
}

void tiles_solve(const TileFactor* f, Quad* x) {
  for (int i = 0; i < f->size; i++) f->placed[f->places[i]] = x[i];
  substitute(f, f->placed);
  for (int i = 0; i < f->size; i++) x[i] = f->placed[f->places[i]];
}
