#include "solver/variants/leeway.h"

#include "geometry/distance.h"
#include "geometry/kdtree.h"
#include "geometry/union.h"
#include "solver/variants/tuning.h"

// A point depends on a corner of its face if it has more than this weight there.
static const double kLeastWeight = 1e-3;
// Near the outline, a move along the normal comes into view at once. So it is also tried with these
// multiples of the line of sight added.
static const double kSightBends[] = {0, 1, 3};

typedef enum { FACE_BURIED, FACE_HIDDEN, FACE_SEEN } FaceKind;

// One hull while its handles are found.
typedef struct {
  Arena* scratch;
  const Shape* shape;
  Surroundings around;
  const KdTree* seen;  // the seen samples of the whole shape
  int index;
  const Hull* hull;
  Vec3 thin_axis;
  FaceKind* kinds;  // per face
  bool* is_pinned;  // per vertex: it stays, since a contact or another hull depends on it
  int* contacts;    // per vertex, as in Handle
  Walls walls;
} Survey;

// A face with any seen sample becomes a wall, so that nothing covers it.
static void classify_faces(Survey* survey) {
  const SurfaceSamples samples = survey->shape->samples[survey->index];
  for (const SurfaceSample* at = samples.items; at < samples.items + samples.count; at++) {
    if (survey->kinds[at->face] == FACE_SEEN) continue;
    survey->kinds[at->face] = at->is_seen ? FACE_SEEN : FACE_HIDDEN;
    if (!at->is_seen) continue;
    PUSH(survey->scratch, survey->walls,
         (Wall){survey->hull->planes[at->face], kSeenSlack * survey->shape->units.detail});
  }
}

// Writes the vertices that the point of the hull's surface nearest to `p` depends on, and returns
// their number.
static int corners_under(const Hull* hull, Vec3 p, int corners[3]) {
  SurfacePoint found;
  int count = 0;
  if (!union_nearest(hull, 1, p, NULL, 0, INFINITY, &found)) return 0;
  for (int k = 0; k < 3; k++) {
    if (component(found.weights, k) > kLeastWeight) corners[count++] = hull->faces[found.face].v[k];
  }
  return count;
}

// A vertex that stands on scenery alone may slide along it. All other contacts stay where they are.
static void pin_contacts(Survey* survey, int b) {
  const Estimate* estimate = survey->shape->estimate;
  const Affine to_body = affine_inverse(estimate->bodies[b].pose);
  for (int c = 0; c < estimate->contact_count; c++) {
    const Contact* contact = &estimate->contacts[c];
    const int side = contact->body[1] == b;
    if (contact->body[side] != b || contact->hull[side] != survey->index) continue;
    int corners[3];
    const int count =
        corners_under(survey->hull, transform(to_body, contact->point[side]), corners);
    if (count == 1 && is_scenery(estimate, contact->body[0]) && survey->contacts[corners[0]] < 0) {
      survey->contacts[corners[0]] = c;
      continue;
    }
    for (int k = 0; k < count; k++) survey->is_pinned[corners[k]] = true;
  }
}

static void pin_seams(Survey* survey) {
  const Hull *own = survey->hull, *hulls = survey->shape->hulls;
  const double depth = -kJoinedGap * survey->shape->units.detail;
  for (const Hull* other = hulls; other < hulls + survey->shape->hull_count; other++) {
    if (other == own) continue;
    for (int v = 0; v < own->vertex_count; v++)
      survey->is_pinned[v] |= hull_contains(other, own->vertices[v], depth);
    for (int v = 0; v < other->vertex_count; v++) {
      if (!hull_contains(own, other->vertices[v], depth)) continue;
      int corners[3];
      for (int k = corners_under(own, other->vertices[v], corners) - 1; k >= 0; k--)
        survey->is_pinned[corners[k]] = true;
    }
  }
}

static bool has_corner(Triangle face, int vertex) {
  return face.v[0] == vertex || face.v[1] == vertex || face.v[2] == vertex;
}

// The mean normal of the hidden faces at a vertex; zero if it has none.
static Vec3 hidden_normal(const Survey* survey, int vertex) {
  const Hull* hull = survey->hull;
  Vec3 sum = {0};
  for (int f = 0; f < hull->face_count; f++) {
    if (survey->kinds[f] != FACE_HIDDEN || !has_corner(hull->faces[f], vertex)) continue;
    sum = add_scaled(sum, hull->planes[f].normal,
                     norm(triangle_cross(hull->vertices, hull->faces[f])));
  }
  return norm2(sum) > 0 ? normalize(sum) : sum;
}

