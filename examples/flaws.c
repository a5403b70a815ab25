#include "examples/flaws.h"
#include "geometry/random.h"

// A structured-light camera: the standard deviation of its noise in metres, and the share of single
// pixels without a reading. It also leaves a few round holes, of up to HOLE_RADIUS pixels.
static const double kNoise = 0.001, kDropoutShare = 0.02;
enum { HOLES = 25, HOLE_RADIUS = 5 };
// Neighbouring pixels whose depths differ by kEdgeStep metres lie across an edge. There, a share of
// the pixels are "flying pixels", whose depth is somewhere between the two surfaces.
static const double kEdgeStep = 0.015, kFlyingShare = 0.25;
// Share of the pixels just outside an object that its mask takes.
static const double kBleedShare = 0.33;

// A prior's longest edge in metres, short enough for it to bend smoothly.
static const double kLongestEdge = 0.03;
static const double kMinStretch = 0.04, kMaxStretch = 0.06, kShear = 0.02;
// The height of the bend's wave in metres, and its length as a share of the mesh's diagonal.
static const double kMinBend = 0.001, kMaxBend = 0.003, kBendLength = 1.0;
// A pose's usual error, and the share by which that varies.
static const double kShift = 0.008, kTurnDegrees = 5, kPoseSpread = 0.3;

static bool happens(Random* random, double share) {
  return random_uniform(random, 0, 1) < share;
}

// ---- Images

// Of a pixel's four neighbours, the one nearest to the camera; the pixel itself if none is nearer.
static Hit nearest_neighbour(const Camera* camera, const Hit* hits, int u, int v) {
  static const int kSteps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  Hit nearest = hits[v * camera->width + u];
  for (int i = 0; i < 4; i++) {
    int x = u + kSteps[i][0], y = v + kSteps[i][1];
    if (x < 0 || y < 0 || x >= camera->width || y >= camera->height) continue;
    if (hits[y * camera->width + x].depth < nearest.depth) nearest = hits[y * camera->width + x];
  }
  return nearest;
}

static void punch_hole(Random* random, const Camera* camera, uint16_t* depth) {
  int u = random_below(random, camera->width), v = random_below(random, camera->height);
  int radius = 1 + random_below(random, HOLE_RADIUS);
  for (int y = imax(0, v - radius); y <= imin(camera->height - 1, v + radius); y++) {
    for (int x = imax(0, u - radius); x <= imin(camera->width - 1, u + radius); x++)
      if (square(x - u) + square(y - v) <= square(radius)) depth[y * camera->width + x] = 0;
  }
}

uint16_t* flawed_depth(Arena* arena, Random* random, const Camera* camera, const Hit* hits) {
  uint16_t* image = NEW(arena, uint16_t, camera->width * camera->height);
  for (int v = 0, i = 0; v < camera->height; v++) {
    for (int u = 0; u < camera->width; u++, i++) {
      if (happens(random, kDropoutShare)) continue;
      double depth = hits[i].depth, step = depth - nearest_neighbour(camera, hits, u, v).depth;
      if (step > kEdgeStep && happens(random, kFlyingShare))
        depth -= random_uniform(random, 0, step);
      image[i] = (uint16_t)lround((depth + kNoise * random_normal(random)) / DEPTH_UNIT);
    }
  }
  for (int i = 0; i < HOLES; i++) punch_hole(random, camera, image);
  return image;
}

uint16_t* flawed_mask(Arena* arena, Random* random, const Camera* camera, const Hit* hits) {
  uint16_t* image = NEW(arena, uint16_t, camera->width * camera->height);
  for (int v = 0, i = 0; v < camera->height; v++) {
    for (int u = 0; u < camera->width; u++, i++) {
      int own = hits[i].object, front = nearest_neighbour(camera, hits, u, v).object;
      bool bleeds = front != own && front != HIT_BACKGROUND && happens(random, kBleedShare);
      image[i] = (uint16_t)((bleeds ? front : own) + 1);
    }
  }
  return image;
}

// ---- Priors

static double longest_edge(const Mesh* mesh) {
  double longest = 0;
  for (int t = 0; t < mesh->triangle_count; t++) {
    const int* v = mesh->triangles[t].v;
    for (int i = 0; i < 3; i++)
      longest = greater(longest, distance(mesh->vertices[v[i]], mesh->vertices[v[(i + 1) % 3]]));
  }
  return longest;
}

