// The numbers here are the scenes' dimensions, in metres and degrees.
#include "examples/layouts.h"

#include "examples/bin.h"
#include "examples/solids.h"

// Each dimension varies at random by up to this share.
static const double kVariety = 0.08;
// kg/m³ of a heavy part: that of aluminium.
static const double kHeavy = 2700;

// The colours of furniture.
static const Vec3 kOak = {0.62, 0.45, 0.3}, kBirch = {0.88, 0.8, 0.62},
                  kPlaster = {0.85, 0.87, 0.9};

static double about(Draft* draft, double length) {
  return length * draft_uniform(draft, 1 - kVariety, 1 + kVariety);
}

static Vec3 size_about(Draft* draft, double x, double y, double z) {
  return draft_vector(draft, scale(vec3(x, y, z), 1 - kVariety),
                      scale(vec3(x, y, z), 1 + kVariety));
}

static Affine at(double x, double y, double z) {
  return (Affine){mat_identity(), {x, y, z}};
}

static Affine turned(Affine pose, Vec3 axis, double degrees) {
  return compose(pose, (Affine){rotation_from_vector(scale(axis, radians(degrees))), {0, 0, 0}});
}

// Turned about the vertical by up to `degrees` either way.
static Affine random_yaw(Draft* draft, Affine pose, double degrees) {
  return turned(pose, vec3(0, 0, 1), draft_uniform(draft, -degrees, degrees));
}

// The camera stands within `spread` of this bearing from the x axis.
static void look_from(Draft* draft, double degrees, double spread) {
  draft->azimuth = radians(degrees + draft_uniform(draft, -spread, spread));
}

static void add_box(Draft* draft, const char* label, Vec3 size, Affine pose) {
  draft_add(draft, label, solid_box(draft->arena, size), pose);
}

static void add_can(Draft* draft, double radius, double height, Affine pose) {
  Vec3 size = size_about(draft, radius, radius, height);
  draft_add(draft, "can", solid_can(draft->arena, size.x, size.z), random_yaw(draft, pose, 180));
}

static void add_vessel(Draft* draft, const char* label, Vec3 foot_rim_height, Affine pose) {
  Vec3 size = scale(foot_rim_height, about(draft, 1));
  draft_add(draft, label, solid_vessel(draft->arena, size.x, size.y, size.z),
            random_yaw(draft, pose, 180));
}

// A plank from a floor at the height `floor` to a box's top edge, which runs along the y axis of
// the frame `edge`, with the box on the side of -x.
static void add_leaning_plank(Draft* draft, Vec3 size, Affine edge, double floor) {
  double degrees = draft_uniform(draft, 46, 55), height = edge.offset.z - floor;
  Affine foot = compose(edge, at(height / tan(radians(degrees)), 0, -height));
  add_box(draft, "plank", size,
          compose(turned(foot, vec3(0, 1, 0), degrees), at(-size.x / 2, 0, 0)));
}

void layout_tower(Draft* draft) {
  double x = 0, z = 0, step = 0.1 / draft->options.objects;
  for (int i = 0; i < draft->options.objects; i++) {
    double taper = 1 - 0.25 * i / draft->options.objects;
    Vec3 size = draft_vector(draft, vec3(0.1 * taper, 0.065 * taper, 0.022),
                             vec3(0.14 * taper, 0.09 * taper, 0.046));
    add_box(draft, "box", size,
            random_yaw(draft, at(x, draft_uniform(draft, -0.006, 0.006), z), 35));
    x += draft_uniform(draft, 0.2, 1) * lesser(step, 0.025);
    z += size.z;
  }
}

void layout_lean(Draft* draft) {
  Vec3 box = size_about(draft, 0.12, 0.22, 0.12);
  add_box(draft, "box", box, at(0, 0, 0));
  Affine edges[] = {at(box.x / 2, -0.055, box.z), at(box.x / 2, 0.055, box.z),
                    turned(at(-box.x / 2, 0, box.z), vec3(0, 0, 1), 180)};
  for (int i = 0; i < 3; i++)
    add_leaning_plank(draft, size_about(draft, 0.195, 0.07, 0.015), edges[i], 0);
  add_can(draft, 0.028, 0.08, at(0, 0.07, box.z));
  look_from(draft, 78, 15);
}

