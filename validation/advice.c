#include "validation/advice.h"

#include <string.h>

#include "core/text.h"
#include "validation/geoms.h"
#include "validation/results.h"

enum { MOST_TARGETS = 4, MOST_CLAUSES = 6 };

// The edits of one element.
typedef struct {
  EditPlace place;
  const char* settings;  // such as ` a="1" b="2"`
} Change;

typedef LIST(Change) Changes;
typedef LIST(const char*) Words;

static bool is_element(EditPlace place, const char* element) {
  return strcmp(place.element, element) == 0;
}

static Changes group_by_element(Arena* arena, const mjModel* model, Edits edits) {
  Changes changes = {0};
  for (int i = 0; i < edits.count; i++) {
    const EditPlace place = edit_place(model, edits.items[i]);
    const Change* before = changes.count ? &changes.items[changes.count - 1] : NULL;
    if (!before || before->place.id != place.id || !is_element(before->place, place.element))
      PUSH(arena, changes, (Change){place, ""});
    Change* change = &changes.items[changes.count - 1];
    const char* value = edits.items[i].value;
    if (is_element(place, "validate")) {
      change->settings =
          arena_format(arena, "%s --%s %s", change->settings, place.attribute, value);
    } else if (place.attribute) {
      change->settings =
          arena_format(arena, "%s %s=\"%s\"", change->settings, place.attribute, value);
    }
  }
  return changes;
}

static const char* target_text(Arena* arena, const mjModel* model, EditPlace place) {
  if (is_element(place, "flag")) return "the <flag> of <option>";
  if (place.id < 0) return arena_format(arena, "<%s>", place.element);
  if (is_element(place, "inertial"))
    return arena_format(arena, "the <inertial> of \"%s\"", body_label(arena, model, place.id));
  if (place.name) return arena_format(arena, "the %s \"%s\"", place.element, place.name);
  if (is_element(place, "joint"))
    return arena_format(arena, "the joint of \"%s\"",
                        body_label(arena, model, model->jnt_bodyid[place.id]));
  if (is_element(place, "pair")) {
    return arena_format(arena, "the pair of %s and %s",
                        geom_label(arena, model, model->pair_geom1[place.id]),
                        geom_label(arena, model, model->pair_geom2[place.id]));
  }
  if (is_element(place, "exclude")) {
    const unsigned signature = (unsigned)model->exclude_signature[place.id];
    return arena_format(arena, "the exclude of \"%s\" and \"%s\"",
                        body_label(arena, model, (int)(signature >> 16)),
                        body_label(arena, model, (int)(signature & 0xFFFF)));
  }
  if (!is_element(place, "geom")) return arena_format(arena, "%s %d", place.element, place.id);
  const int body = model->geom_bodyid[place.id];
  const char* owner = body_label(arena, model, body);
  if (model->body_geomnum[body] == 1) return arena_format(arena, "the geom of \"%s\"", owner);
  return arena_format(arena, "geom %d (from 0) of \"%s\"", place.id - model->body_geomadr[body],
                      owner);
}

// The number of changes from `first` on that set all the collision geoms of a body alike; else 0.
static int whole_body(const mjModel* model, Changes changes, int first) {
  const Change* lead = &changes.items[first];
  if (!is_element(lead->place, "geom")) return 0;
  const int body = model->geom_bodyid[lead->place.id];
  int count = 0;
  for (int i = 0; i < model->body_geomnum[body] && body > 0; i++) {
    const int geom = model->body_geomadr[body] + i;
    if (!geom_collides(model, geom)) continue;
    const Change* next = first + count < changes.count ? lead + count : NULL;
    if (!next || next->place.id != geom || strcmp(next->settings, lead->settings) != 0) return 0;
    count++;
  }
  return count;
}

// Takes the changes that set the same as the first one does, and marks them as said.
static const char* clause_text(Arena* arena, const mjModel* model, Changes changes, int first,
                               bool* said) {
  const Change* lead = &changes.items[first];
  if (is_element(lead->place, "validate"))
    return arena_format(arena, "validate with%s", lead->settings);
  if (is_element(lead->place, "key") && lead->place.id < 0) {
    return arena_format(
        arena, "add <keyframe><key name=\"%s\"%s/></keyframe> and validate with --keyframe %s",
        lead->place.name, lead->settings, lead->place.name);
  }
  Words targets = {0};
  for (int i = first; i < changes.count; i++) {
    const EditPlace place = changes.items[i].place;
    if (said[i] || strcmp(changes.items[i].settings, lead->settings) != 0) continue;
    const int count = whole_body(model, changes, i);
    PUSH(arena, targets,
         count > 1 ? arena_format(arena, "each collision geom of \"%s\"",
                                  body_label(arena, model, model->geom_bodyid[place.id]))
                   : target_text(arena, model, place));
    for (int k = 0; k < imax(count, 1); k++) said[i + k] = true;
  }
  const char* list = list_text(arena, targets.items, targets.count, MOST_TARGETS);
  if (targets.count > MOST_TARGETS) list = arena_format(arena, "%s, as report.json lists", list);
  return *lead->settings ? arena_format(arena, "set%s on %s", lead->settings, list)
                         : arena_format(arena, "remove %s", list);
}

const char* advice_text(Arena* arena, const mjModel* model, Edits edits) {
  const Changes changes = group_by_element(arena, model, edits);
  bool* said = NEW(arena, bool, changes.count);
  Text text = {.arena = arena};
  for (int i = 0, clauses = 0; i < changes.count; i++) {
    if (said[i]) continue;
    if (clauses++ == MOST_CLAUSES) {
      text_add(&text, ", and so on, as report.json lists");
      break;
    }
    text_format(&text, "%s%s", i ? ", and " : "", clause_text(arena, model, changes, i, said));
  }
  return text.data;
}
