//! Sharing the rounds among threads, by domain decomposition.
//!
//! Bodies are cut into blocks by their slots. The contacts within one block touch no other, so threads can take the
//! blocks in any order, and the contacts between blocks follow. The cut does not depend on the number of threads.

use super::batch::{Round, Tally};
use super::contacts::Contact;
use super::loads::Loads;
use super::schedule::Schedule;
use crate::base::Dim;
use crate::base::threads::over_parts;
use crate::broad_phase::{AwakeProxy, proxies_of};

/// The collider slots in a block.
const BLOCK: u32 = 16_384;

#[derive(Default)]
struct Block<D: Dim> {
    first_body: u32,
    first_contact: u32,
    bodies: usize,
    /// How many contacts begin in it.
    contacts: usize,
    schedule: Schedule<D>,
    /// Those of them that have a body in another block.
    crossing: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Blocks<D: Dim> {
    /// Those past `count` are kept for their memory.
    blocks: Vec<Block<D>>,
    count: usize,
    /// The contacts between blocks, and those found during the rounds.
    rest: Schedule<D>,
    /// How many contacts are in a schedule.
    scheduled: usize,
}

impl<D: Dim> Blocks<D> {
    /// Schedules a step's first contacts, which are in order, and applies the pushes that they start with.
    pub fn begin(
        &mut self,
        proxies: &[AwakeProxy<D>],
        loads: &Loads<D>,
        contacts: &mut [Contact<D>],
        shifts: &mut [D::Vector],
    ) {
        self.cut(proxies, contacts);
        self.each_block(contacts, shifts, |block, contacts, shifts| {
            let Block { first_body, first_contact, schedule, crossing, .. } = block;
            schedule.clear();
            crossing.clear();
            let (members, bodies) = (0..contacts.len() as u32, *first_body..*first_body + shifts.len() as u32);
            schedule.append(contacts, members, bodies, loads, |index| crossing.push(*first_contact + index));
            schedule.warm_start(shifts);
            Tally::default()
        });
        self.rest.clear();
        for block in self.blocks[..self.count].iter().filter(|block| !block.crossing.is_empty()) {
            self.rest.append(contacts, block.crossing.iter().copied(), 0..shifts.len() as u32, loads, |_| ());
        }
        self.rest.warm_start(shifts);
        self.scheduled = contacts.len();
    }

    fn cut(&mut self, proxies: &[AwakeProxy<D>], contacts: &[Contact<D>]) {
        let (mut first_body, mut first_contact) = (0, 0);
        self.count = 0;
        while let Some(first) = proxies.get(first_body) {
            let end = proxies.partition_point(|proxy| proxy.collider / BLOCK <= first.collider / BLOCK);
            let contacts_end = contacts.partition_point(|contact| proxies_of(contact.pair)[0] < end);
            self.blocks.resize_with(self.blocks.len().max(self.count + 1), Block::default);
            let block = &mut self.blocks[self.count];
            (block.first_body, block.bodies) = (first_body as u32, end - first_body);
            (block.first_contact, block.contacts) = (first_contact as u32, contacts_end - first_contact);
            (first_body, first_contact, self.count) = (end, contacts_end, self.count + 1);
        }
    }

    /// One round. It takes in the contacts that have been found since the last.
    pub fn relax(
        &mut self,
        round: &Round<D>,
        loads: &Loads<D>,
        contacts: &mut [Contact<D>],
        shifts: &mut [D::Vector],
    ) -> Tally {
        let found = std::mem::replace(&mut self.scheduled, contacts.len()) as u32..contacts.len() as u32;
        if !found.is_empty() {
            self.rest.append(contacts, found, 0..shifts.len() as u32, loads, |_| ());
        }
        let within =
            self.each_block(contacts, shifts, |block, contacts, shifts| block.schedule.relax(round, contacts, shifts));
        both(within, self.rest.relax(round, contacts, shifts))
    }

    /// Hands the results back to the contacts.
    pub fn store(&mut self, contacts: &mut [Contact<D>], shifts: &mut [D::Vector]) {
        self.each_block(contacts, shifts, |block, contacts, _| {
            block.schedule.store(contacts);
            Tally::default()
        });
        self.rest.store(contacts);
    }

    /// Gives each block its own contacts and shifts.
    fn each_block(
        &mut self,
        mut contacts: &mut [Contact<D>],
        mut shifts: &mut [D::Vector],
        work: impl Fn(&mut Block<D>, &mut [Contact<D>], &mut [D::Vector]) -> Tally + Sync,
    ) -> Tally {
        let parts = self.blocks[..self.count].iter_mut().map(|block| {
            let own = (contacts.split_off_mut(..block.contacts), shifts.split_off_mut(..block.bodies));
            (block, own.0.unwrap_or_default(), own.1.unwrap_or_default())
        });
        over_parts(parts, |(block, contacts, shifts)| work(block, contacts, shifts), both)
    }
}

fn both(a: Tally, b: Tally) -> Tally {
    Tally { has_changed: a.has_changed | b.has_changed, tests: a.tests + b.tests }
}
