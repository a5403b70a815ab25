// COLLADA's way from a shape to its colour: binding, material, effect, sampler, surface and image.
#include "scene_import/formats/mesh_dae_xml.h"

static const char* text_of(const Dae* dae, const xmlNode* element) {
  return element ? bytes_text(dae->scene->arena, trim(dae_text(dae, element))) : NULL;
}

static Material* keep(const Dae* dae, Material material) {
  return COPY(dae->scene->arena, Material, &material, 1);
}

// The path is in <init_from>, or since COLLADA 1.5 in a <ref> within that.
static Material* read_image(const Dae* dae, xmlNode* image) {
  if (!image->_private) {
    const xmlNode *source = dae_child(image, "init_from"), *inner = dae_child(source, "ref");
    const char* uri = text_of(dae, inner ? inner : source);
    image->_private =
        keep(dae, (Material){.texture = uri ? companion_at_uri(dae->scene, uri) : ""});
  }
  return image->_private;
}

// `name` should be that of a sampler, but exporters also give that of a surface or an image.
static Material* read_texture(const Dae* dae, const xmlNode* effect, const char* name) {
  const xmlNode* sampler = dae_child(dae_find(dae, effect, "newparam", name), "sampler2D");
  if (sampler) {
    name = text_of(dae, dae_child(sampler, "source"));
    if (!name) name = dae_attribute(dae_child(sampler, "instance_image"), "url");
  }
  const xmlNode* surface = dae_child(dae_find(dae, effect, "newparam", name), "surface");
  if (surface) name = text_of(dae, dae_child(surface, "init_from"));
  xmlNode* image = dae_find(dae, NULL, "image", name);
  return image ? read_image(dae, image) : keep(dae, (Material){.texture = ""});
}

static Material* read_effect(const Dae* dae, const xmlNode* effect) {
  const xmlNode *diffuse = dae_descendant(effect, "diffuse"),
                *texture = dae_child(diffuse, "texture"), *color = dae_child(diffuse, "color");
  if (texture) return read_texture(dae, effect, dae_attribute(texture, "texture"));
  double c[4];
  const bool has_color = dae_numbers(dae, color, c, 4) || dae_numbers(dae, color, c, 3);
  return keep(dae, has_color ? material_of_color(vec3(c[0], c[1], c[2])) : (Material){0});
}

// Without a binding, the symbol may be the material's own id.
Material dae_material(const Dae* dae, const xmlNode* instance, const char* symbol) {
  const xmlNode* binding = dae_find(dae, instance, "instance_material", symbol);
  xmlNode* material =
      dae_find(dae, NULL, "material", binding ? dae_attribute(binding, "target") : symbol);
  if (!material || !dae->scene->with_materials) return (Material){0};
  if (!material->_private) {
    const char* url = dae_attribute(dae_child(material, "instance_effect"), "url");
    xmlNode* effect = dae_find(dae, NULL, "effect", url);
    if (effect && !effect->_private) effect->_private = read_effect(dae, effect);
    material->_private = effect ? effect->_private : keep(dae, (Material){0});
  }
  return *(const Material*)material->_private;
}

void dae_companions(MeshScene* scene, Bytes file, Paths* files) {
  Dae dae;
  if (!dae_open(scene, file, &dae)) return;
  for (int i = 0; i < dae.named.count; i++) {
    if (!dae_is(dae.named.items[i], "image")) continue;
    const char* path = read_image(&dae, dae.named.items[i])->texture;
    if (*path) PUSH(scene->arena, *files, path);
  }
}
