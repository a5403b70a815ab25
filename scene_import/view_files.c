#include "scene_import/view_files.h"

#include "scene_import/cameras/view_camera.h"
#include "scene_import/formats/cloud_file.h"
#include "scene_import/formats/resample.h"
#include "scene_import/limits.h"
#include "scene_import/proposals.h"

// Metres per depth value if the user gave no unit, by the convention of ROS and of most cameras.
static const double kIntegerUnit = 0.001, kFloatUnit = 1;

// A mask that is enlarged more than this has no outline left.
enum { MOST_ENLARGEMENT = 8 };

// Puts the place, the field and the path in front of a decoder's error, and returns false.
static bool fail_in_file(Loading* load, const char* where, const char* field, const char* path) {
  error_prefix(load->error, "%s: %s: ", field, path);
  error_locate(load->error, where);
  return false;
}

// ---- Images

bool view_file_open(Loading* load, int v, ImageSource source, Arena* arena, ViewFile* file) {
  const ViewSource* view = &load->manifest->views.items[v];
  const Camera* camera = &load->frames->views[v].camera;
  const ImageQuery query = {file->role,
                            NULL,
                            camera->width,
                            camera->height,
                            load->view_data[v].color_width,
                            load->view_data[v].color_height,
                            view->cloud ? view->cloud : view->depth.path,
                            view->color.path};
  file->path = source.path;
  const bool is_open =
      source.raster.samples
          ? image_file_wrap(&source.raster, file->role, &file->content, load->error)
          : image_file_read(load->options.inputs, arena, source.path, query, &file->content,
                            load->error);
  return is_open || fail_in_file(load, file->where, file->field, file->path);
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

static bool check_field_of_view(Loading* load, int v, const ViewFile* file, const Image* image) {
  const int width = load->frames->views[v].camera.width,
            height = load->frames->views[v].camera.height;
  if (image->width == width && image->height == height) return true;
  const char* advice =
      "a different aspect means a different field of view, as of a crop or another lens, so align "
      "it with the depth image";
  if (load->view_data[v].points) {
    advice =
        "a list of points has no pixels, so give an organised cloud, or store this with its points";
  } else if (sizes_share_aspect(image->width, image->height, width, height)) {
    if (MOST_ENLARGEMENT * image->width >= width) return true;
    advice = "it is too coarse, so save it at the depth's size";
  } else if (sizes_share_aspect(image->height, image->width, width, height)) {
    advice = "it is turned or transposed, so save it as the depth is";
  }
  return FAIL_AT(load->error, file->where, "%s: %s is %dx%d but the depth is %dx%d; %s",
                 file->field, file->path, image->width, image->height, width, height, advice);
}

bool view_file_image(Loading* load, int v, const ViewFile* file, int index, Arena* arena,
                     Image* image) {
  const Camera* camera = &load->frames->views[v].camera;
  const int count = file->content.mask_count;
  const bool is_read =
      count && index != WHOLE_FILE
          ? image_check_stack(count, camera->width, camera->height, load->error) &&
                image_file_mask(arena, &file->content, index, image, load->error)
          : image_file_single(arena, &file->content, file->role, image, load->error);
  if (!is_read) return fail_in_file(load, file->where, file->field, file->path);
  note_size(&load->view_data[v], file->role, image);
  if (!check_field_of_view(load, v, file, image)) return false;
  image_resample(arena, camera->width, camera->height, image);
  if (load->frames->views[v].is_flipped) {
    flip_rows(image->values, image->width, image->height, sizeof *image->values);
    flip_rows(image->rgb, image->width, image->height, 3);
  }
  return true;
}

static bool read_color(Loading* load, int v) {
  const ViewSource* source = &load->manifest->views.items[v];
  View* view = &load->frames->views[v];
  Arena* scratch = arena_child(load->scratch);
  ViewFile file = {source->where, load->manifest->names.color, .role = IMAGE_COLOR};
  Image image;
  if (!view_file_open(load, v, source->color, scratch, &file) ||
      !view_file_image(load, v, &file, WHOLE_FILE, scratch, &image))
    return false;
  view->color = COPY(load->arena, uint8_t, image.rgb, 3 * view_pixels(view));
  arena_release(scratch);
  return true;
}

static bool read_labels(Loading* load, int v, const ViewFile* file, Arena* scratch) {
  ViewData* data = &load->view_data[v];
  Image image;
  if (!view_file_image(load, v, file, WHOLE_FILE, scratch, &image)) return false;
  data->values = COPY(load->scratch, uint16_t, image.values, view_pixels(&load->frames->views[v]));
  data->colors = image.colors;
  data->colors.rgb = COPY(load->scratch, uint32_t, image.colors.rgb, image.colors.count);
  if (image.zero_label) {
    import_warn(&load->options, file->where,
                "%s: in %s, 0 lies within another value as an object does; that value is taken as "
                "the background, and 0 as the label %d",
                file->field, file->path, image.zero_label);
  }
  return true;
}

// It takes the place of a cloud's own labels.
static bool read_mask(Loading* load, int v) {
  const ViewSource* source = &load->manifest->views.items[v];
  Arena* scratch = arena_child(load->scratch);
  ViewFile file = {source->where, load->manifest->names.mask, .role = IMAGE_LABELS};
  load->view_data[v].values = NULL;
  const bool is_read = view_file_open(load, v, source->mask, scratch, &file) &&
                       (file.content.mask_count ? masks_add(load, v, file, true)
                                                : read_labels(load, v, &file, scratch));
  arena_release(scratch);
  return is_read;
}

// ---- Depth

static bool read_depth_image(Loading* load, int v, Image* image) {
  const ViewSource* source = &load->manifest->views.items[v];
  Arena* scratch = arena_child(load->scratch);
  ViewFile file = {source->where, load->manifest->names.depth, .role = IMAGE_DEPTH};
  if (!view_file_open(load, v, source->depth, scratch, &file)) return false;
  const bool is_read =
      image_file_single(load->arena, &file.content, IMAGE_DEPTH, image, load->error);
  arena_release(scratch);
  return is_read || fail_in_file(load, file.where, file.field, file.path);
}

static bool read_depth(Loading* load, ViewSource* source, View* view, ViewData* data) {
  Image image;
  if (!read_depth_image(load, (int)(view - load->frames->views), &image)) return false;
  if (!view_camera_choose(load, source, &image)) return false;
  Intrinsics k = source->intrinsics;
  view->camera = (Camera){image.width, image.height, k.fx, k.fy, k.cx, k.cy, view->camera.pose};
  view->depth = image.depth;
  data->depth_bits = image.bits;
  data->depth_is_float = image.is_float;
  if (!source->depth_unit) source->depth_unit = image.is_float ? &kFloatUnit : &kIntegerUnit;
  for (size_t i = 0; i < view_pixels(view); i++)
    view->depth[i] = (float)(view->depth[i] * *source->depth_unit);
  return true;
}

// ---- Clouds

static void take_organised(Loading* load, const CloudFile* cloud, Camera camera, View* view) {
  Affine to_world = view->camera.pose;
  view->camera = camera;
  view->is_flipped = cloud->is_flipped;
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
  view->camera.pose = affine_from_rows(source->camera_to_world);
  view->camera.pose.linear = nearest_rotation(view->camera.pose.linear);
  if (source->cloud ? !read_cloud(load, source, view, &load->view_data[v])
                    : !read_depth(load, source, view, &load->view_data[v])) {
    return false;
  }
  // The colour comes first, since polygons may have been drawn on it.
  return (!source->color.path || read_color(load, v)) && (!source->mask.path || read_mask(load, v));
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
