//! A capsule wanders a real level. Every step is judged against the triangles themselves, without the engine.

use std::collections::HashMap;

use jostle::glam::{IVec2, Vec3, Vec3Swizzles};
use jostle::{Body, Character, Collider, Shape, World3};
use jostle_mesh::Mesh;
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::Triangle;

use crate::{corners, level, random};

const RADIUS: f32 = 0.4;
const HALF_HEIGHT: f32 = 0.9;
const DT: f32 = 1.0 / 60.0;
const SPEED: f32 = 4.3;

/// The triangles within 1 of each unit column.
struct Columns(HashMap<IVec2, Vec<Triangle>>);

impl Columns {
    fn of(mesh: &Mesh) -> Self {
        let mut columns = HashMap::<_, Vec<_>>::new();
        for [a, b, c] in corners(mesh) {
            let [low, high] = [a.min(b).min(c) - 1.0, a.max(b).max(c) + 1.0].map(|end| end.xz().floor().as_ivec2());
            for column in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| IVec2::new(x, z))) {
                columns.entry(column).or_default().push(Triangle::new(a, b, c));
            }
        }
        Self(columns)
    }

    /// Those whose bounds come within `reach` of a point.
    fn near(&self, point: Vec3, reach: Vec3) -> impl Iterator<Item = &Triangle> {
        let overlaps = move |&&Triangle { a, b, c }: &&Triangle| {
            (point.clamp(a.min(b).min(c), a.max(b).max(c)) - point).abs().cmple(reach).all()
        };
        self.0.get(&point.xz().floor().as_ivec2()).into_iter().flatten().filter(overlaps)
    }
}

fn is_level(triangle: &Triangle) -> bool {
    triangle.normal().is_some_and(|normal| normal.y.abs() > 0.999_99)
}

#[test]
fn a_capsule_roams_a_dungeon_without_falling_through_a_floor_or_snagging_on_a_flat_one() {
    let Some(model) = level("mesh/recast/dungeon.obj") else { return };
    let mesh = model.mesh();
    let (columns, bottom) = (Columns::of(&mesh), mesh.bounds().0.y);
    let floors = corners(&mesh).filter(|&[a, b, c]| (b - a).cross(c - a).normalize().y > 0.99);
    let starts = floors.map(|[a, b, c]| (a + b + c) / 3.0 + Vec3::Y * (HALF_HEIGHT + 0.1));
    let starts: Vec<Vec3> = starts.filter(|&at| columns.near(at, Vec3::new(0.5, 0.95, 0.5)).next().is_none()).collect();

    let mut world = World3::default();
    world.insert(Body::fixed().with(Collider::solid(mesh.shape()))).unwrap();
    let character = Character::default().step_height(0.5).snap(0.3);
    let capsule = Collider::solid(Shape::capsule(RADIUS, 2.0 * HALF_HEIGHT));
    let walker = world.insert(Body::dynamic().character(character).with(capsule)).unwrap();

    let (mut random, mut walk, mut fall) = (random(11), Vec3::ZERO, 0.0f32);
    let (mut flat_steps, mut wall_steps) = (0, 0);
    for step in 0..100_000 {
        // It is set down somewhere new now and then, and whenever it has walked out of the level's open ends.
        if step % 2000 == 0 || world.position(walker).unwrap().y < bottom - 2.0 {
            world.set_position(walker, starts[(random() * starts.len() as f32) as usize]).unwrap();
            fall = 0.0;
        }
        if step % 90 == 0 {
            let (sin, cos) = (random() * std::f32::consts::TAU).sin_cos();
            walk = Vec3::new(cos, 0.0, sin) * SPEED;
        }
        let grounded = world.character_state(walker).unwrap().grounded();
        fall = if grounded && random() < 0.005 { -8.4 } else { (fall + 32.0 * DT).min(78.0) };
        let from = world.position(walker).unwrap();
        world.set_velocity(walker, walk - Vec3::Y * fall).unwrap();
        world.step(DT).unwrap();
        let (to, state) = (world.position(walker).unwrap(), world.character_state(walker).unwrap());
        if state.grounded() {
            fall = 0.0;
        }
        wall_steps += usize::from(state.wall.is_some());

        let path = Ray::new(from, to - from);
        let reach = Vec3::new(RADIUS, HALF_HEIGHT, RADIUS) + (to - from).abs() + SPEED * DT;
        let mut only_level_floor = grounded && fall >= 0.0;
        for triangle in columns.near(to, reach) {
            assert!(!triangle.intersects_local_ray(&path, 1.0), "step {step}: {from} to {to} crosses {triangle:?}");
            for centre in [-1.0, 0.0, 1.0].map(|end| to + Vec3::Y * end * (HALF_HEIGHT - RADIUS)) {
                let depth = RADIUS - triangle.distance_to_local_point(centre, true);
                assert!(depth < 0.01, "step {step}: {from} to {to} ends {depth} deep in {triangle:?}");
            }
            only_level_floor &= is_level(triangle) && (triangle.a.y - from.y + HALF_HEIGHT).abs() < 0.002;
        }
        if only_level_floor {
            flat_steps += 1;
            assert!(
                (to - from - walk * DT).xz().length() < 1e-3,
                "step {step}: {from} to {to} snagged, walking {walk}"
            );
        }
    }
    assert!(flat_steps > 10_000 && wall_steps > 5_000, "{flat_steps} steps on the flat, {wall_steps} at walls");
}
