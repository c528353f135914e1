// Zig: a table of slices, a tagged union and a checked sum.
const Shape = union(enum) { square: u32, box: [2]u32 };
const rows = [_][]const u32{ &.{ 1, 2 }, &.{ 10, 20, 30 } };

fn area(shape: Shape) u32 {
    return switch (shape) {
        .square => |side| side *% side,
        .box => |sides| sides[0] *% sides[1],
    };
}

export fn main_kernel(data: [*]addrspace(.global) u32) callconv(.kernel) void {
    for (0..4) |i| {
        const word = data[i];
        var sum = area(if (word % 2 == 0) .{ .square = word } else .{ .box = .{ word, 3 } });
        for (rows[word % 2]) |term| sum +|= term;
        data[i] = sum;
    }
}
