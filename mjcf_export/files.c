#include "mjcf_export/files.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "simulator/simulator.h"

static const char* copy_bytes(Arena* arena, const char* bytes, size_t size) {
  return memcpy(NEW(arena, char, size + 1), bytes, size);
}

static Assets copy_assets(Arena* arena, Assets assets) {
  Assets copies = {0};
  for (int i = 0; i < assets.count; i++) {
    Asset asset = assets.items[i];
    asset.path = copy_bytes(arena, asset.path, strlen(asset.path));
    asset.text = copy_bytes(arena, asset.text, asset.size);
    PUSH(arena, copies, asset);
  }
  return copies;
}

SceneFiles files_copy(Arena* arena, const SceneFiles* files) {
  return (SceneFiles){copy_bytes(arena, files->xml, strlen(files->xml)),
                      copy_assets(arena, files->assets), copy_assets(arena, files->objects)};
}

// Fills in the asset at `asset->path` under `folder`.
static bool read_file(Arena* arena, const char* folder, Asset* asset, Error* error) {
  const char* path = arena_format(arena, "%s/%s", folder, asset->path);
  struct stat status;
  bool exists = stat(path, &status) == 0;
  if (exists && !S_ISREG(status.st_mode))
    return FAIL(error, ERROR_INPUT, "%s: is not a file; fit the scene again", path);
  asset->size = exists ? (size_t)status.st_size : 0;
  char* text = NEW(arena, char, asset->size + 1);
  FILE* file = fopen(path, "rbe");
  char cause[256] = "it ends early";
  if (!file) (void)strerror_r(errno, cause, sizeof cause);
  bool whole = file && fread(text, 1, asset->size, file) == asset->size;
  if (file) (void)fclose(file);
  asset->text = text;
  return whole || FAIL(error, ERROR_INPUT, "%s: cannot read: %s; fit the scene again", path, cause);
}

bool files_read(Arena* arena, const char* folder, SceneFiles* files, Error* error) {
  Asset model = {.path = SCENE_FILE};
  if (!read_file(arena, folder, &model, error)) return false;
  *files = (SceneFiles){.xml = model.text};
  // No name can hold this, since its quotes are escaped.
  const char* marker = " file=\"" ASSET_FOLDER "/";
  for (const char* at = strstr(model.text, marker); at; at = strstr(at, marker)) {
    at = strchr(at, '"') + 1;
    Asset asset = {.path = copy_bytes(arena, at, strcspn(at, "\""))};
    if (!read_file(arena, folder, &asset, error)) return false;
    if (!asset_is_intact(asset_name(asset), asset.text, asset.size)) {
      return FAIL(error, ERROR_INPUT,
                  "%s/%s: has changed since it was written; fit the scene again", folder,
                  asset.path);
    }
    PUSH(arena, files->assets, asset);
  }
  return true;
}

mjVFS* files_mount(Arena* arena, const SceneFiles* files) {
  mjVFS* vfs = new_vfs(arena);
  for (int i = 0; i < files->assets.count; i++) {
    Asset asset = files->assets.items[i];
    // A repeated name is a repeated file, and is no failure.
    if (mj_addBufferVFS(vfs, asset.path, asset.text, (int)asset.size) < 0) out_of_memory();
  }
  return vfs;
}

typedef struct {
  Arena *arena, *scratch;
  const SceneFiles* files;
  mjSpec* spec;  // deleted with `scratch`, unless it is taken first
  mjModel* model;
  char refusal[1024];  // empty unless there is no result
} Load;

static const Asset* find_asset(Load* load, const mjString* file) {
  const char* path = mjs_getString(file);
  for (int i = 0; i < load->files->assets.count; i++) {
    if (strcmp(load->files->assets.items[i].path, path) == 0) return &load->files->assets.items[i];
  }
  (void)snprintf(load->refusal, sizeof load->refusal, "\"%s\" is not among its assets", path);
  return NULL;
}

