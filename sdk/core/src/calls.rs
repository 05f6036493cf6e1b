//! The table of audio calls, from which every face of the audio is generated.
//!
//! A call is a method of [`Audio`] or [`Mixer`], and one row here. [`LockedAudio`](crate::LockedAudio)
//! gets every row, the queue's `Remote` gets the commands, and the C library all but the `others`.

// The types that the rows name. A face imports them all.
pub use crate::mixer::{Frame, Mixer};
pub use crate::sample::{Aligned, Depth};
pub use crate::tracker::{Position, Repeat, TooManyChannels};
pub use crate::{Audio, Deck, Effect, Handle, Hertz, Pan, Ratio, SecondSongError};
pub use crate::{Song, Sound, Volume};

/// Hands the table to the macro `$face`.
#[doc(hidden)]
#[macro_export]
macro_rules! audio_calls {
    ($face:ident) => {
        $face! {
            // They take plain values, and a caller can do without their result.
            commands {
                /// Scales every effect, playing or yet to come.
                Mixer::set_effects_volume(volume: Volume);
                /// Scales the pitch of both songs, from an eighth to eight times, and leaves the tempo.
                Mixer::set_song_pitch(pitch: Ratio);
                /// Holds the song where it is. Effects play on.
                Audio::pause_song();
                /// Goes on from a pause.
                Audio::resume_song();
                /// Chooses whether songs loop, as they do at first, or stop at their end.
                Audio::set_song_repeat(repeat: Repeat);
                /// Jumps to an entry of the order list now.
                Audio::seek_song(order: usize) -> bool;
                /// Jumps to an entry of the order list when this pattern ends, with its notes ringing on.
                Audio::queue_song_jump(order: usize) -> bool;
                /// Scales the tempo, from an eighth to eight times, and leaves the pitch.
                Audio::set_song_tempo(tempo: Ratio);
                /// Scales all songs, apart from the effects.
                Audio::set_music_volume(volume: Volume);
                /// Fades the song to a volume. To fade one in, first fade it to silence in no time.
                Audio::fade_song(volume: Volume, milliseconds: u16);
                /// Fades the song to silence, then stops it.
                Audio::fade_out_song(milliseconds: u16);
                /// Silences a channel, which keeps time, or lets it sound again.
                Audio::mute_channel(channel: usize, muted: bool);
                /// Ends the second song or the jingle without a click.
                Audio::stop_second_song();
                /// Fades the second song to a volume.
                Audio::fade_second_song(volume: Volume, milliseconds: u16);
                /// Fades the second song to silence, then stops it.
                Audio::fade_out_second_song(milliseconds: u16);
            }
            // Commands for one effect. Each takes its `Handle` before these arguments.
            effect_commands {
                /// Changes the effect's volume.
                Mixer::set_volume(volume: Volume);
                /// Moves the effect between the speakers.
                Mixer::set_pan(pan: Pan);
                /// Sets the effect's pitch, as a factor on the recorded one.
                Mixer::set_pitch(pitch: Ratio);
                /// Makes the effect repeat, or play on to its end.
                Mixer::set_looping(looping: bool);
            }
            // They take and give plain values, but cannot wait in a queue.
            immediate {
                /// Tells whether the effect still sounds.
                Mixer::is_playing(handle: Handle) -> bool;
                /// Ends the effect without a click.
                Mixer::stop(handle: Handle);
                /// Ends every effect but the streams.
                Mixer::stop_effects();
                /// Gives the frames that the stream would take now.
                Mixer::stream_room(handle: Handle) -> usize;
                /// Ends the song without a click, and frees its voices.
                Audio::stop_song();
                /// Tells whether a song is under way and not paused.
                Audio::is_song_playing() -> bool;
                /// Gives how loud a channel is now, for meters.
                Audio::channel_volume(channel: usize) -> Volume;
                /// Tells whether a second song or a jingle is under way.
                Audio::is_second_song_playing() -> bool;
            }
            // They borrow memory or give more than a number, so a face that is not Rust's adapts each.
            others {
                Mixer::play(sound: &'a Sound<'a>) -> Handle;
                Mixer::play_with(sound: &'a Sound<'a>, effect: Effect) -> Handle;
                Mixer::rate() -> Hertz;
                Mixer::open_stream(buffer: &'a mut Aligned<[u8]>, depth: Depth, rate: Hertz, effect: Effect) -> Result<Handle, &'a mut Aligned<[u8]>>;
                Mixer::feed(stream: Handle, frames: &[impl Frame]) -> usize;
                Mixer::close_stream(stream: Handle) -> Option<&'a mut Aligned<[u8]>>;
                Audio::play_song(song: &Song<'a>);
                Audio::try_play_song(song: &Song<'a>) -> Result<(), TooManyChannels>;
                Audio::song_position() -> Position;
                Audio::skip_to_row(row: usize);
                Audio::sounding_channels() -> usize;
                Audio::set_second_song_paused(paused: bool);
                Audio::take_second_song_marker() -> Option<u8>;
                Audio::play_second_song_from(song: &Song<'a>, repeat: Repeat, first_voice: usize) -> Result<(), SecondSongError>;
                Audio::add_deck(deck: &'a mut Deck<'a, VOICES>);
                Audio::play_second_song(song: &Song<'a>, repeat: Repeat) -> Result<(), SecondSongError>;
                Audio::play_jingle(song: &Song<'a>) -> Result<(), SecondSongError>;
            }
        }
    };
}
