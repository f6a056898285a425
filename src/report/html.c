/* The report as one page that needs no other file. All but the table of accounts reads without scripts. */
#include "report/story.h"

#include "base/number.h"
#include "report/glyph.h"

#include <time.h>

static const uint8_t report_style[] = {
#embed "page.css"
};
static const uint8_t report_script[] = {
#embed "page.js"
};

enum { MOST_SETTINGS = 30, MOST_SHARED = 6 };

static const char *const tone_classes[] = {[TONE_PLAIN] = "plain", [TONE_STRONG] = "plain",
                                           [TONE_GOOD] = "good",   [TONE_WARNING] = "warning",
                                           [TONE_BAD] = "bad",     [TONE_FAINT] = "faint"};

/* The gravest first. */
static const brine_verdict verdict_order[] = {BRINE_NO_PASSWORD, BRINE_WEAK,     BRINE_MALFORMED,
                                              BRINE_UNSUPPORTED, BRINE_UNTESTED, BRINE_SURVIVED,
                                              BRINE_DISABLED};

/* For element content only: users' text never goes into an attribute or a script. */
static void put_text(sink *out, const char *text) {
  for (bytes rest = bytes_of(text ? text : ""); rest.size > 0;) {
    put_bytes(out, glyph_take_run(&rest, "<>&"));
    if (rest.size == 0)
      break;
    const glyph next = glyph_take(&rest);
    if (next.code == '<' || next.code == '>')
      put(out, next.code == '<' ? "&lt;" : "&gt;");
    else
      put(out, next.code == '&' ? "&amp;" : next.shown);
  }
}

/* Writes `markup`, with `text` in place of its "{}". */
static void fill_in(report *r, const char *markup, const char *text) {
  const char *hole = strstr(markup, "{}");
  put_bytes(&r->out, bytes_first(bytes_of(markup), (size_t)(hole - markup)));
  put_text(&r->out, text);
  put(&r->out, hole + 2);
}

/* Rounded up, so that one account in a million still shows. */
static unsigned percent(size_t part, size_t whole) {
  return whole > 0 ? (unsigned)divide_up(100 * part, whole) : 0;
}

static void put_head(report *r) {
  const brine_summary *summary = &r->view.summary;
  put(&r->out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
               "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
               "<title>Password audit</title>\n<style>\n");
  put_bytes(&r->out, (bytes){report_style, sizeof report_style});
  put(&r->out, "</style>\n</head>\n<body>\n<header>\n<p class=\"subject\"><b>Password audit</b> ");
  if (summary->input_count == 1)
    fill_in(r, "<span>{}</span>", summary->inputs[0].name);
  else
    fill_in(r, "<span>{}</span>", counted(summary->input_count, "file", "files").text);
  const time_t now = time(nullptr);
  struct tm parts;
  char date[32];
  if (gmtime_r(&now, &parts) && strftime(date, sizeof date, "%F %R UTC", &parts))
    fill_in(r, "<span>Written {}</span>", date);

  const statement headline = story_headline(r);
  put_format(&r->out, "</p>\n<h1 class=\"%s\">", tone_classes[headline.mood]);
  fill_in(r, "{}</h1>\n", headline.title.text);
  if (headline.detail)
    fill_in(r, "<p>{}</p>\n", headline.detail);
  if (summary->revealed && summary->verdicts[BRINE_WEAK] > 0)
    put(&r->out, "<p class=\"caution\">This page shows passwords. Do not pass it on.</p>\n");
  put(&r->out, "</header>\n<main>\n");
}

static void put_verdicts(report *r) {
  const size_t *counts = r->view.summary.verdicts;
  put(&r->out, "<section id=\"verdicts\">\n<h2>Verdicts</h2>\n<div class=\"stack\" aria-hidden=\"true\">");
  for (const brine_verdict *each = verdict_order; each < verdict_order + COUNT_OF(verdict_order); each++)
    if (counts[*each] > 0)
      put_format(&r->out, "<i class=\"%s\" style=\"flex-grow:%zu\"></i>", verdict_terms[*each].key,
                 counts[*each]);
  put(&r->out, "</div>\n<ul class=\"tiles\">\n");
  for (const brine_verdict *each = verdict_order; each < verdict_order + COUNT_OF(verdict_order); each++)
    if (counts[*each] > 0)
      put_format(&r->out, "<li class=\"%s\"><b>%s</b> <span>%s</span> <small>%s</small></li>\n",
                 verdict_terms[*each].key, grouped(counts[*each]).text, verdict_terms[*each].label,
                 verdict_meanings[*each]);
  put(&r->out, "</ul>\n</section>\n");
}

