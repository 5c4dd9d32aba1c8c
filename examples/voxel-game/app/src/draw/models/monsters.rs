//! The four monsters of the night. Their eyes glow, so that they can be told apart in the dark.

use super::model::{Model, Motion, Part, part};

pub fn normal() -> Model {
    let (skin, rags, trousers) = (0x6aa254, 0x6b4a86, 0x4a4038);
    Model::default()
        .with([part(rags, [0.0, 16.5, 0.0], [7.4, 10.0, 4.2])])
        .with(
            [part(skin, [1.8, 13.4, 0.0], [2.4, 3.0, 4.4]), part(skin, [-1.6, 18.6, 0.0], [1.6, 2.0, 4.4])]
                .map(Part::alone),
        )
        .with_limb(
            Motion::Nod(0.12),
            [0.0, 21.5, 0.0],
            [
                part(skin, [0.0, 25.0, -0.8], [7.0, 7.0, 7.0]),
                part(0x35532e, [0.0, 28.2, -0.4], [7.3, 1.2, 6.6]),
                part(0xd6ff5c, [1.8, 25.6, -4.3], [1.7, 1.1, 0.3]).glowing(),
                part(0x22301e, [0.0, 23.0, -4.3], [3.6, 1.4, 0.2]),
                part(0xe8e4c8, [1.0, 23.4, -4.4], [0.7, 0.7, 0.2]),
            ],
        )
        .with_limb(
            Motion::Stride(0.15),
            [5.0, 19.8, 0.0],
            [part(rags, [5.1, 19.8, -0.8], [3.0, 3.2, 5.0]), part(skin, [5.1, 19.8, -6.5], [2.6, 2.6, 7.0])],
        )
        .with_limb(
            Motion::Stride(0.6),
            [1.9, 11.5, 0.0],
            [part(trousers, [1.9, 7.5, 0.0], [3.4, 8.0, 3.6]), part(skin, [1.9, 1.8, 0.0], [2.9, 3.6, 3.2])],
        )
}

pub fn fast() -> Model {
    let (hide, dark, bone) = (0xc8402e, 0x5c1c1c, 0xf2e6c8);
    Model::default()
        .with([part(hide, [0.0, 19.0, -1.5], [6.4, 5.5, 5.0]), part(dark, [0.0, 14.5, 0.0], [3.8, 5.0, 3.4])])
        .with([
            part(hide, [0.0, 23.5, -5.0], [5.4, 4.6, 5.6]),
            part(dark, [0.0, 21.8, -8.0], [3.6, 1.6, 2.0]),
            part(0xffd23a, [1.5, 24.0, -7.8], [1.6, 0.8, 0.3]).glowing(),
            part(bone, [2.2, 27.2, -4.4], [1.0, 3.2, 1.0]),
            part(bone, [0.0, 21.5, 1.6], [0.8, 1.6, 2.4]),
        ])
        .with_limb(
            Motion::Stride(-1.1),
            [4.0, 20.5, -1.5],
            [part(hide, [4.1, 15.5, -1.5], [1.7, 11.0, 1.7]), part(bone, [4.1, 8.8, -2.0], [1.3, 3.0, 2.4])],
        )
        .with_limb(
            Motion::Stride(1.0),
            [1.8, 12.5, 0.0],
            [part(hide, [1.9, 9.5, -0.4], [2.6, 6.5, 3.2]), part(dark, [1.9, 3.3, 0.8], [1.6, 6.6, 1.8])],
        )
        .with_limb(
            Motion::Wag(0.6),
            [0.0, 13.0, 1.0],
            [part(dark, [0.0, 13.0, 5.5], [0.9, 0.9, 8.0]), part(hide, [0.0, 13.0, 10.0], [2.4, 1.0, 2.0])],
        )
}

pub fn giant() -> Model {
    let (rock, dark, moss, ember) = (0x86858e, 0x55545e, 0x55783c, 0xff7a22);
    let crack = |(x, y)| part(ember, [x, y, -3.75], [0.9, 1.7, 0.2]).glowing().alone();
    Model::default()
        .with([
            part(rock, [0.0, 19.5, 0.0], [12.0, 9.0, 7.5]),
            part(dark, [0.0, 12.5, 0.0], [8.0, 5.5, 5.5]),
            part(rock, [0.0, 26.0, -1.6], [5.5, 5.5, 5.5]),
            part(dark, [0.0, 27.4, -4.2], [5.9, 1.1, 1.2]),
            part(ember, [1.4, 26.3, -4.4], [1.3, 0.8, 0.2]).glowing(),
            part(dark, [0.0, 24.0, -4.0], [4.6, 1.4, 1.4]),
            part(0xf2e6c8, [1.7, 25.0, -4.5], [0.6, 1.1, 0.5]),
        ])
        .with([(-1.6, 21.4), (-0.6, 20.0), (0.4, 18.8), (-0.5, 17.3), (1.4, 20.2)].map(crack))
        .with_limb(
            Motion::Stride(-0.4),
            [7.5, 22.0, 0.0],
            [
                part(moss, [7.8, 23.6, 0.0], [5.0, 2.0, 5.6]),
                part(dark, [7.8, 17.0, 0.0], [3.6, 12.0, 4.0]),
                part(rock, [7.8, 9.0, -0.3], [4.8, 6.0, 5.2]),
            ],
        )
        .with_limb(
            Motion::Stride(0.4),
            [2.6, 10.0, 0.0],
            [part(dark, [2.6, 7.0, 0.0], [3.8, 6.0, 4.2]), part(rock, [2.6, 2.2, -0.4], [4.6, 4.4, 5.4])],
        )
}

/// Drawn half clear, so what is inside comes first.
pub fn phantom() -> Model {
    let (sheet, hollow) = (0x9fd4e8, 0x0c1a38);
    let tatter = |x, z, length: f32| part(sheet, [x, 10.0 - length / 2.0, z], [2.0, length, 2.0]).glowing();
    Model::default()
        .with([
            part(sheet, [0.0, 15.5, 0.0], [9.0, 11.0, 7.0]).glowing(),
            part(0xcdeef8, [0.0, 24.5, 0.0], [8.0, 7.0, 7.0]).glowing(),
            part(0xcdeef8, [0.0, 28.5, 0.0], [5.5, 1.0, 5.0]).glowing(),
            part(hollow, [1.9, 24.8, -3.6], [1.9, 2.4, 0.3]),
            part(hollow, [0.0, 20.6, -3.6], [2.2, 3.0, 0.3]),
        ])
        .with_limb(Motion::Flap(0.2), [4.5, 18.5, 0.0], [part(sheet, [5.8, 18.0, -3.0], [2.4, 3.0, 8.0]).glowing()])
        .with_limb(
            Motion::Wag(0.4),
            [0.0, 10.0, 0.0],
            [tatter(3.4, -2.4, 5.0), tatter(0.0, -2.4, 3.0), tatter(3.4, 2.4, 4.0), tatter(0.0, 2.0, 7.0)],
        )
}
