// Model → MuJoCo: export_compile gives an mjModel to simulate, and export_files what the user gets.
// Numbers are written and read in the calling thread's locale, which must be "C".
#ifndef ATREST_MJCF_EXPORT_EXPORT_H_
#define ATREST_MJCF_EXPORT_EXPORT_H_

#include "mjcf_export/files.h"
#include "mjcf_export/model_build.h"

/// Writes the model as MJCF with its meshes in the text, and compiles that.
bool export_compile(Arena* arena, const Model* model, ContactProfile profile, CompiledModel* result,
                    Error* error);

/// The same, for a caller that has that text from mjcf_scene.
bool export_compile_text(Arena* arena, const Model* model, const char* xml, CompiledModel* result,
                         Error* error);

/// Starts as `{0}`.
typedef struct {
  int threads;        ///< 0 means one per core
  bool add_sensors;   ///< an `atrest.rest` sensor, "<object>_rest", on each free body
  bool skip_objects;  ///< leaves `objects` empty
} ExportOptions;

/// The files for the user. On a host's table they leave the scenery out. All of the result lives in
/// `arena`, and nothing of it in `model`.
SceneFiles export_files(Arena* arena, const Model* model, ContactProfile profile,
                        ExportOptions options);

#endif  // ATREST_MJCF_EXPORT_EXPORT_H_
