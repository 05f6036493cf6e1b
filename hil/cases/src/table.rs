//! Every case, and the targets and image that it runs on.

use tinpan::Shading::{self, Flat, Gouraud};

use crate::Layout::{Mono, MonoLinear, Stereo, StereoLinear};
use crate::dreamcast::{Check, Lit};
use crate::graphics::{Drawing, Picture};
use crate::machine::{ATARI_STE_25KHZ, gba_at};
use crate::paired::{PairedJob, Scene};
use crate::planes::PlanesJob;
use crate::screen::{Delta, Doubling, Method, ScreenJob};
use crate::sprites::SpriteWork;
use crate::{Case, Fault, Game, Job, Layout, Machine, Tune, Workload};

const ATARI: &[&str] = &["atari-st", "atari-ste"];
const ATARI_ST: &[&str] = &["atari-st"];
const ATARI_STE: &[&str] = &["atari-ste"];
const CORTEX_M: &[&str] = &["cortex-m0", "cortex-m4"];
const CORTEX_M4: &[&str] = &["cortex-m4"];
const DC: &[&str] = &["dreamcast"];
const GBA: &[&str] = &["gba"];
const PICO: &[&str] = &["pico"];
const SYMBIAN: &[&str] = &["symbian"];
const ARM9: &[&str] = &["symbian", "symbian-v4t"];

const fn case(
    name: &'static str,
    targets: &'static [&'static str],
    image: &'static str,
    job: Job,
) -> Case {
    let seconds = match job {
        Job::Broken(_) => 2,
        _ => 120,
    };
    Case { name, targets, image, seconds, job, machine: None, is_fast: false }
}

const fn at(machine: Machine, case: Case) -> Case {
    Case { machine: Some(machine), ..case }
}

const fn fast(case: Case) -> Case {
    Case { is_fast: true, ..case }
}

const fn vibrato(layout: Layout, step: u32) -> Job {
    Job::Audio(layout, Workload::Vibrato { step })
}

const fn mix(layout: Layout, voices: usize, step: u32) -> Job {
    Job::Audio(layout, Workload::Mix { voices, step, loud: false })
}

const fn loud(layout: Layout) -> Job {
    Job::Audio(layout, Workload::Mix { voices: 8, step: 100, loud: true })
}

const fn song(layout: Layout, tune: Tune) -> Job {
    Job::Audio(layout, Workload::Song(tune))
}

const fn paired(name: &'static str, job: PairedJob) -> Case {
    Case { seconds: 240, ..case(name, ATARI_STE, "fast", Job::Paired(job)) }
}

