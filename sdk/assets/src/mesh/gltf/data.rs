//! The bytes that a glTF file refers to, and its typed views of them, which it calls accessors.
//!
//! An accessor is read in place, once it is known to lie within bytes that really exist. So no
//! count in a header is ever allocated.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf_json::accessor::ComponentType;
use gltf_json::{Index, Root, buffer};

use super::{Outcome, get, valid};
use crate::mesh::side_file;

/// The most bytes in all the files beside it.
const MAX_SIDE_BYTES: usize = 256 << 20;

/// The most numbers that are kept of its skins, morph targets and clips. Many of those can share
/// the same bytes, so the size of the file does not bound them.
const MAX_NUMBERS: usize = 1 << 24;

/// A stretch of shared bytes.
#[derive(Clone)]
pub struct Bytes {
    all: Rc<[u8]>,
    start: usize,
    end: usize,
}

impl Bytes {
    fn new(all: Rc<[u8]>) -> Self {
        Self { start: 0, end: all.len(), all }
    }

    pub fn as_slice(&self) -> &[u8] {
        &self.all[self.start..self.end]
    }

    /// So many bytes from `offset`, or a message about `what` needs them.
    fn part(&self, offset: u64, length: u64, what: impl Fn() -> String) -> Outcome<Self> {
        let (end, own) = (offset.saturating_add(length), self.end - self.start);
        if end > own as u64 {
            return Err(format!("{} needs {end} bytes, and there are {own}", what()));
        }
        let [start, end] = [offset, end].map(|place| self.start + place as usize);
        Ok(Self { all: Rc::clone(&self.all), start, end })
    }
}

pub struct Data<'a> {
    pub root: &'a Root,
    folder: Option<&'a Path>,
    buffers: Vec<Option<Bytes>>,
    files: HashMap<PathBuf, Bytes>,
    side_bytes: usize,
    numbers: usize,
}

impl<'a> Data<'a> {
    /// `chunk` is the binary part of a GLB file.
    pub fn new(root: &'a Root, chunk: Option<&[u8]>, folder: Option<&'a Path>) -> Self {
        let mut buffers = vec![None; root.buffers.len()];
        if root.buffers.first().is_some_and(|buffer| buffer.uri.is_none()) {
            buffers[0] = chunk.map(|chunk| Bytes::new(chunk.into()));
        }
        Self { root, folder, buffers, files: HashMap::new(), side_bytes: 0, numbers: 0 }
    }

