// glTF, as GLB and as JSON. Every file here holds the unit square.
#include <unistd.h>

#include "scene_import/mesh_checks.h"

// Accessors 0 to 3: positions as floats, indices, texture coordinates, and positions as integers.
static const struct {
  float positions[12];
  uint16_t indices[6];
  uint8_t uvs[8];
  int16_t quantised[16];
} kBuffer = {{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0},
             {0, 1, 2, 0, 2, 3},
             {0, 255, 255, 255, 255, 0, 0, 0},
             {-32768, -32767, 0, 9, 32767, -32767, 0, 9, 32767, 32767, 0, 9, -32767, 32767, 0, 9}};
static const Bytes kBytes = {(const char*)&kBuffer, sizeof kBuffer};

static const char kSquare[] =
    "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':1}]}],"
    "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
    "{'bufferView':0,'byteOffset':48,'componentType':5123,'count':6,'type':'SCALAR'},"
    "{'bufferView':0,'byteOffset':60,'componentType':5121,'normalized':true,'count':4,"
    "'type':'VEC2'},{'bufferView':1,'componentType':5122,'normalized':true,'count':4,"
    "'type':'VEC3'}],'bufferViews':[{'buffer':0,'byteLength':68},"
    "{'buffer':0,'byteOffset':68,'byteLength':32,'byteStride':8}],"
    "'buffers':[{'uri':'a.bin','byteLength':100}]}";

static const char* with_list(Sandbox* box, const char* json, const char* list) {
  return edited(box, json, "'asset'", arena_format(box->arena, "%s,'asset'", list));
}

static const char* with_texture(Sandbox* box, const char* json, const char* image) {
  json = edited(box, json, "'indices':1", "'indices':1,'material':0");
  json = with_list(box, json, arena_format(box->arena, "'images':[{%s}]", image));
  return with_list(box, json,
                   "'textures':[{'source':0}],"
                   "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}]");
}

static const char* written(Sandbox* box, const char* json) {
  write_bytes("a.bin", kBytes);
  write_json(box, "a.gltf", json);
  return "a.gltf";
}

static const char* data_uri(Sandbox* box, Bytes bytes) {
  static const char kDigits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  Text text = {.arena = box->arena};
  text_add(&text, "'uri':'data:application/octet-stream;base64,");
  for (size_t bit = 0; bit < 8 * bytes.size; bit += 6) {
    const uint8_t* at = (const uint8_t*)bytes.data + bit / 8;
    const unsigned pair = (unsigned)at[0] << 8 | (bit / 8 + 1 < bytes.size ? at[1] : 0);
    text_add_bytes(&text, &kDigits[pair >> (10 - bit % 8) & 63], 1);
  }
  text_format(&text, "%.*s'", (int)((3 - bytes.size % 3) % 3), "==");
  return text.data;
}

static void buffers_and_textures_lie_beside_the_file_or_in_it(void** state) {
  Sandbox* box = *state;
  write_flag(box, "d/look/a b.png");
  write_bytes("d/100% \xc3\xa9.bin", kBytes);
  const char* names[] = {"100%25%20%C3%A9.bin", "100% \xc3\xa9.bin"};
  for (int i = 0; i < 2; i++) {
    const char* json = edited(box, kSquare, "a.bin", names[i]);
    write_json(box, "d/a.gltf", with_texture(box, json, "'uri':'look\\/a%20b.png'"));
    assert_unit_square(mesh_of(box, "d/a.gltf").mesh);
    assert_flag(mesh_of(box, "d/a.gltf").colors);
    assert_string_equal(companions_of(box, "d/a.gltf", true),
                        "d/100% \xc3\xa9.bin;d/look/a b.png;");
    assert_string_equal(companions_of(box, "d/a.gltf", false), "d/100% \xc3\xa9.bin;");
  }
  const char* json = edited(box, kSquare, "'uri':'a.bin'", data_uri(box, kBytes));
  write_json(box, "a.gltf",
             with_texture(box, json, data_uri(box, read_bytes(box, "d/look/a b.png"))));
  assert_unit_square(mesh_of(box, "a.gltf").mesh);
  assert_flag(mesh_of(box, "a.gltf").colors);
  assert_string_equal(companions_of(box, "a.gltf", true), "");

  assert_int_equal(
      mesh_of(box, written(box, with_texture(box, kSquare, "'uri':'gone.png'"))).colors.count, 0);
  assert_int_equal(remove("a.bin"), 0);
  assert_mesh_refused(box, "a.gltf", "its buffer a.bin: no such file");
}

