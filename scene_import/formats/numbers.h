// Numbers as other programs store them in memory and in binary files.
#ifndef ATREST_SCENE_IMPORT_FORMATS_NUMBERS_H_
#define ATREST_SCENE_IMPORT_FORMATS_NUMBERS_H_

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  NUMBER_UINT8,
  NUMBER_INT8,
  NUMBER_UINT16,
  NUMBER_INT16,
  NUMBER_UINT32,
  NUMBER_INT32,
  NUMBER_UINT64,
  NUMBER_INT64,
  NUMBER_FLOAT32,
  NUMBER_FLOAT64,
  NUMBER_FLOAT16,
  NUMBER_TYPES,  ///< how many there are
} NumberType;

/// `kind` is 'u', 'i' or 'f', in either case. False if there is no such type.
bool number_type(char kind, size_t size, NumberType* type);

size_t number_size(NumberType type);
bool number_is_float(NumberType type);

/// `data` need not be aligned. `is_swapped`: its bytes are in the reverse of this machine's order.
double number_at(const void* data, NumberType type, bool is_swapped);

bool machine_is_big_endian(void);

#endif  // ATREST_SCENE_IMPORT_FORMATS_NUMBERS_H_
