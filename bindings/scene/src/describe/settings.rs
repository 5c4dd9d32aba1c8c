//! A world's settings.

use jostle::{EventOrder, Masks, Settings};
use serde::Deserialize;

use super::value::assign;

/// Settings: any of `iterations`, `tolerance`, `masks`, `order` and `interpolation`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "settings")]
pub struct SettingsDesc {
    iterations: Option<u32>,
    tolerance: Option<f32>,
    masks: Option<MasksWord>,
    order: Option<OrderWord>,
    interpolation: Option<bool>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case", variant_identifier)]
enum MasksWord {
    Mutual,
    Directional,
}

impl From<MasksWord> for Masks {
    fn from(word: MasksWord) -> Self {
        match word {
            MasksWord::Mutual => Self::Mutual,
            MasksWord::Directional => Self::Directional,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case", variant_identifier)]
enum OrderWord {
    Creation,
    Time,
}

impl From<OrderWord> for EventOrder {
    fn from(word: OrderWord) -> Self {
        match word {
            OrderWord::Creation => Self::Creation,
            OrderWord::Time => Self::Time,
        }
    }
}

impl SettingsDesc {
    /// The settings, with those of `base` for keys that were left out.
    pub fn over(&self, mut base: Settings) -> Settings {
        assign(&mut base.iterations, self.iterations);
        assign(&mut base.tolerance, self.tolerance);
        assign(&mut base.masks, self.masks);
        assign(&mut base.order, self.order);
        assign(&mut base.interpolation, self.interpolation);
        base
    }
}
