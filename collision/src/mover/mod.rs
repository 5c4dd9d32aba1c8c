//! One mover among the things that it cannot move: fixed colliders and terrain.
//!
//! What is near is gathered once into a list of convex pieces, and every sweep and test runs over that list. Nothing
//! here looks at a piece's neighbours to hide seams. A sweep stops only where it would sink in, which on a flush run
//! of pieces is never at a join.

mod footing;
mod free;
mod gather;
mod journey;
mod nearby;
mod shortcut;
mod shove;
mod sweep;
mod touch;
mod walk;
mod wall_planes;

use crate::base::{Aabb, Dim, Pose, Vector, VectorOps, min};
use crate::geometry::{Convex, Core, Plane};
use crate::scene::{Fixture, QueryFilter, Scene, Scope};
use crate::shape::PlacedShape;
use crate::store::ColliderFlags;
use free::Search;
pub(crate) use free::Trapped;
pub(crate) use journey::{Journey, time_by_length};
pub(crate) use shortcut::{Shortcut, Taken};
pub(crate) use shove::Move;
pub(crate) use sweep::Stop;
pub(crate) use touch::{Findings, WallContact};
pub(crate) use walk::Walk;
pub(crate) use wall_planes::WallPlane;

/// A convex part of the mover, from its position.
#[derive(Clone, Copy)]
pub(crate) struct Limb<'w, D: Dim> {
    pub convex: Convex<'w, D>,
    pub bounds: Aabb<D>,
    pub collider: u32,
    /// Its layer and mask.
    pub filter: (u32, u32),
}

/// A convex part of something near the mover.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'w, D: Dim> {
    pub convex: Convex<'w, D>,
    pub bounds: Aabb<D>,
    pub fixture: Fixture<D>,
    part: u32,
}

/// The memory of a [`Surroundings`], kept from one to the next.
#[derive(Default)]
pub(crate) struct Buffers<D: Dim> {
    limbs: Vec<Limb<'static, D>>,
    pieces: Vec<Piece<'static, D>>,
    notes: Notes<D>,
}

impl<D: Dim> Buffers<D> {
    /// For buffers that will be used with one world, again and again.
    pub fn keep(&mut self) {
        self.notes.nearby.enable();
    }
}

/// What has happened to the mover so far.
#[derive(Default)]
pub(crate) struct Notes<D: Dim> {
    pub mets: Vec<WallContact<D>>,
    /// Takes the place of `mets` during a move that will be taken back.
    pub trial_mets: Vec<WallContact<D>>,
    /// The ways in which its velocity was blocked.
    pub blocked: Vec<Plane<D>>,
    /// Where its path bent, and at what fraction of the move.
    pub trail: Vec<(f32, D::Vector)>,
    touches: Vec<touch::Touch<D>>,
    search: Search<D>,
    walls: Vec<u32>,
    in_range: Vec<(usize, usize, crate::geometry::Separation<D>)>,
    nearby: nearby::Nearby<D>,
}

pub(crate) struct Mover<'w, D: Dim> {
    pub scene: &'w Scene<D>,
    pub query: QueryFilter<'w, D>,
    pub limbs: Vec<Limb<'w, D>>,
    /// Of all the limbs.
    pub bounds: Aabb<D>,
    /// The largest side of the bounds, and their largest coordinate.
    pub size: f32,
    extent: f32,
    /// Half the thickness of the thinnest limb.
    pub min_extent: f32,
    /// Everything that overlaps `covered`, and perhaps more, in a fixed order.
    pub pieces: Vec<Piece<'w, D>>,
    covered: Aabb<D>,
    /// Whether the pieces were chosen by hand, and must not be gathered again.
    pinned: bool,
    /// Whether it falls through the one-way pieces that it touches.
    pub dropping: bool,
    pub notes: Notes<D>,
    pub narrow_tests: u32,
}

/// Keeps a list's memory while changing the lifetime of its items, which `collect` does in place.
fn recycle<From, To>(mut list: Vec<From>) -> Vec<To> {
    list.clear();
    list.into_iter().filter_map(|_| None).collect()
}

/// How deep a mover may sink unnoticed.
#[inline(always)]
fn skin<V: Vector>(at: V, tolerance: f32, min_extent: f32) -> f32 {
    // A flat query shape has no extent, and still needs a skin.
    let rounding = 2.0 * f32::EPSILON * at.max_abs();
    crate::base::max(0.5 * min(tolerance, min_extent), rounding)
}

impl<'w, D: Dim> Mover<'w, D> {
    pub fn new(scene: &'w Scene<D>, buffers: Buffers<D>) -> Self {
        Self {
            scene,
            query: QueryFilter::nobody(),
            limbs: recycle(buffers.limbs),
            bounds: Aabb::empty(),
            size: 0.0,
            extent: 0.0,
            min_extent: f32::MAX,
            pieces: recycle(buffers.pieces),
            covered: Aabb::empty(),
            pinned: false,
            dropping: false,
            notes: buffers.notes,
            narrow_tests: 0,
        }
    }

