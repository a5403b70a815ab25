// The words for an object's doubts, as the report, the page and the warnings give them.
#ifndef ATREST_REPORT_DOUBTS_H_
#define ATREST_REPORT_DOUBTS_H_

#include "report/report.h"

static inline bool is_doubtful(const EstimatedBody* body) {
  return body->confidence.doubts != 0;
}

/// One word for each of its doubts, such as "little_seen".
TextList doubt_names(Arena* arena, const EstimatedBody* body);

/// The Doubt with this word; 0 if there is none, or if `name` is NULL.
unsigned doubt_named(Arena* arena, const char* name);

/// A sentence for each of its doubts, with the cause and the remedy; NULL if it has none.
const char* doubt_reason(Arena* arena, const EstimatedBody* body);

#endif  // ATREST_REPORT_DOUBTS_H_
