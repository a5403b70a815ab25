#include "scene_import/formats/mesh_dae_xml.h"

#include <libxml/parser.h>
#include <stdio.h>
#include <string.h>

#include "scene_import/limits.h"

// Longer attributes count as absent. Those that are read are names and numbers.
enum { LONGEST_ATTRIBUTE = 1024 };

bool dae_is(const xmlNode* element, const char* name) {
  return element && element->type == XML_ELEMENT_NODE &&
         strcmp((const char*)element->name, name) == 0;
}

xmlNode* dae_child(const xmlNode* element, const char* name) {
  for (xmlNode* child = element ? element->children : NULL; child; child = child->next)
    if (dae_is(child, name)) return child;
  return NULL;
}

xmlNode* dae_descendant(const xmlNode* element, const char* name) {
  for (xmlNode* child = element ? element->children : NULL; child; child = child->next) {
    if (child->type != XML_ELEMENT_NODE) continue;
    xmlNode* found = dae_is(child, name) ? child : dae_descendant(child, name);
    if (found) return found;
  }
  return NULL;
}

const char* dae_attribute(const xmlNode* element, const char* name) {
  for (const xmlAttr* given = element ? element->properties : NULL; given; given = given->next) {
    if (strcmp((const char*)given->name, name) != 0) continue;
    const char* value = given->children ? (const char*)given->children->content : NULL;
    return value && strnlen(value, LONGEST_ATTRIBUTE) < LONGEST_ATTRIBUTE ? value : NULL;
  }
  return NULL;
}

static void release_text(void* text) {
  xmlFree(text);
}

// Only a text that comments divide is copied.
Bytes dae_text(const Dae* dae, const xmlNode* element) {
  const xmlNode* first = element ? element->children : NULL;
  if (!first) return bytes_of("");
  if (first->type == XML_TEXT_NODE && !first->next) return bytes_of((const char*)first->content);
  xmlChar* joined = xmlNodeListGetString(element->doc, first, 1);
  if (!joined) return bytes_of("");
  arena_defer(dae->scene->arena, release_text, joined);
  return bytes_of((const char*)joined);
}

double dae_number(const xmlNode* element, const char* name, double when_absent) {
  const char* text = dae_attribute(element, name);
  double number;
  return !text ? when_absent : word_decimal(trim(bytes_of(text)), &number) ? number : NAN;
}

bool dae_numbers(const Dae* dae, const xmlNode* element, double* numbers, int count) {
  Bytes text = dae_text(dae, element);
  for (int i = 0; i < count; i++)
    if (!word_decimal(take_word(&text), &numbers[i])) return false;
  return !take_word(&text).size;
}

// ---- References

typedef struct {
  char text[2 * LONGEST_ATTRIBUTE];
} Key;

static Key key_of(const xmlNode* scope, const char* name, const char* id) {
  Key key;
  (void)snprintf(key.text, sizeof key.text, "%p %.64s %.*s", (const void*)scope, name,
                 LONGEST_ATTRIBUTE, id);
  return key;
}

xmlNode* dae_find(const Dae* dae, const xmlNode* scope, const char* name, const char* reference) {
  if (!reference || !dae->named.items) return NULL;
  const Key key = key_of(scope, name, reference + (*reference == '#'));
  const json_t* number = json_object_get(dae->numbers, key.text);
  return number ? dae->named.items[json_integer_value(number)] : NULL;
}

// Of elements with one id, which exporters do write, the first counts.
static void add_name(Dae* dae, xmlNode* element, const xmlNode* scope) {
  const bool is_parameter = dae_is(element, "newparam"),
             is_binding = dae_is(element, "instance_material");
  const char* id = dae_attribute(element, is_parameter ? "sid" : is_binding ? "symbol" : "id");
  if (!is_parameter && !is_binding && !dae_is(element, "source") && !dae_is(element, "vertices"))
    scope = NULL;
  if (!id || dae_find(dae, scope, (const char*)element->name, id)) return;
  const Key key = key_of(scope, (const char*)element->name, id);
  if (json_object_set_new_nocheck(dae->numbers, key.text, json_integer(dae->named.count)) != 0)
    out_of_memory();
  PUSH(dae->scene->arena, dae->named, element);
}

static bool add_names(Dae* dae, xmlNode* element, const xmlNode* scope, int depth) {
  if (depth > MAX_NODE_DEPTH) {
    return FAIL(dae->scene->error, ERROR_INPUT, "its XML is nested over %d deep; export it again",
                MAX_NODE_DEPTH);
  }
  add_name(dae, element, scope);
  if (dae_is(element, "mesh") || dae_is(element, "effect") ||
      dae_is(element, "instance_geometry") || dae_is(element, "instance_controller"))
    scope = element;
  for (xmlNode* child = element->children; child; child = child->next)
    if (child->type == XML_ELEMENT_NODE && !add_names(dae, child, scope, depth + 1)) return false;
  return true;
}

// ---- Parsing

// libxml2 takes about 250 bytes for a tag or an attribute, which may be 4 in the file.
static bool check_markup(Bytes file, Error* error) {
  size_t marks = 0;
  for (size_t i = 0; i < file.size; i++) marks += file.data[i] == '<' || file.data[i] == '=';
  if (marks <= MAX_DAE_TAGS) return true;
  return FAIL(error, ERROR_INPUT,
              "has over %d tags and attributes; export it with triangles alone, or as GLB or PLY",
              MAX_DAE_TAGS);
}

static void release_parser(void* object) {
  xmlParserCtxt* parser = object;
  xmlFreeParserCtxt(parser);
}

static void release_document(void* document) {
  xmlFreeDoc(document);
}

// COLLADA needs no DTD, and the entities of one can expand without bound, or name other files.
static void stop_at_dtd(void* context, const xmlChar* name, const xmlChar* public_id,
                        const xmlChar* system_id) {
  (void)name, (void)public_id, (void)system_id;
  xmlParserCtxt* parser = context;
  *(bool*)parser->_private = true;
  xmlStopParser(parser);
}

// XML_PARSE_HUGE admits texts of over 10 MB, such as a scan's vertices.
bool dae_open(MeshScene* scene, Bytes file, Dae* dae) {
  *dae = (Dae){scene, .numbers = json_owned(scene->arena, json_object())};
  while (file.size && is_blank(*file.data)) take(&file, 1);
  if (!check_markup(file, scene->error)) return false;
  xmlInitParser();
  xmlParserCtxt* parser = xmlNewParserCtxt();
  if (!parser) out_of_memory();
  arena_defer(scene->arena, release_parser, parser);
  bool has_dtd = false;
  parser->_private = &has_dtd;
  parser->sax->internalSubset = stop_at_dtd;
  xmlDoc* document =
      xmlCtxtReadMemory(parser, file.data, (int)file.size, NULL, NULL,
                        XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_HUGE);
  parser->_private = NULL;
  arena_defer(scene->arena, release_document, document);
  if (has_dtd) {
    return FAIL(scene->error, ERROR_INPUT,
                "has a <!DOCTYPE>, whose entities are not expanded; remove it, or export it again");
  }
  dae->root = xmlDocGetRootElement(document);
  if (dae_is(dae->root, "COLLADA")) return add_names(dae, dae->root, NULL, 0);
  const xmlError* fault = xmlCtxtGetLastError(parser);
  if (document || !fault) return FAIL_DAMAGED(scene->error, "mesh", "it is not COLLADA");
  if (fault->code == XML_ERR_NO_MEMORY) out_of_memory();
  return FAIL_DAMAGED(scene->error, "mesh",
                      arena_format(scene->arena, "its XML breaks off in line %d", fault->line));
}
