// FoundationPose's runs on one frame: for each object a data folder, a mesh in metres, and poses
// from the object to the camera.
#include <string.h>

#include "scene_import/formats/text.h"
#include "scene_import/tools/tools.h"

static const double kDepthUnit = 0.001;

// The frame that has this name or this number; by default the first that has a mask.
static bool choose_frame(Fields manifest, const Conversion* conversion, const char** frame) {
  static const char* const kPng[] = {".png", NULL};
  const char* folder = arena_format(manifest.arena, "%s/masks", conversion->folders[0]);
  Paths masks = folder_files(manifest.arena, folder, kPng);
  for (int i = 0; i < masks.count; i++) {
    *frame = path_stem(manifest.arena, masks.items[i]);
    if (!conversion->frame || strcmp(*frame, conversion->frame) == 0) return true;
    // Names are often nanoseconds, too long for a double.
    const char* wanted = conversion->frame;
    if (strcmp(*frame + strspn(*frame, "0"), wanted + strspn(wanted, "0")) == 0) return true;
  }
  if (!masks.count) {
    return FIELDS_FAIL(manifest,
                       "%s holds no PNG; name the folder that has cam_K.txt, depth, masks and rgb",
                       folder);
  }
  return FIELDS_FAIL(manifest,
                     "%s has no mask of the frame %s; segment it, or give another --frame", folder,
                     conversion->frame);
}

static void add_view(Fields manifest, const Conversion* conversion, const char* frame) {
  Arena* arena = manifest.arena;
  const char* folder = conversion->folders[0];
  json_t* view = json_add_entry(manifest.json, "views");
  json_put(view, "depth", json_text(arena_format(arena, "%s/depth/%s.png", folder, frame)));
  json_put(view, "depth_unit",
           json_any_number(conversion->depth_unit != 0 ? conversion->depth_unit : kDepthUnit));
  json_put(
      view, "color",
      json_text(FIND_FILE(arena, arena_format(arena, "%s/rgb/%s", folder, frame), ".png", ".jpg")));
  json_put(view, "intrinsics", json_text(arena_format(arena, "%s/cam_K.txt", folder)));
  json_put(
      view, "ignore_mask",
      json_text(FIND_FILE(arena, arena_format(arena, "%s/masks_hand/%s", folder, frame), ".png")));
}

static bool find_mesh(Fields manifest, const char* folder, const char** mesh) {
  static const char* const kMeshes[] = {".obj", ".ply", ".stl", ".glb", NULL};
  *mesh = FIND_FILE(manifest.arena, folder, "/mesh/textured_simple.obj");
  if (*mesh) return true;
  Paths meshes =
      folder_files(manifest.arena, arena_format(manifest.arena, "%s/mesh", folder), kMeshes);
  if (meshes.count != 1) {
    return FIELDS_FAIL(manifest, "%s/mesh holds %d meshes; give the one that was tracked as --mesh",
                       folder, meshes.count);
  }
  *mesh = meshes.items[0];
  return true;
}

// `run` is a debug folder, its ob_in_cam, a folder that holds the debug folder, or the file itself.
static bool read_pose(Fields manifest, const char* run, const char* frame, json_t* object) {
  Arena* arena = manifest.arena;
  const char* path = FIND_FILE(arena, run, "", arena_format(arena, "/ob_in_cam/%s.txt", frame),
                               arena_format(arena, "/debug/ob_in_cam/%s.txt", frame),
                               arena_format(arena, "/%s.txt", frame));
  if (!path) {
    return FIELDS_FAIL(
        manifest, "%s has no ob_in_cam/%s.txt; give the run's debug folder as --poses", run, frame);
  }
  Bytes text;
  double numbers[16];
  if (!text_read(NULL, arena, path, &text, manifest.error)) {
    error_prefix(manifest.error, "%s: ", path);
    return false;
  }
  Fields file = manifest;
  file.where = path;
  file.json = object;
  if (text_numbers(text, numbers, 16) != 16) {
    return FIELDS_FAIL(file, "is not a 4x4 matrix; give 4 rows of 4 numbers");
  }
  Affine pose;
  json_put(object, "pose", json_numbers(numbers, 16));
  return field_affine(file, "pose", &pose);
}

static bool add_object(Fields manifest, const Conversion* conversion, int i, const char* frame) {
  Arena* arena = manifest.arena;
  const char *folder = conversion->folders[i], *resolved = path_canonical(arena, folder);
  const char* mesh = conversion->mesh_count ? conversion->meshes[i] : NULL;
  if (!mesh && !find_mesh(manifest, folder, &mesh)) return false;
  const char* name =
      json_unique_name(arena, manifest.json, path_name(resolved ? resolved : folder));
  json_t* object = json_add_entry(manifest.json, "objects");
  json_put(object, "name", json_text(name));
  json_put(object, "mask", json_text(arena_format(arena, "%s/masks/%s.png", folder, frame)));
  json_put(object, "mesh", json_text(mesh));
  return read_pose(manifest, conversion->pose_count ? conversion->poses[i] : folder, frame, object);
}

bool foundationpose_describe(Fields manifest, const Conversion* conversion) {
  int count = conversion->folder_count;
  if ((conversion->mesh_count && conversion->mesh_count != count) ||
      (conversion->pose_count && conversion->pose_count != count)) {
    return FIELDS_FAIL(
        manifest, "give --mesh and --poses once for each of the %d folders, or not at all", count);
  }
  const char* frame = NULL;
  if (!choose_frame(manifest, conversion, &frame)) return false;
  add_view(manifest, conversion, frame);
  for (int i = 0; i < count; i++) {
    if (!add_object(manifest, conversion, i, frame)) return false;
  }
  return true;
}
