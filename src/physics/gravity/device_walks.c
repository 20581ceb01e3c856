#include "physics/gravity/device_walks.h"

#include "backend/gpu/device.h"

/* The lists of a tile take so many words for each of parallel.tile_particles. */
enum { WORDS_EACH = 2048, FIRST_LIST_ROOM = 256 };

static Tile tile_of(const TargetSet *targets)
{
    const MassTree *tree = targets->tree;
    const DeviceMassTree *copy = &tree->on_device;
    return (Tile){.nodes = copy->nodes.items,
                  .moments = copy->moments.items,
                  .multipoles = copy->multipoles.items,
                  .points = copy->points.items,
                  .leaf_nodes = copy->leaf_nodes.items,
                  .adaptive = tree->softening.adaptive,
                  .with_images = mass_tree_needs_ewald(tree),
                  .rank = tree->domain->exchange.rank,
                  .rules = targets->rules};
}

typedef void TileWork(DeviceWalks *walks, Device *device, Tile *tile);

/* Appends the leaves whose walks end otherwise to the list for their outcome. */
static void work_in_tiles(DeviceWalks *walks, Device *device, Tile tile, TileWork *work,
                          const IndexList *leaves, IndexList *lack_room, IndexList *lack_imports)
{
    tile.room_each = 0;
    for (int k = 0; k < WALK_LISTS; k++)
        tile.room_each += walk_list_room(k, tile.with_images, tile.list_room);
    const size_t most = MAX(WORDS_EACH * walks->tile_particles / tile.room_each, 1);
    uint8_t *outcomes = NEW_ARRAY(uint8_t, leaves->count);
    for (size_t first = 0; first < leaves->count; first += most) {
        const size_t count = MIN(leaves->count - first, most);
        DEVICE_RESIZE(device, &walks->lists, count * tile.room_each);
        DEVICE_RESIZE(device, &walks->outcomes, count);
        tile.leaves = device_select(device, &(IndexList){leaves->items + first, count, count},
                                    &walks->leaves);
        tile.lists = walks->lists.items;
        tile.outcomes = walks->outcomes.items;
        work(walks, device, &tile);
        device_get(device, outcomes + first, tile.outcomes, count);
    }
    for (size_t k = 0; k < leaves->count; k++)
        if (outcomes[k] != WALK_DONE)
            LIST_APPEND(outcomes[k] == WALK_LACKS_ROOM ? lack_room : lack_imports,
                        leaves->items[k]);
    free(outcomes);
}

/* A group whose lists outgrow their room walks again with more. Returns those that lack imports. */
static IndexList work_on_leaves(DeviceWalks *walks, Device *device, Tile tile, TileWork *work,
                                const IndexList *leaves)
{
    enum { FEW = 32 };
    IndexList again = {0}, lack_imports = {0};
    tile.list_room = walks->list_room = MAX(walks->list_room, FIRST_LIST_ROOM);
    work_in_tiles(walks, device, tile, work, leaves, &again, &lack_imports);
    /* A small step says little about the rest. */
    if (again.count > leaves_for(device->particles.count) / FEW)
        walks->list_room *= 2;
    while (again.count > 0) {
        IndexList crowded = again;
        again = (IndexList){0};
        tile.list_room *= 4;
        work_in_tiles(walks, device, tile, work, &crowded, &again, &lack_imports);
        LIST_FREE(&crowded);
    }
    indices_sort_unique(&lack_imports);
    return lack_imports;
}

static void look_for_imports(DeviceWalks *walks, Device *device, Tile *tile)
{
    (void)walks;
    device_run(device, walk_to_imports_device, CONSTANTS(*tile), tile->leaves.count);
}

/* A group starts from the root in each round, until it has lacked nothing. */
void device_import_sources(DeviceWalks *walks, const TargetSet *targets)
{
    MassTree *tree = targets->tree;
    Device *device = tree->device;
    if (tree->nodes.items[NODE_ROOT].owner != OWNER_SHARED)
        return;
    IndexList halted = {0}, wanted = {0};
    indices_merge(&halted, targets->leaves, &(IndexList){0});
    do {
        DEVICE_RESIZE(device, &walks->missing, words_for(tree->nodes.count));
        device_fill(device, walks->missing.items, 0, walks->missing.count * sizeof(uint32_t));
        Tile tile = tile_of(targets);
        tile.missing = walks->missing.items;
        IndexList walking = halted;
        halted = work_on_leaves(walks, device, tile, look_for_imports, &walking);
        LIST_FREE(&walking);
        wanted.count = 0;
        device_list_bits(device, tile.missing, tree->nodes.count, &wanted);
    } while (mass_tree_import(tree, &wanted));
    LIST_FREE(&halted);
    LIST_FREE(&wanted);
}

static void attract_tile(DeviceWalks *walks, Device *device, Tile *tile)
{
    const size_t groups = tile->leaves.count;
    DEVICE_RESIZE(device, &walks->walked, groups);
    tile->walked = walks->walked.items;
    device_run(device, walk_to_sources_device, CONSTANTS(*tile), groups);
    device_run(device, expand_distant_nodes_device, CONSTANTS(*tile), groups * LEAF_SIZE);
    device_run(device,
               tile->rules.reach > 0 ? attract_targets_beside_mesh_device : attract_targets_device,
               CONSTANTS(*tile), groups * LEAF_SIZE);
}

size_t device_attract(DeviceWalks *walks, const TargetSet *targets, const Ewald *ewald,
                      const Effects *effects)
{
    Device *device = targets->tree->device;
    device_take_particles(device);
    if (ewald->terms && !walks->ewald_terms)
        walks->ewald_terms = device_duplicate(device, ewald->terms, ewald_bytes(ewald));
    Tile tile = tile_of(targets);
    tile.ewald = *ewald;
    tile.ewald.terms = walks->ewald_terms;
    tile.effects = *effects;
    tile.interactions = device_result(device, sizeof(Tally));
    IndexList none = work_on_leaves(walks, device, tile, attract_tile, targets->leaves);
    LIST_FREE(&none);
    Tally interactions;
    device_get(device, &interactions, tile.interactions, sizeof interactions);
    return tally_total(&interactions);
}

void device_walks_release(DeviceWalks *walks, Device *device)
{
    DEVICE_FREE(device, &walks->lists);
    DEVICE_FREE(device, &walks->walked);
}
