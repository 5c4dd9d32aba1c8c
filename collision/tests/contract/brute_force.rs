//! Events against a model that tests every pair, under random inserts, removals and edits.
//!
//! All numbers are eighths, so the model's arithmetic is exact and touching is common. Only fixed bodies are solid, so
//! no correction moves anything.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::*;

/// Whom a collider meets, in the order of events. Colliders are numbered as they were created.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Meeting {
    Colliders { earlier: usize, later: usize, hearer: usize },
    Cell { hearer: usize, terrain: usize, zyx: [i32; 3] },
}

impl Meeting {
    fn pair(self) -> Option<[usize; 2]> {
        if let Self::Colliders { earlier, later, .. } = self { Some([earlier, later]) } else { None }
    }
}

/// A ball or a box in the world.
struct Blob<D: Dim> {
    centre: D::Vector,
    half: D::Vector,
    radius: f32,
    layer: u32,
    mask: u32,
    response: Response,
}

impl<D: Dim> Blob<D> {
    fn touches(&self, other: &Self) -> bool {
        let apart = ((self.centre - other.centre).abs() - self.half - other.half).max(D::Vector::ZERO);
        apart.dot(apart) <= (self.radius + other.radius).powi(2)
    }

    fn hears(&self, other: &Self, masks: Masks) -> Option<Response> {
        let allowed = self.mask & other.layer != 0 && (masks == Masks::Directional || other.mask & self.layer != 0);
        (allowed && self.touches(other)).then_some(self.response.min(other.response))
    }
}

struct Model<D: Space> {
    world: World<D>,
    rng: Rng,
    /// How far from the origin things are put, in eighths.
    spread: i32,
    /// Each body without its colliders.
    bodies: BTreeMap<BodyId, Body<D>>,
    colliders: BTreeMap<usize, (BodyId, Collider<D>)>,
    ids: Vec<ColliderId>,
    terrains: Vec<TerrainId>,
    cells: BTreeMap<(usize, [i32; 3]), usize>,
    meetings: BTreeMap<Meeting, Response>,
    /// The colliders that have been off at some time since the last step.
    interrupted: BTreeSet<usize>,
}

/// The response, layer and mask of each kind of cell.
const KINDS: [(Response, u32, u32); 3] =
    [(Response::Solid, 1, 3), (Response::Trigger, 1, 3), (Response::Trigger, 2, 1)];

fn zyx<D: Dim>(cell: D::Cell) -> [i32; 3] {
    [if D::N == 3 { cell[2] } else { 0 }, cell[1], cell[0]]
}

impl<D: Space> Model<D> {
    fn new(mut rng: Rng) -> Self {
        let mut world = World::new(Settings::default().masks(rng.pick(&[Masks::Mutual, Masks::Directional]))).unwrap();
        let terrains =
            vec![world.insert_terrain(D::Vector::ONE).unwrap(), world.insert_terrain(D::Vector::ONE).unwrap()];
        for (&terrain, (response, layer, mask)) in terrains.iter().flat_map(|id| KINDS.map(|kind| (id, kind))) {
            let mut part = Part::solid().layer(layer).mask(mask);
            part.response = response;
            world.terrain_mut(terrain).unwrap().add_kind(Kind::default().with(part)).unwrap();
        }
        let spread = rng.pick(&[16, 40, 100]);
        let (bodies, colliders, ids, cells, meetings, interrupted) = Default::default();
        Self { world, rng, spread, bodies, colliders, ids, terrains, cells, meetings, interrupted }
    }

    fn eighths(&mut self, low: i32, high: i32) -> D::Vector {
        Vector::from_fn(|_| self.rng.int(low, high) as f32 / 8.0)
    }

    fn collider(&mut self, body: &Body<D>) -> Collider<D> {
        let largest = self.rng.pick(&[4, 8, 8, 8, 40]);
        let size = self.eighths(1, largest);
        let shape = if self.rng.chance(0.5) { Shape::ball(size[0].min(2.0)) } else { Shape::cuboid(size * 2.0) };
        let mut collider = Collider::trigger(shape).at(self.eighths(-4, 4));
        (collider.layer, collider.mask) = (self.rng.pick(&[1, 1, 2, 3]), self.rng.pick(&[3, 3, 3, 1, 2, 0]));
        collider.enabled = self.rng.chance(0.9);
        if body.mass.is_none() && self.rng.chance(0.5) {
            collider.response = Response::Solid;
        }
        collider
    }

