//! One flat description of a scene, played in several layouts.

use std::ops::{Deref, DerefMut};

use super::*;

/// A point or a move in the scene's own plane and units. y is up.
pub type Xy = [f32; 2];

/// How far walls reach to either side of the scene's plane in 3D.
const DEPTH: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
struct Layout {
    mirror: f32,
    reversed: bool,
    unit: f32,
    origin: Xy,
    dt: f32,
    /// The world axis of the scene's x in 3D.
    along: usize,
}

const PLAIN: Layout = Layout { mirror: 1.0, reversed: false, unit: 1.0, origin: [0.0; 2], dt: 1.0, along: 0 };
const LAYOUTS: [Layout; 5] = [
    PLAIN,
    Layout { mirror: -1.0, ..PLAIN },
    Layout { reversed: true, along: 2, ..PLAIN },
    Layout { mirror: -1.0, reversed: true, unit: 16.0, origin: [-300.0, 700.0], dt: 1.0 / 60.0, along: 2 },
    Layout { unit: 0.3, origin: [3.3, -11.7], dt: 0.02, ..PLAIN },
];

/// A world that is given and asked for scene coordinates.
#[derive(Clone)]
pub struct Stage<D: Space> {
    pub world: World<D>,
    layout: Layout,
}

impl<D: Space> Deref for Stage<D> {
    type Target = World<D>;

    fn deref(&self) -> &World<D> {
        &self.world
    }
}

impl<D: Space> DerefMut for Stage<D> {
    fn deref_mut(&mut self) -> &mut World<D> {
        &mut self.world
    }
}

impl<D: Space> Stage<D> {
    /// As written, mirrored, in the other creation order, and with other numbers. The last one printed failed.
    pub fn all() -> impl Iterator<Item = Self> {
        LAYOUTS.into_iter().map(|layout| {
            let layout = Layout { along: if D::N == 3 { layout.along } else { 0 }, ..layout };
            println!("{layout:?}");
            Self { world: World::default(), layout }
        })
    }

    /// A fresh stage for each value, in each layout.
    pub fn each<T: Clone + std::fmt::Debug>(values: impl IntoIterator<Item = T>) -> impl Iterator<Item = (Self, T)> {
        let announced = values.into_iter().inspect(|value| println!("with {value:?}"));
        announced.flat_map(|value| Self::all().map(move |stage| (stage, value.clone())))
    }

    /// Scene coordinates are world coordinates, and a step lasts a second.
    pub fn plain() -> Self {
        Self { world: World::default(), layout: PLAIN }
    }

    fn axes(&self, [x, y]: Xy, across: f32) -> D::Vector {
        Vector::from_fn(|axis| match axis {
            1 => y,
            _ if axis == self.layout.along => x,
            _ => across,
        })
    }

    /// The unit vector out of the scene's plane; zero in 2D.
    pub fn across(&self) -> D::Vector {
        self.axes([0.0; 2], 1.0)
    }

    pub fn length(&self, length: f32) -> f32 {
        length * self.layout.unit
    }

    pub fn direction(&self, [x, y]: Xy) -> D::Vector {
        self.axes([x * self.layout.mirror, y], 0.0)
    }

    pub fn vector(&self, vector: Xy) -> D::Vector {
        self.direction(vector) * self.layout.unit
    }

    pub fn at(&self, point: Xy) -> D::Vector {
        self.axes(self.layout.origin, 0.0) + self.vector(point)
    }

    /// The velocity that makes this move in one step.
    pub fn pace(&self, step: Xy) -> D::Vector {
        self.vector(step) / self.layout.dt
    }

    pub fn turn(&self, angle: f32) -> D::Rotation {
        D::turn(self.layout.along, angle * self.layout.mirror)
    }

    pub fn ball(&self, radius: f32) -> Shape<D> {
        Shape::ball(self.length(radius))
    }

    /// As deep as it is wide.
    pub fn rect(&self, width: f32, height: f32) -> Shape<D> {
        Shape::cuboid(self.axes([width, height], width) * self.layout.unit)
    }

    pub fn capsule(&self, radius: f32, height: f32) -> Shape<D> {
        Shape::capsule(self.length(radius), self.length(height))
    }

