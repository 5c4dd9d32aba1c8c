//! Joins the grids of a world's maps, so that their borders have no seams.

use std::collections::HashMap;

use jostle::glam::IVec2;
use jostle::{KindId, limits};

use crate::read::Level;
use crate::{Grid, Layout};

/// A grid that others may be joined to.
struct Host {
    grid: Grid,
    /// By user data, which tells the tile and its flips.
    kinds: HashMap<u64, KindId>,
    latest_room: Option<usize>,
}

/// Layers of one name share a grid if their cells line up and their tile ids mean the same.
pub(super) fn join_grids(level: &mut Level) {
    let (mut hosts, mut latest) = (Vec::<Host>::new(), HashMap::<String, usize>::new());
    for layer in &mut level.layers {
        let Some(index) = layer.grid else { continue };
        let grid = std::mem::take(&mut level.collision.grids[index]);
        let host = latest.get(&grid.name).copied().filter(|&host| hosts[host].latest_room != layer.room);
        let (host, shift) = host.and_then(|host| Some((host, hosts[host].shift_for(&grid)?))).unwrap_or_else(|| {
            let empty = Grid { name: grid.name.clone(), kinds: Vec::new(), cells: Vec::new(), ..grid };
            hosts.push(Host { grid: empty, kinds: HashMap::new(), latest_room: None });
            latest.insert(grid.name.clone(), hosts.len() - 1);
            (hosts.len() - 1, IVec2::ZERO)
        });
        hosts[host].absorb(grid, shift);
        hosts[host].latest_room = layer.room;
        layer.grid = Some(host);
    }
    level.collision.grids = hosts.into_iter().map(Host::finish).collect();
}

impl Host {
    /// Where the other's cell zero lies on this grid, if it can be joined.
    fn shift_for(&self, other: &Grid) -> Option<IVec2> {
        let shift = (other.origin.as_dvec2() - self.grid.origin.as_dvec2()) / self.grid.cell_size.as_dvec2();
        let lines_up = other.cell_size == self.grid.cell_size
            && [other.layout, self.grid.layout] == [Layout::Orthogonal; 2]
            && shift == shift.round()
            && shift.abs().max_element() < f64::from(limits::CELL_COORDINATE / 2);
        let agrees = other.kinds.iter().all(|kind| {
            self.kinds.get(&kind.user_data).is_none_or(|known| self.grid.kinds[usize::from(known.0)] == *kind)
        });
        (lines_up && agrees && self.kinds.len() + other.kinds.len() <= limits::KINDS).then(|| shift.as_ivec2())
    }

    fn absorb(&mut self, other: Grid, shift: IVec2) {
        let ids = other.kinds.into_iter().map(|kind| {
            *self.kinds.entry(kind.user_data).or_insert_with(|| {
                self.grid.kinds.push(kind);
                KindId(self.grid.kinds.len() as u16 - 1)
            })
        });
        let ids: Vec<_> = ids.collect();
        self.grid.cells.extend(other.cells.into_iter().map(|(cell, kind)| (cell + shift, ids[usize::from(kind.0)])));
    }

    /// Where maps overlap, a tile with no shape must not replace one that has.
    fn finish(self) -> Grid {
        let mut grid = self.grid;
        grid.cells.sort_by_key(|(_, kind)| !grid.kinds[usize::from(kind.0)].parts.is_empty());
        grid
    }
}
