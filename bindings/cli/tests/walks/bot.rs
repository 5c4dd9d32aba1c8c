//! A bot that walks, jumps and turns at random, and the checks on each of its steps. Lengths are metres, with y up.

use jostle::glam::DVec3;
use jostle::{Body, Character, Collider, Dim, Shape, Vector, World};

use crate::faces::{Face, Faces, HEIGHT, Solid, WIDTH};

const STEP_HEIGHT: f64 = 0.5;
const SNAP: f64 = 0.3;
/// The cosine of a slope that is safely within the default limit of 45 degrees.
const GENTLE: f64 = 0.72;

const STEPS: usize = 10_000;
const DT: f64 = 1.0 / 60.0;
const SPEED: f64 = 4.3;
const GRAVITY: f64 = 32.0;
const JUMP: f64 = 12.0;
const FASTEST_FALL: f64 = 50.0;

/// The world's units in a metre along each axis.
#[derive(Clone, Copy)]
pub struct Units(pub DVec3);

impl Units {
    fn to_world<V: Vector>(self, vector: DVec3) -> V {
        V::from_fn(|axis| (vector * self.0)[axis] as f32)
    }

    pub fn to_metres<V: Vector>(self, vector: V) -> DVec3 {
        DVec3::from_array(std::array::from_fn(|axis| if axis < V::N { vector[axis].into() } else { 0.0 })) / self.0
    }
}

/// One step, as the game saw it.
struct Stride {
    from: DVec3,
    asked: DVec3,
    to: DVec3,
    was_grounded: bool,
    grounded: bool,
    crushed: bool,
}

struct Judge<'a> {
    faces: &'a Faces,
    bot: Solid,
    /// How near a length must be to the right one.
    close: f64,
    /// Steps in which it had a clear way, and in which it met a wall.
    clear_steps: usize,
    blocked_steps: usize,
}

impl Judge<'_> {
    fn check(&mut self, stride: &Stride) -> Result<(), String> {
        let &Stride { from, asked, to, was_grounded, grounded, crushed } = stride;
        let (faces, close, moved, end) = (self.faces, self.close, to - from, self.bot.at(to));
        if let Some(face) = faces.within(-close, &end).next() {
            return Err(format!("it sank into {face:.4?}"));
        }
        if let Some(face) = faces.within(0.0, &self.bot.at(from).swept(moved)).find(|face| face.is_crossed_by(from, to))
        {
            return Err(format!("it passed through {face:.4?}"));
        }
        let level = asked.with_y(0.0);
        // Beside its own move, a fall can slide it off a steep face.
        let most_slide = asked.y.abs() + close;
        let fails = [
            (crushed, "it has room, but is crushed"),
            (grounded && faces.within(close, &end).next().is_none(), "it is grounded in the air"),
            (!grounded && asked.y < -5.0 * close && moved.length() < close / 10.0, "it is at rest but not grounded"),
            (moved.with_y(0.0).length() > level.length() + most_slide, "it was thrown"),
        ];
        if let Some((_, fault)) = fails.into_iter().find(|(fails, _)| *fails) {
            return Err(fault.into());
        }

        if was_grounded && asked.y < 0.0 {
            let (way, lost) = (self.bot.at(from).swept(level), level.length() - moved.dot(level.normalize()));
            let is_underfoot = |face: &Face| {
                let normal = face.normal * face.normal.y.signum();
                normal.y > GENTLE && way.gap_to_plane(face.corners[0], normal) > -STEP_HEIGHT / 2.0
            };
            let on_open_ground = faces.within(0.15, &way).all(is_underfoot);
            let is_clear = on_open_ground || faces.within(-close, &way).next().is_none();
            if is_clear && lost > if on_open_ground && grounded { close } else { 2.0 * close + most_slide } {
                return Err(format!("it lost {lost:.4} of its move, with nothing in its way"));
            }
            self.clear_steps += usize::from(is_clear);
            self.blocked_steps += usize::from(lost > SPEED * DT / 10.0);
        }
        Ok(())
    }
}

/// Seeded numbers from 0 to 1.
fn random() -> impl FnMut() -> f64 {
    let seed = std::env::var("JOSTLE_SEED").map_or(0, |seed| seed.parse().expect("a whole number"));
    let mut rng = fastrand::Rng::with_seed(seed);
    move || rng.f64()
}

