//! Rollback snapshots, which leave out the level.

use crate::support::driver::{Driver, lived_in};
use crate::support::*;

/// A long bumpy floor, a field of mixed cells, and a ball.
fn level<D: Space>(bump: f32) -> (Stage<D>, BodyId, TerrainId) {
    let (mut s, mut rng) = (Stage::<D>::plain(), Rng::new(1));
    let floor = s.add(|s| s.sheet(&(0..2000).map(|x| [x as f32, bump * (x % 3) as f32]).collect::<Vec<_>>()));
    let terrain = s.tiles([0, 20], [200, 20], Kind::solid().data([7; 2000]));
    (0..2000).for_each(|_| s.set_cell(terrain, [rng.int(0, 200), rng.int(21, 60)], Some(KindId(0))));
    s.terrain_mut(terrain).unwrap().set_data([9; 2000]);
    s.add(|s| s.mover(s.ball(0.5), [5.0, 1.0]).velocity(D::v(0.1, -0.1)));
    (s, floor, terrain)
}

both_dimensions!(
    fn a_rollback_snapshot_holds_only_what_changed_and_undoes_edits_to_the_level<D: Space>() {
        let (mut s, floor, terrain) = level::<D>(0.1);
        s.run(3);
        let (before, whole) = (s.rollback_snapshot(), s.snapshot());
        assert!(before.len() < 400 && whole.len() > 20_000, "{} and {} bytes", before.len(), whole.len());
        s.set_cell(terrain, [3, 20], None);
        s.terrain_mut(terrain).unwrap().unload(D::cell(64, 0, -16), D::cell(127, 63, 15)).unwrap();
        let (edited, edited_whole) = (s.rollback_snapshot(), s.snapshot());
        assert!(edited.len() < whole.len() / 8, "{} bytes", edited.len());
        s.remove(floor).unwrap();
        s.remove_terrain(terrain).unwrap();
        s.tick();
        for (bytes, expected) in [(&edited, &edited_whole), (&before, &whole)] {
            s.restore(bytes).unwrap();
            assert!(s.snapshot() == *expected && s.rollback_snapshot() == *bytes);
        }
    }

    fn only_a_world_with_the_same_level_restores_a_rollback_snapshot<D: Space>() {
        let (mut host, ..) = level::<D>(0.1);
        host.run(3);
        let bytes = host.rollback_snapshot();
        let (mut peer, ..) = level::<D>(0.1);
        peer.start_recording();
        peer.restore(&bytes).unwrap();
        assert_eq!(peer.state_hash(), host.state_hash());
        assert_eq!(peer.stop_recording().unwrap().calls, [Call::Restore { snapshot: host.snapshot() }]);

        let (mut dug, _, terrain) = level::<D>(0.1);
        dug.set_cell(terrain, [3, 20], None);
        for (mut other, lacked) in [(level::<D>(0.2).0, "mesh"), (dug, "terrain"), (Stage::plain(), "mesh")] {
            let hash = other.state_hash();
            let error = other.restore(&bytes).unwrap_err().to_string();
            assert!(error.contains(lacked) && error.contains("lacks"), "{error}");
            assert_eq!(other.state_hash(), hash);
        }
        assert!(World::<D>::from_snapshot(&bytes).is_err());
    }

    fn a_rollback_snapshot_gives_the_world_that_a_whole_one_would<D: Space>() {
        for rng in seeds(6) {
            let (mut world, mut driver) = (lived_in::<D>(rng.clone()), Driver::new(rng, 0.0));
            world.keep_level();
            let (kept, mut saved) = (world.clone(), Vec::new());
            for _ in 0..12 {
                world.start_recording();
                (0..15).for_each(|_| _ = driver.call(&mut world));
                driver.step(&mut world).unwrap();
                // Clearing a world drops its level.
                if world.stop_recording().unwrap().calls.contains(&Call::Clear) {
                    break;
                }
                saved.push((world.rollback_snapshot(), world.snapshot()));
                if driver.rng.chance(0.3) {
                    let (light, whole) = &saved[driver.rng.below(saved.len())];
                    world.restore(driver.rng.pick(&[light, whole])).unwrap();
                }
            }
            for (light, whole) in saved {
                let mut peer = kept.clone();
                peer.restore(&light).unwrap();
                assert!(peer.snapshot() == whole);
            }
        }
    }
);
