// One draw of a shape's hidden sides: a smooth random field picks each vertex's place in its
// leeway.
#ifndef ATREST_SOLVER_VARIANTS_RESHAPE_H_
#define ATREST_SOLVER_VARIANTS_RESHAPE_H_

#include "core/random.h"
#include "solver/variants/leeway.h"
#include "solver/variants/tuning.h"

/// A function of a place in a body, in the body's radii from its middle.
typedef struct {
  double constant;
  Vec3 waves[FIELD_WAVES];
  double phases[FIELD_WAVES];
} Field;

Field field_draw(Random* random);

/// Shortens the moves of a shape's handles until all may go out at once, and all in. Few draws then
/// need any repair.
void leeway_trim(Arena* scratch, const Shape* shape, Handles* leeway);

/// A contact with scenery that has moved along it.
typedef struct {
  int contact;
  Vec3 move;  ///< in the body's frame
} Slide;

typedef struct {
  Hull* hulls;  ///< as many as before; NULL if none has changed
  LIST(Slide) slides;
} Reshaped;

/// `share`, from 0 to 1, scales all moves, and `slide_share` also those of contacts.
Reshaped reshape(Arena* arena, const Shape* shape, const Handles* leeway, const Field* field,
                 double share, double slide_share);

#endif  // ATREST_SOLVER_VARIANTS_RESHAPE_H_
