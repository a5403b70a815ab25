// atrest: from RGB-D views of clutter to a MuJoCo scene that stays at rest.
//
// Units are metres, kilograms, seconds and radians. Any number of threads may call the library at
// once. It never prints and never ends the process, and the host's locale does not affect it.
// Loading it registers a decoder for manifests and the sensor "atrest.rest" with the host's MuJoCo.
//
// It runs on its own version of MuJoCo, whatever the host has. The calls that pass an mjSpec or an
// mjModel need that same version, and fail with ATREST_ERROR_INPUT in a host that has another.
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

/// The version of MuJoCo that it runs on, which need not be the host's.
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

// ---- Tables of options ----
// Each option is one row of ATREST_FIT_OPTIONS, ATREST_EXPORT_OPTIONS or ATREST_VALIDATE_OPTIONS:
//
//   OPTION(type, name, default, help, further fields of AtrestOption)
//
// The row makes the struct's field, and the library, the command and Python all work from it.

typedef enum {
  ATREST_OPTION_BOOL,
  ATREST_OPTION_INT,
  ATREST_OPTION_CHOICE,  ///< an int: the index of one of its `words`, or -1 if `low` is that
  ATREST_OPTION_NUMBER,  ///< a double
  ATREST_OPTION_TEXT,    ///< this and the next two are a const char*, which may be NULL
  ATREST_OPTION_PATH,
  ATREST_OPTION_LIST,     ///< words with commas between them
  ATREST_OPTION_NUMBERS,  ///< a const double* to `count` numbers, which may be NULL
} AtrestOptionType;

/// The places that an option of a fit goes to, unless its row omits them.
enum {
  ATREST_IN_MANIFEST = 1,   ///< a manifest may set it; text it may only clear, with `false`
  ATREST_IN_CACHE_KEY = 2,  ///< it changes the result, so another value needs another fit
  ATREST_IN_REPORT = 4,     ///< report.json and report.html list it
};

/// A row of a table, for programs that offer every option without naming any.
typedef struct {
  const char* name;  ///< of the field, the manifest's key and Python's keyword
  const char* help;
  const char* advice;        ///< when to change it; may be NULL
  const char* flag;          ///< on the command line; NULL is the name, with dashes
  const char* unit;          ///< "m", "m/s", "s", "rad" or NULL
  const char* const* words;  ///< of a choice; ends with NULL
  double low, high;          ///< the range of an int or a number
  size_t offset, size;       ///< of the field in its struct
  AtrestOptionType type;
  int omit;           ///< bits of ATREST_IN_...
  bool above_low;     ///< `low` itself is out of range
  const char* parts;  ///< what each of its numbers is, as in "x,y,z"
  int count;          ///< of its numbers
} AtrestOption;

/// The rows of the tables, in the order of their fields. NULL if `index` is out of range.
ATREST_API const AtrestOption* atrest_fit_option(int index);
ATREST_API const AtrestOption* atrest_export_option(int index);
ATREST_API const AtrestOption* atrest_validate_option(int index);

// How rows become fields. An OPTION starts at a multiple of 8 bytes, so that a new one never falls
// into the padding of an older program's struct. PACKED is for those that were released closer.
#define ATREST_TYPE_BOOL bool
#define ATREST_TYPE_INT int
#define ATREST_TYPE_CHOICE int
#define ATREST_TYPE_NUMBER double
#define ATREST_TYPE_TEXT const char*
#define ATREST_TYPE_PATH const char*
#define ATREST_TYPE_LIST const char*
#define ATREST_TYPE_NUMBERS const double*
#define ATREST_ALIGNED_FIELD(type, name, ...) ATREST_TYPE_##type name __attribute__((aligned(8)));
#define ATREST_PACKED_FIELD(type, name, ...) ATREST_TYPE_##type name;
#define ATREST_PLAIN_FIELD(declaration) declaration;

// ---- Options of a fit ----

typedef enum {
  ATREST_METHOD_SEAT = 0,    ///< seating alone
  ATREST_METHOD_SPARCS = 1,  ///< the augmented Lagrangian alone
  ATREST_METHOD_BOTH = 2,    ///< seating, then the augmented Lagrangian
} AtrestMethod;

