#include "simulator/embed.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  const DecodedScene* scene;
  char* refusal;
  int refusal_size;
} Embedding;

// Also clears `file`, so that MuJoCo does not look for it.
static const DecodedAsset* take_asset(Embedding job, mjString* file) {
  const char* path = mjs_getString(file);
  for (int i = 0; i < job.scene->asset_count; i++) {
    if (strcmp(job.scene->assets[i].path, path) != 0) continue;
    mjs_setString(file, "");
    return &job.scene->assets[i];
  }
  (void)snprintf(job.refusal, (size_t)job.refusal_size, "\"%s\" is not among its assets", path);
  return NULL;
}

static bool embed_mesh(Embedding job, mjsMesh* mesh) {
  if (!*mjs_getString(mesh->file)) return true;  // its vertices are in the text
  const DecodedAsset* asset = take_asset(job, mesh->file);
  if (!asset) return false;
  mjs_setFloat(mesh->uservert, asset->vertices, 3 * asset->vertex_count);
  if (asset->uvs) mjs_setFloat(mesh->usertexcoord, asset->uvs, 2 * asset->vertex_count);
  mjs_setInt(mesh->userface, asset->corners, asset->corner_count);
  return true;
}

static bool embed_texture(Embedding job, mjsTexture* texture) {
  if (texture->builtin != mjBUILTIN_NONE) return true;
  const DecodedAsset* asset = take_asset(job, texture->file);
  if (!asset) return false;
  texture->width = asset->width;
  texture->height = asset->height;
  texture->nchannel = 3;
#if mjVERSION_HEADER >= 333
  texture->colorspace = mjCOLORSPACE_LINEAR;  // as MuJoCo takes the file
#endif
  mjs_setBuffer(texture->data, asset->rgb, 3 * asset->width * asset->height);
  return true;
}

mjSpec* embed_scene(const DecodedScene* scene, char* refusal, int refusal_size) {
  const Embedding job = {scene, refusal, refusal_size};
  mjSpec* spec = mj_parseXMLString(scene->xml, NULL, refusal, refusal_size);
  if (!spec) return NULL;
  bool whole = true;
  for (mjsElement* e = mjs_firstElement(spec, mjOBJ_MESH); e; e = mjs_nextElement(spec, e))
    whole &= embed_mesh(job, mjs_asMesh(e));
  for (mjsElement* e = mjs_firstElement(spec, mjOBJ_TEXTURE); e; e = mjs_nextElement(spec, e))
    whole &= embed_texture(job, mjs_asTexture(e));
  if (whole) return spec;
  mj_deleteSpec(spec);
  return NULL;
}
