// What follows from the tables of options in atrest.h: range checks, the manifest's "options", the
// cache key, and each stage's share.
#ifndef ATREST_PIPELINE_OPTIONS_H_
#define ATREST_PIPELINE_OPTIONS_H_

#include "atrest.h"
#include "core/json.h"
#include "pipeline/host/host.h"
#include "report/report.h"
#include "scene_import/import.h"
#include "solver/solver.h"
#include "validation/options.h"

/// Completes and checks what the caller gave, which may be NULL.
bool options_read(const AtrestOptions* given, AtrestOptions* options, Error* error);

/// Puts each of the manifest's "options" into `options`.
bool options_from_manifest(Arena* arena, const char* path, ImportOptions import,
                           AtrestOptions* options, Error* error);

/// Puts each number, choice and switch of a stored report's "options" into `options`.
bool options_from_report(Arena* arena, const json_t* report, AtrestOptions* options, Error* error);

/// Puts back into `merged` each number, choice and switch that the caller moved from its default.
void options_prefer_caller(const AtrestOptions* caller, AtrestOptions* merged);

/// Text that differs whenever the options would give another result, the host's content aside.
const char* options_cache_key(Arena* arena, const AtrestOptions* options);

SolverOptions options_for_solver(const AtrestOptions* options);

/// A host that is yet to be loaded.
Host options_for_host(const AtrestOptions* options);

ReportedOptions options_for_report(Arena* arena, const AtrestOptions* options);

const char* options_method_name(const AtrestOptions* options);

/// These complete and check what the caller gave, which may be NULL.
bool options_for_export(const AtrestExportOptions* given, AtrestExportOptions* options,
                        Error* error);
bool options_for_validation(const AtrestValidateOptions* given, ValidateOptions* options,
                            Error* error);

#endif  // ATREST_PIPELINE_OPTIONS_H_
