#include "mjcf_export/feet.h"

#include "geometry/distance.h"

// MuJoCo misses a contact at exactly zero, so a foot is pressed this deep: about as deep as
// it lies under load. Deeper, and a pile starts wedged, which costs MuJoCo's solver dearly.
static const double kPress = 2e-6;
// A foot's base, inside its host: wide and shallow, so that things slide over it.
static const double kBaseRadius = 3e-3, kBaseDepth = 1e-3;
// A pointed foot needs a landing this wide, and this level, lest it slip off an edge.
static const double kLandingRadius = 0.25e-3, kLandingSlope = 0.06;
// To find such a landing, a foot may move this far from its contact, or twice that.
static const double kNudge = 0.6e-3;
// Without one, it gets a flat tip of this radius; halved where it would be in another hull's way.
static const double kTipRadius = 0.5e-3;
// A foot is in no other hull's way if it reaches no deeper into it than this.
static const double kHarmless = 2 * kPress;
// No foot stands out of its host by more than this.
static const double kTallest = 0.3e-3;

enum { BASE_CORNERS = 4, NUDGES = 8, TIP_SIZES = 4 };

// A hull or a foot, in the model's frame, like all else here until a foot is done.
typedef struct {
  int body;
  Hull hull;
} Solid;

typedef struct {
  Arena* arena;
  const Estimate* estimate;
  LIST(Solid) solids;  // every body's hulls, then the feet so far
  int* first;          // per body, its first solid
} Obstacles;

// A contact as its host sees it.
typedef struct {
  int body, hull;
  const Hull *host, *target;
  Vec3 point;  // on the host
  Mat3 frame;  // z points at the target
} FootSite;

static Vec3 around(Mat3 frame, double radius, int step, int steps) {
  double angle = 2 * M_PI * (step + 0.3) / steps;
  return mat_apply(frame, vec3(radius * cos(angle), radius * sin(angle), 0));
}

static Vec3 nearest_in(const Hull* hull, Vec3 p) {
  Separation apart = convex_separation(convex_of(hull), (Convex){&p, 1, {0, 0, 0}}, INFINITY);
  return apart.distance > 0 ? apart.point[0] : p;
}

static const Hull* hull_at(const Obstacles* obstacles, const Contact* contact, int side) {
  return &obstacles->solids.items[obstacles->first[contact->body[side]] + contact->hull[side]].hull;
}

static FootSite site_of(const Obstacles* obstacles, const Contact* contact, int side) {
  return (FootSite){contact->body[side],
                    contact->hull[side],
                    hull_at(obstacles, contact, side),
                    hull_at(obstacles, contact, !side),
                    contact->point[side],
                    frame_around(scale(contact->normal, side ? -1 : 1))};
}

// Where a pointed foot at `p` would land, if that is level ground and within its height.
static bool find_landing(const FootSite* site, Vec3 p, Vec3* tip) {
  const Vec3 normal = site->frame.z;
  Span span;
  for (int k = 0; k <= BASE_CORNERS; k++) {  // the rim, and last the middle
    Vec3 from = add(p, around(site->frame, k < BASE_CORNERS ? kLandingRadius : 0, k, BASE_CORNERS));
    if (!hull_clip_line(site->target, from, normal, &span) || span.enter_face < 0) return false;
    if (dot(site->target->planes[span.enter_face].normal, normal) > -cos(kLandingSlope))
      return false;
  }
  *tip = add_scaled(p, normal, span.enter + kPress);
  return distance(*tip, nearest_in(site->host, *tip)) <= kTallest;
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
  Vec3 base = add_scaled(middle, site->frame.z, -foot->height - kBaseDepth);
  for (int k = 0; k < BASE_CORNERS; k++)
    corners[count++] =
        nearest_in(site->host, add(base, around(site->frame, kBaseRadius, k, BASE_CORNERS)));
  corners[count++] =
      lerp(nearest_in(site->host, base), inside, lesser(1, kBaseRadius / distance(base, inside)));
  return hull_build(arena, corners, count, &foot->hull);
}

