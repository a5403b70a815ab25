#include "report/matches.h"

#include "report/page.h"

Match match_of(const FitReport* report, int object) {
  return report->observation ? report->observation->objects[object].match : (Match){0};
}

static const char* status_of(Match match) {
  if (!match.name) return match.is_withdrawn ? "withdrawn" : "unmatched";
  return match.is_ambiguous ? "ambiguous" : "matched";
}

json_t* match_json(Match match) {
  if (!match.is_sought) return json_null();
  // clang-format off
  return OBJECT(
      {"status", value_text(status_of(match))},
      {"name", value_text(match.name)},
      {"score", value_number(match.name ? match.score : NAN)},
      {"runner_up", value_text(match.runner_up)},
      {"runner_up_score", value_number(match.runner_up ? match.runner_up_score : NAN)});
  // clang-format on
}

TextList match_warnings(Arena* arena, const Observation* observation) {
  TextList warnings = {0};
  for (const ObservedObject* object = observation->objects;
       object < observation->objects + observation->object_count; object++) {
    const Match match = object->match;
    if (match.is_ambiguous) {
      PUSH(arena, warnings,
           arena_format(arena,
                        "\"%s\" is taken for the library's \"%s\" (score %.2f), but \"%s\" (%.2f) "
                        "has another shape and fits about as well; add a view, or give its mesh",
                        object->name, match.name, match.score, match.runner_up,
                        match.runner_up_score));
    } else if (match.is_withdrawn) {
      PUSH(arena, warnings,
           arena_format(arena,
                        "\"%s\" looks like the library's \"%s\", but that mesh does not both fit "
                        "the view and rest; the match is withdrawn, and its shape is a guess",
                        object->name, match.runner_up));
    }
  }
  return warnings;
}

static void add_mesh_cells(Text* page, const char* name, double score) {
  page_element(page, "td", NULL, name ? name : "none");
  page_element(page, "td", NULL, name ? arena_format(page->arena, "%.2f", score) : "");
}

void add_matches_section(Text* page, const FitReport* report) {
  bool is_open = false;
  for (int b = 0; b < report->estimate->object_count; b++) {
    const Match match = match_of(report, b);
    if (!match.is_sought) continue;
    if (!is_open) {
      page_section(page, "matches", "Known objects");
      table_open(page, WORDS("Object"), (Field[]){{0}},
                 WORDS("Status", "Mesh", "Score", "Runner-up", "Its score"));
    }
    is_open = true;
    table_row(page, report->estimate->bodies[b].name);
    page_element(page, "td", match.is_ambiguous || match.is_withdrawn ? "none" : NULL,
                 status_of(match));
    add_mesh_cells(page, match.name, match.score);
    add_mesh_cells(page, match.runner_up, match.runner_up_score);
  }
  if (!is_open) return;
  table_close(page);
  page_element(page, "p", "note",
               "A score tells how well a mesh of the library explains the object's points, colours "
               "and outline. A match needs over 0.5. An object without one has a guessed shape.");
}
