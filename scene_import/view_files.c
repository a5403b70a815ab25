#include "scene_import/view_files.h"

#include "scene_import/cameras/view_camera.h"
#include "scene_import/formats/cloud_file.h"
#include "scene_import/limits.h"

// Metres per depth value if the user gave no unit, by the convention of ROS and of most cameras.
static const double kIntegerUnit = 0.001, kFloatUnit = 1;

// Puts the place, the field and the path in front of a decoder's error, and returns false.
static bool fail_in_file(Loading* load, const char* where, const char* field, const char* path) {
  error_prefix(load->error, "%s: %s: ", field, path);
  error_locate(load->error, where);
  return false;
}

static bool read_image(Loading* load, const char* where, const char* field, ImageSource source,
                       ImageRole role, Arena* arena, Image* image) {
  Arena* scratch = arena_child(load->scratch);
  bool is_read =
      source.raster.samples
          ? image_from_raster(arena, &source.raster, role, image, load->error)
          : image_read(load->options.inputs, arena, scratch, source.path, role, image, load->error);
  arena_release(scratch);
  return is_read || fail_in_file(load, where, field, source.path);
}

static void note_size(ViewData* data, ImageRole role, const Image* image) {
  if (role == IMAGE_COLOR) {
    data->color_width = image->width;
    data->color_height = image->height;
  } else if (image->width > data->mask_width) {
    data->mask_width = image->width;
    data->mask_height = image->height;
  }
}

bool view_image_read(Loading* load, int v, const char* where, const char* field, ImageSource source,
                     ImageRole role, Arena* arena, Image* image) {
  const Camera* camera = &load->frames->views[v].camera;
  if (!read_image(load, where, field, source, role, arena, image)) return false;
  note_size(&load->view_data[v], role, image);
  if (image->width == camera->width && image->height == camera->height) return true;
  return FAIL_AT(load->error, where,
                 "%s: %s is %dx%d but the depth is %dx%d; align it with the depth image", field,
                 source.path, image->width, image->height, camera->width, camera->height);
}

static bool check_intrinsics(Loading* load, const ViewSource* source, const Camera* camera) {
  const char* name = load->manifest->names.intrinsics;
  Intrinsics k = source->intrinsics;
  // A crop may leave the principal point outside the image, so this is no error.
  if (k.cx < 0 || k.cx >= camera->width - 1 || k.cy < 0 || k.cy >= camera->height - 1) {
    import_warn(&load->options, source->where,
                "%s: cx, cy = %g, %g lies outside the %dx%d image; are they those "
                "of another resolution?",
                name, k.cx, k.cy, camera->width, camera->height);
  }
  return true;
}

static bool read_depth(Loading* load, ViewSource* source, View* view, ViewData* data) {
  Image image;
  if (!read_image(load, source->where, load->manifest->names.depth, source->depth, IMAGE_DEPTH,
                  load->arena, &image)) {
    return false;
  }
  if (!view_camera_choose(load, source, &image)) return false;
  Intrinsics k = source->intrinsics;
  view->camera = (Camera){image.width, image.height, k.fx, k.fy, k.cx, k.cy, view->camera.pose};
  view->depth = image.depth;
  data->depth_bits = image.bits;
  data->depth_is_float = image.is_float;
  if (!source->depth_unit) source->depth_unit = image.is_float ? &kFloatUnit : &kIntegerUnit;
  for (size_t i = 0; i < view_pixels(view); i++)
    view->depth[i] = (float)(view->depth[i] * *source->depth_unit);
  return check_intrinsics(load, source, &view->camera);
}

// ---- Clouds

static void take_organised(Loading* load, const CloudFile* cloud, Camera camera, View* view) {
  Affine to_world = view->camera.pose;
  view->camera = camera;
  view->camera.pose = compose(to_world, camera.pose);
  view->depth = NEW(load->arena, float, view_pixels(view));
  for (size_t i = 0; i < view_pixels(view); i++) {
    if (!isnan(cloud->points[i].x))
      view->depth[i] = (float)camera_project(&camera, cloud->points[i]).z;
  }
  if (cloud->rgb) view->color = COPY(load->arena, uint8_t, cloud->rgb, 3 * view_pixels(view));
}

