#include "params/spelling.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"

enum { LONGEST_NAME = 64, MOST_EDITS = 3, LETTERS_PER_EDIT = 3 };

static int fold(char c)
{
    return c == '-' || c == ' ' ? '_' : tolower((unsigned char)c);
}

bool spelling_starts_with(const char *text, const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (fold(text[i]) != fold(name[i]))
            return false;
    return true;
}

bool spelling_matches(const char *text, const char *name)
{
    return spelling_starts_with(text, name, strlen(name) + 1);
}

/* Insertions, deletions, replacements and swaps of neighbors (optimal string alignment). */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            int least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            least = MIN(least, cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)least;
        }
    return cost[a_length][b_length];
}

void guess_consider(Guess *guess, const char *text, const char *name, const char *answer)
{
    size_t text_length = strlen(text);
    size_t name_length = strlen(name);
    size_t shorter = MIN(text_length, name_length);
    if (MAX(text_length, name_length) > LONGEST_NAME)
        return;
    size_t distance = edit_distance(text, text_length, name, name_length);
    bool is_close = distance <= MIN(MOST_EDITS, shorter / LETTERS_PER_EDIT);
    bool is_part =
        shorter >= LETTERS_PER_EDIT && (strcasestr(name, text) || strcasestr(text, name));
    if ((is_close || is_part) && (!guess->best || distance < guess->distance))
        *guess = (Guess){answer, distance};
}
