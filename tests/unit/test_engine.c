/* The engine with devices that fail, miss or lie. Each is the CPU with a fault put in. */
#include "unit.h"

#include "algorithm/algorithm.h"
#include "base/error.h"
#include "device/loan.h"
#include "engine/run.h"
#include "kernels/bcrypt.h"
#include "scheme/scheme.h"

#include <crypt.h>
#include <unistd.h>

#define ACCOUNTS 6
#define GUESSES 100

typedef enum { FAULT_MISSES, FAULT_DIES, FAULT_LIES } fault;

static struct {
  fault kind;
  unsigned launches;
  atomic_uint threads;
  unsigned threads_with_room;
  uint64_t false_mark, batch_pairs;
  device_driver real, faulty;
  char messages[2048];
} rig;

/* Its first launch is the self-test. bcrypt's marks are its fourth buffer. */
static bool faulty_launch(device *unit, void *stream, const launch *what, const device_memory *buffers,
                          brine_error *error) {
  const unsigned number = __atomic_add_fetch(&rig.launches, 1, __ATOMIC_RELAXED);
  if (rig.kind == FAULT_DIES && number > 2)
    return fail(error, "it fell off the bus");
  const bool ran = rig.real.launch(unit, stream, what, buffers, error);
  if (rig.kind == FAULT_MISSES || (rig.kind == FAULT_LIES && number > 1))
    for (size_t i = 0; i < what->groups * BCRYPT_CPU_WAYS; i++)
      ((uint64_t *)buffers[3].pointer)[i] = rig.false_mark;
  return ran;
}

static bool with_faulty_device(const char *names, unsigned threads, bool want_gpu, device_choice *choice,
                               brine_error *error) {
  (void)names, (void)want_gpu;
  device_choice second;
  if (!devices_choose("cpu", threads, false, choice, error) ||
      !devices_choose("cpu", 1, false, &second, error))
    return false;
  device *unit = second.devices.items[0];
  free(second.devices.items);
  rig.real = rig.faulty = *unit->driver;
  rig.faulty.launch = faulty_launch;
  unit->driver = &rig.faulty;
  snprintf(unit->name, sizeof unit->name, "faulty:0");
  choice->devices.items[0]->in_reserve = true;
  return array_push(&choice->devices, unit);
}

static void keep_message(void *context, const char *line) {
  (void)context;
  strncat(rig.messages, line, sizeof rig.messages - strlen(rig.messages) - 1);
}

/* Account i has the password that the mask ?d?d gives at rank 20 i + 1; the last has none of them. */
static brine_audit *read_accounts(void) {
  char text[ACCOUNTS * 80] = "";
  arena scratch = {};
  for (unsigned i = 0; i < ACCOUNTS; i++) {
    char password[8], setting[32];
    struct crypt_data room = {};
    snprintf(password, sizeof password, "0%u", 2 * i);
    snprintf(setting, sizeof setting, "$2b$04$abcdefghijklmnopqrst%uu", i);
    const char *hash = crypt_r(password, setting, &room);
    snprintf(text + strlen(text), sizeof text - strlen(text), "user%u:%s\n", i, hash);
    parsed_field parsed;
    assert_true(scheme_parse(&(password_field){.parts = {bytes_of(hash)}}, &scratch, &parsed));
    if (i == 1)
      rig.false_mark = rig.kind == FAULT_LIES ? digest_mark(parsed.hash.digest) : 0;
  }
  arena_free(&scratch);
  brine_error error;
  brine_audit *audit = brine_new(&error);
  assert_true(brine_read_memory(audit, "accounts", text, strlen(text), nullptr, &error));
  return audit;
}

/* `devices` only says whether the user named any. */
static brine_audit *audit_with(fault kind, const char *devices, bool expect_success) {
  memset(&rig, 0, sizeof rig);
  rig.kind = kind;
  brine_audit *audit = read_accounts();
  const brine_run_options options = {.guesses.masks = {(const char *[]){"?d?d"}, 1},
                                     .devices = devices,
                                     .threads = 1,
                                     .reveal = true,
                                     .on_message = keep_message};
  brine_error error = {};
  assert_int_equal(run_on(audit, &options, with_faulty_device, &error), expect_success);
  keep_message(nullptr, error.message);
  assert_non_null(strstr(rig.messages, "faulty:0"));
  return audit;
}

static void assert_right_verdicts(brine_audit *audit) {
  for (size_t i = 0; i < ACCOUNTS; i++) {
    const brine_account entry = brine_get_account(audit, i);
    assert_int_equal(entry.verdict, i + 1 < ACCOUNTS ? BRINE_WEAK : BRINE_SURVIVED);
    assert_int_equal(entry.guesses, i + 1 < ACCOUNTS ? 20 * i + 1 : GUESSES);
  }
  brine_free(audit);
}

