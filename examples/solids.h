// The shapes of the generated objects. Each stands on the plane z = 0 of its own frame.
#ifndef ATREST_EXAMPLES_SOLIDS_H_
#define ATREST_EXAMPLES_SOLIDS_H_

#include "examples/generator.h"

/// The density of a new solid's parts, in kg/m³.
#define SOLID_DENSITY 500.0
/// The thickness of a vessel's floor and wall, in metres.
#define VESSEL_WALL 0.006

/// Centred on the z axis, like the round ones.
Solid solid_box(Arena* arena, Vec3 size);
Solid solid_can(Arena* arena, double radius, double height);
Solid solid_bottle(Arena* arena, double radius, double height);

/// A bowl, a cup or a tray: a floor and a flaring wall, with these outer radii.
Solid solid_vessel(Arena* arena, double foot_radius, double rim_radius, double height);

/// An L whose arms run along x and y from the origin.
Solid solid_bracket(Arena* arena, Vec3 size, double arm_width);

/// A T along x from the origin: hull 0 is the head, and hull 1 the handle.
Solid solid_hammer(Arena* arena, Vec3 head, double handle_length, double handle_width);

/// A copy that is `factor` times as large.
Solid solid_scaled(Arena* arena, Solid solid, double factor);
Hull hull_scaled(Arena* arena, Hull hull, double factor);

MassProperties solid_mass(Arena* scratch, const Solid* solid);

/// The box around a solid under `pose`.
Box solid_bounds(const Solid* solid, Affine pose);

#endif  // ATREST_EXAMPLES_SOLIDS_H_
