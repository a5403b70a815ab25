#include "solver/tracking/memory.h"

#include <string.h>

#include "core/parallel.h"
#include "core/random.h"
#include "solver/tracking/tuning.h"

static Cloud thinned(Arena* arena, const Cloud* cloud) {
  if (cloud->count <= THINNED_PIXELS) return *cloud;
  Cloud few = {NEW(arena, Vec3, THINNED_PIXELS),
               cloud->views ? NEW(arena, int, THINNED_PIXELS) : NULL, THINNED_PIXELS};
  Random random = {1};  // a fixed stride through an image's rows would draw stripes
  for (int i = 0; i < few.count; i++) {
    const int pixel = (int)((i + random_uniform(&random, 0, 1)) * cloud->count / few.count);
    few.points[i] = cloud->points[pixel];
    if (few.views) few.views[i] = cloud->views[pixel];
  }
  return few;
}

// From the view with colour that looks at the point most nearly as its own camera did.
static const uint8_t* color_at(const Observation* observation, const Visibility* visibility,
                               const SeenPoint* seen) {
  const uint8_t* color = NULL;
  double nearest = -INFINITY;
  for (int v = 0; v < observation->view_count; v++) {
    const Camera* camera = &visibility->views[v].camera;
    const double alike = dot(seen->toward, normalize(sub(camera->pose.offset, seen->position)));
    if (!observation->views[v].color || alike <= nearest) continue;
    const Vec3 image = camera_project(camera, seen->position);
    nearest = alike;
    color = observation->views[v].color +
            3 * (lround(clamp(image.y, 0, camera->height - 1)) * camera->width +
                 lround(clamp(image.x, 0, camera->width - 1)));
  }
  return color;
}

Memory memory_of_views(Arena* arena, Arena* scratch, const Observation* observation,
                       const Visibility* visibility, int object) {
  const Cloud cloud = thinned(scratch, &observation->objects[object].cloud);
  Memory memory = {seen_points(arena, scratch, &cloud, visibility, observation->world_to_model),
                   NULL};
  for (int i = 0; i < memory.points.count; i++) {
    const uint8_t* color = color_at(observation, visibility, &memory.points.items[i]);
    if (!color) break;
    if (!memory.rgb) memory.rgb = NEW(arena, uint8_t, 3 * memory.points.count);
    memcpy(memory.rgb + 3 * (size_t)i, color, 3);
  }
  return memory;
}

Memory memory_transform(Arena* arena, Memory memory, Affine pose) {
  memory.points.items = COPY(arena, SeenPoint, memory.points.items, memory.points.count);
  for (int i = 0; i < memory.points.count; i++)
    memory.points.items[i] = seen_point_transform(pose, memory.points.items[i]);
  return memory;
}

// Adds a point at a random place, so that every prefix stays an even sample.
static void insert(Memory* into, Memory from, int index, Random* random) {
  const size_t last = (size_t)into->points.count++,
               place = (size_t)random_below(random, into->points.count);
  into->points.items[last] = into->points.items[place];
  into->points.items[place] = from.points.items[index];
  if (!into->rgb) return;
  memmove(into->rgb + 3 * last, into->rgb + 3 * place, 3);
  memcpy(into->rgb + 3 * place, from.rgb + 3 * (size_t)index, 3);
}

// The present points, and the earlier ones that they neither repeat nor contradict.
static Memory merged(Arena* arena, Arena* scratch, const Visibility* visibility, Memory present,
                     Memory earlier) {
  const int room = present.points.count + earlier.points.count;
  const bool has_color =
      (present.rgb || !present.points.count) && (earlier.rgb || !earlier.points.count);
  Memory all = {{NEW(arena, SeenPoint, room), 0, visibility->noise},
                has_color ? NEW(arena, uint8_t, 3 * room) : NULL};
  const SeenSurface shown = seen_surface_create(scratch, present.points, affine_identity());
  Random random = {1};
  for (int i = 0; i < present.points.count; i++) insert(&all, present, i, &random);
  for (int i = 0; i < earlier.points.count; i++) {
    const SeenPoint* seen = &earlier.points.items[i];
    if (seen_surface_at(&shown, seen->position, seen->normal, kExplaining * visibility->noise) <
            0 &&
        !is_seen_empty(visibility, seen->position, kExplaining))
      insert(&all, earlier, i, &random);
  }
  all.points.count = imin(all.points.count, MOST_REMEMBERED);
  return all;
}

typedef struct {
  const Observation* observation;
  Visibility visibility;
  const Estimate* estimate;
  const Memory* earlier;
  Arena** arenas;
  Memory* memories;
} Job;

static void remember(void* context, int b, Arena* scratch) {
  const Job* job = context;
  const Memory all =
      merged(job->arenas[b], scratch, &job->visibility,
             memory_of_views(scratch, scratch, job->observation, &job->visibility, b),
             job->earlier ? job->earlier[b] : (Memory){0});
  job->memories[b] =
      memory_transform(job->arenas[b], all, affine_inverse(job->estimate->bodies[b].pose));
}

Memory* memories_of(Arena* arena, const Observation* observation, const Estimate* estimate,
                    const Memory* earlier, int threads) {
  const int count = estimate->object_count;
  Job job = {observation,
             visibility_build(arena, observation),
             estimate,
             earlier,
             NEW(arena, Arena*, count),
             NEW(arena, Memory, count)};
  for (int b = 0; b < count; b++) job.arenas[b] = arena_child(arena);
  parallel_for(threads, count, remember, &job);
  return job.memories;
}
