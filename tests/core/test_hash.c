#include <stdlib.h>
#include <string.h>

#include "core/hash.h"
#include "harness/sandbox.h"

// The test vectors of 32-bit FNV-1a.
static void test_the_short_digest_is_fnv_1a(void** state) {
  (void)state;
  assert_int_equal(digest_short(digest_of("", 0)), 0x811c9dc5);
  assert_int_equal(digest_short(digest_of("a", 1)), 0xe40c292c);
  assert_int_equal(digest_short(digest_of("foobar", 6)), 0xbf9cf968);
}

static void test_a_digest_can_be_continued(void** state) {
  (void)state;
  assert_true(digests_match(digest_add(digest_of("foo", 3), "bar", 3), digest_of("foobar", 6)));
  assert_false(digests_match(digest_of("\0", 1), digest_of("\0\0", 2)));
}

static void test_the_whole_digest_separates_what_the_short_one_confuses(void** state) {
  (void)state;
  Digest a = digest_of("costarring", 10), b = digest_of("liquid", 6);
  assert_int_equal(digest_short(a), digest_short(b));
  assert_int_not_equal(a.high, b.high);
}

static int compare(const void* a, const void* b) {
  return memcmp(a, b, sizeof(uint64_t));
}

// Like depth images that differ in two pixels. A 32-bit hash would have about 30 collisions.
static void test_inputs_that_differ_in_two_bits_do_not_collide(void** state) {
  enum { SIZE = 128, BITS = 8 * SIZE };
  uint64_t* highs = NEW(((Sandbox*)*state)->arena, uint64_t, BITS* BITS / 2);
  size_t count = 0;
  for (int i = 0; i < BITS; i++) {
    for (int k = 0; k < i; k++) {
      uint8_t bytes[SIZE] = {0};
      bytes[i / 8] |= (uint8_t)(1 << i % 8);
      bytes[k / 8] |= (uint8_t)(1 << k % 8);
      highs[count++] = digest_of(bytes, SIZE).high;
    }
  }
  qsort(highs, count, sizeof *highs, compare);
  for (size_t i = 1; i < count; i++) assert_true(highs[i] != highs[i - 1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_the_short_digest_is_fnv_1a),
      cmocka_unit_test(test_a_digest_can_be_continued),
      cmocka_unit_test(test_the_whole_digest_separates_what_the_short_one_confuses),
      SANDBOXED(test_inputs_that_differ_in_two_bits_do_not_collide),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
