#include "pipeline/refit_scenery.h"

#include <string.h>

#include "geometry/distance.h"
#include "geometry/mesh_samples.h"
#include "pipeline/host/hand_eye.h"
#include "solver/objective/visibility.h"

// The earlier frame is kept if its vertical is within this angle of the present one.
static const double kSameUp = 0.2 * M_PI / 180;
// Two pieces stand for one thing if their faces are parallel to this cosine, and if they come
// within this many times the noise of each other.
static const double kParallel = 0.95, kSameThing = 8;
// They have one face if none of its corners is farther than the first from the other's plane. The
// earlier piece then covers the present one if no corner is farther than the second from it.
static const double kSameFace = 1.5, kCovering = 4;
// A piece has gone if the views see this far through this share of its face [noise].
static const double kSeenThrough = 4, kGoneShare = 0.15;
// It has also gone if it holds this share of an object's points.
static const double kHeldShare = 0.02;
enum { FACE_SAMPLES = 200 };

// A flat piece in the model's frame.
typedef struct {
  Hull hull;
  Plane face;  // its top
} Flat;

static Flat flat_of(Arena* arena, const Scenery* piece, Affine map) {
  const Affine pose = compose(map, piece->pose);
  return (Flat){hull_transform(arena, piece->hulls, pose),
                plane_transform(pose, plane_through(piece->hulls->box.high, unit_axis(2)))};
}

static Vec3 foot_on(Plane plane, Vec3 p) {
  return add_scaled(p, plane.normal, -height_above(plane, p));
}

// How far the seen part of a piece's face lies from another's plane, at most.
static double offset_from(const Scenery* piece, Flat now, Plane other) {
  if (dot(now.face.normal, other.normal) < 0) return INFINITY;
  const Vec3* corners = piece->is_slab ? piece->points.points : now.hull.vertices;
  double offset = 0;
  for (int k = 0; k < (piece->is_slab ? piece->points.count : now.hull.vertex_count); k++)
    offset = greater(offset, fabs(height_above(other, foot_on(now.face, corners[k]))));
  return offset;
}

static bool is_same_thing(Flat a, Flat b, double noise) {
  return fabs(dot(a.face.normal, b.face.normal)) > kParallel &&
         convex_separation(convex_of(&a.hull), convex_of(&b.hull), kSameThing * noise).distance <=
             kSameThing * noise;
}

static bool covers(Flat earlier, Flat now, double noise) {
  for (int k = 0; k < now.hull.vertex_count; k++)
    if (hull_height(&earlier.hull, foot_on(earlier.face, now.hull.vertices[k])) > kCovering * noise)
      return false;
  return true;
}

static bool is_seen_through(Arena* arena, const Visibility* visibility, Flat flat) {
  const Mesh mesh = {flat.hull.vertices, flat.hull.vertex_count, flat.hull.faces,
                     flat.hull.face_count};
  const MeshSample* samples = mesh_samples(arena, &mesh, FACE_SAMPLES);
  int through = 0;
  for (int i = 0; i < FACE_SAMPLES; i++)
    through += is_seen_empty(visibility, foot_on(flat.face, mesh_sample_point(&mesh, samples[i])),
                             kSeenThrough);
  return through > kGoneShare * FACE_SAMPLES;
}

static void lay_on(Plane face, Flat now, Scenery* piece) {
  const Vec3 pivot = foot_on(now.face, piece->pose.offset);
  const Mat3 turn = rotation_from_vector(cross(now.face.normal, face.normal));
  piece->pose =
      compose((Affine){turn, sub(foot_on(face, pivot), mat_apply(turn, pivot))}, piece->pose);
}

typedef struct {
  Arena* arena;
  const Stored* stored;
  Observation* observation;
  Affine from_earlier;  // the earlier model's frame to the present one's
  Flat* flats;          // per earlier piece
  bool* is_gone;        // per earlier piece: the views see through it
  bool* is_matched;     // per earlier piece: a present one stands for the same thing
  bool has_same_face, has_changed;
} Merger;

// The earlier piece in the present frame, with the friction and the name of another.
static Scenery taken_over(const Merger* m, int e, const Scenery* like) {
  Scenery piece = m->stored->scenery.items[e];
  piece.pose = compose(m->from_earlier, piece.pose);
  piece.name = like->name;
  piece.friction = like->friction;
  return piece;
}

