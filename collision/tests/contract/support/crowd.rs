//! Crowds in pens, and measures of how calm they are.

use super::*;

pub const DT: f32 = 1.0 / 60.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pen {
    ThinBoxes,
    Cells,
    Sheets,
}

/// Walls round the space from 0 to `side` on each axis.
pub fn pen<D: Space>(world: &mut World<D>, pen: Pen, side: i32) {
    if pen == Pen::Cells {
        let terrain = world.insert_terrain(D::Vector::ONE).unwrap();
        let mut cells = world.terrain_mut(terrain).unwrap();
        let rock = cells.add_kind(Kind::solid()).unwrap();
        cells.fill(D::cell(-1, -1, -1), D::cell(side, side, side), rock).unwrap();
        return cells.fill(D::cell(0, 0, 0), D::cell(side - 1, side - 1, side - 1), None).unwrap();
    }
    let side = side as f32;
    for (axis, end) in (0..D::N).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        let span = |turn| D::Vector::axis((axis + turn) % D::N) * side;
        let (shape, thickness) = match pen {
            Pen::Sheets => (D::sheet(&[-span(1), span(1)], span(2)), 0.0),
            _ => (Shape::cuboid(D::Vector::from_fn(|i| if i == axis { 0.1 } else { 2.0 * side })), 0.1),
        };
        let centre = D::Vector::splat(side / 2.0) + D::Vector::axis(axis) * (end * (side + thickness) / 2.0);
        world.insert(Body::fixed().at(centre).with(Collider::solid(shape))).unwrap();
    }
}

/// Bodies one unit across on a jittered lattice, and the side of the space that holds them.
pub fn crowd<D: Space>(
    world: &mut World<D>,
    rng: &mut Rng,
    count: usize,
    sorts: &[Sort],
    masses: &[f32],
) -> (Vec<BodyId>, i32) {
    let row = (1usize..).find(|row| row.pow(D::N as u32) >= count).unwrap();
    let insert = |i: usize| {
        let at = D::Vector::from_fn(|axis| (i / row.pow(axis as u32) % row) as f32 * 1.5 + rng.float(0.6, 0.9));
        let shape = match rng.pick(sorts) {
            Sort::Ball => Shape::ball(0.5),
            Sort::Cylinder => D::cylinder(0.5, 1.0),
            _ => Shape::cuboid(D::Vector::ONE),
        };
        world.insert(Body::dynamic().mass(rng.pick(masses)).at(at).with(Collider::solid(shape))).unwrap()
    };
    ((0..count).map(insert).collect(), (row as f32 * 1.5).ceil() as i32)
}

#[track_caller]
pub fn assert_penned<D: Space>(world: &World<D>, bodies: &[BodyId], side: i32) {
    for &body in bodies {
        let position = world.position(body).unwrap();
        assert!(
            (0..D::N).all(|axis| (0.5 - CLOSE..=side as f32 - 0.5 + CLOSE).contains(&position[axis])),
            "{position:?}"
        );
    }
}

pub fn moves_in_a_step<D: Space>(world: &mut World<D>, bodies: &[BodyId]) -> Vec<D::Vector> {
    let before: Vec<_> = bodies.iter().map(|&body| world.position(body).unwrap()).collect();
    world.step(DT).unwrap();
    bodies.iter().zip(before).map(|(&body, before)| world.position(body).unwrap() - before).collect()
}

/// Steps once, and returns the bodies' mean travel.
pub fn mean_travel<D: Space>(world: &mut World<D>, bodies: &[BodyId]) -> f32 {
    moves_in_a_step(world, bodies).iter().map(|each| each.length()).sum::<f32>() / bodies.len() as f32
}

/// The signed gap between two unrotated balls or boxes of the crowd.
fn gap<D: Space>(a: &Body<D>, b: &Body<D>) -> f32 {
    let radius =
        |body: &Body<D>| if matches!(body.colliders[0].shape.view(), ShapeView::Ball { .. }) { 0.5 } else { 0.0 };
    let radii = radius(a) + radius(b);
    let apart = (a.position - b.position).abs() - D::Vector::splat(1.0 - radii);
    apart.max(D::Vector::ZERO).length() + (0..D::N).map(|axis| apart[axis]).fold(f32::MIN, f32::max).min(0.0) - radii
}

pub fn pairs<D: Space>(world: &World<D>, ids: &[BodyId]) -> Vec<(BodyId, BodyId, f32)> {
    let bodies: Vec<_> = ids.iter().map(|&id| world.body(id).unwrap()).collect();
    let pairs = (0..ids.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| (ids[a], ids[b], gap(&bodies[a], &bodies[b]))).collect()
}

pub fn worst_overlap<D: Space>(world: &World<D>, bodies: &[BodyId]) -> f32 {
    pairs(world, bodies).iter().map(|pair| -pair.2).fold(0.0, f32::max)
}

/// Steps once with every body heading for a point, and returns their moves.
pub fn chase<D: Space>(world: &mut World<D>, bodies: &[BodyId], goal: D::Vector, pace: f32) -> Vec<D::Vector> {
    for &body in bodies {
        let from = world.position(body).unwrap();
        world.set_velocity(body, (goal - from) * (pace / DT / (goal - from).length().max(1e-6))).unwrap();
    }
    moves_in_a_step(world, bodies)
}

/// The mean change in a body's move from one step to the next.
pub fn shake<V: Vector>(moves: &[Vec<V>]) -> f32 {
    let changes =
        moves.windows(2).flat_map(|two| two[0].iter().zip(&two[1]).map(|(&before, &after)| (after - before).length()));
    changes.sum::<f32>() / (moves[0].len() * (moves.len() - 1)) as f32
}

pub fn longest<V: Vector>(moves: &[Vec<V>]) -> f32 {
    moves.iter().flatten().map(|each| each.length()).fold(0.0, f32::max)
}
