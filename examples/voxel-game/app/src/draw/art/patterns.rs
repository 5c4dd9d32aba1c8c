//! The picture for each block texture, as a function from a pixel to its colour.

use crate::draw::frame::{Color, faded, rgb, shaded};

pub type Pattern = fn(i32, i32) -> Color;

const HOLE: Color = [0; 4];

/// The same number from 0 to 1 for the same pixel and `salt`, repeating with the tile.
fn chance(x: i32, y: i32, salt: u64) -> f32 {
    fastrand::Rng::with_seed((((x & 15) * 16 + (y & 15)) as u64 + salt * 256).wrapping_mul(0x9e37_79b9_7f4a_7c15)).f32()
}

/// A colour roughened by specks and larger blotches.
fn grainy(hex: u32, x: i32, y: i32, roughness: f32) -> Color {
    let blotch = chance((x + y / 2) % 16 / 2, y / 2, hex.into());
    shaded(rgb(hex), 1.0 + roughness * (chance(x, y, 1) + blotch - 1.0))
}

fn on_rim(x: i32, y: i32) -> bool {
    x % 15 == 0 || y % 15 == 0
}

/// Pixels from the tile's middle, along one axis.
fn off_middle(along: i32) -> i32 {
    (2 * along - 15).abs() / 2
}

pub fn missing(x: i32, y: i32) -> Color {
    rgb(if (x < 8) == (y < 8) { 0xff00ff } else { 0x101010 })
}

pub fn stone(x: i32, y: i32) -> Color {
    let streak = chance((x + y * 5) % 16 / 4, y, 2);
    grainy(
        if streak < 0.16 {
            0x787a80
        } else if streak > 0.88 {
            0x9c9ea2
        } else {
            0x8b8d92
        },
        x,
        y,
        0.06,
    )
}

pub fn dirt(x: i32, y: i32) -> Color {
    grainy(if chance(x, y, 3) < 0.04 { 0x938878 } else { 0x876142 }, x, y, 0.16)
}

pub fn grass(x: i32, y: i32) -> Color {
    grainy(if chance(x, y, 4) < 0.1 { 0x7cb852 } else { 0x68a646 }, x, y, 0.09)
}

pub fn grass_side(x: i32, y: i32) -> Color {
    match y - 3 - (chance(x, 0, 5) * 3.0) as i32 {
        ..0 => grass(x, y),
        0 => shaded(dirt(x, y), 0.75),
        _ => dirt(x, y),
    }
}

pub fn sand(x: i32, y: i32) -> Color {
    grainy(0xdfcc94, x, y, 0.05)
}

pub fn bark(x: i32, y: i32) -> Color {
    let groove = chance(x, (y + x * 7) % 16 / 5, 6) < 0.3;
    grainy(if groove { 0x554026 } else { 0x715634 }, x, y, 0.08)
}

pub fn rings(x: i32, y: i32) -> Color {
    match off_middle(x).max(off_middle(y)) {
        7 => bark(x, y),
        ring => grainy(if ring % 2 == 0 { 0xb8955c } else { 0x9f7c48 }, x, y, 0.04),
    }
}

pub fn planks(x: i32, y: i32) -> Color {
    let seam = y % 4 == 3 || x == (y / 4 * 9 + 3) % 16;
    shaded(rgb(if seam { 0x85643a } else { 0xb88f56 }), 0.93 + 0.14 * chance((x + y * 3) % 16 / 4, y, 7))
}

pub fn leaves(x: i32, y: i32) -> Color {
    let leaf = grainy(0x468a36, x, y, 0.28);
    if chance(x, y, 8) < 0.17 { faded(leaf, 0.0) } else { leaf }
}

pub fn glass(x: i32, y: i32) -> Color {
    let gleam = (x + y == 7 && (2..6).contains(&x)) || (x + y == 23 && (10..14).contains(&x));
    faded(
        rgb(0xd8f0f6),
        if on_rim(x, y) {
            0.9
        } else if gleam {
            0.6
        } else {
            0.12
        },
    )
}

pub fn ice(x: i32, y: i32) -> Color {
    let crack = (x + y) % 8 == 3 && chance(x / 3, y / 3, 9) < 0.6;
    grainy(if crack { 0xdcf0ff } else { 0x9cc6f2 }, x, y, 0.03)
}

