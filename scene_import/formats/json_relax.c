#include "scene_import/formats/json_relax.h"

#include <string.h>

#include "core/text.h"
#include "scene_import/formats/text.h"

typedef struct {
  Bytes rest;
  Text out;
  char last;       // the last character written that is not blank
  size_t last_at;  // its place in `out`
  uint64_t calls;  // a bit for each open parenthesis: 1 for a call's, and 0 for a tuple's
} Relaxer;

static void put(Relaxer* r, Bytes part) {
  if (!part.size) return;
  text_add_bytes(&r->out, part.data, part.size);
  if (is_blank(part.data[part.size - 1])) return;
  r->last_at = r->out.size - 1;
  r->last = r->out.data[r->last_at];
}

static void put_char(Relaxer* r, char c) {
  put(r, (Bytes){&c, 1});
}

static void put_quoted(Relaxer* r, Bytes word) {
  put_char(r, '"');
  put(r, word);
  put_char(r, '"');
}

// A zero byte stands for the end of the text.
static char peek(Bytes text, size_t at) {
  return (char)(at < text.size ? text.data[at] : 0);
}

// Drops all up to and with `end`, but for the line feeds.
static void skip_comment(Relaxer* r, const char* end) {
  while (r->rest.size && !bytes_start_with(r->rest, end))
    if (take(&r->rest, 1).data[0] == '\n') put_char(r, '\n');
  if (r->rest.size && *end != '\n') take(&r->rest, strlen(end));
}

// ---- Strings

// Whether JSON knows the escape whose backslash came before `text`.
static bool is_escape(Bytes text) {
  if (peek(text, 0) != 'u') return is_among(peek(text, 0), "\"\\/bfnrt");
  for (size_t i = 1; i <= 4; i++)
    if (!is_among(peek(text, i), "0123456789abcdefABCDEF")) return false;
  return true;
}

// A backslash that starts no escape is itself, as in a Windows path. Only a string that opens with
// a curly quote may close with one.
static void relax_string(Relaxer* r, char quote, bool is_curly) {
  put_char(r, '"');
  while (r->rest.size) {
    const char c = r->rest.data[0], plain = take_plain(&(Bytes){r->rest.data, r->rest.size});
    if ((is_curly ? plain : c) == quote) {
      take_plain(&r->rest);
      put_char(r, '"');
      return;
    }
    take(&r->rest, 1);
    if (c == '\\' && quote == '\'' && peek(r->rest, 0) == quote) {
      put(r, take(&r->rest, 1));
    } else if (c == '\\') {
      put_char(r, c);
      put(r, is_escape(r->rest) ? take(&r->rest, 1) : bytes_of("\\"));
    } else {
      if (c == '"') put_char(r, '\\');
      put_char(r, c);
    }
  }
}

// ---- Numbers and words

// As in 5. and .5; and as in 0,5 for a field's value, where the comma can part nothing.
static void relax_number(Relaxer* r, bool is_negative) {
  const bool is_field = r->last == ':';
  const Bytes start = r->rest, whole = take_span(&r->rest, DIGITS);
  const bool has_comma = is_field && peek(r->rest, 0) == ',' && is_among(peek(r->rest, 1), DIGITS);
  if (has_comma) put_char(r, '"');
  if (is_negative) put_char(r, '-');
  if (has_comma) {
    take(&r->rest, 1);
    take_span(&r->rest, DIGITS "eE+-");
    put(r, (Bytes){start.data, start.size - r->rest.size});
    put_char(r, '"');
    return;
  }
  put(r, whole.size ? whole : bytes_of("0"));
  if (peek(r->rest, 0) == '.') {
    put(r, take(&r->rest, 1));
    const Bytes fraction = take_span(&r->rest, DIGITS);
    put(r, fraction.size ? fraction : bytes_of("0"));
  }
  if (!is_among(peek(r->rest, 0), "eE")) return;
  put(r, take(&r->rest, 1));
  Bytes signed_rest = r->rest;
  const char sign = (char)(signed_rest.size ? take_plain(&signed_rest) : 0);
  if (is_among(sign, "+-")) {
    put_char(r, sign);
    r->rest = signed_rest;
  }
  put(r, take_span(&r->rest, DIGITS));
}

