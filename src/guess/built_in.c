/* Ranked lists are cut into bands, and each band with each variation is a stage. The stages are
 * sorted by likelihood: the share of accounts that one of their guesses is taken to open. */
#include "guess/built_in.h"

#include "base/error.h"
#include "base/text.h"

static const uint8_t ranked_passwords[] = {
#embed "data/passwords.txt"
};
static const uint8_t ranked_names[] = {
#embed "data/names.txt"
};
static const uint8_t ranked_words[] = {
#embed "data/words.txt"
};

/* Each band is twice as long as the last. Likelihood falls with rank to the power of 0.8. */
#define FIRST_BAND_WORDS 2
#define BAND_FALL 0.574
#define MOST_WORDLISTS 128

#define TOP_PASSWORD_LIKELIHOOD 6e-3
#define LEAST_LIKELIHOOD 1e-9

/* Defaults, and the usual answers to a policy, which zxcvbn ranks low or has only in lower case. */
static const char workplace_passwords[] =
    "admin\nPassword1\nP@"
    "ssw0rd\nPassword123\nWelcome1\nchangeme\nadmin123\nPassw0rd\npassword123\nroot\ntest\n"
    "Qwerty123\nAa123456\nguest\nPassword1!\nP@"
    "ssword1\nqwerty123\npassword1\nAbcd1234\ntest123\ndefault\ntoor\n"
    "Qwerty123!\nP@ssw0rd1\nP@ssw0rd!\nP@$$w0rd\nPa$$w0rd\nPa55word\nAbc123\nAbc12345\nAbc@123\nAa123456!\n"
    "1qaz@WSX\n1qaz!QAZ\n!QAZ2wsx\nZAQ!2wsx\n1q2w3e4r!\nQwer1234\nQwer1234!\nAsdf1234\nChangeMe\nChangeMe1\n"
    "ChangeMe123\nChangeMe!\nchangeit\nadministrator\nuser\ndemo\npasswd\nlogin\nsupport\nmanager\nservice\n"
    "backup\noracle\npostgres\nmysql\nubuntu\nraspberry\nvagrant\nnagios\nansible\njenkins\ntomcat\ncisco\n";

static const char workplace_words[] =
    "password\nwelcome\nsummer\nwinter\nspring\nautumn\nfall\nadmin\nchangeme\ntest\nletmein\nqwerty\nhello\n"
    "temp\npass\njanuary\nfebruary\nmarch\napril\nmay\njune\njuly\naugust\nseptember\noctober\nnovember\n"
    "december\nmonday\nfriday\nsecret\ncompany\noffice\nlogin\nuser\nstart\nroot\nguest\nsupport\nchristmas\n"
    "tuesday\nwednesday\nthursday\nsaturday\nsunday\n";

static const double context_likelihoods[SEED_TIERS] = {2e-3, 1e-3, 1e-3, 3e-4, 3e-4};

/* Masks with no likelihood are long: they come last, in this order, and keep their repeats. */
static const struct {
  double likelihood;
  const char *masks; /* parted by spaces */
} short_masks[] = {
    {1e-6, "?a ?d?d ?d?d?d ?d?d?d?d"},
    {3e-7, "?l?l ?l?l?l"},
    {1e-7, "?2?d?1?d19?3?d ?1?d?2?d19?3?d 19?3?d?1?d?2?d ?2?d?1?d?d?d ?1?d?2?d?d?d ?d?d?d?d?d ?a?a"},
    {5e-8, "?2?d?1?d20?2?d ?1?d?2?d20?2?d 20?2?d?1?d?2?d"},
    {2e-8, "?d?d?d?d?d?d ?l?l?l?l"},
    {2e-9, "?a?a?a"},
    {0, "?d?d?d?d?d?d?d ?l?l?l?l?l ?l?l?l?d?d?d ?l?l?l?l?d?d ?d?d?d?d?d?d?d?d ?a?a?a?a ?l?l?l?l?l?d"},
    {0, "?l?l?l?l?l?l ?d?d?d?d?d?d?d?d?d ?l?l?l?l?l?d?d ?u?l?l?l?l?4 ?l?l?l?l?l?l?l ?a?a?a?a?a"},
};

