//! Writes glTF files, for the bundled robot and for tests.

use serde_json::{Value, json};

/// A glTF file with one buffer.
#[derive(Clone, Debug)]
pub struct Gltf {
    /// All but the list of buffers.
    pub json: Value,
    /// The buffer.
    pub bytes: Vec<u8>,
}

impl Default for Gltf {
    fn default() -> Self {
        let json = json!({"asset": {"version": "2.0", "generator": "tinpan-meshes"}});
        Self { json, bytes: Vec::new() }
    }
}

impl Gltf {
    /// Adds `item` to a `list` such as `"nodes"`, and gives its index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array_mut().map(std::mem::take).unwrap_or_default();
        let index = items.len();
        items.push(item);
        self.json[list] = items.into();
        index
    }

    /// Adds `bytes` to the buffer, and gives the index of a view of them.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Adds an accessor of floats, and gives its index.
    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes = Vec::from_iter(elements.as_flattened().iter().flat_map(|it| it.to_le_bytes()));
        let index = self.accessor(&bytes, 5126, N, elements.len());
        for (name, extreme) in [("min", f32::min as fn(_, _) -> _), ("max", f32::max)] {
            let extreme = |part: usize| elements.iter().map(|it| it[part]).reduce(extreme);
            // How serde_json writes an `f32` depends on the features that other crates turn on.
            self.json["accessors"][index][name] =
                (0..N).filter_map(extreme).map(f64::from).collect();
        }
        index
    }

    /// Adds an accessor of unsigned shorts, and gives its index.
    pub fn shorts<const N: usize>(&mut self, elements: &[[u16; N]]) -> usize {
        let bytes = Vec::from_iter(elements.as_flattened().iter().flat_map(|it| it.to_le_bytes()));
        self.accessor(&bytes, 5123, N, elements.len())
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, width: usize, count: usize) -> usize {
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let view = self.view(bytes);
        let own =
            json!({"bufferView": view, "componentType": component, "type": kind, "count": count});
        self.push("accessors", own)
    }

    /// Adds a texture that is inside the file, and gives its index.
    pub fn texture(&mut self, png: &[u8]) -> usize {
        let view = self.view(png);
        let image = self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
        self.push("textures", json!({"source": image}))
    }

    /// Adds keys for the `path` of a `node`, such as `"rotation"`, to the clip of this index.
    pub fn keys<const N: usize>(
        &mut self,
        clip: usize,
        (node, path): (usize, &str),
        times: &[f32],
        values: &[[f32; N]],
    ) {
        let (input, output) = (self.floats(times.as_chunks::<1>().0), self.floats(values));
        let clip = &mut self.json["animations"][clip];
        let mut own = Self { json: clip.take(), bytes: Vec::new() };
        let sampler = own.push("samplers", json!({"input": input, "output": output}));
        own.push("channels", json!({"sampler": sampler, "target": {"node": node, "path": path}}));
        *clip = own.json;
    }

    /// The file as JSON, if its buffer is at `uri` or else in a GLB's chunk.
    pub fn text(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.bytes.len()}]);
        if let Some(uri) = uri {
            json["buffers"][0]["uri"] = uri.into();
        }
        json.to_string()
    }

    /// The file as a GLB.
    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.text(None).into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let sizes = [2, 28 + text.len() + self.bytes.len(), text.len(), self.bytes.len()];
        let [version, all, first, second] = sizes.map(|size| (size as u32).to_le_bytes());
        [b"glTF", &version, &all, &first, b"JSON", &text[..], &second, b"BIN\0", &self.bytes]
            .concat()
    }
}

/// A PNG whose rows have `width` of these `pixels` each.
pub fn png(width: usize, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgba);
    let write = |mut writer: png::Writer<_>| writer.write_image_data(pixels.as_flattened());
    encoder.write_header().and_then(write).expect("the pixels are whole rows");
    file
}
