#include "mjcf_export/export.h"

#include <stdio.h>

#include "core/parallel.h"
#include "mjcf_export/mjcf.h"
#include "simulator/convert.h"
#include "simulator/simulator.h"

typedef struct {
  Arena *arena, *scratch;
  const char* xml;
  const mjOption* host;
  ExportedModel* result;
  char refusal[1024];  // MuJoCo's reason, if there is no model
} Compilation;

static void compile_trial(void* context) {
  Compilation* job = context;
  mjSpec* spec =
      own_spec(job->scratch, mj_parseXMLString(job->xml, NULL, job->refusal, sizeof job->refusal));
  if (!spec) return;
  if (job->host) {
    spec->option = *job->host;
    spec->option.enableflags &= ~mjENBL_SLEEP;  // a sleeping body proves nothing
  }
  job->result->model = compile_scene(job->arena, spec);
  if (!job->result->model)
    (void)snprintf(job->refusal, sizeof job->refusal, "%s", mjs_getError(spec));
  for (int i = 0; i < mjs_numWarnings(spec); i++) {
    const char* warning = arena_format(job->arena, "MuJoCo: %s", mjs_getWarning(spec, i));
    PUSH(job->arena, job->result->warnings, warning);
  }
}

static bool map_sources(Arena* arena, const SceneParts* scene, ExportedModel* result,
                        Error* error) {
  const mjModel* model = result->model;
  result->body_count = scene->estimate->object_count;
  result->body_ids = NEW(arena, int, result->body_count);
  result->sources = NEW(arena, GeomSource, model->ngeom);
  for (int g = 0; g < model->ngeom; g++) result->sources[g] = (GeomSource){result->body_count, 0};
  for (int b = 0; b < result->body_count; b++) {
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

bool export_trial(Arena* arena, const SceneParts* scene, const Affine* poses, HostSettings host,
                  ExportedModel* result, Error* error) {
  *result = (ExportedModel){0};
  Compilation job = {
      .arena = arena, .scratch = arena_child(arena), .host = host.option, .result = result};
  Table table = host.has_table ? TABLE_STAND_IN : TABLE_OWN;
  job.xml = mjcf_scene(job.scratch, &(MjcfScene){.parts = scene, .poses = poses, .table = table});
  bool finished = simulator_call(compile_trial, &job, error);
  arena_release(job.scratch);
  if (!finished) return false;
  if (!result->model)
    return FAIL(error, ERROR_INTERNAL, "MuJoCo refused the model: %s", job.refusal);
  return map_sources(arena, scene, result, error);
}

typedef struct {
  Arena *arena, *scratch;
  const Affine* poses;
  ExportedModel* result;
} Move;

static void move_bodies(void* context) {
  const Move* move = context;
  mjModel* model = own_model(move->arena, mj_copyModel(NULL, move->result->model));
  if (!model) out_of_memory();
  for (int b = 0; b < move->result->body_count; b++) {
    int id = move->result->body_ids[b];
    if (model->body_jntnum[id] == 0) continue;
    int start = model->jnt_qposadr[model->body_jntadr[id]];
    store_pose(ROW(model->body_pos, id, 3), ROW(model->body_quat, id, 4), move->poses[b]);
    store_pose(model->qpos0 + start, model->qpos0 + start + 3, move->poses[b]);
  }
  mju_copy(model->qpos_spring, model->qpos0, (int)model->nq);
  mjData* data = own_data(move->scratch, mj_makeData(model));
  if (!data) out_of_memory();
  mj_setConst(model, data);
  move->result->model = model;
}

bool export_moved(Arena* arena, const ExportedModel* trial, const Affine* poses,
                  ExportedModel* result, Error* error) {
  *result = *trial;
  Move move = {arena, arena_child(arena), poses, result};
  bool finished = simulator_call(move_bodies, &move, error);
  arena_release(move.scratch);
  return finished;
}

// One body's files, written on any thread.
typedef struct {
  Arena* arena;
  const MjcfScene* scene;
  const char* stem;  // of its own model's file
  bool has_model;
  BodyPaths* paths;
  Assets assets;
  Asset model, texture;  // in OBJECT_FOLDER
} BodyFiles;

static const char* add_asset(BodyFiles* files, Asset asset) {
  PUSH(files->arena, files->assets, asset);
  return asset.path;
}

static void write_body_files(void* context, int body, Arena* scratch) {
  BodyFiles* files = (BodyFiles*)context + body;
  Arena* arena = files->arena;
  const Visual* visual = &files->scene->visuals->bodies[body];
  const BodyParts* parts = &files->scene->parts->bodies[body];
  const char* name = files->scene->parts->observation->objects[body].name;
  const char* label = arena_format(scratch, "%s_visual", name);
  if (visual->surface.mesh.triangle_count > 0)
    files->paths->visual = add_asset(files, asset_from_mesh(arena, label, &visual->surface));
  files->paths->parts = NEW(arena, const char*, parts->part_count);
  for (int p = 0; p < parts->part_count; p++) {
    MappedMesh mesh = {.mesh = parts->parts[p].mesh};
    files->paths->parts[p] = add_asset(files, asset_from_mesh(arena, parts->parts[p].name, &mesh));
  }

  const char* texture = NULL;
  if (visual->texture.rgb) {
    files->texture = asset_from_texture(arena, label, &visual->texture);
    files->paths->texture = add_asset(files, files->texture);
    texture = asset_name(files->texture);
    files->texture.path = arena_format(arena, OBJECT_FOLDER "/%s", texture);
  }
  if (!files->has_model) return;
  files->model =
      asset_from_model(arena, files->stem, mjcf_object(scratch, files->scene, body, texture));
}

// Names that differ may share a stem. No stem holds a hyphen, so a numbered one is free.
static const char* unique_stem(Arena* arena, const char* name, const BodyFiles* earlier,
                               int count) {
  const char* stem = asset_stem(arena, name);
  for (int b = 0; b < count; b++) {
    if (strcmp(earlier[b].stem, stem) == 0) return arena_format(arena, "%s-%d", stem, count);
  }
  return stem;
}

static SceneFiles write_files(Arena* arena, MjcfScene scene, ExportOptions options) {
  int count = scene.parts->estimate->object_count;
  BodyPaths* paths = NEW(arena, BodyPaths, count);
  BodyFiles* bodies = NEW(arena, BodyFiles, count);
  scene.paths = paths;
  for (int b = 0; b < count; b++) {
    const char* stem = unique_stem(arena, scene.parts->observation->objects[b].name, bodies, b);
    bodies[b] = (BodyFiles){.arena = arena_child(arena),
                            .scene = &scene,
                            .stem = stem,
                            .has_model = !options.skip_objects,
                            .paths = &paths[b]};
  }
  parallel_for(options.threads, count, write_body_files, bodies);

  SceneFiles files = {.xml = mjcf_scene(arena, &scene)};
  for (int b = 0; b < count; b++) {
    for (int i = 0; i < bodies[b].assets.count; i++)
      PUSH(arena, files.assets, bodies[b].assets.items[i]);
    if (bodies[b].has_model) PUSH(arena, files.objects, bodies[b].model);
  }
  for (int b = 0; b < count; b++) {
    if (bodies[b].has_model && bodies[b].texture.path)
      PUSH(arena, files.objects, bodies[b].texture);
  }
  return files;
}

bool export_files(Arena* arena, const SceneParts* scene, const Affine* poses, ExportOptions options,
                  SceneFiles* files, Error* error) {
  if (!options.skip_textures && !progress_report(options.progress, "texture", 0, error))
    return false;
  Arena* scratch = arena_child(arena);
  Visuals visuals = visuals_build(scratch, scene->observation, scene->estimate,
                                  !options.skip_textures, options.threads);
  MjcfScene model = {.parts = scene,
                     .visuals = &visuals,
                     .poses = poses,
                     .table = options.skip_support ? TABLE_HOSTS : TABLE_OWN,
                     .add_sensors = options.add_sensors};
  SceneFiles written = write_files(scratch, model, options);
  *files = files_copy(arena, &written);
  arena_release(scratch);
  return true;
}
