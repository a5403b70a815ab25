// The one content hash: for cache keys, checksums and the names of assets. It detects accidental
// change, and is no defence against someone who constructs a collision.
#ifndef ATREST_CORE_HASH_H_
#define ATREST_CORE_HASH_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t high, low;
} Digest;

Digest digest_of(const void* bytes, size_t size);

/// The digest of the bytes that `digest` was made from, followed by these.
Digest digest_add(Digest digest, const void* bytes, size_t size);

/// The standard 32-bit FNV-1a hash of the same bytes. Stored files hold it, so it must not change.
static inline uint32_t digest_short(Digest digest) {
  return (uint32_t)digest.low;
}

static inline bool digests_match(Digest a, Digest b) {
  return a.high == b.high && a.low == b.low;
}

#endif  // ATREST_CORE_HASH_H_
