// A program that is built against any MuJoCo with decoders, and loads atrest as a plugin.
//
//   host LIBRARY MANIFEST
#include <atrest.h>
#include <dlfcn.h>
#include <mujoco/mujoco.h>
#include <stdio.h>

enum { AT_REST = 10 };  // among the sensor's outputs

#define FUNCTION(library, name) ((__typeof__(name)*)dlsym(library, #name))

static void open_manifest(const char* path) {
  char error[1024] = "";
  mjSpec* spec = mj_parse(path, NULL, NULL, error, sizeof error);
  mjModel* model = spec ? mj_compile(spec, NULL) : NULL;
  if (model) {
    mjData* data = mj_makeData(model);
    while (data->time < 0.5) mj_step(model, data);
    printf("nq %d, at rest %g\n", (int)model->nq, data->sensordata[AT_REST]);
    mj_deleteData(data);
    mj_deleteModel(model);
  }
  if (spec) mj_deleteSpec(spec);
}

static void call_library(void* library, const char* path) {
  AtrestResult* result;
  AtrestValidation* validation;
  AtrestError error;
  if (FUNCTION(library, atrest_fit_file)(path, NULL, &result, &error) != ATREST_OK) {
    printf("fit: %s\n", error.message);
    return;
  }
  printf("fit: at rest %d\n", FUNCTION(library, atrest_result_at_rest)(result));
  mjSpec *scene, *host = mj_makeSpec();
  mjModel* model = mj_compile(host, NULL);
  (void)FUNCTION(library, atrest_result_spec)(result, &scene, &error);
  puts(error.message);
  (void)FUNCTION(library, atrest_attach)(host, host, "obs/", NULL, &error);
  puts(error.message);
  (void)FUNCTION(library, atrest_validate_model)(model, NULL, &validation, &error);
  puts(error.message);
  mj_deleteModel(model);
  mj_deleteSpec(host);
  FUNCTION(library, atrest_result_free)(result);
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  mj_loadPluginLibrary(argv[1]);
  open_manifest(argv[2]);
  call_library(dlopen(argv[1], RTLD_NOW), argv[2]);
  puts("the host goes on");
  return 0;
}
