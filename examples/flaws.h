// Turns the truth into realistic input, by adding the errors of a depth camera, a segmenter, a
// shape network and a pose estimator.
#ifndef ATREST_EXAMPLES_FLAWS_H_
#define ATREST_EXAMPLES_FLAWS_H_

#include "core/random.h"
#include "examples/render.h"

/// Metres per step of the depth image.
#define DEPTH_UNIT 0.001

/// Depth with noise, holes and flying pixels.
uint16_t* flawed_depth(Arena* arena, Random* random, const Camera* camera, const Hit* hits);

/// Each object's index plus one, bleeding by a pixel onto what lies behind it.
uint16_t* flawed_mask(Arena* arena, Random* random, const Camera* camera, const Hit* hits);

/// The surface, subdivided, stretched, sheared and bent about its middle.
Mesh flawed_mesh(Arena* arena, Random* random, const Mesh* surface);

/// The object's pose, shifted and turned about its middle.
Affine flawed_pose(Random* random, const TrueObject* object);

#endif  // ATREST_EXAMPLES_FLAWS_H_
