// Lines, words and numbers, taken from the front of some bytes.
#ifndef ATREST_SCENE_IMPORT_FORMATS_TEXT_H_
#define ATREST_SCENE_IMPORT_FORMATS_TEXT_H_

#include <stdint.h>

#include "scene_import/inputs.h"

Bytes bytes_of(const char* text);

/// A copy that ends in a zero byte.
char* bytes_text(Arena* arena, Bytes bytes);

bool is_blank(char c);

/// Without blanks at either end.
Bytes trim(Bytes text);

/// `size` is at most that of `text`.
Bytes take(Bytes* text, size_t size);

/// What comes before the next `mark`, which is dropped; or all that is left.
Bytes take_until(Bytes* text, char mark);

/// With its line feed.
Bytes take_line(Bytes* text);

/// Empty at the end of the text.
Bytes take_word(Bytes* text);

/// In any letter case.
bool is_word(Bytes word, const char* expected);

/// False unless all of the word is a number, which may be NaN or infinite.
bool word_number(Bytes word, double* number);

/// False unless the next word is digits alone.
bool take_count(Bytes* text, uint64_t* count);

/// Reads numbers parted by blanks, commas, semicolons or brackets, and skips comments after '#'.
/// Returns their count, or -1 if there are other words or more than `most`.
int text_numbers(Bytes text, double* numbers, int most);

/// A whole text file in UTF-8, without a byte order mark, and with line feeds for lone returns.
/// The error's message does not repeat the path.
bool text_read(Inputs* inputs, Arena* arena, const char* path, Bytes* text, Error* error);

#endif  // ATREST_SCENE_IMPORT_FORMATS_TEXT_H_
