/* How far each hash has come with the run's plan. It is held in memory, and written a page at a time. */
#include "base/number.h"
#include "session/tables.h"

enum { STAGE, OFFSET, GUESSES, TESTED, PEOPLE, NUMBER_COUNT };

progress_record session_progress(const session *kept, uint32_t hash) {
  const uint32_t number = kept->progress.count > 0 ? kept->numbers[hash] : 0;
  return number > 0 && number < kept->progress.count ? kept->progress.items[number] : (progress_record){};
}

/* Adds empty pages as needed. */
static progress_record *find_page(session *kept, size_t page) {
  while (kept->changed_pages.count <= page) {
    if (!array_reserve(&kept->progress, PAGE_RECORDS) || !array_push(&kept->changed_pages, false)) {
      kept->lacked_memory = true;
      return nullptr;
    }
    memset(kept->progress.items + kept->progress.count, 0, PAGE_RECORDS * sizeof(progress_record));
    kept->progress.count += PAGE_RECORDS;
  }
  return kept->progress.items + page * PAGE_RECORDS;
}

static bool same_progress(const progress_record *a, const progress_record *b) {
  return a->reached.position.stage == b->reached.position.stage &&
         a->reached.position.offset == b->reached.position.offset && a->tested == b->tested &&
         same_text(a->reason, b->reason);
}

void session_set_progress(session *kept, uint32_t hash, progress_record entry) {
  const progress_record before = session_progress(kept, hash);
  if (same_progress(&before, &entry))
    return;
  kept->has_changes = true;
  const uint32_t number = session_hash_number(kept, hash);
  progress_record *page = find_page(kept, number / PAGE_RECORDS);
  if (page) {
    page[number % PAGE_RECORDS] = entry;
    kept->changed_pages.items[number / PAGE_RECORDS] = true;
  }
}

static void pack_page(packer *into, const progress_record *records, size_t count) {
  into->page.count = 0;
  progress_record before = {};
  for (size_t i = 0; i < count; before = records[i++]) {
    const progress_record *entry = &records[i];
    const uint64_t numbers[NUMBER_COUNT] = {[STAGE] = entry->reached.position.stage,
                                            [OFFSET] = entry->reached.position.offset,
                                            [GUESSES] = entry->reached.guesses,
                                            [TESTED] = entry->tested,
                                            [PEOPLE] = entry->people};
    pack_numbers(into, numbers, NUMBER_COUNT);
    pack_text(into, entry->device, before.device);
    pack_text(into, entry->reason, before.reason);
  }
}

void session_write_progress(session *kept) {
  packer packed = {};
  for (uint64_t page = 0; page < kept->changed_pages.count; page++) {
    if (!kept->changed_pages.items[page])
      continue;
    kept->changed_pages.items[page] = false;
    const uint64_t first = page * PAGE_RECORDS;
    pack_page(&packed, kept->progress.items + first, smaller(PAGE_RECORDS, kept->last_number + 1 - first));
    if (session_needs(kept, !packed.failed))
      sql_run(&kept->file, "REPLACE INTO progress VALUES (?, ?, ?)", "iib", kept->plan, page,
              byte_array_view(&packed.page));
  }
  kept->has_changes = false;
  free(packed.page.items);
}

static void unpack_page(session *kept, unpacker from, progress_record *records) {
  progress_record before = {};
  for (size_t i = 0; i < PAGE_RECORDS && from.rest.size > 0 && !from.failed; before = records[i++]) {
    uint64_t numbers[NUMBER_COUNT];
    unpack_numbers(&from, numbers, NUMBER_COUNT);
    records[i] = (progress_record){.reached = {{(uint32_t)numbers[STAGE], numbers[OFFSET]}, numbers[GUESSES]},
                                   .tested = numbers[TESTED],
                                   .people = (uint32_t)numbers[PEOPLE]};
    records[i].device = session_copy(kept, unpack_text(&from, before.device), before.device);
    records[i].reason = session_copy(kept, unpack_text(&from, before.reason), before.reason);
  }
  session_expects(kept, !from.failed && from.rest.size == 0);
}

void session_read_progress(session *kept) {
  sqlite3_stmt *rows =
      sql_query(&kept->file, "SELECT page, records FROM progress WHERE plan = ?", "i", kept->plan);
  while (sql_next(&kept->file, rows) &&
         session_expects(kept, sql_number(rows, 0) <= kept->last_number / PAGE_RECORDS)) {
    progress_record *page = find_page(kept, sql_number(rows, 0));
    if (session_needs(kept, page))
      unpack_page(kept, (unpacker){.rest = sql_bytes(rows, 1)}, page);
  }
}
