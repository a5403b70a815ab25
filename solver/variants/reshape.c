// Each vertex alone may make its move, but the faces between them may still cut off seen surface or
// cross empty space. So each hull is tested, and the moves that are to blame are shortened.
#include "solver/variants/reshape.h"

#include "geometry/random.h"
#include "solver/completion/bridges.h"

Field field_draw(Random* random) {
  Field field = {.constant = random_normal(random)};
  for (int k = 0; k < FIELD_WAVES; k++) {
    field.waves[k] = scale(random_direction(random), kWaveNumber);
    field.phases[k] = random_uniform(random, 0, 2 * M_PI);
  }
  return field;
}

// Between 0 and 1. The constant and the waves each have a variance of 1.
static double field_at(const Field* field, Vec3 place) {
  double sum = field->constant;
  for (int k = 0; k < FIELD_WAVES; k++)
    sum += sqrt(2.0 / FIELD_WAVES) * sin(dot(field->waves[k], place) + field->phases[k]);
  return (1 + erf(kFieldContrast * sum / 2)) / 2;
}

// One hull while it is changed.
typedef struct {
  const Shape* shape;
  int index;
  Handles handles;
  Vec3* moves;      // per handle
  bool* is_blamed;  // per handle
} Attempt;

// `level` runs from the longest move in, at 0, to the longest move out, at 1.
static Vec3 move_at(const Handle* handle, double level, bool is_vertex) {
  const double in = norm(handle->inward), out = norm(handle->outward);
  const double length = level * (in + out) - in;
  if (length > 0) return scale(handle->outward, length / out);
  return length < 0 && is_vertex ? scale(handle->inward, -length / in) : vec3(0, 0, 0);
}

static bool blame(const Attempt* attempt, int handle) {
  if (norm2(attempt->moves[handle]) == 0) return false;
  return attempt->is_blamed[handle] = true;
}

// The result's `sources` index the handles.
static bool build(Arena* arena, const Attempt* attempt, Hull* hull) {
  const int vertex_count = attempt->shape->hulls[attempt->index].vertex_count;
  Vec3* points = NEW(arena, Vec3, attempt->handles.count);
  int *sources = NEW(arena, int, attempt->handles.count), count = 0;
  for (int i = 0; i < attempt->handles.count; i++) {
    if (i >= vertex_count && norm2(attempt->moves[i]) == 0) continue;
    sources[count] = i;
    points[count++] = add(attempt->handles.items[i].point, attempt->moves[i]);
  }
  if (!hull_build(arena, points, count, hull)) return false;
  for (int v = 0; v < hull->vertex_count; v++) hull->sources[v] = sources[hull->sources[v]];
  return true;
}

// Returns whether the hull has left any seen sample.
static bool blame_uncovered(const Attempt* attempt, const Hull* hull) {
  const Shape* shape = attempt->shape;
  const SurfaceSamples samples = shape->samples[attempt->index];
  bool any = false;
  for (const SurfaceSample* at = samples.items; at < samples.items + samples.count; at++) {
    const int* corners = shape->hulls[attempt->index].faces[at->face].v;
    double moved = 0;
    for (int k = 0; k < 3; k++) moved += norm2(attempt->moves[corners[k]]);
    if (!at->is_seen || moved == 0 ||
        hull_contains(hull, at->point, -2 * kSeenSlack * shape->units.detail))
      continue;
    for (int k = 0; k < 3; k++) any |= blame(attempt, corners[k]);
  }
  return any;
}

// Searches a grid on the face, edges included. `weights` receives the place of what it finds.
static bool find_stray(const Shape* shape, const Hull* hull, Triangle face, Vec3* weights) {
  double longest = 0;
  for (int k = 0; k < 3; k++) {
    longest =
        greater(longest, distance(hull->vertices[face.v[k]], hull->vertices[face.v[(k + 1) % 3]]));
  }
  const double spacing =
      greater(kSampleSpacing * shape->units.detail, 2 * shape->radius / sqrt((double)kMostSamples));
  const int steps = (int)ceil(longest / spacing);
  for (int i = 0; i <= steps; i++) {
    for (int j = 0; i + j <= steps; j++) {
      *weights = scale(vec3(i, j, steps - i - j), 1.0 / steps);
      if (shape_point_strays(shape, triangle_point(hull->vertices, face, *weights))) return true;
    }
  }
  return false;
}