static void put_action(report *r, size_t number, const statement *action) {
  if (number == 1)
    put(&r->out, "<section id=\"actions\">\n<h2>What to do</h2>\n<ol>\n");
  put_format(&r->out, "<li class=\"%s\">", tone_classes[action->mood]);
  fill_in(r, "<h3>{}</h3>", action->title.text);
  fill_in(r, "<p>{}</p>", action->detail);
  if (action->accounts)
    fill_in(r, "<p class=\"names\">{}</p>", story_members(r, action->accounts).text);
  put(&r->out, "</li>\n");
}

static phrase decade_phrase(size_t decade) {
  static const char *const steps[] = {"1", "10", "100"}, *const units[] = {"", "k", "M", "G", "T", "P", "E"};
  return phrase_of("%s%s", steps[decade % 3], units[decade / 3]);
}

/* As far as the last hit, or as the deepest survivor if that is further. */
static size_t last_decade(const overview *view) {
  size_t decade = 0;
  for (uint64_t depth = view->most_guesses;
       depth >= 10 || view->found_within[decade] < view->found_within[DECADES - 1]; depth /= 10)
    decade++;
  return decade;
}

static void put_chart(report *r) {
  const overview *view = &r->view;
  const size_t weak = view->summary.verdicts[BRINE_WEAK];
  if (weak == 0)
    return;
  put(&r->out,
      "<section id=\"effort\">\n<h2>Accounts found against guesses spent</h2>\n<ol class=\"chart\">\n");
  /* From 10 on, since a rank of one is not told apart. */
  for (size_t decade = 1; decade <= larger(1, last_decade(view)); decade++)
    put_format(&r->out, "<li><b>%s</b><i style=\"--share:%u\"></i><span>%s</span></li>\n",
               grouped(view->found_within[decade]).text, percent(view->found_within[decade], weak),
               decade_phrase(decade).text);
  put(&r->out,
      "</ol>\n<p class=\"note\">How many accounts fell within so many guesses each. The further left, "
      "the less effort an attacker needs.</p>\n</section>\n");
}

static void put_rest(report *r, size_t count, size_t shown, const char *one, const char *many) {
  if (count > shown)
    fill_in(r, "<p class=\"note\">Not shown: {}.</p>\n", counted(count - shown, one, many).text);
}

static void put_shared(report *r) {
  const account_groups *groups = &r->view.passwords;
  const size_t copies = r->view.summary.findings[BRINE_SHARED_HASH];
  if (groups->count == 0 && copies == 0)
    return;
  put(&r->out, "<section id=\"shared\">\n<h2>Shared passwords</h2>\n<ul>\n");
  for (size_t i = 0; i < smaller(groups->count, MOST_SHARED); i++) {
    fill_in(r, "<li><b>{}</b> ", accounts_counted(groups->items[i].accounts).text);
    fill_in(r, "<span class=\"names\">{}</span></li>\n", story_members(r, &groups->items[i]).text);
  }
  put(&r->out, "</ul>\n");
  put_rest(r, groups->count, MOST_SHARED, "smaller group", "smaller groups");
  if (copies > 0)
    fill_in(r,
            "<p class=\"note\">{} have the very hash of another account, and so its password, whether or "
            "not that was guessed.</p>\n",
            accounts_counted(copies).text);
  put(&r->out, "</section>\n");
}

