//! Tests of a pair with a concave polygon, part by part.

use super::{AwakeProxy, BroadPhase, Pair, proxies_of};
use crate::base::Dim;
use crate::geometry::{Edges, PolygonPart, VisitSeparation};
use crate::scene::Scene;
use crate::store::ColliderFlags;

impl<D: Dim> BroadPhase<D> {
    /// Visits the separations of a pair's parts that are within `range`, with the first proxy moved by `shift`. It may
    /// visit some twice.
    #[inline(never)]
    pub fn each_separation(
        &self,
        scene: &Scene<D>,
        pair: Pair,
        shift: D::Vector,
        range: f32,
        visit: VisitSeparation<D>,
    ) {
        let (proxies, indices) = (self.proxies(pair), proxies_of(pair));
        let (mut first, mut second) = (None, None);
        let (a, b) = (self.parts(indices[0], &mut first), self.parts(indices[1], &mut second));
        if !a.is_empty() && !b.is_empty() && PolygonPart::each_separation(a, shift, b, range, visit).is_some() {
            return;
        }
        let [a, b] = self.placed(scene, pair);
        let a_is_older = scene.creation_index(proxies[0].collider) < scene.creation_index(proxies[1].collider);
        let (older, by, younger) = if a_is_older { (&a, shift, &b) } else { (&b, -shift, &a) };
        older.each_separation(by, younger, range, &mut |found, _| {
            if found.gap < range {
                visit(if a_is_older { found } else { found.flipped().moved(shift) });
            }
        });
    }

    /// Empty if they are many or one has many corners. A convex shape is put in `whole`.
    #[inline(always)]
    fn parts<'a>(&'a self, index: usize, whole: &'a mut Option<PolygonPart>) -> &'a [PolygonPart] {
        if self.shapes.concave.contains(index as u32) {
            return self.shapes.parts(index);
        }
        *whole = self.as_one_part(&self.listed.proxies[index]);
        whole.as_slice()
    }

    #[inline(never)]
    fn as_one_part(&self, proxy: &AwakeProxy<D>) -> Option<PolygonPart> {
        let edges = match proxy.tag.flags.contains(ColliderFlags::GENERAL) {
            true => *self.shapes.cache.edges(proxy)?,
            false => Edges::of_box(proxy.core.size(), proxy.radius),
        };
        Some(PolygonPart::new(edges.moved(proxy.core.min)))
    }
}
