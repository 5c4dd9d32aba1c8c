//! The solid shapes of a 2D level, and their edges as faces that are drawn out along z.

use std::collections::{BTreeMap, HashMap};

use jostle::glam::{DVec3, Vec2};
use jostle::{Dim2, Response, Shape, ShapeView};
use jostle_tilemap::Collision;

use crate::bot::Units;
use crate::faces::{Face, Faces};

/// A line through some points. A shape with an inside ends where it began.
pub struct Outline(Vec<DVec3>);

impl Outline {
    fn new(shape: &Shape<Dim2>, place: impl Fn(Vec2) -> DVec3) -> Self {
        let closed = |points: &[Vec2]| [points, &points[..1]].concat();
        let points = match shape.view() {
            ShapeView::Cuboid { size } => {
                closed(&[Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|at| (at - 0.5) * size))
            }
            ShapeView::Convex { points } => closed(&parry2d::transformation::convex_hull(points)),
            ShapeView::Polygon { points } => closed(points),
            ShapeView::Polyline { points } => points.to_vec(),
            other => panic!("no outline for {other:?}"),
        };
        Self(points.into_iter().map(place).collect())
    }

    pub fn contains(&self, point: DVec3) -> bool {
        let passes_on_the_right = |ends: &&[DVec3]| {
            let (a, b) = (ends[0], ends[1]);
            (a.y > point.y) != (b.y > point.y) && a.lerp(b, (point.y - a.y) / (b.y - a.y)).x > point.x
        };
        self.0.first() == self.0.last() && self.0.windows(2).filter(passes_on_the_right).count() % 2 == 1
    }
}

pub fn of(collision: &Collision, units: Units) -> Vec<Outline> {
    let mut outlines = Vec::new();
    for grid in &collision.grids {
        let mut cells: Vec<_> = grid.cells.iter().copied().collect::<HashMap<_, _>>().into_iter().collect();
        cells.sort_by_key(|(cell, _)| cell.to_array());
        for (cell, kind) in cells {
            for part in grid.kinds[usize::from(kind.0)].parts.iter().filter(|part| part.response == Response::Solid) {
                let place =
                    |point| units.to_metres(grid.origin + (cell.as_vec2() + part.offset + point) * grid.cell_size);
                outlines.push(Outline::new(&part.shape, place));
            }
        }
    }
    for body in &collision.bodies {
        for collider in body.colliders.iter().filter(|collider| collider.response == Response::Solid) {
            let turn = Vec2::from_angle(collider.rotation);
            let place = |point| units.to_metres(body.position + collider.offset + turn.rotate(point));
            outlines.push(Outline::new(&collider.shape, place));
        }
    }
    outlines
}

/// An edge that two neighbours share from either side is inside the wall, and is left out.
pub fn faces(outlines: &[Outline]) -> Faces {
    let mut edges = BTreeMap::new();
    for outline in outlines {
        let area: f64 = outline.0.windows(2).map(|ends| ends[0].cross(ends[1]).z).sum();
        for ends in outline.0.windows(2) {
            let [a, b] = if area > 0.0 { [ends[0], ends[1]] } else { [ends[1], ends[0]] };
            let [from, to] = [a, b].map(|end| end.to_array().map(|x| (x * 1e5).round() as i64));
            if edges.remove(&(to, from)).is_none() {
                edges.insert((from, to), [a, b]);
            }
        }
    }
    let face = |[a, b]: [DVec3; 2]| Face::new(vec![a - DVec3::Z, b - DVec3::Z, b + DVec3::Z, a + DVec3::Z]);
    Faces::new(edges.into_values().filter_map(face).collect())
}
