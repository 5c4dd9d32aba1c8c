//! A collider in its slot.

use smallvec::SmallVec;

use super::NONE;
use crate::base::{Aabb, BodyId, Dim, Placement, Pose, Vector, VectorOps, prefetch, sort_by, tidy};
use crate::geometry::{Convex, Core, Rounded};
use crate::shape::{PlacedShape, Shape};
use crate::types::{Collider, Hears, Response};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct ColliderFlags: u16 {
        const ALIVE = 1;
        const ENABLED = 1 << 1;
        const SOLID = 1 << 2;
        const SWEPT = 1 << 3;
        const HEARS_COLLIDERS = 1 << 4;
        const HEARS_CELLS = 1 << 5;
        /// Removed or disabled since the last step.
        const SILENCED = 1 << 6;
        /// Silenced before any iterator had read the last step's events.
        const SILENCED_UNREAD = 1 << 7;
        /// The flags above are state. Those below follow from it.
        const SAVED = (1 << 8) - 1;
        /// Alive and enabled, on an active body.
        const ACTIVE = 1 << 8;
        const DYNAMIC = 1 << 9;
        /// Not a rounded box along the axes, so its proxy holds only its bounds.
        const GENERAL = 1 << 10;
        const ONE_WAY = 1 << 11;
        /// Some of the resting contacts may be its own.
        const HAS_RESTING = 1 << 12;
        /// It has a surface velocity.
        const CONVEYS = 1 << 15;
        /// In a step's copy only: its body is trying to move, and was not teleported.
        const DRIVEN = 1 << 13;
        const UNDISTURBED = 1 << 14;
    }
}

/// What every step reads of a collider.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Proxy<D: Dim> {
    /// From the body's position.
    pub core: Aabb<D>,
    pub radius: f32,
    pub body: u32,
    pub layer: u32,
    pub mask: u32,
    pub flags: ColliderFlags,
    /// Which of the sleepers' trees holds it, counting from 1.
    pub static_tree: u8,
}

impl<D: Dim> Proxy<D> {
    /// From the body's position.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb<D> {
        self.core.grown(self.radius)
    }

    #[inline(always)]
    pub fn is(&self, flags: ColliderFlags) -> bool {
        self.flags.contains(flags)
    }

    /// Its layer, its mask, and whether it hears of other colliders.
    #[inline(always)]
    pub fn listener(&self) -> (u32, u32, bool) {
        (self.layer, self.mask, self.is(ColliderFlags::HEARS_COLLIDERS))
    }

    /// Solid, on a fixed body.
    #[inline(always)]
    pub fn is_wall(&self) -> bool {
        self.flags & (ColliderFlags::SOLID | ColliderFlags::DYNAMIC) == ColliderFlags::SOLID
    }
}

/// A general shape from its body's position: worked out in full, or for one made of points, its place.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cached<D: Dim> {
    Convex(Convex<'static, D>),
    Points(Placement<D>),
}

impl<D: Dim> Cached<D> {
    #[inline(always)]
    pub fn moved(&self, by: D::Vector) -> Self {
        match self {
            Self::Convex(convex) => Self::Convex(convex.detached(by).unwrap_or(*convex)),
            Self::Points(frame) => Self::Points(frame.moved(by)),
        }
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn placed_at<'a>(&self, shape: &'a Shape<D>, position: D::Vector) -> PlacedShape<'a, D> {
        self.moved(position).placed(shape)
    }

    /// `shape` is the one that it was made for.
    #[inline(always)]
    pub fn placed<'a>(&self, shape: &'a Shape<D>) -> PlacedShape<'a, D> {
        match *self {
            Self::Convex(convex) => PlacedShape::Convex(convex),
            Self::Points(frame) => shape.as_hull().map_or_else(
                || shape.place(frame),
                |hull| PlacedShape::Convex(Convex::sharp(Core::Hull { frame, hull })),
            ),
        }
    }
}

