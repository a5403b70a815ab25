#define _GNU_SOURCE  // for dladdr, dl_iterate_phdr and RTLD_NOLOAD
#include "pipeline/engine/other_mujoco.h"

#include <dlfcn.h>
#include <link.h>
#include <mujoco/mujoco.h>
#include <stdio.h>
#include <string.h>

#include "core/path.h"

typedef const char* (*VersionFunction)(void);

// The paths are collected while the dynamic loader holds its lock. An arena that ran out of memory
// would unwind past that lock, so they go into fixed buffers.
enum { MOST_LIBRARIES = 8 };
typedef struct {
  char paths[MOST_LIBRARIES][4096];
  int count;
} Libraries;

static bool names_mujoco(const char* path) {
  return strncmp(path_name(path), "libmujoco", strlen("libmujoco")) == 0;
}

static int note_library(struct dl_phdr_info* object, size_t size, void* context) {
  (void)size;
  Libraries* found = context;
  if (names_mujoco(object->dlpi_name))
    (void)snprintf(found->paths[found->count++], sizeof *found->paths, "%s", object->dlpi_name);
  return found->count == MOST_LIBRARIES;
}

// Looks in a loaded library, or with a NULL path in the program and all that it sees. The result
// has no version if no MuJoCo is there.
static OtherMujoco find_mujoco_in(const char* path, bool* is_ours) {
  OtherMujoco found = {0};
  void* handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  void* symbol = handle ? dlsym(handle, "mj_versionString") : NULL;
  Dl_info place;
  *is_ours = (VersionFunction)symbol == mj_versionString;
  if (symbol && dladdr(symbol, &place)) {
    found =
        (OtherMujoco){((VersionFunction)symbol)(), place.dli_fname, names_mujoco(place.dli_fname),
                      (void (*)(const char*, ...))dlsym(handle, "mju_warning")};
  }
  if (handle) (void)dlclose(handle);
  return found;
}

// Python loads its MuJoCo outside the program's scope, so libraries are also found by name.
OtherMujocos other_mujocos_find(Arena* arena) {
  Libraries* libraries = NEW(arena, Libraries, 1);
  dl_iterate_phdr(note_library, libraries);
  OtherMujocos others = {0};
  for (int i = -1; i < libraries->count; i++) {
    bool is_known;
    const OtherMujoco found = find_mujoco_in(i < 0 ? NULL : libraries->paths[i], &is_known);
    for (int k = 0; k < others.count; k++) is_known |= others.items[k].version == found.version;
    if (found.version && found.warn && !is_known) PUSH(arena, others, found);
  }
  return others;
}

bool check_same_mujoco(Arena* scratch, const char* function, const char* remedy, Error* error) {
  bool program_has_ours;
  (void)find_mujoco_in(NULL, &program_has_ours);
  const OtherMujocos others = program_has_ours ? (OtherMujocos){0} : other_mujocos_find(scratch);
  if (others.count == 0) return true;
  return FAIL(error, ERROR_INPUT,
              "%s passes MuJoCo's structs, but atrest runs on its own MuJoCo %s and this program "
              "has MuJoCo %s; %s",
              function, mj_versionString(), others.items[0].version, remedy);
}
