/* A small seeded generator (SplitMix64), so that a search repeats exactly on any machine. */
#pragma once

#include <stdint.h>

typedef struct {
  uint64_t state;
} random_source;

static inline uint64_t random_bits(random_source *random) {
  random->state += 0x9e3779b97f4a7c15U;
  uint64_t bits = random->state;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

static inline int random_below(random_source *random, int bound) {
  return (int)((random_bits(random) >> 32) * (uint64_t)bound >> 32);
}

static inline bool random_chance(random_source *random, int per_thousand) {
  return random_below(random, 1000) < per_thousand;
}