    pub fn into_buffers(self) -> Buffers<D> {
        Buffers { limbs: recycle(self.limbs), pieces: recycle(self.pieces), notes: self.notes }
    }

    /// Starts on a body. Its limbs are the colliders that walls stop.
    pub fn take_body(&mut self, body: u32, rotation: D::Rotation) {
        self.take_nobody(QueryFilter { body, scope: Scope::Walls, ..QueryFilter::nobody() });
        self.turn(rotation);
    }

    /// Starts on a mover with no limbs yet.
    pub fn take_nobody(&mut self, query: QueryFilter<'w, D>) {
        (self.query, self.dropping) = (query, false);
        self.notes.mets.clear();
        self.notes.blocked.clear();
        self.notes.trail.clear();
        self.clear_limbs();
        self.forget_pieces();
    }

    fn clear_limbs(&mut self) {
        self.limbs.clear();
        (self.bounds, self.min_extent) = (Aabb::empty(), f32::MAX);
    }

    /// Gives the body's limbs a rotation.
    pub fn turn(&mut self, rotation: D::Rotation) {
        self.clear_limbs();
        let scene = self.scene;
        for collider in scene.chain(self.query.body) {
            let proxy = &scene.proxies[collider as usize];
            if proxy.is(ColliderFlags::ACTIVE | ColliderFlags::SOLID | ColliderFlags::DYNAMIC) {
                self.query.filter = (self.query.filter.0 | proxy.layer, self.query.filter.1 | proxy.mask);
                let filter = (proxy.layer, proxy.mask);
                if !proxy.is(ColliderFlags::GENERAL) && rotation == scene.bodies[proxy.body as usize].rotation {
                    self.add_limb(
                        Convex { core: Core::Aligned(proxy.core), radius: proxy.radius },
                        proxy.bounds(),
                        collider,
                        filter,
                    );
                } else {
                    self.add_limbs(
                        &scene.placed_at(collider, Pose { position: D::Vector::ZERO, rotation }),
                        collider,
                        filter,
                    );
                }
            }
        }
    }

    pub fn add_limbs(&mut self, placed: &PlacedShape<'w, D>, collider: u32, filter: (u32, u32)) {
        placed.parts_in(&Aabb::everywhere(), |_, convex| self.add_limb(convex, convex.bounds(), collider, filter));
    }

    #[inline(always)]
    fn add_limb(&mut self, convex: Convex<'w, D>, bounds: Aabb<D>, collider: u32, filter: (u32, u32)) {
        self.set_bounds(self.bounds.union(bounds));
        self.min_extent = min(self.min_extent, bounds.size().smallest() * 0.5);
        self.limbs.push(Limb { convex, bounds, collider, filter });
    }

    #[inline(always)]
    pub fn set_bounds(&mut self, bounds: Aabb<D>) {
        (self.bounds, self.size, self.extent) =
            (bounds, bounds.size().largest(), bounds.max.max(-bounds.min).largest());
    }

    /// The gap that counts as touching, for the mover at a position.
    #[inline]
    pub fn tolerance(&self, at: D::Vector) -> f32 {
        self.scene.settings.tolerance_at(at.max_abs() + self.extent)
    }

    #[inline]
    fn skin(&self, at: D::Vector) -> f32 {
        skin(at, self.tolerance(at), self.min_extent)
    }

    #[inline(always)]
    pub fn blocks(&self, limb: &Limb<D>, piece: &Piece<D>) -> bool {
        piece.fixture.solid && self.scene.settings.masks.moves(limb.filter, piece.fixture.filter)
    }

    /// Whether a piece acts on a limb that meets it along `normal` from `at`. Only a one-way piece may not.
    #[inline(always)]
    pub fn faces(&self, limb: &Limb<D>, at: D::Vector, piece: &Piece<D>, normal: D::Vector) -> bool {
        piece
            .fixture
            .one_way
            .is_none_or(|facing| normal.dot(facing) < -0.1 && self.is_clear_of(limb, at, piece, facing))
    }

    fn is_clear_of(&self, limb: &Limb<D>, at: D::Vector, piece: &Piece<D>, facing: D::Vector) -> bool {
        // A round limb must be wholly above a flat platform, or it would catch on the platform's ends.
        let gap = if piece.convex.is_flat_toward(facing) {
            limb.convex.gap_along(at, &piece.convex, -facing)
        } else {
            crate::geometry::separation(&limb.convex, at, &piece.convex).gap
        };
        gap >= self.tolerance(at) * if self.dropping { 2.0 } else { -1.0 }
    }
}
