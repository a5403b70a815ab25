// Vector instructions chosen at run time.
#ifndef ATREST_CORE_KERNEL_H_
#define ATREST_CORE_KERNEL_H_

/// Compiles a function for AVX2 too; the loader picks what the processor has. Neither version fuses
/// or reorders arithmetic, so both give the same bits.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__)
#define VECTOR_KERNEL __attribute__((target_clones("default", "avx2")))
#else
#define VECTOR_KERNEL
#endif

#endif  // ATREST_CORE_KERNEL_H_