// The part of a move that stays hidden.
static Vec3 keep_hidden(const Shape* shape, Vec3 start, Vec3 move) {
  const int steps = (int)ceil(norm(move) / shape->units.detail);
  for (int step = 0; step < steps; step++) {
    if (shape_point_is_exposed(shape, add_scaled(start, move, (step + 1.0) / steps)))
      return scale(move, (double)step / steps);
  }
  return move;
}

// About the least width of the hull as it is seen along `normal`.
static double width_across(const Survey* survey, Vec3 normal) {
  const Convex hull = convex_of(survey->hull);
  const Vec3 aside = reject(survey->thin_axis, normal);
  const Vec3 first = norm2(aside) > kLeastWeight ? normalize(aside) : frame_around(normal).x;
  return -greater(gap_along(hull, hull, first), gap_along(hull, hull, cross(first, normal)));
}

// Of a few moves from a point, the one that gets farthest along its normal. None is longer than
// the hull is wide there, or a thin edge would grow into a fin.
static Vec3 move_out(const Survey* survey, Walls walls, Vec3 point, Vec3 normal) {
  const Shape* shape = survey->shape;
  const double length = lesser(shape->reach, width_across(survey, normal));
  const Affine pose = shape->estimate->bodies[shape->members.items[0]].pose;
  const Vec3 eye = transform(affine_inverse(pose), shape->visibility->views[0].camera.pose.offset);
  const Vec3 sight = normalize(sub(point, eye));
  Vec3 best = {0};
  for (size_t i = 0; i < sizeof kSightBends / sizeof *kSightBends; i++) {
    const Vec3 wish = scale(normalize(add_scaled(normal, sight, kSightBends[i])), length);
    const Vec3 move = keep_hidden(shape, point, walls_limit_move(walls, point, wish));
    if (dot(move, normal) > dot(best, normal)) best = move;
  }
  return best;
}

static Vec3 move_in(const Survey* survey, Walls walls, Vec3 point, Vec3 normal) {
  const Hull* hull = survey->hull;
  const double length = survey->shape->reach;
  const Vec3 move = walls_limit_move(walls, point, scale(normal, -length));
  const Vec3 deepest = hull->vertices[farthest_along(hull->vertices, hull->vertex_count, move)];
  if (norm(move) < survey->shape->units.clearance) return vec3(0, 0, 0);
  double most = kInwardOfDepth * dot(sub(deepest, point), normalize(move));
  Neighbor seen;
  if (kdtree_nearest(survey->seen, point, length / kInwardOfSeen, 1, &seen))
    most = lesser(most, kInwardOfSeen * sqrt(seen.distance2));
  return scale(move, lesser(1, most / norm(move)));
}

// The hull's walls, and those that keep a vertex in its seen faces and level with its contact.
static Walls walls_of_vertex(const Survey* survey, int vertex, Vec3 level) {
  const Units units = survey->shape->units;
  Walls walls = survey->walls;
  walls.capacity = 0;  // so that additions go to a copy
  for (int f = 0; f < survey->hull->face_count; f++) {
    if (survey->kinds[f] != FACE_SEEN || !has_corner(survey->hull->faces[f], vertex)) continue;
    PUSH(survey->scratch, walls,
         (Wall){plane_flip(survey->hull->planes[f]), kSeenSlack * units.detail});
  }
  for (int side = -1; side <= 1 && norm2(level) > 0; side += 2) {
    PUSH(survey->scratch, walls,
         (Wall){plane_through(survey->hull->vertices[vertex], scale(level, side)),
                kWallSlack * units.clearance});
  }
  return walls;
}

// A contact slides only as far as the scenery under it is flat.
static Vec3 slide_on_scenery(const Survey* survey, const Contact* contact, Vec3 move) {
  const Mat3 turn = survey->shape->estimate->bodies[contact->body[1]].pose.linear;
  const Vec3 end = add(contact->point[0], mat_apply(turn, move));
  const double height = hull_height(&survey->around.hulls[contact->body[0]][contact->hull[0]], end);
  return fabs(height) < 2 * kWallSlack * survey->shape->units.clearance ? move : vec3(0, 0, 0);
}

static Handle vertex_handle(const Survey* survey, int vertex) {
  const Estimate* estimate = survey->shape->estimate;
  Handle handle = {.point = survey->hull->vertices[vertex], .contact = -1};
  const Vec3 normal = hidden_normal(survey, vertex);
  if (survey->is_pinned[vertex] || norm2(normal) == 0) return handle;
  handle.contact = survey->contacts[vertex];
  const Contact* contact = handle.contact < 0 ? NULL : &estimate->contacts[handle.contact];
  const Vec3 level = contact ? mat_apply_transposed(estimate->bodies[contact->body[1]].pose.linear,
                                                    contact->normal)
                             : vec3(0, 0, 0);
  const Walls walls = walls_of_vertex(survey, vertex, level);
  handle.outward = move_out(survey, walls, handle.point, normal);
  handle.inward = move_in(survey, walls, handle.point, normal);
  if (!contact) return handle;
  handle.outward = slide_on_scenery(survey, contact, handle.outward);
  handle.inward = slide_on_scenery(survey, contact, handle.inward);
  return handle;
}

