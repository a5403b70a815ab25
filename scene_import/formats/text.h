// Lines, words and numbers, taken from the front of some bytes.
#ifndef ATREST_SCENE_IMPORT_FORMATS_TEXT_H_
#define ATREST_SCENE_IMPORT_FORMATS_TEXT_H_

#include <stdint.h>

#include "scene_import/inputs.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

Bytes bytes_of(const char* text);

/// A copy that ends in a zero byte.
char* bytes_text(Arena* arena, Bytes bytes);

bool is_blank(char c);

/// False for a zero byte.
bool is_among(char c, const char* characters);

/// Without blanks at either end.
Bytes trim(Bytes text);

/// `size` is at most that of `text`.
Bytes take(Bytes* text, size_t size);

/// What comes before the next `mark`, which is dropped; or all that is left.
Bytes take_until(Bytes* text, char mark);

/// As many of these characters as there are at the front.
Bytes take_span(Bytes* text, const char* characters);

/// The next byte of a text that is not empty. For a sign that a word processor or a web page puts
/// in place of an ASCII one, such as U+2212 for the minus, it takes the whole sign and gives that.
char take_plain(Bytes* text);

/// With its line feed.
Bytes take_line(Bytes* text);

/// Empty at the end of the text.
Bytes take_word(Bytes* text);

/// In any letter case.
bool is_word(Bytes word, const char* expected);

/// False unless all of the word is a number, which may be NaN or infinite.
bool word_number(Bytes word, double* number);

/// The same with a decimal point or a decimal comma.
bool word_decimal(Bytes word, double* number);

/// If a word's comma may also part thousands, as in 12,500, the count of digits before it; else 0.
int thousands_before_comma(Bytes word);

/// False unless the next word is digits alone.
bool take_count(Bytes* text, uint64_t* count);

/// Reads numbers parted by blanks, commas, semicolons or brackets, and skips comments after '#'.
/// Returns their count, or -1 if there are other words or more than `most`.
int text_numbers(Bytes text, double* numbers, int most);

/// A file's bytes as UTF-8, without a byte order mark, and with line feeds for lone returns. They
/// are UTF-8, unless the mark is that of UTF-16.
bool text_decode(Arena* arena, Bytes bytes, Bytes* text, Error* error);

/// A whole file, decoded so. The error's message does not repeat the path.
bool text_read(Inputs* inputs, Arena* arena, const char* path, Bytes* text, Error* error);

/// For a text whose numbers matter, and not its words: a copy with the signs of `take_plain`, with
/// '?' for each byte that is no UTF-8, and without Markdown's code fences.
Bytes text_plain(Arena* arena, Bytes text);

#endif  // ATREST_SCENE_IMPORT_FORMATS_TEXT_H_