static char* fetch_buffer(void* user, const char* path, size_t* size) {
  (void)user;
  char* copy = strcmp(path, "a.bin") == 0 ? calloc(1, kBytes.size + 1) : NULL;
  *size = kBytes.size;
  return copy ? memcpy(copy, kBytes.data, kBytes.size) : NULL;
}

static void a_buffer_is_one_of_the_scenes_inputs(void** state) {
  Sandbox* box = *state;
  write_json(box, "a.gltf", kSquare);
  Inputs* inputs = inputs_create(box->arena, (Overlay){fetch_buffer, NULL});
  Mesh mesh;
  assert_succeeds(box, mesh_read_colored(inputs, box->arena, box->arena, "a.gltf", 1, &mesh, NULL,
                                         &box->error));
  assert_unit_square(mesh);

  write_json(box, "b.gltf", edited(box, kSquare, "a.bin", "b.bin"));
  write_text("K.txt", "200 200 80 60");
  write_json(box, "scene.json",
             "{'atrest':1,'views':[{'depth':'d.png','depth_unit':1,'mask':'m.png','intrinsics':"
             "'K.txt'}],'objects':[{'name':'a','mask_id':1,'mesh':'a.gltf','hulls':'b.gltf'}]}");
  Paths files;
  assert_succeeds(box,
                  import_files(box->arena, "scene.json", (ImportOptions){0}, &files, &box->error));
  assert_string_equal(files.items[files.count - 3], "b.bin");
  assert_string_equal(files.items[files.count - 1], "a.bin");
}

// `counted` and `uncounted` bytes of padding follow the JSON, inside its chunk and after it.
static void write_glb(Sandbox* box, const char* json, char pad, uint32_t counted,
                      uint32_t uncounted) {
  write_json(box, "json", edited(box, json, "'uri':'a.bin',", ""));
  const Bytes text = read_bytes(box, "json");
  const uint32_t size = (uint32_t)text.size + counted,
                 header[] = {0x46546c67, 2, 28 + size + sizeof kBuffer, size, 0x4e4f534a},
                 chunk[] = {sizeof kBuffer, 0x004e4942};
  Text glb = {.arena = box->arena};
  text_add_bytes(&glb, (const char*)header, sizeof header);
  text_add_bytes(&glb, text.data, text.size);
  for (uint32_t i = 0; i < counted + uncounted; i++) text_add_bytes(&glb, &pad, 1);
  text_add_bytes(&glb, (const char*)chunk, sizeof chunk);
  text_add_bytes(&glb, kBytes.data, kBytes.size);
  write_bytes("a.glb", (Bytes){glb.data, glb.size});
}

static void a_glb_may_be_padded_in_any_way(void** state) {
  for (uint32_t i = 0; i < 12; i++) {
    write_glb(*state, kSquare, i < 4 ? ' ' : '\0', i < 8 ? i % 4 : 0, i < 8 ? 0 : i % 4);
    assert_unit_square(mesh_of(*state, "a.glb").mesh);
  }
}

static void quantised_positions_and_texture_coordinates_are_read(void** state) {
  Sandbox* box = *state;
  const char* json = with_list(box, edited(box, kSquare, "'POSITION':0", "'POSITION':3"),
                               "'extensionsRequired':['KHR_mesh_quantization',"
                               "'KHR_texture_transform','KHR_materials_unlit']");
  write_glb(box, json, ' ', 0, 0);
  assert_rectangle(mesh_of(box, "a.glb").mesh, vec3(-1, -1, 0), vec3(1, 1, 0));

  json = edited(box, json, "5122,'normalized':true", "5122");
  json = edited(box, json, "5121,'normalized':true", "5121");
  json = edited(box, json, "{'mesh':0}",
                "{'mesh':0,'scale':[1.52588e-5,1.52588e-5,1],'translation':[0.5,0.5,0]}");
  json = edited(box, with_texture(box, json, "'uri':'a.png'"), "'index':0",
                "'index':0,'extensions':{'KHR_texture_transform':{'scale':[0.00392157,0.00392157],"
                "'offset':[2,1],'rotation':0}}");
  write_flag(box, "a.png");
  const ColoredMesh read = mesh_of(box, written(box, json));
  assert_at(box_around(read.mesh.vertices, 4).high, vec3(1, 1, 0), 1e-4);
  assert_flag(read.colors);
}

