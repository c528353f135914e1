// Dithered transparency that demotes, so that derivatives after it still work.
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(set = 1, binding = 0) uniform sampler2DArray leaves;
layout(location = 0) in Surface { vec3 world; vec3 normal; vec2 uv; vec3 toEye; } surface;
layout(location = 0) out vec4 color;
const float BAYER[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) % 4;
    vec4 leaf = texture(leaves, vec3(surface.uv, 2.6 * surface.uv.y));
    if (leaf.a * 24.0 < BAYER[pixel.y][pixel.x]) demote;
    color = vec4(leaf.rgb, fwidth(leaf.a));
}
