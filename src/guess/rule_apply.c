#include "guess/rule.h"
#include "kernels/rule_functions.h"

size_t rule_apply(const rule_set *rules, uint64_t number, uint8_t *text, size_t size) {
  rule_memory memory;
  memory.found = memory.size = 0;
  if (rules->recalls)
    memorise(&memory, text, (uint32_t)size);
  for (size_t i = 0; i < rules->files.count; i++) {
    const rule_file *file = &rules->files.items[i];
    const uint32_t rule = rule_of_file(&number, (uint32_t)file->starts.count, i + 1 == rules->files.count);
    size = rule_run(file->steps.items + file->starts.items[rule], text, (uint32_t)size, &memory);
  }
  return size;
}
