#include "solver/linear/terms.h"

void row_linearize(const Row* row, double value, double weight, Sparse* hessian, Vec3* gradient) {
  for (int i = 0; i < row->count; i++) {
    Vec3 weighted = scale(row->slope[i], weight);
    gradient[row->unknown[i]] = add_scaled(gradient[row->unknown[i]], weighted, value);
    for (int j = i; j < row->count; j++)
      sparse_add(hessian, row->unknown[i], row->unknown[j], outer(weighted, row->slope[j]));
  }
}

static void add_spring(Sparse* hessian, Vec3* gradient, const Spring* spring, Vec3 value) {
  for (int i = 0; i < spring->count; i++) {
    double weighted = spring->weight * spring->factor[i];
    gradient[spring->unknown[i]] = add_scaled(gradient[spring->unknown[i]], value, weighted);
    for (int j = i; j < spring->count; j++) {
      sparse_add(hessian, spring->unknown[i], spring->unknown[j],
                 mat_scale(mat_identity(), weighted * spring->factor[j]));
    }
  }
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
