/* Short work that one worker shares out among those that would otherwise wait for it. */
#include "engine/engine.h"

struct chore {
  struct chore *next;
  chore_task *task;
  void *context;
  size_t parts, taken, done;
};

static void do_part(run *r, chore *open) {
  const size_t part = open->taken++;
  pthread_mutex_unlock(&r->lock);
  open->task(open->context, part);
  pthread_mutex_lock(&r->lock);
  if (++open->done == open->parts)
    pthread_cond_broadcast(&r->changed);
}

bool chores_help(run *r) {
  chore *open = r->chores;
  while (open && open->taken == open->parts)
    open = open->next;
  if (open)
    do_part(r, open);
  return open;
}

void chores_share(run *r, chore_task *task, void *context, size_t parts) {
  pthread_mutex_lock(&r->lock);
  chore own = {.next = r->chores, .task = task, .context = context, .parts = parts};
  r->chores = &own;
  if (parts > 1)
    pthread_cond_broadcast(&r->changed);
  while (own.taken < own.parts)
    do_part(r, &own);
  while (own.done < own.parts)
    pthread_cond_wait(&r->changed, &r->lock);

  chore **link = &r->chores;
  while (*link != &own)
    link = &(*link)->next;
  *link = own.next;
  pthread_mutex_unlock(&r->lock);
}
