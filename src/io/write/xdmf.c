#include "io/write/xdmf.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "io/read/file_names.h"

typedef struct {
    FILE *stream;
    const char *snapshot;
    int type;
    int64_t count;
} Grid;

char *xdmf_path(const char *snapshot)
{
    return memory_format("%.*s.xmf", (int)(hdf5_suffix(snapshot) - snapshot), snapshot);
}

static void print_escaped(FILE *stream, const char *text)
{
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            fprintf(stream, "&#%d;", *text);
        else
            fputc(*text, stream);
    }
}

static void print_data(const Grid *grid, const char *name, int components, const char *number,
                       size_t width)
{
    fprintf(grid->stream, "<DataItem Dimensions=\"%" PRId64, grid->count);
    if (components > 1)
        fprintf(grid->stream, " %d", components);
    fprintf(grid->stream, "\" NumberType=\"%s\" Precision=\"%zu\" Format=\"HDF\">", number, width);
    print_escaped(grid->stream, basename(grid->snapshot));
    fprintf(grid->stream, ":/PartType%d/", grid->type);
    print_escaped(grid->stream, name);
    fputs("</DataItem>", grid->stream);
}

static void open_attribute(const Grid *grid, const char *name, const char *kind)
{
    fputs("        <Attribute Name=\"", grid->stream);
    print_escaped(grid->stream, name);
    fprintf(grid->stream, "\" AttributeType=\"%s\" Center=\"Node\">", kind);
}

static void print_attribute(const Grid *grid, const char *name, int components, const char *number,
                            size_t width)
{
    open_attribute(grid, name, components == 3 ? "Vector" : "Scalar");
    print_data(grid, name, components, number, width);
    fputs("</Attribute>\n", grid->stream);
}

/* Readers know no attribute of any width, so each component is one: Name_0, Name_1, ... */
static void print_components(const Grid *grid, const QuantityRow *row, size_t width)
{
    for (int c = 0; c < row->components; c++) {
        char *name = memory_format("%s_%d", row->name, c);
        open_attribute(grid, name, "Scalar");
        free(name);
        fprintf(grid->stream,
                "<DataItem ItemType=\"HyperSlab\" Dimensions=\"%" PRId64 " 1\">"
                "<DataItem Dimensions=\"3 2\" NumberType=\"Int\" Precision=\"8\" Format=\"XML\">"
                "0 %d 1 1 %" PRId64 " 1</DataItem>",
                grid->count, c, grid->count);
        print_data(grid, row->name, row->components, "Float", width);
        fputs("</DataItem></Attribute>\n", grid->stream);
    }
}

static void print_grid(const Grid *grid, const SnapshotLayout *layout, const Extras *extras,
                       const Survey *survey)
{
    fprintf(grid->stream,
            "      <Grid Name=\"PartType%d\" GridType=\"Uniform\">\n"
            "        <Topology TopologyType=\"Polyvertex\" NumberOfElements=\"%" PRId64
            "\" NodesPerElement=\"1\"/>\n"
            "        <Geometry GeometryType=\"XYZ\">",
            grid->type, grid->count);
    print_data(grid, quantity_table[QUANTITY_POSITION].name, 3, "Float",
               snapshot_width(layout, survey, QUANTITY_POSITION));
    fputs("</Geometry>\n", grid->stream);
    print_attribute(grid, "ParticleIDs", 1, "Int", sizeof(uint64_t));
    ColumnSet present = columns_of_type(extras, layout->columns, grid->type);
    for (int column = 0; column < column_count(extras); column++) {
        if (column == QUANTITY_POSITION || !(present & COLUMN_BIT(column)))
            continue;
        const QuantityRow *row = column_row(extras, column);
        size_t width = snapshot_width(layout, survey, column);
        if (row->components == 1 || row->components == 3)
            print_attribute(grid, row->name, row->components, "Float", width);
        else
            print_components(grid, row, width);
    }
    fputs("      </Grid>\n", grid->stream);
}

void xdmf_print(FILE *stream, const char *snapshot, const SnapshotLayout *layout,
                const Extras *extras, const Survey *survey)
{
    fprintf(stream,
            "<?xml version=\"1.0\"?>\n"
            "<Xdmf Version=\"2.1\">\n"
            "  <Domain>\n"
            "    <Grid Name=\"Particles\" GridType=\"Collection\" CollectionType=\"Spatial\">\n"
            "      <Time Value=\"%.17g\"/>\n",
            layout->header.time);
    for (int type = 0; type < PARTICLE_TYPES; type++)
        if (survey->counts[type] > 0)
            print_grid(&(Grid){stream, snapshot, type, survey->counts[type]}, layout, extras,
                       survey);
    fputs("    </Grid>\n  </Domain>\n</Xdmf>\n", stream);
}
