//! Choosing what to hold.

use crate::Game;
use crate::state::{Item, Player};

impl Game {
    pub(crate) fn select(&mut self, who: usize, slot: usize) {
        if slot < self.hotbar.len() {
            self.players[who].slot = slot;
        }
    }

    pub(crate) fn scroll(&mut self, who: usize, slots: i32) {
        let ahead = slots.rem_euclid(self.hotbar.len() as i32) as usize;
        self.select(who, (self.players[who].slot + ahead) % self.hotbar.len());
    }

    /// Every slot of the hotbar.
    pub fn hotbar(&self) -> &[Item] {
        &self.hotbar
    }

    /// The slot in hand.
    pub fn selected(&self) -> usize {
        self.player().slot
    }

    /// The item in hand.
    pub fn held(&self) -> Item {
        self.held_by(self.player())
    }

    /// The item in any player's hand.
    pub fn held_by(&self, player: &Player) -> Item {
        self.hotbar[player.slot]
    }

    /// The slot that holds the block of this name.
    pub fn slot_of(&self, block: &str) -> Option<usize> {
        let item = Item::Block(self.registry().voxel(block).ok()?);
        self.hotbar().iter().position(|&other| other == item)
    }

    /// The name that the player sees.
    pub fn item_name(&self, item: Item) -> &str {
        match item {
            Item::Sword => "Sword",
            Item::GlowingSword => "Glowing Sword",
            Item::Block(voxel) => self.registry().block(voxel).map_or("", |block| &block.show_name),
        }
    }
}
