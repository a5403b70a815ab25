// Walking JSON text without parsing it. As Jansson's values, a data set's file takes 20 times its
// size, so only the parts that are wanted are handed to json_parse.
#ifndef ATREST_SCENE_IMPORT_FORMATS_JSON_SCAN_H_
#define ATREST_SCENE_IMPORT_FORMATS_JSON_SCAN_H_

#include "core/file.h"

/// Whether the text is one object or list whose brackets and quotes all close.
bool json_scan_is_whole(Bytes text);

/// What lies between the brackets of an object or a list; nothing for any other value.
Bytes json_scan_inside(Bytes value);

/// Takes the next entry of a list from its inside, or the next key or value of an object. Empty at
/// the end.
Bytes json_scan_next(Bytes* inside);

/// The values of `count` keys, in one pass. Each is as json_scan_member gives it.
void json_scan_members(Bytes object, const char* const* keys, int count, Bytes* values);

/// The value of a key. Empty if it is absent or null, or if `object` is none.
Bytes json_scan_member(Bytes object, const char* key);

#endif  // ATREST_SCENE_IMPORT_FORMATS_JSON_SCAN_H_
