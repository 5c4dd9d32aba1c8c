//! The ground as the seed makes it: three regions, lakes, trees and plants.
//!
//! A save holds only what differs from this, so a change here needs a new version of the save.

use jostle::glam::{FloatExt, IVec2, IVec3, Vec2, Vec3Swizzles};
use jostle_voxel::Voxel;

use super::noise::{Noise, corner_weights, ease};
use super::{CHUNK, within};
use crate::blocks::Palette;

/// The height of the surface of the meadow, which is flat for 14 cells round the origin.
pub const GROUND: i32 = 8;
/// The lowest cell, which is bedrock.
pub(super) const BOTTOM: i32 = -16;
/// The middle of the lake that every seed has.
pub(crate) const LAKE: Vec2 = Vec2::new(27.0, -12.0);
const MEADOW_RADIUS: f32 = 14.0;
const WATER_LEVEL: i32 = GROUND - 1;
const HIGHEST: f32 = GROUND as f32 + 17.0;
const REGION_SIZE: f32 = 48.0;
/// How far a tree's crown reaches from its trunk.
const CROWN: i32 = 2;
/// At most one tree grows in each square of this size, so that there is room to walk.
const TREE_PLOT: i32 = 6;

/// A kind of country.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    /// Low waves of sand, with cacti.
    Dunes,
    /// Jagged spires.
    StoneForest,
    /// Hills with trees and flowers.
    Woods,
}

const REGIONS: [Region; 3] = [Region::Dunes, Region::StoneForest, Region::Woods];

#[derive(Clone, Copy, Debug)]
pub(super) struct Landscape {
    regions: Noise,
    hills: Noise,
    lakes: Noise,
    spires: Noise,
    plants: Noise,
    palette: Palette,
    /// The middle and half the width of a square outside which the ground is level and bare: a face of the planet.
    border: Option<(IVec2, i32)>,
}

#[derive(Clone, Copy)]
struct Surface {
    /// The lowest cell that is not ground.
    height: i32,
    region: Region,
    /// 0 in the meadow and at the border, and 1 in open country.
    wildness: f32,
}

impl Landscape {
    pub fn new(seed: u64, palette: Palette) -> Self {
        let [regions, hills, lakes, spires, plants] = [1, 2, 3, 4, 5].map(|number| Noise(seed).stream(number));
        Self { regions, hills, lakes, spires, plants, palette, border: None }
    }

    pub fn bordered(self, middle: IVec2, half_width: i32) -> Self {
        Self { border: Some((middle, half_width)), ..self }
    }

    pub fn region(&self, place: IVec2) -> Region {
        self.surface(place).region
    }

    /// Each run of three squares along x holds the three regions, shuffled.
    fn region_of_square(&self, square: IVec2) -> Region {
        let mut rng = self.regions.rng(IVec2::new((square.x + 1).div_euclid(3), square.y));
        let (first, stride) = (rng.i32(0..3), rng.i32(1..3));
        REGIONS[(first + stride * square.x).rem_euclid(3) as usize]
    }

    fn relief(&self, region: Region, place: IVec2) -> f32 {
        let (broad, fine) = (self.hills.smooth(place, 29.0), self.hills.smooth(place, 11.0));
        match region {
            Region::Dunes => 1.5 + 1.5 * (place.as_vec2().dot(Vec2::new(0.27, 0.11)) + 2.5 * broad).sin() + fine * 0.5,
            Region::Woods => 2.5 + 3.5 * broad + 1.2 * fine,
            Region::StoneForest => {
                let spire = ease(self.spires.smooth(place, 3.5), 0.25, 0.75);
                1.5 + 1.5 * fine + spire * (9.0 + 3.0 * broad + 4.0 * self.spires.chance(place))
            }
        }
    }

