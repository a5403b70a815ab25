// Calling MuJoCo from a library. Left alone, it prints its warnings, writes a log file into the
// current folder, and ends the process on an error.
#ifndef ATREST_SIMULATOR_SIMULATOR_H_
#define ATREST_SIMULATOR_SIMULATOR_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"
#include "core/error.h"

/// Runs `work(context)` with this thread's MuJoCo messages held back, and with XML written at
/// nine digits. An error in MuJoCo unwinds `work` and becomes ERROR_INTERNAL. Warnings are for
/// `work` to read from its mjData or mjSpec. The host's handler and other threads are not touched.
bool simulator_call(void (*work)(void*), void* context, Error* error);

typedef LIST(const char*) Warnings;

/// As mj_parseXML, within simulator_call. It also adds the warnings of decoders to `warnings`, in
/// `arena`, and puts the cause of a decoder's failure into `refusal`. A plugin of MuJoCo's own is
/// loaded if the model needs it.
mjSpec* parse_model_file(Arena* arena, const char* path, const mjVFS* vfs, Warnings* warnings,
                         char* refusal, int refusal_size);

/// As mj_parseXMLString, with plugins as above.
mjSpec* parse_model_text(Arena* scratch, const char* xml, const mjVFS* vfs, char* refusal,
                         int refusal_size);

/// Each hands an object, which may be NULL, to the arena, and returns it.
mjSpec* own_spec(Arena* arena, mjSpec* spec);
mjModel* own_model(Arena* arena, mjModel* model);
mjData* own_data(Arena* arena, mjData* data);

/// Compiles on the calling thread alone: MuJoCo's own threads would be beyond the caller's count,
/// and beyond simulator_call. The model lives in `arena`; NULL leaves the reason in the spec.
mjModel* compile_spec(Arena* arena, mjSpec* spec, const mjVFS* vfs);

/// The same for a scene of ours. It has no actuators, so actuation is switched off, which keeps
/// MuJoCo from calling the global control callback of a host that shares this MuJoCo.
mjModel* compile_scene(Arena* arena, mjSpec* spec);

/// Adds what MuJoCo warned of when it compiled `spec`.
void add_compiler_warnings(Arena* arena, const mjSpec* spec, Warnings* warnings);

/// An empty file system in memory, released with the arena.
mjVFS* new_vfs(Arena* arena);

#endif  // ATREST_SIMULATOR_SIMULATOR_H_
