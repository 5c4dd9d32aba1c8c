//! The player and the animals.

use super::model::{Model, Motion, Part, part};

const SKIN: u32 = 0xe0a87e;
/// What tells players apart.
pub const SHIRTS: [u32; 8] = [0x2f7fc4, 0xe88a24, 0x8e4cc0, 0xecd444, 0x22b0a4, 0xe870ac, 0xe8ecf0, 0x30343c];

/// The right arm: a metre long, from the shoulder along +y.
pub fn arm(shirt: u32) -> Model {
    Model::default()
        .with([part(shirt, [0.0, 4.0, 0.0], [3.0, 8.0, 3.0]), part(SKIN, [0.0, 12.5, 0.0], [2.6, 9.0, 2.6])])
}

/// Without the right arm, which reaches for whatever is held.
pub fn player(shirt: u32) -> Model {
    let (hair, trousers, boots) = (0x5a3620, 0x3b3f66, 0x3a2a20);
    Model::default()
        .with([
            part(shirt, [0.0, 16.5, 0.0], [7.0, 10.0, 4.0]),
            part(boots, [0.0, 12.0, 0.0], [7.2, 1.2, 4.2]),
            part(0xd8453a, [0.0, 21.0, 0.0], [6.0, 1.6, 4.8]),
            part(SKIN, [0.0, 25.0, 0.0], [6.6, 6.6, 6.6]),
            part(hair, [0.0, 28.0, 0.0], [7.0, 1.6, 7.0]),
            part(hair, [0.0, 25.5, 2.2], [7.0, 4.4, 2.8]),
            part(0xffffff, [1.7, 25.4, -3.3], [1.8, 1.0, 0.2]),
            part(0x27406e, [1.3, 25.4, -3.4], [0.9, 1.0, 0.2]),
            part(0xa8644a, [0.0, 23.2, -3.3], [2.2, 0.6, 0.2]),
        ])
        .with_limb(
            Motion::Stride(0.7),
            [-5.0, 20.0, 0.0],
            [part(shirt, [-5.0, 19.0, 0.0], [3.0, 5.0, 3.0]), part(SKIN, [-5.0, 14.0, 0.0], [2.6, 5.0, 2.6])]
                .map(Part::alone),
        )
        .with_limb(
            Motion::Stride(0.7),
            [1.8, 11.5, 0.0],
            [part(trousers, [1.8, 7.0, 0.0], [3.3, 9.0, 3.6]), part(boots, [1.8, 1.3, -0.3], [3.5, 2.6, 4.4])],
        )
}

pub fn cow() -> Model {
    let (white, black, pink, horn) = (0xf2eee6, 0x35292a, 0xeea5a0, 0xd9c9a0);
    let leg = |z| [part(white, [3.6, 6.0, z], [3.4, 8.0, 3.4]), part(black, [3.6, 1.0, z], [3.6, 2.0, 3.6])];
    Model::default()
        .with([part(white, [0.0, 14.0, 1.0], [11.0, 10.0, 19.0]), part(pink, [0.0, 8.2, 5.0], [4.0, 2.0, 4.0])])
        .with(
            [
                part(black, [2.7, 16.2, -2.5], [6.0, 6.0, 6.0]),
                part(black, [-3.2, 15.7, 3.0], [5.0, 7.0, 7.0]),
                part(black, [3.7, 13.0, 7.7], [4.0, 5.0, 6.0]),
                part(black, [-4.7, 12.0, -5.0], [2.0, 4.0, 4.0]),
            ]
            .map(Part::alone),
        )
        .with_limb(
            Motion::Nod(0.16),
            [0.0, 16.0, -8.0],
            [
                part(black, [0.0, 18.0, -11.5], [7.5, 7.5, 6.5]),
                part(white, [0.0, 19.0, -12.0], [2.2, 5.8, 5.8]),
                part(pink, [0.0, 15.7, -15.2], [5.6, 3.2, 2.0]),
                part(0x7a4444, [1.3, 16.0, -16.2], [0.9, 0.9, 0.2]),
                part(0xffffff, [2.7, 19.0, -14.7], [1.7, 1.5, 0.3]),
                part(0x101010, [2.4, 18.8, -14.8], [0.9, 1.0, 0.3]),
                part(horn, [3.0, 22.8, -11.5], [1.2, 2.6, 1.2]),
                part(black, [5.0, 19.8, -10.5], [2.8, 1.8, 1.0]),
            ],
        )
        .with_limb(Motion::Stride(0.55), [3.6, 10.0, -5.5], leg(-5.5))
        .with_limb(Motion::Stride(-0.55), [3.6, 10.0, 8.0], leg(8.0))
        .with_limb(
            Motion::Wag(0.7),
            [0.0, 17.0, 9.5],
            [part(white, [0.0, 14.5, 11.1], [1.0, 7.0, 1.0]), part(black, [0.0, 10.2, 11.1], [1.6, 2.4, 1.6])],
        )
}

