// The boxes that mobs, swords and the player are made of.

struct BoxVertex {
    @location(0) corner: vec3f,
    @location(1) normal: vec3f,
    @location(2) row_x: vec4f,
    @location(3) row_y: vec4f,
    @location(4) row_z: vec4f,
    @location(5) color: vec4f,
    // sky, lamps, glow, dissolved
    @location(6) light: vec4f,
}

struct BoxPixel {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // The place on the box, counted in specks.
    @location(2) speck: vec3f,
    @location(3) color: vec4f,
    @location(4) light: vec4f,
}

fn placement(vertex: BoxVertex) -> mat4x3f {
    return transpose(mat3x4f(vertex.row_x, vertex.row_y, vertex.row_z));
}

@vertex
fn box_vertex(vertex: BoxVertex) -> BoxPixel {
    let place = placement(vertex);
    let at = place * vec4f(vertex.corner, 1.0);
    let size = vec3f(length(place[0]), length(place[1]), length(place[2]));
    let specks = clamp(round(size * 14.0), vec3f(1.0), vec3f(12.0));
    let speck = (vertex.corner + 0.5 - vertex.normal * 0.01) * specks;
    let normal = normalize(place * vec4f(vertex.normal, 0.0));
    return BoxPixel(globals.world_to_clip * vec4f(at, 1.0), at, normal, speck, vertex.color, vertex.light);
}

@fragment
fn box_fragment(pixel: BoxPixel) -> @location(0) vec4f {
    let grain = hash(floor(pixel.speck));
    if grain < pixel.light.w {
        discard;
    }
    let color = pixel.color.rgb * (0.93 + grain * 0.12);
    let light = mix(light_at(pixel.position, pixel.normal, pixel.light.xy), vec3f(1.5), pixel.light.z);
    let ember = vec3f(1.5, 0.8, 0.25) * step(grain, pixel.light.w * 1.3 - 0.001);
    return vec4f(through_fog(color * color * light + ember, pixel.position), 1.0) * pixel.color.a;
}

@vertex
fn box_shadow_vertex(vertex: BoxVertex) -> @builtin(position) vec4f {
    return globals.world_to_shadow * vec4f(placement(vertex) * vec4f(vertex.corner, 1.0), 1.0);
}
