// atrest view
#include <stdio.h>
#include <stdlib.h>

#include "core/path.h"
#include "flags.h"
#include "terminal.h"
#include "window.h"

static const char kIntro[] =
    "usage: atrest view FILE [options]\n"
    "\n"
    "Shows a model (MJCF, URDF or MJB), or fits and shows a manifest or a labelled cloud.\n"
    "The window lists its keys and mouse controls.\n";

static const char kOutro[] = "Exit code: 0 done; 2 bad input or usage, or no display.\n";

// Pixels on a side: within what any OpenGL in use can draw off the screen.
enum { LARGEST_SIDE = 8192 };

typedef struct {
  const char *path, *screenshot, *camera;
  Layers layers;
  double seconds;
  int width, height;
} View;

static void add_flags(Command* command, View* view) {
  Layers* layers = &view->layers;
  // clang-format off
  command_add(command, (Flag[]){
      {"screenshot", "FILE.png", "save one frame, and open no window", .text = &view->screenshot},
      {"seconds", "S", "simulate this long first", .number = &view->seconds},
      {"camera", "NAME", "look through one of the model's, such as view0", .text = &view->camera},
      {"width", "PIXELS", "of the window or the frame", .count = &view->width},
      {"height", "PIXELS", "of the window or the frame", .count = &view->height},
      {"hulls", "", "show the collision shapes", .on = &layers->hulls},
      {"no-texture", "", "show textures", .off = &layers->textures},
      {"points", "", "show the observed points of a manifest or a cloud", .on = &layers->points},
      {"forces", "", "show the contact forces", .on = &layers->forces},
      {"before", "", "show the state before physics", .on = &layers->before},
      {.name = ""}});
  // clang-format on
}

// Left alone, MuJoCo writes a log file into the current folder.
static void on_mujoco_message(const mjLogMessage* message) {
  if (message->level != mjLOG_ERROR && message->level != mjLOG_WARNING) return;
  fprintf(stderr, "atrest: MuJoCo: %s\n", message->subject);
  if (message->level == mjLOG_ERROR) _Exit(EXIT_NOT_DONE);
}

static GLFWwindow* open_window(const View* view) {
  GLFWwindow* window = NULL;
  const char* problem = "there is no display to open";
#ifdef GLFW_PLATFORM_X11
  // Looking for Wayland where there is none prints an error.
  if (!getenv("WAYLAND_DISPLAY")) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit()) {
    problem = "the display has no OpenGL";
    glfwWindowHint(GLFW_VISIBLE, false);
    glfwWindowHint(GLFW_SAMPLES, 4);
    window = glfwCreateWindow(view->width, view->height, "atrest", NULL, NULL);
  }
  if (window) {
    glfwMakeContextCurrent(window);
    return window;
  }
  const char* cause = NULL;
  glfwGetError(&cause);
  fprintf(stderr,
          "atrest: %s (%s); run it under xvfb-run with --screenshot, or open the report.html "
          "that fit and validate write\n",
          problem, cause ? cause : "no cause given");
  return NULL;
}

static int show(const Command* command, const View* view, GLFWwindow* window, World* world) {
  int camera = view->camera ? mj_name2id(world->model, mjOBJ_CAMERA, view->camera) : -1;
  if (view->camera && camera < 0)
    return command_refuse(command, "%s has no camera \"%s\"", view->path, view->camera);
  if (view->layers.points && !world->result)
    return command_refuse(command, "%s holds no observed points; view its manifest", view->path);

  Picture picture;
  picture_open(&picture, world, view->layers);
  picture.camera.fixedcamid = camera;
  if (camera >= 0) picture.camera.type = mjCAMERA_FIXED;
  double steps = view->seconds / world->model->opt.timestep;
  for (long long step = 0; (double)step + 0.5 < steps; step++)
    world_step(world, &picture.perturbation);
  bool done = true;
  if (view->screenshot) {
    done = picture_save(&picture, world, view->width, view->height, view->screenshot);
  } else {
    window_run(window, view->path, world, &picture);
  }
  picture_close(&picture);
  return done ? EXIT_DONE : EXIT_NOT_DONE;
}

int main(int argc, char** argv) {
  View view = {.layers = {.textures = true}, .width = 1280, .height = 960};
  Command command = {.name = "view", .intro = kIntro, .outro = kOutro};
  Words operands;
  int code;
  add_flags(&command, &view);
  if (!command_parse(&command, argc, argv, &operands, &code)) return code;
  if (operands.count != 1) return command_refuse(&command, "view takes one model or manifest");
  if (view.width < 1 || view.height < 1 || view.width > LARGEST_SIDE || view.height > LARGEST_SIDE)
    return command_refuse(&command, "--width and --height need 1 to %d pixels", LARGEST_SIDE);
  if (view.seconds < 0) return command_refuse(&command, "--seconds needs a time from 0");
  if (view.screenshot && !path_has_extension(view.screenshot, ".png"))
    return command_refuse(&command, "--screenshot writes PNG, so end its name in .png");
  view.path = operands.items[0];

  mju_setLogHandler(on_mujoco_message);
  GLFWwindow* window = open_window(&view);
  code = EXIT_NOT_DONE;
  if (window) {
    World world;
    AtrestError error;
    bool loaded = world_load(view.path, &world, &error);
    code = loaded ? show(&command, &view, window, &world) : print_error(&error);
    world_free(&world);
  }
  glfwTerminate();
  return code;
}
