#include "params/document.h"

#include <ctype.h>
#include <stdarg.h>
#include <strings.h>

#include "base/memory.h"

static char *place_of_line(const Document *document, size_t line)
{
    return document->is_file ? memory_format("%s:%zu", document->name, line)
                             : memory_format("%s", document->name);
}

static bool refuse_with(const Document *document, size_t line, const char *format,
                        va_list arguments)
{
    char cause[ERROR_MESSAGE_SIZE];
    vsnprintf(cause, sizeof cause, format, arguments);
    /* The cause may quote the user's text, and has to stay one line. */
    for (char *c = cause; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = '?';
    char *place = place_of_line(document, line);
    if (document->hard_space_line > 0 && document->hard_space_line <= line)
        error_set(document->error, STATUS_BAD_INPUT,
                  "%s: %s (line %zu has a no-break space, which YAML does not take for a space)",
                  place, cause, document->hard_space_line);
    else
        error_set(document->error, STATUS_BAD_INPUT, "%s: %s", place, cause);
    free(place);
    return false;
}

PRINTF_LIKE(3)
static bool refuse_line(const Document *document, size_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refuse_with(document, line, format, arguments);
    va_end(arguments);
    return false;
}

bool document_refuse(const Document *document, const yaml_node_t *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refuse_with(document, node_line(node), format, arguments);
    va_end(arguments);
    return false;
}

char *document_place(const Document *document, const yaml_node_t *node)
{
    return place_of_line(document, node_line(node));
}

static size_t line_of_offset(const char *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

/* What usually lies behind libyaml's complaints. */
static const char *advice_for(const char *problem)
{
    static const struct {
        const char *problem, *advice;
    } causes[] = {
        {"mapping values are not allowed",
         "; check the indentation and the colons, here and above"},
        {"could not find expected ':'", "; write 'key: value', with a space after the colon"},
        {"did not find expected key", "; check the indentation and the quotes"},
        {"directive", "; comments start with #"},
        {"escape", "; put text with backslashes in single quotes"},
    };
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (strstr(problem, causes[i].problem))
            return causes[i].advice;
    return "";
}

static bool refuse_syntax(const Document *document, const yaml_parser_t *parser, const char *text)
{
    if (parser->error == YAML_MEMORY_ERROR)
        error_abort("out of memory while reading %s", document->name);
    if (parser->error == YAML_READER_ERROR)
        return refuse_line(document, line_of_offset(text, parser->problem_offset),
                           "not UTF-8 text (%s); parameters are YAML, saved as UTF-8",
                           parser->problem);
    size_t line = parser->problem_mark.line + 1;
    int next = parser->error == YAML_SCANNER_ERROR && parser->unread ? *parser->buffer.pointer : 0;
    if (next == '`')
        return refuse_line(document, line, "a backquote; remove any Markdown fence");
    if (next == '\t')
        return refuse_line(document, line, "a tab; YAML is indented with spaces");
    const char *advice = advice_for(parser->problem);
    if (!parser->context || parser->context_mark.line + 1 == line)
        return refuse_line(document, line, "not valid YAML: %s%s", parser->problem, advice);
    return refuse_line(document, line, "not valid YAML: %s %s from line %zu%s", parser->problem,
                       parser->context, parser->context_mark.line + 1, advice);
}

static void start_parser(yaml_parser_t *parser, const char *text, size_t length)
{
    if (!yaml_parser_initialize(parser))
        error_abort("out of memory while reading parameters");
    yaml_parser_set_input_string(parser, (const unsigned char *)text, length);
}

typedef struct {
    int depth, references;
} TokenCounts;

static bool count_token(const Document *document, const yaml_token_t *token, TokenCounts *counts)
{
    size_t line = token->start_mark.line + 1;
    switch (token->type) {
    case YAML_BLOCK_SEQUENCE_START_TOKEN:
    case YAML_BLOCK_MAPPING_START_TOKEN:
    case YAML_FLOW_SEQUENCE_START_TOKEN:
    case YAML_FLOW_MAPPING_START_TOKEN:
        return ++counts->depth <= DOCUMENT_MAX_DEPTH ||
               refuse_line(document, line, "nested more than %d levels deep", DOCUMENT_MAX_DEPTH);
    case YAML_BLOCK_END_TOKEN:
    case YAML_FLOW_SEQUENCE_END_TOKEN:
    case YAML_FLOW_MAPPING_END_TOKEN:
        counts->depth = MAX(counts->depth - 1, 0);
        return true;
    case YAML_ANCHOR_TOKEN:
    case YAML_ALIAS_TOKEN:
    case YAML_TAG_TOKEN:
    case YAML_TAG_DIRECTIVE_TOKEN:
        return ++counts->references <= DOCUMENT_MAX_REFERENCES ||
               refuse_line(document, line, "more than %d anchors, aliases and tags",
                           DOCUMENT_MAX_REFERENCES);
    case YAML_SCALAR_TOKEN:
        return !memchr(token->data.scalar.value, 0, token->data.scalar.length) ||
               refuse_line(document, line, "a null character in a key or value");
    default:
        return true;
    }
}

/* libyaml's time grows with the square of the depth and of the number of anchors or directives, so
 * they are counted on the bare tokens before any tree is built. */
static bool check_limits(const Document *document, const char *text, size_t length)
{
    if (length > DOCUMENT_MAX_BYTES)
        return error_set(document->error, STATUS_BAD_INPUT,
                         "%s: larger than %d bytes, the limit for a parameter file", document->name,
                         DOCUMENT_MAX_BYTES);
    yaml_parser_t parser;
    start_parser(&parser, text, length);
    TokenCounts counts = {0};
    bool ok = true;
    for (bool more = true; ok && more;) {
        yaml_token_t token;
        ok = yaml_parser_scan(&parser, &token) ? count_token(document, &token, &counts)
                                               : refuse_syntax(document, &parser, text);
        more = token.type != YAML_STREAM_END_TOKEN;
        yaml_token_delete(&token);
    }
    yaml_parser_delete(&parser);
    return ok;
}

static bool check_nothing_follows(const Document *document, yaml_parser_t *parser, const char *text)
{
    bool ok = true;
    for (bool more = true; ok && more;) {
        yaml_document_t next;
        if (!yaml_parser_load(parser, &next))
            return refuse_syntax(document, parser, text);
        const yaml_node_t *root = yaml_document_get_root_node(&next);
        more = root != NULL;
        if (root && !node_is_blank(root))
            ok = document_refuse(document, root, "a second YAML document; remove the '---' above");
        yaml_document_delete(&next);
    }
    return ok;
}

bool document_parse(Document *document, const char *text, size_t length)
{
    static const char no_break_space[] = "\xc2\xa0";
    const char *found = memmem(text, length, no_break_space, strlen(no_break_space));
    document->hard_space_line = found ? line_of_offset(text, (size_t)(found - text)) : 0;
    if (!check_limits(document, text, length))
        return false;
    yaml_parser_t parser;
    start_parser(&parser, text, length);
    bool ok = yaml_parser_load(&parser, &document->tree)
                  ? check_nothing_follows(document, &parser, text)
                  : refuse_syntax(document, &parser, text);
    yaml_parser_delete(&parser);
    return ok;
}

bool document_from_literal(Document *document, const char *text)
{
    return (yaml_document_initialize(&document->tree, NULL, NULL, NULL, 1, 1) &&
            yaml_document_add_scalar(&document->tree, NULL, (const yaml_char_t *)text, -1,
                                     YAML_PLAIN_SCALAR_STYLE)) ||
           refuse_line(document, 1, "not UTF-8 text");
}

void document_free(Document *document)
{
    yaml_document_delete(&document->tree);
}

const yaml_node_t *document_root(Document *document)
{
    return yaml_document_get_root_node(&document->tree);
}

const yaml_node_t *document_node(Document *document, int index)
{
    return yaml_document_get_node(&document->tree, index);
}

size_t node_line(const yaml_node_t *node)
{
    return node->start_mark.line + 1;
}

const char *node_text(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

static bool is_plain(const yaml_node_t *node, const char *word)
{
    return node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           strcasecmp((const char *)node->data.scalar.value, word) == 0;
}

bool node_is_blank(const yaml_node_t *node)
{
    return is_plain(node, "");
}

bool node_is_null(const yaml_node_t *node)
{
    return is_plain(node, "null") || is_plain(node, "~");
}
