// What the viewer shows: a model in motion, and what is known of it from a fit.
#ifndef ATREST_CLI_VIEWER_WORLD_H_
#define ATREST_CLI_VIEWER_WORLD_H_

#include <atrest.h>
#include <mujoco/mujoco.h>

typedef struct {
  mjModel* model;
  mjData* data;
  mjData* before;        ///< as estimated; for a model, its initial state
  AtrestResult* result;  ///< NULL for a model
} World;

/// Loads a model, or fits a manifest or a cloud. Call world_free in any case.
bool world_load(const char* path, World* world, AtrestError* error);
void world_free(World* world);

void world_reset(World* world);

/// One step, with the force of the mouse.
void world_step(World* world, const mjvPerturb* perturbation);

#endif  // ATREST_CLI_VIEWER_WORLD_H_
