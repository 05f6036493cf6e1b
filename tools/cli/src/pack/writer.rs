//! Lays out one sound or mesh as a pack, in a machine's byte order.

use anyhow::Result;
use tinpan::fixed::Fixed;
use tinpan::vertex::Stored;
use tinpan_assets::{Frames, PreparedMesh, PreparedSound, StoredMesh};
use tinpan_capi::pack::{ARRAY_ALIGNMENT, BIG_ENDIAN, Kind, WIDE, header};

pub struct Writer {
    pub is_big_endian: bool,
    pub data: Vec<u8>,
}

impl Writer {
    /// Appends numbers that are given with their low byte first.
    fn numbers<const N: usize>(&mut self, numbers: impl IntoIterator<Item = [u8; N]>) {
        for mut number in numbers {
            if self.is_big_endian {
                number.reverse();
            }
            self.data.extend(number);
        }
    }

    fn array<const N: usize>(&mut self, numbers: impl IntoIterator<Item = [u8; N]>) {
        self.numbers(numbers);
        self.data.resize(self.data.len().next_multiple_of(ARRAY_ALIGNMENT), 0);
    }

    pub fn finish(self, kind: Kind, is_wide: bool, fields: &[u32]) -> Result<Vec<u8>> {
        let flags = (u32::from(self.is_big_endian) * BIG_ENDIAN) | (u32::from(is_wide) * WIDE);
        Ok([&header(kind, flags, self.data.len().try_into()?, fields), &self.data[..]].concat())
    }

    pub fn sound(mut self, sound: PreparedSound) -> Result<Vec<u8>> {
        let PreparedSound { data, frames, loop_range, direction, rate } = sound;
        match &data {
            Frames::Eight(frames) => self.data.extend(frames),
            Frames::Sixteen(frames) => self.numbers(frames.iter().map(|it| it.to_le_bytes())),
        }
        let fields = [rate.to_bits(), frames, loop_range.start, loop_range.end, direction as u32];
        self.finish(Kind::Sound, matches!(data, Frames::Sixteen(_)), &fields)
    }

    pub fn mesh(mut self, mesh: PreparedMesh, is_float: bool) -> Result<Vec<u8>> {
        if is_float {
            let stored = StoredMesh::<f32>::new(mesh.clone());
            let with = |[x, y, z]: [f32; 3], w| [x, y, z, w].map(f32::to_le_bytes);
            self.array(stored.mesh().positions.iter().flat_map(|it| with(it.load().parts(), 1.0)));
            self.array(stored.mesh().normals.iter().flat_map(|it| with(it.load().parts(), 0.0)));
        } else {
            let stored = StoredMesh::<Fixed>::new(mesh.clone());
            let padded = |[x, y, z]: [i16; 3]| [x, y, z, 0].map(i16::to_le_bytes);
            self.array(stored.mesh().positions.iter().flat_map(|it| padded(it.parts())));
            self.array(stored.mesh().normals.iter().flat_map(|it| it.0.map(i8::to_le_bytes)));
        }
        let PreparedMesh { positions, normals, colors, uvs, indices, lengths, bounds, .. } = mesh;
        self.array(colors.iter().map(|color| color.0.to_le_bytes()));
        self.array(uvs.as_flattened().iter().map(|it| it.to_le_bytes()));
        self.array(indices.iter().map(|it| it.to_le_bytes()));
        self.array(lengths.iter().map(|it| it.to_le_bytes()));

        let counts =
            [positions.len(), normals.len(), colors.len(), uvs.len(), indices.len(), lengths.len()];
        let [x, y, z] = bounds.center.parts();
        let bounds = [x, y, z, bounds.half_edge, bounds.radius].map(|it| it.to_bits() as u32);
        self.finish(Kind::Mesh, is_float, &[&counts.map(|it| it as u32)[..], &bounds].concat())
    }
}
