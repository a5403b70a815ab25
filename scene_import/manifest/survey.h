// What can be told of a manifest without opening its images: for a loader and its cache.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_SURVEY_H_
#define ATREST_SCENE_IMPORT_MANIFEST_SURVEY_H_

#include "scene_import/import.h"

/// Whether the text is meant as a manifest, even a broken one: it has "atrest" at its top level,
/// and is no report. It is not parsed, and takes no memory.
bool is_manifest(const void* text, size_t size);

/// A field that the manifest's "options" may hold. Exactly one of the three targets is set; it is
/// left as it is if the field is absent.
typedef struct {
  const char* name;
  double* number;
  int* integer;
  bool* flag;
  double low, high;          ///< the range of a number or an integer
  const char* meaning;       ///< of a number or an integer; ends the sentence "give ..."
  const char* const* words;  ///< if set, the field is one of these, and `integer` gets its index;
                             ///< ends with NULL
} Setting;

/// Reads the manifest's "options" into the settings' targets. An unknown one is a warning.
bool survey_options(Arena* arena, const char* path, ImportOptions options, const Setting* settings,
                    int count, Error* error);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_SURVEY_H_
