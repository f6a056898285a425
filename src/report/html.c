#include "report/report.h"
void write_html(report *r) {
  write_text(r);
}
