// The forms that a validation is written in.
#ifndef ATREST_REPORT_VALIDATION_PARTS_H_
#define ATREST_REPORT_VALIDATION_PARTS_H_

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

#endif  // ATREST_REPORT_VALIDATION_PARTS_H_
