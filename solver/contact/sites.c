#include "solver/contact/sites.h"

#include "core/parallel.h"
#include "geometry/union.h"
#include "solver/tuning.h"

enum { OUTLINE_DIRECTIONS = 8, MAX_SITES = 3 * OUTLINE_DIRECTIONS + 1 };
// Two faces of a hull lie in one plane if the cosine between them is at least this.
static const double kSamePlane = 1 - 1e-8;

typedef struct {
  const Scene* scene;
  const Pair* pair;
  Arena* scratch;
  double reach;
  Sites found;
} Finder;

typedef struct {
  int from, to;  // in the hull
} Edge;

typedef LIST(Edge) Edges;

// How far a point of one side's hull stands back from that hull's foremost vertex.
static double setback(const Pair* pair, int side, Vec3 p) {
  double foremost = pair->is_fixed ? pair->gap : pair->gap / 2;
  return (side ? 1 : -1) * height_above(pair->plane, p) - foremost;
}

static void offer(Finder* f, Site site) {
  site.gap = dot(sub(site.point[1], site.point[0]), f->pair->plane.normal);
  if (site.gap > f->reach || dot(site.normal, f->pair->plane.normal) < cos(kSiteSlope)) return;
  for (int side = 0; side < 2; side++) {
    const Body* body = &f->scene->bodies[f->pair->body[side]];
    if (union_contains(body->hulls, body->hull_count, f->pair->hull[side], site.point[side],
                       f->scene->units.clearance))
      return;
  }
  if (site.gap > kDepthSlack * f->scene->units.noise) {
    for (int k = 1; k < 4; k++)
      site.is_exposed |= is_seen_empty(&f->scene->visibility,
                                       lerp(site.point[0], site.point[1], k / 4.0), kDepthSlack);
  }
  if (!site.is_exposed || site.gap < kWidestExposedGap * f->scene->units.noise)
    PUSH(f->scratch, f->found, site);
}

// Anchors a point of the hull's surface that lies in the plane of `face`. A flat side has several
// faces in that plane, and any of them may hold the point.
static Anchor anchor_in_plane(const Hull* hull, int face, Vec3 point) {
  Anchor best = {0};
  double least = INFINITY;
  for (int i = 0; i < hull->face_count; i++) {
    if (i != face && dot(hull->planes[i].normal, hull->planes[face].normal) < kSamePlane) continue;
    const int* v = hull->faces[i].v;
    const Mat3 corners = {hull->vertices[v[0]], hull->vertices[v[1]], hull->vertices[v[2]]};
    const Vec3 weights = triangle_nearest(corners.x, corners.y, corners.z, point);
    const double off = distance2(mat_apply(corners, weights), point);
    if (off >= least) continue;
    least = off;
    best = anchor_on_face(hull, i, weights);
  }
  return best;
}

static void add_vertices(Finder* f, int side) {
  const Pair* pair = f->pair;
  const Hull* own = pair_hull(f->scene, pair, side);
  const Vec3 across = scale(pair->plane.normal, side ? -1 : 1);
  for (int i = 0; i < own->vertex_count; i++) {
    Vec3 p = own->vertices[i];
    if (pair->gap + setback(pair, side, p) > f->reach) continue;
    Span span;
    if (hull_clip_line(own, p, across, &span) && span.leave > 1e-6) continue;  // on the far side
    Site site = {.normal = pair->plane.normal};
    site.anchor[side] = anchor_at(own->sources[i]);
    site.point[side] = p;
    const Hull* other = pair_hull(f->scene, pair, !side);
    if (!hull_clip_line(other, p, across, &span) || span.enter_face < 0) continue;
    site.point[!side] = add_scaled(p, across, span.enter);
    site.anchor[!side] = anchor_in_plane(other, span.enter_face, site.point[!side]);
    site.normal = scale(other->planes[span.enter_face].normal, side ? 1 : -1);
    offer(f, site);
  }
}

// Edges of the faces that look at the other hull, with an end within reach.
static Edges near_edges(Finder* f, int side) {
  const Hull* hull = pair_hull(f->scene, f->pair, side);
  bool* listed = NEW(f->scratch, bool, hull->vertex_count * hull->vertex_count);
  Edges edges = {0};
  for (int face = 0; face < hull->face_count; face++) {
    if ((side ? -1 : 1) * dot(hull->planes[face].normal, f->pair->plane.normal) <= 0) continue;
    for (int k = 0; k < 3; k++) {
      int a = hull->faces[face].v[k], b = hull->faces[face].v[(k + 1) % 3];
      bool* seen = &listed[imin(a, b) * hull->vertex_count + imax(a, b)];
      double nearest = lesser(setback(f->pair, side, hull->vertices[a]),
                              setback(f->pair, side, hull->vertices[b]));
      if (!*seen && f->pair->gap + nearest <= f->reach) PUSH(f->scratch, edges, (Edge){a, b});
      *seen = true;
    }
  }
  return edges;
}

