//! Assets from `tinpan pack`. A pack is used where it lies, in ROM or RAM, so it must outlast all
//! that is loaded from it. It starts on a multiple of 4, or of 16 for a mesh of floats.

use core::ffi::c_void;
use core::ptr;

use crate::memory::{Opaque, check, items};
use crate::pack::{self, ARRAY_ALIGNMENT, Kind, Pack};
use crate::settings::IS_FLOAT;
use crate::status::*;
use crate::vertex::{Color, Normal, Position};

/// A song.
pub type Song = Opaque<tinpan::Song<'static>>;

/// A sound effect. While it plays, it must not move or be loaded again.
pub type Sound = Opaque<tinpan::Sound<'static>>;

/// Songs and sounds in one pack. The songs share their samples.
pub type Bank = Opaque<pack::Bank<'static>>;

/// Triangle strips over arrays of vertices.
#[repr(C)]
pub struct Mesh {
    /// Each vertex's place in the mesh's cube.
    pub positions: *const Position,
    /// Each vertex's normal.
    pub normals: *const Normal,
    /// Each vertex's colour, or null.
    pub colors: *const Color,
    /// Each vertex's u and v, or null.
    pub uvs: *const f32,
    /// The vertices of all strips, end to end. A strip's first triangle runs anticlockwise.
    pub indices: *const u16,
    /// How many indices each strip has: at least 3.
    pub strip_lengths: *const u16,
    /// The length of the first four arrays.
    pub vertex_count: u32,
    /// The length of `indices`.
    pub index_count: u32,
    /// The length of `strip_lengths`.
    pub strip_count: u32,
    /// The middle of the cube, in 16.16.
    pub center: [i32; 3],
    /// Half the cube's edge, in 16.16.
    pub half_edge: i32,
    /// The radius of a sphere that holds the mesh, in 16.16.
    pub radius: i32,
}

export_layouts!(Song, Sound, Bank, Mesh);

/// Checks a packed song, and makes `song` refer to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_song_load(
    song: *mut Song,
    pack: *const c_void,
    size: u32,
) -> Status {
    // SAFETY: the header's rules.
    unsafe { Opaque::init(song, || pack::song(items(pack.cast(), size)?)) }
}

/// The voices that a song needs.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_song_channels(song: Option<&Song>) -> Status {
    call(|| Ok(Opaque::get(song)?.channels()))
}

/// The length of a song's order list.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_song_orders(song: Option<&Song>) -> Status {
    call(|| Ok(Opaque::get(song)?.orders()))
}

/// The milliseconds until a song ends or repeats.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_song_duration(song: Option<&Song>) -> Status {
    call(|| Ok(Opaque::get(song)?.duration_ms() as usize))
}

/// 1 if a song is recorded music, whose orders are its seconds, and 0 if it is a module.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_song_is_recorded(song: Option<&Song>) -> Status {
    call(|| Ok(Opaque::get(song)?.is_recorded()))
}

/// Checks a packed sound, and makes `sound` refer to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_sound_load(
    sound: *mut Sound,
    pack: *const c_void,
    size: u32,
) -> Status {
    // SAFETY: the header's rules.
    unsafe { Opaque::init(sound, || pack::sound(items(pack.cast(), size)?)) }
}

/// 1 if a sound's file marks a loop, and 0 if not. Either way, a tinpan_effect says whether it loops.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_sound_has_loop(sound: Option<&Sound>) -> Status {
    call(|| Ok(Opaque::get(sound)?.has_loop()))
}

/// Checks the table of a packed bank, and makes `bank` refer to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_bank_load(
    bank: *mut Bank,
    pack: *const c_void,
    size: u32,
) -> Status {
    // SAFETY: the header's rules.
    unsafe { Opaque::init(bank, || pack::Bank::open(items(pack.cast(), size)?)) }
}

/// The number of a bank's songs.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_bank_songs(bank: Option<&Bank>) -> Status {
    call(|| Ok(Opaque::get(bank)?.songs()))
}