const fn screen(name: &'static str, targets: &'static [&'static str], job: ScreenJob) -> Case {
    case(name, targets, "c2p", Job::Screen(job))
}

const fn planes(name: &'static str, image: &'static str, job: PlanesJob) -> Case {
    Case { seconds: 300, ..case(name, ATARI_ST, image, Job::Planes(job)) }
}

const fn whole(method: Method) -> ScreenJob {
    ScreenJob::Whole(method, None)
}

const fn doubled(doubling: Doubling) -> ScreenJob {
    ScreenJob::Whole(Method::InCode, Some(doubling))
}

const fn sprites(work: SpriteWork) -> Job {
    Job::Graphics(Drawing::Sprites(work))
}

const fn draw(picture: Picture, shading: Shading) -> Job {
    Job::Graphics(Drawing::Picture(picture, shading))
}

const fn busy_game(has_thread: bool) -> Job {
    Job::Stream(Game::Busy { has_thread })
}

const fn vertices(name: &'static str, check: Check) -> Case {
    case(name, DC, "vertices", Job::Dreamcast(check))
}

/// The cases that `cargo xtask hil` runs.
pub const CASES: &[Case] = &[
    case("mix/mono/8v/step0.5", GBA, "mono", mix(Mono, 8, 50)),
    case("mix/mono/8v/step1.0", GBA, "mono", mix(Mono, 8, 100)),
    case("mix/mono/8v/step1.7", GBA, "mono", mix(Mono, 8, 170)),
    case("mix/mono/8v/loud", GBA, "mono", loud(Mono)),
    case("mix/mono-linear/8v/step1.0", GBA, "mono-linear", mix(MonoLinear, 8, 100)),
    case("mix/stereo/8v/step0.5", GBA, "stereo", mix(Stereo, 8, 50)),
    case("mix/stereo/8v/step1.0", GBA, "stereo", mix(Stereo, 8, 100)),
    case("mix/stereo/8v/step1.7", GBA, "stereo", mix(Stereo, 8, 170)),
    case("mix/stereo/8v/loud", GBA, "stereo", loud(Stereo)),
    case("mix/stereo/2v/step1.0", GBA, "stereo", mix(Stereo, 2, 100)),
    case("mix/stereo/4v/step1.0", GBA, "stereo", mix(Stereo, 4, 100)),
    at(gba_at(176), case("rate/stereo/10.5khz", GBA, "stereo", mix(Stereo, 8, 100))),
    case("rate/stereo/18.2khz", GBA, "stereo", mix(Stereo, 8, 100)),
    at(gba_at(528), case("rate/stereo/31.5khz", GBA, "stereo", mix(Stereo, 8, 100))),
    case("mix/stereo/16v/step1.0", GBA, "stereo", mix(Stereo, 16, 100)),
    case("mix/stereo-linear/8v/step1.0", GBA, "stereo-linear", mix(StereoLinear, 8, 100)),
    case("baseline/mono/8v/step1.0", GBA, "baseline", mix(Mono, 8, 100)),
    case("portable/mono/8v/step1.0", GBA, "checks", mix(Mono, 8, 100)),
    case("song/4ch", GBA, "stereo", song(Stereo, Tune::FourChannels)),
    case("song/chip", GBA, "stereo", song(Stereo, Tune::Chip)),
    case("song/xm-8ch", GBA, "stereo", song(Stereo, Tune::Xm)),
    case("song/recorded", GBA, "recorded", Job::Recorded(Mono)),
    case("decode/adpcm", GBA, "recorded", Job::Decode),
    case("effects/mono-linear", GBA, "mono-linear", Job::Audio(MonoLinear, Workload::Effects)),
    case("effects/stereo", GBA, "stereo", Job::Audio(Stereo, Workload::Effects)),
    case("check/kernel/mono", GBA, "checks", Job::Kernel(Mono)),
    case("check/kernel/mono-linear", GBA, "checks", Job::Kernel(MonoLinear)),
    case("check/kernel/stereo", GBA, "checks", Job::Kernel(Stereo)),
    case("check/kernel/stereo-linear", GBA, "checks", Job::Kernel(StereoLinear)),
    fast(case("mix/fast/8v/step0.5", GBA, "fast-mono", vibrato(Mono, 50))),
    fast(case("mix/fast/8v/step1.0", GBA, "fast-mono", vibrato(Mono, 100))),
    fast(case("mix/fast/8v/step1.7", GBA, "fast-mono", vibrato(Mono, 170))),
    fast(case("mix/fast-stereo/8v/step1.0", GBA, "fast-stereo", vibrato(Stereo, 100))),
    fast(case("song/4ch/fast", GBA, "fast-stereo", song(Stereo, Tune::FourChannels))),
    fast(case("song/chip/fast", GBA, "fast-stereo", song(Stereo, Tune::Chip))),
    fast(case("effects/fast", GBA, "fast-stereo", Job::Audio(Stereo, Workload::Effects))),
    fast(case("check/kernel/fast-mono", GBA, "fast-mono", Job::Kernel(Mono))),
    fast(case("check/kernel/fast-stereo", GBA, "fast-stereo", Job::Kernel(Stereo))),
    case("check/counted-loops", GBA, "checks", Job::CountedLoops),
    case("check/commands", GBA, "checks", Job::Commands),
    case("check/missed-frames", GBA, "checks", Job::MissedFrames),
    case("mix/mono/8v/step1.0", ATARI_ST, "sound", mix(Mono, 8, 100)),
    case("song/4ch", ATARI_ST, "sound", song(Mono, Tune::FourChannels)),
    case("song/chip", ATARI_ST, "sound", song(Mono, Tune::Chip)),
    case("mix/stereo/8v/step1.0", ATARI_STE, "sound", mix(Stereo, 8, 100)),
    case("song/4ch/12khz", ATARI_STE, "sound", song(Stereo, Tune::FourChannels)),
    at(
        ATARI_STE_25KHZ,
        case("song/4ch/25khz/exact", ATARI_STE, "sound", song(Stereo, Tune::FourChannels)),
    ),
    paired("song/4ch/25khz", PairedJob::Play(Scene::Song)),
    paired("song/4ch/50khz", PairedJob::TopRate),
    paired("song/4ch/effects", PairedJob::Play(Scene::SongAndEffect)),
    paired("song/4ch/fade", PairedJob::Play(Scene::Fade)),
    paired("effects/stereo/fast", PairedJob::Effects),
    paired("check/kernel/fast", PairedJob::Kernel),
    case("check/crowded", ATARI_STE, "crowded", Job::Paired(PairedJob::Crowded)),
    case("song/chip", ATARI_STE, "sound", song(Stereo, Tune::Chip)),
    case("effects/stereo", ATARI_STE, "sound", Job::Audio(Stereo, Workload::Effects)),
    case("song/recorded", ATARI_ST, "sound", Job::Recorded(Mono)),
    paired("song/recorded", PairedJob::Play(Scene::Recorded)),
    case("decode/adpcm", ATARI_ST, "sound", Job::Decode),
    case("check/kernel/mono", ATARI_ST, "sound", Job::Kernel(Mono)),
    case("check/kernel/stereo", ATARI_STE, "sound", Job::Kernel(Stereo)),
    case("check/missed-frames", ATARI, "sound", Job::MissedFrames),
    case("check/load", ATARI, "sound", Job::LoadMeter),
    case("check/load/fast", ATARI_STE, "fast", Job::LoadMeter),
    screen("c2p/byte", ATARI, whole(Method::InCode)),
    screen("c2p/byte/movem", ATARI_STE, doubled(Doubling::Movem)),
    screen("c2p/byte/blitter", ATARI_STE, doubled(Doubling::Blitter)),
    screen("c2p/byte/two-tables", ATARI, whole(Method::TwoTables)),
    screen("c2p/byte/low-tables", ATARI, whole(Method::LowTables)),
    screen("c2p/nibble", ATARI, whole(Method::NibbleTable)),
    screen("c2p/256-colours", ATARI, whole(Method::ColourMap)),
    screen("c2p/320x200", ATARI_ST, whole(Method::FullResolution)),
    screen("c2p/delta", ATARI, ScreenJob::Delta(Delta::Areas)),
    screen("c2p/delta/compare", ATARI, ScreenJob::Delta(Delta::Compare)),
    screen("check/break-even/areas", ATARI, ScreenJob::BreakEven(Delta::Areas)),
    screen("check/break-even/compare", ATARI, ScreenJob::BreakEven(Delta::Compare)),
    screen("check/c2p/two-tables", ATARI_ST, ScreenJob::Kernel(Method::TwoTables)),
    screen("check/c2p/low-tables", ATARI_ST, ScreenJob::Kernel(Method::LowTables)),
    screen("check/c2p/in-code", ATARI_ST, ScreenJob::Kernel(Method::InCode)),
    screen("check/c2p/nibble", ATARI_ST, ScreenJob::Kernel(Method::NibbleTable)),
    screen("check/c2p/256-colours", ATARI_ST, ScreenJob::Kernel(Method::ColourMap)),
    screen("check/c2p/320x200", ATARI_ST, ScreenJob::Kernel(Method::FullResolution)),
    screen("check/deltas", ATARI_STE, ScreenJob::Deltas),
    screen("check/raster", ATARI_STE, ScreenJob::Raster),
    case("check/commands", ATARI_ST, "checks", Job::Commands),
    case("check/counted-loops", ATARI, "checks", Job::CountedLoops),
    case("check/keys", ATARI_ST, "checks", Job::Keys),
    case("check/desktop", ATARI, "checks", Job::Desktop),
    case("vertex/project", GBA, "graphics", Job::Graphics(Drawing::Project)),
    case("draw/small-mesh", GBA, "graphics", draw(Picture::SmallMeshes, Flat)),
    case("draw/ring/flat", GBA, "graphics", draw(Picture::Ring, Flat)),
    case("draw/knot/gouraud", GBA, "graphics", draw(Picture::Knot, Gouraud)),
    case("draw/knot/cut", GBA, "graphics", draw(Picture::CutKnot, Gouraud)),
    case("draw/sprites", GBA, "graphics", sprites(SpriteWork::InFront)),
    case("draw/sprites/behind", GBA, "graphics", sprites(SpriteWork::Behind)),
    case("check/sprites", GBA, "graphics", sprites(SpriteWork::Mixed)),
    case("draw/knot/textured", GBA, "graphics", draw(Picture::TexturedKnot, Flat)),
    case("check/graphics", GBA, "graphics", Job::Graphics(Drawing::Check)),
    case("vertex/project", ATARI_ST, "graphics", Job::Graphics(Drawing::Project)),
    case("draw/small-mesh", ATARI_ST, "graphics", draw(Picture::SmallMeshes, Flat)),
    case("draw/ring/flat", ATARI_ST, "graphics", draw(Picture::Ring, Flat)),
    case("draw/knot/cut", ATARI_ST, "graphics", draw(Picture::CutKnot, Gouraud)),
    case("draw/knot/textured", ATARI_ST, "graphics", draw(Picture::TexturedKnot, Flat)),
    case("check/graphics", ATARI_ST, "graphics", Job::Graphics(Drawing::Check)),
    planes("draw/ring/planar", "planes", PlanesJob::Ring),
    Case { targets: ATARI, ..planes("check/planes/stage", "planes", PlanesJob::Stage) },
    planes("check/planes/160x100", "planes", PlanesJob::Shapes { zoom: 2 }),
    planes("check/planes/320x200", "planes", PlanesJob::Shapes { zoom: 1 }),
    case("draw/sprites", ATARI_ST, "planes", sprites(SpriteWork::InFront)),
    case("check/sprites", ATARI_ST, "planes", sprites(SpriteWork::Mixed)),
    planes("polygons/stream", "polygons", PlanesJob::Stream),
    planes("effect/rotozoom", "c2p", PlanesJob::Rotozoom),
    planes("effect/tunnel", "c2p", PlanesJob::Tunnel),
    case("vertex/project", CORTEX_M4, "checks", Job::Graphics(Drawing::Project)),
    case("draw/small-mesh", CORTEX_M4, "checks", draw(Picture::SmallMeshes, Flat)),
    case("draw/ring/flat", CORTEX_M4, "checks", draw(Picture::Ring, Flat)),
    case("draw/knot/gouraud", CORTEX_M4, "checks", draw(Picture::Knot, Gouraud)),
    case("draw/knot/cut", CORTEX_M4, "checks", draw(Picture::CutKnot, Gouraud)),
    case("draw/sprites", CORTEX_M4, "checks", sprites(SpriteWork::InFront)),
    case("draw/knot/textured", CORTEX_M4, "checks", draw(Picture::TexturedKnot, Flat)),
    case("check/sprites", CORTEX_M4, "checks", sprites(SpriteWork::Mixed)),
    case("check/graphics", CORTEX_M4, "checks", Job::Graphics(Drawing::Check)),
    case("song/4ch", DC, "audio", song(StereoLinear, Tune::FourChannels)),
    case("mix/stereo-linear/16v/step1.0", DC, "audio", mix(StereoLinear, 16, 100)),
    case("mix/stereo/16v/step1.0", DC, "audio", mix(Stereo, 16, 100)),
    case("song/32ch", DC, "audio", Job::Voices { has_recording: true }),
    case("song/32ch/alone", DC, "audio", Job::Voices { has_recording: false }),
    case("check/adpcm", DC, "audio", Job::ChipAdpcm),
    case("song/recorded", DC, "audio", Job::Recorded(StereoLinear)),
    case("decode/adpcm", DC, "audio", Job::Decode),
    case("effects/stereo-linear", DC, "audio", Job::Audio(StereoLinear, Workload::Effects)),
    vertices("vertex/project/cached", Check::Cached),
    vertices("vertex/project/streamed", Check::Streamed(Lit::Not)),
    vertices("vertex/diffuse/streamed", Check::Streamed(Lit::Diffuse)),
    vertices("vertex/specular/streamed", Check::Streamed(Lit::Specular)),
    vertices("vertex/skinned/streamed", Check::Skinned),
    vertices("vertex/clipped", Check::Clipped),
    vertices("vertex/blocks/8", Check::Blocks { vertices: 8, scratchpad: false }),
    vertices("vertex/blocks/16", Check::Blocks { vertices: 16, scratchpad: false }),
    vertices("vertex/blocks/32", Check::Blocks { vertices: 32, scratchpad: false }),
    vertices("vertex/blocks/64", Check::Blocks { vertices: 64, scratchpad: false }),
    vertices("vertex/blocks/128", Check::Blocks { vertices: 128, scratchpad: false }),
    vertices("vertex/blocks/8-scratchpad", Check::Blocks { vertices: 8, scratchpad: true }),
    vertices("vertex/blocks/16-scratchpad", Check::Blocks { vertices: 16, scratchpad: true }),
    vertices("vertex/blocks/32-scratchpad", Check::Blocks { vertices: 32, scratchpad: true }),
    vertices("vertex/blocks/64-scratchpad", Check::Blocks { vertices: 64, scratchpad: true }),
    vertices("vertex/blocks/128-scratchpad", Check::Blocks { vertices: 128, scratchpad: true }),
    vertices("vertex/blocks/one-loop", Check::OneLoop),
    vertices("draw/small-mesh", Check::SmallMeshes),
    vertices("draw/5000-triangles", Check::Picture),
    vertices("draw/full-frame", Check::FullFrame),
    vertices("check/pipeline", Check::Pipeline),
    vertices("check/passes", Check::Passes),
    vertices("check/materials", Check::Materials),
    case("model/published-loops", DC, "checks", Job::Dreamcast(Check::PublishedLoops)),
    case("check/kernel/stereo", DC, "checks", Job::Kernel(Stereo)),
    case("check/kernel/stereo-linear", DC, "checks", Job::Kernel(StereoLinear)),
    case("model/unseen-routines", DC, "checks", Job::Dreamcast(Check::UnseenRoutines)),
    case("check/saved-registers", DC, "checks", Job::Dreamcast(Check::SavedRegisters)),
    case("check/commands", DC, "checks", Job::Commands),
    case("check/controller", DC, "checks", Job::Dreamcast(Check::Controller)),
    case("check/missed-frames", DC, "audio", Job::MissedFrames),
    case("mix/mono/8v/step1.0", CORTEX_M, "mix", mix(Mono, 8, 100)),
    case("mix/mono/2v/step1.0", CORTEX_M, "mix", mix(Mono, 2, 100)),
    case("mix/mono/4v/step1.0", CORTEX_M, "mix", mix(Mono, 4, 100)),
    case("mix/mono/8v/loud", CORTEX_M, "mix", loud(Mono)),
    case("mix/mono-linear/8v/step1.0", CORTEX_M, "mix-linear", mix(MonoLinear, 8, 100)),
    case("mix/stereo/8v/step1.0", CORTEX_M, "mix", mix(Stereo, 8, 100)),
    case("mix/stereo-linear/8v/step1.0", CORTEX_M, "mix-linear", mix(StereoLinear, 8, 100)),
    case("song/4ch", CORTEX_M, "songs", song(Stereo, Tune::FourChannels)),
    case("song/chip", CORTEX_M, "songs", song(Stereo, Tune::Chip)),
    case("song/recorded", CORTEX_M, "songs", Job::Recorded(Stereo)),
    case("decode/adpcm", CORTEX_M, "songs", Job::Decode),
    case("effects/mono-linear", CORTEX_M, "songs", Job::Audio(MonoLinear, Workload::Effects)),
    case("effects/stereo", CORTEX_M, "songs", Job::Audio(Stereo, Workload::Effects)),
    case("check/kernel/mono", CORTEX_M, "checks", Job::Kernel(Mono)),
    case("check/kernel/mono-linear", CORTEX_M, "checks", Job::Kernel(MonoLinear)),
    case("check/kernel/stereo", CORTEX_M, "checks", Job::Kernel(Stereo)),
    case("check/kernel/stereo-linear", CORTEX_M, "checks", Job::Kernel(StereoLinear)),
    case("check/commands", CORTEX_M, "commands", Job::Commands),
    case("check/missed-frames", CORTEX_M, "checks", Job::MissedFrames),
    case("check/counted-loops", CORTEX_M, "checks", Job::CountedLoops),
    case("song/4ch", PICO, "cases", song(Stereo, Tune::FourChannels)),
    case("check/missed-frames", PICO, "cases", Job::MissedFrames),
    case("mix/mono/8v/step1.0", ARM9, "cases", mix(Mono, 8, 100)),
    case("mix/mono/8v/loud", SYMBIAN, "cases", loud(Mono)),
    case("mix/mono-linear/8v/step1.0", ARM9, "cases", mix(MonoLinear, 8, 100)),
    case("mix/stereo/8v/step1.0", SYMBIAN, "cases", mix(Stereo, 8, 100)),
    case("mix/stereo-linear/8v/step1.0", SYMBIAN, "cases", mix(StereoLinear, 8, 100)),
    case("song/4ch", ARM9, "cases", song(StereoLinear, Tune::FourChannels)),
    case("song/chip", SYMBIAN, "cases", song(StereoLinear, Tune::Chip)),
    case("song/recorded", ARM9, "cases", Job::Recorded(StereoLinear)),
    case("decode/adpcm", ARM9, "cases", Job::Decode),
    case("effects/mono-linear", SYMBIAN, "cases", Job::Audio(MonoLinear, Workload::Effects)),
    case("effects/stereo", SYMBIAN, "cases", Job::Audio(Stereo, Workload::Effects)),
    case("stream/thread/busy-game", ARM9, "cases", busy_game(true)),
    case("stream/active-object/busy-game", SYMBIAN, "cases", busy_game(false)),
    case("stream/thread/delay", SYMBIAN, "cases", Job::Stream(Game::Delay)),
    case("stream/thread/44khz-mono", SYMBIAN, "cases", Job::Stream(Game::OtherSettings)),
    case("check/transport", SYMBIAN, "cases", Job::Stream(Game::Transport)),
    case("check/kernel/mono", ARM9, "cases", Job::Kernel(Mono)),
    case("check/kernel/mono-linear", ARM9, "cases", Job::Kernel(MonoLinear)),
    case("check/kernel/stereo", ARM9, "cases", Job::Kernel(Stereo)),
    case("check/kernel/stereo-linear", ARM9, "cases", Job::Kernel(StereoLinear)),
    case("check/commands", ARM9, "cases", Job::Commands),
    case("check/counted-loops", ARM9, "cases", Job::CountedLoops),
    case("vertex/project", ARM9, "cases", Job::Graphics(Drawing::Project)),
    case("draw/small-mesh", SYMBIAN, "cases", draw(Picture::SmallMeshes, Flat)),
    case("draw/ring/flat", SYMBIAN, "cases", draw(Picture::Ring, Flat)),
    case("draw/knot/gouraud", SYMBIAN, "cases", draw(Picture::Knot, Gouraud)),
    case("draw/sprites", ARM9, "cases", sprites(SpriteWork::InFront)),
    case("draw/knot/textured", SYMBIAN, "cases", draw(Picture::TexturedKnot, Flat)),
    case("check/sprites", ARM9, "cases", sprites(SpriteWork::Mixed)),
    case("check/graphics", ARM9, "cases", Job::Graphics(Drawing::Check)),
];

/// Images that are broken on purpose, to prove that the runner notices.
pub const BROKEN: &[Case] = &[
    case("broken/slow", GBA, "broken", mix(Mono, 8, 100)),
    case("broken/hang", GBA, "broken", Job::Broken(Fault::Hang)),
    case("broken/crash", GBA, "broken", Job::Broken(Fault::Crash)),
    case("broken/panic", GBA, "broken", Job::Broken(Fault::Panic)),
    case("broken/checksum", GBA, "broken", Job::Broken(Fault::Checksum)),
    case("broken/hang", ATARI, "checks", Job::Broken(Fault::Hang)),
    case("broken/crash", ATARI, "checks", Job::Broken(Fault::Crash)),
    case("broken/panic", ATARI, "checks", Job::Broken(Fault::Panic)),
    Case { seconds: 60, ..case("broken/checksum", ATARI, "checks", Job::Broken(Fault::Checksum)) },
    case("broken/hang", DC, "checks", Job::Broken(Fault::Hang)),
    case("broken/crash", DC, "checks", Job::Broken(Fault::Crash)),
    case("broken/panic", DC, "checks", Job::Broken(Fault::Panic)),
    case("broken/checksum", DC, "checks", Job::Broken(Fault::Checksum)),
    case("broken/hang", CORTEX_M, "broken", Job::Broken(Fault::Hang)),
    case("broken/crash", CORTEX_M, "broken", Job::Broken(Fault::Crash)),
    case("broken/panic", CORTEX_M, "broken", Job::Broken(Fault::Panic)),
    case("broken/checksum", CORTEX_M, "broken", Job::Broken(Fault::Checksum)),
    case("broken/hang", SYMBIAN, "cases", Job::Broken(Fault::Hang)),
    case("broken/crash", SYMBIAN, "cases", Job::Broken(Fault::Crash)),
    case("broken/panic", SYMBIAN, "cases", Job::Broken(Fault::Panic)),
    case("broken/checksum", SYMBIAN, "cases", Job::Broken(Fault::Checksum)),
];
