//! A top-down shooter with a pool of bullets that hit the first thing in their way, pierce, ricochet or explode.

use jostle::glam::{Vec2, vec2};
use jostle::{Body, BodyId, Character, Collider, ColliderId, Event, EventOrder, Filter, Kind, Phase, Pose};
use jostle::{Result, Settings, Shape, World2};

const DT: f32 = 1.0 / 60.0;
/// Ten tiles a step: far more than a wall is thick.
const BULLET_SPEED: f32 = 600.0;
const BLAST_RADIUS: f32 = 4.0;

const WALLS: u32 = 1;
const ACTORS: u32 = 2;
const BULLETS: u32 = 4;

/// A letter is an enemy, and `@` the player.
#[rustfmt::skip]
const LEVEL: [&str; 9] = [
    "########################",
    "#                      #",
    "#                      #",
    "#                      #",
    "# @   a  b  c  d  #    #",
    "#                 #    #",
    "#         e       # g  #",
    "#               f #    #",
    "########################",
];

#[derive(Clone, Copy, Default)]
struct Ammo {
    /// How many enemies it goes through, and how many walls it glances off.
    pierces: u32,
    ricochets: u32,
    explodes: bool,
}

struct Bullet {
    body: BodyId,
    collider: ColliderId,
    ammo: Ammo,
}

struct Game {
    world: World2,
    player: BodyId,
    /// A bullet's user data is its place here. One that is disabled is free.
    pool: Vec<Bullet>,
    fallen: String,
}

impl Game {
    fn new() -> Result<Self> {
        let mut world = World2::new(Settings::default().order(EventOrder::Time))?;
        let actor = Body::dynamic().character(Character::default().floating());
        let actor = actor.with(Collider::solid(Shape::ball(0.4)).layer(ACTORS));
        let (walls, mut player) = (world.insert_terrain([1.0, 1.0])?, None);
        let wall = world.terrain_mut(walls)?.add_kind(Kind::solid())?;
        for (y, row) in (0..).zip(LEVEL.iter().rev()) {
            for (x, letter) in (0..).zip(row.chars()) {
                let actor = actor.clone().at(vec2(x as f32, y as f32) + 0.5).user_data(letter.into());
                match letter {
                    ' ' => {}
                    '#' => world.terrain_mut(walls)?.set([x, y], wall)?,
                    '@' => player = Some(world.insert(actor)?),
                    _ => _ = world.insert(actor)?,
                }
            }
        }
        Ok(Self { world, player: player.expect("the level has a player"), pool: Vec::new(), fallen: String::new() })
    }

    fn fire(&mut self, toward: Vec2, ammo: Ammo) -> Result<()> {
        let Self { world, player, pool, .. } = self;
        let free = pool.iter().position(|bullet| world.enabled(bullet.body) == Ok(false)).unwrap_or(pool.len());
        if free == pool.len() {
            let body = world.insert(Body::fixed().user_data(free as u64))?;
            let tip = Collider::trigger(Shape::ball(0.05)).stops().layer(BULLETS).mask(WALLS | ACTORS);
            pool.push(Bullet { body, collider: world.add_collider(body, tip)?, ammo });
        }
        let (bullet, from) = (&mut pool[free], world.position(*player)?);
        bullet.ammo = ammo;
        world.edit_collider(bullet.collider, |tip| tip.ignore = vec![*player])?;
        world.set_position(bullet.body, from)?;
        world.set_velocity(bullet.body, (toward - from).normalize() * BULLET_SPEED)?;
        world.set_enabled(bullet.body, true)
    }

    fn update(&mut self) -> Result<()> {
        self.world.step(DT)?;
        while let Some(event) = self.world.next_event_in(Phase::Enter) {
            let this = event.this();
            let Some(bullet) = self.pool.get_mut(this.body_data as usize).filter(|bullet| bullet.body == this.body)
            else {
                continue;
            };
            let (ammo, victim) =
                (&mut bullet.ammo, if let Event::Collider(hit) = event { Some(hit.other.body) } else { None });
            // A bullet that stops hears nothing behind what it hit. To pierce is to fly on once that has gone.
            let charges = if victim.is_some() { &mut ammo.pierces } else { &mut ammo.ricochets };
            if let Some(left) = charges.checked_sub(1) {
                *charges = left;
                if victim.is_none() {
                    self.world.set_velocity(this.body, self.world.bounced(this.body, 1.0)?)?;
                }
            } else {
                self.world.set_enabled(this.body, false)?;
            }
            let victims =
                if ammo.explodes { self.in_blast(self.world.position(this.body)?)? } else { Vec::from_iter(victim) };
            victims.into_iter().try_for_each(|victim| self.kill(victim))?;
        }
        Ok(())
    }

    /// Those within the radius that no wall shields.
    fn in_blast(&self, centre: Vec2) -> Result<Vec<BodyId>> {
        let near = self.world.overlap(&Shape::ball(BLAST_RADIUS), Pose::at(centre), Filter::default().mask(ACTORS))?;
        let mut caught = Vec::new();
        for body in near.iter().filter_map(|target| target.body()) {
            let shield = self.world.ray_to(centre, self.world.position(body)?, Filter::default().mask(WALLS))?;
            caught.extend(shield.is_none().then_some(body));
        }
        Ok(caught)
    }

    fn kill(&mut self, body: BodyId) -> Result<()> {
        self.fallen.extend(char::from_u32(self.world.user_data(body)? as u32));
        self.world.remove(body)
    }
}

/// Fires each sort of bullet. Returns whom each felled, and how many bullets were ever made.
fn play() -> Result<(Vec<(&'static str, String)>, usize)> {
    let (mut game, plain) = (Game::new()?, Ammo::default());
    let shots = [
        ("a plain shot", vec2(20.0, 4.5), plain),
        ("one that pierces once", vec2(20.0, 4.5), Ammo { pierces: 1, ..plain }),
        // At the image of `e` in the bottom wall.
        ("one that ricochets", vec2(10.5, -0.4), Ammo { ricochets: 1, ..plain }),
        ("a rocket", vec2(18.0, 2.5), Ammo { explodes: true, ..plain }),
    ];
    let mut log = Vec::new();
    for (name, toward, ammo) in shots {
        game.fire(toward, ammo)?;
        (0..10).try_for_each(|_| game.update())?;
        log.push((name, std::mem::take(&mut game.fallen)));
    }
    Ok((log, game.pool.len()))
}

fn main() -> Result<()> {
    let (log, bullets) = play()?;
    log.iter().for_each(|(shot, fallen)| println!("{shot} felled {fallen}"));
    println!("bullets in the pool: {bullets}");
    Ok(())
}

#[test]
fn one_pooled_bullet_fells_all_but_the_enemy_behind_the_wall() {
    let (log, bullets) = play().unwrap();
    assert_eq!(log.iter().map(|(_, fallen)| fallen).collect::<Vec<_>>(), ["a", "bc", "e", "fd"]);
    assert_eq!(bullets, 1);
    main().unwrap();
}
