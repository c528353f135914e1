// Three things at once that WGSL lacks.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_buffer_reference : require
#extension GL_ARB_sparse_texture2 : require
layout(buffer_reference) readonly buffer Light { vec4 direction; };
layout(push_constant) uniform Frame { Light light; };
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) uniform sampler2D virtualTexture;
layout(location = 0) in vec3 world;
layout(location = 0) out vec4 color;

void main() {
    if (!sparseTexelsResidentARB(sparseTextureARB(virtualTexture, world.xy, color)))
        color = vec4(1.0);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsTerminateOnFirstHitEXT, 0xFF, world, 0.01,
        light.direction.xyz, 100.0);
    rayQueryProceedEXT(query);
    if (rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT)
        color *= 0.1;
}
