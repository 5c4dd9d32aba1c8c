//! Drawing the engine's world with gizmos.

use bevy_app::prelude::*;
use bevy_color::palettes::css;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_reflect::prelude::*;
use jostle::{DebugLine, LineRole};

use super::space::{self, Dim, Vector};
use super::world::JostleWorld;

/// Draws colliders, cells and contacts where the last step left them: dynamic bodies in orange, other solids in green,
/// sensors in yellow, one-way things in cyan and contacts in red.
#[derive(Clone, Copy, Debug, Default)]
#[doc(alias = "PhysicsDebugPlugin")]
pub struct JostleDebugPlugin;

/// The gizmo group of [`JostleDebugPlugin`], to switch it off or restyle it in Bevy's `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Debug, Default)]
pub struct JostleGizmos {
    /// Draws only what reaches into the box between two corners. A large level needs it.
    pub region: Option<[Vector; 2]>,
}

impl Plugin for JostleDebugPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<JostleGizmos>().add_systems(PostUpdate, draw);
    }
}

fn draw(jostle: Res<JostleWorld>, mut gizmos: Gizmos<JostleGizmos>) {
    if !gizmos.config.enabled {
        return;
    }
    let region = gizmos.config_ext.region;
    let line = |line: DebugLine<Dim>| {
        let color = match line.role {
            LineRole::Dynamic => css::ORANGE,
            LineRole::Fixed | LineRole::Terrain => css::LIME,
            LineRole::Trigger => css::YELLOW,
            LineRole::OneWay => css::AQUA,
            LineRole::Contact => css::RED,
            _ => css::GRAY,
        };
        gizmos.line(space::to_vec3(line.from, 0.0), space::to_vec3(line.to, 0.0), color);
    };
    match region {
        None => jostle.debug_lines(line),
        Some([from, to]) => {
            jostle.debug_lines_in(from, to, line).unwrap_or_else(|error| log::error!("the gizmos' region: {error}"));
        }
    }
}
