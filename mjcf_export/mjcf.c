#include "mjcf_export/mjcf.h"

#include "core/text.h"
#include "mjcf_export/physics.h"

// As in MuJoCo Menagerie.
enum { VISUAL_GROUP = 2, COLLISION_GROUP = 3 };
// MuJoCo's default size of an offscreen image.
enum { LEAST_WIDTH = 640, LEAST_HEIGHT = 480 };

// An object alone stands on those of its feet that reach below this height, in metres.
static const double kSoleHeight = 1e-3;
// Only the ratio of focal length to sensor size matters, so any pixel size, in metres, will do.
static const double kPixelSize = 1e-5;
// Of the light above the support, in metres.
static const double kLightHeight = 2;
// A texture holds the light of the photograph already. MuJoCo caps the sum of its lights at 1, so
// with this much ambient light nearly every surface shows just its texture. A light that casts
// shadows is added after the cap. For that reason the materials do not glow: they would burn out
// under a host's lights, whereas a host that attaches the scene drops this setting.
static const double kAmbient = 0.8;

// Nine digits throughout: contacts at rest are about a micrometre deep.
static void write_vector(Text* xml, const char* attribute, Vec3 v) {
  text_format(xml, " %s=\"%.9g %.9g %.9g\"", attribute, v.x, v.y, v.z);
}

static void write_pose(Text* xml, Affine pose) {
  Quat q = quat_from_rotation(pose.linear);
  write_vector(xml, "pos", pose.offset);
  text_format(xml, " quat=\"%.9g %.9g %.9g %.9g\"", q.w, q.x, q.y, q.z);
}

static void write_color(Text* xml, Vec3 color) {
  text_format(xml, " rgba=\"%.6g %.6g %.6g 1\"", color.x, color.y, color.z);
}

static const char* name_of(Text* xml, const MjcfScene* scene, int body) {
  return escape_markup(xml->arena, scene->parts->observation->objects[body].name);
}

static Affine pose_of(const MjcfScene* scene, int body) {
  return scene->poses ? scene->poses[body] : scene->parts->estimate->bodies[body].pose;
}

static const Visual* visual_of(const MjcfScene* scene, int body) {
  const Visual* visual = scene->visuals ? &scene->visuals->bodies[body] : NULL;
  return visual && visual->surface.mesh.triangle_count > 0 ? visual : NULL;
}

static bool has_textures(const MjcfScene* scene) {
  for (int b = 0; scene->visuals && b < scene->parts->estimate->object_count; b++) {
    if (scene->visuals->bodies[b].texture.rgb) return true;
  }
  return false;
}

static void write_classes(Text* xml, const char* family) {
  text_format(xml,
              "  <default>\n"
              "    <default class=\"%s\">\n"
              "      <default class=\"%s_visual\">\n"
              "        <geom type=\"mesh\" contype=\"0\" conaffinity=\"0\" group=\"%d\"/>\n"
              "      </default>\n"
              "      <default class=\"%s_collision\">\n"
              "        <geom type=\"mesh\" group=\"%d\"",
              family, family, VISUAL_GROUP, family, COLLISION_GROUP);
  physics_write_contact(xml);
  text_format(xml, "/>\n      </default>\n    </default>\n  </default>\n\n");
}

// No meshdir: it would break an <include> from another folder, and replace the host's.
static void write_mesh_source(Text* xml, const MappedMesh* mapped, const char* path) {
  if (path) {
    text_format(xml, " file=\"%s\"/>\n", path);
    return;
  }
  const Mesh* mesh = &mapped->mesh;
  text_format(xml, "\n      vertex=\"");
  for (int i = 0; i < mesh->vertex_count; i++) {
    Vec3 p = mesh->vertices[i];
    text_format(xml, "%s%.9g %.9g %.9g", i ? " " : "", (double)(float)p.x, (double)(float)p.y,
                (double)(float)p.z);
  }
  if (mapped->uvs) text_format(xml, "\"\n      texcoord=\"");
  for (int i = 0; mapped->uvs && i < mesh->vertex_count; i++)
    text_format(xml, "%s%.6f %.6f", i ? " " : "", mapped->uvs[i].u, mapped->uvs[i].v);
  text_format(xml, "\"\n      face=\"");
  for (int i = 0; i < mesh->triangle_count; i++) {
    const int* v = mesh->triangles[i].v;
    text_format(xml, "%s%d %d %d", i ? " " : "", v[0], v[1], v[2]);
  }
  text_format(xml, "\"/>\n");
}

