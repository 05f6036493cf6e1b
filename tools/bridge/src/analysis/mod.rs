//! Facts about a function that make its C smaller or faster.

mod frame;
mod range;

pub use frame::Frame;
pub use range::{Range, Ranges};
