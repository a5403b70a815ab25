#define _GNU_SOURCE  // for dladdr
#include "pipeline/engine/layer_build.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.h"
#include "pipeline/store/cache.h"

// A call or a callback that a later MuJoCo has changed must fail to compile, and not crash the
// host.
static const char kFlags[] =
    "-std=c11 -D_XOPEN_SOURCE=700 -O2 -fPIC -shared -Werror=implicit-function-declaration "
    "-Werror=incompatible-pointer-types -Werror=int-conversion -Wl,-Bsymbolic";

// The folder that holds mujoco/mujoco.h: in a wheel, in a prefix, or in one with multiarch folders.
static const char* find_headers(Arena* arena, const char* library) {
  const char* chosen = getenv("ATREST_MUJOCO_INCLUDE");
  const char* places[] = {"include", "../include", "../../include"};
  for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
    const char* folder = chosen && *chosen ? chosen : path_beside(arena, library, places[i]);
    if (file_exists(arena_format(arena, "%s/mujoco/mujoco.h", folder))) return folder;
  }
  return NULL;
}

static const char* find_sources(Arena* arena) {
  Dl_info engine;
  return path_beside(arena, dladdr(kFlags, &engine) ? engine.dli_fname : "", ATREST_LAYER_FOLDER);
}

static const char* shell_word(Arena* arena, const char* word) {
  Text text = {.arena = arena};
  text_add(&text, "'");
  for (const char* c = word; *c; c++) {
    if (*c == '\'') text_add(&text, "'\\'");
    text_add_bytes(&text, c, 1);
  }
  text_add(&text, "'");
  return text.data;
}

typedef struct {
  const char *headers, *library;  // the host's; `library` is NULL if the program holds MuJoCo
} Target;

// Compiles the plugins' sources for the host's MuJoCo. Success is judged by whether the output file
// exists, since a host that ignores SIGCHLD has no exit status to read.
static bool compile(Arena* arena, Target target, const char* output, Error* error) {
  const char* sources = shell_word(arena, find_sources(arena));
  const char* command = arena_format(
      arena, "${CC:-cc} %s -I%s -I%s %s/*/*.c %s -lm -o %s </dev/null 2>&1", kFlags, sources,
      shell_word(arena, target.headers), sources,
      target.library ? shell_word(arena, target.library) : "", shell_word(arena, output));
  // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor): every path in it is quoted.
  FILE* compiler = popen(command, "re");
  char line[512], complaint[sizeof line] = "";
  while (compiler && fgets(line, sizeof line, compiler))
    if (!strstr(complaint, "error")) memcpy(complaint, line, sizeof line);
  if (compiler) (void)pclose(compiler);
  if (file_exists(output)) return true;
  return FAIL(error, ERROR_INPUT,
              "the plugins could not be compiled for it (%.*s); if a C compiler is lacking, "
              "install one or name it in CC",
              (int)strcspn(complaint, "\n"), complaint);
}

static bool open_layer(const char* path, LayerInstall* install, Error* error) {
  void* layer = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  *install = layer ? (LayerInstall)dlsym(layer, "atrest_layer_install") : NULL;
  return *install ||
         FAIL(error, ERROR_INPUT, "the plugins were compiled, but do not load (%s)", dlerror());
}

// Users may share a cache, so a library is loaded from it only if it is this user's own, and is not
// writable by everyone.
static bool is_own_file(const char* path) {
  struct stat status;
  return stat(path, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & S_IWOTH);
}

static const char* cached_name(Arena* arena, const OtherMujoco* host, Target target) {
  Paths headers = folder_files(arena, arena_format(arena, "%s/mujoco", target.headers),
                               (const char*[]){".h", NULL});
  const char* settings = arena_format(arena, "%s %u", host->path, (unsigned)geteuid());
  const Digest key = fingerprint(arena, NULL, headers, settings);
  return arena_format(arena, "layer-%016" PRIx64 "%016" PRIx64 ".so", key.high, key.low);
}

static bool keep_in_cache(Arena* scratch, const char* built, const char* cache, const char* name) {
  Bytes bytes;
  Output output = {0};
  if (!file_read(scratch, built, &bytes, &(Error){0})) return false;
  PUSH(scratch, output.files, (AtrestFile){name, bytes.data, bytes.size});
  return save_output(scratch, &output, cache, &(Error){0});
}

static void remove_path(void* path) {
  (void)remove(path);
}

bool layer_load(Arena* scratch, const OtherMujoco* host, LayerInstall* install, Error* error) {
  const Target target = {find_headers(scratch, host->path), host->is_library ? host->path : NULL};
  if (!target.headers) {
    return FAIL(error, ERROR_INPUT,
                "its headers were not found; set ATREST_MUJOCO_INCLUDE to the folder that holds "
                "mujoco/mujoco.h");
  }
  const char *cache = cache_default_folder(scratch), *name = cached_name(scratch, host, target);
  const char* cached = cache ? arena_format(scratch, "%s/%s", cache, name) : NULL;
  if (cached && is_own_file(cached) && open_layer(cached, install, &(Error){0})) return true;

  const char* temporary = getenv("TMPDIR");
  char* folder =
      arena_format(scratch, "%s/atrest-XXXXXX", temporary && *temporary ? temporary : "/tmp");
  if (!mkdtemp(folder))
    return FAIL(error, ERROR_OUTPUT, "%s could not be made to compile the plugins in; set TMPDIR",
                folder);
  arena_defer(scratch, remove_path, folder);
  char* built = arena_format(scratch, "%s/%s", folder, name);
  arena_defer(scratch, remove_path, built);
  if (!compile(scratch, target, built, error)) return false;
  // Some systems run no code from their temporary folder.
  const bool is_cached =
      cached && keep_in_cache(scratch, built, cache, name) && is_own_file(cached);
  return open_layer(is_cached ? cached : built, install, error);
}
