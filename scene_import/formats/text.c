#include "scene_import/formats/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// A double needs 24 characters; some writers pad it with zeros.
enum { LONGEST_NUMBER = 96, LONGEST_COUNT = 18 };

Bytes bytes_of(const char* text) {
  return (Bytes){text, strlen(text)};
}

char* bytes_text(Arena* arena, Bytes bytes) {
  return memcpy(NEW(arena, char, bytes.size + 1), bytes.data, bytes.size);
}

bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

Bytes take(Bytes* text, size_t size) {
  Bytes head = {text->data, size};
  *text = (Bytes){text->data + size, text->size - size};
  return head;
}

Bytes trim(Bytes text) {
  while (text.size && is_blank(text.data[0])) take(&text, 1);
  while (text.size && is_blank(text.data[text.size - 1])) text.size--;
  return text;
}

Bytes take_until(Bytes* text, char mark) {
  const char* end = memchr(text->data, mark, text->size);
  Bytes head = take(text, end ? (size_t)(end - text->data) : text->size);
  if (end) take(text, 1);
  return head;
}

Bytes take_line(Bytes* text) {
  const char* end = memchr(text->data, '\n', text->size);
  return take(text, end ? (size_t)(end - text->data) + 1 : text->size);
}

Bytes take_word(Bytes* text) {
  while (text->size && is_blank(text->data[0])) take(text, 1);
  size_t size = 0;
  while (size < text->size && !is_blank(text->data[size])) size++;
  return take(text, size);
}

bool is_word(Bytes word, const char* expected) {
  return word.size == strlen(expected) && strncasecmp(word.data, expected, word.size) == 0;
}

bool word_number(Bytes word, double* number) {
  char copy[LONGEST_NUMBER + 1], *end = NULL;
  if (!word.size || word.size > LONGEST_NUMBER) return false;
  memcpy(copy, word.data, word.size);
  copy[word.size] = '\0';
  *number = strtod(copy, &end);
  return end == copy + word.size;
}

bool take_count(Bytes* text, uint64_t* count) {
  Bytes word = take_word(text);
  if (!word.size || word.size > LONGEST_COUNT) return false;
  *count = 0;
  for (size_t i = 0; i < word.size; i++) {
    if (word.data[i] < '0' || word.data[i] > '9') return false;
    *count = *count * 10 + (uint64_t)(word.data[i] - '0');
  }
  return true;
}

static bool parts_numbers(char c) {
  return is_blank(c) || (c && strchr(",;[]()\"", c));
}

int text_numbers(Bytes text, double* numbers, int most) {
  int count = 0;
  while (text.size) {
    Bytes line = take_line(&text), rest = take_until(&line, '#');
    while (rest.size) {
      size_t size = 0;
      while (size < rest.size && !parts_numbers(rest.data[size])) size++;
      Bytes word = take(&rest, size ? size : 1);
      if (!size) continue;
      if (count == most || !word_number(word, &numbers[count])) return -1;
      count++;
    }
  }
  return count;
}

bool text_read(Inputs* inputs, Arena* arena, const char* path, Bytes* text, Error* error) {
  if (!inputs_read(inputs, arena, path, text, error)) return false;
  if (memchr(text->data, 0, text->size))
    return FAIL(error, ERROR_INPUT, "is binary or UTF-16; save it as text in UTF-8");
  char* copy = bytes_text(arena, bytes_skip_bom(*text));
  for (char* c = strchr(copy, '\r'); c; c = strchr(c + 1, '\r'))
    if (c[1] != '\n') *c = '\n';
  *text = bytes_of(copy);
  return true;
}