static void put_settings(report *r) {
  const account_groups *groups = &r->view.settings;
  const bool guessed = r->view.summary.guessed;
  if (groups->count == 0)
    return;
  put_format(&r->out,
             "<section id=\"schemes\">\n<h2>Schemes and costs against the policy</h2>\n<div class=\"scroll\">"
             "<table>\n<tr><th>Scheme<th class=\"number\">Accounts<th>%s<th>Grade\n",
             guessed ? "<th class=\"number\">Weak" : "");
  for (size_t i = 0; i < smaller(groups->count, MOST_SETTINGS); i++) {
    const account_group *group = &groups->items[i];
    const statement grade = story_grade(r, group);
    put_format(&r->out, "<tr class=\"%s\">", tone_classes[grade.mood]);
    fill_in(r, "<td>{}", story_setting(r, group).text);
    put_format(&r->out, "<td class=\"number\">%s<td class=\"share\"><i style=\"width:%u%%\"></i>",
               grouped(group->accounts).text, percent(group->accounts, groups->items[0].accounts));
    if (guessed)
      fill_in(r, "<td class=\"number\">{}", story_weak(group).text);
    fill_in(r, "<td><span class=\"tag\">{}</span>\n", grade.title.text);
  }
  put(&r->out, "</table></div>\n");
  put_rest(r, groups->count, MOST_SETTINGS, "rarer setting", "rarer settings");
  put(&r->out, "</section>\n");
}

/* A line of cells with tabs between, which escaping keeps out of the cells themselves. */
static void put_account(report *r, const brine_account *account) {
  const brine_summary *summary = &r->view.summary;
  fill_in(r, "{}\t", account->name);
  fill_in(r, "{}\t", verdict_terms[account->verdict].label);
  if (summary->revealed)
    fill_in(r, "{}\t",
            account->verdict == BRINE_WEAK && !account->password ? NOT_STORED : report_password(r, account));
  if (summary->input_count > 1)
    fill_in(r, "{}\t", account->file);
  put_number(&r->out, account->line);
  fill_in(r, "\t{}\t", setting_phrase(account).text);
  if (summary->guessed)
    fill_in(r, "{}\t", guesses_phrase(account, "\u2264 ").text);
  fill_in(r, "{}\t", findings_phrase(account->findings).text);
  fill_in(r, "{}\n", remarks_phrase(account).text);
}

/* The script draws one page of rows at a time: a browser takes minutes to lay out 100,000. */
static void put_accounts(report *r) {
  const brine_summary *summary = &r->view.summary;
  put(&r->out, "<section id=\"accounts\">\n<h2>Accounts</h2>\n"
               "<noscript><p>The table needs JavaScript. The CSV report has the same rows.</p></noscript>\n"
               "<div class=\"controls\"><input type=\"search\" placeholder=\"Search\" aria-label=\"Search\">"
               "<select aria-label=\"Verdict\"><option value=\"\">every verdict");
  for (size_t i = 0; i < COUNT_OF(verdict_order); i++)
    if (summary->verdicts[verdict_order[i]] > 0)
      fill_in(r, "<option>{}", verdict_terms[verdict_order[i]].label);
  put_format(
      &r->out,
      "</select><output></output><button id=\"previous\">Previous</button><button id=\"next\">Next</button>"
      "</div>\n<div class=\"scroll\"><table><thead><tr><th>Account<th>Verdict%s%s<th class=\"number\">Line"
      "<th>Scheme%s<th>Findings<th>Remarks</thead><tbody></tbody></table></div>\n<div id=\"rows\" hidden>",
      summary->revealed ? "<th>Password" : "", summary->input_count > 1 ? "<th>File" : "",
      summary->guessed ? "<th class=\"number\">Guesses" : "");
  for (size_t i = 0; i < summary->accounts && !r->out.failure; i++) {
    const brine_account account = brine_get_account(r->audit, i);
    put_account(r, &account);
  }
  put(&r->out, "</div>\n</section>\n");
}

static void put_fact(report *r, const char *label, const char *fact) {
  fill_in(r, "<dt>{}</dt>", label);
  fill_in(r, "<dd>{}</dd>\n", fact);
}

void write_html(report *r) {
  put_head(r);
  put_verdicts(r);
  if (story_actions(r, put_action) > 0)
    put(&r->out, "</ol>\n</section>\n");
  put(&r->out, "<div class=\"pair\">");
  put_chart(r);
  put_shared(r);
  put(&r->out, "</div>\n");
  put_settings(r);
  put_accounts(r);
  put(&r->out, "<section id=\"facts\">\n<h2>This audit</h2>\n<dl>\n");
  story_facts(r, put_fact);
  put_fact(r, "Made by", phrase_of("Brine %s", brine_version()).text);
  put(&r->out, "</dl>\n</section>\n</main>\n<script>\n");
  put_bytes(&r->out, (bytes){report_script, sizeof report_script});
  put(&r->out, "</script>\n</body>\n</html>\n");
}
