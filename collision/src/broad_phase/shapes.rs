//! The general shapes of the proxies that are in pairs, copied into dense lists in their places. Those that the shape
//! cache holds are left out.

use std::ops::Range;

use super::proxies::Proxies;
use super::shape_cache::ShapeCache;
use super::{Pair, proxies_of};
use crate::base::{Bits, Dim};
use crate::geometry::{Edges, PolygonPart};
use crate::scene::Scene;
use crate::shape::PlacedShape;
use crate::store::{Cached, ColliderFlags, NONE};

/// With fewer general shapes than this, all are in the processor's cache.
const MANY_SHAPES: usize = 1024;
/// A polygon of more parts than this is better searched by its tree.
const MOST_PARTS: usize = 16;

#[derive(Default)]
pub(crate) struct Shapes<D: Dim> {
    pub cache: ShapeCache<D>,
    /// How many of the proxies are general and not in that cache.
    others: usize,
    /// By proxy: its place in the lists. Empty if there are no others.
    places: Vec<u32>,
    shapes: Vec<Cached<D>>,
    /// In 2D, beside each shape if any is concave: which of the `parts` are its own.
    own_parts: Vec<Range<u32>>,
    /// Those of the concave polygons that have few.
    parts: Vec<PolygonPart>,
    /// The proxies whose shapes have several parts.
    pub concave: Bits,
    /// The proxies that are being listed, as a set and in order.
    wanted: Bits,
    waiting: Vec<u32>,
}

impl<D: Dim> Shapes<D> {
    /// Starts on a step's proxies.
    pub fn begin(&mut self, scene: &Scene<D>, Proxies { proxies, general, .. }: &Proxies<D>) {
        self.others = general - if *general > 0 { self.cache.fill(scene, proxies) } else { 0 };
        self.places.clear();
        self.shapes.clear();
        self.own_parts.clear();
        self.parts.clear();
        self.concave.clear();
    }

    #[inline(always)]
    fn place(&self, proxy: usize) -> usize {
        self.places.get(proxy).copied().unwrap_or(NONE) as usize
    }

    #[inline(always)]
    pub fn get(&self, proxy: usize) -> Option<&Cached<D>> {
        self.shapes.get(self.place(proxy))
    }

    /// None, unless it is a concave polygon of few parts.
    #[inline(always)]
    pub fn parts(&self, proxy: usize) -> &[PolygonPart] {
        self.own_parts.get(self.place(proxy)).map_or(&[], |own| &self.parts[own.start as usize..own.end as usize])
    }

    #[inline(always)]
    pub fn are_many(&self) -> bool {
        self.shapes.len() + self.cache.polygon_count() > MANY_SHAPES
    }

    /// Lists the shapes of some more pairs. Each is elsewhere on the heap, so they are fetched many at a time.
    #[inline(never)]
    pub fn extend(&mut self, scene: &Scene<D>, Proxies { proxies, .. }: &Proxies<D>, pairs: &[Pair]) {
        if self.others == 0 {
            return;
        }
        // Room for all, so that a steady step allocates nothing as pairs come and go.
        self.shapes.reserve(self.others - self.shapes.len());
        self.places.resize(proxies.len(), NONE);
        self.wanted.clear();
        self.wanted
            .insert_all(proxies.len(), pairs.iter().flat_map(|&pair| proxies_of(pair).map(|proxy| proxy as u32)));
        let is_new = |&index: &u32| {
            let proxy = &proxies[index as usize];
            proxy.tag.flags.contains(ColliderFlags::GENERAL)
                && self.places[index as usize] == NONE
                && self.cache.turned_box(proxy).is_none()
        };
        self.waiting.clear();
        self.waiting.reserve(self.others);
        self.waiting.extend(self.wanted.iter().filter(is_new));
        let collider = |index: u32| proxies[index as usize].collider as usize;
        for group in self.waiting.chunks(64) {
            if self.waiting.len() > MANY_SHAPES {
                group.iter().for_each(|&index| scene.colliders[collider(index)].prefetch());
            }
            for &index in group {
                let (rest, proxy) = (&scene.colliders[collider(index)], &scene.proxies[collider(index)]);
                let Some(shape) = rest.general(proxy) else { continue };
                let shape = shape.moved(scene.motions[proxy.body as usize].position);
                self.places[index as usize] = self.shapes.len() as u32;
                self.shapes.push(shape);
                let is_concave = rest.shape.has_parts();
                self.concave.set(index, is_concave);
                if D::N == 2 && is_concave {
                    let first = self.parts.len() as u32;
                    add_parts(&mut self.parts, &shape.placed(&rest.shape));
                    self.own_parts.resize(self.shapes.len() - 1, 0..0);
                    self.own_parts.push(first..self.parts.len() as u32);
                }
            }
        }
    }
}

/// Adds all of a polygon's parts, or none if they are many or one has many corners.
#[inline(never)]
fn add_parts<D: Dim>(parts: &mut Vec<PolygonPart>, placed: &PlacedShape<D>) {
    let (first, hulls) = (parts.len(), placed.hulls());
    let count = hulls.len();
    if count <= MOST_PARTS {
        parts.extend(hulls.map_while(|hull| Edges::of(&hull)).map(PolygonPart::new));
    }
    if parts.len() < first + count {
        parts.truncate(first);
    }
}
