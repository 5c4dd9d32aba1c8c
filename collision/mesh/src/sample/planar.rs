//! 2D shapes as patches.
//!
//! Hulls and polygons are cut by the engine's own `hull` and `split_polygon`, so that samples cover just what collides,
//! also where an outline has repeated or collinear points. Those two are hidden because they take only valid shapes.

use jostle::glam::Vec3;
use jostle::{Dim, ShapeView};

use super::Spread;
use super::patch::{Patch, unit, widen};

pub fn of_shape<D: Dim>(shape: ShapeView<'_, D>, spread: Spread) -> Vec<Patch> {
    let widened = |points: &[D::Vector]| points.iter().map(|&point| widen::<D>(point)).collect::<Vec<_>>();
    match (shape, spread) {
        (ShapeView::Ball { radius }, _) => of_capsule(radius, 0.0, spread),
        (ShapeView::Capsule { radius, height }, _) => of_capsule(radius, height / 2.0 - radius, spread),
        (ShapeView::Cuboid { size }, _) => of_convex(&rectangle(size[0] / 2.0, size[1] / 2.0), spread),
        (ShapeView::Convex { points }, _) => {
            D::hull(points).map_or_else(Vec::new, |(corners, _)| of_convex(&widened(&corners), spread))
        }
        (ShapeView::Polygon { points }, Spread::Surface) => {
            D::split_polygon(points).iter().flatten().flat_map(|piece| of_convex(&widened(piece), spread)).collect()
        }
        (ShapeView::Polygon { points }, _) => of_ring(&widened(points), spread),
        (ShapeView::Polyline { points }, Spread::Vertices | Spread::Edges) => of_chain(widened(points), spread),
        _ => Vec::new(),
    }
}

fn rectangle(x: f32, y: f32) -> [Vec3; 4] {
    [[-x, -y], [x, -y], [x, y], [-x, y]].map(|[x, y]| Vec3::new(x, y, 0.0))
}

/// The caps' centres are at `reach` above and below the origin.
fn of_capsule(radius: f32, reach: f32, spread: Spread) -> Vec<Patch> {
    let corners @ [a, b, c, d] = rectangle(radius, reach);
    let sides = [1.0, -1.0].into_iter();
    match spread {
        Spread::Vertices => Vec::new(),
        Spread::Edges => sides
            .map(|side| Patch::Arc { y: reach * side, radius, side })
            .chain([Patch::Edge { ends: [b, c], normal: Vec3::X }, Patch::Edge { ends: [d, a], normal: -Vec3::X }])
            .collect(),
        Spread::Surface => sides
            .map(|side| Patch::HalfDisc { y: reach * side, radius, side })
            .chain(of_convex(&corners, spread))
            .collect(),
    }
}

/// The corners are in order round the shape.
fn of_convex(corners: &[Vec3], spread: Spread) -> Vec<Patch> {
    match spread {
        Spread::Surface => corners.windows(2).map(|to| Patch::Area { corners: [corners[0], to[0], to[1]] }).collect(),
        _ => of_ring(corners, spread),
    }
}

/// The outline of a polygon that is wound either way.
fn of_ring(corners: &[Vec3], spread: Spread) -> Vec<Patch> {
    let mut chain: Vec<Vec3> = corners.iter().chain(corners.first()).copied().collect();
    if chain.windows(2).map(|edge| edge[0].as_dvec3().cross(edge[1].as_dvec3()).z).sum::<f64>() < 0.0 {
        chain.reverse();
    }
    of_chain(chain, spread)
}

/// Normals point to the right of the way that the chain runs, with y up.
fn of_chain(mut chain: Vec<Vec3>, spread: Spread) -> Vec<Patch> {
    chain.dedup();
    let normals: Vec<Vec3> = chain.windows(2).map(|edge| unit((edge[1] - edge[0]).cross(Vec3::Z))).collect();
    if spread == Spread::Edges {
        let edges = chain.windows(2).zip(normals);
        return edges.map(|(edge, normal)| Patch::Edge { ends: [edge[0], edge[1]], normal }).collect();
    }
    let closed = chain.len() > 1 && chain.first() == chain.last();
    let corner = |(index, &point): (usize, &Vec3)| {
        let before = if index > 0 { normals.get(index - 1) } else { normals.last().filter(|_| closed) };
        Patch::Corner { point, normal: unit(before.into_iter().chain(normals.get(index)).sum()) }
    };
    chain.iter().enumerate().take(chain.len() - usize::from(closed)).map(corner).collect()
}
