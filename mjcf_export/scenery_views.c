#include "mjcf_export/scenery_views.h"

#include <string.h>

#include "core/parallel.h"
#include "geometry/depth_buffer.h"
#include "geometry/union.h"

// A pixel shows a piece if it lies in it, or no farther outside than this share of its depth.
static const double kBand = 0.015;
// A mask is often a little off its object in the colour image. Pixels within this many radians of
// one are left out, which is 6 pixels of a common camera.
static const double kMargin = 0.01;

typedef struct {
  int body;
  Plane plane;
  Vec3 corners[3];
} Face;

typedef struct {
  const Estimate* estimate;
  Affine* to_body;   // per body, from the user's world
  LIST(Face) faces;  // of all the scenery, in the user's world
  const View** sources;
  View* views;
  int factor;  // a pixel of a view is a square of this many of its source's on a side
} Job;

static void gather_faces(Arena* arena, Job* job) {
  const Estimate* estimate = job->estimate;
  job->to_body = NEW(arena, Affine, estimate->body_count);
  for (int b = estimate->object_count; b < estimate->body_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    const Affine pose = compose(affine_inverse(estimate->world_to_model), body->pose);
    job->to_body[b] = affine_inverse(pose);
    for (const Hull* hull = body->hulls; hull < body->hulls + body->hull_count; hull++) {
      for (int f = 0; f < hull->face_count; f++) {
        Face face = {b, .plane = plane_transform(pose, hull->planes[f])};
        for (int k = 0; k < 3; k++)
          face.corners[k] = transform(pose, hull->vertices[hull->faces[f].v[k]]);
        PUSH(arena, job->faces, face);
      }
    }
  }
}

// Each pixel's id is that of the first face on its ray.
static DepthBuffer draw_faces(Arena* arena, const Job* job, const Camera* camera) {
  const DepthBuffer buffer = depth_buffer_create(arena, pixel_box_of(camera), true);
  const Affine to_camera = affine_inverse(camera->pose);
  for (int f = 0; f < job->faces.count; f++) {
    const Vec3* at = job->faces.items[f].corners;
    const Mat3 corners = {transform(to_camera, at[0]), transform(to_camera, at[1]),
                          transform(to_camera, at[2])};
    ImageTriangle triangle;
    if (image_triangle_find(camera, corners, &triangle)) depth_buffer_draw(&buffer, &triangle, f);
  }
  return buffer;
}

// Per pixel of the shrunk view, whether anything but background is within the margin of it.
static bool* find_foreground(Arena* arena, const View* source, const Camera* camera, int factor) {
  bool* is_near = NEW(arena, bool, camera->width * camera->height);
  const int margin = (int)lround(kMargin * source->camera.fx), width = source->camera.width;
  for (int y = 0; y < source->camera.height; y++) {
    const int16_t* labels = source->label + (size_t)y * (size_t)width;
    const int top = imax(y - margin, 0) / factor;
    const int bottom = imin((y + margin) / factor, camera->height - 1);
    for (int x = 0; x < width; x++) {
      if (labels[x] == LABEL_BACKGROUND) continue;
      const int left = imax(x - margin, 0) / factor;
      while (x + 1 < width && labels[x + 1] != LABEL_BACKGROUND) x++;
      const int end = imin((x + margin) / factor + 1, camera->width);
      for (int row = top; row <= bottom && left < end; row++)
        memset(&is_near[row * camera->width + left], true, (size_t)(end - left));
    }
  }
  return is_near;
}

// Averages the colours of a square, and finds the nearest and the farthest point that was seen in
// it. False if none has depth.
static bool read_square(const View* source, int left, int top, int side, uint8_t* rgb,
                        Vec3 seen[2]) {
  int sums[3] = {0};
  Vec3 nearest = {0, 0, INFINITY}, farthest = {0};  // column, row and depth
  for (int y = top; y < top + side; y++) {
    for (int x = left; x < left + side; x++) {
      const size_t pixel = (size_t)y * (size_t)source->camera.width + (size_t)x;
      for (int c = 0; c < 3; c++) sums[c] += source->color[3 * pixel + (size_t)c];
      const double depth = source->depth[pixel];
      if (depth > 0 && depth < nearest.z) nearest = vec3(x, y, depth);
      if (depth > farthest.z) farthest = vec3(x, y, depth);
    }
  }
  if (farthest.z <= 0) return false;
  for (int c = 0; c < 3; c++) rgb[c] = (uint8_t)((sums[c] + side * side / 2) / (side * side));
  seen[0] = camera_unproject(&source->camera, nearest.x, nearest.y, nearest.z);
  seen[1] = camera_unproject(&source->camera, farthest.x, farthest.y, farthest.z);
  return true;
}

