/* One run of an audit: the state that the engine's files share.
 *
 * The caller's thread keeps time and reports progress (run.c). Each device has a few worker threads
 * (worker.c), which pick a cost class (schedule.c), fill a batch from it (feed.c), run it, and hand
 * its hits to an outside library (hits.c). A worker may be stuck in a library call when the run
 * ends, so the last thread to leave frees the run, and results that come after `closed` are dropped.
 *
 * `lock` guards all that changes, unless a comment says otherwise. */
#pragma once

#include "algorithm/algorithm.h"
#include "database/audit.h"
#include "engine/run.h"
#include "session/session.h"

#define NO_ACCOUNT UINT32_MAX
#define NO_TARGET UINT32_MAX

typedef struct chore chore;
typedef struct cost_class cost_class;
typedef struct station station;

/* One salt. There may be millions, so it is kept small. */
typedef struct {
  target shared;   /* its id is its place in run->targets */
  milestone done;  /* stays as an earlier run left it, until the feed comes to that place */
  uint64_t issued; /* guesses handed out; belongs to whoever fills from its class */
  uint64_t tested;
  uint32_t rejected;
  atomic_uint live; /* members that no guess has matched */
  uint32_t testers; /* a station_bit for each station that has tested it */
  uint16_t last_tester, class;
} target_state;

/* Batches end in any order, but milestones must be passed in order. Each batch takes a ticket. */
typedef struct {
  target_state *target;
  milestone reached;
} ticket_entry;

typedef struct ticket {
  struct ticket *next;
  unsigned outstanding; /* jobs with some of its spans: more than one after a device has failed */
  ARRAY(ticket_entry) entries;
  size_t found_done; /* the class's, once this is passed */
} ticket;

typedef struct job {
  batch work;
  ARRAY(uint64_t) ranks; /* for each span, the guesses that its target had before it */
  ticket *ticket;
  struct job *next;   /* in a class's `returned`... */
  size_t spans_taken; /* ...where other jobs take its spans */
} job;

/* The personal guesses of some of a target's accounts. A salt with many accounts has several. */
typedef struct {
  size_t at; /* in the feed's `order` */
  size_t people_start, people_size;
  bool is_last;
  guess_block *block;
} draft;

/* A zeroed one is empty. */
typedef struct {
  ARRAY(draft) drafts;
  size_t taken;
  bool target_has_more; /* after the one last taken */
  byte_array people;

  /* The next account to be listed. */
  size_t at;
  uint32_t member, account;
} draft_list;

/* A round gives one block of guesses to each live target, so common guesses reach all before rare
 * ones reach any. It belongs to the thread that set its class's `filling`. */
typedef struct {
  guess_cursor *cursor;
  guess_position reached;
  /* order[first, active) take the plan's guesses. The rest had them in an earlier run, and wait. */
  target_state **order;
  size_t first, active, count;

  guess_block *round;
  guess_block *block; /* of the target at `at`: the round's, or its personal one */
  size_t at, round_end;
  uint32_t offset;  /* in `block` */
  bool after_found; /* the last round was of passwords found elsewhere */
  bool ran_short;   /* the cursor's last block was smaller than asked for */
  bool plan_ended;
  size_t found_taken;
  draft_list personal;
} feed;

/* A class on one station. */
typedef struct {
  batch_shape shape;
  bool shaped, barred;
  unsigned running;
  unsigned workers_wanted; /* to make its guesses as fast as the device tests them */
  uint64_t jobs_begun;
  double seconds, started_sum; /* of finished and of running jobs */
} class_use;

/* Targets of like cost, which may share a batch. */
struct cost_class {
  const algorithm *algorithm;
  const hash_spec *costliest;
  target_state *targets;
  size_t target_count, live;
  class_use *uses;

  feed feed;
  bool filling;
  bool exhausted;     /* the feed had no more... */
  size_t found_seen;  /* ...when this many passwords had been found */
  double wait_until;  /* it is ahead of another class on a pipe */
  unsigned claims;    /* pot file entries that may yet settle its hashes */
  unsigned running;   /* on all stations */
  const char *reason; /* why it was given up */
  job *returned;      /* by a device that failed */
  ticket *oldest_ticket, *newest_ticket;
  guess_position committed;
  size_t found_done; /* passwords found elsewhere that all its targets have tried */
  uint64_t evaluations;
};

typedef enum { CHECK_NOT_BEGUN, CHECK_RUNNING, CHECK_PASSED } check_state;

/* A device in this run. */
struct station {
  device *unit;
  const char *name; /* outlives the run */
  size_t index;
  bool takes_all;       /* false for a CPU that only does what the GPUs cannot */
  device_traits traits; /* a copy, since starting the device changes them outside the lock */
  bool staffed;         /* its workers were started */
  bool started, dropped, lied, used;
  check_state checks[ALGORITHM_COUNT];
  unsigned extra_workers, spellers;
  bool crowded; /* something failed that fewer workers might have had room for, so its spellers leave */
};

