//! Every query against parry asked about every collider and cell, between random edits and steps.

use crate::support::oracle::Figure;
use crate::support::*;

/// How far parry's own iterations can be out.
const DOUBT: f32 = 5e-3;

/// parry's stopping rules are relative, so its error grows with the distance.
fn doubt_at(distance: f32) -> f32 {
    DOUBT * (1.0 + distance / 10.0)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Name<D: Dim> {
    Body(BodyId),
    Cell(D::Cell),
}

struct Scene<D: Space> {
    world: World<D>,
    things: Vec<(Name<D>, Figure<D>)>,
}

fn name<D: Dim>(target: Target<D>) -> Name<D> {
    target.body().map_or_else(|| Name::Cell(target.cell().unwrap().1), Name::Body)
}

impl<D: Space> Scene<D> {
    fn new(rng: &mut Rng) -> Self {
        let (mut world, mut things) = (World::default(), vec![]);
        let (size, origin) = (rng.pick(&[1.0, 0.7, 1.5]), rng.vector::<D::Vector>(-1.0, 1.0));
        let terrain = world.insert_terrain(D::Vector::splat(size)).unwrap();
        let mut cells = world.terrain_mut(terrain).unwrap();
        cells.set_origin(origin).unwrap();
        for _ in 0..14 {
            let (cell, extent) = (Cell::from_fn(|_| rng.int(-3, 2)), rng.vector::<D::Vector>(0.3, 1.6));
            let corners: Vec<D::Vector> = (0..9).map(|_| rng.vector(-0.5, 0.5)).collect();
            let (choice, offset) = (rng.below(5), D::Vector::splat(0.5));
            let shape = |scale: f32| match choice {
                0 => Shape::cuboid(extent * scale),
                1 => Shape::convex(corners.iter().map(|&corner| corner * scale)),
                2 => Shape::ball(extent[0] * scale / 2.0),
                _ => Shape::cuboid(D::Vector::splat(scale)),
            };
            if cells.get(cell).is_none() {
                let kind = cells.add_kind(Kind::default().with(Part::solid().shape(shape(1.0), offset))).unwrap();
                cells.set(cell, kind).unwrap();
                things
                    .push((Name::Cell(cell), Figure::new(&shape(size), Pose::at(cells.corner(cell) + offset * size))));
            }
        }
        let mut scene = Self { world, things };
        (0..12).for_each(|_| scene.insert(rng));
        scene
    }

    fn insert(&mut self, rng: &mut Rng) {
        let body = Body::fixed().at(rng.vector::<D::Vector>(-5.0, 5.0)).rotated(maybe_rotation::<D>(rng));
        let mut body = body.with(Collider::trigger(random_shape(rng)).at(rng.vector::<D::Vector>(-0.5, 0.5)));
        body.mass = rng.pick(&[None, Some(1.0)]);
        body.velocity = rng.direction::<D::Vector>() * rng.pick(&[0.0, 0.1, 1.0]);
        self.world.insert(body).unwrap();
    }

    fn change(&mut self, rng: &mut Rng) {
        let body = rng.pick(&self.world.bodies().collect::<Vec<_>>());
        match rng.below(6) {
            0 => {
                self.world.remove(body).unwrap();
                self.insert(rng);
            }
            1 => self.world.set_position(body, rng.vector::<D::Vector>(-5.0, 5.0)).unwrap(),
            2 => self.world.set_rotation(body, D::random_rotation(rng)).unwrap(),
            3 => edit(&mut self.world, body, |collider| collider.shape = random_shape(rng)),
            _ => _ = self.world.step(1.0).unwrap(),
        }
        self.things.retain(|(name, _)| matches!(name, Name::Cell(_)));
        self.things.extend(self.world.bodies().map(|id| (Name::Body(id), Figure::of(&self.world.body(id).unwrap()))));
    }

    fn figure(&self, target: Target<D>) -> &Figure<D> {
        &self.things.iter().find(|thing| thing.0 == name(target)).unwrap().1
    }
}

/// Runs a check many times on changing scenes, with a point and a direction that leads through the scene.
fn check<D: Space>(scenes: u64, each: impl Fn(&Scene<D>, &mut Rng, D::Vector, D::Vector)) {
    for mut rng in seeds(scenes) {
        let mut scene = Scene::new(&mut rng);
        for _ in 0..25 {
            scene.change(&mut rng);
            let from: D::Vector = rng.vector(-6.0, 6.0);
            let straight = D::Vector::axis(rng.below(D::N)) * rng.pick(&[-1.0, 1.0]);
            let direction = if rng.chance(0.2) { straight } else { unit(rng.vector::<D::Vector>(-2.0, 2.0) - from) };
            each(&scene, &mut rng, from, direction);
        }
    }
}

fn everything<'a, D: Dim>() -> Filter<'a, D> {
    Filter::default().triggers()
}

both_dimensions!(
    fn rays_hit_what_parry_hits<D: Space>() {
        check::<D>(30, |scene, _, from, direction| {
            let hits = scene.world.ray_all(from, direction, everything()).unwrap();
            assert!(hits.is_sorted_by_key(|hit| hit.distance));
            assert_eq!(scene.world.ray(from, direction, everything()).unwrap(), hits.first().copied());
            for hit in &hits {
                assert_near(hit.point, from + direction * hit.distance);
                assert!(scene.figure(hit.target).distance(hit.point) < DOUBT, "{hit:?} is off its target");
                assert!(hit.normal.dot(direction) <= CLOSE && (hit.normal.length() - 1.0).abs() < 1e-5, "{hit:?}");
            }
            for (thing, figure) in &scene.things {
                let Some((distance, normal)) = figure.ray(from, direction) else { continue };
                // A grazing ray magnifies parry's error.
                if distance > 0.0 && normal.dot(direction).abs() < 0.2 {
                    continue;
                }
                let hit = only(hits.iter().filter(|hit| name(hit.target) == *thing).collect());
                assert!((hit.distance - distance).abs() < 2.0 * doubt_at(distance), "parry says {distance}: {hit:?}");
                let outside = figure.distance(hit.point + hit.normal * 0.01);
                assert!(hit.inside || outside > 0.0 || hit.normal.dot(normal) > 0.99, "parry says {normal:?}: {hit:?}");
            }
        });
    }

    fn casts_stop_where_parry_finds_the_first_touch<D: Space>() {
        check::<D>(8, |scene, rng, from, direction| {
            let (shape, pose) = (random_shape(rng), Pose::at(from).rotated(maybe_rotation::<D>(rng)));
            let (mover, hit) =
                (Figure::new(&shape, pose), scene.world.cast(&shape, pose, direction, everything()).unwrap());
            if let Some(hit) = hit {
                let (target, stopped) = (scene.figure(hit.target), mover.shifted(direction * hit.distance));
                let gap = stopped.gap(target);
                assert!(gap < DOUBT && (hit.inside || gap > -DOUBT), "a gap of {gap} for {shape:?} at {hit:?}");
                let off = target.distance(hit.point).max(stopped.distance(hit.point));
                assert!(hit.inside || off < 4.0 * DOUBT, "the point is {off} from a shape: {shape:?} at {hit:?}");
                assert!(hit.inside || hit.normal.dot(direction) < CLOSE, "{hit:?}");
            }
            let reached = hit.map_or(f32::MAX, |hit| hit.distance);
            for (thing, figure) in &scene.things {
                let Some(earlier) = mover.cast(direction, figure).filter(|&earlier| earlier + 0.02 < reached) else {
                    continue;
                };
                let gap = mover.shifted(direction * (earlier + 0.02)).gap(figure);
                assert!(gap > -DOUBT, "{shape:?} passed {thing:?} at {earlier} on its way to {hit:?}");
            }
        });
    }

    /// With no one-way thing there, `one_way` changes nothing, except that the cast takes no fast path.
    fn round_casts_end_where_the_general_cast_does<D: Space>() {
        check::<D>(20, |scene, rng, from, direction| {
            let (world, shape) = (&scene.world, rng.pick(&[Sort::Ball, Sort::Capsule]).random(rng));
            let (pose, filter) = (Pose::at(from).rotated(maybe_rotation::<D>(rng)), everything().max_distance(8.0));
            let [quick, general] =
                [filter, filter.one_way()].map(|filter| world.cast(&shape, pose, direction, filter).unwrap());
            assert_eq!(quick.map(|hit| (hit.target, hit.inside)), general.map(|hit| (hit.target, hit.inside)));
            for (quick, general) in quick.into_iter().zip(general) {
                assert_close(quick.distance, general.distance);
                assert!(quick.normal.dot(general.normal) > 0.999, "{quick:?} against {general:?}");
            }
        });
    }

    fn overlaps_find_what_parry_finds<D: Space>() {
        check::<D>(8, |scene, rng, from, _| {
            let (shape, pose) = (random_shape(rng), Pose::at(from * 0.6).rotated(maybe_rotation::<D>(rng)));
            let found = scene.world.overlap(&shape, pose, everything()).unwrap();
            let probe = Figure::new(&shape, pose);
            for (thing, figure) in scene.things.iter() {
                let near = (figure.pose.position - pose.position).length() < 4.0;
                let gap = if near { probe.gap(figure) } else { 1.0 };
                let count = found.iter().filter(|&&target| name(target) == *thing).count();
                assert!(
                    gap.abs() < DOUBT || count == usize::from(gap < 0.0),
                    "{thing:?}, gap {gap}, found {count} times"
                );
            }
        });
    }

    fn an_overlap_lists_the_same_targets_with_and_without_their_depths<D: Space>() {
        check::<D>(30, |scene, rng, from, _| {
            let size = rng.pick(&[0.3, 1.0, 3.0, 20.0]);
            let cuboid = Shape::cuboid(rng.vector::<D::Vector>(0.1, 2.0) * size);
            let shapes = [Shape::ball(size), Shape::capsule(0.5 * size, 3.0 * size), cuboid, random_shape(rng)];
            let (shape, pose, mut hits) = (rng.pick(&shapes), Pose::at(from * 0.6), vec![]);
            for filter in [everything(), Filter::default().skip_touching()] {
                scene.world.overlap_into(&shape, pose, filter, &mut hits).unwrap();
                let targets: Vec<_> = hits.iter().map(|hit| hit.target).collect();
                assert_eq!(scene.world.overlap(&shape, pose, filter).unwrap(), targets);
            }
        });
    }

    fn points_and_nearest_agree_with_parry<D: Space>() {
        check::<D>(20, |scene, rng, from, _| {
            let point = from * rng.pick(&[0.4, 1.0, 10.0]);
            let found = scene.world.point(point, everything()).unwrap();
            for (thing, figure) in &scene.things {
                let (distance, listed) = (figure.distance(point), found.iter().any(|&target| name(target) == *thing));
                assert!(if listed { distance < DOUBT } else { distance > 0.0 }, "{thing:?} is {distance} away");
            }
            let least = scene.things.iter().map(|(_, figure)| figure.distance(point)).fold(f32::MAX, f32::min);
            let hit = scene.world.nearest(point, everything()).unwrap().unwrap();
            assert!((hit.distance - least).abs() < doubt_at(least), "parry says {least}: {hit:?}");
            assert!(scene.figure(hit.target).distance(hit.point) < DOUBT, "{hit:?}");
            assert!((hit.point + hit.normal * hit.distance - point).length() < DOUBT, "{hit:?}");
        });
    }
);
