// The stage has these prims, where BODY and PIECE are identifiers (identifiers.h):
//
//   /World/BODY/{visual, hull0, ..., material, friction}
//   /World/scenery/PIECE/...          the same
//   /World/cameras/view0, ...
//   /PhysicsScene                     outside /World, so that a reference does not bring a second
//   /Meshes/BODY_hull0, ...           abstract; the meshes that several objects have
#include "mjcf_export/usd.h"

#include "core/text.h"
#include "mjcf_export/compliance.h"
#include "mjcf_export/identifiers.h"
#include "mjcf_export/mesh_owners.h"
#include "mjcf_export/small_hulls.h"

enum { MOST_HULL_VERTICES = 64 };  // in PhysX and in Newton

// USD's default, in tenths of the stage's unit. Only its ratio to the aperture matters.
static const double kFocalLength = 0.5;
// In metres. USD's default near plane lies at 1.
static const double kNearPlane = 0.01, kFarPlane = 1000;

typedef struct {
  Arena* arena;
  const Model* model;
  bool is_soft;
  const char* const* identifiers;  // per body
  const MeshOwners* owners;        // per body
  Assets files;
  Text text;
  int depth;  // of the prim that is open
} Stage;

// ---- Syntax

static void indent(Stage* s) {
  text_format(&s->text, "%*s", 4 * s->depth, "");
}

#define LINE(s, ...) (indent(s), text_format(&(s)->text, __VA_ARGS__), text_add(&(s)->text, "\n"))

