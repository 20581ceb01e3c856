/* The table behind lanes_pack on AVX2, which has no instruction for it. */
#include <stdint.h>

#define BIT(bits, lane) (((bits) >> (lane)) & 1U)
/* A chosen lane's number, at the place given by how many chosen lanes come before it. */
#define LANE(bits, lane)                                                                           \
    ((uint64_t)BIT(bits, lane) * (lane) << 8 * __builtin_popcount((bits) & ((1U << (lane)) - 1)))
#define ORDER(bits)                                                                                \
    (LANE(bits, 1) | LANE(bits, 2) | LANE(bits, 3) | LANE(bits, 4) | LANE(bits, 5) |               \
     LANE(bits, 6) | LANE(bits, 7))
#define ORDERS_4(bits) ORDER(bits), ORDER((bits) + 1), ORDER((bits) + 2), ORDER((bits) + 3)
#define ORDERS_16(bits)                                                                            \
    ORDERS_4(bits), ORDERS_4((bits) + 4), ORDERS_4((bits) + 8), ORDERS_4((bits) + 12)
#define ORDERS_64(bits)                                                                            \
    ORDERS_16(bits), ORDERS_16((bits) + 16), ORDERS_16((bits) + 32), ORDERS_16((bits) + 48)

const uint64_t lanes_pack_orders[256] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128),
                                         ORDERS_64(192)};