static bool pointed_foot(Arena* arena, const FootSite* site, int nudge, Foot* foot) {
  Vec3 tip, p = add(site->point,
                    around(site->frame, kNudge * ceil((double)nudge / NUDGES), nudge, NUDGES));
  return find_landing(site, p, &tip) && make_foot(arena, site, &tip, 1, foot);
}

// A small flat tip, moved along the normal until it presses on the target's edge or corner.
static bool flat_foot(Arena* arena, const FootSite* site, double radius, Foot* foot) {
  const Vec3 normal = site->frame.z;
  Vec3 tip[3];
  for (int k = 0; k < 3; k++) tip[k] = add(site->point, around(site->frame, 2 * radius, k, 3));
  double advance = -kTallest;
  for (int i = 0; i < 20; i++) {
    Separation apart = convex_separation((Convex){tip, 3, scale(normal, advance)},
                                         convex_of(site->target), INFINITY);
    if (apart.distance < 1e-8) break;
    advance += apart.distance / greater(dot(apart.normal, normal), 0.2);
    if (advance > 2 * kTallest) return false;
  }
  for (int k = 0; k < 3; k++) tip[k] = add_scaled(tip[k], normal, advance + kPress);
  return make_foot(arena, site, tip, 3, foot);
}

// How deep a foot reaches into anything but its target: the next hull of a bowl, or a third body.
static double intrusion(const Obstacles* obstacles, const FootSite* site, const Hull* foot) {
  double deepest = 0;
  for (int i = 0; i < obstacles->solids.count; i++) {
    const Hull* other = &obstacles->solids.items[i].hull;
    if (obstacles->solids.items[i].body == site->body || other == site->target ||
        box_gap2(foot->box, other->box) > 0 ||
        convex_separation(convex_of(foot), convex_of(other), 0).distance > 0)
      continue;
    deepest = greater(deepest,
                      -gap_along(convex_of(foot), convex_of(other), overlap_normal(foot, other)));
  }
  return deepest;
}

// Takes the first design that is in nothing's way, or else the one that is least so. Points come
// before flat tips, and the upper body first, where a foot stays underneath when that is set down.
static bool bridge(const Obstacles* obstacles, const Contact* contact, Foot* best) {
  enum { POINTS = 2 * NUDGES + 1 };
  const bool on_support = is_scenery(obstacles->estimate, contact->body[0]);
  const int upper = on_support || contact->normal.z >= 0, hosts = on_support ? 1 : 2;
  FootSite sites[2];
  for (int i = 0; i < hosts; i++) sites[i] = site_of(obstacles, contact, i ? !upper : upper);
  double least = INFINITY;
  for (int k = 0; k < hosts * (POINTS + TIP_SIZES) && least > kHarmless; k++) {
    const int flat = k - hosts * POINTS;
    const FootSite* site = &sites[flat < 0 ? k / POINTS : flat % hosts];
    Foot foot;
    if (flat < 0 ? !pointed_foot(obstacles->arena, site, k % POINTS, &foot)
                 : !flat_foot(obstacles->arena, site, ldexp(kTipRadius, -(flat / hosts)), &foot))
      continue;
    const double depth = intrusion(obstacles, site, &foot.hull);
    if (depth >= least) continue;
    least = depth;
    *best = foot;
    best->on_support = on_support;
  }
  return least < INFINITY;
}

Feet feet_build(Arena* arena, const Estimate* estimate) {
  Arena* scratch = arena_child(arena);
  Obstacles obstacles = {scratch, estimate, {0}, NEW(scratch, int, estimate->body_count)};
  for (int b = 0; b < estimate->body_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    obstacles.first[b] = obstacles.solids.count;
    for (int h = 0; h < body->hull_count; h++)
      PUSH(scratch, obstacles.solids,
           (Solid){b, hull_transform(scratch, &body->hulls[h], body->pose)});
  }
  Feet feet = {0};
  for (int i = 0; i < estimate->contact_count; i++) {
    Foot foot = {0};
    if (!bridge(&obstacles, &estimate->contacts[i], &foot)) continue;
    PUSH(scratch, obstacles.solids, (Solid){foot.body, foot.hull});
    foot.hull = hull_transform(arena, &foot.hull, affine_inverse(estimate->bodies[foot.body].pose));
    PUSH(arena, feet, foot);
  }
  arena_release(scratch);
  return feet;
}