pub fn water(x: i32, y: i32) -> Color {
    faded(grainy(0x3a86d4, x / 4, y, 0.12), 0.8)
}

pub fn lamp(x: i32, y: i32) -> Color {
    let lead = on_rim(x, y) || off_middle(x) + off_middle(y) == 6;
    grainy(if lead { 0x9a6428 } else { 0xffd878 }, x, y, 0.1)
}

pub fn torch(x: i32, y: i32) -> Color {
    match y {
        _ if off_middle(x) > 0 => HOLE,
        ..6 => HOLE,
        6 => rgb(0xfff2a8),
        7 | 8 => rgb(0xffa22e),
        _ => grainy(0x7a5a32, x, y, 0.12),
    }
}

pub fn flower(x: i32, y: i32) -> Color {
    match ((x - 7).abs(), (y - 5).abs()) {
        (0, 0) => rgb(0xffdc4a),
        (across, down) if across * across + down * down < 7 => grainy(0xe23c46, x, y, 0.14),
        (across, _) if y > 7 && (across == 0 || (across < 4 && y == 14 - across)) => rgb(0x3f8a32),
        _ => HOLE,
    }
}

pub fn tuft(x: i32, y: i32) -> Color {
    let top = 5 + off_middle(x) + (chance(x, 0, 10) * 5.0) as i32;
    if y >= top && (x % 2 == 0 || y > 13) {
        shaded(grass(x, 0), 1.25 - y as f32 * 0.025)
    } else {
        faded(grass(x, y), 0.0)
    }
}

pub fn crop(x: i32, y: i32) -> Color {
    let top = 1 + (chance(x / 4, 0, 11) * 4.0) as i32;
    match (x % 4, y - top) {
        (1, 0..6) => grainy(0xe6c454, x, y, 0.1),
        (0 | 2, 1 | 3 | 5) => grainy(0xcfa63c, x, y, 0.1),
        (1, 6..) => grainy(0xa2ac44, x, y, 0.1),
        _ => HOLE,
    }
}

pub fn stem(x: i32, y: i32) -> Color {
    let from_vine = (x - 8 - ((y as f32 * 0.7).sin() * 1.6) as i32).abs();
    if y > 3 && (from_vine == 0 || (y % 4 == 1 && from_vine < 4)) { grainy(0x74b034, x, y, 0.15) } else { HOLE }
}

pub fn cactus_side(x: i32, y: i32) -> Color {
    let spine = x % 4 == 2 && (y + x / 2) % 4 == 0;
    grainy(
        if spine {
            0xe8e4b4
        } else if x % 4 == 0 {
            0x33742e
        } else {
            0x4a9640
        },
        x,
        y,
        0.05,
    )
}

pub fn cactus_top(x: i32, y: i32) -> Color {
    grainy(if off_middle(x) == off_middle(y) { 0x7cb85c } else { 0x4f9c44 }, x, y, 0.06)
}

pub fn door(x: i32, y: i32) -> Color {
    let in_panel = |along| (1..5).contains(&off_middle(along));
    match (x, y) {
        (13, 7 | 8) => rgb(0xe8cc5c),
        _ if on_rim(x, y) => grainy(0x6c4c2a, x, y, 0.05),
        _ if in_panel(x) && in_panel(y) => grainy(0x86602f, x, y, 0.07),
        _ => grainy(0xa47a42, x, y, 0.05),
    }
}

pub fn bed_top(x: i32, y: i32) -> Color {
    grainy(
        if y < 5 {
            0xf0ece4
        } else if y == 6 {
            0xe0605a
        } else {
            0xbc3232
        },
        x,
        y,
        0.04,
    )
}

pub fn bed_side(x: i32, y: i32) -> Color {
    match y {
        ..10 => bed_top(x, 9),
        10 => bed_top(x, 0),
        _ => planks(x, y),
    }
}

/// White, fading to nothing at the edge.
pub fn halo(x: i32, y: i32) -> Color {
    let from_middle = (x as f32 - 7.5).hypot(y as f32 - 7.5) / 8.0;
    faded([255; 4], (1.0 - from_middle).max(0.0).powi(2) * 1.2)
}

pub fn bedrock(x: i32, y: i32) -> Color {
    grainy(0x45454c, x, y, 0.5)
}
