/* What a run can vouch for, hash by hash. */
#include "base/number.h"
#include "engine/engine.h"

static bool met_a_liar(const run *r, const target_state *owner) {
  return owner->testers & r->liars;
}

static const char *why_untested(const run *r, const target_state *owner, uint64_t guesses) {
  const cost_class *class = class_of(r, owner);
  if (met_a_liar(r, owner))
    return "a device that tested it gave wrong results";
  if (class->reason)
    return class->reason;
  if (class->returned && r->failed)
    return "its device failed before the work was done";
  if (guesses == 0 && owner->rejected > 0)
    return "the scheme accepts none of the guesses";
  return guesses == 0 && class->exhausted && owner->issued == 0 ? "there were no guesses to test" : nullptr;
}

/* With its target's counts so far. */
static outcome outcome_of(const run *r, uint32_t hash) {
  const target_state *owner = target_of(r, hash);
  outcome result = r->db->hashes.items[hash].result;
  if (!owner || result.weak)
    return result;
  /* A session may know of more, where this hash shares its salt with a newer one. */
  result.guesses = larger(result.guesses, owner->tested);
  if (owner->testers)
    result.device = r->stations.items[owner->last_tester].name;
  if (!result.reason)
    result.reason = why_untested(r, owner, result.guesses);
  return result;
}

progress_record results_progress(const run *r, uint32_t hash, progress_record kept) {
  const target_state *owner = target_of(r, hash);
  const outcome result = outcome_of(r, hash);
  /* How far the search for a known password has come gives its rank away. */
  if (result.weak && !(result.sought && r->reveal))
    return kept;
  kept.reason = result.weak ? nullptr : result.reason;
  if (met_a_liar(r, owner))
    return (progress_record){.reason = kept.reason};
  /* A hit that is not settled must be found again. */
  if (r->hashes[hash].open_hits > 0 || r->hashes[hash].doubted)
    return kept;
  if (position_before(kept.reached.position, owner->done.position))
    kept.reached = owner->done;
  if (!result.weak) {
    kept.tested = result.guesses;
    kept.device = result.device;
  }
  return kept;
}

void results_publish(run *r) {
  for (uint32_t hash = 0; hash < r->db->hashes.count; hash++)
    r->db->hashes.items[hash].result = outcome_of(r, hash);

  brine_audit *audit = r->audit;
  audit->evaluations = r->evaluations;
  audit->seconds = r->last_result > 0 ? r->last_result - r->first_batch : 0;
  audit->devices.count = 0;
  for (size_t i = 0; i < r->stations.count; i++)
    if (r->stations.items[i].used && !array_push(&audit->devices, r->stations.items[i].name))
      run_fail_memory(r);
  if (!database_count_groups(r->db))
    run_fail_memory(r);
}
