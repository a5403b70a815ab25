// The objective O of one body, matched to its present shape and so quadratic in the next step.
#ifndef ATREST_SOLVER_OBJECTIVE_OBJECTIVE_H_
#define ATREST_SOLVER_OBJECTIVE_OBJECTIVE_H_

#include "solver/body.h"
#include "solver/linear/least_squares.h"
#include "solver/objective/sight.h"

/// A body's unknowns: a move for each vertex, then for the map's offset and its three columns.
static inline int body_unknowns(const Body* body) { return body->vertex_count + 4; }

/// Adds the terms of O, over the unknowns from `first` on. Above 1, `stiffness` holds the vertices
/// closer to the prior, so that only the map moves.
void objective_terms(Arena* arena, const Body* body, const Sight* sight, int first, double stiffness, Terms* terms);

/// Moves the body's unknowns by `step`, which starts at its first.
void objective_step(Body* body, const Vec3* step);

/// Adds the slopes of direction·anchor to a row.
void row_add_anchor(Row* row, int first, Anchor anchor, Vec3 direction);

#endif  // ATREST_SOLVER_OBJECTIVE_OBJECTIVE_H_
