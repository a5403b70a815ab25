#include "report/variants.h"

static json_t* describe_object(const VariantObject* object) {
  const Vec3 center = object->center;
  // clang-format off
  return OBJECT(
      {"name", value_text(object->name)},
      {"mass", value_number(object->mass)},
      {"center_of_mass", value_numbers((double[]){center.x, center.y, center.z}, 3)},
      {"friction", value_number(object->friction)},
      {"fit", value_number(object->fit)},
      {"seen_shift", value_number(object->seen_shift)},
      {"hidden_shift", value_number(object->hidden_shift)},
      {"drift_forecast", value_number(object->forecast)},
      {"restrained", json_boolean(object->is_restrained)});
  // clang-format on
}

json_t* describe_variants(VariantReports variants) {
  json_t* list = json_array();
  for (const VariantReport* at = variants.items; at < variants.items + variants.count; at++) {
    json_t* objects = json_array();
    for (int b = 0; b < at->object_count; b++)
      objects = array_append(objects, describe_object(&at->objects[b]));
    // clang-format off
    list = array_append(list, OBJECT(
        {"file", value_text(at->file)},
        {"at_rest", json_boolean(at->file != NULL)},
        {"reason", value_text(at->reason)},
        {"attempts", json_integer(at->attempts)},
        {"support_friction", value_number(at->file ? at->support_friction : NAN)},
        {"objects", objects}));
    // clang-format on
  }
  return list;
}
