// A COLLADA file's nodes. Its <unit> is applied. Its <up_axis> is not, since axes are kept.
#include "scene_import/formats/mesh_dae_xml.h"

typedef struct {
  const xmlNode* element;
  const char* symbol;  // of its material; may be NULL
  Shape* shape;
} Primitive;

// A run of the reader's primitives.
typedef struct {
  int first, end;
} Geometry;

typedef struct {
  Dae dae;
  MeshScene* scene;
  LIST(xmlNode*) unlinked;  // nodes whose content is yet to be read
  LIST(Primitive) primitives;
} Reader;

static bool refuse_reference(const Reader* r, const char* url) {
  return FAIL(r->scene->error, ERROR_INPUT,
              "shows \"%.80s\", which is not in the file; export it again, as one file",
              url ? url : "");
}

// Lines and splines are left out.
static bool declare_geometry(Reader* r, xmlNode* element) {
  Geometry* geometry = element->_private = NEW(r->scene->arena, Geometry, 1);
  geometry->first = r->primitives.count;
  const xmlNode* mesh = dae_child(element, "mesh");
  for (const xmlNode* child = mesh ? mesh->children : NULL; child; child = child->next) {
    Shape shape = {0};
    if (!dae_declare_shape(&r->dae, child, &shape)) return false;
    if (!shape.declared) continue;
    PUSH(r->scene->arena, r->primitives,
         (Primitive){child, dae_attribute(child, "material"),
                     COPY(r->scene->arena, Shape, &shape, 1)});
  }
  geometry->end = r->primitives.count;
  return true;
}

// `instance` binds the materials, and may be NULL.
static bool add_geometry(Reader* r, const char* url, const xmlNode* instance, MeshNode* parent) {
  xmlNode* element = dae_find(&r->dae, NULL, "geometry", url);
  if (!element) return refuse_reference(r, url);
  MeshNode* group = mesh_node_add(r->scene, parent);
  if (!group || (!element->_private && !declare_geometry(r, element))) return false;
  group->is_group = true;
  const Geometry* geometry = element->_private;
  for (int i = geometry->first; i < geometry->end; i++) {
    MeshNode* node = mesh_node_add(r->scene, group);
    if (!node) return false;
    node->shape = r->primitives.items[i].shape;
    node->material = dae_material(&r->dae, instance, r->primitives.items[i].symbol);
  }
  return true;
}

// NaN for one that is damaged, or of a kind that is not read. That matters only above a shape.
static Affine read_transform(const Dae* dae, const xmlNode* element) {
  double n[16];
  Affine map = affine_identity();
  const bool is_matrix = dae_is(element, "matrix") || dae_is(element, "bind_shape_matrix");
  if (is_matrix && dae_numbers(dae, element, n, 16)) {
    map = affine_from_rows(n);
  } else if (dae_is(element, "translate") && dae_numbers(dae, element, n, 3)) {
    map.offset = vec3(n[0], n[1], n[2]);
  } else if (dae_is(element, "scale") && dae_numbers(dae, element, n, 3)) {
    map.linear = (Mat3){{n[0], 0, 0}, {0, n[1], 0}, {0, 0, n[2]}};
  } else if (dae_is(element, "rotate") && dae_numbers(dae, element, n, 4)) {
    const Vec3 axis = vec3(n[0], n[1], n[2]);
    if (norm2(axis) != 0)
      map.linear = rotation_from_vector(scale(axis, radians(n[3]) / norm(axis)));
  } else {
    map.offset.x = NAN;
  }
  return map;
}

static bool is_transform(const xmlNode* element) {
  static const char* const kNames[] = {"matrix", "translate", "scale", "rotate", "lookat", "skew"};
  for (size_t i = 0; i < sizeof kNames / sizeof *kNames; i++)
    if (dae_is(element, kNames[i])) return true;
  return false;
}

