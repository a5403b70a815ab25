#include "simulator/simulator.h"

// MuJoCo's public log handler is global, and belongs to the host. These per-thread switches are
// exported but not declared. Its soname holds the full version, so they cannot change under a
// built library.
mjfLogHandler set_thread_log_handler(mjfLogHandler handler) __asm__("_mjPRIVATE_setTlsLogHandler");
int get_thread_xml_digits(void) __asm__("_mjPRIVATE__get_xml_precision");
void set_thread_xml_digits(int digits) __asm__("_mjPRIVATE__set_xml_precision");

// Contacts at rest are about a micrometre deep. MuJoCo's six digits would round a position 10 m
// from the origin by 50 µm.
enum { XML_DIGITS = 9 };

// MuJoCo passes its handler no context.
static _Thread_local Error* nearest_failure;

static void on_message(const mjLogMessage* message) {
  if (message->level != mjLOG_ERROR) return;
  error_set(nearest_failure, ERROR_INTERNAL, "MuJoCo failed: %s", message->subject);
  out_of_memory();  // unwinds to simulator_call, which tells the two causes apart
}

bool simulator_call(void (*work)(void*), void* context, Error* error) {
  Error failure = {0};
  Error* outer_failure = nearest_failure;
  int outer_digits = get_thread_xml_digits();
  mjfLogHandler outer_handler = set_thread_log_handler(on_message);
  set_thread_xml_digits(XML_DIGITS);
  nearest_failure = &failure;

  bool finished = guarded(work, context);

  nearest_failure = outer_failure;
  set_thread_xml_digits(outer_digits);
  set_thread_log_handler(outer_handler);
  if (finished) return true;
  if (failure.kind == ERROR_NONE) out_of_memory();
  *error = failure;
  return false;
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

mjVFS* new_vfs(Arena* arena) {
  mjVFS* vfs = NEW(arena, mjVFS, 1);
  mj_defaultVFS(vfs);
  return own(arena, release_vfs, vfs);
}
