struct Body {
  position: vec3f,
  mass: f32,
  velocity: vec3f,
  age: f32,
}

struct before_1 {
  data: array<Body>,
}

struct Step {
  delta: f32,
  softening: f32,
  tiles: u32,
}

struct after_1 {
  data: array<Body>,
}

@group(0) @binding(0) var<storage> before: before_1;
@group(0) @binding(2) var<uniform> step: Step;
var<workgroup> tile: array<vec4f, 8>;
@group(0) @binding(1) var<storage, read_write> after: after_1;

@compute @workgroup_size(8)
fn computeMain(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_index) local: u32,
) {
  var t1: vec3f;
  let t2 = before.data[id.x].position;
  var t3 = vec3f(0.0);
  var t4 = 0u;
  loop {
    t1 = t3;
    if t4 >= step.tiles {
      break;
    }
    let t5 = before.data[8u * t4 + local].position;
    tile[local] = vec4f(t5, before.data[8u * t4 + local].mass);
    workgroupBarrier();
    let t6 = tile[0].xyz - t2;
    let t7 = t6 * tile[0].w * pow(inverseSqrt(dot(t6, t6) + step.softening), 3.0);
    let t8 = tile[1].xyz - t2;
    let t9 = t8 * tile[1].w * pow(inverseSqrt(dot(t8, t8) + step.softening), 3.0);
    let t10 = tile[2].xyz - t2;
    let t11 = t10 * tile[2].w * pow(inverseSqrt(dot(t10, t10) + step.softening), 3.0);
    let t12 = tile[3].xyz - t2;
    let t13 = t12 * tile[3].w * pow(inverseSqrt(dot(t12, t12) + step.softening), 3.0);
    let t14 = tile[4].xyz - t2;
    let t15 = t14 * tile[4].w * pow(inverseSqrt(dot(t14, t14) + step.softening), 3.0);
    let t16 = tile[5].xyz - t2;
    let t17 = t16 * tile[5].w * pow(inverseSqrt(dot(t16, t16) + step.softening), 3.0);
    let t18 = tile[6].xyz - t2;
    let t19 = t18 * tile[6].w * pow(inverseSqrt(dot(t18, t18) + step.softening), 3.0);
    let t20 = tile[7].xyz - t2;
    let t21 = t20 * tile[7].w * pow(inverseSqrt(dot(t20, t20) + step.softening), 3.0);
    let t22 = t3 + t7 + t9 + t11 + t13 + t15 + t17 + t19 + t21;
    workgroupBarrier();
    continuing {
      t3 = t22;
      t4++;
    }
  }
  let t23 = fma(t1, vec3f(step.delta), before.data[id.x].velocity);
  after.data[id.x].position = t2 + t23 * step.delta;
  after.data[id.x].mass = before.data[id.x].mass;
  after.data[id.x].velocity = t23;
  after.data[id.x].age = before.data[id.x].age;
}
