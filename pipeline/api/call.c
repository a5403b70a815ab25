#include "pipeline/api/call.h"

#include <stdio.h>
#include <string.h>

#include "core/parallel.h"

typedef struct {
  Call call;
  bool (*work)(Call*, void*);
  void* context;
  bool succeeded;
} Entry;

static const AtrestStatus kStatuses[] = {
    [ERROR_NONE] = ATREST_ERROR_INTERNAL, [ERROR_INPUT] = ATREST_ERROR_INPUT,
    [ERROR_OUTPUT] = ATREST_ERROR_OUTPUT, [ERROR_MEMORY] = ATREST_ERROR_MEMORY,
    [ERROR_CANCELLED] = ATREST_CANCELLED, [ERROR_INTERNAL] = ATREST_ERROR_INTERNAL};

static void enter(void* context) {
  Entry* entry = context;
  parallel_keep_threads(&entry->call.arena);
  entry->succeeded = entry->work(&entry->call, entry->context);
}

AtrestStatus call_run(bool (*work)(Call*, void*), void* context, AtrestError* error) {
  Entry entry = {.work = work, .context = context};
  Call* call = &entry.call;
  bool finished = false;
  locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (c_locale) {
    call->host_locale = uselocale(c_locale);
    finished = guarded(enter, &entry);
    arena_release(&call->arena);
    uselocale(call->host_locale);
    freelocale(c_locale);
  }
  if (!finished) error_set(&call->error, ERROR_MEMORY, "out of memory");
  if (error) {
    (void)snprintf(error->message, sizeof error->message, "%s",
                   entry.succeeded ? "" : call->error.message);
  }
  return entry.succeeded ? ATREST_OK : kStatuses[call->error.kind];
}

bool call_progress(void* call, const char* step, double fraction) {
  const Call* self = call;
  if (!self->listener.progress) return true;
  locale_t ours = uselocale(self->host_locale);
  bool go_on = self->listener.progress(self->listener.user, step, fraction);
  uselocale(ours);
  return go_on;
}

void call_warn(void* call, const char* message) {
  const Call* self = call;
  if (!self->listener.warning) return;
  locale_t ours = uselocale(self->host_locale);
  self->listener.warning(self->listener.user, message);
  uselocale(ours);
}

bool read_sized(const void* given, void* known, size_t known_size, const char* start,
                Error* error) {
  size_t size;
  memcpy(&size, given, sizeof size);
  if (size < sizeof size)
    return FAIL(error, ERROR_INPUT, "a struct has no size; start from %s", start);
  if (size > known_size) {
    return FAIL(error, ERROR_INPUT,
                "a struct is for a newer atrest than " ATREST_VERSION "; start from %s", start);
  }
  memcpy(known, given, size);
  return true;
}