static void write_assets(Text* xml, const MjcfScene* scene, int body, BodyPaths paths) {
  const char* name = name_of(xml, scene, body);
  const Visual* visual = visual_of(scene, body);
  if (visual && visual->texture.rgb) {
    text_format(xml, "    <texture name=\"%s_visual\" type=\"2d\" file=\"%s\"/>\n", name,
                paths.texture);
    text_format(xml, "    <material name=\"%s_visual\" texture=\"%s_visual\" specular=\"0\"/>\n",
                name, name);
  }
  if (visual) {
    text_format(xml, "    <mesh name=\"%s_visual\"", name);
    write_mesh_source(xml, &visual->surface, paths.visual);
  }
  const BodyParts* parts = &scene->parts->bodies[body];
  for (int p = 0; p < parts->part_count; p++) {
    text_format(xml, "    <mesh name=\"%s\"", escape_markup(xml->arena, parts->parts[p].name));
    write_mesh_source(xml, &(MappedMesh){.mesh = parts->parts[p].mesh},
                      paths.parts ? paths.parts[p] : NULL);
  }
}

// MuJoCo's own eigensolver has an absolute tolerance, which is too coarse for small objects.
static void write_inertial(Text* xml, MassProperties mass) {
  Mat3 axes;
  Vec3 moments = symmetric_eigen(mass.inertia, &axes);
  text_format(xml, "      <inertial");
  write_pose(xml, (Affine){axes, mass.center});
  text_format(xml, " mass=\"%.9g\"", mass.mass);
  write_vector(xml, "diaginertia", moments);
  text_format(xml, "/>\n");
}

static void write_visual(Text* xml, const Visual* visual, const char* name, const char* family) {
  text_format(xml, "      <geom name=\"%s_visual\" class=\"%s_visual\"", name, family);
  if (visual->texture.rgb) {
    text_format(xml, " material=\"%s_visual\"", name);
  } else {
    write_color(xml, visual->color);
  }
  text_format(xml, " mesh=\"%s_visual\"/>\n", name);
}

static double lowest_height(const Part* part, Affine pose) {
  const Affine frame = compose(pose, part->frame);
  double lowest = INFINITY;
  for (int i = 0; i < part->mesh.vertex_count; i++)
    lowest = lesser(lowest, transform(frame, part->mesh.vertices[i]).z);
  return lowest;
}

// Whether the part is a foot on a host's table. An object alone stands on one at z = 0.
static bool meets_hosts_table(const MjcfScene* scene, const Part* part, Affine pose) {
  if (scene->table == TABLE_AT_ZERO)
    return part->is_foot && lowest_height(part, pose) < kSoleHeight;
  return part->on_support && scene->table != TABLE_OWN;
}

