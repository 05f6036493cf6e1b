//! Names the kinds of music and model that Tinpan does not read, and says what to do with each.

use std::fmt;

/// A kind of file that Tinpan knows but does not read. It displays as its name and a way forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Foreign {
    /// With its article.
    pub kind: &'static str,
    /// What to do with it.
    pub advice: &'static str,
}

impl fmt::Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this is {}, which Tinpan does not read: {}", self.kind, self.advice)
    }
}

const CHIP: &str =
    "record it to a WAV with a player for its sound chip, and use that as recorded music";
const SCORE: &str = "import it into OpenMPT with a sound bank and save it as IT, or render it to a WAV with a synthesiser such as FluidSynth";
const MODULE: &str = "open it in OpenMPT and save it as IT or XM";
const SYNTH: &str = "export a WAV from its tracker, and use that as recorded music";
const SOUND: &str = "convert it to WAV or FLAC, as with `ffmpeg -i FILE out.wav`";
const MODEL: &str = "open it in Blender and export it as glTF";
const PACKED: &str = "unpack it, and use the song inside";
const GZIP: &str = "unpack it; if it holds a VGM, as a .vgz does, record that to a WAV";

/// Each kind's name and advice, then where its signature lies and what that is.
const SIGNATURES: &[(&str, &str, usize, &[u8])] = &[
    ("a VGM log of sound-chip writes", CHIP, 0, b"Vgm "),
    ("a GYM log of sound-chip writes", CHIP, 0, b"GYMX"),
    ("NES music (NSF)", CHIP, 0, b"NESM\x1A"),
    ("NES music (NSFe)", CHIP, 0, b"NSFE"),
    ("Game Boy music (GBS)", CHIP, 0, b"GBS\x01"),
    ("a GBA sound rip (GSF)", CHIP, 0, b"PSF\x22"),
    ("a PlayStation sound rip (PSF)", CHIP, 0, b"PSF\x01"),
    ("a Dreamcast sound rip (DSF)", CHIP, 0, b"PSF\x12"),
    ("SNES music (SPC)", CHIP, 0, b"SNES-SPC700"),
    ("Commodore 64 music (SID)", CHIP, 0, b"PSID"),
    ("Commodore 64 music (SID)", CHIP, 0, b"RSID"),
    ("Atari ST music (SNDH)", CHIP, 12, b"SNDH"),
    ("Atari ST music (YM)", CHIP, 4, b"LeOnArD!"),
    ("Atari ST music (YM)", CHIP, 0, b"YM3"),
    ("a MIDI file", SCORE, 0, b"MThd"),
    ("a MIDI file", SCORE, 8, b"RMID"),
    ("an OctaMED module (MED)", MODULE, 0, b"MMD"),
    ("a MultiTracker module (MTM)", MODULE, 0, b"MTM\x10"),
    ("a Scream Tracker 2 module (STM)", MODULE, 20, b"!Scream!"),
    ("an Oktalyzer module (OKT)", MODULE, 0, b"OKTASONG"),
    ("a DigiBooster module (DBM)", MODULE, 0, b"DBM0"),
    ("a DigiTrakker module (MDL)", MODULE, 0, b"DMDL"),
    ("an UltraTracker module (ULT)", MODULE, 0, b"MAS_UTrack"),
    ("a Farandole module (FAR)", MODULE, 0, b"FAR\xFE"),
    ("a PolyTracker module (PTM)", MODULE, 44, b"PTMF"),
    ("a MadTracker module (MT2)", MODULE, 0, b"MT20"),
    ("a compressed module (MO3)", MODULE, 0, b"MO3"),
    ("a compressed module (MMCMP)", MODULE, 0, b"ziRCONia"),
    ("an Unreal package (UMX)", MODULE, 0, b"\xC1\x83\x2A\x9E"),
    ("a PowerPacker archive", MODULE, 0, b"PP20"),
    ("an AHX module", SYNTH, 0, b"THX"),
    ("a HivelyTracker module (HVL)", SYNTH, 0, b"HVL"),
    ("a FamiTracker module (FTM)", SYNTH, 0, b"FamiTracker Module"),
    ("a Furnace module", SYNTH, 0, b"-Furnace module-"),
    ("a DefleMask module (DMF)", SYNTH, 0, b".DelekDefleMask."),
    ("a SunVox project", SYNTH, 0, b"SVOX"),
    ("an AIFF sound", SOUND, 8, b"AIF"),
    ("an Amiga sound (8SVX)", SOUND, 8, b"8SVX"),
    ("a Sun sound (AU)", SOUND, 0, b".snd"),
    ("a Creative Voice sound (VOC)", SOUND, 0, b"Creative Voice File"),
    ("a Core Audio sound (CAF)", SOUND, 0, b"caff"),
    ("an MP4 or M4A file", SOUND, 4, b"ftyp"),
    ("a Windows Media file (WMA)", SOUND, 0, b"\x30\x26\xB2\x75"),
    ("a WavPack sound", SOUND, 0, b"wvpk"),
    ("a QOA sound", SOUND, 0, b"qoaf"),
    ("an FBX model", MODEL, 0, b"Kaydara FBX Binary"),
    ("an FBX model", MODEL, 0, b"; FBX "),
    ("a Blender project", MODEL, 0, b"BLENDER-v"),
    ("a PLY model", MODEL, 0, b"ply\nformat "),
    ("a ZIP archive", PACKED, 0, b"PK\x03\x04"),
    ("a RAR archive", PACKED, 0, b"Rar!\x1A"),
    ("a 7-Zip archive", PACKED, 0, b"7z\xBC\xAF"),
    ("an LHA archive", PACKED, 2, b"-lh"),
    ("an ICE archive", PACKED, 0, b"ICE!"),
    ("a gzip archive", GZIP, 0, b"\x1F\x8B\x08"),
];

impl Foreign {
    /// What `file` is, if it is of a known kind that Tinpan does not read.
    pub fn of(file: &[u8]) -> Option<Self> {
        let has =
            |at: usize, signature| file.get(at..).is_some_and(|rest| rest.starts_with(signature));
        match SIGNATURES.iter().find(|&&(.., at, signature)| has(at, signature)) {
            Some(&(kind, advice, ..)) => Some(Self { kind, advice }),
            None => is_gsm(file).then_some(Self { kind: "a GSM 06.10 recording", advice: SOUND }),
        }
    }
}

/// It has no header, but each frame of 33 bytes opens with the same four bits.
fn is_gsm(file: &[u8]) -> bool {
    file.len() >= 33 && file.iter().step_by(33).take(64).all(|byte| byte >> 4 == 0xD)
}
