// Sorts keys in a byte-address buffer, and counts the swaps.
RWByteAddressBuffer keys : register(u0);
RWByteAddressBuffer totals : register(u1);
groupshared int sorted[16];
groupshared uint swaps;

[numthreads(16, 1, 1)]
void computeMain(uint local : SV_GroupIndex, uint3 group : SV_GroupID) {
    uint address = 4 * (16 * group.x + local);
    sorted[local] = asint(keys.Load(address));
    if (local == 0) swaps = 0;
    for (uint size = 2; size <= 16; size *= 2) {
        for (uint stride = size / 2; stride > 0; stride /= 2) {
            GroupMemoryBarrierWithGroupSync();
            int mine = sorted[local], other = sorted[local ^ stride];
            GroupMemoryBarrierWithGroupSync();
            bool rising = ((local & size) == 0) == ((local & stride) == 0);
            if (rising ? other < mine : other > mine) {
                sorted[local] = other;
                InterlockedAdd(swaps, 1);
            }
        }
    }
    AllMemoryBarrierWithGroupSync();
    keys.Store(address, asuint(sorted[local]));
    uint ignored;
    if (local == 0) totals.InterlockedAdd(4, swaps, ignored);
}