    fn insert(&mut self) {
        let mut body = self.rng.pick(&[Body::fixed(), Body::dynamic()]).at(self.eighths(-self.spread, self.spread));
        if self.rng.chance(0.5) {
            body.velocity = self.eighths(-2, 2);
        }
        let mut whole = body.clone();
        whole.colliders = (0..self.rng.pick(&[0, 1, 1, 1, 2])).map(|_| self.collider(&body)).collect();
        let id = self.world.insert(whole.clone()).unwrap();
        for (collider_id, collider) in self.world.colliders(id).unwrap().zip(whole.colliders) {
            self.colliders.insert(self.ids.len(), (id, collider));
            self.ids.push(collider_id);
        }
        self.bodies.insert(id, body);
    }

    fn change(&mut self) {
        if self.colliders.len() < 8 || self.rng.chance(0.15) {
            return self.insert();
        }
        let number = *self.colliders.keys().nth(self.rng.below(self.colliders.len())).unwrap();
        let id = self.colliders[&number].0;
        let mut body = self.bodies[&id].clone();
        match self.rng.below(12) {
            0 => {
                self.bodies.remove(&id);
                self.colliders.retain(|_, (owner, _)| *owner != id);
                return self.world.remove(id).unwrap();
            }
            1 => {
                self.colliders.remove(&number);
                self.world.remove_collider(self.ids[number]).unwrap();
            }
            2 => {
                let collider = self.collider(&body);
                self.colliders.insert(self.ids.len(), (id, collider.clone()));
                self.ids.push(self.world.add_collider(id, collider).unwrap());
            }
            3 | 4 => {
                let collider = self.collider(&body);
                self.colliders.insert(number, (id, collider.clone()));
                self.world.edit_collider(self.ids[number], |old| *old = collider).unwrap();
            }
            5 => body.position = self.eighths(-self.spread, self.spread),
            6 => body.velocity = self.eighths(-1, 1) * self.rng.pick(&[0.0, 1.0, 9.0]),
            7 => body.enabled = self.rng.chance(0.6),
            8 => body.scale = D::Vector::splat(self.rng.pick(&[1.0, -1.0, 2.0])),
            _ => self.change_cell(),
        }
        self.world.set_position(id, body.position).unwrap();
        self.world.set_velocity(id, body.velocity).unwrap();
        self.world.set_enabled(id, body.enabled).unwrap();
        self.world.set_scale(id, body.scale).unwrap();
        self.bodies.insert(id, body);
        let off = self.colliders.iter().filter(|(_, (body, collider))| !collider.enabled || !self.bodies[body].enabled);
        self.interrupted.extend(off.map(|(number, _)| number));
    }

    fn change_cell(&mut self) {
        let (terrain, kind) = (self.rng.below(2), self.rng.chance(0.8).then(|| self.rng.below(KINDS.len())));
        let cell: D::Cell = Cell::from_fn(|_| self.rng.int(-2, 1));
        match kind {
            Some(kind) => self.cells.insert((terrain, zyx::<D>(cell)), kind),
            None => self.cells.remove(&(terrain, zyx::<D>(cell))),
        };
        self.world
            .terrain_mut(self.terrains[terrain])
            .unwrap()
            .set(cell, kind.map(|kind| KindId(kind as u16)))
            .unwrap();
    }

    fn blob(body: &Body<D>, collider: &Collider<D>) -> Blob<D> {
        let (half, radius) = match collider.shape.view() {
            ShapeView::Ball { radius } => (D::Vector::ZERO, radius * body.scale[0].abs()),
            ShapeView::Cuboid { size } => (size * body.scale.abs() / 2.0, 0.0),
            other => panic!("the model has no {other:?}"),
        };
        let Collider { layer, mask, response, .. } = *collider;
        Blob { centre: body.position + collider.offset * body.scale, half, radius, layer, mask, response }
    }

