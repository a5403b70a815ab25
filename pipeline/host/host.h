// The user's own model, which the scene is to live in.
#ifndef ATREST_PIPELINE_HOST_HOST_H_
#define ATREST_PIPELINE_HOST_HOST_H_

#include "mjcf_export/files.h"
#include "report/report.h"
#include "scene_import/inputs.h"

#define COMBINED_FILE "combined.xml"
#define COMBINED_MARK \
  "<!-- Written by atrest, which replaces or deletes it on its next fit here. -->"

typedef struct {
  const char* path;
  mjSpec* spec;  ///< names its assets by absolute paths
  mjOption option;
  const char* xml;  ///< all of it in one text, to tell when it changes
} Host;

/// The host lives in `arena`. `inputs` records its files.
bool host_load(Arena* arena, Inputs* inputs, const char* path, Host* host, Error* error);

typedef struct {
  const char* xml;    ///< COMBINED_FILE
  TextList warnings;  ///< of objects that start inside the host's geoms
} Combined;

/// Attaches the scene to the host, which is changed.
bool host_combine(Arena* arena, Host* host, const SceneFiles* scene, const char* prefix,
                  Combined* combined, Error* error);

#endif  // ATREST_PIPELINE_HOST_HOST_H_
