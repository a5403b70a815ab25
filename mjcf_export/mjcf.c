#include "mjcf_export/mjcf.h"

#include "core/text.h"
#include "mjcf_export/assets.h"
#include "mjcf_export/mesh_owners.h"

// As in MuJoCo Menagerie.
enum { VISUAL_GROUP = 2, COLLISION_GROUP = 3 };
// MuJoCo's default size of an offscreen image.
enum { LEAST_WIDTH = 640, LEAST_HEIGHT = 480 };

// Only the ratio of focal length to sensor size matters, so any pixel size, in metres, will do.
static const double kPixelSize = 1e-5;
// A texture holds the light of the photograph already. MuJoCo caps the sum of its lights at 1, so
// with this much ambient light nearly every surface shows just its texture. A light that casts
// shadows is added after the cap. For that reason the materials do not glow: they would burn out
// under a host's lights, whereas a host that attaches the scene drops this setting.
static const double kAmbient = 0.8;

// MuJoCo's, in m/s². What is left at its default, as the step always is, does not override a model
// that includes ours.
static const double kDefaultGravity = 9.81;

// MuJoCo's arena, in bytes: its own default, plus room for each contact with its constraint rows,
// plus a few dense matrices over the degrees of freedom.
static const double kBaseMemory = 16 << 20;
static const double kContactMemory = 8 << 10;
static const double kMatrixCount = 4;
// Users stir the scene, so allow this many contacts for each geom and each contact at rest.
static const double kContactsEach = 4;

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

static bool has_surface(const ModelBody* body) {
  return body->visual.surface.mesh.triangle_count > 0;
}

static bool has_textures(const Model* model) {
  for (int b = 0; b < model->body_count; b++)
    if (model->bodies[b].visual.texture.rgb) return true;
  return false;
}

// Each name of an object's geoms and assets ends in "_visual", "_hullN" or "_footN".
const char* mjcf_visual_name(Arena* arena, const Model* model, int body) {
  return arena_format(arena, body < model->object_count ? "%s_visual" : "%s_surface",
                      model->bodies[body].name);
}

static const char* visual_name(Text* xml, const Model* model, int body) {
  return escape_markup(xml->arena, mjcf_visual_name(xml->arena, model, body));
}

// Also the name of its texture.
static const char* material_name(Text* xml, const Model* model, int body) {
  return body < model->object_count ? visual_name(xml, model, body)
                                    : escape_markup(xml->arena, model->bodies[body].name);
}

// The light that suits textures would bleach a plain colour, so where there are any, scenery
// without one gets a flat texture.
static bool has_material(const Model* model, int body) {
  return body < model->object_count ? model->bodies[body].visual.texture.rgb != NULL
                                    : has_textures(model);
}

static double arena_megabytes(const Model* model) {
  double sources = 0;  // a foot is both a geom and a contact at rest
  for (const ModelBody* body = model->bodies; body < model->bodies + model->object_count; body++)
    for (int g = 0; g < body->geom_count; g++) sources += 1 + body->geoms[g].is_foot;
  double matrix = sizeof(double) * square(6.0 * model->object_count);
  double bytes = kBaseMemory + kContactMemory * kContactsEach * sources + kMatrixCount * matrix;
  return ceil(bytes / (1 << 20));
}

static void write_options(Text* xml, const Model* model, ContactProfile profile) {
  text_add(xml, "  <option");
  if (profile.impedance_ratio > 0)
    text_format(xml, " impratio=\"%g\" cone=\"elliptic\"", profile.impedance_ratio);
  if (profile.tolerance > 0) text_format(xml, " tolerance=\"%g\"", profile.tolerance);
  if (model->gravity != kDefaultGravity) text_format(xml, " gravity=\"0 0 %.9g\"", -model->gravity);
  text_format(xml, "/>\n\n  <size memory=\"%.0fM\"/>\n\n", arena_megabytes(model));
}

