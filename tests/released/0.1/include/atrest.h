// atrest: from RGB-D views of a cluttered table to a MuJoCo scene that stays at rest.
//
// Units are metres, kilograms, seconds and radians. Any number of threads may call the library at
// once. It never prints and never ends the process, and the host's locale does not affect it.
// Loading it registers a decoder for manifests and the sensor "atrest.rest" with MuJoCo.
//
// A struct that the caller fills starts with its own size, and later versions add fields only at
// the end. So do those that the library hands out.
#ifndef ATREST_H_
#define ATREST_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ATREST_API __attribute__((visibility("default")))

struct mjModel_;  // MuJoCo's mjModel
struct mjSpec_;   // MuJoCo's mjSpec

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

/// A file in memory. What it was read from owns it.
typedef struct {
  const char* path;  ///< within the output folder, such as "scene.xml"
  const char* data;  ///< followed by a zero byte
  size_t size;
} AtrestFile;

// ---- Options of a fit ----

typedef enum {
  ATREST_METHOD_SEAT = 0,    ///< seating alone
  ATREST_METHOD_SPARCS = 1,  ///< the augmented Lagrangian alone
  ATREST_METHOD_BOTH = 2,    ///< seating, then the augmented Lagrangian
} AtrestMethod;

/// Start from atrest_default_options().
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
  /// The path of an MJCF model, such as a robot's. The scene is then tested under that model's
  /// <option>, and the result also holds the two together as combined.xml. Default NULL.
  const char* host;
  /// Goes before the scene's names in combined.xml. Default NULL, which means "obs/".
  const char* prefix;
  /// The folder that keeps results, so that a fit of the same inputs and options is only read back.
  /// Default NULL, for no cache.
  const char* cache;
  /// An AtrestMethod.
  int method;
  /// Solves for a texture on each object, which takes time. Default true.
  bool texture;
  /// Gives each free body the sensor "atrest.rest". The model then needs this library. Default
  /// false.
  bool sensors;
  /// False leaves the support out of the model, for a host with a table of its own. The scene is
  /// tested on the support in any case. Default true.
  bool support;
  /// Adds objects/, with a model of each object alone. Default true.
  bool object_models;
  /// Adds report.html. Default true.
  bool html;
  /// Lets the manifest's "options" replace each of these that is at its default. Default true.
  bool manifest_options;
  /// As `reserved`.
  char reserved_bytes[6];
} AtrestOptions;

/// Writes the defaults to the first `size` bytes of `options`. For bindings; C has the next one.
ATREST_API void atrest_init_options(AtrestOptions* options, size_t size);

static inline AtrestOptions atrest_default_options(void) {
  AtrestOptions options;
  atrest_init_options(&options, sizeof options);
  return options;
}

/// Copies the "options" of a manifest into `options`, and clears `manifest_options`, so that what
/// the caller sets afterwards has the last word. With a NULL manifest it only checks `options`.
ATREST_API AtrestStatus atrest_read_options(const char* manifest, AtrestOptions* options,
                                            AtrestError* error);

// ---- Observations in memory ----
// Start each struct from {.size = sizeof(TYPE)}. Fields mean what the manifest's do, and one that
// is 0 or NULL is absent. Matrices are 4×4 by rows. The library keeps no pointer after the call.

/// Images are by rows, without padding.
typedef struct {
  size_t size;
  const float* depth;             ///< metres along the optical axis; 0 or NaN is no reading
  const uint16_t* mask;           ///< each pixel's mask_id; 0 is background
  const uint8_t* color;           ///< red, green and blue per pixel; optional
  const double* camera_to_world;  ///< optional for the first view
  double fx, fy, cx, cy;          ///< pixels
  int width, height;
} AtrestView;

/// What is known of an object beforehand. Only `name` and `mask_id` are required.
typedef struct {
  size_t size;
  const char* name;
  const char* mesh_file;     ///< a path; or else give `vertices` and `triangles`
  const double* vertices;    ///< x, y and z of each, in metres
  const int32_t* triangles;  ///< three indices into `vertices` for each
  const double* pose;        ///< mesh to world
  double mesh_unit;          ///< metres per unit of the mesh
  double friction, mass, density;
  int vertex_count, triangle_count;
  int mask_id;
  bool is_static;    ///< fixed to the world
  bool is_exact;     ///< the mesh is its true shape, as with "shape": "fixed"
  char reserved[2];  ///< leave it 0
} AtrestPrior;

/// Without objects, each value in the masks is one.
typedef struct {
  size_t size;
  const AtrestView* views;
  const AtrestPrior* objects;
  const int* ignored_ids;       ///< mask ids of things that hide objects, such as an arm
  const double* support_plane;  ///< a, b, c, d
  const double* gravity;        ///< x, y, z in the world
  double support_friction;
  int view_count, object_count, ignored_count;
  int reserved;  ///< leave it 0
} AtrestScene;