pub fn dragon(scales: u32, membrane: u32) -> Model {
    let (belly, horn) = (0xf0cf86, 0xf4ecd8);
    let leg = |z| [part(scales, [3.0, 3.5, z], [2.4, 5.0, 2.8]), part(horn, [3.0, 0.6, z - 0.8], [2.6, 1.2, 3.8])];
    Model::default()
        .with([part(scales, [0.0, 8.5, 0.0], [7.0, 6.5, 14.0]), part(belly, [0.0, 5.6, -0.5], [5.0, 1.5, 13.4])])
        .with([-4.0, 0.0, 4.0].map(|z| part(membrane, [0.0, 12.6, z], [0.8, 2.0, 2.0])))
        .with_limb(
            Motion::Nod(0.12),
            [0.0, 9.0, -6.0],
            [
                part(scales, [0.0, 11.0, -8.0], [3.8, 4.6, 4.5]),
                part(scales, [0.0, 13.2, -10.2], [3.4, 4.2, 3.6]),
                part(scales, [0.0, 15.5, -13.0], [5.4, 4.4, 5.4]),
                part(scales, [0.0, 15.1, -17.5], [3.8, 2.0, 4.4]),
                part(belly, [0.0, 13.0, -16.6], [3.4, 0.9, 5.0]),
                part(horn, [1.3, 13.8, -18.6], [0.6, 0.9, 0.6]),
                part(0xffe14a, [2.2, 16.6, -15.0], [1.3, 0.9, 1.6]).glowing(),
                part(horn, [1.7, 18.3, -11.2], [1.0, 1.6, 1.2]),
                part(horn, [1.7, 19.2, -9.9], [0.8, 0.8, 3.0]),
            ],
        )
        .with_limb(
            Motion::Flap(0.65),
            [3.0, 11.0, 0.0],
            [
                part(scales, [12.0, 11.2, -4.5], [18.0, 1.3, 1.4]),
                part(membrane, [7.0, 11.2, 1.0], [7.0, 0.4, 10.0]),
                part(membrane, [13.0, 11.2, 0.0], [5.0, 0.4, 8.0]),
                part(membrane, [18.0, 11.2, -1.8], [5.0, 0.4, 4.4]),
                part(scales, [10.5, 11.2, 1.5], [0.7, 0.8, 11.0]),
                part(scales, [15.5, 11.2, 0.5], [0.7, 0.8, 9.0]),
            ],
        )
        .with_limb(
            Motion::Wag(0.35),
            [0.0, 8.0, 6.0],
            [
                part(scales, [0.0, 8.4, 9.5], [4.0, 4.0, 6.0]),
                part(scales, [0.0, 8.0, 15.0], [2.6, 2.6, 6.0]),
                part(scales, [0.0, 8.4, 20.0], [1.5, 1.5, 5.0]),
                part(membrane, [0.0, 8.4, 23.0], [4.4, 0.6, 3.0]),
            ],
        )
        .with_limb(Motion::Stride(0.5), [3.0, 6.0, -4.5], leg(-4.5))
        .with_limb(Motion::Stride(-0.5), [3.0, 6.0, 4.5], leg(4.5))
}
