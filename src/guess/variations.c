#include "guess/variations.h"

#include "base/error.h"

#include <time.h>

/* ?1 to ?4 in the masks below. */
static const brine_guess_options charsets = {
    .charsets = {"@#$*.", "03456789", "??_-+=%&", " \"'(),/:;<>[\\]^`{|}~"}};

#define BOTH_CASES ":\nc Q" /* but once, for a word that has no capital form */

/* Each rejects the words that it would leave as they are, or as a shorter rule does. */
#define LEET(start) start "/a sa@\n" start "/o so0\n" start "/e se3\n" start "/i si1\n" start "/a /o sa@ so0"
#define RARE_LEET(start)                                                                                     \
  start "/s ss$\n" start "/s ss5\n" start "/a sa4\n" start "/l sl1\n" start "/i si!\n" start                 \
        "/o /e so0 se3\n" start "/a /s sa@ ss$ so0\n" start "/e /i sa@ so0 se3 si1\n" start                  \
        "/t sa4 se3 si1 so0 ss5 st7"

/* The odds are estimates, not counts from a corpus. They lean to capitals, digits and symbols, since
 * most sites that are audited demand them. */
typedef struct {
  double odds[WORD_KINDS];
  const char *rules;    /* a line each */
  const char *masks;    /* parted by spaces; YYYY and YY stand for a year */
  int youngest, oldest; /* of those years, counted back from this one */
} variation_row;

// clang-format off
static const variation_row rows[] = {
  /* plain  mixed  personal workplace */
  {{.08,    .05,   .1,      .4},    "c",          "?w",                                    0, 0},
  {{.02,    .01,   .02,     .04},   "u",          "?w",                                    0, 0},
  {{.2,     0,     .25,     .5},    ":",          "?w1",                                   0, 0},
  {{.07,    0,     .4,      .6},    ":",          "?w123",                                 0, 0},
  {{.08,    0,     .1,      1},     "c",          "?w1 ?w123",                             0, 0},
  {{.025,   0,     .04,     .5},    "c",          "?w1! ?w123! ?w@123",                    0, 0},
  {{.015,   .015,  .025,    .1},    BOTH_CASES,   "?w!",                                   0, 0},
  {{.025,   0,     .07,     .1},    ":",          "?w12 ?w2 ?w1234 ?w01",                  0, 0},
  {{.012,   0,     .025,    .2},    "c",          "?w12 ?w2 ?w1234 ?w01",                  0, 0},
  {{.004,   0,     .025,    .05},   ":",          "?w1! ?w123! ?w@123",                    0, 0},
  {{.003,   0,     .02,     .04},   BOTH_CASES,   "?w12345 ?w123456 ?w1234! ?w@1234",      0, 0},

  {{.012,   0,     .03,     .9},    "c",          "?wYYYY ?wYYYY!",                        0, 1},
  {{.008,   0,     .04,     .25},   ":",          "?wYYYY",                                0, 1},
  {{.004,   0,     .01,     .2},    "c",          "?wYY ?wYY! ?w@YYYY",                    0, 1},
  {{.001,   0,     .005,    .05},   ":",          "?wYY ?wYY! ?wYYYY! ?w@YYYY",            0, 1},
  {{.005,   0,     .012,    .15},   "c",          "?wYYYY ?wYYYY!",                        2, 6},
  {{.005,   0,     .012,    .05},   ":",          "?wYYYY",                                2, 6},
  {{.0004,  0,     .002,    .025},  BOTH_CASES,   "?wYYYY?1 ?w#YYYY ?w_YYYY ?w-YYYY ?w.YYYY ?w!YYYY YYYY?w", 0, 1},
  {{.0005,  0,     .002,    .02},   "c",          "?w@YYYY",                               2, 6},
  {{.0003,  0,     .001,    .01},   ":",          "?wYYYY! ?w@YYYY",                       2, 6},
  {{.0002,  0,     .001,    .01},   "u",          "?wYYYY ?wYYYY!",                        0, 1},
  {{.002,   0,     .004,    .004},  ":",          "?wYYYY",                                7, 75},
  {{.001,   0,     .002,    .004},  "c",          "?wYYYY",                                7, 75},
  {{.0002,  0,     .001,    .002},  "c",          "?wYYYY! ?w@YYYY",                       7, 75},
  {{.00005, 0,     .0003,   .0003}, ":",          "?wYYYY! ?w@YYYY ?w_YYYY YYYY?w",        7, 75},

  {{.008,   0,     .015,    .03},   BOTH_CASES,   "?w?2",                                  0, 0},
  {{.008,   0,     .015,    .02},   BOTH_CASES,   "?w11 ?w13 ?w21 ?w22 ?w23 ?w69 ?w88 ?w99 ?w00 ?w10 ?w007", 0, 0},
  {{.003,   0,     .006,    .008},  BOTH_CASES,   "?w?d?d",                                0, 0},
  {{.002,   0,     .004,    .008},  BOTH_CASES,   "?w111 ?w321 ?w666 ?w777 ?w000 ?w101 ?w001 ?w420 ?w999", 0, 0},
  {{.002,   0,     .01,     .01},   BOTH_CASES,   "1?w 123?w",                             0, 0},
  {{.0015,  .002,  .003,    .02},   BOTH_CASES,   "?w?1 ?w!! !?w",                         0, 0},
  {{.0015,  0,     .003,    .03},   "c",          "?w?2! ?w2! ?w1?1 ?w123?1 ?w@1 ?w#1 ?w!1 ?w#123 ?w_123 ?w!123", 0, 0},
  {{.0003,  0,     .002,    .005},  ":",          "?w?2! ?w2! ?w1?1 ?w123?1 ?w@1 ?w#1 ?w!1 ?w#123 ?w_123 ?w!123", 0, 0},
  {{.0005,  0,     .001,    .008},  "c",          "?w?d?d!",                               0, 0},
  {{.001,   0,     .004,    .01},   "u",          "?w1 ?w123 ?w! ?w1!",                    0, 0},
  {{0,      .002,  0,       0},     BOTH_CASES,   "?w?d ?wa ?wq a?w q?w",                  0, 0},

  {{.004,   .004,  .03,     .01},   "r\nd",       "?w",                                    0, 0},
  {{.003,   0,     .004,    .02},   LEET(""),     "?w",                                    0, 0},
  {{.003,   0,     .004,    .05},   LEET("c"),    "?w ?w1 ?w! ?w123",                      0, 0},
  {{.0005,  0,     .001,    .02},   LEET("c"),    "?w1! ?w123! ?wYYYY ?wYYYY!",            0, 1},
  {{.0005,  0,     .001,    .004},  LEET(""),     "?w1 ?w! ?w123",                         0, 0},
  {{.0003,  0,     .0005,   .003},  RARE_LEET(""), "?w",                                    0, 0},
  {{.0001,  0,     .0002,   .002},  RARE_LEET("c"), "?w ?w1 ?w! ?w123",                    0, 0},
  {{.0005,  .0005, .002,    .002},  "C\nr c\nc r\nd c\nc d\nf", "?w",                      0, 0},
  {{0,      0,     .003,    .005},  BOTH_CASES,   "?wpass ?wpw ?wpassword ?wadmin ?wtest ?wabc ?w123456789 ilove?w", 0, 0},

  {{.0002,  .0002, .0004,   .002},  BOTH_CASES,   "?w?3 ?1?w ?2?w 2?w ?w!!! ?w!@# ?w1234567", 0, 0},
  {{.0001,  0,     .0003,   .0005}, ":",          "?w?d?d! ?w_?d?d ?d?d?w",                0, 0},
  {{.0001,  0,     .0003,   .001},  "c",          "?w@?d?d ?w#?d?d ?w?1?d",                0, 0},
  {{.00005, 0,     .0001,   .0003}, "u",          "?w?2 ?w?d?d",                           0, 0},
  {{.00005, 0,     .0001,   .0002}, BOTH_CASES,   "?w?d?d?d ?w?4",                         0, 0},
  {{.00003, 0,     0,       .0005}, "c",          "?w?d?d?1",                              0, 0},
  {{.00001, 0,     0,       .00005}, BOTH_CASES,  "?w?d?d?d?d",                            0, 0},
};
// clang-format on

