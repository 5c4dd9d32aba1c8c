//! Moving players: on foot, and by teleport.

use jostle::Target;
use jostle::glam::{Quat, Vec2, Vec3};
use jostle_voxel::{Voxel, WalkerInput};

use super::require_in_world;
use crate::state::{DT, HOME, ME, Player, What};
use crate::{Game, Result, layer};

/// The slowest landing that is heard.
const THUD_SPEED: f32 = 7.0;
/// Below this, a player has fallen off the world.
const VOID: f32 = -160.0;
/// How many chunks a host keeps on each side of a guest: enough for the mobs that come for them.
const GUEST_RADIUS: i32 = 2;

impl Game {
    /// Puts the player's feet somewhere, at rest, and loads all the chunks round them.
    pub fn teleport(&mut self, feet: impl Into<Vec3>) -> Result<()> {
        self.put_player(ME, feet.into())
    }

    pub(crate) fn put_player(&mut self, who: usize, feet: Vec3) -> Result<()> {
        require_in_world(feet)?;
        let Player { state, walker, body, shown, .. } = &mut self.players[who];
        (state.position, state.velocity, state.character, *shown) = (feet, Vec3::ZERO, Default::default(), [feet; 2]);
        walker.set_state(&mut self.world, *body, state)?;
        if who != ME {
            return self.stream_land(0);
        }
        self.cut_camera();
        self.stream_land(usize::MAX)
    }

    /// Loads the land next to each player, and up to `budget` columns of chunks beyond.
    pub(crate) fn stream_land(&mut self, budget: usize) -> Result<()> {
        let own = if self.player().is_present { self.options.view_radius } else { GUEST_RADIUS };
        // A guest's copies of the other players need no ground.
        let walkers = if self.news.is_some() { &self.players[..] } else { &self.players[..=ME] };
        let radii = std::iter::once(own).chain(std::iter::repeat(GUEST_RADIUS));
        self.land.stream(&mut self.world, walkers.iter().map(|player| player.state.position).zip(radii), budget)
    }

    pub(crate) fn walk(&mut self, who: usize, keys: WalkerInput) -> Result<()> {
        let before = self.players[who].state;
        let pull = self.pull_at(before.position + before.up);
        let Player { state, walker, body, sprinting, .. } = &mut self.players[who];
        state.pull = pull;
        walker.step(&mut self.world, *body, state, keys, DT)?;
        let after = *state;
        *sprinting = keys.sprint && keys.movement != Vec2::ZERO && !(after.flying || after.swimming || after.sneaking);

        let fall_speed = -before.velocity.dot(before.up);
        if after.swimming && !before.swimming && fall_speed > 3.0 {
            self.announce_deed(who, after.position + after.up * 0.6, What::Splash);
        } else if after.grounded() && fall_speed > THUD_SPEED && !after.flying {
            self.announce_deed(who, after.position, What::Landed { speed: fall_speed });
        }
        if let Some(ground) = after.character.ground
            && self.players[who].take_stride(after.position.distance(before.position))
            && let Target::Cell { user_data, .. } | Target::Collider(jostle::Side { user_data, .. }) = ground.target
        {
            self.announce_deed(who, after.position, What::Footstep(Voxel::from_user_data(user_data)));
        }
        Ok(())
    }

    /// Reads back where the step left each player.
    pub(crate) fn follow_players(&mut self) -> Result<()> {
        for who in 0..self.players.len() {
            let feet = self.world.position(self.players[who].body)?;
            self.players[who].arrive(feet);
            if feet.y < VOID || require_in_world(feet).is_err() {
                self.tell(who, "You fell off the world");
                self.go_home(who)?;
            }
        }
        Ok(())
    }

    /// Stands a player on top of whatever is at the middle of the world.
    pub(crate) fn go_home(&mut self, who: usize) -> Result<()> {
        self.stand_on_top(who, self.planet().map_or(HOME, |planet| planet.centre + HOME))
    }

    /// Stands a player on the highest thing over or under a point.
    pub(crate) fn stand_on_top(&mut self, who: usize, point: Vec3) -> Result<()> {
        let level = point.with_y(HOME.y);
        self.stand(who, Vec3::Y)?;
        self.put_player(who, level)?;
        let top = self.ground_under(level + Vec3::Y * 48.0, Vec3::Y, 80.0)?;
        self.put_player(who, top.unwrap_or(level))
    }

    pub(crate) fn stand(&mut self, who: usize, up: Vec3) -> Result<()> {
        let Player { state, walker, body, frame, .. } = &mut self.players[who];
        *frame = (Quat::from_rotation_arc(state.up, up) * *frame).normalize();
        Ok(walker.stand(&mut self.world, *body, state, up)?)
    }

    /// The first floor below a point, within a distance.
    pub(crate) fn ground_under(&self, point: Vec3, up: Vec3, distance: f32) -> Result<Option<Vec3>> {
        let floors = jostle::Filter::default().mask(layer::WALLS).max_distance(distance);
        Ok(self.world.ray(point, -up, floors)?.filter(|hit| !hit.inside).map(|hit| hit.point))
    }

    /// Whether no wall stands between two points.
    pub(crate) fn is_clear(&self, from: Vec3, to: Vec3) -> Result<bool> {
        let walls = jostle::Filter::default().mask(layer::WALLS).max_distance(from.distance(to));
        Ok(self.world.ray(from, (to - from).normalize_or(Vec3::Y), walls)?.is_none())
    }
}
