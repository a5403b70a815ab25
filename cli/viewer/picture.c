#include "picture.h"

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"

// Room in the scene for contact arrows and MuJoCo's other decorations.
enum { SPARE_GEOMS = 20000 };
// Half the side of the cube that marks an observed point, in metres.
static const mjtNum kPointSize = 0.0006;
static const float kGhostColor[4] = {1, 0.45F, 0.1F, 0.4F},
                   kForceColor[4] = {0.8F, 0.05F, 0.05F, 1};
// Shows the contacts inside a pile.
static const float kOpacityUnderForces = 0.35F;
// Of the colours of collision shapes. The scenery's are dull and dark, so that the bodies stand
// out.
static const float kBodySaturation = 0.7F, kScenerySaturation = 0.3F, kSceneryShade = 0.5F;
// The camera stands this many radii of the free bodies away from them, and looks down on them.
static const double kViewDistance = 2.6, kViewElevation = -30;
// If scenery hides them from there, it tries these elevations, on each of so many sides.
static const double kOtherElevations[] = {-45, -15, -60, -75, -89};
enum { SIDES = 8 };
// The arrow of a mean body's weight, its width, and a contact's disc, in radii of the free bodies.
static const double kArrowLength = 0.4, kArrowWidth = 0.008, kDiscWidth = 0.02;

typedef struct {
  mjtNum center[3], radius;  // 0 if no geom can move
  mjtNum mean_weight;
} Crowd;

static Crowd measure_moving_bodies(const mjModel* model, const mjData* data) {
  Crowd crowd = {0};
  mjtNum low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
  int count = 0;
  for (int body = 0; body < model->nbody; body++) {
    if (model->body_weldid[body] == 0) continue;
    count++;
    crowd.mean_weight += model->body_mass[body] * mju_norm3(model->opt.gravity);
    for (int i = 0; i < model->body_geomnum[body]; i++) {
      int geom = model->body_geomadr[body] + i;
      for (int k = 0; k < 3; k++) {
        low[k] = fmin(low[k], data->geom_xpos[3 * geom + k] - model->geom_rbound[geom]);
        high[k] = fmax(high[k], data->geom_xpos[3 * geom + k] + model->geom_rbound[geom]);
      }
    }
  }
  if (low[0] > high[0]) return (Crowd){0};
  for (int k = 0; k < 3; k++) {
    crowd.center[k] = (low[k] + high[k]) / 2;
    crowd.radius = fmax(crowd.radius, (high[k] - low[k]) / 2);
  }
  crowd.mean_weight /= count;
  return crowd;
}

// MuJoCo's default sizes of arrows and discs suit a humanoid, and would hide small objects.
static void scale_decorations(mjModel* model, Crowd crowd) {
  if (crowd.radius == 0 || crowd.mean_weight == 0) return;
  double unit = crowd.radius / model->stat.meansize;
  model->vis.map.force =
      (float)(kArrowLength * crowd.radius * model->stat.meanmass / crowd.mean_weight);
  memcpy(model->vis.rgba.contactforce, kForceColor, sizeof kForceColor);
  model->vis.scale.forcewidth = (float)(kArrowWidth * unit);
  model->vis.scale.contactwidth = (float)(kDiscWidth * unit);
  model->vis.scale.contactheight = (float)(kDiscWidth * unit / 4);
}

// How many of the moving bodies have no shown, static geom between their centre and the camera.
static int count_in_sight(const World* world, const mjvCamera* camera) {
  const mjModel* model = world->model;
  const mjtByte shown[mjNGROUP] = {1, 1, 1};
  const double azimuth = camera->azimuth * mjPI / 180, elevation = camera->elevation * mjPI / 180;
  const mjtNum forward[3] = {cos(elevation) * cos(azimuth), cos(elevation) * sin(azimuth),
                             sin(elevation)};
  mjtNum eye[3], ray[3];
  mju_addScl3(eye, camera->lookat, forward, -camera->distance);
  int count = 0;
  for (int body = 0; body < model->nbody; body++) {
    if (model->body_weldid[body] == 0) continue;
    mju_sub3(ray, world->data->xipos + 3 * (ptrdiff_t)body, eye);
    int geom = -1;
    const mjtNum share = mj_ray(model, world->data, eye, ray, shown, true, -1, &geom, NULL);
    count += geom < 0 || share > 1 || model->body_weldid[model->geom_bodyid[geom]] != 0;
  }
  return count;
}

