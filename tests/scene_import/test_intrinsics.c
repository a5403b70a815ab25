// Every form of a camera's file gives the camera that it states, or a message that names the cause.
#include "core/text.h"
#include "scene_import/formats/intrinsics.h"
#include "scene_import/shot.h"

#define COUNT(list) (sizeof(list) / sizeof *(list))
#define NAMED "'fx': 615.5, 'fy': 616, 'cx': 319.5, 'cy': 240"
#define LINES "fx: 615.5\nfy: 616\ncx: 319.5\ncy: 240\n"
#define MATRIX "[615.5, 0, 319.5, 0, 616, 240, 0, 0, 1]"
#define XML_START "<?xml version='1.0'?>\n<opencv_storage>\n"
#define XML_MATRIX(name, numbers) \
  "<" name " type_id='opencv-matrix'><rows>1</rows><dt>d</dt><data>\n " numbers "</data></" name ">"

static bool read_file(Sandbox* box, Intrinsics* k) {
  *k = (Intrinsics){.path = "K"};
  return intrinsics_complete((Fields){NULL, "", box->arena, &(ImportOptions){0}, &box->error}, k);
}

static bool read_form(Sandbox* box, const char* text, Intrinsics* k) {
  write_json(box, "K", text);
  return read_file(box, k);
}

