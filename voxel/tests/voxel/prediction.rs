use jostle::glam::{IVec3, Vec3};
use jostle_voxel::{Change, Edit, Host, Predictor, Refusal, Reply, Request, Rules, Voxel};

use crate::stage::Stage;

const EYES: Vec3 = Vec3::new(0.5, 1.62, 0.5);
const CELL: IVec3 = IVec3::new(2, 0, 2);

struct Session {
    client: Stage,
    server: Stage,
    predictor: Predictor,
    host: Host,
}

impl Session {
    /// The host has seen ticks 0 to 200, and remembers from 80.
    fn new(rules: Rules) -> Self {
        let mut host = Host::new(rules).unwrap();
        (0..=200).for_each(|tick| host.observe(tick, EYES));
        let client = Stage::new();
        Self { server: client.clone(), client, predictor: Predictor::default(), host }
    }

    fn predict(&mut self, edit: Edit, tick: u32) -> Option<Request> {
        self.predictor.predict(&mut self.client.world, self.client.voxels, edit, tick, EYES).ok()
    }

    fn judge(&mut self, request: Request) -> Reply {
        self.host.judge(&mut self.server.world, self.server.voxels, &request).unwrap()
    }

    fn settle(&mut self, reply: Reply) -> Vec<Change> {
        self.predictor.settle(&mut self.client.world, self.client.voxels, reply).unwrap()
    }
}

#[test]
fn an_accepted_edit_shows_at_once_and_needs_no_correction() {
    let mut session = Session::new(Rules::default());
    let request = session.predict(session.client.place(CELL.into(), "ice"), 190).unwrap();
    assert_eq!([session.client.get(CELL), session.server.get(CELL)], [session.client.voxel("ice"), Voxel::AIR]);
    let reply = session.judge(request);
    assert_eq!(session.settle(reply), []);
    assert_eq!((session.server.get(CELL), session.predictor.pending().count()), (session.client.get(CELL), 0));
}

#[test]
fn the_host_checks_tick_position_reach_and_overlap() {
    let place = |cell| Edit::Place(cell, Voxel::new(2));
    for (request, refusal) in [
        (Request::new(1, 201, EYES, place(CELL)), Refusal::Tick),
        (Request::new(1, 79, EYES, place(CELL)), Refusal::Tick),
        (Request::new(0, 190, EYES, place(CELL)), Refusal::Tick),
        (Request::new(1, 190, EYES + Vec3::X * 1.1, place(CELL)), Refusal::Position),
        (Request::new(1, 190, Vec3::NAN, place(CELL)), Refusal::Position),
        (Request::new(1, 190, EYES, place([7, 1, 0].into())), Refusal::Reach),
        (Request::new(1, 190, EYES, place(IVec3::MAX)), Refusal::Reach),
        (Request::new(1, 190, EYES, place(IVec3::ZERO)), Refusal::Overlap),
    ] {
        let mut session = Session::new(Rules::default());
        let before = session.server.world.state_hash();
        assert_eq!(session.judge(request).outcome, Err(refusal), "{request:?}");
        assert_eq!(session.server.world.state_hash(), before);
    }
    let mut session = Session::new(Rules::default());
    let at_the_limits = Request::new(1, 80, EYES, place([6, 1, 0].into()));
    assert!(session.judge(at_the_limits).outcome.is_ok());
    assert_eq!(session.judge(at_the_limits).outcome, Err(Refusal::Tick));
}

#[test]
fn the_host_allows_a_burst_and_then_a_steady_rate() {
    let accepted = |ticks_apart: u32| {
        let mut session = Session::new(Rules::default());
        let dig = |i: u32| Edit::Dig([i as i32 % 4, -1, i as i32 / 4].into());
        (0..16)
            .filter(|&i| session.judge(Request::new(i + 1, 90 + i * ticks_apart, EYES, dig(i))).outcome.is_ok())
            .count()
    };
    assert_eq!([0, 1, 5, 6].map(accepted), [4, 7, 16, 16]);
}

#[test]
fn a_refusal_rolls_back_under_later_edits_to_the_same_cell() {
    let mut session = Session::new(Rules::default());
    let floor = CELL - IVec3::Y;
    let too_late = session.predict(Edit::Dig(floor), 10).unwrap();
    let refill = session.predict(session.client.place(floor.into(), "ice"), 190).unwrap();
    let replies = [session.judge(too_late), session.judge(refill)];
    assert_eq!(replies.clone().map(|reply| reply.outcome), [Err(Refusal::Tick), Err(Refusal::Occupied)]);
    let [first, second] = replies;
    assert_eq!(session.settle(first), []);
    let (ice, stone) = (session.client.voxel("ice"), session.client.voxel("stone"));
    assert_eq!(session.settle(second), [Change::new(floor, ice, stone)]);
}

#[test]
fn a_lost_connection_takes_back_every_prediction() {
    let mut session = Session::new(Rules::default());
    session.predict(session.client.place(CELL.into(), "door"), 190).unwrap();
    session.predict(Edit::Open(CELL), 191).unwrap();
    session.predictor.roll_back(&mut session.client.world, session.client.voxels).unwrap();
    assert_eq!([session.client.get(CELL), session.client.get(CELL + IVec3::Y)], [Voxel::AIR; 2]);
}

