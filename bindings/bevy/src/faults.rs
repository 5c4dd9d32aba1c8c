//! Refused values, on their way to the log.

use std::collections::hash_map::{Entry, HashMap};
use std::fmt::Display;
use std::time::Duration;

use bevy_ecs::prelude::*;

/// A value that is bad in every step is logged this often.
const REPEAT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Faults {
    /// With no entity if it is the world's.
    waiting: Vec<(Option<Entity>, String)>,
    /// When each kind of value was last logged for each entity.
    logged: HashMap<(Option<Entity>, &'static str), Duration>,
    now: Duration,
}

impl Faults {
    /// The value, or else `None` and an error in the log.
    #[inline]
    pub fn check<T>(&mut self, entity: impl Into<Option<Entity>>, result: jostle::Result<T>) -> Option<T> {
        result.map_err(|error| self.refuse(entity.into(), &error)).ok()
    }

    #[cold]
    fn refuse(&mut self, entity: Option<Entity>, error: &jostle::Error) {
        use jostle::Error::{Invalid, Limit, Stale};
        let what = match error {
            Invalid { what, .. } | Limit { what, .. } | Stale { what, .. } => what,
            _ => "",
        };
        if let Entry::Vacant(entry) = self.logged.entry((entity, what)) {
            entry.insert(self.now);
            self.push(entity, error);
        }
    }

    pub fn push(&mut self, entity: impl Into<Option<Entity>>, error: impl Display) {
        self.waiting.push((entity.into(), error.to_string()));
    }

    pub fn log<'a>(&mut self, now: Duration, name_of: impl Fn(Entity) -> Option<&'a Name>) {
        self.now = now;
        self.logged.retain(|_, at| now < *at + REPEAT);
        for (entity, error) in self.waiting.drain(..) {
            match entity.map(|entity| (entity, name_of(entity))) {
                Some((entity, Some(name))) => log::error!("entity {entity} ({:?}): {error}", name.as_str()),
                Some((entity, None)) => log::error!("entity {entity}: {error}"),
                None => log::error!("the world cannot step: {error}"),
            }
        }
    }
}