static void assert_none_survived(brine_audit *audit) {
  assert_int_equal(brine_get_summary(audit).verdicts[BRINE_SURVIVED], 0);
}

static void a_device_that_misses_is_dropped_before_real_work(void **state) {
  (void)state;
  brine_audit *audit = audit_with(FAULT_MISSES, nullptr, true);
  assert_int_equal(rig.launches, 1);
  assert_non_null(strstr(rig.messages, "planted"));
  assert_right_verdicts(audit);
}

static void the_run_fails_when_the_last_named_device_is_dropped(void **state) {
  (void)state;
  brine_audit *audit = audit_with(FAULT_MISSES, "faulty", false);
  assert_int_equal(brine_get_summary(audit).verdicts[BRINE_UNTESTED], ACCOUNTS);
  brine_free(audit);
}

static void a_dead_devices_batch_is_redone_by_another(void **state) {
  (void)state;
  brine_audit *audit = audit_with(FAULT_DIES, nullptr, true);
  assert_non_null(strstr(rig.messages, "fell off the bus"));
  assert_right_verdicts(audit);
}

static void a_dead_devices_batch_that_none_redoes_has_not_survived(void **state) {
  (void)state;
  brine_audit *audit = audit_with(FAULT_DIES, "faulty", false);
  assert_none_survived(audit);
  brine_free(audit);
}

static void a_false_hit_is_not_reported_and_voids_the_devices_work(void **state) {
  (void)state;
  brine_audit *audit = audit_with(FAULT_LIES, nullptr, true);
  assert_non_null(strstr(rig.messages, "does not confirm"));
  assert_none_survived(audit);
  assert_int_equal(brine_get_account(audit, 1).verdict, BRINE_UNTESTED);
  brine_free(audit);
}

static void *borrow_sixty(void *unit) {
  loan taken = {};
  const bool lent = loan_take(unit, 0, 60, &taken);
  loan_repay(unit, &taken);
  return lent ? unit : nullptr;
}

static void a_small_loan_passes_a_large_one_that_waits(void **state) {
  (void)state;
  device_list list = {};
  static const device_driver no_driver;
  device *unit = device_add(&list, &no_driver);
  assert_non_null(unit);
  unit->traits.memory = 100;
  loan endless = {}, small = {};
  assert_true(loan_take(unit, 0, 60, &endless));
  pthread_t waiter;
  assert_int_equal(pthread_create(&waiter, nullptr, borrow_sixty, unit), 0);
  pthread_mutex_lock(&unit->lock);
  while (unit->loans.drawn < 2)
    device_await(unit);
  pthread_mutex_unlock(&unit->lock);

  alarm(60);
  assert_true(loan_take(unit, 0, 40, &small));
  loan_repay(unit, &endless);
  void *served;
  pthread_join(waiter, &served);
  alarm(0);
  assert_non_null(served);
  loan_repay(unit, &small);
  assert_int_equal(unit->lent + unit->lent_out_of_turn, 0);
  device_list_free(&list);
}

/* Stands for a large GPU: passes the self-test, then notes its first batch's size and gives up. */
static queue_outcome note_first_batch(device *unit, uint64_t kind, batch *work) {
  (void)unit;
  if (kind != 0) {
    __atomic_store_n(&rig.batch_pairs, batch_pairs(work), __ATOMIC_RELAXED);
    return (queue_outcome){.status = QUEUE_FAILED};
  }
  const span *part = work->spans.items;
  for (uint32_t guess = 0; guess < part->count; guess++) {
    uint8_t digest[8];
    algorithm_confirm(part->target->hash, (attempt){.password = guess_block_text(part->block, guess)},
                      digest);
    batch_check(work, (pair_id){0, guess}, 0, digest_mark((bytes){digest, sizeof digest}));
  }
  return (queue_outcome){};
}

static bool with_large_gpu(const char *names, unsigned threads, bool want_gpu, device_choice *choice,
                           brine_error *error) {
  static const device_driver driver = {.run_batch = note_first_batch};
  if (!with_faulty_device(names, threads, want_gpu, choice, error))
    return false;
  device *unit = choice->devices.items[1];
  unit->driver = &driver;
  unit->traits = (device_traits){
      .is_gpu = true, .units = 132, .slices = 1, .warp = 32, .largest_group = 1024, .speed = 1, .threads = 1};
  return true;
}

static void assert_first_batch_within(uint64_t most, const byte_array *accounts,
                                      brine_guess_options guesses) {
  memset(&rig, 0, sizeof rig);
  brine_error error;
  brine_audit *audit = brine_new(&error);
  assert_true(brine_read_memory(audit, "accounts", accounts->items, accounts->count, nullptr, &error));
  const brine_run_options options = {.guesses = guesses, .devices = "faulty", .threads = 1};
  assert_false(run_on(audit, &options, with_large_gpu, &error));
  assert_in_range(rig.batch_pairs, 1, most);
  brine_free(audit);
}

