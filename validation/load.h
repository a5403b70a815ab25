// Reading the model under test.
#ifndef ATREST_VALIDATION_LOAD_H_
#define ATREST_VALIDATION_LOAD_H_

#include "simulator/simulator.h"

typedef struct {
  const mjModel* model;
  Warnings warnings;  ///< from MuJoCo's compiler and from decoders
} Loaded;

/// An MJB file by its extension, and otherwise MJCF or URDF. The error does not repeat the path.
bool load_file(Arena* arena, const char* path, Loaded* loaded, Error* error);

typedef struct {
  const char *path, *data;
  int size;
} ModelAsset;

/// MJCF in memory. Its assets are looked up among `assets`, and then from `folder`, unless that is
/// NULL.
typedef struct {
  const char *xml, *folder;
  LIST(ModelAsset) assets;
} ModelText;

bool load_text(Arena* arena, const ModelText* text, Loaded* loaded, Error* error);

#endif  // ATREST_VALIDATION_LOAD_H_
