#include "scene_import/view_files.h"

#include "scene_import/formats/cloud_file.h"
#include "scene_import/limits.h"

// Metres per value, if the user gave none: the habit of ROS and of most cameras.
static const double kIntegerUnit = 0.001, kFloatUnit = 1;

static bool read_image(Loading* load, const char* where, const char* field, ImageSource source,
                       ImageRole role, Arena* arena, Image* image) {
  Arena* scratch = arena_child(load->scratch);
  bool is_read =
      source.raster.samples
          ? image_from_raster(arena, &source.raster, role, image, load->error)
          : image_read(load->options.inputs, arena, scratch, source.path, role, image, load->error);
  arena_release(scratch);
  if (!is_read) error_prefix(load->error, "%s: \"%s\": %s: ", where, field, source.path);
  return is_read;
}

bool view_image_read(Loading* load, int v, const char* where, const char* field, ImageSource source,
                     ImageRole role, Arena* arena, Image* image) {
  const Camera* camera = &load->frames->views[v].camera;
  if (!read_image(load, where, field, source, role, arena, image)) return false;
  if (image->width == camera->width && image->height == camera->height) return true;
  return FAIL(load->error, ERROR_INPUT,
              "%s: \"%s\": %s is %dx%d but the depth is %dx%d; align it with the depth image",
              where, field, source.path, image->width, image->height, camera->width,
              camera->height);
}

static bool check_intrinsics(Loading* load, const ViewSource* source, const Camera* camera) {
  Intrinsics k = source->intrinsics;
  if (k.width && k.height && (k.width != camera->width || k.height != camera->height)) {
    return FAIL(load->error, ERROR_INPUT,
                "%s: \"intrinsics\" are for %dx%d images but the depth is %dx%d; give those of the "
                "stream that the depth is aligned with",
                source->where, k.width, k.height, camera->width, camera->height);
  }
  // A crop may leave the principal point outside the image, so this is no error.
  if (k.cx < 0 || k.cx >= camera->width - 1 || k.cy < 0 || k.cy >= camera->height - 1) {
    import_warn(&load->options, load->scratch,
                "%s: \"intrinsics\": cx, cy = %g, %g lies outside the %dx%d image; are they those "
                "of another resolution?",
                source->where, k.cx, k.cy, camera->width, camera->height);
  }
  return true;
}

static bool read_depth(Loading* load, ViewSource* source, View* view) {
  Image image;
  if (!read_image(load, source->where, "depth", source->depth, IMAGE_DEPTH, load->arena, &image)) {
    return false;
  }
  Intrinsics k = source->intrinsics;
  view->camera = (Camera){image.width, image.height, k.fx, k.fy, k.cx, k.cy, view->camera.pose};
  view->depth = image.depth;
  if (!source->depth_unit) source->depth_unit = image.is_float ? kFloatUnit : kIntegerUnit;
  for (size_t i = 0; i < view_pixels(view); i++) {
    view->depth[i] = (float)(view->depth[i] * source->depth_unit);
  }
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
    return FAIL(load->error, ERROR_INPUT,
                "%s: \"cloud\": %s is not a camera's grid of points, so it must be the only view; "
                "merge the clouds, or give depth images",
                source->where, source->cloud);
  }
  import_warn(&load->options, load->scratch,
              "%s: %s is not a camera's grid of points, so empty space is unknown and hidden sides "
              "are less certain; give a depth image if there is one",
              source->where, source->cloud);
  Affine to_world = view->camera.pose, sensor = cloud->sensor;
  if (source->has_viewpoint) sensor.offset = scale(source->viewpoint, source->depth_unit);
  view->camera = (Camera){cloud->width * cloud->height, 1, .pose = compose(to_world, sensor)};
  view->depth = NEW(load->scratch, float, view_pixels(view));
  for (size_t i = 0; i < view_pixels(view); i++) {
    view->depth[i] = isnan(cloud->points[i].x) ? 0 : 1;
    cloud->points[i] = transform(to_world, cloud->points[i]);
  }
  load->view_data[0].points = cloud->points;
  return true;
}

static bool read_cloud(Loading* load, const ViewSource* source, View* view, ViewData* frame) {
  CloudFile cloud;
  if (!cloud_read(load->options.inputs, load->scratch, source->cloud, &cloud, load->error)) {
    error_prefix(load->error, "%s: \"cloud\": %s: ", source->where, source->cloud);
    return false;
  }
  for (int i = 0; i < cloud.width * cloud.height; i++) {
    cloud.points[i] = scale(cloud.points[i], source->depth_unit);
  }
  cloud.sensor.offset = scale(cloud.sensor.offset, source->depth_unit);
  frame->values = cloud.labels;
  Camera camera;
  if (!cloud_camera(&cloud, &camera)) return take_unorganised(load, source, &cloud, view);
  take_organised(load, &cloud, camera, view);
  return true;
}

// ---- Either

static bool read_frame(Loading* load, int v) {
  ViewSource* source = &load->manifest.views[v];
  View* view = &load->frames->views[v];
  Image mask = {0}, color = {0};
  if (source->cloud ? !read_cloud(load, source, view, &load->view_data[v])
                    : !read_depth(load, source, view)) {
    return false;
  }
  if ((source->mask.path && !view_image_read(load, v, source->where, "mask", source->mask,
                                             IMAGE_LABELS, load->scratch, &mask)) ||
      (source->color.path && !view_image_read(load, v, source->where, "color", source->color,
                                              IMAGE_COLOR, load->arena, &color))) {
    return false;
  }
  if (mask.values) load->view_data[v].values = mask.values;
  if (color.rgb) view->color = color.rgb;
  return true;
}

bool view_files_read(Loading* load) {
  const Frames* frames = load->frames;
  load->view_data = NEW(load->scratch, ViewData, frames->view_count);
  double pixels = 0;
  for (int v = 0; v < frames->view_count; v++) {
    if (!read_frame(load, v)) return false;
    // The views to come are taken to be as large as this one, so that the refusal comes early.
    double own = (double)view_pixels(&frames->views[v]);
    if (pixels + own * (frames->view_count - v) > MAX_SCENE_MEGAPIXELS * 1e6) {
      return FAIL(load->error, ERROR_INPUT,
                  "%s: the views are over the limit of %d megapixels in all; give fewer or smaller "
                  "ones",
                  load->manifest.name, MAX_SCENE_MEGAPIXELS);
    }
    pixels += own;
  }
  return true;
}
