#include "pipeline/host/host.h"

#include <string.h>

#include "attach/attach.h"
#include "pipeline/host/recording_vfs.h"
#include "pipeline/host/saved_xml.h"
#include "simulator/simulator.h"

// A first guess at the size of the XML, in bytes.
enum { XML_BYTES = 1 << 18 };
// An object that starts this deep in one of the host's geoms, in metres, gets a warning.
static const double kNotableOverlap = 3e-4;

typedef struct {
  Arena* arena;
  Inputs* inputs;
  Host* host;
  const SceneFiles* scene;
  mjSpec* scene_spec;
  Combined* combined;
  char refusal[1024];  // MuJoCo's reason; empty if all is well
} Work;

static const mjModel* compile_and_write(Work* work, const mjVFS* vfs, const char** xml) {
  mjSpec* spec = work->host->spec;
  const mjModel* model = compile_spec(work->arena, spec, vfs);
  if (!model) {
    mju_strncpy(work->refusal, mjs_getError(spec), sizeof work->refusal);
    return NULL;
  }
  for (int size = XML_BYTES; size > 0;) {
    char* text = NEW(work->arena, char, size + 1);
    size = mj_saveXMLString(spec, text, size + 1, work->refusal, sizeof work->refusal);
    if (size < 0) return NULL;
    *xml = text;
  }
  work->refusal[0] = '\0';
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
  const mjModel* model = compile_and_write(work, NULL, &host->xml);
  if (model) host->option = model->opt;
}

bool host_load(Arena* arena, Inputs* inputs, const char* path, Host* host, Error* error) {
  *host = (Host){.path = path};
  Work work = {.arena = arena, .inputs = inputs, .host = host};
  if (!inputs_read(inputs, arena, path, &(Bytes){0}, error)) {
    error_prefix(error, "the host %s: ", path);
    return false;
  }
  if (!simulator_call(load, &work, error)) return false;
  if (host->xml) return true;
  return FAIL(error, ERROR_INPUT, "the host %s: MuJoCo cannot load it (atrest runs on %s): %s",
              path, mj_versionString(), work.refusal);
}

static void parse_scene(void* context) {
  Work* work = context;
  work->scene_spec = own_spec(
      work->arena, mj_parseXMLString(work->scene->xml, NULL, work->refusal, sizeof work->refusal));
}

// The scene was tested without the host's bodies. Ours come after the host's.
static void warn_of_overlaps(Work* work, const mjModel* model, int first_of_ours) {
  mjData* data = own_data(work->arena, mj_makeData(model));
  if (!data) out_of_memory();
  mj_forward(model, data);
  bool* named = NEW(work->arena, bool, model->nbody);
  for (int i = 0; i < data->ncon; i++) {
    const mjContact* contact = &data->contact[i];
    if (contact->geom[0] < 0 || contact->geom[1] < 0 || -contact->dist < kNotableOverlap) continue;
    int a = model->geom_bodyid[contact->geom[0]], b = model->geom_bodyid[contact->geom[1]];
    int ours = imax(a, b), theirs = imin(a, b);
    if (ours < first_of_ours || theirs >= first_of_ours || named[ours]) continue;
    named[ours] = true;
    const char* name = mj_id2name(model, mjOBJ_BODY, theirs);
    PUSH(work->arena, work->combined->warnings,
         arena_format(work->arena,
                      "%s: \"%s\" starts %.1f mm deep in the host's body \"%s\"; move that aside, "
                      "or give the cameras' poses in the host's frame",
                      COMBINED_FILE, mj_id2name(model, mjOBJ_BODY, ours), -1000 * contact->dist,
                      name ? name : ""));
  }
}

static void write_combined(void* context) {
  Work* work = context;
  const char* xml;
  const mjModel* model = compile_and_write(work, files_mount(work->arena, work->scene), &xml);
  if (!model) return;
  xml = saved_xml_make_portable(work->arena, work->host->spec, xml);
  xml = saved_xml_anchor_cube_faces(work->arena, xml);
  work->combined->xml = arena_format(work->arena, COMBINED_MARK "\n%s", xml);
  int ours = 0;
  const mjsBody* world = mjs_findBody(work->scene_spec, "world");
  for (const mjsElement* body = mjs_firstChild(world, mjOBJ_BODY, true); body;
       body = mjs_nextChild(world, body, true))
    ours++;
  warn_of_overlaps(work, model, (int)model->nbody - ours);
}

bool host_combine(Arena* arena, Host* host, const SceneFiles* scene, const char* prefix,
                  Combined* combined, Error* error) {
  *combined = (Combined){0};
  Work work = {.arena = arena, .host = host, .scene = scene, .combined = combined};
  if (!simulator_call(parse_scene, &work, error)) return false;
  if (!work.scene_spec)
    return FAIL(error, ERROR_INTERNAL, "MuJoCo refused the model: %s", work.refusal);
  bool written =
      attach_scene(arena, host->spec, work.scene_spec, prefix, affine_identity(), error) &&
      simulator_call(write_combined, &work, error) &&
      (combined->xml || FAIL(error, ERROR_INPUT, "%s", work.refusal));
  if (!written) error_prefix(error, "the host %s cannot take the scene: ", host->path);
  return written;
}
