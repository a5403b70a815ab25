#include "mjcf_export/feet.h"

#include "core/groups.h"
#include "core/parallel.h"
#include "geometry/distance.h"

// Lengths are in clearances. The clearance is 0.12 mm for things on a table.

// A foot's base, inside its host: wide and shallow, so that things slide over it.
static const double kBaseRadius = 25, kBaseDepth = 25.0 / 3;
// A pointed foot needs a landing this wide, and level within this many radians, or it may slip off
// an edge.
static const double kLandingRadius = 25.0 / 12, kLandingSlope = 0.06;
// A round primitive has no edge, and its surface turns by up to this from the faces of its hull.
static const double kRoundLandingSlope = 0.2;
// To find such a landing, a foot may move this far from its contact, or twice that.
static const double kNudge = 5;
// Without one, it gets a flat tip of this radius; halved where it would be in another hull's way.
static const double kTipRadius = 25.0 / 6;
// A flat tip has arrived at its target once the gap is below this.
static const double kArrived = 1.0 / 12000;
// A foot is in no other hull's way if it reaches into it by no more than this multiple of the
// press.
static const double kHarmless = 2;

// The tip of a light body's foot is a ball of at most this radius, which is halved until the ball
// stands out of its host no farther than a foot may.
static const double kBallRadius = 16;
// Around a contact, a round primitive is taken as a patch with points this far apart.
static const double kPatchStep = 5;

enum { BASE_CORNERS = 4, NUDGES = 8, TIP_SIZES = 4, BALL_SIZES = 4, PATCH_STEPS = 4 };

// A hull or a foot. All geometry in this file is in the model's frame, until a foot is finished.
typedef struct {
  int body;
  Hull hull;
} Solid;

// What a new foot must keep out of.
typedef struct {
  Arena* arena;
  const Estimate* estimate;
  double press;        // m
  LIST(Solid) solids;  // the hulls of the bodies around, then the feet so far
  int* first;          // per body, its first solid
} Obstacles;

// One side of a contact: the host is the hull that gets the foot, and the target the one it lands
// on.
typedef struct {
  int body, hull;
  const Hull *host, *target;
  Hull ground;     // the target, or the patch of its true surface if it is round
  double tallest;  // m; how far a foot may stand out of the host
  bool takes_ball;
  Vec3 point;               // on the host
  Mat3 frame;               // z points at the target
  double clearance, press;  // m
} FootSite;

// The offset to one of `steps` points on a circle about the contact normal, `radius` clearances
// wide.
static Vec3 around(const FootSite* site, double radius, int step, int steps) {
  double angle = 2 * M_PI * (step + 0.3) / steps;
  return mat_apply(site->frame, scale(vec3(cos(angle), sin(angle), 0), radius * site->clearance));
}

static Vec3 nearest_in(const Hull* hull, Vec3 p) {
  Separation apart = convex_separation(convex_of(hull), (Convex){&p, 1, {0, 0, 0}}, INFINITY);
  return apart.distance > 0 ? apart.point[0] : p;
}

static const Hull* hull_at(const Obstacles* obstacles, const Contact* contact, int side) {
  return &obstacles->solids.items[obstacles->first[contact->body[side]] + contact->hull[side]].hull;
}

static bool is_round(const Hull* hull) {
  return hull->primitive && hull->primitive->kind != PRIMITIVE_BOX;
}

// The hull of a round primitive lies outside it, so a foot must reach on to the surface itself.
static void land_on_true_surface(Arena* arena, FootSite* site, Vec3 on_target) {
  enum { SIDE = 2 * PATCH_STEPS + 1, COUNT = SIDE * SIDE };
  const Primitive* round = site->target->primitive;
  Vec3 points[COUNT + 1] = {[COUNT] = round->frame.offset}, normal;
  for (int i = 0; i < COUNT; i++) {
    const int x = i % SIDE - PATCH_STEPS, y = i / SIDE - PATCH_STEPS;
    const Vec3 p =
        add_scaled(on_target, mat_apply(site->frame, vec3(x, y, 0)), kPatchStep * site->clearance);
    const double height = primitive_height(round, p, &normal);
    points[i] = add_scaled(p, normal, -height);
  }
  Hull patch;
  if (!hull_build(arena, points, COUNT + 1, &patch)) return;
  site->ground = patch;
  site->tallest += primitive_height(round, on_target, NULL);
}

