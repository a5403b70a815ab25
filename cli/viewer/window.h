// The viewer's window: its keys, its mouse and its loop.
#ifndef ATREST_CLI_VIEWER_WINDOW_H_
#define ATREST_CLI_VIEWER_WINDOW_H_

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "picture.h"

/// Shows the world, paused, until the window is closed. `name` goes into the title.
void window_run(GLFWwindow* window, const char* name, World* world, Picture* picture);

#endif  // ATREST_CLI_VIEWER_WINDOW_H_
