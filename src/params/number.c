#include "params/number.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

enum { LONGEST_NUMBER = 128, DECIMAL = 10 };

static const char minus_sign[] = "\xe2\x88\x92";

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\n");
}

static bool is_digit(char c)
{
    return isdigit((unsigned char)c) != 0;
}

static bool starts_exponent(const char *text)
{
    return strchr("eEdD", text[0]) && (is_digit(text[1]) || text[1] == '+' || text[1] == '-' ||
                                       strncmp(text + 1, minus_sign, strlen(minus_sign)) == 0);
}

/* Copies what belongs to a number, in C's spelling. Returns the rest of the text. */
static const char *respell(const char *text, char number[LONGEST_NUMBER + 1])
{
    size_t length = 0;
    for (text = skip_spaces(text); *text && length < LONGEST_NUMBER; text++) {
        if (strchr("0123456789.+-", *text)) {
            number[length++] = *text;
        } else if (starts_exponent(text)) {
            number[length++] = 'e';
        } else if (strncmp(text, minus_sign, strlen(minus_sign)) == 0) {
            number[length++] = '-';
            text += strlen(minus_sign) - 1;
        } else if (*text != '_' || length == 0 || !is_digit(text[1])) {
            break;
        }
    }
    number[length] = '\0';
    return skip_spaces(text);
}

bool number_scan(const char **text, double *value)
{
    char number[LONGEST_NUMBER + 1];
    const char *rest = respell(*text, number);
    char *end;
    errno = 0;
    double parsed = strtod(number, &end);
    bool underflowed = errno == ERANGE && parsed == 0;
    if (end == number || *end || !isfinite(parsed) || underflowed)
        return false;
    *value = parsed;
    *text = rest;
    return true;
}

bool number_parse_real(const char *text, double *value)
{
    if (!number_scan(&text, value))
        return false;
    if (*text == '/') {
        text++;
        double denominator;
        if (!number_scan(&text, &denominator) || denominator == 0)
            return false;
        *value /= denominator;
    }
    return !*text && isfinite(*value);
}

bool number_parse_integer(const char *text, int64_t *value)
{
    char number[LONGEST_NUMBER + 1];
    const char *rest = respell(text, number);
    char *end;
    errno = 0;
    *value = strtoll(number, &end, DECIMAL);
    if (end != number && !*end && !*rest)
        return errno == 0;
    double real;
    if (!number_parse_real(text, &real) || real != floor(real) ||
        fabs(real) > ldexp(1, DBL_MANT_DIG))
        return false;
    *value = (int64_t)real;
    return true;
}

bool number_in_range(double value, const char *range)
{
    if (!range)
        return true;
    char *end;
    double low = strtod(range + 1, &end);
    double high = strtod(end + 1, &end);
    return (range[0] == '[' ? value >= low : value > low) &&
           (*end == ']' ? value <= high : value < high);
}

char *number_text(double value)
{
    char text[LONGEST_NUMBER];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    /* YAML 1.1 takes 1e-05 for a string, and 1.0e-05 for a number. */
    const char *exponent = strchr(text, 'e');
    if (exponent && !strchr(text, '.'))
        return memory_format("%.*s.0%s", (int)(exponent - text), text, exponent);
    return memory_format("%s", text);
}