typedef enum {
  ATREST_CONTACTS_FIRM = 0,  ///< stiff, so that a scene stays where it is for minutes
  ATREST_CONTACTS_SOFT = 1,  ///< smooth under a push, and stable with few solver iterations
} AtrestContacts;

typedef enum {
  ATREST_SHAPES_HULLS = 0,  ///< as many convex hulls as the shape needs, with feet
  ATREST_SHAPES_LIGHT = 1,  ///< primitives and few small hulls, with feet only where needed
} AtrestShapes;

/// A new row goes at the end. FIELD declares a field that is no option: leave the reserved ones 0.
/// With `manifest_options`, which is true by default, the manifest's "options" replace each option
/// that is at its default.
// clang-format off
#define ATREST_FIT_OPTIONS(OPTION, PACKED, FIELD)                                                  \
  PACKED(INT, threads, 0, "threads for one scene; 0 is one per core", .high = 1024,                \
         .omit = ATREST_IN_CACHE_KEY, .advice = "The model is the same for any count.")            \
  PACKED(INT, max_hulls, 26, "the most convex hulls in one object", .low = 1, .high = 256,         \
         .advice = "Feet do not count. Fewer simulate faster; more follow hollow shapes better.")  \
  OPTION(NUMBER, cone_share, 0.65, "the share of each friction cone that is free to use",          \
         .above_low = true, .high = 1, .advice = "Less leaves more room for soft contacts.")       \
  OPTION(NUMBER, tilt, 3 * M_PI / 180, "the tilt of gravity that the balance should survive",      \
         .unit = "rad", .high = 0.5, .advice = "More gives wider supports, at some cost in fit.")  \
  PACKED(INT, retries, 3, "how often to seat the scene again if it moves", .high = 100)            \
  FIELD(int reserved)                                                                              \
  OPTION(PATH, host, NULL, "a robot's MJCF: test the scene in it, and write combined.xml",         \
         .omit = ATREST_IN_MANIFEST | ATREST_IN_CACHE_KEY)                                         \
  OPTION(TEXT, prefix, NULL, "goes before the scene's names in combined.xml (default obs/)",       \
         .omit = ATREST_IN_MANIFEST | ATREST_IN_REPORT)                                            \
  OPTION(PATH, cache, NULL, "a folder that keeps results, so that a fit is not repeated",          \
         .omit = ATREST_IN_CACHE_KEY | ATREST_IN_REPORT)                                           \
  PACKED(CHOICE, method, ATREST_METHOD_SEAT, "the solver",                                         \
         .words = (const char* const[]){"seat", "sparcs", "both", NULL})                           \
  PACKED(BOOL, texture, true, "solve for a texture on each object", .advice = "It takes time.")    \
  PACKED(BOOL, sensors, false, "add the sensor atrest.rest to each free body",                     \
         .advice = "The model then needs this library.")                                           \
  PACKED(BOOL, support, true, "put the table and all other scenery into the model",                \
         .advice = "Without it, the test runs on a table with MuJoCo's default contact settings.") \
  PACKED(BOOL, object_models, true, "write objects/, with a model of each object alone",           \
         .flag = "objects", .omit = ATREST_IN_MANIFEST | ATREST_IN_REPORT)                         \
  PACKED(BOOL, html, true, "write report.html", .omit = ATREST_IN_MANIFEST | ATREST_IN_REPORT)     \
  FIELD(bool manifest_options)                                                                     \
  FIELD(char reserved_bytes[6])                                                                    \
  OPTION(BOOL, scenery, true, "look for walls, bins and shelves besides the support",              \
         .advice = "Without it, one flat table reaches under all objects.")                        \
  OPTION(NUMBERS, region, NULL, "seek objects only in this box of the world", .unit = "m",         \
         .parts = "x0,y0,z0,x1,y1,z1", .count = 6, .omit = ATREST_IN_MANIFEST,                     \
         .advice = "It replaces the manifest's region.")                                           \
  OPTION(NUMBERS, host_pose, NULL, "where the scene's world lies in the host's frame",             \
         .parts = "x,y,z,qw,qx,qy,qz", .count = 7, .omit = ATREST_IN_MANIFEST,                     \
         .advice = "It may turn only about z.")                                                    \
  OPTION(TEXT, host_keyframe, NULL, "the host's state in the picture (default its initial one)",   \
         .omit = ATREST_IN_MANIFEST)                                                               \
  OPTION(NUMBER, tolerance, 0, "how far hulls may reach into a mesh's hollows; 0 chooses it",      \
         .unit = "m", .high = 0.1, .advice = "It takes the hulls it needs, beyond max_hulls.")    \
  OPTION(PATH, library, NULL, "a folder of meshes that objects without one are matched against",   \
         .omit = ATREST_IN_MANIFEST, .advice = "It replaces the manifest's library.")              \
  OPTION(BOOL, share_shapes, true, "give objects that look alike one shape",                       \
         .advice = "Without it, only the objects of one shape_group share theirs.")                \
  OPTION(PATH, previous, NULL, "an earlier result of this scene, whose objects are kept",          \
         .omit = ATREST_IN_MANIFEST, .advice = "It may be the output folder.")                     \
  OPTION(INT, variants, 0, "how many other scenes that match the views to write to variants/",     \
         .high = 1000, .advice = "They differ in hidden sides, masses and frictions.")             \
  OPTION(INT, seed, 0, "chooses the variants; the same seed gives the same ones", .high = 2e9)     \
  OPTION(CHOICE, contacts, ATREST_CONTACTS_FIRM, "how stiff contacts are",                         \
         .words = (const char* const[]){"firm", "soft", NULL},                                     \
         .advice = "Firm ones creep least; soft ones suit pushing and training.")                  \
  OPTION(CHOICE, shapes, ATREST_SHAPES_HULLS, "what the objects collide as",                       \
         .words = (const char* const[]){"hulls", "light", NULL},                                   \
         .advice = "Light ones are primitives and few small hulls, which simulate faster.")        \
  OPTION(BOOL, check_input, true, "refuse input that seems to contradict itself",                  \
         .advice = "Without it, masks beside the depth and the like are only warnings.")
