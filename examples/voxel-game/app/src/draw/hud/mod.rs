//! The crosshair, the hotbar, and all the words on screen.

mod canvas;
mod help;
mod hotbar;

use jostle::glam::{Vec2, vec2};
use voxel_sim::{Game, Mode};

use super::colliders::LEGEND;
use super::frame::{Color, Frame, faded, rgb};
use super::scene::Scene;
use canvas::{Canvas, LINE, text_width};

const WHITE: Color = rgb(0xffffff);
const GRAY: Color = rgb(0xc4cad6);
const GOLD: Color = rgb(0xffd866);
const RED: Color = rgb(0xff5a4a);

/// What the screen shows that the game does not know.
#[derive(Clone, Default)]
pub struct Hud {
    pub is_paused: bool,
    pub shows_help: bool,
    pub shows_colliders: bool,
    /// What the bot is doing.
    pub demo: Option<&'static str>,
    /// Shown in place of the game's message.
    pub notice: Option<String>,
    pub step_ms: f32,
    pub frame_ms: Option<f32>,
}

impl Hud {
    pub(super) fn draw(&self, scene: &Scene, pixels: Vec2, frame: &mut Frame) {
        let canvas = &mut Canvas::new(pixels, &mut frame.hud);
        draw_mode(scene.game, canvas);
        let hint = self.demo.map_or("Tab: help".into(), |doing| format!("Demo: {doing}"));
        canvas.text(vec2(canvas.size.x - text_width(&hint) - 5.0, 6.0), &hint, WHITE);
        hotbar::draw(scene, canvas);
        if self.shows_colliders {
            self.draw_counts(scene.game, canvas);
        }
        if self.is_paused || self.shows_help {
            help::draw(if self.is_paused { "Click to play" } else { "Tab closes this" }, canvas);
        } else {
            draw_crosshair(canvas);
        }
        let has_banner = matches!(scene.game.mode(), Mode::Won { .. } | Mode::Caught { .. });
        if let Some(message) = self.notice.as_deref().or(scene.game.message().filter(|_| !has_banner)) {
            draw_message(message, canvas);
        }
    }

    fn draw_counts(&self, game: &Game, canvas: &mut Canvas) {
        let (work, feet) = (game.diagnostics(), game.player().state.position);
        let frame = self.frame_ms.map_or(String::new(), |ms| format!(", frame {ms:.1} ms"));
        let lines = [
            format!("step {:.2} ms{frame}", self.step_ms),
            format!("{} bodies, {} mobs", game.world().body_count(), game.mobs().len()),
            format!("{} pairs, {} corrections", work.candidates, work.corrections),
            format!("at {:.1} {:.1} {:.1}", feet.x, feet.y, feet.z),
        ];
        let counts = lines.iter().map(|line| (line.as_str(), WHITE));
        let rows: Vec<_> = counts.chain(LEGEND.map(|(_, name, color)| (name, color))).collect();
        let width = rows.iter().map(|(text, _)| text_width(text)).fold(0.0, f32::max);
        canvas.panel(vec2(3.0, 19.0), vec2(width, rows.len() as f32 * LINE) + 5.0);
        for (row, (text, color)) in rows.into_iter().enumerate() {
            canvas.text(vec2(6.0, 23.0 + row as f32 * LINE), text, color);
        }
    }
}

/// Above the hotbar, on as many lines as it takes.
fn draw_message(message: &str, canvas: &mut Canvas) {
    let mut lines: Vec<String> = Vec::new();
    for word in message.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text_width(line) + text_width(word) < canvas.size.x - 24.0 => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    for (rise, line) in lines.iter().rev().enumerate() {
        let (top, width) = (canvas.size.y - 53.0 - rise as f32 * LINE, text_width(line) + 6.0);
        canvas.panel(vec2((canvas.size.x - width) / 2.0, top - 2.0), vec2(width, LINE));
        canvas.centered(top, line, GOLD, 1.0);
    }
}

fn draw_crosshair(canvas: &mut Canvas) {
    let middle = (canvas.size / 2.0).floor();
    for (drop, color) in [(1.0, [0, 0, 0, 90]), (0.0, faded(WHITE, 0.9))] {
        canvas.rect(middle + drop - vec2(4.0, 0.0), vec2(9.0, 1.0), color);
        canvas.rect(middle + drop - vec2(0.0, 4.0), vec2(1.0, 9.0), color);
    }
}

fn draw_mode(game: &Game, canvas: &mut Canvas) {
    let banner = |canvas: &mut Canvas, title, line, color| {
        canvas.centered(canvas.size.y / 4.0, title, color, 4.0);
        canvas.centered(canvas.size.y / 4.0 + 40.0, line, WHITE, 1.0);
    };
    match game.mode() {
        Mode::Casual => {}
        Mode::Night { seconds_left } => {
            let seconds = seconds_left.ceil() as u32;
            canvas.centered(6.0, &format!("Dawn in {}:{:02}", seconds / 60, seconds % 60), GOLD, 2.0);
        }
        Mode::Won { .. } => banner(canvas, "DAWN", "You survived the night", GOLD),
        Mode::Caught { seconds_ago } => {
            canvas.rect(Vec2::ZERO, canvas.size + 1.0, faded(rgb(0x500000), (seconds_ago * 0.2).min(0.35)));
            banner(canvas, "CAUGHT", "R starts a new day", RED);
        }
    }
    let mode = if matches!(game.mode(), Mode::Night { .. } | Mode::Caught { .. }) { "Night" } else { "Casual" };
    let minutes = (game.time_of_day() * 24.0 * 60.0) as u32;
    let flying = if game.player().state.flying { "  flying" } else { "" };
    let others = game.other_players().len();
    let company = if others > 0 { format!("  {} players", others + 1) } else { String::new() };
    canvas.text(vec2(6.0, 6.0), &format!("{mode} {:02}:{:02}{company}{flying}", minutes / 60, minutes % 60), WHITE);
}
