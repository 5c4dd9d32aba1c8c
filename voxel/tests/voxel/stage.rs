//! A floor of stone with its top at y = 0, and a walker on it.

use jostle::glam::{IVec3, Vec3};
use jostle::{BodyId, World3};
use jostle_voxel::{Edit, Error, Refusal, Registry, Voxel, Voxels, Walker, WalkerInput, WalkerState};

pub const DT: f32 = 1.0 / 60.0;
pub const SAMPLE: &str = include_str!("samples/registry-v1.json");

pub fn sample() -> Registry {
    Registry::from_json(SAMPLE).unwrap()
}

#[derive(Clone)]
pub struct Stage {
    pub world: World3,
    pub voxels: Voxels,
    pub walker: Walker,
    pub body: BodyId,
    pub state: WalkerState,
}

impl Stage {
    pub fn new() -> Self {
        let mut world = World3::default();
        let voxels = Voxels::new(&mut world, &sample()).unwrap();
        let (walker, state) = (Walker::default(), WalkerState::at([0.5, 0.0, 0.5]));
        let body = world.insert(walker.body(&state)).unwrap();
        let mut stage = Self { world, voxels, walker, body, state };
        stage.fill([-24, -1, -24], [24, -1, 24], "stone");
        stage.run(WalkerInput::default(), 1);
        stage
    }

    pub fn voxel(&self, name: &str) -> Voxel {
        self.voxels.voxel(&self.world, name).unwrap()
    }

    pub fn fill(&mut self, from: [i32; 3], to: [i32; 3], name: &str) {
        let voxel = self.voxel(name);
        self.voxels.fill(&mut self.world, from, to, voxel).unwrap();
    }

    pub fn put(&mut self, cell: [i32; 3], name: &str) {
        self.fill(cell, cell, name);
    }

    pub fn set(&mut self, cell: [i32; 3], voxel: Voxel) {
        self.voxels.set(&mut self.world, cell, voxel).unwrap();
    }

    pub fn get(&self, cell: impl Into<IVec3>) -> Voxel {
        self.voxels.get(&self.world, cell).unwrap()
    }

    pub fn place(&self, cell: [i32; 3], name: &str) -> Edit {
        Edit::Place(cell.into(), self.voxel(name))
    }

    /// Also checks that a refusal changes nothing.
    pub fn apply(&mut self, edit: Edit) -> Result<(), Refusal> {
        let before = self.world.state_hash();
        match self.voxels.apply(&mut self.world, edit) {
            Ok(_) => Ok(()),
            Err(Error::Refused(refusal)) => {
                assert_eq!(self.world.state_hash(), before);
                Err(refusal)
            }
            Err(error) => panic!("{error}"),
        }
    }

    pub fn teleport(&mut self, feet: impl Into<Vec3>) {
        self.state = WalkerState::at(feet);
        self.walker.set_state(&mut self.world, self.body, &self.state).unwrap();
    }

    /// Returns the greatest height that the feet reached.
    pub fn run(&mut self, input: WalkerInput, steps: u32) -> f32 {
        let mut highest = f32::MIN;
        for _ in 0..steps {
            self.walker.step(&mut self.world, self.body, &mut self.state, input, DT).unwrap();
            self.world.step(DT).unwrap();
            highest = highest.max(self.state.position.y);
        }
        highest
    }
}

/// Walking toward -z.
pub fn forward() -> WalkerInput {
    WalkerInput::new([0.0, 1.0], [0.0, 0.0, -1.0])
}

#[track_caller]
pub fn assert_near(got: f32, expected: f32) {
    assert!((got - expected).abs() < 1e-3, "got {got}, expected {expected}");
}
