//! Shock propagation (Guendelman, Bridson and Fedkiw, 2003), along chains of bodies that start at a wall.
//!
//! Rounds are slow to carry a wall's reaction along a row, and slower still past a change of mass. So after them, a
//! breadth-first search goes out from each wall and treats every body that it has reached as immovable. It
//! follows only contacts that are nearly in line, and drops a chain that meets a body wedged in a pack: there, an
//! immovable chain would kick its neighbours, and the rounds do better alone. It lifts no body far in one step.
//!
//! The search only measures. If a chain runs into another wall with no room, it is jammed, and its overlap is shared
//! evenly. The other chains are then moved in the order found.

use super::Problem;
use super::contacts::{Contact, ContactFlags};
use super::loads::excess_push;
use super::walls::Walls;
use crate::base::{Bits, Dim, Vector, max, min};
use crate::broad_phase::{BroadPhase, proxies_of};
use crate::store::NONE;

/// Cosines. A chain follows the contacts within `IN_LINE` of its axis, and can jam only if all are within `STRAIGHT`.
const IN_LINE: f32 = 0.9;
const STRAIGHT: f32 = 0.99;
/// Below this, a contact is beside a body and takes no part in moving it.
const BESIDE: f32 = 0.1;
/// The overlap that makes a chain jammed, in tolerances.
const JAMMED: f32 = 16.0;
/// How often the search may go on from one body. In a heap there are a great many ways to each.
const MOST_VISITS: u8 = 16;

/// A contact as one of its bodies sees it: twice its index, plus that body's side.
#[derive(Clone, Copy, PartialEq)]
struct Edge(u32);

impl Edge {
    fn contact(self) -> usize {
        self.0 as usize / 2
    }

    fn side(self) -> usize {
        self.0 as usize % 2
    }

    /// The other body, and the normal toward it.
    fn far_end<D: Dim>(self, contacts: &[Contact<D>]) -> (u32, D::Vector) {
        let contact = &contacts[self.contact()];
        (contact.bodies[1 - self.side()], if self.side() == 0 { contact.normal } else { -contact.normal })
    }
}

/// Each body's edges, as linked lists.
#[derive(Default)]
struct Graph {
    /// By solver body.
    first: Vec<u32>,
    /// By contact and side.
    next: Vec<[u32; 2]>,
}

impl Graph {
    /// Takes in the contacts that it has not seen.
    fn extend<D: Dim>(&mut self, contacts: &[Contact<D>], bodies: usize) {
        self.first.resize(bodies, NONE);
        let (seen, first) = (self.next.len(), &mut self.first[..]);
        self.next.extend(contacts[seen..].iter().zip(seen as u32..).map(|(contact, index)| {
            let mut link =
                |side: u32| std::mem::replace(&mut first[contact.bodies[side as usize] as usize], 2 * index + side);
            [link(0), link(1)]
        }));
    }

    fn edges(&self, body: u32) -> impl Iterator<Item = Edge> {
        let edge = |number: u32| (number != NONE).then_some(Edge(number));
        std::iter::successors(edge(self.first[body as usize]), move |last| edge(self.next[last.contact()][last.side()]))
    }
}

/// A chain's way into a body.
#[derive(Clone, Copy)]
struct Link<D: Dim> {
    edge: Edge,
    /// The link before it, unless it starts at a wall.
    parent: u32,
    /// The normal of the chain's first contact.
    axis: D::Vector,
    /// How far the body must move along the normal for the whole chain to be flush.
    lift: f32,
    is_straight: bool,
    /// Whether the chain goes on to a wedged body.
    is_blocked: bool,
}

#[derive(Default)]
pub(super) struct Shock<D: Dim> {
    /// Solver bodies.
    pub jammed: Bits,
    graph: Graph,
    /// The search's queue.
    links: Vec<Link<D>>,
    /// By edge: its latest link. All are `NONE` between searches.
    latest: Vec<u32>,
    /// By solver body. All are zero between searches.
    visits: Vec<u8>,
    chain: Vec<Edge>,
    /// The normals of the walls behind a chain's first body.
    backing: Vec<D::Vector>,
    /// After a step's first search, the only bodies that another starts from, and those still to be added to them.
    resumed: Bits,
    flood: Vec<u32>,
}

impl<D: Dim> Shock<D> {
    pub fn clear(&mut self) {
        self.jammed.clear();
        self.resumed.clear();
        self.graph.first.clear();
        self.graph.next.clear();
    }

    /// Keeps the next search to the islands of some bodies, so that how often one is searched depends on no other.
    pub fn resume_at(&mut self, bodies: impl Iterator<Item = u32>, contacts: &[Contact<D>]) {
        self.graph.extend(contacts, self.graph.first.len());
        self.resumed.clear();
        self.flood.extend(bodies);
        while let Some(body) = self.flood.pop() {
            if !self.resumed.contains(body) {
                self.resumed.set(body, true);
                self.flood.extend(self.graph.edges(body).map(|edge| edge.far_end(contacts).0));
            }
        }
    }

