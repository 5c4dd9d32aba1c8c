//! The game's state, and one step of it.

use jostle::glam::{IVec3, Vec3};
use jostle::{Diagnostics, Masks, Settings, World3};
use jostle_voxel::Registry;

use crate::build::Building;
use crate::camera::Rig;
use crate::error::require;
use crate::fight::Fighting;
use crate::hotbar::Hotbar;
use crate::input::Button;
use crate::land::Cube;
use crate::mobs::Mobs;
use crate::{Command, Gravity, Happening, Input, Land, MobKind, Mode, Moon, Options, Player, Result, Tally, What};
use crate::{blocks, clock};

/// The length of a step, in seconds.
pub const DT: f32 = 1.0 / 60.0;
/// How long a message is shown, and how long the first key of a pair waits for the second, in steps.
const MESSAGE_STEPS: u32 = 180;

/// The whole game.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) options: Options,
    pub(crate) world: World3,
    pub(crate) rng: fastrand::Rng,
    pub(crate) land: Land,
    pub(crate) player: Player,
    pub(crate) rig: Rig,
    pub(crate) hotbar: Hotbar,
    pub(crate) building: Building,
    pub(crate) fighting: Fighting,
    pub(crate) mobs: Mobs,
    pub(crate) mode: Mode,
    pub(crate) time_of_day: f32,
    pub(crate) gravity: Gravity,
    pub(crate) moon: Option<Moon>,
    /// The planet that was made flat again. It comes back in the same place, with what was built on its sides.
    pub(crate) former_planet: Option<Cube>,
    pub(crate) primary: Button,
    pub(crate) secondary: Button,
    pub(crate) tally: Tally,
    /// The first key of a pair, and the step at which it lapses.
    prefix: Option<(Command, u32)>,
    /// With the step at which it goes.
    message: (String, u32),
    happenings: Vec<Happening>,
    diagnostics: Diagnostics,
}

impl Game {
    /// A new world, with the chunks round the player loaded.
    pub fn new(options: Options) -> Result<Self> {
        let mut game = Self::bare(options, blocks::registry()?)?;
        game.begin()?;
        Ok(game)
    }

    /// A game with no chunk and no mob yet.
    pub(crate) fn bare(options: Options, registry: Registry) -> Result<Self> {
        options.validate()?;
        let mut world = World3::new(Settings::default().masks(Masks::Directional))?;
        Ok(Self {
            options,
            rng: fastrand::Rng::with_seed(options.seed),
            hotbar: Hotbar::new(&registry)?,
            land: Land::new(&mut world, registry, options.seed)?,
            player: Player::new(&mut world, options.sensitivity)?,
            rig: Rig::default(),
            building: Building::new(options.latency_ms)?,
            fighting: Fighting::new(&mut world)?,
            mobs: Mobs::default(),
            mode: Mode::Casual,
            time_of_day: options.time_of_day.map_or(clock::MORNING, f32::fract),
            gravity: Gravity::Down,
            moon: None,
            former_planet: None,
            primary: Button::default(),
            secondary: Button::default(),
            tally: Tally::default(),
            prefix: None,
            message: (String::new(), 0),
            happenings: Vec::new(),
            diagnostics: Diagnostics::default(),
            world,
        })
    }

    /// Advances by [`DT`].
    pub fn step(&mut self, input: &Input) -> Result<()> {
        require(input.movement.is_finite(), "movement", "finite", input.movement)?;
        self.happenings.clear();
        self.tally.steps += 1;
        self.turn(input.look);
        input.commands.iter().try_for_each(|&command| self.obey(command))?;
        let idle = Input::default();
        let input = if matches!(self.mode, Mode::Caught { .. }) { &idle } else { input };
        self.primary.update(input.primary);
        self.secondary.update(input.secondary);
        self.land.stream(&mut self.world, self.player.state.position, self.options.view_radius, 1)?;

        // Everything says where it is going,
        self.walk(input)?;
        self.build()?;
        self.flow_water()?;
        self.wield()?;
        self.steer_mobs()?;
        self.steer_moon()?;
        // the engine moves it,
        self.diagnostics = self.world.step(DT)?;
        // and the game hears what met.
        self.follow_player()?;
        self.offer_to_stand();
        self.follow_mobs()?;
        self.follow_moon()?;
        self.land_blows()?;
        self.keep_herd()?;
        self.pass_night()?;
        self.pass_time();
        self.follow_with_camera();
        Ok(())
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let prefix = self.prefix.take().filter(|(_, lapses)| self.tally.steps < *lapses).map(|(prefix, _)| prefix);
        match (prefix, command) {
            (_, Command::Select(slot)) => self.hotbar.select(slot),
            (_, Command::Scroll(slots)) => self.hotbar.scroll(slots),
            (_, Command::FreePlacing) => self.switch_free_placing(),
            (_, Command::Summon) => self.await_second_key(command, "Summon a dragon: L for small, M for large"),
            (Some(Command::Summon), Command::SmallDragon) => self.summon(MobKind::SmallDragon)?,
            (Some(Command::Summon), Command::LargeDragon) => self.summon(MobKind::LargeDragon)?,
            (_, Command::Challenge) => self.await_second_key(command, "Survive until dawn? Press V to begin"),
            (Some(Command::Challenge), Command::BeginNight) => self.begin_night()?,
            (_, Command::SmallDragon | Command::LargeDragon | Command::BeginNight) => {}
            (_, Command::Restart) => self.give_up_night()?,
            (_, Command::Flashlight) => self.player.flashlight = !self.player.flashlight,
            (_, Command::Planet) => self.switch_planet()?,
            (_, Command::GravityToCentre) => self.set_gravity(Gravity::ToCentre)?,
            (_, Command::GravityDown) => self.set_gravity(Gravity::Down)?,
            (_, Command::StandUp) => self.stand_up()?,
            (_, Command::Perspective(perspective)) => self.rig.perspective = perspective,
        }
        Ok(())
    }

    fn await_second_key(&mut self, first: Command, prompt: &str) {
        self.prefix = Some((first, self.tally.steps + MESSAGE_STEPS));
        self.say(prompt);
    }

    pub(crate) fn say(&mut self, message: impl Into<String>) {
        self.message = (message.into(), self.tally.steps + MESSAGE_STEPS);
    }

    pub(crate) fn announce(&mut self, position: Vec3, what: What) {
        self.happenings.push(Happening { position, what });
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

    /// A short message for the player, for a few seconds.
    pub fn message(&self) -> Option<&str> {
        (self.tally.steps < self.message.1).then_some(&self.message.0)
    }

    /// What happened in the last step.
    pub fn happenings(&self) -> &[Happening] {
        &self.happenings
    }

    /// The counts so far.
    pub fn tally(&self) -> Tally {
        self.tally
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
