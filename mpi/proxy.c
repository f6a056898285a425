#include "proxy.h"

#include "base/arena.h"
#include "base/error.h"
#include "calls.h"
#include "parcel.h"

/* Another rank, which its proxies share. */
typedef struct {
  unsigned number;
  atomic_bool told_to_stop;
  pthread_mutex_t sending; /* keeps parcels in order, and guards `sent` */
  sent_targets sent;
} remote_rank;

/* By number. They last as long as the process, which runs one audit. */
static remote_rank *ranks;

typedef struct {
  remote_rank *rank;
  uint32_t place; /* in the rank's offer */
  device_share share;
} proxy;

/* ---- Calls ---- */

static call_id begin_call(call_kind kind, uint32_t place, message *out) {
  static _Atomic call_id latest = ANY_CALL;
  const call_head head = {++latest, kind, place};
  MESSAGE_PUT(out, head);
  return head.id;
}

static void pass_on_stop(const device *unit) {
  remote_rank *rank = ((const proxy *)unit->handle)->rank;
  if (!device_stopping(unit) || atomic_exchange(&rank->told_to_stop, true))
    return;
  message out = {};
  begin_call(CALL_STOP, 0, &out);
  post_send(rank->number, &out);
}

/* `unit` is the device that the call concerns, if any. */
static bool await_answer(unsigned rank, call_id call, const device *unit, message *in, brine_error *error) {
  post_status status;
  while ((status = post_receive(rank, call, in)) == POST_NOT_YET)
    if (unit)
      pass_on_stop(unit);
  if (status == POST_GONE)
    return fail(error, "rank %u no longer answers", rank);
  message_view(in, sizeof call);
  return true;
}

static bool check_whole(const message *in, brine_error *error) {
  return !in->broken || fail(error, "its answer makes no sense; do all ranks run the same brine-mpi?");
}

/* ---- A proxy's driver ---- */

static bool proxy_start(device *unit, brine_error *error) {
  const proxy *self = unit->handle;
  message out = {}, in = {};
  const call_id call = begin_call(CALL_START, self->place, &out);
  MESSAGE_PUT(&out, self->share);
  if (!post_send(self->rank->number, &out))
    return fail_memory(error);
  if (!await_answer(self->rank->number, call, unit, &in, error))
    return false;
  start_answer answer;
  MESSAGE_TAKE(&in, answer);
  const bool started =
      check_whole(&in, error) && (!answer.problem.message[0] || fail(error, "%s", answer.problem.message));
  if (started)
    unit->traits = answer.traits;
  message_free(&in);
  return started;
}

static void proxy_close(device *unit) {
  free(unit->handle);
}

/* A refusal is static text, which the report shows long after the run. A class is refused only once. */
static const char *keep_forever(bytes text) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static arena kept;
  pthread_mutex_lock(&lock);
  const char *copy = arena_copy(&kept, text);
  pthread_mutex_unlock(&lock);
  return copy ? copy : "another rank could not test it";
}

static void read_answer(message *in, batch *work, queue_outcome *ending) {
  batch_answer answer;
  MESSAGE_TAKE(in, answer);
  const bytes cause = message_take_bytes(in);
  message_require(in, answer.status <= QUEUE_FAILED && parcel_unpack_results(in, work));
  if (!check_whole(in, &ending->failure))
    return;
  ending->status = (queue_status)answer.status;
  ending->seconds_waited = answer.seconds_waited;
  if (ending->status == QUEUE_REFUSED)
    ending->refusal = keep_forever(cause);
  else
    error_set(&ending->failure, "%.*s", (int)cause.size, (const char *)cause.data);
}

static queue_outcome proxy_run_batch(device *unit, uint64_t kind, batch *work) {
  const proxy *self = unit->handle;
  message out = {}, in = {};
  const call_id call = begin_call(CALL_BATCH, self->place, &out);
  MESSAGE_PUT(&out, kind);
  pthread_mutex_lock(&self->rank->sending);
  parcel_pack(work, &self->rank->sent, &out);
  const bool sent = post_send(self->rank->number, &out);
  pthread_mutex_unlock(&self->rank->sending);

  queue_outcome ending = {.status = QUEUE_FAILED};
  if (!sent)
    work->out_of_memory = !fail_memory(&ending.failure);
  else if (await_answer(self->rank->number, call, unit, &in, &ending.failure))
    read_answer(&in, work, &ending);
  /* The engine forgets a stopped batch, which is right only if the whole run is stopping. */
  if (ending.status == QUEUE_STOPPED && !device_stopping(unit))
    ending = (queue_outcome){.status = QUEUE_FAILED, .failure = {"its rank has given up"}};
  message_free(&in);
  return ending;
}

static const device_driver proxy_driver = {
    .start = proxy_start, .close = proxy_close, .run_batch = proxy_run_batch};

