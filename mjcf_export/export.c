#include "mjcf_export/export.h"

#include <stdio.h>
#include <string.h>

#include "mjcf_export/spec.h"
#include "simulator/simulator.h"

// A first guess at the size of the XML, in bytes for each geom.
enum { XML_BYTES_PER_GEOM = 2048 };

typedef struct {
  Arena *arena, *scratch;
  const SceneParts* scene;
  const Affine* poses;
  ExportedModel* result;
  char refusal[1024];  // MuJoCo's reason, if there is no model
} Job;

static mjVFS* mount_assets(Arena* arena, const SceneParts* scene) {
  mjVFS* vfs = new_vfs(arena);
  for (int b = 0; b < scene->estimate->body_count; b++) {
    for (int p = 0; p < scene->bodies[b].part_count; p++) {
      Asset asset = scene->bodies[b].parts[p].asset;
      // A repeated name is a repeated file, and is no failure.
      if (mj_addBufferVFS(vfs, asset.path, asset.text, (int)asset.size) < 0) out_of_memory();
    }
  }
  return vfs;
}

static mjModel* compile(Job* job, Arena* arena, mjSpec* spec, const mjVFS* vfs) {
  // MuJoCo's own threads would be beyond the caller's count, and beyond simulator_call.
  spec->compiler.usethread = false;
  mjModel* model = own_model(arena, mj_compile(spec, vfs));
  if (!model) (void)snprintf(job->refusal, sizeof job->refusal, "%s", mjs_getError(spec));
  return model;
}

// The setting that `compile` made is not for the user's model. It comes before any of their names.
static const char* without_thread_setting(Arena* arena, const char* xml) {
  const char* setting = " usethread=\"false\"";
  const char* found = strstr(xml, setting);
  if (!found) return arena_format(arena, "%s", xml);
  return arena_format(arena, "%.*s%s", (int)(found - xml), xml, found + strlen(setting));
}

static const char* write_xml(Job* job, const mjSpec* spec, int size) {
  char* xml = NEW(job->scratch, char, size);
  int needed = mj_saveXMLString(spec, xml, size, job->refusal, sizeof job->refusal);
  if (needed > 0) {
    xml = NEW(job->scratch, char, needed + 1);
    needed = mj_saveXMLString(spec, xml, needed + 1, job->refusal, sizeof job->refusal);
  }
  return needed == 0 ? without_thread_setting(job->arena, xml) : NULL;
}

static void write_and_read_back(void* context) {
  Job* job = context;
  const mjVFS* vfs = mount_assets(job->scratch, job->scene);
  mjSpec* spec = spec_build(job->scratch, job->scene, job->poses);
  const mjModel* draft = compile(job, job->scratch, spec, vfs);  // only a compiled spec is written
  if (!draft) return;
  job->result->xml = write_xml(job, spec, XML_BYTES_PER_GEOM * (int)draft->ngeom);
  if (!job->result->xml) return;
  spec = own_spec(job->scratch,
                  mj_parseXMLString(job->result->xml, vfs, job->refusal, sizeof job->refusal));
  if (!spec) return;
  job->result->model = compile(job, job->arena, spec, vfs);
  for (int i = 0; i < mjs_numWarnings(spec); i++) {
    const char* warning = arena_format(job->arena, "MuJoCo: %s", mjs_getWarning(spec, i));
    PUSH(job->arena, job->result->warnings, warning);
  }
}

static bool map_sources(Arena* arena, const SceneParts* scene, ExportedModel* result,
                        Error* error) {
  const mjModel* model = result->model;
  result->body_ids = NEW(arena, int, scene->estimate->body_count);
  result->sources = NEW(arena, GeomSource, model->ngeom);
  for (int g = 0; g < model->ngeom; g++) result->sources[g] = (GeomSource){SUPPORT_BODY, -1};
  for (int b = 0; b < scene->estimate->body_count; b++) {
    const char* name = scene->observation->objects[b].name;
    int id = result->body_ids[b] = mj_name2id(model, mjOBJ_BODY, name);
    if (id <= 0)
      return FAIL(error, ERROR_INPUT, "the name \"%s\" does not survive in XML; rename it", name);
    for (int p = 0; p < scene->bodies[b].part_count; p++)
      result->sources[model->body_geomadr[id] + p] =
          (GeomSource){b, scene->bodies[b].parts[p].hull};
  }
  return true;
}

bool export_model(Arena* arena, const SceneParts* scene, const Affine* poses, ExportedModel* result,
                  Error* error) {
  *result = (ExportedModel){0};
  Affine* estimated = NEW(arena, Affine, scene->estimate->body_count);
  for (int b = 0; b < scene->estimate->body_count; b++) {
    estimated[b] = scene->estimate->bodies[b].pose;
    if (strcmp(scene->observation->objects[b].name, "world") == 0)
      return FAIL(error, ERROR_INPUT,
                  "MuJoCo keeps the name \"world\" for itself; rename the object");
  }

  Job job = {arena, arena_child(arena), scene, poses ? poses : estimated, result, ""};
  bool finished = simulator_call(write_and_read_back, &job, error);
  arena_release(job.scratch);
  if (!finished) return false;
  if (!result->model)
    return FAIL(error, ERROR_INTERNAL, "MuJoCo refused the model: %s", job.refusal);
  return map_sources(arena, scene, result, error);
}
