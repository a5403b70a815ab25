#include "solver/objective/visibility.h"

#include "core/kernel.h"
#include "core/random.h"
#include "geometry/kdtree.h"
#include "solver/tuning.h"

// A pixel without a reading hides nothing if it lies between two that have one, as in the grid of
// cracks that is left when depth is registered to a finer colour image. It takes its neighbours'
// nearest depth.
static float fill_hole(const View* view, int u, int v) {
  const int width = view->camera.width;
  if (u < 1 || v < 1 || u >= width - 1 || v >= view->camera.height - 1) return 0;
  const float* own = &view->depth[v * width + u];
  const int steps[] = {1, width - 1, width, width + 1};
  float nearest = INFINITY;
  bool is_between = false;
  for (int k = 0; k < 4; k++) {
    const float before = own[-steps[k]], after = own[steps[k]];
    is_between |= before > 0 && after > 0;
    if (before > 0 && before < nearest) nearest = before;
    if (after > 0 && after < nearest) nearest = after;
  }
  return is_between ? nearest : 0;
}

Visibility visibility_build(Arena* arena, const Observation* observation) {
  const int count = imax(1, observation->view_count);
  Visibility visibility = {NEW(arena, VisibilityView, count), count, observation->noise};
  for (int i = 0; i < visibility.count; i++) {
    const View* view = observation->view_count ? &observation->views[i] : &observation->cloud_view;
    const int width = view->camera.width, pixels = width * view->camera.height;
    VisibilityView* own = &visibility.views[i];
    *own = (VisibilityView){view->camera, COPY(arena, float, view->depth, pixels), view->label};
    own->camera.pose = compose(observation->world_to_model, view->camera.pose);
    for (int p = 0; p < pixels; p++) {
      if (view->depth[p] <= 0) own->empty[p] = fill_hole(view, p % width, p / width);
    }
  }
  return visibility;
}

double empty_depth(const VisibilityView* view, int u, int v) {
  bool framed = u >= 0 && v >= 0 && u < view->camera.width && v < view->camera.height;
  return framed ? view->empty[v * view->camera.width + u] : 0;
}

// The index of the pixel that an image point lies in, or -1.
static inline int pixel_at(const VisibilityView* view, Vec3 image) {
  const double u = image.x + 0.5, v = image.y + 0.5;
  const bool framed = u > 0 && v > 0 && u < view->camera.width && v < view->camera.height;
  return framed ? (int)v * view->camera.width + (int)u : -1;
}

// How far the view saw past an image point (u, v, depth); not positive if it did not.
static inline double seen_past(const VisibilityView* view, Vec3 image) {
  if (image.z <= 0 || fabs(image.x) > 1e6 || fabs(image.y) > 1e6) return 0;
  const int pixel = pixel_at(view, image);
  return (pixel < 0 ? 0 : view->empty[pixel]) - image.z;
}

bool is_seen_empty(const Visibility* visibility, Vec3 p, double margin) {
  for (int i = 0; i < visibility->count; i++) {
    if (seen_past(&visibility->views[i], camera_project(&visibility->views[i].camera, p)) >
        margin * visibility->noise)
      return true;
  }
  return false;
}

static int label_at(const VisibilityView* view, Vec3 image) {
  const int pixel = pixel_at(view, image);
  return pixel < 0 ? LABEL_IGNORED : view->label[pixel];
}

bool is_empty_or_unread(const Visibility* visibility, Vec3 p, double margin) {
  for (const VisibilityView* view = visibility->views; view < visibility->views + visibility->count;
       view++) {
    const Vec3 image = camera_project(&view->camera, p);
    const double past = seen_past(view, image);
    if (past > margin * visibility->noise ||
        (past == -image.z && label_at(view, image) == LABEL_BACKGROUND))
      return true;
  }
  return false;
}

bool is_behind_object(const Visibility* visibility, Vec3 p, int object) {
  for (const VisibilityView* view = visibility->views; view < visibility->views + visibility->count;
       view++) {
    if (label_at(view, camera_project(&view->camera, p)) == object) return true;
  }
  return false;
}

int other_object_at(const Visibility* visibility, Vec3 p, int object) {
  for (const VisibilityView* view = visibility->views; view < visibility->views + visibility->count;
       view++) {
    const Vec3 image = camera_project(&view->camera, p);
    const double behind = -seen_past(view, image);
    if (behind <= kDepthSlack * visibility->noise / 2 ||
        behind >= lesser(kSolidDepth * visibility->noise, image.z))
      continue;
    const int label = label_at(view, image);
    if (label >= 0 && label != object) return label;
  }
  return -1;
}

