/* Open MPI's blocking calls spin on a core, so one thread makes all the calls, and sleeps between them. */
#include "post.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/number.h"
#include "base/wait.h"

#include <limits.h>
#include <math.h>
#include <mpi.h>
#include <sys/queue.h>
#include <unistd.h>

/* The pause grows while nothing happens. A large message moves only while both ends call MPI. */
#define SHORTEST_PAUSE 100e-6
#define LONGEST_PAUSE 2e-3
#define LARGE_MESSAGE MIB

#define RECEIVE_SECONDS 0.05

enum { TAG_MESSAGE, TAG_HEARTBEAT, TAG_FAREWELL };

typedef struct envelope {
  TAILQ_ENTRY(envelope) link;
  unsigned rank;
  int tag;
  MPI_Request request;
  message content;
} envelope;

typedef TAILQ_HEAD(, envelope) tray;

typedef struct waiter {
  LIST_ENTRY(waiter) link;
  call_id call;
  pthread_cond_t woken;
} waiter;

typedef struct {
  tray sending, arriving; /* the post thread's own, as is `silent_seconds` */
  unsigned silent_seconds;
  tray inbox;
  LIST_HEAD(, waiter) waiters;
  bool gone, lost; /* only the post thread sets them */
} peer;

static struct {
  unsigned rank, rank_count, patience;
  unsigned first_peer, end_of_peers;
  peer *peers; /* by rank */
  pthread_t thread;

  pthread_mutex_t lock;
  pthread_cond_t changed;
  tray outbox;
  bool closing;
} post = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .changed = PTHREAD_COND_INITIALIZER,
          .outbox = TAILQ_HEAD_INITIALIZER(post.outbox)};

static envelope *envelope_new(unsigned rank, int tag) {
  envelope *made = malloc(sizeof *made);
  if (made)
    *made = (envelope){.rank = rank, .tag = tag};
  return made;
}

static void envelope_free(envelope *done) {
  if (done)
    message_free(&done->content);
  free(done);
}

static bool is_for(const envelope *arrived, call_id call) {
  return call == ANY_CALL || bytes_equal(bytes_first(byte_array_view(&arrived->content.data), sizeof call),
                                         (bytes){(const uint8_t *)&call, sizeof call});
}

static void begin_closing(void) {
  pthread_mutex_lock(&post.lock);
  post.closing = true;
  pthread_mutex_unlock(&post.lock);
}

/* ---- The post thread ---- */

static void see_off(peer *other, bool lost) {
  pthread_mutex_lock(&post.lock);
  other->gone = true;
  other->lost |= lost;
  pthread_mutex_unlock(&post.lock);
}

static void start_sending(unsigned rank, envelope *out) {
  peer *other = &post.peers[rank];
  if (out && !other->lost &&
      MPI_Isend(out->content.data.items, (int)(out->content.data.count / MESSAGE_WORD), MPI_UINT64_T,
                (int)rank, out->tag, MPI_COMM_WORLD, &out->request) == MPI_SUCCESS) {
    TAILQ_INSERT_TAIL(&other->sending, out, link);
  } else {
    envelope_free(out);
    see_off(other, true);
  }
}

/* False if nothing has come. */
static bool start_receiving(void) {
  int found = 0, words = 0;
  MPI_Message handle;
  MPI_Status status;
  if (MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &handle, &status) != MPI_SUCCESS ||
      !found)
    return false;
  peer *other = &post.peers[status.MPI_SOURCE];
  other->silent_seconds = 0;
  MPI_Get_count(&status, MPI_UINT64_T, &words);
  envelope *in = other->lost ? nullptr : envelope_new((unsigned)status.MPI_SOURCE, status.MPI_TAG);
  void *room = in ? message_extend(&in->content, (size_t)words * MESSAGE_WORD) : nullptr;
  if (room && MPI_Imrecv(room, words, MPI_UINT64_T, &handle, &in->request) == MPI_SUCCESS) {
    TAILQ_INSERT_TAIL(&other->arriving, in, link);
  } else {
    envelope_free(in);
    see_off(other, true);
  }
  return true;
}

