//! The audio as a game runs it, with the AICA playing.
#![no_std]
#![no_main]

use tinpan::mixer::{Interpolation, Linear, Nearest, Reference};
use tinpan_cases::machine::DREAMCAST;
use tinpan_cases::{
    Fixture, Job, Layout, MemoryFixture, NOISE_16, Tune, Workload, chip_adpcm, image, measure,
    recorded, voices,
};
use tinpan_dreamcast::cache::CacheAligned;
use tinpan_dreamcast::mixer::Sh4;
use tinpan_dreamcast::prelude::*;
use tinpan_dreamcast::voices::AicaVoices;
use tinpan_dreamcast::{Aica, Audio, AudioMemory, BLOCK_FRAMES, Driven, Stopwatch, VBlank};
use tinpan_hil_dreamcast::{finish, job};

/// The DMA that reads a block holds the bus for 14 cycles a cache line. The model does not see it.
const DMA_CYCLES: u32 = 14 * (4 * BLOCK_FRAMES as u32 / 32);

#[entry]
fn main(dreamcast: Dreamcast) -> ! {
    let Dreamcast { sound, mut vblank, mut stopwatch, .. } = dreamcast;
    let clocks = (&mut vblank, &mut stopwatch);
    let job = match job() {
        Job::Recorded(layout) => Job::Audio(layout, recorded::looping(&recorded::DREAMCAST)),
        job => job,
    };
    match job {
        Job::Decode => recorded::report_decode::<i16>(&mut |work| stopwatch.time(work)),
        Job::Audio(Layout::StereoLinear, workload @ Workload::Mix { .. }) => {
            benchmark(beside_the_noise::<Linear>(sound), clocks, workload);
        }
        Job::Audio(Layout::Stereo, workload) => {
            benchmark(beside_the_noise::<Nearest>(sound), clocks, workload);
        }
        Job::Audio(Layout::StereoLinear, workload) => {
            benchmark(audio!(sound, voices: 8), clocks, workload);
        }
        Job::Voices { has_recording } => {
            on_channels(audio!(sound, voices: voices::VOICES, mixer: Aica), clocks, has_recording);
        }
        Job::ChipAdpcm => decode_on_channels(audio!(sound, voices: 2, mixer: Aica), &mut vblank),
        Job::MissedFrames => miss_frames(audio!(sound, voices: 8), &mut vblank),
        _ => panic!("the case is not in this image"),
    }
    finish(vblank)
}

/// As `audio!` for 16 voices, with its memory starting at the same line of the cache as the noise.
/// How often samples evict the mixer's table depends on that distance, so it is not left to the
/// linker.
fn beside_the_noise<I: Interpolation>(sound: Aica) -> Audio<Sh4<I, 16>, 16> {
    const CACHE_BYTES: usize = 16 * 1024;
    static mut ROOM: CacheAligned<[u8; 2 * CACHE_BYTES]> = CacheAligned([0; _]);
    const { assert!(size_of::<AudioMemory<Sh4<I, 16>, 16>>() <= CACHE_BYTES) };
    let room = &raw mut ROOM;
    let gap = (&raw const NOISE_16).addr().wrapping_sub(room.addr()) % CACHE_BYTES;
    let memory = room.wrapping_byte_add(gap).cast::<AudioMemory<_, 16>>();
    // SAFETY: it lies in `ROOM`, at the start of a line. This takes the only `Aica`, so runs once.
    unsafe {
        memory.write(AudioMemory::new(Sh4::new()));
        Audio::new(sound, &mut *memory)
    }
}

struct Console<'m, K: 'static, const VOICES: usize> {
    audio: Audio<K, VOICES>,
    vblank: &'m mut VBlank,
    stopwatch: &'m mut Stopwatch,
}

impl<K: Driven, const VOICES: usize> Fixture<VOICES> for Console<'_, K, VOICES> {
    type Kernel = K;

    fn audio(&mut self) -> &mut tinpan::Audio<'static, K, VOICES> {
        &mut self.audio
    }

    fn time(&mut self, mut calls: impl FnMut(&mut tinpan::Audio<'static, K, VOICES>)) -> u32 {
        self.stopwatch.time(|| calls(&mut self.audio))
    }

    /// A block is a little longer than a video frame, so now and then a frame has none.
    fn period(&mut self) -> (u32, &[[i16; 2]]) {
        let (mut cycles, mut frames) = (0, 0);
        while frames == 0 {
            self.vblank.wait();
            cycles += self.stopwatch.time(|| frames = self.audio.update_with(|_, _| {}));
        }
        assert_eq!(frames, BLOCK_FRAMES, "one update mixed several blocks");
        (cycles, self.audio.last_mixed())
    }
}

