// Stream compaction and statistics within subgroups.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 16) in;
layout(std430, binding = 0) readonly buffer Input { int values[]; };
layout(std430, binding = 1) writeonly buffer Output { ivec4 results[][3]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    int value = values[id];
    bool keep = value > 0;
    uvec4 kept = subgroupBallot(keep);
    results[id][0] = ivec4(subgroupBallotExclusiveBitCount(kept), subgroupBallotBitCount(kept),
                           subgroupInclusiveAdd(value), subgroupExclusiveAdd(value));
    results[id][1] = ivec4(subgroupMin(value), subgroupMax(uint(value)),
        subgroupShuffleXor(value, 1u),
                           subgroupShuffle(value,
                               (gl_SubgroupInvocationID + 3u) % gl_SubgroupSize));
    results[id][2] = ivec4(subgroupAny(value > 90), subgroupAllEqual(keep),
        subgroupBroadcast(value, 2u),
                           subgroupBroadcastFirst(value));
    if (keep) results[id][2].x += 2 * subgroupAdd(value);
}