// What a coarse hull stands for may lie well inside it, and so far from the face.
static bool lies_on_piece(const Job* job, const Face* face, Vec3 point, double band) {
  const EstimatedBody* body = &job->estimate->bodies[face->body];
  return fabs(height_above(face->plane, point)) <= band ||
         union_height(body->hulls, body->hull_count, transform(job->to_body[face->body], point),
                      NULL) <= band;
}

// A pixel goes to the first piece on its ray, if both of its points lie there. One that spans an
// edge has a blend of two colours, and goes to neither side.
static bool shows_face(const Job* job, const Face* face, Vec3 eye, float depth,
                       const Vec3 seen[2]) {
  return height_above(face->plane, eye) > 0 && lies_on_piece(job, face, seen[0], kBand * depth) &&
         lies_on_piece(job, face, seen[1], kBand * depth);
}

static void fill_view(void* context, int index, Arena* scratch) {
  const Job* job = context;
  const View* source = job->sources[index];
  View* view = &job->views[index];
  const int factor = job->factor;
  const bool* is_near_foreground = find_foreground(scratch, source, &view->camera, factor);
  const DepthBuffer first = draw_faces(scratch, job, &view->camera);
  for (int y = 0, pixel = 0; y < view->camera.height; y++) {
    for (int x = 0; x < view->camera.width; x++, pixel++) {
      view->label[pixel] = LABEL_IGNORED;
      Vec3 seen[2];
      if (is_near_foreground[pixel] || first.ids[pixel] < 0 ||
          !read_square(source, x * factor, y * factor, factor, view->color + 3 * (size_t)pixel,
                       seen))
        continue;
      const Face* face = &job->faces.items[first.ids[pixel]];
      view->depth[pixel] = 1 / first.nearness[pixel];
      if (shows_face(job, face, view->camera.pose.offset, view->depth[pixel], seen))
        view->label[pixel] = (int16_t)face->body;
    }
  }
}

static View empty_view(Arena* arena, Camera camera, int factor) {
  const int width = camera.width / factor, height = camera.height / factor;
  const double middle = (factor - 1) / 2.0;
  return (View){
      .camera = {width, height, camera.fx / factor, camera.fy / factor,
                 (camera.cx - middle) / factor, (camera.cy - middle) / factor, camera.pose},
      .depth = NEW(arena, float, width* height),
      .label = NEW(arena, int16_t, width* height),
      .color = NEW(arena, uint8_t, 3 * width * height)};
}

const Observation* scenery_views(Arena* arena, const Observation* observation,
                                 const Estimate* estimate, double most_pixels, int threads) {
  Observation* copy = COPY(arena, Observation, observation, 1);
  Job job = {.estimate = estimate,
             .sources = NEW(arena, const View*, observation->view_count),
             .views = NEW(arena, View, observation->view_count)};
  copy->views = job.views;
  copy->view_count = 0;
  double pixels = 0;
  for (int v = 0; v < observation->view_count && estimate->body_count > estimate->object_count;
       v++) {
    const View* view = &observation->views[v];
    if (!view->color || !view->depth) continue;
    job.sources[copy->view_count++] = view;
    pixels += (double)view->camera.width * view->camera.height;
  }
  if (copy->view_count == 0) return copy;

  job.factor = (int)ceil(sqrt(pixels / most_pixels));
  for (int v = 0; v < copy->view_count; v++)
    job.views[v] = empty_view(arena, job.sources[v]->camera, job.factor);
  gather_faces(arena, &job);
  parallel_for(threads, copy->view_count, fill_view, &job);
  return copy;
}
