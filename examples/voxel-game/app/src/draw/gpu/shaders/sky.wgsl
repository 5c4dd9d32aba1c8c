// The sky: its colours, the sun, the moon, stars and clouds.

fn water_color() -> vec3f {
    return vec3f(0.02, 0.16, 0.34) * (globals.ambient.rgb + globals.light_color.rgb * 0.5);
}

// The air alone, which is also what fog fades to.
fn air(ray: vec3f) -> vec3f {
    let height = max(dot(ray, globals.up.xyz), 0.0);
    let low = (1.0 - height) * (1.0 - height);
    let sunward = max(dot(ray, globals.sun.xyz), 0.0);
    let glow = vec3f(1.0, 0.34, 0.08) * globals.horizon.w * low * low * (0.1 + sunward * sunward * sunward);
    let color = mix(globals.zenith.rgb, globals.horizon.rgb, low * low) + glow;
    return mix(mix(color, vec3f(0.002, 0.003, 0.014), globals.up.w), water_color(), globals.screen.w);
}

// How far a ray is from the middle of a square that faces us from `toward`.
fn square_distance(ray: vec3f, toward: vec3f) -> f32 {
    let across = normalize(cross(toward, vec3f(0.0, 0.0, 1.0)));
    let offset = abs(vec2f(dot(ray, across), dot(ray, cross(toward, across))));
    return select(1.0, max(offset.x, offset.y), dot(ray, toward) > 0.0);
}

fn stars(ray: vec3f) -> f32 {
    // They wheel with the sun.
    let turn = normalize(globals.sun.xy);
    let point = vec3f(dot(ray.xy, turn), dot(ray.xy, vec2f(-turn.y, turn.x)), ray.z) * 110.0;
    let chance = hash(floor(point));
    let twinkle = 0.8 + 0.2 * sin(globals.eye.w * 3.0 + chance * 9000.0);
    return max(chance - 0.975, 0.0) * 50.0 * twinkle * (1.0 - smoothstep(0.05, 0.32, length(fract(point) - 0.5)));
}

fn cloud_cover(ray: vec3f) -> f32 {
    let point = (ray.xz / max(ray.y, 0.02) * 110.0 + globals.eye.xz + vec2f(globals.eye.w * 1.2, 0.0)) / 9.0;
    let puff = floor(point);
    let density = smooth_noise(puff * 0.14) * 0.65 + smooth_noise(puff * 0.41) * 0.35;
    let cover = step(0.58, density) * 0.5 + step(0.64, density) * 0.35;
    return cover * smoothstep(0.04, 0.3, ray.y) * step(globals.up.w, 0.5);
}

fn sky(ray: vec3f) -> vec3f {
    let above = max(smoothstep(-0.02, 0.06, dot(ray, globals.up.xyz)), globals.up.w);
    let sunward = max(dot(ray, globals.sun.xyz), 0.0);
    var bodies = vec3f(1.0, 0.75, 0.4) * pow(sunward, 160.0) * 0.5;
    bodies += vec3f(3.0, 2.5, 1.4) * (1.0 - smoothstep(0.05, 0.053, square_distance(ray, globals.sun.xyz)));
    let moon = 1.0 - smoothstep(0.036, 0.038, square_distance(ray, -globals.sun.xyz));
    bodies += vec3f(0.6, 0.66, 0.8) * moon * step(globals.up.w, 0.5);
    if globals.sun.w > 0.0 {
        bodies += stars(ray) * globals.sun.w;
    }
    let cloud = globals.ambient.rgb * 0.9 + globals.light_color.rgb * 0.7 + vec3f(0.4, 0.12, 0.06) * globals.horizon.w;
    return mix(air(ray) + bodies * above, cloud, cloud_cover(ray));
}

struct SkyPixel {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> SkyPixel {
    let clip = vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 1.0, 1.0);
    return SkyPixel(clip, (globals.clip_to_ray * clip).xyz);
}

@fragment
fn sky_fragment(pixel: SkyPixel) -> @location(0) vec4f {
    return vec4f(to_screen(mix(sky(normalize(pixel.ray)), water_color(), globals.screen.w)), 1.0);
}
