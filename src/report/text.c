/* The report for a terminal. Accounts that need a new password are all listed, since a run may have taken
 * hours to find them; every other list is cut short. */
#include "report/layout.h"

#include <inttypes.h>

enum { SHORT_LIST = 20, ACTION_INDENT = 6, FACT_INDENT = 12 };

static void put_paragraph(report *r, size_t indent, tone mood, const char *text) {
  if (!text)
    return;
  layout_move(r, indent);
  layout_flow(r, indent, mood, text);
  layout_end_line(r);
}

static void put_headline(report *r) {
  const statement headline = story_headline(r);
  put_paragraph(r, 0, headline.mood, headline.title.text);
  put_paragraph(r, 0, TONE_PLAIN, headline.detail);
}

static void put_action(report *r, size_t number, const statement *action) {
  if (number == 1) {
    layout_end_line(r);
    put_paragraph(r, 0, TONE_STRONG, "What to do");
  }
  layout_move(r, 2);
  layout_flow(r, 2, TONE_PLAIN, phrase_of("%zu.", number).text);
  layout_move(r, ACTION_INDENT);
  layout_flow(r, ACTION_INDENT, action->mood,
              phrase_of("%s%s", action->title.text, action->accounts ? ":" : "").text);
  if (action->accounts)
    layout_flow(r, ACTION_INDENT, TONE_PLAIN, phrase_of(" %s", story_members(r, action->accounts).text).text);
  layout_end_line(r);
  put_paragraph(r, ACTION_INDENT, TONE_PLAIN, action->detail);
}

static void put_fact(report *r, const char *label, const char *fact) {
  layout_move(r, 2);
  layout_flow(r, 2, TONE_FAINT, label);
  put_paragraph(r, FACT_INDENT, TONE_PLAIN, fact);
}

static phrase file_and_line(const brine_account *account) {
  enum { ROOM = 200 };
  const size_t size = strlen(account->file);
  return phrase_of("%s%s:%" PRIu64, size > ROOM ? "..." : "", account->file + (size > ROOM ? size - ROOM : 0),
                   account->line);
}

static bool one_input(const report *r) {
  return r->view.summary.input_count == 1;
}

static const char *place_heading(const report *r) {
  return one_input(r) ? "Line" : "Where";
}

/* The first two cells of most tables. */
static void name_account(const report *r, const brine_account *account, table_row *row) {
  row->cells[0] = account->name ? account->name : "-";
  table_set(row, 1, one_input(r) ? phrase_of("%" PRIu64, account->line) : file_and_line(account));
}

static bool fill_weak(report *r, size_t index, table_row *row) {
  const brine_account account = brine_get_account(r->audit, index);
  if (account.verdict != BRINE_WEAK)
    return false;
  name_account(r, &account, row);
  row->cells[2] = account.scheme;
  const char *password = report_password(r, &account);
  const size_t size = strlen(password);
  row->cells[3] = password;
  if (!account.password)
    row->cells[3] = NOT_STORED;
  else if (size == 0 || (size < sizeof(phrase) - 2 && (password[0] == ' ' || password[size - 1] == ' ')))
    table_set(row, 3, phrase_of("\"%s\"", password));
  table_set(row, 4, guesses_phrase(&account, "<= "));
  table_set(row, 5, remarks_phrase(&account));
  return true;
}

static bool fill_open(report *r, size_t index, table_row *row) {
  const brine_account account = brine_get_account(r->audit, index);
  if (account.verdict != BRINE_NO_PASSWORD)
    return false;
  name_account(r, &account, row);
  return true;
}

static bool fill_change(report *r, size_t index, table_row *row) {
  const brine_account account = brine_get_account(r->audit, index);
  if (account.change == BRINE_UNCHANGED)
    return false;
  name_account(r, &account, row);
  row->cells[2] = change_terms[account.change].label;
  row->moods[2] = account.change == BRINE_FIXED ? TONE_GOOD : TONE_BAD;
  return true;
}

