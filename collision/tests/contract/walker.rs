//! A random walker never ends inside a solid, never passes through one, and never sticks where it could slide.

use crate::support::oracle::Figure;
use crate::support::*;

/// The arena reaches this far from the origin, between walls that cannot be jumped.
const REACH: i32 = 10;
const STEPS: usize = 25_000;
/// The overlap that is put down to rounding.
const SKIN: f32 = 2e-3;

fn shape<D: Space>(sort: Sort, inset: f32) -> Shape<D> {
    match sort {
        Sort::Capsule => Shape::capsule(0.3 - inset, 1.8 - 2.0 * inset),
        _ => Shape::cuboid(D::xyz(0.6, 1.8, 0.6) - D::Vector::splat(2.0 * inset)),
    }
}

/// A floor of whole cells with two layers of random kinds on it, and some in the air.
fn cells<D: Space>(world: &mut World<D>, rng: &mut Rng, parts: Vec<Vec<Part<D>>>) {
    let terrain = world.insert_terrain(D::Vector::ONE).unwrap();
    let mut cells = world.terrain_mut(terrain).unwrap();
    let floor = cells.add_kind(Kind::solid()).unwrap();
    let mut kinds = vec![floor];
    kinds.extend(
        parts.into_iter().map(|parts| cells.add_kind(parts.into_iter().fold(Kind::default(), Kind::with)).unwrap()),
    );
    let kind_at = |cell: D::Cell| match cell[1] {
        -1 => Some(floor),
        row => rng.chance([0.6, 0.15, 0.02, 0.06][row as usize]).then(|| rng.pick(&kinds)),
    };
    cells.load(D::cell(-REACH, -1, -REACH), D::cell(REACH - 1, 3, REACH - 1), kind_at).unwrap();
}

fn slopes<D: Space>(world: &mut World<D>, rng: &mut Rng) {
    let rises = [[0.0, 1.0], [1.0, 0.0], [0.0, 0.5], [0.5, 1.0], [1.0, 0.5], [0.5, 0.0], [0.5, 0.5], [0.0, 1.6]];
    let wedge = |[left, right]: Xy, along: usize| {
        let corner = |[x, y]: Xy, across| if along == 0 { D::xyz(x, y, across) } else { D::xyz(across, y, x) };
        let outline = [[0.0, 0.0], [1.0, 0.0], [1.0, right], [0.0, left]];
        vec![Part::solid().convex(outline.into_iter().flat_map(|xy| [corner(xy, 0.0), corner(xy, 1.0)]))]
    };
    cells(world, rng, (0..D::N - 1).flat_map(|along| rises.map(|rise| wedge(rise, along))).collect());
}

fn blocks<D: Space>(world: &mut World<D>, rng: &mut Rng) {
    let part = |[x, y, z]: [f32; 3], [right, top, far]: [f32; 3]| {
        Part::solid().cuboid(D::xyz(x, y, z), D::xyz(right, top, far))
    };
    let slab = part([0.0; 3], [1.0, 0.5, 1.0]);
    let kinds = vec![
        vec![slab.clone()],
        vec![part([0.0, 0.5, 0.0], [1.0; 3])],
        vec![slab.clone(), part([0.5, 0.5, 0.0], [1.0; 3])],
        vec![slab, part([0.0, 0.5, 0.0], [0.5, 1.0, 0.5])],
        vec![part([0.375, 0.0, 0.375], [0.625, 1.5, 0.625])],
        vec![part([0.4375, 0.0, 0.0], [0.5625, 1.0, 1.0])],
        vec![part([0.0; 3], [1.0, 0.0625, 1.0])],
    ];
    cells(world, rng, kinds);
}

fn bumpy_height(rng: &mut Rng) -> f32 {
    rng.pick(&[0.0, 0.3, 0.3, 0.7, 1.5]) * rng.float(0.0, 1.0)
}

fn bumpy_line(world: &mut World2, rng: &mut Rng) {
    let line = Shape::polyline((-REACH..=REACH).map(|x| [x as f32, bumpy_height(rng)]));
    world.insert(Body::fixed().with(Collider::solid(line))).unwrap();
}

fn bumpy_mesh(world: &mut World3, rng: &mut Rng) {
    let corners = cells_between::<Dim2>([-REACH; 2].into(), [REACH; 2].into());
    let vertices: Vec<_> = corners.iter().map(|at| [at.x as f32, bumpy_height(rng), at.y as f32]).collect();
    let row = 2 * REACH as u32 + 1;
    let quads = (0..row * (row - 1)).filter(|i| i % row != row - 1);
    let mesh = Shape::mesh(vertices, quads.flat_map(|i| [[i, i + row, i + 1], [i + 1, i + row, i + row + 1]]));
    world.insert(Body::fixed().with(Collider::solid(mesh))).unwrap();
}

struct Walk<D: Space> {
    world: World<D>,
    walker: BodyId,
    sort: Sort,
}

