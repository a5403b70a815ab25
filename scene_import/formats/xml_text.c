#include "scene_import/formats/xml_text.h"

#include <libxml/parser.h>
#include <string.h>

#include "core/json.h"
#include "core/text.h"
#include "scene_import/formats/text.h"
#include "scene_import/limits.h"

// libxml2 compares each attribute of an element with all before it.
enum { MAX_ATTRIBUTES = 10000 };

static void release_parser(void* parser) {
  xmlFreeParserCtxt(parser);
}

static void release_document(void* document) {
  xmlFreeDoc(document);
}

static json_t* text_of(Arena* arena, const xmlNode* first) {
  Text text = {.arena = arena};
  for (const xmlNode* node = first; node; node = node->next)
    if (node->type == XML_TEXT_NODE) text_add(&text, (const char*)node->content);
  const Bytes trimmed = trim(bytes_of(text.data ? text.data : ""));
  return json_stringn_nocheck(trimmed.data, trimmed.size);
}

// OpenCV names each item of a list "_".
static bool is_list(xmlNode* element) {
  xmlNode* first = xmlFirstElementChild(element);
  if (!first || (!xmlNextElementSibling(first) && first->name[0] != '_')) return false;
  for (xmlNode* child = first; child; child = xmlNextElementSibling(child))
    if (!xmlStrEqual(child->name, first->name)) return false;
  return true;
}

// A name that comes again gets a number, so that no value is lost.
static json_t* add_member(Arena* arena, json_t* parent, const xmlChar* name, json_t* value) {
  const char* key = (const char*)name;
  if (json_object_get(parent, key))
    key = arena_format(arena, "%s (%zu)", key, json_object_size(parent) + 1);
  if (json_is_array(parent) ? json_array_append_new(parent, value)
                            : json_object_set_new_nocheck(parent, key, value))
    out_of_memory();
  return value;
}

static bool add_element(Arena* arena, xmlNode* element, json_t* parent, int depth, Error* error) {
  if (depth > MAX_NESTING)
    return FAIL(error, ERROR_INPUT, "is nested more than %d deep; flatten it", MAX_NESTING);
  if (!xmlFirstElementChild(element) && (element->children || !element->properties))
    return add_member(arena, parent, element->name, text_of(arena, element->children));
  json_t* own =
      add_member(arena, parent, element->name, is_list(element) ? json_array() : json_object());
  for (const xmlAttr* at = element->properties; at && json_is_object(own); at = at->next)
    add_member(arena, own, at->name, text_of(arena, at->children));
  for (xmlNode* at = xmlFirstElementChild(element); at; at = xmlNextElementSibling(at))
    if (!add_element(arena, at, own, depth + 1, error)) return false;
  return true;
}

static bool check_markup(Bytes text, Error* error) {
  int attributes = 0;
  for (; text.size; take(&text, 1)) {
    if (bytes_start_with(text, "<!DOCTYPE"))
      return FAIL(error, ERROR_INPUT, "has a <!DOCTYPE>, which is not read; remove it");
    if (text.data[0] == '=' && ++attributes > MAX_ATTRIBUTES) {
      return FAIL(error, ERROR_INPUT, "has over %d attributes; name the camera's file",
                  MAX_ATTRIBUTES);
    }
  }
  return true;
}

json_t* xml_parse(Arena* arena, Bytes text, Error* error) {
  enum {
    OPTIONS = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NOCDATA |
              XML_PARSE_IGNORE_ENC
  };
  if (!check_markup(text, error)) return NULL;
  xmlParserCtxt* parser = xmlNewParserCtxt();
  if (!parser) out_of_memory();
  arena_defer(arena, release_parser, parser);
  xmlDoc* document = xmlCtxtReadMemory(parser, text.data, (int)text.size, NULL, "UTF-8", OPTIONS);
  if (!document) {
    const xmlError* fault = xmlCtxtGetLastError(parser);
    if (fault && fault->code == XML_ERR_NO_MEMORY) out_of_memory();
    Bytes message = bytes_of(fault && fault->message ? fault->message : "is no XML");
    message = take_until(&message, '\n');
    error_set(error, ERROR_INPUT, "line %d: %.*s; save the XML again", fault ? fault->line : 1,
              (int)message.size, message.data);
    return NULL;
  }
  arena_defer(arena, release_document, document);
  json_t* holder = json_owned(arena, json_array());
  if (!add_element(arena, xmlDocGetRootElement(document), holder, 1, error)) return NULL;
  return json_array_get(holder, 0);
}
