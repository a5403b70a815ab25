#include "report/portrait.h"

enum { WIDTH = 640, HEIGHT = 480, OVERSAMPLING = 2, SHADOW_SIZE = 768 };
// What hides what is found in a picture this many times smaller.
enum { PROBE_SHRINKING = 4 };
// Focal lengths, in picture heights. The lamp stands far off, so that its rays are nearly parallel.
static const double kFocal = 1.8, kLampFocal = 20;
// What is framed fills at most this share of the picture's width and height.
static const double kFill = 0.9, kWideFill = 0.45, kLampFill = 0.7;
// The lamp leans this far from the vertical, toward the camera's left.
static const double kLampLean = 0.3;
// A geom that hides this share of some framed body is drawn see-through. Less than that may be a
// body that has sunk a little into its floor.
static const double kHiddenShare = 0.15;
// It is faintest over the framed bodies. Elsewhere it must show, or what it carries would float.
static const double kOpacity = 0.55, kOpacityOverFramed = 0.25;
// Its outline leaves this share of the light.
static const double kOutline = 0.45;

typedef struct {
  Vec3* points;
  int count;
} Points;

static Points corners_of(Arena* arena, Posed scene) {
  Points all = {NEW(arena, Vec3, 3 * (size_t)scene.shapes->facets.count), 0};
  for (int f = 0; f < scene.shapes->facets.count; f++) {
    const Facet* facet = &scene.shapes->facets.items[f];
    for (int k = 0; k < 3; k++)
      all.points[all.count++] = transform(scene.poses[facet->body], facet->corners[k]);
  }
  return all;
}

// Backs away along the camera's axis until the points fit, and centres them in the picture.
static Camera frame_points(Points all, Mat3 axes, int width, int height, double focal,
                           double fill) {
  Camera camera = {width,
                   height,
                   focal * height,
                   focal * height,
                   (width - 1) / 2.0,
                   (height - 1) / 2.0,
                   {axes, {0, 0, 0}}};
  // The sides of the view are x = ±slope.x·z and y = ±slope.y·z.
  Vec3 slope = vec3(fill * width / 2 / camera.fx, fill * height / 2 / camera.fy, 0);
  Box sides = box_empty();
  for (int i = 0; i < all.count; i++) {
    Vec3 p = mat_apply_transposed(axes, all.points[i]);
    sides = box_join(sides, (Box){add_scaled(p, slope, p.z), add_scaled(p, slope, -p.z)});
  }
  if (all.count == 0) return camera;
  Vec3 eye = box_center(sides), half = sub(sides.low, eye);
  eye.z = lesser(half.x / slope.x, half.y / slope.y);
  camera.pose.offset = mat_apply(axes, eye);
  return camera;
}

static Mat3 look_along(Vec3 direction, Vec3 up) {
  Vec3 forward = normalize(direction), right = normalize(cross(forward, up));
  return (Mat3){right, cross(forward, right), forward};
}

// Marks the geoms that are the first to hide much of some body in `subjects`. False if none does.
static bool mark_front_geoms(Arena* arena, Posed others, const Shapes* subjects, const Raster* seen,
                             bool* is_in_the_way) {
  const mjModel* model = subjects->model;
  const Raster front = render_raster(arena, others, seen->camera);
  const int size = seen->camera.width * seen->camera.height;
  int *pixels = NEW(arena, int, model->nbody), *hidden = NEW(arena, int, model->nbody);
  for (int i = 0; i < size; i++) {
    const int body = raster_body(seen, subjects, i);
    if (body < 0) continue;
    pixels[body]++;
    hidden[body] += front.depth[i] < seen->depth[i];
  }
  bool has_marked = false;
  for (int i = 0; i < size; i++) {
    const int body = raster_body(seen, subjects, i);
    if (body < 0 || front.depth[i] >= seen->depth[i] || hidden[body] <= kHiddenShare * pixels[body])
      continue;
    has_marked = is_in_the_way[raster_geom(&front, others.shapes, i)] = true;
  }
  return has_marked;
}

