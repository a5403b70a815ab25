// A result as one checksummed block of bytes, for the same build of the library to read back.
#ifndef ATREST_PIPELINE_STORE_RECORD_H_
#define ATREST_PIPELINE_STORE_RECORD_H_

#include "pipeline/result.h"
#include "pipeline/store/fingerprint.h"

/// The record in a result's folder, which shows that the result is finished.
#define RECORD_FILE ".atrest-record"
/// What every record starts with.
#define RECORD_MARK "atrest record\n"

/// With `embeds`, it holds the result's files; otherwise only their digests.
AtrestFile record_make(Arena* arena, const char* name, const AtrestResult* result, Digest inputs,
                       bool embeds);

/// Fills `result`, which starts as `{0}`, from the record in `folder` and the files beside it.
/// False, with `result` as it was, if any is missing or changed, or is of other inputs.
bool record_read(const char* folder, const char* name, Digest inputs, AtrestResult* result);

#endif  // ATREST_PIPELINE_STORE_RECORD_H_
