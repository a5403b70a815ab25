// The solver's input for a generated scene.
#ifndef ATREST_TESTS_SOLVER_OBSERVE_H_
#define ATREST_TESTS_SOLVER_OBSERVE_H_

#include "harness/example.h"
#include "perception/perception.h"
#include "scene_import/import.h"

static inline Frames* read_example(Sandbox* box) {
  Frames* frames = NEW(box->arena, Frames, 1);
  assert_succeeds(box, import_scene(box->arena, MANIFEST, (ImportOptions){0}, frames, &box->error));
  return frames;
}

static inline Observation* observe_frames(Sandbox* box, const Frames* frames) {
  Observation* observation = NEW(box->arena, Observation, 1);
  assert_succeeds(box,
                  perceive(box->arena, frames, (PerceptionOptions){0}, observation, &box->error));
  return observation;
}

static inline Observation* observe_example(Sandbox* box) {
  return observe_frames(box, read_example(box));
}

#endif  // ATREST_TESTS_SOLVER_OBSERVE_H_
