//! A body in its slot.

use super::{CharacterSettings, Identity, NONE};
use crate::base::{Dim, Pose, Vector, max, min};
use crate::types::{Character, CharacterState};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct BodyFlags: u16 {
        const ALIVE = 1;
        const ENABLED = 1 << 1;
        /// Fixed, and left out of steps until something changes it.
        const ASLEEP = 1 << 2;
        /// Changed lately, so likely to change again: not worth putting to sleep yet.
        const DISTURBED = 1 << 3;
        /// Events may name it, so its slot outlives it.
        const LINGERS = 1 << 4;
        /// The flags above are state. Those below follow from it.
        const SAVED = (1 << 5) - 1;
        /// Alive, enabled and not scaled to nothing.
        const ACTIVE = 1 << 5;
        /// Few colliders, of which some are active, and it does not walk or ride, so a step may only add its velocity.
        const PLAIN = 1 << 6;
        const SEVERAL_COLLIDERS = 1 << 7;
        const CHARACTER = 1 << 8;
        /// It travels to a pose in the next step or, during a step, one of its colliders does.
        const HAS_TARGET = 1 << 9;
        /// Few colliders, of which just one is an active solid.
        const ONE_SOLID = 1 << 10;
        /// A character that does not float.
        const WALKS = 1 << 11;
        const HAS_LONG_PUSH = 1 << 12;
        /// Its last move ended where it began, and it has not been changed since. See `step::standstills`.
        const STOOD_STILL = 1 << 13;
        /// In the scene's set of that name.
        const UNSTEPPED = 1 << 15;
    }
}

/// What every step reads of a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion<D: Dim> {
    pub position: D::Vector,
    pub velocity: D::Vector,
    /// The velocity of the last step, less what was blocked.
    pub slid: D::Vector,
    pub generation: u32,
    /// Its first collider.
    pub first: u32,
    /// Zero if it is fixed.
    pub mass: f32,
    /// Half the thickness of its thinnest solid collider, or zero if it has none.
    pub min_extent: f32,
    pub flags: BodyFlags,
    /// That of the last pack that it was in. See `solver::drift`.
    pub freedom: i8,
    /// Its last push, if that was longer than its margin. See `broad_phase::long_pushes`.
    pub long_push: u8,
}

impl<D: Dim> Motion<D> {
    pub fn unused(generation: u32) -> Self {
        let zero = D::Vector::ZERO;
        let flags = BodyFlags::empty();
        Self {
            position: zero,
            velocity: zero,
            slid: zero,
            generation,
            first: NONE,
            mass: 0.0,
            min_extent: 0.0,
            flags,
            freedom: 0,
            long_push: 0,
        }
    }

    #[inline(always)]
    pub fn set_long_push(&mut self, long_push: u8) {
        self.long_push = long_push;
        self.flags.set(BodyFlags::HAS_LONG_PUSH, long_push > 0);
    }

    /// Its colliders, oldest first.
    #[inline(always)]
    pub fn chain<'a>(&self, identities: &'a [Identity]) -> impl Iterator<Item = u32> + use<'a, D> {
        let several = self.flags.contains(BodyFlags::SEVERAL_COLLIDERS);
        let next = move |&slot: &u32| several.then(|| identities[slot as usize].next).filter(|&next| next != NONE);
        std::iter::successors(Some(self.first).filter(|&first| first != NONE), next)
    }

    /// Whether it is a floating character.
    #[inline(always)]
    pub fn floats(&self) -> bool {
        self.flags & (BodyFlags::CHARACTER | BodyFlags::WALKS) == BodyFlags::CHARACTER
    }

    /// Whether it is fixed and has a solid collider.
    #[inline(always)]
    pub fn is_wall(&self) -> bool {
        !self.is_dynamic() & (self.min_extent > 0.0)
    }

    #[inline(always)]
    pub fn is_dynamic(&self) -> bool {
        self.mass > 0.0
    }

    /// Whether it is `PLAIN`, and is to follow its velocity.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.flags & (BodyFlags::PLAIN | BodyFlags::HAS_TARGET) == BodyFlags::PLAIN
    }

    /// Whether walls stop it and correction moves it.
    #[inline(always)]
    pub fn yields(&self) -> bool {
        (self.mass > 0.0) & (self.min_extent > 0.0)
    }

    /// How far correction may move it before its neighbours are looked for again.
    #[inline(always)]
    pub fn margin(&self, dt: f32) -> f32 {
        let most = self.max_margin();
        min(max(1.5 * dt * self.velocity.length(), 0.2 * most), most)
    }

    #[inline(always)]
    pub fn max_margin(&self) -> f32 {
        if self.is_dynamic() { 0.5 * self.min_extent } else { 0.0 }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BodyRest<D: Dim> {
    pub rotation: D::Rotation,
    pub scale: D::Vector,
    pub user_data: u64,
    /// Its last collider.
    pub last: u32,
    /// Boxed, since most bodies have neither.
    pub control: Option<Box<Control<D>>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Control<D: Dim> {
    /// Where `move_to` sends it in the next step.
    pub target: Option<Pose<D>>,
    pub controller: Option<Controller<D>>,
    /// If it is swept, where `move_character` has taken it since the last step, up to but not including where it is.
    pub trail: Vec<D::Vector>,
    /// The motion that dynamic bodies have kept `move_character` from making, with which it pushes in the next step.
    pub pressed: D::Vector,
}

#[derive(Clone, Debug)]
pub(crate) struct Controller<D: Dim> {
    pub character: Character<D>,
    pub settings: CharacterSettings<D>,
    pub state: CharacterState<D>,
}

impl<D: Dim> BodyRest<D> {
    pub fn unused() -> Self {
        Self { rotation: D::IDENTITY, scale: D::Vector::ONE, user_data: 0, last: NONE, control: None }
    }

    #[inline]
    pub fn target(&self) -> Option<Pose<D>> {
        self.control.as_ref()?.target
    }

    #[inline]
    pub fn trail(&self) -> &[D::Vector] {
        self.control.as_ref().map_or(&[], |control| &control.trail)
    }

    pub fn clear_trail(&mut self) {
        self.control.iter_mut().for_each(|control| control.trail.clear());
    }

    #[inline]
    pub fn controller(&self) -> Option<&Controller<D>> {
        self.control.as_ref()?.controller.as_ref()
    }

    #[inline]
    pub fn controller_mut(&mut self) -> Option<&mut Controller<D>> {
        self.control.as_mut()?.controller.as_mut()
    }
}
