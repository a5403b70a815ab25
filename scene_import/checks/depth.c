#include "scene_import/checks/depth.h"

#include <stdlib.h>

#include "core/random.h"
#include "core/statistics.h"
#include "scene_import/checks/mix_up.h"
#include "scene_import/checks/sighting.h"
#include "scene_import/view_files.h"

// ---- The stored values

enum { SAMPLES = 2000, LEAST_SAMPLES = 200, TOP_8_BITS = 255, TOP_16_BITS = 65535 };
// A picture of depth has at least this many shades; fewer are a scene of a few level faces.
enum { LEAST_SHADES = 16 };
// An 8-bit image of a scene on a table is a picture unless a step is at least this many metres.
static const double kLeast8BitUnit = 0.002;
// A value is a whole number of steps if it is within this share of a step from one.
static const double kStepTolerance = 0.01;
// Sensors count in whole multiples of this many metres.
static const double kFinestStep = 25e-6;
// Values that were divided by their greatest reach it in under this share of the pixels. A wall or
// a table at that very distance does so in more.
static const double kRareShare = 0.01;
// A z-buffer's values crowd under 1. Depth in metres seldom lies all above the first number, and
// hardly ever all above the second.
static const double kHighBuffer = 0.75, kCrowdedBuffer = 0.96;

// The values as they were stored, before the unit.
typedef struct {
  double* sorted;
  int count;  // of the sample
  int distinct;
  double top, top_share;  // of all pixels with a reading
} Values;

static Values stored_values(const Loading* load, int v) {
  const View* view = &load->frames->views[v];
  const double unit = *load->manifest->views.items[v].depth_unit;
  size_t measured = 0, at_top = 0, passed = 0;
  float top = 0;
  for (size_t i = 0; i < view_pixels(view); i++) {
    if (view->depth[i] == 0) continue;
    measured++;
    at_top = view->depth[i] > top ? 1 : at_top + (view->depth[i] == top);
    top = view->depth[i] > top ? view->depth[i] : top;
  }
  Values values = {NEW(load->scratch, double, SAMPLES), .top = top / unit};
  if (!measured) return values;
  values.top_share = (double)at_top / (double)measured;
  const size_t stride = (measured / SAMPLES + 1) | 1;
  for (size_t i = 0, next = 0; i < view_pixels(view); i++) {
    if (view->depth[i] == 0 || passed++ != next) continue;
    values.sorted[values.count++] = view->depth[i] / unit;
    next += stride;
  }
  sort_ascending(values.sorted, values.count);
  for (int i = 0; i < values.count; i++)
    values.distinct += i == 0 || values.sorted[i] > values.sorted[i - 1];
  return values;
}

static bool are_multiples(const Values* values, double step) {
  for (int i = 0; i < values->count; i++) {
    const double steps = values->sorted[i] / step;
    if (fabs(steps - round(steps)) > kStepTolerance) return false;
  }
  return true;
}

// Whether they are 256 shades, which may have been widened to 16 bits or to floats up to 1.
static bool has_8_bits(const Values* values, const ViewData* data) {
  if (data->depth_bits <= 8) return true;
  if (values->distinct < LEAST_SHADES) return false;
  if (data->depth_is_float) return values->top <= 1 && are_multiples(values, 1.0 / TOP_8_BITS);
  return are_multiples(values, TOP_8_BITS + 1) || are_multiples(values, TOP_8_BITS + 2);
}

static bool is_normalised(const Values* values, const ViewData* data, double unit) {
  if (data->depth_is_float) {
    return fabs(values->top - 1) < 1e-7 && values->top_share < kRareShare &&
           data->depth_bits > 16 && !are_multiples(values, kFinestStep / unit);
  }
  // The top value itself counts as no reading, so the next below it is what shows.
  return data->depth_bits == 16 && values->top > (1 - kRareShare) * TOP_16_BITS &&
         values->sorted[values->count / 2] * unit > kFarthest;
}

// ---- The shape of flat surfaces
//
// Along a straight line of pixels on a plane, the inverse of the depth is linear. In a z-buffer or
// a disparity map the value itself is, and with distances from the camera's centre it is the ray's
// length over the value. So the two ends of a line predict its middle in a different way for each,
// and most lines in a room lie on a plane. Each line votes for the prediction that it meets.

typedef enum { IS_INVERSE, IS_RADIAL } Reading;

enum { LINES = 3000, LEAST_LINES = 100 };
// A line's half length, as a share of the image's size.
static const double kLongestLine = 0.3;
// Predictions must differ by this share of the value, which floats resolve.
static const double kResolved = 2e-6;
// A line votes for a prediction that it misses by under this share of their difference.
static const double kVoteTolerance = 0.3;
// A reading wins with this share of all lines, and so many times the votes of the other.
static const double kLeastVotes = 0.1, kMajority = 3.5;

typedef enum { TOO_FEW_LINES, UNDECIDED, FLAT_AS_DEPTH, FLAT_AS_OTHER } Verdict;

static bool wins(int votes, int other_votes, int lines) {
  return votes > kLeastVotes * lines && votes > kMajority * other_votes;
}

