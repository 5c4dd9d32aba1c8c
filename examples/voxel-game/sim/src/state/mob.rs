//! A cow, a dragon or a monster, and the list of them all.

use jostle::BodyId;
use jostle::glam::{Quat, Vec3};

use super::{DT, MobKind};

/// A cow, a dragon or a monster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mob {
    /// A number that no other mob of this game has had.
    pub id: u32,
    /// What it is.
    pub kind: MobKind,
    /// The middle of its underside.
    pub position: Vec3,
    /// It faces its own -z.
    pub rotation: Quat,
    /// In metres a second.
    pub velocity: Vec3,
    /// The cuts that it can still take.
    pub health: u32,
    /// The seconds left of its flash after a wound.
    pub hurt: f32,
    /// The phase of its legs or wings, in radians.
    pub stride: f32,
    pub(crate) up: Vec3,
    /// The level velocity that a wandering mob wants, and the seconds until it thinks again.
    pub(crate) whim: (Vec3, f32),
    /// The seconds until a thrown mob has its wits back.
    pub(crate) reeling: f32,
    /// Whether it stands still far from the player, as a fixed body.
    pub(crate) dozing: bool,
    pub(crate) body: BodyId,
}

impl Mob {
    /// The middle of its body.
    pub fn middle(&self) -> Vec3 {
        self.position + self.up * (self.kind.size().y / 2.0)
    }

    /// Notes where a step has left it.
    pub(crate) fn arrive(&mut self, position: Vec3, velocity: Vec3) {
        let pace = if self.kind.flies() { 6.0 * DT } else { 4.0 * position.distance(self.position) };
        self.stride = (self.stride + pace / self.kind.size().y.sqrt()) % std::f32::consts::TAU;
        (self.position, self.velocity, self.hurt) = (position, velocity, (self.hurt - DT).max(0.0));
    }

    /// Its top, its middle and a point near its underside: a blow that can reach one of them hits it.
    pub(crate) fn exposed_points(&self) -> [Vec3; 3] {
        [0.95, 0.5, 0.15].map(|share| self.position + self.up * (self.kind.size().y * share))
    }

    pub(crate) fn throw(&mut self, impulse: Vec3) {
        let change = impulse / self.kind.stats().mass;
        self.velocity += change;
        self.reeling = self.reeling.max((change.length() * 0.06).min(1.0));
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Mobs {
    pub all: Vec<Mob>,
    pub last_id: u32,
    /// How often one has been tried near a player.
    pub tries: usize,
}

impl Mobs {
    pub fn of_body(&mut self, body: BodyId) -> Option<&mut Mob> {
        self.all.iter_mut().find(|mob| mob.body == body)
    }
}
