// JSON files as people save them, parsed by Jansson.
#ifndef ATREST_SCENE_IMPORT_FORMATS_JSON_FILE_H_
#define ATREST_SCENE_IMPORT_FORMATS_JSON_FILE_H_

#include "core/json.h"
#include "scene_import/inputs.h"

/// The file's value, which lives as long as `arena`. Every number is a real. NaN and Infinity,
/// which Python writes though JSON has neither, become strings, so that a reader can name the field
/// that holds them. The error's message does not repeat the path.
bool json_file_read(Inputs* inputs, Arena* arena, const char* path, json_t** root, Error* error);

/// The same from text.
bool json_parse(Arena* arena, Bytes text, json_t** root, Error* error);

/// Whether the text, which may be broken, starts an object that has the key.
bool json_text_has_key(Bytes text, const char* key);

/// The numbers of a list, or of a list of lists. Returns their count, or -1 if it holds anything
/// else, or more than `most`.
int json_flatten(const json_t* list, double* numbers, int most);

/// Whether `value` is such a string.
bool json_is_non_finite(const json_t* value);

#endif  // ATREST_SCENE_IMPORT_FORMATS_JSON_FILE_H_