// The names of the classes start with `family`.
static void write_classes(Text* xml, const Model* model, ContactProfile profile,
                          const char* family) {
  text_format(xml,
              "  <default>\n"
              "    <default class=\"%s\">\n"
              "      <default class=\"%s_visual\">\n"
              "        <geom type=\"mesh\" contype=\"0\" conaffinity=\"0\" group=\"%d\"/>\n"
              "      </default>\n"
              "      <default class=\"%s_collision\">\n"
              "        <geom type=\"mesh\" group=\"%d\" solref=\"%g %g\" solimp=\"%g %g %g\"/>\n"
              "      </default>\n"
              "    </default>\n"
              "  </default>\n\n",
              family, family, VISUAL_GROUP, family, COLLISION_GROUP, profile.solref[0],
              profile.solref[1], profile.solimp[0], profile.solimp[1],
              greater(profile.solimp[2] * model->clearance, profile.least_width));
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
    if (i > 0) text_add(xml, " ");
    write_point(xml, mesh->vertices[i]);
  }
  if (mapped->uvs) text_format(xml, "\"\n      texcoord=\"");
  for (int i = 0; mapped->uvs && i < mesh->vertex_count; i++) {
    if (i > 0) text_add(xml, " ");
    write_uv(xml, mapped->uvs[i]);
  }
  text_format(xml, "\"\n      face=\"");
  for (int i = 0; i < 3 * mesh->triangle_count; i++) {
    if (i > 0) text_add(xml, " ");
    text_add_integer(xml, mesh->triangles[i / 3].v[i % 3]);
  }
  text_format(xml, "\"/>\n");
}

static void write_material(Text* xml, const char* name, const Visual* visual, const char* path) {
  text_format(xml, "    <texture name=\"%s\" type=\"2d\"", name);
  if (visual->texture.rgb) {
    text_format(xml, " file=\"%s\"/>\n", path);
  } else {
    text_format(xml, " builtin=\"flat\" width=\"4\" height=\"4\" rgb1=\"%.6g %.6g %.6g\"/>\n",
                visual->color.x, visual->color.y, visual->color.z);
  }
  text_format(xml, "    <material name=\"%s\" texture=\"%s\" specular=\"0\"/>\n", name, name);
}

