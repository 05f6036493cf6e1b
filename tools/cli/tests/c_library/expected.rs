//! What `examples/c` does, through the Rust API and the portable kernels.

use tinpan::c2p::{self, C2p, Layout, Planar};
use tinpan::chunky::{Area, Bytes, Chunky, Format, Nibbles, Shifted};
use tinpan::fixed::{Angle, Matrix, Real, Vector};
use tinpan::mixer::{self, Arithmetic, Frame, Interpolation, stream_bytes};
use tinpan::sample::{Aligned, Depth};
use tinpan::vertex::*;
use tinpan::{Audio, Deck, Effect, Event, Hertz, Pan, Ratio, Volume};
use tinpan_assets::{Frames, MeshFile, MeshOptions, SongFile, SongOptions, SoundFile, StoredMesh};
use tinpan_build::Target;

use crate::asset;

fn line(name: &str, numbers: impl IntoIterator<Item = i32>) -> String {
    let add = |sum: u32, number| sum.wrapping_mul(33).wrapping_add_signed(number);
    format!("{name} {:08x}", numbers.into_iter().fold(0, add))
}

pub struct Sound {
    /// Interleaved, and scaled to 16 bits.
    pub samples: Vec<i16>,
    /// The checksum of the events.
    pub events: String,
    /// That of the events and the samples.
    pub line: String,
}

impl Sound {
    pub fn of<A: Arithmetic, F: Frame, I: Interpolation>(rate: Hertz, target: &Target) -> Self {
        let is_narrow = size_of::<F>() == F::CHANNELS;
        let [music, jingle] = ["4ch.mod", "chip.mod"].map(|it| SongFile::load(asset(it)).unwrap());
        let file = SoundFile::load(asset("jump.wav")).unwrap();
        let (depth, music_options) = (target.sound.depth, target.sound.music());
        let music_options =
            tinpan_assets::MusicOptions { codec: Default::default(), ..music_options };
        let options = SongOptions { depth, music: music_options, ..SongOptions::default() };
        let recording = SongFile::from_sound(&file, options).unwrap();
        let prepared = file
            .prepare_for(if is_narrow { Depth::Eight } else { file.depth() }, rate.round())
            .unwrap();
        let layout = prepared.layout();
        let (mut narrow, mut wide) = (Aligned([0; 1 << 15]), Aligned([0; 1 << 15]));
        let jump = match prepared.data {
            Frames::Eight(data) => {
                narrow.0[..data.len()].copy_from_slice(&data);
                tinpan::Sound::eight_bit(&narrow, &layout, prepared.rate).unwrap()
            }
            Frames::Sixteen(data) => {
                wide.0[..data.len()].copy_from_slice(&data);
                tinpan::Sound::sixteen_bit(&wide, &layout, prepared.rate).unwrap()
            }
        };

        let (mut deck, mut stream) = (Deck::new(), Aligned([0; stream_bytes(256, Depth::Sixteen)]));
        let mut audio = Audio::<_, 8>::new(mixer::Portable::<A, F, I>::new(), rate);
        let (mut samples, mut events, mut both) = (Vec::new(), Vec::new(), Vec::new());
        let mut mix = |audio: &mut Audio<_, 8>, buffers| {
            for _ in 0..buffers {
                let mut out = [F::default(); 304];
                audio.render_with(&mut out[..], |event, frame| {
                    let numbers = match event {
                        Event::Row(at) => [0, frame, at.order, at.row],
                        Event::Marker(value) => [1, frame, 0, value.into()],
                        Event::End => [2, frame, 0, 0],
                    };
                    events.extend(numbers.map(|it| it as i32));
                    both.extend(numbers.map(|it| it as i32));
                });
                let levels = out.iter().flat_map(|it| it.levels().into_iter().take(F::CHANNELS));
                both.extend(levels.clone().map(|it| i32::from(it) >> (8 * u8::from(is_narrow))));
                samples.extend(levels);
            }
        };
        audio.add_deck(&mut deck);
        audio.play_song(&music.song());
        mix(&mut audio, 3);
        let engine = audio.play_with(&jump, Effect::new().pan(Pan::new(-64)).looping());
        mix(&mut audio, 7);
        audio.set_pitch(engine, Ratio::new(3, 2));
        audio.mute_channel(1, true);
        mix(&mut audio, 4);
        audio.stop(engine);
        let speech =
            audio.open_stream(&mut stream, Depth::Sixteen, Hertz::new(8000), Effect::new());
        let speech = speech.unwrap();
        audio.feed(speech, &(0..256).map(|i: i16| ((i & 31) << 9) - 8192).collect::<Vec<_>>());
        mix(&mut audio, 6);
        audio.close_stream(speech);
        audio.play_jingle(&jingle.song()).unwrap();
        mix(&mut audio, 15);
        assert!(audio.seek_song(1));
        audio.fade_song(Volume::percent(50), 50);
        mix(&mut audio, 15);
        audio.fade_out_song(20);
        mix(&mut audio, 10);
        assert!(!audio.is_song_playing());
        audio.stop_second_song();
        audio.play_song(&recording.song());
        mix(&mut audio, 6);
        assert!(samples.iter().any(|&level| level > 4096));
        assert!(samples.iter().rev().take(1024).any(|&level| level > 1024));
        Self { samples, events: line("events", events), line: line("sound", both) }
    }
}

