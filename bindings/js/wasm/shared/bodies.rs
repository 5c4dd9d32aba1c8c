//! Bodies and colliders.

use wasm_bindgen::prelude::*;

use super::Engine;
use super::descriptions::ColliderChanges;
use crate::dim::{Rotation, Vector};
use crate::wire::{Reply, arguments, call, refuse, reply_with};

#[wasm_bindgen]
impl Engine {
    /// Replies with the ids of the body and its colliders.
    pub fn insert(&mut self) -> Reply {
        let body = self.world.insert(arguments());
        body.map_or_else(refuse, |body| {
            reply_with(|results| {
                results.write(body);
                results.list(self.world.colliders(body).into_iter().flatten());
            })
        })
    }

    pub fn remove(&mut self) -> Reply {
        call(|body| self.world.remove(body))
    }

    pub fn moved(&self) -> Reply {
        reply_with(|results| results.list(self.world.moved()))
    }

    pub fn position(&self) -> Reply {
        call(|body| self.world.position(body))
    }

    pub fn rotation(&self) -> Reply {
        call(|body| self.world.rotation(body))
    }

    pub fn scale(&self) -> Reply {
        call(|body| self.world.scale(body))
    }

    pub fn velocity(&self) -> Reply {
        call(|body| self.world.velocity(body))
    }

    pub fn slid_velocity(&self) -> Reply {
        call(|body| self.world.slid_velocity(body))
    }

    pub fn interpolated_position(&self) -> Reply {
        call(|(body, fraction)| Ok(self.world.interpolated_pose(body, fraction)?.position))
    }

    pub fn interpolated_rotation(&self) -> Reply {
        call(|(body, fraction)| Ok(self.world.interpolated_pose(body, fraction)?.rotation))
    }

    pub fn blocked(&self) -> Reply {
        call(|body| self.world.blocked(body))
    }

    pub fn bounced(&self) -> Reply {
        call(|(body, restitution)| self.world.bounced(body, restitution))
    }

    pub fn mass(&self) -> Reply {
        call(|body| self.world.mass(body))
    }

    pub fn enabled(&self) -> Reply {
        call(|body| self.world.enabled(body))
    }

    pub fn set_position(&mut self) -> Reply {
        call(|(body, position): (_, Vector)| self.world.set_position(body, position))
    }

    pub fn set_rotation(&mut self) -> Reply {
        call(|(body, rotation)| self.world.set_rotation(body, rotation))
    }

    pub fn set_scale(&mut self) -> Reply {
        call(|(body, scale): (_, Vector)| self.world.set_scale(body, scale))
    }

    pub fn set_velocity(&mut self) -> Reply {
        call(|(body, velocity): (_, Vector)| self.world.set_velocity(body, velocity))
    }

    pub fn set_mass(&mut self) -> Reply {
        call(|(body, mass)| self.world.set_mass(body, mass))
    }

    pub fn set_enabled(&mut self) -> Reply {
        call(|(body, enabled)| self.world.set_enabled(body, enabled))
    }

    pub fn set_user_data(&mut self) -> Reply {
        call(|(body, user_data)| self.world.set_user_data(body, user_data))
    }

    pub fn move_to(&mut self) -> Reply {
        call(|(body, position, rotation): (_, Vector, Option<Rotation>)| {
            let rotation = rotation.unwrap_or(self.world.rotation(body)?);
            self.world.move_to(body, position, rotation)
        })
    }

    pub fn add_collider(&mut self) -> Reply {
        call(|(body, collider)| self.world.add_collider(body, collider))
    }

    pub fn remove_collider(&mut self) -> Reply {
        call(|collider| self.world.remove_collider(collider))
    }

    pub fn collider(&self) -> Reply {
        call(|collider| self.world.collider(collider))
    }

    pub fn move_collider_to(&mut self) -> Reply {
        call(|(collider, offset, rotation): (_, Vector, Option<Rotation>)| {
            let rotation = rotation.map_or_else(|| self.world.collider(collider).map(|now| now.rotation), Ok)?;
            self.world.move_collider_to(collider, offset, rotation)
        })
    }

    pub fn edit_collider(&mut self) -> Reply {
        call(|(id, changes): (_, ColliderChanges)| self.world.edit_collider(id, |collider| changes.apply(collider)))
    }
}