impl<D: Space> Walk<D> {
    fn new(mut world: World<D>, sort: Sort) -> Self {
        for (axis, side) in (0..D::N).filter(|&axis| axis != 1).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let size = D::Vector::from_fn(|i| if i == axis { 0.1 } else { 80.0 });
            let centre = D::Vector::axis(axis) * (side * (REACH as f32 - 0.5));
            world.insert(Body::fixed().at(centre).with(Collider::solid(Shape::cuboid(size)))).unwrap();
        }
        let body = Body::dynamic().character(Character::default().step_height(0.5).snap(0.3));
        let walker = world.insert(body.with(Collider::solid(shape(sort, 0.0)).layer(2))).unwrap();
        Self { world, walker, sort }
    }

    fn position(&self) -> D::Vector {
        self.world.position(self.walker).unwrap()
    }

    fn level() -> Filter<'static, D> {
        Filter::default().mask(1)
    }

    /// A way within 60 degrees of the wanted one that is clear for the whole move: never upward, and level if that is.
    fn way_out(&self, from: D::Vector, wanted: D::Vector, rng: &mut Rng) -> Option<D::Vector> {
        let ways = (0..12).map(|_| unit(wanted) + rng.direction::<D::Vector>() * 0.8);
        let lowest = D::xyz(-9.0, if wanted[1] == 0.0 { 0.0 } else { -9.0 }, -9.0);
        let ways = [wanted].into_iter().chain(ways).map(|way| way.min(D::xyz(9.0, 0.0, 9.0)).max(lowest));
        let (shape, filter) = (shape(self.sort, 0.0), Self::level().max_distance(wanted.length()));
        ways.filter(|&way| way.dot(wanted) > 0.5 * way.length() * wanted.length())
            .find(|&way| self.world.cast(&shape, Pose::at(from), way, filter).unwrap().is_none())
    }

    /// The first fault in a step that tries a move.
    fn step(&mut self, delta: D::Vector, rng: &mut Rng) -> Option<String> {
        let (from, before) = (self.position(), self.world.character_state(self.walker).unwrap());
        self.world.set_velocity(self.walker, delta).unwrap();
        self.world.step(1.0).unwrap();
        let (to, state) = (self.position(), self.world.character_state(self.walker).unwrap());
        let (travel, fault) =
            (to - from, |what| Some(format!("{what}: from {from:?} by {delta:?} to {to:?}, {state:?}")));
        let inside = self.world.overlap(&shape(self.sort, SKIN), Pose::at(to), Self::level()).unwrap();
        if !inside.is_empty() || state.crushed {
            return fault(format!("inside {inside:?}"));
        }
        if to[1] < 0.9 - SKIN || (0..D::N).any(|axis| axis != 1 && to[axis].abs() > REACH as f32 - 0.8) {
            return fault("out of the arena".into());
        }
        if travel.length() > 1.5 * delta.length() + 0.8 {
            return fault("flung".into());
        }
        // A longer move may rightly bend round a corner that its chord cuts.
        if delta.length() < 0.5 && travel.length() > 0.0 {
            let crossed = self.world.ray(from, travel, Self::level().max_distance(travel.length())).unwrap();
            if crossed.is_some() {
                return fault(format!("through {crossed:?}"));
            }
        }
        let wanted = if before.grounded() || state.grounded() { delta * D::xyz(1.0, 0.0, 1.0) } else { delta };
        let stuck = wanted.length() > SKIN && travel.length() < 0.01 * wanted.length();
        stuck
            .then(|| self.way_out(to, wanted, rng))
            .flatten()
            .and_then(|way| fault(format!("stuck, though {way:?} is clear")))
    }

    fn run(&mut self, rng: &mut Rng) {
        let (mut heading, mut rise, mut grounded_steps) = (D::Vector::ZERO, 0.0f32, 0);
        for step in 0..STEPS {
            if step % 500 == 0 {
                let mut start: D::Vector = rng.vector(-8.0, 8.0);
                start[1] = 7.0;
                self.world.set_position(self.walker, start).unwrap();
            }
            if rng.chance(0.04) {
                let way = if rng.chance(0.3) { D::v(rng.pick(&[-1.0, 1.0]), 0.0) } else { rng.direction() };
                heading = way * rng.pick(&[0.0, 0.01, 0.07, 0.07, 0.15, 0.25, 3.0]);
            }
            let grounded = self.world.character_state(self.walker).unwrap().grounded();
            grounded_steps += usize::from(grounded);
            rise =
                if grounded { rng.pick(&[[0.2].as_slice(), &[-0.01; 30]].concat()) } else { (rise - 0.01).max(-1.3) };
            heading[1] = rise;
            if let Some(fault) = self.step(heading, rng) {
                panic!("{:?}, step {step}: {fault}", self.sort);
            }
        }
        assert!(grounded_steps > STEPS / 5, "it was grounded on only {grounded_steps} steps");
        // The checks above lean on the engine's own queries, so the last word goes to parry.
        let figure = Figure::of(&self.world.body(self.walker).unwrap());
        for body in self.world.bodies().filter(|&body| body != self.walker) {
            assert!(figure.gap(&Figure::of(&self.world.body(body).unwrap())) > -2.0 * SKIN);
        }
    }
}

/// 100,000 steps: a box and a capsule, each on two grounds.
fn roam<D: Space>(build: fn(&mut World<D>, &mut Rng)) {
    for mut rng in seeds(2) {
        for sort in ground::WALKERS {
            let mut world = World::default();
            build(&mut world, &mut rng);
            Walk::new(world, sort).run(&mut rng);
        }
    }
}

both_dimensions!(
    fn it_roams_random_tiles_with_slopes<D: Space>() {
        roam::<D>(slopes);
    }

    fn it_roams_random_shaped_blocks<D: Space>() {
        roam::<D>(blocks);
    }
);

#[test]
fn it_roams_a_bumpy_polyline() {
    roam(bumpy_line);
}

#[test]
fn it_roams_a_bumpy_triangle_mesh() {
    roam(bumpy_mesh);
}
