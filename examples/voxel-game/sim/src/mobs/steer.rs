//! Where each mob wants to go. The engine decides where it gets to.

use jostle::glam::{Mat3, Quat, Vec3};
use jostle::{Filter, Shape};

use crate::player::nearest;
use crate::state::{DT, Mob, MobKind, Mode, What};
use crate::{Game, Pose, Result, layer};

/// The rates at which a mob nears the velocity that it wants, per second: in its senses, and when thrown.
const GRIP: f32 = 8.0;
const DRAG: f32 = 1.0;
/// The rate at which it turns to face its way, per second.
const TURNING: f32 = 6.0;
/// The mean seconds between a mob's cries, when it is one of a few.
const QUIET: f32 = 14.0;
/// Past this distance the player can neither shove a mob nor dig under it, so one that stands still can doze.
const DOZING_DISTANCE: f32 = 10.0;
/// The giants that close round a caught player stop this far away.
const RING: f32 = 2.6;
/// A height over the feet that is above a hop, and below the top of a fence.
const OVER_A_HOP: f32 = 1.3;

/// The rotation that faces the level part of a direction.
pub(super) fn facing(direction: Vec3, up: Vec3) -> Quat {
    let back = (-direction).reject_from_normalized(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(up.cross(back), up, back))
}

/// A monster's box does not turn with it: an upright box is the cheapest shape among blocks, and never wedges.
pub(super) fn body_rotation(kind: MobKind, rotation: Quat, up: Vec3) -> Quat {
    if kind.is_monster() { Quat::from_rotation_arc(Vec3::Y, up) } else { rotation }
}

impl Game {
    pub(crate) fn steer_mobs(&mut self) -> Result<()> {
        let chance_of_cry = DT / QUIET * (self.mobs.all.len() as f32).min(12.0);
        if self.rng.f32() < chance_of_cry {
            let crier = self.mobs.all[self.rng.u32(..self.mobs.all.len() as u32) as usize];
            self.announce(crier.middle(), What::Cried(crier.kind));
        }
        let everyone = self.company_feet();
        let free = self.company().iter().filter(|player| !player.is_caught);
        let free: Vec<_> = free.map(|player| player.state.position).collect();
        for index in 0..self.mobs.all.len() {
            let mut mob = self.mobs.all[index];
            let players = if mob.kind.is_monster() && !free.is_empty() { &free } else { &everyone };
            let player = nearest(players, mob.position);
            self.steer(&mut mob, player)?;
            self.mobs.all[index] = mob;
        }
        Ok(())
    }

    /// `player` is the feet of the one whom it minds.
    fn steer(&mut self, mob: &mut Mob, player: Vec3) -> Result<()> {
        let up = self.up_at(mob.position + mob.up * 0.5);
        if up != mob.up {
            self.rouse(mob)?;
            (mob.up, mob.rotation) = (up, facing(mob.rotation * Vec3::NEG_Z, up));
            self.world.set_character(mob.body, mob.kind.character(up))?;
        }
        let wish = match mob.kind {
            MobKind::Cow => self.graze(mob),
            MobKind::SmallDragon | MobKind::LargeDragon => Self::circle(mob, player),
            _ => self.chase(mob, player),
        };
        let is_still = wish == Vec3::ZERO && mob.velocity == Vec3::ZERO && mob.hurt == 0.0;
        if is_still && mob.position.distance_squared(player) > DOZING_DISTANCE.powi(2) {
            self.doze(mob)?;
        } else {
            self.rouse(mob)?;
        }
        if mob.dozing {
            return Ok(());
        }
        mob.reeling = (mob.reeling - DT).max(0.0);
        let blend = DT * if mob.reeling > 0.0 { DRAG } else { GRIP };
        mob.velocity = if mob.kind.flies() { mob.velocity.lerp(wish, blend) } else { self.tread(mob, wish, blend)? };
        if wish != Vec3::ZERO {
            mob.rotation = mob.rotation.lerp(facing(wish, up), TURNING * DT);
        }
        self.world.set_rotation(mob.body, body_rotation(mob.kind, mob.rotation, up))?;
        Ok(self.world.set_velocity(mob.body, mob.velocity)?)
    }

