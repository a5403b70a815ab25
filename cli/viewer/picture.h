// Drawing the world with its layers, into a window or a file. All of it needs an OpenGL context.
#ifndef ATREST_CLI_VIEWER_PICTURE_H_
#define ATREST_CLI_VIEWER_PICTURE_H_

#include "world.h"

typedef struct {
  bool hulls, textures, points, forces, before;
} Layers;

typedef struct {
  Layers layers;
  mjvCamera camera;
  mjvOption option;
  mjvPerturb perturbation;
  mjvScene scene;
  mjrContext context;
} Picture;

/// It scales the model's arrows and discs to suit its free bodies.
void picture_open(Picture* picture, World* world, Layers layers);
void picture_close(Picture* picture);

void picture_draw(Picture* picture, const World* world, mjrRect viewport);

/// Draws off the screen, and writes a PNG file. False after saying why it cannot.
bool picture_save(Picture* picture, const World* world, int width, int height, const char* path);

#endif  // ATREST_CLI_VIEWER_PICTURE_H_
