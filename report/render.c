#include "report/render.h"

// Hues this many radians apart stay distinct for any number of things.
static const double kGoldenAngle = 2.39996;

static Affine* poses_seen(Arena* arena, Posed scene, const Camera* camera) {
  const Affine from_world = affine_inverse(camera->pose);
  Affine* poses = NEW(arena, Affine, scene.shapes->body_count);
  for (int b = 0; b < scene.shapes->body_count; b++) poses[b] = compose(from_world, scene.poses[b]);
  return poses;
}

// False if the camera cannot see the facet. `poses` are from poses_seen.
static bool view_facet(Posed scene, const Camera* camera, const Affine* poses, int index,
                       ViewedFacet* viewed) {
  const Facet* facet = &scene.shapes->facets.items[index];
  if (scene.is_left_out && scene.is_left_out[facet->geom]) return false;
  viewed->facet = index;
  viewed->geom = facet->geom;
  viewed->body = scene.shapes->bodies.items[facet->geom];
  const Affine pose = poses[viewed->body];
  const Mat3 corners = {transform(pose, facet->corners[0]), transform(pose, facet->corners[1]),
                        transform(pose, facet->corners[2])};
  return (!scene.shapes->are_solid || faces_the_eye(corners)) &&
         image_triangle_find(camera, corners, &viewed->image);
}

Projection render_project(Arena* arena, Posed scene, Camera camera) {
  const Affine* poses = poses_seen(arena, scene, &camera);
  Projection seen = {scene, camera, NEW_UNSET(arena, ViewedFacet, scene.shapes->facets.count), 0};
  for (int f = 0; f < scene.shapes->facets.count; f++)
    seen.count += view_facet(scene, &camera, poses, f, &seen.facets[seen.count]);
  return seen;
}

DepthBuffer render_depth(Arena* arena, const Projection* projection, PixelBox box) {
  const DepthBuffer buffer = depth_buffer_create(arena, box, true);
  for (int id = 0; id < projection->count; id++) {
    const ImageTriangle* image = &projection->facets[id].image;
    if (image->bounds.top < box.bottom && image->bounds.bottom > box.top)
      depth_buffer_draw(&buffer, image, id);
  }
  return buffer;
}

static DepthBuffer shadow_map(Arena* arena, const Projection* seen, PixelBox box) {
  const DepthBuffer buffer = depth_buffer_create(arena, box, false);
  for (int id = 0; id < seen->count; id++) depth_buffer_draw(&buffer, &seen->facets[id].image, id);
  return buffer;
}

Lamp lamp_create(Arena* arena, Posed casters, Posed covers, Camera camera) {
  Arena* scratch = arena_child(arena);
  const Projection casting = render_project(scratch, casters, camera),
                   covering = render_project(scratch, covers, camera);
  PixelBox box = casting.count ? casting.facets->image.bounds : (PixelBox){0};
  for (int id = 1; id < casting.count; id++)
    box = pixel_box_join(box, casting.facets[id].image.bounds);
  const Lamp lamp = {camera, shadow_map(arena, &casting, box), shadow_map(arena, &covering, box)};
  arena_release(scratch);
  return lamp;
}

Vec3 distinct_color(int index) {
  const double hue = kGoldenAngle * index, third = 2 * M_PI / 3;
  return add_scaled(vec3(0.6, 0.6, 0.6), vec3(cos(hue), cos(hue - third), cos(hue + third)), 0.35);
}

Picture picture_shrink(Arena* arena, Picture picture, int factor) {
  Picture small = {picture.width / factor, picture.height / factor, NULL};
  const int size = 3 * small.width * small.height;
  if (factor == 1)
    return (Picture){small.width, small.height, COPY(arena, uint8_t, picture.rgb, size)};
  small.rgb = NEW(arena, uint8_t, size);
  uint8_t* to = small.rgb;
  for (int v = 0; v < small.height; v++) {
    for (int u = 0; u < small.width; u++) {
      int sums[3] = {0};
      for (int row = v * factor; row < (v + 1) * factor; row++) {
        const uint8_t* from = picture.rgb + 3 * ((size_t)row * picture.width + (size_t)u * factor);
        for (int i = 0; i < factor; i++, from += 3)
          for (int k = 0; k < 3; k++) sums[k] += from[k];
      }
      for (int k = 0; k < 3; k++) *to++ = (uint8_t)(sums[k] / (factor * factor));
    }
  }
  return small;
}
