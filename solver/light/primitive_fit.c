// Each kind starts from the hull's smallest enclosing box, a round one along each of its axes.
// Gauss-Newton steps then minimise the squared distances of samples of the hull's surface.
#include "solver/light/primitive_fit.h"

#include "geometry/mesh_samples.h"
#include "solver/light/tuning.h"
#include "solver/linear/dense.h"

enum { SAMPLES = 300, STEPS = 8, UNKNOWNS = 9 };

// Keeps an unknown that the samples do not fix, such as a turn about a round axis, at zero.
static const double kDamping = 1e-3;

typedef struct {
  const Hull* hull;
  Vec3 samples[SAMPLES];
  double radius;
} Target;

static Primitive box_in(const Hull* hull, Mat3 axes) {
  const Box box =
      box_around_posed(hull->vertices, hull->vertex_count, (Affine){transpose(axes), {0, 0, 0}});
  return (Primitive){
      PRIMITIVE_BOX, {axes, mat_apply(axes, box_center(box))}, scale(sub(box.high, box.low), 0.5)};
}

// Among those that lie along a face and one of its edges, or along the principal axes.
static Primitive smallest_box(const Hull* hull) {
  Primitive best =
      box_in(hull, nearest_rotation(principal_frame(hull->vertices, hull->vertex_count).linear));
  for (int corner = 0; corner < 3 * hull->face_count; corner++) {
    const int* v = hull->faces[corner / 3].v;
    const Vec3 z = hull->planes[corner / 3].normal,
               x = normalize(reject(
                   sub(hull->vertices[v[corner % 3]], hull->vertices[v[(corner + 1) % 3]]), z));
    const Primitive box = box_in(hull, (Mat3){x, cross(z, x), z});
    const Vec3 a = box.half_size, b = best.half_size;
    if (a.x * a.y * a.z < b.x * b.y * b.z) best = box;
  }
  return best;
}

static Primitive round_start(Primitive box, PrimitiveKind kind, int axis) {
  const int x = (axis + 1) % 3, y = (axis + 2) % 3;
  const Mat3 axes = box.frame.linear;
  const double radius = (component(box.half_size, x) + component(box.half_size, y)) / 2,
               half = component(box.half_size, axis);
  return (Primitive){kind,
                     {{column(axes, x), column(axes, y), column(axes, axis)}, box.frame.offset},
                     {radius, radius,
                      kind == PRIMITIVE_CYLINDER  ? half
                      : kind == PRIMITIVE_CAPSULE ? greater(half - radius, 0)
                                                  : 0}};
}

// How the height of a point with this `normal`, in the primitive's frame, falls with each size. A
// round primitive has its radius in x alone.
static Vec3 size_slopes(PrimitiveKind kind, Vec3 normal) {
  if (kind == PRIMITIVE_BOX) return vec3(fabs(normal.x), fabs(normal.y), fabs(normal.z));
  return vec3(kind == PRIMITIVE_CYLINDER ? hypot(normal.x, normal.y) : 1, 0,
              kind == PRIMITIVE_SPHERE ? 0 : fabs(normal.z));
}

// The unknowns are its shift, its turn times the target's radius, and the growth of its sizes.
static void improve(Arena* scratch, const Target* target, Primitive* primitive) {
  Dense system = dense_create(scratch, UNKNOWNS);
  Affine* frame = &primitive->frame;
  for (const Vec3* p = target->samples; p < target->samples + SAMPLES; p++) {
    Vec3 normal;
    const double height = primitive_height(primitive, *p, &normal);
    const Vec3 slopes[3] = {
        normal, scale(cross(sub(*p, frame->offset), normal), 1 / target->radius),
        size_slopes(primitive->kind, mat_apply_transposed(frame->linear, normal))};
    double row[UNKNOWNS];
    for (int k = 0; k < UNKNOWNS; k++) row[k] = -component(slopes[k / 3], k % 3);
    dense_add_row(&system, row, height, 1.0 / SAMPLES);
  }
  for (int k = 0; k < UNKNOWNS; k++) dense_add_prior(&system, k, 0, kDamping);
  if (!dense_solve(&system)) return;
  const double* x = system.vector;
  frame->offset = add(frame->offset, vec3(x[0], x[1], x[2]));
  frame->linear = mat_mul(rotation_from_vector(scale(vec3(x[3], x[4], x[5]), 1 / target->radius)),
                          frame->linear);
  Vec3* half = &primitive->half_size;
  *half = add(*half, vec3(x[6], primitive->kind == PRIMITIVE_BOX ? x[7] : x[6], x[8]));
  half->z = greater(half->z, 0);
}

static double rms_distance(const Target* target, const Primitive* primitive) {
  double sum = 0;
  for (int i = 0; i < SAMPLES; i++)
    sum += square(primitive_height(primitive, target->samples[i], NULL));
  return sqrt(sum / SAMPLES);
}

// The farthest that either solid stands out of the other.
static double largest_distance(const Hull* hull, const Primitive* primitive) {
  double largest = 0;
  for (int i = 0; i < hull->vertex_count; i++)
    largest = greater(largest, primitive_height(primitive, hull->vertices[i], NULL));
  for (const Plane* face = hull->planes; face < hull->planes + hull->face_count; face++)
    largest = greater(largest, height_above(*face, primitive_farthest(primitive, face->normal)));
  return largest;
}

static double thickness_of(Primitive box) {
  return 2 * lesser(box.half_size.x, lesser(box.half_size.y, box.half_size.z));
}

bool primitive_fit(Arena* arena, const Hull* hull, double tolerance, Hull* fitted) {
  // From the cheapest to simulate to the dearest.
  static const PrimitiveKind kKinds[] = {PRIMITIVE_SPHERE, PRIMITIVE_BOX, PRIMITIVE_CAPSULE,
                                         PRIMITIVE_CYLINDER};
  const Arena mark = *arena;
  const Mesh mesh = {hull->vertices, hull->vertex_count, hull->faces, hull->face_count};
  const MeshSample* samples = mesh_samples(arena, &mesh, SAMPLES);
  const Primitive box = smallest_box(hull);
  Target target = {hull, .radius = norm(box.half_size)};
  for (int i = 0; i < SAMPLES; i++) target.samples[i] = mesh_sample_point(&mesh, samples[i]);

  tolerance = lesser(tolerance, kThicknessShare * thickness_of(box));
  Primitive best = {PRIMITIVE_NONE};
  double least = kPrimitiveRms * tolerance;
  for (size_t k = 0; k < sizeof kKinds / sizeof *kKinds; k++) {
    const bool has_axis = kKinds[k] == PRIMITIVE_CAPSULE || kKinds[k] == PRIMITIVE_CYLINDER;
    for (int axis = 0; axis < (has_axis ? 3 : 1); axis++) {
      Primitive tried = kKinds[k] == PRIMITIVE_BOX ? box : round_start(box, kKinds[k], axis);
      for (int step = 0; step < STEPS; step++) improve(arena, &target, &tried);
      const double error = rms_distance(&target, &tried);
      if (!(error < least && largest_distance(hull, &tried) < kPrimitiveReach * tolerance))
        continue;
      least = kSimplerShare * error;
      best = tried;
    }
  }
  arena_rewind(arena, mark);
  // The widest faces of a sphere's hull are at its poles, so it stands best upright.
  if (best.kind == PRIMITIVE_SPHERE) best.frame.linear = mat_identity();
  return best.kind != PRIMITIVE_NONE && hull_of_primitive(arena, &best, fitted);
}
