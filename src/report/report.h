/* What the four formats share. */
#pragma once

#include "report/overview.h"
#include "report/sink.h"
#include "report/words.h"

/* For a weak account that a session knows from a run without --reveal. */
#define NOT_STORED "(not stored)"

typedef struct {
  const brine_audit *audit;
  brine_report_options options;
  overview view;
  byte_array password; /* see report_password */
  size_t column;       /* that the text report has reached */
  sink out;
} report;

void write_text(report *r);
void write_json(report *r);
void write_csv(report *r);
void write_html(report *r);

/* A revealed password as it is, or as $HEX[..] if it could not be read back from text; "" if there is
 * none. It lasts until the next call. */
const char *report_password(report *r, const brine_account *account);
