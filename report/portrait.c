#include "report/portrait.h"

#include "report/shading.h"

enum { WIDTH = 640, HEIGHT = 480, SHADOW_SIZE = 768 };
// A pixel is the mean of a square of samples. They are drawn for this many rows of pixels at a
// time, which stay in the processor's cache.
enum { OVERSAMPLING = 2, SAMPLES = OVERSAMPLING * OVERSAMPLING, BAND_ROWS = 20 };
enum { ROW_SAMPLES = OVERSAMPLING * WIDTH };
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
static const float kOpacity = 0.55F, kOpacityOverFramed = 0.25F;
// Its outline leaves this share of the light.
static const float kOutline = 0.45F;

typedef struct {
  Vec3* points;
  int count;
} Points;

static Points corners_of(Arena* arena, Posed scene) {
  Points all = {NEW_UNSET(arena, Vec3, 3 * (size_t)scene.shapes->facets.count), 0};
  for (int f = 0; f < scene.shapes->facets.count; f++) {
    const Facet* facet = &scene.shapes->facets.items[f];
    const Affine pose = scene.poses[scene.shapes->bodies.items[facet->geom]];
    for (int k = 0; k < 3 && !scene.is_left_out[facet->geom]; k++)
      all.points[all.count++] = transform(pose, facet->corners[k]);
  }
  return all;
}

static Camera centered_camera(int width, int height, double focal, Affine pose) {
  return (Camera){
      width, height, focal * height, focal * height, (width - 1) / 2.0, (height - 1) / 2.0, pose};
}

