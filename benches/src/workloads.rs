//! Every workload, with its checks and its goals.

use jostle::{Dim2, Dim3};

use crate::engines::jostle::{self as ours, Space};
use crate::engines::peers;
use crate::scenes::bullets::BulletJob;
use crate::scenes::crowd::{CrowdJob, Layout, SETTLING_FRAMES};
use crate::scenes::level::sights::{Sight, SightJob};
use crate::scenes::level::{self, walks::WalkJob};
use crate::scenes::projectiles::ProjectileJob;
use crate::scenes::rays::{RayJob, Scenery};
use crate::scenes::rollback::{RollbackJob, Saving};
use crate::scenes::teleports::TeleportJob;
use crate::scenes::walkers::WalkerJob;
use crate::workload::Rival::{Fastest, Named};
use crate::workload::Rule::{AtMost, BothAtMost, IfKnownAtMost, NoWorse, Within};
use crate::workload::{Rival, Rule};
use crate::{Effort, Entry, Group, Workload};

/// All the workloads, in the order of the tables.
pub fn workloads() -> Vec<Workload> {
    let overlap = [NoWorse("mean_depth"), NoWorse("max_depth")];
    let mut all = games();
    all.extend([
        crowd::<Dim2>("swarm2d", Layout::Arena).beats(Named("box2d"), 6.0).goals(overlap),
        horde(),
        bullets(),
        walkers::<Dim2>("tiles2d").beats(Named("rapier-kcc"), 8.0),
        walkers::<Dim3>("voxel3d")
            .beats(Named("rapier-kcc"), 12.0)
            .goals([NoWorse("build_ms"), AtMost("terrain_mb", 4.0)]),
        crowd::<Dim3>("mixed3d", Layout::Arena).beats(Fastest, 7.0).goals(overlap),
        idle(),
        rays("terrain", "jostle-terrain", Scenery::Terrain).beats(Named("rapier-terrain"), 6.0),
        rays("bodies", "jostle-bodies", Scenery::Bodies).beats(Named("rapier-bodies"), 3.0),
        rollback("clone", "jostle-clone", Saving::Clone).beats(Named("rapier-clone"), 10.0),
        rollback("bytes", "jostle-bytes", Saving::Bytes)
            .beats(Named("rapier-bincode"), 3.0)
            .goals([AtMost("bytes", 184_000.0)]),
    ]);
    all.extend(variants::<Dim2>("swarm2d").into_iter().chain(variants::<Dim3>("mixed3d")));
    all.extend(stress::<Dim2>().into_iter().chain(stress::<Dim3>()));
    all.extend([threads::<Dim2>("threads2d"), threads::<Dim3>("threads3d")]);
    all
}

fn games() -> Vec<Workload> {
    let sized = |n, workload| Workload { n, ..workload };
    let (skirmish, battle) = (Layout::Shooter { rays: 20, blasts: 5 }, Layout::Shooter { rays: 40, blasts: 10 });
    let games = [
        sized(200, shot_at(crowd::<Dim2>("skirmish2d", skirmish))).played(60, 2_400).beats(Fastest, 2.0),
        shot_at(crowd::<Dim2>("shooter2d", battle)).played(60, 120).beats(Fastest, 4.0),
        sized(4_000, shot_at(crowd::<Dim3>("shooter3d", battle))).played(60, 120).beats(Fastest, 3.0),
        sized(5_000, shot_at(chase("survivors2d", Layout::Survivors))),
        chase("pointer2d", Layout::Pointer),
        sized(8_000, crowd::<Dim2>("polygons2d", Layout::Hulls)).played(60, 120).beats(Fastest, 2.0),
        sized(3_000, crowd::<Dim3>("hulls3d", Layout::Hulls)).played(60, 120).beats(Fastest, 2.0),
        walk("level-walk", "dungeon.obj"),
        walk("hills-walk", "undulating.obj"),
        sights("level-rays", Sight::Line).beats(Fastest, 1.5),
        // Box3D's casts end 0.005 from a surface, which is much farther along a slanting path.
        Workload { precision: 0.05, ..sights("level-casts", Sight::Camera).beats(Fastest, 2.5) },
        projectiles(),
        resimulation(),
    ];
    games.map(|workload| Workload { group: Group::Games, grows: false, ..workload }).into()
}

fn shot_at(mut workload: Workload) -> Workload {
    workload.checks.extend([Within("mean_ray_length", 1.25), Within("caught_per_blast", 1.25)]);
    workload
}

