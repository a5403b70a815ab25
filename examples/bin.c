#include "examples/bin.h"

#include "examples/pile.h"
#include "geometry/distance.h"

// A plastic tote: the thickness of its floor and walls in metres, and how far the walls lean out.
static const double kFloor = 0.008, kWall = 0.008, kFlareDegrees = 12;
static const Vec3 kPlastic = {0.58, 0.66, 0.74};
// The inside of a bin for up to HEAP objects. Its floor is wider than the longest of them, and its
// area grows with their number, so that the heap stays about two layers deep.
static const Vec3 kInside = {0.31, 0.23, 0.13};
enum { HEAP = 8 };
// From this steeply, the near wall hides little of the floor.
static const double kElevationDegrees = 65;
// The first camera faces a long side, to within this angle.
static const double kAskewDegrees = 15;
// An object that is within this many metres of a wall leans on it.
static const double kTouching = 0.0002;

// The wall whose inner face rises from the floor's edge at y = `out`, after `quarters` turns about
// the z axis. That edge reaches `along` to either side.
static void add_wall(Draft* draft, const char* name, int quarters, double along, double out,
                     double height) {
  double flare = radians(kFlareDegrees), slant = height / cos(flare);
  double foot = (kWall * sin(flare) - kFloor) / cos(flare);  // where it meets the table
  Mat3 turn = rotation_from_vector(vec3(0, 0, quarters * M_PI / 2));
  Affine frame = {mat_mul(turn, rotation_from_vector(vec3(-flare, 0, 0))),
                  mat_apply(turn, vec3(0, out, kFloor))};

  // Each corner reaches as far past the floor's end as it stands out from its edge, so that two
  // walls meet in a mitre.
  Vec3 corners[8];
  for (int c = 0; c < 8; c++) {
    double y = c & 2 ? kWall : 0, z = c & 4 ? slant : foot;
    corners[c] = vec3((c & 1 ? 1 : -1) * (along + y * cos(flare) + z * sin(flare)), y, z);
  }
  Box box = box_around(corners, 8);
  Furniture* wall = draft_furnish(draft, name, box, frame, kPlastic);
  for (int c = 0; c < 8; c++) corners[c] = sub(corners[c], box_center(box));
  hull_build(draft->arena, corners, 8, &wall->hull);
  draft->framed = box_join(draft->framed, box_around_posed(corners, 8, wall->pose));
}

Vec3 bin_add(Draft* draft, Vec3 inside) {
  double x = inside.x / 2, y = inside.y / 2;
  draft->drop_zone = (Box){{-x, -y, 0}, {x, y, kFloor}};
  draft_furnish(draft, "floor", draft->drop_zone, affine_identity(), kPlastic);
  add_wall(draft, "back", 0, x, y, inside.z);
  add_wall(draft, "left", 1, y, x, inside.z);
  add_wall(draft, "front", 2, x, y, inside.z);
  add_wall(draft, "right", 3, y, x, inside.z);
  draft->elevation = radians(kElevationDegrees);
  draft->azimuth = radians(-90 + draft_uniform(draft, -kAskewDegrees, kAskewDegrees));
  double flare = inside.z * tan(radians(kFlareDegrees));
  return vec3(x + flare, y + flare, kFloor + inside.z);
}

void layout_bin(Draft* draft) {
  double growth = sqrt(greater(1, (double)draft->options.objects / HEAP));
  bin_add(draft, vec3(growth * kInside.x, growth * kInside.y, kInside.z));
  layout_pile(draft);
}

static bool touches(Arena* scratch, const TrueObject* object, const Furniture* wall) {
  Hull in_own_frame =
      hull_transform(scratch, &wall->hull, compose(affine_inverse(object->pose), wall->pose));
  for (int h = 0; h < object->solid.hull_count; h++) {
    Convex part = convex_of(&object->solid.hulls[h]);
    if (convex_separation(part, convex_of(&in_own_frame), kTouching).distance < kTouching)
      return true;
  }
  return false;
}

bool bin_settle(Draft* draft, Physics* physics) {
  const ExampleTruth* truth = &draft->truth;
  if (!pile_settle(draft, physics)) return false;
  bool any_leans = false;
  for (int i = 0; i < truth->object_count; i++) {
    const TrueObject* object = &truth->objects[i];
    if (box_distance2(draft->framed, transform(object->pose, object->mass.center)) > 0)
      return false;
    // The first piece is the floor.
    for (int w = 1; w < truth->furniture_count; w++)
      any_leans = any_leans || touches(draft->arena, object, &truth->furniture[w]);
  }
  return any_leans;
}
