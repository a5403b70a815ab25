#include "scene_import/formats/typed_text.h"

#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "scene_import/formats/json_relax.h"
#include "scene_import/formats/text.h"

// Longer names are cut, and a line with more cells is no table's header.
enum { LONGEST_NAME = 80, MOST_COLUMNS = 32 };

#define WORD_CHARACTERS LETTERS DIGITS "_.-"

typedef struct {
  Arena* arena;
  TypedExtent (*extent_of)(Arena* arena, const char* name);
  TypedEntries* entries;
  const char* heading;
  // The entry that is being read.
  char name[LONGEST_NAME + 1];
  Text value;
  bool is_assigned;     // a colon or an equals sign followed its name
  bool name_is_closed;  // a further word would start another name
  bool name_is_new;     // it stands on this line
  int brackets;         // square ones that are open
} Reader;

// ---- Words

static bool is_letter(char c) {
  return is_among(c, LETTERS "_") || (unsigned char)c >= 0x80;
}

static Bytes take_name(Bytes* line) {
  size_t size = 0;
  while (size < line->size &&
         (is_letter(line->data[size]) || is_among(line->data[size], WORD_CHARACTERS)))
    size++;
  return take(line, size);
}

static bool starts_assignment(Bytes text) {
  take_span(&text, " \t\"'");
  return bytes_start_with(text, ":") || bytes_start_with(text, "=");
}

// Whether the text starts with a word that is not part of a value: no number, unit or call.
static bool starts_name(Bytes text) {
  if (!text.size || !is_letter(text.data[0])) return false;
  const Bytes word = take_name(&text);
  if (starts_assignment(text)) return true;
  Bytes digits = word;
  take_span(&digits, "x");
  const bool is_size = digits.size < word.size && take_span(&digits, DIGITS).size && !digits.size;
  const bool is_call = bytes_start_with(text, "(") && is_wrapper_word(word);
  return !is_call && !is_size && !is_non_finite_word(word) && !is_word(word, "px") &&
         !is_word(word, "pixel") && !is_word(word, "pixels");
}

static Bytes without_comment(Bytes line) {
  line = trim(line);
  if (bytes_start_with(line, ";")) return take(&line, 0);
  for (size_t i = 0; i < line.size; i++) {
    const Bytes rest = {line.data + i, line.size - i};
    if (is_among(line.data[i], "#%") || bytes_start_with(rest, "//")) return take(&line, i);
  }
  return line;
}

// ---- Entries

// A name without a value is a heading.
static void finish_entry(Reader* r) {
  const char* name = arena_format(r->arena, "%s", r->name);
  if (r->value.size) {
    PUSH(r->arena, *r->entries, (TypedEntry){r->heading, name, {r->value.data, r->value.size}});
  } else if (*name) {
    r->heading = name;
  }
  r->name[0] = '\0';
  r->value = (Text){.arena = r->arena};
  r->is_assigned = r->name_is_closed = false;
}

static void add_word(Reader* r, Bytes word) {
  if (r->value.size || r->name_is_closed) finish_entry(r);
  r->name_is_new = true;
  const size_t used = strlen(r->name);
  (void)snprintf(r->name + used, sizeof r->name - used, "%s%.*s", used ? " " : "", (int)word.size,
                 word.data);
}

// Words after a colon are its value, up to the next comma or the next name with a colon.
static void take_words(Reader* r, Bytes* line) {
  const Bytes start = *line;
  while (line->size && !is_among(line->data[0], ",;[")) {
    Bytes after = *line;
    const Bytes word = take_name(&after);
    if (word.size && starts_assignment(after)) break;
    take(line, word.size ? word.size : 1);
  }
  text_add_bytes(&r->value, start.data, start.size - line->size);
  finish_entry(r);
}

// What stands before a colon is no value. A digit there is part of the name, as in "Camera 2:", and
// the rest a remark, as in "K (3x3):".
static void assign(Reader* r) {
  if (r->value.size && (r->name_is_closed || !r->name[0])) return;
  const Bytes before = r->value.size ? trim(bytes_of(r->value.data)) : bytes_of("");
  r->value = (Text){.arena = r->arena};
  if (before.size == 1) add_word(r, before);
  r->is_assigned = r->name_is_closed = true;
}

static void take_token(Reader* r, Bytes* line) {
  const char c = line->data[0];
  if (r->value.size && bytes_start_with(*line, "x ")) {  // as in 640 x 480
    text_add_bytes(&r->value, take(line, 1).data, 1);
  } else if (starts_name(*line)) {
    if (r->is_assigned && !r->value.size) {
      take_words(r, line);
    } else {
      add_word(r, take_name(line));
    }
  } else if (is_letter(c)) {
    const Bytes word = take_name(line);
    if (!bytes_start_with(*line, "(")) text_format(&r->value, " %.*s", (int)word.size, word.data);
  } else if (is_among(c, DIGITS "+-.?")) {
    const Bytes number = take_span(line, WORD_CHARACTERS "+?");
    // A rule, as under a table's header, has no digit.
    Bytes rule = number;
    take_span(&rule, "-.+");
    if (rule.size || number.size == 1) text_add_bytes(&r->value, number.data, number.size);
  } else {
    take(line, 1);
    r->brackets += (c == '[') - (c == ']');
    if (is_among(c, ":=")) assign(r);
    if (r->value.size) text_add_bytes(&r->value, is_among(c, ",*/") ? &c : " ", 1);
  }
}

