/* Seeded random numbers and hashing, the same on every machine. Both use the SplitMix64 mixer of
 * Steele, Lea and Flood, "Fast splittable pseudorandom number generators" (2014). */
#ifndef CLAB_COMMON_RANDOM_H
#define CLAB_COMMON_RANDOM_H

#include <stdint.h>
#include <string.h>

#define CLAB_GOLDEN_RATIO 0x9e3779b97f4a7c15U

static inline uint64_t clab_hash_word(uint64_t hash, uint64_t word) {
    uint64_t z = (hash ^ word) + CLAB_GOLDEN_RATIO;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/* Adding 0 makes -0 hash as +0. */
static inline uint64_t clab_hash_double(uint64_t hash, double value) {
    const double normalised = value + 0.0;
    uint64_t bits = 0;
    memcpy(&bits, &normalised, sizeof bits);
    return clab_hash_word(hash, bits);
}

static inline uint64_t clab_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = clab_hash_word(hash, word);
    }
    return clab_hash_word(hash, size);
}

static inline uint64_t clab_hash_text(uint64_t hash, const char *text) {
    return clab_hash_bytes(hash, text, strlen(text));
}

/* Start as {seed}. */
typedef struct clab_random {
    uint64_t state;
} clab_random;

static inline uint64_t clab_random_next(clab_random *random) {
    const uint64_t drawn = clab_hash_word(0, random->state);
    random->state += CLAB_GOLDEN_RATIO;
    return drawn;
}

static inline double clab_random_uniform(clab_random *random, double low, double high) {
    return low + (high - low) * ((double)(clab_random_next(random) >> 11) * 0x1p-53);
}

static inline uint32_t clab_random_below(clab_random *random, uint32_t bound) {
    return (uint32_t)(((clab_random_next(random) >> 32) * bound) >> 32);
}

#endif