// clang-format on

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
  ATREST_FIT_OPTIONS(ATREST_ALIGNED_FIELD, ATREST_PACKED_FIELD, ATREST_PLAIN_FIELD)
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
  const uint16_t* mask;           ///< each pixel's mask_id; 0 is background; optional
  const uint8_t* color;           ///< red, green and blue per pixel; optional
  const double* camera_to_world;  ///< optional for the first view
  double fx, fy, cx, cy;          ///< pixels
  int width, height;
  /// Of a mask or a colour image that shows the depth's field of view at another resolution.
  int mask_width, mask_height, color_width, color_height;
  int mask_count;     ///< `mask` holds this many silhouettes in a row, whose mask_ids count from 1
  int mask_channels;  ///< 3 or 4: `mask` holds red, green, blue and any alpha, a colour per object
  /// The lens's coefficients in OpenCV's order, if the images are distorted: k1, k2, p1, p2, k3 and
  /// so on, or a fisheye's k1 to k4.
  const double* distortion;
  /// As in a camera's file, such as "equidistant". By default it is Brown and Conrady's.
  const char* distortion_model;
  int distortion_count;
  int reserved;  ///< leave it 0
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
  /// Objects with the same text have one shape.
  const char* shape_group;
} AtrestPrior;

/// Without objects, each value in the masks is one. Without masks too, the objects are sought.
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