static void write_body(Text* xml, const MjcfScene* scene, int body, Affine pose,
                       const char* family) {
  const ObservedObject* object = &scene->parts->observation->objects[body];
  const char* name = name_of(xml, scene, body);
  text_format(xml, "    <body name=\"%s\"", name);
  write_pose(xml, pose);
  text_format(xml, ">\n");
  write_inertial(xml, scene->parts->estimate->bodies[body].mass);
  // Unlike <joint>, this takes no damping from the defaults of a model that includes ours.
  if (!object->is_static) text_format(xml, "      <freejoint name=\"%s\"/>\n", name);
  const Visual* visual = visual_of(scene, body);
  if (visual) write_visual(xml, visual, name, family);
  const BodyParts* parts = &scene->parts->bodies[body];
  for (int p = 0; p < parts->part_count; p++) {
    const char* part = escape_markup(xml->arena, parts->parts[p].name);
    text_format(xml, "      <geom name=\"%s\" class=\"%s_collision\"", part, family);
    write_pose(xml, parts->parts[p].frame);
    if (meets_hosts_table(scene, &parts->parts[p], pose)) physics_write_table_contact(xml);
    text_format(xml, " friction=\"%.9g\" mesh=\"%s\"/>\n", object->friction, part);
  }
  text_format(xml, "    </body>\n");
}

// The light that suits textures would bleach a plain colour.
static void write_support_material(Text* xml, Vec3 color) {
  text_format(xml,
              "    <texture name=\"support\" type=\"2d\" builtin=\"flat\" width=\"4\" height=\"4\" "
              "rgb1=\"%.6g %.6g %.6g\"/>\n"
              "    <material name=\"support\" texture=\"support\" specular=\"0\"/>\n",
              color.x, color.y, color.z);
}

// A box, since a plane touches a mesh at three points at most. It is its own visual.
static void write_support(Text* xml, const MjcfScene* scene) {
  const Estimate* estimate = scene->parts->estimate;
  const EstimatedBody* support = &estimate->bodies[estimate->object_count];
  text_format(xml, "    <geom name=\"support\"%s type=\"box\"",
              scene->table == TABLE_OWN ? " class=\"atrest_collision\"" : "");
  write_vector(xml, "size", support->hulls[0].box.high);
  write_pose(xml, support->pose);
  text_format(xml, " group=\"%d\" friction=\"%.9g\"", VISUAL_GROUP, support->friction);
  if (has_textures(scene)) {
    text_format(xml, " material=\"support\"");
  } else if (scene->visuals) {
    write_color(xml, scene->visuals->support_color);
  }
  text_format(xml, "/>\n");
}

// MuJoCo's cameras look along -z with y up, and count the principal point from the image's middle,
// leftward and upward.
static void write_camera(Text* xml, int index, const Camera* seen, Affine to_model) {
  const Affine flip = {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {0, 0, 0}};
  text_format(xml, "    <camera name=\"view%d\"", index);
  write_pose(xml, compose(to_model, compose(seen->pose, flip)));
  text_format(xml,
              " resolution=\"%d %d\" sensorsize=\"%.9g %.9g\" focalpixel=\"%.9g %.9g\" "
              "principalpixel=\"%.9g %.9g\"/>\n",
              seen->width, seen->height, kPixelSize * seen->width, kPixelSize * seen->height,
              seen->fx, seen->fy, (seen->width - 1) / 2.0 - seen->cx,
              (seen->height - 1) / 2.0 - seen->cy);
}

static void write_render_settings(Text* xml, const MjcfScene* scene) {
  const Observation* observation = scene->parts->observation;
  int width = LEAST_WIDTH, height = LEAST_HEIGHT;
  for (int v = 0; v < observation->view_count; v++) {
    width = imax(width, observation->views[v].camera.width);
    height = imax(height, observation->views[v].camera.height);
  }
  text_format(xml, "  <visual>\n");
  if (width > LEAST_WIDTH || height > LEAST_HEIGHT)
    text_format(xml, "    <global offwidth=\"%d\" offheight=\"%d\"/>\n", width, height);
  if (has_textures(scene))
    text_format(xml, "    <headlight ambient=\"%g %g %g\"/>\n", kAmbient, kAmbient, kAmbient);
  text_format(xml, "  </visual>\n\n");
}

