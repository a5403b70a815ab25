// The host and the scene in one model: compiled for the test, and as a file for the user.
#ifndef ATREST_PIPELINE_HOST_COMBINE_H_
#define ATREST_PIPELINE_HOST_COMBINE_H_

#include "mjcf_export/export.h"
#include "pipeline/host/host.h"
#include "report/report.h"

#define COMBINED_FILE "combined.xml"
#define COMBINED_MARK \
  "<!-- Written by atrest, which replaces or deletes it on its next fit here. -->"

/// As export_compile, for the model that COMBINED_FILE would hold. The scene's bodies come after
/// the host's. The warnings also name what starts inside the host.
bool combine_compile(Arena* arena, const Host* host, const Model* model, ContactProfile profile,
                     CompiledModel* result, Error* error);

/// The text of COMBINED_FILE. The scene is attached to the host's own spec, so call it last.
bool combine_write(Arena* arena, Host* host, const SceneFiles* scene, const char** xml,
                   Error* error);

/// Whether a geom of the combined model is the host's. `host` may be NULL.
bool combined_geom_is_hosts(const Host* host, const mjModel* combined, int geom);

#endif  // ATREST_PIPELINE_HOST_COMBINE_H_
