struct Body {
  position: vec3f,
  mass: f32,
  velocity: vec3f,
  age: f32,
}

struct Before {
  data: array<Body>,
}

struct Step {
  delta: f32,
  softening: f32,
  tiles: u32,
}

struct After {
  data: array<Body>,
}

@group(0) @binding(0) var<storage> before: Before;
@group(0) @binding(2) var<uniform> step: Step;
var<workgroup> tile: array<vec4f, 8>;
@group(0) @binding(1) var<storage, read_write> after: After;

@compute @workgroup_size(8)
fn computeMain(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_index) local: u32,
) {
  let t1 = before.data[id.x].position;
  var t2 = vec3f(0.0);
  for (var t3 = 0u; t3 < step.tiles; t3++) {
    let t4 = before.data[8u * t3 + local].position;
    tile[local] = vec4f(t4, before.data[8u * t3 + local].mass);
    workgroupBarrier();
    let t5 = tile[0].xyz - t1;
    let t6 = t5 * tile[0].w * pow(inverseSqrt(dot(t5, t5) + step.softening), 3.0);
    let t7 = tile[1].xyz - t1;
    let t8 = t7 * tile[1].w * pow(inverseSqrt(dot(t7, t7) + step.softening), 3.0);
    let t9 = tile[2].xyz - t1;
    let t10 = t9 * tile[2].w * pow(inverseSqrt(dot(t9, t9) + step.softening), 3.0);
    let t11 = tile[3].xyz - t1;
    let t12 = t11 * tile[3].w * pow(inverseSqrt(dot(t11, t11) + step.softening), 3.0);
    let t13 = tile[4].xyz - t1;
    let t14 = t13 * tile[4].w * pow(inverseSqrt(dot(t13, t13) + step.softening), 3.0);
    let t15 = tile[5].xyz - t1;
    let t16 = t15 * tile[5].w * pow(inverseSqrt(dot(t15, t15) + step.softening), 3.0);
    let t17 = tile[6].xyz - t1;
    let t18 = t17 * tile[6].w * pow(inverseSqrt(dot(t17, t17) + step.softening), 3.0);
    let t19 = tile[7].xyz - t1;
    let t20 = t19 * tile[7].w * pow(inverseSqrt(dot(t19, t19) + step.softening), 3.0);
    t2 = t2 + t6 + t8 + t10 + t12 + t14 + t16 + t18 + t20;
    workgroupBarrier();
  }
  let t21 = fma(t2, vec3f(step.delta), before.data[id.x].velocity);
  after.data[id.x].position = t1 + t21 * step.delta;
  after.data[id.x].mass = before.data[id.x].mass;
  after.data[id.x].velocity = t21;
  after.data[id.x].age = before.data[id.x].age;
}
