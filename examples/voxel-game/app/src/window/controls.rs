//! Turns keys and buttons into the input of a step.

use std::collections::{HashMap, VecDeque};

use jostle::glam::Vec2;
use voxel_sim::{Command, Input, Perspective};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

/// The most steps between two presses of W that start a run.
const DOUBLE_TAP_STEPS: u32 = 18;

/// Keys go by their place, so that WASD stay together on any layout.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Control {
    Key(KeyCode),
    Button(MouseButton),
}

/// Shows each press and each release to a step of its own, however many came during one slow frame.
#[derive(Default)]
struct Switch {
    is_down: bool,
    unseen: VecDeque<bool>,
}

#[derive(Default)]
pub struct Controls {
    switches: HashMap<Control, Switch>,
    commands: Vec<Command>,
    /// The part of a notch that the wheel has turned.
    wheel: f32,
    was_forward: bool,
    steps_for_second_tap: u32,
    is_running: bool,
}

impl Controls {
    pub fn press(&mut self, control: Control) {
        self.switches.entry(control).or_default().unseen.push_back(true);
        if let Control::Key(key) = control {
            self.commands.extend(command_of(key));
        }
    }

    pub fn release(&mut self, control: Control) {
        self.switches.entry(control).or_default().unseen.push_back(false);
    }

    /// A step takes one notch at most, since some wheels report each twice and some systems multiply them.
    pub fn scroll(&mut self, notches: f32) {
        self.wheel = (self.wheel + notches).clamp(-1.0, 1.0);
    }

    pub fn next_input(&mut self) -> Input {
        if self.wheel.abs() == 1.0 {
            self.commands.push(Command::Scroll(std::mem::take(&mut self.wheel) as i32));
        }
        for switch in self.switches.values_mut() {
            switch.is_down = switch.unseen.pop_front().unwrap_or(switch.is_down);
        }
        let is_down = |control| self.switches.get(&control).is_some_and(|switch| switch.is_down);
        let any = |keys: &[KeyCode]| keys.iter().any(|&key| is_down(Control::Key(key)));
        let axis = |more, less| f32::from(any(more)) - f32::from(any(less));
        let movement = Vec2::new(
            axis(&[KeyCode::KeyD, KeyCode::ArrowRight], &[KeyCode::KeyA, KeyCode::ArrowLeft]),
            axis(&[KeyCode::KeyW, KeyCode::ArrowUp], &[KeyCode::KeyS, KeyCode::ArrowDown]),
        );

        let is_forward = movement.y > 0.0;
        self.steps_for_second_tap = self.steps_for_second_tap.saturating_sub(1);
        if is_forward != std::mem::replace(&mut self.was_forward, is_forward) {
            self.is_running = is_forward && self.steps_for_second_tap > 0;
            if is_forward {
                self.steps_for_second_tap = DOUBLE_TAP_STEPS;
            }
        }
        Input {
            movement,
            look: Vec2::ZERO,
            jump: any(&[KeyCode::Space]),
            sprint: self.is_running || any(&[KeyCode::ControlLeft, KeyCode::ControlRight]),
            sneak: any(&[KeyCode::ShiftLeft, KeyCode::ShiftRight]),
            primary: is_down(Control::Button(MouseButton::Left)),
            secondary: is_down(Control::Button(MouseButton::Right)),
            commands: std::mem::take(&mut self.commands),
        }
    }
}

fn command_of(key: KeyCode) -> Option<Command> {
    use KeyCode::*;
    let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    Some(match key {
        KeyB => Command::FreePlacing,
        KeyN => Command::Summon,
        KeyL => Command::SmallDragon,
        KeyM => Command::LargeDragon,
        KeyC => Command::Challenge,
        KeyV => Command::BeginNight,
        KeyR => Command::Restart,
        KeyE => Command::Flashlight,
        KeyO => Command::Planet,
        KeyG => Command::GravityToCentre,
        KeyH => Command::GravityDown,
        KeyT => Command::StandUp,
        F1 => Command::Perspective(Perspective::FirstPerson),
        F2 => Command::Perspective(Perspective::ThirdPerson),
        _ => Command::Select(digits.iter().position(|&digit| digit == key)?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tap(controls: &mut Controls, key: KeyCode) {
        controls.press(Control::Key(key));
        controls.release(Control::Key(key));
    }

    #[test]
    fn two_taps_within_one_frame_reach_the_game_as_two() {
        let mut controls = Controls::default();
        tap(&mut controls, KeyCode::Space);
        tap(&mut controls, KeyCode::Space);
        assert_eq!([(); 5].map(|()| controls.next_input().jump), [true, false, true, false, false]);
    }

    #[test]
    fn a_second_press_of_w_runs_only_if_it_is_quick_and_only_while_held() {
        for (steps_between, runs) in [(2, true), (DOUBLE_TAP_STEPS - 1, true), (DOUBLE_TAP_STEPS, false)] {
            let mut controls = Controls::default();
            tap(&mut controls, KeyCode::KeyW);
            assert!((0..steps_between).all(|_| !controls.next_input().sprint));
            controls.press(Control::Key(KeyCode::KeyW));
            assert!((0..100).all(|_| controls.next_input().sprint == runs));
            controls.release(Control::Key(KeyCode::KeyW));
            assert!(!controls.next_input().sprint);
        }
    }

    #[test]
    fn a_touchpad_scrolls_one_slot_for_each_whole_notch() {
        let mut controls = Controls::default();
        let commands = (0..9).flat_map(|_| {
            controls.scroll(-0.25);
            controls.next_input().commands
        });
        assert_eq!(commands.collect::<Vec<_>>(), [Command::Scroll(-1); 2]);
    }
}
