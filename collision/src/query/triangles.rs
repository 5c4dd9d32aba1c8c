//! Which triangle of a mesh, or segment of a polyline, a contact is on. It is worked out when asked, so that no contact
//! has to carry it.

use crate::base::tolerance::PARALLEL;
use crate::base::{Dim, Pose, Vector};
use crate::geometry::{Convex, separation};
use crate::scene::Scene;
use crate::shape::PlacedShape;
use crate::store::ColliderFlags;

impl<D: Dim> Scene<D> {
    /// Whether a collider is a mesh, a heightfield or a polyline, and is switched on.
    #[inline]
    pub fn is_hollow(&self, collider: u32) -> bool {
        self.proxies[collider as usize].is(ColliderFlags::ACTIVE | ColliderFlags::GENERAL)
            && self.colliders[collider as usize].shape.is_hollow()
    }

    /// The triangle nearest to a point.
    pub fn triangle_at(&self, mesh: u32, point: D::Vector, normal: D::Vector) -> Option<u32> {
        let (nearest, _) = self.is_hollow(mesh).then(|| self.placed(mesh).nearest(point, 1e10))??;
        self.squarest_triangle(mesh, &[PlacedShape::Convex(Convex::point(point))], nearest.gap, point, normal)
    }

    /// The triangle that a body's solids touch at a position.
    pub fn triangle_touching(&self, mesh: u32, body: u32, position: D::Vector, normal: D::Vector) -> Option<u32> {
        let solids = self.active_colliders(body).filter(|&own| self.proxies[own as usize].is(ColliderFlags::SOLID));
        let solids: Vec<_> = solids.map(|own| self.placed_at(own, Pose { position, ..self.pose_of(body) })).collect();
        let middle = solids.first().filter(|_| self.is_hollow(mesh))?.bounds().center();
        self.squarest_triangle(mesh, &solids, 0.0, middle, normal)
    }

    /// Of the triangles that are about `gap` from some shapes, the one most square to a normal. Of several in one plane,
    /// it is the nearest to a point.
    #[inline(never)]
    fn squarest_triangle(
        &self,
        mesh: u32,
        shapes: &[PlacedShape<D>],
        gap: f32,
        point: D::Vector,
        normal: D::Vector,
    ) -> Option<u32> {
        let mut best: Option<(f32, f32, u32)> = None;
        for shape in shapes {
            let range = gap + 4.0 * self.settings.tolerance_in(&shape.bounds().grown(gap));
            self.placed(mesh).parts_in(&shape.bounds().grown(range), |index, part| {
                let found = shape.separation(D::Vector::ZERO, &PlacedShape::Convex(part), range);
                if found.is_some_and(|found| found.gap <= range) {
                    let facing = part.sheet_normal().map_or(0.0, |face| face.dot(normal).abs());
                    let distance = separation(&Convex::point(D::Vector::ZERO), point, &part).gap;
                    let is_better = |(other_facing, other_distance, other): (f32, f32, u32)| match facing - other_facing
                    {
                        gain if gain.abs() > 1.0 - PARALLEL => gain > 0.0,
                        _ => (distance, index) < (other_distance, other),
                    };
                    if best.is_none_or(is_better) {
                        best = Some((facing, distance, index));
                    }
                }
            });
        }
        best.map(|(.., index)| index)
    }
}
