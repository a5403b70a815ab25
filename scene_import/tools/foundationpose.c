// FoundationPose's runs on one frame: for each object a data folder, a mesh, and poses
// from the object to the camera.
#include <string.h>

#include "scene_import/checks/values.h"
#include "scene_import/formats/text.h"
#include "scene_import/formats/typed_text.h"
#include "scene_import/limits.h"
#include "scene_import/tools/tools.h"

static const double kMillimetre = 0.001;
// No object that a camera tracks is wider than the first of these, or farther away than the second,
// in metres. Larger numbers are millimetres.
static const double kWidestMesh = 5, kFarthestPose = 20;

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

static double off_centre(const Intrinsics* k, const Image* image) {
  return fabs(k->cx / image->width - 0.5) + fabs(k->cy / image->height - 0.5);
}

// FoundationPose resizes the depth to the picture, so cam_K.txt is the picture's camera, and that
// of the masks. The manifest needs the depth's. A file that cannot be read is left to the import.
static void state_size(Fields tool, const char* picture, ViewSource* view) {
  Arena* scratch = arena_child(tool.arena);
  Intrinsics k = view->intrinsics;
  Image depth, image;
  Error* ignored = tool.error = &(Error){0};
  if (intrinsics_complete(tool, &k) && k.choice_count == 1 && !k.width && !k.has_rectified &&
      k.lens.model == LENS_PINHOLE &&
      image_read(NULL, scratch, scratch, view->depth.path, IMAGE_DEPTH, &depth, ignored) &&
      image_read(NULL, scratch, scratch, picture, IMAGE_COLOR, &image, ignored) &&
      off_centre(&k, &image) < off_centre(&k, &depth)) {
    view->intrinsics =
        (Intrinsics){k.fx, k.fy, k.cx, k.cy, true, .width = image.width, image.height};
  }
  arena_release(scratch);
}

// Every run's hands hide the same picture. They are in masks_hand and masks_hand_right.
static void add_hands(Arena* arena, const char* folder, const char* frame, Paths* masks) {
  Paths names = {0};
  (void)folder_list(arena, folder, &names);
  for (int i = 0; i < names.count; i++) {
    const char* path = arena_format(arena, "%s/%s/%s.png", folder, names.items[i], frame);
    if (bytes_start_with(bytes_of(names.items[i]), "masks_hand") && file_exists(path))
      PUSH(arena, *masks, path);
  }
}

static bool add_view(Fields tool, const Conversion* conversion, const char* frame,
                     Manifest* manifest) {
  Arena* arena = manifest->arena;
  const char* folder = conversion->folders[0];
  ViewSource* view = tool_add_view(conversion, manifest);
  if (!view->depth.path) view->depth.path = arena_format(arena, "%s/depth/%s.png", folder, frame);
  if (!view->depth_unit && !conversion->depth) view->depth_unit = &kMillimetre;
  if (!view->color.path) {
    view->color.path =
        FIND_FILE(arena, arena_format(arena, "%s/rgb/%s", folder, frame), ".png", ".jpg");
  }
  if (!view->intrinsics.path) view->intrinsics.path = arena_format(arena, "%s/cam_K.txt", folder);
  const char* mask = arena_format(arena, "%s/masks/%s.png", folder, frame);
  state_size(tool, view->color.path ? view->color.path : mask, view);
  for (int i = 0; i < conversion->folder_count; i++)
    add_hands(arena, conversion->folders[i], frame, &view->ignore_masks);
  return view->ignore_masks.count <= MAX_IGNORE_MASKS ||
         FIELDS_FAIL(tool, "the folders hold over %d masks of hands; keep those of one",
                     MAX_IGNORE_MASKS);
}

// A mesh that cannot be read is left to the import.
static void guess_mesh_unit(Fields tool, ObjectSource* object) {
  Arena* scratch = arena_child(tool.arena);
  Mesh mesh;
  const double width = mesh_read(scratch, scratch, object->mesh, 1, &mesh, &(Error){0})
                           ? box_diagonal(box_around(mesh.vertices, mesh.vertex_count))
                           : 0;
  arena_release(scratch);
  if (width <= kWidestMesh) return;
  object->mesh_unit = &kMillimetre;
  import_warn(tool.options, object->mesh,
              "is %.3g wide, which is taken as millimetres; give --mesh-unit for another unit",
              width);
}

static bool find_mesh(Fields tool, const char* folder, const char** mesh) {
  *mesh = FIND_FILE(tool.arena, folder, "/mesh/textured_simple.obj");
  if (*mesh) return true;
  Paths meshes =
      folder_files(tool.arena, arena_format(tool.arena, "%s/mesh", folder), kMeshExtensions);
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
    return FIELDS_FAIL(
        tool, "%s has no ob_in_cam/%s.txt; give the run's debug folder as --poses, or --no-poses",
        run, frame);
  }
  Bytes text;
  double* numbers = NEW(arena, double, 16);
  tool.where = path;
  if (!text_read(NULL, arena, path, &text, tool.error)) return fail_in(tool);
  if (typed_numbers(text_plain(arena, text), numbers, 16, 16) != 16 &&
      text_numbers(text, numbers, 16) != 16)
    return FIELDS_FAIL(tool, "is not a 4x4 matrix; save 4 rows of 4 numbers, or give --no-poses");
  *pose = numbers;
  const double range = norm(affine_from_rows(numbers).offset);
  if (range > kFarthestPose) {
    for (int row = 0; row < 3; row++) numbers[4 * row + 3] *= kMillimetre;
    import_warn(tool.options, path, "is %.3g from the camera, which is taken as millimetres",
                range);
  }
  Error fault = {0};
  return check_matrix(&fault, path, "the pose", numbers) ||
         FAIL(tool.error, ERROR_INPUT, "%s, or %s", fault.message, kImportNames.pose_remedy);
}

static bool add_object(Fields tool, const Conversion* conversion, int i, const char* frame,
                       Manifest* manifest) {
  const char *folder = conversion->folders[i], *resolved = path_canonical(tool.arena, folder);
  const char* name = manifest_unique_name(manifest, path_name(resolved ? resolved : folder));
  ObjectSource* object = manifest_add_object(manifest, name);
  object->masks[0] = arena_format(tool.arena, "%s/masks/%s.png", folder, frame);
  object->mesh = conversion->mesh_count ? conversion->meshes[i] : NULL;
  if (!object->mesh && !find_mesh(tool, folder, &object->mesh)) return false;
  if (!conversion->mesh_unit_count) guess_mesh_unit(tool, object);
  return conversion->drops_poses ||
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
  if (!choose_frame(tool, conversion, &frame) || !add_view(tool, conversion, frame, manifest))
    return false;
  if (count > 1)
    manifest->names.set_mesh_unit = "--mesh-unit once for each folder, and this one's to";
  for (int i = 0; i < count; i++)
    if (!add_object(tool, conversion, i, frame, manifest)) return false;
  return true;
}
