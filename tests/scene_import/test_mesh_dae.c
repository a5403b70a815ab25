// COLLADA. Every file here holds the unit square.
#include <unistd.h>

#include "scene_import/mesh_checks.h"

#define INPUTS                                                                               \
  "<input semantic='VERTEX' source='#v' offset='0'/><input semantic='TEXCOORD' source='#t' " \
  "offset='1'/>"
#define FACES \
  "<triangles count='2' material='s'>" INPUTS "<p>0 3 1 2 2 1 0 3 2 1 3 0</p></triangles>"
#define SHOWN                                                                                   \
  "<instance_geometry url='#g'><bind_material><technique_common><instance_material symbol='s' " \
  "target='#m'/></technique_common></bind_material></instance_geometry>"

static const char kSquare[] =
    "<?xml version='1.0' encoding='utf-8'?>\n"
    "<COLLADA xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'>\n"
    "<asset><unit meter='1'/><up_axis>Z_UP</up_axis></asset>\n"
    "<library_images><image id='i'><init_from>look/a%20b.png</init_from></image></library_images>\n"
    "<library_effects><effect id='e'><profile_COMMON>"
    "<newparam sid='f'><surface type='2D'><init_from>i</init_from></surface></newparam>"
    "<newparam sid='r'><sampler2D><source>f</source></sampler2D></newparam>"
    "<technique sid='c'><phong><diffuse><texture texture='r' texcoord='u'/></diffuse></phong>"
    "</technique></profile_COMMON></effect></library_effects>\n"
    "<library_materials><material id='m'><instance_effect url='#e'/></material>"
    "</library_materials>\n<library_geometries><geometry id='g'><mesh>\n"
    "<source id='p'><float_array id='pa' count='12'>0 0 0 1 0 0 1 1 0 0 1 0</float_array>"
    "<technique_common><accessor source='#pa' count='4' stride='3'/></technique_common></source>\n"
    "<source id='t'><float_array id='ta' count='8'>0 1 1 1 1 0 0 0</float_array>"
    "<technique_common><accessor source='#ta' count='4' stride='2'/></technique_common></source>\n"
    "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices>\n" FACES
    "</mesh></geometry></library_geometries>\n"
    "<library_controllers><controller id='k'><skin source='#g'><bind_shape_matrix>0 -1 0 1 1 0 0 0 "
    "0 0 1 0 0 0 0 1</bind_shape_matrix></skin></controller></library_controllers>\n"
    "<library_nodes><node id='l'>" SHOWN
    "</node></library_nodes>\n"
    "<library_visual_scenes><visual_scene id='w'><node id='n'><instance_node url='#l'/></node>"
    "</visual_scene></library_visual_scenes>\n"
    "<scene><instance_visual_scene url='#w'/></scene></COLLADA>\n";

static const char* variant(Sandbox* box, const char* old_part, const char* new_part) {
  write_text("a.dae", edited(box, kSquare, old_part, new_part));
  return "a.dae";
}

static void the_unit_is_applied_and_the_axes_are_kept(void** state) {
  assert_unit_square(mesh_of(*state, variant(*state, "Z_UP", "Y_UP")).mesh);
  assert_unit_square(mesh_of(*state, variant(*state, "Z_UP", "X_UP")).mesh);
  assert_rectangle(mesh_of(*state, variant(*state, "meter='1'", "meter='0.0254'")).mesh,
                   vec3(0, 0, 0), vec3(0.0254, 0.0254, 0));
  Sandbox* box = *state;
  Mesh mesh;
  assert_succeeds(box, mesh_read(box->arena, box->arena, "a.dae", 10, &mesh, &box->error));
  assert_rectangle(mesh, vec3(0, 0, 0), vec3(0.254, 0.254, 0));
}

static void other_ways_to_write_the_square_are_read(void** state) {
  static const char* const kEdits[][2] = {
      {FACES, "<polylist>" INPUTS "<vcount>4 2</vcount><p>0 3 1 2 2 1 3 0 0 0 1 1</p></polylist>"},
      {FACES, "<polygons>" INPUTS "<p>0 3 1 2 2 1</p><p>0 3 2 1 3 0</p></polygons>"},
      {FACES, "<trifans>" INPUTS "<p>0 3 1 2 2 1 3 0</p></trifans>"},
      {FACES, "<tristrips>" INPUTS "<p>0 3 1 2 3 0 2 1</p><p>0 0</p></tristrips>"},
      {FACES, FACES "<lines>" INPUTS "<p>0 0 2 2</p></lines><triangles count='8'/>"},
      {"<?xml", "\xef\xbb\xbf\n<?xml"},
      {"count='12'>0 0 0 1 0", "count='4000000000'>\n0,0 0 0<!-- a --> 1,0 0"},
      {"<p>0 3 1 2", "<p>0 -1 1 99"},
      {"source='#t'", "source='#gone'"},
      {"<scene><instance_visual_scene url='#w'/></scene>", ""},
      {"<instance_node url='#l'/>", "<instance_controller url='#k'/>"},
      {"<node id='n'>", "<node id='g'><translate>1 0 0</translate><rotate>0 0 2 90</rotate>"},
      {"<node id='n'>",
       "<node><matrix>-1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1</matrix><scale>1 1 1</scale>"},
      {"<node id='n'>",
       "<node><lookat>0 0 1 0 0 0 0 1 0</lookat><instance_camera url='#c'/></node><node>"},
  };
  for (size_t i = 0; i < sizeof kEdits / sizeof *kEdits; i++)
    assert_unit_square(mesh_of(*state, variant(*state, kEdits[i][0], kEdits[i][1])).mesh);
}

