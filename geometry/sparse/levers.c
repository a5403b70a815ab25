#include "geometry/sparse/levers.h"

#include <string.h>

#include "core/kernel.h"

void lever_sum_flush(LeverSum* total) {
  const int* bodies = total->bodies;
  for (ptrdiff_t j = 0; j < 4; j++) {
    for (ptrdiff_t i = j; i < 4 && bodies[j / 2] >= 0; i++) {
      if (bodies[i / 2] < 0) continue;
      Mat3 block;
      memcpy(&block.x, &total->sum[3 * j][3 * i], sizeof(Vec3));
      memcpy(&block.y, &total->sum[3 * j + 1][3 * i], sizeof(Vec3));
      memcpy(&block.z, &total->sum[3 * j + 2][3 * i], sizeof(Vec3));
      sparse_add(total->matrix, 2 * bodies[i / 2] + (int)(i % 2), 2 * bodies[j / 2] + (int)(j % 2),
                 block);
    }
  }
  memset(total->sum, 0, sizeof total->sum);
}

VECTOR_KERNEL static void add_products(double (*sum)[12], const Lever levers[2],
                                       const Mat3* spread) {
  const Vec3 a = levers[0].arm, b = levers[1].arm;
  const double p = levers[0].sign, q = levers[1].sign;
  // The three columns of A, and those of A·spread.
  const Four x[3] = {{p, 0, 0, 0}, {a.z, -a.y, q, 0}, {0, 0, b.z, -b.y}},
             y[3] = {{0, p, 0, -a.z}, {0, a.x, 0, q}, {0, -b.z, 0, b.x}},
             z[3] = {{0, 0, p, a.y}, {-a.x, 0, 0, 0}, {q, b.y, -b.x, 0}};
  for (ptrdiff_t part = 0; part < 3; part++) {
    const Four u = x[part] * spread->x.x + y[part] * spread->x.y + z[part] * spread->x.z,
               v = x[part] * spread->y.x + y[part] * spread->y.y + z[part] * spread->y.z,
               w = x[part] * spread->z.x + y[part] * spread->z.y + z[part] * spread->z.z;
    for (ptrdiff_t side = levers[0].body < 0; side < 2 && side <= part; side++) {
      const Lever h = levers[side];
      double (*columns)[12] = sum + 6 * side;
      *(Four*)&columns[0][4 * part] += h.sign * u;
      *(Four*)&columns[1][4 * part] += h.sign * v;
      *(Four*)&columns[2][4 * part] += h.sign * w;
      *(Four*)&columns[3][4 * part] += h.arm.y * w - h.arm.z * v;
      *(Four*)&columns[4][4 * part] += h.arm.z * u - h.arm.x * w;
      *(Four*)&columns[5][4 * part] += h.arm.x * v - h.arm.y * u;
    }
  }
}

void lever_sum_add(LeverSum* total, const Lever levers[2], const Mat3* spread) {
  if (levers[0].body != total->bodies[0] || levers[1].body != total->bodies[1]) {
    lever_sum_flush(total);
    total->bodies[0] = levers[0].body;
    total->bodies[1] = levers[1].body;
  }
  add_products(total->sum, levers, spread);
}