static void write_assets(Text* xml, const Model* model, const MeshOwners* owners, int index,
                         BodyPaths paths) {
  const ModelBody* body = &model->bodies[index];
  if (has_material(model, index))
    write_material(xml, material_name(xml, model, index), &body->visual, paths.texture);
  if (has_surface(body) && owners[index].visual == index) {
    text_format(xml, "    <mesh name=\"%s\"", visual_name(xml, model, index));
    write_mesh_source(xml, &body->visual.surface, paths.visual);
  }
  for (int g = 0; g < body->geom_count; g++) {
    const ModelGeom* geom = &body->geoms[g];
    if (is_primitive(geom) || geom_owner(model, owners, index, g) != index) continue;
    text_format(xml, "    <mesh name=\"%s\"", escape_markup(xml->arena, geom->name));
    write_mesh_source(xml, &(MappedMesh){.mesh = geom->mesh}, paths.geoms ? paths.geoms[g] : NULL);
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

static void write_paint(Text* xml, const Model* model, int index) {
  if (has_material(model, index)) {
    text_format(xml, " material=\"%s\"", material_name(xml, model, index));
  } else {
    write_color(xml, model->bodies[index].visual.color);
  }
}

// An object's lies in its body, and that of scenery in the world. Its mesh is that of `owner`.
static void write_visual(Text* xml, const Model* model, int index, int owner, const char* family) {
  const bool is_object = index < model->object_count;
  const char* name = visual_name(xml, model, index);
  text_format(xml, "%s<geom name=\"%s\" class=\"%s_visual\"", is_object ? "      " : "    ", name,
              family);
  if (!is_object) write_pose(xml, model->bodies[index].pose);
  write_paint(xml, model, index);
  text_format(xml, " mesh=\"%s\"/>\n", visual_name(xml, model, owner));
}

// The shape of `geom`, a `pose` in the parent, and a friction. `mesh` names its asset, if it has
// one.
static void write_solid(Text* xml, const ModelGeom* geom, const char* mesh, Affine pose,
                        double friction) {
  write_pose(xml, pose);
  text_format(xml, " friction=\"%.9g\"", friction);
  const Vec3 half = geom->half_size;
  if (!is_primitive(geom)) {
    text_format(xml, " mesh=\"%s\"", escape_markup(xml->arena, mesh));
  } else if (geom->kind == PRIMITIVE_BOX) {
    write_vector(xml, "size", half);
  } else {
    text_format(xml, " size=\"%.9g", half.x);
    if (geom->kind != PRIMITIVE_SPHERE) text_format(xml, " %.9g", half.z);
    text_add(xml, "\"");
  }
}

static void write_object(Text* xml, const Model* model, const MeshOwners* owners, int index,
                         ContactProfile profile, const char* family) {
  const ModelBody* body = &model->bodies[index];
  const char* name = escape_markup(xml->arena, body->name);
  text_format(xml, "    <body name=\"%s\"", name);
  write_pose(xml, body->pose);
  text_format(xml, ">\n");
  write_inertial(xml, body->mass);
  // Unlike <joint>, this takes no damping from the defaults of a model that includes ours.
  if (!body->is_static) text_format(xml, "      <freejoint name=\"%s\"/>\n", name);
  if (has_surface(body)) write_visual(xml, model, index, owners[index].visual, family);
  for (int g = 0; g < body->geom_count; g++) {
    const ModelGeom* geom = &body->geoms[g];
    text_format(xml, "      <geom name=\"%s\" class=\"%s_collision\"",
                escape_markup(xml->arena, geom->name), family);
    if (is_primitive(geom)) text_format(xml, " type=\"%s\"", primitive_name(geom->kind));
    if (geom->on_scenery && profile.on_hosts_table)
      text_format(xml, " solimp=\"%g %g\"", profile.table_impedance, profile.table_impedance);
    write_solid(xml, geom, model->bodies[geom_owner(model, owners, index, g)].geoms[g].name,
                geom->frame, body->friction);
    text_format(xml, "/>\n");
  }
  text_format(xml, "    </body>\n");
}

// Its geoms belong to the world, and are their own visuals unless it has a surface. Where they
// stand in for a host's table, they have no class, and so MuJoCo's default contact settings.
static void write_scenery(Text* xml, const Model* model, int index, ContactProfile profile) {
  const ModelBody* body = &model->bodies[index];
  for (const ModelGeom* geom = body->geoms; geom < body->geoms + body->geom_count; geom++) {
    text_format(xml, "    <geom name=\"%s\"%s type=\"%s\" group=\"%d\"",
                escape_markup(xml->arena, geom->name),
                profile.on_hosts_table ? "" : " class=\"atrest_collision\"",
                primitive_name(geom->kind), has_surface(body) ? COLLISION_GROUP : VISUAL_GROUP);
    write_solid(xml, geom, geom->name, compose(body->pose, geom->frame), body->friction);
    if (has_surface(body)) {
      write_color(xml, body->visual.color);
    } else {
      write_paint(xml, model, index);
    }
    text_format(xml, "/>\n");
  }
  if (has_surface(body)) write_visual(xml, model, index, index, "atrest");
}

// MuJoCo's cameras look along -z with y up, and count the principal point from the image's middle,
// leftward and upward.
static void write_camera(Text* xml, int index, const Camera* seen) {
  const Affine flip = {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {0, 0, 0}};
  text_format(xml, "    <camera name=\"view%d\"", index);
  write_pose(xml, compose(seen->pose, flip));
  text_format(xml,
              " resolution=\"%d %d\" sensorsize=\"%.9g %.9g\" focalpixel=\"%.9g %.9g\" "
              "principalpixel=\"%.9g %.9g\"/>\n",
              seen->width, seen->height, kPixelSize * seen->width, kPixelSize * seen->height,
              seen->fx, seen->fy, (seen->width - 1) / 2.0 - seen->cx,
              (seen->height - 1) / 2.0 - seen->cy);
}

static void write_render_settings(Text* xml, const Model* model) {
  int width = LEAST_WIDTH, height = LEAST_HEIGHT;
  for (int c = 0; c < model->camera_count; c++) {
    width = imax(width, model->cameras[c].width);
    height = imax(height, model->cameras[c].height);
  }
  text_format(xml, "  <visual>\n");
  if (width > LEAST_WIDTH || height > LEAST_HEIGHT)
    text_format(xml, "    <global offwidth=\"%d\" offheight=\"%d\"/>\n", width, height);
  if (has_textures(model))
    text_format(xml, "    <headlight ambient=\"%g %g %g\"/>\n", kAmbient, kAmbient, kAmbient);
  text_format(xml, "  </visual>\n\n");
}

static void write_world(Text* xml, const Model* model, const MeshOwners* owners,
                        ContactProfile profile) {
  text_format(xml, "  <worldbody>\n");
  for (int b = model->object_count; b < model->body_count; b++)
    write_scenery(xml, model, b, profile);
  for (int c = 0; c < model->camera_count; c++) write_camera(xml, c, &model->cameras[c]);
  text_format(xml, "    <light name=\"overhead\" directional=\"true\"");
  if (has_textures(model)) text_format(xml, " castshadow=\"false\"");
  write_vector(xml, "pos", model->light);
  text_format(xml, "/>\n");
  for (int b = 0; b < model->object_count; b++)
    write_object(xml, model, owners, b, profile, "atrest");
  text_format(xml, "  </worldbody>\n");
}

static void write_sensors(Text* xml, const Model* model) {
  Text sensors = {.arena = xml->arena};
  for (int b = 0; b < model->object_count; b++) {
    if (model->bodies[b].is_static) continue;
    const char* name = escape_markup(xml->arena, model->bodies[b].name);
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

const char* mjcf_scene(Arena* arena, const Model* model, ContactProfile profile,
                       const BodyPaths* paths, bool add_sensors) {
  Text xml = {.arena = arena};
  const MeshOwners* owners = mesh_owners_find(arena, model);
  profile = contact_profile_for(model, profile);
  text_format(&xml, "<mujoco model=\"atrest\">\n");
  write_options(&xml, model, profile);
  write_render_settings(&xml, model);
  write_classes(&xml, model, profile, "atrest");
  text_format(&xml, "  <asset>\n");
  for (int b = 0; b < model->body_count; b++)
    write_assets(&xml, model, owners, b, paths ? paths[b] : (BodyPaths){0});
  text_format(&xml, "  </asset>\n\n");
  write_world(&xml, model, owners, profile);
  if (add_sensors) write_sensors(&xml, model);
  text_format(&xml, "</mujoco>\n");
  return xml.data;
}

// The object's name is part of its classes' names, so that one model can include several objects.
const char* mjcf_object(Arena* arena, const Model* model, ContactProfile profile,
                        const char* texture) {
  profile.on_hosts_table = true;
  Text xml = {.arena = arena};
  const char* name = escape_markup(arena, model->bodies->name);
  const MeshOwners itself = {0, 0};
  const char* family = arena_format(arena, "atrest_%s_geom", name);
  text_format(&xml, "<mujoco model=\"%s\">\n", name);
  write_classes(&xml, model, profile, family);
  text_format(&xml, "  <worldbody>\n");
  write_object(&xml, model, &itself, 0, profile, family);
  text_format(&xml, "  </worldbody>\n\n  <asset>\n");
  write_assets(&xml, model, &itself, 0, (BodyPaths){.texture = texture});
  text_format(&xml, "  </asset>\n</mujoco>\n");
  return xml.data;
}
