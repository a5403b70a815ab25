#include "scene_import/checks/cameras.h"

#include "scene_import/checks/axes.h"
#include "scene_import/checks/mix_up.h"
#include "scene_import/checks/overlap.h"
#include "scene_import/checks/units.h"

// ---- The usual mistakes

typedef enum { AS_GIVEN, INVERTED, TRANSPOSED, W_LAST, W_FIRST, READINGS } Reading;

static const char* const kReadingFixes[READINGS] = {
    NULL, "is inverted: give its inverse", "has a transposed rotation: give it by rows",
    "was made from a quaternion x, y, z, w that was read as w, x, y, z",
    "was made from a quaternion w, x, y, z that was read as x, y, z, w"};

typedef struct {
  Reading reading;
  const CameraAxes* axes;  // NULL for ours
  double length_unit;      // of the translation; 0 for metres
  double depth_unit;       // 0 for the given one
} Mistake;

typedef LIST(Mistake) Mistakes;

// The likelier ones come first.
static Mistakes usual_mistakes(const Loading* load, int view) {
  Mistakes list = {0};
  const double value = typical_range(load, view) / *load->manifest->views.items[view].depth_unit;
  for (int i = 0; i < USUAL_UNITS; i++) {
    if (is_in_range(value * kUsualUnits[i]))
      PUSH(load->scratch, list, (Mistake){.depth_unit = kUsualUnits[i]});
  }
  if (!load->frames->has_world) return list;
  // A camera that is farther from the origin than it can see may have another unit of length.
  double farthest = 0;
  for (int v = 0; v < load->frames->view_count; v++)
    farthest = greater(farthest, norm(load->frames->views[v].camera.pose.offset));
  static const double kLengthUnits[] = {0, 0.001, 0.01};
  for (int unit = 0; unit < (farthest > kFarthest ? 3 : 1); unit++) {
    for (Reading reading = AS_GIVEN; reading < READINGS; reading++) {
      for (int axes = -1; axes < (reading < TRANSPOSED ? CAMERA_AXES : 0); axes++) {
        PUSH(load->scratch, list,
             (Mistake){reading, axes < 0 ? NULL : &kCameraAxes[axes],
                       .length_unit = kLengthUnits[unit]});
      }
    }
  }
  return list;
}

static Placement undo(const Loading* load, int v, Mistake mistake) {
  Affine pose = load->frames->views[v].camera.pose;
  if (mistake.reading == INVERTED) pose = affine_inverse(pose);
  if (mistake.reading == TRANSPOSED) pose.linear = transpose(pose.linear);
  if (mistake.reading >= W_LAST)
    pose.linear = reorder_quaternion(pose.linear, mistake.reading == W_FIRST);
  if (mistake.axes) pose.linear = mat_mul(pose.linear, mistake.axes->ours);
  if (mistake.length_unit) pose.offset = scale(pose.offset, mistake.length_unit);
  const double unit = *load->manifest->views.items[v].depth_unit;
  return (Placement){pose, mistake.depth_unit ? mistake.depth_unit / unit : 1};
}

static const char* describe(const Loading* load, Mistake mistake) {
  Arena* arena = load->scratch;
  if (mistake.depth_unit) {
    return arena_format(arena, "the depth has another unit: set %s %g",
                        load->manifest->names.set_depth_unit, mistake.depth_unit);
  }
  const char* faults[] = {
      kReadingFixes[mistake.reading],
      !mistake.axes ? NULL
                    : arena_format(arena, "has %s: %s, so that x is right, y down and z forward",
                                   mistake.axes->name, mistake.axes->fix),
      !mistake.length_unit
          ? NULL
          : arena_format(arena, "has its translation in %s: give metres",
                         mistake.length_unit < 0.005 ? "millimetres" : "centimetres")};
  const char* text = NULL;
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    if (!faults[i]) continue;
    text = text ? arena_format(arena, "%s. It also %s", text, faults[i])
                : arena_format(arena, "%s %s", load->manifest->names.camera_to_world, faults[i]);
  }
  return text;
}

// ---- Which of them makes the views agree

