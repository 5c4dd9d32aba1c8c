//! The results as a bar chart.

use super::{Report, number};
use crate::Group;

const WIDTH: f64 = 820.0;
const BARS_LEFT: f64 = 150.0;
const BARS_WIDTH: f64 = 380.0;
const TOP: f64 = 62.0;
const ROW: f64 = 24.0;

impl Report<'_> {
    /// An SVG with a bar for each workload that a peer played: how many times faster Jostle was.
    pub fn chart(&self) -> String {
        let shown =
            self.outcomes.iter().filter(|outcome| outcome.is_usual() && outcome.workload.group != Group::Threads);
        let bars: Vec<_> = shown.filter_map(|outcome| Some((outcome, outcome.rival()?))).collect();
        let longest = bars.iter().map(|(outcome, rival)| outcome.ratio(rival)).fold(2.0, f64::max);
        let x = |ratio: f64| BARS_LEFT + BARS_WIDTH * ratio / longest;
        let bottom = TOP + ROW * bars.len() as f64;
        let (height, level) = (bottom + 30.0, x(1.0));
        let mut lines = vec![
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" font-family="sans-serif" font-size="13">"#),
            format!(r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#),
            r#"<text x="16" y="26" font-size="16" font-weight="bold">How many times faster Jostle is</text>"#.into(),
            r#"<text x="16" y="45" fill="dimgray">The peer's median frame time over Jostle's, on one thread. The peers also compute dynamics.</text>"#.into(),
        ];
        for (index, (outcome, rival)) in bars.iter().enumerate() {
            let (top, ratio) = (TOP + ROW * index as f64, outcome.ratio(rival));
            let (baseline, end, title) = (top + 14.0, x(ratio), &outcome.workload.title);
            let colour = match outcome.workload.group {
                _ if ratio < 1.0 => "indianred",
                Group::Games | Group::Main => "steelblue",
                _ => "lightsteelblue",
            };
            let [ours, theirs] = [outcome.jostle, rival].map(|row| number(row.get("median_ms")));
            let (width, label_x, peer) = (end - BARS_LEFT, end.max(level) + 6.0, &rival.peer);
            lines.extend([
                format!(r#"<text x="{}" y="{baseline}" text-anchor="end">{title}</text>"#, BARS_LEFT - 8.0),
                format!(r#"<rect x="{BARS_LEFT}" y="{top}" width="{width:.1}" height="18" fill="{colour}"/>"#),
                format!(r#"<text x="{label_x:.1}" y="{baseline}" font-weight="bold">{ratio:.1}x</text>"#),
                format!(r#"<text x="{}" y="{baseline}" text-anchor="end" font-size="12" fill="dimgray">{ours} ms, {peer} {theirs}</text>"#, WIDTH - 16.0),
            ]);
        }
        lines.extend([
            format!(r#"<path d="M{level:.1} {}V{bottom}" stroke="black" stroke-dasharray="3 3"/>"#, TOP - 6.0),
            format!(
                r#"<text x="{level:.1}" y="{}" text-anchor="middle" fill="dimgray">as fast as the peer</text>"#,
                bottom + 16.0
            ),
            "</svg>\n".into(),
        ]);
        lines.join("\n")
    }
}
