#include "pipeline/refit_frame.h"

#include "pipeline/host/hand_eye.h"

// The earlier frame is kept if its vertical is within this angle of the present one.
static const double kSameUp = 0.2 * M_PI / 180;
// A face is laid on an earlier one if no corner of it moves by more than this many times the noise.
// It is the same surface within the second.
static const double kSameFace = 0.75, kSameSurface = 4;

typedef struct {
  Plane plane;
  Vec3* corners;
  int count;
} Face;

// The top of a flat piece.
static Face face_of(Arena* arena, const Scenery* piece) {
  const Hull* hull = piece->hulls;
  const double top = hull->box.high.z;
  Face face = {plane_transform(piece->pose, plane_through(vec3(0, 0, top), unit_axis(2))),
               piece->points.points, piece->points.count};
  if (piece->is_slab) return face;
  face.corners = NEW(arena, Vec3, hull->vertex_count);
  for (face.count = 0; face.count < hull->vertex_count; face.count++) {
    const Vec3 p = hull->vertices[face.count];
    face.corners[face.count] = transform(piece->pose, vec3(p.x, p.y, top));
  }
  return face;
}

// Returns how far the nearest earlier face is, at the worst corner.
static double lay_on_earlier_face(Arena* arena, const Stored* stored, Affine to_model, double noise,
                                  Scenery* piece) {
  const Face face = face_of(arena, piece);
  Plane nearest = face.plane;
  double least = INFINITY;
  for (int i = 0; i < stored->faces.count; i++) {
    const Plane plane = plane_transform(to_model, stored->faces.items[i]);
    double off = dot(plane.normal, face.plane.normal) > 0 ? 0 : INFINITY;
    for (int k = 0; k < face.count; k++)
      off = greater(off, fabs(height_above(plane, face.corners[k])));
    if (off < least) nearest = plane;
    least = lesser(least, off);
  }
  if (least > kSameFace * noise) return least;
  const Vec3 pivot = add_scaled(piece->pose.offset, face.plane.normal,
                                -height_above(face.plane, piece->pose.offset));
  const Vec3 target = add_scaled(pivot, nearest.normal, -height_above(nearest, pivot));
  const Mat3 turn = rotation_from_vector(cross(face.plane.normal, nearest.normal));
  piece->pose = compose((Affine){turn, sub(target, mat_apply(turn, pivot))}, piece->pose);
  return least;
}

bool keep_earlier_frame(Arena* arena, const Stored* stored, Observation* observation) {
  observation->scenery = COPY(arena, Scenery, observation->scenery, observation->scenery_count);
  const Affine to_earlier =
      compose(stored->world_to_model, affine_inverse(observation->world_to_model));
  const Affine from_earlier = affine_inverse(to_earlier);
  bool is_same_world = !stored->faces.count;
  for (int s = 0; s < observation->scenery_count; s++) {
    Scenery* piece = &observation->scenery[s];
    if (piece->kind == SCENERY_HULLS) continue;
    is_same_world |= lay_on_earlier_face(arena, stored, from_earlier, observation->noise, piece) <
                     kSameSurface * observation->noise;
  }
  if (is_same_world && distance(to_earlier.linear.z, unit_axis(2)) < kSameUp)
    hand_eye_apply(arena, to_earlier, observation);
  return is_same_world;
}
