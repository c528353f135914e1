// Inserts keys into an open-addressed set with C11 atomics. Whatever the order of insertion, the
// number of distinct keys and the set of occupied slots are the same.
#define RELAXED memory_order_relaxed

kernel void hash_set(global const uint *keys, global atomic_uint *occupied,
                     global atomic_uint *distinct, uint mask) {
    local atomic_uint slots[128];
    for (uint i = get_local_id(0); i <= mask; i += get_local_size(0))
        atomic_store_explicit(&slots[i], 0, RELAXED, memory_scope_work_group);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    uint key = keys[get_global_id(0)] | 1;
    for (uint slot = key * 2654435761u >> 20 & mask;; slot = (slot + 1) & mask) {
        uint seen = 0;
        if (atomic_compare_exchange_strong_explicit(&slots[slot], &seen, key, RELAXED, RELAXED,
                                                    memory_scope_work_group)) {
            atomic_fetch_add_explicit(distinct, 1, RELAXED, memory_scope_device);
            atomic_fetch_or_explicit(&occupied[slot / 32], 1u << slot % 32, RELAXED,
                                     memory_scope_device);
            break;
        }
        if (seen == key)
            break;
    }
}
