/* What a run can vouch for, hash by hash. */
#include "base/number.h"
#include "engine/engine.h"

static uint64_t lying_stations(const run *r) {
  uint64_t liars = 0;
  for (size_t i = 0; i < r->stations.count; i++)
    if (r->stations.items[i].lied)
      liars |= station_bit(&r->stations.items[i]);
  return liars;
}

bool results_milestone(const run *r, uint32_t hash, milestone *reached) {
  const hash_state *state = &r->hashes[hash];
  const outcome *result = &r->db->hashes.items[hash].result;
  if (!state->target || state->open_hits > 0 || result->weak || state->doubted)
    return false;
  *reached = state->target->testers & lying_stations(r) ? (milestone){0} : state->target->done;
  return true;
}

outcome results_outcome(const run *r, uint32_t hash) {
  const target_state *owner = r->hashes[hash].target;
  outcome result = r->db->hashes.items[hash].result;
  if (!owner || result.weak)
    return result;
  /* A session may know of more, where this hash shares its salt with a newer one. */
  result.guesses = larger(result.guesses, owner->tested);
  if (owner->last_tester)
    result.device = owner->last_tester->name;
  if (owner->testers & lying_stations(r))
    result.reason = "a device that tested it gave wrong results";
  else if (owner->class->reason || (owner->class->returned && r->failed))
    result.reason =
        owner->class->reason ? owner->class->reason : "its device failed before the work was done";
  else if (result.guesses == 0 && owner->rejected > 0)
    result.reason = "the scheme accepts none of the guesses";
  else if (result.guesses == 0 && owner->class->exhausted && owner->issued == 0)
    result.reason = "there were no guesses to test";
  return result;
}

void results_publish(run *r) {
  for (uint32_t hash = 0; hash < r->db->hashes.count; hash++)
    r->db->hashes.items[hash].result = results_outcome(r, hash);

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