// A skin is shown in its bind pose, and a morph as its base.
static bool add_controller(Reader* r, const char* url, const xmlNode* instance, MeshNode* parent,
                           int depth) {
  xmlNode* controller = depth < 2 ? dae_find(&r->dae, NULL, "controller", url) : NULL;
  if (!controller) return add_geometry(r, url, instance, parent);
  if (controller->_private) {
    PUSH(r->scene->arena, parent->children, controller->_private);
    return true;
  }
  MeshNode* node = controller->_private = mesh_node_add(r->scene, parent);
  if (!node) return false;
  const xmlNode *skin = dae_child(controller, "skin"), *bind = dae_child(skin, "bind_shape_matrix");
  if (bind) node->pose = read_transform(&r->dae, bind);
  const char* base = dae_attribute(skin ? skin : dae_child(controller, "morph"), "source");
  return add_controller(r, base, instance, node, depth + 1);
}

static bool add_node(Reader* r, xmlNode* element, MeshNode* parent) {
  if (!element->_private) {
    element->_private = mesh_node_add(r->scene, NULL);
    if (!element->_private) return false;
    PUSH(r->scene->arena, r->unlinked, element);
  }
  PUSH(r->scene->arena, parent->children, element->_private);
  return true;
}

static bool link_child(Reader* r, xmlNode* child, MeshNode* node) {
  const char* url = child->type == XML_ELEMENT_NODE ? dae_attribute(child, "url") : NULL;
  if (is_transform(child)) node->pose = compose(node->pose, read_transform(&r->dae, child));
  if (dae_is(child, "node")) return add_node(r, child, node);
  if (dae_is(child, "instance_geometry")) return add_geometry(r, url, child, node);
  if (dae_is(child, "instance_controller")) return add_controller(r, url, child, node, 0);
  if (!dae_is(child, "instance_node")) return true;
  xmlNode* shown = dae_find(&r->dae, NULL, "node", url);
  return shown ? add_node(r, shown, node) : refuse_reference(r, url);
}

// A file that chooses no scene shows its first, and one without scenes its geometries.
static bool add_roots(Reader* r, MeshNode* root) {
  const Dae* dae = &r->dae;
  const xmlNode* choice = dae_child(dae_child(dae->root, "scene"), "instance_visual_scene");
  xmlNode* shown = dae_find(dae, NULL, "visual_scene", dae_attribute(choice, "url"));
  if (!shown) shown = dae_descendant(dae->root, "visual_scene");
  if (shown) return add_node(r, shown, root);
  for (int i = 0; i < dae->named.count; i++) {
    const xmlNode* element = dae->named.items[i];
    if (dae_is(element, "geometry") && !add_geometry(r, dae_attribute(element, "id"), NULL, root))
      return false;
  }
  return true;
}

bool dae_read(MeshScene* scene, Bytes file) {
  Reader r = {.scene = scene};
  if (!dae_open(scene, file, &r.dae)) return false;
  const double metres = dae_number(dae_child(dae_child(r.dae.root, "asset"), "unit"), "meter", 1);
  if (!(metres > 0 && isfinite(metres)))
    return FAIL_DAMAGED(scene->error, "mesh", "the \"meter\" of its <unit> is no positive number");
  MeshNode root = {.pose = {.linear = mat_scale(mat_identity(), metres)}};
  if (!add_roots(&r, &root)) return false;
  for (int i = 0; i < r.unlinked.count; i++) {
    const xmlNode* element = r.unlinked.items[i];
    for (xmlNode* child = element->children; child; child = child->next)
      if (!link_child(&r, child, element->_private)) return false;
  }
  if (!mesh_scene_place(scene, &root)) return false;
  for (int i = 0; i < r.primitives.count; i++) {
    const Primitive* primitive = &r.primitives.items[i];
    if (!dae_fill_shape(&r.dae, primitive->element, primitive->shape)) return false;
  }
  return true;
}