/* Removes the oldest envelope once MPI is done with it. A lost rank's stay, as MPI may yet use them. */
static envelope *take_finished(peer *other, tray *from) {
  envelope *oldest = other->lost ? nullptr : TAILQ_FIRST(from);
  int finished = 0;
  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it does not see that TAILQ_REMOVE changes the first */
  if (oldest && MPI_Test(&oldest->request, &finished, MPI_STATUS_IGNORE) != MPI_SUCCESS)
    see_off(other, true);
  if (!finished || other->lost)
    return nullptr;
  TAILQ_REMOVE(from, oldest, link);
  return oldest;
}

static void deliver(peer *other, envelope *in) {
  if (in->tag != TAG_MESSAGE) {
    if (in->tag == TAG_FAREWELL)
      see_off(other, false);
    /* Rank 0 gets its reply even if this rank's main thread is stuck in a driver. */
    if (in->tag == TAG_FAREWELL && post.rank > 0)
      begin_closing();
    envelope_free(in);
    return;
  }
  pthread_mutex_lock(&post.lock);
  TAILQ_INSERT_TAIL(&other->inbox, in, link);
  for (waiter *each = LIST_FIRST(&other->waiters); each; each = LIST_NEXT(each, link))
    if (is_for(in, each->call))
      pthread_cond_signal(&each->woken);
  pthread_mutex_unlock(&post.lock);
}

static bool holds_large(const tray *moving) {
  return !TAILQ_EMPTY(moving) && TAILQ_FIRST(moving)->content.data.count >= LARGE_MESSAGE;
}

/* True if the next look should come soon. */
static bool tend(peer *other) {
  bool soon = false;
  for (envelope *done; (done = take_finished(other, &other->sending));)
    envelope_free(done);
  for (envelope *done; (done = take_finished(other, &other->arriving)); soon = true)
    deliver(other, done);
  return soon || (!other->lost && (holds_large(&other->sending) || holds_large(&other->arriving)));
}

/* Silence is counted in beats, not by the clock, so that a job can be suspended. */
static void beat(bool after_farewell) {
  for (unsigned rank = post.first_peer; rank < post.end_of_peers; rank++) {
    peer *other = &post.peers[rank];
    if (!after_farewell)
      start_sending(rank, envelope_new(rank, TAG_HEARTBEAT));
    if (++other->silent_seconds > post.patience && (!other->gone || after_farewell))
      see_off(other, !other->gone || !TAILQ_EMPTY(&other->sending));
  }
}

static bool all_have_left(void) {
  for (unsigned rank = post.first_peer; rank < post.end_of_peers; rank++) {
    const peer *other = &post.peers[rank];
    if (!other->lost && (!other->gone || !TAILQ_EMPTY(&other->sending)))
      return false;
  }
  return true;
}

/* Sleeps unless there is something to send, and sends it. True once no more can follow. */
static bool empty_outbox(double pause) {
  tray taken = TAILQ_HEAD_INITIALIZER(taken);
  pthread_mutex_lock(&post.lock);
  if (TAILQ_EMPTY(&post.outbox))
    wait_for(&post.changed, &post.lock, pause);
  TAILQ_CONCAT(&taken, &post.outbox, link);
  const bool closing = post.closing;
  pthread_mutex_unlock(&post.lock);
  for (envelope *out = TAILQ_FIRST(&taken), *next; out; out = next) {
    next = TAILQ_NEXT(out, link);
    start_sending(out->rank, out);
  }
  return closing;
}