/// One view's files, or a point cloud. Each label is an object without a mesh, and so is each mask
/// file that is chosen to explain the depth. Without either, the objects are sought. Start from
/// {.size = sizeof(AtrestCapture)}; what is 0 or NULL is absent.
typedef struct {
  size_t size;
  const char *depth, *intrinsics, *color;
  const char* const* masks;  ///< one file of all objects; or a file per object, or a folder
  const char* cloud;         ///< a PCD or PLY file, in place of all those
  const char* ignore;        ///< labels that are neither table nor object, as in "7,10-19"
  const char* background;    ///< labels of the table and its surroundings, besides 0
  double depth_unit;         ///< if absent, millimetres for integers and metres for floats
  int mask_count;
  int group_labels;    ///< 10 makes 20 to 29 one object, and 0 to 9 the background
  const char* camera;  ///< which of several in `intrinsics`, where the depth's size does not tell
  const char* images;  ///< "raw" or "rectified"; by default `intrinsics` and the depth tell
  const char* ignore_mask;  ///< a silhouette of what is neither table nor object, such as an arm
  /// As in AtrestView and AtrestScene. Without the first, the world is the camera.
  const double *camera_to_world, *support_plane, *gravity;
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
  /// These replace the tool's. sam3d needs the first two, since it does not save them.
  const char *depth, *intrinsics, *color;
  double depth_unit;
  /// As in AtrestOptions.
  void (*warning)(void* user, const char* message);
  void* user;
  int folder_count, mesh_count, pose_count;
  int reserved;  ///< leave it 0
  /// bop: one or more of an industrial set's sensors, as in "xyz,photoneo", a view each.
  const char* sensor;
  /// As in AtrestCapture.
  const char *camera, *images, *ignore_mask;
  /// "rough" or "fixed". By default only BOP's models are fixed.
  const char* shape;
  /// Metres per unit of the meshes: one for all objects, or one for each.
  const double* mesh_units;
  int mesh_unit_count;
  bool no_poses;           ///< leave out the tool's poses, so that they are searched for
  char reserved_bytes[3];  ///< leave it 0
} AtrestImport;

/// Writes a manifest, whole or not at all, once the scene has passed the checks of a fit's import.
/// `object_count` may be NULL.
ATREST_API AtrestStatus atrest_import(const AtrestImport* source, const char* manifest,
                                      int* object_count, AtrestError* error);

// ---- Fitting ----

/// A fitted or exported scene: its model, its meshes and its report. It never changes once it is
/// made.
typedef struct AtrestResult AtrestResult;

/// Fits the scene of a manifest or of a point cloud, and tests it in MuJoCo. It writes no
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
/// all, and replace an earlier result. Other files are left alone. It fails if it would replace a
/// file that the fit or the export has read, labels that have been edited, or a result of another
/// format.
ATREST_API AtrestStatus atrest_result_save(const AtrestResult* result, const char* folder,
                                           AtrestError* error);

/// Whether every object that was not declared static rests. If a free one does not, the model holds
/// the scene as it was estimated.
ATREST_API bool atrest_result_at_rest(const AtrestResult* result);

/// The text of report.json.
ATREST_API const char* atrest_result_report(const AtrestResult* result);

/// The files that atrest_result_save writes: scene.xml, report.json, assets/... and so on.
ATREST_API int atrest_result_file_count(const AtrestResult* result);

/// NULL if `index` is out of range.
ATREST_API const AtrestFile* atrest_result_file(const AtrestResult* result, int index);

/// The path of the file that a simulator starts from: scene.xml, unless it was exported in another
/// format.
ATREST_API const char* atrest_result_model_file(const AtrestResult* result);

/// The model of scene.xml, with its meshes and textures inside, so that it needs no file and
/// outlives the result. The caller frees it with mj_deleteSpec.
ATREST_API AtrestStatus atrest_result_spec(const AtrestResult* result, struct mjSpec_** spec,
                                           AtrestError* error);

/// How many of the variants that were asked for could not be made. Those have no files, and the
/// report says why.
ATREST_API int atrest_result_missing_variants(const AtrestResult* result);

/// As atrest_result_spec, for the variant with this number. It fails for one that is missing.
ATREST_API AtrestStatus atrest_result_variant_spec(const AtrestResult* result, int index,
                                                   struct mjSpec_** spec, AtrestError* error);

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
  /// Names of the bodies that carry it; "world" is the scenery.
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
  /// Of its outer surface, the share that a camera saw.
  double seen_share;
  /// Of its volume, the share that was added only to hold it.
  double invented_share;
  /// The largest factor between a hull's density and the one that was given or assumed; 1 if none.
  double density_change;
  /// The smallest Coulomb coefficient at its contacts that holds it.
  double least_friction;
  /// Sentences on why it may be wrong even if it rests; NULL unless it is doubtful.
  const char* doubt_reason;
  /// The name of the group of objects whose shape it shares; NULL if its shape is its own.
  const char* shape_group;
  /// A sentence on why it has left such a group; NULL if it has left none.
  const char* shape_note;
  /// The name of the library's mesh that it was given, and of the best other one; NULL for none.
  const char *match, *runner_up;
  /// How well those explain what was seen, from 0 to 1. A match has over 0.5.
  double match_score, runner_up_score;
  /// The runner-up has another shape than the match, and fits about as well.
  bool is_match_ambiguous;
  /// In a refit, what became of it: "stayed", "moved", "came" or "hidden". Otherwise NULL.
  const char* change;
} AtrestObject;

