#include "params/formula.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "params/number.h"

enum { DEEPEST = 32 };

typedef struct {
    const char *at;
    double q;
    int depth;
    bool failed;
} Parser;

static bool take(Parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " \t\n");
    size_t length = strlen(token);
    if (parser->failed || strncasecmp(parser->at, token, length) != 0)
        return false;
    parser->at += length;
    return true;
}

static bool take_minus(Parser *parser)
{
    return take(parser, "-") || take(parser, UNICODE_MINUS);
}

static double read_sum(Parser *parser);
static double read_signed(Parser *parser);

/* After the opening bracket. */
static double read_bracket(Parser *parser)
{
    double value = read_sum(parser);
    parser->failed = !take(parser, ")");
    return value;
}

static double read_atom(Parser *parser)
{
    if (take(parser, "q"))
        return parser->q;
    if (take(parser, "("))
        return read_bracket(parser);
    if (take(parser, "exp")) {
        parser->failed = !take(parser, "(");
        return exp(read_bracket(parser));
    }
    double value = 0;
    parser->failed = parser->failed || !number_scan(&parser->at, &value);
    return value;
}

static double read_power(Parser *parser)
{
    static const char *const superscripts[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    double base = read_atom(parser);
    for (size_t digit = 0; digit < COUNT_OF(superscripts); digit++)
        if (take(parser, superscripts[digit]))
            return pow(base, (double)digit);
    return take(parser, "^") || take(parser, "**") ? pow(base, read_signed(parser)) : base;
}

static double read_signed(Parser *parser)
{
    parser->failed = parser->failed || ++parser->depth > DEEPEST;
    double value = take_minus(parser) ? -read_signed(parser) : read_power(parser);
    parser->depth--;
    return value;
}

static double read_product(Parser *parser)
{
    double value = read_signed(parser);
    while (!parser->failed) {
        if (take(parser, "/"))
            value /= read_signed(parser);
        else if (take(parser, "*") || *parser->at == '(' || isalpha((unsigned char)*parser->at))
            value *= read_signed(parser);
        else
            break;
    }
    return value;
}

static double read_sum(Parser *parser)
{
    double value = read_product(parser);
    for (bool plus; (plus = take(parser, "+")) || take_minus(parser);)
        value += (plus ? 1 : -1) * read_product(parser);
    return value;
}

bool formula_evaluate(const char *text, double q, double *value)
{
    size_t before = strcspn(text, "=,;");
    Parser parser = {.at = text[before] == '=' ? text + before + 1 : text, .q = q};
    *value = read_sum(&parser);
    return !parser.failed && strchr(",;", *parser.at);
}
