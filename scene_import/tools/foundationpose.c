// FoundationPose's runs on one frame: for each object a data folder, a mesh in metres, and poses
// from the object to the camera.
#include <string.h>

#include "scene_import/checks/values.h"
#include "scene_import/formats/text.h"
#include "scene_import/tools/tools.h"

static const double kDepthUnit = 0.001;

// The frame that has this name or this number; by default the first that has a mask.
static bool choose_frame(Fields tool, const Conversion* conversion, const char** frame) {
  static const char* const kPng[] = {".png", NULL};
  const char* folder = arena_format(tool.arena, "%s/masks", conversion->folders[0]);
  Paths masks = folder_files(tool.arena, folder, kPng);
  for (int i = 0; i < masks.count; i++) {
    *frame = path_stem(tool.arena, masks.items[i]);
    if (!conversion->frame || strcmp(*frame, conversion->frame) == 0) return true;
    // Names are often nanoseconds, too long for a double.
    const char* wanted = conversion->frame;
    if (strcmp(*frame + strspn(*frame, "0"), wanted + strspn(wanted, "0")) == 0) return true;
  }
  if (!masks.count) {
    return FIELDS_FAIL(
        tool, "%s holds no PNG; name the folder that has cam_K.txt, depth, masks and rgb", folder);
  }
  return FIELDS_FAIL(tool, "%s has no mask of the frame %s; segment it, or give another --frame",
                     folder, conversion->frame);
}

static void add_view(Manifest* manifest, const Conversion* conversion, const char* frame) {
  Arena* arena = manifest->arena;
  const char* folder = conversion->folders[0];
  ViewSource* view = manifest_add_view(manifest);
  view->depth.path = arena_format(arena, "%s/depth/%s.png", folder, frame);
  view->depth_unit = conversion->depth_unit != 0 ? &conversion->depth_unit : &kDepthUnit;
  view->color.path =
      FIND_FILE(arena, arena_format(arena, "%s/rgb/%s", folder, frame), ".png", ".jpg");
  view->intrinsics.path = arena_format(arena, "%s/cam_K.txt", folder);
  const char* hand =
      FIND_FILE(arena, arena_format(arena, "%s/masks_hand/%s", folder, frame), ".png");
  if (hand) PUSH(arena, view->ignore_masks, hand);
}

static bool find_mesh(Fields tool, const char* folder, const char** mesh) {
  static const char* const kMeshes[] = {".obj", ".ply", ".stl", ".glb", NULL};
  *mesh = FIND_FILE(tool.arena, folder, "/mesh/textured_simple.obj");
  if (*mesh) return true;
  Paths meshes = folder_files(tool.arena, arena_format(tool.arena, "%s/mesh", folder), kMeshes);
  if (meshes.count != 1) {
    return FIELDS_FAIL(tool, "%s/mesh holds %d meshes; give the one that was tracked as --mesh",
                       folder, meshes.count);
  }
  *mesh = meshes.items[0];
  return true;
}

// `run` is a debug folder, its ob_in_cam, a folder that holds the debug folder, or the file itself.
static bool read_pose(Fields tool, const char* run, const char* frame, const double** pose) {
  Arena* arena = tool.arena;
  const char* path = FIND_FILE(arena, run, "", arena_format(arena, "/ob_in_cam/%s.txt", frame),
                               arena_format(arena, "/debug/ob_in_cam/%s.txt", frame),
                               arena_format(arena, "/%s.txt", frame));
  if (!path) {
    return FIELDS_FAIL(tool, "%s has no ob_in_cam/%s.txt; give the run's debug folder as --poses",
                       run, frame);
  }
  Bytes text;
  double* numbers = NEW(arena, double, 16);
  tool.where = path;
  if (!text_read(NULL, arena, path, &text, tool.error)) return fail_in(tool);
  if (text_numbers(text, numbers, 16) != 16)
    return FIELDS_FAIL(tool, "is not a 4x4 matrix; give 4 rows of 4 numbers");
  *pose = numbers;
  return check_matrix(tool.error, path, "the pose", numbers);
}

static bool add_object(Fields tool, const Conversion* conversion, int i, const char* frame,
                       Manifest* manifest) {
  const char *folder = conversion->folders[i], *resolved = path_canonical(tool.arena, folder);
  const char* name = manifest_unique_name(manifest, path_name(resolved ? resolved : folder));
  ObjectSource* object = manifest_add_object(manifest, name);
  object->masks[0] = arena_format(tool.arena, "%s/masks/%s.png", folder, frame);
  object->mesh = conversion->mesh_count ? conversion->meshes[i] : NULL;
  return (object->mesh || find_mesh(tool, folder, &object->mesh)) &&
         read_pose(tool, conversion->pose_count ? conversion->poses[i] : folder, frame,
                   &object->pose);
}

bool foundationpose_describe(Fields tool, const Conversion* conversion, Manifest* manifest) {
  int count = conversion->folder_count;
  if ((conversion->mesh_count && conversion->mesh_count != count) ||
      (conversion->pose_count && conversion->pose_count != count)) {
    return FIELDS_FAIL(
        tool, "give --mesh and --poses once for each of the %d folders, or not at all", count);
  }
  const char* frame = NULL;
  if (!choose_frame(tool, conversion, &frame)) return false;
  add_view(manifest, conversion, frame);
  for (int i = 0; i < count; i++)
    if (!add_object(tool, conversion, i, frame, manifest)) return false;
  return true;
}
