#include "params/formula.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/portable_math.h"
#include "params/number.h"
#include "params/unit.h"

/* At each depth, a sum, a product and a power may wait for their second operand. */
enum { TALLEST_STACK = 3 * DEEPEST_FORMULA + 1, LARGEST_MULTIPLIED_POWER = 16 };

typedef enum { NUMBER, VARIABLE, CALL, ADD, SUBTRACT, MULTIPLY, DIVIDE, RAISE } Action;

typedef struct FormulaStep {
    Action action;
    double number;
    size_t variable;
    double (*function)(double);
} FormulaStep;

typedef struct {
    const char *at, *variables;
    Formula *formula;
    int depth;
    bool failed, is_too_deep;
} Parser;

static double sine(double x)
{
    return portable_sin_turns(x / (2 * M_PI));
}

static double cosine(double x)
{
    return portable_cos_turns(x / (2 * M_PI));
}

static double tangent(double x)
{
    return sine(x) / cosine(x);
}

static double hyperbolic_tangent(double x)
{
    /* Below this, the series is closer than the difference of exponentials. */
    const double small = 1e-3;
    double decay = portable_exp(-2 * fabs(x));
    return fabs(x) < small ? x - x * x * x / 3 : copysign((1 - decay) / (1 + decay), x);
}

static double sign_of(double x)
{
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

static double step_at_zero(double x)
{
    return isnan(x) ? x : x >= 0;
}

static double negative(double x)
{
    return -x;
}

static double power_of(double base, double exponent)
{
    if (exponent != rint(exponent))
        return portable_pow(base, exponent);
    if (fabs(exponent) <= LARGEST_MULTIPLIED_POWER)
        return unit_power(base, (int)exponent);
    return (base < 0 && fmod(exponent, 2) != 0 ? -1 : 1) * portable_pow(fabs(base), exponent);
}

/* No name comes after one that it begins with. */
static const struct {
    const char *name;
    double (*function)(double);
} functions[] = {{"sin", sine},        {"cos", cosine},       {"tanh", hyperbolic_tangent},
                 {"tan", tangent},     {"exp", portable_exp}, {"log", portable_log},
                 {"ln", portable_log}, {"sqrt", sqrt},        {"abs", fabs},
                 {"sign", sign_of},    {"step", step_at_zero}};

static bool comes(Parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " \t\n");
    return !parser->failed && strncasecmp(parser->at, token, strlen(token)) == 0;
}

static bool take(Parser *parser, const char *token)
{
    bool found = comes(parser, token);
    parser->at += found ? strlen(token) : 0;
    return found;
}

static bool take_minus(Parser *parser)
{
    return take(parser, "-") || take(parser, UNICODE_MINUS);
}

static void emit(Parser *parser, FormulaStep step)
{
    LIST_APPEND(parser->formula, step);
}

static void read_sum(Parser *parser);
static void read_signed(Parser *parser);

static void read_bracket(Parser *parser)
{
    parser->failed = !take(parser, "(");
    read_sum(parser);
    parser->failed = !take(parser, ")");
}

static bool read_name(Parser *parser)
{
    for (size_t k = 0; k < COUNT_OF(functions); k++)
        if (take(parser, functions[k].name)) {
            read_bracket(parser);
            emit(parser, (FormulaStep){CALL, .function = functions[k].function});
            return true;
        }
    for (size_t k = 0; parser->variables[k]; k++)
        if (take(parser, (char[]){parser->variables[k], '\0'})) {
            emit(parser, (FormulaStep){VARIABLE, .variable = k});
            return true;
        }
    return false;
}

static void read_atom(Parser *parser)
{
    if (comes(parser, "(")) {
        read_bracket(parser);
    } else if (!parser->failed && !read_name(parser)) {
        double number = M_PI;
        parser->failed =
            !take(parser, "pi") && !take(parser, "π") && !number_scan(&parser->at, &number);
        emit(parser, (FormulaStep){NUMBER, .number = number});
    }
}

static void read_power(Parser *parser)
{
    static const char *const superscripts[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    read_atom(parser);
    size_t digit = 0;
    while (digit < COUNT_OF(superscripts) && !take(parser, superscripts[digit]))
        digit++;
    if (digit < COUNT_OF(superscripts))
        emit(parser, (FormulaStep){NUMBER, .number = (double)digit});
    else if (take(parser, "^") || take(parser, "**"))
        read_signed(parser);
    else
        return;
    emit(parser, (FormulaStep){.action = RAISE});
}

static void read_signed(Parser *parser)
{
    if (parser->failed)
        return;
    parser->failed = parser->is_too_deep = ++parser->depth > DEEPEST_FORMULA;
    if (take_minus(parser)) {
        read_signed(parser);
        emit(parser, (FormulaStep){CALL, .function = negative});
    } else {
        take(parser, "+");
        read_power(parser);
    }
    parser->depth--;
}

static bool factor_follows(Parser *parser)
{
    return take(parser, "*") || take(parser, "×") || take(parser, "·") || comes(parser, "(") ||
           comes(parser, "π") || (!parser->failed && isalpha((unsigned char)*parser->at));
}

static void read_product(Parser *parser)
{
    read_signed(parser);
    for (bool divides; (divides = take(parser, "/")) || factor_follows(parser);) {
        read_signed(parser);
        emit(parser, (FormulaStep){.action = divides ? DIVIDE : MULTIPLY});
    }
}

static void read_sum(Parser *parser)
{
    read_product(parser);
    for (bool plus; (plus = take(parser, "+")) || take_minus(parser);) {
        read_product(parser);
        emit(parser, (FormulaStep){.action = plus ? ADD : SUBTRACT});
    }
}

bool formula_read(const char *text, const char *variables, Formula *formula, FormulaStop *stop)
{
    *formula = (Formula){0};
    Parser parser = {.at = text, .variables = variables, .formula = formula};
    read_sum(&parser);
    *stop = (FormulaStop){parser.at, parser.is_too_deep};
    return !parser.failed;
}

static double combine(Action action, double first, double second)
{
    switch (action) {
    case ADD:
        return first + second;
    case SUBTRACT:
        return first - second;
    case MULTIPLY:
        return first * second;
    case DIVIDE:
        return first / second;
    default:
        return power_of(first, second);
    }
}

double formula_value(const Formula *formula, const double *variables)
{
    double waiting[TALLEST_STACK] = {0}, value = 0;
    size_t height = 0;
    for (size_t k = 0; k < formula->count; k++) {
        const FormulaStep *step = &formula->items[k];
        if (step->action == NUMBER || step->action == VARIABLE) {
            waiting[height++] = value;
            value = step->action == NUMBER ? step->number : variables[step->variable];
        } else if (step->action == CALL) {
            value = step->function(value);
        } else if (height > 0) {
            value = combine(step->action, waiting[--height], value);
        }
    }
    return value;
}

bool formula_evaluate(const char *text, double q, double *value)
{
    size_t before = strcspn(text, "=,;");
    Formula formula;
    FormulaStop stop;
    bool is_whole =
        formula_read(text[before] == '=' ? text + before + 1 : text, "q", &formula, &stop) &&
        strchr(",;", *stop.at);
    *value = is_whole ? formula_value(&formula, &q) : NAN;
    LIST_FREE(&formula);
    return is_whole;
}