void layout_nest(Draft* draft) {
  Vec3 bowl =
      draft_vector(draft, vec3(-0.05, -0.015, VESSEL_WALL), vec3(-0.04, 0.015, VESSEL_WALL));
  Vec3 cup = add(bowl, draft_vector(draft, vec3(-0.006, -0.006, VESSEL_WALL),
                                    vec3(0.006, 0.006, VESSEL_WALL)));
  add_vessel(draft, "tray", vec3(0.15, 0.17, 0.025), at(0, 0, 0));
  add_vessel(draft, "bowl", vec3(0.05, 0.09, 0.055), at(bowl.x, bowl.y, bowl.z));
  add_vessel(draft, "cup", vec3(0.028, 0.036, 0.085), at(cup.x, cup.y, cup.z));

  // The stick starts nearly upright, and falls against the rim.
  Affine floor = random_yaw(draft, at(cup.x, cup.y, cup.z + VESSEL_WALL), 180);
  add_box(draft, "stick", size_about(draft, 0.014, 0.014, 0.15),
          turned(compose(floor, at(-0.008, 0, 0.002)), vec3(0, 1, 0), 15));
  add_can(draft, 0.03, 0.07, at(0.09, draft_uniform(draft, -0.02, 0.02), VESSEL_WALL));
}

void layout_table(Draft* draft) {
  Vec3 crate = size_about(draft, 0.11, 0.15, 0.085), book = size_about(draft, 0.085, 0.11, 0.026);
  add_box(draft, "crate", crate, at(0.04, 0.04, 0));
  add_box(draft, "book", book, random_yaw(draft, at(0.005, 0.055, crate.z), 15));
  add_can(draft, 0.027, 0.065, at(0.015, 0.06, crate.z + book.z));
  add_leaning_plank(draft, size_about(draft, 0.15, 0.06, 0.014),
                    at(0.04 + crate.x / 2, 0.02, crate.z), 0);
  add_vessel(draft, "bowl", vec3(0.048, 0.085, 0.05), at(-0.1, -0.085, 0));
  add_box(draft, "block", size_about(draft, 0.042, 0.042, 0.06),
          random_yaw(draft, at(-0.1, -0.085, VESSEL_WALL), 180));
  Vec3 bottle = size_about(draft, 0.03, 0.03, 0.15);
  draft_add(draft, "bottle", solid_bottle(draft->arena, bottle.x, bottle.z), at(-0.13, 0.08, 0));
  look_from(draft, -70, 8);
}

// A box whose top has an edge at x = 0, with open space beyond. Returns its height.
static double add_ledge(Draft* draft) {
  Vec3 size = size_about(draft, 0.15, 0.13, 0.09);
  add_box(draft, "box", size, at(-size.x / 2, 0, 0));
  look_from(draft, -70, 10);
  return size.z;
}

void layout_overhang(Draft* draft) {
  double height = add_ledge(draft);
  Solid hammer = solid_hammer(draft->arena, size_about(draft, 0.05, 0.08, 0.03), 0.17, 0.03);
  double even_center = solid_mass(draft->arena, &hammer).center.x;
  hammer.densities[0] = kHeavy;
  draft_add(draft, "hammer", hammer, at(about(draft, 0.016) - even_center, 0, height));
}

// The plank's density is stated, or a lighter plank would explain the scene as well.
void layout_counterweight(Draft* draft) {
  double height = add_ledge(draft), past = about(draft, 0.03);
  Vec3 plank = size_about(draft, 0.26, 0.065, 0.015);
  draft_add(draft, "plank", solid_box(draft->arena, plank), at(past, 0, height))->states_density =
      true;

  // As dense as the plank, the block would have this share of the plank's moment about the edge.
  double share = 0.5, arm = plank.x / 2 - past - 0.025;
  double side = cbrt(share * plank.x * plank.y * plank.z * past / arm);
  Solid block = solid_box(draft->arena, vec3(side, side, side));
  block.densities[0] = kHeavy;
  draft_add(draft, "block", block, random_yaw(draft, at(-arm, 0, height + plank.z), 10));
}

