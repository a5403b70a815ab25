#include "plugin/result.h"

#include <stdlib.h>
#include <string.h>

static const char* copy_text(Arena* arena, const char* text) {
  return text ? COPY(arena, char, text, strlen(text) + 1) : NULL;
}

static AtrestObject copy_object(Arena* arena, const ObjectReport* report) {
  const char** rests_on = NEW(arena, const char*, report->rests_on.count);
  for (int i = 0; i < report->rests_on.count; i++)
    rests_on[i] = copy_text(arena, report->rests_on.items[i]);
  AtrestObject object = {.name = copy_text(arena, report->name),
                         .status = copy_text(arena, report->status),
                         .reason = copy_text(arena, report->reason),
                         .pose = {[15] = 1},
                         .mass = report->body->mass.mass,
                         .fit = report->body->fit,
                         .drift = report->drift,
                         .rests_on = rests_on,
                         .rests_on_count = report->rests_on.count,
                         .hull_count = report->body->hull_count};
  for (int row = 0; row < 3; row++) {
    for (int c = 0; c < 4; c++) {
      Vec3 from = c < 3 ? column(report->pose.linear, c) : report->pose.offset;
      object.pose[4 * row + c] = component(from, row);
    }
  }
  return object;
}

void result_fill(AtrestResult* result, const Fitted* fitted) {
  Arena* arena = &result->arena;
  const Trial* trial = &fitted->trial;
  result->at_rest = trial->at_rest;
  result->object_count = trial->parts.estimate->body_count;
  result->objects = NEW(arena, AtrestObject, result->object_count);
  result->output.model = copy_text(arena, trial->model.xml);
  result->output.report = report_json(arena, &fitted->report);
  for (int b = 0; b < result->object_count; b++) {
    result->objects[b] = copy_object(arena, &trial->objects[b]);
    for (int p = 0; p < trial->parts.bodies[b].part_count; p++) {
      Asset asset = trial->parts.bodies[b].parts[p].asset;
      Asset copy = {copy_text(arena, asset.path), copy_text(arena, asset.text), asset.size};
      PUSH(arena, result->output.assets, copy);
    }
  }
}

void atrest_result_free(AtrestResult* result) {
  if (result) arena_release(&result->arena);
  free(result);
}

bool atrest_result_at_rest(const AtrestResult* result) {
  return result && result->at_rest;
}

const char* atrest_result_report(const AtrestResult* result) {
  return result ? result->output.report : NULL;
}

int atrest_result_object_count(const AtrestResult* result) {
  return result ? result->object_count : 0;
}

const AtrestObject* atrest_result_object(const AtrestResult* result, int index) {
  return index >= 0 && index < atrest_result_object_count(result) ? &result->objects[index] : NULL;
}
