#include "solver/objective/face_pools.h"

// A pivot below this share of the matrix's trace is rounding error.
static const double kLeastPivot = 1e-12;

FacePool** face_pools_create(Arena* arena, const Body* body) {
  FacePool** pools = NEW(arena, FacePool*, body->hull_count);
  for (int h = 0; h < body->hull_count; h++)
    pools[h] = NEW(arena, FacePool, body->hulls[h].face_count);
  return pools;
}

// Each column of the pool's LDLᵀ factor, with the largest pivot first, is a row.
static void add_rows(Arena* arena, FacePool pool, Motion motion, const Hull* hull, int face,
                     Terms* terms) {
  const double least = kLeastPivot * trace(pool.matrix);
  for (int rank = 0; rank < 3; rank++) {
    const Vec3 diagonal = {pool.matrix.x.x, pool.matrix.y.y, pool.matrix.z.z};
    const int k = nearest_side(diagonal) % 3;
    const double pivot = component(diagonal, k);
    if (!(pivot > least)) return;
    const Vec3 full = column(pool.matrix, k), shares = scale(full, 1 / pivot);
    const double value = component(pool.vector, k) / pivot;
    pool.matrix = mat_add(pool.matrix, outer(neg(full), shares));
    pool.vector = add_scaled(pool.vector, full, -value);
    const Vec3 normal = hull->planes[face].normal;
    Spring spring = {.value = scale(normal, value), .weight = pivot};
    spring_add_anchor(&spring, motion, anchor_on_face(hull, face, shares), 1);
    PUSH(arena, terms->rows, row_along(&spring, normal));
  }
}

void face_pools_terms(Arena* arena, FacePool* const* pools, Motion motion, Terms* terms) {
  for (int h = 0; h < motion.body->hull_count; h++) {
    const Hull* hull = &motion.body->hulls[h];
    for (int f = 0; f < hull->face_count; f++)
      if (trace(pools[h][f].matrix) > 0) add_rows(arena, pools[h][f], motion, hull, f, terms);
  }
}
