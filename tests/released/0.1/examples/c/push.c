// Attaches an observed scene to a robot's model, pushes an object, and watches its rest sensor.
//
//   example_push build/demo/input/scene.json examples/python/gripper.xml crate0
#include <atrest.h>
#include <mujoco/mujoco.h>
#include <stdio.h>

// Places among the sensor's outputs.
enum { DRIFT = 0, ENERGY = 2, AT_REST = 10 };

static bool attach(mjSpec* robot, const char* manifest, AtrestError* error) {
  AtrestOptions options = atrest_default_options();
  options.sensors = true;
  AtrestResult* result;
  mjSpec* scene = NULL;
  bool attached = atrest_fit_file(manifest, &options, &result, error) == ATREST_OK &&
                  atrest_result_spec(result, &scene, error) == ATREST_OK &&
                  atrest_attach(robot, scene, "obs/", NULL, error) == ATREST_OK;
  mj_deleteSpec(scene);
  atrest_result_free(result);
  return attached;
}

static void run(const mjModel* model, mjData* data, int sensor, const char* what, double seconds) {
  double end = data->time + seconds;
  while (data->time < end) mj_step(model, data);
  const mjtNum* out = data->sensordata + model->sensor_adr[sensor];
  printf("%-9s %7.2f mm %9.6f J  %s\n", what, 1000 * out[DRIFT], out[ENERGY],
         out[AT_REST] ? "at rest" : "moving");
}

static bool push(const mjModel* model, const char* object) {
  char name[256];
  snprintf(name, sizeof name, "obs/%s_rest", object);
  int sensor = mj_name2id(model, mjOBJ_SENSOR, name);
  if (sensor < 0) {
    fprintf(stderr, "the scene has no free object \"%s\"\n", object);
    return false;
  }
  int body = model->sensor_objid[sensor];
  mjData* data = mj_makeData(model);
  mj_resetDataKeyframe(model, data, mj_name2id(model, mjOBJ_KEY, "home"));
  run(model, data, sensor, "untouched", 1);
  data->xfrc_applied[6 * body + 1] = 2 * model->body_mass[body] * mju_norm3(model->opt.gravity);
  run(model, data, sensor, "pushed", 0.04);
  data->xfrc_applied[6 * body + 1] = 0;
  run(model, data, sensor, "released", 3);
  mj_deleteData(data);
  return true;
}

int main(int argc, char** argv) {
  if (argc != 4) {
    fprintf(stderr, "usage: %s MANIFEST ROBOT.xml OBJECT\n", argv[0]);
    return 2;
  }
  AtrestError error;
  mjSpec* robot = mj_parseXML(argv[2], NULL, error.message, sizeof error.message);
  bool attached = robot && attach(robot, argv[1], &error);
  mjModel* model = attached ? mj_compile(robot, NULL) : NULL;
  if (!model) fprintf(stderr, "%s\n", attached ? mjs_getError(robot) : error.message);
  bool pushed = model && push(model, argv[3]);
  mj_deleteModel(model);
  mj_deleteSpec(robot);
  return pushed ? 0 : 2;
}
