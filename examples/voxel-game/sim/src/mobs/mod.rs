//! Cows, dragons and monsters: their coming and going.

mod herd;
mod replica;
mod saved;
mod steer;

use jostle::glam::{FloatExt, Quat, Vec3};
use jostle::{Body, BodyId, Dim3};

pub(crate) use replica::MobView;
pub(crate) use saved::SavedMob;

use crate::player::{nearest, require_in_world};
use crate::state::{Mob, MobKind, Player, What};
use crate::{Game, Pose, Result};

/// How long a wounded mob flashes, in seconds.
const FLASH: f32 = 0.3;
/// A mob this far from every player is forgotten.
const LOST: f32 = 140.0;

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
