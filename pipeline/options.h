// The options of a fit: their defaults, their ranges, and their place in a manifest.
#ifndef ATREST_PIPELINE_OPTIONS_H_
#define ATREST_PIPELINE_OPTIONS_H_

#include "atrest.h"
#include "report/report.h"
#include "scene_import/import.h"
#include "solver/solver.h"

AtrestOptions options_default(void);

/// Completes and checks what the caller gave, which may be NULL.
bool options_read(const AtrestOptions* given, AtrestOptions* options, Error* error);

/// Puts each of the manifest's "options" into `options`.
bool options_from_manifest(Arena* arena, const char* path, ImportOptions import,
                           AtrestOptions* options, Error* error);

/// `wished`, but for each of the manifest's settings that `chosen` has moved from its default.
AtrestOptions options_merge(const AtrestOptions* chosen, const AtrestOptions* wished);

/// Text that differs whenever the options would give another result, the host's content aside.
const char* options_summary(Arena* arena, const AtrestOptions* options);

SolverOptions options_for_solver(const AtrestOptions* options);

ReportedOptions options_for_report(const AtrestOptions* options);

const char* options_method_name(const AtrestOptions* options);

#endif  // ATREST_PIPELINE_OPTIONS_H_
