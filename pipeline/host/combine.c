#include "pipeline/host/combine.h"

#include "attach/attach.h"
#include "pipeline/host/saved_xml.h"
#include "validation/geoms.h"

// What starts this deep in one of the host's geoms, in metres, gets a warning.
static const double kNotableOverlap = 3e-4;

typedef struct {
  Arena *arena, *scratch;
  const Host* host;
  const SceneFiles* scene;
  mjSpec *host_spec, *scene_spec;
  CompiledModel compiled;
  const char* xml;
  char refusal[1024];  // MuJoCo's reason; empty if all is well
} Work;

// The scenery's geoms belong to the world, and come after the host's own there.
bool combined_geom_is_hosts(const Host* host, const mjModel* combined, int geom) {
  if (!host) return false;
  if (geom < 0) return true;  // a flex
  const int body = combined->geom_bodyid[geom];
  return body ? body < host->model->nbody : geom < host->model->body_geomnum[0];
}

// Attaches the scene to the host's spec, and then runs `finish`.
static bool attach_and(void (*finish)(void*), Work* work, Error* error) {
  const Host* host = work->host;
  const bool is_done = attach_scene(work->scratch, work->host_spec, work->scene_spec, host->prefix,
                                    host->pose, error) &&
                       simulator_call(finish, work, error) &&
                       (work->compiled.model || FAIL(error, ERROR_INPUT, "%s", work->refusal));
  if (!is_done) error_prefix(error, "the host %s cannot take the scene: ", host->path);
  return is_done;
}

// ---- For the test

// Warns once of each of our bodies, and once of the scenery.
static void warn_of_overlaps(Work* work) {
  const Host* host = work->host;
  const mjModel* model = work->compiled.model;
  mjData* data = own_data(work->scratch, mj_makeData(model));
  if (!data) out_of_memory();
  if (host->keyframe)
    mj_resetDataKeyframe(model, data, mj_name2id(model, mjOBJ_KEY, host->keyframe));
  mj_fwdPosition(model, data);
  bool* named = NEW(work->scratch, bool, model->nbody);
  for (const mjContact* contact = data->contact; contact < data->contact + data->ncon; contact++) {
    const int side = combined_geom_is_hosts(host, model, contact->geom[0]);
    const int ours = contact->geom[side], theirs = contact->geom[1 - side];
    if (-contact->dist < kNotableOverlap || combined_geom_is_hosts(host, model, ours) ||
        !combined_geom_is_hosts(host, model, theirs) || named[model->geom_bodyid[ours]])
      continue;
    named[model->geom_bodyid[ours]] = true;
    PUSH(work->arena, work->compiled.warnings,
         arena_format(work->arena,
                      COMBINED_FILE
                      ": %s starts %.1f mm deep in the host's %s; give the host's keyframe and "
                      "pose, and the cameras' poses in its frame",
                      geom_label(work->scratch, model, ours), -1000 * contact->dist,
                      geom_label(work->scratch, model, theirs)));
  }
}

static void copy_host(void* context) {
  Work* work = context;
  work->host_spec = own_spec(work->scratch, mj_copySpec(work->host->spec));
  if (!work->host_spec) out_of_memory();
}

static void compile(void* context) {
  Work* work = context;
  // Sensors move nothing, and some are slow. A host's actuators stay on, since they hold its arm.
  work->host_spec->option.disableflags |= mjDSBL_SENSOR;
  work->compiled.model = work->host->model->nu ? compile_spec(work->arena, work->host_spec, NULL)
                                               : compile_scene(work->arena, work->host_spec);
  if (!work->compiled.model) {
    mju_strncpy(work->refusal, mjs_getError(work->host_spec), sizeof work->refusal);
    return;
  }
  add_compiler_warnings(work->arena, work->host_spec, &work->compiled.warnings);
  warn_of_overlaps(work);
}

bool combine_compile(Arena* arena, const Host* host, const Model* model, ContactProfile profile,
                     CompiledModel* result, Error* error) {
  Work work = {.arena = arena, .scratch = arena_child(arena), .host = host};
  const SceneFiles files = export_files(work.scratch, model, profile,
                                        (ExportOptions){.threads = 1, .skip_objects = true});
  if (!files_to_spec(work.scratch, &files, &work.scene_spec, error)) return false;
  own_spec(work.scratch, work.scene_spec);
  if (!simulator_call(copy_host, &work, error) || !attach_and(compile, &work, error)) return false;
  arena_release(work.scratch);
  *result = work.compiled;
  result->body_ids = NEW(arena, int, model->object_count);
  for (int b = 0; b < model->object_count; b++) {
    const char* name = arena_format(arena, "%s%s", host->prefix, model->bodies[b].name);
    result->body_ids[b] = mj_name2id(result->model, mjOBJ_BODY, name);
    if (result->body_ids[b] <= 0)
      return FAIL(error, ERROR_INPUT, "the name \"%s\" does not survive in XML; rename it", name);
  }
  return true;
}

// ---- For the user

static void parse_scene(void* context) {
  Work* work = context;
  work->scene_spec = own_spec(
      work->arena, mj_parseXMLString(work->scene->xml, NULL, work->refusal, sizeof work->refusal));
}

static void write_text(void* context) {
  Work* work = context;
  Arena* arena = work->arena;
  const char* xml;
  work->compiled.model =
      host_compile_and_write(arena, work->host_spec, files_mount(arena, work->scene), &xml,
                             work->refusal, sizeof work->refusal);
  if (!work->compiled.model) return;
  xml = saved_xml_make_portable(arena, work->host_spec, xml);
  work->xml = arena_format(arena, COMBINED_MARK "\n%s", saved_xml_anchor_cube_faces(arena, xml));
}

bool combine_write(Arena* arena, Host* host, const SceneFiles* scene, const char** xml,
                   Error* error) {
  Work work = {
      .arena = arena, .scratch = arena, .host = host, .scene = scene, .host_spec = host->spec};
  if (!simulator_call(parse_scene, &work, error)) return false;
  if (!work.scene_spec)
    return FAIL(error, ERROR_INTERNAL, "MuJoCo refused the model: %s", work.refusal);
  const bool is_written = attach_and(write_text, &work, error);
  *xml = work.xml;
  return is_written;
}
