// The typed description of a scene: where its images and meshes are, and what the user knows of it.
//
// Every source of input fills one: a JSON file (read.h), the command's flags and the caller's
// arrays (pipeline/source.c), and other tools' folders (tools/). A source only copies values in,
// and checks/values.h then checks them, the same way for all. Fields mean what docs/manifest.md
// says. A pointer is NULL where the field is absent, and a matrix is 16 numbers by rows.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_MANIFEST_H_
#define ATREST_SCENE_IMPORT_MANIFEST_MANIFEST_H_

#include "scene_import/formats/image.h"
#include "scene_import/formats/intrinsics.h"
#include "scene_import/formats/mesh_file.h"
#include "scene_import/manifest/ids.h"

/// A file, or memory if `raster` has samples; `path` then only names it in messages.
typedef struct {
  const char* path;  ///< NULL if there is no image
  Raster raster;
} ImageSource;

typedef struct {
  const char* where;  ///< its place in messages: `scene.json: views[0]`
  ImageSource depth, mask, color;
  Paths ignore_masks;
  Paths proposals;    ///< a segmenter's masks, a file each, in place of `mask`
  const char* cloud;  ///< in place of depth, mask and intrinsics
  Intrinsics intrinsics;
  const char* camera;       ///< which of several in the intrinsics
  const char* images;       ///< "raw" or "rectified"
  const double* viewpoint;  ///< x, y, z in the cloud's frame
  const double* depth_unit;
  const double* camera_to_world;
  IdSet ignore, background;
} ViewSource;

typedef struct {
  const char* where;  ///< its place in messages: `scene.json: objects[2] "mug"`
  const char* name;
  IdSet* ids;          ///< per view: its values in the label image
  const char** masks;  ///< per view: a file that shows this object alone
  const char* mesh;    ///< a file, unless `mesh_arrays` has vertices
  MeshArrays mesh_arrays;
  Paths hulls;
  const char* shape_group;
  const double *mesh_unit, *pose, *friction, *mass, *density;
  bool is_static, is_exact;
} ObjectSource;

/// How messages spell the fields that have another name outside a manifest's file.
typedef struct {
  const char *depth, *mask, *color, *intrinsics, *cloud;
  const char *depth_unit, *set_depth_unit;  ///< the second is followed by a value
  const char *ignore, *background, *group_labels, *mask_id;
  const char *camera, *images, *ignore_mask, *mesh, *mesh_unit;
  const char *camera_to_world, *plane, *gravity;
  const char *set_camera, *set_images, *set_mesh_unit;  ///< each is followed by a value
  const char* quote;                                    ///< goes around a value that is text
  /// For a user who cannot edit the poses, the advice that replaces any on them. Otherwise NULL.
  const char* pose_remedy;
} FieldNames;

/// As in a manifest's file, as the flags of `atrest fit`, and as those of `atrest import`.
extern const FieldNames kJsonNames, kFlagNames, kImportNames;

struct Manifest {
  Arena* arena;      ///< holds its lists and texts
  const char* name;  ///< its place in messages
  FieldNames names;
  bool is_file;       ///< `name` is its path. Paths are relative to it, and units must be stated
  bool drops_unseen;  ///< an object without points is left out with a warning, and not refused
  LIST(ViewSource) views;
  LIST(ObjectSource) objects;
  bool finds_objects;  ///< "objects": "auto"
  const double* group_labels;
  const double *support_plane, *support_friction, *gravity;
  const double* region;  ///< the low corner, then the high one
  const char* library;
};

/// These append an entry whose fields are absent. The pointer is valid until the next is added.
/// Add all views, from 1 to MAX_VIEWS, before the first object.
ViewSource* manifest_add_view(Manifest* manifest);
ObjectSource* manifest_add_object(Manifest* manifest, const char* name);

/// `name`, with a number after it if an object or MuJoCo's world body has that name already.
const char* manifest_unique_name(const Manifest* manifest, const char* name);

/// What is wrong with a path, or with an object's name, as the rest of a sentence that starts with
/// the field. NULL if nothing is.
const char* text_fault(const char* text);
const char* name_fault(Arena* arena, const char* name);

/// The field for a number from a source in which 0 means absent.
const double* manifest_number(Manifest* manifest, double number);

/// The field for a pose.
const double* manifest_matrix(Manifest* manifest, Affine affine);

static inline double value_or(const double* field, double when_absent) {
  return field ? *field : when_absent;
}

#endif  // ATREST_SCENE_IMPORT_MANIFEST_MANIFEST_H_
