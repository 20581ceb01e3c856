/* Finds NVIDIA's driver, and shares out the cards of a node. */
#include <dlfcn.h>

#include "backend/gpu/cuda_api.h"
#include "backend/gpu/program.h"
#include "base/comm.h"
#include "base/memory.h"

/* A card that a rank can use. Slurm may show each rank other cards, under the same numbers. */
typedef struct {
    CudaUuid uuid;
    int rank, device;
    int choices, preference; /* how many that rank has, and which of them it is */
} Offer;

typedef LIST_OF(Offer) Offers;

const char *cuda_explain(const CudaApi *cu, CudaResult result)
{
    const char *text = NULL;
    return cu->GetErrorString(result, &text) == CUDA_OK && text ? text : "an unknown error";
}

static bool look_up(void *library, const char *symbol, void *function, Error *error)
{
    void *address = dlsym(library, symbol);
    memcpy(function, (const void *)&address, sizeof address);
    return address ||
           error_set(error, STATUS_BAD_INPUT, "its NVIDIA driver is too old: it lacks %s", symbol);
}

static bool load_driver(CudaApi *cu, Error *error)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return error_set(error, STATUS_BAD_INPUT, "it has no NVIDIA driver (%s)", dlerror());
#define LOOK_UP(name, ...) look_up(library, "cu" #name, (void *)&cu->name, error);
    CUDA_FUNCTIONS(LOOK_UP)
    return error->status == STATUS_OK;
}

static void list_cards(CudaApi *cu, int rank, Offers *offers, Error *error)
{
    if (!load_driver(cu, error))
        return;
    int count = 0;
    CudaResult result = cu->Init(0);
    result = result ? result : cu->DeviceGetCount(&count);
    for (int number = 0; number < count && result == CUDA_OK; number++) {
        Offer offer = {.rank = rank};
        int capability = 0;
        result = cu->DeviceGet(&offer.device, number);
        result = result ? result : cu->DeviceGetUuid_v2(&offer.uuid, offer.device);
        result = result ? result
                        : cu->DeviceGetAttribute(&capability, CUDA_CAPABILITY_MAJOR, offer.device);
        if (capability >= LEAST_CAPABILITY)
            LIST_APPEND(offers, offer);
    }
    if (result != CUDA_OK && result != CUDA_NO_DEVICE)
        error_set(error, STATUS_BAD_INPUT, "its NVIDIA driver does not start: %s",
                  cuda_explain(cu, result));
    else if (offers->count == 0)
        error_set(error, STATUS_BAD_INPUT, "it shows no card of compute capability %d.0 or later",
                  LEAST_CAPABILITY);
}

/* Ranks that see few cards choose first. */
static int by_choice(const void *first, const void *second)
{
    const Offer *a = first, *b = second;
    if (a->choices != b->choices)
        return a->choices - b->choices;
    return a->rank != b->rank ? a->rank - b->rank : a->preference - b->preference;
}

/* Keeps of all `count` offers those that are taken up. */
static size_t share_out(Offer *offers, size_t count)
{
    if (count > 0)
        qsort(offers, count, sizeof *offers, by_choice);
    size_t taken = 0;
    for (size_t k = 0; k < count; k++) {
        bool is_free = true;
        for (const Offer *other = offers; other < offers + taken; other++)
            is_free &= other->rank != offers[k].rank &&
                       memcmp(&other->uuid, &offers[k].uuid, sizeof(CudaUuid)) != 0;
        if (is_free)
            offers[taken++] = offers[k];
    }
    return taken;
}

static void choose_in_node(MPI_Comm node, Card *card, Error *error)
{
    const int rank = comm_rank(node), ranks = comm_size(node);
    Offers mine = {0};
    list_cards(&card->cu, rank, &mine, error);
    /* Simulations on other parts of the job are not asked, but begin at other cards. */
    const size_t first = (size_t)comm_rank(MPI_COMM_WORLD);
    for (size_t k = 0; k < mine.count; k++) {
        Offer *offer = &mine.items[(first + k) % mine.count];
        offer->choices = (int)mine.count;
        offer->preference = (int)k;
    }
    size_t count = mine.count;
    Offer *offers = comm_gather(node, mine.items, sizeof(Offer), &count);
    const size_t taken = share_out(offers, count);
    if (error_agree(node, error) && taken < (size_t)ranks)
        error_set(error, STATUS_BAD_INPUT,
                  "its %d ranks have only %zu card%s between them; start one rank for each card",
                  ranks, taken, taken == 1 ? "" : "s");
    for (size_t k = 0; k < taken; k++)
        if (offers[k].rank == rank)
            card->device = offers[k].device;
    free(offers);
    LIST_FREE(&mine);
}

bool card_choose(MPI_Comm comm, Card *card, Error *error)
{
    MPI_Comm node;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    Error cause = {0};
    choose_in_node(node, card, &cause);
    MPI_Comm_free(&node);
    char name[MPI_MAX_PROCESSOR_NAME];
    MPI_Get_processor_name(name, &(int){0});
    if (cause.status != STATUS_OK)
        error_set(error, cause.status, "the node %s cannot run on GPUs, as %s", name,
                  cause.message);
    return error_agree(comm, error);
}