// The midpoints that were already added, as one linked list per edge's lower end; 0 ends a list.
typedef struct {
  int *first, *next, *upper_end;
} Midpoints;

static int midpoint(Mesh* mesh, Midpoints known, int a, int b) {
  int lower = imin(a, b), upper = imax(a, b);
  for (int m = known.first[lower]; m; m = known.next[m])
    if (known.upper_end[m] == upper) return m;
  int added = mesh->vertex_count++;
  mesh->vertices[added] = lerp(mesh->vertices[a], mesh->vertices[b], 0.5);
  known.upper_end[added] = upper;
  known.next[added] = known.first[lower];
  known.first[lower] = added;
  return added;
}

// Each triangle becomes four, and a closed mesh stays closed.
static Mesh subdivide(Arena* arena, const Mesh* mesh) {
  int room = mesh->vertex_count + 3 * mesh->triangle_count;
  Mesh fine = {NEW(arena, Vec3, room), mesh->vertex_count,
               NEW(arena, Triangle, 4 * mesh->triangle_count), 0};
  Midpoints known = {NEW(arena, int, room), NEW(arena, int, room), NEW(arena, int, room)};
  for (int i = 0; i < mesh->vertex_count; i++) fine.vertices[i] = mesh->vertices[i];
  for (int t = 0; t < mesh->triangle_count; t++) {
    const int* v = mesh->triangles[t].v;
    Triangle inner;
    for (int i = 0; i < 3; i++) inner.v[i] = midpoint(&fine, known, v[i], v[(i + 1) % 3]);
    fine.triangles[fine.triangle_count++] = inner;
    for (int i = 0; i < 3; i++) {
      fine.triangles[fine.triangle_count++] = (Triangle){{v[i], inner.v[i], inner.v[(i + 2) % 3]}};
    }
  }
  return fine;
}

// One column of a random strain matrix: the unit axis, stretched or shrunk, and sheared.
static Vec3 strained_axis(Random* random, int axis) {
  double stretch = random_uniform(random, kMinStretch, kMaxStretch);
  Vec3 image = scale(unit_axis(axis), happens(random, 0.5) ? 1 + stretch : 1 - stretch);
  return add_scaled(image, normalize(reject(random_direction(random), unit_axis(axis))), kShear);
}

// Maps each vertex p, taken from the mesh's centre, to  S p + b sin(k·p + phase),  with a random
// strain S, wave vector k, and bend b across k.
Mesh flawed_mesh(Arena* arena, Random* random, const Mesh* surface) {
  Mesh mesh = subdivide(arena, surface);
  while (longest_edge(&mesh) > kLongestEdge) mesh = subdivide(arena, &mesh);
  Box box = box_around(mesh.vertices, mesh.vertex_count);
  Mat3 strain;
  strain.x = strained_axis(random, 0);
  strain.y = strained_axis(random, 1);
  strain.z = strained_axis(random, 2);
  Vec3 wave = scale(random_direction(random), 2 * M_PI / (kBendLength * box_diagonal(box)));
  Vec3 sideways = normalize(reject(random_direction(random), normalize(wave)));
  double bend = random_uniform(random, kMinBend, kMaxBend);
  double phase = random_uniform(random, 0, 2 * M_PI);
  for (int i = 0; i < mesh.vertex_count; i++) {
    Vec3 p = sub(mesh.vertices[i], box_center(box));
    Vec3 bent = add_scaled(mat_apply(strain, p), sideways, bend * sin(dot(wave, p) + phase));
    mesh.vertices[i] = add(box_center(box), bent);
  }
  return mesh;
}

static Vec3 error_vector(Random* random, double usual) {
  double length = usual * random_uniform(random, 1 - kPoseSpread, 1 + kPoseSpread);
  return scale(random_direction(random), length);
}

Affine flawed_pose(Random* random, const TrueObject* object) {
  const Mesh* surface = &object->solid.surface;
  Vec3 middle = box_center(box_around(surface->vertices, surface->vertex_count));
  Mat3 turn = rotation_from_vector(error_vector(random, radians(kTurnDegrees)));
  Vec3 moved = add(middle, error_vector(random, kShift));
  return compose(object->pose, (Affine){turn, sub(moved, mat_apply(turn, middle))});
}