// A point that may become a vertex, and how far it can get along its normal.
typedef struct {
  Handle handle;
  double gain;
} Candidate;

typedef LIST(Candidate) Candidates;

static void add_candidate(const Survey* survey, Vec3 point, Vec3 normal, Vec3 inward,
                          Candidates* candidates) {
  const Vec3 outward = move_out(survey, survey->walls, point, normal);
  if (dot(outward, normal) < survey->shape->units.detail) return;
  PUSH(survey->scratch, *candidates,
       (Candidate){{point, outward, inward, -1}, dot(outward, normal)});
}

// The pinned vertices, and samples of the hidden faces. A sample goes in as its face's corners do.
static Candidates list_candidates(const Survey* survey, const Handle* vertices) {
  const Hull* hull = survey->hull;
  Candidates candidates = {0};
  for (int v = 0; v < hull->vertex_count; v++) {
    const Vec3 normal = hidden_normal(survey, v);
    if (survey->is_pinned[v] && norm2(normal) > 0)
      add_candidate(survey, hull->vertices[v], normal, vec3(0, 0, 0), &candidates);
  }
  const SurfaceSamples samples = survey->shape->samples[survey->index];
  for (int i = 0; i < samples.count; i += 1 + samples.count / (2 * kAddedCandidates)) {
    const SurfaceSample* at = &samples.items[i];
    if (survey->kinds[at->face] != FACE_HIDDEN) continue;
    Vec3 inward = {0};
    for (int k = 0; k < 3; k++)
      inward = add_scaled(inward, vertices[hull->faces[at->face].v[k]].inward, 1.0 / 3);
    add_candidate(survey, at->point, hull->planes[at->face].normal, inward, &candidates);
  }
  return candidates;
}

// Adds the candidates that get farthest, each some way from those before it.
static void add_handles(Arena* arena, const Survey* survey, Handles* handles) {
  const Hull* hull = survey->hull;
  const Candidates candidates = list_candidates(survey, handles->items);
  const double spacing2 = square(kAddedSpacing * box_diagonal(hull->box));
  const int most = imin(hull->vertex_count + kMostAddedVertices, kMostHullVertices);
  Candidate* const end = candidates.items + candidates.count;
  while (candidates.count > 0 && handles->count < most) {
    const Candidate* best = candidates.items;
    for (const Candidate* at = best; at < end; at++)
      if (at->gain > best->gain) best = at;
    if (best->gain == 0) return;
    PUSH(arena, *handles, best->handle);
    for (Candidate* at = candidates.items; at < end; at++)
      if (distance2(at->handle.point, best->handle.point) < spacing2) at->gain = 0;
  }
}

static KdTree seen_samples(Arena* arena, const Shape* shape) {
  LIST(Vec3) points = {0};
  for (const SurfaceSamples* of = shape->samples; of < shape->samples + shape->hull_count; of++) {
    for (int i = 0; i < of->count; i++)
      if (of->items[i].is_seen) PUSH(arena, points, of->items[i].point);
  }
  return kdtree_build(arena, points.items, points.count);
}

Handles* leeway_find(Arena* arena, Arena* scratch, const Shape* shape, Surroundings around) {
  Handles* handles = NEW(arena, Handles, shape->hull_count);
  const KdTree seen = seen_samples(scratch, shape);
  for (int h = 0; h < shape->hull_count; h++) {
    const Hull* hull = &shape->hulls[h];
    Survey survey = {.scratch = scratch,
                     .shape = shape,
                     .around = around,
                     .seen = &seen,
                     .index = h,
                     .hull = hull,
                     .thin_axis = principal_frame(hull->vertices, hull->vertex_count).linear.z,
                     .kinds = NEW(scratch, FaceKind, hull->face_count),
                     .is_pinned = NEW(scratch, bool, hull->vertex_count),
                     .contacts = NEW(scratch, int, hull->vertex_count)};
    for (int v = 0; v < hull->vertex_count; v++) survey.contacts[v] = -1;
    classify_faces(&survey);
    walls_add_neighbors(scratch, shape, h, around, &survey.walls);
    for (int m = 0; m < shape->members.count; m++) pin_contacts(&survey, shape->members.items[m]);
    pin_seams(&survey);
    for (int v = 0; v < hull->vertex_count; v++) PUSH(arena, handles[h], vertex_handle(&survey, v));
    add_handles(arena, &survey, &handles[h]);
  }
  return handles;
}
