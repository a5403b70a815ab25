// The library's entry points: each checks its arguments, and runs guarded in the "C" locale.
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "atrest.h"
#include "plugin/result.h"
#include "solver/solver.h"

enum { DEFAULT_RETRIES = 3, MOST_RETRIES = 100, MOST_THREADS = 1024, MOST_HULLS = 256 };
static const double kMostTilt = 0.5;

const char* atrest_version(void) {
  return ATREST_VERSION;
}

const char* atrest_mujoco_version(void) {
  return mj_versionString();
}

static size_t shared_size(size_t size) {
  return size < sizeof(AtrestOptions) ? size : sizeof(AtrestOptions);
}

void atrest_init_options(AtrestOptions* options, size_t size) {
  if (!options) return;
  SolverOptions solver = solver_default_options();
  AtrestOptions defaults = {.size = size,
                            .max_hulls = solver.max_hulls,
                            .cone_share = solver.cone_share,
                            .tilt = solver.tilt,
                            .retries = DEFAULT_RETRIES};
  memset(options, 0, size);
  memcpy(options, &defaults, shared_size(size));
}

static bool check_range(const char* name, double value, double low, double high, Error* error) {
  if (value >= low && value <= high) return true;
  return FAIL(error, ERROR_INPUT, "option %s is %g; give a value from %g to %g", name, value, low,
              high);
}

static bool read_options(const AtrestOptions* given, AtrestOptions* options, Error* error) {
  *options = atrest_default_options();
  if (!given) return true;
  if (given->size < sizeof given->size)
    return FAIL(error, ERROR_INPUT,
                "the options have no size; start from atrest_default_options()");
  if (given->size > sizeof *options)
    return FAIL(error, ERROR_INPUT, "the options are for a newer atrest than " ATREST_VERSION);
  memcpy(options, given, given->size);
  if (!(options->cone_share > 0 && options->cone_share <= 1)) {
    return FAIL(error, ERROR_INPUT, "option cone_share is %g; give a value above 0, up to 1",
                options->cone_share);
  }
  return check_range("threads", options->threads, 0, MOST_THREADS, error) &&
         check_range("max_hulls", options->max_hulls, 1, MOST_HULLS, error) &&
         check_range("tilt", options->tilt, 0, kMostTilt, error) &&
         check_range("retries", options->retries, 0, MOST_RETRIES, error);
}

// What every entry point has. It is the first member of each one's own context.
typedef struct {
  Arena arena;
  Error error;
  bool succeeded;
  locale_t host_locale;
} Call;

static AtrestStatus status_of(ErrorKind kind) {
  switch (kind) {
    case ERROR_INPUT:
      return ATREST_ERROR_INPUT;
    case ERROR_OUTPUT:
      return ATREST_ERROR_OUTPUT;
    case ERROR_MEMORY:
      return ATREST_ERROR_MEMORY;
    case ERROR_CANCELLED:
      return ATREST_CANCELLED;
    default:
      return ATREST_ERROR_INTERNAL;
  }
}

static AtrestStatus enter(void (*work)(void*), Call* call, AtrestError* error) {
  bool finished = false;
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (plain) {
    call->host_locale = uselocale(plain);
    finished = guarded(work, call);
    arena_release(&call->arena);
    uselocale(call->host_locale);
    freelocale(plain);
  }
  if (!finished) error_set(&call->error, ERROR_MEMORY, "out of memory");
  if (error) {
    (void)snprintf(error->message, sizeof error->message, "%s",
                   call->succeeded ? "" : call->error.message);
  }
  return call->succeeded ? ATREST_OK : status_of(call->error.kind);
}

typedef struct {
  Call call;
  const char* manifest;
  const AtrestOptions* given;
  AtrestOptions options;
  AtrestResult** result;
} FitCall;

// The host's callbacks run in the host's locale.
static bool relay_progress(void* context, const char* step, double fraction) {
  FitCall* fit = context;
  locale_t ours = uselocale(fit->call.host_locale);
  bool go_on = fit->options.progress(fit->options.user, step, fraction);
  uselocale(ours);
  return go_on;
}

static void relay_warning(void* context, const char* message) {
  FitCall* fit = context;
  locale_t ours = uselocale(fit->call.host_locale);
  fit->options.warning(fit->options.user, message);
  uselocale(ours);
}

static void fit_file(void* context) {
  FitCall* fit = context;
  Error* error = &fit->call.error;
  if (!fit->manifest || !fit->result) {
    error_set(error, ERROR_INPUT, "atrest_fit_file needs a manifest and a place for the result");
    return;
  }
  if (!read_options(fit->given, &fit->options, error)) return;
  AtrestOptions relayed = fit->options;
  relayed.user = fit;
  if (relayed.progress) relayed.progress = relay_progress;
  if (relayed.warning) relayed.warning = relay_warning;

  Fitted fitted;
  if (!pipeline_fit_file(&fit->call.arena, fit->manifest, &relayed, &fitted, error)) return;
  *fit->result = calloc(1, sizeof(AtrestResult));
  if (!*fit->result) out_of_memory();
  result_fill(*fit->result, &fitted);
  fit->call.succeeded = true;
}

AtrestStatus atrest_fit_file(const char* manifest, const AtrestOptions* options,
                             AtrestResult** result, AtrestError* error) {
  if (result) *result = NULL;
  FitCall fit = {.manifest = manifest, .given = options, .result = result};
  AtrestStatus status = enter(fit_file, &fit.call, error);
  if (status != ATREST_OK && result) {
    atrest_result_free(*result);
    *result = NULL;
  }
  return status;
}

typedef struct {
  Call call;
  const AtrestResult* result;
  const char* folder;
} SaveCall;

static void save_result(void* context) {
  SaveCall* save = context;
  Call* call = &save->call;
  call->succeeded =
      save->result && save->folder
          ? save_output(&call->arena, &save->result->output, save->folder, &call->error)
          : FAIL(&call->error, ERROR_INPUT, "atrest_result_save needs a result and a folder");
}

AtrestStatus atrest_result_save(const AtrestResult* result, const char* folder,
                                AtrestError* error) {
  SaveCall save = {.result = result, .folder = folder};
  return enter(save_result, &save.call, error);
}
