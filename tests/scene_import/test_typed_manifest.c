// A manifest as people type and save it gives the same scene, or a message that names the cause.
#include "scene_import/manifest/read.h"
#include "scene_import/shot.h"

#define VIEW                                                                             \
  "'views': [{'depth': 'in/depth.png', 'depth_unit': 0.001, 'mask': 'in/new/mask.png', " \
  "'intrinsics': [200, 201, 79.5, 60]}]"
#define WITH_OBJECT(fields) "{'atrest': 1, " VIEW ", 'objects': [{'mask_id': 1, " fields "}]}"

static const char* const kSpellings[] = {
    "{'atrest': 1,\n" VIEW
    ",\n'gravity': [0, -0.5, 9.8],\n"
    "'objects': [{'name': 'th\u00e9 #1', 'mask_id': 1, 'mass': 0.25, 'static': true}]}",
    "```json\n// M\xfcller's scene\n{atrest: 1, " VIEW
    ", /* down */ gravity: (0, -.5, +9.8,),\n"
    "objects: [{name: 'th\\u00e9 #1', mask_id: 1., mass: 0,25, static: True, pose: None},], # "
    "end\n}\n```",
    "{\u201catrest\u201d:\u00a0'1', " VIEW
    ", 'gravity': ['0', \u22125E\u22121, '9,8'],\n"
    "'objects': [{'name': \u2018th\u00e9 #1\u2019, 'mask_id': '1', 'mass': ' 2.5e-1', 'static': "
    "'true'}]}",
    "{'atrest': 1, 'views': [{'depth': 'in\\depth.png', 'depth_unit': '0,001', 'mask': "
    "'.\\\\in\\new\\mask.png', 'intrinsics': array([200., 201., 79.5, 60.])}], 'gravity': [0, "
    "-0.5, 9.8],"
    "'objects': [{'name': 'th\u00e9 #1', 'mask_id': 1, 'mass': np.float64(0.25), 'static': true}]}",
};

static Shot* shot_in_folders(void** state) {
  Shot* shot = shot_create(*state, 40);
  write_depth_png(shot, "in/depth.png", 0.001);
  write_labels_png(shot, "in/new/mask.png");
  return shot;
}

static void assert_same_scene(Shot* shot) {
  Sandbox* box = shot->box;
  assert_succeeds(
      box, import_scene(box->arena, "scene.json", shot_options(shot), &shot->seen, &box->error));
  const ObservedObject* object = shot->seen.objects;
  assert_string_equal(object->name, "th\u00e9 #1");
  assert_true(object->mass == 0.25 && object->is_static);
  assert_at(shot->seen.gravity, vec3(0, -0.5, 9.8), 0);
  assert_shows_box(shot, object, 0);
  const Bytes file = read_bytes(box, "scene.json");
  assert_true(is_manifest(file.data, file.size));
}

static void spellings_give_the_same_scene(void** state) {
  Shot* shot = shot_in_folders(state);
  for (size_t i = 0; i < sizeof kSpellings / sizeof *kSpellings; i++) {
    write_json(*state, "scene.json", kSpellings[i]);
    assert_same_scene(shot);
    write_text("scene.json", kSpellings[i]);  // with Python's single quotes
    assert_same_scene(shot);
  }
}

static void encodings_and_line_ends_give_the_same_scene(void** state) {
  Shot* shot = shot_in_folders(state);
  for (int way = 0; way < 4; way++) {
    write_json(*state, "scene.json", kSpellings[0]);
    write_resaved(*state, "scene.json", way);
    assert_same_scene(shot);
  }
}

static void what_is_ambiguous_is_named(void** state) {
  static const char* const kCases[][2] = {
      {WITH_OBJECT("'name': 'a', 'density': 1,200"),
       "\"density\" is the text \"1,200\"; give a finite number, with a decimal point"},
      {WITH_OBJECT("'name': 'a', 'density': '12,500'"), "is the text \"12,500\""},
      {WITH_OBJECT("'name': 'a', 'mass': '250 g'"), "no comma or unit"},
      {WITH_OBJECT("'name': 'a', 'mass': 1+2"), "after \"mass\""},
      {WITH_OBJECT("'name': 'a', 'mass': sqrt(2)"), "after \"mass\""},
      {WITH_OBJECT("'name': 'a',, 'mass': 1"), "line 1"},
      {"/* a\nb */\n" WITH_OBJECT("'name': 'a' 'mass': 1"), "line 3"},
      {WITH_OBJECT("'name': 'th\xe9'"), "save the file as JSON text in UTF-8"},
      {"{'atrest': 1, " VIEW ", 'objects': 'auto', 'gravity': [0, 0, 9,81]}",
       "a list of 3 numbers"},
  };
  Shot* shot = shot_in_folders(state);
  for (size_t i = 0; i < sizeof kCases / sizeof *kCases; i++)
    assert_refused(*state, shot_import(shot, kCases[i][0]), kCases[i][1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(spellings_give_the_same_scene),
      SANDBOXED(encodings_and_line_ends_give_the_same_scene),
      SANDBOXED(what_is_ambiguous_is_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
