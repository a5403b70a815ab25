#include "scene_import/formats/text.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// A double needs 24 characters; some writers pad it with zeros.
enum { LONGEST_NUMBER = 96, LONGEST_COUNT = 18 };
// A double holds every whole number of this many digits.
enum { EXACT_DIGITS = 15 };

Bytes bytes_of(const char* text) {
  return (Bytes){text, strlen(text)};
}

char* bytes_text(Arena* arena, Bytes bytes) {
  return memcpy(NEW(arena, char, bytes.size + 1), bytes.data, bytes.size);
}

bool is_blank(char c) {
  return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n');
}

bool is_among(char c, const char* characters) {
  return c && strchr(characters, c);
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

Bytes take_span(Bytes* text, const char* characters) {
  size_t size = 0;
  while (size < text->size && is_among(text->data[size], characters)) size++;
  return take(text, size);
}

char take_plain(Bytes* text) {
  static const struct {
    const char* sign;
    char plain;
  } kSigns[] = {{"\u00a0", ' '}, {"\u2009", ' '},  {"\u202f", ' '},  {"\u3000", ' '},
                {"\u200b", ' '}, {"\ufeff", ' '},  {"\u2212", '-'},  {"\u2010", '-'},
                {"\u2011", '-'}, {"\u2013", '-'},  {"\u201c", '"'},  {"\u201d", '"'},
                {"\u201e", '"'}, {"\u2018", '\''}, {"\u2019", '\''}, {"\u00d7", 'x'},
                {"\uff0c", ','}, {"\uff1a", ':'}};
  for (size_t i = 0; (unsigned char)text->data[0] >= 0xc2 && i < sizeof kSigns / sizeof *kSigns;
       i++) {
    if (!bytes_start_with(*text, kSigns[i].sign)) continue;
    take(text, strlen(kSigns[i].sign));
    return kSigns[i].plain;
  }
  return take(text, 1).data[0];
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

// Digits with at most a minus and a point, which is what a mesh has by the thousand. If they are
// few, the number is a quotient of two exact doubles, and so is rounded as strtod would.
static bool read_plain_number(Bytes word, double* number) {
  const bool is_negative = word.size > 1 && word.data[0] == '-';
  int64_t digits = 0, divisor = 0;
  if (!word.size || word.size > EXACT_DIGITS) return false;
  for (size_t i = is_negative; i < word.size; i++) {
    const char c = word.data[i];
    if (c == '.' && !divisor && i > is_negative) {
      divisor = 1;
      continue;
    }
    if (c < '0' || c > '9') return false;
    digits = 10 * digits + (c - '0');
    divisor *= 10;
  }
  const double size = divisor ? (double)digits / (double)divisor : (double)digits;
  *number = is_negative ? -size : size;
  return true;
}

bool word_number(Bytes word, double* number) {
  if (read_plain_number(word, number)) return true;
  char copy[LONGEST_NUMBER + 1], *end = NULL;
  if (!word.size || word.size > LONGEST_NUMBER) return false;
  memcpy(copy, word.data, word.size);
  copy[word.size] = '\0';
  *number = strtod(copy, &end);
  return end == copy + word.size;
}

bool word_decimal(Bytes word, double* number) {
  if (read_plain_number(word, number)) return true;
  char copy[LONGEST_NUMBER];
  size_t size = 0;
  for (; word.size && size < LONGEST_NUMBER; size++) {
    copy[size] = take_plain(&word);
    if (copy[size] == ',') copy[size] = '.';
  }
  return !word.size && word_number(trim((Bytes){copy, size}), number);
}

int thousands_before_comma(Bytes word) {
  take_span(&word, "+-");
  const Bytes before = take_span(&word, DIGITS);
  const bool is_grouped = before.size && before.size <= 3 && before.data[0] != '0' &&
                          take_span(&word, ",").size == 1 && take_span(&word, DIGITS).size == 3;
  return is_grouped && !word.size ? (int)before.size : 0;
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
  return is_blank(c) || is_among(c, ",;[]()\"");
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

// ---- Whole files

static bool decode_utf16(Arena* arena, Bytes* text, Error* error) {
  // A unit of two bytes becomes three at most.
  size_t room = text->size / 2 * 3;
  char *start = NEW(arena, char, room + 1), *from = (char*)text->data, *to = start;
  iconv_t decoder = iconv_open("UTF-8", "UTF-16");
  if ((intptr_t)decoder == -1) return FAIL(error, ERROR_INPUT, "is UTF-16; save it as UTF-8");
  const bool is_whole = iconv(decoder, &from, &text->size, &to, &room) != (size_t)-1;
  iconv_close(decoder);
  *text = (Bytes){start, (size_t)(to - start)};
  return is_whole || FAIL(error, ERROR_INPUT, "is damaged UTF-16; save it as text in UTF-8");
}

bool text_decode(Arena* arena, Bytes bytes, Bytes* text, Error* error) {
  const bool is_utf16 = bytes_start_with(bytes, "\xff\xfe") || bytes_start_with(bytes, "\xfe\xff");
  if (is_utf16 && !decode_utf16(arena, &bytes, error)) return false;
  if (memchr(bytes.data, 0, bytes.size)) {
    return FAIL(error, ERROR_INPUT,
                "is binary or UTF-16 without a byte order mark; save it as text in UTF-8");
  }
  *text = bytes_skip_bom(bytes);
  if (!memchr(text->data, '\r', text->size)) return true;
  char* copy = bytes_text(arena, *text);
  for (char* c = strchr(copy, '\r'); c; c = strchr(c + 1, '\r'))
    if (c[1] != '\n') *c = '\n';
  text->data = copy;
  return true;
}

bool text_read(Inputs* inputs, Arena* arena, const char* path, Bytes* text, Error* error) {
  return inputs_read(inputs, arena, path, text, error) && text_decode(arena, *text, text, error);
}

// The bytes of the character at the front, if it has several and they are well formed; else 0.
static size_t sequence_size(Bytes text) {
  const unsigned char lead = (unsigned char)text.data[0];
  const size_t size = lead < 0xc2 || lead > 0xf4 ? 0 : 2 + (size_t)(lead >= 0xe0) + (lead >= 0xf0);
  for (size_t i = 1; i < size; i++)
    if (i == text.size || (text.data[i] & 0xc0) != 0x80) return 0;
  return size;
}

Bytes text_plain(Arena* arena, Bytes text) {
  char* plain = NEW(arena, char, text.size + 1);
  size_t used = 0;
  while (text.size) {
    if (bytes_start_with(text, "```")) {
      take_span(&text, "`" LETTERS);
      continue;
    }
    const Bytes start = text;
    plain[used] = take_plain(&text);
    const size_t size = (unsigned char)plain[used] < 0x80 ? 1 : sequence_size(start);
    if (!size) plain[used] = '?';
    if (size > 1) memcpy(plain + used + 1, take(&text, size - 1).data, size - 1);
    used += size ? size : 1;
  }
  return (Bytes){plain, used};
}