/// What few colliders have.
#[derive(Clone, Debug, Default)]
pub(crate) struct ColliderOptions<D: Dim> {
    /// Sorted, with no repeats.
    pub ignore: SmallVec<[BodyId; 2]>,
    pub merge: bool,
    pub stops: bool,
    pub surface_velocity: D::Vector,
    /// Zero if it is solid from every side.
    pub one_way: D::Vector,
}

/// What events and hits read of a collider. It is kept apart so that many fit in the cache.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Identity {
    pub user_data: u64,
    /// Its place in the order of creation.
    pub creation_index: u64,
    pub generation: u32,
    /// The body's next collider.
    pub next: u32,
}

impl Identity {
    pub fn unused(generation: u32) -> Self {
        Self { user_data: 0, creation_index: 0, generation, next: NONE }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ColliderRest<D: Dim> {
    pub shape: Shape<D>,
    pub offset: D::Vector,
    pub rotation: D::Rotation,
    pub options: Option<Box<ColliderOptions<D>>>,
    cached: Option<Box<Cached<D>>>,
}

impl<D: Dim> ColliderRest<D> {
    pub fn unused() -> Self {
        Self { shape: Shape::ball(1.0), offset: D::Vector::ZERO, rotation: D::IDENTITY, options: None, cached: None }
    }

    /// Takes all but its user data.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn assign(&mut self, proxy: &mut Proxy<D>, collider: Collider<D>) {
        (proxy.layer, proxy.mask) = (collider.layer, collider.mask);
        let mut flags = proxy.flags;
        flags.set(ColliderFlags::ENABLED, collider.enabled);
        flags.set(ColliderFlags::SOLID, collider.response == Response::Solid);
        flags.set(ColliderFlags::SWEPT, collider.swept || collider.stops);
        flags.set(ColliderFlags::HEARS_COLLIDERS, matches!(collider.hears, Hears::All | Hears::Colliders));
        flags.set(ColliderFlags::HEARS_CELLS, matches!(collider.hears, Hears::All | Hears::Cells));
        flags.set(ColliderFlags::ONE_WAY, collider.one_way.is_some());
        proxy.flags = flags;
        (self.shape, self.offset, self.rotation) = (collider.shape, collider.offset, collider.rotation);
        let (merge, stops, surface_velocity) = (collider.merge, collider.stops, tidy(collider.surface_velocity));
        let has_any = merge || stops || collider.one_way.is_some() || !surface_velocity.is_zero();
        if has_any || !collider.ignore.is_empty() || self.options.is_some() {
            let options = self.options.get_or_insert_default();
            (options.merge, options.stops, options.surface_velocity) = (merge, stops, surface_velocity);
            options.one_way = collider.one_way.unwrap_or_default();
            self.set_ignored(&collider.ignore);
        }
    }

    pub fn set_ignored(&mut self, bodies: &[BodyId]) {
        let ignore = &mut self.options.get_or_insert_default().ignore;
        *ignore = bodies.into();
        sort_by(ignore, Ord::cmp);
        ignore.dedup();
    }

    /// Some of them may have been removed.
    #[inline]
    pub fn ignored(&self) -> &[BodyId] {
        self.options.as_ref().map_or(&[], |options| &options.ignore)
    }

    #[inline]
    pub fn stops(&self) -> bool {
        self.options.as_ref().is_some_and(|options| options.stops)
    }

    #[inline]
    pub fn surface_velocity(&self) -> D::Vector {
        self.options.as_ref().map_or(D::Vector::ZERO, |options| options.surface_velocity)
    }

    #[inline]
    pub fn one_way(&self) -> D::Vector {
        self.options.as_ref().map_or(D::Vector::ZERO, |options| options.one_way)
    }

    #[inline]
    pub fn merges(&self) -> bool {
        self.options.as_ref().is_some_and(|options| options.merge)
    }

    /// All but the bodies that it ignores.
    pub fn describe(&self, proxy: &Proxy<D>, user_data: u64) -> Collider<D> {
        Collider {
            shape: self.shape.clone(),
            offset: self.offset,
            rotation: self.rotation,
            response: if proxy.is(ColliderFlags::SOLID) { Response::Solid } else { Response::Trigger },
            layer: proxy.layer,
            mask: proxy.mask,
            enabled: proxy.is(ColliderFlags::ENABLED),
            swept: proxy.is(ColliderFlags::SWEPT),
            one_way: proxy.is(ColliderFlags::ONE_WAY).then(|| self.one_way()),
            hears: match (proxy.is(ColliderFlags::HEARS_COLLIDERS), proxy.is(ColliderFlags::HEARS_CELLS)) {
                (true, true) => Hears::All,
                (true, false) => Hears::Colliders,
                (false, true) => Hears::Cells,
                (false, false) => Hears::Nothing,
            },
            user_data,
            ignore: Vec::new(),
            merge: self.merges(),
            stops: self.stops(),
            surface_velocity: self.surface_velocity(),
        }
    }

    /// Its place from the position of a body with this scale and rotation.
    #[inline]
    pub fn placement(&self, scale: D::Vector, rotation: D::Rotation) -> Placement<D> {
        Placement::from(Pose { position: self.offset, rotation: self.rotation }).scaled(scale).turned(rotation)
    }

    #[inline]
    pub fn is_unchanged_by(&self, rotation: D::Rotation) -> bool {
        self.shape.is_unchanged_by(rotation, Pose { position: self.offset, rotation: self.rotation })
    }

    /// Works out its shape on a body with this scale and rotation.
    #[inline(always)]
    pub fn place(&mut self, proxy: &mut Proxy<D>, scale: D::Vector, rotation: D::Rotation) {
        let is_as_made = (scale == D::Vector::ONE) & (rotation == D::IDENTITY) & (self.rotation == D::IDENTITY);
        match self.shape.as_rounded_at(self.offset).filter(|_| is_as_made) {
            Some(Rounded { core, radius }) => {
                (proxy.core, proxy.radius) = (core, radius);
                proxy.flags.remove(ColliderFlags::GENERAL);
            }
            None => self.transform(proxy, scale, rotation),
        }
    }

    #[inline(never)]
    fn transform(&mut self, proxy: &mut Proxy<D>, scale: D::Vector, rotation: D::Rotation) {
        // A turn that changes nothing would still round the radius.
        let frame = self.placement(scale, if self.is_unchanged_by(rotation) { D::IDENTITY } else { rotation });
        let placed = self.shape.place(frame);
        if let PlacedShape::Convex(Convex { core: Core::Aligned(core), radius }) = placed {
            (proxy.core, proxy.radius) = (core, radius);
            proxy.flags.remove(ColliderFlags::GENERAL);
        } else {
            (proxy.core, proxy.radius) = (placed.bounds(), 0.0);
            proxy.flags.insert(ColliderFlags::GENERAL);
            let whole = if let PlacedShape::Convex(convex) = placed { convex.detached(D::Vector::ZERO) } else { None };
            let cached = whole.map_or(Cached::Points(frame), Cached::Convex);
            **self.cached.get_or_insert_with(|| Box::new(cached)) = cached;
        }
    }

    /// Its shape on a body at this position.
    #[inline(always)]
    pub fn placed(&self, proxy: &Proxy<D>, position: D::Vector) -> PlacedShape<'_, D> {
        match self.general(proxy) {
            Some(cached) => cached.placed_at(&self.shape, position),
            None => {
                PlacedShape::Convex(Convex { core: Core::Aligned(proxy.core.moved(position)), radius: proxy.radius })
            }
        }
    }

    /// Asks for what the heap holds of its shape.
    #[inline(always)]
    pub fn prefetch(&self) {
        self.cached.as_deref().into_iter().for_each(prefetch);
        std::hint::black_box(self.shape.as_hull().is_some());
    }

    /// Its shape from the body's position, if the proxy does not hold all of that.
    #[inline(always)]
    pub fn general(&self, proxy: &Proxy<D>) -> Option<&Cached<D>> {
        if proxy.is(ColliderFlags::GENERAL) { self.cached.as_deref() } else { None }
    }

    /// The way that its one solid side faces on a body with this scale and rotation.
    pub fn facing(&self, scale: D::Vector, rotation: D::Rotation) -> Option<D::Vector> {
        D::rotate(rotation, self.one_way().unit()? / scale).unit()
    }
}
