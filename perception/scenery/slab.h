// Slabs: flat pieces of scenery, whose thickness lies behind the face that was seen.
#ifndef ATREST_PERCEPTION_SCENERY_SLAB_H_
#define ATREST_PERCEPTION_SCENERY_SLAB_H_

#include "perception/scenery/face.h"

/// A convex polygon in the plane z = 0 of `frame`, and the prism below it.
typedef struct {
  Affine frame;
  Polygon outline;
  double thickness;
  bool is_endless;  ///< nothing bounds it near the objects; see Scenery.is_slab
  SceneryKind kind;
} Slab;

typedef LIST(Slab) Slabs;

/// The thickest slab under `outline` that stays out of empty space and of the objects. It is a box
/// if the rectangle around the outline is as good.
Slab slab_create(const Survey* survey, const Face* face, Polygon outline);

/// The same under a rectangle.
Slab slab_of_rectangle(const Survey* survey, const Face* face, Rectangle rectangle);

/// Whether nothing limited its thickness.
bool slab_is_thick(const Slab* slab);

/// About the distance from `p` to the nearest slab, and negative inside one.
double slabs_height(Slabs slabs, Vec3 p);

/// Whether the line from `eye` to `p` passes through a slab's face before it gets there.
bool slabs_hide(Slabs slabs, Vec3 eye, Vec3 p);

/// Adds slabs for one of the survey's flats, unless earlier ones cover it already.
void slabs_add_flat(const Survey* survey, int flat, Slabs* slabs);

#endif  // ATREST_PERCEPTION_SCENERY_SLAB_H_
