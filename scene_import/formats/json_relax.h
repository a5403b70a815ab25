// JSON as people type it and as Python prints it, rewritten as strict JSON.
#ifndef ATREST_SCENE_IMPORT_FORMATS_JSON_RELAX_H_
#define ATREST_SCENE_IMPORT_FORMATS_JSON_RELAX_H_

#include "core/file.h"

/// Strict JSON is left as it is, and every line keeps its number. What cannot be mended is copied,
/// for the parser to name. NaN and Infinity, and numbers with a decimal comma, become strings.
Bytes json_relax(Arena* arena, Bytes text);

/// Whether the word is NaN or an infinity, as Python or JavaScript spell them.
bool is_non_finite_word(Bytes word);

/// Whether a call of this name only gives its argument a type, as array([1, 2]) or np.float64(1)
/// do.
bool is_wrapper_word(Bytes word);

#endif  // ATREST_SCENE_IMPORT_FORMATS_JSON_RELAX_H_