static Verdict compare_with_depth(const Loading* load, int v, Reading reading) {
  const View* view = &load->frames->views[v];
  const Camera* camera = &view->camera;
  const double step =
      load->view_data[v].depth_is_float ? 0 : *load->manifest->views.items[v].depth_unit;
  Random random = {0};
  int lines = 0, for_depth = 0, for_other = 0;
  for (int line = 0; line < LINES; line++) {
    const int u = random_below(&random, camera->width), w = random_below(&random, camera->height);
    const int du = (int)(camera->width * random_uniform(&random, -kLongestLine, kLongestLine));
    const int dw = (int)(camera->height * random_uniform(&random, 0, kLongestLine));
    if (imin(u, camera->width - 1 - u) < abs(du) || imin(w, camera->height - 1 - w) < dw) continue;
    double z[3], ray[3];
    for (int k = 0; k < 3; k++) {
      const int x = u + (k - 1) * du, y = w + (k - 1) * dw;
      z[k] = view->depth[(size_t)y * (size_t)camera->width + (size_t)x];
      ray[k] = norm(camera_ray(camera, x, y));
    }
    if (z[0] == 0 || z[1] == 0 || z[2] == 0) continue;
    const double as_depth = 2 / (1 / z[0] + 1 / z[2]);
    const double other =
        reading == IS_INVERSE ? (z[0] + z[2]) / 2 : 2 * ray[1] / (ray[0] / z[0] + ray[2] / z[2]);
    const double difference = fabs(other - as_depth);
    if (difference < greater(kResolved * z[1], step)) continue;
    lines++;
    for_depth += fabs(z[1] - as_depth) < kVoteTolerance * difference;
    for_other += fabs(z[1] - other) < kVoteTolerance * difference;
  }
  if (lines < LEAST_LINES) return TOO_FEW_LINES;
  if (wins(for_other, for_depth, lines)) return FLAT_AS_OTHER;
  return wins(for_depth, for_other, lines) ? FLAT_AS_DEPTH : UNDECIDED;
}

// ---- The checks

static const char kFromBuffer[] =
    "a z-buffer b gives the depth near * far / (far - b * (far - near))";

bool depth_check_values(const Loading* load, int v) {
  const ViewSource* source = &load->manifest->views.items[v];
  const ViewData* data = &load->view_data[v];
  if (source->cloud) return true;
  const char *name = load->manifest->names.depth, *path = source->depth.path;
  const double unit = *source->depth_unit;
  const Values values = stored_values(load, v);
  if (values.count < LEAST_SAMPLES) return true;
  if (has_8_bits(&values, data)) {
    if (data->depth_bits > 8 || unit < kLeast8BitUnit || values.top > TOP_8_BITS - 0.5) {
      return mix_up(load, source->where,
                    "%s: %s has 8 bits, so it is a picture of the depth and has lost its scale; "
                    "save the sensor's own values, as a 16-bit PNG or as floats",
                    name, path);
    }
    import_warn(&load->options, source->where,
                "%s: %s has 8 bits, so its steps are %.3g mm; save it with 16 bits or as floats",
                name, path, 1000 * unit);
  }
  const Verdict verdict = compare_with_depth(load, v, IS_INVERSE);
  if (verdict == FLAT_AS_OTHER) {
    return mix_up(load, source->where,
                  "%s: %s is a z-buffer or a disparity map, and not depth, since flat surfaces "
                  "come out bent; %s, and a disparity d gives fx * baseline / d",
                  name, path, kFromBuffer);
  }
  if (is_normalised(&values, data, unit)) {
    return mix_up(load, source->where,
                  "%s: the values of %s end at %d, so they were stretched to that range and have "
                  "lost their scale; save the depth without normalising it",
                  name, path, data->depth_is_float ? 1 : TOP_16_BITS);
  }
  // Noise hides the bend of a z-buffer's surfaces, and so does a camera that faces them.
  const double least = values.sorted[0];
  if (!data->depth_is_float || verdict == FLAT_AS_DEPTH || values.top > 1 ||
      least < (verdict == UNDECIDED ? kHighBuffer : kCrowdedBuffer) ||
      are_multiples(&values, kFinestStep / unit)) {
    return true;
  }
  const char* message = arena_format(
      load->scratch, "%s: all values of %s lie between %.3f and 1, as in a z-buffer; %s", name,
      path, least, kFromBuffer);
  if (least > kCrowdedBuffer && verdict == UNDECIDED)
    return mix_up(load, source->where, "%s", message);
  import_warn(&load->options, source->where, "%s", message);
  return true;
}

bool depth_check_axis(const Loading* load, int v) {
  const ViewSource* source = &load->manifest->views.items[v];
  if (source->cloud || compare_with_depth(load, v, IS_RADIAL) != FLAT_AS_OTHER) return true;
  return mix_up(load, source->where,
                "%s: %s holds distances from the camera's centre, and not along its axis, since "
                "flat surfaces come out as bowls; divide each value by "
                "sqrt(1 + ((u - cx) / fx)^2 + ((v - cy) / fy)^2)",
                load->manifest->names.depth, source->depth.path);
}
