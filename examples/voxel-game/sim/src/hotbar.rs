//! What the player can hold.

use jostle_voxel::{Registry, Voxel};

use crate::{Game, Result};

const BLOCKS: &str = "stone dirt grass sand wood leaves glass water planks slab stairs fence gate door pane torch lamp \
                      ice bed cactus flower tall_grass wheat stem";

/// Something to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// Swings and slams.
    Sword,
    /// The same, and cuts twice as deep.
    GlowingSword,
    /// Digs and places.
    Block(Voxel),
}

#[derive(Clone, Debug)]
pub(crate) struct Hotbar {
    items: Vec<Item>,
    selected: usize,
}

impl Hotbar {
    pub fn new(registry: &Registry) -> Result<Self> {
        let mut items = vec![Item::Sword, Item::GlowingSword];
        for name in BLOCKS.split(' ') {
            items.push(Item::Block(registry.voxel(name)?));
        }
        Ok(Self { items, selected: 0 })
    }

    pub fn select(&mut self, slot: usize) {
        if slot < self.items.len() {
            self.selected = slot;
        }
    }

    pub fn scroll(&mut self, slots: i32) {
        self.selected = (self.selected + slots.rem_euclid(self.items.len() as i32) as usize) % self.items.len();
    }
}

impl Game {
    /// Every slot of the hotbar.
    pub fn hotbar(&self) -> &[Item] {
        &self.hotbar.items
    }

    /// The slot in hand.
    pub fn selected(&self) -> usize {
        self.hotbar.selected
    }

    /// The item in hand.
    pub fn held(&self) -> Item {
        self.hotbar.items[self.hotbar.selected]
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