static const char* quoted(Arena* arena, const char* words) {
  Text text = {.arena = arena};
  text_add(&text, "\"");
  for (const char* c = words; *c; c++) {
    if ((unsigned char)*c < ' ') {
      text_format(&text, "\\%03o", (unsigned)*c);
    } else {
      text_format(&text, *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    }
  }
  text_add(&text, "\"");
  return text.data;
}

typedef struct {
  const char *type, *name;
  const char* schemas;    // quoted, and with commas between
  const char* shown_as;   // any text
  const char* reference;  // the name of a prim in /Meshes
  const char* kind;
} Prim;

static void open_prim(Stage* s, Prim prim) {
  const bool has_metadata = prim.schemas || prim.shown_as || prim.reference || prim.kind;
  LINE(s, "def %s \"%s\"%s", prim.type, prim.name, has_metadata ? " (" : "");
  if (prim.schemas) LINE(s, "    prepend apiSchemas = [%s]", prim.schemas);
  if (prim.shown_as) LINE(s, "    displayName = %s", quoted(s->arena, prim.shown_as));
  if (prim.reference) LINE(s, "    prepend references = </Meshes/%s>", prim.reference);
  if (prim.kind) LINE(s, "    kind = \"%s\"", prim.kind);
  if (has_metadata) LINE(s, ")");
  LINE(s, "{");
  s->depth++;
}

static void close_prim(Stage* s) {
  s->depth--;
  LINE(s, "}");
}

static void write_vector(Stage* s, const char* attribute, Vec3 v) {
  LINE(s, "%s = (%.9g, %.9g, %.9g)", attribute, v.x, v.y, v.z);
}

// In full, since USD takes a small angle from its cosine.
static void write_rotation(Stage* s, const char* attribute, Mat3 rotation) {
  const Quat q = quat_from_rotation(rotation);
  LINE(s, "%s = (%.17g, %.17g, %.17g, %.17g)", attribute, q.w, q.x, q.y, q.z);
}

// The three operations that Isaac expects of a prim that it moves.
static void write_transform(Stage* s, Affine pose, Vec3 scaling) {
  write_vector(s, "double3 xformOp:translate", pose.offset);
  write_rotation(s, "quatd xformOp:orient", pose.linear);
  write_vector(s, "double3 xformOp:scale", scaling);
  LINE(s,
       "uniform token[] xformOpOrder = [\"xformOp:translate\", \"xformOp:orient\", "
       "\"xformOp:scale\"]");
}

static void write_pose(Stage* s, Affine pose) {
  write_transform(s, pose, vec3(1, 1, 1));
}

static void write_points(Stage* s, const char* attribute, const Vec3* points, int count) {
  indent(s);
  text_format(&s->text, "%s = [", attribute);
  for (int i = 0; i < count; i++) {
    text_format(&s->text, "%s(%.9g, %.9g, %.9g)", i ? ", " : "", (double)(float)points[i].x,
                (double)(float)points[i].y, (double)(float)points[i].z);
  }
  text_add(&s->text, "]\n");
}

// ---- Shapes

static void write_extent(Stage* s, Box box) {
  write_points(s, "float3[] extent", (Vec3[]){box.low, box.high}, 2);
}

// Without normals and without subdivision, each face is shaded flat.
static void write_mesh(Stage* s, const MappedMesh* mapped) {
  const Mesh* mesh = &mapped->mesh;
  write_extent(s, box_around(mesh->vertices, mesh->vertex_count));
  write_points(s, "point3f[] points", mesh->vertices, mesh->vertex_count);
  indent(s);
  text_add(&s->text, "int[] faceVertexCounts = [");
  for (int i = 0; i < mesh->triangle_count; i++) text_add(&s->text, i ? ", 3" : "3");
  text_add(&s->text, "]\n");
  indent(s);
  text_add(&s->text, "int[] faceVertexIndices = [");
  for (int i = 0; i < 3 * mesh->triangle_count; i++)
    text_format(&s->text, "%s%d", i ? ", " : "", mesh->triangles[i / 3].v[i % 3]);
  text_add(&s->text, "]\n");
  LINE(s, "uniform token subdivisionScheme = \"none\"");
  if (!mapped->uvs) return;
  indent(s);
  text_add(&s->text, "texCoord2f[] primvars:st = [");  // USD counts upward
  for (int i = 0; i < mesh->vertex_count; i++)
    text_format(&s->text, "%s(%.6f, %.6f)", i ? ", " : "", mapped->uvs[i].u, 1 - mapped->uvs[i].v);
  text_add(&s->text, "] (interpolation = \"vertex\")\n");
}

// A box is a cube that its transform scales.
static void write_primitive(Stage* s, const ModelGeom* geom) {
  Vec3 reach = geom->half_size;
  if (geom->kind == PRIMITIVE_BOX) {
    LINE(s, "double size = 2");
    reach = vec3(1, 1, 1);
  } else {
    LINE(s, "double radius = %.9g", reach.x);
    if (geom->kind != PRIMITIVE_SPHERE) {
      LINE(s, "double height = %.9g", 2 * reach.z);
      LINE(s, "uniform token axis = \"Z\"");
    }
    if (geom->kind != PRIMITIVE_CYLINDER) reach.z += reach.x;
  }
  write_extent(s, (Box){neg(reach), reach});
}

// The name in /Meshes of a body's hull, or of its surface if `geom` is -1. NULL if no other body
// has that mesh.
static const char* shared_name(const Stage* s, int body, int geom) {
  const MeshOwners own = s->owners[body];
  int users = 0;
  for (const MeshOwners* other = s->owners; other < s->owners + s->model->body_count; other++)
    users += geom < 0 ? other->visual == own.visual : other->hulls == own.hulls;
  if (users < 2) return NULL;
  return geom < 0 ? arena_format(s->arena, "%s_visual", s->identifiers[own.visual])
                  : arena_format(s->arena, "%s_hull%d", s->identifiers[own.hulls], geom);
}

static bool has_surface(const ModelBody* body) {
  return body->visual.surface.mesh.triangle_count > 0;
}

static void write_shared_mesh(Stage* s, const char* name, const MappedMesh* mapped) {
  if (!name || !mapped->mesh.triangle_count) return;
  open_prim(s, (Prim){"Mesh", .name = name});
  write_mesh(s, mapped);
  close_prim(s);
}

static void write_shared_meshes(Stage* s) {
  LINE(s, "\nclass \"Meshes\"\n{");
  s->depth++;
  for (int b = 0; b < s->model->object_count; b++) {
    const ModelBody* body = &s->model->bodies[b];
    if (s->owners[b].visual == b)
      write_shared_mesh(s, shared_name(s, b, -1), &body->visual.surface);
    for (int g = 0; s->owners[b].hulls == b && g < body->geom_count; g++)
      write_shared_mesh(s, shared_name(s, b, g), &(MappedMesh){.mesh = body->geoms[g].mesh});
  }
  close_prim(s);
}

// ---- Materials, each a child of the body at `path`

static void write_texture(Stage* s, const char* path, const char* file) {
  open_prim(s, (Prim){"Shader", .name = "coordinates"});
  LINE(s, "uniform token info:id = \"UsdPrimvarReader_float2\"");
  LINE(s, "string inputs:varname = \"st\"");
  LINE(s, "float2 outputs:result");
  close_prim(s);
  open_prim(s, (Prim){"Shader", .name = "texture"});
  LINE(s, "uniform token info:id = \"UsdUVTexture\"");
  LINE(s, "asset inputs:file = @./%s@", file);
  LINE(s, "token inputs:sourceColorSpace = \"sRGB\"");
  LINE(s, "float2 inputs:st.connect = <%s/material/coordinates.outputs:result>", path);
  LINE(s, "token inputs:wrapS = \"clamp\"");
  LINE(s, "token inputs:wrapT = \"clamp\"");
  LINE(s, "float3 outputs:rgb");
  close_prim(s);
}

// A Model's colours are a photograph's, in sRGB.
static double to_linear(double c) {
  return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
}

static void write_material(Stage* s, int index, const char* path) {
  const Visual* visual = &s->model->bodies[index].visual;
  open_prim(s, (Prim){"Material", .name = "material"});
  LINE(s, "token outputs:surface.connect = <%s/material/surface.outputs:surface>", path);
  open_prim(s, (Prim){"Shader", .name = "surface"});
  LINE(s, "uniform token info:id = \"UsdPreviewSurface\"");
  if (visual->texture.rgb) {
    LINE(s, "color3f inputs:diffuseColor.connect = <%s/material/texture.outputs:rgb>", path);
  } else {
    const Vec3 c = visual->color;
    write_vector(s, "color3f inputs:diffuseColor",
                 vec3(to_linear(c.x), to_linear(c.y), to_linear(c.z)));
  }
  LINE(s, "float inputs:roughness = 1");
  LINE(s, "token outputs:surface");
  close_prim(s);
  if (visual->texture.rgb) {
    const Asset png = asset_from_texture(s->arena, s->identifiers[index], &visual->texture);
    write_texture(s, path, assets_add(s->arena, &s->files, png));
  }
  close_prim(s);
}

static void write_friction(Stage* s, int index) {
  const ModelBody* body = &s->model->bodies[index];
  open_prim(
      s, (Prim){"Material", "friction", .schemas = "\"PhysicsMaterialAPI\", \"PhysxMaterialAPI\""});
  LINE(s, "float physics:staticFriction = %.9g", body->friction);
  LINE(s, "float physics:dynamicFriction = %.9g", body->friction);
  LINE(s, "float physics:restitution = 0");
  LINE(s, "uniform token physxMaterial:frictionCombineMode = \"max\"");  // as in MuJoCo
  if (s->is_soft && !body->is_static) {
    const Compliance soft = soft_compliance(s->model, index);
    LINE(s, "float physxMaterial:compliantContactStiffness = %.6g", soft.stiffness);
    LINE(s, "float physxMaterial:compliantContactDamping = %.6g", soft.damping);
  }
  close_prim(s);
}

// ---- Bodies

static void write_collider(Stage* s, int index, int g, const char* path) {
  static const char* const kTypes[PRIMITIVE_KINDS] = {"Mesh", "Cube", "Cylinder", "Sphere",
                                                      "Capsule"};
  const ModelBody* body = &s->model->bodies[index];
  const ModelGeom* geom = &body->geoms[g];
  const char* shared = is_primitive(geom) ? NULL : shared_name(s, index, g);
  const char* schemas = arena_format(s->arena, "\"PhysicsCollisionAPI\", %s\"MaterialBindingAPI\"",
                                     is_primitive(geom) ? "" : "\"PhysicsMeshCollisionAPI\", ");
  open_prim(s, (Prim){kTypes[geom->kind], arena_format(s->arena, "hull%d", g), schemas,
                      .reference = shared});
  write_transform(s, geom->frame, geom->kind == PRIMITIVE_BOX ? geom->half_size : vec3(1, 1, 1));
  if (is_primitive(geom)) {
    write_primitive(s, geom);
  } else {
    LINE(s, "uniform token physics:approximation = \"convexHull\"");
    if (!shared) write_mesh(s, &(MappedMesh){.mesh = geom->mesh});
  }
  LINE(s, "rel material:binding:physics = <%s/friction>", path);
  if (has_surface(body)) {
    LINE(s, "uniform token purpose = \"guide\"");
  } else {
    LINE(s, "rel material:binding = <%s/material>", path);
  }
  close_prim(s);
}

static void write_visual(Stage* s, int index, const char* path) {
  const char* shared = shared_name(s, index, -1);
  open_prim(s, (Prim){"Mesh", "visual", "\"MaterialBindingAPI\"", .reference = shared});
  if (!shared) write_mesh(s, &s->model->bodies[index].visual.surface);
  LINE(s, "rel material:binding = <%s/material>", path);
  close_prim(s);
}

static void write_mass(Stage* s, MassProperties mass) {
  Mat3 axes;
  const Vec3 moments = symmetric_eigen(mass.inertia, &axes);
  LINE(s, "float physics:mass = %.9g", mass.mass);
  write_vector(s, "point3f physics:centerOfMass", mass.center);
  write_vector(s, "float3 physics:diagonalInertia", moments);
  write_rotation(s, "quatf physics:principalAxes", axes);
}

// Colliders that have no rigid body above them are static.
static void write_body(Stage* s, int index, const char* parent) {
  const ModelBody* body = &s->model->bodies[index];
  const bool is_object = index < s->model->object_count;
  const char* path = arena_format(s->arena, "%s/%s", parent, s->identifiers[index]);
  const char* schemas = !is_object        ? NULL
                        : body->is_static ? "\"PhysicsMassAPI\""
                                          : "\"PhysicsRigidBodyAPI\", \"PhysicsMassAPI\"";
  open_prim(s, (Prim){"Xform", s->identifiers[index], schemas, body->name, .kind = "component"});
  write_pose(s, body->pose);
  if (is_object) write_mass(s, body->mass);
  if (has_surface(body)) write_visual(s, index, path);
  for (int g = 0; g < body->geom_count; g++) write_collider(s, index, g, path);
  write_material(s, index, path);
  write_friction(s, index);
  close_prim(s);
}

// ---- The world

// USD's cameras look along -z with y up. Their offsets move the image, and not the principal point.
static void write_camera(Stage* s, int index) {
  const Camera* seen = &s->model->cameras[index];
  const Affine flip = {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {0, 0, 0}};
  const double across = kFocalLength / seen->fx, down = kFocalLength / seen->fy;  // of a pixel
  open_prim(s, (Prim){"Camera", .name = arena_format(s->arena, "view%d", index)});
  write_pose(s, compose(seen->pose, flip));
  LINE(s, "float focalLength = %g", kFocalLength);
  LINE(s, "float horizontalAperture = %.9g", across * seen->width);
  LINE(s, "float verticalAperture = %.9g", down * seen->height);
  LINE(s, "float horizontalApertureOffset = %.9g", across * ((seen->width - 1) / 2.0 - seen->cx));
  LINE(s, "float verticalApertureOffset = %.9g", down * (seen->cy - (seen->height - 1) / 2.0));
  LINE(s, "float2 clippingRange = (%g, %g)", kNearPlane, kFarPlane);
  LINE(s, "custom int2 atrest:resolution = (%d, %d)", seen->width, seen->height);
  close_prim(s);
}

static void write_physics_scene(Stage* s) {
  text_add(&s->text, "\n");
  open_prim(s, (Prim){"PhysicsScene", .name = "PhysicsScene"});
  LINE(s, "vector3f physics:gravityDirection = (0, 0, -1)");
  LINE(s, "float physics:gravityMagnitude = %.9g", s->model->gravity);
  close_prim(s);
}

Assets usd_files(Arena* arena, const Model* model, bool is_soft) {
  const Model colliding = with_small_hulls(arena, model, MOST_HULL_VERTICES);
  Stage s = {arena,
             &colliding,
             is_soft,
             body_identifiers(arena, model),
             mesh_owners_find(arena, &colliding),
             .text = {.arena = arena}};
  text_add(&s.text,
           "#usda 1.0\n(\n"
           "    defaultPrim = \"World\"\n"
           "    upAxis = \"Z\"\n"
           "    metersPerUnit = 1\n"
           "    kilogramsPerUnit = 1\n"
           ")\n\n");
  open_prim(&s, (Prim){"Xform", "World", .kind = "assembly"});
  open_prim(&s, (Prim){"Xform", "scenery", .kind = "group"});
  for (int b = model->object_count; b < model->body_count; b++) write_body(&s, b, "/World/scenery");
  close_prim(&s);
  for (int b = 0; b < model->object_count; b++) write_body(&s, b, "/World");
  open_prim(&s, (Prim){"Scope", .name = "cameras"});
  for (int c = 0; c < model->camera_count; c++) write_camera(&s, c);
  close_prim(&s);
  close_prim(&s);
  write_physics_scene(&s);
  write_shared_meshes(&s);
  PUSH(arena, s.files, (Asset){STAGE_FILE, s.text.data, s.text.size});
  return s.files;
}