    pub fn cylinder(&self, radius: f32, height: f32) -> Shape<D> {
        D::cylinder(self.length(radius), self.length(height))
    }

    /// A convex outline, drawn out to either side of the plane in 3D.
    pub fn prism(&self, outline: &[Xy], half_depth: f32) -> Shape<D> {
        let side = self.across() * self.length(half_depth);
        Shape::convex(outline.iter().flat_map(|&corner| [self.vector(corner) - side, self.vector(corner) + side]))
    }

    pub fn mover(&self, shape: Shape<D>, at: Xy) -> Body<D> {
        Body::dynamic().at(self.at(at)).with(Collider::solid(shape))
    }

    pub fn swept_mover(&self, shape: Shape<D>, at: Xy) -> Body<D> {
        Body::dynamic().at(self.at(at)).with(Collider::solid(shape).swept())
    }

    pub fn trigger(&self, shape: Shape<D>, at: Xy) -> Body<D> {
        Body::fixed().at(self.at(at)).with(Collider::trigger(shape))
    }

    pub fn wall(&self, [left, bottom]: Xy, [right, top]: Xy) -> Body<D> {
        let size = self.axes([right - left, top - bottom], 2.0 * DEPTH) * self.layout.unit;
        let centre = self.at([(left + right) / 2.0, (bottom + top) / 2.0]);
        Body::fixed().at(centre).with(Collider::solid(Shape::cuboid(size)))
    }

    pub fn convex_wall(&self, outline: &[Xy]) -> Body<D> {
        Body::fixed().at(self.at([0.0; 2])).with(Collider::solid(self.prism(outline, DEPTH)))
    }

    /// A polyline or a mesh.
    pub fn sheet(&self, points: &[Xy]) -> Body<D> {
        let points: Vec<_> = points.iter().map(|&point| self.vector(point)).collect();
        Body::fixed().at(self.at([0.0; 2])).with(Collider::solid(D::sheet(&points, self.across() * self.length(DEPTH))))
    }

    /// Step height 0.5, slope limit 45 degrees, snap 0.3.
    pub fn controller(&self) -> Character<D> {
        Character::default().step_height(self.length(0.5)).snap(self.length(0.3))
    }

    /// A character 0.6 wide and 1.8 high, whose position is its feet.
    pub fn character(&self, sort: Sort, feet: Xy) -> Body<D> {
        let shape = if sort == Sort::Capsule { self.capsule(0.3, 1.8) } else { self.rect(0.6, 1.8) };
        let collider = Collider::solid(shape).at(self.vector([0.0, 0.9]));
        Body::dynamic().at(self.at(feet)).character(self.controller()).with(collider)
    }

    pub fn add(&mut self, body: impl FnOnce(&Self) -> Body<D>) -> BodyId {
        let body = body(self);
        self.world.insert(body).unwrap()
    }

    /// Inserts the bodies first to last, or last to first.
    pub fn add_all<const N: usize>(&mut self, bodies: impl FnOnce(&Self) -> [Body<D>; N]) -> [BodyId; N] {
        let (bodies, mut ids) = (bodies(self), [BodyId::from(0); N]);
        for turn in 0..N {
            let index = if self.layout.reversed { N - 1 - turn } else { turn };
            ids[index] = self.world.insert(bodies[index].clone()).unwrap();
        }
        ids
    }

    /// A terrain whose cell (0, 0) starts at the scene's origin. The plane runs through the middle of cells.
    pub fn grid(&mut self, cell_size: Xy) -> TerrainId {
        let terrain = self.world.insert_terrain(self.axes(cell_size, cell_size[0]) * self.layout.unit).unwrap();
        let origin = self.at([0.0; 2]) - self.across() * self.length(cell_size[0] / 2.0);
        self.world.terrain_mut(terrain).unwrap().set_origin(origin).unwrap();
        terrain
    }

    fn cell_across(&self, [x, y]: [i32; 2], across: i32) -> D::Cell {
        let cell = self.axes([if self.layout.mirror < 0.0 { -1 - x } else { x } as f32, y as f32], across as f32);
        Cell::from_fn(|axis| cell[axis] as i32)
    }

    pub fn cell(&self, cell: [i32; 2]) -> D::Cell {
        self.cell_across(cell, 0)
    }