    /// Says whether it found any chain.
    #[inline(never)]
    pub fn propagate(
        &mut self,
        problem: &Problem<D>,
        walls: &Walls<D>,
        contacts: &mut [Contact<D>],
        shifts: &mut [D::Vector],
    ) -> bool {
        if walls.touching_bodies(shifts).next().is_none() {
            return false;
        }
        self.graph.extend(contacts, shifts.len());
        self.search(problem.broad_phase, walls, contacts, shifts);
        self.share_out_jams(problem, walls, contacts, shifts);
        for link in &self.links {
            let (body, _) = link.edge.far_end(contacts);
            if !link.is_blocked && !self.jammed.contains(body) {
                make_flush(problem, link.edge, &self.graph, walls, contacts, shifts);
            }
        }
        !self.links.is_empty()
    }

    fn search(&mut self, broad_phase: &BroadPhase<D>, walls: &Walls<D>, contacts: &[Contact<D>], shifts: &[D::Vector]) {
        let Self { graph, links, latest, visits, resumed, backing, .. } = self;
        links.clear();
        latest.resize(latest.len().max(2 * contacts.len()), NONE);
        visits.resize(shifts.len(), 0);
        // The link's lift is that of the body before it. The links from `unvisited` on are still in the queue.
        let mut follow = |links: &mut Vec<Link<D>>, unvisited: usize, mut link: Link<D>| {
            let (contact, place) = (&contacts[link.edge.contact()], &mut latest[link.edge.0 as usize]);
            link.lift -= contact.gap_at(contact.shifts_in(shifts));
            let is_pressed = contact.accumulated > 0.0 || link.lift > contact.tolerance;
            let can_move = contact.share != (1 - link.edge.side()) as f32;
            let was_jammed = link.is_straight
                && !contact.is(ContactFlags::WARM_STARTED)
                && contact.gap < -JAMMED * contact.tolerance;
            let is_new = links.get(*place as usize).is_none_or(|before| link.lift > before.lift + contact.tolerance);
            if !(is_pressed && can_move && is_new) || turns_back(&link, contact, broad_phase) {
                return;
            }
            if is_wedged(link.edge, was_jammed, graph, contacts) {
                return block(links, link.parent);
            }
            if let Some(queued) = links.get_mut(*place as usize).filter(|_| *place as usize >= unvisited) {
                return *queued = link;
            }
            *place = links.len() as u32;
            links.push(link);
        };
        let mut last = NONE;
        for body in walls.touching_bodies(shifts).filter(|&body| resumed.is_empty() || resumed.contains(body)) {
            if std::mem::replace(&mut last, body) == body {
                continue;
            }
            walls.backing(body, shifts, backing);
            for edge in graph.edges(body) {
                let (_, axis) = edge.far_end(contacts);
                let facing = backing.iter().fold(0.0, |most, normal| max(most, -normal.dot(axis)));
                if facing > IN_LINE {
                    let is_straight = facing > STRAIGHT;
                    follow(links, 0, Link { edge, parent: NONE, axis, lift: 0.0, is_straight, is_blocked: false });
                }
            }
        }
        let mut visited = 0;
        while let Some(&Link { edge, axis, lift, is_straight, .. }) = links.get(visited) {
            let ((body, entry), parent) = (edge.far_end(contacts), visited as u32);
            visited += 1;
            if visits[body as usize] == MOST_VISITS {
                continue;
            }
            visits[body as usize] += 1;
            for edge in graph.edges(body) {
                let along = contacts[edge.contact()].normal.dot(axis);
                if [along, -along][edge.side()] > IN_LINE {
                    let (_, normal) = edge.far_end(contacts);
                    let (lift, is_straight) = (lift * normal.dot(entry), is_straight && normal.dot(axis) > STRAIGHT);
                    follow(links, visited, Link { edge, parent, axis, lift, is_straight, is_blocked: false });
                }
            }
        }
        for Link { edge, .. } in links {
            (latest[edge.0 as usize], visits[edge.far_end(contacts).0 as usize]) = (NONE, 0);
        }
    }

    fn share_out_jams(
        &mut self,
        problem: &Problem<D>,
        walls: &Walls<D>,
        contacts: &mut [Contact<D>],
        shifts: &mut [D::Vector],
    ) {
        // Every lift is measured from the same shifts, so all become overlaps before anything moves.
        for link in &mut self.links {
            let (body, normal) = link.edge.far_end(contacts);
            link.lift -= walls.room(body, shifts[body as usize], normal, STRAIGHT);
        }
        for last in self.links.iter().filter(|link| link.is_straight) {
            if last.lift <= JAMMED * contacts[last.edge.contact()].tolerance {
                continue;
            }
            let links = std::iter::successors(Some(last), |link| self.links.get(link.parent as usize));
            self.chain.clear();
            self.chain.extend(links.map(|link| link.edge));
            let thickness: f32 = self.chain.iter().map(|edge| contacts[edge.contact()].thickness).sum();
            for edge in self.chain.iter().rev() {
                let ((body, normal), contact) = (edge.far_end(contacts), &mut contacts[edge.contact()]);
                let gap = -last.lift * (contact.thickness / thickness);
                let lift = gap - contact.gap_at(contact.shifts_in(shifts));
                let way = normal * lift.signum();
                shifts[body as usize] += way * min(lift.abs(), longest_lift(problem, body, way, shifts));
                contact.bodies.iter().for_each(|&body| self.jammed.set(body, true));
                contact.accumulated = max(contact.accumulated, -gap);
                contact.flags.insert(ContactFlags::JAMMED);
            }
        }
        for edge in self.jammed.iter().flat_map(|body| self.graph.edges(body)) {
            contacts[edge.contact()].flags.insert(ContactFlags::CHAINED);
        }
    }
}

