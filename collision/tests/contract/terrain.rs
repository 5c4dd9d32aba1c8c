//! The cell grid: kinds, edits, cell contacts and unloaded cells.

use std::collections::HashMap;

use crate::support::*;

both_dimensions!(
    fn cells_read_back_as_a_map_of_the_edits_would<D: Space>() {
        for mut rng in seeds(6) {
            let (mut world, mut map) = (World::<D>::default(), HashMap::new());
            let id = world.insert_terrain(D::Vector::ONE).unwrap();
            let mut terrain = world.terrain_mut(id).unwrap();
            let mut kinds = vec![None];
            kinds.extend((0..rng.pick(&[1, 5, 300])).map(|_| Some(terrain.add_kind(Kind::solid()).unwrap())));
            let centre = rng.pick(&[0, -1_000_000, 64]);
            for _ in 0..30 {
                let from: D::Cell = Cell::from_fn(|_| centre + rng.int(-20, 5));
                let to: D::Cell = Cell::from_fn(|axis| from[axis] + rng.int(0, if D::N == 2 { 70 } else { 20 }));
                let (cells, kind) = (cells_between::<D>(from, to), rng.pick(&kinds));
                match rng.below(4) {
                    0 => {
                        terrain.set(from, kind).unwrap();
                        map.insert(from, kind);
                    }
                    1 => {
                        terrain.fill(to, from, kind).unwrap();
                        map.extend(cells.into_iter().map(|cell| (cell, kind)));
                    }
                    2 => {
                        let mut asked = vec![];
                        map.extend(cells.iter().map(|&cell| (cell, rng.pick(&kinds))));
                        terrain.load(from, to, |cell| (asked.push(cell), map[&cell]).1).unwrap();
                        assert_eq!(asked, cells);
                    }
                    _ => {
                        terrain.unload(from, to).unwrap();
                        cells.iter().for_each(|cell| _ = map.remove(cell));
                    }
                }
            }
            let filled: HashMap<_, _> = map.iter().filter_map(|(&cell, &kind)| Some((cell, kind?))).collect();
            assert!(terrain.cells().collect::<HashMap<_, _>>() == filled);
            for _ in 0..2000 {
                let cell = Cell::from_fn(|_| centre + rng.int(-25, 40));
                assert_eq!(terrain.is_loaded(cell).then(|| terrain.get(cell)), map.get(&cell).copied());
            }
        }
    }

    fn a_terrain_has_an_origin_and_cells_of_any_proportions<D: Space>() {
        let mut world = World::<D>::default();
        let id = world.insert_terrain(D::xyz(2.0, 3.0, 4.0)).unwrap();
        let mut terrain = world.terrain_mut(id).unwrap();
        terrain.set_origin(D::xyz(10.0, 20.0, 30.0)).unwrap();
        let kind = terrain.add_kind(Kind::solid().named("stone")).unwrap();
        terrain.set(D::cell(-1, 2, -3), kind).unwrap();
        assert_eq!((terrain.find_kind("stone"), terrain.find_kind("ston")), (Some(kind), None));
        assert_eq!(terrain.corner(D::cell(-1, 2, -3)), D::xyz(8.0, 26.0, 18.0));
        assert_eq!(terrain.cell_at(D::xyz(9.9, 26.0, 21.0)), D::cell(-1, 2, -3));
        let hit = world.ray(D::xyz(9.0, 40.0, 21.0), D::v(0.0, -1.0), Filter::default()).unwrap().unwrap();
        assert_close(hit.distance, 11.0);
        assert_eq!(world.body_count(), 0);
    }

    fn a_cell_contact_names_the_cell_and_its_kind_as_they_were<D: Space>() {
        for mut s in Stage::<D>::all() {
            let terrain = s.grid([1.0; 2]);
            let kind =
                s.fill(terrain, [0, -1], [5, -1], Kind::default().with(Part::solid().layer(4).mask(5)).user_data(7));
            let ball = s.add(|s| s.mover(s.ball(0.25), [2.5, 0.25]));
            s.walk(ball, [0.0, -0.1], 1);
            let mut contact = only(cell_contacts(&s, ball));
            assert_eq!((contact.terrain, contact.cell, contact.kind), (terrain, s.cell([2, -1]), Some(kind)));
            assert_eq!((contact.user_data, contact.layer, contact.mask, contact.resolved), (7, 4, 5, true));
            assert_near(contact.normal, s.direction([0.0, -1.0]));
            s.assert_length(contact.depth, 0.1);
            assert!((contact.point - s.at([2.5, 0.0])).length() <= s.length(0.1 + CLOSE));
            s.set_cell(terrain, [2, -1], None);
            s.walk(ball, [0.0; 2], 1);
            contact.phase = Exit;
            assert_eq!(cell_contacts(&s, ball), [contact]);
        }
    }

    fn a_new_tile_is_stay_unless_its_response_differs<D: Space>() {
        let mut s = Stage::<D>::plain();
        let terrain = s.tiles([0, -1], [0, -1], Kind::solid());
        let ball = s.add(|s| s.mover(s.ball(0.25), [0.5, 0.25]));
        s.tick();
        for (kind, expected) in [(Kind::solid().user_data(9), &[Stay][..]), (Kind::trigger(), &[Exit, Enter])] {
            let kind = s.fill(terrain, [0, -1], [0, -1], kind);
            s.tick();
            assert_eq!(phases(&s, ball), expected);
            assert_eq!(cell_contacts(&s, ball).pop().unwrap().kind, Some(kind));
        }
    }

    fn each_part_of_a_cell_has_its_own_response<D: Space>() {
        for mut s in Stage::<D>::all() {
            let mut spikes = s.slab([0.0, 0.5], [1.0, 1.0]).layer(2);
            spikes.response = Response::Trigger;
            let floor = Kind::default().with(s.slab([0.0; 2], [0.5, 0.5])).with(s.slab([0.5, 0.0], [1.0, 0.5]));
            s.tiles([0, 0], [0, 0], floor.with(spikes));
            let body = s.add(|s| s.mover(s.rect(0.4, 0.4), [0.5, 2.0]));
            s.walk(body, [0.0, -0.1], 30);
            s.assert_at(body, [0.5, 0.7]);
            let mut told: Vec<_> = cell_contacts(&s, body).iter().map(|cell| (cell.response, cell.layer)).collect();
            told.sort();
            assert_eq!(told, [(Response::Trigger, 2), (Response::Solid, 1)]);
        }
    }

    fn a_query_only_part_is_seen_by_queries_and_by_no_body<D: Space>() {
        for mut s in Stage::<D>::all() {
            s.tiles([0, 0], [0, 0], Kind::default().with(Part::query_only()));
            s.assert_length(s.shoot([0.5, 3.0], [0.0, -1.0], Filter::default()).unwrap().distance, 2.0);
            let ids = s.add_all(|s| [s.mover(s.ball(0.2), [0.5, 3.0]), s.character(Sort::Cuboid, [0.5, 3.5])]);
            ids.into_iter().for_each(|id| s.drive(id, [0.0, -1.0]));
            s.run(3);
            s.assert_at(ids[0], [0.5, 0.0]);
            s.assert_at(ids[1], [0.5, 0.5]);
            assert_eq!(s.events().count(), 0);
        }
    }

    fn a_shape_that_sticks_out_of_its_cell_is_met_there_across_chunk_borders<D: Space>() {
        for (mut s, row) in Stage::<D>::each([-1, 0, 15, 31, 63]) {
            let pole = Kind::default().with(s.slab([0.0; 2], [1.0, 3.5]));
            s.tiles([0, row], [0, row], pole);
            let height = row as f32 + 3.2;
            let hit = s.shoot([-40.0, height], [1.0, 0.0], Filter::default()).unwrap();
            assert_eq!(hit.target.cell().unwrap().1, s.cell([0, row]));
            let ball = s.add(|s| s.mover(s.ball(0.1), [-2.0, height]));
            s.walk(ball, [0.7, 0.0], 5);
            s.assert_at(ball, [-0.1, height]);
        }
    }

    fn changing_a_kind_or_the_whole_terrain_acts_on_bodies_at_rest<D: Space>() {
        let mut s = Stage::<D>::plain();
        let terrain = s.tiles([-3, -1], [3, -1], Kind::solid());
        let ball = s.add(|s| s.mover(s.ball(0.25), [0.5, 0.25]));
        s.run(3);
        let taller = Kind::default().with(s.slab([0.0; 2], [1.0, 1.125]));
        s.terrain_mut(terrain).unwrap().set_kind(KindId(0), taller).unwrap();
        s.tick();
        s.assert_at(ball, [0.5, 0.375]);
        s.terrain_mut(terrain).unwrap().set_origin(D::xyz(0.0, 0.125, -0.5)).unwrap();
        s.tick();
        s.assert_at(ball, [0.5, 0.5]);
        for (enabled, phase) in [(false, Exit), (true, Enter)] {
            s.terrain_mut(terrain).unwrap().set_enabled(enabled);
            assert_eq!(s.shoot([2.0, 2.0], [0.0, -1.0], Filter::default()).is_some(), enabled);
            s.tick();
            assert_eq!(phases(&s, ball), [phase]);
        }
        s.remove_terrain(terrain).unwrap();
        s.tick();
        assert_eq!(phases(&s, ball), [Exit]);
    }

    fn cost_follows_the_movers_and_not_the_terrain<D: Space>() {
        let work = [20, 2000].map(|reach| {
            let mut s = Stage::<D>::plain();
            s.tiles([-reach, -20], [reach, -1], Kind::solid());
            let ball = s.add(|s| s.mover(s.ball(0.4), [0.5, 0.4]));
            s.walk(ball, [0.1, -0.1], 3);
            s.tick()
        });
        assert_eq!(work[0], work[1]);
    }

    fn a_bullet_that_flies_out_of_the_loaded_cells_reports_few_of_the_rest<D: Space>() {
        let mut s = Stage::<D>::plain();
        let terrain = s.tiles([-5, -5], [4, 4], Kind::default());
        s.terrain_mut(terrain).unwrap().set_unloaded(Unloaded::Blocks);
        let bullet = s.add(|s| Body::fixed().at(s.at([0.0, 0.5])).with(Collider::trigger(s.ball(0.1)).swept()));
        s.walk(bullet, [1e8, 0.0], 1);
        let cells = cell_contacts(&s, bullet);
        assert!(cells.len() < 100 && cells[0].cell == s.cell([5, 0]), "{} cells", cells.len());
    }

    fn unloaded_cells_are_empty_unless_the_terrain_makes_them_block<D: Space>() {
        for (mut s, speed) in Stage::<D>::each([0.2, 50.0]) {
            let terrain = s.tiles([-5, -5], [4, 4], Kind::default());
            assert_eq!(s.shoot([0.0, 0.5], [1.0, 0.0], Filter::default()), None);
            s.terrain_mut(terrain).unwrap().set_unloaded(Unloaded::Blocks);
            let hit = s.shoot([0.0, 0.5], [1.0, 0.0], Filter::default()).unwrap();
            assert!(matches!(hit.target, Target::Unloaded { cell, .. } if cell == s.cell([5, 0])), "{hit:?}");
            s.assert_length(hit.distance, 5.0);
            let [ball, walker] =
                s.add_all(|s| [s.mover(s.ball(0.4), [0.0, 0.5]), s.character(Sort::Capsule, [0.0, -3.0])]);
            s.drive(walker, [0.0, -speed]);
            s.walk(ball, [speed, 0.0], 30);
            s.assert_at(ball, [4.6, 0.5]);
            s.assert_at(walker, [0.0, -5.0]);
            assert_eq!(only(cell_contacts(&s, ball)).kind, None);
            assert!(matches!(s.state(walker).ground.unwrap().target, Target::Unloaded { .. }));
        }
    }
);