ATREST_API int atrest_result_object_count(const AtrestResult* result);

/// Objects are in the manifest's order. NULL if `index` is out of range.
ATREST_API const AtrestObject* atrest_result_object(const AtrestResult* result, int index);

/// In a refit, the name of an earlier object that has gone. NULL if `index` is out of range.
ATREST_API const char* atrest_result_gone(const AtrestResult* result, int index);

// ---- Exporting a stored result ----

typedef enum {
  ATREST_FORMAT_MJCF = 0,  ///< a whole result again, as a fit writes it
  ATREST_FORMAT_URDF = 1,  ///< a file for each object and for the scenery, their poses and a loader
  ATREST_FORMAT_USD = 2,   ///< one stage with UsdPhysics
} AtrestFormat;

/// In place of an AtrestContacts or an AtrestShapes: whichever the stored result has.
enum { ATREST_AS_STORED = -1 };

/// A new row goes at the end.
// clang-format off
#define ATREST_EXPORT_OPTIONS(OPTION)                                                              \
  OPTION(CHOICE, format, ATREST_FORMAT_MJCF, "the files to write",                                 \
         .words = (const char* const[]){"mjcf", "urdf", "usd", NULL},                              \
         .advice = "The scene is tested in MuJoCo whatever the format.")                           \
  OPTION(CHOICE, contacts, ATREST_AS_STORED, "how stiff contacts are (default as stored)",         \
         .words = (const char* const[]){"firm", "soft", NULL}, .low = ATREST_AS_STORED,            \
         .advice = "Firm ones creep least; soft ones suit pushing and training.")                  \
  OPTION(CHOICE, shapes, ATREST_AS_STORED, "what the objects collide as (default as stored)",      \
         .words = (const char* const[]){"hulls", "light", NULL}, .low = ATREST_AS_STORED,          \
         .advice = "Hulls can become light shapes, but not the other way round.")                  \
  OPTION(INT, threads, 0, "0 is one per core; the files are the same for any", .high = 1024)
// clang-format on

/// Start from atrest_default_export_options().
typedef struct {
  size_t size;
  /// These three are as in AtrestOptions.
  bool (*progress)(void* user, const char* step, double fraction);
  void (*warning)(void* user, const char* message);
  void* user;
  ATREST_EXPORT_OPTIONS(ATREST_ALIGNED_FIELD)
} AtrestExportOptions;

ATREST_API void atrest_init_export_options(AtrestExportOptions* options, size_t size);

static inline AtrestExportOptions atrest_default_export_options(void) {
  AtrestExportOptions options;
  atrest_init_export_options(&options, sizeof options);
  return options;
}

/// Reads the result that any release has saved in the folder `stored`, without the inputs of its
/// fit, and tests it in MuJoCo with the contacts and the shapes of `options`, which may be NULL. It
/// writes no files: save `*result`, or read its files. On failure `*result` is NULL.
ATREST_API AtrestStatus atrest_export(const char* stored, const AtrestExportOptions* options,
                                      AtrestResult** result, AtrestError* error);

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

/// What became of one scene of a batch: a row of summary.csv. Start from {.size = sizeof(TYPE)}.
typedef struct {
  size_t size;
  const char *name, *manifest;
  const char* status;             ///< "at_rest", "not_at_rest", or "error" if it has no result
  double worst_fit, worst_drift;  ///< over its objects
  double seconds;                 ///< of wall time, in this run
  int objects;
  bool reused;         ///< an earlier run had finished it
  char reserved[3];    ///< leave it 0
  char message[2048];  ///< the error, or why the first object that does not rest fails
  int doubtful;        ///< how many of its objects are
} AtrestOutcome;

