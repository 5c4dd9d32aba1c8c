//! A guest's copies of the mobs and the other players, which glide toward where the host last had them.

use jostle::glam::{FloatExt, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::UPDATE_STEPS;
use super::messages::PlayerView;
use crate::error::require;
use crate::mobs::MobView;
use crate::state::{DT, ME};
use crate::{Game, Pose, Result, layer};

/// A glide outlasts the wait for the next update by this many steps, so that one that is late does not stop it.
const SPARE_STEPS: u32 = 3;
/// The longest wait that a glide is stretched over.
const LONGEST_WAIT: u32 = 30;

#[derive(Debug)]
struct Glide<T> {
    goal: T,
    steps_left: u32,
    steps_waited: u32,
}

impl<T: Copy> Glide<T> {
    /// The next goal is expected after as long a wait as this one took.
    fn aim(glides: &mut FxHashMap<u32, Self>, id: u32, goal: T) {
        let waited = glides.get(&id).map_or(0, |glide| glide.steps_waited);
        glides.insert(id, Self { goal, steps_left: waited.max(UPDATE_STEPS) + SPARE_STEPS, steps_waited: 0 });
    }

    /// The goal, and the share of the way there to go in this step.
    fn step(&mut self) -> (T, f32) {
        let share = 1.0 / self.steps_left as f32;
        (self.steps_left, self.steps_waited) =
            ((self.steps_left - 1).max(1), (self.steps_waited + 1).min(LONGEST_WAIT));
        (self.goal, share)
    }
}

#[derive(Debug, Default)]
pub struct Copies {
    mobs: FxHashMap<u32, Glide<Pose>>,
    players: FxHashMap<u32, Glide<PlayerView>>,
}

impl Copies {
    pub fn take_mobs(&mut self, game: &mut Game, views: impl Iterator<Item = MobView>, gone: &[u32]) -> Result<()> {
        for view in views {
            Glide::aim(&mut self.mobs, view.id, game.copy_mob(view)?);
        }
        gone.iter().for_each(|id| _ = self.mobs.remove(id));
        game.forget_mobs(gone)
    }

    /// `views` has everyone else who is in the world.
    pub fn take_players(&mut self, game: &mut Game, views: &[PlayerView]) -> Result<()> {
        for (id, _) in self.players.extract_if(|&id, _| views.iter().all(|view| view.id != id)) {
            game.index_of(id).map_or(Ok(()), |who| game.remove_player(who))?;
        }
        for &view in views {
            let is_sound = view.frame.is_none_or(Quat::is_normalized) && (view.yaw + view.pitch).is_finite();
            require(is_sound && view.id != game.player().id, "another player", "someone else, and finite", view)?;
            let who = game.index_of(view.id).map_or_else(|| add_player(game, view), Ok)?;
            game.select(who, view.slot);
            let player = &mut game.players[who];
            (player.frame, player.slam) = (view.frame.unwrap_or_default(), view.slam.map(Into::into));
            let state = &mut player.state;
            (state.up, state.flying, state.sneaking) = (player.frame * Vec3::Y, view.flying, view.sneaking);
            Glide::aim(&mut self.players, view.id, view);
        }
        Ok(())
    }

    pub fn step(&mut self, game: &mut Game) -> Result<()> {
        game.move_copied_mobs(|mob| {
            let here = Pose::at(mob.position).rotated(mob.rotation);
            let (goal, share) = self.mobs.get_mut(&mob.id).map_or((here, 0.0), Glide::step);
            Pose::at(here.position.lerp(goal.position, share)).rotated(here.rotation.lerp(goal.rotation, share))
        })?;
        for player in &mut game.players[ME + 1..] {
            let Some((goal, share)) = self.players.get_mut(&player.id).map(Glide::step) else { continue };
            let moved = (goal.feet - player.state.position) * share;
            player.state.velocity = moved / DT;
            player.take_stride(moved.reject_from_normalized(player.state.up).length());
            player.arrive(player.state.position + moved);
            player.look.yaw += ((goal.yaw - player.look.yaw + 180.0).rem_euclid(360.0) - 180.0) * share;
            player.look.pitch = player.look.pitch.lerp(goal.pitch, share);
            let (eyes, head) = (player.eyes(), player.head());
            player.sword.advance((goal.sword != player.sword.state).then_some(goal.sword), eyes, head);
            game.world.set_position(player.body, player.state.position)?;
            game.world.set_rotation(player.body, player.frame)?;
        }
        Ok(())
    }
}

/// A copy is a fixed body that sees nothing: it is only in the way of new blocks.
fn add_player(game: &mut Game, view: PlayerView) -> Result<usize> {
    let who = game.add_player(view.id)?;
    let player = &mut game.players[who];
    (player.state.position, player.shown, player.look.yaw) = (view.feet, [view.feet; 2], view.yaw);
    game.world.set_character(player.body, None)?;
    game.world.set_mass(player.body, None)?;
    game.world.edit_collider(player.collider, |hull| hull.mask = layer::NOTHING)?;
    Ok(who)
}
