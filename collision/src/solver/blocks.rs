//! Sharing the rounds among threads, by domain decomposition with red-black ordering.
//!
//! Bodies are cut into blocks by their slots. The contacts within one block touch no other, so threads can take the
//! blocks in any order. Those that reach on into the next block follow, first for the even blocks and then for the odd,
//! and one thread takes the rest. The cut does not depend on the number of threads.

use std::ops::Range;

use super::batch::{Round, Tally};
use super::contacts::Contact;
use super::loads::Loads;
use super::schedule::Schedule;
use crate::base::Dim;
use crate::base::threads::over_parts;
use crate::broad_phase::proxies_of;

/// The collider slots in a block.
const BLOCK: u32 = 16_384;

#[derive(Default)]
struct Block<D: Dim> {
    /// Its slots over `BLOCK`.
    number: u32,
    bodies: Range<u32>,
    /// Where the bodies of the block with the next number end.
    onward_end: u32,
    /// Those that begin in it.
    contacts: Range<u32>,
    within: Schedule<D>,
    onward: Schedule<D>,
    /// Of its contacts, those that have a body in another block, and those of them that are not onward.
    crossing: Vec<u32>,
    far: Vec<u32>,
}

/// Schedules that share no body, and so can be solved at once.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Within,
    /// From the blocks whose numbers have this last bit.
    Onward(u32),
}

impl<D: Dim> Block<D> {
    fn schedule(&mut self, pass: Pass) -> &mut Schedule<D> {
        if pass == Pass::Within { &mut self.within } else { &mut self.onward }
    }

    /// The bodies that it works on in a pass, if any.
    fn bodies_in(&self, pass: Pass) -> Option<Range<u32>> {
        match pass {
            Pass::Within => Some(self.bodies.clone()),
            Pass::Onward(bit) => (self.number % 2 == bit).then_some(self.bodies.start..self.onward_end),
        }
    }

    fn fill(&mut self, contacts: &[Contact<D>], loads: &Loads<D>) {
        let Self { bodies, onward_end, contacts: own, within, onward, crossing, far, .. } = self;
        within.clear();
        onward.clear();
        crossing.clear();
        far.clear();
        within.append(contacts, 0..contacts.len() as u32, bodies.clone(), loads, |index| crossing.push(index));
        onward.append_listed(contacts, crossing, bodies.start..*onward_end, loads, &mut |index| {
            far.push(own.start + index)
        });
    }
}

#[derive(Default)]
pub(super) struct Blocks<D: Dim> {
    /// Those past `count` are kept for their memory.
    blocks: Vec<Block<D>>,
    count: usize,
    /// The contacts that no block takes, and those found during the rounds.
    rest: Schedule<D>,
    /// How many contacts are in a schedule.
    scheduled: usize,
}

impl<D: Dim> Blocks<D> {
    /// Schedules a step's first contacts, and applies the pushes that they start with. The first `in_order` are sorted,
    /// and `colliders` are those of the proxies.
    pub fn begin(
        &mut self,
        colliders: &[u32],
        loads: &Loads<D>,
        contacts: &mut [Contact<D>],
        in_order: usize,
        shifts: &mut [D::Vector],
    ) {
        self.cut(colliders, &contacts[..in_order]);
        for &pass in self.passes() {
            self.each_block(pass, contacts, shifts, &|block, contacts, shifts| {
                if pass == Pass::Within {
                    block.fill(contacts, loads);
                }
                block.schedule(pass).warm_start(shifts);
                Tally::default()
            });
        }
        self.rest.clear();
        for block in &self.blocks[..self.count] {
            self.rest.append_listed(contacts, &block.far, 0..shifts.len() as u32, loads, &mut |_| ());
        }
        self.scheduled = in_order;
        self.take_in(contacts, shifts.len(), loads);
        self.rest.warm_start(shifts);
    }

    /// Schedules the contacts that have been found since it last did.
    #[inline(never)]
    fn take_in(&mut self, contacts: &[Contact<D>], bodies: usize, loads: &Loads<D>) {
        let found = std::mem::replace(&mut self.scheduled, contacts.len()) as u32..contacts.len() as u32;
        if !found.is_empty() {
            self.rest.append(contacts, found, 0..bodies as u32, loads, |_| ());
        }
    }

    fn cut(&mut self, colliders: &[u32], contacts: &[Contact<D>]) {
        let end_of = |number: u32| colliders.partition_point(|collider| collider / BLOCK <= number);
        let (mut first_body, mut first_contact) = (0, 0);
        self.count = 0;
        while let Some(first) = colliders.get(first_body as usize) {
            self.blocks.resize_with(self.blocks.len().max(self.count + 1), Block::default);
            let (block, number) = (&mut self.blocks[self.count], first / BLOCK);
            let end = end_of(number);
            let contacts_end = contacts.partition_point(|contact| proxies_of(contact.pair)[0] < end);
            (block.number, block.onward_end) = (number, end_of(number + 1) as u32);
            (block.bodies, block.contacts) = (first_body..end as u32, first_contact..contacts_end as u32);
            (first_body, first_contact, self.count) = (block.bodies.end, block.contacts.end, self.count + 1);
        }
    }

    fn passes(&self) -> &'static [Pass] {
        if self.count > 1 { &[Pass::Within, Pass::Onward(0), Pass::Onward(1)] } else { &[Pass::Within] }
    }

    /// One round. It takes in the contacts that have been found since the last.
    pub fn relax(
        &mut self,
        round: &Round<D>,
        loads: &Loads<D>,
        contacts: &mut [Contact<D>],
        shifts: &mut [D::Vector],
    ) -> Tally {
        self.take_in(contacts, shifts.len(), loads);
        let mut tally = Tally::default();
        for &pass in self.passes() {
            let relax = |block: &mut Block<D>, contacts: &mut [_], shifts: &mut [_]| {
                block.schedule(pass).relax(round, contacts, shifts)
            };
            tally = both(tally, self.each_block(pass, contacts, shifts, &relax));
        }
        if self.rest.is_empty() { tally } else { both(tally, self.rest.relax(round, contacts, shifts)) }
    }

    /// Hands the results back to the contacts.
    pub fn store(&mut self, contacts: &mut [Contact<D>], shifts: &mut [D::Vector]) {
        self.each_block(Pass::Within, contacts, shifts, &|block, contacts, _| {
            block.within.store(contacts);
            block.onward.store(contacts);
            Tally::default()
        });
        self.rest.store(contacts);
    }

    /// Gives each block in a pass its own contacts and shifts.
    fn each_block(
        &mut self,
        pass: Pass,
        mut contacts: &mut [Contact<D>],
        mut shifts: &mut [D::Vector],
        work: Work<D>,
    ) -> Tally {
        let bodies = shifts.len();
        let parts = self.blocks[..self.count].iter_mut().map(|block| {
            let (contacts, own) = (contacts.split_off_mut(..block.contacts.len())?, block.bodies_in(pass)?);
            let given = bodies - shifts.len();
            let shifts = &mut shifts.split_off_mut(..own.end as usize - given)?[own.start as usize - given..];
            Some((block, contacts, shifts))
        });
        let work = |part: Option<_>| part.map(|(block, contacts, shifts)| work(block, contacts, shifts));
        over_parts(parts, |part| work(part).unwrap_or_default(), both)
    }
}

type Work<'a, D> = &'a (dyn Fn(&mut Block<D>, &mut [Contact<D>], &mut [<D as Dim>::Vector]) -> Tally + Sync);

fn both(a: Tally, b: Tally) -> Tally {
    Tally { has_changed: a.has_changed | b.has_changed, tests: a.tests + b.tests }
}
