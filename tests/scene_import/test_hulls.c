// Given hulls against their mesh.
#include "scene_import/checks/hulls.h"
#include "scene_import/mesh_checks.h"

// A bracket without any symmetry: a foot, a wall and a lug.
enum { PARTS = 3 };
static const Box kParts[PARTS] = {{{0, 0, 0}, {0.1, 0.06, 0.012}},
                                  {{0, 0, 0.012}, {0.012, 0.06, 0.07}},
                                  {{0.07, 0, 0.012}, {0.1, 0.02, 0.04}}};

static Hull* parts_of(Sandbox* box, Affine map, double margin) {
  Hull* hulls = NEW(box->arena, Hull, PARTS);
  const Vec3 more = {margin, margin, margin};
  for (int i = 0; i < PARTS; i++) {
    const Hull part =
        hull_of_box(box->arena, (Box){sub(kParts[i].low, more), add(kParts[i].high, more)});
    for (int v = 0; v < part.vertex_count; v++) part.vertices[v] = transform(map, part.vertices[v]);
    assert_true(hull_build(box->arena, part.vertices, part.vertex_count, &hulls[i]));
  }
  return hulls;
}

static Mesh bracket(Sandbox* box, Affine map) {
  return hulls_mesh(box->arena, parts_of(box, map, 0), PARTS);
}

static Affine scaling(double factor) {
  return (Affine){.linear = mat_scale(mat_identity(), factor)};
}

static bool check(Sandbox* box, Mesh mesh, const Hull* hulls, int count) {
  double uncovered;
  return hulls_check(box->arena, &mesh, hulls, count, &uncovered, &box->error);
}

static void honest_hulls_pass(void** state) {
  Sandbox* box = *state;
  static const double kSizes[] = {0.15, 0.4, 1, 10};
  for (size_t i = 0; i < sizeof kSizes / sizeof *kSizes; i++) {
    const Affine map = scaling(kSizes[i]);
    const Mesh mesh = bracket(box, map);
    for (int millimetres = 0; millimetres <= 5; millimetres++)
      assert_succeeds(box,
                      check(box, mesh, parts_of(box, map, 0.001 * millimetres / kSizes[i]), PARTS));
    assert_succeeds(box, check(box, mesh, parts_of(box, map, -0.002), PARTS));
    Hull one = hull_of_box(box->arena, box_around(mesh.vertices, mesh.vertex_count));
    assert_succeeds(box, check(box, mesh, &one, 1));
    assert_true(hull_build(box->arena, mesh.vertices, mesh.vertex_count, &one));
    assert_succeeds(box, check(box, mesh, &one, 1));
  }
}

static void a_ball_may_have_a_hull_of_few_vertices(void** state) {
  Sandbox* box = *state;
  enum { POINTS = 500 };
  Vec3 points[POINTS];
  for (int i = 0; i < POINTS; i++) {
    const double z = (2 * i + 1.0) / POINTS - 1, r = sqrt(1 - z * z);
    points[i] = scale(vec3(r * cos(2.39996 * i), r * sin(2.39996 * i), z), 0.05);
  }
  Hull ball, coarse;
  assert_true(hull_build(box->arena, points, POINTS, &ball));
  for (int vertices = 12; vertices <= 32; vertices++) {
    assert_true(hull_approximate(box->arena, points, POINTS, 0, vertices, &coarse));
    assert_succeeds(box, check(box, hulls_mesh(box->arena, &ball, 1), &coarse, 1));
  }
}

