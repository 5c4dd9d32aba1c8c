//! Takes a level that has been read from its editor's pixels, with y down, to the game's units and axes.

use jostle::glam::{DAffine2, DMat2, DVec2, Vec2};
use jostle::{Body, Dim2};

use super::level::Level;
use super::options::Options;
use crate::Grid;
use crate::frame::Frame;
use crate::geometry::{Holder, Posed, transform, upside_down};

pub(super) fn convert(level: &mut Level, options: &Options) {
    let scale = options.scale.unwrap_or(1.0);
    let axes = Vec2::new(scale, if options.y_up { -scale } else { scale });
    let place = |point: &mut Vec2| *point = options.origin + *point * axes;
    level.tile_size *= scale;
    for room in &mut level.rooms {
        place(&mut room.position);
        room.size *= scale;
    }
    for layer in level.layers.iter_mut().chain(&mut level.tile_layers) {
        // Adding zero turns -0 into 0.
        layer.offset = layer.offset * axes + 0.0;
        layer.tile_size *= scale;
    }
    for object in &mut level.objects {
        object.points.iter_mut().chain([&mut object.position]).for_each(place);
        object.size *= scale;
        object.rotation = object.rotation * axes.y.signum() + 0.0;
    }
    for grid in &mut level.collision.grids {
        place(&mut grid.origin);
        scale_grid(grid, scale);
        if options.y_up {
            mirror_grid(grid);
        }
    }
    for body in &mut level.collision.bodies {
        place(&mut body.position);
        convert_colliders(body, axes);
    }
}

fn scale_grid(grid: &mut Grid, scale: f32) {
    grid.cell_size *= scale;
    for kind in &mut grid.kinds {
        kind.data = Frame::read(&kind.data).scaled(scale.into()).to_bytes();
    }
}

fn mirror_grid(grid: &mut Grid) {
    grid.y_up = true;
    grid.cells.iter_mut().for_each(|(cell, _)| cell.y = !cell.y);
    grid.kinds.iter_mut().flat_map(|kind| &mut kind.parts).for_each(|part| *part = upside_down(part));
}

fn convert_colliders(body: &mut Body<Dim2>, axes: Vec2) {
    for collider in &mut body.colliders {
        let (sin, cos) = libm::sincos(collider.rotation.into());
        let turn = DMat2::from_cols(DVec2::new(cos, sin), DVec2::new(-sin, cos));
        let map = DAffine2::from_scale(axes.as_dvec2()) * DAffine2::from_mat2_translation(turn, collider.offset.into());
        Posed { shape: collider.shape, offset: collider.offset, rotation: collider.rotation } =
            transform(&collider.shape, map, Holder::Collider);
        collider.one_way = collider.one_way.map(|facing| facing * axes.signum());
    }
}