/// Sets `status`, `objects`, `worst_fit`, `worst_drift`, `message` and `doubtful`, unless either
/// argument is NULL.
ATREST_API void atrest_result_outcome(const AtrestResult* result, AtrestOutcome* outcome);

/// Writes summary.csv into `folder`, whole or not at all. With no outcomes it only makes the folder
/// and checks that it can be written, which is worth knowing before a batch starts.
ATREST_API AtrestStatus atrest_save_summary(const AtrestOutcome* outcomes, int count,
                                            const char* folder, AtrestError* error);

// ---- Beside a robot ----

/// Attaches a copy of `scene` to the world of `host`, with `prefix` before its names, and extends
/// the host's keyframes so that each leaves the scene's bodies where they are. `pose` is the rigid
/// map from the scene's frame to the host's, 4×4 by rows; NULL is the identity.
ATREST_API AtrestStatus atrest_attach(struct mjSpec_* host, const struct mjSpec_* scene,
                                      const char* prefix, const double* pose, AtrestError* error);

// ---- Validation ----

/// A new row goes at the end. The ranges are wide, and only catch a slip of the finger or the unit.
// clang-format off
#define ATREST_VALIDATE_OPTIONS(OPTION, PACKED)                                                    \
  OPTION(LIST, suites, NULL, "some of settle,drop,slide,step (default all)", .flag = "suite",      \
         .advice = "One that is named must apply. By default, those that do not are left out.")    \
  OPTION(TEXT, keyframe, NULL, "the state to start from (default the model's initial state)")      \
  OPTION(NUMBER, dt, 0, "the time between samples; 0 is about 0.01", .unit = "s", .high = 1)       \
  OPTION(NUMBER, seconds, 0, "the length of a run; 0 is 60 to settle, and 3 to drop or slide",     \
         .unit = "s", .high = 3600)                                                                \
  OPTION(NUMBER, drift_limit, 1e-3, "the farthest that a point of a body at rest may move",        \
         .unit = "m", .above_low = true, .high = 1000)                                             \
  OPTION(NUMBER, penetration_limit, 1e-3, "the deepest that a contact at rest may be",             \
         .unit = "m", .above_low = true, .high = 1000)                                             \
  OPTION(NUMBER, energy_limit, 1e-3, "the energy that a run may gain, as a lift of its bodies",    \
         .unit = "m", .above_low = true, .high = 1000)                                             \
  OPTION(NUMBER, tilt_limit, 0, "the tilt of gravity that each body must survive; 0 measures it",  \
         .unit = "rad", .high = M_PI / 2)                                                          \
  OPTION(NUMBER, drop_height, 0.05, "the height from which the drop suite lets a body fall",       \
         .unit = "m", .above_low = true, .high = 1000)                                             \
  OPTION(NUMBER, slide_speed, 1, "the speed at which the slide suite starts a body",               \
         .unit = "m/s", .above_low = true, .high = 1000)                                           \
  OPTION(NUMBER, stop_speed, 0.01, "a body that stays slower than this has stopped",               \
         .unit = "m/s", .above_low = true, .high = 1000)                                           \
  OPTION(NUMBER, stop_window, 0.2, "how long it must stay that slow",                              \
         .unit = "s", .above_low = true, .high = 3600)                                             \
  PACKED(INT, substeps, 0, "MuJoCo's steps per sample; 0 keeps nearest to the model's own step",   \
         .high = 10000)                                                                            \
  PACKED(INT, threads, 0, "0 is one per core; the figures are the same for any", .high = 1000)
// clang-format on

/// Start from atrest_default_validate_options(). The report states every value that was used.
typedef struct {
  size_t size;
  /// As in AtrestOptions.
  bool (*progress)(void* user, const char* step, double fraction);
  void* user;
  ATREST_VALIDATE_OPTIONS(ATREST_ALIGNED_FIELD, ATREST_PACKED_FIELD)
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

/// The same for the text of an MJCF model, which is how a host with another version of MuJoCo hands
/// one over. Its assets are looked up among `assets`, and then from `folder`. Both may be NULL.
ATREST_API AtrestStatus atrest_validate_xml(const char* xml, const AtrestFile* assets,
                                            int asset_count, const char* folder,
                                            const AtrestValidateOptions* options,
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
