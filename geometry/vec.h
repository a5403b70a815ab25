// Vectors, matrices, affine maps, planes and boxes, all by value.
#ifndef ATREST_GEOMETRY_VEC_H_
#define ATREST_GEOMETRY_VEC_H_

#include <math.h>
#include <stdbool.h>

typedef struct {
  double x, y, z;
} Vec3;

/// By columns: the images of the x, y and z axes.
typedef struct {
  Vec3 x, y, z;
} Mat3;

/// p ↦ linear·p + offset. A pose is one whose linear part is a rotation.
typedef struct {
  Mat3 linear;
  Vec3 offset;
} Affine;

/// The points with normal·p + offset = 0.
typedef struct {
  Vec3 normal;
  double offset;
} Plane;

/// Aligned with the axes.
typedef struct {
  Vec3 low, high;
} Box;

typedef struct {
  double w, x, y, z;
} Quat;

// Unlike fmin and fmax, these compile to one instruction.
static inline double lesser(double a, double b) {
  return a < b ? a : b;
}
static inline double greater(double a, double b) {
  return a > b ? a : b;
}
static inline int imin(int a, int b) {
  return a < b ? a : b;
}
static inline int imax(int a, int b) {
  return a > b ? a : b;
}
static inline double clamp(double x, double low, double high) {
  return lesser(greater(x, low), high);
}
static inline double square(double x) {
  return x * x;
}
static inline double radians(double degrees) {
  return degrees * (M_PI / 180);
}

static inline Vec3 vec3(double x, double y, double z) {
  return (Vec3){x, y, z};
}
static inline Vec3 unit_axis(int axis) {
  return vec3(axis == 0, axis == 1, axis == 2);
}
static inline double component(Vec3 a, int axis) {
  return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}
