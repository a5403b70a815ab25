// The order in which a sparse matrix's unknowns are eliminated, and the layout of its factor.
#ifndef ATREST_GEOMETRY_SPARSE_ELIMINATION_H_
#define ATREST_GEOMETRY_SPARSE_ELIMINATION_H_

#include "geometry/sparse/sparse.h"

/// A supernode: adjacent columns of the factor that are stored as one dense matrix, column by
/// column. Its sizes count blocks.
typedef struct {
  int first, width, height;
  int* rows;      ///< ascending; they begin with its own columns
  size_t offset;  ///< of its values
} Panel;

/// Where one of the matrix's blocks lies among the factor's values.
typedef struct {
  size_t offset;
  int stride;
  bool is_transposed;
} Destination;

typedef struct {
  int size, border;
  int* places;    ///< per unknown, when it is eliminated
  Panel* panels;  ///< one more follows these, which holds the border
  int panel_count;
  int* panel_of;  ///< per place
  Destination* destinations;
  int block_count;
  size_t value_count;
} Elimination;

/// The last `border` unknowns keep their places.
Elimination elimination_plan(Arena* arena, int size, int border, const SparseBlock* blocks,
                             int count);

#endif  // ATREST_GEOMETRY_SPARSE_ELIMINATION_H_
