// XML as OpenCV writes it, parsed by libxml2.
#ifndef ATREST_SCENE_IMPORT_FORMATS_XML_TEXT_H_
#define ATREST_SCENE_IMPORT_FORMATS_XML_TEXT_H_

#include <jansson.h>

#include "core/file.h"

/// The root element, which lives as long as `arena`; NULL on an error. An element is its text, or
/// an object of its children and attributes, or a list if it has two children of one name and no
/// other. `text` is UTF-8, whatever it declares. A DTD is refused, so no entity is expanded and
/// nothing else is opened.
json_t* xml_parse(Arena* arena, Bytes text, Error* error);

#endif  // ATREST_SCENE_IMPORT_FORMATS_XML_TEXT_H_
