#include "solver/linear/terms.h"

void row_linearize(const Row* row, double value, double weight, Sparse* hessian, Vec3* gradient) {
  for (int i = 0; i < row->count; i++)
    gradient[row->unknown[i]] =
        add_scaled(gradient[row->unknown[i]], row->slope[i], weight * value);
  sparse_add_outer(hessian, row->count, row->unknown, row->slope, weight);
}

static void add_spring(Sparse* hessian, Vec3* gradient, const Spring* spring, Vec3 value) {
  for (int i = 0; i < spring->count; i++) {
    gradient[spring->unknown[i]] =
        add_scaled(gradient[spring->unknown[i]], value, spring->weight * spring->factor[i]);
  }
  sparse_add_isotropic(hessian, spring->count, spring->unknown, spring->factor, spring->weight);
}

double terms_cost(const Terms* terms, const Vec3* x) {
  double cost = 0;
  for (int i = 0; i < terms->rows.count; i++)
    cost += terms->rows.items[i].weight * square(row_at(&terms->rows.items[i], x));
  for (int i = 0; i < terms->springs.count; i++)
    cost += terms->springs.items[i].weight * norm2(spring_at(&terms->springs.items[i], x));
  return cost;
}

void terms_linearize(const Terms* terms, const Vec3* x, Sparse* hessian, Vec3* gradient) {
  for (int i = 0; i < terms->springs.count; i++) {
    const Spring* spring = &terms->springs.items[i];
    add_spring(hessian, gradient, spring, spring_at(spring, x));
  }
  for (int i = 0; i < terms->rows.count; i++) {
    const Row* row = &terms->rows.items[i];
    row_linearize(row, row_at(row, x), row->weight, hessian, gradient);
  }
}
