#include "input/decoder.h"

#include "base/number.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <lzma.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

static void advance(decoder_windows *io, size_t taken, size_t given) {
  io->in = bytes_after(io->in, taken);
  io->out += given;
  io->room -= given;
}

/* ---- gzip ---- */

static void *gzip_open(void) {
  z_stream *state = calloc(1, sizeof *state);
  if (state && inflateInit2(state, 16 + MAX_WBITS) == Z_OK)
    return state;
  free(state);
  return nullptr;
}

static decoder_result gzip_step(void *opaque, decoder_windows *io) {
  z_stream *state = opaque;
  /* Like gzip, allow the zeros that tape and block devices put after a member. */
  while (state->total_in == 0 && io->in.size > 0 && io->in.data[0] == 0)
    advance(io, 1, 0);
  if (state->total_in == 0 && io->in.size == 0)
    return DECODED_WHOLE;

  state->next_in = io->in.data;
  state->avail_in = (uInt)smaller(io->in.size, UINT_MAX);
  state->next_out = io->out;
  state->avail_out = (uInt)smaller(io->room, UINT_MAX);
  const int status = inflate(state, Z_NO_FLUSH);
  advance(io, (size_t)(state->next_in - io->in.data), (size_t)(state->next_out - io->out));
  if (status == Z_STREAM_END)
    return inflateReset(state) == Z_OK ? DECODED_WHOLE : DECODED_DAMAGE;
  if (status == Z_OK || status == Z_BUF_ERROR)
    return DECODED_PART;
  return status == Z_MEM_ERROR ? DECODED_TOO_LARGE : DECODED_DAMAGE;
}

static void gzip_close(void *state) {
  inflateEnd(state);
  free(state);
}

/* ---- zstd ---- */

static void *zstd_open(void) {
  ZSTD_DCtx *state = ZSTD_createDCtx();
  if (state)
    ZSTD_DCtx_setParameter(state, ZSTD_d_windowLogMax, DECODER_MAX_WINDOW_LOG);
  return state;
}

static decoder_result zstd_step(void *state, decoder_windows *io) {
  ZSTD_inBuffer in = {io->in.data, io->in.size, 0};
  ZSTD_outBuffer out = {io->out, io->room, 0};
  const size_t status = ZSTD_decompressStream(state, &out, &in);
  advance(io, in.pos, out.pos);
  switch (ZSTD_getErrorCode(status)) {
  case ZSTD_error_no_error:
    return status == 0 ? DECODED_WHOLE : DECODED_PART;
  case ZSTD_error_memory_allocation:
  case ZSTD_error_frameParameter_windowTooLarge:
    return DECODED_TOO_LARGE;
  default:
    return DECODED_DAMAGE;
  }
}

static void zstd_close(void *state) {
  ZSTD_freeDCtx(state);
}

/* ---- xz ---- */

static void *xz_open(void) {
  lzma_stream *state = calloc(1, sizeof *state);
  if (state &&
      lzma_stream_decoder(state, UINT64_C(1) << DECODER_MAX_WINDOW_LOG, LZMA_CONCATENATED) == LZMA_OK)
    return state;
  free(state);
  return nullptr;
}

static decoder_result xz_step(void *opaque, decoder_windows *io) {
  lzma_stream *state = opaque;
  state->next_in = io->in.data;
  state->avail_in = io->in.size;
  state->next_out = io->out;
  state->avail_out = io->room;
  const lzma_ret status = lzma_code(state, io->last ? LZMA_FINISH : LZMA_RUN);
  advance(io, io->in.size - state->avail_in, io->room - state->avail_out);
  if (status == LZMA_STREAM_END)
    return DECODED_WHOLE;
  if (status == LZMA_OK || status == LZMA_BUF_ERROR)
    return DECODED_PART;
  return status == LZMA_MEM_ERROR || status == LZMA_MEMLIMIT_ERROR ? DECODED_TOO_LARGE : DECODED_DAMAGE;
}

static void xz_close(void *state) {
  lzma_end(state);
  free(state);
}

/* ---- UTF-16; iconv takes the byte order from the BOM ---- */

static void *utf16_open(void) {
  iconv_t state = iconv_open("UTF-8", "UTF-16");
  return (intptr_t)state == -1 ? nullptr : state;
}

static decoder_result utf16_step(void *state, decoder_windows *io) {
  char *in = (char *)io->in.data, *out = (char *)io->out;
  size_t left = io->in.size, room = io->room;
  const bool damaged = iconv(state, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ;
  advance(io, io->in.size - left, io->room - room);
  if (damaged)
    return DECODED_DAMAGE;
  return left == 0 ? DECODED_WHOLE : DECODED_PART;
}

static void utf16_close(void *state) {
  iconv_close(state);
}

static const decoder decoders[] = {
    {"gzip", BYTES_LITERAL("\x1f\x8b\x08"), gzip_open, gzip_step, gzip_close},
    {"zstd", BYTES_LITERAL("\x28\xb5\x2f\xfd"), zstd_open, zstd_step, zstd_close},
    {"zstd", BYTES_LITERAL("\x50\x2a\x4d\x18"), zstd_open, zstd_step, zstd_close}, /* pzstd's first frame */
    {"xz", BYTES_LITERAL("\xfd\x37zXZ\0"), xz_open, xz_step, xz_close},
    {"UTF-16", BYTES_LITERAL("\xff\xfe"), utf16_open, utf16_step, utf16_close},
    {"UTF-16", BYTES_LITERAL("\xfe\xff"), utf16_open, utf16_step, utf16_close},
};

const decoder *decoder_for(bytes head, bool *undecided) {
  *undecided = false;
  for (size_t i = 0; i < COUNT_OF(decoders); i++) {
    const bytes magic = decoders[i].magic;
    if (!bytes_equal(bytes_first(head, magic.size), bytes_first(magic, head.size)))
      continue;
    if (head.size >= magic.size)
      return &decoders[i];
    *undecided = true;
  }
  return nullptr;
}
