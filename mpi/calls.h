/* What rank 0 asks of the other ranks. A call is a call_head and the struct named below. Its answer
 * is the call's id and the struct after the arrow. */
#pragma once

#include "post.h"
#include "share.h"

typedef enum {
  CALL_OFFER, /* offer_call, the devices' names with their NUL -> offer */
  CALL_START, /* device_share -> start_answer */
  CALL_BATCH, /* the kind of batch, a parcel -> batch_answer, the refusal or failure, the results */
  CALL_STOP,  /* nothing, and no answer: running batches end as they would on rank 0 */
} call_kind;

typedef struct {
  call_id id;
  uint32_t kind;
  uint32_t device; /* its place in the rank's offer */
} call_head;

typedef struct {
  char version[32]; /* first, so that any two versions can tell that they differ */
  uint32_t threads, want_gpu;
} offer_call;

typedef struct {
  brine_error problem; /* empty if it has started */
  device_traits traits;
} start_answer;

typedef struct {
  uint64_t status; /* a queue_status */
  double seconds_waited;
} batch_answer;
