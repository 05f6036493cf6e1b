//! A few colours that stand for many, since each colour of a face takes a ramp of the palette.

use std::cmp::Reverse;
use std::collections::HashMap;

use tinpan::Color;

/// The most by which two colours differ in any channel.
pub fn distance(a: Color, b: Color) -> u8 {
    let (a, b) = (a.0.to_be_bytes(), b.0.to_be_bytes());
    (0..4).fold(0, |most, channel| most.max(a[channel].abs_diff(b[channel])))
}

/// Colours, the commonest first.
#[derive(Default)]
pub struct Swatches(Vec<Color>);

impl Swatches {
    /// Each of the different `colors`.
    pub fn new(colors: impl Iterator<Item = Color>) -> Self {
        let mut counts: HashMap<Color, usize> = HashMap::new();
        colors.for_each(|color| *counts.entry(color).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable_by_key(|&(color, count)| (Reverse(count), color.0));
        Self(counts.into_iter().map(|(color, _)| color).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Without those that are within `radius` of a commoner one, if that leaves at most `most`.
    pub fn thinned(&self, radius: u8, most: usize) -> Option<Self> {
        let mut kept = Vec::new();
        for &color in &self.0 {
            if kept.iter().all(|&other| distance(color, other) > radius) {
                kept.push(color);
            }
            if kept.len() > most {
                return None;
            }
        }
        Some(Self(kept))
    }

    pub fn nearest(&self, color: Color) -> Color {
        self.0.iter().copied().min_by_key(|&own| distance(own, color)).unwrap_or(color)
    }
}
