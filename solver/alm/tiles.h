// A sparse symmetric system of 4×4 tiles, which is the size of the processor's vectors.
//
// It is quasi-definite: [A Jᵀ; J −B] with A and B positive definite, and no tile has unknowns of
// both kinds. Such a matrix has a factorisation L·S·Lᵀ, with S = ±1, in any order of elimination.
#ifndef ATREST_SOLVER_ALM_TILES_H_
#define ATREST_SOLVER_ALM_TILES_H_

#include "core/arena.h"

/// Four unknowns, or a row of a tile.
typedef double Quad __attribute__((vector_size(32), aligned(8), may_alias));

typedef struct {
  Quad rows[4];
} Tile;

/// It stands for its transpose at (column, row) too, unless that is the same place.
typedef struct {
  int row, column;
  Tile tile;
} TileEntry;

typedef LIST(TileEntry) TileEntries;

/// A small dense part of a system.
typedef struct {
  int count;     ///< tiles along each side
  Quad* matrix;  ///< by rows; only the tiles on and below the diagonal are used
  Quad* vector;
} Element;

Element element_create(Arena* arena, int count);

static inline Quad* element_row(const Element* element, int row) {
  return element->matrix + (size_t)row * (size_t)element->count;
}

/// Its tiles that are not zero. `places` has each tile's number in the system, or −1 to omit it.
TileEntries element_entries(Arena* arena, const Element* element, const int* places);

/// Adds the entries' matrix times `x` to `sum`.
void tiles_multiply(TileEntries entries, const Quad* x, Quad* sum);

typedef struct TileFactor TileFactor;

/// The factor of the sum of all `parts`, `size` tiles square. NULL if that is not quasi-definite.
TileFactor* tiles_factorize(Arena* arena, const TileEntries* parts, int part_count, int size);

/// Replaces `x` by the matrix's inverse times `x`.
void tiles_solve(const TileFactor* factor, Quad* x);

#endif  // ATREST_SOLVER_ALM_TILES_H_
