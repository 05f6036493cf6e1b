//! Sound on macOS and Windows, through cpal's default device.

use std::convert::Infallible;
use std::error::Error;
use std::sync::mpsc::sync_channel;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use crate::audio::Block;

/// The sound that waits for the device, in parts of a second.
const QUEUED_PARTS: u32 = 25;

/// Returns only if the device cannot be opened, or is lost.
pub(super) fn play(
    source: &mut dyn FnMut() -> Block,
    rate_hz: u32,
) -> Result<Infallible, Box<dyn Error>> {
    let device = cpal::default_host().default_output_device().ok_or("the system has none")?;
    let config = device.default_output_config()?.config();
    let (channels, step) = (config.channels.into(), rate_hz as f32 / config.sample_rate as f32);
    let (sender, receiver) = sync_channel::<[i16; 2]>((rate_hz / QUEUED_PARTS) as usize);

    // The device keeps its own rate, and each of its frames lies between two of ours.
    let (mut before, mut after, mut between) = ([0.0; 2], [0.0; 2], 0.0);
    let mut is_dry = true;
    let fill = move |out: &mut [f32], _: &cpal::OutputCallbackInfo| {
        for frame in out.chunks_mut(channels) {
            between += step;
            while between >= 1.0 {
                let next = receiver.try_recv();
                if !std::mem::replace(&mut is_dry, next.is_err()) && is_dry {
                    super::count_underrun();
                }
                let next = next.unwrap_or_default().map(|level| f32::from(level) / 32_768.0);
                (before, after, between) = (after, next, between - 1.0);
            }
            frame.fill(0.0);
            for (level, side) in frame.iter_mut().zip(0..2) {
                *level = before[side] + (after[side] - before[side]) * between;
            }
        }
    };
    let warn = |error| eprintln!("warning: the sound device says: {error}");
    let stream = device.build_output_stream(config, fill, warn, None)?;
    stream.play()?;
    loop {
        source().into_iter().try_for_each(|frame| sender.send(frame))?;
    }
}