static void add_crossing(Finder* f, const Hull* a, Edge e, const Hull* b, Edge g) {
  const Vec3 n = f->pair->plane.normal, p = a->vertices[e.from], q = b->vertices[g.from];
  Vec3 u = sub(a->vertices[e.to], p), v = sub(b->vertices[g.to], q), normal = cross(u, v);
  double area = dot(normal, n);
  if (fabs(area) < 1e-14) return;
  double s = dot(cross(sub(q, p), v), n) / area, t = dot(cross(sub(q, p), u), n) / area;
  if (s < -1e-6 || s > 1 + 1e-6 || t < -1e-6 || t > 1 + 1e-6) return;
  // Edges that are nearly parallel do not fix a normal of their own.
  bool is_square = square(area) > square(kLeastCrossing) * norm2(u) * norm2(v);
  offer(f, (Site){.anchor = {{{a->sources[e.from], a->sources[e.to]}, {1 - s, s}, 2},
                             {{b->sources[g.from], b->sources[g.to]}, {1 - t, t}, 2}},
                  .point = {add_scaled(p, u, s), add_scaled(q, v, t)},
                  .normal = is_square ? normalize(scale(normal, area)) : n});
}

static void add_crossings(Finder* f) {
  const Hull *a = pair_hull(f->scene, f->pair, 0), *b = pair_hull(f->scene, f->pair, 1);
  Edges first = near_edges(f, 0), second = near_edges(f, 1);
  for (int i = 0; i < first.count; i++)
    for (int j = 0; j < second.count; j++) add_crossing(f, a, first.items[i], b, second.items[j]);
}

// Keeps the site with the least gap, and the outermost sites in several directions, trading
// distance against gap at several rates. Returns how many.
static int keep_outline(const Finder* f, Site kept[MAX_SITES]) {
  static const double kSlopes[3] = {0.02, 0.25, 1.5};
  const Mat3 frame = frame_around(f->pair->plane.normal);
  int count = 0;
  for (int k = 0; k < MAX_SITES && f->found.count; k++) {
    double angle = 2 * M_PI * (k + 0.1) / OUTLINE_DIRECTIONS,
           slope = k == 0 ? 0 : kSlopes[(k - 1) / OUTLINE_DIRECTIONS];
    Vec3 outward = mat_apply(frame, vec3(slope * cos(angle), slope * sin(angle), 0));
    const Site* best = f->found.items;
    for (const Site* site = best; site < f->found.items + f->found.count; site++)
      if (dot(outward, sub(site->point[0], best->point[0])) > site->gap - best->gap) best = site;
    bool is_new = true;
    for (int i = 0; i < count; i++)
      is_new &= distance2(kept[i].point[0], best->point[0]) >
                square(kSiteSpacing * f->scene->units.clearance);
    if (is_new) kept[count++] = *best;
  }
  return count;
}

typedef struct {
  const Scene* scene;
  Pairs pairs;
  const double* reach;
  Site (*sites)[MAX_SITES];
  int* counts;
} Job;

static void find_in_pair(void* context, int index, Arena* scratch) {
  const Job* job = context;
  const Pair* pair = &job->pairs.items[index];
  Finder finder = {job->scene,
                   pair,
                   scratch,
                   greater(job->reach[pair->body[1]], job->reach[pair->body[0]]),
                   {0}};
  if (pair->gap > finder.reach) return;
  add_vertices(&finder, 1);
  if (!pair->is_fixed) {
    add_vertices(&finder, 0);
    add_crossings(&finder);
  }
  job->counts[index] = keep_outline(&finder, job->sites[index]);
}

Sites sites_find(Arena* arena, const Scene* scene, Pairs pairs, const double* reach) {
  Job job = {scene, pairs, reach, arena_alloc_unset(arena, (size_t)pairs.count, sizeof *job.sites),
             NEW(arena, int, pairs.count)};
  parallel_for(scene->options.threads, pairs.count, find_in_pair, &job);
  Sites sites = {0};
  for (int p = 0; p < pairs.count; p++) {
    for (int i = 0; i < job.counts[p]; i++) {
      job.sites[p][i].pair = p;
      PUSH(arena, sites, job.sites[p][i]);
    }
  }
  return sites;
}
