// FNV-1a with a state of 128 bits: for each byte, state = (state XOR byte) × multiplier.
//
// The low bits of a product depend only on the low bits of its factors. The multiplier and the
// initial state end in the constants of 32-bit FNV-1a, so the low 32 bits of the state are exactly
// that hash, while all 128 bits make a key that is long enough for a cache. The upper bits of both
// constants are digits of the golden ratio and of pi, which spread each byte over the whole state.
#include "core/hash.h"

__extension__ typedef unsigned __int128 State;

static const Digest kInitial = {0x243f6a8885a308d3, 0x13198a2e811c9dc5};
static const State kMultiplier = (State)0x9e3779b97f4a7c15 << 64 | 0xf39cc06001000193;

Digest digest_add(Digest digest, const void* bytes, size_t size) {
  State state = (State)digest.high << 64 | digest.low;
  for (size_t i = 0; i < size; i++) state = (state ^ ((const uint8_t*)bytes)[i]) * kMultiplier;
  return (Digest){(uint64_t)(state >> 64), (uint64_t)state};
}

Digest digest_of(const void* bytes, size_t size) {
  return digest_add(kInitial, bytes, size);
}
