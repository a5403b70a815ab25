#include "layer/decoder.h"

#if mjVERSION_HEADER >= 3005000

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char kContentType[] = "model/atrest";

// MuJoCo passes a decoder no context. This is set once, before the decoder is registered.
static const LayerServices* engine;

// Accepts a file with our content type or extension. Other JSON is accepted only if it is a
// manifest.
static int can_decode(const mjResource* resource) {
  const char* extension = strrchr(resource->name, '.');
  if (!extension || strcasecmp(extension, ".json") != 0) return true;
  const void* text;
  int size = resource->provider ? mju_readResource((mjResource*)resource, &text) : -1;
  return size > 0 && engine->is_manifest(text, (size_t)size);
}

static void log_warning(void* user, const char* message) {
  (void)user;
  mju_warning("atrest: %s", message);
}

static char* copy_content(mjResource* resource, size_t* size) {
  const void* content;
  const int count = mju_readResource(resource, &content);
  char* copy = count >= 0 ? calloc((size_t)count + 1, 1) : NULL;
  if (!copy) return NULL;
  if (count) memcpy(copy, content, (size_t)count);
  *size = (size_t)count;
  return copy;
}

typedef struct {
  mjResource* manifest;
  const mjVFS* vfs;
} Origin;

// The manifest's files are looked up as MuJoCo looks up a model's assets.
static char* fetch(void* user, const char* path, size_t* size) {
  const Origin* origin = user;
  if (strcmp(path, origin->manifest->name) == 0) return copy_content(origin->manifest, size);
  char ignored[256];
  mjResource* resource = mju_openResource("", path, origin->vfs, ignored, sizeof ignored);
  if (!resource) return NULL;
  char* copy = copy_content(resource, size);
  mju_closeResource(resource);
  return copy;
}

static mjSpec* fit(mjResource* resource, const mjVFS* vfs, char* cause, int cause_size) {
  const LayerRequest request = {resource->name, fetch, log_warning, &(Origin){resource, vfs}};
  DecodedScene* scene = engine->fit(&request, cause, (size_t)cause_size);
  if (!scene) return NULL;
  mjSpec* spec = embed_scene(scene, cause, cause_size);
  engine->release(scene);
  return spec;
}

enum { CAUSE_SIZE = 2048 };

#if mjVERSION_HEADER >= 3016000
static mjSpec* decode(mjResource* resource, const mjVFS* vfs, char* error, int error_size) {
  char cause[CAUSE_SIZE];
  mjSpec* spec = fit(resource, vfs, cause, sizeof cause);
  if (!spec && error && error_size > 0)
    (void)snprintf(error, (size_t)error_size, "atrest: %s", cause);
  return spec;
}
#else
// Before MuJoCo 3.16 a decoder cannot fill its caller's error, so the cause goes to the log.
static mjSpec* decode(mjResource* resource, const mjVFS* vfs) {
  char cause[CAUSE_SIZE];
  mjSpec* spec = fit(resource, vfs, cause, sizeof cause);
  if (!spec) log_warning(NULL, cause);
  return spec;
}
#endif

// MuJoCo takes a second registration as a fatal error, and two copies of the library can meet.
bool decoder_register(const LayerServices* services) {
  char name[] = "probe.atrest";
  if (mjp_findDecoder(&(mjResource){.name = name}, kContentType)) return true;
  engine = services;
  mjpDecoder decoder;
  mjp_defaultDecoder(&decoder);
  decoder.content_type = kContentType;
  decoder.extension = ".atrest|.json";
  decoder.can_decode = can_decode;
  decoder.decode = decode;
  mjp_registerDecoder(&decoder);
  return true;
}

#else

bool decoder_register(const LayerServices* services) {
  (void)services;
  return false;
}

#endif