static void *carry(void *unused) {
  bool after_farewell = false;
  for (double pause = 0, next_beat = 0; !after_farewell || !all_have_left();) {
    if (empty_outbox(pause) && !after_farewell) {
      for (unsigned rank = post.first_peer; rank < post.end_of_peers; rank++)
        start_sending(rank, envelope_new(rank, TAG_FAREWELL));
      after_farewell = true;
    }
    /* A probe that finds nothing fetches what has come, so it takes a second to see that. */
    for (unsigned misses = 0; misses < 2;)
      misses += !start_receiving();
    bool soon = false;
    for (unsigned rank = post.first_peer; rank < post.end_of_peers; rank++)
      soon |= tend(&post.peers[rank]);
    pause = soon ? SHORTEST_PAUSE : fmin(SHORTEST_PAUSE + 4 * pause, LONGEST_PAUSE);
    if (clock_now() >= next_beat) {
      next_beat = clock_now() + 1;
      beat(after_farewell);
    }
  }
  return unused;
}

/* ---- For other threads ---- */

bool post_open(unsigned patience, brine_error *error) {
  int level, rank, count;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
  if (level < MPI_THREAD_SERIALIZED)
    return fail(error, "this MPI library cannot be used from threads");
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  post.rank = (unsigned)rank;
  post.rank_count = (unsigned)count;
  post.patience = patience;
  post.first_peer = rank == 0;
  post.end_of_peers = rank == 0 ? post.rank_count : 1;

  post.peers = calloc(post.end_of_peers, sizeof *post.peers);
  if (!post.peers)
    return fail_memory(error);
  for (unsigned i = 0; i < post.end_of_peers; i++) {
    TAILQ_INIT(&post.peers[i].sending);
    TAILQ_INIT(&post.peers[i].arriving);
    TAILQ_INIT(&post.peers[i].inbox);
  }
  const int problem = pthread_create(&post.thread, nullptr, carry, nullptr);
  return !problem || fail(error, "cannot start a thread: %s", strerror(problem));
}

unsigned post_rank(void) {
  return post.rank;
}

unsigned post_rank_count(void) {
  return post.rank_count;
}

bool post_send(unsigned rank, message *out) {
  const bool sendable = !out->broken && out->data.count / MESSAGE_WORD <= INT_MAX;
  envelope *wrapped = sendable ? envelope_new(rank, TAG_MESSAGE) : nullptr;
  if (!wrapped) {
    message_free(out);
    return false;
  }
  wrapped->content = *out;
  *out = (message){};
  pthread_mutex_lock(&post.lock);
  if (post.closing || post.peers[rank].gone)
    envelope_free(wrapped);
  else
    TAILQ_INSERT_TAIL(&post.outbox, wrapped, link);
  pthread_mutex_unlock(&post.lock);
  pthread_cond_signal(&post.changed);
  return true;
}

void post_answer(message *out) {
  if (!post_send(0, out))
    begin_closing();
}

static envelope *find_in_inbox(const peer *other, call_id call) {
  envelope *each = TAILQ_FIRST(&other->inbox);
  while (each && !is_for(each, call))
    each = TAILQ_NEXT(each, link);
  return each;
}

post_status post_receive(unsigned rank, call_id call, message *in) {
  peer *other = &post.peers[rank];
  waiter self = {.call = call, .woken = PTHREAD_COND_INITIALIZER};
  pthread_mutex_lock(&post.lock);
  if (!find_in_inbox(other, call) && !other->gone) {
    LIST_INSERT_HEAD(&other->waiters, &self, link);
    wait_for(&self.woken, &post.lock, RECEIVE_SECONDS);
    LIST_REMOVE(&self, link);
  }
  post_status status = other->gone ? POST_GONE : POST_NOT_YET;
  envelope *arrived = find_in_inbox(other, call);
  if (arrived) {
    TAILQ_REMOVE(&other->inbox, arrived, link);
    *in = arrived->content;
    free(arrived);
    status = POST_ARRIVED;
  }
  pthread_mutex_unlock(&post.lock);
  return status;
}

bool post_close(void) {
  begin_closing();
  pthread_join(post.thread, nullptr);
  for (unsigned rank = post.first_peer; rank < post.end_of_peers; rank++)
    if (post.peers[rank].lost)
      return false;
  /* MPI_Finalize waits for every rank, also for one that only rank 0 knows to be lost. */
  alarm(post.patience);
  MPI_Finalize();
  return true;
}
