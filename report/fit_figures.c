#include "report/fit_figures.h"

#include "core/parallel.h"
#include "report/data_url.h"
#include "report/perceived_sections.h"

// The scene is shown from beside the first camera, to reveal sides that were not seen: this many
// degrees around it, and this many lower, but no fewer than this many above the horizon.
static const double kOrbit = 35, kLowering = 20, kLeastElevation = 28;

enum { PHYSICS_TASK, SCENERY_TASK, FIRST_SIDE_TASK };
enum { LABELS_TASK = FIRST_SIDE_TASK + SIDE_COUNT, FIRST_VIEW_TASK };

typedef struct {
  FitFigures figures;
  FittedScene scene;
  Framing framing;  // of the objects
  Vec3 sight;       // from the first camera to the objects
  Arena** arenas;   // per task
  int threads;
} Job;

static FittedScene pose_scene(Arena* arena, FitStates states, const Shapes* shapes) {
  const int count = states.model->body_count, objects = states.estimate->object_count;
  Affine *before = NEW(arena, Affine, count), *after = NEW(arena, Affine, count);
  for (int b = 0; b < count; b++) {
    before[b] = b < objects ? states.estimate->bodies[b].pose : states.model->bodies[b].pose;
    after[b] = b < objects ? states.after[b] : before[b];
  }
  return (FittedScene){shapes, before, after, objects, states.estimate->world_to_model};
}

static Vec3 line_of_sight(const Observation* observation, const Estimate* estimate) {
  Vec3 eye =
      observation->view_count ? observation->views[0].camera.pose.offset : observation->viewpoint;
  Vec3 toward = {0};
  for (int i = 0; i < estimate->object_count; i++) {
    const EstimatedBody* body = &estimate->bodies[i];
    toward = add(toward, sub(transform(body->pose, body->mass.center),
                             transform(estimate->world_to_model, eye)));
  }
  return toward;
}

static Framing frame_objects(Arena* arena, const FittedScene* scene, Vec3 sight) {
  bool* framed = NEW(arena, bool, scene->shapes->body_count);
  for (int i = 0; i < scene->object_count; i++) framed[i] = true;
  Bearing bearing = bearing_of(sight);
  bearing.heading += radians(kOrbit);
  bearing.elevation = greater(bearing.elevation - radians(kLowering), radians(kLeastElevation));
  return (Framing){
      .framed = framed, .poses = scene->before, .direction = bearing_direction(bearing)};
}

static ViewFigures draw_view(Arena* arena, Arena* scratch, const FittedScene* scene,
                             const View* view) {
  const Comparison seen = compare_view(arena, scratch, scene, view);
  return (ViewFigures){picture_data_url(arena, scratch, seen.observed),
                       picture_data_url(arena, scratch, seen.overlay),
                       picture_data_url(arena, scratch, seen.error), seen.before, seen.after};
}

static void draw_figure(void* context, int task, Arena* scratch) {
  Job* job = context;
  FitFigures* figures = &job->figures;
  const Observation* observation = figures->states.observation;
  Arena* arena = job->arenas[task];
  Text markup = {.arena = scratch};
  Framing framing = job->framing;
  if (task >= FIRST_VIEW_TASK) {
    const int v = task - FIRST_VIEW_TASK;
    figures->views[v] = draw_view(arena, scratch, &job->scene, &observation->views[v]);
  } else if (task == PHYSICS_TASK) {
    page_before_and_after(&markup, job->scene.shapes, framing, job->scene.after, job->threads,
                          "After physics");
    figures->physics = text_copy(arena, &markup);
  } else if (task == LABELS_TASK) {
    add_labels_section(&markup, observation);
    figures->labels = text_copy(arena, &markup);
  } else if (task == SCENERY_TASK) {
    figures->scenery = draw_scenery(arena, scratch, &job->scene, framing);
  } else {
    const Side side = task - FIRST_SIDE_TASK;
    framing.direction = job->sight;
    figures->sides[side] =
        draw_seen_surface(arena, scratch, &job->scene, observation, framing, side);
  }
}

FitFigures fit_figures_draw(Arena* arena, FitStates states, int threads) {
  Arena* scratch = arena_child(arena);
  const int view_count = states.observation->view_count, tasks = FIRST_VIEW_TASK + view_count;
  const Shapes shapes = shapes_of_model(scratch, states.model);
  Job job = {{states, .views = NEW(arena, ViewFigures, view_count)},
             pose_scene(scratch, states, &shapes),
             .sight = line_of_sight(states.observation, states.estimate),
             .arenas = NEW(scratch, Arena*, tasks),
             .threads = threads};
  job.framing = frame_objects(scratch, &job.scene, job.sight);
  for (int task = 0; task < tasks; task++) job.arenas[task] = arena_child(arena);
  parallel_for(threads, tasks, draw_figure, &job);
  arena_release(scratch);
  return job.figures;
}
