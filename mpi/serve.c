#include "serve.h"

#include "base/error.h"
#include "crew.h"

/* Static, since the crews' threads outlive serve(). */
static struct {
  device_choice choice;
  crew *crews[MOST_DEVICES_A_RANK]; /* of the devices that rank 0 has started */
  kept_targets targets;
  atomic_bool stopping;
} server;

static bool refuse_call(brine_error *error) {
  return fail(error, "rank 0's call makes no sense; do all ranks run the same brine-mpi?");
}

static void answer_with(call_id call, const void *data, size_t size) {
  message out = {};
  MESSAGE_PUT(&out, call);
  message_put(&out, data, size);
  post_answer(&out);
}

static bool make_offer(call_id call, message *in, brine_error *error) {
  offer_call asked;
  MESSAGE_TAKE(in, asked);
  const bytes names = message_take_bytes(in);
  if (strncmp(asked.version, BRINE_VERSION, sizeof asked.version) != 0)
    return fail(error, "this is version %s, but rank 0 runs %.32s", BRINE_VERSION, asked.version);
  if (in->broken)
    return refuse_call(error);
  offer made;
  offer_make(names.size > 0 ? (const char *)names.data : nullptr, asked.threads, asked.want_gpu,
             &server.choice, &made);
  answer_with(call, &made, sizeof made);
  return true;
}

static bool start_device(call_head head, message *in, brine_error *error) {
  device_share share;
  MESSAGE_TAKE(in, share);
  if (in->broken || head.device >= server.choice.devices.count)
    return refuse_call(error);
  device *unit = server.choice.devices.items[head.device];
  unit->stopping = &server.stopping;
  share_apply(unit, share);
  start_answer answer = {};
  device_start(unit, &answer.problem);
  answer.traits = unit->traits;
  answer_with(head.id, &answer, sizeof answer);
  server.crews[head.device] = crew_new(unit);
  return server.crews[head.device] || fail_memory(error);
}

static bool take_call(message *in, brine_error *error) {
  call_head head;
  MESSAGE_TAKE(in, head);
  if (head.device >= MOST_DEVICES_A_RANK)
    return refuse_call(error);
  switch (head.kind) {
  case CALL_OFFER:
    return make_offer(head.id, in, error);
  case CALL_START:
    return start_device(head, in, error);
  case CALL_BATCH:
    return server.crews[head.device]
               ? crew_accept(server.crews[head.device], head.id, in, &server.targets, error)
               : refuse_call(error);
  case CALL_STOP:
    server.stopping = true;
    return true;
  default:
    return refuse_call(error);
  }
}

bool serve(brine_error *error) {
  bool working = true;
  for (post_status status = POST_NOT_YET; working && status != POST_GONE;) {
    message in = {};
    status = post_receive(0, ANY_CALL, &in);
    working = status != POST_ARRIVED || take_call(&in, error);
    message_free(&in);
  }
  server.stopping = true;
  return working;
}