static void the_mix_up_is_named(void** state) {
  static const struct {
    Affine to_mesh;
    const char* words;
  } kCases[] = {
      {{{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, {0, 0, 0}},
       "are turned from y up to z up, so that (x, y, z) becomes (x, -z, y);"},
      {{{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, {0, 0, 0}}, "are turned from z up to y up"},
      {{{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}, {0, 0, 0}},
       "are turned, so that (x, y, z) becomes (z, x, y);"},
      {{{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {0, 0, 0}},
       "are mirrored, so that (x, y, z) becomes (x, y, -z);"},
      {{{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}, {0.1, 0.06, 0}},
       "(-x, -y, z), and then moved by (0.1, 0.06, 0) m"},
      {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0.05, 0.03, 0.035}},
       "are moved by (0.05, 0.03, 0.035) m (a recentred copy)"},
      {{{{0.001, 0, 0}, {0, 0.001, 0}, {0, 0, 0.001}}, {0, 0, 0}},
       "are scaled by 0.001 (another unit);"},
      {{{{0.0254, 0, 0}, {0, 0, 0.0254}, {0, -0.0254, 0}}, {0, 0, 0}},
       "0.0254 (another unit), and then turned from y up"},
      {{{{0.05, 0, 0}, {0, 0.05, 0}, {0, 0, 0.05}}, {0.05, 0.03, 0.035}},
       "(a normalised or resized copy), and then moved"},
  };
  Sandbox* box = *state;
  for (size_t i = 0; i < 2 * sizeof kCases / sizeof *kCases; i++) {
    const Hull* hulls = parts_of(box, affine_inverse(kCases[i / 2].to_mesh), i % 2 ? 0.003 : 0);
    assert_refused(box, check(box, bracket(box, affine_identity()), hulls, PARTS),
                   kCases[i / 2].words);
  }
}

static void write_off(Sandbox* box, const char* path, Mesh mesh) {
  Text text = {.arena = box->arena};
  text_format(&text, "OFF\n%d %d 0\n", mesh.vertex_count, mesh.triangle_count);
  for (const Vec3* p = mesh.vertices; p < mesh.vertices + mesh.vertex_count; p++)
    text_format(&text, "%g %g %g\n", p->x, p->y, p->z);
  for (const Triangle* t = mesh.triangles; t < mesh.triangles + mesh.triangle_count; t++)
    text_format(&text, "3 %d %d %d\n", t->v[0], t->v[1], t->v[2]);
  write_text(with_folders(box, path), text.data);
}

static void a_manifest_hears_of_missing_and_turned_hulls(void** state) {
  static const char kScene[] =
      "{'atrest': 1, 'views': [{'depth': 'depth.png', 'depth_unit': 0.001, 'mask': 'labels.png', "
      "'ignore': 2, 'intrinsics': [200, 201, 79.5, 60]}], 'objects': [{'name': 'a', 'mask_id': 1, "
      "'mesh': 'a.off', 'hulls': 'parts'}]}";
  Sandbox* box = *state;
  Shot* shot = shot_create(box, 40);
  write_depth_png(shot, "depth.png", 0.001);
  write_labels_png(shot, "labels.png");
  write_off(box, "a.off", bracket(box, affine_identity()));
  const Hull* hulls = parts_of(box, affine_identity(), 0);
  for (int i = 0; i < PARTS; i++) {
    write_off(box, arena_format(box->arena, "parts/%d.off", i),
              hulls_mesh(box->arena, &hulls[i], 1));
    if (i == 0) {
      assert_refused(box, shot_import(shot, kScene), "give all the hulls");
      continue;
    }
    assert_succeeds(box, shot_import(shot, kScene));
    assert_int_equal(strstr(shot->warnings, "lies well outside \"hulls\"") != NULL, i == 1);
  }
  write_text("parts/3.obj", "v 0 0 0\n");
  assert_succeeds(box, shot_import(shot, kScene));
  assert_contains(shot->warnings, "1 of \"hulls\" have no volume");
  write_off(box, "a.off",
            bracket(box, (Affine){{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}, {0.1, 0.06, 0}}));
  assert_refused(box, shot_import(shot, kScene),
                 "\"a\": \"hulls\" do not cover \"mesh\", but do once");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(honest_hulls_pass),
      SANDBOXED(a_ball_may_have_a_hull_of_few_vertices),
      SANDBOXED(the_mix_up_is_named),
      SANDBOXED(a_manifest_hears_of_missing_and_turned_hulls),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
