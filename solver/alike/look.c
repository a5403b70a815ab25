#include "solver/alike/look.h"

#include "geometry/mesh_samples.h"
#include "solver/alike/tuning.h"

// The extent of a set is measured on so many of its points.
enum { SPAN_POINTS = 150 };

Surface body_surface(Arena* arena, const Body* body, int count) {
  int total = 0;
  for (int h = 0; h < body->hull_count; h++) total += body->hulls[h].face_count;
  Mesh mesh = {body->vertices, body->vertex_count, NEW(arena, Triangle, total), 0};
  int* owners = NEW(arena, int, total);
  double area = 0;
  for (int h = 0; h < body->hull_count; h++) {
    const Hull* hull = &body->hulls[h];
    for (const Triangle* face = hull->faces; face < hull->faces + hull->face_count; face++) {
      const int* to = hull->sources;
      owners[mesh.triangle_count] = h;
      mesh.triangles[mesh.triangle_count++] =
          (Triangle){{to[face->v[0]], to[face->v[1]], to[face->v[2]]}};
      area += norm(triangle_cross(hull->vertices, *face)) / 2;
    }
  }
  const MeshSample* samples = mesh_samples(arena, &mesh, count);
  Surface surface = {.samples = NEW(arena, Vec3, count),
                     .normals = NEW(arena, Vec3, count),
                     .spacing = sqrt(area / count),
                     .units = body->units};
  for (const MeshSample* sample = samples; sample < samples + count; sample++) {
    const Vec3 p = mesh_sample_point(&mesh, *sample);
    if (sample > samples &&
        union_contains(body->hulls, body->hull_count, owners[sample->triangle], p, 0))
      continue;
    surface.samples[surface.sample_count] = p;
    surface.normals[surface.sample_count++] =
        normalize(triangle_cross(mesh.vertices, mesh.triangles[sample->triangle]));
  }
  return surface;
}

static double diameter_of(const Vec3* points, int count) {
  double widest2 = 0;
  for (int i = 0; i < imin(count, SPAN_POINTS); i++)
    for (int k = 0; k < i; k++) widest2 = greater(widest2, distance2(points[i], points[k]));
  return sqrt(widest2);
}

// The principal axes of a cube are arbitrary, so a cuboid goes by its faces.
static Affine axes_of(const Body* body, const Surface* surface) {
  Affine axes = principal_frame(surface->samples, surface->sample_count);
  if (!is_cuboid(body)) return axes;
  const Vec3 z = surface->normals[0];
  for (int i = 1; i < surface->sample_count; i++) {
    if (fabs(dot(surface->normals[i], z)) > 0.5) continue;
    const Vec3 x = normalize(reject(surface->normals[i], z));
    return (Affine){{x, cross(z, x), z}, axes.offset};
  }
  return axes;
}

static double brightness(Vec3 color) {
  return color.x + color.y + color.z + 3 * kDarkLevel;
}

static Vec3 chromaticity(Vec3 color) {
  return scale(add(color, vec3(kDarkLevel, kDarkLevel, kDarkLevel)), 1 / brightness(color));
}

static void measure_color(const Observation* observation, const Cloud* cloud, Look* look) {
  Vec3 sum = {0}, hues = {0};
  double squares = 0;
  int count = 0;
  for (int i = 0; i < cloud->count && cloud->views; i += 1 + cloud->count / kColorPoints) {
    const View* view = &observation->views[cloud->views[i]];
    const Vec3 image = camera_project(&view->camera, cloud->points[i]);
    const long u = lround(image.x), v = lround(image.y);
    if (!view->color || u < 0 || v < 0 || u >= view->camera.width || v >= view->camera.height)
      continue;
    const uint8_t* rgb = view->color + 3 * (v * view->camera.width + u);
    const Vec3 color = {rgb[0], rgb[1], rgb[2]};
    sum = add(sum, color);
    hues = add(hues, chromaticity(color));
    squares += norm2(chromaticity(color));
    count++;
  }
  look->color = count ? scale(sum, 1.0 / count) : vec3(-1, -1, -1);
  look->pattern = count ? sqrt(greater(0, squares / count - norm2(hues) / square(count))) : 0;
}

Look look_of(Arena* arena, const Scene* scene, int b) {
  const Body* body = &scene->bodies[b];
  const Surface surface = body_surface(arena, body, kLookSamples);
  Look look = {.surface = surface,
               .seen = NEW(arena, Vec3, surface.sample_count),
               .axes = axes_of(body, &surface),
               .area = surface.sample_count * square(surface.spacing),
               .diameter = diameter_of(surface.samples, surface.sample_count)};
  measure_color(scene->observation, &body->object->cloud, &look);
  const Box box = box_around_posed(body->vertices, body->vertex_count, affine_inverse(look.axes));
  const Vec3 size = sub(box.high, box.low);
  look.bulk = size.x * size.y * size.z;
  for (int i = 0; i < surface.sample_count; i++)
    if (observation_shows(scene->observation, b, surface.samples[i], surface.normals[i]))
      look.seen[look.seen_count++] = surface.samples[i];
  look.seen_area = look.seen_count * square(surface.spacing);
  look.seen_diameter = diameter_of(look.seen, look.seen_count);
  return look;
}

// The larger of the changes in hue and in brightness, each as a share of what is allowed.
static double color_distance(const Look* a, const Look* b) {
  if (a->color.x < 0 || b->color.x < 0) return 0;
  return greater(distance(chromaticity(a->color), chromaticity(b->color)) /
                     (kMostHueChange + kPatternShare * lesser(a->pattern, b->pattern)),
                 fabs(log(brightness(a->color) / brightness(b->color))) / log(kMostShading));
}

double look_distance(const Look* a, const Look* b) {
  return color_distance(a, b) +
         (fabs(log(a->bulk / b->bulk)) + 3 * fabs(log(a->diameter / b->diameter))) /
             log(kMostBulkRatio);
}

bool may_look_like(const Look* object, const Look* model) {
  return object->seen_area > kLeastSeenArea * model->area &&
         object->seen_diameter > kLeastSeenSpan * model->diameter &&
         object->seen_diameter < kMostSeenSpan * model->diameter &&
         object->bulk < kMostBulkRatio * model->bulk &&
         model->bulk < kMostBulkRatio * object->bulk && color_distance(object, model) < 1;
}
