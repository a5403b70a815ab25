// The manifest's "views".
#include "scene_import/limits.h"
#include "scene_import/manifest/manifest.h"

// A camera's rotation may be this far from orthonormal: that of a matrix rounded to two decimals.
static const double kRotationTolerance = 0.03;

static const Range kDepthUnit = {1e-7, 1, "metres per depth unit (0.001 for millimetres)"};

static bool read_intrinsics(Fields view, const Manifest* manifest, Intrinsics* intrinsics) {
  if (!field_require(view, "intrinsics", "fx, fy, cx and cy in pixels, or the camera's file")) {
    return false;
  }
  Fields fields = fields_child(view, "intrinsics");
  if (!json_is_string(fields.json)) return intrinsics_from_json(fields, intrinsics);
  const char* path = NULL;
  return field_path(view, "intrinsics", manifest, &path) &&
         intrinsics_read(fields, path, intrinsics);
}

static bool read_camera_pose(Fields view, Affine* pose) {
  *pose = affine_identity();
  if (!field_affine(view, "camera_to_world", pose)) return false;
  Mat3 rotation = nearest_rotation(pose->linear);
  for (int axis = 0; axis < 3; axis++) {
    if (distance(column(rotation, axis), column(pose->linear, axis)) <= kRotationTolerance)
      continue;
    return FIELDS_FAIL(view,
                       "\"camera_to_world\" scales or shears; give a rotation and a translation");
  }
  pose->linear = rotation;
  return true;
}

static bool read_images(Fields view, const Manifest* manifest, ViewSource* source) {
  if (!field_require(view, "depth", "the path of a depth image, or a \"cloud\"") ||
      !field_path(view, "depth", manifest, &source->depth.path) ||
      !read_intrinsics(view, manifest, &source->intrinsics)) {
    return false;
  }
  source->depth_unit = source->intrinsics.depth_unit;
  return manifest->guesses_unit || source->depth_unit ||
         field_require(view, "depth_unit", kDepthUnit.meaning);
}

static bool read_cloud(Fields view, const Manifest* manifest, ViewSource* source) {
  if (field_get(view, "depth") || field_get(view, "intrinsics")) {
    return FIELDS_FAIL(view, "\"cloud\" takes the place of \"depth\" and \"intrinsics\"; keep one");
  }
  double eye[3] = {0};
  if (!field_numbers(view, "viewpoint", 3, eye)) return false;
  source->has_viewpoint = field_get(view, "viewpoint") != NULL;
  source->viewpoint = vec3(eye[0], eye[1], eye[2]);
  source->depth_unit = 1;
  return field_path(view, "cloud", manifest, &source->cloud);
}

static bool read_view(Fields root, int index, Manifest* manifest, Camera* camera) {
  static const char* const kKnown[] = {"depth",      "depth_unit",      "color",     "mask",
                                       "intrinsics", "camera_to_world", "ignore",    "ignore_mask",
                                       "background", "cloud",           "viewpoint", NULL};
  Fields view = fields_at(root, "views", index);
  ViewSource* source = &manifest->views[index];
  source->where = view.where;
  return fields_check(view, kKnown) &&
         (field_get(view, "cloud") ? read_cloud : read_images)(view, manifest, source) &&
         field_number(view, "depth_unit", kDepthUnit, &source->depth_unit) &&
         field_path(view, "mask", manifest, &source->mask.path) &&
         field_path(view, "color", manifest, &source->color.path) &&
         field_path(view, "ignore_mask", manifest, &source->ignore_mask.path) &&
         ids_read(view, "ignore", field_get(view, "ignore"), 1, &source->ignore) &&
         ids_read(view, "background", field_get(view, "background"), 0, &source->background) &&
         (index == 0 || field_require(view, "camera_to_world", "a pose for each further view")) &&
         read_camera_pose(view, &camera->pose);
}

bool manifest_views(Arena* arena, Fields root, Manifest* manifest, Frames* frames) {
  if (!field_list_size(root, "views", MAX_VIEWS, &frames->view_count)) return false;
  frames->views = NEW(arena, View, frames->view_count);
  manifest->views = NEW(root.arena, ViewSource, frames->view_count);
  for (int v = 0; v < frames->view_count; v++) {
    if (!read_view(root, v, manifest, &frames->views[v].camera)) return false;
  }
  frames->has_world = field_get(fields_at(root, "views", 0), "camera_to_world") != NULL;
  return true;
}
