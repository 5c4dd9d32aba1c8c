//! Playing in the meadow, where the player starts at (0.5, GROUND, 0.5) and faces -z.

use jostle::glam::{IVec3, Vec3};
use jostle_voxel::Voxel;
use voxel_sim::{Command, GROUND, Game, Input, Mob, Options, What};

/// A small world with no mobs.
pub fn options() -> Options {
    Options { view_radius: 1, mobs: Some(0), ..Options::default() }
}

pub fn meadow() -> Game {
    Game::new(options()).unwrap()
}

/// A cell, with y counted from the surface of the meadow.
pub fn cell(x: i32, y: i32, z: i32) -> IVec3 {
    IVec3::new(x, GROUND + y, z)
}

/// A point, with y counted from the surface of the meadow.
pub fn point(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, GROUND as f32 + y, z)
}

pub fn forward() -> Input {
    Input { movement: [0.0, 1.0].into(), ..Input::default() }
}

pub fn left_button() -> Input {
    Input { primary: true, ..Input::default() }
}

pub fn right_button() -> Input {
    Input { secondary: true, ..Input::default() }
}

pub trait Script {
    /// Holds an input for some steps, and returns all that happened.
    fn hold(&mut self, input: &Input, steps: u32) -> Vec<What>;
    fn voxel(&self, name: &str) -> Voxel;
    fn name_at(&self, cell: IVec3) -> &str;
    fn fill(&mut self, from: IVec3, to: IVec3, name: &str);
    fn take(&mut self, block: &str);
    fn feet(&self) -> Vec3;
    fn mob(&self, id: u32) -> Mob;

    fn wait(&mut self, steps: u32) -> Vec<What> {
        self.hold(&Input::default(), steps)
    }

    /// Presses for one step, and lets go for one.
    fn tap(&mut self, input: &Input) -> Vec<What> {
        [self.hold(input, 1), self.wait(1)].concat()
    }

    fn press(&mut self, commands: &[Command]) -> Vec<What> {
        self.hold(&Input { commands: commands.to_vec(), ..Input::default() }, 1)
    }

    fn put(&mut self, cell: IVec3, name: &str) {
        self.fill(cell, cell, name);
    }

    fn take_off(&mut self) {
        for _ in 0..2 {
            self.tap(&Input { jump: true, ..Input::default() });
        }
    }
}

impl Script for Game {
    fn hold(&mut self, input: &Input, steps: u32) -> Vec<What> {
        let mut happened = Vec::new();
        for _ in 0..steps {
            self.step(input).unwrap();
            happened.extend(self.happenings().iter().map(|happening| happening.what));
        }
        happened
    }

    fn voxel(&self, name: &str) -> Voxel {
        self.registry().voxel(name).unwrap()
    }

    fn name_at(&self, cell: IVec3) -> &str {
        &self.registry().block(self.land().voxel(cell)).unwrap().name
    }

    fn fill(&mut self, from: IVec3, to: IVec3, name: &str) {
        for cell in cells(from, to) {
            self.set_block(cell, self.voxel(name)).unwrap();
        }
    }

    fn take(&mut self, block: &str) {
        self.press(&[Command::Select(self.slot_of(block).unwrap())]);
    }

    fn feet(&self) -> Vec3 {
        self.player().state.position
    }

    fn mob(&self, id: u32) -> Mob {
        *self.mobs().iter().find(|mob| mob.id == id).expect("the mob is alive")
    }
}

pub fn cells(from: IVec3, to: IVec3) -> impl Iterator<Item = IVec3> {
    (from.y..=to.y)
        .flat_map(move |y| (from.z..=to.z).flat_map(move |z| (from.x..=to.x).map(move |x| IVec3::new(x, y, z))))
}
