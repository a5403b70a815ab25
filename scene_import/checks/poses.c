#include "scene_import/checks/poses.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "geometry/kdtree.h"
#include "geometry/mesh_samples.h"
#include "scene_import/checks/axes.h"
#include "scene_import/checks/mix_up.h"

// ---- How far points are from a posed mesh

// The triangles under a point's NEIGHBORS nearest samples stand for the whole surface.
enum { POINTS = 48, SAMPLES = 600, NEIGHBORS = 4, SLIDES = 6 };
// The share of the points that are no flying pixels.
static const double kInlierShare = 0.9;

typedef struct {
  const ObservedObject* object;
  const Sighting* sighting;
  const MeshSample* samples;
  KdTree tree;  // of the samples, at the given pose
  double width;
} Surface;

static Surface surface_of(Arena* arena, const ObservedObject* object, const Sighting* sighting) {
  const MeshSample* samples = mesh_samples(arena, &object->mesh, SAMPLES);
  Vec3* points = NEW(arena, Vec3, SAMPLES);
  for (int i = 0; i < SAMPLES; i++)
    points[i] = transform(object->pose, mesh_sample_point(&object->mesh, samples[i]));
  return (Surface){object, sighting, samples, kdtree_build(arena, points, SAMPLES),
                   box_diagonal(box_around(points, SAMPLES))};
}

static Vec3 way_to_surface(const Surface* surface, Vec3 point) {
  const Mesh* mesh = &surface->object->mesh;
  Neighbor found[NEIGHBORS];
  const int count = kdtree_nearest(&surface->tree, point, INFINITY, NEIGHBORS, found);
  Vec3 shortest = {0};
  for (int i = 0; i < count; i++) {
    const Triangle triangle = mesh->triangles[surface->samples[found[i].index].triangle];
    Vec3 c[3];
    for (int k = 0; k < 3; k++)
      c[k] = transform(surface->object->pose, mesh->vertices[triangle.v[k]]);
    const Vec3 way = sub(
        triangle_point(c, (Triangle){{0, 1, 2}}, triangle_nearest(c[0], c[1], c[2], point)), point);
    if (i == 0 || norm2(way) < norm2(shortest)) shortest = way;
  }
  return shortest;
}

// The mean distance from the points to the mesh at `pose`, as it is and once it has slid towards
// them. The second does not depend on the error of a rough pose's translation.
typedef struct {
  double plain, slid;
} Misfit;

static Misfit misfit(const Surface* surface, Affine pose) {
  Affine move = compose(surface->object->pose, affine_inverse(pose));
  Misfit result = {0};
  for (int slide = 0; slide < SLIDES; slide++) {
    double gaps[POINTS];
    Vec3 sum = {0};
    for (int i = 0; i < POINTS; i++) {
      const Vec3 way =
          way_to_surface(surface, transform(move, sighted_point(surface->sighting, i, POINTS)));
      gaps[i] = norm(way);
      sum = add(sum, way);
    }
    result.slid = trimmed_mean(gaps, POINTS, kInlierShare, 1);
    if (slide == 0) result.plain = result.slid;
    // Each point pulls along its normal alone, so the mean falls short.
    move.offset = add_scaled(move.offset, sum, 1.6 / POINTS);
  }
  return result;
}

// ---- The usual mistakes

typedef struct {
  Affine pose;  // that was meant
  const char* fix;
  bool is_up_axis;
} Mistake;

typedef LIST(Mistake) Mistakes;

static void add_camera_mistakes(Arena* arena, Affine pose, Affine camera, Mistakes* list) {
  PUSH(arena, *list,
       (Mistake){compose(camera, pose),
                 .fix = "it maps to the camera: multiply it by \"camera_to_world\""});
  PUSH(arena, *list,
       (Mistake){compose(camera, compose(camera, pose)),
                 .fix = "\"camera_to_world\" is inverted: give its inverse"});
  for (const CameraAxes* axes = kCameraAxes; axes < kCameraAxes + CAMERA_AXES; axes++) {
    const Affine meant = compose(camera, (Affine){.linear = axes->ours});
    PUSH(
        arena, *list,
        (Mistake){compose(compose(camera, affine_inverse(meant)), pose),
                  .fix = arena_format(
                      arena, "the camera has %s: give x right, y down and z forward", axes->name)});
  }
}