/* In each case some 30 million guesses would fit in one batch. */
static void a_fast_device_does_not_wait_for_a_full_batch_of_text(void **state) {
  (void)state;
  byte_array accounts = {};
  for (unsigned i = 0; i < 20000; i++) {
    char line[64];
    snprintf(line, sizeof line, "ada%u.quorvane:abMade%06uE\n", i, i);
    assert_true(byte_array_append(&accounts, bytes_of(line)));
  }
  assert_first_batch_within(2000000, &accounts, (brine_guess_options){});
  const char *mask = "?d?d?d?w";
  const brine_guess_options hybrid = {.masks = {&mask, 1}};
  assert_first_batch_within(2000000, &accounts, hybrid);
  mask = "?d?d?d?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w?w";
  assert_first_batch_within(300000, &accounts, hybrid);
  free(accounts.items);
}

#define SPELLING_THREADS 4

static bool counting_allocate(device *unit, size_t size, device_memory *memory) {
  static thread_local unsigned thread_number;
  if (!thread_number)
    thread_number = ++rig.threads;
  return thread_number <= rig.threads_with_room && rig.real.allocate(unit, size, memory);
}

/* Holds up the first real batch until each thread has one. */
static bool waiting_launch(device *unit, void *stream, const launch *what, const device_memory *buffers,
                           brine_error *error) {
  while (what->groups > 1000 && rig.threads < SPELLING_THREADS)
    usleep(1000);
  return rig.real.launch(unit, stream, what, buffers, error);
}

static bool with_hungry_device(const char *names, unsigned threads, bool want_gpu, device_choice *choice,
                               brine_error *error) {
  if (!with_faulty_device(names, threads, want_gpu, choice, error))
    return false;
  rig.faulty.allocate = counting_allocate;
  rig.faulty.launch = waiting_launch;
  choice->devices.items[1]->traits.speed = 1000;
  return true;
}

static void audit_on_hungry_device(unsigned threads_with_room) {
  memset(&rig, 0, sizeof rig);
  rig.threads_with_room = threads_with_room;
  char words[] = "/tmp/brine-words-XXXXXX", text[ACCOUNTS * 16] = "";
  const int descriptor = mkstemp(words);
  assert_true(descriptor >= 0);
  FILE *file = fdopen(descriptor, "w");
  assert_non_null(file);
  for (unsigned i = 0; i < 10000; i++)
    fprintf(file, "w%u\n", i);
  fclose(file);
  for (unsigned i = 0; i < ACCOUNTS; i++) {
    char password[16];
    struct crypt_data room = {};
    snprintf(password, sizeof password, "%u00w%u", i, 1111 * i);
    snprintf(text + strlen(text), sizeof text - strlen(text), "%s\n", crypt_r(password, "ab", &room));
  }
  brine_error error;
  brine_audit *audit = brine_new(&error);
  assert_true(brine_read_memory(audit, "accounts", text, strlen(text), nullptr, &error));
  const brine_run_options options = {
      .guesses = {.wordlists = {(const char *[]){words}, 1}, .masks = {(const char *[]){"?d?d?d?w"}, 1}},
      .devices = "faulty",
      .threads = SPELLING_THREADS,
      .reveal = true};
  alarm(120);
  assert_true(run_on(audit, &options, with_hungry_device, &error));
  alarm(0);
  unlink(words);
  assert_int_equal(rig.threads, SPELLING_THREADS);
  for (size_t i = 0; i < ACCOUNTS; i++) {
    assert_int_equal(brine_get_account(audit, i).verdict, BRINE_WEAK);
    assert_int_equal(brine_get_account(audit, i).guesses, 1111000 * i + i + 1);
  }
  brine_free(audit);
}

static void spare_threads_make_guesses_for_a_device_that_outruns_its_own(void **state) {
  (void)state;
  audit_on_hungry_device(SPELLING_THREADS);
}

static void a_device_with_no_room_for_a_spare_thread_goes_on_without_it(void **state) {
  (void)state;
  audit_on_hungry_device(SPELLING_THREADS - 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_device_that_misses_is_dropped_before_real_work),
      cmocka_unit_test(the_run_fails_when_the_last_named_device_is_dropped),
      cmocka_unit_test(a_dead_devices_batch_is_redone_by_another),
      cmocka_unit_test(a_dead_devices_batch_that_none_redoes_has_not_survived),
      cmocka_unit_test(a_false_hit_is_not_reported_and_voids_the_devices_work),
      cmocka_unit_test(a_fast_device_does_not_wait_for_a_full_batch_of_text),
      cmocka_unit_test(spare_threads_make_guesses_for_a_device_that_outruns_its_own),
      cmocka_unit_test(a_device_with_no_room_for_a_spare_thread_goes_on_without_it),
      cmocka_unit_test(a_small_loan_passes_a_large_one_that_waits),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