// ---- Files without a manifest ----

/// One view's files, or a labelled point cloud. Each label or mask file is an object without a
/// mesh. Start from {.size = sizeof(AtrestCapture)}; what is 0 or NULL is absent.
typedef struct {
  size_t size;
  const char *depth, *intrinsics, *color;
  const char* const* masks;  ///< one label image; or a file per object, or one folder of them
  const char* cloud;         ///< a PCD or PLY file, in place of all those
  const char* ignore;        ///< labels that are neither table nor object, as in "7,10-19"
  const char* background;    ///< labels of the table and its surroundings, besides 0
  double depth_unit;         ///< if absent, millimetres for integers and metres for floats
  int mask_count;
  int group_labels;  ///< 10 makes 20 to 29 one object, and 0 to 9 the background
} AtrestCapture;

/// Another tool's output. Start from {.size = sizeof(AtrestImport)}; what is 0 or NULL is absent.
typedef struct {
  size_t size;
  /// "bop", "foundationpose" or "sam3d".
  const char* format;
  /// bop: a scene's folder. foundationpose: each object's data folder. sam3d: the output folder.
  const char* const* folders;
  /// bop: the models' folder. foundationpose: each object's mesh.
  const char* const* meshes;
  /// bop: a results CSV, in place of the ground truth. foundationpose: each run's debug folder.
  const char* const* poses;
  /// bop: image ids, as in "3,40", a view each. foundationpose: a frame's name or number.
  const char* frame;
  /// For sam3d, which does not save them.
  const char *depth, *intrinsics, *color;
  double depth_unit;
  /// As in AtrestOptions.
  void (*warning)(void* user, const char* message);
  void* user;
  int folder_count, mesh_count, pose_count;
  int reserved;  ///< leave it 0
} AtrestImport;

/// Writes a manifest, whole or not at all, once the scene has passed the checks of a fit's import.
/// `object_count` may be NULL.
ATREST_API AtrestStatus atrest_import(const AtrestImport* source, const char* manifest,
                                      int* object_count, AtrestError* error);

// ---- Fitting ----

/// A fitted scene: its model, its meshes and its report. It never changes once it is made.
typedef struct AtrestResult AtrestResult;

/// Fits the scene of a manifest or of a labelled point cloud, and tests it in MuJoCo. It writes no
/// files but the cache's. `options` may be NULL for the defaults. On failure `*result` is NULL.
ATREST_API AtrestStatus atrest_fit_file(const char* manifest, const AtrestOptions* options,
                                        AtrestResult** result, AtrestError* error);

/// The same for an observation in memory. It does not use the cache.
ATREST_API AtrestStatus atrest_fit_scene(const AtrestScene* scene, const AtrestOptions* options,
                                         AtrestResult** result, AtrestError* error);

/// The same for files without a manifest. It does not use the cache.
ATREST_API AtrestStatus atrest_fit_capture(const AtrestCapture* capture,
                                           const AtrestOptions* options, AtrestResult** result,
                                           AtrestError* error);

/// Frees a result and all that was read from it. NULL is allowed.
ATREST_API void atrest_result_free(AtrestResult* result);

/// Writes the result's files into `folder`, which is made if need be. They appear whole or not at
/// all, and replace an earlier result. Other files are left alone.
ATREST_API AtrestStatus atrest_result_save(const AtrestResult* result, const char* folder,
                                           AtrestError* error);

/// Whether every free object rests. If not, the model holds the scene as it was estimated.
ATREST_API bool atrest_result_at_rest(const AtrestResult* result);

/// The text of report.json.
ATREST_API const char* atrest_result_report(const AtrestResult* result);

/// The files that atrest_result_save writes: scene.xml, report.json, assets/... and so on.
ATREST_API int atrest_result_file_count(const AtrestResult* result);

/// NULL if `index` is out of range.
ATREST_API const AtrestFile* atrest_result_file(const AtrestResult* result, int index);

/// The model of scene.xml, with its meshes and textures inside, so that it needs no file and
/// outlives the result. The caller frees it with mj_deleteSpec.
ATREST_API AtrestStatus atrest_result_spec(const AtrestResult* result, struct mjSpec_** spec,
                                           AtrestError* error);

/// The main figures of one object in the report. The result owns it.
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
  /// Its `pose` as estimated, before MuJoCo let it settle.
  double estimated_pose[16];
  /// x, y and z of an even sample of its observed points, in the model's frame.
  const float* points;
  int point_count;
  /// The path of its own model among the result's files; NULL without `object_models`.
  const char* model_file;
} AtrestObject;

ATREST_API int atrest_result_object_count(const AtrestResult* result);

