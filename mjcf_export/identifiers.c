#include "mjcf_export/identifiers.h"

#include <string.h>

#include "core/text.h"
#include "mjcf_export/assets.h"

enum { MOST_LETTERS = 40 };  // with a number after them, they still fit in the stem of a file

static bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static const char* word_of(Arena* arena, const char* name) {
  char* word = arena_format(arena, "%s%s", is_letter(*name) ? "" : "object_", name);
  if (strlen(word) > MOST_LETTERS) word[MOST_LETTERS] = '\0';
  for (char* c = word; *c; c++)
    if (!is_letter(*c) && (*c < '0' || *c > '9')) *c = '_';
  return word;
}

typedef LIST(const char*) Stems;

// False if the word is taken.
static bool claim(Arena* arena, Stems* taken, const char* word) {
  const char* stem = asset_stem(arena, word);
  for (int i = 0; i < taken->count; i++)
    if (texts_match(taken->items[i], stem)) return false;
  PUSH(arena, *taken, stem);
  return true;
}

const char* const* body_identifiers(Arena* arena, const Model* model) {
  const char** identifiers = NEW(arena, const char*, model->body_count);
  Stems taken = {0};
  PUSH(arena, taken, "world");
  PUSH(arena, taken, "scenery");
  PUSH(arena, taken, "cameras");
  // From the scenery on, so that its pieces have the same identifiers in every scene.
  for (int i = 0; i < model->body_count; i++) {
    const int b = (model->object_count + i) % model->body_count;
    const char* word = word_of(arena, model->bodies[b].name);
    if (texts_match(word, model->bodies[b].name) && claim(arena, &taken, word))
      identifiers[b] = word;
  }
  for (int b = 0; b < model->body_count; b++) {
    if (identifiers[b]) continue;
    const char* word = word_of(arena, model->bodies[b].name);
    identifiers[b] = word;
    for (int number = 2; !claim(arena, &taken, identifiers[b]); number++)
      identifiers[b] = arena_format(arena, "%s_%d", word, number);
  }
  return identifiers;
}