fn chase(name: &str, layout: Layout) -> Workload {
    let calm = [IfKnownAtMost("mean_shake", 0.2), IfKnownAtMost("p99_shake", 1.5), NoWorse("mean_depth")];
    let same_job = [BothAtMost("escaped", 0.0), Within("radius99", 1.3)];
    let workload = crowd::<Dim2>(name, layout).played(SETTLING_FRAMES, 60).beats(Fastest, 2.5);
    // With one substep, Box2D crushes the crowd and Rapier's boils. To hold up the deeper crowd, Box2D needs eight.
    let reference = Some(if layout == Layout::Pointer { "box2d-8" } else { "box2d" });
    Workload { reference, ..workload.checks([&same_job[..], &calm].concat()) }
}

fn walk(name: &str, file: &'static str) -> Workload {
    let jostle = Entry::new("jostle", move |n| WalkJob::new(file, n, ours::Walks::new));
    let same_job = [AtMost("tunnelled", 0.0), Within("mean_speed", 1.15), Within("grounded", 1.1)];
    let workload = Workload::new(name, 500, jostle, peers::walks(file)).played(60, 120);
    Workload { file: Some(level::path(file)), ..workload.beats(Named("rapier-kcc"), 8.0).checks(same_job) }
}

fn sights(name: &str, sight: Sight) -> Workload {
    let file = "dungeon.obj";
    let jostle = Entry::new("jostle", move |n| SightJob::new(file, sight, n, ours::Sights::new));
    let workload = Workload::new(name, 2_000, jostle, peers::sights(file, sight)).played(5, 120);
    Workload { file: Some(level::path(file)), ..workload.checks([BothAtMost("differing_answers", 0.002)]) }
}

fn crowd<D: Space>(name: &str, layout: Layout) -> Workload {
    let jostle = Entry::new("jostle", move |n| CrowdJob::new(layout, D::N, n, ours::Crowd::<D>::new));
    // The peers report a contact a little before the shapes touch, so their counts are only near ours.
    // Jostle also parts a body from those that it spawns on in one step, where the peers leave them overlapping.
    let speeds = if layout == Layout::Churn { 1.75 } else { 1.25 };
    let same_job = [BothAtMost("escaped", 0.0), Within("mean_speed", speeds), Within("begin_per_step", 2.0)];
    Workload::new(name, 10_000, jostle, peers::crowd(layout, D::N)).checks(same_job)
}

fn horde() -> Workload {
    let quality =
        [AtMost("mean_depth", 0.02), AtMost("max_depth", 0.15), AtMost("mean_speed", 0.3), AtMost("spread", 0.2)];
    // The crowd takes twenty seconds to gather and settle.
    let workload = crowd::<Dim2>("horde2d", Layout::Horde).played(1200, 240).beats(Named("box2d"), 4.0).goals(quality);
    workload.checks([BothAtMost("escaped", 0.0), Within("radius99", 1.3)])
}

fn idle() -> Workload {
    let workload = crowd::<Dim2>("idle2d", Layout::Idle).beats(Named("box2d"), 2.0);
    Workload { n: 100_000, ..workload.goals([AtMost("bytes_per_collider", 250.0)]) }
}

fn bullets() -> Workload {
    let jostle = Entry::new("jostle", |n| BulletJob::new(n, ours::Bullets::new));
    // Rounding, and Jostle's tolerance, decide the odd graze differently.
    let same_job = [Within("begin_per_step", 1.002), Within("end_per_step", 1.002)];
    Workload::new("bullets2d", 50_000, jostle, peers::bullets()).beats(Named("rapier-query"), 4.0).checks(same_job)
}

fn projectiles() -> Workload {
    let jostle = Entry::new("jostle", |n| ProjectileJob::new(n, ours::Projectiles::new));
    // One graze that is decided differently changes every later shot, so only the rates can agree.
    let same_job = [BothAtMost("escaped", 0.0), Within("begin_per_step", 1.02), Within("mean_speed", 1.01)];
    Workload::new("projectiles2d", 10_000, jostle, peers::projectiles()).beats(Fastest, 4.0).checks(same_job)
}

fn resimulation() -> Workload {
    let workload = Workload::new("rollback3d", 16, Entry::new("jostle", ours::Resimulation::new), []);
    workload.checks([AtMost("diverged", 0.0)]).goals([AtMost("restore_in_steps", 2.0)])
}

