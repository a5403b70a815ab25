#include "scene_import/formats/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

static const struct {
  char kind;
  size_t size;
} kTypes[NUMBER_TYPES] = {{'u', 1}, {'i', 1}, {'u', 2}, {'i', 2}, {'u', 4}, {'i', 4},
                          {'u', 8}, {'i', 8}, {'f', 4}, {'f', 8}, {'f', 2}};

bool number_type(char kind, size_t size, NumberType* type) {
  for (int i = 0; i < NUMBER_TYPES; i++) {
    if (kTypes[i].kind != tolower((unsigned char)kind) || kTypes[i].size != size) continue;
    *type = (NumberType)i;
    return true;
  }
  return false;
}

size_t number_size(NumberType type) {
  return kTypes[type].size;
}

bool number_is_float(NumberType type) {
  return kTypes[type].kind == 'f';
}

// IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction.
static double half_value(uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double value = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
  if (exponent == 31) value = fraction ? NAN : INFINITY;
  return bits >> 15 ? -value : value;
}

double number_at(const void* data, NumberType type, bool is_swapped) {
  union {
    uint8_t bytes[8];
    int8_t i8;
    uint16_t u16;
    int16_t i16;
    uint32_t u32;
    int32_t i32;
    uint64_t u64;
    int64_t i64;
    float f32;
    double f64;
  } n = {{0}};
  size_t size = number_size(type);
  for (size_t i = 0; i < size; i++)
    n.bytes[i] = ((const uint8_t*)data)[is_swapped ? size - 1 - i : i];
  switch (type) {
    case NUMBER_UINT8:
      return n.bytes[0];
    case NUMBER_INT8:
      return n.i8;
    case NUMBER_UINT16:
      return n.u16;
    case NUMBER_INT16:
      return n.i16;
    case NUMBER_UINT32:
      return n.u32;
    case NUMBER_INT32:
      return n.i32;
    case NUMBER_UINT64:
      return (double)n.u64;
    case NUMBER_INT64:
      return (double)n.i64;
    case NUMBER_FLOAT16:
      return half_value(n.u16);
    case NUMBER_FLOAT32:
      return n.f32;
    default:
      return n.f64;
  }
}

bool machine_is_big_endian(void) {
  uint16_t one = 1;
  uint8_t first = 0;
  memcpy(&first, &one, 1);
  return !first;
}
