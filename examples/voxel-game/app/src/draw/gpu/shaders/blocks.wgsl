// Blocks: solid ones, and water and glass.

const SWAYING = 1u;
const LUMINOUS = 2u;
const WATER = 3u;
const WATER_TOP = 4u;

struct BlockVertex {
    @location(0) position: vec3f,
    // u, v, layer, material
    @location(1) tile: vec4u,
    // w: the depth of the water
    @location(2) normal: vec4f,
    // sky, lamps, openness, alpha
    @location(3) light: vec4f,
}

struct BlockPixel {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat, either) layer_and_material: vec2u,
    @location(3) normal: vec4f,
    @location(4) light: vec4f,
}

fn block_pixel(vertex: BlockVertex, world_to_clip: mat4x4f) -> BlockPixel {
    var at = vertex.position;
    let time = globals.eye.w;
    if vertex.tile.w == SWAYING {
        at += vec3f(sin(time * 1.7 + at.z * 0.8), 0.0, sin(time * 1.3 + at.x * 0.7)) * 0.04;
    } else if vertex.tile.w == WATER_TOP {
        at.y += (sin(time * 1.6 + at.x * 0.9) + sin(time * 1.2 + at.z * 1.1) - 2.0) * 0.02;
    }
    let uv = vec2f(vertex.tile.xy) / TILE_SPAN;
    return BlockPixel(world_to_clip * vec4f(at, 1.0), at, uv, vertex.tile.zw, vertex.normal, vertex.light);
}

fn texel_of(pixel: BlockPixel) -> vec4f {
    return textureSample(tiles, tile_sampler, pixel.uv, pixel.layer_and_material.x);
}

fn lit_block(pixel: BlockPixel, color: vec3f) -> vec3f {
    let light = light_at(pixel.position, normalize(pixel.normal.xyz), pixel.light.xy) * pixel.light.z;
    return color * color * select(light, vec3f(1.4), pixel.layer_and_material.y == LUMINOUS);
}

@vertex
fn block_vertex(vertex: BlockVertex) -> BlockPixel {
    return block_pixel(vertex, globals.world_to_clip);
}

@fragment
fn block_fragment(pixel: BlockPixel) -> @location(0) vec4f {
    let texel = texel_of(pixel);
    if texel.a < 0.4 {
        discard;
    }
    return vec4f(through_fog(lit_block(pixel, texel.rgb), pixel.position), 1.0);
}

@vertex
fn block_shadow_vertex(vertex: BlockVertex) -> BlockPixel {
    return block_pixel(vertex, globals.world_to_shadow);
}

@fragment
fn block_shadow_fragment(pixel: BlockPixel) {
    if textureSampleLevel(tiles, tile_sampler, pixel.uv, pixel.layer_and_material.x, 0.0).a < 0.4 {
        discard;
    }
}

fn ripples(at: vec2f) -> vec3f {
    let time = globals.eye.w;
    var slope = vec2f(0.8, 0.6) * cos(dot(at, vec2f(1.3, 0.9)) + time * 1.5);
    slope += vec2f(-0.5, 0.8) * cos(dot(at, vec2f(-1.4, 2.3)) + time * 1.9);
    slope += vec2f(0.7, -0.2) * cos(dot(at, vec2f(4.7, -1.3)) + time * 2.7 + slope.y);
    slope += vec2f(0.1, 0.5) * cos(dot(at, vec2f(1.1, 6.9)) - time * 3.1 + slope.x);
    return vec3f(slope.x, 0.0, slope.y) * 0.035;
}

fn water(pixel: BlockPixel) -> vec4f {
    let ray = normalize(pixel.position - globals.eye.xyz);
    let normal = normalize(pixel.normal.xyz + ripples(pixel.position.xz + pixel.position.y * 2.0));
    let fresnel = (0.04 + 0.96 * pow(max(1.0 - abs(dot(ray, normal)), 0.0), 4.0)) * pixel.light.x;
    let tint = mix(vec3f(0.06, 0.34, 0.66), vec3f(0.008, 0.1, 0.32), pixel.normal.w);
    let body = tint * light_at(pixel.position, normal, pixel.light.xy);
    let bounced = reflect(ray, normal);
    let glint = pow(max(dot(bounced, globals.light.xyz), 0.0), 220.0) * unshadowed(pixel.position, normal);
    let color = mix(body, sky(bounced), fresnel * 0.85) + globals.light_color.rgb * glint * 3.0 * pixel.light.x;
    return vec4f(color, min(mix(0.55, 0.88, pixel.normal.w) + fresnel * 0.6 + glint, 1.0));
}

@fragment
fn clear_block_fragment(pixel: BlockPixel) -> @location(0) vec4f {
    let texel = texel_of(pixel);
    let material = pixel.layer_and_material.y;
    var color: vec4f;
    if material == WATER || material == WATER_TOP {
        color = water(pixel);
    } else {
        color = vec4f(lit_block(pixel, texel.rgb), texel.a);
    }
    let alpha = color.a * pixel.light.w;
    return vec4f(through_fog(color.rgb, pixel.position) * alpha, alpha);
}
