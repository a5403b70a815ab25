#include "scene_import/formats/ply.h"

#include <string.h>

static bool find_type(Bytes word, NumberType* type) {
  static const char* const kNames[NUMBER_TYPES][2] = {
      {"uchar", "uint8"},   {"char", "int8"},     {"ushort", "uint16"}, {"short", "int16"},
      {"uint", "uint32"},   {"int", "int32"},     {NULL, NULL},         {NULL, NULL},
      {"float", "float32"}, {"double", "float64"}};
  for (int i = 0; i < NUMBER_TYPES; i++) {
    if (!kNames[i][0] || (!is_word(word, kNames[i][0]) && !is_word(word, kNames[i][1]))) continue;
    *type = (NumberType)i;
    return true;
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

static bool take_text(Bytes* line, const PlyProperty* property, double* value) {
  uint64_t count = 1;
  if (value && !property->is_list) return word_number(take_word(line), value);
  if (property->is_list && !take_count(line, &count)) return false;
  for (; count; count--)
    if (!take_word(line).size) return false;
  return true;
}

static bool take_binary(Bytes* body, const PlyProperty* property, bool is_swapped, double* value) {
  double count = 1;
  if (property->is_list) {
    size_t size = number_size(property->length_type);
    if (body->size < size) return false;
    count = number_at(take(body, size).data, property->length_type, is_swapped);
  }
  size_t size = number_size(property->type);
  if (!(count >= 0 && count * (double)size <= (double)body->size)) return false;
  Bytes data = take(body, (size_t)count * size);
  if (value && !property->is_list) *value = number_at(data.data, property->type, is_swapped);
  return true;
}

// In text, each record is a line. Assimp also ends one at a zero byte or a form feed.
bool ply_take_record(Bytes* body, const PlyLayout* layout, const PlyElement* element,
                     double* values) {
  Bytes line = layout->is_text ? take_line(body) : bytes_of("");
  if (memchr(line.data, 0, line.size) || memchr(line.data, '\f', line.size)) return false;
  for (int p = 0; p < element->property_count; p++) {
    double* value = values ? &values[p] : NULL;
    bool is_there = layout->is_text
                        ? take_text(&line, &element->properties[p], value)
                        : take_binary(body, &element->properties[p], layout->is_swapped, value);
    if (!is_there) return false;
  }
  return true;
}

bool ply_skip_element(Bytes* body, const PlyLayout* layout, const PlyElement* element) {
  if (element->count > body->size) return false;
  for (uint64_t i = 0; i < element->count; i++)
    if (!ply_take_record(body, layout, element, NULL)) return false;
  return true;
}