// The 23 other ways in which the mesh's axes may lie along those that the pose was made for.
static void add_turns(Arena* arena, Affine pose, Mistakes* list) {
  for (int sides = 0; sides < 36; sides++) {
    const Vec3 x = side_normal(sides / 6), y = side_normal(sides % 6), z = cross(x, y);
    if (norm2(z) == 0 || x.x + y.y == 2) continue;
    const bool is_up_axis = x.x == 1 && y.y == 0;
    const char* cause = !is_up_axis ? "the mesh's axes are not those that the pose was made for"
                        : y.z > 0   ? "the mesh is y-up, as in glTF, but the pose is for z-up axes"
                                    : "the mesh is z-up, but the pose is for y-up axes, as in glTF";
    const char* fix = arena_format(
        arena,
        "%s: multiply its rotation on the right by [[%d, %d, %d], [%d, %d, %d], [%d, %d, %d]]",
        cause, (int)x.x, (int)y.x, (int)z.x, (int)x.y, (int)y.y, (int)z.y, (int)x.z, (int)y.z,
        (int)z.z);
    PUSH(arena, *list, (Mistake){compose(pose, (Affine){.linear = {x, y, z}}), fix, is_up_axis});
  }
}

// They are in the same order for every object, and the likelier ones come first.
static Mistakes usual_mistakes(Arena* arena, Affine pose, Affine camera) {
  const Mat3 rotation = nearest_rotation(pose.linear);
  const Mat3 stretch = mat_mul(transpose(rotation), pose.linear);
  // A short translation is in metres, however well the mesh would fit without it.
  const bool is_long = norm(pose.offset) > 1;
  const Mistake own[] = {
      {{pose.linear, scale(pose.offset, is_long ? 0.001 : 1)},
       .fix = "its translation is in millimetres: give metres"},
      {{pose.linear, scale(pose.offset, is_long ? 0.01 : 1)},
       .fix = "its translation is in centimetres: give metres"},
      {{transpose(pose.linear), pose.offset},
       .fix = "its rotation seems transposed: give it by rows"},
      {affine_inverse(pose), .fix = "it is inverted: give the map from the mesh to the world"},
      {{mat_mul(reorder_quaternion(rotation, false), stretch), pose.offset},
       .fix = "its quaternion was x, y, z, w, and was read as w, x, y, z"},
      {{mat_mul(reorder_quaternion(rotation, true), stretch), pose.offset},
       .fix = "its quaternion was w, x, y, z, and was read as x, y, z, w"},
  };
  Mistakes list = {0};
  for (size_t i = 0; i < sizeof own / sizeof *own; i++) PUSH(arena, list, own[i]);
  add_camera_mistakes(arena, pose, camera, &list);
  add_turns(arena, pose, &list);
  return list;
}

// ---- The checks

// A pose is poor if the points stay this share of the mesh's width from it. A mistake explains that
// if its undoing brings them so many times nearer once they have slid, and before.
static const double kPoorFit = 0.015, kBetterSlid = 2.5, kBetterPlain = 1.8;
// Symmetry makes several mistakes fit alike. A later one must fit this much better, unless it is of
// the up axis.
static const double kClearlyBetter = 1.25;
// A mistake that all poses share shows in an even sample of this many.
enum { MOST_VOTERS = 24 };

typedef struct {
  Surface surface;
  bool is_far;  // the mesh is nowhere near its points
  Misfit given;
  Mistakes mistakes;
  Arena* arena;
  Misfit* misfits;  // for each mistake; infinite where it leaves the mesh far away
} Posed;

static bool is_poor(const Posed* posed) {
  return posed->given.slid > kPoorFit * posed->surface.width;
}

static void try_mistakes(const Loading* load, Posed* posed) {
  const ObservedObject* object = posed->surface.object;
  const Sighting* sighting = posed->surface.sighting;
  posed->mistakes =
      usual_mistakes(posed->arena, object->pose, load->frames->views[sighting->view].camera.pose);
  posed->misfits = NEW(posed->arena, Misfit, posed->mistakes.count);
  const Box own = posed_box(object, affine_identity());
  for (int m = 0; m < posed->mistakes.count; m++) {
    const Affine pose = posed->mistakes.items[m].pose;
    const double gap2 = box_distance2(own, transform(affine_inverse(pose), sighting->center));
    posed->misfits[m] = gap2 < square(0.2 * box_diagonal(own)) ? misfit(&posed->surface, pose)
                                                               : (Misfit){INFINITY, INFINITY};
  }
}

// The mistake whose undoing fits best, or -1.
static int best_mistake(Mistakes mistakes, const Misfit* misfits) {
  int best = -1;
  double least = INFINITY;
  for (int m = 0; m < mistakes.count; m++) {
    const double cost =
        (misfits[m].plain + misfits[m].slid) / (mistakes.items[m].is_up_axis ? kClearlyBetter : 1);
    if (!(cost * (mistakes.items[m].is_up_axis ? 1 : kClearlyBetter) < least)) continue;
    least = cost;
    best = m;
  }
  return best;
}

static bool explains(Misfit given, Misfit mended) {
  return mended.slid * kBetterSlid < given.slid && mended.plain * kBetterPlain < given.plain;
}

// An importer's poses are in another tool's files, so its user has a way around them too.
static const char* with_remedy(const Loading* load, const char* fix) {
  const char* remedy = load->manifest->names.pose_remedy;
  return remedy ? arena_format(load->scratch, "%s; or %s", fix, remedy) : fix;
}