// Turns the camera about its target to where it sees most bodies. Of equal places, the first wins.
static void look_past_scenery(const World* world, mjvCamera* camera) {
  const int others = sizeof kOtherElevations / sizeof *kOtherElevations;
  int moving = 0, most = count_in_sight(world, camera);
  for (int body = 0; body < world->model->nbody; body++)
    moving += world->model->body_weldid[body] != 0;
  const mjvCamera first = *camera;
  for (int i = 1; i < SIDES * (others + 1) && most < moving; i++) {
    const int side = i / (others + 1), level = i % (others + 1);
    const int steps = side % 2 ? (side + 1) / 2 : -side / 2;  // right and left in turn
    mjvCamera tried = first;
    tried.azimuth += steps * 360.0 / SIDES;
    if (level > 0) tried.elevation = kOtherElevations[level - 1];
    const int count = count_in_sight(world, &tried);
    if (count <= most) continue;
    most = count;
    *camera = tried;
  }
}

// Gives the mouse the camera, and aims it at the free bodies.
static void frame_bodies(Picture* picture, const World* world) {
  mjv_defaultFreeCamera(world->model, &picture->camera);
  Crowd crowd = measure_moving_bodies(world->model, world->data);
  if (crowd.radius == 0) return;
  mju_copy3(picture->camera.lookat, crowd.center);
  picture->camera.distance = kViewDistance * crowd.radius;
  picture->camera.elevation = kViewElevation;
  // From the side that was observed, if there is one.
  int seen = mj_name2id(world->model, mjOBJ_CAMERA, "view0");
  if (seen >= 0) {
    const mjtNum* eye = world->data->cam_xpos + 3 * (ptrdiff_t)seen;
    picture->camera.azimuth =
        atan2(crowd.center[1] - eye[1], crowd.center[0] - eye[0]) * 180 / mjPI;
  }
  look_past_scenery(world, &picture->camera);
}

void picture_open(Picture* picture, World* world, Layers layers) {
  picture->layers = layers;
  scale_decorations(world->model, measure_moving_bodies(world->model, world->data));
  frame_bodies(picture, world);
  mjv_defaultOption(&picture->option);
  mjv_defaultPerturb(&picture->perturbation);
  int geoms = SPARE_GEOMS + 2 * (int)world->model->ngeom;
  for (int i = 0; i < atrest_result_object_count(world->result); i++)
    geoms += atrest_result_object(world->result, i)->point_count;
  mjv_defaultScene(&picture->scene);
  mjv_makeScene(world->model, &picture->scene, geoms);
  mjr_defaultContext(&picture->context);
  mjr_makeContext(world->model, &picture->context, mjFONTSCALE_100);
}

void picture_close(Picture* picture) {
  mjr_freeContext(&picture->context);
  mjv_freeScene(&picture->scene);
}

// Hues a golden angle apart, so that neighbours differ.
static void pick_color(int index, float saturation, float rgba[4]) {
  const double golden_angle = 2.39996, brightness = 0.7;  // the lights add up to more than 1
  for (int k = 0; k < 3; k++)
    rgba[k] = (float)(brightness *
                      (1 - saturation * (1 - cos(golden_angle * index + 2 * mjPI * k / 3)) / 2));
  rgba[3] = 1;
}

static void paint(mjvGeom* geom, const float rgba[4]) {
  memcpy(geom->rgba, rgba, sizeof geom->rgba);
  geom->matid = -1;
}

static bool collides(const mjModel* model, int geom) {
  return model->geom_contype[geom] || model->geom_conaffinity[geom];
}