    /// Adds a kind and fills a box of cells with it, several deep in 3D.
    pub fn fill(&mut self, terrain: TerrainId, from: [i32; 2], to: [i32; 2], kind: Kind<D>) -> KindId {
        let (from, to) = (self.cell_across(from, -3), self.cell_across(to, 3));
        let mut terrain = self.world.terrain_mut(terrain).unwrap();
        let kind = terrain.add_kind(kind).unwrap();
        terrain.fill(from, to, kind).unwrap();
        kind
    }

    /// Unit cells of one kind.
    pub fn tiles(&mut self, from: [i32; 2], to: [i32; 2], kind: Kind<D>) -> TerrainId {
        let terrain = self.grid([1.0; 2]);
        self.fill(terrain, from, to, kind);
        terrain
    }

    pub fn set_cell(&mut self, terrain: TerrainId, cell: [i32; 2], kind: Option<KindId>) {
        let cell = self.cell(cell);
        self.world.terrain_mut(terrain).unwrap().set(cell, kind).unwrap();
    }

    fn in_cell(&self, [x, y]: Xy, across: f32) -> D::Vector {
        self.axes([if self.layout.mirror < 0.0 { 1.0 - x } else { x }, y], across)
    }

    /// A solid box within a cell, through its whole depth.
    pub fn slab(&self, min: Xy, max: Xy) -> Part<D> {
        let (a, b) = (self.in_cell(min, 0.0), self.in_cell(max, 1.0));
        Part::solid().cuboid(a.min(b), a.max(b))
    }

    /// A solid convex outline within a cell, through its whole depth.
    pub fn wedge(&self, outline: &[Xy]) -> Part<D> {
        Part::solid().convex(outline.iter().flat_map(|&corner| [0.0, 1.0].map(|across| self.in_cell(corner, across))))
    }

    /// Sets the move that a body tries on each step.
    pub fn drive(&mut self, body: BodyId, step: Xy) {
        let velocity = self.pace(step);
        self.world.set_velocity(body, velocity).unwrap();
    }

    pub fn teleport(&mut self, body: BodyId, to: Xy) {
        let position = self.at(to);
        self.world.set_position(body, position).unwrap();
    }

    pub fn travel(&mut self, body: BodyId, to: Xy, angle: f32) {
        let (position, rotation) = (self.at(to), self.turn(angle));
        self.world.move_to(body, position, rotation).unwrap();
    }

    pub fn tick(&mut self) -> Diagnostics {
        self.world.step(self.layout.dt).unwrap()
    }

    pub fn run(&mut self, steps: usize) {
        for _ in 0..steps {
            self.tick();
        }
    }

    /// Drives a body for some steps.
    pub fn walk(&mut self, body: BodyId, step: Xy, steps: usize) {
        self.drive(body, step);
        self.run(steps);
    }

    pub fn configure(&mut self, settings: Settings) {
        self.world.set_settings(settings).unwrap();
    }

    pub fn state(&self, body: BodyId) -> CharacterState<D> {
        self.world.character_state(body).unwrap()
    }

    pub fn shoot(&self, from: Xy, direction: Xy, filter: Filter<D>) -> Option<Hit<D>> {
        self.world.ray(self.at(from), self.direction(direction), filter).unwrap()
    }

    /// Where a body is in the scene.
    pub fn xy(&self, body: BodyId) -> Xy {
        let offset = (self.world.position(body).unwrap() - self.at([0.0; 2])) / self.layout.unit;
        [offset.dot(self.direction([1.0, 0.0])), offset[1]]
    }

    #[track_caller]
    pub fn assert_at(&self, body: BodyId, expected: Xy) {
        let error = (self.world.position(body).unwrap() - self.at(expected)) / self.layout.unit;
        assert!(error.length() <= CLOSE, "expected {expected:?}, got {:?}, off by {error:?}", self.xy(body));
    }

    #[track_caller]
    pub fn assert_length(&self, got: f32, expected: f32) {
        assert_close(got / self.layout.unit, expected);
    }

    #[track_caller]
    pub fn assert_pace(&self, velocity: D::Vector, step: Xy) {
        assert_near(velocity * self.layout.dt / self.layout.unit, self.direction(step));
    }
}
