//! The song player, tick by tick, on small MODs made here.

mod damage;
mod dialects;
mod files;
mod fixture;
mod inversion;
mod notes;
mod pitch_effects;
mod sequence;
mod volume_effects;
