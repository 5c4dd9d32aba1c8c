// Bindings and noise for every shader. Light is summed in the squares of on-screen colours.

struct Globals {
    world_to_clip: mat4x4f,
    clip_to_ray: mat4x4f,
    world_to_shadow: mat4x4f,
    eye: vec4f,
    up: vec4f,
    sun: vec4f,
    light: vec4f,
    light_color: vec4f,
    ambient: vec4f,
    zenith: vec4f,
    horizon: vec4f,
    flashlight: vec4f,
    screen: vec4f,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var tiles: texture_2d_array<f32>;
@group(0) @binding(2) var tile_sampler: sampler;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

const TILE_SPAN = 240.0;

fn hash(point: vec3f) -> f32 {
    let a = fract(point * vec3f(0.1373, 0.2719, 0.1931) + 0.37);
    let b = a * (a.yzx + 23.7) + a.zxy * 11.3;
    return fract(b.x * b.y + b.y * b.z + b.z * b.x);
}

fn smooth_noise(point: vec2f) -> f32 {
    let cell = vec3f(floor(point), 0.0);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), fract(point));
    let low = mix(hash(cell), hash(cell + vec3f(1.0, 0.0, 0.0)), t.x);
    let high = mix(hash(cell + vec3f(0.0, 1.0, 0.0)), hash(cell + vec3f(1.0, 1.0, 0.0)), t.x);
    return mix(low, high, t.y);
}

// Rolls the brightest light off, where it would otherwise clip.
fn to_screen(light: vec3f) -> vec3f {
    let over = max(light - 0.7, vec3f(0.0));
    return sqrt(max(light - over + over / (1.0 + over / 0.3), vec3f(0.0)));
}