// Each form states the same fx, fy, cx and cy. For an empty text, the file is there already.
static Intrinsics assert_camera(Sandbox* box, const char* text) {
  Intrinsics k;
  if (!(*text ? read_form(box, text, &k) : read_file(box, &k)))
    fail_msg("%s\nis refused: %s", text, box->error.message);
  if (fabs(k.fx - 615.5) + fabs(k.fy - 616) + fabs(k.cx - 319.5) + fabs(k.cy - 240) > 1e-9 ||
      k.choice_count != 1)
    fail_msg("%s\ngives %g %g %g %g, of %d", text, k.fx, k.fy, k.cx, k.cy, k.choice_count);
  return k;
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long texts take several lines
static const char* const kPinholes[] = {
    // NumPy, PyTorch, MATLAB, C and spreadsheets
    "array([[615.5,   0. , 319.5],\n       [  0. , 616. , 240. ],\n   [0., 0., 1.]], "
    "dtype=float32)",
    "K = np.array([[615.5, 0, 319.5],\n  [0, 616, 240],  # y\n  [0, 0, 1]])",
    "tensor([[615.5000, 0.0000, 319.5000],\n [0., 616., 240.],\n [0., 0., 1.]], device='cuda:0')",
    "[np.float64(615.5), np.float64(616.0), np.float64(319.5), np.float64(240.0)]",
    "Camera matrix : \n\n[[615.5 0. 319.5]\n [0. 616. 240.]\n [0. 0. 1.]]",
    "K = [615.5 0 319.5; ...\n 0 616 240; 0 0 1]; % from the toolbox",
    "ans =\n\n   1.0e+03 *\n\n  0.6155 0 0\n 0 0.6160 0\n 0.3195 0.2400 0.0010\n",
    "float K[3][3] = {{615.5f, 0, 319.5f}, {0, 616.f, 240}, {0, 0, 1}};",
    "{{615.5, 0, 319.5}, {0, 616, 240}, {0, 0, 1}}",
    "615,5;0;319,5\r\n0;616;240\r\n0;0;1\r\n;;\r\n",
    "615,5 0 319,5\n0 616 240\n0 0 1",
    "615,500\t0,000\t319,500\n0,000\t616,000\t240,000\n0,000\t0,000\t1,000",
    "'615,5','0','319,5'\n'0','616','240'\n'0','0','1'",
    "615,5, 616,0, 319,5, 240,0",
    "fx,fy,cx,cy\n615.5,616,319.5,240\n",
    "serial;cx;cy;fx;fy\nA12;319,5;240;615,5;616\n",
    "note,fx (px),fy (px),cx,cy\n,px,px,px,px\n'left, top',615.5,616,319.5,240\n",
    ",0,1,2\n0,615.5,0.0,319.5\n1,0.0,616.0,240.0\n2,0.0,0.0,1.0\n",
    "# fx cx fy cy\n615.5 319.5 616 240\n",
    "| fx | fy | cx | cy |\n|---|---|---|---|\n| 615.5 | 616 | 319.5 | 240 |\n",
    "Calibration of 2024-05-01, camera 2\n\n615.5 0 319.5\n0 616 240\n0 0 1",
    "My camera\n615.5 616 319.5 240",
    "```text\n615.5\u00a00\u00a0319.5\n0 616 240\n\u22120 0 1\n```",
    "K (3x3):\n615.5 0 319.5\n0 616 240\n0 0 1\n",
    "615.5 0 319.5\n0 616 240\n0 0 1\n640 480",
    // Names
    "K: [615,5; 0; 319,5; 0; 616; 240; 0; 0; 1]",
    "{" NAMED ", 'd': 0.3, 'dist_to_table': 0.8, 'h': 0.5, 'undistorted': true, 'depth_scale': 0}",
    "A message was lost!!!\n\ttotal count: 1---\nk:\n- 615.5\n- 616\n- 319.5\n- 240\n---\n",
    "fx=615.5\nfy=616\ncx=319.5\ncy=240",
    "fx=615.5,fy=616,cx=319.5,cy=240",
    "cx: 319.5, cy: 240, fx: 615.5, fy: 616",
    "fx:615.5 fy:616 cx:319.5 cy:240",
    "Fx 615,5\nFy 616\nCx 319,5\nCy 240",
    "fx: 615,5\nfy: 616 px\ncx: '319.5'\ncy:\u00a02.4E+02",
    "fx,615.5\nfy,616\ncx,319.5\ncy,240\n",
    "- f_x = 615.5 px\n- f_y = 616px\n- c_x (pixels) = 319.5\n- c_y [px]: 240",
    "fx, fy, cx, cy = 615.5, 616, 319.5, 240",
    "Focal length (fx, fy): 615.5, 616\nPrincipal point: (319.5, 240)\nSensor width: 36",
    "const double fx = 615.5; // caf\xe9\ndouble fy = 616;\ndouble cx = 319.5, cy = 240;",
    "[camera]\n; \xb5m\nfx = 615.5\nfy = 616\ncx = 319.5\ncy = 240\nname = 'left'",
    "# Gr\xf6\xdf e\n" LINES,
    "{fx: 615.5, fy: +616., /* y */ cx: '319,5', cy: .24e3,}  // end",
    "{\u201cfx\u201d: 615,5, \u201cfy\u201d: 616, \u201ccx\u201d: 319.5, \u201ccy\u201d: 240}",
    "{'K': array([[615.5, 0., 319.5], [0., 616., 240.], [0., 0., 1.]], dtype=float32), 'a': None}",
    "{'camera': {'focal_length': {'x': 615.5, 'y': 616}, 'principal_point': [319.5, 240]}}",
    "{'unheard_of': " MATRIX ", 'model': 'D435'}",
    "{'K': " MATRIX ", 'new_camera_matrix': [500, 0, 319.5, 0, 500, 240, 0, 0, 1]}",
    "{'0': {'cam_K': " MATRIX ", 'cam_R_w2c': [1,0,0, 0,1,0, 0,0,1]}}",
    "<camera fx='615.5' fy='616' cx='319.5' cy='240'/>",
    "[ 640x480  p[319.5 240]  f[615.5 616]  Brown Conrady [0 0 0 0 0] ]",
    "K: [0,0,0,0,0,0,0,0,0]\nP: [615.5, 0, 319.5, 0, 0, 616, 240, 0, 0, 0, 1, 0]",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

static void pinholes_come_as_people_write_them(void** state) {
  for (size_t i = 0; i < COUNT(kPinholes); i++) {
    const Intrinsics k = assert_camera(*state, kPinholes[i]);
    assert_int_equal(k.lens.model, LENS_PINHOLE);
    assert_true(k.width == 0 || (k.width == 640 && k.height == 480));
  }
}

// Each has the size 640x480 if it states one, and the coefficients -0.25, 0.125, 0.002 and 0.004.
static const struct {
  const char* text;
  LensModel model;
  bool has_size;
} kLenses[] = {
    {XML_START
     "<image_width>640</image_width><image_height>480</image_height><!-- flags -->"
     "<board_width>9</board_width>" XML_MATRIX("camera_matrix",
                                               "6.155e+02 0. 319.5 0.\n616. 240. 0. 0. 1.")
         XML_MATRIX("distortion_coefficients", "-0.25 0.125 2e-3 4e-3 0.") "</opencv_storage>",
     LENS_BROWN_CONRADY, true},
    {XML_START "<fisheye_model>1</fisheye_model><imageSize>640 480</imageSize>" XML_MATRIX(
         "cameraMatrix", "615.5 0 319.5 0 616 240 0 0 1")
         XML_MATRIX("distCoeffs", "-0.25 0.125 0.002 0.004") "</opencv_storage>",
     LENS_FISHEYE, true},
    {"%YAML:1.0\n---\nK: !!opencv-matrix\n   rows: 3\n   dt: d\n   data: " MATRIX
     "\nD: !!opencv-matrix\n   rows: 1\n   data: [ -2.5e-01, 0.125,\n       0.002, 0.004, 0. ]\n",
     LENS_BROWN_CONRADY, false},
    {"{'camera_matrix': {'type_id': 'opencv-matrix', 'data': " MATRIX "},\n"
     "'dist_coeff': {'data': [-0.25, 0.125, 0.002, 0.004, 0., 0, 0, 0, 0, 0, 0, 0, 0, 0]}}",
     LENS_BROWN_CONRADY, false},
    {"{'mtx': " MATRIX
     ", 'dist': [[\u22120.25, 0.125, 0.002, 0.004, 0]], 'image_size': [480, 640]}",
     LENS_BROWN_CONRADY, true},
    {"[[615.5 0. 319.5]\n [0. 616. 240.]\n [0. 0. 1.]]\n[[-0.25 0.125 0.002 0.004 0.]]",
     LENS_BROWN_CONRADY, false},
    {"{" NAMED ", 'width': 640, 'height': 480, 'model': 'distortion.inverse_brown_conrady', "
     "'coeffs': [-0.25, 0.125, 0.002, 0.004, 0]}",
     LENS_MODIFIED, true},
    {"{" NAMED ", 'model': 5, 'coeffs': [-0.25, 0.125, 0.002, 0.004, 0]}", LENS_FISHEYE, false},
    {"[ 640x480  p[319.5 240]  f[615.5 616]  Inverse Brown Conrady [-0.25 0.125 0.002 0.004 0] ]",
     LENS_MODIFIED, true},
    {"width: 640, height: 480, ppx: 319.5, ppy: 240, fx: 615.5, fy: 616, model: Modified Brown "
     "Conrady, coeffs: [-0.25, 0.125, 0.002, 0.004, 0]",
     LENS_MODIFIED, true},
    {"cam0:\n  camera_model: pinhole\n  intrinsics: [615.5, 616, 319.5, 240]\n  distortion_model: "
     "equidistant\n  distortion_coeffs: [-0.25, 0.125, 0.002, 0.004]\n  resolution: [640, 480]",
     LENS_FISHEYE, true},
    {"{'camera_model': 'OPENCV_FISHEYE', 'fl_x': 615.5, 'fl_y': 616, 'cx': 319.5, 'cy': 240, 'w': "
     "640, 'h': 480, 'k1': -0.25, 'k2': 0.125, 'k3': 0.002, 'k4': 0.004, 'frames': [{'fl_x': 1}]}",
     LENS_FISHEYE, true},
    {"%YAML:1.0\nCamera.type: 'PinHole'\nCamera.fx: 615.5\nCamera.fy: 616\nCamera.cx: 319.5\n"
     "Camera.cy: 240\nCamera.k1: -0.25\nCamera.k2: 0.125\nCamera.p1: 0.002\nCamera.p2: 0.004\n"
     "Camera.width: 640\nCamera.height: 480\nViewer.ViewpointF: 500\n",
     LENS_BROWN_CONRADY, true},
    {"# Camera list\n1 OPENCV 640 480 615.5 616 319.5 240 -0.25 0.125 0.002 0.004\n",
     LENS_BROWN_CONRADY, true},
    {"# oST version 5.0 parameters\n[image]\n\nwidth\n640\n\nheight\n480\n\n[narrow_stereo]\n\n"
     "camera matrix\n615.5 0 319.5\n0 616 240\n0 0 1\n\ndistortion\n-0.25 0.125 0.002 0.004 0\n\n"
     "rectification\n1 0 0\n0 1 0\n0 0 1\n\nprojection\n600 0 320 0\n0 600 240 0\n0 0 1 0\n",
     LENS_BROWN_CONRADY, true},
    {"FocalLength: [615.5 616]\nPrincipalPoint: [319.5 240]\nImageSize: [480 640]\n"
     "RadialDistortion: [-0.25 0.125]\nTangentialDistortion: [0.002 0.004]\n",
     LENS_BROWN_CONRADY, true},
    {"{'intrinsics': {" NAMED "}, 'resolution': {'width': 640, 'height': 480}, "
     "'distortion': {'k1': -0.25, 'k2': 0.125, 'p1': 0.002, 'p2': 0.004}}",
     LENS_BROWN_CONRADY, true},
    {"fx = 615,5\nfy = 616\ncx = 319,5\ncy = 240\nSize: big\nResolution: 640 \u00d7 480\n"
     "Distortion (k1, k2, p1, p2): \u20130,25; 0,125; 2e-3; 0,004\n",
     LENS_BROWN_CONRADY, true},
    {"spare: &id001 [-0.25, 0.125, 0.002, 0.004]\n" LINES "D: *id001", LENS_BROWN_CONRADY, false},
    {"{'rgb_camera_matrix': " MATRIX ", 'rgb_distortion': [-0.25, 0.125, 0.002, 0.004]}",
     LENS_BROWN_CONRADY, false},
};

static void assert_lens(const Intrinsics* k, size_t index) {
  static const double kCoefficients[LENS_COEFFICIENTS] = {-0.25, 0.125, 0.002, 0.004};
  bool is_right = k->lens.model == kLenses[index].model &&
                  k->width == (kLenses[index].has_size ? 640 : 0) && 4 * k->height == 3 * k->width;
  for (int c = 0; c < LENS_COEFFICIENTS; c++)
    is_right &= k->lens.coefficients[c] == kCoefficients[c];
  if (!is_right) {
    fail_msg("%s\ngives model %d, k1 %g, %dx%d", kLenses[index].text, k->lens.model,
             k->lens.coefficients[0], k->width, k->height);
  }
}

static void lenses_come_as_each_tool_writes_them(void** state) {
  for (size_t i = 0; i < COUNT(kLenses); i++) {
    const Intrinsics k = assert_camera(*state, kLenses[i].text);
    assert_lens(&k, i);
  }
}

static void line_ends_and_utf16_change_nothing(void** state) {
  Sandbox* box = *state;
  for (size_t i = 0; i < COUNT(kLenses); i++) {
    for (int way = 0; way < 4; way++) {
      write_json(box, "K", kLenses[i].text);
      write_resaved(box, "K", way);
      const Intrinsics k = assert_camera(box, "");
      assert_lens(&k, i);
    }
  }
}

static void what_is_ambiguous_or_wrong_is_named(void** state) {
  static const char* const kCases[][2] = {
      {"fx=1,234\nfy=1,234\ncx=960\ncy=540", "comma may part thousands or decimals"},
      {"1,234 0 960\n0 1,234 540\n0 0 1", "comma may part thousands or decimals"},
      {"fx=1,234.5\nfy=1,234.5\ncx=960\ncy=540", "\"fx\" is the text \"1,234.5\""},
      {"fx = 1 234\nfy = 1 234\ncx = 960\ncy = 540", "\"fx\" is the text \"1 234\""},
      {"fx = 1230/2\nfy=615\ncx=320\ncy=240", "\"fx\" is the text \"1230/2\""},
      {"fx=615\nfy=615\ncx=320 - 0.5\ncy=240", "\"cx\" is the text"},
      {"fx=615\nfy=615\ncx=320\n", "\"cy\" is missing"},
      {"fx=615\nfy=615\ncx=320\ncy=240\nk1=\x96"
       "0.3",
       "\"k1\" is the text \"?0.3\""},
      {"fx,fy,cx,cy,k1\n615,615,320,240,(0.2)", "(0.2) in brackets"},
      {"a: &a {k1: 0.1}\n" LINES "D: *a", "\"D\" is the text \"*a\""},
      {"{'serial': 12}", "holds no camera"},
      {"{" NAMED ", 'distortion_model': 'fov', 'D': [0.9]}", "the lens model \"fov\""},
      {"{" NAMED ", 'model': 3, 'coeffs': [0.9, 0, 0, 0, 0]}", "the lens model \"ftheta\""},
      {"{" NAMED ", 'camera_model': 'EQUIRECTANGULAR'}", "the lens model \"EQUIRECTANGULAR\""},
      {"camera_model: omni\nintrinsics: [0.9, 615, 615, 320, 240]\ndistortion_model: radtan",
       "\"omni\""},
      {"{" NAMED ", 'D': [0.1, 0.2, 0.3]}", "has 3 coefficients"},
      {"{" NAMED ", 'D': [0.1, 0.2, -0.3, 0.1]}", "or a fisheye's"},
      {"{" NAMED ", 'k1': 0.1, 'k2': 0, 'k3': 0, 'k4': 0.1}", "may be those of a fisheye"},
      {"{" NAMED ", 'D': [0,0,0,0,0,0,0,0,0,0,0,0,0.1,0]}", "tilted sensor"},
      {"{" NAMED ", 'D': [NaN, 0, 0, 0, 0]}", "a coefficient is NaN"},
      {LINES "d0: 0\nd1: 0.2", "\"d1\" is no coefficient"},
      {"{" NAMED ", 'dist_a': [0.1, 0], 'dist_b': [0.2, 0]}", "has both \"dist_a\" and \"dist_b\""},
      {"---\n" LINES "fx: 500\n", "line 6: \"fx\" comes twice"},
      {XML_START "<K><data>615 0", "line 3"},
      {"<!DOCTYPE a [<!ENTITY b '615'>]><a><fx>&b;</fx></a>", "has a <!DOCTYPE>"},
  };
  Intrinsics k;
  for (size_t i = 0; i < COUNT(kCases); i++)
    assert_refused(*state, read_form(*state, kCases[i][0], &k), kCases[i][1]);
}

static const char* repeated(Arena* arena, const char* start, const char* part, int count) {
  Text text = {.arena = arena};
  text_add(&text, start);
  for (int i = 0; i < count; i++) text_add(&text, part);
  return text.data;
}

static void files_past_a_limit_are_refused(void** state) {
  Sandbox* box = *state;
  Intrinsics k;
  assert_refused(box, read_form(box, repeated(box->arena, "<a>", "<b/>", 300000), &k), "1024 kB");
  assert_refused(box, read_form(box, repeated(box->arena, "<a", " b=''", 10001), &k), "attributes");
  assert_refused(
      box,
      read_form(box, repeated(box->arena, repeated(box->arena, "", "<a>", 40), "</a>", 40), &k),
      "nested more than 32");
  assert_refused(box, read_form(box, repeated(box->arena, "", "fx=1\n", 5000), &k), "over 4096");
  assert_refused(box, read_form(box, repeated(box->arena, "", "fx=1\n", 60000), &k), "over 256 kB");
  // This must not be searched twice at each level.
  const char* nested =
      repeated(box->arena, repeated(box->arena, "", "{'intrinsics': ", 31), "{}", 1);
  assert_refused(box, read_form(box, repeated(box->arena, nested, "}", 31), &k), "holds no camera");
}

// ---- Which camera, at which size and in which unit

// The shot is 160x120, with the camera 200, 201, 79.5, 60.
static bool import_with(Shot* shot, const char* file, const char* fields) {
  write_json(shot->box, "K", file);
  return shot_import(shot, arena_format(shot->box->arena,
                                        "{'atrest': 1, 'objects': 'auto', 'views': [{'depth': "
                                        "'depth', 'mask': 'mask.png', 'intrinsics': 'K' %s}]}",
                                        fields));
}

static void assert_imports(Shot* shot, const char* file, const char* fields) {
  assert_succeeds(shot->box, import_with(shot, file, fields));
  const Camera* camera = &shot->seen.views->camera;
  assert_at(vec3(camera->fx, camera->cx, camera->cy), vec3(200, 79.5, 60), 1e-9);
  for (int b = 0; b < BOXES; b++) assert_shows_box(shot, &shot->seen.objects[b], b);
}

static Shot* shot_in(void** state, double unit) {
  Shot* shot = shot_create(*state, 40);
  write_depth_png(shot, "depth", unit);
  write_labels_png(shot, "mask.png");
  return shot;
}

#define MILLIMETRES ", 'depth_unit': 0.001"
#define RECTIFIED(n, fx, fy, ppx, ppy, width, height)                                            \
  "'rectified." n ".fx': '" fx "', 'rectified." n ".fy': '" fy "', 'rectified." n ".ppx': '" ppx \
  "', 'rectified." n ".ppy': '" ppy "', 'rectified." n ".width': '" width "', 'rectified." n     \
  ".height': '" height "', "
#define STREAM(name, size, fx, model)                                \
  " Intrinsic of '" name "' / " size                                 \
  " / {Z16}\n  Width: \t160\n  Height: \t120\n  PPX: \t79.5\n"       \
  "  PPY: \t60\n  Fx: \t" fx "\n  Fy: \t201\n  Distortion: \t" model \
  "\n  Coeffs: \t0 \t0 \t0 \t0 \t0\n"                                \
  "  FOV (deg): \t43.6 x 33.2\n\n"

static void the_depths_size_chooses_and_scales_the_camera(void** state) {
  static const char* const kFiles[] = {
      "{'fx': 800, 'fy': 804, 'cx': 319.5, 'cy': 241.5, 'width': 640, 'height': 480}",
      "{'baseline': '-50', 'intrinsic_left.x.x': '0.5', " RECTIFIED("0", "950", "950", "960", "540",
                                                                    "1920", "1080")
          RECTIFIED("1", "0", "0", "0", "0", "160", "120")
              RECTIFIED("2", "200", "201", "79.5", "60", "160", "120")
                  RECTIFIED("3", "570", "570", "360", "350", "0", "0") "}",
      "{'color': {'K': [900, 900, 640, 360], 'width': 1280, 'height': 720, 'model': 'ftheta'},"
      " 'depth': {'K': [200, 201, 79.5, 60], 'width': 160, 'height': 120}}",
      "width: 640\nheight: 480\nK: [400,0,259,0,402,160,0,0,1]\nbinning_x: 2\nbinning_y: 2\n"
      "roi:\n  x_offset: 100\n  y_offset: 40\n  width: 320\n  height: 240\n",
      "width: 320\nheight: 240\nk: [400,0,159,0,402,120,0,0,1]\nbinning_x: 2\nbinning_y: 2\n"
      "p: [400,0,159,0,0,402,120,0,0,0,1,0]\nroi: {x_offset: 0, y_offset: 0, width: 0, height: 0}",
  };
  Shot* shot = shot_in(state, 0.001);
  for (size_t i = 0; i < COUNT(kFiles); i++) {
    assert_imports(shot, kFiles[i], MILLIMETRES);
    assert_string_equal(shot->warnings, "");
  }
  assert_imports(shot, kFiles[1], MILLIMETRES ", 'color': 'mask.png'");
  assert_contains(shot->warnings, "\"rectified.2\" is taken, which is the depth stream's");
  assert_refused(*state, import_with(shot, kFiles[2], MILLIMETRES ", 'camera': 'color'"),
                 "are for 1280x720 images but the depth is 160x120");
}

static void a_region_may_lie_far_from_the_axis(void** state) {
  Shot* shot = shot_in(state, 0.001);
  assert_succeeds(*state,
                  import_with(shot,
                              "width: 320\nheight: 240\nK: [200,0,159.5,0,201,119.5,0,0,1]\n"
                              "roi: {x_offset: 0, y_offset: 0, width: 160, height: 120}",
                              MILLIMETRES));
  assert_true(shot->seen.views->camera.cx == 159.5 && shot->seen.views->camera.fx == 200);
  assert_string_equal(shot->warnings, "");
}

static void a_name_chooses_among_cameras_of_one_size(void** state) {
  static const char* const kFiles[][2] = {
      {"Intrinsic Parameters:\n" STREAM("Depth", "160x120", "130", "Brown Conrady")
           STREAM("Color", "160x120", "200",
                  "Inverse Brown Conrady") "Extrinsic from 'Depth' To 'Color' :\n Rotation "
                                           "Matrix:\n 1 0 0\n 0 1 0\n 0 0 1\n",
       "color"},
      {"fx_depth = 130\nfy_depth = 130\ncx_depth = 80\ncy_depth = 60\n"
       "fx_color = 200\nfy_color = 201\ncx_color = 79.5\ncy_color = 60\n",
       "color"},
      {"[LEFT_CAM]\nfx=130\nfy=130\ncx=80\ncy=60\n[RIGHT_CAM]\ncx=79.5\ncy=60\nfx=200\nfy=201\n",
       "right"},
      {"{'M1': [130,0,80,0,130,60,0,0,1], 'D1': [0.1,0,0,0,0], 'M2': [200,0,79.5,0,201,60,0,0,1], "
       "'D2': [0,0,0,0,0]}",
       "2"},
      {"[{'name': 'ir', 'K': [130, 130, 80, 60]}, {'name': 'rgb', 'K': [200, 201, 79.5, 60]}]",
       "rgb"},
  };
  Shot* shot = shot_in(state, 0.001);
  for (size_t i = 0; i < COUNT(kFiles); i++) {
    assert_refused(*state, import_with(shot, kFiles[i][0], MILLIMETRES),
                   "set \"camera\" to the one");
    assert_imports(shot, kFiles[i][0],
                   arena_format(shot->box->arena, MILLIMETRES ", 'camera': '%s'", kFiles[i][1]));
  }
  assert_refused(*state, import_with(shot, kFiles[0][0], MILLIMETRES ", 'camera': 'left'"),
                 "give one of \"Depth\", \"Color\"");
}

static void an_azure_kinect_has_a_camera_for_each_mode(void** state) {
  Intrinsics k;
  assert_succeeds(
      *state,
      read_form(
          *state,
          "{'CalibrationInformation': {'Cameras': [{'Purpose': 'CALIBRATION_CameraPurposeDepth', "
          "'Intrinsics': {'ModelType': 'CALIBRATION_LensDistortionModelBrownConrady', "
          "'ModelParameters': [0.5, 0.5, 0.5, 0.25, 1, 2, 3, 4, 5, 6, 0, 0, 0.02, 0.01]}}]}}",
          &k));
  assert_int_equal(k.choice_count, 4);
  k = k.choices[1];
  assert_true(k.width == 640 && k.fx == 512 && k.fy == 256 && k.cx == 319.5 && k.cy == 331.5);
  assert_memory_equal(k.lens.coefficients, ((double[]){1, 2, 0.01, 0.02, 3, 4, 5, 6}), 64);
}

static void a_depth_scale_is_read_as_its_tool_means_it(void** state) {
  static const char* const kScales[] = {"0.1", "0.0001", "10000"};
  Shot* shot = shot_in(state, 0.0001);
  for (size_t i = 0; i < 2 * COUNT(kScales); i++) {
    // Depth that was converted to metres keeps the camera's file.
    if (i == COUNT(kScales)) write_depth_tiff(shot, "depth", "w", false);
    assert_imports(shot,
                   arena_format(shot->box->arena,
                                "{'cx': 79.5, 'cy': 60, 'depth_scale': %s, 'fx': 200, 'fy': 201, "
                                "'height': 120, 'width': 160}",
                                kScales[i % COUNT(kScales)]),
                   "");
  }
  for (int i = 0; i < shot->pixels; i++) shot->depth[i] *= 1000;
  write_depth_tiff(shot, "depth", "w", false);
  assert_imports(shot, "{'cam_K': [200,0,79.5,0,201,60,0,0,1], 'depth_scale': 1}", "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(pinholes_come_as_people_write_them),
      SANDBOXED(lenses_come_as_each_tool_writes_them),
      SANDBOXED(line_ends_and_utf16_change_nothing),
      SANDBOXED(what_is_ambiguous_or_wrong_is_named),
      SANDBOXED(files_past_a_limit_are_refused),
      SANDBOXED(the_depths_size_chooses_and_scales_the_camera),
      SANDBOXED(a_region_may_lie_far_from_the_axis),
      SANDBOXED(a_name_chooses_among_cameras_of_one_size),
      SANDBOXED(an_azure_kinect_has_a_camera_for_each_mode),
      SANDBOXED(a_depth_scale_is_read_as_its_tool_means_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