void layout_floating(Draft* draft) {
  add_box(draft, "box", size_about(draft, 0.1, 0.08, 0.05), random_yaw(draft, at(-0.13, 0, 0), 30));
  Vec3 size = size_about(draft, 0.07, 0.06, 0.05);
  add_box(draft, "floater", size, random_yaw(draft, at(0.08, 0, about(draft, 0.14)), 180));
  look_from(draft, -90, 15);
}

// A friction of 0.2 holds a box on a slope of 11° at most, and this one has about 30°.
void layout_slope(Draft* draft) {
  add_box(draft, "box", size_about(draft, 0.11, 0.09, 0.05), random_yaw(draft, at(0, 0, 0), 180));
  draft->truth.friction = 0.2;
  draft->slope = radians(about(draft, 30));
}

// ---- With furniture

// For a scene that is open only towards -y: the cameras fan out about a bearing near that.
static void look_from_front(Draft* draft, double degrees, double elevation_degrees) {
  int views = draft->options.views;
  look_from(draft, degrees, 8);
  draft->arc = radians(60);
  draft->azimuth -= draft->arc * (views - 1) / (2 * views);
  draft->elevation = radians(elevation_degrees);
}

static void furnish(Draft* draft, const char* name, Vec3 low, Vec3 high, Vec3 color) {
  draft_furnish(draft, name, (Box){low, high}, affine_identity(), color);
}

// A book that leans on a wall. The wall meets the floor along the y axis of the frame `corner`, and
// stands on the side of -x.
static void add_leaning_book(Draft* draft, Vec3 size, Affine corner) {
  double degrees = draft_uniform(draft, 64, 72);
  Affine foot = compose(corner, at(size.x * cos(radians(degrees)), 0, 0));
  add_box(draft, "book", size,
          compose(turned(foot, vec3(0, 1, 0), degrees), at(-size.x / 2, 0, 0)));
}

// The objects of layout_table, with the same names, since the example programs use them.
void layout_demo(Draft* draft) {
  Vec3 rim = bin_add(draft, vec3(0.37, 0.27, 0.1));
  double floor = draft->drop_zone.high.z;
  Vec3 crate = size_about(draft, 0.11, 0.12, 0.06), book = size_about(draft, 0.08, 0.1, 0.024);
  add_box(draft, "crate", crate, random_yaw(draft, at(0.1, 0.055, floor), 8));
  add_box(draft, "book", book, random_yaw(draft, at(0.075, 0.06, floor + crate.z), 20));
  add_can(draft, 0.027, 0.065, at(0.08, 0.06, floor + crate.z + book.z));
  add_leaning_plank(draft, size_about(draft, 0.17, 0.06, 0.014), at(-rim.x, 0.08, rim.z), floor);
  add_vessel(draft, "bowl", vec3(0.043, 0.075, 0.045), at(-0.065, -0.03, floor));
  add_box(draft, "block", size_about(draft, 0.038, 0.038, 0.055),
          random_yaw(draft, at(-0.065, -0.03, floor + VESSEL_WALL), 180));

  // The bottle lies on one of its 16 sides.
  Vec3 bottle = size_about(draft, 0.027, 0.027, 0.13);
  Affine lying = turned(random_yaw(draft, at(0.03, -0.06, floor + bottle.x), 8), vec3(0, 1, 0), 90);
  draft_add(draft, "bottle", solid_bottle(draft->arena, bottle.x, bottle.z),
            turned(lying, vec3(0, 0, 1), 180.0 / 16));
  draft->elevation = radians(55);
}