/// The number of a bank's sounds.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_bank_sounds(bank: Option<&Bank>) -> Status {
    call(|| Ok(Opaque::get(bank)?.sounds()))
}

/// Loads one of a bank's songs. `number` is a SONG_* from `tinpan pack --header`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_bank_song(
    bank: Option<&Bank>,
    number: u32,
    song: *mut Song,
) -> Status {
    // SAFETY: the header's rules.
    unsafe { Opaque::init(song, || Opaque::get(bank)?.song(number as usize)) }
}

/// Loads one of a bank's sounds. `number` is a SOUND_* from `tinpan pack --header`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_bank_sound(
    bank: Option<&Bank>,
    number: u32,
    sound: *mut Sound,
) -> Status {
    // SAFETY: the header's rules.
    unsafe { Opaque::init(sound, || Opaque::get(bank)?.sound(number as usize)) }
}

/// Checks a packed mesh, down to its indices, and points `mesh` into it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_mesh_load(
    mesh: *mut Mesh,
    pack: *const c_void,
    size: u32,
) -> Status {
    // SAFETY: the header's rules.
    call(|| unsafe {
        check(mesh)?;
        load_mesh(items(pack.cast(), size)?).map(|loaded| mesh.write(loaded))
    })
}

/// Takes the next array of plain numbers off `rest`.
fn array<'a, T>(rest: &mut &'a [u8], count: u32) -> Outcome<&'a [T]> {
    let bytes = (count as usize).checked_mul(size_of::<T>());
    let bytes = bytes.and_then(|bytes| bytes.checked_next_multiple_of(ARRAY_ALIGNMENT));
    let bytes = bytes.and_then(|bytes| rest.split_off(..bytes)).ok_or(ERROR_DAMAGED)?;
    // SAFETY: the bytes hold `count` items, and any bits are valid.
    unsafe { items(bytes.as_ptr().cast(), count) }
}

fn load_mesh(bytes: &[u8]) -> Outcome<Mesh> {
    let pack = Pack::open(bytes, Kind::Mesh)?;
    pack.check_byte_order()?;
    require(pack.is_wide() == IS_FLOAT, ERROR_TARGET)?;
    let [vertex_count, normals, colors, uvs, index_count, strip_count, bounds @ ..] = pack.fields;
    let is_optional = |count| count == 0 || count == vertex_count;
    require(normals == vertex_count && is_optional(colors) && is_optional(uvs), ERROR_DAMAGED)?;

    let rest = &mut &pack.data.0;
    let (positions, normals) = (array::<Position>(rest, vertex_count)?, array(rest, normals)?);
    let (colors, uvs) = (array::<Color>(rest, colors)?, array::<[f32; 2]>(rest, uvs)?);
    let (indices, lengths) = (array::<u16>(rest, index_count)?, array::<u16>(rest, strip_count)?);
    let left = lengths.iter().try_fold(index_count, |left, &length| {
        left.checked_sub(length.into()).filter(|_| length >= 3)
    });
    let in_range = indices.iter().all(|&index| u32::from(index) < vertex_count);
    require(left == Some(0) && in_range, ERROR_DAMAGED)?;
    if !IS_FLOAT {
        // The integer passes rely on positions having no negative part.
        let parts = array::<[i16; 4]>(&mut &pack.data.0, vertex_count)?;
        require(parts.as_flattened().iter().all(|&part| part >= 0), ERROR_DAMAGED)?;
    }

    let [center @ .., half_edge, radius] = bounds.map(u32::cast_signed);
    Ok(Mesh {
        positions: positions.as_ptr(),
        normals: normals.as_ptr(),
        colors: if colors.is_empty() { ptr::null() } else { colors.as_ptr() },
        uvs: if uvs.is_empty() { ptr::null() } else { uvs.as_ptr().cast() },
        indices: indices.as_ptr(),
        strip_lengths: lengths.as_ptr(),
        vertex_count,
        index_count,
        strip_count,
        center,
        half_edge,
        radius,
    })
}
