#include "scene_import/checks/focal.h"

#include "scene_import/checks/mix_up.h"

// A camera's principal point lies within the first share of the image's size from its centre. One
// beyond the second, on either axis, belongs to another image or to a crop.
static const double kCentred = 0.04, kOffCentre = 0.09;
// Fields of view, in degrees: no depth camera's whole image has less, and no pinhole camera more.
static const double kNarrowestView = 30, kWidestView = 140;

typedef struct {
  int width, height;
} Size;

static const Size kUsualSizes[] = {
    {256, 192},  {320, 240},   {424, 240},   {480, 270},   {512, 424},   {640, 360},  {640, 400},
    {640, 480},  {640, 576},   {848, 480},   {960, 540},   {1024, 768},  {1280, 720}, {1280, 800},
    {1280, 960}, {1920, 1080}, {1920, 1440}, {2048, 1536}, {2208, 1242}, {3840, 2160}};
enum { USUAL_SIZES = sizeof kUsualSizes / sizeof *kUsualSizes };

static bool is_usual(Size size) {
  for (int i = 0; i < USUAL_SIZES; i++)
    if (kUsualSizes[i].width == size.width && kUsualSizes[i].height == size.height) return true;
  return false;
}

// How far the principal point would lie from the centre of such an image, as a share of its size.
static double off_centre(const Camera* camera, Size size) {
  return greater(fabs((camera->cx + 0.5) / size.width - 0.5),
                 fabs((camera->cy + 0.5) / size.height - 0.5));
}

static double field_of_view(const Camera* camera, Size size) {
  return 2 * atan(imax(size.width, size.height) / (2 * camera->fx)) / radians(1);
}

// The size that the intrinsics suit best, among the depth's own when it is turned or scaled, and
// the usual ones. Its width is 0 if they suit none.
static Size likely_size(const Camera* camera) {
  const int w = camera->width, h = camera->height;
  double factor = clamp((camera->cx + camera->cy + 1) * 2 / (w + h), 0.01, 100);
  // Images are mostly resized by whole factors, or by halves, thirds or quarters of one.
  const double simple = factor < 0.4 ? 1 / round(1 / factor) : round(12 * factor) / 12;
  if (fabs(simple / factor - 1) < kCentred) factor = simple;
  const Size scaled = {(int)ceil(w * factor - 0.25), (int)ceil(h * factor - 0.25)};
  Size best = {0};
  double least = kCentred;
  for (int i = -1; i < USUAL_SIZES; i++) {
    const Size size = i < 0 ? (Size){h, w} : kUsualSizes[i];
    if (off_centre(camera, size) >= least || field_of_view(camera, size) < kNarrowestView) continue;
    least = off_centre(camera, size);
    best = size;
  }
  const bool suits_scaled = off_centre(camera, scaled) < kCentred / (factor == simple ? 1 : 2) &&
                            field_of_view(camera, scaled) > kNarrowestView;
  return !best.width && suits_scaled ? scaled : best;
}

// These return what is wrong, as the rest of a sentence that starts with the field; or NULL.

static const char* fault_of_numbers(Arena* arena, const Camera* camera) {
  const Size size = {camera->width, camera->height};
  const double view = field_of_view(camera, size);
  if (off_centre(camera, size) > kOffCentre && fabs(camera->cx / camera->fx - 1) < kCentred &&
      off_centre(&(Camera){.cx = camera->fy, .cy = camera->cy}, size) < kCentred) {
    return "are in the order fx, cx, fy, cy; give fx, fy, cx, cy";
  }
  if (view <= kWidestView || off_centre(camera, size) > kOffCentre) return NULL;
  return arena_format(arena,
                      "have fx = %g, which is a field of view of %.0f degrees; give it in pixels, "
                      "which is %d * focal length / sensor width, or %g / tan(field of view / 2)",
                      camera->fx, view, size.width, size.width / 2.0);
}

static const char* fault_of_size(Arena* arena, const Camera* camera, Size size) {
  const int w = camera->width, h = camera->height;
  if (size.width == h && size.height == w) {
    return arena_format(arena,
                        "have cx, cy = %g, %g, but the depth is %d wide and %d high; swap x and y "
                        "in them, or turn the images",
                        camera->cx, camera->cy, w, h);
  }
  return arena_format(
      arena,
      "seem to be those of another resolution: cx, cy = %g, %g is the centre of %dx%d, but the "
      "depth is %dx%d; give those of the stream that the depth is aligned with, or, if the images "
      "were resized, multiply fx and cx by %.4g, and fy and cy by %.4g",
      camera->cx, camera->cy, size.width, size.height, w, h, (double)w / size.width,
      (double)h / size.height);
}

void focal_find_size(Loading* load, int v) {
  ViewSource* source = &load->manifest->views.items[v];
  ViewData* data = &load->view_data[v];
  Camera* camera = &load->frames->views[v].camera;
  data->stored_camera = *camera;
  const Size own = {camera->width, camera->height};
  const Size sizes[] = {{data->color_width, data->color_height},
                        {data->mask_width, data->mask_height}};
  if (source->cloud || source->intrinsics.width || off_centre(camera, own) <= kOffCentre) return;
  for (int i = 0; i < 2; i++) {
    Intrinsics k = source->intrinsics;
    k.width = sizes[i].width;
    k.height = sizes[i].height;
    if (!k.width || off_centre(camera, sizes[i]) > kCentred ||
        !intrinsics_for_size(&k, own.width, own.height)) {
      continue;
    }
    source->intrinsics = k;
    *camera = (Camera){own.width, own.height, k.fx, k.fy, k.cx, k.cy, camera->pose};
    data->stored_camera = *camera;
    return;
  }
}

// A crop may leave the principal point there, so this is no error.
static void warn_if_outside(const Loading* load, const ViewSource* source, const Camera* camera) {
  if (off_centre(camera, (Size){camera->width, camera->height}) < 0.5) return;
  import_warn(&load->options, source->where,
              "%s: cx, cy = %g, %g lies outside the %dx%d image; are they those of another "
              "resolution?",
              load->manifest->names.intrinsics, camera->cx, camera->cy, camera->width,
              camera->height);
}

bool focal_check(const Loading* load, int v, bool is_confirmed) {
  const ViewSource* source = &load->manifest->views.items[v];
  const Camera* camera = &load->view_data[v].stored_camera;
  const char* name = load->manifest->names.intrinsics;
  if (source->cloud || is_confirmed || source->intrinsics.is_cropped) return true;
  const char* fault = fault_of_numbers(load->scratch, camera);
  if (fault) return mix_up(load, source->where, "%s %s", name, fault);
  const Size own = {camera->width, camera->height}, size = likely_size(camera);
  if (!size.width) warn_if_outside(load, source, camera);
  if (off_centre(camera, own) <= kOffCentre || !size.width) return true;
  fault = fault_of_size(load->scratch, camera, size);
  // An image of an odd size and shape may be a crop whose principal point lies there by chance.
  const double stretch = (double)size.width * own.height / ((double)size.height * own.width);
  if (is_usual(own) || size.width == own.height || fabs(stretch - 1) < kCentred / 2)
    return mix_up(load, source->where, "%s %s", name, fault);
  import_warn(&load->options, source->where, "unless the images were cropped, %s %s", name, fault);
  return true;
}
