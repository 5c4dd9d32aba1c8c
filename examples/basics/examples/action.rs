//! A 3D action game: footsteps by material, a crouch under a beam, a camera boom, a grenade, a punch with a limb's
//! hitbox, and a shot that is judged by where its target was when the player saw it.

use std::collections::VecDeque;
use std::error::Error;

use jostle::glam::{Quat, Vec3, vec3};
use jostle::{Body, BodyId, Character, Collider, ColliderId, Dim3, Filter, Pose, Result, Shape, World3};
use jostle_mesh::Model;

const DT: f32 = 1.0 / 60.0;
const FALL: Vec3 = vec3(0.0, -20.0 * DT, 0.0);
const RADIUS: f32 = 0.4;
const STANDING: f32 = 1.8;
const CROUCHED: f32 = 1.0;
const BOOM: f32 = 4.0;
/// How many steps back a shot can be judged.
const HISTORY: usize = 30;

const LEVEL: u32 = 1;
const ACTORS: u32 = 2;
const HITBOXES: u32 = 4;

/// Grass up to x = 10, and stone from there.
const GROUND: &str = "v -10 0 -9\nv -10 0 9\nv 10 0 9\nv 10 0 -9\nv 40 0 9\nv 40 0 -9\n\
                      usemtl grass\nf 1 2 3 4\nusemtl stone\nf 4 3 5 6\n";

fn trunk(height: f32) -> Collider<Dim3> {
    Collider::solid(Shape::capsule(RADIUS, height)).at(Vec3::Y * height / 2.0).layer(ACTORS).mask(LEVEL | ACTORS)
}

struct Game {
    world: World3,
    /// By triangle of the ground.
    materials: Vec<Option<String>>,
    player: BodyId,
    trunk: ColliderId,
    fist: ColliderId,
    height: f32,
    enemy: BodyId,
    head: ColliderId,
    /// Where the enemy's head was after each step, the latest first.
    history: VecDeque<Pose<Dim3>>,
    grenades: Vec<BodyId>,
}

impl Game {
    fn new() -> Result<Self, Box<dyn Error>> {
        let mut world = World3::default();
        let ground = Model::read("ground.obj", GROUND.as_bytes(), |path| std::fs::read(path))?;
        let materials = ground.materials().map(|name| name.map(str::to_owned)).collect();
        world.insert(Body::fixed().with(Collider::solid(ground.mesh().shape())))?;
        let block = |centre: Vec3, size: Vec3| Body::fixed().at(centre).with(Collider::solid(Shape::cuboid(size)));
        // A wall behind the start, and a beam to crouch under.
        world.insert(block(vec3(-2.5, 2.0, 0.0), vec3(1.0, 4.0, 18.0)))?;
        world.insert(block(vec3(6.0, 1.7, 0.0), vec3(2.0, 1.0, 18.0)))?;

        let actor = Body::dynamic().character(Character::default().step_height(0.3).snap(0.3));
        let hitbox = |radius| Collider::trigger(Shape::ball(radius)).layer(HITBOXES).mask(HITBOXES);
        let player = world.insert(actor.clone())?;
        let enemy = world.insert(actor.at([13.0, 0.0, 0.0]).with(trunk(STANDING)))?;
        Ok(Self {
            trunk: world.add_collider(player, trunk(STANDING))?,
            fist: world.add_collider(player, hitbox(0.1).at([0.0, 1.6, 0.0]).swept())?,
            head: world.add_collider(enemy, hitbox(0.15).at([0.0, 1.6, 0.0]))?,
            world,
            materials,
            player,
            height: STANDING,
            enemy,
            history: VecDeque::new(),
            grenades: Vec::new(),
        })
    }

    fn update(&mut self, walk: Vec3, crouch: bool) -> Result<()> {
        let Self { world, player, .. } = self;
        // There is room to stand if the crouched shape also fits where the head would be.
        let has_room = world.fits(*player, world.position(*player)? + Vec3::Y * (STANDING - self.height))?;
        self.height = if crouch || !has_room { CROUCHED } else { STANDING };
        world.edit_collider(self.trunk, |collider| *collider = trunk(self.height))?;
        world.set_velocity(*player, walk.with_y(world.slid_velocity(*player)?.y) + FALL)?;
        for &grenade in &self.grenades {
            world.set_velocity(grenade, world.bounced(grenade, 0.5)? + FALL)?;
        }
        world.step(DT)?;

        self.history.push_front(Pose::at(world.position(self.enemy)? + world.collider(self.head)?.offset));
        self.history.truncate(HISTORY);
        Ok(())
    }

    fn footstep(&self) -> Result<Option<&str>> {
        let Some(ground) = self.world.character_state(self.player)?.ground else { return Ok(None) };
        let triangle = self.world.surface_triangle(self.player, self.world.position(self.player)?, &ground)?;
        Ok(triangle.and_then(|triangle| self.materials[triangle as usize].as_deref()))
    }

