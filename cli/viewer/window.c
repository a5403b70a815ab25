#include "window.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// In seconds. A scene that is too slow for real time runs in slow motion, and stays responsive.
static const double kDoubleClick = 0.3, kLongestCatchUp = 0.1, kFrameTime = 1.0 / 60;
static const double kZoomPerNotch = 0.05;

static const char kKeys[] =
    "Space\nRight\nBackspace\nH\nT\nP\nF\nB\nC\nS\nF1\nEsc\n"
    "Drag left, right\nScroll\nDouble click\nCtrl + drag right, left";
static const char kActions[] =
    "run or pause\none step\nreset\nhulls\ntextures\nobserved points\ncontact forces\n"
    "state before physics\nnext camera\nsave a screenshot\nthis help\nquit\n"
    "orbit, pan\nzoom\nselect a body\nmove, turn it";

typedef struct {
  GLFWwindow* window;
  const char* name;
  World* world;
  Picture* picture;
  bool running, hides_help;
  double lag;  // seconds that the simulation is behind the clock
  double x, y, last_click;
  char title[1024];
} Viewer;

static void next_camera(Viewer* viewer) {
  mjvCamera* camera = &viewer->picture->camera;
  camera->fixedcamid = camera->type == mjCAMERA_FIXED ? camera->fixedcamid + 1 : 0;
  camera->type = camera->fixedcamid < viewer->world->model->ncam ? mjCAMERA_FIXED : mjCAMERA_FREE;
}

static void save_screenshot(Viewer* viewer) {
  char path[64];
  int number = 0, width, height;
  do {
    snprintf(path, sizeof path, "screenshot%d.png", ++number);
  } while (access(path, F_OK) == 0);
  glfwGetFramebufferSize(viewer->window, &width, &height);
  if (picture_save(viewer->picture, viewer->world, width, height, path)) puts(path);
  fflush(stdout);
}

static bool* switch_for(Viewer* viewer, int key) {
  Layers* layers = &viewer->picture->layers;
  const struct {
    int key;
    bool* state;
  } switches[] = {{GLFW_KEY_SPACE, &viewer->running}, {GLFW_KEY_F1, &viewer->hides_help},
                  {GLFW_KEY_H, &layers->hulls},       {GLFW_KEY_T, &layers->textures},
                  {GLFW_KEY_P, &layers->points},      {GLFW_KEY_F, &layers->forces},
                  {GLFW_KEY_B, &layers->before}};
  for (size_t i = 0; i < sizeof switches / sizeof *switches; i++)
    if (switches[i].key == key) return switches[i].state;
  return NULL;
}

static void on_key(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
  (void)scancode, (void)modifiers;
  Viewer* viewer = glfwGetWindowUserPointer(window);
  if (key == GLFW_KEY_RIGHT && action != GLFW_RELEASE)
    world_step(viewer->world, &viewer->picture->perturbation);
  if (action != GLFW_PRESS) return;
  bool* state = switch_for(viewer, key);
  if (state) *state = !*state;
  if (key == GLFW_KEY_BACKSPACE) world_reset(viewer->world);
  if (key == GLFW_KEY_C) next_camera(viewer);
  if (key == GLFW_KEY_S) save_screenshot(viewer);
  if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window, true);
}

// The left button selects the body under the cursor, and the right one centres the view there.
static void on_double_click(Viewer* viewer, int button) {
  const World* world = viewer->world;
  Picture* picture = viewer->picture;
  int width, height, geom, flex, skin;
  mjtNum point[3], offset[3];
  glfwGetWindowSize(viewer->window, &width, &height);
  int body = mjv_select(world->model, world->data, &picture->option, (double)width / height,
                        viewer->x / width, 1 - viewer->y / height, &picture->scene, point, &geom,
                        &flex, &skin);
  if (button != GLFW_MOUSE_BUTTON_LEFT) {
    if (body >= 0) mju_copy3(picture->camera.lookat, point);
    return;
  }
  picture->perturbation.select = body > 0 ? body : 0;
  if (body <= 0) return;
  mju_sub3(offset, point, world->data->xpos + 3 * (ptrdiff_t)body);
  mju_mulMatTVec3(picture->perturbation.localpos, world->data->xmat + 9 * (ptrdiff_t)body, offset);
}

static void on_button(GLFWwindow* window, int button, int action, int modifiers) {
  Viewer* viewer = glfwGetWindowUserPointer(window);
  mjvPerturb* perturbation = &viewer->picture->perturbation;
  perturbation->active = 0;
  if (action != GLFW_PRESS) return;
  if ((modifiers & GLFW_MOD_CONTROL) && perturbation->select > 0) {
    mjv_initPerturb(viewer->world->model, viewer->world->data, &viewer->picture->scene,
                    perturbation);
    perturbation->active = button == GLFW_MOUSE_BUTTON_LEFT ? mjPERT_ROTATE : mjPERT_TRANSLATE;
    return;
  }
  double now = glfwGetTime();
  if (now - viewer->last_click < kDoubleClick) on_double_click(viewer, button);
  viewer->last_click = now;
}