void layout_shelf(Draft* draft) {
  double x = about(draft, 0.24), y = about(draft, 0.12), board = 0.018;
  double lower = 0.05, upper = lower + about(draft, 0.22), top = upper + 0.19;
  furnish(draft, "lower", vec3(-x, -y, lower - board), vec3(x, y, lower), kBirch);
  furnish(draft, "upper", vec3(-x, -y, upper - board), vec3(x, y, upper), kBirch);
  furnish(draft, "back", vec3(-x, y, 0), vec3(x, y + board, top), kOak);
  furnish(draft, "left", vec3(-x - board, -y, 0), vec3(-x, y + board, top), kOak);
  furnish(draft, "right", vec3(x, -y, 0), vec3(x + board, y + board, top), kOak);
  draft->framed = (Box){{-x - board, -y, lower - board}, {x + board, y, top}};

  add_leaning_book(draft, size_about(draft, 0.16, 0.12, 0.025), at(-x, -0.04, lower));
  add_box(draft, "box", size_about(draft, 0.1, 0.08, 0.07),
          random_yaw(draft, at(0, -0.04, lower), 30));
  add_can(draft, 0.032, 0.1, at(0.14, -0.055, lower));
  Vec3 crate = size_about(draft, 0.14, 0.11, 0.06), bottle = size_about(draft, 0.03, 0.03, 0.15);
  add_box(draft, "crate", crate, random_yaw(draft, at(-0.11, -0.02, upper), 20));
  add_box(draft, "block", size_about(draft, 0.06, 0.06, 0.05),
          random_yaw(draft, at(-0.1, -0.02, upper + crate.z), 45));
  draft_add(draft, "bottle", solid_bottle(draft->arena, bottle.x, bottle.z), at(0.03, 0.03, upper));
  add_vessel(draft, "bowl", vec3(0.035, 0.06, 0.045), at(0.135, -0.04, upper));
  look_from_front(draft, -84, 28);
}

// A box on the table, and a cube of 60 mm on a piece of furniture, at (x, y).
static void add_box_and_raised_cube(Draft* draft, const char* name, Box under, double x, double y) {
  furnish(draft, name, under.low, under.high, kOak);
  add_box(draft, "box", size_about(draft, 0.08, 0.06, 0.05), random_yaw(draft, at(0, 0, 0), 15));
  add_box(draft, "cube", vec3(0.06, 0.06, 0.06), random_yaw(draft, at(x, y, under.high.z), 15));
}

void layout_step(Draft* draft) {
  add_box_and_raised_cube(draft, "step", (Box){{-0.25, 0.14, 0}, {0.25, 0.34, 0.1}}, 0, 0.22);
  look_from_front(draft, -80, 45);
}

void layout_board(Draft* draft) {
  add_box_and_raised_cube(draft, "board", (Box){{0.08, -0.3, 0}, {0.6, 0.4, 0.03}}, 0.15, 0);
  look_from_front(draft, -110, 45);
}

// Its face is the plane at `y`, and it fills the upper part of every picture.
static void add_wall(Draft* draft, double y) {
  furnish(draft, "wall", vec3(-2, y, 0), vec3(2, y + 0.1, 1.5), kPlaster);
}

void layout_wall(Draft* draft) {
  add_wall(draft, 0.1);
  add_leaning_book(draft, size_about(draft, 0.22, 0.155, 0.02),
                   turned(at(-0.05, 0.1, 0), vec3(0, 0, 1), -90));
  add_box(draft, "box", size_about(draft, 0.08, 0.06, 0.05),
          random_yaw(draft, at(0.14, -0.03, 0), 30));
  look_from_front(draft, -65, 33);
}

void layout_poster(Draft* draft) {
  double wall = 0.375, thickness = 0.002;
  add_wall(draft, wall);
  add_box(draft, "box", size_about(draft, 0.08, 0.06, 0.05), random_yaw(draft, at(0, 0, 0), 15));
  add_can(draft, 0.03, 0.1, at(0.12, 0.05, 0));
  add_box(draft, "poster", vec3(0.1, thickness, 0.1), at(0, wall - thickness / 2, 0.15));
  look_from_front(draft, -85, 28);
}
