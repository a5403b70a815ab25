// A model's text and decoded assets, made into a spec that needs no file. This is also compiled
// against hosts' headers, so it uses nothing else of atrest's.
#ifndef ATREST_SIMULATOR_EMBED_H_
#define ATREST_SIMULATOR_EMBED_H_

#include <mujoco/mujoco.h>

/// A mesh or a texture, in the arrays that MuJoCo takes.
typedef struct {
  const char* path;             ///< by which the text names it
  const float *vertices, *uvs;  ///< `uvs` may be NULL
  const int* corners;           ///< three per triangle
  int vertex_count, corner_count;
  const unsigned char* rgb;
  int width, height;
} DecodedAsset;

typedef struct {
  const char* xml;
  const DecodedAsset* assets;
  int asset_count;
} DecodedScene;

/// The caller deletes the spec. NULL leaves the reason in `refusal`.
mjSpec* embed_scene(const DecodedScene* scene, char* refusal, int refusal_size);

#endif  // ATREST_SIMULATOR_EMBED_H_