#[test]
fn a_client_ends_with_the_hosts_blocks_whatever_is_refused_and_in_whatever_order_replies_come() {
    let mut rules = Rules::default();
    rules.ticks_per_edit = 0;
    let cells: Vec<_> = (0..6).map(|i| IVec3::new(2 + i % 2, i / 2, 2)).collect();
    let mut outcomes = [0; 2];
    for seed in 0..200 {
        let (mut session, mut rng) = (Session::new(rules), fastrand::Rng::with_seed(seed));
        let blocks = ["stone", "fence", "door", "water", "gate"].map(|name| session.client.voxel(name));
        let mut replies = Vec::new();
        for _ in 0..40 {
            let (cell, voxel) = (*rng.choice(&cells).unwrap(), rng.choice(blocks).unwrap());
            let edit = rng.choice([Edit::Dig(cell), Edit::Place(cell, voxel), Edit::Open(cell)]).unwrap();
            if let Some(request) = session.predict(edit, if rng.u8(..3) == 0 { 999 } else { 190 }) {
                let reply = session.judge(request);
                outcomes[usize::from(reply.outcome.is_ok())] += 1;
                replies.extend([reply.clone(), reply]);
            }
            if !replies.is_empty() && rng.bool() {
                session.settle(replies.swap_remove(rng.usize(..replies.len())));
            }
        }
        rng.shuffle(&mut replies);
        replies.into_iter().for_each(|reply| drop(session.settle(reply)));
        for &cell in &cells {
            assert_eq!(session.client.get(cell), session.server.get(cell), "seed {seed}, {cell}");
        }
    }
    assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
}

#[test]
fn another_players_edit_becomes_what_a_refusal_goes_back_to() {
    let mut session = Session::new(Rules::default());
    let request = session.predict(session.client.place(CELL.into(), "ice"), 190).unwrap();
    let wool = session.server.voxel("red_wool");
    session.server.set(CELL.into(), wool);
    session.predictor.receive(&mut session.client.world, session.client.voxels, CELL, wool).unwrap();
    assert_eq!(session.client.get(CELL), session.client.voxel("ice"));
    let reply = session.judge(request);
    session.settle(reply);
    assert_eq!(session.client.get(CELL), wool);
}

fn watchful() -> Session {
    let mut rules = Rules::default();
    (rules.line_of_sight, rules.ticks_per_edit) = (true, 0);
    Session::new(rules)
}

#[test]
fn a_host_that_checks_sight_refuses_edits_through_a_wall() {
    let (dig, place) = (Edit::Dig([3, -1, 0].into()), Edit::Place([3, 0, 0].into(), Voxel::new(2)));
    let through_the_wall = EYES + Vec3::X * 0.95;
    for (eyes, edit) in [(EYES, dig), (EYES, place), (through_the_wall, dig)] {
        for (mut session, expected) in [(watchful(), Some(Refusal::Hidden)), (Session::new(Rules::default()), None)] {
            let door = session.server.voxel("door").turned(jostle_voxel::Facing::East);
            session.server.voxels.fill(&mut session.server.world, [1, 0, -9], [1, 9, 9], door).unwrap();
            assert_eq!(session.judge(Request::new(1, 190, eyes, edit)).outcome.err(), expected, "{edit:?} from {eyes}");
        }
    }
    assert!(watchful().judge(Request::new(1, 190, EYES, dig)).outcome.is_ok());
}

#[test]
fn whatever_an_honest_player_aims_at_is_in_sight() {
    let (mut session, mut rng, mut cracks) = (watchful(), fastrand::Rng::with_seed(3), 0);
    let blocks = ["stone", "slab", "stairs", "fence", "pane", "cactus"].map(|name| session.server.voxel(name));
    let scatter = |cell: IVec3| match cell.x.abs().max(cell.z.abs()) > 1 && rng.u8(..4) == 0 {
        true => rng.choice(blocks).unwrap().with_state(rng.u16(..8)),
        false => Voxel::AIR,
    };
    let Stage { world, voxels, .. } = &mut session.server;
    voxels.load(world, [-6, 0, -6], [6, 5, 6], scatter).unwrap();
    for _ in 0..1000 {
        let look = Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5;
        let Some(aim) = voxels.aim(world, EYES, look, 5.99).unwrap() else { continue };
        for edit in [Edit::Dig(aim.cell), Edit::Place(aim.front(), blocks[0])] {
            let request = Request::new(1, 190, EYES, edit);
            let along = session.host.clone().judge_along(&mut world.clone(), *voxels, &request, look).unwrap();
            assert_ne!(along.outcome, Err(Refusal::Hidden), "{edit:?} along {look}");
            let blind = session.host.clone().judge(&mut world.clone(), *voxels, &request).unwrap();
            cracks += u32::from(blind.outcome == Err(Refusal::Hidden));
        }
    }
    assert!((1..100).contains(&cracks), "{cracks}");
}
