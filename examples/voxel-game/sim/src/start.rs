//! The places where a new game can start.

use jostle::glam::{IVec3, Vec3};
use jostle_voxel::{Facing, Voxel};

use crate::land::{LAKE, within};
use crate::state::{HOME, ME, MobKind};
use crate::{GROUND, Game, Options, Result, Start, blocks};

/// The gallery as seen from above, with north at the top: the ground, and the two layers on it.
const GALLERY: [[&str; 7]; 3] = [
    [
        "                 ",
        "                 ",
        "                 ",
        "                 ",
        "   n dd      ~~~ ",
        "            iiiii",
        "            iiiii",
    ],
    [
        "PPDPPPP  FFGFF  L",
        "P     |  F   F   ",
        "PB   t|  F   F  g",
        "                 ",
        " f c ws _ ^ <    ",
        "                 ",
        "t                ",
    ],
    [
        "PPUP||P          ",
        "P     |          ",
        "P     |          ",
        "                 ",
        "   c      =      ",
        "                 ",
        "                 ",
    ],
];
/// How far from the middle of the lake its start is.
const SHORE: f32 = 11.0;
const GALLERY_CORNER: IVec3 = IVec3::new(-8, GROUND - 1, -9);

impl Game {
    /// A new world, with the chunks round the player loaded.
    pub fn new(options: Options) -> Result<Self> {
        let mut game = Self::bare(options, blocks::registry()?)?;
        game.begin()?;
        Ok(game)
    }

    pub(crate) fn begin(&mut self) -> Result<()> {
        if self.options.start == Start::Planet {
            self.make_planet(ME)?;
        }
        self.teleport(HOME)?;
        match self.options.start {
            Start::Night => return self.begin_night(),
            Start::Gallery => return self.build_gallery(),
            Start::Casual => {}
            Start::Planet => self.look_at(HOME + Vec3::new(0.0, 8.0, -20.0)),
            Start::Dragons => {
                self.summon(ME, MobKind::SmallDragon)?;
                self.summon(ME, MobKind::LargeDragon)?;
                self.look_at(HOME + Vec3::new(0.0, 3.5, -10.0));
            }
            Start::Lake => {
                let lake = Vec3::new(LAKE.x, HOME.y, LAKE.y);
                let shore = lake.move_towards(HOME, SHORE);
                self.teleport(self.ground_under(shore + Vec3::Y * 30.0, Vec3::Y, 60.0)?.unwrap_or(HOME))?;
                self.look_at(lake - Vec3::Y);
            }
        }
        self.gather_herd()
    }

    fn build_gallery(&mut self) -> Result<()> {
        for place in within(IVec3::ZERO, IVec3::new(16, 2, 6)) {
            if let Some(voxel) =
                self.exhibit(GALLERY[place.y as usize][place.z as usize].as_bytes()[place.x as usize])?
            {
                self.set_block(GALLERY_CORNER + place, voxel)?;
            }
        }
        // A lookout, so that the front row does not hide the back.
        for cell in within(IVec3::new(0, GROUND, 1), IVec3::new(0, GROUND + 1, 1)) {
            self.set_block(cell, self.registry().voxel("glass")?)?;
        }
        self.teleport(HOME + Vec3::new(0.0, 2.0, 0.6))?;
        self.look_at(HOME + Vec3::new(0.0, 1.0, -6.0));
        self.select(ME, 2);
        Ok(())
    }

    fn exhibit(&self, letter: u8) -> Result<Option<Voxel>> {
        let block = |name| self.registry().voxel(name);
        Ok(Some(match letter {
            b'n' => block("sand")?,
            b'd' => block("dirt")?,
            b'~' => block("water")?,
            b'i' => block("ice")?,
            b'P' => block("planks")?,
            b'D' => block("door")?,
            b'U' => block("door")?.upper(),
            b'|' => block("pane")?,
            b'B' => block("bed")?,
            b't' => block("torch")?,
            b'F' => block("fence")?,
            b'G' => block("gate")?,
            b'L' => block("lamp")?,
            b'g' => block("glass")?,
            b'f' => block("flower")?,
            b'c' => block("cactus")?,
            b'w' => block("wheat")?,
            b's' => block("stem")?,
            b'_' => block("slab")?,
            b'=' => block("slab")?.upper(),
            b'^' => block("stairs")?,
            b'<' => block("stairs")?.turned(Facing::West),
            _ => return Ok(None),
        }))
    }
}
