//! The awake general shapes that have quick tests, in the world's axes. Each is kept until its collider turns or changes.
//!
//! This is a cache: a step gives the same bits with a new one.

use super::AwakeProxy;
use crate::base::{Bits, Dim, Vector};
use crate::geometry::{Edges, TurnedBox};
use crate::scene::Scene;
use crate::shape::PlacedShape;
use crate::store::ColliderFlags;

/// Marks on a place, which put it beyond the lists: its shape is out of date, or has no quick test.
const STALE: u32 = 1 << 31;
const UNFIT: u32 = 1 << 30;
const NO_PLACE: u32 = UNFIT - 1;

#[derive(Default)]
pub(crate) struct ShapeCache<D: Dim> {
    /// By collider: its place in the lists.
    places: Vec<u32>,
    boxes: Vec<TurnedBox<D>>,
    /// In 2D, each from the lowest corner of its bounds.
    edges: Vec<Edges>,
    /// Whether any shape in it has been a turned box, and whether any has been another polygon.
    pub has_boxes: bool,
    has_polygons: bool,
}

impl<D: Dim> ShapeCache<D> {
    /// Marks some colliders as stale, and empties the set.
    pub fn forget(&mut self, colliders: &mut Bits) {
        for collider in colliders.iter() {
            self.places.get_mut(collider as usize).into_iter().for_each(|place| *place |= STALE);
        }
        colliders.clear();
    }

    /// Adds those that it lacks. Gives how many of the proxies it holds.
    #[inline(never)]
    pub fn fill(&mut self, scene: &Scene<D>, proxies: &[AwakeProxy<D>]) -> usize {
        self.places.resize(scene.proxies.len().max(self.places.len()), STALE | NO_PLACE);
        let mut held = 0;
        for proxy in proxies.iter().filter(|proxy| proxy.tag.flags.contains(ColliderFlags::GENERAL)) {
            let collider = proxy.collider as usize;
            if self.places[collider] >= STALE {
                let place = self.places[collider] & NO_PLACE;
                self.places[collider] = self.put(scene, collider, place).unwrap_or(place | UNFIT);
            }
            held += usize::from(self.places[collider] < UNFIT);
        }
        held
    }

    /// Gives its place, which is new only if it had none.
    #[inline(never)]
    fn put(&mut self, scene: &Scene<D>, collider: usize, place: u32) -> Option<u32> {
        let proxy = &scene.proxies[collider];
        let PlacedShape::Convex(shape) = scene.colliders[collider].placed(proxy, D::Vector::ZERO) else { return None };
        let (turned, place) = (TurnedBox::of(&shape), self.boxes.len().min(place as usize));
        if D::N == 2 {
            set_or_push(&mut self.edges, place, Edges::of(&shape)?.moved(-proxy.core.min));
        }
        set_or_push(&mut self.boxes, place, if D::N == 2 { turned.unwrap_or(TurnedBox::none()) } else { turned? });
        self.has_boxes |= turned.is_some();
        self.has_polygons |= turned.is_none();
        Some(place as u32)
    }

    #[inline(always)]
    fn place(&self, proxy: &AwakeProxy<D>) -> usize {
        let place = self.places.get(proxy.collider as usize).copied().unwrap_or(STALE);
        (place | (STALE * u32::from(!proxy.tag.flags.contains(ColliderFlags::GENERAL)))) as usize
    }

    /// It has one for just the proxies that it holds, though any other polygon's is [`TurnedBox::none`].
    #[inline(always)]
    pub fn turned_box(&self, proxy: &AwakeProxy<D>) -> Option<&TurnedBox<D>> {
        self.boxes.get(self.place(proxy))
    }

    #[inline(always)]
    pub fn edges(&self, proxy: &AwakeProxy<D>) -> Option<&Edges> {
        self.edges.get(self.place(proxy))
    }

    #[inline(always)]
    pub fn any_edges(&self) -> Option<&Edges> {
        self.edges.first()
    }

    #[inline(always)]
    pub fn polygon_count(&self) -> usize {
        if self.has_polygons { self.edges.len() } else { 0 }
    }
}

#[inline(always)]
fn set_or_push<T>(list: &mut Vec<T>, place: usize, item: T) {
    if place < list.len() { list[place] = item } else { list.push(item) }
}