static bool fill_problem(report *r, brine_verdict verdict, size_t index, table_row *row) {
  const brine_account account = brine_get_account(r->audit, index);
  if (account.verdict != verdict)
    return false;
  row->cells[0] = account.name ? account.name : "-";
  table_set(row, 1, file_and_line(&account));
  table_set(row, 2, remarks_phrase(&account));
  return true;
}

static bool fill_malformed(report *r, size_t index, table_row *row) {
  return fill_problem(r, BRINE_MALFORMED, index, row);
}

static bool fill_unsupported(report *r, size_t index, table_row *row) {
  return fill_problem(r, BRINE_UNSUPPORTED, index, row);
}

static bool fill_untested(report *r, size_t index, table_row *row) {
  return fill_problem(r, BRINE_UNTESTED, index, row);
}

static bool fill_shared(report *r, size_t index, table_row *row) {
  const account_group *group = &r->view.passwords.items[index];
  table_set(row, 0, grouped(group->accounts));
  table_set(row, 1, story_members(r, group));
  return true;
}

static bool fill_setting(report *r, size_t index, table_row *row) {
  const account_group *group = &r->view.settings.items[index];
  const statement grade = story_grade(r, group);
  table_set(row, 0, story_setting(r, group));
  table_set(row, 1, grouped(group->accounts));
  table_set(row, 2, story_weak(group));
  table_set(row, 3, grade.title);
  row->moods[3] = grade.mood;
  return true;
}

static void put_tables(report *r) {
  const overview *view = &r->view;
  const size_t *verdicts = view->summary.verdicts;
  const char *place = place_heading(r), *password = r->view.summary.revealed ? "Password" : nullptr;
  const bool guessed = view->summary.guessed;
  const unsigned line = one_input(r) ? 1 << 1 : 0;
  /* clang-format off */
  const table tables[] = {
      {"Since the previous run", {"Account", place, "Change"}, line,
       view->newly_weak.accounts + view->fixed.accounts, SHORT_LIST, fill_change},
      {"No password", {"Account", place}, line, verdicts[BRINE_NO_PASSWORD], SIZE_MAX, fill_open},
      {"Weak passwords", {"Account", place, "Scheme", password, "Guesses", "Why"}, line | 1 << 4,
       verdicts[BRINE_WEAK], SIZE_MAX, fill_weak},
      {"Shared passwords", {"Accounts", "Names"}, 1 << 0, view->passwords.count, SHORT_LIST, fill_shared},
      {"Malformed", {"Account", "Where", "Cause"}, 0, verdicts[BRINE_MALFORMED], SHORT_LIST, fill_malformed},
      {"Unsupported", {"Account", "Where", "Cause"}, 0, verdicts[BRINE_UNSUPPORTED], SHORT_LIST, fill_unsupported},
      {"Untested", {"Account", "Where", "Cause"}, 0, guessed ? verdicts[BRINE_UNTESTED] : 0, SHORT_LIST,
       fill_untested},
      {"Schemes and costs", {"Scheme", "Accounts", guessed ? "Weak" : nullptr, "Grade"}, 1 << 1 | 1 << 2,
       view->settings.count, SHORT_LIST, fill_setting},
  };
  /* clang-format on */
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    layout_table(r, &tables[i]);
}

static phrase verdicts_phrase(const brine_summary *summary) {
  phrase list = {""};
  for (size_t i = 0; i < BRINE_VERDICT_COUNT; i++)
    if (summary->verdicts[i] > 0)
      phrase_add(&list, ", ",
                 counted(summary->verdicts[i], verdict_terms[i].label, verdict_terms[i].label).text);
  return list;
}

void write_text(report *r) {
  const brine_summary *summary = &r->view.summary;
  put_headline(r);
  story_actions(r, put_action);
  put_tables(r);
  layout_end_line(r);
  put_paragraph(r, 0, TONE_STRONG, "This audit");
  put_fact(r, "Verdicts", verdicts_phrase(summary).text);
  story_facts(r, put_fact);
  if (summary->verdicts[BRINE_WEAK] + summary->verdicts[BRINE_NO_PASSWORD] > SHORT_LIST) {
    layout_end_line(r); /* the first headline has scrolled away */
    put_headline(r);
  }
}
