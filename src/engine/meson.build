sources += files(
  'classes.c', 'feed.c', 'hits.c', 'jobs.c', 'pepper.c', 'progress.c', 'results.c', 'run.c', 'schedule.c',
  'self_test.c', 'state.c', 'threads.c', 'worker.c',
)
sources += files('canary.c', 'keeper.c', 'potfile.c')
