#include "geometry/rays.h"

#include <embree4/rtcore.h>

struct RayEngine {
  RTCDevice device;
};

struct RayTarget {
  RTCScene scene;
  Vec3 center;  // Embree works in single precision, so the mesh is moved to the origin
};

static void release_device(void* device) {
  rtcReleaseDevice(device);
}
static void release_scene(void* scene) {
  rtcReleaseScene(scene);
}
static void release_geometry(void* geometry) {
  rtcReleaseGeometry(geometry);
}

RayEngine* ray_engine_create(Arena* arena) {
  RayEngine* engine = NEW(arena, RayEngine, 1);
  // Our own threads run over bodies, and one instruction set gives the same hits on every machine.
  engine->device = rtcNewDevice("threads=1,max_isa=sse2");
  if (!engine->device) out_of_memory();
  arena_defer(arena, release_device, engine->device);
  return engine;
}

RayTarget* ray_target_create(Arena* arena, RayEngine* engine, const Mesh* mesh) {
  RayTarget* target = NEW(arena, RayTarget, 1);
  target->center = box_center(box_around(mesh->vertices, mesh->vertex_count));
  target->scene = rtcNewScene(engine->device);
  if (!target->scene) out_of_memory();
  arena_defer(arena, release_scene, target->scene);
  RTCGeometry geometry = rtcNewGeometry(engine->device, RTC_GEOMETRY_TYPE_TRIANGLE);
  if (!geometry) out_of_memory();
  arena_defer(arena, release_geometry, geometry);

  float (*vertices)[3] =
      rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                              sizeof *vertices, (size_t)mesh->vertex_count);
  Triangle* triangles =
      rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                              sizeof *triangles, (size_t)mesh->triangle_count);
  if (!vertices || !triangles) out_of_memory();
  for (int i = 0; i < mesh->vertex_count; i++) {
    Vec3 p = sub(mesh->vertices[i], target->center);
    for (int k = 0; k < 3; k++) vertices[i][k] = (float)component(p, k);
  }
  for (int i = 0; i < mesh->triangle_count; i++) triangles[i] = mesh->triangles[i];

  rtcCommitGeometry(geometry);
  rtcAttachGeometry(target->scene, geometry);
  rtcSetSceneFlags(target->scene, RTC_SCENE_FLAG_ROBUST);
  rtcSetSceneBuildQuality(target->scene, RTC_BUILD_QUALITY_LOW);
  rtcCommitScene(target->scene);
  if (rtcGetDeviceError(engine->device) != RTC_ERROR_NONE) out_of_memory();
  return target;
}

int ray_first_hit(const RayTarget* target, Vec3 origin, Vec3 direction, double start) {
  Vec3 from = sub(origin, target->center);
  struct RTCRayHit query = {.ray = {.org_x = (float)from.x,
                                    .org_y = (float)from.y,
                                    .org_z = (float)from.z,
                                    .dir_x = (float)direction.x,
                                    .dir_y = (float)direction.y,
                                    .dir_z = (float)direction.z,
                                    .tnear = (float)start,
                                    .tfar = INFINITY,
                                    .mask = ~0U},
                            .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
  rtcIntersect1(target->scene, &query, NULL);
  return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? -1 : (int)query.hit.primID;
}
