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

/// As much of a file as can be decoded and made strict JSON, without parsing it.
Bytes json_text(Arena* arena, Bytes file);

/// Whether such a text, which may be broken, starts an object that has the key.
bool json_text_has_key(Bytes text, const char* key);

/// The numbers of a list, or of a list of lists. Returns their count, or -1 if it holds anything
/// else, or more than `most`.
int json_flatten(const json_t* list, double* numbers, int most);

/// A finite number, which may be in quotes, and there with a decimal comma. False for any other
/// value, and for one whose comma may also part thousands.
bool json_as_number(const json_t* value, double* number);

/// Whether `value` is a string that stands for NaN or Infinity.
bool json_is_non_finite(const json_t* value);

#endif  // ATREST_SCENE_IMPORT_FORMATS_JSON_FILE_H_
