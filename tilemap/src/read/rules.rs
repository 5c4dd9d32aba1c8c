//! Decides what one thing in a level is: by the user's options, then by the file's marks, then by default.

use jostle::{Dim2, Part};

use super::error::{ReadError, Result};
use super::marks::{self, Mark, Reason};
use super::options::{Options, Rule};
use super::role::Role;
use super::scope::Scope;
use super::select::{Select, Test};
use super::tally::{Decision, Plan, Thing};
use crate::geometry::upside_down;

pub(crate) struct Rules<'a> {
    options: &'a Options,
    plan: &'a Plan,
    /// Weakest first, with y down, each with whether it has picked anything out.
    rules: Vec<(&'a Select, Vec<Part<Dim2>>, bool)>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(options: &'a Options, plan: &'a Plan) -> Result<Self> {
        let mut rules: Vec<_> = options.solid.iter().map(|select| (select, Role::Solid.parts(), false)).collect();
        for (select, rule) in &options.rules {
            let parts = match rule {
                Rule::Role(role) => role.parts(),
                Rule::Parts(parts) => {
                    let checked = parts.iter().try_for_each(|part| part.shape.validate());
                    checked.map_err(|error| ReadError::new(format!("in the rule for {select}: {error}")))?;
                    if options.y_up { parts.iter().map(upside_down).collect() } else { parts.clone() }
                }
            };
            rules.push((select, parts, false));
        }
        Ok(Self { options, plan, rules })
    }

    pub fn decide<'s>(&mut self, scope: &Scope<'s>, thing: Thing) -> Decision<'s>
    where
        'a: 's,
    {
        let layer = scope.in_layer();
        let (mut winner, mut is_held_back) = (None, false);
        for (index, (select, _, used)) in self.rules.iter_mut().enumerate() {
            if scope.matches(select) {
                *used = true;
                match layer.has_parallax && !scope.is_parallax_named_by(select) {
                    true => is_held_back = true,
                    false => winner = Some(index),
                }
            }
        }
        let [own, mut on_layer] = marks::find(scope);
        if let Some(guess) = layer.layer.and_then(|name| self.plan.get(name)) {
            on_layer = guess.role.map(|role| Mark { role, reason: Reason::Said(&guess.reason), is_on_layer: true });
        }
        let mark = match scope.is_auto_tile {
            // The values under it say what is solid.
            true => own.filter(|own| !own.role.blocks()),
            false => marks::stronger(scope, own, on_layer),
        };
        let is_overruled = mark.is_some_and(|mark| mark.is_on_layer && mark.role == Role::Nothing)
            && own.map_or(thing.role().blocks(), |own| own.role.blocks());

        let by_role = |role: Role, reason| (role.parts(), reason);
        let (parts, reason) = match (winner, own) {
            // Naming the solid layer should not cost its ladders and one-way tiles.
            (Some(index), Some(own)) if self.options.conventions && self.only_names_solid_layer(index) => {
                by_role(own.role, own.reason)
            }
            (Some(index), _) => (self.rules[index].1.clone(), Reason::Option),
            _ if layer.has_parallax => by_role(Role::Nothing, Reason::Said("it has parallax")),
            _ if self.options.conventions => {
                mark.map_or_else(|| by_role(thing.role(), thing.reason()), |mark| by_role(mark.role, mark.reason))
            }
            _ if self.options.solid.is_empty() => by_role(thing.role(), thing.reason()),
            _ => {
                by_role(if thing.is_object() { Role::Trigger } else { Role::Nothing }, Reason::Said("it is not named"))
            }
        };
        let layer_mark = on_layer.map(|mark| mark.role);
        let mark = mark.filter(|_| !layer.has_parallax);
        Decision { role: Role::of(&parts), parts, reason, thing, mark, layer_mark, is_overruled, is_held_back }
    }

    fn only_names_solid_layer(&self, index: usize) -> bool {
        self.options.solid.get(index).is_some_and(|select| select.0.iter().all(|test| matches!(test, Test::Layer(_))))
    }

    pub(super) fn unused(&self) -> impl Iterator<Item = &'a Select> {
        self.rules.iter().filter(|(_, _, used)| !used).map(|(select, ..)| *select)
    }
}
