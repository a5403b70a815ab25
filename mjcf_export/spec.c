#include "mjcf_export/spec.h"

#include "mjcf_export/physics.h"
#include "simulator/convert.h"
#include "simulator/simulator.h"

// As in MuJoCo Menagerie.
enum { VISUAL_GROUP = 2, COLLISION_GROUP = 3 };

// Thick enough, in metres, that a dropped object cannot pass through.
static const double kSupportThickness = 0.05;
static const Vec3 kSupportColor = {0.75, 0.72, 0.68};
// Only the ratio of focal length to sensor size matters, so any pixel size, in metres, will do.
static const double kPixelSize = 1e-5;
// Of the light above the support, in metres.
static const double kLightHeight = 2;

typedef struct {
  const mjsDefault *visual, *collision;
} Classes;

static Classes add_classes(mjSpec* spec) {
  const mjsDefault* ours = mjs_addDefault(spec, "atrest", mjs_getSpecDefault(spec));

  mjsDefault* visual = mjs_addDefault(spec, "atrest_visual", ours);
  visual->geom->type = mjGEOM_MESH;
  visual->geom->group = VISUAL_GROUP;
  visual->geom->contype = visual->geom->conaffinity = 0;

  mjsDefault* collision = mjs_addDefault(spec, "atrest_collision", ours);
  collision->geom->type = mjGEOM_MESH;
  collision->geom->group = COLLISION_GROUP;
  physics_set_contact(collision->geom);
  return (Classes){visual, collision};
}

static void set_color(mjsGeom* geom, Vec3 color) {
  for (int i = 0; i < 3; i++) geom->rgba[i] = (float)component(color, i);
}

// A box, since a plane touches a mesh at three points at most. It is its own visual.
static void add_support(mjsBody* world, const SceneParts* scene, Classes classes) {
  const Estimate* estimate = scene->estimate;
  mjsGeom* geom = mjs_addGeom(world, classes.collision);
  mjs_setName(geom->element, "support");
  geom->type = mjGEOM_BOX;
  geom->group = VISUAL_GROUP;
  geom->friction[0] = scene->observation->support_friction;
  set_color(geom, kSupportColor);
  store_vec(geom->size, vec3(estimate->support_half_size[0], estimate->support_half_size[1],
                             kSupportThickness / 2));
  Affine below = {mat_identity(), {0, 0, -kSupportThickness / 2}};
  store_pose(geom->pos, geom->quat, compose(estimate->support_pose, below));
}

static void add_light(mjsBody* world, const Estimate* estimate) {
  mjsLight* light = mjs_addLight(world, NULL);
  mjs_setName(light->element, "overhead");
  light->type = mjLIGHT_DIRECTIONAL;
  store_vec(light->pos, add(estimate->support_pose.offset, vec3(0, 0, kLightHeight)));
}

static void add_camera(mjsBody* world, const char* name, const Camera* seen, Affine to_model) {
  // MuJoCo's cameras look along -z with y up, and count the principal point from the image's
  // middle, leftward and upward.
  const Affine flip = {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {0, 0, 0}};
  const int size[2] = {seen->width, seen->height};
  const double focal[2] = {seen->fx, seen->fy}, principal[2] = {seen->cx, seen->cy};
  mjsCamera* camera = mjs_addCamera(world, NULL);
  mjs_setName(camera->element, name);
  store_pose(camera->pos, camera->quat, compose(to_model, compose(seen->pose, flip)));
  for (int i = 0; i < 2; i++) {
    camera->resolution[i] = size[i];
    camera->sensor_size[i] = (float)(kPixelSize * size[i]);
    camera->focal_pixel[i] = (float)focal[i];
    camera->principal_pixel[i] = (float)((size[i] - 1) / 2.0 - principal[i]);
  }
}

static void add_cameras(Arena* arena, mjSpec* spec, mjsBody* world, const SceneParts* scene) {
  for (int v = 0; v < scene->observation->view_count; v++) {
    const Camera* seen = &scene->observation->views[v].camera;
    add_camera(world, arena_format(arena, "view%d", v), seen, scene->estimate->world_to_model);
    spec->visual.global.offwidth = imax(spec->visual.global.offwidth, seen->width);
    spec->visual.global.offheight = imax(spec->visual.global.offheight, seen->height);
  }
}

// MuJoCo's own eigensolver has an absolute tolerance, which is too coarse for small objects.
static void set_inertial(mjsBody* body, MassProperties mass) {
  Mat3 axes;
  store_vec(body->inertia, symmetric_eigen(mass.inertia, &axes));
  store_pose(body->ipos, body->iquat, (Affine){axes, mass.center});
  body->mass = mass.mass;
  body->explicitinertial = true;
}

static mjsGeom* add_part(mjSpec* spec, mjsBody* body, const Part* part, Classes classes) {
  mjsMesh* mesh = mjs_addMesh(spec, NULL);
  mjs_setName(mesh->element, part->name);
  // No meshdir: it would break an <include> from another folder, and replace the host's.
  mjs_setString(mesh->file, part->asset.path);
  // The visual's facets are not joined, so it has no volume that MuJoCo could rely on.
  if (part->kind == PART_VISUAL) mesh->inertia = mjMESH_INERTIA_SHELL;

  mjsGeom* geom = mjs_addGeom(body, part->kind == PART_VISUAL ? classes.visual : classes.collision);
  mjs_setName(geom->element, part->name);
  mjs_setString(geom->meshname, part->name);
  store_pose(geom->pos, geom->quat, part->frame);
  return geom;
}

static void add_body(mjSpec* spec, mjsBody* world, const SceneParts* scene, int index, Affine pose,
                     Classes classes) {
  const ObservedObject* object = &scene->observation->objects[index];
  const BodyParts* parts = &scene->bodies[index];
  mjsBody* body = mjs_addBody(world, NULL);
  mjs_setName(body->element, object->name);
  store_pose(body->pos, body->quat, pose);
  set_inertial(body, scene->estimate->bodies[index].mass);
  if (!object->is_static) mjs_setName(mjs_addFreeJoint(body)->element, object->name);
  for (int p = 0; p < parts->part_count; p++) {
    mjsGeom* geom = add_part(spec, body, &parts->parts[p], classes);
    if (parts->parts[p].kind == PART_VISUAL) {
      set_color(geom, parts->color);
    } else {
      geom->friction[0] = object->friction;
    }
  }
}

mjSpec* spec_build(Arena* arena, const SceneParts* scene, const Affine* poses) {
  mjSpec* spec = own_spec(arena, mj_makeSpec());
  if (!spec) out_of_memory();
  mjs_setString(spec->modelname, "atrest");
  physics_set_options(spec, scene);
  Classes classes = add_classes(spec);

  mjsBody* world = mjs_findBody(spec, "world");
  add_support(world, scene, classes);
  add_light(world, scene->estimate);
  add_cameras(arena, spec, world, scene);
  for (int b = 0; b < scene->estimate->body_count; b++)
    add_body(spec, world, scene, b, poses[b], classes);
  return spec;
}
