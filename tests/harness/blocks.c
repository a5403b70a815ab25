#include "harness/blocks.h"

#include "harness/sandbox.h"

enum { MOST_BLOCKS = 16 };
static const double kClearance = 1e-4, kDensity = 500, kFriction = 0.8, kGravity = 9.81;

Blocks* blocks_create(Arena* arena) {
  View* view = NEW(arena, View, 1);
  view->camera = (Camera){
      64, 48, 60, 62, 30, 25, {rotation_from_vector(vec3(2.6, 0.1, 0.2)), {0.1, 0.4, 0.8}}};
  Blocks* blocks = NEW(arena, Blocks, 1);
  *blocks =
      (Blocks){arena,
               {.views = view, .view_count = 1, .objects = NEW(arena, ObservedObject, MOST_BLOCKS)},
               {.world_to_model = affine_identity(),
                .gravity = kGravity,
                .clearance = 0.12e-3,
                .body_count = 1,
                .bodies = NEW(arena, EstimatedBody, MOST_BLOCKS),
                .contacts = NEW(arena, Contact, 4 * MOST_BLOCKS)}};
  const Hull table = box_hull(arena, vec3(1, 0.8, 0.05));
  blocks->estimate.bodies[0] = (EstimatedBody){.name = "support",
                                               .is_static = true,
                                               .friction = kFriction,
                                               .pose = {mat_identity(), {0, 0, -0.025}},
                                               .hulls = COPY(arena, Hull, &table, 1),
                                               .hull_count = 1};
  return blocks;
}

// The first four are at the bottom.
static Vec3 box_corner(Vec3 size, int i) {
  return vec3(size.x * (i & 1 ? 0.5 : -0.5), size.y * (i & 2 ? 0.5 : -0.5),
              size.z * (i & 4 ? 0.5 : -0.5));
}

Hull box_hull(Arena* arena, Vec3 size) {
  return hull_of_box(arena, (Box){scale(size, -0.5), scale(size, 0.5)});
}

int blocks_add(Blocks* blocks, const char* name, Vec3 size, Vec3 center) {
  Estimate* estimate = &blocks->estimate;
  assert_true(estimate->body_count < MOST_BLOCKS);
  const int index = estimate->object_count++;
  // The scenery stays behind the objects.
  for (int b = estimate->body_count++; b > index; b--)
    estimate->bodies[b] = estimate->bodies[b - 1];
  for (int c = 0; c < estimate->contact_count; c++)
    estimate->contacts[c].body[0] += estimate->contacts[c].body[0] >= index;
  blocks->observation.object_count++;
  blocks->observation.objects[index] = (ObservedObject){.name = name, .friction = kFriction};
  Hull hull = box_hull(blocks->arena, size);
  Moments moments = hull_moments(&hull);
  blocks->estimate.bodies[index] =
      (EstimatedBody){.name = name,
                      .friction = kFriction,
                      .pose = {mat_identity(), center},
                      .prior_map = affine_identity(),
                      .hulls = COPY(blocks->arena, Hull, &hull, 1),
                      .densities = COPY(blocks->arena, double, &kDensity, 1),
                      .hull_count = 1,
                      .mass = mass_properties(&moments, &kDensity, 1)};
  return index;
}

int blocks_stack(Blocks* blocks, const char* name, Vec3 size, int below) {
  Estimate* estimate = &blocks->estimate;
  Vec3 center = vec3(0, 0, kClearance + size.z / 2);
  if (below != ON_SUPPORT) {
    const EstimatedBody* carrier = &estimate->bodies[below];
    center = add(center, transform(carrier->pose, vec3(0, 0, carrier->hulls[0].box.high.z)));
  }
  int index = blocks_add(blocks, name, size, center);
  for (int i = 0; i < 4; i++) {
    Vec3 corner = add(center, box_corner(size, i));
    estimate->contacts[estimate->contact_count++] =
        (Contact){.body = {below == ON_SUPPORT ? estimate->object_count : below, index},
                  .point = {sub(corner, vec3(0, 0, kClearance)), corner},
                  .normal = {0, 0, 1},
                  .force = estimate->bodies[index].mass.mass * kGravity / 4};
  }
  return index;
}

