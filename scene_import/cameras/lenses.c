#include "scene_import/cameras/lenses.h"

#include "core/text.h"
#include "scene_import/cameras/flatness.h"
#include "scene_import/cameras/undistort.h"
#include "scene_import/limits.h"
#include "scene_import/view_files.h"

// The lens is compared with a pinhole on a grid of this many pixels a side.
enum { GRID = 17 };
// The tangent of the angle from the axis, 72°, beyond which no ray is used.
static const double kFarthestRay = 3.1;
// A lens that moves no pixel farther than the first is left alone. Two cameras that differ by less
// than the second share of the focal length give the same scene.
static const double kLeastShift = 0.25, kHarmlessShare = 0.005;
// An undistorted image is at most this many times as wide and as high as the raw one.
static const double kMostGrowth = 2;
// The depth speaks for a camera if the other one bends its table this many times as much, and by
// this many metres more.
static const double kClearRatio = 1.5, kClearBend = 3e-4;

typedef struct {
  double covered;         // the share of the image that the lens's model holds for
  double shift;           // in pixels, the farthest that the lens moves one
  double from_rectified;  // the same, against the rectified camera
} Survey;

static Survey survey_lens(const RawCamera* raw, const Camera* rectified) {
  const Camera* camera = &raw->camera;
  Survey survey = {0};
  for (int i = 0; i < GRID * GRID; i++) {
    const int column = i % GRID, row = i / GRID;
    const double u = (camera->width - 1.0) * column / (GRID - 1),
                 v = (camera->height - 1.0) * row / (GRID - 1);
    Vec3 ray;
    if (!raw_camera_ray(raw, u, v, &ray)) continue;
    survey.covered += 1.0 / (GRID * GRID);
    survey.shift = greater(survey.shift, camera->fx * distance(ray, camera_ray(camera, u, v)));
    survey.from_rectified =
        greater(survey.from_rectified, camera->fx * distance(ray, camera_ray(rectified, u, v)));
  }
  return survey;
}

static bool is_clearly_less(double bend, double other) {
  return other > kClearRatio * bend && other > bend + kClearBend;
}

static const char* setting(const Loading* load, const char* images) {
  const FieldNames* names = &load->manifest->names;
  return arena_format(load->scratch, "%s %s%s%s", names->set_images, names->quote, images,
                      names->quote);
}

// A ROS camera_info serves both kinds of image, so the depth decides. If it cannot, a P that equals
// K is taken as a driver's copy, and any other as the sign of a pipeline that rectifies. Every
// other file is taken at its word.
static bool guess_is_raw(const Loading* load, int v, const RawCamera* raw,
                         const Camera* rectified) {
  const ViewSource* source = &load->manifest->views.items[v];
  const char* name = load->manifest->names.intrinsics;
  const Bend bend = flatness_compare(load->scratch, raw, load->frames->views[v].depth);
  const bool looks_rectified = is_clearly_less(bend.pinhole, bend.raw);
  if (!source->intrinsics.has_rectified) {
    if (looks_rectified) {
      import_warn(&load->options, source->where,
                  "%s: the lens is corrected, but that bends the largest plane from %.1f mm to "
                  "%.1f mm off flat; if the images were undistorted before, set %s",
                  name, 1000 * bend.pinhole, 1000 * bend.raw, setting(load, "rectified"));
    }
    return true;
  }
  if (looks_rectified || is_clearly_less(bend.raw, bend.pinhole)) return !looks_rectified;
  const Survey survey = survey_lens(raw, rectified);
  const Survey pinholes = survey_lens(&(RawCamera){raw->camera, .reach = INFINITY}, rectified);
  const bool is_raw = pinholes.from_rectified < kLeastShift;
  if (survey.from_rectified > kHarmlessShare * raw->camera.fx) {
    import_warn(&load->options, source->where,
                "%s: the depth does not show whether the images are raw or rectified, which moves "
                "pixels by up to %.0f, and they are taken as %s; set %s or %s",
                name, survey.from_rectified, is_raw ? "raw" : "rectified", setting(load, "raw"),
                setting(load, "rectified"));
  }
  return is_raw;
}

// `growth` bounds the new image's size.
static bool correct_view(Loading* load, int v, double growth) {
  const ViewSource* source = &load->manifest->views.items[v];
  const Intrinsics* k = &source->intrinsics;
  View* view = &load->frames->views[v];
  if (source->cloud || (k->lens.model == LENS_PINHOLE && !k->has_rectified)) return true;
  const RawCamera raw = {view->camera, k->lens, lens_reach(&k->lens, kFarthestRay)};
  const double* p = k->rectified;
  const Camera camera = view->camera;
  const Camera rectified =
      k->has_rectified ? (Camera){camera.width, camera.height, p[0], p[1], p[2], p[3], camera.pose}
                       : camera;
  if (source->images ? !texts_match(source->images, "raw")
                     : !guess_is_raw(load, v, &raw, &rectified)) {
    view->camera = rectified;
    return true;
  }
  const Survey survey = survey_lens(&raw, &rectified);
  if (raw.reach < kFarthestRay && survey.covered < 0.5) {
    return FAIL_AT(load->error, source->where,
                   "%s: the lens's coefficients fold the image over, and hold for only %.0f%% of "
                   "it; check their order (k1, k2, p1, p2, k3), their model and the focal length",
                   load->manifest->names.intrinsics, 100 * survey.covered);
  }
  if (survey.shift < kLeastShift) return true;
  growth = lesser(growth, sqrt(MAX_MEGAPIXELS * 1e6 / (double)view_pixels(view)));
  undistort_view(load->arena, load->scratch, &raw, undistorted_camera(&raw, growth), view,
                 &load->view_data[v].values);
  return true;
}

// Every object had a pixel with depth before.
static bool check_objects_remain(const Loading* load) {
  const Frames* frames = load->frames;
  bool* is_seen = NEW(load->scratch, bool, load->manifest->objects.count);
  for (const View* view = frames->views; view < frames->views + frames->view_count; view++) {
    for (size_t i = 0; i < view_pixels(view); i++)
      if (view->label[i] >= 0 && view->depth[i] > 0) is_seen[view->label[i]] = true;
  }
  for (int i = 0; i < load->manifest->objects.count; i++) {
    if (is_seen[i]) continue;
    return FAIL_AT(
        load->error, load->manifest->objects.items[i].where,
        "no pixel of it is left once the lens is corrected, since it is too small or too "
        "near the image's edge; remove its mask, or turn the camera towards it");
  }
  return true;
}

bool lenses_correct(Loading* load) {
  const Frames* frames = load->frames;
  double pixels = 0;
  for (int v = 0; v < frames->view_count; v++) pixels += (double)view_pixels(&frames->views[v]);
  const double growth = clamp(sqrt(MAX_SCENE_MEGAPIXELS * 1e6 / pixels), 1, kMostGrowth);
  bool is_resampled = false;
  for (int v = 0; v < frames->view_count; v++) {
    if (!correct_view(load, v, growth)) return false;
    is_resampled |= frames->views[v].raw != NULL;
  }
  return !is_resampled || check_objects_remain(load);
}