static void embed_mesh(Load* load, mjsMesh* target) {
  const Asset* asset = find_asset(load, target->file);
  if (!asset) return;
  MappedMesh mapped = asset_to_mesh(load->scratch, *asset);
  int count = mapped.mesh.vertex_count, corners = 3 * mapped.mesh.triangle_count;
  float* numbers = NEW(load->scratch, float, 3 * count);
  for (int i = 0; i < 3 * count; i++)
    numbers[i] = (float)component(mapped.mesh.vertices[i / 3], i % 3);
  mjs_setFloat(target->uservert, numbers, 3 * count);
  if (mapped.uvs) {
    for (int i = 0; i < 2 * count; i++)
      numbers[i] = (float)(i % 2 ? mapped.uvs[i / 2].v : mapped.uvs[i / 2].u);
    mjs_setFloat(target->usertexcoord, numbers, 2 * count);
  }
  int* indices = NEW(load->scratch, int, corners);
  for (int i = 0; i < corners; i++) indices[i] = mapped.mesh.triangles[i / 3].v[i % 3];
  mjs_setInt(target->userface, indices, corners);
  mjs_setString(target->file, "");
}

static void embed_texture(Load* load, mjsTexture* target) {
  if (target->builtin != mjBUILTIN_NONE) return;
  const Asset* asset = find_asset(load, target->file);
  if (!asset) return;
  Texture texture = asset_to_texture(load->scratch, *asset);
  if (!texture.rgb) {
    (void)snprintf(load->refusal, sizeof load->refusal, "\"%s\" is no PNG image", asset->path);
    return;
  }
  target->width = texture.width;
  target->height = texture.height;
  target->nchannel = 3;
  target->colorspace = mjCOLORSPACE_LINEAR;  // as MuJoCo takes the file
  mjs_setBuffer(target->data, texture.rgb, 3 * texture.width * texture.height);
  mjs_setString(target->file, "");
}

static void release_spec(void* context) {
  const Load* load = context;
  if (load->spec) mj_deleteSpec(load->spec);
}

static void make_spec(void* context) {
  Load* load = context;
  arena_defer(load->scratch, release_spec, load);
  mjSpec* spec = load->spec =
      mj_parseXMLString(load->files->xml, NULL, load->refusal, sizeof load->refusal);
  if (!spec) return;
  load->refusal[0] = '\0';
  for (mjsElement* e = mjs_firstElement(spec, mjOBJ_MESH); e; e = mjs_nextElement(spec, e))
    embed_mesh(load, mjs_asMesh(e));
  for (mjsElement* e = mjs_firstElement(spec, mjOBJ_TEXTURE); e; e = mjs_nextElement(spec, e))
    embed_texture(load, mjs_asTexture(e));
}

static void make_model(void* context) {
  Load* load = context;
  make_spec(load);
  if (load->refusal[0]) return;
  load->model = compile_spec(load->arena, load->spec, NULL);
  if (!load->model)
    (void)snprintf(load->refusal, sizeof load->refusal, "%s", mjs_getError(load->spec));
}

// The Load is in the arena, since an unwinding leaves its clean-up to run later.
static Load* run_load(Arena* arena, const SceneFiles* files, void (*work)(void*), Error* error) {
  Load* load = NEW(arena, Load, 1);
  *load = (Load){.arena = arena, .scratch = arena_child(arena), .files = files};
  if (!simulator_call(work, load, error)) return NULL;
  if (!load->refusal[0]) return load;
  error_set(error, ERROR_INTERNAL, "MuJoCo refused the model: %s", load->refusal);
  return NULL;
}

bool files_to_spec(Arena* scratch, const SceneFiles* files, mjSpec** spec, Error* error) {
  Load* load = run_load(scratch, files, make_spec, error);
  if (!load) return false;
  *spec = load->spec;
  load->spec = NULL;
  arena_release(load->scratch);
  return true;
}

bool files_to_model(Arena* arena, const SceneFiles* files, mjModel** model, Error* error) {
  Load* load = run_load(arena, files, make_model, error);
  if (!load) return false;
  *model = load->model;
  arena_release(load->scratch);
  return true;
}
