// The remedies of a validation that failed, and their trials: as lines, as JSON and on the page.
#include <string.h>

#include "core/json.h"
#include "report/page.h"
#include "report/validation_parts.h"

enum { MOST_BODIES = 3, MOST_TRIED = 12 };

static const char* result_text(Arena* arena, const Remedy* remedy) {
  if (remedy->edits.count == 0) return "this needs new meshes, so it was not tried";
  const char* bodies = list_text(arena, remedy->bodies.items, remedy->bodies.count, MOST_BODIES);
  if (remedy->reveals_more)
    return arena_format(arena, "on a copy, that ends this fault of %s, and shows another", bodies);
  if (isnan(remedy->drift)) return arena_format(arena, "on a copy, that cures %s", bodies);
  return arena_format(arena, "on a copy, that cures %s, and leaves a drift of %s in %g s", bodies,
                      remedy->drift < 1e-6 ? "under 0.001 mm" : length_text(arena, remedy->drift),
                      remedy->seconds);
}

// The trials of one failure follow one another, and end with the one that works, if any does.
static void add_dead_ends(Arena* arena, const Proof* proof, Lines* lines) {
  const Attempt* end = proof->attempts.items + proof->attempts.count;
  for (const Attempt *first = proof->attempts.items, *at = first; first < end; first = at) {
    LIST(const char*) names = {0};
    bool works = false;
    for (; at < end && !works && at->suite == first->suite && strcmp(at->body, first->body) == 0;
         at++) {
      PUSH(arena, names, at->name);
      works = !at->outcome;
    }
    if (works) continue;
    PUSH(arena, *lines,
         (Line){
             "no remedy",
             arena_format(
                 arena, "the cause for %s in the suite %s is not known; these did not cure it: %s",
                 first->body, suite_name(first->suite),
                 list_text(arena, names.items, names.count, MOST_TRIED))});
  }
}

static const char* conclusion_text(const Proof* proof) {
  int tried = 0;
  for (int i = 0; i < proof->remedies.count; i++)
    tried += proof->remedies.items[i]->edits.count > 0;
  if (proof->passes)
    return tried == 1 ? "with this change, the copy passes"
                      : "with all these changes, the copy passes";
  if (proof->is_cut_short)
    return "the trials reached their limit; mend what is known, and validate again";
  if (tried > 0) return "with these changes, the copy still fails; make them, and validate again";
  return proof->remedies.count + proof->attempts.count == 0 ? "no remedy that atrest knows applies"
                                                            : NULL;
}

Lines remedy_lines(Arena* arena, const Validation* validation) {
  const Proof* proof = &validation->proof;
  Lines lines = {0};
  if (validation->status != STATUS_FAIL || !validation->model) return lines;
  for (int i = 0; i < proof->remedies.count; i++) {
    const Remedy* remedy = proof->remedies.items[i];
    // One that follows another may be for a fault that the first had hidden, and no failure names.
    const bool says_why = proof->remedies.count > 1;
    PUSH(arena, lines,
         (Line){says_why ? arena_format(arena, "remedy %d", remedy->number) : "remedy",
                arena_format(arena, "%s%s%s; %s", says_why ? remedy->reason : "",
                             says_why ? ": " : "", remedy->advice, result_text(arena, remedy))});
  }
  if (proof->attempts.count > 0) add_dead_ends(arena, proof, &lines);
  const char* conclusion = conclusion_text(proof);
  if (conclusion) PUSH(arena, lines, (Line){"result", conclusion});
  return lines;
}

static json_t* describe_edits(const mjModel* model, Edits edits) {
  json_t* array = json_array();
  for (int i = 0; i < edits.count; i++) {
    const EditPlace place = edit_place(model, edits.items[i]);
    // clang-format off
    array = array_append(array, OBJECT(
        {"element", value_text(place.element)},
        {"id", place.id < 0 ? json_null() : json_integer(place.id)},
        {"name", value_text(place.name)},
        {"body", value_text(place.body)},
        {"attribute", value_text(place.attribute)},
        {"value", value_text(edits.items[i].value)}));
    // clang-format on
  }
  return array;
}

json_t* describe_proof(const Validation* validation) {
  const Proof* proof = &validation->proof;
  if (validation->status != STATUS_FAIL || !validation->model) return json_null();
  json_t *remedies = json_array(), *trials = json_array();
  // clang-format off
  for (int i = 0; i < proof->remedies.count; i++) {
    const Remedy* remedy = proof->remedies.items[i];
    remedies = array_append(remedies, OBJECT(
        {"reason", value_text(remedy->reason)},
        {"advice", value_text(remedy->advice)},
        {"tried", json_boolean(remedy->edits.count > 0)},
        {"bodies", value_texts(remedy->bodies.items, remedy->bodies.count)},
        {"drift", value_number(remedy->drift)},
        {"seconds", value_number(remedy->seconds)},
        {"edits", describe_edits(validation->model, remedy->edits)}));
  }
  for (int i = 0; i < proof->attempts.count; i++) {
    const Attempt* attempt = &proof->attempts.items[i];
    trials = array_append(trials, OBJECT(
        {"suite", value_text(suite_name(attempt->suite))},
        {"body", value_text(attempt->body)},
        {"name", value_text(attempt->name)},
        {"works", json_boolean(!attempt->outcome)},
        {"outcome", value_text(attempt->outcome)},
        {"drift", value_number(attempt->drift)}));
  }
  return OBJECT(
      {"passes", json_boolean(proof->passes)},
      {"cut_short", json_boolean(proof->is_cut_short)},
      {"remedies", remedies},
      {"trials", trials});
  // clang-format on
}

void page_remedies(Text* page, const Validation* validation) {
  const Lines lines = remedy_lines(page->arena, validation);
  if (lines.count == 0) return;
  page_section(page, "remedies", "Remedies");
  page_element(page, "p", "note",
               "A cause is named once a remedy for it has worked on a copy of the model. Each "
               "remedy was tried together with those before it.");
  table_open(page, NULL, NULL, NULL);
  for (int i = 0; i < lines.count; i++)
    table_setting(page, lines.items[i].lead, lines.items[i].text);
  table_close(page);
  const Attempts attempts = validation->proof.attempts;
  if (attempts.count == 0) return;
  static const Field drift[] = {
      {"drift", "Drift, as forecast", &kMillimetres, offsetof(Attempt, drift)}, {0}};
  text_add(page, "<details><summary>Each remedy that was tried</summary>");
  table_open(page, WORDS("Remedy", "For", "Suite", "Result"), drift, NULL);
  for (const Attempt* at = attempts.items; at < attempts.items + attempts.count; at++) {
    table_row(page, at->name);
    page_element(page, "td", NULL, at->body);
    page_element(page, "td", NULL, suite_name(at->suite));
    table_status(page, at->outcome ? STATUS_FAIL : STATUS_PASS,
                 at->outcome ? at->outcome : "works");
    table_fields(page, drift, at);
  }
  table_close(page);
  text_add(page, "</details>");
}
