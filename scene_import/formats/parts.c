#include "scene_import/formats/parts.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"

// How many names a message lists, and how many bytes of each.
enum { LISTED_PARTS = 24, SHOWN_BYTES = 60 };

const char* image_path_split(Arena* arena, const char* path, const char** part) {
  static const char* const kEndings[] = {".npz:", ".exr:", ".json:"};
  if (part) *part = NULL;
  for (const char* dot = strchr(path, '.'); dot; dot = strchr(dot + 1, '.')) {
    for (size_t i = 0; i < sizeof kEndings / sizeof *kEndings; i++) {
      const size_t length = strlen(kEndings[i]);
      if (strncasecmp(dot, kEndings[i], length) != 0) continue;
      if (part) *part = dot + length;
      return arena_format(arena, "%.*s", (int)(dot + length - 1 - path), path);
    }
  }
  return path;
}

static bool has_word(const char* name, const char* word) {
  for (const char* at = name; *at; at++) {
    if ((at == name || !isalpha((unsigned char)at[-1])) && strncasecmp(at, word, strlen(word)) == 0)
      return true;
  }
  return false;
}

int part_suits(const char* name, ImageRole role) {
  static const char* const kDepth[] = {"depth", "depths", "distance_to_image_plane", NULL};
  static const char* const kColor[] = {"rgb", "color", "colors", "colour", "image", "img", NULL};
  static const char* const kMask[] = {"mask",     "masks",   "seg",   "segmentation", "segmap",
                                      "instance", "indexob", "label", "labels",       NULL};
  const char* const* words = role == IMAGE_DEPTH ? kDepth : role == IMAGE_COLOR ? kColor : kMask;
  int best = 0;
  for (; *words; words++) {
    if (strcasecmp(name, *words) == 0) return 2;
    best |= has_word(name, *words);
  }
  // A depth_image is no colour, and a depth_mask neither depth nor an object's mask.
  return best && !has_word(name, role == IMAGE_DEPTH ? "mask" : "depth");
}

bool part_refuse(Arena* arena, const ImageQuery* query, const char* kind, const char* extension,
                 Paths names, Error* error) {
  if (!names.count) return FAIL(error, ERROR_INPUT, "holds no %s; save one in it", kind);
  Text list = {.arena = arena};
  for (int i = 0; i < names.count && i < LISTED_PARTS; i++) {
    text_add(&list, i ? ", " : "");
    text_add_printable(&list, arena_format(arena, "\"%.*s\"", SHOWN_BYTES, names.items[i]));
  }
  if (names.count > LISTED_PARTS) text_format(&list, " and %d more", names.count - LISTED_PARTS);
  const char* cause =
      query->part ? arena_format(arena, "has no single %s \"%.*s\"", kind, SHOWN_BYTES, query->part)
                  : arena_format(arena, "leaves open which %s is meant", kind);
  return FAIL(error, ERROR_INPUT, "%s; it has %s; name one after a colon, as in FILE%s:NAME", cause,
              list.data, extension);
}
