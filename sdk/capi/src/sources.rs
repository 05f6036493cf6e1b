//! The source from which `tinpan lib` makes `tinpan.h`.

/// The statics that tell what one build of the library is like.
pub const SETTINGS: &str = include_str!("settings.rs");

/// Each part of the interface, in the header's order.
pub const INTERFACE: [&str; 11] = [
    include_str!("status.rs"),
    include_str!("assets.rs"),
    include_str!("audio/mod.rs"),
    include_str!("audio/songs.rs"),
    include_str!("audio/effects.rs"),
    crate::audio::calls::SOURCE,
    include_str!("vertex.rs"),
    include_str!("c2p.rs"),
    include_str!("machine/gba.rs"),
    include_str!("machine/atari_st.rs"),
    include_str!("machine/atari_ste.rs"),
];