// A mistake is proven if its undoing raises one kind of evidence to this share of the probes, and
// to so many times what it was, and lowers no other by the third number.
static const double kLeastShare = 0.15, kBetterShare = 3, kShareNoise = 0.1;
// Fewer probes prove nothing.
enum { LEAST_PROBES = 50 };
// Of the probes that another view confirms or contradicts, a good calibration leaves under the
// first share contradicted. Above the second, and by over the third share of their distance, the
// views show different scenes.
static const double kDoubtful = 0.4, kContradictory = 0.6, kHarmfulGap = 0.03;

typedef struct {
  const Loading* load;
  const Probes* probes;
  Placement* placements;
} Views;

static Views views_of(const Loading* load) {
  return (Views){load, probes_take(load), NEW(load->scratch, Placement, load->frames->view_count)};
}

// With the mistake undone in one view, or in all if `view` is -1.
static Overlap measure(const Views* views, int view, Mistake mistake) {
  const Frames* frames = views->load->frames;
  for (int v = 0; v < frames->view_count; v++)
    views->placements[v] = undo(views->load, v, view < 0 || v == view ? mistake : (Mistake){0});
  return overlap_measure(frames, views->probes, views->placements, view);
}

static double contradicted_share(const Overlap* overlap, Evidence kind) {
  return (double)overlap->contradicted[kind] /
         imax(overlap->confirmed[kind] + overlap->contradicted[kind], LEAST_PROBES);
}

static Evidence most_contradicted(const Overlap* overlap) {
  Evidence worst = ON_SURFACES;
  for (Evidence kind = 0; kind < EVIDENCE_KINDS; kind++)
    if (contradicted_share(overlap, kind) > contradicted_share(overlap, worst)) worst = kind;
  return worst;
}

static double contradiction(const Overlap* overlap) {
  return contradicted_share(overlap, most_contradicted(overlap));
}

static double total_share(const Overlap* overlap) {
  double sum = 0;
  for (Evidence kind = 0; kind < EVIDENCE_KINDS; kind++) sum += overlap_share(overlap, kind);
  return sum;
}

static bool proves(const Overlap* given, const Overlap* mended, Mistake mistake) {
  bool is_raised = false;
  for (Evidence kind = 0; kind < EVIDENCE_KINDS; kind++) {
    const double before = overlap_share(given, kind), after = overlap_share(mended, kind);
    if (after < before - kShareNoise) return false;
    // A larger depth lays views of different parts of one floor on each other, which proves nothing
    // unless they contradicted each other before.
    if (kind == ON_SURFACES && mistake.depth_unit && contradiction(given) < kDoubtful) continue;
    is_raised |=
        given->tried[kind] >= LEAST_PROBES && after > greater(kLeastShare, kBetterShare * before);
  }
  return is_raised && contradiction(mended) < kDoubtful;
}

// Returns whether a mistake is proven for that view, or for all if it is -1.
static bool find_mistake(const Views* views, int view, Mistake* found) {
  const Overlap given = measure(views, view, (Mistake){0});
  const Mistakes mistakes = usual_mistakes(views->load, imax(view, 0));
  double best = 0;
  for (int m = 0; m < mistakes.count; m++) {
    const Overlap mended = measure(views, view, mistakes.items[m]);
    if (total_share(&mended) <= best || !proves(&given, &mended, mistakes.items[m])) continue;
    best = total_share(&mended) + kShareNoise;
    *found = mistakes.items[m];
  }
  return best > 0;
}

// The view that the others confirm least.
static int odd_view(const Views* views) {
  int odd = 0;
  double least = INFINITY;
  for (int v = 0; v < views->load->frames->view_count; v++) {
    const Overlap overlap = measure(views, v, (Mistake){0});
    if (total_share(&overlap) - contradiction(&overlap) > least) continue;
    least = total_share(&overlap) - contradiction(&overlap);
    odd = v;
  }
  return odd;
}

bool cameras_check_mix_ups(const Loading* load) {
  const Frames* frames = load->frames;
  // One plane tells less than the objects' poses, which have their own check.
  if (frames->view_count == 1 && (!frames->has_support || has_poses(frames))) return true;
  const Views views = views_of(load);
  Mistake mistake;
  if (find_mistake(&views, -1, &mistake)) {
    const bool is_single = frames->view_count == 1;
    return mix_up(load, is_single ? load->manifest->views.items[0].where : load->manifest->name,
                  "%s, because %s",
                  is_single ? arena_format(load->scratch, "the table is not on the support's %s",
                                           load->manifest->names.plane)
                            : "the views do not agree",
                  describe(load, mistake));
  }
  // Of two views, either may be the wrong one.
  const int odd = odd_view(&views), last = frames->view_count == 2 ? 0 : odd;
  for (int v = frames->view_count == 2 ? 1 : odd; v >= last && frames->view_count > 1; v--) {
    if (!find_mistake(&views, v, &mistake)) continue;
    return mix_up(load, load->manifest->views.items[v].where,
                  "it does not agree with the other views, because %s", describe(load, mistake));
  }
  return true;
}