/// Objects are in the manifest's order. NULL if `index` is out of range.
ATREST_API const AtrestObject* atrest_result_object(const AtrestResult* result, int index);

// ---- Many scenes ----

/// Calls `found` for each manifest under `folder`, in a fixed order. `name` is a relative path for
/// its results that no other scene has. Hidden folders and other JSON files are passed over.
ATREST_API AtrestStatus atrest_find_scenes(const char* folder,
                                           void (*found)(void* user, const char* manifest,
                                                         const char* name),
                                           void* user, AtrestError* error);

/// Fits a manifest and saves the result in `folder`, unless that already holds the finished result
/// of the same inputs, options and version: then it is only read back, and `*reused` is true.
/// `reused` may be NULL. The progress callback hears the step "save" just before it writes.
ATREST_API AtrestStatus atrest_fit_into(const char* manifest, const char* folder,
                                        const AtrestOptions* options, AtrestResult** result,
                                        bool* reused, AtrestError* error);

// ---- Beside a robot ----

/// Attaches a copy of `scene` to the world of `host`, with `prefix` before its names, and extends
/// the host's keyframes so that each leaves the scene's bodies where they are. `pose` is the rigid
/// map from the scene's frame to the host's, 4×4 by rows; NULL is the identity.
ATREST_API AtrestStatus atrest_attach(struct mjSpec_* host, const struct mjSpec_* scene,
                                      const char* prefix, const double* pose, AtrestError* error);

// ---- Validation ----

/// Start from atrest_default_validate_options(). The report states every value that was used.
typedef struct {
  size_t size;
  /// As in AtrestOptions.
  bool (*progress)(void* user, const char* step, double fraction);
  void* user;
  /// Some of "settle,drop,slide,step"; a suite that is named must apply. Default NULL, which runs
  /// all, and leaves those that do not apply out of the verdict.
  const char* suites;
  /// The name of the state to start from. Default NULL, the model's initial state.
  const char* keyframe;
  /// Seconds between samples. Default 0, which means about 0.01.
  double dt;
  /// The length of a run. Default 0, which means 60 to settle, and 3 to drop or slide.
  double seconds;
  /// The farthest that a point of a body at rest may move.
  double drift_limit;
  /// The deepest that a contact at rest may be.
  double penetration_limit;
  /// The energy that a run may gain, as a height by which it would lift the bodies.
  double energy_limit;
  /// The tilt of gravity that each body must survive. Default 0, which only measures it.
  double tilt_limit;
  double drop_height;
  double slide_speed;
  /// A body has stopped once it is slower than `stop_speed` for `stop_window` seconds.
  double stop_speed, stop_window;
  /// MuJoCo's step is `dt / substeps`. Default 0, which keeps nearest to the model's own step.
  int substeps;
  /// The figures are the same for any count. Default 0, which means one per core.
  int threads;
} AtrestValidateOptions;

ATREST_API void atrest_init_validate_options(AtrestValidateOptions* options, size_t size);

static inline AtrestValidateOptions atrest_default_validate_options(void) {
  AtrestValidateOptions options;
  atrest_init_validate_options(&options, sizeof options);
  return options;
}

/// The outcome of the suites. It never changes once it is made.
typedef struct AtrestValidation AtrestValidation;

/// Runs the suites on any model with free bodies. A check that fails is a result, not a failure.
/// `options` may be NULL for the defaults. On failure `*validation` is NULL.
ATREST_API AtrestStatus atrest_validate_model(const struct mjModel_* model,
                                              const AtrestValidateOptions* options,
                                              AtrestValidation** validation, AtrestError* error);

/// The same for a file that MuJoCo loads: MJCF, MJB or a manifest.
ATREST_API AtrestStatus atrest_validate_file(const char* path, const AtrestValidateOptions* options,
                                             AtrestValidation** validation, AtrestError* error);

/// Runs the reference experiments, which drop and slide a cube.
ATREST_API AtrestStatus atrest_validate_reference(const AtrestValidateOptions* options,
                                                  AtrestValidation** validation,
                                                  AtrestError* error);

/// NULL is allowed.
ATREST_API void atrest_validation_free(AtrestValidation* validation);

/// Whether some check applied, and none failed.
ATREST_API bool atrest_validation_passed(const AtrestValidation* validation);

/// The text of report.json.
ATREST_API const char* atrest_validation_report(const AtrestValidation* validation);

/// The verdict, with each failure's body, time and cause, as lines of text for a terminal.
ATREST_API const char* atrest_validation_summary(const AtrestValidation* validation);

/// Writes report.json, report.html and the time series as CSV, whole or not at all.
ATREST_API AtrestStatus atrest_validation_save(const AtrestValidation* validation,
                                               const char* folder, AtrestError* error);

#ifdef __cplusplus
}
#endif

#endif  // ATREST_H_
