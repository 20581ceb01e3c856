/* Names as people type them. */
#ifndef ASPHODEL_PARAMS_SPELLING_H
#define ASPHODEL_PARAMS_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/* Whether `text` starts with the first `length` characters of `name`. Letter case makes no
 * difference, nor does a hyphen or a space for an underscore. */
bool spelling_starts_with(const char *text, const char *name, size_t length);
bool spelling_matches(const char *text, const char *name);

/* The search for what a misspelled word was meant to be. Starts as {0}. */
typedef struct {
    const char *best; /* NULL while nothing is close */
    size_t distance;
} Guess;

/* Makes `answer` the guess if `name` is close to `text`, and closer than those before it. */
void guess_consider(Guess *guess, const char *text, const char *name, const char *answer);

#endif
