//! A platformer: push a crate into a hole, ride a conveyor, dash over a pit, climb a ladder and wall-jump up a shaft.

use jostle::glam::{Vec2, vec2};
use jostle::{Body, BodyId, Character, Collider, Event, Kind, Part, Phase, Result, Shape, World2};

const DT: f32 = 1.0 / 60.0;
// In tiles and seconds, with y up.
const GRAVITY: f32 = 40.0;
const RUN: f32 = 6.0;
const CLIMB: f32 = 4.0;
const JUMP: f32 = 13.0;
const DASH: f32 = 20.0;
const DASH_FRAMES: u32 = 12;
/// User data.
const LADDER: u64 = 1;

#[rustfmt::skip]
const LEVEL: [&str; 15] = [
    "                               #       #",
    "                               #       #",
    "                               #  ######",
    "                               #  #     ",
    "                               #  #     ",
    "                               #  #     ",
    "                                  #     ",
    "                          H       #     ",
    "                          H########     ",
    "                          H#            ",
    "                          H#            ",
    "                          H#            ",
    "                          H#            ",
    "######## ##>>>>##      #####            ",
    "#################      #####            ",
];

#[derive(Clone, Copy, Default)]
struct Input {
    stick: Vec2,
    jump: bool,
    dash: bool,
}

struct Game {
    world: World2,
    player: BodyId,
    crates: Vec<BodyId>,
    on_ladder: bool,
    dash_left: u32,
}

impl Game {
    fn new() -> Result<Self> {
        let mut world = World2::default();
        let level = world.insert_terrain([1.0, 1.0])?;
        let mut level = world.terrain_mut(level)?;
        let kinds = [
            ('#', Kind::solid()),
            ('>', Kind::solid().surface_velocity([3.0, 0.0])),
            ('H', Kind::default().with(Part::trigger()).user_data(LADDER)),
        ];
        for (letter, kind) in kinds {
            let kind = level.add_kind(kind)?;
            for (y, row) in (-2..).zip(LEVEL.iter().rev()) {
                row.match_indices(letter).try_for_each(|(x, _)| level.set([x as i32, y], kind))?;
            }
        }

        // Each offset puts the body's position at its feet.
        let standing = |width, height| Collider::solid(Shape::rect(width, height)).at([0.0, height / 2.0]);
        let low_crate = world.insert(Body::dynamic().at([3.0, 0.0]).with(standing(1.0, 0.25)))?;
        let tall_crate = world.insert(Body::dynamic().at([6.0, 0.0]).with(standing(0.8, 1.0)))?;
        let controller = Character::default().step_height(0.3).snap(0.3).corner_correction(0.2).bodies_as_ground();
        // With `merge`, a ladder of any length gives one Enter and one Exit.
        let player = Body::dynamic().at([1.0, 0.0]).character(controller).with(standing(0.6, 0.9).merge());
        let player = world.insert(player)?;
        Ok(Self { world, player, crates: vec![low_crate, tall_crate], on_ladder: false, dash_left: 0 })
    }

    fn update(&mut self, input: Input) -> Result<()> {
        let Self { world, player, .. } = self;
        // Gravity is the game's. A floor or a ceiling takes away the speed that it blocks.
        let (state, fall) = (world.character_state(*player)?, vec2(0.0, -GRAVITY * DT));
        let mut velocity = vec2(input.stick.x * RUN, world.slid_velocity(*player)?.y) + fall;
        self.dash_left = if input.dash { DASH_FRAMES } else { self.dash_left.saturating_sub(1) };
        if self.dash_left > 0 {
            velocity = vec2(input.stick.x * DASH, 0.0);
        } else if self.on_ladder {
            velocity.y = input.stick.y * CLIMB;
        } else if input.jump && state.grounded() {
            velocity.y = JUMP;
        } else if let Some(wall) = state.wall.filter(|_| input.jump) {
            velocity = vec2(wall.normal.x * RUN, JUMP);
        }
        world.set_velocity(*player, velocity)?;
        for &body in &self.crates {
            world.set_velocity(body, vec2(0.0, world.slid_velocity(body)?.y) + fall)?;
        }
        world.step(DT)?;

        for event in world.events_in(Phase::Enter | Phase::Exit) {
            if let Event::Cell(contact) = event
                && (contact.this.body, contact.user_data) == (*player, LADDER)
            {
                self.on_ladder = contact.phase == Phase::Enter;
            }
        }
        Ok(())
    }

    fn feet(&self) -> Vec2 {
        self.world.position(self.player).expect("the player is never removed")
    }

    /// Stands in for a person: holds the stick until something happens.
    fn hold(&mut self, stick: Vec2, until: impl Fn(&Self) -> bool) -> Result<()> {
        for _ in 0..600 {
            self.update(Input { stick, ..Input::default() })?;
            if until(self) {
                return Ok(());
            }
        }
        panic!("the player is stuck at {}", self.feet());
    }
}

/// Plays the level through, and returns where the player's feet were after each part.
fn play() -> Result<Vec<(&'static str, Vec2)>> {
    let (mut game, mut log, right) = (Game::new()?, Vec::new(), Vec2::X);
    let state = |game: &Game| game.world.character_state(game.player).expect("the player is a character");

    game.hold(right, |game| game.feet().x >= 3.0)?;
    log.push(("stepped onto a crate", game.feet()));
    game.hold(right, |game| game.feet().x >= 11.5)?;
    game.hold(Vec2::ZERO, |game| game.feet().x >= 15.0)?;
    log.push(("rode the conveyor", game.feet()));

    game.hold(right, |game| game.feet().x >= 17.0)?;
    game.update(Input { stick: right, jump: true, dash: false })?;
    game.hold(right, |game| game.feet().y >= 1.5)?;
    game.update(Input { stick: right, jump: false, dash: true })?;
    game.hold(right, |game| state(game).grounded())?;
    log.push(("dashed over the pit", game.feet()));

    game.hold(right, |game| game.on_ladder)?;
    game.hold(Vec2::ONE, |game| !game.on_ladder)?;
    game.hold(right, |game| game.feet().x >= 33.6)?;
    log.push(("climbed the ladder", game.feet()));

    let mut stick = right;
    game.update(Input { stick, jump: true, dash: false })?;
    game.hold(stick, |game| game.feet().y >= 6.5)?;
    while !state(&game).grounded() {
        stick = -stick;
        game.update(Input { stick, jump: true, dash: false })?;
        game.hold(stick, |game| state(game).wall.is_some() || state(game).grounded())?;
    }
    log.push(("wall-jumped up the shaft", game.feet()));
    Ok(log)
}

fn main() -> Result<()> {
    play()?.iter().for_each(|(part, feet)| println!("{part}, to {feet:.2}"));
    Ok(())
}

#[test]
fn each_part_of_the_level_is_passed_at_its_height() {
    let heights: Vec<_> = play().unwrap().iter().map(|(_, feet)| (feet.y * 100.0).round() / 100.0).collect();
    assert_eq!(heights, [0.25, 0.0, 0.0, 5.0, 11.0]);
    main().unwrap();
}