static bool starts_number(Bytes text) {
  return is_among(peek(text, peek(text, 0) == '.'), DIGITS);
}

bool is_non_finite_word(Bytes word) {
  if (bytes_start_with(word, "-")) take(&word, 1);
  return is_word(word, "nan") || is_word(word, "inf") || is_word(word, "infinity");
}

bool is_wrapper_word(Bytes word) {
  static const char* const kTypes[] = {"array", "asarray", "matrix", "tensor",
                                       "float", "double",  "int",    "uint"};
  while (memchr(word.data, '.', word.size)) take_until(&word, '.');
  const Bytes type = take_span(&word, LETTERS);
  take_span(&word, DIGITS);
  for (size_t i = 0; !word.size && i < sizeof kTypes / sizeof *kTypes; i++)
    if (is_word(type, kTypes[i])) return true;
  return false;
}

static void relax_word(Relaxer* r) {
  const Bytes first = take(&r->rest, 1),
              word = {first.data, 1 + take_span(&r->rest, LETTERS DIGITS "_.").size};
  Bytes after = r->rest;
  take_span(&after, " \t");
  if (peek(r->rest, 0) == '(' && is_wrapper_word(word)) {
    put_char(r, ' ');
    take(&r->rest, 1);
    r->calls = r->calls << 1 | 1;
  } else if (peek(r->rest, 0) == '=' && is_word(word, "dtype")) {
    take_span(&r->rest, LETTERS DIGITS "_.=");
  } else if (peek(after, 0) == ':' || is_non_finite_word(word)) {
    put_quoted(r, word);
  } else if (is_word(word, "none")) {
    put(r, bytes_of("null"));
  } else {
    put(r, is_word(word, "true")    ? bytes_of("true")
           : is_word(word, "false") ? bytes_of("false")
                                    : word);
  }
}

// ---- Brackets

static void relax_closing(Relaxer* r, char c) {
  if (r->last == ',') r->out.data[r->last_at] = r->last = ' ';
  if (c != ')') {
    put_char(r, c);
    return;
  }
  put_char(r, r->calls & 1 ? ' ' : ']');
  r->calls >>= 1;
}

static void relax_token(Relaxer* r) {
  const Bytes start = r->rest;
  const char c = take_plain(&r->rest), next = peek(r->rest, 0);
  if (c == '#' || (c == '/' && next == '/') || bytes_start_with(start, "```")) {
    skip_comment(r, "\n");
  } else if (c == '/' && next == '*') {
    take(&r->rest, 1);
    put_char(r, ' ');
    skip_comment(r, "*/");
  } else if (c == '"' || c == '\'') {
    relax_string(r, c, c != start.data[0]);
  } else if (is_among(c, "+-") && starts_number(r->rest)) {
    if (c == '+') put_char(r, ' ');
    relax_number(r, c == '-');
  } else if (starts_number(start)) {
    r->rest = start;
    relax_number(r, false);
  } else if (is_among(start.data[0], LETTERS "_-")) {
    r->rest = start;
    relax_word(r);
  } else if (is_among(c, "]})")) {
    relax_closing(r, c);
  } else if (c == '(') {
    r->calls <<= 1;
    put_char(r, '[');
  } else {
    put_char(r, c);
  }
}

Bytes json_relax(Arena* arena, Bytes text) {
  // Most texts do not grow, so they need no second buffer.
  const size_t room = text.size + text.size / 16 + 2;
  Relaxer r = {text, .out = {arena, NEW(arena, char, room), 0, room}};
  while (r.rest.size) relax_token(&r);
  return (Bytes){r.out.data, r.out.size};
}
