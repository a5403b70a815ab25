#include "mjcf_export/export.h"

#include "core/parallel.h"
#include "mjcf_export/mesh_owners.h"
#include "mjcf_export/mjcf.h"

bool export_compile(Arena* arena, const Model* model, ContactProfile profile, CompiledModel* result,
                    Error* error) {
  return export_compile_text(arena, model, mjcf_scene(arena, model, profile, NULL, false), result,
                             error);
}

bool export_compile_text(Arena* arena, const Model* model, const char* xml, CompiledModel* result,
                         Error* error) {
  if (!files_to_model(arena, &(SceneFiles){.xml = xml}, result, error)) return false;
  result->body_ids = NEW(arena, int, model->object_count);
  for (int b = 0; b < model->object_count; b++) {
    const char* name = model->bodies[b].name;
    result->body_ids[b] = mj_name2id(result->model, mjOBJ_BODY, name);
    if (result->body_ids[b] <= 0)
      return FAIL(error, ERROR_INPUT, "the name \"%s\" does not survive in XML; rename it", name);
  }
  return true;
}

// One body's files, written on any thread.
typedef struct {
  Arena* arena;
  const Model* model;
  const ContactProfile* profile;
  const MeshOwners* owners;  // per body
  const char* stem;          // of the file of its own model; NULL if it gets none
  BodyPaths* paths;
  Assets assets;
  Asset own_model, texture;  // in OBJECT_FOLDER
} BodyFiles;

// A text takes several times its size while it grows, so it is written in scratch memory first.
static Asset copy_asset(Arena* arena, Asset asset) {
  return (Asset){arena_format(arena, "%s", asset.path),
                 memcpy(NEW(arena, char, asset.size + 1), asset.text, asset.size), asset.size};
}

static Asset add_asset(BodyFiles* files, Asset asset) {
  PUSH(files->arena, files->assets, copy_asset(files->arena, asset));
  return files->assets.items[files->assets.count - 1];
}

static void write_body_files(void* context, int index, Arena* scratch) {
  BodyFiles* files = (BodyFiles*)context + index;
  Arena* arena = files->arena;
  const ModelBody* body = &files->model->bodies[index];
  const Visual* visual = &body->visual;
  const char* label = mjcf_visual_name(scratch, files->model, index);
  if (visual->surface.mesh.triangle_count > 0 && files->owners[index].visual == index)
    files->paths->visual = add_asset(files, asset_from_mesh(scratch, label, &visual->surface)).path;
  files->paths->geoms = NEW(arena, const char*, body->geom_count);
  for (int g = 0; g < body->geom_count; g++) {
    if (is_primitive(&body->geoms[g]) || geom_owner(files->model, files->owners, index, g) != index)
      continue;
    MappedMesh mesh = {.mesh = body->geoms[g].mesh};
    files->paths->geoms[g] =
        add_asset(files, asset_from_mesh(scratch, body->geoms[g].name, &mesh)).path;
  }

  const char* texture = NULL;
  if (visual->texture.rgb) {
    files->texture = add_asset(files, asset_from_texture(scratch, label, &visual->texture));
    files->paths->texture = files->texture.path;
    texture = asset_name(files->texture);
    files->texture.path = arena_format(arena, OBJECT_FOLDER "/%s", texture);
  }
  if (!files->stem) return;
  const Model alone = model_of_object(scratch, files->model, index);
  files->own_model =
      copy_asset(arena, asset_from_model(scratch, files->stem,
                                         mjcf_object(scratch, &alone, *files->profile, texture)));
}

// Names that differ may share a stem. No stem holds a hyphen, so a numbered one is free.
static const char* unique_stem(Arena* arena, const char* name, const BodyFiles* earlier,
                               int count) {
  const char* stem = asset_stem(arena, name);
  for (int b = 0; b < count; b++)
    if (strcmp(earlier[b].stem, stem) == 0) return arena_format(arena, "%s-%d", stem, count);
  return stem;
}

SceneFiles export_files(Arena* arena, const Model* model, ContactProfile profile,
                        ExportOptions options) {
  Model written = *model;
  if (profile.on_hosts_table) written.body_count = written.object_count;
  const int count = written.body_count, own_models = options.skip_objects ? 0 : model->object_count;

  Arena* scratch = arena_child(arena);
  BodyPaths* paths = NEW(scratch, BodyPaths, count);
  const MeshOwners* owners = mesh_owners_find(scratch, &written);
  BodyFiles* bodies = NEW(scratch, BodyFiles, count);
  for (int b = 0; b < count; b++) {
    bodies[b] = (BodyFiles){arena_child(arena), &written, &profile, owners, .paths = &paths[b]};
    if (b < own_models) bodies[b].stem = unique_stem(scratch, model->bodies[b].name, bodies, b);
  }
  parallel_for(options.threads, count, write_body_files, bodies);

  SceneFiles files = {
      .xml = arena_format(arena, "%s",
                          mjcf_scene(scratch, &written, profile, paths, options.add_sensors))};
  for (int b = 0; b < count; b++) {
    for (int i = 0; i < bodies[b].assets.count; i++)
      PUSH(arena, files.assets, bodies[b].assets.items[i]);
  }
  for (int b = 0; b < own_models; b++) PUSH(arena, files.objects, bodies[b].own_model);
  for (int b = 0; b < own_models; b++)
    if (bodies[b].texture.path) PUSH(arena, files.objects, bodies[b].texture);
  arena_release(scratch);
  return files;
}
