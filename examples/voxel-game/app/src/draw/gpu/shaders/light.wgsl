// Sunlight with shadows, sky light, lamps, the flashlight, and fog.

fn unshadowed(position: vec3f, normal: vec3f) -> f32 {
    // Looking up a point just off the surface keeps a face from shadowing itself.
    let point = (globals.world_to_shadow * vec4f(position + normal * 0.09, 1.0)).xyz;
    let uv = point.xy * vec2f(0.5, -0.5) + 0.5;
    let spread = 0.5 / f32(textureDimensions(shadow_map).x);
    let depth = point.z - 0.0002;
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(spread, spread), depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(-spread, spread), depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(spread, -spread), depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - vec2f(spread, spread), depth);
    return mix(lit * 0.25, 1.0, smoothstep(0.85, 1.0, max(abs(point.x), abs(point.y))));
}

fn flashlight(position: vec3f, normal: vec3f) -> f32 {
    let offset = position - globals.eye.xyz;
    let reach = max(length(offset), 0.01);
    let cone = smoothstep(0.86, 0.95, dot(offset, globals.flashlight.xyz) / reach);
    let facing = 0.4 + 0.6 * max(-dot(offset, normal) / reach, 0.0);
    return globals.flashlight.w * cone * facing / (1.0 + reach * reach * 0.006);
}

// `levels` holds the sky's light and the lamps', from 0 to 1.
fn light_at(position: vec3f, normal: vec3f, levels: vec2f) -> vec3f {
    var direct = max(dot(normal, globals.light.xyz), 0.0);
    if direct > 0.0 {
        direct *= unshadowed(position, normal);
    }
    let side = 0.8 + 0.2 * dot(normal, globals.up.xyz) + 0.07 * (abs(normal.z) - abs(normal.x));
    let daylight = globals.ambient.rgb * side * (0.06 + 0.94 * levels.x * levels.x)
        + globals.light_color.rgb * direct * smoothstep(0.2, 0.8, levels.x);
    // A lamp hardly shows in full daylight.
    let lamp = levels.y * levels.y * (0.5 + levels.y * 1.3) * (1.0 - min(daylight.g, 0.85));
    return daylight + vec3f(1.0, 0.62, 0.3) * lamp * side + vec3f(1.0, 0.95, 0.8) * flashlight(position, normal) + 0.006;
}

fn fog_at(position: vec3f) -> f32 {
    let metres = distance(position, globals.eye.xyz);
    // Height counts for less, or the ground would vanish under a player who flies up.
    let far = length((position - globals.eye.xyz) * vec3f(1.0, 0.4, 1.0)) / globals.screen.z;
    let murk = (1.0 - exp(-0.15 - metres * 0.06)) * globals.screen.w;
    return min(smoothstep(0.65, 1.0, far) + far * far * 0.15 + murk, 1.0);
}

fn through_fog(color: vec3f, position: vec3f) -> vec3f {
    return to_screen(mix(color, air(normalize(position - globals.eye.xyz)), fog_at(position)));
}