static inline uint32_t station_bit(const station *at) {
  return UINT32_C(1) << at->index % 32;
}

typedef enum { HIT_FROM_DEVICE, HIT_FROM_POTFILE, HIT_CANARY } hit_source;

/* A password that the outside library has yet to confirm. */
typedef struct hit {
  struct hit *next, *previous;
  hit_source source;
  bool taken;
  uint32_t hash, reading;
  uint64_t rank;
  brine_origin origin;
  station *finder;
  const char *canary_name;
  size_t size;
  uint8_t password[]; /* with the pepper */
} hit;

/* All zero, and so no cost in memory, until the hash has a hit. */
typedef struct {
  uint64_t best_rank;       /* of its hits */
  uint32_t password_number; /* in run->found, from 1 */
  uint32_t open_hits;
  bool left;    /* counted out of its target's `live` */
  bool doubted; /* a hit on it could not be checked */
  bool in_potfile;
} hash_state;

typedef struct run run;

typedef enum {
  ROLE_REGULAR,
  ROLE_EXTRA,   /* started because the others were all stuck on long jobs */
  ROLE_SPELLER, /* started because the others could not make guesses as fast as a GPU tests them */
} worker_role;

typedef struct worker {
  struct worker *next;
  run *owner;
  pthread_t thread;
  void (*task)(struct worker *self); /* starts and ends with the lock */
  station *at;                       /* NULL for a thread that has one slow thing to do */
  worker_role role;
  bool finished;
  double busy_since; /* 0 while it has no job */
} worker;

typedef struct {
  byte_array text;
  size_t before, after; /* how much of it goes on each side of a guess */
  bytes secret;
} pepper;

struct run {
  brine_audit *audit;
  database *db;
  guess_plan *plan;
  pepper pepper;
  uint8_t plan_id[PLAN_ID_SIZE];
  device_source *source;
  char *device_names;
  unsigned threads;
  bool reveal, has_plan_id;
  double began, time_limit; /* the limit is 0 for none */

  ARRAY(cost_class) classes;
  target_state *targets;
  size_t target_count;
  uint32_t *members; /* hashes, target by target, beside their marks */
  uint64_t *marks;
  uint32_t *hash_targets; /* NO_TARGET for a hash that is not under test */
  hash_state *hashes;
  uint32_t *first_account, *next_account; /* each hash's accounts, for personal guesses */

  pthread_mutex_t lock;
  pthread_cond_t changed;
  atomic_bool stopping;
  bool failed;
  bool ready;     /* the stations are there */
  bool closed;    /* the results are final */
  bool abandoned; /* the caller's thread has left */
  unsigned thread_count;
  worker *workers;
  chore *chores;
  device_choice choice;
  ARRAY(station) stations; /* this machine's CPU is first: it alone confirms hits */
  uint32_t liars;          /* the station_bit of each that has lied */

  hit *first_hit, *last_hit;
  unsigned confirming, canaries;
  unsigned borrowed_hits; /* open ones whose passwords may have come from another account */
  guess_block *found;     /* distinct passwords, without pepper */
  lookup found_lookup;
  ARRAY(uint32_t) found_groups; /* the password group of each */
  uint32_t earlier_groups;      /* password groups that a session brought */
  ARRAY(uint32_t) found_hashes; /* in the order that they were found; one may come twice */
  size_t weak_accounts;

  uint64_t evaluations;
  double first_batch, last_result;
  ARRAY(brine_error) messages; /* for the caller's thread to pass on */
  brine_error failure;
};

/* NULL if the hash is not under test. */
static inline target_state *target_of(const run *r, uint32_t hash) {
  return r->hash_targets[hash] == NO_TARGET ? nullptr : &r->targets[r->hash_targets[hash]];
}

static inline cost_class *class_of(const run *r, const target_state *owner) {
  return &r->classes.items[owner->class];
}

/* A target's hashes, in the order of its marks. */
static inline uint32_t *members_of(const run *r, const target_state *owner) {
  return r->members + (owner->shared.marks - r->marks);
}

/* ---- state.c. All but the first two need the lock. ---- */

void run_free(run *r);
/* True once the run is cancelled or its time is up. */
bool run_is_over(const run *r);
[[gnu::format(printf, 2, 3)]] void run_say(run *r, const char *format, ...);
void run_fail(run *r, const brine_error *cause); /* and stop */
void run_fail_memory(run *r);

/* ---- classes.c ---- */

/* Groups the hashes that are not yet known to be weak. `earlier` has their milestones. */
bool classes_build(run *r, const session *earlier, brine_error *error);
void classes_free(run *r);

/* ---- feed.c ---- */