static void other_ways_to_write_the_square_are_read(void** state) {
  static const char* const kEdits[][2] = {
      {",'indices':1", ",'mode':6"},
      {"'indices':1", "'indices':1,'mode':4},{'mode':1,'attributes':{'POSITION':3}"},
      {"'scene':0,", ""},
      {"{'mesh':0}", "{'mesh':0,'name':'caf\xe9','name':''}"},
      {"'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}]",
       "'nodes':[{'mesh':0},{'children':[0]}]"},
      {"'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],", ""},
      {"'asset':{'version':'2.0'},", ""},
      {"'TEXCOORD_0':2", "'TEXCOORD_0':9,'COLOR_0':1,'NORMAL':7"},
      {"{'mesh':0}", "{'mesh':0,'rotation':[0,0,1,1],'translation':[1,0,0]}"},
      {"{'mesh':0}", "{'mesh':0,'matrix':[0,1,0,0,-1,0,0,0,0,0,1,0,1,0,0,1]}"},
      {"'byteLength':68", "'byteLength':68,'byteStride':0"},
  };
  for (size_t i = 0; i < sizeof kEdits / sizeof *kEdits; i++)
    assert_unit_square(
        mesh_of(*state, written(*state, edited(*state, kSquare, kEdits[i][0], kEdits[i][1]))).mesh);
}

static void strips_sparse_rows_and_colours_are_read(void** state) {
  Sandbox* box = *state;
  // The second triangle of the strip 0, 1, 2, 0, 2, 3 is 2, 1, 0.
  Mesh mesh =
      mesh_of(box, written(box, edited(box, kSquare, "'indices':1", "'indices':1,'mode':5"))).mesh;
  assert_int_equal(mesh.triangle_count, 3);
  assert_near(triangle_cross(mesh.vertices, mesh.triangles[1]).z, -1, 0);

  // Vertex 2 is replaced by vertex 3, which leaves one triangle.
  const char* json = edited(box, kSquare, "'count':4,'type':'VEC3'",
                            "'count':4,'type':'VEC3','sparse':{'count':1,'indices':{'bufferView':0,"
                            "'byteOffset':52,'componentType':5123},'values':{'bufferView':0,"
                            "'byteOffset':36}}");
  mesh = mesh_of(box, written(box, json)).mesh;
  assert_near(mesh_area(&mesh), 0.5, 0);

  json = with_list(box, edited(box, kSquare, "'indices':1", "'indices':1,'material':0"),
                   "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0.2159,0,1]}}]");
  assert_one_color(mesh_of(box, written(box, json)).colors, vec3(255, 128, 0));
  const ColorSamples colors =
      mesh_of(box, written(box, edited(box, kSquare, "'TEXCOORD_0':2", "'COLOR_0':0"))).colors;
  assert_near(colors.rgb[0], 255 * colors.points[0].x, 1);
}

static void version_1_is_read(void** state) {
  Sandbox* box = *state;
  write_json(
      box, "a.json",
      "{'scene':'s','scenes':{'s':{'nodes':['top']}},'nodes':{'top':{'children':['n'],"
      "'translation':[-2,0,0]},'n':{'meshes':['m'],'translation':[2,0,0]}},'meshes':{'m':{"
      "'primitives':[{'attributes':{'POSITION':'p'},'indices':'i','material':'red','mode':4}]}},"
      "'materials':{'red':{'values':{'diffuse':[1,0,0,1]}}},'accessors':{'i':{'bufferView':'v',"
      "'byteOffset':48,'byteStride':0,'componentType':5123,'count':6,'type':'SCALAR'},"
      "'p':{'bufferView':'v','byteStride':12,'componentType':5126,'count':4,'type':'VEC3'}},"
      "'bufferViews':{'v':{'buffer':'binary_glTF','byteLength':68}},"
      "'buffers':{'binary_glTF':{'uri':'data:,','byteLength':100}}}   ");
  const Bytes json = read_bytes(box, "a.json");
  const uint32_t size = (uint32_t)json.size / 4 * 4;
  const uint32_t header[] = {1, 20 + size + sizeof kBuffer, size, 0};
  Text file = {.arena = box->arena};
  text_add(&file, "glTF");
  text_add_bytes(&file, (const char*)header, sizeof header);
  text_add_bytes(&file, json.data, size);
  text_add_bytes(&file, kBytes.data, kBytes.size);
  write_bytes("a.glb", (Bytes){file.data, file.size});
  assert_unit_square(mesh_of(box, "a.glb").mesh);
  assert_one_color(mesh_of(box, "a.glb").colors, vec3(255, 0, 0));
}

