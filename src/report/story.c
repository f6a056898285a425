#include "report/story.h"

#include "base/number.h"

#include <ctype.h>
#include <inttypes.h>

enum { MOST_ADVICE = 12, NAME_ROOM = 36 };

static size_t unreadable(const brine_summary *summary) {
  return summary->verdicts[BRINE_UNSUPPORTED] + summary->verdicts[BRINE_MALFORMED];
}

static size_t unchecked(const brine_summary *summary) {
  return unreadable(summary) + (summary->guessed ? summary->verdicts[BRINE_UNTESTED] : 0);
}

statement story_headline(const report *r) {
  const brine_summary *summary = &r->view.summary;
  const size_t weak = summary->verdicts[BRINE_WEAK], open = summary->verdicts[BRINE_NO_PASSWORD];
  const size_t count = summary->guessed ? weak : r->view.flagged;
  const phrase all = accounts_counted(summary->accounts);
  phrase title;
  if (count > 0)
    title = phrase_of("%s of %s %s %s", grouped(count).text, all.text, count == 1 ? "has" : "have",
                      summary->guessed ? "a weak password" : "a hash that falls short");
  else
    title = phrase_of("No %s among %s", summary->guessed ? "password was guessed" : "findings", all.text);
  if (open > 0)
    phrase_add(&title, "; ", counted(open, "has no password", "have no password").text);
  if (unchecked(summary) > 0)
    phrase_add(&title, "; ", phrase_of("%s could not be checked", grouped(unchecked(summary)).text).text);
  phrase_add(&title, "", ".");

  statement out = {.mood = TONE_GOOD, .title = title};
  if (unchecked(summary) > 0 || summary->interrupted)
    out.mood = TONE_WARNING;
  if (count > 0 || open > 0)
    out.mood = TONE_BAD;
  if (summary->interrupted)
    out.detail = "The run was interrupted, so these results cover only the guesses tested until then.";
  if (!summary->guessed)
    out.detail = "The hashes were graded, and no password was tested.";
  return out;
}

typedef struct {
  report *r;
  void (*each)(report *r, size_t number, const statement *action);
  size_t count;
} action_list;

static void act(action_list *list, statement action) {
  if (!action.accounts || action.accounts->accounts > 0)
    list->each(list->r, ++list->count, &action);
}

static void act_on_verdict(action_list *list, tone mood, brine_verdict verdict, const char *deed,
                           const char *detail) {
  const account_group *group = &list->r->view.verdicts[verdict];
  act(list,
      (statement){mood, phrase_of("%s %s", deed, accounts_counted(group->accounts).text), detail, group});
}

static void act_on_findings(action_list *list) {
  const account_groups *advice = &list->r->view.advice;
  for (size_t i = 0; i < smaller(advice->count, MOST_ADVICE); i++) {
    const account_group *group = &advice->items[i];
    phrase title =
        phrase_of("%s on %s", findings_phrase(group->findings).text, accounts_counted(group->accounts).text);
    title.text[0] = (char)toupper(title.text[0]);
    act(list, (statement){TONE_WARNING, title, group->advice, group});
  }
  if (advice->count > MOST_ADVICE)
    act(list,
        (statement){TONE_WARNING, counted(advice->count - MOST_ADVICE, "rarer finding", "rarer findings"),
                    "The JSON report has the advice for each.", nullptr});
}

static void act_on_other_hashes(action_list *list) {
  const brine_summary *summary = &list->r->view.summary;
  for (const brine_input *input = summary->inputs; input < summary->inputs + summary->input_count; input++)
    if (input->other_hashes > 0)
      act(list, (statement){TONE_WARNING,
                            phrase_of("Look at %s in %s",
                                      counted(input->other_hashes, "other hash", "other hashes").text,
                                      input->other_fields),
                            "Brine took no password from there. If those are passwords, audit them with "
                            "--hash-field, or export them without the text around them.",
                            nullptr});
}

size_t story_actions(report *r, void (*each)(report *r, size_t number, const statement *action)) {
  action_list list = {r, each, 0};
  act_on_verdict(&list, TONE_BAD, BRINE_NO_PASSWORD, "Lock or set a password on",
                 "An empty password field lets anyone log in.");
  act_on_verdict(&list, TONE_BAD, BRINE_WEAK, "Reset the password of",
                 "What this audit could guess, an attacker can guess too.");
  act_on_findings(&list);
  act_on_verdict(&list, TONE_WARNING, BRINE_MALFORMED, "Repair the entry of",
                 "A damaged entry cannot be tested, so it may hide a weak password.");
  act_on_verdict(&list, TONE_WARNING, BRINE_UNSUPPORTED, "Find another way to check",
                 "Brine cannot test what the password field holds.");
  if (r->view.summary.guessed)
    act_on_verdict(&list, TONE_WARNING, BRINE_UNTESTED, "Finish testing",
                   "An untested hash may hide a weak password.");
  act_on_other_hashes(&list);
  return list.count;
}

