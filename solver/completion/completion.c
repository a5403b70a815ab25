#include "solver/completion/completion.h"

#include "core/parallel.h"
#include "solver/completion/choice.h"
#include "solver/completion/growth.h"
#include "solver/completion/inflation.h"
#include "solver/completion/revolution.h"
#include "solver/completion/room.h"
#include "solver/completion/solid.h"
#include "solver/tuning.h"

// The arrays are per body.
typedef struct {
  const Scene* scene;
  Arena** arenas;
  Guess* guesses;
  Voxels* balls;
  bool* started;
} Completion;

static bool is_guessed(const Scene* scene, int b) {
  return awaits_completion(&scene->bodies[b]) && scene->bodies[b].points.count;
}

static void choose_body(void* context, int b, Arena* scratch) {
  const Completion* c = context;
  if (is_guessed(c->scene, b)) c->guesses[b] = guess_form(scratch, c->scene, b);
}

// A few stray points of a ragged rim are no handle.
static void inflate_body(void* context, int b, Arena* scratch) {
  const Completion* c = context;
  const Guess* guess = &c->guesses[b];
  const SeenPoints points = c->scene->bodies[b].points;
  if (!is_guessed(c->scene, b) || (guess->form != FORM_INFLATED && guess->form != FORM_REVOLVED))
    return;
  const SeenPoints seeds =
      guess->form == FORM_INFLATED ? points : points_beyond(scratch, guess, points);
  if (seeds.count > kLeastHandle * points.count)
    c->balls[b] = largest_balls(c->arenas[b], scratch, c->scene, c->guesses, b, seeds);
}

// Whether another body lies close under any of the balls.
static bool has_carrier(const Scene* scene, const Guess* guesses, int b) {
  const Guess* guess = &guesses[b];
  const Voxels* balls = &guess->balls;
  const Neighbors near =
      neighbors_in(scene, guesses, b, guess_bounds(guess, kCarrierGap * guess->noise));
  for (int i = 0; i < voxels_count(balls); i++) {
    if (!balls->solid[i]) continue;
    const Vec3 p = transform(guess->frame, voxel_center(balls, i));
    if (guess_holds(guess, add_scaled(p, vec3(0, 0, -1), balls->cell))) continue;
    for (int half = 1; half <= 2; half++) {
      const Vec3 below = add_scaled(p, vec3(0, 0, -1), half * kCarrierGap * guess->noise / 2);
      if (holder_of(scene, guesses, &near, below) != NOBODY) return true;
    }
  }
  return false;
}

// An inflated form is complete, so its block closes around it. If it hangs in mid-air, its lower
// part is hidden, and it gives way to a carved block, which can grow down.
static void finish_inflated(Arena* scratch, const Scene* scene, Guess* guesses) {
  const Guess* blocks = COPY(scratch, Guess, guesses, scene->object_count);
  for (Guess* guess = guesses; guess < guesses + scene->object_count; guess++) {
    if (guess->form != FORM_INFLATED) continue;
    guess->box = box_empty();
    for (int i = 0; i < voxels_count(&guess->balls); i++)
      if (guess->balls.solid[i])
        guess->box = box_include(guess->box, voxel_center(&guess->balls, i));
    for (int side = 0; side < 6; side++) {
      move_side(guess, side, guess->balls.cell / 2);
      guess->is_seen[side] = true;
    }
  }
  for (int b = 0; b < scene->object_count; b++) {
    if (guesses[b].form != FORM_INFLATED) continue;
    const bool has_balls = block_extent(&guesses[b], 0) > 0;
    if (has_balls && (scene->bodies[b].object->is_static || has_carrier(scene, guesses, b)))
      continue;
    guesses[b] = blocks[b];
    guesses[b].form = FORM_CARVED;
  }
}

static void start_body(void* context, int b, Arena* scratch) {
  const Completion* c = context;
  const Guess* guess = &c->guesses[b];
  if (!is_guessed(c->scene, b)) return;
  c->scene->first_shapes[b] =
      (FirstShape){.invented = guess->invented, .is_loose = guess_is_loose(guess)};
  c->started[b] = start_from_guess(c->arenas[b], scratch, c->scene, b, guess);
}

void complete_shapes(Arena* scratch, const Scene* scene, Arena** arenas, bool* started) {
  const int count = scene->object_count, threads = scene->options.threads;
  Completion c = {scene, arenas, NEW(scratch, Guess, count), NEW(scratch, Voxels, count), NULL};
  c.started = started;
  parallel_for(threads, count, choose_body, &c);
  parallel_for(threads, count, inflate_body, &c);
  for (int b = 0; b < count; b++) c.guesses[b].balls = c.balls[b];
  finish_inflated(scratch, scene, c.guesses);
  grow_guesses(scratch, scene, c.guesses);
  parallel_for(threads, count, start_body, &c);
}
