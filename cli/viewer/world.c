#include "world.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/path.h"
#include "flags.h"
#include "terminal.h"

static bool fail(AtrestError* error, const char* path, const char* cause) {
  snprintf(error->message, sizeof error->message, "%s: %s", path, cause);
  return false;
}

static bool fit(const char* path, World* world, AtrestError* error) {
  ProgressLine line = progress_line_start(false);
  AtrestOptions options = atrest_default_options();
  options.progress = progress_line_show;
  options.warning = progress_line_warn;
  options.user = &line;
  options.html = options.object_models = false;
  mjSpec* spec;
  AtrestStatus status = atrest_fit_file(path, &options, &world->result, error);
  progress_line_clear(&line);
  if (status != ATREST_OK || atrest_result_spec(world->result, &spec, error) != ATREST_OK)
    return false;
  print_failures(world->result);
  world->model = mj_compile(spec, NULL);
  bool compiled = world->model || fail(error, path, mjs_getError(spec));
  mj_deleteSpec(spec);
  return compiled;
}

static bool load(const char* path, World* world, AtrestError* error) {
  char cause[1024] = "this is no binary model of this version of MuJoCo";
  if (access(path, R_OK) != 0) return fail(error, path, strerror(errno));
  world->model = path_has_extension(path, ".mjb") ? mj_loadModel(path, NULL)
                                                  : mj_loadXML(path, NULL, cause, sizeof cause);
  mj_freeLastXML();
  return world->model || fail(error, path, cause);
}

static void place_as_estimated(const mjModel* model, const AtrestObject* object, mjData* data) {
  int body = mj_name2id(model, mjOBJ_BODY, object->name);
  if (body < 0 || model->body_jntnum[body] == 0) return;
  mjtNum *qpos = data->qpos + model->jnt_qposadr[model->body_jntadr[body]], rotation[9];
  for (int row = 0; row < 3; row++) {
    qpos[row] = object->estimated_pose[4 * row + 3];
    for (int c = 0; c < 3; c++) rotation[3 * row + c] = object->estimated_pose[4 * row + c];
  }
  mju_mat2Quat(qpos + 3, rotation);
}

bool world_load(const char* path, World* world, AtrestError* error) {
  *world = (World){0};
  bool is_seen =
      names_manifest(path) || path_has_extension(path, ".pcd") || path_has_extension(path, ".ply");
  if (!(is_seen ? fit : load)(path, world, error)) return false;
  world->data = mj_makeData(world->model);
  world->before = mj_makeData(world->model);
  for (int i = 0; i < atrest_result_object_count(world->result); i++)
    place_as_estimated(world->model, atrest_result_object(world->result, i), world->before);
  mj_forward(world->model, world->before);
  world_reset(world);
  return true;
}

void world_free(World* world) {
  mj_deleteData(world->before);
  mj_deleteData(world->data);
  mj_deleteModel(world->model);
  atrest_result_free(world->result);
}

void world_reset(World* world) {
  mj_resetData(world->model, world->data);
  mj_forward(world->model, world->data);
}

void world_step(World* world, const mjvPerturb* perturbation) {
  mju_zero(world->data->xfrc_applied, 6 * (int)world->model->nbody);
  mjv_applyPerturbPose(world->model, world->data, perturbation, false);  // mocap bodies only
  mjv_applyPerturbForce(world->model, world->data, perturbation);
  mj_step(world->model, world->data);
}
