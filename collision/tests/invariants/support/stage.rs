//! One scene: its random choices, the world that plays it, and a log of the calls made.

use jostle::glam::{DMat3, DQuat, DVec3, IVec3};

use super::describe::{Call, mapped_cells};
use super::engine::{Engine, Heard, State, Surface, new_engine};
use super::frame::Frame;
use super::rng::Rng;
use super::scene_file::scene_file;
use super::{Body, Collider, Id, Terrain, X, Y, Z};

/// How a character is moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drive {
    Step,
    MoveCharacter,
    /// `move_character`, and then a step with no velocity.
    MoveThenStep,
    DryRun,
}

pub struct Stage {
    /// Whether it is in 3D.
    pub solid: bool,
    pub dt: f64,
    /// How `walk` moves a character.
    pub drive: Drive,
    /// Steps and walks so far.
    pub steps: usize,
    pub notes: Vec<String>,
    seed: u64,
    rng: Rng,
    /// Lengths are multiples of this, in scenes of round numbers.
    grain: Option<f64>,
    frame: Frame,
    engine: Box<dyn Engine>,
    bodies: Vec<Body>,
    calls: Vec<Call>,
    verbose: bool,
}

impl Stage {
    pub fn new(seed: u64, verbose: bool) -> Self {
        let mut rng = Rng::new(Rng::new(seed).bits());
        let (solid, round) = (rng.chance(0.5), rng.chance(0.5));
        let scale = rng.pick(if solid { &[1.0, 1.0, 1.0, 16.0, 100.0] } else { &[1.0, 1.0, 16.0, 32.0, 100.0] });
        let rate = rng.pick(&[30.0, 50.0, 60.0, 60.0, 120.0, 144.0]);
        let grain = round.then(|| if scale == 16.0 || scale == 32.0 { 0.0625 } else { rng.pick(&[0.05, 0.1, 0.25]) });

        let [x, z] = if solid && rng.chance(0.5) { [Z, X] } else { [X, Z] };
        let up = if !solid && rng.chance(0.3) { -Y } else { Y };
        let mirror = DMat3::from_cols(x * rng.pick(&[1.0, -1.0]), up, z);
        let yaw = if solid && rng.chance(0.2) { rng.float(-3.0, 3.0).into() } else { 0.0 };
        let far = rng.pick(&[0.0, 0.0, 10.0, 100.0]);
        let origin =
            DVec3::from_array([far, far / 4.0, if solid { far } else { 0.0 }].map(|far| rng.float(-far, far).into()));
        let origin = if round { origin.round() } else { origin } * scale;
        let frame = Frame { scale, mirror, yaw: DQuat::from_rotation_y(yaw), origin };

        let (dimensions, forward) = (if solid { 3 } else { 2 }, frame.direction(X));
        let about =
            format!("{dimensions}D, {scale} to a metre, {rate} Hz, origin {origin:.1}, x {forward:.1}, up {}", up.y);
        Self {
            solid,
            dt: 1.0 / rate,
            drive: Drive::Step,
            steps: 0,
            notes: vec![about],
            seed,
            rng,
            grain,
            frame,
            engine: new_engine(solid),
            bodies: Vec::new(),
            calls: Vec::new(),
            verbose,
        }
    }

    /// An empty stage that will make the same random choices as this one does from here on.
    pub fn twin(&self) -> Self {
        Self { rng: self.rng.clone(), ..Self::new(self.seed, self.verbose) }
    }

    pub fn scene_file(&self) -> String {
        scene_file(&self.notes.join("; "), if self.solid { 3 } else { 2 }, &self.calls)
    }
}

/// Random choices.
impl Stage {
    pub fn chance(&mut self, probability: f32) -> bool {
        self.rng.chance(probability)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        self.rng.pick(items)
    }

    /// Both ends are included.
    pub fn count(&mut self, low: usize, high: usize) -> usize {
        low + self.rng.below(high - low + 1)
    }

