// atrest: from RGB-D views of a cluttered table to a MuJoCo scene that stays at rest.
//
// Units are metres, kilograms, seconds and radians. Any number of threads may call the library at
// once. It never prints and never ends the process, and the host's locale does not affect it.
#ifndef ATREST_H_
#define ATREST_H_

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ATREST_API __attribute__((visibility("default")))

/// The library's version, as "major.minor.patch".
ATREST_API const char* atrest_version(void);

/// The version of MuJoCo that it runs with.
ATREST_API const char* atrest_mujoco_version(void);

/// Whether a call did its work. A scene that does not rest is a result, not a failure.
typedef enum {
  ATREST_OK = 0,
  ATREST_ERROR_INPUT = 1,     ///< a file, an option or an argument is wrong
  ATREST_ERROR_OUTPUT = 2,    ///< results could not be written
  ATREST_ERROR_MEMORY = 3,    ///< memory ran out
  ATREST_CANCELLED = 4,       ///< the progress callback returned false
  ATREST_ERROR_INTERNAL = 5,  ///< a numerical failure, or MuJoCo refused the model
} AtrestStatus;

/// Calls that can fail take a pointer to one of these, which may be NULL.
typedef struct {
  char message[2048];  ///< names the file, the field, the cause and the fix; empty on success
} AtrestError;

/// Start from atrest_default_options(). Later versions add fields only at the end.
typedef struct {
  /// The size of this struct as the caller knows it. Fields beyond it keep their defaults.
  size_t size;
  /// Hears which step is running and the share of it that is done; returns false to cancel. It is
  /// called on the thread that called the library. Default NULL.
  bool (*progress)(void* user, const char* step, double fraction);
  /// Hears each warning as it arises, on that same thread. The report lists them too. Default NULL.
  void (*warning)(void* user, const char* message);
  /// Passed to both callbacks.
  void* user;
  /// From 0 to 1024. The model is the same for any count. Default 0, which means one per core.
  int threads;
  /// The most convex hulls in one object, from 1 to 256, not counting feet. Fewer simulate faster;
  /// more follow hollow shapes better.
  int max_hulls;
  /// Share of each friction cone that the balance is free to use, in (0, 1]. Lower values leave
  /// more room for the simulator's soft contacts.
  double cone_share;
  /// Tilt of gravity that the balance should survive, in radians, from 0 to 0.5. Higher values give
  /// wider supports, at some cost in fit.
  double tilt;
  /// How often to seat the scene again if a body moves in MuJoCo, from 0 to 100. Default 3.
  int retries;
  /// Keeps the struct free of padding that a later field could fall into. Leave it 0.
  int reserved;
} AtrestOptions;

/// Writes the defaults to the first `size` bytes of `options`. For bindings; C has the next one.
ATREST_API void atrest_init_options(AtrestOptions* options, size_t size);

static inline AtrestOptions atrest_default_options(void) {
  AtrestOptions options;
  atrest_init_options(&options, sizeof options);
  return options;
}

/// A fitted scene: its model, its meshes and its report. It never changes once it is made.
typedef struct AtrestResult AtrestResult;

/// Fits the scene that a manifest describes, and tests it in MuJoCo. It writes no files. `options`
/// may be NULL for the defaults. On failure `*result` is NULL.
ATREST_API AtrestStatus atrest_fit_file(const char* manifest, const AtrestOptions* options,
                                        AtrestResult** result, AtrestError* error);

/// Frees a result and all that was read from it. NULL is allowed.
ATREST_API void atrest_result_free(AtrestResult* result);

/// Writes scene.xml, assets/ and report.json into `folder`, which is made if need be. They appear
/// whole or not at all, and replace an earlier result. Other files are left alone.
ATREST_API AtrestStatus atrest_result_save(const AtrestResult* result, const char* folder,
                                           AtrestError* error);

/// Whether every free object rests. If not, the model holds the scene as it was estimated.
ATREST_API bool atrest_result_at_rest(const AtrestResult* result);

/// The text of report.json.
ATREST_API const char* atrest_result_report(const AtrestResult* result);

/// The main figures of one object in the report. The result owns it, and later versions add fields
/// only at the end.
typedef struct {
  const char* name;
  /// "rests", "static", "untested", or one word for its fault, such as "unsupported" or "creeps".
  const char* status;
  /// A sentence on why it fails; NULL if it does not.
  const char* reason;
  /// 4×4 by rows: its mesh's frame to the model's.
  double pose[16];
  double mass;
  /// Mean distance from the nearest 90% of its observed points to its surface.
  double fit;
  /// The farthest that any of its vertices moved in the settle test.
  double drift;
  /// Names of the bodies that carry it; "world" is the support.
  const char* const* rests_on;
  int rests_on_count;
  int hull_count;
} AtrestObject;

ATREST_API int atrest_result_object_count(const AtrestResult* result);

/// Objects are in the manifest's order. NULL if `index` is out of range.
ATREST_API const AtrestObject* atrest_result_object(const AtrestResult* result, int index);

#ifdef __cplusplus
}
#endif

#endif  // ATREST_H_