static void write_world(Text* xml, const MjcfScene* scene) {
  const Observation* observation = scene->parts->observation;
  const Estimate* estimate = scene->parts->estimate;
  text_format(xml, "  <worldbody>\n");
  if (scene->table != TABLE_HOSTS) write_support(xml, scene);
  for (int v = 0; v < observation->view_count; v++)
    write_camera(xml, v, &observation->views[v].camera, estimate->world_to_model);
  text_format(xml, "    <light name=\"overhead\" directional=\"true\"");
  if (has_textures(scene)) text_format(xml, " castshadow=\"false\"");
  write_vector(xml, "pos",
               add(estimate->bodies[estimate->object_count].pose.offset, vec3(0, 0, kLightHeight)));
  text_format(xml, "/>\n");
  for (int b = 0; b < estimate->object_count; b++)
    write_body(xml, scene, b, pose_of(scene, b), "atrest");
  text_format(xml, "  </worldbody>\n");
}

static void write_sensors(Text* xml, const MjcfScene* scene) {
  Text sensors = {.arena = xml->arena};
  for (int b = 0; b < scene->parts->estimate->object_count; b++) {
    if (scene->parts->observation->objects[b].is_static) continue;
    const char* name = name_of(xml, scene, b);
    text_format(&sensors,
                "    <plugin name=\"%s_rest\" instance=\"atrest_rest\" objtype=\"body\" "
                "objname=\"%s\"/>\n",
                name, name);
  }
  if (!sensors.data) return;
  // MuJoCo crashes when a sensor with an implicit instance is deleted from a spec.
  text_format(xml,
              "\n  <extension>\n    <plugin plugin=\"atrest.rest\">\n"
              "      <instance name=\"atrest_rest\"/>\n    </plugin>\n  </extension>\n\n");
  text_format(xml, "  <sensor>\n%s  </sensor>\n", sensors.data);
}

const char* mjcf_scene(Arena* arena, const MjcfScene* scene) {
  Text xml = {.arena = arena};
  text_format(&xml, "<mujoco model=\"atrest\">\n");
  physics_write_options(&xml, scene->parts);
  write_render_settings(&xml, scene);
  write_classes(&xml, "atrest");
  text_format(&xml, "  <asset>\n");
  if (has_textures(scene) && scene->table != TABLE_HOSTS)
    write_support_material(&xml, scene->visuals->support_color);
  for (int b = 0; b < scene->parts->estimate->object_count; b++)
    write_assets(&xml, scene, b, scene->paths ? scene->paths[b] : (BodyPaths){0});
  text_format(&xml, "  </asset>\n\n");
  write_world(&xml, scene);
  if (scene->add_sensors) write_sensors(&xml, scene);
  text_format(&xml, "</mujoco>\n");
  return xml.data;
}

static Affine standing_pose(const MjcfScene* scene, int body) {
  Affine pose = {pose_of(scene, body).linear, {0, 0, 0}};
  const BodyParts* parts = &scene->parts->bodies[body];
  double lowest = INFINITY;
  for (int p = 0; p < parts->part_count; p++)
    lowest = lesser(lowest, lowest_height(&parts->parts[p], pose));
  Vec3 center = transform(pose, scene->parts->estimate->bodies[body].mass.center);
  pose.offset = vec3(-center.x, -center.y, -lowest);
  return pose;
}

// Its classes bear its name, so that one model can include several objects.
const char* mjcf_object(Arena* arena, const MjcfScene* scene, int body, const char* texture) {
  Text xml = {.arena = arena};
  const char* name = name_of(&xml, scene, body);
  const char* family = arena_format(arena, "atrest_%s_geom", name);
  text_format(&xml, "<mujoco model=\"%s\">\n", name);
  write_classes(&xml, family);
  text_format(&xml, "  <worldbody>\n");
  MjcfScene alone = *scene;
  alone.table = TABLE_AT_ZERO;
  write_body(&xml, &alone, body, standing_pose(scene, body), family);
  text_format(&xml, "  </worldbody>\n\n  <asset>\n");
  write_assets(&xml, scene, body, (BodyPaths){.texture = texture});
  text_format(&xml, "  </asset>\n</mujoco>\n");
  return xml.data;
}
