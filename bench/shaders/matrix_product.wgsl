const TILE = 16u;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
@group(0) @binding(3) var<uniform> n: u32;
var<workgroup> left: array<array<f32, TILE>, TILE>;
var<workgroup> right: array<array<f32, TILE>, TILE>;

@compute @workgroup_size(TILE, TILE)
fn matrix_product(@builtin(local_invocation_id) own: vec3u, @builtin(global_invocation_id) at: vec3u) {
    var sum = 0.0;
    for (var start = 0u; start < n; start += TILE) {
        left[own.y][own.x] = a[at.y * n + start + own.x];
        right[own.y][own.x] = b[(start + own.y) * n + at.x];
        workgroupBarrier();
        // As a loop, this takes several times as long on wgpu.
        sum += left[own.y][0] * right[0][own.x];
        sum += left[own.y][1] * right[1][own.x];
        sum += left[own.y][2] * right[2][own.x];
        sum += left[own.y][3] * right[3][own.x];
        sum += left[own.y][4] * right[4][own.x];
        sum += left[own.y][5] * right[5][own.x];
        sum += left[own.y][6] * right[6][own.x];
        sum += left[own.y][7] * right[7][own.x];
        sum += left[own.y][8] * right[8][own.x];
        sum += left[own.y][9] * right[9][own.x];
        sum += left[own.y][10] * right[10][own.x];
        sum += left[own.y][11] * right[11][own.x];
        sum += left[own.y][12] * right[12][own.x];
        sum += left[own.y][13] * right[13][own.x];
        sum += left[own.y][14] * right[14][own.x];
        sum += left[own.y][15] * right[15][own.x];
        workgroupBarrier();
    }
    c[at.y * n + at.x] = sum;
}
