// Builds a sorted list of private nodes joined by real pointers, then reads it back.
typedef struct Node { struct Node *next; int key; } Node;

kernel void linked_list(global int *keys) {
    global int *row = keys + 8 * get_global_id(0);
    Node pool[8], *head = 0;
    for (int i = 0; i < 8; i++) {
        Node **link = &head;
        while (*link && (*link)->key < row[i])
            link = &(*link)->next;
        pool[i].key = row[i];
        pool[i].next = *link;
        *link = &pool[i];
    }
    for (Node *node = head; node; node = node->next)
        *row++ = node->key * 8 + (int)(node - pool);
}
