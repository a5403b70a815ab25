#include "validation/load.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/path.h"
#include "simulator/plugins.h"

typedef struct {
  Arena *arena, *scratch;
  const char* path;  // or else `text`
  const ModelText* text;
  Loaded* loaded;
  char refusal[1024];
} Load;

static const mjVFS* mount_assets(const Load* job) {
  mjVFS* vfs = new_vfs(job->scratch);
  for (int i = 0; i < job->text->assets.count; i++) {
    const ModelAsset asset = job->text->assets.items[i];
    if (mj_addBufferVFS(vfs, asset.path, asset.data, asset.size) < 0) out_of_memory();
  }
  return vfs;
}

static void load_binary(Load* job) {
  const mjModel* model = own_model(job->arena, mj_loadModel(job->path, NULL));
  if (!model) {
    (void)snprintf(job->refusal, sizeof job->refusal, "it is not an MJB file of MuJoCo %s",
                   mj_versionString());
  } else if (!plugins_match(model)) {
    (void)snprintf(job->refusal, sizeof job->refusal,
                   "it uses plugins, and an MJB file does not say which; validate its XML instead");
  } else {
    job->loaded->model = model;
  }
}

static void load(void* context) {
  Load* job = context;
  if (job->path && path_has_extension(job->path, ".mjb")) {
    load_binary(job);
    return;
  }
  const mjVFS* vfs = job->path ? NULL : mount_assets(job);
  mjSpec* spec = job->path ? parse_model_file(job->arena, job->path, NULL, &job->loaded->warnings,
                                              job->refusal, sizeof job->refusal)
                           : parse_model_text(job->scratch, job->text->xml, vfs, job->refusal,
                                              sizeof job->refusal);
  if (!own_spec(job->scratch, spec)) return;
  if (job->text && job->text->folder) mjs_setString(spec->modelfiledir, job->text->folder);
  job->loaded->model = compile_spec(job->arena, spec, vfs);
  (void)snprintf(job->refusal, sizeof job->refusal, "%s", mjs_getError(spec));
  add_compiler_warnings(job->arena, spec, &job->loaded->warnings);
}

static bool run_load(Load* job, Error* error) {
  *job->loaded = (Loaded){0};
  job->scratch = arena_child(job->arena);
  bool finished = simulator_call(load, job, error);
  arena_release(job->scratch);
  if (!finished) {
    error->kind = ERROR_INPUT;
    return false;
  }
  if (job->loaded->model) return true;
  size_t length = strlen(job->refusal);
  while (length > 0 && job->refusal[length - 1] == '\n') length--;
  return FAIL(error, ERROR_INPUT, "MuJoCo cannot load it (atrest runs on %s): %.*s",
              mj_versionString(), (int)length, job->refusal);
}

bool load_file(Arena* arena, const char* path, Loaded* loaded, Error* error) {
  struct stat status;
  if (stat(path, &status) != 0 || access(path, R_OK) != 0) {
    char cause[256] = "unknown error";
    (void)strerror_r(errno, cause, sizeof cause);
    return FAIL(error, ERROR_INPUT, "cannot read: %s", cause);
  }
  if (!S_ISREG(status.st_mode))
    return FAIL(error, ERROR_INPUT, "is not a file; name a model, such as scene.xml");
  if (path_has_extension(path, ".json"))
    return FAIL(error, ERROR_INPUT, "is not a model; fit a manifest first, and name its scene.xml");
  return run_load(&(Load){.arena = arena, .path = path, .loaded = loaded}, error);
}

bool load_text(Arena* arena, const ModelText* text, Loaded* loaded, Error* error) {
  return run_load(&(Load){.arena = arena, .text = text, .loaded = loaded}, error);
}