    pub fn number(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.rng.float(0.0, 1.0))
    }

    /// As likely in each power of ten.
    pub fn magnitude(&mut self, low: f64, high: f64) -> f64 {
        self.number(low.ln(), high.ln()).exp()
    }

    /// A number that is round in scenes of round numbers, if the range has one near.
    pub fn length(&mut self, low: f64, high: f64) -> f64 {
        let length = self.number(low, high);
        let round = self.grain.map(|grain| (length / grain).round() * grain);
        round.filter(|round| (low..=high).contains(round)).unwrap_or(length)
    }

    /// Zero, or as often a length.
    pub fn maybe(&mut self, low: f64, high: f64) -> f64 {
        if self.chance(0.5) { 0.0 } else { self.length(low, high) }
    }

    /// A move in one step, for a speed in this range.
    pub fn pace(&mut self, slowest: f64, fastest: f64) -> f64 {
        self.length(slowest, fastest) * self.dt
    }

    /// Up to this far on each axis of the scene.
    pub fn vector(&mut self, most: f64) -> DVec3 {
        DVec3::new(self.length(-most, most), self.length(-most, most), 0.0) + self.sideways(most)
    }

    /// Up to this far along z, in half of the 3D scenes.
    pub fn sideways(&mut self, most: f64) -> DVec3 {
        if self.solid { Z * self.maybe(-most, most) } else { DVec3::ZERO }
    }

    /// Lets `walk` use any of the ways to move a character.
    pub fn any_drive(&mut self) {
        self.drive = self.pick(&[Drive::Step, Drive::Step, Drive::MoveCharacter, Drive::MoveThenStep, Drive::DryRun]);
        note!(self, "by {:?}", self.drive);
    }

    pub fn allows_cells(&self) -> bool {
        self.frame.yaw == DQuat::IDENTITY
    }

    /// Lines the scene up with the world's axes, as cells need. It must still be empty.
    pub fn square_up(&mut self) {
        self.frame.yaw = DQuat::IDENTITY;
    }

    /// A distance of about the engine's tolerance, in metres. Faults at joins show in windows this narrow.
    pub fn hair(&mut self) -> f64 {
        self.number(-2e-4, 2e-4) / self.frame.scale
    }
}

/// Calls to the engine.
impl Stage {
    fn call(&mut self, call: Call) {
        self.calls.push(call);
        let call = self.calls.last().unwrap();
        self.engine.call(call).unwrap_or_else(|error| panic!("{call:?}: {error}"));
    }