/// Leaves a chain to the rounds, from one link back to its wall. Made flush, it would only be driven into the pack.
fn block<D: Dim>(links: &mut [Link<D>], mut last: u32) {
    while let Some(link) = links.get_mut(last as usize).filter(|link| !link.is_blocked) {
        (link.is_blocked, last) = (true, link.parent);
    }
}

/// Whether a link leads to a body that is no farther along the axis. Bodies of several parts can hook into each other,
/// and a chain would go round and round them.
fn turns_back<D: Dim>(link: &Link<D>, contact: &Contact<D>, broad_phase: &BroadPhase<D>) -> bool {
    let bodies = contact.bodies.map(|body| body as usize);
    let height = |side: usize| broad_phase.listed.proxies[bodies[side]].core.center().dot(link.axis);
    (proxies_of(contact.pair) != bodies || broad_phase.has_concave_side(contact.pair))
        && height(1 - link.edge.side()) <= height(link.edge.side())
}

/// Whether the body at an edge's far end is squeezed, carries a load that is not in line, or is pressed from two other
/// directions that are oblique to it. A jam carries no push over, so it is followed past those again, or it would come
/// and go.
fn is_wedged<D: Dim>(entry: Edge, was_jammed: bool, graph: &Graph, contacts: &[Contact<D>]) -> bool {
    let ((body, normal), mut oblique) = (entry.far_end(contacts), 0);
    graph.edges(body).any(|edge| {
        let contact = &contacts[edge.contact()];
        let cosine = contact.normal.dot(normal).abs();
        oblique += u32::from(contact.accumulated > 0.0 && (BESIDE..STRAIGHT).contains(&cosine));
        contact.is(ContactFlags::SOFT)
            || (cosine < STRAIGHT && excess_push(contact) > 0.0)
            || (oblique > 1 && !was_jammed)
    })
}

/// How much farther a body may be lifted along a normal: back to where it began the step, and on by its own width.
/// A longer lift would reach new bodies and lift those too, with no end in a crowd.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn longest_lift<D: Dim>(problem: &Problem<D>, body: u32, normal: D::Vector, shifts: &[D::Vector]) -> f32 {
    let motion = &problem.scene.motions[problem.broad_phase.listed.proxies[body as usize].tag.body as usize];
    let own_move = max(-motion.slid.dot(normal), 0.0) * problem.broad_phase.dt;
    max(own_move + 2.0 * motion.min_extent - shifts[body as usize].dot(normal), 0.0)
}

/// Moves the body at an edge's far end out of the overlap, or back by what the rounds pushed it too far.
fn make_flush<D: Dim>(
    problem: &Problem<D>,
    edge: Edge,
    graph: &Graph,
    walls: &Walls<D>,
    contacts: &mut [Contact<D>],
    shifts: &mut [D::Vector],
) {
    let gap_of = |contact: &Contact<D>| contact.gap_at(contact.shifts_in(shifts));
    let ((body, normal), contact) = (edge.far_end(contacts), &contacts[edge.contact()]);
    let (gap, shift, slop) = (gap_of(contact), shifts[body as usize], 0.5 * contact.tolerance);
    if gap < -slop {
        let room = min(walls.room(body, shift, normal, IN_LINE), longest_lift(problem, body, normal, shifts));
        shifts[body as usize] += normal * min(-gap, room);
        let contact = &mut contacts[edge.contact()];
        (contact.accumulated, contact.closest) = (max(contact.accumulated, -gap), min(contact.closest, gap));
        contact.flags.insert(ContactFlags::CHAINED);
    } else if gap > slop && contact.accumulated > 0.0 {
        let room = graph.edges(body).fold(walls.room(body, shift, -normal, BESIDE), |room, behind| {
            let facing = -behind.far_end(contacts).1.dot(normal);
            if facing > BESIDE { min(room, gap_of(&contacts[behind.contact()]) / facing) } else { room }
        });
        let back = max(min(room, shift.dot(normal)), 0.0);
        shifts[body as usize] -= normal * back;
        if gap - back > 2.0 * slop {
            contacts[edge.contact()].accumulated = 0.0;
        }
    }
}
