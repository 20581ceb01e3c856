#include "backend/gpu/moves.h"

INLINE void move_word(const RowMove *move, size_t word)
{
    uint32_t *place =
        move->rows + move->which[word / move->row_words] * move->row_words + word % move->row_words;
    if (move->gathers)
        move->packed[word] = *place;
    else
        *place = move->packed[word];
}

void move_rows_device(const State *state, const void *constants, size_t thread)
{
    (void)state;
    move_word(constants, thread);
}

void move_leaves_device(const State *state, const void *constants, size_t thread)
{
    const LeafMove *leaves = constants;
    const MovedColumn *column = &leaves->columns[thread / leaves->leaf_count];
    uint32_t *rows = *(void *const *)((const char *)&state->particles + column->offset);
    const RowMove move = {rows, leaves->packed + column->first, leaves->leaves, column->row_words,
                          leaves->gathers};
    for (size_t word = 0; word < move.row_words; word++)
        move_word(&move, thread % leaves->leaf_count * move.row_words + word);
}

void move_items_device(const State *state, const void *constants, size_t thread)
{
    (void)state;
    const ItemMove *move = constants;
    const size_t from = move->from[thread],
                 k = from - (from < move->old_count ? 0 : move->old_count);
    const void *items = from < move->old_count ? move->old : move->more;
    if (move->item_size == sizeof(uint64_t))
        ((uint64_t *)move->fresh)[thread] = ((const uint64_t *)items)[k];
    else if (move->item_size == sizeof(uint32_t))
        ((uint32_t *)move->fresh)[thread] = ((const uint32_t *)items)[k];
    else if (move->item_size == sizeof(uint16_t))
        ((uint16_t *)move->fresh)[thread] = ((const uint16_t *)items)[k];
    else
        ((uint8_t *)move->fresh)[thread] = ((const uint8_t *)items)[k];
}