static FootSite site_of(const Obstacles* obstacles, const Contact* contact, int side) {
  const double clearance = obstacles->estimate->clearance;
  FootSite site = {.body = contact->body[side],
                   .hull = contact->hull[side],
                   .host = hull_at(obstacles, contact, side),
                   .target = hull_at(obstacles, contact, !side),
                   .ground = *hull_at(obstacles, contact, !side),
                   .tallest = kTallestFoot * clearance,
                   .takes_ball = obstacles->estimate->bodies[contact->body[side]].is_light,
                   .point = contact->point[side],
                   .frame = frame_around(scale(contact->normal, side ? -1 : 1)),
                   .clearance = clearance,
                   .press = obstacles->press};
  if (is_round(site.target)) land_on_true_surface(obstacles->arena, &site, contact->point[!side]);
  return site;
}

// Where a pointed foot at `p` would land, if that is level ground and within its height. `up` is
// the ground's normal there.
static bool find_landing(const FootSite* site, Vec3 p, Vec3* tip, Vec3* up) {
  const Vec3 normal = site->frame.z;
  Span span;
  for (int k = 0; k <= BASE_CORNERS; k++) {  // the rim, and last the middle
    Vec3 from = add(p, around(site, k < BASE_CORNERS ? kLandingRadius : 0, k, BASE_CORNERS));
    if (!hull_clip_line(&site->ground, from, normal, &span) || span.enter_face < 0) return false;
    *up = site->ground.planes[span.enter_face].normal;
    if (dot(*up, normal) > -cos(is_round(site->target) ? kRoundLandingSlope : kLandingSlope))
      return false;
  }
  *tip = add_scaled(p, normal, span.enter + site->press);
  return distance(*tip, nearest_in(site->host, *tip)) <= site->tallest;
}

// Joins the tip to a base inside the host.
static bool make_foot(Arena* arena, const FootSite* site, const Vec3* tip, int tip_count,
                      Foot* foot) {
  Vec3 corners[2 * BASE_CORNERS + 1], middle = {0}, inside = {0};
  int count = 0;
  *foot = (Foot){.body = site->body, .host = site->hull};
  for (; count < tip_count; count++) {
    corners[count] = tip[count];
    middle = add_scaled(middle, tip[count], 1.0 / tip_count);
  }
  foot->height = distance(middle, nearest_in(site->host, middle));
  for (int i = 0; i < site->host->vertex_count; i++) {
    inside = add_scaled(inside, site->host->vertices[i], 1.0 / site->host->vertex_count);
  }
  Vec3 base = add_scaled(middle, site->frame.z, -foot->height - kBaseDepth * site->clearance);
  for (int k = 0; k < BASE_CORNERS; k++)
    corners[count++] =
        nearest_in(site->host, add(base, around(site, kBaseRadius, k, BASE_CORNERS)));
  corners[count++] = lerp(nearest_in(site->host, base), inside,
                          lesser(1, kBaseRadius * site->clearance / distance(base, inside)));
  return hull_build(arena, corners, count, &foot->hull);
}

// MuJoCo collides a ball many times faster than a mesh. The foot's hull is left to be made.
static Foot ball_foot(const FootSite* site, Vec3 tip, Vec3 up) {
  Foot foot = {
      .body = site->body, .host = site->hull, .height = distance(tip, nearest_in(site->host, tip))};
  for (int size = 0; size < BALL_SIZES; size++) {
    const double radius = ldexp(kBallRadius * site->clearance, -size);
    const Vec3 center = add_scaled(tip, up, radius);
    foot.ball = (Primitive){PRIMITIVE_SPHERE, {mat_identity(), center}, {radius, radius, 0}};
    if (hull_height(site->host, center) + radius <= site->tallest) break;
  }
  return foot;
}

static bool pointed_foot(Arena* arena, const FootSite* site, int nudge, Foot* foot) {
  Vec3 tip, up,
      p = add(site->point, around(site, kNudge * ceil((double)nudge / NUDGES), nudge, NUDGES));
  if (!find_landing(site, p, &tip, &up)) return false;
  if (site->takes_ball) *foot = ball_foot(site, tip, up);
  return site->takes_ball || make_foot(arena, site, &tip, 1, foot);
}

