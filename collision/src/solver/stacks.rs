//! Stacks and rows: bodies whose loads all lie along one line, across flat faces.
//!
//! Such a push does not turn as the bodies slide, so it throws none sideways. What steadies a crowd would only be
//! friction here, and across its line a stacked body moves as if it had no load.

use super::contacts::Contact;
use crate::base::{Dim, Vector, VectorOps};
use crate::broad_phase::AwakeProxy;

/// Cosines: of a normal that is along a stack, and of one that is across it.
const ALONG: f32 = 0.9999;
const ACROSS: f32 = 0.1;

#[derive(Default)]
pub(super) struct Stacks<D: Dim> {
    /// By solver body: the line of its stack, or zero. It may be empty if there are no stacks.
    axes: Vec<D::Vector>,
}

impl<D: Dim> Stacks<D> {
    pub fn clear(&mut self) {
        self.axes.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.axes.is_empty()
    }

    /// Finds the stacks among the contacts that carry a load.
    pub fn find<'a>(&mut self, loaded: impl Iterator<Item = &'a Contact<D>> + Clone, proxies: &[AwakeProxy<D>]) {
        self.axes.resize(proxies.len(), D::Vector::ZERO);
        let axes = &mut self.axes[..];
        for contact in loaded.clone() {
            contact.bodies.iter().for_each(|&body| axes[body as usize] = contact.normal);
        }
        // The second pass takes out the neighbours of what the first took out, so a crowd has few stacks inside it.
        for _ in 0..2 {
            for contact in loaded.clone() {
                let [a, b] = contact.bodies.map(|body| body as usize);
                let is_along = |body: usize| axes[body].dot(contact.normal).abs() > ALONG;
                if !(is_along(a) && is_along(b) && (proxies[a].radius == 0.0 || proxies[b].radius == 0.0)) {
                    (axes[a], axes[b]) = (D::Vector::ZERO, D::Vector::ZERO);
                }
            }
        }
    }

    pub fn axis(&self, body: u32) -> Option<D::Vector> {
        self.axes.get(body as usize).copied().filter(|axis| !axis.is_zero())
    }

    /// Gives stacked bodies their true masses in the contacts across their stacks. Both arrays are by lane, and the
    /// result is 0 for a pair within a stack, which has no viscosity, or else 1.
    #[inline(never)]
    pub fn free(&self, contacts: &[&Contact<D>; 4], mobilities: [&mut [f32; 4]; 2]) -> [f32; 4] {
        let mut viscous = [0.0; 4];
        for (side, mobilities) in mobilities.into_iter().enumerate() {
            for (lane, contact) in contacts.iter().enumerate() {
                match self.axis(contact.bodies[side]) {
                    Some(axis) if axis.dot(contact.normal).abs() < ACROSS => mobilities[lane] = 1.0,
                    Some(_) => {}
                    None => viscous[lane] = 1.0,
                }
            }
        }
        viscous
    }
}
