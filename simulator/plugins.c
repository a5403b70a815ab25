#define _GNU_SOURCE  // for dladdr, RTLD_DEEPBIND and RTLD_NOLOAD
#include "simulator/plugins.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/path.h"
#include "geometry/vec.h"

// Each library registers the plugins whose names start alike.
typedef struct {
  const char *prefix, *file;
} PluginLibrary;

static const PluginLibrary kLibraries[] = {{"mujoco.pid", "libactuator.so"},
                                           {"mujoco.elasticity.", "libelasticity.so"},
                                           {"mujoco.sdf.", "libsdf_plugin.so"},
                                           {"mujoco.sensor.", "libsensor.so"}};

// From the folder of libmujoco: in conda and in MuJoCo's archives, in its wheel, and in its build.
static const char* const kFolders[] = {"../bin/mujoco_plugin", "plugin", "."};

static bool starts_with(const char* text, const char* prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

// The names of the registered plugins that start with `prefix`; empty if there are none.
static const char* registered(Arena* arena, const char* prefix) {
  const char* names = "";
  for (int slot = 0; slot < mjp_pluginCount(); slot++) {
    const char* name = mjp_getPluginAtSlot(slot)->name;
    if (starts_with(name, prefix))
      names = arena_format(arena, "%s%s%s", names, *names ? ", " : "", name);
  }
  return names;
}

// Whether the program's own symbols are those of another MuJoCo, in which a plugin would register.
static bool sees_other_mujoco(void) {
  void* program = dlopen(NULL, RTLD_LAZY | RTLD_NOLOAD);
  const char* (*version)(void) = (const char* (*)(void))dlsym(program, "mj_versionString");
  (void)dlclose(program);
  return version && version() != mj_versionString();
}

// Takes the copy that lies with the MuJoCo in use. That is also the one that a host which shares
// this MuJoCo would load later, and a second copy would end the process. Returns why it failed.
static const char* load(Arena* arena, const PluginLibrary* library) {
  Dl_info mujoco;
  const char* file =
      dladdr(mj_versionString(), &mujoco) ? path_canonical(arena, mujoco.dli_fname) : NULL;
  if (!file) return "MuJoCo's own library is no longer on disk; start the program again";
  const int folder_length = (int)(path_name(file) - file);
  for (size_t i = 0; i < sizeof kFolders / sizeof *kFolders; i++) {
    const char* path =
        arena_format(arena, "%.*s%s/%s", folder_length, file, kFolders[i], library->file);
    if (access(path, F_OK) != 0) continue;
    const int flags = RTLD_NOW | RTLD_LOCAL | (sees_other_mujoco() ? RTLD_DEEPBIND : 0);
    return dlopen(path, flags) ? NULL : arena_format(arena, "%s", dlerror());
  }
  return arena_format(arena, "it comes with MuJoCo, but %.*s%s has no %s; install libmujoco again",
                      folder_length, file, kFolders[0], library->file);
}

// Returns what to do, or NULL once the plugin is there.
static const char* supply(Arena* arena, const char* name) {
  for (size_t i = 0; i < sizeof kLibraries / sizeof *kLibraries; i++) {
    const PluginLibrary* library = &kLibraries[i];
    if (!starts_with(name, library->prefix)) continue;
    const char* failure = *registered(arena, library->prefix) ? NULL : load(arena, library);
    if (mjp_getPlugin(name, NULL)) return NULL;
    return failure ? failure
                   : arena_format(arena, "this MuJoCo has only %s; name one of them, or remove it",
                                  registered(arena, library->prefix));
  }
  return arena_format(arena,
                      "it does not come with MuJoCo; build its library for MuJoCo %s, and name "
                      "that file in LD_PRELOAD, or load it with mj_loadPluginLibrary first",
                      mj_versionString());
}

bool plugins_supply(Arena* scratch, char* refusal, int refusal_size) {
  const char* lead = "Error: plugin ";
  const char* start = strstr(refusal, lead);
  const char* end = start ? strstr(start, " not found") : NULL;
  if (!end || end < start + strlen(lead)) return false;
  start += strlen(lead);
  const char* name = arena_format(scratch, "%.*s", (int)(end - start), start);
  if (mjp_getPlugin(name, NULL)) return false;
  const char* advice = supply(scratch, name);
  if (advice)
    (void)snprintf(refusal, (size_t)refusal_size, "the plugin %s is missing: %s", name, advice);
  return !advice;
}

bool plugins_match(const mjModel* model) {
  for (int i = 0; i < model->nplugin; i++) {
    const mjpPlugin* plugin = mjp_getPluginAtSlot(model->plugin[i]);
    const mjtSize end = i + 1 < model->nplugin ? model->plugin_attradr[i + 1] : model->npluginattr;
    int attributes = 0;  // each ends in a zero byte
    for (int at = model->plugin_attradr[i]; at < end; at++) attributes += !model->plugin_attr[at];
    if (!plugin || imax(plugin->nattribute, 1) != imax(attributes, 1)) return false;
  }
  return true;
}
