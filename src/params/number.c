#include "params/number.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

enum { LONGEST_NUMBER = 400, DECIMAL = 10, GROUP = 3 };

/* A number in C's spelling. */
typedef struct {
    char text[LONGEST_NUMBER + 1];
    size_t length; /* above LONGEST_NUMBER if it does not fit */
    bool is_integer;
    DecimalMark mark;
} CNumber;

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\n");
}

static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (text[count] >= '0' && text[count] <= '9')
        count++;
    return count;
}

static size_t match(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? strlen(start) : 0;
}

static void put(CNumber *number, char c)
{
    if (number->length < LONGEST_NUMBER)
        number->text[number->length] = c;
    number->length++;
}

static size_t sign_length(const char *text)
{
    return *text == '+' || *text == '-' ? 1 : match(text, UNICODE_MINUS);
}

/* Like the next four, returns the rest of the text. */
static const char *take_sign(const char *text, CNumber *number)
{
    size_t length = sign_length(text);
    if (length > 0 && *text != '+')
        put(number, '-');
    return text + length;
}

static const char *take_digits(const char *text, CNumber *number)
{
    while (count_digits(text) > 0) {
        for (size_t left = count_digits(text); left > 0; left--)
            put(number, *text++);
        text += *text == '_' && count_digits(text + 1) > 0;
    }
    return text;
}

static size_t group_mark_length(const char *text)
{
    static const char *const marks[] = {",", ".", "'", " ", "’", "\u00a0", "\u2009", "\u202f"};
    for (size_t m = 0; m < COUNT_OF(marks); m++)
        if (match(text, marks[m]))
            return strlen(marks[m]);
    return 0;
}

/* The thousands that follow the first digits. A lone point or comma is left as the decimal mark. */
static const char *take_groups(const char *text, CNumber *number)
{
    size_t width = group_mark_length(text), step = width + GROUP;
    const char *end = text;
    while (width > 0 && strncmp(end, text, width) == 0 && count_digits(end + width) == GROUP)
        end += step;
    if (end == text)
        return text;
    if (*text == ',' || *text == '.') {
        if (end == text + step && *end != (*text == ',' ? '.' : ',')) {
            number->mark = *text == ',' && !*end ? MARK_COMMA_OR_THOUSANDS : MARK_NONE;
            return text;
        }
        if (*end == *text)
            return text;
        number->mark = *text == ',' ? MARK_POINT : MARK_COMMA;
    }
    for (; text < end; text += step)
        take_digits(text + width, number);
    return end;
}

static const char *take_exponent(const char *text, bool in_table, CNumber *number)
{
    bool has_letter = *text && strchr("eEdD", *text);
    const char *sign = text + has_letter;
    size_t digits = count_digits(sign + sign_length(sign));
    /* Fortran drops the letter to make room for a third digit: 1.5-100. */
    bool lost_letter = in_table && !number->is_integer && sign_length(sign) && digits == GROUP;
    if (digits == 0 || !(has_letter || lost_letter))
        return text;
    number->is_integer = false;
    put(number, 'e');
    return take_digits(take_sign(sign, number), number);
}

/* NULL if the text starts with no number. */
static const char *take_number(const char *text, bool in_table, CNumber *number)
{
    number->length = 0;
    number->is_integer = true;
    number->mark = MARK_NONE;
    const char *first = take_sign(skip_spaces(text), number);
    text = take_digits(first, number);
    bool has_digits = text > first;
    if (in_table && has_digits && text - first <= GROUP && *first != '0')
        text = take_groups(text, number);
    if (*text == '.' || (in_table && *text == ',' && count_digits(text + 1) > 0)) {
        if (number->mark == MARK_NONE)
            number->mark = *text == '.' ? MARK_POINT : MARK_COMMA;
        number->is_integer = false;
        put(number, '.');
        has_digits |= count_digits(text + 1) > 0;
        text = take_digits(text + 1, number);
    }
    text = take_exponent(text, in_table, number);
    if (!has_digits || number->length > LONGEST_NUMBER)
        return NULL;
    number->text[number->length] = '\0';
    return skip_spaces(text);
}

bool number_scan(const char **text, double *value)
{
    CNumber number;
    const char *rest = take_number(*text, false, &number);
    if (!rest)
        return false;
    errno = 0;
    double parsed = strtod(number.text, NULL);
    if (!isfinite(parsed) || (errno == ERANGE && parsed == 0))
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

static bool is_exactly_whole(double value)
{
    return value == floor(value) && fabs(value) < ldexp(1, DBL_MANT_DIG);
}

bool number_parse_integer(const char *text, int64_t *value)
{
    CNumber number;
    const char *rest = take_number(text, false, &number);
    if (rest && !*rest && number.is_integer) {
        errno = 0;
        *value = strtoll(number.text, NULL, DECIMAL);
        return errno == 0;
    }
    double real;
    if (!number_parse_real(text, &real) || !is_exactly_whole(real))
        return false;
    *value = (int64_t)real;
    return true;
}

static bool parse_not_finite(const char *text, double *value)
{
    const char *word = text + sign_length(text);
    bool is_infinite = strcasecmp(word, "inf") == 0 || strcasecmp(word, "infinity") == 0;
    *value = is_infinite ? (word > text && *text != '+' ? -INFINITY : INFINITY) : NAN;
    return is_infinite || strcasecmp(word, "nan") == 0;
}

bool number_parse_cell(const char *text, double *value, DecimalMark *mark)
{
    CNumber number;
    const char *rest = take_number(text, true, &number);
    *mark = number.mark;
    if (!rest)
        return parse_not_finite(text, value);
    *value = strtod(number.text, NULL);
    return !*rest;
}

bool number_parse_whole_cell(const char *text, uint64_t *value, DecimalMark *mark)
{
    CNumber number;
    const char *rest = take_number(text, true, &number);
    *mark = number.mark;
    if (!rest || *rest)
        return false;
    if (number.is_integer && number.text[0] != '-') {
        errno = 0;
        *value = strtoull(number.text, NULL, DECIMAL);
        return errno == 0;
    }
    double real = strtod(number.text, NULL);
    if (real < 0 || !is_exactly_whole(real))
        return false;
    *value = (uint64_t)real;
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
