// comp
layout(binding = 0) buffer B { int a; uint b; int c[]; };
void main() { c[0] = (a * 3 + int(b)) / (a | 1) % 7; c[c.length() - 1] = a < 2 ? a << 2 : bitCount(b); }

// comp
layout(binding = 0) buffer B { int c[]; };
void main() { for (int i = 0; i < c[0]; i++) { if (c[i] == 3) break; if (i > 1 && c[1] > 0) continue; c[2] += i; } }

// comp
layout(binding = 0) buffer B { int c[]; };
void main() { switch (c[0]) { case 1: c[1] = 4; case 2: c[2]++; break; case 9: return; default: c[3] = 0; } }

// comp
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { uint c[]; };
shared uint t[4];
void main() { t[gl_LocalInvocationIndex] = atomicAdd(c[0], 1u); barrier(); atomicCompSwap(c[1], t[0], 2u); }

// comp
layout(constant_id = 1) const int n = 3;
layout(local_size_x_id = 2) in;
layout(binding = 0) buffer B { int c[]; };
shared int t[n + 1];
void main() { t[0] = n * 2; c[0] = t[1]; }

// comp
struct Item { vec3 at; float w[2]; };
layout(binding = 0, std140) uniform U { Item items[2]; layout(row_major) mat2x3 m; };
layout(binding = 1) buffer B { Item one; };
void main() { one = items[1]; one.at = m * one.at.xy; }

// comp
layout(binding = 0) buffer B { float c[]; };
float halve(inout float x, const float y[2]) { x *= 0.5; return x + y[1]; }
void main() { c[0] = halve(c[1], float[](1.0, 2.0)); }

// comp
layout(binding = 0, rgba8) uniform readonly image2D a;
layout(binding = 1, r32f) uniform writeonly image2DArray b;
void main() { imageStore(b, ivec3(imageSize(a), 0), imageLoad(a, ivec2(1))); }

// comp
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(binding = 0) buffer B { uint c[]; };
void main() { c[0] = subgroupAdd(c[1]) + subgroupBallot(subgroupElect()).x + subgroupBroadcast(c[2], 1); }

// comp
layout(binding = 0) buffer B { uint c[]; };
void main() { c[0] = packHalf2x16(unpackUnorm4x8(c[1]).zy) + uaddCarry(c[0], c[1], c[2]) + bitfieldExtract(c[0], 1, findMSB(c[3])); }

// vert
layout(location = 0) in vec3 at;
layout(location = 0) out vec3 normal;
layout(push_constant) uniform P { mat4 m; };
void main() { gl_Position = m * vec4(at, gl_VertexIndex); normal = transpose(inverse(mat3(m))) * at; }

// frag
layout(location = 0) in vec3 v;
layout(location = 0) out vec3 color;
void main() { color = mix(cross(v, normalize(v)), clamp(v, 0.0, 1.0), length(v)) + ldexp(v, ivec3(2)) + modf(v, color); }

// frag
layout(location = 0) flat in ivec2 i;
layout(location = 0) out vec4 color;
void main() { if (any(lessThan(i, ivec2(1))) || !gl_FrontFacing) discard; color = dFdx(gl_FragCoord); gl_FragDepth = color[i.x]; }

// frag
layout(binding = 0) uniform sampler2D t;
layout(location = 0) in vec2 v;
layout(location = 0) out vec4 color;
void main() { color = texture(t, v, 1.0) + textureGradOffset(t, v, v, v, ivec2(1)) + texelFetch(t, textureSize(t, 0), 0); }

// frag
layout(binding = 0) uniform texture2DArray t;
layout(binding = 1) uniform samplerShadow s;
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 color;
void main() { color = textureGather(sampler2DArrayShadow(t, s), v.xyz, v.w) * texture(sampler2DArrayShadow(t, s), v); }

// frag
layout(binding = 0) uniform samplerCube t[2];
layout(binding = 1) uniform isampler2DMS m;
layout(location = 0) out vec4 color;
void main() { color = textureLod(t[1], vec3(1), 2.0) + texelFetch(m, ivec2(0), textureSamples(m)); }
