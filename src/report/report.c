#include "report/report.h"

#include "base/error.h"
#include "base/hex_word.h"
#include "report/glyph.h"

#include <errno.h>

const char *report_password(report *r, const brine_account *account) {
  if (!account->password)
    return "";
  const bytes password = {account->password, account->password_size};
  const bool plain = glyph_worst(password) == GLYPH_PLAIN && !bytes_start_with(password, "$HEX[");
  byte_array *text = &r->password;
  text->count = 0;
  if ((plain ? byte_array_append(text, password) : hex_word_encode(password, text)) && array_push(text, 0))
    return (const char *)text->items;
  r->out.failure = ENOMEM;
  return "";
}

bool brine_write_report(const brine_audit *audit, const brine_report_options *options, FILE *out,
                        brine_error *error) {
  static void (*const writers[])(report *) = {[BRINE_TEXT] = write_text,
                                              [BRINE_JSON] = write_json,
                                              [BRINE_CSV] = write_csv,
                                              [BRINE_HTML] = write_html};
  const brine_report_options chosen = options ? *options : (brine_report_options){};
  if ((size_t)chosen.format >= COUNT_OF(writers))
    return fail(error, "there is no report format %d", (int)chosen.format);
  report *r = calloc(1, sizeof *r);
  if (!r)
    return fail_memory(error);
  r->audit = audit;
  r->options = chosen;
  r->out.file = out;
  if (overview_make(audit, &r->view)) {
    writers[chosen.format](r);
    sink_drain(&r->out, bytes_of(""));
  } else {
    r->out.failure = ENOMEM;
  }
  const int failure = r->out.failure;
  overview_free(&r->view);
  free(r->password.items);
  free(r);
  return !failure || fail(error, "cannot write the report: %s", strerror(failure));
}