    /// How far behind the player's head the camera can be.
    fn boom(&self) -> Result<f32> {
        let head = Pose::at(self.world.position(self.player)? + Vec3::Y * (self.height - RADIUS));
        let hit =
            self.world.cast(&Shape::ball(0.3), head, -Vec3::X, Filter::default().mask(LEVEL).max_distance(BOOM))?;
        Ok(hit.map_or(BOOM, |hit| hit.distance))
    }

    fn throw(&mut self, velocity: Vec3) -> Result<BodyId> {
        let hand = self.world.position(self.player)? + Vec3::Y * 1.4;
        let shell = Collider::solid(Shape::ball(0.1)).layer(ACTORS).ignore(self.player);
        let grenade = self.world.insert(Body::dynamic().mass(0.01).at(hand).velocity(velocity).with(shell))?;
        self.grenades.push(grenade);
        Ok(grenade)
    }

    /// Whether a shot hits the enemy's head where it was some steps ago, with no wall in between.
    fn is_headshot(&self, from: Vec3, direction: Vec3, lag: usize) -> Result<bool> {
        let wall = self.world.ray(from, direction, Filter::default().mask(LEVEL))?;
        let reach = wall.map_or(f32::INFINITY, |wall| wall.distance);
        Ok(self.world.collider(self.head)?.shape.ray(self.history[lag], from, direction, reach)?.is_some())
    }
}

#[derive(Debug, Default)]
struct Outcome {
    boom_at_the_wall: f32,
    grenade_bounced_back: bool,
    footsteps: Vec<String>,
    stood_up_at: f32,
    punch_landed: bool,
    /// With no allowance for lag, and with the player's.
    headshots: [bool; 2],
}

fn play() -> Result<Outcome, Box<dyn Error>> {
    let mut game = Game::new()?;
    let mut outcome = Outcome { boom_at_the_wall: game.boom()?, ..Outcome::default() };

    let grenade = game.throw(vec3(-8.0, 2.0, 3.0))?;
    (0..30).try_for_each(|_| game.update(Vec3::ZERO, false))?;
    outcome.grenade_bounced_back = (game.world.velocity(grenade)?.x - 4.0).abs() < 1e-3;

    // The player lets go of the crouch key under the beam.
    for _ in 0..240 {
        let x = game.world.position(game.player)?.x;
        game.update(Vec3::X * 3.0, x < 6.0)?;
        outcome.footsteps.extend(game.footstep()?.map(str::to_owned));
        if game.height == CROUCHED {
            outcome.stood_up_at = game.world.position(game.player)?.x;
        }
    }
    outcome.footsteps.dedup();

    // The animation takes the fist right through the head in one step.
    game.world.move_collider_to(game.fist, [1.5, 1.6, 0.0], Quat::IDENTITY)?;
    game.update(Vec3::ZERO, false)?;
    outcome.punch_landed = game.world.contacts_for(game.fist)?.any(|contact| contact.other.collider == game.head);

    // The enemy runs aside, and the player aims at what was on the screen ten steps ago.
    game.world.set_velocity(game.enemy, [0.0, -1.0, 5.0])?;
    (0..10).try_for_each(|_| game.update(Vec3::ZERO, false))?;
    let eye = game.world.position(game.player)? + Vec3::Y * 1.6;
    outcome.headshots = [game.is_headshot(eye, Vec3::X, 0)?, game.is_headshot(eye, Vec3::X, 10)?];
    Ok(outcome)
}

fn main() -> Result<(), Box<dyn Error>> {
    let Outcome { boom_at_the_wall, grenade_bounced_back, footsteps, stood_up_at, punch_landed, headshots } = play()?;
    println!(
        "the wall cut the camera's boom to {boom_at_the_wall:.2}, and threw the grenade back: {grenade_bounced_back}"
    );
    println!("the player walked on {footsteps:?}, and had room to stand again at x = {stood_up_at:.2}");
    println!("the punch landed: {punch_landed}; the shot hit with no allowance for lag, and with it: {headshots:?}");
    Ok(())
}

#[test]
fn every_move_ends_as_the_level_says_it_should() {
    let outcome = play().unwrap();
    // The wall's face is 2 behind the start, and the beam ends at x = 7.
    assert!((outcome.boom_at_the_wall - 1.7).abs() < 1e-3, "{outcome:?}");
    assert!((7.0..7.0 + RADIUS + 0.1).contains(&outcome.stood_up_at), "{outcome:?}");
    assert!(outcome.grenade_bounced_back && outcome.punch_landed, "{outcome:?}");
    assert_eq!(outcome.footsteps, ["grass", "stone"]);
    assert_eq!(outcome.headshots, [false, true]);
    main().unwrap();
}