// ---- Views that disagree for another reason

// Views of one object put at least this share of its points on each other's masks.
static const double kLeastOnObjects = 0.1;

static bool check_contradiction(const Loading* load) {
  const Views views = views_of(load);
  const int v = odd_view(&views);
  const Overlap overlap = measure(&views, v, (Mistake){0});
  const char* where = load->manifest->views.items[v].where;
  const char* fix =
      "check \"camera_to_world\", the order of the views, and that nothing moved "
      "between the pictures";
  if (contradiction(&overlap) > kDoubtful) {
    const Evidence kind = most_contradicted(&overlap);
    const double gap = overlap.gaps[kind] / overlap.contradicted[kind];
    const char* message = arena_format(
        load->scratch,
        "it does not agree with the other views: where they overlap, %.0f%% of the points lie in "
        "space that another saw empty, by %.0f mm; %s",
        100 * contradiction(&overlap), 1000 * gap, fix);
    if (contradiction(&overlap) > kContradictory && gap > kHarmfulGap * typical_range(load, v))
      return mix_up(load, where, "%s", message);
    import_warn(&load->options, where, "%s", message);
  }
  if (overlap.tried[ON_OBJECTS] < LEAST_PROBES ||
      overlap_share(&overlap, ON_OBJECTS) > kLeastOnObjects)
    return true;
  return mix_up(
      load, where,
      "its objects are not where the other views show them; check that each has the right "
      "%s in every view, and %s",
      load->manifest->names.mask_id, fix);
}

// ---- A scene that is upside down

// Normals are taken on a grid of so many cells, and face a way if their cosine is above this.
enum { GRID = 20 };
static const double kFacing = 0.97;
// A ceiling fills this share of a view, and then nothing faces up.
static const double kCeilingShare = 0.3, kNoFloorShare = 0.02;

static void check_upside_down(const Loading* load) {
  const Frames* frames = load->frames;
  const View* view = &frames->views[0];
  const Camera* camera = &view->camera;
  const Vec3 up = frames->has_gravity ? normalize(neg(frames->gravity)) : vec3(0, 0, 1);
  // A camera that looks along the world's z may simply be the world.
  if (!frames->has_world || frames->has_support || !has_pixels(view) ||
      (!frames->has_gravity && dot(camera->pose.linear.z, up) > kFacing)) {
    return;
  }
  int cells = 0, ceiling = 0, floor = 0;
  for (int cell = 0; cell < GRID * GRID; cell++) {
    Vec3 corners[3];
    bool is_measured = true;
    for (int k = 0; k < 3; k++) {
      const int u = (cell % GRID + (k == 1)) * (camera->width - 1) / GRID;
      const int v = (cell / GRID + (k == 2)) * (camera->height - 1) / GRID;
      const double depth = view->depth[(size_t)v * (size_t)camera->width + (size_t)u];
      is_measured &= depth > 0;
      corners[k] = camera_unproject(camera, u, v, depth);
    }
    if (!is_measured) continue;
    const double rise = dot(up, normalize(triangle_cross(corners, (Triangle){{0, 2, 1}})));
    cells++;
    ceiling += rise < -kFacing;
    floor += rise > kFacing;
  }
  if (ceiling <= kCeilingShare * cells || floor > kNoFloorShare * cells) return;
  import_warn(
      &load->options, load->manifest->views.items[0].where,
      "the scene is upside down in the world, whose %s; if %s has %s, %s",
      frames->has_gravity ? "gravity pulls the objects off the table" : "z then points down",
      load->manifest->names.camera_to_world, kCameraAxes[0].name, kCameraAxes[0].fix);
}

bool cameras_check_agreement(const Loading* load) {
  check_upside_down(load);
  return load->frames->view_count == 1 || check_contradiction(load);
}