// Backs away along the camera's axis until the points fit, and centres them in the picture.
static Camera frame_points(Points all, Mat3 axes, int width, int height, double focal,
                           double fill) {
  Camera camera = centered_camera(width, height, focal, (Affine){axes, {0, 0, 0}});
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

static const bool* marks_inverted(Arena* arena, const bool* marks, int count) {
  bool* inverse = NEW(arena, bool, count);
  for (int i = 0; i < count; i++) inverse[i] = !marks[i];
  return inverse;
}

// Marks the geoms that are the first to hide much of some body in `subjects`. False if none does.
static bool mark_front_geoms(Arena* arena, Posed others, const Projection* subjects,
                             const DepthBuffer* seen, bool* is_in_the_way) {
  const Projection hiding = render_project(arena, others, subjects->camera);
  const DepthBuffer front = render_depth(arena, &hiding, seen->box);
  const int size = pixel_box_area(seen->box), bodies = others.shapes->body_count;
  int *pixels = NEW(arena, int, bodies), *hidden = NEW(arena, int, bodies);
  for (int i = 0; i < size; i++) {
    const int body = viewed_body(subjects, seen->ids[i]);
    if (body < 0) continue;
    pixels[body]++;
    hidden[body] += front.nearness[i] > seen->nearness[i];
  }
  bool has_marked = false;
  for (int i = 0; i < size; i++) {
    const int body = viewed_body(subjects, seen->ids[i]);
    if (body < 0 || front.nearness[i] <= seen->nearness[i] ||
        hidden[body] <= kHiddenShare * pixels[body])
      continue;
    has_marked = is_in_the_way[viewed_geom(&hiding, front.ids[i])] = true;
  }
  return has_marked;
}

// Per geom. One wall may stand behind another, so they are taken away layer by layer.
static const bool* find_geoms_in_the_way(Arena* arena, Posed subjects, Camera camera) {
  const int count = subjects.shapes->bodies.count;
  bool *is_in_the_way = NEW(arena, bool, count), *is_left_out = NEW(arena, bool, count);
  Arena* scratch = arena_child(arena);
  const Projection projection = render_project(scratch, subjects, camera);
  const DepthBuffer seen = render_depth(scratch, &projection, pixel_box_of(&camera));
  for (bool has_marked = true; has_marked;) {
    const Arena mark = *scratch;
    for (int g = 0; g < count; g++) is_left_out[g] = is_in_the_way[g] || !subjects.is_left_out[g];
    has_marked = mark_front_geoms(scratch, (Posed){subjects.shapes, subjects.poses, is_left_out},
                                  &projection, &seen, is_in_the_way);
    arena_rewind(scratch, mark);
  }
  arena_release(scratch);
  return is_in_the_way;
}

// ---- Drawing

typedef struct {
  Projection projection;
  Shading* shading;
  DepthBuffer band;
} Layer;

typedef struct {
  Layer opaque, glass;
  const bool* framed;
} Canvas;

// Of the pixel whose top left sample is at `upper` in a band.
static bool shows_only(const int* upper, int id) {
  return !((upper[0] ^ id) | (upper[1] ^ id) | (upper[ROW_SAMPLES] ^ id) |
           (upper[ROW_SAMPLES + 1] ^ id));
}

// The mean over a pixel's samples, the first of which is at (u, v). Each facet is shaded once.
static Color shade_edge(Shading* shading, const int* upper, int u, int v) {
  const int ids[SAMPLES] = {upper[0], upper[1], upper[ROW_SAMPLES], upper[ROW_SAMPLES + 1]};
  Color colors[SAMPLES], sum = {0};
  for (int k = 0; k < SAMPLES; k++) {
    int same = 0;
    while (ids[same] != ids[k]) same++;
    const int right = k % OVERSAMPLING, down = k / OVERSAMPLING;
    colors[k] =
        same < k ? colors[same] : shade(shading, ids[k], (float)(u + right), (float)(v + down));
    sum += colors[k];
  }
  return sum / SAMPLES;
}

// The row of pixels whose upper samples are in the row `v`. One that shows a single facet is shaded
// at its middle.
static void shade_row(const Layer* layer, int v, Color colors[WIDTH]) {
  const int* ids = layer->band.ids + (ptrdiff_t)(v - layer->band.box.top) * ROW_SAMPLES;
  for (int u = 0, end = 0; u < ROW_SAMPLES; u = end) {
    while (end < ROW_SAMPLES && shows_only(ids + end, ids[u])) end += OVERSAMPLING;
    if (end > u) {
      shade_run(layer->shading, ids[u], (float)u + 0.5F, (float)v + 0.5F, OVERSAMPLING,
                (end - u) / OVERSAMPLING, colors + u / OVERSAMPLING);
    } else {
      colors[u / OVERSAMPLING] = shade_edge(layer->shading, ids + u, u, v);
      end += OVERSAMPLING;
    }
  }
}

// Lays the see-through geoms and their outlines over a pixel.
static Color add_glass(const Canvas* canvas, int first, int u, int v, Color color) {
  const Layer *glass = &canvas->glass, *opaque = &canvas->opaque;
  const int *ids = glass->band.ids, *behind = opaque->band.ids;
  if (u > 0 && v > 0 && shows_only(ids + first, -1) && shows_only(ids + first - ROW_SAMPLES, -1) &&
      shows_only(ids + first - 1, -1))
    return color;
  Color sum = {0}, own = {0};
  for (int k = 0, shaded = -1; k < SAMPLES; k++) {
    const int right = k % OVERSAMPLING, down = k / OVERSAMPLING;
    const int i = first + down * ROW_SAMPLES + right, id = ids[i];
    Color sample = color;
    if (id >= 0) {
      if (id != shaded) own = shade(glass->shading, id, (float)(u + right), (float)(v + down));
      shaded = id;
      const int body = viewed_body(&opaque->projection, behind[i]);
      sample += (body >= 0 && canvas->framed[body] ? kOpacityOverFramed : kOpacity) * (own - color);
    }
    const int geom = viewed_geom(&glass->projection, id);
    const bool is_outline =
        (v + down > 0 && geom != viewed_geom(&glass->projection, ids[i - ROW_SAMPLES])) ||
        (u + right > 0 && geom != viewed_geom(&glass->projection, ids[i - 1]));
    sum += is_outline ? kOutline * sample : sample;
  }
  return sum / SAMPLES;
}

// The rows of the picture from `top` on.
static void draw_band(Arena* scratch, Canvas* canvas, int top, Picture picture) {
  // Outlines need the row of samples above.
  const PixelBox box = {0, imax(OVERSAMPLING * top - 1, 0), ROW_SAMPLES,
                        OVERSAMPLING * (top + BAND_ROWS)};
  const DepthBuffer behind = render_depth(scratch, &canvas->opaque.projection, box);
  canvas->opaque.band = behind;
  int glass_samples = 0;
  if (canvas->glass.projection.count > 0) {
    const DepthBuffer front = render_depth(scratch, &canvas->glass.projection, box);
    for (int i = 0, count = pixel_box_area(box); i < count; i++) {
      const bool shows = front.nearness[i] > behind.nearness[i];
      front.ids[i] |= shows - 1;
      glass_samples += shows;
    }
    canvas->glass.band = front;
  }
  uint8_t* rgb = picture.rgb + 3 * (size_t)top * WIDTH;
  for (int v = OVERSAMPLING * top; v < box.bottom; v += OVERSAMPLING) {
    Color colors[WIDTH];
    shade_row(&canvas->opaque, v, colors);
    for (int x = 0, u = 0; x < WIDTH && glass_samples; x++, u += OVERSAMPLING)
      colors[x] = add_glass(canvas, (v - box.top) * ROW_SAMPLES + u, u, v, colors[x]);
    for (int x = 0; x < WIDTH; x++, rgb += 3) color_to_bytes(colors[x], rgb);
  }
}

static Picture draw_canvas(Arena* arena, Canvas* canvas, const Lamp* lamp) {
  _Static_assert(OVERSAMPLING == 2 && HEIGHT % BAND_ROWS == 0, "shows_only and draw_band need it");
  const Picture picture = {WIDTH, HEIGHT, NEW_UNSET(arena, uint8_t, 3 * WIDTH * HEIGHT)};
  canvas->opaque.shading = shading_create(arena, &canvas->opaque.projection, lamp);
  canvas->glass.shading = shading_create(arena, &canvas->glass.projection, NULL);
  for (int top = 0; top < HEIGHT; top += BAND_ROWS) {
    const Arena mark = *arena;
    draw_band(arena, canvas, top, picture);
    arena_rewind(arena, mark);
  }
  return picture;
}

Picture portrait_render(Arena* arena, Posed scene, Framing framing) {
  const Shapes* shapes = scene.shapes;
  const int geoms = shapes->bodies.count;
  bool* is_subject = NEW(arena, bool, geoms);
  for (int g = 0; g < geoms; g++) is_subject[g] = framing.framed[shapes->bodies.items[g]];
  const bool* is_other = marks_inverted(arena, is_subject, geoms);
  const Posed framed = {shapes, framing.poses, is_other};

  const Points corners = corners_of(arena, framed);
  const Mat3 axes = look_along(framing.direction, shapes->up);
  const Camera camera = frame_points(corners, axes, OVERSAMPLING * WIDTH, OVERSAMPLING * HEIGHT,
                                     kFocal, framing.is_wide ? kWideFill : kFill);
  const bool* is_in_the_way = find_geoms_in_the_way(
      arena, framed,
      centered_camera(WIDTH / PROBE_SHRINKING, HEIGHT / PROBE_SHRINKING, kFocal, camera.pose));

  const Mat3 lamp_axes = look_along(add_scaled(neg(shapes->up), axes.x, kLampLean), shapes->up);
  const Lamp lamp = lamp_create(
      arena, (Posed){shapes, scene.poses, is_other}, (Posed){shapes, scene.poses, is_subject},
      frame_points(corners, lamp_axes, SHADOW_SIZE, SHADOW_SIZE, kLampFocal, kLampFill));
  const Posed opaque = {shapes, scene.poses, is_in_the_way},
              glass = {shapes, scene.poses, marks_inverted(arena, is_in_the_way, geoms)};
  Canvas canvas = {{.projection = render_project(arena, opaque, camera)},
                   {.projection = render_project(arena, glass, camera)},
                   framing.framed};
  return draw_canvas(arena, &canvas, &lamp);
}
