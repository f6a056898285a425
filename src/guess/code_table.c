#include "guess/code_table.h"

uint64_t *code_table_find(const code_table *table, uint64_t code) {
  uint32_t at;
  for (lookup_search search = lookup_start(&table->index, code); lookup_next(&search, &at);)
    if (table->entries.items[at].code == code)
      return &table->entries.items[at].value;
  return nullptr;
}

uint64_t code_queue_get(code_queue *queue, uint32_t index) {
  const lookup *slots = &queue->table->index;
  const uint32_t at = (index - queue->first) % COUNT_OF(queue->ready);
  for (uint32_t i = 0; at == 0 && i < COUNT_OF(queue->ready) && index + i < queue->block->count; i++) {
    queue->ready[i] = guess_code(guess_block_text(queue->block, index + i));
    if (slots->capacity > 0)
      __builtin_prefetch(&slots->slots[queue->ready[i] & (slots->capacity - 1)]);
  }
  return queue->ready[at];
}

bool code_table_add(code_table *table, uint64_t code, uint64_t value) {
  return code_table_is_full(table) || (array_push(&table->entries, (code_entry){code, value}) &&
                                       lookup_add(&table->index, code, (uint32_t)table->entries.count - 1));
}

void code_table_free(code_table *table) {
  lookup_free(&table->index);
  free(table->entries.items);
  *table = (code_table){};
}
