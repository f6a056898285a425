/* How far a run has come, and how far it will get. */
#include "base/clock.h"
#include "engine/engine.h"

#include <inttypes.h>
#include <math.h>

/* Pairs a second if the class had its devices to itself: a model, good for shares and forecasts. */
static double nominal_rate(run *r, cost_class *class) {
  double rate = 0;
  for (size_t i = 0; i < r->stations.count; i++) {
    const station *at = &r->stations.items[i];
    const bool is_broken = at->traits.units == 0; /* and soon dropped */
    if (!is_broken && schedule_may_run(r, class, at))
      rate += class->algorithm->shape(class->costliest, &at->traits).rate * at->traits.threads;
  }
  return rate;
}

/* Of the plan's work. Negative if its size is unknown. */
static double fraction_done(run *r) {
  const double total = guess_plan_depth(r->plan, GUESS_END);
  double done = 0, left = 0;
  for (size_t i = 0; r->ready && total >= 0 && i < r->classes.count; i++) {
    cost_class *class = &r->classes.items[i];
    const double rate = nominal_rate(r, class);
    if (rate <= 0 || class->reason)
      continue;
    done += (double)class->evaluations / rate;
    left += (double)class->live * fmax(0, total - guess_plan_depth(r->plan, class->committed)) / rate;
  }
  return done > 0 ? done / (done + left) : -1;
}

brine_progress progress_now(run *r) {
  const double now = clock_now(), working = r->last_result - r->first_batch;
  brine_progress progress = {.seconds = now - r->began,
                             .fraction = fraction_done(r),
                             .seconds_left = -1,
                             .rate = working > 0 ? (double)r->evaluations / working : 0,
                             .evaluations = r->evaluations,
                             .accounts = r->db->accounts.count,
                             .weak = r->weak_accounts};
  if (progress.fraction > 0)
    progress.seconds_left = fmax(0, working / progress.fraction - (now - r->first_batch));
  if (r->time_limit > 0) {
    const double time_left = fmax(0, r->time_limit - progress.seconds);
    progress.fraction = fmin(1, fmax(progress.fraction, progress.seconds / r->time_limit));
    progress.seconds_left = progress.seconds_left < 0 ? time_left : fmin(progress.seconds_left, time_left);
  }
  return progress;
}

/* To one digit, with commas: "4,000". */
static const char *spell_roughly(double value, char text[32]) {
  const double unit = pow(10, floor(log10(fmax(1, value))));
  uint64_t rest = (uint64_t)fmin(1e19, round(value / unit) * unit);
  char *at = text + 31;
  *at = '\0';
  for (unsigned digits = 0; digits == 0 || rest > 0; digits++, rest /= 10) {
    if (digits > 0 && digits % 3 == 0)
      *--at = ',';
    *--at = (char)('0' + rest % 10);
  }
  return at;
}

void progress_forecast(run *r) {
  if (r->time_limit <= 0 || r->classes.count == 0)
    return;
  /* Classes that only the CPU runs take no time from those on a GPU. */
  double weights[2] = {};
  for (size_t i = 0; i < r->classes.count; i++)
    weights[schedule_may_run(r, &r->classes.items[i], r->stations.items)] +=
        schedule_weight(&r->classes.items[i]);

  const double total = guess_plan_depth(r->plan, GUESS_END);
  double least = INFINITY, most = 0;
  for (size_t i = 0; i < r->classes.count; i++) {
    cost_class *class = &r->classes.items[i];
    const double share = schedule_weight(class) / weights[schedule_may_run(r, class, r->stations.items)];
    double depth = fmax(0, guess_plan_depth(r->plan, class->committed)) +
                   r->time_limit * share * nominal_rate(r, class) / (double)class->live;
    depth = total >= 0 ? fmin(depth, total) : depth;
    least = fmin(least, depth);
    most = fmax(most, depth);
  }
  char low[32], high[32];
  if (least < 1 && total != 0)
    run_say(r, "the time allows less than one guess an account%s, so some may stay untested",
            most < 1 ? "" : " on the costliest hashes");
  else if (most < 2 * least + 1)
    run_say(r, "the time allows about %s guesses an account", spell_roughly(least, low));
  else
    run_say(r, "the time allows about %s guesses an account on the costliest hashes, and %s on the cheapest",
            spell_roughly(least, low), spell_roughly(most, high));
}
