/* The encodings that a stream undoes, each known by its first bytes. */
#pragma once

#include "base/bytes.h"

/* A step moves both windows past what it used. */
typedef struct {
  bytes in;
  uint8_t *out;
  size_t room;
  bool last; /* nothing follows `in` */
} decoder_windows;

typedef enum {
  DECODED_PART,  /* the input must not end here */
  DECODED_WHOLE, /* it may */
  DECODED_DAMAGE,
  DECODED_TOO_LARGE, /* for memory, or for DECODER_MAX_WINDOW_LOG */
} decoder_result;

/* 2 GiB of history: what `zstd --long=31` asks for, and more than any xz file. */
#define DECODER_MAX_WINDOW_LOG 31

typedef struct {
  const char *name;
  bytes magic;
  void *(*open)(void); /* NULL if memory ran out */
  decoder_result (*step)(void *state, decoder_windows *io);
  void (*close)(void *state);
} decoder;

/* The decoder for input that starts with `head`, or NULL. `undecided` says that a longer head might
 * have one. */
const decoder *decoder_for(bytes head, bool *undecided);
