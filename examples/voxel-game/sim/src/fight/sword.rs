//! Swinging the sword, whose edge is a swept trigger.

use crate::state::{Blow, Item, Swing, Sword, SwordState, Weapon, What};
use crate::{Game, Result};

/// The step of a swing that sends its wave: just after the blade has passed the crosshair.
const WAVE_STEP: u32 = 9;
const KNOCKBACK: f32 = 200.0;

impl Game {
    /// The sword.
    pub fn sword(&self) -> &Sword {
        self.player().sword()
    }

    pub(super) fn swing_sword(&mut self, who: usize) -> Result<()> {
        let is_held = self.holds_sword(who);
        let player = &mut self.players[who];
        let (id, eyes, head, is_clicked) = (player.id, player.eyes(), player.head(), is_held && player.primary.pressed);
        let sword = &mut player.sword;
        let next = sword.next_state(is_held, is_clicked);
        sword.is_combo_wanted =
            sword.state == SwordState::Locked(Swing::Forward) && (sword.is_combo_wanted || is_clicked);
        sword.advance(next, eyes, head);
        self.world.set_enabled(sword.body, matches!(sword.state, SwordState::Locked(_)))?;

        let SwordState::Locked(swing) = sword.state else { return Ok(()) };
        if sword.steps == 0 {
            // A teleport, so that it cuts nothing on its way from where the last swing ended.
            sword.blow = Blow::new(Some(id), eyes);
            self.world.set_position(sword.body, sword.pose.position)?;
            self.world.set_rotation(sword.body, sword.pose.rotation)?;
            self.announce_deed(who, eyes, What::Swung(swing));
            return Ok(());
        }
        sword.blow.source = eyes;
        self.world.move_to(sword.body, sword.pose.position, sword.pose.rotation)?;
        if sword.steps == WAVE_STEP { self.send_wave(who, swing) } else { Ok(()) }
    }

    pub(super) fn cut(&mut self, who: usize) -> Result<()> {
        let player = &self.players[who];
        let met: Vec<_> = self.world.contacts_for(player.sword.edge)?.map(|contact| contact.other.body).collect();
        let damage = if self.held_by(player) == Item::GlowingSword { 2 } else { 1 };
        let (impulse, mut blow) = (player.direction() * KNOCKBACK, std::mem::take(&mut self.players[who].sword.blow));
        for body in met {
            if self.hit(&mut blow, body, Weapon::Sword, impulse)? {
                self.wound(who, body, damage)?;
            }
        }
        self.players[who].sword.blow = blow;
        Ok(())
    }
}
