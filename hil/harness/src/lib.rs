//! Runs the cases on emulators and boards, and judges what they report.

pub mod agb;
pub mod board;
pub mod demo;
pub mod lamplighter;
pub mod results;
pub mod scenes;
pub mod suite;

mod judge;
