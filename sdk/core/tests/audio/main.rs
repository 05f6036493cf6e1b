//! The mixer and `Audio`, through the portable kernels.

mod buffers;
mod clicks;
mod effects;
mod precision;
mod songs;
mod support;
mod swaps;