static void merge_piece(Merger* m, Scenery* piece) {
  const double noise = m->observation->noise;
  const Flat now = flat_of(m->arena, piece, affine_identity());
  int best = -1;
  double least = INFINITY;
  for (int e = 0; e < m->stored->scenery.count; e++) {
    if (!is_same_thing(m->flats[e], now, noise)) continue;
    const double offset = offset_from(piece, now, m->flats[e].face);
    if (best >= 0 && offset >= least) continue;
    best = e;
    least = offset;
  }
  if (best < 0) return;
  const bool was_seen = m->stored->scenery.items[best].kind == SCENERY_SLAB,
             is_seen = piece->kind == SCENERY_SLAB, is_same_face = least <= kSameFace * noise;
  const bool may_stand_in =
      m->stored->has_scenery_shapes && !piece->is_slab && !m->is_gone[best] && !m->is_matched[best];
  m->is_matched[best] = true;
  m->has_same_face |= least <= kSameThing * noise;
  m->has_changed |= was_seen && is_seen && isfinite(least) && least > kCovering * noise;
  if (may_stand_in && (is_same_face ? (was_seen || !is_seen) && covers(m->flats[best], now, noise)
                                    : was_seen && !is_seen)) {
    *piece = taken_over(m, best, piece);
  } else if (is_same_face) {
    lay_on(m->flats[best].face, now, piece);
  }
}

// ---- Pieces that are out of sight

static bool is_free_name(const Observation* observation, const char* name) {
  for (int s = 0; s < observation->scenery_count; s++)
    if (strcmp(observation->scenery[s].name, name) == 0) return false;
  for (int b = 0; b < observation->object_count; b++)
    if (strncmp(observation->objects[b].name, name, strlen(name)) == 0) return false;
  return true;
}

// Whether an object is now seen within the piece.
static bool holds_object(const Observation* observation, Flat flat) {
  for (const ObservedObject* object = observation->objects;
       object < observation->objects + observation->object_count; object++) {
    const Cloud* cloud = &object->cloud;
    int inside = 0;
    for (size_t i = 0; i < FACE_SAMPLES && cloud->count; i++) {
      const Vec3 p = cloud->points[i * (size_t)cloud->count / FACE_SAMPLES];
      inside += hull_contains(&flat.hull, transform(observation->world_to_model, p),
                              kSameFace * observation->noise);
    }
    if (inside > kHeldShare * FACE_SAMPLES) return true;
  }
  return false;
}

static void add_unmatched(const Merger* m) {
  Observation* observation = m->observation;
  for (int e = 0; e < m->stored->scenery.count; e++) {
    const Scenery* earlier = &m->stored->scenery.items[e];
    if (m->is_matched[e] || earlier->kind != SCENERY_SLAB || holds_object(observation, m->flats[e]))
      continue;
    const char* word = fabs(m->flats[e].face.normal.z) > kParallel ? "floor" : "wall";
    Scenery like = {earlier->name, .friction = observation->scenery->friction};
    for (int number = 0; !is_free_name(observation, like.name); number++)
      like.name = arena_format(m->arena, "scenery_%s%d", word, number);
    observation->scenery[observation->scenery_count++] = taken_over(m, e, &like);
  }
}

bool keep_earlier_scenery(Arena* arena, const Stored* stored, bool single_table,
                          Observation* observation) {
  const int count = stored->scenery.count;
  Scenery* scenery = NEW(arena, Scenery, observation->scenery_count + count);
  observation->scenery =
      memcpy(scenery, observation->scenery, (size_t)observation->scenery_count * sizeof *scenery);
  const Affine to_earlier =
      compose(stored->world_to_model, affine_inverse(observation->world_to_model));
  Merger m = {arena,
              stored,
              observation,
              affine_inverse(to_earlier),
              NEW(arena, Flat, count),
              NEW(arena, bool, count),
              NEW(arena, bool, count),
              .has_same_face = !count};
  const Visibility visibility = visibility_build(arena, observation);
  for (int e = 0; e < count; e++) {
    m.flats[e] = flat_of(arena, &stored->scenery.items[e], m.from_earlier);
    m.is_gone[e] = is_seen_through(arena, &visibility, m.flats[e]);
  }
  for (int s = 0; s < observation->scenery_count; s++)
    if (scenery[s].kind != SCENERY_HULLS) merge_piece(&m, &scenery[s]);
  for (int e = 0; e < count; e++)
    m.has_changed |=
        m.is_gone[e] && !m.is_matched[e] && stored->scenery.items[e].kind == SCENERY_SLAB;
  // Once any furniture has moved, its unseen faces may have gone with it.
  if (m.has_same_face && !m.has_changed && stored->has_scenery_shapes && !single_table)
    add_unmatched(&m);
  if (m.has_same_face && distance(to_earlier.linear.z, unit_axis(2)) < kSameUp)
    hand_eye_apply(arena, to_earlier, observation);
  return m.has_same_face;
}
