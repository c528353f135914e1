// Counts the intervals that hold a point, walking a bounding tree with a private stack.
typedef struct { float low, high; int children[2]; } Node;

kernel void tree_traversal(global const Node *nodes, global const float *points,
                           global int2 *found, int limit) {
    float point = points[get_global_id(0)];
    int stack[16], depth = 0, hits = 0, visited = 0;
    stack[depth++] = 0;
    while (depth > 0) {
        global const Node *node = &nodes[stack[--depth]];
        visited++;
        if (point < node->low || point > node->high)
            continue;
        if (node->children[0] < 0) {
            if (++hits == limit)
                break;
            continue;
        }
        for (int side = 0; side < 2; side++)
            stack[depth++] = node->children[side];
    }
    found[get_global_id(0)] = (int2)(hits, visited);
}
