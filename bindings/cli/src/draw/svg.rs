//! The sheet that a picture is drawn on: a title, the drawing and a legend, in pixels.

use std::fmt::{self, Display, Write};

use jostle::glam::Vec2;

use super::paint::{Colour, INK, PAPER};

const MARGIN: f32 = 28.0;
const TITLE: f32 = 34.0;
const LEGEND_ROW: f32 = 22.0;
/// The width of an average letter at the legend's size. SVG cannot measure text.
const LETTER: f32 = 7.0;

/// A user's words, escaped so that they stay text.
pub struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            // XML has no way to write these.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(c),
        })
    }
}

/// A length in pixels.
pub struct Px(pub f32);

impl Display for Px {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", (self.0 * 100.0).round() / 100.0 + 0.0)
    }
}

/// The `d` of a path.
#[derive(Default)]
pub struct Path(pub String);

impl Path {
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>) -> &mut Self {
        for (index, point) in points.into_iter().enumerate() {
            let _ = write!(self.0, "{}{} {}", if index == 0 { 'M' } else { ' ' }, Px(point.x), Px(point.y));
        }
        self
    }

    pub fn polygon(&mut self, points: impl IntoIterator<Item = Vec2>) -> &mut Self {
        self.line(points).0.push('Z');
        self
    }
}

pub struct Sheet {
    width: f32,
    drawing_height: f32,
    low: Vec2,
    scale: f32,
    indent: f32,
    drawing: String,
    legend: Vec<(Colour, String)>,
    labelled: Vec<[Vec2; 2]>,
}

impl Sheet {
    /// A sheet that fits some points, which have y down.
    pub fn fitting(points: impl IntoIterator<Item = Vec2>, width: f32) -> Self {
        let bounds = points.into_iter().map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = bounds.unwrap_or((Vec2::ZERO, Vec2::new(4.0, 1.0)));
        let (size, room) = ((high - low).max(Vec2::splat(1e-9)), width - 2.0 * MARGIN);
        let scale = (room / size.x).min(0.8 * room / size.y);
        Self {
            width,
            drawing_height: size.y * scale,
            low,
            scale,
            indent: (width - size.x * scale) / 2.0,
            drawing: String::new(),
            legend: Vec::new(),
            labelled: Vec::new(),
        }
    }

    /// Pixels for each unit.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    pub fn pixel(&self, point: Vec2) -> Vec2 {
        (point - self.low) * self.scale + Vec2::new(self.indent, TITLE + MARGIN)
    }

    pub fn add(&mut self, element: fmt::Arguments) {
        let _ = writeln!(self.drawing, "{element}");
    }

    pub fn path(&mut self, path: &Path, style: impl Display) {
        if !path.0.is_empty() {
            self.add(format_args!(r#"<path d="{}" {style}/>"#, path.0));
        }
    }

    /// Writes above a pixel, or a little higher if another label is there, or else not at all.
    pub fn label(&mut self, above: Vec2, text: &str) {
        let text = shortened(text);
        let half = Vec2::new(text.chars().count() as f32 * LETTER * 0.47, 6.5);
        let x = above.x.min(self.width - half.x - 4.0).max(half.x + 4.0);
        let taken = |centre: &Vec2| {
            self.labelled.iter().any(|&[other, its_half]| (*centre - other).abs().cmplt(half + its_half).all())
        };
        let Some(centre) = [9.0, 22.5].map(|lift| Vec2::new(x, above.y - lift)).into_iter().find(|at| !taken(at))
        else {
            return;
        };
        self.labelled.push([centre, half]);
        let (x, y, text) = (Px(centre.x), Px(centre.y + 4.0), Text(&text));
        self.add(format_args!(r#"<text class="label" x="{x}" y="{y}">{text}</text>"#));
    }

    pub fn explain(&mut self, colour: Colour, meaning: &str) {
        if !self.legend.iter().any(|entry| entry.0 == colour && entry.1 == meaning) {
            self.legend.push((colour, meaning.to_owned()));
        }
    }

    pub fn finish(self, title: &str, note: &str) -> String {
        let mut legend = String::new();
        let mut at = Vec2::new(MARGIN, TITLE + self.drawing_height + 2.0 * MARGIN);
        for (colour, meaning) in &self.legend {
            let meaning = shortened(meaning);
            let length = 34.0 + meaning.chars().count() as f32 * LETTER;
            if at.x > MARGIN && at.x + length > self.width {
                at = Vec2::new(MARGIN, at.y + LEGEND_ROW);
            }
            let (x, y) = (Px(at.x), Px(at.y - 10.5));
            let _ = write!(legend, r#"<rect x="{x}" y="{y}" width="12" height="12" rx="3" fill="{colour}"/>"#);
            let _ = writeln!(legend, r#"<text x="{}" y="{}">{}</text>"#, Px(at.x + 17.0), Px(at.y), Text(&meaning));
            at.x += length;
        }
        let (width, height, title, note) = (self.width, (at.y + 18.0).ceil(), Text(title), Text(note));
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" stroke-linejoin="round" stroke-linecap="round">
<title>{title}</title>
<style>text{{fill:{INK}}}.label{{font-size:11px;text-anchor:middle;paint-order:stroke;stroke:{PAPER};stroke-width:3px}}</style>
<rect width="100%" height="100%" fill="{PAPER}"/>
<text x="{MARGIN}" y="30"><tspan font-size="15" font-weight="bold">{title}</tspan><tspan dx="12" opacity=".7">{note}</tspan></text>
{}{legend}</svg>
"#,
            self.drawing
        )
    }
}

fn shortened(text: &str) -> String {
    text.char_indices().nth(40).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