// A small flat tip, moved along the normal until it presses on the target's edge or corner.
static bool flat_foot(Arena* arena, const FootSite* site, double radius, Foot* foot) {
  const Vec3 normal = site->frame.z;
  Vec3 tip[3];
  for (int k = 0; k < 3; k++) tip[k] = add(site->point, around(site, 2 * radius, k, 3));
  const double tallest = site->tallest;
  double advance = -tallest;
  for (int i = 0; i < 20; i++) {
    Separation apart = convex_separation((Convex){tip, 3, scale(normal, advance)},
                                         convex_of(&site->ground), INFINITY);
    if (apart.distance < kArrived * site->clearance) break;
    advance += apart.distance / greater(dot(apart.normal, normal), 0.2);
    if (advance > 2 * tallest) return false;
  }
  for (int k = 0; k < 3; k++) tip[k] = add_scaled(tip[k], normal, advance + site->press);
  return make_foot(arena, site, tip, 3, foot);
}

static double depth_in(const Foot* foot, const Hull* other) {
  const Hull* hull = &foot->hull;
  if (foot->ball.kind) {
    const Vec3 center = foot->ball.frame.offset;
    const double radius = foot->ball.half_size.x;
    return box_distance2(other->box, center) > square(radius)
               ? 0
               : radius - distance(center, nearest_in(other, center));
  }
  if (box_gap2(hull->box, other->box) > 0 ||
      convex_separation(convex_of(hull), convex_of(other), 0).distance > 0)
    return 0;
  return -gap_along(convex_of(hull), convex_of(other), overlap_normal(hull, other));
}

// How deep a foot reaches into anything but its target: the next hull of a bowl, or a third body.
static double intrusion(const Obstacles* obstacles, const FootSite* site, const Foot* foot) {
  double deepest = 0;
  for (int i = 0; i < obstacles->solids.count; i++) {
    const Hull* other = &obstacles->solids.items[i].hull;
    if (obstacles->solids.items[i].body != site->body && other != site->target)
      deepest = greater(deepest, depth_in(foot, other));
  }
  return deepest;
}

// Makes the foot for one contact. It tries designs in order, and takes the first that is in
// nothing's way, or else the one that intrudes least. Pointed feet come before flat tips. The upper
// body is tried first as the host, so that the foot stays underneath when that body is set down
// elsewhere.
static bool bridge(const Obstacles* obstacles, const Contact* contact, Foot* best) {
  enum { POINTS = 2 * NUDGES + 1 };
  const bool on_scenery = is_scenery(obstacles->estimate, contact->body[0]);
  const int upper = on_scenery || contact->normal.z >= 0, hosts = on_scenery ? 1 : 2;
  FootSite sites[2];
  for (int i = 0; i < hosts; i++) sites[i] = site_of(obstacles, contact, i ? !upper : upper);
  double least = INFINITY;
  for (int k = 0; k < hosts * (POINTS + TIP_SIZES) && least > kHarmless * obstacles->press; k++) {
    const int flat = k - hosts * POINTS;
    const FootSite* site = &sites[flat < 0 ? k / POINTS : flat % hosts];
    Foot foot;
    if (flat < 0 ? !pointed_foot(obstacles->arena, site, k % POINTS, &foot)
                 : !flat_foot(obstacles->arena, site, ldexp(kTipRadius, -(flat / hosts)), &foot))
      continue;
    const double depth = intrusion(obstacles, site, &foot);
    if (depth >= least) continue;
    least = depth;
    *best = foot;
    best->on_scenery = on_scenery;
  }
  return least < INFINITY &&
         (!best->ball.kind || hull_of_primitive(obstacles->arena, &best->ball, &best->hull));
}

static PrimitiveKind kind_at(const Estimate* estimate, const Contact* contact, int side) {
  const Hull* hull = &estimate->bodies[contact->body[side]].hulls[contact->hull[side]];
  if (hull->primitive) return hull->primitive->kind;
  return is_scenery(estimate, contact->body[side]) && hull_fills_its_box(hull) ? PRIMITIVE_BOX
                                                                               : PRIMITIVE_NONE;
}

