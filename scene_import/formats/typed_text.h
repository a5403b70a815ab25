// Named numbers as people type them and as programs print them: `fx = 615`, a matrix from NumPy or
// MATLAB, a table with a header, an INI file.
#ifndef ATREST_SCENE_IMPORT_FORMATS_TYPED_TEXT_H_
#define ATREST_SCENE_IMPORT_FORMATS_TYPED_TEXT_H_

#include "core/file.h"

typedef struct {
  const char* heading;  ///< the last line before it that is a name alone; may be NULL
  const char* name;     ///< its words, with a space between them; empty if there are none
  Bytes value;          ///< numbers, for `typed_numbers`, or the words after a colon
} TypedEntry;

typedef LIST(TypedEntry) TypedEntries;

/// How far a name's numbers may reach, where neither brackets nor a colon tell.
typedef enum {
  TYPED_UNKNOWN,  ///< they are on the name's line
  TYPED_LINE,     ///< on that line, or else after it
  TYPED_LINES,    ///< up to the next name
} TypedExtent;

/// `text` comes from `text_plain`.
bool typed_parse(Arena* arena, Bytes text, TypedExtent (*extent_of)(Arena* arena, const char* name),
                 TypedEntries* entries, Error* error);

/// What `typed_numbers` returns if it cannot give a count.
enum { TYPED_NO_NUMBERS = -1, TYPED_AMBIGUOUS = -2 };

/// Reads up to `most` numbers, and returns their count. A comma between digits is a decimal one if
/// all numbers can be read so and are then at least `least`. One such as 1,234 is ambiguous, unless
/// another comma shows what it means.
int typed_numbers(Bytes text, double* numbers, int least, int most);

#endif  // ATREST_SCENE_IMPORT_FORMATS_TYPED_TEXT_H_