static void what_is_not_read_is_named(void** state) {
  static const char* const kEdits[][3] = {
      {"'asset'", "'extensionsRequired':['KHR_draco_mesh_compression'],'asset'",
       "KHR_draco_mesh_compression"},
      {"'asset'", "'extensionsRequired':['EXT_meshopt_compression'],'asset'",
       "EXT_meshopt_compression"},
      {"'asset'", "'extensionsRequired':['ACME_shapes'],'asset'", "extension ACME_shapes"},
      {"'indices':1}]}],'accessors':[{'bufferView':0,",
       "'indices':1,'extensions':{'KHR_draco_mesh_compression':{}}}]}],'accessors':[{",
       "KHR_draco"},
      {"{'mesh':0}", "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{}}}", "gpu_instancing"},
      {"'meshes':[", "'meshes':{},'others':[", "has no triangles"},
      {"{'mesh':0}", "{'mesh':0,'children':[0]}", "holds itself"},
      {"{'mesh':0}", "{'mesh':1}", "not there"},
      {"{'mesh':0}", "{'mesh':0,'children':[-1]}", "not there"},
      {"{'mesh':0}", "{'mesh':0,'scale':[1,1]}", "transform"},
      {"'count':4", "'count':3", "vertex that is not there"},
      {"'count':4", "'count':2000000000", "reaches past its view"},
      {"'count':6", "'count':2000000000", "over the limit of 10000000"},
      {"'count':6", "'count':1e300", "damaged"},
      {"'byteLength':68", "'byteLength':101", "shorter than its views"},
      {"'byteLength':68", "'byteLength':68,'byteStride':2000000000", "reaches past"},
      {"'uri':'a.bin'", "'uri':'data:;base64,AA*A'", "shorter than its views"},
      {"5126", "5127", "wrong type"},
      {"100}]}", "100}]", "truncated"},
  };
  for (size_t i = 0; i < sizeof kEdits / sizeof *kEdits; i++)
    assert_mesh_refused(
        *state, written(*state, edited(*state, kSquare, kEdits[i][0], kEdits[i][1])), kEdits[i][2]);
}

// Each level shows the next twice.
static const char* doubling_nodes(Sandbox* box, const char* json, int levels) {
  Text nodes = {.arena = box->arena};
  for (int i = 1; i <= levels; i++) text_format(&nodes, "{'children':[%d,%d]},", i, i);
  text_add(&nodes, "{'mesh':0}");
  return written(box, edited(box, json, "{'mesh':0}", nodes.data));
}

static void files_past_the_limits_are_refused(void** state) {
  Sandbox* box = *state;
  assert_int_equal(mesh_of(box, doubling_nodes(box, kSquare, 3)).mesh.triangle_count, 16);
  assert_mesh_refused(box, doubling_nodes(box, kSquare, 60), "over 100000 nodes");
  assert_mesh_refused(box,
                      doubling_nodes(box, edited(box, kSquare, "'count':6", "'count':30000"), 11),
                      "has 20480000 triangles");
  assert_mesh_refused(box, written(box, repeated(box, "[", 10000)), "depth");
  assert_mesh_refused(box, written(box, repeated(box, "{},", 200000)), "300000 values");
  assert_int_equal(truncate("a.gltf", 32 << 20), 0);
  assert_mesh_refused(box, "a.gltf", "larger than 32 MB");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(buffers_and_textures_lie_beside_the_file_or_in_it),
      SANDBOXED(a_buffer_is_one_of_the_scenes_inputs),
      SANDBOXED(a_glb_may_be_padded_in_any_way),
      SANDBOXED(quantised_positions_and_texture_coordinates_are_read),
      SANDBOXED(other_ways_to_write_the_square_are_read),
      SANDBOXED(strips_sparse_rows_and_colours_are_read),
      SANDBOXED(version_1_is_read),
      SANDBOXED(what_is_not_read_is_named),
      SANDBOXED(files_past_the_limits_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
