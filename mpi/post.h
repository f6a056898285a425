/* Messages between rank 0 and each other rank: all that Brine asks of MPI. Any thread may send and
 * receive. Two ranks get each other's messages in order. */
#pragma once

#include "brine.h"
#include "message.h"

/* A message's first word names the call that it makes or answers. */
typedef uint64_t call_id;

#define ANY_CALL 0

/* A rank that is not heard for `patience` seconds is taken to be lost. */
bool post_open(unsigned patience, brine_error *error);
unsigned post_rank(void);
unsigned post_rank_count(void);

/* Takes the message over. False if it is broken or too large. One to a rank that is gone is dropped. */
bool post_send(unsigned rank, message *out);

/* To rank 0. If it cannot be sent, this rank takes its leave, so that rank 0 does not wait for ever. */
void post_answer(message *out);

typedef enum { POST_ARRIVED, POST_NOT_YET, POST_GONE } post_status;

/* Waits a moment for a message, of which the first word is yet to be taken. */
post_status post_receive(unsigned rank, call_id call, message *in);

/* Takes leave of the other ranks, and waits for theirs. False if one was lost. */
bool post_close(void);
