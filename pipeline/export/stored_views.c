#include "pipeline/export/stored_views.h"

#include "core/parallel.h"
#include "geometry/mesh_samples.h"
#include "geometry/rays.h"
#include "geometry/union.h"
#include "scene/clouds.h"

// Of an object's whole surface. Those on its seen sides give way to the pixels, of which the solver
// takes up to as many. With fewer, the seen sides pull the hidden ones out of place.
enum { SURFACE_POINTS = 2500 };
// The views are shrunk to at most this many pixels in all.
static const double kMostPixels = 2 * 640 * 480;

SeenPoints surface_points(Arena* arena, const EstimatedBody* body, int count) {
  Arena* scratch = arena_child(arena);
  const Union surface = union_build(scratch, body->hulls, body->hull_count);
  const Mesh mesh = union_mesh(scratch, &surface);
  const SeenPoints points = {NEW(arena, SeenPoint, count), mesh.triangle_count ? count : 0, 0};
  const MeshSample* samples = points.count ? mesh_samples(scratch, &mesh, count) : NULL;
  for (int i = 0; i < points.count; i++) {
    const Vec3 normal = mesh_sample_normal(&mesh, samples[i]);
    points.items[i] = (SeenPoint){mesh_sample_point(&mesh, samples[i]), normal, normal};
  }
  arena_release(scratch);
  return points;
}

typedef struct {
  Plane plane;
  int16_t label;
} Face;

typedef struct {
  const RayTarget* target;  // the faces of all hulls
  const Face* faces;        // per triangle of the target
  View* view;
} Rendering;

static Rendering gather_faces(Arena* arena, const Estimate* estimate) {
  LIST(Vec3) vertices = {0};
  LIST(Triangle) triangles = {0};
  LIST(Face) faces = {0};
  for (int b = 0; b < estimate->body_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    const int16_t label = (int16_t)(is_scenery(estimate, b) ? LABEL_BACKGROUND : b);
    for (const Hull* hull = body->hulls; hull < body->hulls + body->hull_count; hull++) {
      const int first = vertices.count;
      for (int i = 0; i < hull->vertex_count; i++)
        PUSH(arena, vertices, transform(body->pose, hull->vertices[i]));
      for (int f = 0; f < hull->face_count; f++) {
        const int* v = hull->faces[f].v;
        PUSH(arena, triangles, (Triangle){{first + v[0], first + v[1], first + v[2]}});
        PUSH(arena, faces, (Face){plane_transform(body->pose, hull->planes[f]), label});
      }
    }
  }
  const Mesh mesh = {vertices.items, vertices.count, triangles.items, triangles.count};
  return (Rendering){ray_target_create(arena, COPY(arena, Mesh, &mesh, 1)), faces.items, NULL};
}

static void render_row(void* context, int v, Arena* scratch) {
  (void)scratch;
  const Rendering* job = context;
  const Camera* camera = &job->view->camera;
  for (int u = 0, pixel = v * camera->width; u < camera->width; u++, pixel++) {
    const Vec3 eye = camera->pose.offset,
               ray = mat_apply(camera->pose.linear, camera_ray(camera, u, v));
    const int hit = ray_first_hit(job->target, eye, ray, 0);
    const Face face = hit < 0 ? (Face){0} : job->faces[hit];
    const double slope = dot(face.plane.normal, ray);
    job->view->label[pixel] = (int16_t)(slope < 0 ? face.label : LABEL_IGNORED);
    job->view->depth[pixel] = slope < 0 ? (float)(-height_above(face.plane, eye) / slope) : 0;
  }
}

static View blank_view(Arena* arena, Camera camera) {
  const int pixels = camera.width * camera.height;
  return (View){camera, NEW(arena, float, pixels), .label = NEW(arena, int16_t, pixels)};
}

// A camera that the user has added may have no intrinsics.
static double pixels_of(const Camera* camera) {
  const bool is_sound = camera->fx > 0 && camera->fy > 0 && camera->width > 0 &&
                        camera->height > 0 &&
                        isfinite(camera->fx + camera->fy + camera->cx + camera->cy);
  return is_sound ? (double)camera->width * camera->height : 0;
}

static void render_views(Arena* arena, const StoredScene* scene, int threads,
                         Observation* observation) {
  const Camera *cameras = scene->model.cameras, *end = cameras + scene->model.camera_count;
  double pixels = 0;
  for (const Camera* camera = cameras; camera < end; camera++) pixels += pixels_of(camera);
  const double share = lesser(1, sqrt(kMostPixels / greater(pixels, 1)));
  observation->views = NEW(arena, View, scene->model.camera_count);
  Arena* scratch = arena_child(arena);
  Rendering job = gather_faces(scratch, &scene->estimate);
  for (const Camera* c = cameras; c < end; c++) {
    if (pixels_of(c) == 0) continue;
    job.view = &observation->views[observation->view_count++];
    *job.view =
        blank_view(arena, (Camera){(int)ceil(share * c->width), (int)ceil(share * c->height),
                                   share * c->fx, share * c->fy, share * (c->cx + 0.5) - 0.5,
                                   share * (c->cy + 0.5) - 0.5, c->pose});
    parallel_for(threads, job.view->camera.height, render_row, &job);
  }
  Frames frames = {observation->views, observation->view_count, observation->objects,
                   .object_count = observation->object_count};
  clouds_build(arena, scratch, &frames);
  arena_release(scratch);
}

Observation* observation_with_views(Arena* arena, const StoredScene* scene, int threads) {
  Observation* observation = COPY(arena, Observation, &scene->observation, 1);
  const int count = observation->object_count;
  observation->objects = COPY(arena, ObservedObject, observation->objects, count);
  render_views(arena, scene, threads, observation);
  // The fit of a cloud has no camera. The solver then gets one pixel that shows nothing.
  observation->viewpoint = scene->model.light;
  observation->cloud_view =
      blank_view(arena, (Camera){1, 1, 1, 1, 0, 0, {mat_identity(), observation->viewpoint}});
  observation->cloud_view.label[0] = LABEL_IGNORED;

  SeenSurface* remembered = NEW(arena, SeenSurface, count);
  for (int b = 0; b < count; b++) {
    const EstimatedBody* body = &scene->estimate.bodies[b];
    if (!observation->objects[b].cloud.count) observation->objects[b].cloud = (Cloud){0};
    remembered[b] =
        seen_surface_create(arena, surface_points(arena, body, SURFACE_POINTS), body->pose);
  }
  observation->remembered = remembered;
  return observation;
}
