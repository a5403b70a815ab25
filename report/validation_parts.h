// The forms that a validation is written in.
#ifndef ATREST_REPORT_VALIDATION_PARTS_H_
#define ATREST_REPORT_VALIDATION_PARTS_H_

#include "core/json.h"
#include "core/text.h"
#include "report/fields.h"
#include "validation/results.h"

/// Of a Case of the settle suite.
extern const Field kNudgeFields[];

const char* validation_json(Arena* arena, Arena* scratch, const Validation* validation,
                            const char* version);

void validation_page(Text* page, const Validation* validation, const char* version);

/// The verdict in a few words.
const char* validation_verdict(Arena* arena, const Validation* validation);

/// Such as "can slips at 0.12 s: friction 0.1 does not hold it".
const char* failure_sentence(Arena* arena, Check failure);

typedef struct {
  const char *lead, *text;
} Line;

typedef LIST(Line) Lines;

/// Each remedy, each failure for which none was found, and how a copy with all of them fares.
Lines remedy_lines(Arena* arena, const Validation* validation);

/// The same with each trial. The first is null, and the second adds nothing, unless a model fails.
json_t* describe_proof(const Validation* validation);
void page_remedies(Text* page, const Validation* validation);

#endif  // ATREST_REPORT_VALIDATION_PARTS_H_