typedef enum { FEED_MORE, FEED_DRY, FEED_AHEAD, FEED_FAILED } feed_status;

bool feed_open(run *r, cost_class *class, brine_error *error);
void feed_close(feed *source);

/* Adds new spans to an empty job. Called without the lock, since a wordlist may be slow. */
feed_status feed_fill(run *r, cost_class *class, batch_shape shape, job *into, brine_error *error);

/* ---- drafts.c. Called without the lock. ---- */

/* The next personal block of the feed's present target. `pairs` is a batch's size. NULL if memory ran out. */
guess_block *drafts_take(run *r, feed *source, uint64_t pairs);
void drafts_end(draft_list *list);

/* ---- chores.c ---- */

typedef void chore_task(void *context, size_t part);

/* Does every part, with the help of idle workers. Called without the lock. */
void chores_share(run *r, chore_task *task, void *context, size_t parts);
/* Does one part of another worker's chore, if there is any. Needs the lock, and lets go of it meanwhile. */
bool chores_help(run *r);

/* ---- jobs.c. Those that take a class need the lock. ---- */

bool job_add(job *into, span part, uint64_t rank);
void job_free(job *done);
void ticket_free(ticket *done);
/* Puts a newly filled job's ticket in line. */
void job_register(cost_class *class, job *filled);
/* Moves spans that a failed device left into an empty job. */
bool job_take_returned(cost_class *class, batch_shape shape, job *into);
void job_settle(run *r, cost_class *class, station *at, job *done);
void job_return(run *r, cost_class *class, job *undone);

/* ---- schedule.c. All need the lock. ---- */

class_use *schedule_use(cost_class *class, const station *at);
bool schedule_may_run(run *r, cost_class *class, const station *at);
double schedule_weight(const cost_class *class);
/* The size of the next batch. */
batch_shape schedule_shape(cost_class *class, const station *at);
/* The class that the worker should serve next, or NULL. */
cost_class *schedule_pick(run *r, const worker *who);
/* True if a station that has no workers yet is needed. */
bool schedule_needs_staff(run *r, const station *at);
/* True if all of a station's workers are on long jobs while other work waits. */
bool schedule_needs_extra(run *r, station *at);
/* Learns from a newly filled job how many workers its class can use. */
void schedule_note_job(cost_class *class, const station *at, const batch *work);
/* True if a GPU waits for guesses, and this machine has a thread to spare. */
bool schedule_needs_speller(run *r, const station *at);
bool schedule_is_done(run *r);
/* Gives up the classes that no station can run, and fails the run if no station is left. */
void schedule_review(run *r);
void station_drop(run *r, station *at, const char *cause, bool lied);

/* ---- worker.c and threads.c. All need the lock. ---- */

void worker_work(worker *self);
/* Starts the thread that opens the devices and starts their workers. */
void threads_start(run *r);
/* Starts a thread that sets `plan_id`, for which whole wordlists are read. */
void threads_identify_plan(run *r);
/* Joins finished threads, and adds one where needed. */
void threads_tend(run *r);
/* Lets go of the lock and frees the run, or leaves that to the last thread that is still stuck. */
void threads_leave(run *r);

/* ---- self_test.c ---- */

/* True if the device finds passwords planted in the algorithm's sample hash, and nothing else. If
 * not, the queue says why. */
bool self_test(const algorithm *kind, queue *line);

/* ---- hits.c. All need the lock. ---- */

void hits_add_match(run *r, station *finder, const job *from, const match *found);
/* A password, without pepper, that a file says belongs to a hash. */
bool hits_add_claim(run *r, hit_source source, uint32_t hash, bytes password, const char *canary_name);
hit *hits_waiting(const run *r);
/* Lets go of the lock during the library's call. */
void hits_confirm(run *r, hit *waiting, queue *line);
/* Records the hits that are still open as unconfirmed. */
void hits_close(run *r);

/* ---- pepper.c ---- */

bool pepper_read(pepper *into, const char *path, brine_pepper_mode mode, brine_error *error);
/* Changes a block that is not yet shared. If memory runs out, releases it and returns NULL. */
guess_block *pepper_block(const pepper *spice, guess_block *block);
/* Makes a plan's identity depend on the pepper. */
bool pepper_mix(const pepper *spice, uint8_t id[PLAN_ID_SIZE]);
bool pepper_apply(const pepper *spice, bytes guess, byte_array *out);

/* ---- progress.c. Both need the lock. ---- */

brine_progress progress_now(run *r);
void progress_forecast(run *r);

/* ---- results.c. All need the lock. ---- */

/* What a session should keep of a hash that is under test, in place of what it has. */
progress_record results_progress(const run *r, uint32_t hash, progress_record kept);
/* Writes the targets' counts into the database, and the totals into the audit. */
void results_publish(run *r);