static int this_year(void) {
  const time_t now = time(nullptr);
  struct tm date = {};
  gmtime_r(&now, &date);
  return 1900 + date.tm_year;
}

/* Writes a year's last digits over each run of Y. */
static void date_masks(bytes masks, int year, uint8_t *dated) {
  int digits = year;
  for (size_t i = masks.size; i-- > 0;) {
    const bool is_digit = masks.data[i] == 'Y';
    dated[i] = is_digit ? (uint8_t)('0' + digits % 10) : masks.data[i];
    digits = is_digit ? digits / 10 : year;
  }
}

static bool add_masks(mask_store *store, const variation_row *row, int year, brine_error *error) {
  uint8_t dated[MASK_MAX_LENGTH];
  const bytes masks = bytes_first(bytes_of(row->masks), sizeof dated);
  for (int age = row->youngest; age <= row->oldest; age++) {
    date_masks(masks, year - age, dated);
    if (!mask_store_add(store, (bytes){dated, masks.size}, &charsets, error))
      return false;
  }
  return true;
}

bool variations_make(variation_list *list, brine_error *error) {
  list->items = calloc(COUNT_OF(rows), sizeof *list->items);
  if (!list->items)
    return fail_memory(error);
  list->count = COUNT_OF(rows);

  const int year = this_year();
  size_t first_mask[COUNT_OF(rows) + 1] = {};
  for (size_t i = 0; i < list->count; i++) {
    list->items[i].odds = rows[i].odds;
    if (!rule_set_add(&list->items[i].rules, bytes_of(rows[i].rules), error) ||
        !add_masks(&list->masks, &rows[i], year, error))
      return false;
    first_mask[i + 1] = list->masks.hybrid.masks.count;
  }
  /* Only now do the masks stay where they are. */
  for (size_t i = 0; i < list->count; i++)
    recipe_make(&list->items[i].how, &list->items[i].rules, &list->masks.hybrid.masks.items[first_mask[i]],
                first_mask[i + 1] - first_mask[i]);
  return true;
}

void variations_free(variation_list *list) {
  for (size_t i = 0; i < list->count; i++)
    rule_set_free(&list->items[i].rules);
  free(list->items);
  mask_store_free(&list->masks);
}
