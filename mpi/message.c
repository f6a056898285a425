#include "message.h"

#include "base/number.h"

void *message_extend(message *out, size_t size) {
  const size_t padded = round_up(size, MESSAGE_WORD);
  if (!message_require(out, array_reserve(&out->data, padded + 1)))
    return nullptr;
  uint8_t *room = out->data.items + out->data.count;
  memset(room + size, 0, padded - size);
  out->data.count += padded;
  return room;
}

void message_put(message *out, const void *data, size_t size) {
  void *room = message_extend(out, size);
  if (room && size > 0)
    memcpy(room, data, size);
}

void message_put_bytes(message *out, bytes text) {
  const uint64_t size = text.size;
  MESSAGE_PUT(out, size);
  message_put(out, text.data, text.size);
}

const void *message_view(message *in, size_t size) {
  if (!message_require(in, size <= in->data.count - in->taken))
    return nullptr;
  const uint8_t *part = byte_array_view(&in->data).data + in->taken;
  in->taken += round_up(size, MESSAGE_WORD);
  return part;
}

void message_take(message *in, void *data, size_t size) {
  const void *part = message_view(in, size);
  if (part)
    memcpy(data, part, size);
  else
    memset(data, 0, size);
}

bytes message_take_bytes(message *in) {
  uint64_t size;
  MESSAGE_TAKE(in, size);
  const uint8_t *data = message_view(in, size);
  return (bytes){data, data ? size : 0};
}

void message_free(message *done) {
  free(done->data.items);
  *done = (message){};
}
