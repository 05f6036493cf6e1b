//! The test modules on which libxmp and libopenmpt disagree. Tinpan follows libopenmpt.

/// Each module, how many times it differs from libxmp's lines, and what Tinpan does there.
pub const DIFFERENCES: &[(&str, usize, &str)] = &[];
