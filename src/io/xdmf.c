#include "io/xdmf.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "io/file_names.h"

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
    fprintf(grid->stream,
            "<DataItem Dimensions=\"%" PRId64 "%s\" NumberType=\"%s\" Precision=\"%zu\" "
            "Format=\"HDF\">",
            grid->count, components == 3 ? " 3" : "", number, width);
    print_escaped(grid->stream, basename(grid->snapshot));
    fprintf(grid->stream, ":/PartType%d/%s</DataItem>", grid->type, name);
}

static void print_attribute(const Grid *grid, const char *name, int components, const char *number,
                            size_t width)
{
    fprintf(grid->stream, "        <Attribute Name=\"%s\" AttributeType=\"%s\" Center=\"Node\">",
            name, components == 3 ? "Vector" : "Scalar");
    print_data(grid, name, components, number, width);
    fputs("</Attribute>\n", grid->stream);
}

static void print_grid(const Grid *grid, const SnapshotLayout *layout, const Survey *survey)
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
    QuantitySet present = quantities_of_type(layout->quantities, grid->type);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (q != QUANTITY_POSITION && (present & QUANTITY_BIT(q)))
            print_attribute(grid, quantity_table[q].name, quantity_table[q].components, "Float",
                            snapshot_width(layout, survey, q));
    fputs("      </Grid>\n", grid->stream);
}

void xdmf_print(FILE *stream, const char *snapshot, const SnapshotLayout *layout,
                const Survey *survey)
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
            print_grid(&(Grid){stream, snapshot, type, survey->counts[type]}, layout, survey);
    fputs("    </Grid>\n  </Domain>\n</Xdmf>\n", stream);
}