static bool take_unorganised(Loading* load, const ViewSource* source, const CloudFile* cloud,
                             View* view) {
  if (load->frames->view_count > 1) {
    return FAIL_AT(load->error, source->where,
                   "%s is not a camera's grid of points, so it must be the only view; "
                   "merge the clouds, or give depth images",
                   source->cloud);
  }
  import_warn(&load->options, source->where,
              "%s is not a camera's grid of points, so empty space is unknown and hidden sides "
              "are less certain; give a depth image if there is one",
              source->cloud);
  Affine to_world = view->camera.pose, sensor = cloud->sensor;
  const double* eye = source->viewpoint;
  if (eye) sensor.offset = scale(vec3(eye[0], eye[1], eye[2]), *source->depth_unit);
  view->camera = (Camera){cloud->width * cloud->height, 1, .pose = compose(to_world, sensor)};
  view->depth = NEW(load->scratch, float, view_pixels(view));
  for (size_t i = 0; i < view_pixels(view); i++) {
    view->depth[i] = isnan(cloud->points[i].x) ? 0 : 1;
    cloud->points[i] = transform(to_world, cloud->points[i]);
  }
  load->view_data[0].points = cloud->points;
  return true;
}

static bool read_cloud(Loading* load, ViewSource* source, View* view, ViewData* data) {
  if (!source->depth_unit) source->depth_unit = &kFloatUnit;
  CloudFile cloud;
  if (!cloud_read(load->options.inputs, load->scratch, source->cloud, &cloud, load->error))
    return fail_in_file(load, source->where, load->manifest->names.cloud, source->cloud);
  for (int i = 0; i < cloud.width * cloud.height; i++)
    cloud.points[i] = scale(cloud.points[i], *source->depth_unit);
  cloud.sensor.offset = scale(cloud.sensor.offset, *source->depth_unit);
  data->values = cloud.labels;
  Camera camera;
  if (!cloud_camera(&cloud, &camera)) return take_unorganised(load, source, &cloud, view);
  take_organised(load, &cloud, camera, view);
  return true;
}

// ---- A view of either kind

static bool read_view(Loading* load, int v) {
  ViewSource* source = &load->manifest->views.items[v];
  View* view = &load->frames->views[v];
  const FieldNames* names = &load->manifest->names;
  view->camera.pose = affine_from_rows(source->camera_to_world);
  view->camera.pose.linear = nearest_rotation(view->camera.pose.linear);
  Image mask = {0}, color = {0};
  if (source->cloud ? !read_cloud(load, source, view, &load->view_data[v])
                    : !read_depth(load, source, view, &load->view_data[v])) {
    return false;
  }
  if ((source->mask.path && !view_image_read(load, v, source->where, names->mask, source->mask,
                                             IMAGE_LABELS, load->scratch, &mask)) ||
      (source->color.path && !view_image_read(load, v, source->where, names->color, source->color,
                                              IMAGE_COLOR, load->arena, &color))) {
    return false;
  }
  if (mask.values) load->view_data[v].values = mask.values;
  if (color.rgb) view->color = color.rgb;
  return true;
}

bool view_files_read(Loading* load) {
  Frames* frames = load->frames;
  frames->view_count = load->manifest->views.count;
  frames->views = NEW(load->arena, View, frames->view_count);
  load->view_data = NEW(load->scratch, ViewData, frames->view_count);
  double pixels = 0;
  for (int v = 0; v < frames->view_count; v++) {
    if (!read_view(load, v)) return false;
    // Assume that the remaining views are as large as this one, so that the refusal comes early.
    double own = (double)view_pixels(&frames->views[v]);
    if (pixels + own * (frames->view_count - v) > MAX_SCENE_MEGAPIXELS * 1e6) {
      return FAIL_AT(load->error, load->manifest->name,
                     "the views are over the limit of %d megapixels in all; give fewer or smaller "
                     "ones",
                     MAX_SCENE_MEGAPIXELS);
    }
    pixels += own;
  }
  return true;
}