static void tell_input(report *r, const brine_input *input,
                       void (*each)(report *, const char *, const char *)) {
  phrase how = accounts_counted(input->accounts);
  if (input->format)
    phrase_add(&how, ", read as ", input->format);
  if (input->account_field)
    phrase_add(&how, "; ", phrase_of("names from \"%s\"", input->account_field).text);
  if (input->hash_field)
    phrase_add(&how, "; ", phrase_of("hashes from \"%s\"", input->hash_field).text);
  char fact[1024];
  snprintf(fact, sizeof fact, "%.700s: %s", input->name, how.text);
  each(r, "Input", fact);
}

static phrase duration_phrase(double seconds) {
  const uint64_t whole = (uint64_t)(seconds + 0.5);
  if (seconds < 1)
    return phrase_of("under a second");
  if (whole < 120)
    return counted(whole, "second", "seconds");
  return phrase_of("%s minutes", grouped((whole + 30) / 60).text);
}

static void tell_work(report *r, void (*each)(report *, const char *, const char *)) {
  const overview *view = &r->view;
  if (view->verdicts[BRINE_SURVIVED].accounts > 0) {
    const phrase most = counted(view->most_guesses, "guess", "guesses");
    const phrase from = phrase_of("%s to ", grouped(view->fewest_guesses).text);
    each(r, "Depth",
         phrase_of("each surviving hash withstood %s%s",
                   view->fewest_guesses < view->most_guesses ? from.text : "", most.text)
             .text);
  }
  if (view->summary.evaluations == 0)
    return;
  phrase work = phrase_of("%s computed in %s", counted(view->summary.evaluations, "hash", "hashes").text,
                          duration_phrase(view->summary.seconds).text);
  for (size_t i = 0; i < view->summary.devices.count; i++)
    phrase_add(&work, i > 0 ? ", " : " on ", view->summary.devices.items[i]);
  each(r, "Work", work.text);
}

void story_facts(report *r, void (*each)(report *r, const char *label, const char *fact)) {
  const overview *view = &r->view;
  for (size_t i = 0; i < view->summary.input_count; i++)
    tell_input(r, &view->summary.inputs[i], each);
  if (view->newly_weak.accounts + view->fixed.accounts > 0)
    each(r, "Changes",
         phrase_of("%s newly weak and %s fixed since the previous run",
                   grouped(view->newly_weak.accounts).text, grouped(view->fixed.accounts).text)
             .text);
  tell_work(r, each);
  if (view->summary.policy)
    each(r, "Policy", view->summary.policy);
}

static phrase short_name(const report *r, size_t index) {
  const brine_account account = brine_get_account(r->audit, index);
  if (!account.name || !account.name[0]) {
    const bool one_input = r->view.summary.input_count == 1;
    return phrase_of("%.*s%s%" PRIu64, one_input ? 0 : NAME_ROOM, basename(account.file),
                     one_input ? "line " : ":", account.line);
  }
  phrase name;
  char cut[NAME_ROOM - 3];
  if (strlen(brine_escape(account.name, name.text, sizeof name.text)) < NAME_ROOM)
    return name;
  return phrase_of("%s...", brine_escape(account.name, cut, sizeof cut));
}

phrase story_members(const report *r, const account_group *group) {
  phrase list = {""};
  for (size_t i = 0; i < smaller(group->accounts, GROUP_MEMBERS); i++)
    phrase_add(&list, ", ", short_name(r, group->members[i]).text);
  if (group->accounts > GROUP_MEMBERS)
    phrase_add(&list, " and ", counted(group->accounts - GROUP_MEMBERS, "more", "more").text);
  return list;
}

phrase story_setting(const report *r, const account_group *group) {
  const brine_account account = brine_get_account(r->audit, group->members[0]);
  return setting_phrase(&account);
}

phrase story_weak(const account_group *group) {
  return group->tested > 0 ? grouped(group->weak) : phrase_of("-");
}

statement story_grade(const report *r, const account_group *group) {
  if (!r->view.summary.policy)
    return (statement){.mood = TONE_FAINT, .title = {"not graded"}};
  if (!group->findings)
    return (statement){.mood = TONE_GOOD, .title = {"meets the policy"}};
  return (statement){.mood = TONE_WARNING, .title = findings_phrase(group->findings)};
}