// The depths of a run of pixels from (u, v) on.
LANE_FUNCTION Lanes empty_depths(const VisibilityView* view, int u, int v) {
  if (u >= 0 && v >= 0 && u + LANES <= view->camera.width && v < view->camera.height)
    return lanes_load(&view->empty[v * view->camera.width + u]);
  Lanes depths;
  EACH_LANE(k) depths[k] = (float)empty_depth(view, u + k, v);
  return depths;
}

// The nearest hidden place to a point in the image: behind its own pixel, or behind another. The
// rows are searched from its own outward, each only as far as it could hold a nearer place.
VECTOR_KERNEL static Vec3 nearest_hidden(const VisibilityView* view, Vec3 image, double noise) {
  const int own = pixel_at(view, image), v0 = own / view->camera.width,
            u0 = own - v0 * view->camera.width;
  const float pixel = (float)(image.z / view->camera.fx), reach = (float)kPixelReach,
              depth = (float)(image.z + kDepthSlack * noise);
  const Lanes zero = {0}, columns = __builtin_convertvector(lane_numbers(), Lanes);
  int best_u = u0, best_v = v0;
  float least = (view->empty[own] - depth) / pixel, least2 = least * least;  // in pixels
  for (int ring = 0; ring <= kExitPixels && (float)ring - 0.5F - reach < least; ring++) {
    const int half = (int)lesser(kExitPixels, least + 0.5F + reach);
    for (int v = v0 - ring; v <= v0 + ring; v += imax(1, 2 * ring)) {
      const float down = (float)greater(0, fabs(v - image.y) - kPixelReach);
      for (int u = u0 - half; u <= u0 + half; u += LANES) {
        const Lanes off = columns + (float)(u - image.x),
                    aside = lanes_greater(zero, lanes_greater(off, -off) - reach),
                    back = lanes_greater(zero, empty_depths(view, u, v) - depth) * (1 / pixel);
        const int key = lanes_least(lanes_keys(aside * aside + back * back + down * down));
        const bool is_nearer = key_value(key) < least2;
        least2 = is_nearer ? key_value(key) : least2;
        best_u = is_nearer ? u + (key & (LANES - 1)) : best_u;
        best_v = is_nearer ? v : best_v;
      }
    }
    least = sqrtf(least2);
  }
  return vec3(clamp(image.x, best_u - kPixelReach, best_u + kPixelReach),
              clamp(image.y, best_v - kPixelReach, best_v + kPixelReach),
              greater(image.z, empty_depth(view, best_u, best_v) - kDepthSlack * noise));
}

bool free_space_exit(const Visibility* visibility, Vec3 p, Vec3* move) {
  *move = vec3(0, 0, 0);
  for (const VisibilityView* view = visibility->views; view < visibility->views + visibility->count;
       view++) {
    Vec3 image = camera_project(&view->camera, p);
    if (seen_past(view, image) <= kDepthSlack * visibility->noise) continue;
    Vec3 hidden = nearest_hidden(view, image, visibility->noise);
    Vec3 way = sub(camera_unproject(&view->camera, hidden.x, hidden.y, hidden.z), p);
    if (norm2(way) > norm2(*move)) *move = way;
  }
  return norm2(*move) > square(1e-6);
}

double free_space_depth(const Visibility* visibility, Vec3 p) {
  Vec3 move;
  return free_space_exit(visibility, p, &move) ? norm(move) : 0;
}

double longest_stray_edge(const Visibility* visibility, const Hull* hull, double shortest,
                          double depth) {
  enum { PIECES = 8 };
  double longest = 0;
  for (int corner = 0; corner < 3 * hull->face_count; corner++) {
    const int* v = hull->faces[corner / 3].v;
    const Vec3 from = hull->vertices[v[corner % 3]], to = hull->vertices[v[(corner + 1) % 3]];
    const double length = distance(from, to);
    if (v[corner % 3] > v[(corner + 1) % 3] ||
        length < greater(longest, shortest * visibility->noise))
      continue;
    int stray = 0;
    for (int k = 0; k < PIECES; k++)
      stray += free_space_depth(visibility, lerp(from, to, (k + 0.5) / PIECES)) >
               depth * visibility->noise;
    longest = greater(longest, length * stray / PIECES);
  }
  return longest;
}

