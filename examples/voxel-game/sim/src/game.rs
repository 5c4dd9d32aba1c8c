//! The whole of the game's state.

use jostle::glam::{IVec3, Vec3};
use jostle::{Diagnostics, Masks, Settings, World3};
use jostle_voxel::Registry;

use crate::land::Cube;
use crate::state::{
    Building, Fighting, Gravity, Happening, Item, MORNING, Mobs, Mode, Moon, News, Player, Rig, Roster, Tally, What,
    hotbar_items,
};
use crate::{Land, Options, Result};

/// The whole game.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) options: Options,
    pub(crate) world: World3,
    pub(crate) rng: fastrand::Rng,
    pub(crate) land: Land,
    /// The one at this screen is first, at [`ME`].
    pub(crate) players: Vec<Player>,
    pub(crate) roster: Roster,
    pub(crate) rig: Rig,
    pub(crate) hotbar: Vec<Item>,
    pub(crate) building: Building,
    pub(crate) fighting: Fighting,
    pub(crate) mobs: Mobs,
    pub(crate) mode: Mode,
    pub(crate) time_of_day: f32,
    pub(crate) gravity: Gravity,
    pub(crate) moon: Option<Moon>,
    /// The planet that was made flat again. It comes back in the same place, with what was built on its sides.
    pub(crate) former_planet: Option<Cube>,
    pub(crate) steps: u32,
    pub(crate) happenings: Vec<Happening>,
    /// On a host, what its guests have yet to hear, each with the id of a player who has predicted it.
    pub(crate) news: Option<Vec<(News, Option<u32>)>>,
    pub(crate) diagnostics: Diagnostics,
}

impl Game {
    /// A game with no chunk and no mob yet.
    pub(crate) fn bare(options: Options, registry: Registry) -> Result<Self> {
        options.validate()?;
        let mut world = World3::new(Settings::default().masks(Masks::Directional))?;
        Ok(Self {
            options,
            rng: fastrand::Rng::with_seed(options.seed),
            hotbar: hotbar_items(&registry)?,
            land: Land::new(&mut world, registry, options.seed)?,
            players: vec![Player::new(&mut world, 0, options.sensitivity)?],
            roster: Roster::default(),
            rig: Rig::default(),
            building: Building::new(options.latency_ms)?,
            fighting: Fighting::default(),
            mobs: Mobs::default(),
            mode: Mode::Casual,
            time_of_day: options.time_of_day.map_or(MORNING, f32::fract),
            gravity: Gravity::Down,
            moon: None,
            former_planet: None,
            steps: 0,
            happenings: Vec::new(),
            news: None,
            diagnostics: Diagnostics::default(),
            world,
        })
    }

    pub(crate) fn announce(&mut self, position: Vec3, what: What) {
        self.happenings.push(Happening { position, what });
        self.spread(News::of(position, what), None);
    }

    /// Announces something that a player does, and so has seen already if they are a guest.
    pub(crate) fn announce_deed(&mut self, who: usize, position: Vec3, what: What) {
        self.happenings.push(Happening { position, what });
        self.spread(News::of(position, what), Some(who));
    }

    /// Tells the guests, if there can be any, but for the player who has predicted it.
    pub(crate) fn spread(&mut self, news: News, predicted_by: Option<usize>) {
        if let Some(unheard) = &mut self.news {
            unheard.push((news, predicted_by.map(|who| self.players[who].id)));
        }
    }

    /// The options that it started with. A loaded game has the save's seed.
    pub fn options(&self) -> Options {
        self.options
    }

    /// The blocks and their light.
    pub fn land(&self) -> &Land {
        &self.land
    }

    /// The chunks that look different since the last call, among them those that are no longer loaded.
    pub fn take_changed_chunks(&mut self) -> Vec<IVec3> {
        self.land.take_changed()
    }

    /// The definitions of the blocks. Ids are dense: a voxel's id is its index in [`Registry::blocks`].
    pub fn registry(&self) -> &Registry {
        &self.land.registry
    }

    /// What happened in the last step.
    pub fn happenings(&self) -> &[Happening] {
        &self.happenings
    }

    /// The player's counts so far.
    pub fn tally(&self) -> Tally {
        Tally { steps: self.steps, ..self.player().tally }
    }

    /// The collision world, for drawing its colliders and contacts.
    pub fn world(&self) -> &World3 {
        &self.world
    }

    /// The work that the engine did in the last step.
    pub fn diagnostics(&self) -> Diagnostics {
        self.diagnostics
    }
}
