#include "simulator/simulator.h"

#include <stdio.h>

#include "simulator/plugins.h"

// MuJoCo's public log handler is global, and belongs to the host. These per-thread switches are
// exported but not declared. Its soname holds the full version, so they cannot change under a
// built library.
mjfLogHandler set_thread_log_handler(mjfLogHandler handler) __asm__("_mjPRIVATE_setTlsLogHandler");
int get_thread_xml_digits(void) __asm__("_mjPRIVATE__get_xml_precision");
void set_thread_xml_digits(int digits) __asm__("_mjPRIVATE__set_xml_precision");

// Contacts at rest are about a micrometre deep. MuJoCo's six digits would round a position 10 m
// from the origin by 50 µm.
enum { XML_DIGITS = 9 };

// What one simulator_call hears from MuJoCo.
typedef struct {
  Error failure;
  Arena* arena;
  Warnings* warnings;  // NULL while they are dropped
} Log;

// MuJoCo passes its handler no context.
static _Thread_local Log* nearest_log;

static void on_message(const mjLogMessage* message) {
  Log* log = nearest_log;
  if (message->level == mjLOG_WARNING && log->warnings)
    PUSH(log->arena, *log->warnings, arena_format(log->arena, "%s", message->subject));
  if (message->level != mjLOG_ERROR) return;
  error_set(&log->failure, ERROR_INTERNAL, "MuJoCo failed: %s", message->subject);
  out_of_memory();  // unwinds to simulator_call, which tells the two causes apart
}

bool simulator_call(void (*work)(void*), void* context, Error* error) {
  Log log = {0};
  Log* outer_log = nearest_log;
  int outer_digits = get_thread_xml_digits();
  mjfLogHandler outer_handler = set_thread_log_handler(on_message);
  set_thread_xml_digits(XML_DIGITS);
  nearest_log = &log;

  bool finished = guarded(work, context);

  nearest_log = outer_log;
  set_thread_xml_digits(outer_digits);
  set_thread_log_handler(outer_handler);
  if (finished) return true;
  if (log.failure.kind == ERROR_NONE) out_of_memory();
  *error = log.failure;
  return false;
}

mjSpec* parse_model_file(Arena* arena, const char* path, const mjVFS* vfs, Warnings* warnings,
                         char* refusal, int refusal_size) {
  const int earlier = warnings->count;
  nearest_log->arena = arena;
  nearest_log->warnings = warnings;
  mjSpec* spec;
  do {
    warnings->count = earlier;
    spec = mj_parseXML(path, vfs, refusal, refusal_size);
  } while (!spec && plugins_supply(arena, refusal, refusal_size));
  nearest_log->warnings = NULL;
  if (spec || warnings->count == earlier) return spec;
  // A decoder gives the cause of its failure as its last warning.
  const char* cause = arena_format(arena, "%s\n%s", warnings->items[warnings->count - 1], refusal);
  (void)snprintf(refusal, (size_t)refusal_size, "%s", cause);
  return NULL;
}

mjSpec* parse_model_text(Arena* scratch, const char* xml, const mjVFS* vfs, char* refusal,
                         int refusal_size) {
  mjSpec* spec;
  do {
    spec = mj_parseXMLString(xml, vfs, refusal, refusal_size);
  } while (!spec && plugins_supply(scratch, refusal, refusal_size));
  return spec;
}

static void release_spec(void* spec) {
  mj_deleteSpec(spec);
}

static void release_model(void* model) {
  mj_deleteModel(model);
}

static void release_data(void* data) {
  mj_deleteData(data);
}

static void release_vfs(void* vfs) {
  mj_deleteVFS(vfs);
}

static void* own(Arena* arena, void (*release)(void*), void* object) {
  if (object) arena_defer(arena, release, object);
  return object;
}

mjSpec* own_spec(Arena* arena, mjSpec* spec) {
  return own(arena, release_spec, spec);
}

mjModel* own_model(Arena* arena, mjModel* model) {
  return own(arena, release_model, model);
}

mjData* own_data(Arena* arena, mjData* data) {
  return own(arena, release_data, data);
}

mjModel* compile_spec(Arena* arena, mjSpec* spec, const mjVFS* vfs) {
  bool threaded = spec->compiler.usethread;
  spec->compiler.usethread = false;
  mjModel* model = mj_compile(spec, vfs);
  spec->compiler.usethread = threaded;
  return own_model(arena, model);
}

mjModel* compile_scene(Arena* arena, mjSpec* spec) {
  spec->option.disableflags |= mjDSBL_ACTUATION;
  return compile_spec(arena, spec, NULL);
}

void add_compiler_warnings(Arena* arena, const mjSpec* spec, Warnings* warnings) {
  for (int i = 0; i < mjs_numWarnings(spec); i++)
    PUSH(arena, *warnings, arena_format(arena, "MuJoCo: %s", mjs_getWarning(spec, i)));
}

mjVFS* new_vfs(Arena* arena) {
  mjVFS* vfs = NEW(arena, mjVFS, 1);
  mj_defaultVFS(vfs);
  return own(arena, release_vfs, vfs);
}
