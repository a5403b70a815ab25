#include "harness/snapshot.h"

// How far along `way` a ray from `eye` meets the brick; INFINITY if it does not.
static double reach_brick(Vec3 eye, Vec3 way) {
  Vec3 low = vec3(-kSnapshotBrick.x / 2, -kSnapshotBrick.y / 2, 0), high = add(low, kSnapshotBrick);
  double enter = 0, leave = INFINITY;
  for (int k = 0; k < 3; k++) {
    double a = (component(low, k) - component(eye, k)) / component(way, k);
    double b = (component(high, k) - component(eye, k)) / component(way, k);
    enter = fmax(enter, fmin(a, b));
    leave = fmin(leave, fmax(a, b));
  }
  return enter < leave ? enter : INFINITY;
}

Snapshot snapshot_take(Arena* arena) {
  enum { WIDTH = 200, HEIGHT = 150 };
  Vec3 eye = {0.25, -0.3, 0.35}, forward = normalize(neg(eye));
  Vec3 right = normalize(cross(forward, vec3(0, 0, 1)));
  Camera camera = {.width = WIDTH, .height = HEIGHT, .fx = 400, .fy = 400, .cx = 99.5, .cy = 74.5};
  camera.pose = (Affine){{right, cross(forward, right), forward}, eye};
  Snapshot shot = {camera, NEW(arena, float, WIDTH* HEIGHT), NEW(arena, uint16_t, WIDTH* HEIGHT),
                   NEW(arena, Vec3, WIDTH * HEIGHT)};
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    int row = i / WIDTH;
    Vec3 ray = {(i % WIDTH - camera.cx) / camera.fx, (row - camera.cy) / camera.fy, 1};
    Vec3 way = mat_apply(camera.pose.linear, ray);
    double brick = reach_brick(eye, way), table = -eye.z / way.z;
    shot.mask[i] = brick < table;
    shot.depth[i] = (float)fmin(brick, table);
    shot.points[i] = scale(ray, shot.depth[i]);
  }
  return shot;
}