    /// The files that have been read.
    pub fn sources(&self) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(self.files.keys().cloned());
        paths.sort_unstable();
        paths
    }

    /// Counts so many more numbers against the limit.
    pub fn spend(&mut self, numbers: usize) -> Outcome<()> {
        self.numbers = self.numbers.saturating_add(numbers);
        if self.numbers > MAX_NUMBERS {
            let needed = self.numbers;
            return Err(format!(
                "its nodes, skins, morph targets and clips take at least {needed} numbers, \
                 and the limit is {MAX_NUMBERS}"
            ));
        }
        Ok(())
    }

    /// What `uri` holds, or the file that it names. `kind` is for messages.
    pub fn fetch(&mut self, uri: &str, kind: &str) -> Outcome<Bytes> {
        if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            let lenient = GeneralPurposeConfig::new()
                .with_decode_padding_mode(DecodePaddingMode::Indifferent);
            let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient);
            let bytes = uri.split_once(";base64,").and_then(|(_, text)| engine.decode(text).ok());
            let bytes = bytes.ok_or_else(|| format!("a {kind} inside it is not valid base64"))?;
            return Ok(Bytes::new(bytes.into()));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        if side_file::is_remote(&name) {
            return Err(format!(
                "the {kind} {name:?} is an address, and a build reads only local files: \
                 save it beside the model and name it there"
            ));
        }
        // Some exporters do not escape a percent sign.
        let find = |name| side_file::find(self.folder?, name);
        let path = find(&name).or_else(|| find(uri));
        let path = path.ok_or_else(|| format!("the {kind} {name:?} is missing"))?;
        if !self.files.contains_key(&path) {
            let bytes = crate::read_file(&path).map_err(|cause| format!("{name:?}: {cause}"))?;
            self.side_bytes += bytes.len();
            if self.side_bytes > MAX_SIDE_BYTES {
                let (own, most) = (self.side_bytes >> 20, MAX_SIDE_BYTES >> 20);
                return Err(format!("its files take at least {own} MiB, and the limit is {most}"));
            }
            self.files.insert(path.clone(), Bytes::new(bytes.into()));
        }
        Ok(self.files[&path].clone())
    }

    pub fn view(&mut self, index: Index<buffer::View>) -> Outcome<Bytes> {
        let view = get(self.root, index, "buffer view")?;
        let (buffer, number) = (get(self.root, view.buffer, "buffer")?, view.buffer.value());
        let bytes = match (&self.buffers[number], &buffer.uri) {
            (Some(bytes), _) => bytes.clone(),
            (None, Some(uri)) => self.fetch(uri, "buffer")?,
            (None, None) => return Err(format!("buffer {number} has no bytes and names no file")),
        };
        let what = || match buffer.uri.as_ref().filter(|uri| uri.len() < 256) {
            Some(uri) => format!("a view of the buffer {uri:?}"),
            None => format!("a view of buffer {number}"),
        };
        let offset = view.byte_offset.unwrap_or_default().0;
        self.buffers[number].insert(bytes).part(offset, view.byte_length.0, what)
    }

    pub fn accessor(&mut self, index: Index<gltf_json::Accessor>) -> Outcome<Accessor> {
        let json = get(self.root, index, "accessor")?;
        let component = valid(json.component_type, "component type")?.0;
        let width = valid(json.type_, "accessor type")?.multiplicity();
        let count = usize::try_from(json.count.0).unwrap_or(usize::MAX);
        let mut array = |view: Index<buffer::View>,
                         offset: u64,
                         count: u64,
                         component: ComponentType,
                         width: usize| {
            let size = component.size() * width;
            let stride = get(self.root, view, "buffer view")?.byte_stride;
            let stride = stride.map_or(size, |stride| stride.0.max(size));
            let length = count.checked_sub(1).map_or(0, |others| {
                others.saturating_mul(stride as u64).saturating_add(size as u64)
            });
            let bytes = self.view(view)?.part(offset, length, || format!("accessor {index}"))?;
            Outcome::Ok(Array { bytes, stride, component, count: count as usize })
        };
        let offset = json.byte_offset.unwrap_or_default().0;
        let dense = json.buffer_view.map(|it| array(it, offset, json.count.0, component, width));
        let sparse = json.sparse.as_ref().map(|sparse| {
            let (places, values, count) = (&sparse.indices, &sparse.values, sparse.count.0);
            let kind = valid(places.component_type, "component type")?.0;
            Outcome::Ok([
                array(places.buffer_view, places.byte_offset.0, count, kind, 1)?,
                array(values.buffer_view, values.byte_offset.0, count, component, width)?,
            ])
        });
        let (dense, sparse) = (dense.transpose()?, sparse.transpose()?);
        Ok(Accessor { count, width, is_normalized: json.normalized, dense, sparse })
    }
}

struct Array {
    bytes: Bytes,
    stride: usize,
    component: ComponentType,
    count: usize,
}

impl Array {
    fn number(&self, element: usize, part: usize, is_normalized: bool) -> f64 {
        let at = &self.bytes.as_slice()[element * self.stride + part * self.component.size()..];
        let (whole, full) = match self.component {
            ComponentType::I8 => (at[0].cast_signed().into(), 127.0),
            ComponentType::U8 => (at[0].into(), 255.0),
            ComponentType::I16 => (i16::from_le_bytes([at[0], at[1]]).into(), 32767.0),
            ComponentType::U16 => (u16::from_le_bytes([at[0], at[1]]).into(), 65535.0),
            ComponentType::U32 => return u32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
            ComponentType::F32 => return f32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
        };
        if is_normalized { f64::max(whole / full, -1.0) } else { whole }
    }
}

/// `count` elements of `width` numbers.
pub struct Accessor {
    pub count: usize,
    pub width: usize,
    is_normalized: bool,
    /// Without it, all are zero.
    dense: Option<Array>,
    /// The places, in order, of elements that are replaced, and their values.
    sparse: Option<[Array; 2]>,
}

impl Accessor {
    /// For a colour or a rotation, where whole numbers can only mean fractions.
    pub fn normalized(self) -> Self {
        Self { is_normalized: true, ..self }
    }

    /// Whether bytes of the file vouch for its count.
    pub fn is_dense(&self) -> bool {
        self.dense.is_some()
    }

    /// The first `N` numbers of an element. Those that it lacks are zero.
    pub fn get<const N: usize>(&self, element: usize) -> Outcome<[f64; N]> {
        if element >= self.count {
            return Err(format!("it refers to element {element} of an accessor of {}", self.count));
        }
        let found = self.replacement(element).or(self.dense.as_ref().map(|it| (it, element)));
        Ok(std::array::from_fn(|part| match found {
            Some((array, place)) if part < self.width => {
                array.number(place, part, self.is_normalized)
            }
            _ => 0.0,
        }))
    }

    fn replacement(&self, element: usize) -> Option<(&Array, usize)> {
        let [places, values] = self.sparse.as_ref()?;
        let (mut low, mut high) = (0, places.count);
        while low < high {
            let middle = low.midpoint(high);
            match (places.number(middle, 0, false) as usize).cmp(&element) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some((values, middle)),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
