//! Cows, dragons and monsters: their coming and going.

mod herd;
mod kind;
mod replica;
mod saved;
mod steer;

use jostle::glam::{FloatExt, Quat, Vec3};
use jostle::{Body, BodyId, Dim3};

pub use kind::MobKind;
pub(crate) use replica::MobView;
pub(crate) use saved::SavedMob;

use crate::player::{nearest, require_in_world};
use crate::{DT, Game, Player, Pose, Result, What};

/// How long a wounded mob flashes, in seconds.
const FLASH: f32 = 0.3;
/// A mob this far from every player is forgotten.
const LOST: f32 = 140.0;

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
    up: Vec3,
    /// The level velocity that a wandering mob wants, and the seconds until it thinks again.
    whim: (Vec3, f32),
    /// The seconds until a thrown mob has its wits back.
    reeling: f32,
    /// Whether it stands still far from the player, as a fixed body.
    dozing: bool,
    pub(crate) body: BodyId,
}

impl Mob {
    /// The middle of its body.
    pub fn middle(&self) -> Vec3 {
        self.position + self.up * (self.kind.size().y / 2.0)
    }

    /// Notes where a step has left it.
    fn arrive(&mut self, position: Vec3, velocity: Vec3) {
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
    all: Vec<Mob>,
    last_id: u32,
    /// How often one has been tried near a player.
    tries: usize,
}

impl Mobs {
    pub fn of_body(&mut self, body: BodyId) -> Option<&mut Mob> {
        self.all.iter_mut().find(|mob| mob.body == body)
    }
}

impl Game {
    /// Every mob, oldest first.
    pub fn mobs(&self) -> &[Mob] {
        &self.mobs.all
    }

    /// Adds a mob, facing the nearest player, and returns its id.
    pub fn spawn(&mut self, kind: MobKind, feet: impl Into<Vec3>) -> Result<u32> {
        let position = feet.into();
        let rotation = steer::facing(nearest(&self.company_feet(), position) - position, self.up_at(position));
        Ok(self.add_mob(kind, position, rotation)?.id)
    }

    fn add_mob(&mut self, kind: MobKind, position: Vec3, rotation: Quat) -> Result<&mut Mob> {
        require_in_world(position)?;
        let (id, pose, up) = (self.mobs.last_id + 1, Pose::at(position).rotated(rotation), self.up_at(position));
        let mob = self.make_mob(id, kind, pose, up, kind.body(up))?;
        self.mobs.last_id = id;
        self.mobs.all.push(mob);
        Ok(self.mobs.all.last_mut().expect("one was just added"))
    }

    fn make_mob(&mut self, id: u32, kind: MobKind, pose: Pose, up: Vec3, body: Body<Dim3>) -> Result<Mob> {
        let Pose { position, rotation } = pose;
        Ok(Mob {
            id,
            kind,
            position,
            rotation,
            velocity: Vec3::ZERO,
            health: kind.stats().health,
            hurt: 0.0,
            stride: self.rng.f32() * std::f32::consts::TAU,
            up,
            whim: (Vec3::ZERO, 2.0 + 3.0 * self.rng.f32()),
            reeling: 0.0,
            dozing: false,
            body: self.world.insert(body.at(position).rotated(steer::body_rotation(kind, rotation, up)))?,
        })
    }

    /// Tries once to add a mob on dry ground with room for it, at a distance in a range from a player, each in turn.
    pub(crate) fn spawn_nearby(&mut self, kind: MobKind, least: f32, farthest: f32) -> Result<()> {
        self.mobs.tries += 1;
        let Player { state, frame, .. } = self.company()[self.mobs.tries % self.company().len()];
        let up = state.up;
        let outward = Quat::from_axis_angle(up, self.rng.f32() * std::f32::consts::TAU) * up.any_orthonormal_vector();
        let evenly_by_area = (least * least).lerp(farthest * farthest, self.rng.f32()).sqrt();
        let spot = state.position + outward * evenly_by_area;
        // A monster must not appear next to someone else.
        if kind.is_monster() && nearest(&self.company_feet(), spot).distance(spot) < least / 2.0 {
            return Ok(());
        }
        let Some(feet) = self.ground_under(spot + up * 30.0, up, 90.0)? else { return Ok(()) };
        let size = kind.size();
        let room = jostle::Shape::cuboid(Vec3::new(size.z, size.y, size.z));
        let at = Pose::at(feet + up * (size.y / 2.0 + 0.05)).rotated(frame);
        let in_the_way = self.world.overlap(&room, at, jostle::Filter::default().mask(crate::layer::WALLS))?;
        let on_a_tree = self.land.voxel((feet - up * 0.5).floor().as_ivec3()) == self.land.palette.leaves;
        if require_in_world(feet).is_ok() && in_the_way.is_empty() && !on_a_tree && !self.land.is_wet(feet + up * 0.5) {
            self.spawn(kind, feet)?;
        }
        Ok(())
    }

    pub(crate) fn count(&self, is_counted: impl Fn(MobKind) -> bool) -> usize {
        self.mobs().iter().filter(|mob| is_counted(mob.kind)).count()
    }

    pub(crate) fn wound(&mut self, who: usize, body: BodyId, damage: u32) -> Result<()> {
        let Some(mob) = self.mobs.of_body(body) else { return Ok(()) };
        (mob.health, mob.hurt) = (mob.health.saturating_sub(damage), FLASH);
        if mob.health == 0 {
            self.players[who].tally.mobs_killed += 1;
            self.dissolve(|mob| mob.body == body)?;
        }
        Ok(())
    }

    /// Removes mobs in a way that the player sees.
    pub(crate) fn dissolve(&mut self, goes: impl Fn(&Mob) -> bool) -> Result<()> {
        for mob in self.mobs.all.extract_if(.., |mob| goes(mob)).collect::<Vec<_>>() {
            self.world.remove(mob.body)?;
            self.announce(mob.middle(), What::Died(mob));
        }
        Ok(())
    }

    /// Reads back where the step left each mob, and forgets those with no ground left under them.
    pub(crate) fn follow_mobs(&mut self) -> Result<()> {
        for mob in self.mobs.all.iter_mut().filter(|mob| !mob.dozing) {
            let position = self.world.position(mob.body)?;
            mob.arrive(position, self.world.slid_velocity(mob.body)?);
        }
        let players = self.company_feet();
        let is_lost = |mob: &mut Mob| {
            let off_the_land =
                self.land.cube.is_none() && !self.land.is_loaded(mob.position.with_y(0.0).floor().as_ivec3());
            off_the_land || mob.position.distance_squared(nearest(&players, mob.position)) > LOST * LOST
        };
        Ok(self.mobs.all.extract_if(.., is_lost).try_for_each(|mob| self.world.remove(mob.body))?)
    }
}