static inline Vec3 add(Vec3 a, Vec3 b) {
  return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline Vec3 sub(Vec3 a, Vec3 b) {
  return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline Vec3 scale(Vec3 a, double s) {
  return vec3(a.x * s, a.y * s, a.z * s);
}
static inline Vec3 neg(Vec3 a) {
  return scale(a, -1);
}
static inline Vec3 add_scaled(Vec3 a, Vec3 b, double s) {
  return add(a, scale(b, s));
}
static inline Vec3 lerp(Vec3 a, Vec3 b, double t) {
  return add_scaled(a, sub(b, a), t);
}
static inline double dot(Vec3 a, Vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline Vec3 cross(Vec3 a, Vec3 b) {
  return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline double norm2(Vec3 a) {
  return dot(a, a);
}
static inline double norm(Vec3 a) {
  return sqrt(dot(a, a));
}
static inline double distance2(Vec3 a, Vec3 b) {
  return norm2(sub(a, b));
}
static inline double distance(Vec3 a, Vec3 b) {
  return norm(sub(a, b));
}

/// The z axis for a zero vector.
static inline Vec3 normalize(Vec3 a) {
  double length = norm(a);
  return length > 1e-150 ? scale(a, 1 / length) : vec3(0, 0, 1);
}

/// The part of `a` that is perpendicular to the unit vector `normal`.
static inline Vec3 reject(Vec3 a, Vec3 normal) {
  return add_scaled(a, normal, -dot(a, normal));
}

/// The sides of a box are numbered −x, −y, −z, +x, +y, +z.
static inline Vec3 side_normal(int side) {
  return scale(unit_axis(side % 3), side < 3 ? -1 : 1);
}
static inline int nearest_side(Vec3 a) {
  int axis = fabs(a.x) > greater(fabs(a.y), fabs(a.z)) ? 0 : fabs(a.y) > fabs(a.z) ? 1 : 2;
  return axis + 3 * (component(a, axis) > 0);
}

static inline Mat3 mat_identity(void) {
  return (Mat3){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
}
static inline Vec3 column(Mat3 m, int axis) {
  return axis == 0 ? m.x : axis == 1 ? m.y : m.z;
}
static inline Vec3 mat_apply(Mat3 m, Vec3 a) {
  return add_scaled(add_scaled(scale(m.x, a.x), m.y, a.y), m.z, a.z);
}
static inline Vec3 mat_apply_transposed(Mat3 m, Vec3 a) {
  return vec3(dot(m.x, a), dot(m.y, a), dot(m.z, a));
}
static inline Mat3 mat_mul(Mat3 a, Mat3 b) {
  return (Mat3){mat_apply(a, b.x), mat_apply(a, b.y), mat_apply(a, b.z)};
}
static inline Mat3 mat_add(Mat3 a, Mat3 b) {
  return (Mat3){add(a.x, b.x), add(a.y, b.y), add(a.z, b.z)};
}
static inline Mat3 mat_scale(Mat3 m, double s) {
  return (Mat3){scale(m.x, s), scale(m.y, s), scale(m.z, s)};
}
static inline Mat3 transpose(Mat3 m) {
  return (Mat3){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
/// a·bᵀ
static inline Mat3 outer(Vec3 a, Vec3 b) {
  return (Mat3){scale(a, b.x), scale(a, b.y), scale(a, b.z)};
}
/// The matrix of b ↦ a × b.
static inline Mat3 cross_matrix(Vec3 a) {
  return (Mat3){{0, a.z, -a.y}, {-a.z, 0, a.x}, {a.y, -a.x, 0}};
}
static inline double trace(Mat3 m) {
  return m.x.x + m.y.y + m.z.z;
}
static inline double determinant(Mat3 m) {
  return dot(m.x, cross(m.y, m.z));
}
/// The map of normals under `m`, up to length.
static inline Mat3 cofactor(Mat3 m) {
  return (Mat3){cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)};
}
static inline Mat3 mat_inverse(Mat3 m) {
  return mat_scale(transpose(cofactor(m)), 1 / determinant(m));
}

/// A rotation whose z column is the unit vector `normal`; the identity for the z axis.
static inline Mat3 frame_around(Vec3 normal) {
  Vec3 x = normalize(reject(fabs(normal.x) < 0.9 ? vec3(1, 0, 0) : vec3(0, 1, 0), normal));
  return (Mat3){x, cross(normal, x), normal};
}

/// The rotation about `turn` by its length, in radians.
Mat3 rotation_from_vector(Vec3 turn);
/// The angle of a rotation, in [0, π].
double rotation_angle(Mat3 rotation);
/// The rotation nearest to `m`, which has a positive determinant.
Mat3 nearest_rotation(Mat3 m);
Mat3 rotation_from_quat(Quat q);
Quat quat_from_rotation(Mat3 m);
/// Eigenvalues of a symmetric matrix, largest first, and its eigenvectors as a rotation's columns.
Vec3 symmetric_eigen(Mat3 m, Mat3* vectors);
/// The mean of the points, and their principal axes as a rotation's columns, the longest first.
Affine principal_frame(const Vec3* points, int count);

static inline Affine affine_identity(void) {
  return (Affine){mat_identity(), {0, 0, 0}};
}
static inline Vec3 transform(Affine a, Vec3 p) {
  return add(mat_apply(a.linear, p), a.offset);
}
/// `a` after `b`.
static inline Affine compose(Affine a, Affine b) {
  return (Affine){mat_mul(a.linear, b.linear), transform(a, b.offset)};
}
static inline Affine affine_inverse(Affine a) {
  Mat3 inverse = mat_inverse(a.linear);
  return (Affine){inverse, neg(mat_apply(inverse, a.offset))};
}

/// From and to a 4×4 matrix by rows, whose last row is 0 0 0 1. NULL is the identity.
Affine affine_from_rows(const double* m);
void affine_to_rows(Affine a, double m[16]);

static inline Plane plane_through(Vec3 point, Vec3 normal) {
  return (Plane){normal, -dot(normal, point)};
}
static inline Plane plane_flip(Plane plane) {
  return (Plane){neg(plane.normal), -plane.offset};
}
/// Signed distance, positive on the normal's side.
static inline double height_above(Plane plane, Vec3 p) {
  return dot(plane.normal, p) + plane.offset;
}
static inline Plane plane_transform(Affine pose, Plane plane) {
  Vec3 normal = mat_apply(pose.linear, plane.normal);
  return (Plane){normal, plane.offset - dot(normal, pose.offset)};
}

static inline Box box_empty(void) {
  return (Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}
static inline Box box_join(Box a, Box b) {
  return (Box){
      {lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y), lesser(a.low.z, b.low.z)},
      {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y), greater(a.high.z, b.high.z)}};
}
static inline Box box_include(Box box, Vec3 p) {
  return box_join(box, (Box){p, p});
}
static inline Box box_around(const Vec3* points, int count) {
  Box box = box_empty();
  for (int i = 0; i < count; i++) box = box_include(box, points[i]);
  return box;
}
static inline Box box_around_posed(const Vec3* points, int count, Affine pose) {
  Box box = box_empty();
  for (int i = 0; i < count; i++) box = box_include(box, transform(pose, points[i]));
  return box;
}
static inline Vec3 box_center(Box box) {
  return lerp(box.low, box.high, 0.5);
}
static inline double box_diagonal(Box box) {
  return distance(box.low, box.high);
}
/// Squared distance between two boxes; 0 if they overlap.
static inline double box_gap2(Box a, Box b) {
  return square(greater(0, greater(a.low.x - b.high.x, b.low.x - a.high.x))) +
         square(greater(0, greater(a.low.y - b.high.y, b.low.y - a.high.y))) +
         square(greater(0, greater(a.low.z - b.high.z, b.low.z - a.high.z)));
}
static inline double box_distance2(Box box, Vec3 p) {
  return box_gap2(box, (Box){p, p});
}

#endif  // ATREST_GEOMETRY_VEC_H_
