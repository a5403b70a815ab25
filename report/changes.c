#include "report/changes.h"

#include <string.h>

#include "report/page.h"

const char* change_name(const FitReport* report, int object) {
  static const char* const kNames[] = {
      [FATE_STAYED] = "stayed", [FATE_MOVED] = "moved", [FATE_HIDDEN] = "hidden"};
  if (!report->changes) return NULL;
  const ObjectChange* change = &report->changes->objects[object];
  return change->has_come ? "came" : kNames[change->fate];
}

static const char* shape_name(const ObjectChange* change) {
  static const char* const kNames[] = {
      [SHAPE_KEPT] = "kept", [SHAPE_ADJUSTED] = "adjusted", [SHAPE_REBUILT] = "rebuilt"};
  return change->has_come ? "new" : kNames[change->shape];
}

static json_t* names_of_those(const FitReport* report, const char* change) {
  json_t* names = json_array();
  for (int b = 0; b < report->estimate->object_count; b++) {
    if (strcmp(change_name(report, b), change) == 0)
      names = array_append(names, value_text(report->estimate->bodies[b].name));
  }
  return names;
}

json_t* changes_json(const FitReport* report) {
  if (!report->changes) return json_null();
  const TextList went = report->changes->went;
  return OBJECT(
      {"moved", names_of_those(report, "moved")}, {"came", names_of_those(report, "came")},
      {"went", value_texts(went.items, went.count)}, {"hidden", names_of_those(report, "hidden")});
}

json_t* change_json(const FitReport* report, int object) {
  if (!report->changes) return json_null();
  const ObjectChange* change = &report->changes->objects[object];
  return OBJECT(
      {"state", value_text(change_name(report, object))}, {"shape", value_text(shape_name(change))},
      {"distance", value_number(change->distance)}, {"rotation", value_number(change->rotation)});
}

static const Field kFields[] = {
    {"distance", "Moved by", &kMillimetres, offsetof(ObjectChange, distance)},
    {"rotation", "Turned by", &kDegrees, offsetof(ObjectChange, rotation)},
    {0}};

static void add_row(Text* page, const char* name, const char* state, const char* shape,
                    const ObjectChange* change) {
  table_row(page, name);
  page_element(page, "td", NULL, state);
  page_element(page, "td", NULL, shape);
  table_fields(page, kFields, change);
}

void add_changes_section(Text* page, const FitReport* report) {
  const Changes* changes = report->changes;
  if (!changes) return;
  page_section(page, "changes", "Changes since the earlier result");
  table_open(page, WORDS("Object", "Change", "Shape"), kFields, NULL);
  for (int b = 0; b < report->estimate->object_count; b++) {
    add_row(page, report->estimate->bodies[b].name, change_name(report, b),
            shape_name(&changes->objects[b]), &changes->objects[b]);
  }
  for (int i = 0; i < changes->went.count; i++)
    add_row(page, changes->went.items[i], "went", "",
            &(ObjectChange){.distance = NAN, .rotation = NAN});
  table_close(page);
}
