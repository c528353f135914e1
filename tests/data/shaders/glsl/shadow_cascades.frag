// Cascaded sun shadows from an array of depth maps, and a lamp's shadow from a depth cube.
#version 450
layout(constant_id = 0) const bool SHOW_CASCADES = false;
layout(set = 1, binding = 0) uniform sampler2DArrayShadow cascades;
layout(set = 1, binding = 1) uniform Sun { mat4 toLight[3]; float split[3]; vec3 lamp; } sun;
layout(set = 1, binding = 2) uniform samplerCubeShadow lampShadow;
layout(location = 0) in Surface { vec3 world; vec3 normal; vec2 uv; vec3 toEye; } surface;
layout(location = 0) out vec4 color;

void main() {
    uint cascade = 0u;
    while (cascade < 2u && surface.uv.x > sun.split[cascade]) cascade++;
    vec4 place = sun.toLight[cascade] * vec4(surface.world, 1.0);
    float lit = texture(cascades, vec4(place.xy, float(cascade), place.z));
    vec3 fromLamp = surface.world - sun.lamp;
    color = vec4(lit, texture(lampShadow, vec4(fromLamp, 0.5 * length(fromLamp))), 0.0, 1.0);
    if (SHOW_CASCADES) {
        switch (cascade) {
        case 0u: color.b = 0.25; break;
        case 1u: color.b = 0.5; break;
        default: color.b = float(textureSize(cascades, 0).z);
        }
    }
}
