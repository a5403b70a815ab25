#include "geometry/vec.h"

Mat3 rotation_from_quat(Quat q) {
  double s = 2 / (q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
  return (Mat3){
      {1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.w * q.z), s * (q.x * q.z - q.w * q.y)},
      {s * (q.x * q.y - q.w * q.z), 1 - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z + q.w * q.x)},
      {s * (q.x * q.z + q.w * q.y), s * (q.y * q.z - q.w * q.x), 1 - s * (q.x * q.x + q.y * q.y)}};
}

Quat quat_from_rotation(Mat3 m) {
  // Each row is the quaternion times four times one of its parts; the largest part is the safest.
  const double t = trace(m);
  const double rows[4][4] = {{1 + t, m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x},
                             {m.y.z - m.z.y, 1 + 2 * m.x.x - t, m.x.y + m.y.x, m.z.x + m.x.z},
                             {m.z.x - m.x.z, m.x.y + m.y.x, 1 + 2 * m.y.y - t, m.y.z + m.z.y},
                             {m.x.y - m.y.x, m.z.x + m.x.z, m.y.z + m.z.y, 1 + 2 * m.z.z - t}};
  int best = 0;
  for (int i = 1; i < 4; i++)
    if (rows[i][i] > rows[best][best]) best = i;
  const double* q = rows[best];
  double s = (q[0] < 0 ? -1 : 1) / sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  return (Quat){s * q[0], s * q[1], s * q[2], s * q[3]};
}

Mat3 rotation_from_vector(Vec3 turn) {
  double half = norm(turn) / 2;
  Vec3 v = scale(normalize(turn), sin(half));
  return rotation_from_quat((Quat){cos(half), v.x, v.y, v.z});
}

double rotation_angle(Mat3 rotation) {
  Quat q = quat_from_rotation(rotation);
  return 2 * atan2(norm(vec3(q.x, q.y, q.z)), q.w);
}

Mat3 nearest_rotation(Mat3 m) {
  // Newton's iteration for the polar decomposition, scaled to unit determinant.
  for (int i = 0; i < 16; i++) {
    m = mat_scale(m, 1 / cbrt(determinant(m)));
    m = mat_scale(mat_add(m, cofactor(m)), 0.5);
  }
  return m;
}

// One Jacobi rotation, which clears a[p][q].
static void rotate_pair(double a[3][3], Vec3 axes[3], int p, int q) {
  if (a[p][q] == 0) return;
  double theta = (a[q][q] - a[p][p]) / (2 * a[p][q]);
  double t = (theta < 0 ? -1 : 1) / (fabs(theta) + sqrt(theta * theta + 1));
  double c = 1 / sqrt(t * t + 1), s = t * c;
  int r = 3 - p - q;
  double rp = c * a[r][p] - s * a[r][q], rq = s * a[r][p] + c * a[r][q];
  a[p][p] -= t * a[p][q];
  a[q][q] += t * a[p][q];
  a[p][q] = a[q][p] = 0;
  a[r][p] = a[p][r] = rp;
  a[r][q] = a[q][r] = rq;
  Vec3 first = add_scaled(scale(axes[p], c), axes[q], -s);
  axes[q] = add_scaled(scale(axes[p], s), axes[q], c);
  axes[p] = first;
}

Vec3 symmetric_eigen(Mat3 m, Mat3* vectors) {
  double a[3][3] = {{m.x.x, m.x.y, m.x.z}, {m.x.y, m.y.y, m.y.z}, {m.x.z, m.y.z, m.z.z}};
  Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  double negligible = 1e-15 * (fabs(m.x.x) + fabs(m.y.y) + fabs(m.z.z));
  for (int sweep = 0; sweep < 12; sweep++) {
    if (fabs(a[0][1]) + fabs(a[0][2]) + fabs(a[1][2]) <= negligible) break;
    rotate_pair(a, axes, 0, 1);
    rotate_pair(a, axes, 0, 2);
    rotate_pair(a, axes, 1, 2);
  }
  int high = 0;
  for (int i = 1; i < 3; i++)
    if (a[i][i] > a[high][high]) high = i;
  int middle = (high + 1) % 3, low = (high + 2) % 3;
  if (a[low][low] > a[middle][middle]) {
    middle = low;
    low = (high + 1) % 3;
  }
  *vectors = (Mat3){axes[high], axes[middle], cross(axes[high], axes[middle])};
  return vec3(a[high][high], a[middle][middle], a[low][low]);
}

Affine principal_frame(const Vec3* points, int count) {
  Affine frame = {0};
  Mat3 scatter = {0};
  for (int i = 0; i < count; i++) frame.offset = add(frame.offset, points[i]);
  frame.offset = scale(frame.offset, 1.0 / imax(count, 1));
  for (int i = 0; i < count; i++) {
    Vec3 d = sub(points[i], frame.offset);
    scatter = mat_add(scatter, outer(d, d));
  }
  symmetric_eigen(scatter, &frame.linear);
  return frame;
}

Affine affine_from_rows(const double* m) {
  if (!m) return affine_identity();
  return (Affine){{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}},
                  {m[3], m[7], m[11]}};
}

void affine_to_rows(Affine a, double m[16]) {
  for (int i = 0; i < 16; i++)
    m[i] = i < 12 ? component(i % 4 < 3 ? column(a.linear, i % 4) : a.offset, i / 4) : i == 15;
}
