// Edits as a sentence.
#ifndef ATREST_VALIDATION_ADVICE_H_
#define ATREST_VALIDATION_ADVICE_H_

#include "validation/edits.h"

/// Such as `set cone="elliptic" on <option>, and set friction="1" on the geom of "box"`. The edits
/// of one element must follow one another. A long list is cut short.
const char* advice_text(Arena* arena, const mjModel* model, Edits edits);

#endif  // ATREST_VALIDATION_ADVICE_H_
