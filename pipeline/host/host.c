#include "pipeline/host/host.h"

#include <string.h>

#include "pipeline/host/recording_vfs.h"
#include "simulator/simulator.h"
#include "validation/tested_model.h"

// A first guess at the size of the XML, in bytes.
enum { XML_BYTES = 1 << 18 };

typedef struct {
  Arena* arena;
  Inputs* inputs;
  Host* host;
  char refusal[1024];  // MuJoCo's reason; empty if all is well
} Work;

mjModel* host_compile_and_write(Arena* arena, mjSpec* spec, const mjVFS* vfs, const char** xml,
                                char* refusal, int refusal_size) {
  mjModel* model = compile_spec(arena, spec, vfs);
  if (!model) {
    mju_strncpy(refusal, mjs_getError(spec), refusal_size);
    return NULL;
  }
  for (int size = XML_BYTES; size > 0;) {
    char* text = NEW(arena, char, size + 1);
    size = mj_saveXMLString(spec, text, size + 1, refusal, refusal_size);
    if (size < 0) return NULL;
    *xml = text;
  }
  refusal[0] = '\0';
  return model;
}

// The absolute path of a compiler's meshdir or texturedir.
static const char* locate(Arena* arena, const mjSpec* origin, const mjString* folder) {
  const char *path = mjs_getString(folder), *base = mjs_getString(origin->modelfiledir);
  if (path[0] != '/') path = arena_format(arena, "%s/%s", *base ? base : ".", path);
  const char* plain = path_canonical(arena, path);
  return plain ? plain : path;
}

static void anchor(Work* work, const mjsElement* asset, const mjString* folder, mjString* file) {
  Arena* arena = work->arena;
  const char* path = mjs_getString(file);
  const mjSpec* origin = mjs_getOriginSpec(asset);
  if (origin->strippath && strrchr(path, '/')) path = strrchr(path, '/') + 1;
  if (*path && *path != '/')
    mjs_setString(file, arena_format(arena, "%s/%s", locate(arena, origin, folder), path));
  inputs_record(work->inputs, mjs_getString(file));
}

// The combined model is saved elsewhere, and has one meshdir for both the host and the scene.
static void anchor_assets(Work* work, mjSpec* spec) {
  const mjtObj kinds[] = {mjOBJ_MESH, mjOBJ_HFIELD, mjOBJ_SKIN, mjOBJ_TEXTURE};
  for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
    for (mjsElement* at = mjs_firstElement(spec, kinds[k]); at; at = mjs_nextElement(spec, at)) {
      const mjsCompiler* own = mjs_getCompiler(at);
      if (kinds[k] == mjOBJ_MESH) anchor(work, at, own->meshdir, mjs_asMesh(at)->file);
      if (kinds[k] == mjOBJ_HFIELD) anchor(work, at, own->meshdir, mjs_asHField(at)->file);
      if (kinds[k] == mjOBJ_SKIN) anchor(work, at, own->meshdir, mjs_asSkin(at)->file);
      if (kinds[k] == mjOBJ_TEXTURE) anchor(work, at, own->texturedir, mjs_asTexture(at)->file);
    }
  }
  mjs_setString(spec->compiler.meshdir, "");
  mjs_setString(spec->compiler.texturedir, locate(work->arena, spec, spec->compiler.texturedir));
  spec->strippath = false;
}

static void load(void* context) {
  Work* work = context;
  Host* host = work->host;
  const char* path = path_canonical(work->arena, host->path);
  const mjVFS* vfs = recording_vfs(work->arena, work->inputs);
  host->spec =
      own_spec(work->arena, parse_model_file(work->arena, path ? path : host->path, vfs,
                                             &(Warnings){0}, work->refusal, sizeof work->refusal));
  if (!host->spec) return;
  anchor_assets(work, host->spec);
  host->model = host_compile_and_write(work->arena, host->spec, NULL, &host->xml, work->refusal,
                                       sizeof work->refusal);
}

bool host_load(Arena* arena, Inputs* inputs, Host* host, Error* error) {
  Work work = {.arena = arena, .inputs = inputs, .host = host};
  ValidateOptions start = validate_default_options();
  start.keyframe = host->keyframe;
  TestedModel alone;
  const bool is_loaded =
      inputs_read(inputs, arena, host->path, &(Bytes){0}, error) &&
      simulator_call(load, &work, error) &&
      (host->model || FAIL(error, ERROR_INPUT, "MuJoCo cannot load it (atrest runs on %s): %s",
                           mj_versionString(), work.refusal)) &&
      tested_model_create(arena, host->model, start, &alone, error);
  if (!is_loaded) {
    error_prefix(error, "the host %s: ", host->path);
    return false;
  }
  host->data = alone.start;
  return true;
}

bool host_geom_is_fixed(const Host* host, int geom) {
  const mjModel* model = host->model;
  for (int body = model->geom_bodyid[geom]; body > 0; body = model->body_parentid[body])
    if (model->body_jntnum[body]) return false;
  return true;
}
