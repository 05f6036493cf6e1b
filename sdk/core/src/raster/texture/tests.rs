//! Textured faces against exact arithmetic.
