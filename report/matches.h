// What a library made of each object, as the report, the page and the warnings give it.
#ifndef ATREST_REPORT_MATCHES_H_
#define ATREST_REPORT_MATCHES_H_

#include "core/json.h"
#include "core/text.h"
#include "report/report.h"

/// All zeros if the report has no observation.
Match match_of(const FitReport* report, int object);

/// The value of an object's key "match": null unless it was compared with a library.
json_t* match_json(Match match);

/// One for each match that is ambiguous or was withdrawn.
TextList match_warnings(Arena* arena, const Observation* observation);

/// Adds nothing unless an object was compared with a library.
void add_matches_section(Text* page, const FitReport* report);

#endif  // ATREST_REPORT_MATCHES_H_
