#include "pipeline/host/saved_xml.h"

#include <string.h>

#include "core/text.h"

// Replaces the text `old` by `new` inside each tag that starts with `tag`.
static const char* replace_in_tags(Arena* arena, const char* xml, const char* tag, const char* old,
                                   const char* new) {
  Text edited = {.arena = arena};
  for (const char* start; (start = strstr(xml, tag));) {
    const char* end = start + strcspn(start, ">");
    const char* found = strstr(start, old);
    if (!found) break;
    if (found < end) {
      text_add_bytes(&edited, xml, (size_t)(found - xml));
      text_add(&edited, new);
      xml = found + strlen(old);
    }
    text_add_bytes(&edited, xml, (size_t)(end - xml));
    xml = end;
  }
  text_add(&edited, xml);
  return edited.data;
}

const char* saved_xml_anchor_cube_faces(Arena* arena, const char* xml) {
  const char* const faces[] = {"right", "left", "up", "down", "front", "back"};
  const char key[] = " texturedir=\"", *start = strstr(xml, key);
  if (!start) return xml;
  // MuJoCo ends the folder with a slash.
  const char *folder = start + strlen(key), *end = strchr(folder, '"');
  xml = arena_format(arena, "%.*s%s", (int)(start - xml), xml, end + 1);
  for (size_t i = 0; i < sizeof faces / sizeof *faces; i++) {
    const char* face = arena_format(arena, " file%s=\"", faces[i]);
    for (int done = 0; strstr(xml + done, face);) {
      done = (int)(strstr(xml + done, face) - xml) + (int)strlen(face);
      if (xml[done] != '/')
        xml = arena_format(arena, "%.*s%.*s%s", done, xml, (int)(end - folder), folder, xml + done);
    }
  }
  return xml;
}

static bool names_a_color_space(const mjSpec* spec) {
  for (mjsElement* e = mjs_firstElement(spec, mjOBJ_TEXTURE); e; e = mjs_nextElement(spec, e))
    if (mjs_asTexture(e)->colorspace != mjCOLORSPACE_AUTO) return true;
  return false;
}

const char* saved_xml_make_portable(Arena* arena, const mjSpec* spec, const char* xml) {
  // compile_spec sets this for the sake of our own thread count.
  xml = replace_in_tags(arena, xml, "<compiler ", " usethread=\"false\"", "");
  // MuJoCo 3.2.7 knows neither a light's type nor a texture's colour space. The writer gives the
  // colour space that it found in the file, which every later version finds again.
  xml = replace_in_tags(arena, xml, "<light ", " type=\"directional\"", " directional=\"true\"");
  xml = replace_in_tags(arena, xml, "<light ", " type=\"spot\"", " directional=\"false\"");
  if (names_a_color_space(spec)) return xml;
  xml = replace_in_tags(arena, xml, "<texture ", " colorspace=\"auto\"", "");
  xml = replace_in_tags(arena, xml, "<texture ", " colorspace=\"linear\"", "");
  return replace_in_tags(arena, xml, "<texture ", " colorspace=\"sRGB\"", "");
}