// Restyles the model's geoms from `first` on, and drops those that the layers hide.
static void restyle(Picture* picture, const mjModel* model, int first, bool as_ghosts) {
  mjvScene* scene = &picture->scene;
  int kept = first;
  for (int i = first; i < scene->ngeom; i++) {
    mjvGeom geom = scene->geoms[i];
    bool is_shape = geom.objtype == mjOBJ_GEOM && geom.category != mjCAT_DECOR;
    if (as_ghosts && !is_shape) continue;
    if (is_shape && picture->layers.hulls && !collides(model, geom.objid)) continue;
    if (as_ghosts) {
      paint(&geom, kGhostColor);
      geom.objtype = mjOBJ_UNKNOWN;
    } else if (is_shape && geom.type != mjGEOM_PLANE) {
      const bool is_scenery = model->geom_bodyid[geom.objid] == 0;
      float color[4];
      pick_color(geom.objid, is_scenery ? kScenerySaturation : kBodySaturation, color);
      for (int k = 0; k < 3 && is_scenery; k++) color[k] *= kSceneryShade;
      if (picture->layers.hulls) paint(&geom, color);
      if (picture->layers.forces && !is_scenery) geom.rgba[3] *= kOpacityUnderForces;
    }
    geom.segid = kept;
    scene->geoms[kept++] = geom;
  }
  scene->ngeom = kept;
}

static void add_points(mjvScene* scene, const AtrestResult* result) {
  const mjtNum size[3] = {kPointSize, kPointSize, kPointSize};
  for (int i = 0; i < atrest_result_object_count(result); i++) {
    const AtrestObject* object = atrest_result_object(result, i);
    float color[4];
    pick_color(i, 1, color);
    for (int p = 0; p < object->point_count && scene->ngeom < scene->maxgeom; p++) {
      mjtNum position[3];
      mju_f2n(position, object->points + 3 * (ptrdiff_t)p, 3);
      mjvGeom* geom = &scene->geoms[scene->ngeom++];
      mjv_initGeom(geom, mjGEOM_BOX, size, position, NULL, color);
      geom->category = mjCAT_DECOR;  // casts no shadow
    }
  }
}

void picture_draw(Picture* picture, const World* world, mjrRect viewport) {
  const int usual_groups = 3;  // MuJoCo shows these by default
  Layers layers = picture->layers;
  mjvOption* option = &picture->option;
  for (int group = usual_groups; group < mjNGROUP; group++) option->geomgroup[group] = layers.hulls;
  option->flags[mjVIS_CONVEXHULL] = layers.hulls;
  option->flags[mjVIS_TEXTURE] = layers.textures;
  option->flags[mjVIS_CONTACTFORCE] = option->flags[mjVIS_CONTACTPOINT] = layers.forces;
  option->flags[mjVIS_PERTFORCE] = true;
  mjv_updateScene(world->model, world->data, option, &picture->perturbation, &picture->camera,
                  mjCAT_ALL, &picture->scene);
  restyle(picture, world->model, 0, false);
  if (layers.before) {
    int first = picture->scene.ngeom;
    mjv_addGeoms(world->model, world->before, option, &picture->perturbation, mjCAT_DYNAMIC,
                 &picture->scene);
    restyle(picture, world->model, first, true);
  }
  if (layers.points) add_points(&picture->scene, world->result);
  mjr_render(viewport, &picture->scene, &picture->context);
}

// OpenGL's rows run from the bottom up.
static bool write_png(const unsigned char* pixels, int width, int height, const char* path) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)width,
                     .height = (png_uint_32)height,
                     .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  void* bytes = mju_malloc(size);
  Error error;
  bool written = png_image_write_to_memory(&image, bytes, &size, false, pixels, -3 * width, NULL)
                     ? file_replace(path, bytes, size, &error)
                     : FAIL(&error, ERROR_OUTPUT, "%s: cannot write: %s", path, image.message);
  mju_free(bytes);
  if (!written) fprintf(stderr, "atrest: %s\n", error.message);
  return written;
}

bool picture_save(Picture* picture, const World* world, int width, int height, const char* path) {
  unsigned char* pixels = mju_malloc((size_t)3 * (size_t)width * (size_t)height);
  mjrRect viewport = {0, 0, width, height};
  mjr_resizeOffscreen(width, height, &picture->context);
  mjr_setBuffer(mjFB_OFFSCREEN, &picture->context);
  picture_draw(picture, world, viewport);
  mjr_readPixels(pixels, NULL, viewport, &picture->context);
  mjr_setBuffer(mjFB_WINDOW, &picture->context);
  bool written = write_png(pixels, width, height, path);
  mju_free(pixels);
  return written;
}