#[inline(never)]
fn benchmark<K: Driven, const VOICES: usize>(
    audio: Audio<K, VOICES>,
    (vblank, stopwatch): (&mut VBlank, &mut Stopwatch),
    workload: Workload,
) {
    let mut fixture = MemoryFixture {
        audio: tinpan::Audio::<_, VOICES>::new(Reference::<K>::new(), DREAMCAST.rate),
        buffer: &mut [[0; 2]; BLOCK_FRAMES][..],
        time: |work: &mut dyn FnMut()| stopwatch.time(work),
    };
    let portable = measure(&mut fixture, &DREAMCAST, workload);

    let mut console = Console { audio, vblank, stopwatch };
    // In its first few frames the driver may mix a block more, as it finds where the AICA is.
    for _ in 0..16 {
        console.vblank.wait();
        console.audio.update();
    }
    let measurement = measure(&mut console, &DREAMCAST, workload);
    image::report(&DREAMCAST, workload, &measurement, DMA_CYCLES);
    image::report_portable(&portable, &measurement);
    image::report_underruns(console.audio.underruns());
    defmt::println!("@result ram_bytes={=usize}", size_of::<AudioMemory<K, VOICES>>());
}

/// The load has the timer's interrupts in it, and the loading of the samples.
#[inline(never)]
fn on_channels(
    mut audio: Audio<AicaVoices<{ voices::VOICES }>, { voices::VOICES }>,
    (vblank, stopwatch): (&mut VBlank, &mut Stopwatch),
    has_recording: bool,
) {
    static mut DECK: Deck<{ voices::VOICES }> = Deck::new();
    let deck = &raw mut DECK;
    // SAFETY: this runs once.
    voices::start(&mut audio, has_recording.then(|| unsafe { &mut *deck }));
    let (mut frames, mut busy, mut peak, mut sounding) = (0, 0, 0, 0);
    for _ in 0..voices::PERIODS {
        let before = audio.interrupt_cycles();
        vblank.wait();
        let update = stopwatch.time(|| frames += audio.update_with(|_, _| {}));
        let ring = if has_recording { DMA_CYCLES } else { 0 };
        let cycles = update + ring + audio.interrupt_cycles().wrapping_sub(before);
        (busy, peak) = (busy + cycles, peak.max(cycles));
        sounding = sounding.max(voices::sounding(&audio));
    }
    assert!(sounding >= 32, "only {sounding} voices sounded");
    defmt::println!(
        "@result busy={=u32} peak={=u32} periods={=usize} period_cycles={=u32}",
        busy,
        peak,
        frames / BLOCK_FRAMES,
        DREAMCAST.period_cycles,
    );
    image::report_underruns(audio.underruns());
    image::report_ram(size_of::<AudioMemory<AicaVoices<{ voices::VOICES }>, { voices::VOICES }>>());
}

#[inline(never)]
fn decode_on_channels(mut audio: Audio<AicaVoices<2>, 2>, vblank: &mut VBlank) {
    let (mut mixed, mut called, mut effect) = (0, 0, Handle::from_bits(0));
    while mixed < chip_adpcm::BLOCKS {
        (called..=mixed).for_each(|block| chip_adpcm::call(&mut audio, block, &mut effect));
        vblank.wait();
        (called, mixed) = (mixed + 1, mixed + audio.update_with(|_, _| {}) / BLOCK_FRAMES);
    }
    assert!(!audio.is_playing(effect), "the effect has not ended");
    image::report_underruns(audio.underruns());
}

/// Updates in every frame, twice in each, in every other, and then not for half a second.
fn miss_frames<K: Driven>(mut audio: Audio<K, 8>, vblank: &mut VBlank) {
    const STRETCH: u32 = 30;
    audio.play_song(Tune::Chip.song());
    let mut play = |updates: fn(u32) -> u32| {
        for frame in 0..STRETCH {
            vblank.wait();
            (0..updates(frame)).for_each(|_| audio.update());
        }
        audio.underruns()
    };
    assert_eq!([play(|_| 1), play(|_| 2), play(|frame| frame % 2)], [0; 3]);
    play(|_| 0);
    // What had been mixed ahead still played, and the stream starts again with as much silence.
    let missed = play(|_| 1);
    assert!(missed.abs_diff(STRETCH) <= 1, "{missed} blocks were missed");
    assert_eq!(play(|_| 1), missed);
}
