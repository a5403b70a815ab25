#include "examples/draft.h"

#include "examples/render.h"
#include "examples/solids.h"

static const double kFriction = 0.8;
// A common RGB-D camera, which usually looks down at 40° from no nearer than 0.65 m.
static const Camera kCamera = {
    .width = 640, .height = 480, .fx = 615, .fy = 615, .cx = 319.5, .cy = 239.5};
static const double kElevationDegrees = 40, kMinRange = 0.65;
// Its distance grows by kRangeGrowth until the image has kMargin free pixels around the scene.
static const double kRangeGrowth = 1.03, kMargin = 16;

void draft_clear(Draft* draft) {
  draft->truth = (ExampleTruth){.objects = NEW(draft->arena, TrueObject, draft->options.objects),
                                .furniture = NEW(draft->arena, Furniture, MAX_FURNITURE),
                                .view_count = draft->options.views,
                                .support = {{0, 0, 1}, 0},
                                .friction = kFriction};
  draft->azimuth = draft_uniform(draft, 0, 2 * M_PI);
  draft->arc = 2 * M_PI;
  draft->elevation = radians(kElevationDegrees);
  draft->lens = kCamera;
  draft->least_range = kMinRange;
  draft->framed = draft->drop_zone = box_empty();
}

TrueObject* draft_add(Draft* draft, const char* label, Solid solid, Affine pose) {
  int index = draft->truth.object_count++;
  draft->truth.objects[index] =
      (TrueObject){.name = arena_format(draft->arena, "%s%d", label, index),
                   .solid = solid,
                   .pose = pose,
                   .mass = solid_mass(draft->arena, &solid)};
  return &draft->truth.objects[index];
}

Furniture* draft_furnish(Draft* draft, const char* name, Box box, Affine frame, Vec3 color) {
  Furniture* piece = &draft->truth.furniture[draft->truth.furniture_count++];
  Vec3 size = sub(box.high, box.low), half = scale(size, 0.5);
  *piece = (Furniture){.name = name,
                       .size = size,
                       .pose = {frame.linear, transform(frame, box_center(box))},
                       .hull = hull_of_box(draft->arena, (Box){neg(half), half}),
                       .color = color};
  return piece;
}

Vec3 draft_vector(Draft* draft, Vec3 low, Vec3 high) {
  double x = draft_uniform(draft, low.x, high.x);
  double y = draft_uniform(draft, low.y, high.y);
  return vec3(x, y, draft_uniform(draft, low.z, high.z));
}

static bool sees(const Camera* camera, Vec3 point) {
  Vec3 p = camera_project(camera, point);
  return fabs(p.x - camera->cx) <= camera->cx - kMargin &&
         fabs(p.y - camera->cy) <= camera->cy - kMargin;
}

static bool sees_whole_scene(const Camera* camera, const Draft* draft) {
  const ExampleTruth* truth = &draft->truth;
  for (int i = 0; i < truth->object_count; i++) {
    const TrueObject* object = &truth->objects[i];
    for (int v = 0; v < object->solid.surface.vertex_count; v++)
      if (!sees(camera, transform(object->pose, object->solid.surface.vertices[v]))) return false;
  }
  Vec3 low = draft->framed.low, high = draft->framed.high;
  for (int c = 0; c < 8 && low.x < high.x; c++) {
    if (!sees(camera, vec3(c & 1 ? high.x : low.x, c & 2 ? high.y : low.y, c & 4 ? high.z : low.z)))
      return false;
  }
  return true;
}

static Camera aim(const Draft* draft, Vec3 target, double azimuth) {
  double elevation = draft->elevation;
  Vec3 back = vec3(cos(elevation) * cos(azimuth), cos(elevation) * sin(azimuth), sin(elevation));
  Vec3 right = vec3(-sin(azimuth), cos(azimuth), 0);
  Camera camera = draft->lens;
  camera.pose = (Affine){{right, cross(right, back), neg(back)},
                         add_scaled(target, back, draft->least_range)};
  while (!sees_whole_scene(&camera, draft))
    camera.pose.offset = lerp(target, camera.pose.offset, kRangeGrowth);
  return camera;
}

bool draft_aim_cameras(Draft* draft) {
  ExampleTruth* truth = &draft->truth;
  Box bounds = draft->framed;
  for (int i = 0; i < truth->object_count; i++) {
    bounds = box_join(bounds, solid_bounds(&truth->objects[i].solid, truth->objects[i].pose));
    truth->objects[i].pixels = 0;
  }
  for (int v = 0; v < truth->view_count; v++) {
    Camera* camera = &draft->cameras[v];
    *camera = aim(draft, box_center(bounds), draft->azimuth + draft->arc * v / truth->view_count);
    Arena mark = *draft->arena;
    const Hit* hits = render_hits(draft->arena, truth, camera);
    for (int i = 0; i < camera->width * camera->height; i++)
      if (hits[i].object != HIT_BACKGROUND) truth->objects[hits[i].object].pixels++;
    arena_rewind(draft->arena, mark);
  }
  for (int i = 0; i < truth->object_count; i++)
    if (truth->objects[i].pixels < MIN_PIXELS) return false;
  return true;
}