// Returns whether any face strays. The blame is on the corner that moves that place most.
static bool blame_strays(const Attempt* attempt, const Hull* hull) {
  bool any = false;
  for (const Triangle* face = hull->faces; face < hull->faces + hull->face_count; face++) {
    double moved[3];
    for (int k = 0; k < 3; k++) moved[k] = norm(attempt->moves[hull->sources[face->v[k]]]);
    Vec3 weights;
    if (moved[0] + moved[1] + moved[2] == 0 || !find_stray(attempt->shape, hull, *face, &weights))
      continue;
    int most = 0;
    for (int k = 1; k < 3; k++)
      if (moved[k] * component(weights, k) > moved[most] * component(weights, most)) most = k;
    any |= blame(attempt, hull->sources[face->v[most]]);
  }
  return any;
}

// Shortens the moves until the hull passes, and after `shortenings` rounds drops those that still
// fail. False if none is left, or the hull has no volume.
static bool repair_hull(Arena* arena, const Attempt* attempt, int shortenings, Hull* hull) {
  for (int round = 0;; round++) {
    double moved = 0;
    for (int i = 0; i < attempt->handles.count; i++) moved += norm2(attempt->moves[i]);
    const Arena mark = *arena;
    if (moved == 0 || !build(arena, attempt, hull)) return false;
    const bool uncovers = blame_uncovered(attempt, hull);
    if (!blame_strays(attempt, hull) && !uncovers) return true;
    arena_rewind(arena, mark);
    for (int i = 0; i < attempt->handles.count; i++) {
      if (attempt->is_blamed[i])
        attempt->moves[i] = scale(attempt->moves[i], round < shortenings ? kShortened : 0);
      attempt->is_blamed[i] = false;
    }
  }
}

static Attempt start_attempt(Arena* arena, const Shape* shape, int h, Handles handles) {
  return (Attempt){shape, h, handles, NEW(arena, Vec3, handles.count),
                   NEW(arena, bool, handles.count)};
}

void leeway_trim(Arena* scratch, const Shape* shape, Handles* leeway) {
  for (int h = 0; h < shape->hull_count; h++) {
    Handle* handles = leeway[h].items;
    for (int is_outward = 0; is_outward < 2; is_outward++) {
      const Attempt attempt = start_attempt(scratch, shape, h, leeway[h]);
      const int count = is_outward ? leeway[h].count : shape->hulls[h].vertex_count;
      for (int i = 0; i < count; i++)
        attempt.moves[i] = is_outward ? handles[i].outward : handles[i].inward;
      (void)repair_hull(scratch, &attempt, kFirstShortenings, &(Hull){0});
      for (int i = 0; i < count; i++)
        *(is_outward ? &handles[i].outward : &handles[i].inward) = attempt.moves[i];
    }
  }
}

static bool is_torn(Arena* arena, const Shape* shape, const Hull* hulls) {
  return hulls_are_torn(arena, (Hulls){(Hull*)hulls, shape->hull_count, 0},
                        kJoinedGap * shape->units.detail);
}

Reshaped reshape(Arena* arena, const Shape* shape, const Handles* leeway, const Field* field,
                 double share, double slide_share) {
  Reshaped result = {.hulls = COPY(arena, Hull, shape->hulls, shape->hull_count)};
  bool has_changed = false;
  for (int h = 0; h < shape->hull_count; h++) {
    const Handles handles = leeway[h];
    const Attempt attempt = start_attempt(arena, shape, h, handles);
    for (int i = 0; i < handles.count; i++) {
      const Handle* handle = &handles.items[i];
      const double level =
          field_at(field, scale(sub(handle->point, shape->center), 1 / shape->radius));
      attempt.moves[i] = scale(move_at(handle, level, i < shape->hulls[h].vertex_count),
                               handle->contact < 0 ? share : share * slide_share);
    }
    Hull hull;
    if (!repair_hull(arena, &attempt, kDrawShortenings, &hull)) continue;
    result.hulls[h] = hull;
    has_changed = true;
    for (int i = 0; i < handles.count; i++) {
      if (handles.items[i].contact >= 0)
        PUSH(arena, result.slides, (Slide){handles.items[i].contact, attempt.moves[i]});
    }
  }
  if (!has_changed || (is_torn(arena, shape, result.hulls) && !is_torn(arena, shape, shape->hulls)))
    return (Reshaped){0};
  return result;
}