    pub fn add(&mut self, body: Body) -> Id {
        if body.mass.is_some() && self.notes.len() < 9 {
            note!(self, "b{} {}", self.bodies.len(), body.summary());
        }
        self.call(Call::Insert(self.frame.body(&body)));
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    pub fn add_terrain(&mut self, terrain: &Terrain) {
        self.call(Call::InsertTerrain(self.frame.terrain(terrain)));
    }

    /// Unloads a box of the first terrain's cells.
    pub fn unload(&mut self, from: IVec3, to: IVec3) {
        self.call(Call::Unload(mapped_cells(self.frame.mirror, from, to)));
    }

    /// Sends the first terrain's origin to a point in the next step.
    pub fn move_terrain_to(&mut self, origin: DVec3) {
        self.call(Call::MoveTerrainTo(self.frame.point(origin)));
    }

    /// Sets the velocity that makes this move in each step.
    pub fn push(&mut self, body: Id, delta: DVec3) {
        self.call(Call::SetVelocity(body, self.frame.vector(delta) / self.dt));
    }

    pub fn teleport(&mut self, body: Id, to: DVec3) {
        self.call(Call::SetPosition(body, self.frame.point(to)));
        self.bodies[body].position = to;
    }

    pub fn set_rotation(&mut self, body: Id, rotation: DQuat) {
        self.call(Call::SetRotation(body, self.frame.rotation(rotation)));
        self.bodies[body].rotation = rotation;
    }

    pub fn set_enabled(&mut self, body: Id, enabled: bool) {
        self.call(Call::SetEnabled(body, enabled));
    }

    pub fn reshape(&mut self, body: Id, to: Collider) {
        self.call(Call::Reshape(body, to.mapped(self.frame.local())));
        self.bodies[body].colliders[0] = to;
    }

    pub fn move_to(&mut self, body: Id, to: DVec3, rotation: DQuat) {
        self.call(Call::MoveTo(body, self.frame.point(to), self.frame.rotation(rotation)));
        self.bodies[body].rotation = rotation;
    }

    /// Has a fixed body make this move in the next step, by `move_to` or by its velocity.
    pub fn shift(&mut self, body: Id, delta: DVec3, tweened: bool) {
        if tweened {
            self.move_to(body, self.at(body) + delta, self.bodies[body].rotation)
        } else {
            self.push(body, delta)
        }
    }

    pub fn drop_through(&mut self, body: Id) {
        self.call(Call::DropThrough(body));
    }

    pub fn save_and_restore(&mut self) {
        self.call(Call::SaveAndRestore);
    }

    pub fn step(&mut self) {
        self.call(Call::Step(self.dt));
        self.end_step();
    }

    /// Moves a body for one step, a character by the scene's drive, and gives the move that it made.
    pub fn walk(&mut self, body: Id, delta: DVec3) -> DVec3 {
        let (from, in_world) = (self.at(body), self.frame.vector(delta));
        let drive = if self.bodies[body].character.is_some() { self.drive } else { Drive::Step };
        match drive {
            Drive::Step => self.push(body, delta),
            Drive::MoveCharacter | Drive::MoveThenStep => self.call(Call::MoveCharacter(body, in_world)),
            Drive::DryRun => self.call(Call::DryRun(body, in_world)),
        }
        if matches!(drive, Drive::Step | Drive::MoveThenStep) {
            self.step()
        } else {
            self.end_step()
        }
        self.at(body) - from
    }

    fn end_step(&mut self) {
        self.steps += 1;
        for id in 0..self.bodies.len() {
            let (from, to) = (self.bodies[id].position, self.frame.point_back(self.engine.position(id)));
            self.bodies[id].position = to;
            if self.verbose && (self.bodies[id].mass.is_some() || from.distance(to) > 1e-5) {
                let state = if self.is_character(id) { self.state(id).to_string() } else { String::new() };
                println!("{:4} b{id} at {to:.5} moved {:.5} {state}", self.steps, to - from);
            }
        }
    }
}

/// What the engine says, in the family's own terms.
impl Stage {
    /// A body as it now stands.
    pub fn body(&self, body: Id) -> &Body {
        &self.bodies[body]
    }

    pub fn at(&self, body: Id) -> DVec3 {
        self.bodies[body].position
    }

    /// The move in one step at `slid_velocity`.
    pub fn slid(&self, body: Id) -> DVec3 {
        self.frame.direction_back(self.engine.slid_velocity(body)) / self.frame.scale * self.dt
    }

    pub fn blocked(&self, body: Id) -> Option<DVec3> {
        self.engine.blocked(body).map(|normal| self.frame.direction_back(normal))
    }

    /// The move in one step after a bounce.
    pub fn bounced(&self, body: Id, restitution: f64) -> DVec3 {
        self.frame.direction_back(self.engine.bounced(body, restitution)) / self.frame.scale * self.dt
    }

    pub fn state(&self, body: Id) -> State {
        let back = |surface: Surface| Surface {
            normal: self.frame.direction_back(surface.normal),
            velocity: self.frame.direction_back(surface.velocity) / self.frame.scale,
            cell: surface.cell.map(|middle| self.frame.point_back(middle)),
            ..surface
        };
        let state = self.engine.state(body);
        State { ground: state.ground.map(back), wall: state.wall.map(back), ..state }
    }

    pub fn grounded(&self, body: Id) -> bool {
        self.engine.state(body).ground.is_some()
    }

    pub fn is_character(&self, body: Id) -> bool {
        self.bodies[body].character.is_some()
    }

    pub fn heard(&self, body: Id) -> Vec<Heard> {
        let back = |heard: Heard| Heard {
            normal: self.frame.direction_back(heard.normal),
            point: self.frame.point_back(heard.point),
            ..heard
        };
        self.engine.heard(body).into_iter().map(back).collect()
    }

    /// The point and normal of the first hit, in the world's own units.
    pub fn ray(&self, from: DVec3, direction: DVec3) -> Option<(DVec3, DVec3)> {
        self.engine.ray(self.frame.point(from), self.frame.direction(direction))
    }
}