typedef struct {
  double likelihood;
  size_t number; /* keeps equals in order */
  stage made;
} ranked_stage;

typedef struct {
  guess_plan *plan;
  ARRAY(ranked_stage) stages;
  bool failed;
} drafting;

/* How a list's words are tried. */
typedef struct {
  brine_origin bare;   /* BRINE_ORIGIN_NONE: not as they are */
  brine_origin varied; /* likewise: not with variations */
  word_kind kind;
} treatment;

bytes common_passwords(void) {
  return (bytes){ranked_passwords, sizeof ranked_passwords};
}

static void add_stage(drafting *draft, double likelihood, stage made) {
  made.sifted = likelihood > 0;
  draft->failed |= !array_push(&draft->stages, (ranked_stage){likelihood, draft->stages.count, made});
}

static void add_band(drafting *draft, bytes lines, double likelihood, treatment use) {
  guess_plan *plan = draft->plan;
  draft->failed |= plan->wordlists.count == MOST_WORDLISTS;
  if (lines.size == 0 || draft->failed)
    return;
  wordlist *words = &plan->wordlists.items[plan->wordlists.count++];
  *words = wordlist_of(lines);
  if (use.bare)
    add_stage(draft, likelihood, (stage){.origin = use.bare, .words = words, .how = bare_word});
  const variation_list *variations = &plan->built_in->variations;
  for (size_t i = 0; use.varied && i < variations->count; i++) {
    const variation *each = &variations->items[i];
    if (likelihood * each->odds[use.kind] >= LEAST_LIKELIHOOD)
      add_stage(draft, likelihood * each->odds[use.kind],
                (stage){.origin = use.varied, .words = words, .how = each->how});
  }
}

static void add_ranked(drafting *draft, bytes lines, size_t band_words, double likelihood, treatment use) {
  for (; lines.size > 0; band_words *= 2) {
    const bytes band = lines;
    for (size_t i = 0; i < band_words && lines.size > 0; i++)
      bytes_split(&lines, '\n');
    add_band(draft, bytes_first(band, band.size - lines.size), likelihood, use);
    likelihood *= BAND_FALL;
  }
}

static bool split_passwords(built_in *sources) {
  for (bytes rest = common_passwords(); rest.size > 0;) {
    const bytes word = bytes_split(&rest, '\n');
    size_t letters = 0;
    while (letters < word.size && is_lower(word.data[letters]))
      letters++;
    byte_array *lines = letters == word.size ? &sources->plain_passwords : &sources->mixed_passwords;
    if (!byte_array_append(lines, word) || !array_push(lines, '\n'))
      return false;
  }
  return true;
}

static void add_lists(drafting *draft) {
  const built_in *sources = draft->plan->built_in;
  const brine_origin common = BRINE_ORIGIN_COMMON, varied = BRINE_ORIGIN_VARIATION;
  add_band(draft, bytes_of("\n"), 1, (treatment){.bare = BRINE_ORIGIN_EMPTY});
  for (seed_tier tier = 0; tier < SEED_TIERS; tier++)
    add_band(draft, byte_array_view(&sources->context.tiers[tier]), context_likelihoods[tier],
             (treatment){BRINE_ORIGIN_CONTEXT, BRINE_ORIGIN_CONTEXT, WORD_WORKPLACE});

  add_ranked(draft, common_passwords(), FIRST_BAND_WORDS, TOP_PASSWORD_LIKELIHOOD,
             (treatment){.bare = common});
  add_ranked(draft, byte_array_view(&sources->plain_passwords), FIRST_BAND_WORDS, TOP_PASSWORD_LIKELIHOOD / 2,
             (treatment){.varied = varied, .kind = WORD_PLAIN});
  add_ranked(draft, byte_array_view(&sources->mixed_passwords), FIRST_BAND_WORDS, TOP_PASSWORD_LIKELIHOOD / 2,
             (treatment){.varied = varied, .kind = WORD_MIXED});
  add_ranked(draft, bytes_of(workplace_passwords), 6, 1.5e-3, (treatment){.bare = common});
  add_ranked(draft, bytes_of(workplace_words), 7, 5e-4,
             (treatment){.varied = varied, .kind = WORD_WORKPLACE});

  /* zxcvbn files a password such as "michael" or "family" under names or words, and only there. */
  add_ranked(draft, (bytes){ranked_names, sizeof ranked_names}, 16, 2.5e-4,
             (treatment){common, varied, WORD_PLAIN});
  add_ranked(draft, (bytes){ranked_words, sizeof ranked_words}, 1024, 4e-6,
             (treatment){common, varied, WORD_PLAIN});
}