fn walkers<D: Space>(name: &str) -> Workload {
    let jostle = Entry::new("jostle", |n| WalkerJob::new(D::N, n, ours::Walkers::<D>::new));
    // Rapier's 2D controller never steps up toward -x, which costs it a quarter of its speed.
    let same_job = [AtMost("sunk", 0.0), AtMost("stalled", 0.0), Within("mean_speed", 1.4), Within("grounded", 1.3)];
    Workload::new(name, 2_000, jostle, peers::walkers(D::N)).checks(same_job)
}

fn rays(half: &str, peer: &'static str, scenery: Scenery) -> Workload {
    let jostle = Entry::new(peer, move |n| RayJob::new(scenery, n, ours::settled_crowd, ours::Rays::new));
    let workload = Workload::new("rays3d", 100_000, jostle, peers::rays(scenery)).played(1, 15);
    Workload { title: format!("rays3d {half}"), ..workload.checks([BothAtMost("differing_answers", 2e-4)]) }
}

fn rollback(half: &str, peer: &'static str, saving: Saving) -> Workload {
    let jostle = Entry::new(peer, move |n| RollbackJob::new(saving, n, ours::Crowd::<Dim2>::new));
    let workload = Workload::new("snapshot", 1_000, jostle, peers::rollback(saving));
    Workload { title: format!("snapshot {half}"), ..workload.checks([BothAtMost("diverged", 0.0)]) }
}

fn variants<D: Space>(base: &str) -> Vec<Workload> {
    let variant = |name: &str, layout| Workload {
        group: Group::Variants,
        grows: false,
        ..crowd::<D>(&format!("{base}-{name}"), layout).beats(Fastest, 2.0)
    };
    vec![
        variant("sizes", Layout::Sizes),
        variant("rotated", Layout::Rotated),
        variant("pillars", Layout::Pillars),
        variant("clusters", Layout::Clusters),
        variant("corridor", Layout::Corridor),
        variant("churn", Layout::Churn),
        variant("hurtboxes", Layout::Hurtboxes),
        Workload { n: 20, ..variant("small", Layout::Arena).played(60, 6_000).beats(Fastest, 1.5) },
    ]
}

fn stress<D: Space>() -> Vec<Workload> {
    let name = |name: &str| format!("{name}{}d", D::N);
    let alone = |mut workload: Workload| {
        workload.entries.truncate(1);
        Workload { group: Group::Stress, ..workload }
    };
    let crowd = |word: &str, layout| alone(crowd::<D>(&name(word), layout)).checks([AtMost("escaped", 0.0)]);
    let teleports = Entry::new("jostle", |n| TeleportJob::new(D::N, n, ours::Crowd::<D>::new));
    vec![
        alone(Workload::new(&name("teleports"), 10_000, teleports, []))
            .played(5, 30)
            .checks([AtMost("wrong_answers", 0.0)]),
        crowd("pile", Layout::Pile).played(0, 10),
        crowd("giant", Layout::Giant).played(30, 30),
        crowd("scattered", Layout::Scattered).played(30, 30),
        crowd("fast", Layout::Fast).played(5, 10),
    ]
}

fn threads<D: Space>(name: &str) -> Workload {
    let on = |peer, threads| Entry::new(peer, move |n| ours::threaded_crowd::<D>(threads, n));
    let workload = Workload::new(name, 100_000, on("jostle-2-threads", 2), [on("jostle-1-thread", 1)]);
    let workload = workload.beats(Named("jostle-1-thread"), 1.5).checks([Within("state_hash", 1.0)]);
    Workload { group: Group::Threads, grows: false, ..workload }
}

impl Workload {
    fn new(name: &str, n: usize, jostle: Entry, others: impl IntoIterator<Item = Entry>) -> Self {
        Self {
            name: name.into(),
            title: name.into(),
            group: Group::Main,
            n,
            effort: Effort { warm_up: 60, frames: 240 },
            entries: [jostle].into_iter().chain(others).collect(),
            grows: true,
            file: None,
            precision: 1e-3,
            rival: Fastest,
            reference: None,
            target: None,
            checks: Vec::new(),
            goals: Vec::new(),
        }
    }

    fn played(self, warm_up: usize, frames: usize) -> Self {
        Self { effort: Effort { warm_up, frames }, ..self }
    }

    fn beats(self, rival: Rival, times: f64) -> Self {
        Self { rival, target: Some(times), ..self }
    }

    fn checks(self, checks: impl Into<Vec<Rule>>) -> Self {
        Self { checks: checks.into(), ..self }
    }

    fn goals(self, goals: impl Into<Vec<Rule>>) -> Self {
        Self { goals: goals.into(), ..self }
    }
}