/// How the example turns a vertex's place into whole numbers.
pub trait Point: ScreenVertex {
    fn place(&self) -> [i32; 2];
}

impl Point for Projected {
    fn place(&self) -> [i32; 2] {
        [self.x, self.y].map(i32::from)
    }
}

impl Point for FloatProjected {
    fn place(&self) -> [i32; 2] {
        [self.x, self.y].map(|pixels| (pixels * 16.0) as i32)
    }
}

/// The lines of `demo_draw`.
pub fn drawing<S: Scalar<Projected: Point>>() -> Vec<String> {
    let prepared = MeshFile::load(asset("ring.obj")).unwrap().prepare(&MeshOptions::default());
    let stored = StoredMesh::<S>::new(prepared.unwrap());
    let (ring, ratio) = (stored.mesh(), S::Real::ratio);
    let turn = Matrix::rotation_y(Angle(0x1000))
        * Matrix::rotation_x(Angle(0x2000))
        * Matrix::rotation_z(Angle(0x0800));
    let to_eye = turn.moved(Vector::new(ratio(1, 2), ratio(0, 1), ratio(-2, 1)));
    let to_clip =
        ring.bounds.for_positions(&(Matrix::perspective(Angle(0x2800), ratio(240, 160)) * to_eye));
    let projection = S::Projection::new(&to_clip, ratio(1, 4), Viewport::new(240, 160));
    let key = Light { towards: Vector::whole(-2, 3, 4), color: Color(0xFFFF_C080) };
    let lighting = Lighting {
        ambient: Color::grey(0x20),
        lights: [Some(key), None, None],
        highlight: Some(Highlight { strength: 200, tightness: 3 }),
    };
    let lights = S::Lights::new(&lighting, &to_eye, Vector::whole(0, 0, 1));
    let vertex = |&index: &u16| {
        let index = usize::from(index);
        let (point, normal) = (projection.project(ring.positions[index]), ring.normals[index]);
        let shade = lights.diffuse(normal);
        let shade = ring.colors.get(index).map_or(shade, |&color| S::Lights::tint(shade, color));
        let ([x, y], color) = (point.place(), S::Lights::pack(lights.specular(normal, shade)));
        [x, y, point.clip().0.into(), lights.brightness(normal).into(), color.0 as i32]
    };

    let (mut words, pixels) = ([0; 80], (0..256).map(|i: u32| (i ^ i >> 3) as u8));
    let mut planes = Planar::new(&mut words, Layout::separate(32, 8, 5));
    convert::<Bytes>(c2p::Portable::<1, 1>::new(), pixels, [32, 8, 32], Area::ALL, &mut planes);
    vec![
        line("mesh", ring.strips.indices.iter().flat_map(vertex)),
        line("planes", words.map(i32::from)),
        "another kind of asset".into(),
    ]
}

/// The ST's four conversions, one over the other.
pub fn st_screens() -> Vec<String> {
    let mut words = vec![0; 16_000];
    let pixels = |mask| (0..64_000).map(move |i: u32| (i ^ i >> 5) as u8 & mask);
    let (doubling, map) = (c2p::Portable::<2, 2>::new(), std::array::from_fn(|i| i as u8 >> 4));
    let mut step = |draw: &dyn Fn(&mut Planar)| {
        draw(&mut Planar::new(&mut words, Layout::interleaved(320, 200, 4)));
        line("screen", words.iter().map(|&word| word.into()))
    };
    let (all, part) = (Area::ALL, Area::new(20, 10, 50, 30));
    let (fine, mapping) = (c2p::Portable::<1, 1>::new(), c2p::Portable::<2, 2>::remapping(&map));
    vec![
        step(&|to| convert::<Shifted<4, 2>>(doubling, pixels(0x3C), [160, 100, 160], all, to)),
        step(&|to| convert::<Shifted<4, 2>>(fine, pixels(0x3C), [320, 200, 320], all, to)),
        step(&|to| convert::<Nibbles>(doubling, pixels(0xFF), [160, 100, 80], part, to)),
        step(&|to| convert::<Bytes>(mapping, pixels(0xFF), [160, 100, 160], all, to)),
    ]
}

fn convert<F: Format>(
    c2p: impl C2p<F>,
    bytes: impl Iterator<Item = u8>,
    [width, height, stride]: [u16; 3],
    area: Area,
    screen: &mut Planar,
) {
    let bytes: Vec<_> = bytes.collect();
    let mut words: Vec<_> = bytes.as_chunks().0.iter().map(|&it| u16::from_ne_bytes(it)).collect();
    // SAFETY: each caller gives enough bytes, which are pixels of its format.
    let picture = unsafe { Chunky::<F>::from_raw(words.as_mut_ptr(), width, height, stride) };
    c2p.convert(&picture, area, screen);
}