    /// A fixed body that stands still costs a step nothing, and still stops others and hears waves.
    fn doze(&mut self, mob: &mut Mob) -> Result<()> {
        if mob.dozing || mob.kind.flies() || self.land.is_wet(mob.middle()) {
            return Ok(());
        }
        if self.world.character_state(mob.body)?.ground.is_some_and(|ground| ground.target.cell().is_some()) {
            mob.dozing = true;
            self.world.set_velocity(mob.body, Vec3::ZERO)?;
            self.world.set_character(mob.body, None)?;
            self.world.set_mass(mob.body, None)?;
        }
        Ok(())
    }

    fn rouse(&mut self, mob: &mut Mob) -> Result<()> {
        if std::mem::take(&mut mob.dozing) {
            self.world.set_mass(mob.body, Some(mob.kind.stats().mass))?;
            self.world.set_character(mob.body, mob.kind.character(mob.up))?;
        }
        Ok(())
    }

    /// A walker's new velocity. It hops as high as the player, so a wall two blocks high or a fence holds it.
    fn tread(&self, mob: &Mob, wish: Vec3, blend: f32) -> Result<Vec3> {
        let (footing, walker) = (self.world.character_state(mob.body)?, &self.player().walker);
        let rise = mob.velocity.dot(mob.up);
        let level = (mob.velocity - mob.up * rise).lerp(wish, blend);
        let floats = self.land.is_wet(mob.middle());
        let is_stuck = footing.wall.is_some() && wish != Vec3::ZERO && mob.reeling == 0.0;
        let rise = if is_stuck && (floats || footing.grounded() && self.dares_hop(mob)?) {
            walker.jump_speed
        } else if floats {
            rise + (1.5 - rise) * GRIP * DT
        } else if footing.grounded() && rise <= 0.0 {
            0.0
        } else {
            (rise - walker.gravity * DT).max(-walker.max_fall_speed)
        };
        let level = if level.length_squared() < 1e-4 { wish } else { level };
        Ok(level + mob.up * rise)
    }

    /// A cow's chest overhangs its legs. If it hopped at a fence, it could land on that and climb on from there.
    fn dares_hop(&self, mob: &Mob) -> Result<bool> {
        if mob.kind.is_monster() {
            return Ok(true);
        }
        let outline = Shape::cuboid((mob.kind.size() + 0.3).with_y(0.1));
        let at = Pose::at(mob.position + mob.up * OVER_A_HOP).rotated(mob.rotation);
        Ok(self.world.overlap(&outline, at, Filter::default().mask(layer::WALLS))?.is_empty())
    }

    fn graze(&mut self, mob: &mut Mob) -> Vec3 {
        mob.whim.1 -= DT;
        if mob.whim.1 <= 0.0 {
            let turn = Quat::from_axis_angle(mob.up, (self.rng.f32() - 0.5) * 4.0);
            let speed = if self.rng.f32() < 0.45 { mob.kind.stats().speed } else { 0.0 };
            mob.whim = (turn * mob.rotation * Vec3::NEG_Z * speed, 2.0 + 4.0 * self.rng.f32());
        }
        mob.whim.0.reject_from_normalized(mob.up)
    }

    /// Rounds the player, and dips into the reach of a wave and climbs again.
    fn circle(mob: &mut Mob, player: Vec3) -> Vec3 {
        mob.whim.1 += DT;
        let length = mob.kind.size().z;
        let from_player = mob.position - player;
        let outward = from_player.reject_from_normalized(mob.up).normalize_or(mob.up.any_orthonormal_vector());
        let height = 1.5 + length * (0.7 + 0.6 * (mob.whim.1 * 0.5).sin());
        let goal = (outward + mob.up.cross(outward) * 0.7).normalize() * (5.0 + length * 1.5) + mob.up * height;
        // Whatever slows it is in its way, and the way round is over the top.
        let speed = mob.kind.stats().speed;
        let climb = (1.0 - mob.velocity.length() / speed).max(0.0) * 2.0;
        ((goal - from_player).normalize_or_zero() + mob.up * climb).normalize_or_zero() * speed
    }

    fn chase(&self, mob: &Mob, player: Vec3) -> Vec3 {
        let toward = player - mob.position;
        let toward = if mob.kind.flies() { toward } else { toward.reject_from_normalized(mob.up) };
        let stop = if matches!(self.mode, Mode::Caught { .. }) { RING } else { 0.1 };
        if toward.length() > stop { toward.normalize() * mob.kind.stats().speed } else { Vec3::ZERO }
    }
}
