#include "share.h"

#include "base/error.h"
#include "base/lookup.h"
#include "base/number.h"

#include <unistd.h>

void offer_make(const char *names, unsigned threads, bool want_gpu, device_choice *choice, offer *made) {
  memset(made, 0, sizeof *made);
  gethostname(made->host, sizeof made->host - 1);
  sched_getaffinity(0, sizeof made->cores, &made->cores);
  if (!devices_choose(names, threads, want_gpu, choice, &made->notice))
    return;
  if (choice->devices.count > MOST_DEVICES_A_RANK) {
    error_set(&made->notice, "one rank can use at most %d devices", MOST_DEVICES_A_RANK);
    return;
  }
  made->notice = choice->notice;
  for (size_t i = 0; i < choice->devices.count; i++) {
    const device *unit = choice->devices.items[i];
    offered_device *entry = &made->devices[made->device_count++];
    memcpy(entry->name, unit->name, sizeof entry->name);
    memcpy(entry->uuid, unit->uuid, sizeof entry->uuid);
    entry->pci_place = unit->pci_place;
    entry->in_reserve = unit->in_reserve;
    entry->traits = unit->traits;
  }
}

/* A card, a core or a host's memory. */
typedef struct {
  uint64_t code;
  uint32_t users;
} resource;

typedef struct {
  uint32_t resource;
  bool granted;
} claim;

typedef struct {
  ARRAY(claim) claims; /* in order of preference */
  size_t next;
  uint32_t granted;
} claimant;

typedef struct {
  claimant *ranks;
  size_t rank_count;
  ARRAY(resource) resources;
  lookup by_code;
} draft;

static bool add_claim(draft *all, size_t rank, const offer *from, bytes identity) {
  const uint64_t code = lookup_code(identity, lookup_code(bytes_of(from->host), 0));
  uint32_t index;
  for (lookup_search search = lookup_start(&all->by_code, code); lookup_next(&search, &index);)
    if (index < all->resources.count && all->resources.items[index].code == code)
      return array_push(&all->ranks[rank].claims, (claim){.resource = index});
  index = (uint32_t)all->resources.count;
  return array_push(&all->resources, (resource){.code = code}) && lookup_add(&all->by_code, code, index) &&
         array_push(&all->ranks[rank].claims, (claim){.resource = index});
}

static uint32_t *users_of(const draft *all, const claim *wanted) {
  return &all->resources.items[wanted->resource].users;
}

static void grant(draft *all, claimant *to, claim *wanted) {
  wanted->granted = true;
  to->granted++;
  ++*users_of(all, wanted);
}

/* The ranks take turns to pick, so the first rank of a host gets its first card. */
static void hold_draft(draft *all) {
  for (bool picked = true; picked;) {
    picked = false;
    for (claimant *rank = all->ranks; rank < all->ranks + all->rank_count; rank++) {
      while (rank->next < rank->claims.count && *users_of(all, &rank->claims.items[rank->next]) > 0)
        rank->next++;
      if (rank->next < rank->claims.count) {
        grant(all, rank, &rank->claims.items[rank->next]);
        picked = true;
      }
    }
  }
  for (claimant *rank = all->ranks; rank < all->ranks + all->rank_count; rank++) {
    claim *least_used = nullptr;
    for (size_t i = 0; rank->granted == 0 && i < rank->claims.count; i++)
      if (!least_used || *users_of(all, &rank->claims.items[i]) < *users_of(all, least_used))
        least_used = &rank->claims.items[i];
    if (least_used)
      grant(all, rank, least_used);
  }
}

/* Slurm may show each rank another card as cuda:0, so a name counts only where nothing else is known. */
static bytes identity_of(const offered_device *entry) {
  static const uint8_t unknown[sizeof entry->uuid];
  if (memcmp(entry->uuid, unknown, sizeof unknown) != 0)
    return (bytes){entry->uuid, sizeof entry->uuid};
  if (entry->pci_place)
    return (bytes){(const uint8_t *)&entry->pci_place, sizeof entry->pci_place};
  return bytes_of(entry->name);
}

enum { CARDS, CORES, MEMORY, KINDS_OF_RESOURCE };

static bool add_claims(draft *drafts, size_t rank, const offer *from) {
  bool added = add_claim(&drafts[MEMORY], rank, from, bytes_of(""));
  for (size_t i = 1; added && i < from->device_count; i++)
    added = add_claim(&drafts[CARDS], rank, from, identity_of(&from->devices[i]));
  for (size_t core = 0; added && core < CPU_SETSIZE; core++)
    if (CPU_ISSET(core, &from->cores))
      added = add_claim(&drafts[CORES], rank, from, (bytes){(const uint8_t *)&core, sizeof core});
  return added;
}

static uint32_t sharers_of(const draft *all, size_t rank, size_t index) {
  const claimant *owner = &all->ranks[rank];
  return index < owner->claims.count && owner->claims.items[index].granted
             ? *users_of(all, &owner->claims.items[index])
             : 0;
}

static void write_shares(const draft *drafts, size_t rank, bool divide_cores, offer *to) {
  const uint32_t cores = divide_cores ? drafts[CORES].ranks[rank].granted : 0;
  const uint32_t threads = to->devices[0].traits.threads;
  to->devices[0].share = (device_share){sharers_of(&drafts[MEMORY], rank, 0),
                                        cores > 0 ? (uint32_t)smaller(cores, threads) : threads};
  for (size_t i = 1; i < to->device_count; i++)
    to->devices[i].share =
        (device_share){sharers_of(&drafts[CARDS], rank, i - 1), to->devices[i].traits.threads};
}

bool share_hosts(offer *offers, size_t rank_count, bool divide_cores) {
  draft drafts[KINDS_OF_RESOURCE];
  bool enough_memory = true;
  for (size_t i = 0; i < COUNT_OF(drafts); i++) {
    drafts[i] = (draft){.ranks = calloc(rank_count, sizeof(claimant)), .rank_count = rank_count};
    enough_memory = enough_memory && drafts[i].ranks;
  }
  for (size_t rank = 0; enough_memory && rank < rank_count; rank++)
    enough_memory = add_claims(drafts, rank, &offers[rank]);
  for (size_t i = 0; enough_memory && i < COUNT_OF(drafts); i++)
    hold_draft(&drafts[i]);
  for (size_t rank = 0; enough_memory && rank < rank_count; rank++)
    write_shares(drafts, rank, divide_cores, &offers[rank]);

  for (size_t i = 0; i < COUNT_OF(drafts); i++) {
    for (size_t rank = 0; drafts[i].ranks && rank < rank_count; rank++)
      free(drafts[i].ranks[rank].claims.items);
    free(drafts[i].ranks);
    free(drafts[i].resources.items);
    lookup_free(&drafts[i].by_code);
  }
  return enough_memory;
}

void share_apply(device *unit, device_share share) {
  device_traits *traits = &unit->traits;
  traits->threads = share.threads;
  if (share.sharers < 2)
    return;
  /* Starting a card finds what is free, which depends on how far the other ranks have come. So the
   * share is of the whole, less some for each rank's driver. */
  const uint64_t most = traits->memory / share.sharers / 8 * 7;
  brine_error kept_by_the_device;
  device_start(unit, &kept_by_the_device);
  traits->memory = smaller(traits->memory, most);
  traits->largest_buffer = smaller(traits->largest_buffer, most);
}