static void textures_and_colours_are_read(void** state) {
  static const char* const kEdits[][2] = {
      {"Z_UP", "Z_UP"},
      {"texture='r'", "texture='i'"},
      {"look/a%20b.png", " <ref>look/a b.png</ref> "},
      {"<source>f</source>", "<instance_image url='#i'/>"},
      {"look/a%20b.png", "file:///C:/models/a%20b.png"},
  };
  Sandbox* box = *state;
  write_flag(box, "look/a b.png");
  write_flag(box, "a b.png");
  for (size_t i = 0; i < sizeof kEdits / sizeof *kEdits; i++) {
    assert_flag(mesh_of(box, variant(box, kEdits[i][0], kEdits[i][1])).colors);
    assert_string_equal(companions_of(box, "a.dae", true), i < 4 ? "look/a b.png;" : "a b.png;");
  }
  assert_int_equal(mesh_of(box, variant(box, "<source>f", "<source>r")).colors.count, 0);
  const char* plain =
      variant(box, "<texture texture='r' texcoord='u'/>", "<color>1 0.5 0 1</color>");
  assert_one_color(mesh_of(box, plain).colors, vec3(255, 128, 0));
  const char* text =
      edited(box, kSquare, "</vertices>", "<input semantic='COLOR' source='#p'/></vertices>");
  write_text("a.dae", edited(box, text, "target='#m'", "target='#gone'"));
  const ColorSamples colors = mesh_of(box, "a.dae").colors;
  assert_near(colors.rgb[0], 255 * colors.points[0].x, 1);
}

static void damage_is_named(void** state) {
  static const char* const kEdits[][3] = {
      {"</node></library_nodes>", "<instance_node url='#n'/></node></library_nodes>",
       "holds itself"},
      {"url='#l'", "url='parts.dae#l'", "\"parts.dae#l\", which is not in the file"},
      {"url='#g'", "url='#h'", "not in the file"},
      {"<p>0 3", "<p>4 3", "vertex that is not there"},
      {"<p>0 3", "<p>0", "do not match"},
      {"<p>0 3", "<p>", "do not match"},
      {"offset='1'", "offset='4000000000'", "do not match"},
      {"stride='3'", "stride='90000000'", "vertex that is not there"},
      {"semantic='POSITION'", "semantic='NORMAL'", "vertex that is not there"},
      {">0 0 0 1", ">0 x 0 1", "NaN"},
      {FACES, "<polylist>" INPUTS "<vcount>4000000000</vcount><p>0 0</p></polylist>",
       "do not match"},
      {FACES, "<polygons>" INPUTS "<ph><p>0 0</p></ph></polygons>", "holes"},
      {FACES, "", "no triangles"},
      {"<node id='n'>", "<node><skew>45 0 1 0 1 0 0</skew>", "transform"},
      {"meter='1'", "meter='0'", "<unit>"},
      {"</COLLADA>", "", "truncated"},
      {"<COLLADA", "<!DOCTYPE COLLADA [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><COLLADA", "DOCTYPE"},
  };
  for (size_t i = 0; i < sizeof kEdits / sizeof *kEdits; i++)
    assert_mesh_refused(*state, variant(*state, kEdits[i][0], kEdits[i][1]), kEdits[i][2]);
}

static void files_past_the_limits_are_refused(void** state) {
  Sandbox* box = *state;
  Text nodes = {.arena = box->arena};
  for (int i = 0; i < 60; i++) {
    text_format(&nodes, "<node id='%d'><instance_node url='#%d'/><instance_node url='#%d'/></node>",
                i, i + 1, i + 1);
  }
  text_add(&nodes, "<node id='60'/>");
  assert_mesh_refused(box, variant(box, "<instance_node url='#l'/>", nodes.data),
                      "over 100000 nodes");
  const char* deep =
      arena_format(box->arena, "%s%s", repeated(box, "<node>", 300), repeated(box, "</node>", 300));
  assert_mesh_refused(box, variant(box, "<instance_node url='#l'/>", deep), "over 256 deep");
  assert_mesh_refused(box, variant(box, "<asset>", repeated(box, "<a/>", 120000)), "120000 tags");
  assert_int_equal(truncate("a.dae", 64 << 20), 0);
  assert_mesh_refused(box, "a.dae", "larger than 64 MB");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(the_unit_is_applied_and_the_axes_are_kept),
      SANDBOXED(other_ways_to_write_the_square_are_read),
      SANDBOXED(textures_and_colours_are_read),
      SANDBOXED(damage_is_named),
      SANDBOXED(files_past_the_limits_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
