// Vector instructions chosen at run time.
#ifndef ATREST_CORE_KERNEL_H_
#define ATREST_CORE_KERNEL_H_

/// Compiles a function for AVX2 too; the loader picks what the processor has. Neither version fuses
/// or reorders arithmetic, so both give the same bits. Under ThreadSanitizer that choice would
/// crash, since the loader makes it before the sanitizer has started.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTOR_KERNEL __attribute__((target_clones("default", "avx2")))
#else
#define VECTOR_KERNEL
#endif

/// Four numbers that a kernel computes with at once. They may lie in any array of doubles.
typedef double Four __attribute__((vector_size(32), aligned(8), may_alias));

static inline double sum_of_four(const Four* four) {
  return ((*four)[0] + (*four)[1]) + ((*four)[2] + (*four)[3]);
}

/// Raises each of `most` to at least its counterpart in `other`.
static inline void raise_four(Four* most, const Four* other) {
  typedef __typeof__(*most > *other) Mask;
  const Mask is_higher = *other > *most;
  *most = (Four)((is_higher & (Mask)*other) | (~is_higher & (Mask)*most));
}

#endif  // ATREST_CORE_KERNEL_H_