    fn surface(&self, place: IVec2) -> Surface {
        let point = place.as_vec2();
        let wander = Vec2::new(self.regions.smooth(place, 23.0), self.regions.smooth(place + 1000, 23.0)) * 14.0;
        let mut weights = [0.0; 3];
        for (square, weight) in corner_weights((point + wander) / REGION_SIZE, 0.15) {
            weights[self.region_of_square(square) as usize] += weight;
        }
        let present = || REGIONS.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0);
        let relief: f32 = present().map(|(region, weight)| weight * self.relief(region, place)).sum();
        let strongest = present().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Region::Woods, |(region, _)| region);

        let lake = ease(self.lakes.smooth(place, 37.0), 0.4, 0.8).max(1.0 - ease(point.distance(LAKE), 4.0, 16.0));
        let inland = self.border.map_or(1.0, |(middle, half_width)| {
            ease((half_width - (place - middle).abs().max_element()) as f32, 1.0, 7.0)
        });
        let open = ease(point.length(), MEADOW_RADIUS, MEADOW_RADIUS + 10.0);
        let wildness = open * inland;
        let height = (GROUND as f32 + relief.lerp(-6.0, lake) * wildness).min(HIGHEST).round() as i32;
        let in_meadow = point.length() < MEADOW_RADIUS + 4.0 + wander.x.abs() / 3.0;
        Surface { height, region: if in_meadow { Region::Woods } else { strongest }, wildness }
    }

    /// Gives every cell that is not air in a column of chunks. A later call for a cell wins.
    pub fn paint(&self, column: IVec2, put: &mut dyn FnMut(IVec3, Voxel)) {
        let min = (column * CHUNK).extend(0);
        let max = min + IVec3::new(CHUNK - 1, CHUNK - 1, 0);
        let mut put_inside = |cell: IVec3, voxel| {
            if cell.xz().cmpge(min.xy()).all() && cell.xz().cmple(max.xy()).all() {
                put(cell, voxel);
            }
        };
        let plot_of = |place: IVec3| place.div_euclid(IVec3::splat(TREE_PLOT)).with_z(0);
        let trees: Vec<_> =
            within(plot_of(min - CROWN), plot_of(max + CROWN)).filter_map(|plot| self.tree(plot.xy())).collect();
        // Crowns first, so that they cut into neither a hill nor a trunk.
        for &(root, height) in &trees {
            let crown = within(IVec3::new(-CROWN, -2, -CROWN), IVec3::new(CROWN, 1, CROWN));
            for offset in
                crown.filter(|offset| offset.xz().length_squared() <= if offset.y < 0 { 5 } else { 2 - offset.y })
            {
                put_inside(root + IVec3::Y * height + offset, self.palette.leaves);
            }
        }
        for place in within(min, max).map(Vec3Swizzles::xy) {
            self.paint_ground(place, &mut |y, voxel| put_inside(IVec3::new(place.x, y, place.y), voxel));
        }
        for (root, height) in trees {
            (0..height).for_each(|y| put_inside(root + IVec3::Y * y, self.palette.wood));
        }
    }

    /// The root and height of a plot's tree.
    fn tree(&self, plot: IVec2) -> Option<(IVec3, i32)> {
        let mut rng = self.plants.stream(1).rng(plot);
        let place = plot * TREE_PLOT + IVec2::new(rng.i32(0..TREE_PLOT - 2), rng.i32(0..TREE_PLOT - 2));
        let Surface { height, region, wildness } = self.surface(place);
        let grows = region == Region::Woods && wildness > 0.5 && (GROUND..GROUND + 9).contains(&height);
        (grows && rng.f32() < 0.7).then(|| (IVec3::new(place.x, height, place.y), rng.i32(5..8)))
    }

    fn paint_ground(&self, place: IVec2, put: &mut dyn FnMut(i32, Voxel)) {
        let (Surface { height, region, wildness }, blocks) = (self.surface(place), &self.palette);
        let (top, under) = match region {
            _ if height <= WATER_LEVEL => (blocks.sand, blocks.sand),
            Region::Dunes => (blocks.sand, blocks.sand),
            Region::StoneForest if height > GROUND + 2 => (blocks.stone, blocks.stone),
            Region::StoneForest | Region::Woods => (blocks.grass, blocks.dirt),
        };
        put(BOTTOM, blocks.bedrock);
        (BOTTOM + 1..height - 4).for_each(|y| put(y, blocks.stone));
        (height - 4..height - 1).for_each(|y| put(y, under));
        put(height - 1, top);
        (height..WATER_LEVEL).for_each(|y| put(y, blocks.water));

        let chance = self.plants.chance(place) / wildness;
        if top == blocks.grass && chance < 0.1 {
            put(height, if chance < 0.025 { blocks.flower } else { blocks.tall_grass });
        } else if region == Region::Dunes && height > WATER_LEVEL && chance < 0.008 {
            (height..height + 2 + (place.x & 1)).for_each(|y| put(y, blocks.cactus));
        }
    }
}
