/* The line that names a table's columns. */
#ifndef ASPHODEL_IO_TABLE_NAMES_H
#define ASPHODEL_IO_TABLE_NAMES_H

#include "io/stream.h"
#include "io/table/syntax.h"
#include "params/unit.h"

enum { MOST_SPELLINGS = 12, NAME_SIZE = 96 };

/* What a column holds beyond those of io/column.h. */
enum {
    COLUMN_TYPE = MOST_FILE_COLUMNS,
    COLUMN_SPLASH_TYPE,
    COLUMN_ENTROPY,
    COLUMN_LAMBDA,
    COLUMN_SPECTRUM
};

typedef struct {
    int content; /* a column of io/column.h, or one of the above */
    int component;
    const char *names[MOST_SPELLINGS + 1]; /* as for is_among; the first is the usual one */
} KnownColumn;

/* The columns that one kind of table may have. */
typedef struct {
    const KnownColumn *columns;
    size_t count;
    const KnownColumn *required[2];
    bool may_be_unnamed; /* a table of just the required columns needs no names */
    bool may_repeat;     /* of two columns that hold the same, the first counts */
    /* Also needs none if a title happens to have their names, since their values are so unlike
     * that neither can pass for the other. */
    bool has_telling_values;
    const char *title_word; /* a name that is as common in titles; may be NULL */
    const char *no_text;    /* the refusal of a binary file */
    const char *no_names;   /* the refusal of a file without names */
} Vocabulary;

typedef struct {
    char name[NAME_SIZE];     /* as the file has it */
    char label[NAME_SIZE];    /* of its unit; empty if there is none */
    size_t place;             /* of the name in its line */
    const KnownColumn *known; /* NULL if it is left unread */
    bool has_known_name;      /* also if it is left unread */
    bool is_log;              /* to the base 10 */
    bool has_suffix;          /* the label is part of the name, as in radius_km */
    Unit unit;                /* of size 0 unless the file states it */
    double factor;            /* that takes its values to the reader's units */
} TableColumn;

typedef struct {
    int count; /* 0 if they are too many */
    bool are_too_many, are_bracketed;
    TableColumn columns[MOST_TABLE_COLUMNS];
} Names;

/* Between blanks, a name may have several words. They are then joined so that there are `wanted`
 * names, if that can be done. Returns whether the required columns are among the names. */
bool names_split(const char *line, char separator, const Vocabulary *vocabulary, int wanted,
                 Names *names);

int names_count_known(const Names *names);
/* The index of the first column that holds `known`, or -1. */
int names_find(const Names *names, const KnownColumn *known);
/* Whether any column has this name, be it known or not. */
bool names_include(const Names *names, const char *name);

/* The column's number may come first, as in "[01 x]" and "1:x". */
const char *name_without_number(const char *name);

const KnownColumn *vocabulary_find(const Vocabulary *vocabulary, const char *name);

/* Whether it holds a quantity with a unit, unlike an ID or a type. */
bool column_is_measured(const KnownColumn *known);
Dimension column_dimension(const KnownColumn *known);
/* False unless `label` is a unit of what the column holds, or "cgs" or "SI". */
bool column_read_unit(const KnownColumn *known, const char *label, Unit *unit);
/* Whether it is empty or says that there is no unit, like "-" and "code units". */
bool label_is_void(const char *label);

#endif
