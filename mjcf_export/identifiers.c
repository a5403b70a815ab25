#include "mjcf_export/identifiers.h"

#include <string.h>

#include "core/text.h"
#include "mjcf_export/assets.h"

enum { MOST_LETTERS = 40 };  // with a number after them, they still fit in the stem of a file

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define WORD_CHARACTERS LETTERS "0123456789_"

// The parts of the name that are words already, joined by '_'.
static const char* word_of(Arena* arena, const char* name) {
  Text word = {.arena = arena};
  name += strcspn(name, WORD_CHARACTERS);
  if (!strspn(name, LETTERS)) text_add(&word, "object");
  while (*name) {
    const size_t length = strspn(name, WORD_CHARACTERS);
    if (word.size) text_add(&word, "_");
    text_add_bytes(&word, name, length);
    name += length + strcspn(name + length, WORD_CHARACTERS);
  }
  return arena_format(arena, "%.*s", MOST_LETTERS, word.data);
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
