// Each kernel reads `n` numbers and writes `n`.

// Sums, products, a root and a quotient.
kernel void attraction(global const double *place, global double *force, uint n) {
    double own = place[get_global_id(0)], sum = 0;
    for (uint other = 0; other < 256; other++) {
        double gap = place[other] + 1 - own, square = gap * gap + 0.01;
        sum += gap / (square * sqrt(square));
    }
    force[get_global_id(0)] = sum;
}

// One product and one sum for each number that is read.
kernel void smoothing(global const double *before, global double *after, uint n) {
    double sum = 0;
    for (uint step = 0; step < 16; step++)
        sum = sum * 0.9 + before[(get_global_id(0) + step) & (n - 1)];
    after[get_global_id(0)] = sum;
}

kernel void library(global const double *angle, global double *height, uint n) {
    double x = angle[get_global_id(0)];
    height[get_global_id(0)] = exp(x) + log(x + 1) + sin(x);
}

// Floats, with constants that lack their `f`.
kernel void literals(global const float *before, global float *after, uint n) {
    size_t at = get_global_id(0);
    after[at] = 0.6 * before[at] + 0.1 * (before[(at + 1) & (n - 1)] + before[(at - 1) & (n - 1)]);
}
