#include "solver/alm/coupling.h"

double coupling_mu(const Coupling* c, const Barrier* barrier) {
  return kBarrierShare * sqrt(barrier->clamp * lesser(barrier->clamp, c->usual_clamp));
}

void coupling_evaluate(const Coupling* c, const Quad* x, PairState* state) {
  *state = (PairState){.barrier = state->barrier, .slips = state->slips};
  Barrier* barrier = &state->barrier;
  for (int k = 0; k < c->count; k++) {
    const int side = k >= c->below;
    barrier->points[k] = c->start[side][k - side * c->below];
    if (c->sides[side])
      barrier->points[k] =
          add(barrier->points[k], unknowns_move(c->sides[side], x, coupling_vertex(c, k)));
  }
  if (!barrier_minimize(barrier)) {
    state->cost = INFINITY;
    return;
  }
  const double mu = coupling_mu(c, barrier);
  for (int k = 0; k < c->count; k++) {
    const int side = k >= c->below;
    const double push = mu * barrier_repulsion(barrier, k).push, load = fabs(push);
    if (push == 0) continue;
    const Vec3 force = scale(force_direction(state, k), push * c->unit);
    state->cost += c->force_cost * square(load) + load * slip_cost(c, state->slips[k]);
    state->is_felt = true;
    for (int r = 0; r < VERTEX_ROWS; r++) {
      if (has_row(c, side, r))
        ((double*)state->rows)[row_place(side, r)] +=
            dot(force, wrench_row(c, barrier, k, r).along);
    }
  }
}