static bool add_masks(drafting *draft, brine_error *error) {
  guess_plan *plan = draft->plan;
  const brine_guess_options options = {.charsets = {"01", "0123", "56789", "?l?d"},
                                       .min_length = plan->min_length,
                                       .max_length = plan->max_length};
  const mask_list *loaded = &plan->masks.plain;
  size_t ends[COUNT_OF(short_masks)];
  for (size_t row = 0; row < COUNT_OF(short_masks); row++) {
    if (!mask_store_add(&plan->masks, bytes_of(short_masks[row].masks), &options, error))
      return false;
    ends[row] = loaded->masks.count;
  }
  for (size_t row = 0, i = 0; row < COUNT_OF(short_masks); row++)
    for (; i < ends[row]; i++)
      add_stage(draft, short_masks[row].likelihood, mask_stage(&loaded->masks.items[i]));
  return true;
}

static void add_personal(drafting *draft) {
  for (unsigned round = 0; round < PERSONAL_ROUNDS; round++)
    add_stage(draft, personal_likelihood(round),
              (stage){.kind = STAGE_PERSONAL,
                      .origin = BRINE_ORIGIN_OWN_NAME,
                      .how = bare_word,
                      .round = round,
                      .size = personal_size(&draft->plan->built_in->personal, round)});
}

static int likelier_first(const void *left, const void *right) {
  const ranked_stage *a = left, *b = right;
  if (a->likelihood != b->likelihood)
    return a->likelihood > b->likelihood ? -1 : 1;
  return (a->number > b->number) - (a->number < b->number);
}

static bool add_stages(guess_plan *plan, brine_error *error) {
  drafting draft = {.plan = plan};
  add_lists(&draft);
  add_personal(&draft);
  bool ok = add_masks(&draft, error) && (!draft.failed || fail_memory(error));
  if (ok)
    qsort(draft.stages.items, draft.stages.count, sizeof *draft.stages.items, likelier_first);
  for (size_t i = 0; ok && i < draft.stages.count; i++)
    ok = plan_add_stage(plan, draft.stages.items[i].made) || fail_memory(error);
  free(draft.stages.items);
  return ok;
}

static bool draw_context(seed_words *seeds, brine_strings context) {
  byte_array lines = {};
  bool ok = true;
  for (size_t i = 0; ok && i < context.count; i++)
    ok = byte_array_append(&lines, bytes_of(context.items[i])) && array_push(&lines, '\n');
  ok = ok && seeds_draw(seeds, byte_array_view(&lines));
  free(lines.items);
  return ok;
}

bool built_in_open(guess_plan *plan, brine_strings context, brine_error *error) {
  built_in *sources = plan->built_in = calloc(1, sizeof *sources);
  if (!sources)
    return fail_memory(error);
  if (!variations_make(&sources->variations, error))
    return false;
  /* Stages point at their wordlists, which therefore must not move. */
  if (!array_reserve(&plan->wordlists, MOST_WORDLISTS) || !split_passwords(sources) ||
      !draw_context(&sources->context, context) ||
      !personal_plan_make(&sources->personal, &sources->variations))
    return fail_memory(error);
  return add_stages(plan, error) && ((sources->ledger = ledger_new(plan)) || fail_memory(error));
}

void built_in_close(built_in *sources) {
  if (!sources)
    return;
  ledger_free(sources->ledger);
  free(sources->plain_passwords.items);
  free(sources->mixed_passwords.items);
  seeds_free(&sources->context);
  free(sources->personal.steps.items);
  variations_free(&sources->variations);
  free(sources);
}
