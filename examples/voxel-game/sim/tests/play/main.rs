//! The game, played with scripted input.

mod building;
mod demo;
mod fighting;
mod land;
mod light;
mod mobs;
mod night;
mod planet;
mod saving;
mod script;
mod sharing;
mod table;
mod walking;
mod water;
