/* The few processor operations that C has no portable name for. */
#ifndef MMMONKEY_MACHINE_H
#define MMMONKEY_MACHINE_H

#include <stdint.h>
#include <string.h>

#ifdef _MSC_VER
#include <intrin.h>
#ifndef _M_ARM64
#define prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#elif defined(__clang__) /* whose older releases lack __prefetch */
#define prefetch(address) __builtin_prefetch(address)
#else
#define prefetch(address) __prefetch(address)
#endif
static inline int lowest_bit(uint64_t word) { unsigned long i; _BitScanForward64(&i, word); return (int)i; }
static inline int highest_bit(uint64_t word) { unsigned long i; _BitScanReverse64(&i, word); return (int)i; }
#define set_bits(byte, bits) _InterlockedOr8((char *)(byte), bits)
#else
#define set_bits(byte, bits) __atomic_fetch_or(byte, bits, __ATOMIC_RELAXED)
#define prefetch(address) __builtin_prefetch(address)
#define lowest_bit(word) __builtin_ctzll(word)
#define highest_bit(word) (63 ^ __builtin_clzll(word))
#endif

static inline uint32_t load32(const void *from) { uint32_t word; memcpy(&word, from, 4); return word; }
static inline uint64_t load64(const void *from) { uint64_t word; memcpy(&word, from, 8); return word; }
static inline void store64(void *to, uint64_t word) { memcpy(to, &word, 8); }

/* Baseline x86-64 has no popcount instruction, and the compiler's fallback is a function call. */
static inline uint32_t count_bits(uint32_t word) {
    word -= (word >> 1) & 0x55555555u;
    word = (word & 0x33333333u) + ((word >> 2) & 0x33333333u);
    return (((word + (word >> 4)) & 0x0F0F0F0Fu) * 0x01010101u) >> 24;
}

#endif