static bool refuse_far(const Loading* load, int index, Posed* posed) {
  const ObservedObject* object = posed->surface.object;
  try_mistakes(load, posed);
  const int best = best_mistake(posed->mistakes, posed->misfits);
  return FAIL_AT(
      load->error, load->manifest->objects.items[index].where,
      "\"pose\" puts the mesh %.3g m from its points; %s",
      distance(box_center(posed_box(object, object->pose)), posed->surface.sighting->center),
      with_remedy(load, best < 0 ? "check it, the object's mask and the camera's pose"
                                 : posed->mistakes.items[best].fix));
}

typedef struct {
  const Loading* load;
  Posed** voters;
} Poll;

static void ask_voter(void* context, int index, Arena* scratch) {
  (void)scratch;
  const Poll* poll = context;
  if (!poll->voters[index]->misfits) try_mistakes(poll->load, poll->voters[index]);
}

// One program wrote all the poses, so a mistake that is common to them is found even where a
// symmetric object hides it. Returns it, or -1; `first` is an object whose mistakes were tried.
static int common_mistake(const Loading* load, Posed* all, const Posed* first) {
  LIST(Posed*) posed_ones = {0};
  for (Posed* posed = all; posed < all + load->frames->object_count; posed++)
    if (posed->surface.object) PUSH(load->scratch, posed_ones, posed);
  const int count = first->mistakes.count, voter_count = imin(posed_ones.count, MOST_VOTERS);
  Posed* voters[MOST_VOTERS];
  for (int i = 0; i < voter_count; i++)
    voters[i] = posed_ones.items[i * posed_ones.count / voter_count];
  parallel_for(load->options.threads, voter_count, ask_voter, &(Poll){load, voters});
  Misfit given = {0}, *sums = NEW(load->scratch, Misfit, count);
  for (int i = 0; i < voter_count; i++) {
    const Posed* posed = voters[i];
    given = (Misfit){given.plain + posed->given.plain, given.slid + posed->given.slid};
    for (int m = 0; m < count; m++) {
      sums[m].plain += posed->misfits[m].plain;
      sums[m].slid += posed->misfits[m].slid;
    }
  }
  const int best = best_mistake(first->mistakes, sums);
  return best >= 0 && explains(given, sums[best]) ? best : -1;
}

static bool name_mistake(const Loading* load, Posed* all, int index, int common) {
  const Posed* posed = &all[index];
  const int m = common >= 0 ? common : best_mistake(posed->mistakes, posed->misfits);
  if (m < 0 || !explains(posed->given, posed->misfits[m])) return true;
  const char* where = load->manifest->objects.items[index].where;
  const char* message = arena_format(
      load->scratch,
      "\"pose\" leaves the points %.0f mm from the mesh, and %.0f mm if it is mended; %s",
      1000 * posed->given.plain, 1000 * posed->misfits[m].plain, posed->mistakes.items[m].fix);
  if (common >= 0 && posed->mistakes.items[m].is_up_axis)
    return mix_up(load, where, "%s, in every pose%s", message, with_remedy(load, ""));
  import_warn(&load->options, where, "%s", with_remedy(load, message));
  return true;
}

typedef struct {
  const Loading* load;
  const Sighting* sightings;
  Posed* all;
} Job;

static void measure_pose(void* context, int index, Arena* scratch) {
  (void)scratch;
  const Job* job = context;
  const ObservedObject* object = &job->load->frames->objects[index];
  if (object->lacks_pose) return;
  Posed* posed = &job->all[index];
  posed->surface = surface_of(posed->arena, object, &job->sightings[index]);
  posed->is_far = !box_reaches(posed_box(object, object->pose), &job->sightings[index]);
  if (posed->is_far) return;
  posed->given = misfit(&posed->surface, object->pose);
  if (is_poor(posed)) try_mistakes(job->load, posed);
}

bool poses_check(const Loading* load, const Sighting* sightings) {
  const Frames* frames = load->frames;
  Posed *all = NEW(load->scratch, Posed, frames->object_count), *suspect = NULL;
  for (int i = 0; i < frames->object_count; i++) all[i].arena = arena_child(load->scratch);
  parallel_for(load->options.threads, frames->object_count, measure_pose,
               &(Job){load, sightings, all});
  for (int i = 0; i < frames->object_count; i++) {
    Posed* posed = &all[i];
    if (posed->is_far) return refuse_far(load, i, posed);
    for (int m = 0; m < posed->mistakes.count; m++)
      if (explains(posed->given, posed->misfits[m])) suspect = posed;
  }
  if (!suspect) return true;
  const int common = common_mistake(load, all, suspect);
  for (int i = 0; i < frames->object_count; i++)
    if (all[i].surface.object && is_poor(&all[i]) && !name_mistake(load, all, i, common))
      return false;
  return true;
}
