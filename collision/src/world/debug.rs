//! The world as lines that any renderer can draw.

use super::World;
use crate::base::{Aabb, Dim, Result, Vector, VectorOps, check, sort_by};
use crate::contacts::{Key, Record};
use crate::scene::{FixtureId, QueryFilter};
use crate::store::ColliderFlags;
use crate::terrain::{Cells, Coords, Profile, Terrain, Value};
use crate::types::{Filter, Target};

/// A line to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine<D: Dim> {
    /// One end.
    pub from: D::Vector,
    /// The other.
    pub to: D::Vector,
    /// What it shows, to choose a colour by.
    pub role: LineRole,
    /// What it outlines, or `None` for a contact.
    pub target: Option<Target<D>>,
}

/// What a [`DebugLine`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineRole {
    /// A solid collider on a dynamic body.
    Dynamic,
    /// A solid collider on a fixed body.
    Fixed,
    /// A trigger collider or cell.
    Trigger,
    /// A solid cell.
    Terrain,
    /// A one-way collider or cell.
    OneWay,
    /// A part of a cell that only queries see.
    QueryOnly,
    /// A contact of the last step, from its point along its normal.
    Contact,
}

impl<D: Dim> World<D> {
    /// Draws every collider, the exposed faces of every cell, and the last step's contacts.
    pub fn debug_lines(&self, mut line: impl FnMut(DebugLine<D>)) {
        self.draw(&Aabb::everywhere(), &mut line);
    }

    /// Draws what [`debug_lines`](Self::debug_lines) would of the things that reach into a box. Of a mesh or a
    /// polyline, it draws only the triangles or segments that may.
    pub fn debug_lines_in(
        &self,
        min: impl Into<D::Vector>,
        max: impl Into<D::Vector>,
        mut line: impl FnMut(DebugLine<D>),
    ) -> Result<()> {
        self.draw(&Aabb::of([check::point("a corner", min.into())?, check::point("a corner", max.into())?]), &mut line);
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn draw(&self, region: &Aabb<D>, line: &mut dyn FnMut(DebugLine<D>)) {
        for terrain in
            self.scene.terrains.near(region).map(|index| &self.scene.terrains[index]).filter(|terrain| terrain.enabled)
        {
            let span = terrain.span(region).plus(terrain.kinds.overhang.reversed());
            terrain.cells.chunks_in(span, false, |chunk, span| {
                span.each(|cell| draw_cell(terrain, cell, chunk.get(Cells::<D>::index_of(cell)), line));
            });
        }
        let mut slots = Vec::new();
        self.scene.colliders_in(region, &QueryFilter::query(Filter::default().triggers()), &mut |fixture, _| {
            if let FixtureId::Collider(slot) = fixture.id {
                slots.push(slot);
            }
        });
        sort_by(&mut slots, Ord::cmp);
        slots.into_iter().for_each(|slot| self.draw_collider(slot, region, line));
        let (pairs, cells) = (&self.scene.contacts.pairs, &self.scene.contacts.cells);
        pairs.live.iter().chain(&pairs.resting).for_each(|record| self.draw_contact(record, region, line));
        cells.live.iter().chain(&cells.resting).for_each(|record| self.draw_contact(record, region, line));
    }

    fn draw_collider(&self, slot: u32, region: &Aabb<D>, line: &mut dyn FnMut(DebugLine<D>)) {
        let proxy = &self.scene.proxies[slot as usize];
        let role = match proxy.flags {
            flags if !flags.contains(ColliderFlags::SOLID) => LineRole::Trigger,
            flags if flags.contains(ColliderFlags::DYNAMIC) => LineRole::Dynamic,
            flags if flags.contains(ColliderFlags::ONE_WAY) => LineRole::OneWay,
            _ => LineRole::Fixed,
        };
        let (rest, pose) = (&self.scene.colliders[slot as usize], self.scene.pose_of(proxy.body));
        let frame = rest.placement(self.scene.bodies[proxy.body as usize].scale, pose.rotation).moved(pose.position);
        let target = Some(Target::Collider(self.scene.side(slot)));
        rest.shape.outline(&frame, region, &mut |from, to| line(DebugLine { from, to, role, target }));
    }

    fn draw_contact<K: Key>(&self, record: &Record<D, K>, region: &Aabb<D>, line: &mut dyn FnMut(DebugLine<D>)) {
        if region.contains(&Aabb::point(record.point))
            && !record.any_collider(&self.scene.proxies, ColliderFlags::SILENCED)
        {
            let [a, b] =
                record.key.colliders().map(|slot| self.scene.proxies[slot as usize].bounds().size().smallest());
            let to = record.point - record.normal * (a.min(b) * 0.3);
            line(DebugLine { from: record.point, to, role: LineRole::Contact, target: None });
        }
    }
}

fn draw_cell<D: Dim>(terrain: &Terrain<D>, cell: Coords, value: Value, line: &mut dyn FnMut(DebugLine<D>)) {
    let Some(entry) = value.kind().map(|kind| &terrain.kinds.entries[usize::from(kind.0)]) else { return };
    let target = Some(terrain.target(cell, value));
    for (part, profile) in entry.kind.parts.iter().zip(&entry.profiles) {
        let mut draw = |from, to| line(DebugLine { from, to, role: role_of(profile), target });
        if !profile.is_box {
            part.shape.outline(&terrain.placement(cell, part.offset), &Aabb::everywhere(), &mut draw);
            continue;
        }
        let bounds = terrain.bounds_of(cell, profile);
        let covered: [[bool; 2]; 3] =
            std::array::from_fn(|i| [0, 1].map(|high| i < D::N && is_covered(terrain, cell, profile, i, high)));
        let corner =
            |bits: usize| D::Vector::from_fn(|i| if bits >> i & 1 == 0 { bounds.min[i] } else { bounds.max[i] });
        for (bits, along) in (0..1 << D::N).flat_map(|bits| (0..D::N).map(move |along| (bits, along))) {
            if bits >> along & 1 == 0 && (0..D::N).any(|i| i != along && !covered[i][bits >> i & 1]) {
                draw(corner(bits), corner(bits | 1 << along));
            }
        }
    }
}

fn role_of<D: Dim>(profile: &Profile<D>) -> LineRole {
    match profile {
        Profile { query_only: true, .. } => LineRole::QueryOnly,
        Profile { solid: false, .. } => LineRole::Trigger,
        Profile { one_way: Some(_), .. } => LineRole::OneWay,
        _ => LineRole::Terrain,
    }
}

/// Whether a like box in the next cell lies flush over the whole of a box's low or high face.
fn is_covered<D: Dim>(terrain: &Terrain<D>, cell: Coords, own: &Profile<D>, axis: usize, high: usize) -> bool {
    let (mut next, mut face, step) = (cell, own.bounds, 2 * high as i32 - 1);
    next[axis] += step;
    let level = [face.min[axis], face.max[axis]][high];
    (face.min[axis], face.max[axis]) = (level, level);
    let face = face.moved(D::Vector::axis(axis) * -step as f32);
    terrain.cells.get(next).kind().is_some_and(|kind| {
        let covers =
            |other: &Profile<D>| other.is_box && role_of(other) == role_of(own) && other.bounds.contains(&face);
        terrain.kinds.entries[usize::from(kind.0)].profiles.iter().any(covers)
    })
}
