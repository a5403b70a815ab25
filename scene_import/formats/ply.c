#include "scene_import/formats/ply.h"

#include <math.h>
#include <string.h>

// The types of 64-bit integers and of half floats are NumPy's, and not in PLY's definition.
static bool find_type(Bytes word, NumberType* type) {
  static const struct {
    const char* names[2];
    char kind;
    size_t size;
  } kTypes[] = {{{"uint8", "uchar"}, 'u', 1},   {{"int8", "char"}, 'i', 1},
                {{"uint16", "ushort"}, 'u', 2}, {{"int16", "short"}, 'i', 2},
                {{"uint32", "uint"}, 'u', 4},   {{"int32", "int"}, 'i', 4},
                {{"uint64", "ulong"}, 'u', 8},  {{"int64", "long"}, 'i', 8},
                {{"float16", "half"}, 'f', 2},  {{"float32", "float"}, 'f', 4},
                {{"float64", "double"}, 'f', 8}};
  for (size_t i = 0; i < sizeof kTypes / sizeof *kTypes; i++) {
    if (is_word(word, kTypes[i].names[0]) || is_word(word, kTypes[i].names[1]))
      return number_type(kTypes[i].kind, kTypes[i].size, type);
  }
  return false;
}

static bool add_property(PlyElement* element, Bytes line) {
  Bytes type = take_word(&line);
  PlyProperty property = {.is_list = is_word(type, "list")};
  if (property.is_list) {
    if (!find_type(take_word(&line), &property.length_type)) return false;
    type = take_word(&line);
  }
  if (!find_type(type, &property.type) || element->property_count == PLY_MAX_PROPERTIES)
    return false;
  property.name = take_word(&line);
  element->properties[element->property_count++] = property;
  return true;
}

bool ply_take_header(Bytes* text, PlyLayout* layout) {
  while (text->size) {
    Bytes line = take_line(text), keyword = take_word(&line);
    if (is_word(keyword, "end_header")) return true;
    if (is_word(keyword, "format")) {
      Bytes format = take_word(&line);
      layout->is_text = is_word(format, "ascii");
      layout->is_swapped = is_word(format, "binary_big_endian") != machine_is_big_endian();
    } else if (is_word(keyword, "comment")) {
      if (!layout->texture.size && is_word(take_word(&line), "TextureFile"))
        layout->texture = trim(line);
    } else if (is_word(keyword, "element")) {
      if (layout->element_count == PLY_MAX_ELEMENTS) return false;
      PlyElement* element = &layout->elements[layout->element_count++];
      element->name = take_word(&line);
      if (!take_count(&line, &element->count)) return false;
    } else if (is_word(keyword, "property")) {
      if (!layout->element_count) return false;
      if (!add_property(&layout->elements[layout->element_count - 1], line)) return false;
    }
  }
  return false;
}

// Takes as many items as `list` counts, and makes them its own.
static bool take_items(Bytes* from, const PlyLayout* layout, PlyList* list) {
  list->items = *from;
  if (!layout->is_text) {
    const size_t size = list->count * number_size(list->type);
    return size <= from->size && take(from, size).data;
  }
  for (uint64_t i = 0; i < list->count; i++)
    if (!take_word(from).size) return false;
  return true;
}

static bool take_number(Bytes* from, const PlyLayout* layout, NumberType type, double* value) {
  if (layout->is_text) return word_number(take_word(from), value);
  if (from->size < number_size(type)) return false;
  *value = number_at(take(from, number_size(type)).data, type, layout->is_swapped);
  return true;
}

double ply_take_item(PlyList* list, const PlyLayout* layout) {
  double value;
  list->count--;
  return take_number(&list->items, layout, list->type, &value) ? value : NAN;
}

// In text, each record is a line.
bool ply_take_record(Bytes* body, const PlyLayout* layout, const PlyElement* element,
                     double* values, PlyList* lists) {
  Bytes line = bytes_of(""), *from = layout->is_text ? &line : body;
  while (layout->is_text && body->size && !line.size) line = trim(take_line(body));
  for (int p = 0; p < element->property_count; p++) {
    const PlyProperty* property = &element->properties[p];
    if (values && !property->is_list) {
      if (!take_number(from, layout, property->type, &values[p])) return false;
      continue;
    }
    double count = 1;
    if (property->is_list && !take_number(from, layout, property->length_type, &count))
      return false;
    if (!(count >= 0 && count <= (double)from->size && count == floor(count))) return false;
    PlyList list = {.count = (uint64_t)count, .type = property->type};
    if (!take_items(from, layout, &list)) return false;
    if (lists) lists[p] = list;
  }
  return true;
}

bool ply_skip_element(Bytes* body, const PlyLayout* layout, const PlyElement* element) {
  if (element->count > body->size) return false;
  for (uint64_t i = 0; i < element->count; i++)
    if (!ply_take_record(body, layout, element, NULL, NULL)) return false;
  return true;
}