// False for a flying pixel, whose neighbours are far away.
static bool smooth_point(const KdTree* tree, const Vec3* points, double reach, double noise,
                         double* usual, SeenPoint* seen) {
  Neighbor found[SMOOTHING_NEIGHBORS];
  Vec3 near[SMOOTHING_NEIGHBORS];
  int count =
      kdtree_patch(tree, seen->position, kGrazing * reach, SMOOTHING_NEIGHBORS, usual, found);
  if (count < imax(1, imin(SMOOTHING_NEIGHBORS / 2, tree->count))) return false;
  const bool is_dense = found[imin(SMOOTHING_NEIGHBORS / 2, count) - 1].distance2 < square(reach);
  while (is_dense && found[count - 1].distance2 >= square(reach)) count--;
  for (int k = 0; k < count; k++) near[k] = points[found[k].index];
  Affine frame = principal_frame(near, count);
  seen->normal = dot(frame.linear.z, seen->toward) < 0 ? neg(frame.linear.z) : frame.linear.z;
  seen->position = add(frame.offset, reject(sub(seen->position, frame.offset), seen->normal));
  if (is_dense) return true;

  // A face seen at a grazing angle is sparse too, but flat, and has neighbours on all sides.
  double roughness = 0;
  for (int k = 0; k < count; k++)
    roughness += square(dot(sub(near[k], frame.offset), seen->normal)) / count;
  return roughness < square(noise / 3) &&
         distance2(seen->position, frame.offset) < found[count - 1].distance2 / 4;
}

SeenPoints seen_points(Arena* arena, Arena* scratch, const Cloud* cloud,
                       const Visibility* visibility, Affine world_to_model) {
  int wanted =
      imin(cloud->count, imax(kLeastPoints, imin(cloud->count / kPixelsPerPoint, kMostPoints)));
  int kept = imin(cloud->count, 2 * kPixelsPerPoint * wanted);
  int* order = NEW(scratch, int, cloud->count);
  Vec3* points = NEW(scratch, Vec3, kept);
  Random random = {1};
  for (int i = 0; i < cloud->count; i++) order[i] = i;
  for (int i = 0; i < kept; i++) {
    int other = i + random_below(&random, cloud->count - i), chosen = order[other];
    order[other] = order[i];
    order[i] = chosen;
    points[i] = transform(world_to_model, cloud->points[chosen]);
  }

  KdTree tree = kdtree_build(scratch, points, kept);
  SeenPoints seen = {NEW(arena, SeenPoint, wanted), 0, visibility->noise};
  double usual = 0;
  for (int pass = 0; pass < 2 && seen.count == 0; pass++) {  // a scattered cloud is kept whole
    for (int i = 0; i < wanted; i++) {
      const Camera* camera = &visibility->views[cloud->views ? cloud->views[order[i]] : 0].camera;
      Vec3 ray = sub(camera->pose.offset, points[i]);
      double spacing = norm(ray) / camera->fx * sqrt((double)cloud->count / kept);
      seen.items[seen.count] = (SeenPoint){.position = points[i], .toward = normalize(ray)};
      double reach = pass ? INFINITY : kFlyingPixels * spacing + kDepthSlack * visibility->noise;
      seen.count += smooth_point(&tree, points, reach, seen.noise, &usual, &seen.items[seen.count]);
    }
  }
  return seen;
}

void smooth_normals(Arena* scratch, SeenPoints points) {
  enum { PATCH = 12 };
  Vec3* positions = NEW(scratch, Vec3, points.count);
  for (int i = 0; i < points.count; i++) positions[i] = points.items[i].position;
  const KdTree tree = kdtree_build(scratch, positions, points.count);
  double usual = 0;
  for (SeenPoint* seen = points.items; seen < points.items + points.count; seen++) {
    Neighbor found[PATCH];
    Vec3 near[PATCH];
    if (kdtree_patch(&tree, seen->position, 2 * kSolidDepth * points.noise, PATCH, &usual, found) <
        PATCH)
      continue;
    for (int k = 0; k < PATCH; k++) near[k] = positions[found[k].index];
    Vec3 normal = principal_frame(near, PATCH).linear.z;
    seen->normal = dot(normal, seen->toward) < 0 ? neg(normal) : normal;
  }
}
