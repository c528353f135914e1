// clang includes this beside NVIDIA's headers, and a toolkit need not have cuRAND.
