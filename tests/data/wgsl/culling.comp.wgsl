struct Frustum {
  planes: array<vec4f, 6>,
}

struct Bounds {
  spheres: array<vec4f>,
}

struct Totals {
  visible: atomic<u32>,
  byLevel: array<atomic<u32>, 4>,
  cutoff: f32,
}

struct Command {
  indexCount: u32,
  instanceCount: u32,
  firstIndex: u32,
  vertexOffset: i32,
  firstInstance: u32,
}

struct Commands {
  commands: array<Command>,
}

@group(0) @binding(2) var<uniform> frustum: Frustum;
@group(0) @binding(0) var<storage> bounds: Bounds;
@group(0) @binding(3) var<storage, read_write> totals: Totals;
@group(0) @binding(1) var<storage, read_write> commands: Commands;

fn inside(sphere: vec4f) -> bool {
  for (var i = 0; i < 6; i++) {
    let t1 = dot(vec4f(sphere.xyz, 1.0), frustum.planes[i] - 0.4) + 0.3 * sphere.w;
    if t1 < 0.0 {
      return false;
    }
  }
  return true;
}

@compute @workgroup_size(16u)
fn main(@builtin(global_invocation_id) gl_GlobalInvocationID: vec3u) {
  let id = gl_GlobalInvocationID.x;
  var t1 = id < arrayLength(&bounds.spheres);
  if t1 {
    t1 = inside(bounds.spheres[id]);
  }
  if t1 && bounds.spheres[id].w > totals.cutoff {
    let level = min(u32(3.0 * length(bounds.spheres[id].xyz)), 3u);
    commands.commands[id].indexCount = 960u >> level;
    commands.commands[id].instanceCount = 1u;
    commands.commands[id].firstIndex = level * 1000u;
    commands.commands[id].vertexOffset = -i32(id);
    commands.commands[id].firstInstance = id;
    atomicAdd(&totals.visible, 1u);
    atomicAdd(&totals.byLevel[level], 1u);
  } else {
    commands.commands[id].instanceCount = 0u;
  }
}
