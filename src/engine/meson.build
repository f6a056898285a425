sources += files(
  'canary.c', 'chores.c', 'classes.c', 'drafts.c', 'feed.c', 'hits.c', 'jobs.c', 'keeper.c', 'pepper.c',
  'potfile.c', 'progress.c', 'results.c', 'run.c', 'schedule.c', 'self_test.c', 'state.c', 'threads.c',
  'worker.c',
)
