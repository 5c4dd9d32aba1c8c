//! Who is in the world: their coming and going.

use jostle::glam::{Quat, Vec3};
use jostle::{Filter, Shape};

use crate::state::{ME, Mode, Player, Tally};
use crate::{Game, Pose, Result, layer};

/// How many places round another player a newcomer tries, along a spiral.
const PLACES: u32 = 64;
/// The turn from one to the next, in radians, which spreads them most evenly.
const GOLDEN_ANGLE: f32 = 2.4;

/// The nearest of some places to a point, or the point itself if there are none.
pub(crate) fn nearest(places: &[Vec3], point: Vec3) -> Vec3 {
    let by_distance = |a: &Vec3, b: &Vec3| a.distance_squared(point).total_cmp(&b.distance_squared(point));
    places.iter().copied().min_by(by_distance).unwrap_or(point)
}

impl Game {
    /// Everyone in the world but [`Game::player`].
    pub fn other_players(&self) -> &[Player] {
        &self.players[ME + 1..]
    }

    /// How many players have been in the world during this game, its own among them.
    pub fn players_seen(&self) -> u32 {
        self.roster.arrivals + u32::from(self.player().is_present)
    }

    /// [`Game::tally`], with what a host's guests have done added.
    pub fn total_tally(&self) -> Tally {
        let others = self.other_players().iter().map(|player| player.tally);
        others.fold(self.tally().with_deeds_of(self.roster.departed), Tally::with_deeds_of)
    }

    /// Takes the player out of the world, for a host at which nobody plays. Guests arrive where the player stood.
    pub fn withdraw_player(&mut self) -> Result<()> {
        self.players[ME].is_present = false;
        Ok(self.world.set_enabled(self.players[ME].body, false)?)
    }

    pub(crate) fn index_of(&self, id: u32) -> Option<usize> {
        self.players.iter().position(|player| player.id == id)
    }

    /// The players whom mobs live round: those present, or else the one who is not.
    pub(crate) fn company(&self) -> &[Player] {
        if self.player().is_present || self.other_players().is_empty() { &self.players } else { self.other_players() }
    }

    pub(crate) fn company_feet(&self) -> Vec<Vec3> {
        self.company().iter().map(|player| player.state.position).collect()
    }

    /// Adds a player with no place yet, and returns their index.
    pub(crate) fn add_player(&mut self, id: u32) -> Result<usize> {
        self.players.push(Player::new(&mut self.world, id, self.options.sensitivity)?);
        self.roster.arrivals += 1;
        Ok(self.players.len() - 1)
    }

    /// Adds a guest beside whoever has been here longest, and returns their index.
    pub(crate) fn add_guest(&mut self) -> Result<usize> {
        let Player { state, frame, look, .. } = self.company()[0];
        let feet = self.room_near(state.position, frame)?;
        let who = self.add_player(self.roster.arrivals + 1)?;
        let guest = &mut self.players[who];
        (guest.state.up, guest.frame, guest.look.yaw) = (state.up, frame, look.yaw);
        guest.is_caught = matches!(self.mode, Mode::Caught { .. });
        self.put_player(who, feet)?;
        // It finds its ground now, so that the guest and the host start from the same state.
        self.world.move_character(self.players[who].body, Vec3::ZERO)?;
        Ok(who)
    }

    fn room_near(&self, feet: Vec3, frame: Quat) -> Result<Vec3> {
        let (up, walker) = ((frame * Vec3::Y).round(), self.player().walker);
        let room = Shape::cuboid([walker.width + 0.2, walker.height - 0.1, walker.width + 0.2]);
        for place in (0..PLACES).map(|place| place as f32) {
            let spot = feet + frame * Quat::from_rotation_y(place * GOLDEN_ANGLE) * Vec3::X * place.sqrt() * 1.5;
            let Some(ground) = self.ground_under(spot + up * 1.5, up, 60.0)? else { continue };
            let middle = Pose::at(ground + up * (walker.height / 2.0)).rotated(frame);
            if self.world.overlap(&room, middle, Filter::default().mask(layer::WALLS | layer::WALKERS))?.is_empty() {
                return Ok(ground);
            }
        }
        Ok(feet)
    }

    pub(crate) fn remove_player(&mut self, who: usize) -> Result<()> {
        let player = self.players.remove(who);
        self.roster.departed = self.roster.departed.with_deeds_of(player.tally);
        let bodies = [player.body, player.sword.body].into_iter().chain(player.slam.and_then(|slam| slam.body()));
        Ok(bodies.into_iter().try_for_each(|body| self.world.remove(body))?)
    }
}
