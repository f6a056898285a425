/* From an option's text to its field in the settings. */
#pragma once

#include "settings.h"

bool value_store(settings *chosen, const option_spec *option, const char *text, brine_error *error);

/* The position of a word among an option's choices, in any letter case; -1 if it is none of them. */
int value_choice(const option_spec *option, const char *word);

bool strings_add(brine_strings *list, const char *text, brine_error *error);