/* ---- Gathering the devices ---- */

/* One call, made to every other rank. ANY_CALL if memory ran out. */
static call_id ask_for_offers(const char *names, unsigned threads, bool want_gpu) {
  const offer_call asked = {BRINE_VERSION, threads, want_gpu};
  message model = {};
  const call_id call = begin_call(CALL_OFFER, 0, &model);
  MESSAGE_PUT(&model, asked);
  message_put_bytes(&model, (bytes){(const uint8_t *)names, names ? strlen(names) + 1 : 0});
  bool sent = !model.broken;
  for (unsigned rank = 1; sent && rank < post_rank_count(); rank++) {
    message out = {};
    message_put(&out, model.data.items, model.data.count);
    sent = post_send(rank, &out);
  }
  message_free(&model);
  return sent ? call : ANY_CALL;
}

static void await_offer(unsigned rank, call_id call, offer *into) {
  message in = {};
  if (await_answer(rank, call, nullptr, &in, &into->notice)) {
    MESSAGE_TAKE(&in, *into);
    message_require(&in, in.taken == in.data.count && into->device_count <= MOST_DEVICES_A_RANK);
    if (!check_whole(&in, &into->notice))
      into->device_count = 0;
  }
  message_free(&in);
}

/* Many ranks have the same to say, so only the first is heard. */
static bool review_offers(const offer *offers, brine_error *notice, brine_error *error) {
  *notice = (brine_error){};
  for (unsigned rank = 0; rank < post_rank_count(); rank++) {
    const offer *each = &offers[rank];
    if (each->device_count == 0)
      return fail(error, "rank %u on %s: %s", rank, each->host[0] ? each->host : "an unknown host",
                  each->notice.message);
    if (each->notice.message[0] && !notice->message[0])
      error_set(notice, "rank %u on %s: %s", rank, each->host, each->notice.message);
  }
  return true;
}

static void name_device(device *unit, const offered_device *entry, unsigned rank) {
  snprintf(unit->name, sizeof unit->name, "%.16s@rank%u", entry->name, rank);
}

static bool keep_own_share(device_list *own, const offer *made) {
  device_list all = *own;
  *own = (device_list){};
  bool kept = true;
  for (size_t i = 0; kept && i < all.count; i++) {
    const offered_device *entry = &made->devices[i];
    if (entry->share.sharers == 0)
      continue;
    name_device(all.items[i], entry, 0);
    share_apply(all.items[i], entry->share);
    kept = array_push(own, all.items[i]);
    if (kept)
      all.items[i] = nullptr;
  }
  device_list_free(&all);
  return kept;
}

static bool add_proxy(device_list *list, remote_rank *rank, const offered_device *entry, uint32_t place) {
  device *unit = device_add(list, &proxy_driver);
  proxy *self = unit ? malloc(sizeof *self) : nullptr;
  if (!self)
    return false;
  *self = (proxy){rank, place, entry->share};
  unit->handle = self;
  unit->in_reserve = entry->in_reserve;
  unit->traits = entry->traits;
  unit->traits.threads = entry->share.threads;
  name_device(unit, entry, rank->number);
  return true;
}

static bool add_proxies(device_list *list, unsigned rank, const offer *made) {
  ranks[rank] = (remote_rank){.number = rank, .sending = PTHREAD_MUTEX_INITIALIZER};
  bool added = true;
  for (uint32_t i = 0; added && i < made->device_count; i++)
    added = made->devices[i].share.sharers == 0 || add_proxy(list, &ranks[rank], &made->devices[i], i);
  return added;
}

static bool take_offers(offer *offers, bool divide_cores, device_list *list) {
  ranks = calloc(post_rank_count(), sizeof *ranks);
  bool taken = ranks && share_hosts(offers, post_rank_count(), divide_cores) && keep_own_share(list, offers);
  for (unsigned rank = 1; taken && rank < post_rank_count(); rank++)
    taken = add_proxies(list, rank, &offers[rank]);
  return taken;
}

bool cluster_devices(const char *names, unsigned threads, bool want_gpu, device_choice *choice,
                     brine_error *error) {
  const call_id call = ask_for_offers(names, threads, want_gpu);
  offer *offers = call != ANY_CALL ? calloc(post_rank_count(), sizeof *offers) : nullptr;
  if (!offers)
    return fail_memory(error);
  offer_make(names, threads, want_gpu, choice, offers);
  for (unsigned rank = 1; rank < post_rank_count(); rank++)
    await_offer(rank, call, &offers[rank]);
  const bool gathered = review_offers(offers, &choice->notice, error) &&
                        (take_offers(offers, threads == 0, &choice->devices) || fail_memory(error));
  free(offers);
  return gathered;
}