// Every MuJoCo finds all points of a contact among boxes, capsules and spheres. On a mesh or a
// cylinder, older ones find one point unless they are told otherwise.
static bool needs_foot(const Estimate* estimate, const Contact* contact) {
  for (int side = 0; side < 2; side++) {
    const EstimatedBody* body = &estimate->bodies[contact->body[side]];
    const PrimitiveKind kind = kind_at(estimate, contact, side);
    if (!(body->is_bare || body->is_static) || kind == PRIMITIVE_NONE || kind == PRIMITIVE_CYLINDER)
      return true;
  }
  return false;
}

// Objects so far apart that their feet cannot meet are in different groups, and get them side by
// side.
typedef struct {
  const Estimate* estimate;
  double press;    // m
  Hull** hulls;    // per body
  int* groups;     // per object, the first of its group
  Arena** arenas;  // per object that is such a first
  Foot* feet;      // per contact; its hull is empty if there is none
} Job;

static void place_hulls(Arena* arena, Job* job) {
  const Estimate* estimate = job->estimate;
  const double gap = 4 * kTallestFoot * estimate->clearance;
  Box* boxes = NEW(arena, Box, estimate->body_count);
  for (int b = 0; b < estimate->body_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    job->hulls[b] = NEW(arena, Hull, body->hull_count);
    boxes[b] = box_empty();
    for (int h = 0; h < body->hull_count; h++) {
      const Box box = (job->hulls[b][h] = hull_transform(arena, &body->hulls[h], body->pose)).box;
      boxes[b] = box_include(box_include(boxes[b], box.low), box.high);
    }
    for (int a = 0; a < b && !is_scenery(estimate, b); a++)
      if (box_gap2(boxes[a], boxes[b]) <= square(gap)) groups_join(job->groups, a, b);
  }
  for (const Contact* at = estimate->contacts; at < estimate->contacts + estimate->contact_count;
       at++)
    if (!is_scenery(estimate, at->body[0])) groups_join(job->groups, at->body[0], at->body[1]);
  for (int b = 0; b < estimate->object_count; b++) job->groups[b] = group_of(job->groups, b);
}

static void bridge_group(void* context, int group, Arena* scratch) {
  const Job* job = context;
  const Estimate* estimate = job->estimate;
  if (job->groups[group] != group) return;
  Obstacles obstacles = {
      scratch, estimate, job->press, {0}, NEW(scratch, int, estimate->body_count)};
  for (int b = group; b < estimate->body_count; b++) {
    if (!is_scenery(estimate, b) && job->groups[b] != group) continue;
    obstacles.first[b] = obstacles.solids.count;
    for (int h = 0; h < estimate->bodies[b].hull_count; h++)
      PUSH(scratch, obstacles.solids, (Solid){b, job->hulls[b][h]});
  }
  for (int i = 0; i < estimate->contact_count; i++) {
    const Contact* contact = &estimate->contacts[i];
    Foot foot = {0};
    if (job->groups[contact->body[1]] != group || !needs_foot(estimate, contact) ||
        !bridge(&obstacles, contact, &foot))
      continue;
    PUSH(scratch, obstacles.solids, (Solid){foot.body, foot.hull});
    foot.hull = hull_transform(job->arenas[group], &foot.hull,
                               affine_inverse(estimate->bodies[foot.body].pose));
    job->feet[i] = foot;
  }
}

Feet feet_build(Arena* arena, const Estimate* estimate, double press, int threads) {
  Arena* scratch = arena_child(arena);
  Job job = {estimate,
             press * estimate->clearance,
             NEW(scratch, Hull*, estimate->body_count),
             groups_create(scratch, estimate->object_count),
             NEW(scratch, Arena*, estimate->object_count),
             NEW(scratch, Foot, estimate->contact_count)};
  place_hulls(scratch, &job);
  for (int b = 0; b < estimate->object_count; b++)
    if (job.groups[b] == b) job.arenas[b] = arena_child(arena);
  parallel_for(threads, estimate->object_count, bridge_group, &job);
  Feet feet = {0};
  for (int i = 0; i < estimate->contact_count; i++)
    if (job.feet[i].hull.vertex_count) PUSH(arena, feet, job.feet[i]);
  arena_release(scratch);
  return feet;
}
