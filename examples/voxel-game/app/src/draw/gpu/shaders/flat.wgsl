// Unlit quads and lines: effects in the world, and the HUD.

struct FlatVertex {
    @location(0) position: vec3f,
    // u, v, layer, additive
    @location(1) tile: vec4u,
    @location(2) color: vec4f,
}

struct FlatPixel {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) layer_and_additive: vec2u,
    @location(2) color: vec4f,
}

@vertex
fn effect_vertex(vertex: FlatVertex) -> FlatPixel {
    let color = vec4f(vertex.color.rgb, vertex.color.a * (1.0 - fog_at(vertex.position)));
    let clip = globals.world_to_clip * vec4f(vertex.position, 1.0);
    // Drawn a hair nearer, so that a line along a face is not lost in it.
    return FlatPixel(clip - vec4f(0.0, 0.0, 0.0002, 0.0), vec2f(vertex.tile.xy) / TILE_SPAN, vertex.tile.zw, color);
}

@vertex
fn hud_vertex(vertex: FlatVertex) -> FlatPixel {
    let clip = vertex.position.xy / globals.screen.xy * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    return FlatPixel(vec4f(clip, 0.0, 1.0), vec2f(vertex.tile.xy) / TILE_SPAN, vertex.tile.zw, vertex.color);
}

@fragment
fn flat_fragment(pixel: FlatPixel) -> @location(0) vec4f {
    let color = textureSample(tiles, tile_sampler, pixel.uv, pixel.layer_and_additive.x) * pixel.color;
    return vec4f(color.rgb, 1.0 - f32(pixel.layer_and_additive.y) / 255.0) * color.a;
}