// A name's value goes on over the line's end inside brackets, if it starts on a line of its own, or
// if it is expected to.
static void read_line(Reader* r, Bytes line) {
  Bytes item = line;
  if (take_span(&item, "-*").size == 1 && take_span(&item, " ").size && starts_name(item))
    line = item;  // of a list with bullets
  r->name_is_new = false;
  while (line.size) take_token(r, &line);
  const TypedExtent extent = r->extent_of(r->arena, r->name);
  const bool goes_on = r->brackets > 0 || !r->name[0] || extent == TYPED_LINES ||
                       (r->value.size ? !r->name_is_new : r->is_assigned || extent == TYPED_LINE);
  if (!goes_on) finish_entry(r);
  if (r->value.size) text_add(&r->value, "\n");
  r->is_assigned = false;
  r->name_is_closed = true;
}

// ---- Lines of other kinds

// `[left]` in an INI file, or a line of rs-enumerate-devices: Intrinsic of "Depth" / 640x480.
static bool read_heading(Reader* r, Bytes line) {
  Bytes rest = line;
  const bool is_section = bytes_start_with(line, "[");
  if (!is_section && !bytes_start_with(line, "Intrinsic of \"")) return false;
  take_until(&rest, is_section ? '[' : '"');
  const Bytes title = take_until(&rest, is_section ? ']' : '"');
  if (is_section && (rest.size || !starts_name(title) || memchr(title.data, '=', title.size)))
    return false;
  finish_entry(r);
  add_word(r, title);
  finish_entry(r);
  return true;
}

static int split_cells(Bytes line, char mark, Bytes* cells) {
  int count = 0;
  for (line = trim(line); line.size; count++) {
    if (count == MOST_COLUMNS) return 0;
    take_span(&line, " ");
    const bool is_quoted = take_span(&line, "\"").size == 1;
    if (is_quoted) cells[count] = take_until(&line, '"');
    const Bytes cell = is_quoted || mark != ' ' ? take_until(&line, mark) : take_word(&line);
    if (!is_quoted) cells[count] = trim(cell);
  }
  return count;
}

static void add_row(Reader* r, const Bytes* names, const Bytes* cells, int count, int number) {
  finish_entry(r);
  const char* heading = arena_format(r->arena, "row %d", number);
  for (int i = 0; i < count; i++) {
    Bytes name = names[i], cell = cells[i];
    // A spreadsheet may mean a negative number by this.
    if (bytes_start_with(cell, "("))
      cell = bytes_of(arena_format(r->arena, "%.*s in brackets", (int)cell.size, cell.data));
    name = take_until(&name, '(');
    if (name.size > LONGEST_NAME) name.size = LONGEST_NAME;
    PUSH(r->arena, *r->entries, (TypedEntry){heading, bytes_text(r->arena, trim(name)), cell});
  }
}

// A line of names over a line with as many cells. NumPy writes the names as a comment.
static bool read_table(Reader* r, Bytes header, Bytes* text) {
  Bytes names[MOST_COLUMNS], cells[MOST_COLUMNS], rest = *text;
  take_span(&header, "#% \t");
  const char* mark = ";\t, ";
  while (mark[1] && !memchr(header.data, *mark, header.size)) mark++;
  const int count = split_cells(header, *mark, names);
  bool has_fx = false;
  for (int i = 0; i < count; i++) {
    Bytes after = names[i];
    const Bytes name = take_name(&after);
    if (names[i].size && (!starts_name(names[i]) || starts_assignment(after))) return false;
    has_fx |= is_word(name, "fx") || is_word(name, "f_x");
  }
  if (count < 4 || !has_fx) return false;
  int rows = 0;
  for (bool is_later = false;; is_later = true) {  // the first may give units
    const Bytes row = without_comment(take_line(&rest));
    if (split_cells(row, *mark, cells) != count && split_cells(row, ' ', cells) != count) break;
    if (strcspn(bytes_text(r->arena, row), DIGITS) < row.size) {
      add_row(r, names, cells, count, ++rows);
    } else if (is_later) {
      break;
    }
    if (rows) *text = rest;
  }
  return rows > 0;
}

bool typed_parse(Arena* arena, Bytes text, TypedExtent (*extent_of)(Arena* arena, const char* name),
                 TypedEntries* entries, Error* error) {
  *entries = (TypedEntries){0};
  Reader r = {arena, extent_of, entries, .value.arena = arena};
  while (text.size) {
    const Bytes whole = trim(take_line(&text)), line = without_comment(whole);
    if (read_table(&r, whole, &text) || !line.size) continue;
    if (r.brackets > 0 || !read_heading(&r, line)) read_line(&r, line);
  }
  finish_entry(&r);
  return r.brackets <= 0 ||
         FAIL(error, ERROR_INPUT, "has a [ that is never closed; copy or save the file again");
}
