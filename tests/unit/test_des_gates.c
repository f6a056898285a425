#include "unit.h"

/* Bit i of a word belongs to input i, so one call tries all 64 inputs. */
typedef uint64_t word;
typedef void circuit(word, word, word, word, word, word, word *, word *, word *, word *);

#define KERNEL_INLINE static inline

static word and_not(word a, word b) {
  return a & ~b;
}

static word bit_select(word mask, word if_set, word if_clear) {
  return (mask & if_set) | (~mask & if_clear);
}

static word lut3(word a, word b, word c, unsigned table) {
  word result = 0;
  for (unsigned row = 0; row < 8; row++)
    if (table >> row & 1)
      result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

/* The three headers define the same names, so each gets its own prefix here. */
#define des_sbox_1 PREFIXED(1)
#define des_sbox_2 PREFIXED(2)
#define des_sbox_3 PREFIXED(3)
#define des_sbox_4 PREFIXED(4)
#define des_sbox_5 PREFIXED(5)
#define des_sbox_6 PREFIXED(6)
#define des_sbox_7 PREFIXED(7)
#define des_sbox_8 PREFIXED(8)
#define CIRCUITS                                                                                             \
  {des_sbox_1, des_sbox_2, des_sbox_3, des_sbox_4, des_sbox_5, des_sbox_6, des_sbox_7, des_sbox_8}

#define PREFIXED(number) lut3_##number
#include "kernels/des_gates_lut3.h"
static circuit *const lut3_circuits[] = CIRCUITS;
#undef PREFIXED

#define PREFIXED(number) logic_##number
#include "kernels/des_gates_logic.h"
static circuit *const logic_circuits[] = CIRCUITS;
#undef PREFIXED

#define PREFIXED(number) select_##number
#include "kernels/des_gates_select.h"
static circuit *const select_circuits[] = CIRCUITS;
#undef PREFIXED

/* FIPS 46-3, appendix 1. */
static const uint8_t sboxes[8][4][16] = {
    {
        {14, 4, 13, 1, 2, 15, 11, 8, 3, 10, 6, 12, 5, 9, 0, 7},
        {0, 15, 7, 4, 14, 2, 13, 1, 10, 6, 12, 11, 9, 5, 3, 8},
        {4, 1, 14, 8, 13, 6, 2, 11, 15, 12, 9, 7, 3, 10, 5, 0},
        {15, 12, 8, 2, 4, 9, 1, 7, 5, 11, 3, 14, 10, 0, 6, 13},
    },
    {
        {15, 1, 8, 14, 6, 11, 3, 4, 9, 7, 2, 13, 12, 0, 5, 10},
        {3, 13, 4, 7, 15, 2, 8, 14, 12, 0, 1, 10, 6, 9, 11, 5},
        {0, 14, 7, 11, 10, 4, 13, 1, 5, 8, 12, 6, 9, 3, 2, 15},
        {13, 8, 10, 1, 3, 15, 4, 2, 11, 6, 7, 12, 0, 5, 14, 9},
    },
    {
        {10, 0, 9, 14, 6, 3, 15, 5, 1, 13, 12, 7, 11, 4, 2, 8},
        {13, 7, 0, 9, 3, 4, 6, 10, 2, 8, 5, 14, 12, 11, 15, 1},
        {13, 6, 4, 9, 8, 15, 3, 0, 11, 1, 2, 12, 5, 10, 14, 7},
        {1, 10, 13, 0, 6, 9, 8, 7, 4, 15, 14, 3, 11, 5, 2, 12},
    },
    {
        {7, 13, 14, 3, 0, 6, 9, 10, 1, 2, 8, 5, 11, 12, 4, 15},
        {13, 8, 11, 5, 6, 15, 0, 3, 4, 7, 2, 12, 1, 10, 14, 9},
        {10, 6, 9, 0, 12, 11, 7, 13, 15, 1, 3, 14, 5, 2, 8, 4},
        {3, 15, 0, 6, 10, 1, 13, 8, 9, 4, 5, 11, 12, 7, 2, 14},
    },
    {
        {2, 12, 4, 1, 7, 10, 11, 6, 8, 5, 3, 15, 13, 0, 14, 9},
        {14, 11, 2, 12, 4, 7, 13, 1, 5, 0, 15, 10, 3, 9, 8, 6},
        {4, 2, 1, 11, 10, 13, 7, 8, 15, 9, 12, 5, 6, 3, 0, 14},
        {11, 8, 12, 7, 1, 14, 2, 13, 6, 15, 0, 9, 10, 4, 5, 3},
    },
    {
        {12, 1, 10, 15, 9, 2, 6, 8, 0, 13, 3, 4, 14, 7, 5, 11},
        {10, 15, 4, 2, 7, 12, 9, 5, 6, 1, 13, 14, 0, 11, 3, 8},
        {9, 14, 15, 5, 2, 8, 12, 3, 7, 0, 4, 10, 1, 13, 11, 6},
        {4, 3, 2, 12, 9, 5, 15, 10, 11, 14, 1, 7, 6, 0, 8, 13},
    },
    {
        {4, 11, 2, 14, 15, 0, 8, 13, 3, 12, 9, 7, 5, 10, 6, 1},
        {13, 0, 11, 7, 4, 9, 1, 10, 14, 3, 5, 12, 2, 15, 8, 6},
        {1, 4, 11, 13, 12, 3, 7, 14, 10, 15, 6, 8, 0, 5, 9, 2},
        {6, 11, 13, 8, 1, 4, 10, 7, 9, 5, 0, 15, 14, 2, 3, 12},
    },
    {
        {13, 2, 8, 4, 6, 15, 11, 1, 10, 9, 3, 14, 5, 0, 12, 7},
        {1, 15, 13, 8, 10, 3, 7, 4, 12, 5, 6, 11, 0, 14, 9, 2},
        {7, 11, 4, 1, 9, 12, 14, 2, 0, 6, 10, 13, 15, 3, 5, 8},
        {2, 1, 14, 7, 4, 10, 8, 13, 15, 12, 9, 0, 3, 5, 6, 11},
    },
};

static void check_circuit(circuit *compute, unsigned sbox, uint64_t seed) {
  word x[6] = {};
  for (unsigned input = 0; input < 64; input++)
    for (unsigned i = 0; i < 6; i++)
      x[i] |= (word)(input >> (5 - i) & 1) << input;
  word before[4], out[4];
  for (unsigned i = 0; i < 4; i++)
    before[i] = out[i] = random_next(&seed);

  compute(x[0], x[1], x[2], x[3], x[4], x[5], &out[0], &out[1], &out[2], &out[3]);

  for (unsigned input = 0; input < 64; input++) {
    unsigned value = 0;
    for (unsigned i = 0; i < 4; i++)
      value = value << 1 | (unsigned)((out[i] ^ before[i]) >> input & 1);
    const unsigned expected = sboxes[sbox][(input >> 4 & 2) | (input & 1)][input >> 1 & 15];
    if (value != expected)
      fail_msg("S%u maps %u to %u, not %u", sbox + 1, input, value, expected);
  }
}

/* Many seeds, so that every input meets every state of the four words that it is XORed into. */
static void check_circuits(circuit *const *circuits) {
  for (unsigned sbox = 0; sbox < 8; sbox++)
    for (uint64_t seed = 0; seed < 256; seed++)
      check_circuit(circuits[sbox], sbox, seed);
}

static void lut3_circuits_match_the_standard(void **state) {
  (void)state;
  check_circuits(lut3_circuits);
}

static void logic_circuits_match_the_standard(void **state) {
  (void)state;
  check_circuits(logic_circuits);
}

static void select_circuits_match_the_standard(void **state) {
  (void)state;
  check_circuits(select_circuits);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lut3_circuits_match_the_standard),
      cmocka_unit_test(logic_circuits_match_the_standard),
      cmocka_unit_test(select_circuits_match_the_standard),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
