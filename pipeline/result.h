// What the caller keeps of a fit: the files and the main figures, without the images and hulls.
#ifndef ATREST_PIPELINE_RESULT_H_
#define ATREST_PIPELINE_RESULT_H_

#include "atrest.h"
#include "mjcf_export/files.h"
#include "pipeline/store/save.h"
#include "report/report.h"
#include "scene/observation.h"

#define REPORT_FILE "report.json"
#define PAGE_FILE "report.html"

struct AtrestResult {
  Arena arena;  ///< owns all that the other fields point to
  bool at_rest;
  AtrestFormat format;
  int missing_variants;  ///< how many of those that were asked for could not be made
  Files files;           ///< in the order in which they are saved: none names a later one
  AtrestObject* objects;
  int object_count;
  TextList warnings;
  TextList gone;
  Paths inputs;  ///< as Output.inputs
};

/// An empty result that is released with `owner`.
AtrestResult* result_create(Arena* owner);

/// Adds a copy of a text as a file. `path` must outlive the result.
void result_add_text(AtrestResult* result, const char* path, const char* text);

/// Adds the model and its assets, and any models of its objects. `files` must be in the result's
/// arena. Call it after result_describe.
void result_add_model(AtrestResult* result, const SceneFiles* files);

/// Adds files that are in the result's arena.
void result_add_assets(AtrestResult* result, Assets assets);

void result_add_files(AtrestResult* result, Files files);

/// Copies the verdict, the warnings and each object's figures.
void result_describe(AtrestResult* result, const Observation* observation, const FitReport* report);

/// The text of one of its files; NULL if there is none.
const char* result_text(const AtrestResult* result, const char* path);

/// The model and its assets, which stay the result's.
SceneFiles result_scene(Arena* scratch, const AtrestResult* result);

/// Saves the files and then `last`, unless that is NULL, as save_output does. It fails rather than
/// take the report and the assets from a result of another format.
bool result_save(Arena* scratch, const AtrestResult* result, const AtrestFile* last,
                 const char* folder, Error* error);

#endif  // ATREST_PIPELINE_RESULT_H_
