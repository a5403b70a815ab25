// Every version of MuJoCo has the same symbols, and the dynamic linker prefers those of the program
// and its libraries. In a program with another MuJoCo, the engine would call that one, and the
// engine's MuJoCo would register its formats there a second time, which ends the process. With
// RTLD_DEEPBIND, both prefer the engine's own libraries. Python needs none of this, since it keeps
// each module's symbols to that module.
#define _GNU_SOURCE  // for dladdr, RTLD_DEEPBIND and RTLD_NOLOAD
#include "open_engine.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char kEngineFile[] = ENGINE_FILE;

// Looks a symbol up in a library that is already loaded. A NULL `library` is the global scope.
static void* loaded_symbol(const char* library, const char* symbol) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  if (!handle) return NULL;
  void* address = dlsym(handle, symbol);
  (void)dlclose(handle);
  return address;
}

// The engine lies beside this library, which may have been loaded through a link. If it does not,
// the search path must lead to it.
static const char* find_engine(char path[PATH_MAX + sizeof kEngineFile]) {
  Dl_info self;
  if (!dladdr(kEngineFile, &self) || !realpath(self.dli_fname, path)) return kEngineFile;
  memcpy(strrchr(path, '/') + 1, kEngineFile, sizeof kEngineFile);
  return access(path, F_OK) == 0 ? path : kEngineFile;
}

// `other` is the version of another MuJoCo that the program sees, or NULL.
static const Engine* load(const char* other, char* cause, size_t size) {
  // RTLD_DEEPBIND would bypass such an allocator in some calls and not in others.
  if (other && loaded_symbol(NULL, "malloc") != loaded_symbol(LIBC_SO, "malloc")) {
    (void)snprintf(cause, size,
                   "a sanitizer or an allocator replaces malloc, so the two cannot be kept apart; "
                   "run without it, or run the command `atrest fit` and load its scene.xml");
    return NULL;
  }
  char path[PATH_MAX + sizeof kEngineFile];
  void* library = dlopen(find_engine(path), RTLD_NOW | RTLD_LOCAL | (other ? RTLD_DEEPBIND : 0));
  const Engine* engine = library ? dlsym(library, "atrest_engine") : NULL;
  if (engine && engine->size == sizeof *engine) return engine;
  (void)snprintf(
      cause, size,
      "%s; atrest needs all of its files, and the libraries of its environment.yml. If the program "
      "has loaded an older copy of one, name the environment's in LD_PRELOAD",
      engine ? ENGINE_FILE " is of another build" : dlerror());
  return NULL;
}

const Engine* open_engine(AtrestError* failure) {
  void* version = loaded_symbol(NULL, "mj_versionString");
  const bool is_other = version && version != loaded_symbol(MUJOCO_SONAME, "mj_versionString");
  const char* other = is_other ? ((const char* (*)(void))version)() : NULL;
  char cause[1024];
  const Engine* engine = load(other, cause, sizeof cause);
  if (engine) return engine;

  (void)snprintf(failure->message, sizeof failure->message,
                 "atrest cannot start with its MuJoCo " ATREST_MUJOCO_VERSION "%s%s: %s",
                 other ? " beside this program's MuJoCo " : "", other ? other : "", cause);
  void* warn = loaded_symbol(NULL, "mju_warning");
  if (warn) ((void (*)(const char*, ...))warn)("%s", failure->message);
  return NULL;
}
