#include "mjcf_export/files.h"

#include <stdio.h>

#include "core/path.h"

mjVFS* files_mount(Arena* arena, const SceneFiles* files) {
  mjVFS* vfs = new_vfs(arena);
  for (int i = 0; i < files->assets.count; i++) {
    Asset asset = files->assets.items[i];
    // A repeated name is a repeated file, and is no failure.
    if (mj_addBufferVFS(vfs, asset.path, asset.text, (int)asset.size) < 0) out_of_memory();
  }
  return vfs;
}

static DecodedAsset decode_mesh(Arena* arena, Asset asset) {
  const MappedMesh mapped = asset_to_mesh(arena, asset);
  const int count = mapped.mesh.vertex_count, corner_count = 3 * mapped.mesh.triangle_count;
  float *vertices = NEW(arena, float, 3 * count),
        *uvs = mapped.uvs ? NEW(arena, float, 2 * count) : NULL;
  int* corners = NEW(arena, int, corner_count);
  for (int i = 0; i < 3 * count; i++)
    vertices[i] = (float)component(mapped.mesh.vertices[i / 3], i % 3);
  for (int i = 0; uvs && i < 2 * count; i++)
    uvs[i] = (float)(i % 2 ? mapped.uvs[i / 2].v : mapped.uvs[i / 2].u);
  for (int i = 0; i < corner_count; i++) corners[i] = mapped.mesh.triangles[i / 3].v[i % 3];
  return (DecodedAsset){asset.path, vertices, uvs, corners, count, corner_count, .rgb = NULL};
}

bool files_decode(Arena* arena, const SceneFiles* files, DecodedScene* scene, Error* error) {
  DecodedAsset* assets = NEW(arena, DecodedAsset, files->assets.count);
  *scene = (DecodedScene){files->xml, assets, files->assets.count};
  for (int i = 0; i < files->assets.count; i++) {
    const Asset asset = files->assets.items[i];
    if (path_has_extension(asset.path, ".obj")) {
      assets[i] = decode_mesh(arena, asset);
      continue;
    }
    const Texture texture = asset_to_texture(arena, asset);
    if (!texture.rgb) return FAIL(error, ERROR_INTERNAL, "\"%s\" is no PNG image", asset.path);
    assets[i] = (DecodedAsset){asset.path, .rgb = texture.rgb, texture.width, texture.height};
  }
  return true;
}

typedef struct {
  Arena *arena, *scratch;
  DecodedScene scene;
  mjSpec* spec;  // NULL after a failure
  CompiledModel compiled;
  char refusal[1024];  // MuJoCo's reason, if there is no result
} Load;

static void make_spec(void* context) {
  Load* load = context;
  load->spec = embed_scene(&load->scene, load->refusal, sizeof load->refusal);
}

static void make_model(void* context) {
  Load* load = context;
  make_spec(load);
  if (!own_spec(load->scratch, load->spec)) return;
  load->compiled.model = compile_scene(load->arena, load->spec);
  add_compiler_warnings(load->arena, load->spec, &load->compiled.warnings);
  if (load->compiled.model) return;
  (void)snprintf(load->refusal, sizeof load->refusal, "%s", mjs_getError(load->spec));
  load->spec = NULL;
}

static bool run_load(Load* load, const SceneFiles* files, void (*work)(void*), Error* error) {
  load->scratch = arena_child(load->arena);
  bool finished =
      files_decode(load->scratch, files, &load->scene, error) && simulator_call(work, load, error);
  arena_release(load->scratch);
  return finished &&
         (load->spec || FAIL(error, ERROR_INTERNAL, "MuJoCo refused the model: %s", load->refusal));
}

bool files_to_spec(Arena* scratch, const SceneFiles* files, mjSpec** spec, Error* error) {
  Load load = {.arena = scratch};
  bool loaded = run_load(&load, files, make_spec, error);
  *spec = load.spec;
  return loaded;
}

bool files_to_model(Arena* arena, const SceneFiles* files, CompiledModel* result, Error* error) {
  Load load = {.arena = arena};
  bool loaded = run_load(&load, files, make_model, error);
  *result = load.compiled;
  return loaded;
}