// Per geom. One wall may stand behind another, so they are taken away layer by layer.
static const bool* find_geoms_in_the_way(Arena* arena, Posed subjects, const Shapes* others,
                                         Camera camera) {
  bool* is_in_the_way = NEW(arena, bool, others->model->ngeom);
  const Raster seen = render_raster(arena, subjects, camera);
  for (bool has_marked = true; has_marked;) {
    const Arena mark = *arena;
    const Shapes left = shapes_select(arena, others, is_in_the_way, false);
    has_marked = mark_front_geoms(arena, (Posed){&left, subjects.poses}, subjects.shapes, &seen,
                                  is_in_the_way);
    arena_rewind(arena, mark);
  }
  return is_in_the_way;
}

static void add_outlines(const Shapes* shapes, const Raster* raster, Picture picture) {
  for (int i = picture.width; i < picture.width * picture.height; i++) {
    const int geom = raster_geom(raster, shapes, i);
    if (geom == raster_geom(raster, shapes, i - picture.width) &&
        (i % picture.width == 0 || geom == raster_geom(raster, shapes, i - 1)))
      continue;
    for (int k = 0; k < 3; k++)
      picture.rgb[3 * i + k] = (uint8_t)(kOutline * picture.rgb[3 * i + k]);
  }
}

// Lays `scene` over the picture of `opaque`, whose raster is `behind`.
static void add_see_through(Arena* arena, Posed scene, const Shapes* opaque, const Raster* behind,
                            const bool* framed, Picture picture) {
  if (scene.shapes->facets.count == 0) return;
  const int size = picture.width * picture.height;
  const Raster raster = render_raster(arena, scene, behind->camera);
  for (int i = 0; i < size; i++)
    if (raster.depth[i] >= behind->depth[i]) raster.depth[i] = INFINITY;
  Raster part = {raster.camera, NEW(arena, float, size), raster.facets, false};
  for (int over_framed = 0; over_framed < 2; over_framed++) {
    for (int i = 0; i < size; i++) {
      const int body = raster_body(behind, opaque, i);
      part.depth[i] = (body >= 0 && framed[body]) == over_framed ? raster.depth[i] : INFINITY;
    }
    render_over(arena, scene, &part, NULL, over_framed ? kOpacityOverFramed : kOpacity, picture);
  }
  add_outlines(scene.shapes, &raster, picture);
}

Picture portrait_render(Arena* arena, Posed scene, Framing framing) {
  const Shapes* shapes = scene.shapes;
  bool* is_subject = NEW(arena, bool, shapes->model->ngeom);
  for (int g = 0; g < shapes->model->ngeom; g++)
    is_subject[g] = framing.framed[shapes->model->geom_bodyid[g]];
  const Shapes subjects = shapes_select(arena, shapes, is_subject, true);
  const Shapes others = shapes_select(arena, shapes, is_subject, false);

  const Points corners = corners_of(arena, (Posed){&subjects, framing.poses});
  const Mat3 axes = look_along(framing.direction, shapes->up);
  const double fill = framing.is_wide ? kWideFill : kFill;
  const bool* is_in_the_way = find_geoms_in_the_way(
      arena, (Posed){&subjects, framing.poses}, &others,
      frame_points(corners, axes, WIDTH / PROBE_SHRINKING, HEIGHT / PROBE_SHRINKING, kFocal, fill));
  const Shapes opaque = shapes_select(arena, shapes, is_in_the_way, false);
  const Shapes see_through = shapes_select(arena, &others, is_in_the_way, true);

  const Mat3 lamp_axes = look_along(add_scaled(neg(shapes->up), axes.x, kLampLean), shapes->up);
  const Camera above =
      frame_points(corners, lamp_axes, SHADOW_SIZE, SHADOW_SIZE, kLampFocal, kLampFill);
  const Lamp lamp = {render_raster(arena, (Posed){&subjects, scene.poses}, above),
                     render_raster(arena, (Posed){&others, scene.poses}, above)};
  Raster raster = render_raster(
      arena, (Posed){&opaque, scene.poses},
      frame_points(corners, axes, OVERSAMPLING * WIDTH, OVERSAMPLING * HEIGHT, kFocal, fill));
  raster.is_multisampled = true;
  const Picture picture = render_shaded(arena, (Posed){&opaque, scene.poses}, &raster, &lamp);
  add_see_through(arena, (Posed){&see_through, scene.poses}, &opaque, &raster, framing.framed,
                  picture);
  return picture_shrink(arena, picture, OVERSAMPLING);
}
