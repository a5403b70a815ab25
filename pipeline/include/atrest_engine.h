// Between the two halves of the library; it is not installed. libatrest.so, the front, needs no
// MuJoCo, so that it can load into any host. It opens the engine, which does all the work, and
// passes each call on through this table.
#ifndef ATREST_ENGINE_H_
#define ATREST_ENGINE_H_

#include "atrest.h"

/// Calls X with the name of each function of atrest.h that the engine defines.
#define ENGINE_FUNCTIONS(X)  \
  X(read_options)            \
  X(import)                  \
  X(fit_file)                \
  X(fit_scene)               \
  X(fit_capture)             \
  X(result_free)             \
  X(result_save)             \
  X(result_at_rest)          \
  X(result_report)           \
  X(result_file_count)       \
  X(result_file)             \
  X(result_model_file)       \
  X(result_spec)             \
  X(result_missing_variants) \
  X(result_variant_spec)     \
  X(result_object_count)     \
  X(result_object)           \
  X(result_gone)             \
  X(export)                  \
  X(find_scenes)             \
  X(fit_into)                \
  X(result_outcome)          \
  X(save_summary)            \
  X(attach)                  \
  X(validate_model)          \
  X(validate_file)           \
  X(validate_xml)            \
  X(validate_reference)      \
  X(validation_free)         \
  X(validation_passed)       \
  X(validation_report)       \
  X(validation_summary)      \
  X(validation_save)

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a field.
#define ENGINE_FIELD(name) __typeof__(atrest_##name)* name;

typedef struct {
  size_t size;  ///< tells a front of another release that this is not its engine
  /// Registers the plugins with each MuJoCo in the process. Only the first call does anything.
  void (*start)(void);
  ENGINE_FUNCTIONS(ENGINE_FIELD)
} Engine;

/// The only symbol that the engine exports.
ATREST_API extern const Engine atrest_engine;

#endif  // ATREST_ENGINE_H_
