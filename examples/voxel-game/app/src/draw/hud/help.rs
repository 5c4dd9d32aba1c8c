//! The list of keys.

use jostle::glam::vec2;

use super::canvas::{Canvas, LINE};
use super::{GOLD, WHITE};

const COLUMNS: [[(&str, &str); 12]; 2] = [
    [
        ("WASD", "walk; W twice runs"),
        ("Space", "jump; twice flies"),
        ("Shift", "sneak, dive, sink"),
        ("1-9, wheel", "choose an item"),
        ("", ""),
        ("Left", "swing; twice a combo"),
        ("Hold right", "aim a ground slam"),
        ("", ""),
        ("", "With a block in hand:"),
        ("Left", "dig"),
        ("Right", "place, open a door"),
        ("B", "place off the grid"),
    ],
    [
        ("C then V", "a night of monsters"),
        ("E", "flashlight"),
        ("R", "end the night"),
        ("N then L", "small dragon"),
        ("N then M", "large dragon"),
        ("O", "planet, flat ground"),
        ("G, H", "gravity: centre, down"),
        ("T", "stand on this face"),
        ("F1, F2", "first, third person"),
        ("F3", "show colliders"),
        ("F5, F9", "save, load"),
        ("Tab, Esc", "help, pause"),
    ],
];

pub fn draw(footer: &str, canvas: &mut Canvas) {
    let size = vec2(420.0, LINE * 12.0 + 58.0);
    let corner = ((canvas.size - size) / 2.0 - vec2(0.0, 12.0)).floor();
    canvas.panel(corner, size);
    canvas.border(corner, size, [255, 255, 255, 60]);
    canvas.centered(corner.y + 9.0, "JOSTLE", WHITE, 2.0);
    for (column, (left, key_width)) in COLUMNS.iter().zip([(12.0, 68.0), (224.0, 58.0)]) {
        for (row, (key, action)) in column.iter().enumerate() {
            let at = corner + vec2(left, 33.0 + row as f32 * LINE);
            canvas.text(at, key, GOLD);
            canvas.text(at + vec2(if key.is_empty() { 0.0 } else { key_width }, 0.0), action, WHITE);
        }
    }
    canvas.centered(corner.y + size.y - 16.0, footer, GOLD, 1.0);
}