/// Walks a box and then a capsule through a level, from any of some places.
pub fn wander<D: Dim>(level: &World<D>, units: Units, faces: &Faces, places: &[DVec3]) {
    let (size, metre) = (DVec3::new(WIDTH, HEIGHT, WIDTH), units.0.x);
    let cuboid = Shape::cuboid(Units(units.0.abs()).to_world::<D::Vector>(size));
    let capsule = Shape::capsule((WIDTH / 2.0 * metre) as f32, (HEIGHT * metre) as f32);
    // Far from the origin, f32 positions are coarse.
    let farthest = faces.bounds[0].abs().max(faces.bounds[1].abs()).max_element();
    let close = 1e-3 + 8.0 * f64::from(f32::EPSILON) * farthest;

    let mut report = String::new();
    for (name, shape, bot) in
        [("box", cuboid, Solid::cuboid(size)), ("capsule", capsule, Solid::capsule(WIDTH / 2.0, HEIGHT))]
    {
        let mut judge = Judge { faces, bot, close, clear_steps: 0, blocked_steps: 0 };
        let misses = walk(level.clone(), shape, units, places, &mut judge);
        let Judge { clear_steps, blocked_steps, .. } = judge;

        if !misses.is_empty() {
            report += &format!(
                "\n{} steps of the {name} missed:\n{}",
                misses.len(),
                misses[..misses.len().min(4)].join("\n")
            );
        }
        let saw_the_level = clear_steps > STEPS / 5 && blocked_steps > STEPS / 500;
        assert!(saw_the_level, "the {name} had a clear way in {clear_steps} steps, a wall in {blocked_steps}{report}");
    }
    assert!(report.is_empty(), "{report}");
}

fn walk<D: Dim>(
    mut world: World<D>,
    shape: Shape<D>,
    units: Units,
    places: &[DVec3],
    judge: &mut Judge,
) -> Vec<String> {
    let [step_height, snap] = [STEP_HEIGHT, SNAP].map(|length| (length * units.0.x) as f32);
    let character = Character::default().up(units.to_world::<D::Vector>(DVec3::Y)).step_height(step_height).snap(snap);
    let bot = world.insert(Body::dynamic().character(character).with(Collider::solid(shape))).unwrap();

    let (mut random, mut misses) = (random(), Vec::new());
    let (mut heading, mut rise, mut grounded, mut is_lost) = (DVec3::ZERO, 0.0, false, true);
    for step in 0..STEPS {
        // It is set down somewhere new now and then, and whenever it has walked out of the level's open ends.
        if is_lost || step % 500 == 0 {
            let place = places[(random() * places.len() as f64) as usize];
            world.set_position(bot, units.to_world::<D::Vector>(place)).unwrap();
            (rise, grounded) = (0.0, false);
        }
        if step % 80 == 0 {
            let (sin, cos) = (random() * std::f64::consts::TAU).sin_cos();
            heading = if D::N == 3 { DVec3::new(cos, 0.0, sin) } else { DVec3::X * cos.signum() };
        }
        rise = if grounded && random() < 0.01 { JUMP } else { (rise - GRAVITY * DT).max(-FASTEST_FALL) };

        let (from, velocity) = (units.to_metres(world.position(bot).unwrap()), heading * SPEED + DVec3::Y * rise);
        world.set_velocity(bot, units.to_world::<D::Vector>(velocity)).unwrap();
        world.step(DT as f32).unwrap();
        let (to, state) = (units.to_metres(world.position(bot).unwrap()), world.character_state(bot).unwrap());
        let stride = Stride {
            from,
            asked: velocity * DT,
            to,
            was_grounded: grounded,
            grounded: state.grounded(),
            crushed: state.crushed,
        };
        let verdict = judge.check(&stride);
        is_lost = verdict.is_err() || to.y < judge.faces.bounds[0].y - 2.0;
        misses.extend(
            verdict
                .err()
                .map(|fault| format!("step {step}, from {from:.4} by {:.4} to {to:.4}: {fault}", stride.asked)),
        );

        grounded = state.grounded();
        if grounded || state.ceiling.is_some() && rise > 0.0 {
            rise = 0.0;
        }
    }
    misses
}
