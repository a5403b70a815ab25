// MuJoCo libraries in this process other than the one that the engine runs on.
#ifndef ATREST_PIPELINE_ENGINE_OTHER_MUJOCO_H_
#define ATREST_PIPELINE_ENGINE_OTHER_MUJOCO_H_

#include "core/arena.h"
#include "core/error.h"

typedef struct {
  const char* version;
  const char* path;                       ///< of the file that holds it
  bool is_library;                        ///< false if it is linked into the program
  void (*warn)(const char* format, ...);  ///< its mju_warning
} OtherMujoco;

typedef LIST(OtherMujoco) OtherMujocos;

/// Those that are loaded now.
OtherMujocos other_mujocos_find(Arena* arena);

/// Fails if the caller's mjSpec and mjModel may be those of another MuJoCo, whose layout is not
/// ours. `function` names the call, and `remedy` ends the message.
bool check_same_mujoco(Arena* scratch, const char* function, const char* remedy, Error* error);

#endif  // ATREST_PIPELINE_ENGINE_OTHER_MUJOCO_H_
