// What every entry point of the library does: it runs guarded, in the "C" locale, with an arena.
#ifndef ATREST_PIPELINE_API_CALL_H_
#define ATREST_PIPELINE_API_CALL_H_

#include <locale.h>

#include "atrest.h"
#include "core/arena.h"
#include "core/progress.h"

/// The caller's callbacks, either of which may be NULL.
typedef struct {
  bool (*progress)(void* user, const char* step, double fraction);
  void (*warning)(void* user, const char* message);
  void* user;
} Listener;

typedef struct {
  Arena arena;  ///< released when the call ends
  Error error;
  Listener listener;  ///< `work` sets it, once it has read its options
  locale_t host_locale;
} Call;

/// Runs `work`, which fills the call's error if it returns false. `error` may be NULL.
AtrestStatus call_run(bool (*work)(Call* call, void* context), void* context, AtrestError* error);

/// These pass on to the listener, in the host's locale. `call` is a Call.
bool call_progress(void* call, const char* step, double fraction);
void call_warn(void* call, const char* message);

/// Copies a struct that starts with its size over `known`, whose later fields keep their values.
/// `start` tells the caller how to begin such a struct.
bool read_sized(const void* given, void* known, size_t known_size, const char* start, Error* error);

#endif  // ATREST_PIPELINE_API_CALL_H_