static int drag_action(GLFWwindow* window) {
  bool shift = glfwGetKey(window, GLFW_KEY_LEFT_SHIFT) || glfwGetKey(window, GLFW_KEY_RIGHT_SHIFT);
  if (glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_RIGHT))
    return shift ? mjMOUSE_MOVE_H : mjMOUSE_MOVE_V;
  if (glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT))
    return shift ? mjMOUSE_ROTATE_H : mjMOUSE_ROTATE_V;
  return glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_MIDDLE) ? mjMOUSE_ZOOM : mjMOUSE_NONE;
}

static void on_move(GLFWwindow* window, double x, double y) {
  Viewer* viewer = glfwGetWindowUserPointer(window);
  const World* world = viewer->world;
  Picture* picture = viewer->picture;
  int width, height, action = drag_action(window);
  glfwGetWindowSize(window, &width, &height);
  double right = (x - viewer->x) / height, down = (y - viewer->y) / height;
  viewer->x = x;
  viewer->y = y;
  if (action == mjMOUSE_NONE) return;
  if (!picture->perturbation.active) {
    mjv_moveCamera(world->model, action, right, down, &picture->camera);
    return;
  }
  mjv_movePerturb(world->model, world->data, action, right, down, &picture->scene,
                  &picture->perturbation);
  if (viewer->running) return;
  mjv_applyPerturbPose(world->model, world->data, &picture->perturbation, true);
  mj_forward(world->model, world->data);
}

static void on_scroll(GLFWwindow* window, double x, double y) {
  (void)x;
  Viewer* viewer = glfwGetWindowUserPointer(window);
  mjv_moveCamera(viewer->world->model, mjMOUSE_ZOOM, 0, kZoomPerNotch * y,
                 &viewer->picture->camera);
}

static void advance(Viewer* viewer, double elapsed) {
  double deadline = glfwGetTime() + fmax(kFrameTime, fmin(elapsed / 2, kLongestCatchUp));
  viewer->lag = viewer->running ? fmin(viewer->lag + elapsed, kLongestCatchUp) : 0;
  while (viewer->lag > 0 && glfwGetTime() < deadline) {
    world_step(viewer->world, &viewer->picture->perturbation);
    viewer->lag -= viewer->world->model->opt.timestep;
  }
}

static void describe(const Viewer* viewer, char* status, size_t size) {
  Layers layers = viewer->picture->layers;
  int body = viewer->picture->perturbation.select;
  const char* selected = body > 0 ? mj_id2name(viewer->world->model, mjOBJ_BODY, body) : NULL;
  const char* points = viewer->world->result ? ", points" : ", no points without a manifest";
  snprintf(status, size, "%s at %.2f s%s%s%s%s%s%s%s", viewer->running ? "running" : "paused",
           viewer->world->data->time, layers.hulls ? ", hulls" : "",
           layers.textures ? "" : ", no textures", layers.points ? points : "",
           layers.forces ? ", forces" : "", layers.before ? ", before" : "",
           selected ? ", selected " : "", selected ? selected : "");
}

static void draw(Viewer* viewer) {
  char status[512], title[sizeof viewer->title];
  mjrRect viewport = {0};
  const mjrContext* context = &viewer->picture->context;
  glfwGetFramebufferSize(viewer->window, &viewport.width, &viewport.height);
  picture_draw(viewer->picture, viewer->world, viewport);
  describe(viewer, status, sizeof status);
  mjr_overlay(mjFONT_NORMAL, mjGRID_BOTTOMLEFT, viewport, status, NULL, context);
  if (!viewer->hides_help)
    mjr_overlay(mjFONT_NORMAL, mjGRID_TOPLEFT, viewport, kKeys, kActions, context);
  glfwSwapBuffers(viewer->window);

  snprintf(title, sizeof title, "atrest: %s: %s", viewer->name, status);
  if (strcmp(title, viewer->title) != 0) glfwSetWindowTitle(viewer->window, title);
  memcpy(viewer->title, title, sizeof title);
}

void window_run(GLFWwindow* window, const char* name, World* world, Picture* picture) {
  Viewer viewer = {window, name, world, picture, .last_click = -INFINITY};
  glfwSetWindowUserPointer(window, &viewer);
  glfwSetKeyCallback(window, on_key);
  glfwSetMouseButtonCallback(window, on_button);
  glfwSetCursorPosCallback(window, on_move);
  glfwSetScrollCallback(window, on_scroll);
  glfwSwapInterval(1);
  glfwShowWindow(window);
  glfwGetCursorPos(window, &viewer.x, &viewer.y);
  for (double last = glfwGetTime(); !glfwWindowShouldClose(window);) {
    double now = glfwGetTime();
    advance(&viewer, now - last);
    last = now;
    draw(&viewer);
    viewer.last_click += glfwGetTime() - now;  // drawing time does not count between clicks
    if (viewer.running) {
      glfwWaitEventsTimeout(fmax(0, now + kFrameTime - glfwGetTime()));
    } else {
      glfwWaitEvents();
      last = glfwGetTime();
    }
  }
}