    fn meetings(&self) -> BTreeMap<Meeting, Response> {
        let active =
            self.colliders.iter().filter(|(_, (body, collider))| collider.enabled && self.bodies[body].enabled);
        let blobs: Vec<_> = active
            .map(|(&number, (body, collider))| (number, body, Self::blob(&self.bodies[body], collider)))
            .collect();
        let (mut meetings, masks) = (BTreeMap::new(), self.world.settings().masks);
        for &(hearer, body, ref blob) in &blobs {
            for &(number, _, ref other) in blobs.iter().filter(|other| other.1 != body) {
                let meeting = Meeting::Colliders { earlier: hearer.min(number), later: hearer.max(number), hearer };
                meetings.extend(blob.hears(other, masks).map(|response| (meeting, response)));
            }
            for (&(terrain, zyx), &kind) in &self.cells {
                let ((response, layer, mask), half) = (KINDS[kind], D::Vector::splat(0.5));
                let centre = D::Vector::from_fn(|axis| zyx[2 - axis] as f32) + half;
                let told = blob.hears(&Blob { centre, half, radius: 0.0, layer, mask, response }, masks);
                meetings.extend(told.map(|response| (Meeting::Cell { hearer, terrain, zyx }, response)));
            }
        }
        meetings
    }

    fn expected_events(&mut self) -> Vec<(Meeting, Phase, Response)> {
        let (now, mut events) = (self.meetings(), vec![]);
        for meeting in now.keys().chain(self.meetings.keys()).copied().collect::<BTreeSet<_>>() {
            let (Meeting::Colliders { hearer, .. } | Meeting::Cell { hearer, .. }) = meeting;
            let goes_on = !meeting.pair().unwrap_or([hearer; 2]).iter().any(|side| self.interrupted.contains(side));
            match (self.meetings.get(&meeting), now.get(&meeting)) {
                _ if !self.colliders.contains_key(&hearer) => {}
                (Some(before), Some(after)) if before == after && goes_on => events.push((meeting, Stay, *after)),
                (before, after) => {
                    events.extend(before.map(|&response| (meeting, Exit, response)));
                    events.extend(after.map(|&response| (meeting, Enter, response)));
                }
            }
        }
        // Where a pair ends and starts again, its Exits come before its Enters, whoever hears them.
        for events in events.chunk_by_mut(|a, b| a.0.pair().is_some() && a.0.pair() == b.0.pair()) {
            let is_interrupted = events[0].0.pair().into_iter().flatten().any(|side| self.interrupted.contains(&side));
            if is_interrupted || events.iter().any(|event| event.2 != events[0].2) {
                events.sort_by_key(|event| event.1 != Exit);
            }
        }
        self.meetings = now;
        self.interrupted.clear();
        events
    }

    fn describe(&self, event: Event<D>) -> (Meeting, Phase, Response) {
        let number = |side: Side| self.ids.iter().position(|&id| id == side.collider).unwrap();
        let hearer = number(event.this());
        match event {
            Event::Collider(Contact { other, phase, response, .. }) => {
                let (earlier, later) = (hearer.min(number(other)), hearer.max(number(other)));
                (Meeting::Colliders { earlier, later, hearer }, phase, response)
            }
            Event::Cell(CellContact { terrain, cell, phase, response, .. }) => {
                let terrain = self.terrains.iter().position(|&id| id == terrain).unwrap();
                (Meeting::Cell { hearer, terrain, zyx: zyx::<D>(cell) }, phase, response)
            }
        }
    }

    /// Steps both, compares them, and returns the number of events.
    fn step(&mut self) -> usize {
        self.world.step(1.0).unwrap();
        for (&id, body) in self.bodies.iter_mut().filter(|(_, body)| body.enabled) {
            body.position += body.velocity;
            assert_eq!(self.world.position(id), Ok(body.position));
        }
        let expected = self.expected_events();
        let got: Vec<_> = self.world.events().map(|event| self.describe(event)).collect();
        let alike = got.iter().zip(&expected).take_while(|(got, expected)| got == expected).count();
        assert_eq!(got.get(alike), expected.get(alike), "event {alike}");
        for &number in self.colliders.keys() {
            let id = self.ids[number];
            let listed = self.world.contacts_for(id).unwrap().map(Event::Collider);
            let listed = listed.chain(self.world.cell_contacts_for(id).unwrap().map(Event::Cell));
            assert!(listed.eq(self.world.events_in(Enter | Stay).filter(|event| event.this().collider == id)));
        }
        got.len()
    }
}

both_dimensions!(
    fn events_match_a_world_that_tests_every_pair<D: Space>() {
        let mut events = 0;
        for rng in seeds(25) {
            let mut model = Model::<D>::new(rng);
            for _ in 0..80 {
                for _ in 0..model.rng.pick(&[0, 0, 1, 3, 12]) {
                    model.change();
                }
                events += model.step();
            }
        }
        assert!(events > 100, "the scenes are too sparse to show anything");
    }
);
