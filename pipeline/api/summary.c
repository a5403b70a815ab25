// The library's entry points for the summary of a batch, which the command and Python both write.
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/text.h"
#include "pipeline/api/call.h"
#include "pipeline/result.h"

void atrest_result_outcome(const AtrestResult* result, AtrestOutcome* outcome) {
  if (!result || !outcome || outcome->size < offsetof(AtrestOutcome, doubtful)) return;
  int doubtful = 0;
  outcome->status = result->at_rest && !result->missing_variants ? "at_rest" : "not_at_rest";
  outcome->objects = result->object_count;
  outcome->worst_fit = outcome->worst_drift = 0;
  outcome->message[0] = '\0';
  for (int i = 0; i < result->object_count; i++) {
    const AtrestObject* object = &result->objects[i];
    outcome->worst_fit = fmax(outcome->worst_fit, object->fit);
    outcome->worst_drift = fmax(outcome->worst_drift, object->drift);
    doubtful += object->doubt_reason != NULL;
    if (object->reason && !outcome->message[0])
      (void)snprintf(outcome->message, sizeof outcome->message, "\"%s\" is not at rest: %s",
                     object->name, object->reason);
  }
  if (result->missing_variants && !outcome->message[0]) {
    (void)snprintf(outcome->message, sizeof outcome->message,
                   "%d of its variants could not be made", result->missing_variants);
  }
  // The struct of release 0.1 ends before this field.
  if (outcome->size >= sizeof *outcome) outcome->doubtful = doubtful;
}

static void add_row(Text* csv, const AtrestOutcome* row) {
  const char* cells[] = {row->name, row->manifest, row->status};
  for (int i = 0; i < 3; i++) {
    text_add_csv(csv, cells[i]);
    text_add(csv, ",");
  }
  const bool has_result = strcmp(row->status, "error") != 0;
  if (!has_result) {
    text_add(csv, ",,,");
  } else {
    text_format(csv, "%d,%.6g,%.6g,", row->objects, row->worst_fit, row->worst_drift);
  }
  text_format(csv, "%.3f,%s,", row->seconds, row->reused ? "true" : "false");
  text_add_csv(csv, arena_format(csv->arena, "%.*s", (int)sizeof row->message, row->message));
  text_add(csv, ",");
  if (has_result && row->size >= sizeof *row) text_format(csv, "%d", row->doubtful);
  text_add(csv, "\n");
}

typedef struct {
  const AtrestOutcome* outcomes;
  int count;
  const char* folder;
} SummaryCall;

static bool save_summary(Call* call, void* context) {
  const SummaryCall* self = context;
  Error* error = &call->error;
  if (!self->folder || !*self->folder || self->count < 0 || (self->count && !self->outcomes))
    return FAIL(error, ERROR_INPUT, "atrest_save_summary needs outcomes and a folder");
  Text csv = {.arena = &call->arena};
  text_add(&csv,
           "name,manifest,status,objects,worst_fit,worst_drift,seconds,reused,message,doubtful\n");
  for (int i = 0; i < self->count; i++) {
    // The rows are as far apart as the caller's header makes them.
    const char* given = (const char*)self->outcomes + i * self->outcomes->size;
    AtrestOutcome row = {0};
    if (!read_sized(given, &row, sizeof row, "{sizeof(AtrestOutcome)}", error)) return false;
    if (!row.name || !row.manifest || !row.status)
      return FAIL(error, ERROR_INPUT, "outcomes[%d] needs a name, a manifest and a status", i);
    add_row(&csv, &row);
  }
  if (!folder_create(NULL, self->folder, NULL, error)) return false;
  if (!self->count) return access(self->folder, W_OK) == 0 || file_write_error(self->folder, error);
  return file_replace(arena_format(csv.arena, "%s/summary.csv", self->folder), csv.data, csv.size,
                      error);
}

AtrestStatus atrest_save_summary(const AtrestOutcome* outcomes, int count, const char* folder,
                                 AtrestError* error) {
  return call_run(save_summary, &(SummaryCall){outcomes, count, folder}, error);
}