static void add_scenery(Blocks* blocks, const char* name, const Hull* hulls, int count,
                        Vec3 place) {
  blocks->estimate.bodies[blocks->estimate.body_count++] =
      (EstimatedBody){.name = name,
                      .is_static = true,
                      .friction = kFriction,
                      .pose = {mat_identity(), place},
                      .hulls = COPY(blocks->arena, Hull, hulls, count),
                      .hull_count = count};
}

Blocks* blocks_plank_on_a_step(Arena* arena) {
  enum { PLANK, TABLE, STEP, WALL };
  const double step_top = 0.03, wall_face = 0.1;
  Blocks* blocks = blocks_create(arena);
  const Hull step = box_hull(arena, vec3(0.2, 0.2, step_top));
  add_scenery(blocks, "step", &step, 1, vec3(0, 0, step_top / 2));
  Hull wall[2] = {hull_of_box(arena, (Box){{0, -0.1, 0}, {0.02, 0.1, 0.3}})};
  const Vec3 wedge[] = {{0.02, -0.1, 0}, {0.02, 0.1, 0},    {0.1, -0.1, 0},
                        {0.1, 0.1, 0},   {0.02, -0.1, 0.2}, {0.02, 0.1, 0.2}};
  assert_true(hull_build(arena, wedge, 6, &wall[1]));
  add_scenery(blocks, "wall <1>", wall, 2, vec3(wall_face, 0, 0));

  // Corners 1 and 3 are then the lowest, and 5 and 7 the nearest to the wall.
  const Vec3 size = {0.01, 0.06, 0.16};
  const Mat3 lean = rotation_from_vector(vec3(0, radians(20), 0));
  const Vec3 center = vec3(wall_face - kClearance - mat_apply(lean, box_corner(size, 5)).x, 0,
                           step_top + kClearance - mat_apply(lean, box_corner(size, 1)).z);
  blocks_add(blocks, "plank", size, center);
  Estimate* estimate = &blocks->estimate;
  estimate->bodies[PLANK].pose.linear = lean;
  for (int i = 1; i < 8; i += 2) {
    const Vec3 corner = transform(estimate->bodies[PLANK].pose, box_corner(size, i));
    const Vec3 normal = i < 4 ? vec3(0, 0, 1) : vec3(-1, 0, 0);
    estimate->contacts[estimate->contact_count++] =
        (Contact){.body = {i < 4 ? STEP : WALL, PLANK},
                  .point = {add_scaled(corner, normal, -kClearance), corner},
                  .normal = normal};
  }
  return blocks;
}

void blocks_scale(Blocks* blocks, double factor) {
  Estimate* estimate = &blocks->estimate;
  estimate->clearance *= factor;
  for (EstimatedBody* body = estimate->bodies; body < estimate->bodies + estimate->body_count;
       body++) {
    body->pose.offset = scale(body->pose.offset, factor);
    for (Hull* hull = body->hulls; hull < body->hulls + body->hull_count; hull++) {
      for (int i = 0; i < hull->vertex_count; i++)
        hull->vertices[i] = scale(hull->vertices[i], factor);
      assert_true(hull_build(blocks->arena, hull->vertices, hull->vertex_count, hull));
    }
    const Moments moments = hull_moments(body->hulls);
    body->mass = mass_properties(&moments, &kDensity, 1);
  }
  for (Contact* contact = estimate->contacts;
       contact < estimate->contacts + estimate->contact_count; contact++) {
    for (int i = 0; i < 2; i++) contact->point[i] = scale(contact->point[i], factor);
  }
}

void blocks_move(Blocks* blocks, Affine motion) {
  Estimate* estimate = &blocks->estimate;
  for (int b = 0; b < estimate->body_count; b++)
    estimate->bodies[b].pose = compose(motion, estimate->bodies[b].pose);
  for (int c = 0; c < estimate->contact_count; c++) {
    Contact* contact = &estimate->contacts[c];
    for (int i = 0; i < 2; i++) contact->point[i] = transform(motion, contact->point[i]);
    contact->normal = mat_apply(motion.linear, contact->normal);
  }
}
