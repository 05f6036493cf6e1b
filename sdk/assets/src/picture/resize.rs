//! Resamples a picture.

use super::Picture;

/// For each of `to` pixels, those of `from` that it overlaps, each with the length of the overlap.
/// The lengths of one pixel sum to `from`.
fn overlaps(from: u32, to: u32) -> Vec<Vec<(usize, u64)>> {
    let (from, to) = (u64::from(from), u64::from(to));
    let of_pixel = |pixel: u64| {
        let (start, end) = (pixel * from, (pixel + 1) * from);
        let overlap = |own: u64| (own as usize, end.min((own + 1) * to) - start.max(own * to));
        (start / to..end.div_ceil(to)).map(overlap).collect()
    };
    (0..to).map(of_pixel).collect()
}

impl Picture {
    /// It at another size. Each pixel is the mean of the area that it covers, in which a colour
    /// counts by its alpha.
    #[must_use]
    pub fn resized(&self, width: u32, height: u32) -> Self {
        if (width, height) == (self.width, self.height) {
            return self.clone();
        }
        let (columns, rows) = (overlaps(self.width, width), overlaps(self.height, height));
        let area = (u64::from(self.width) * u64::from(self.height)).max(1);
        let mut pixels = Vec::with_capacity(columns.len() * rows.len());
        for (rows, columns) in rows.iter().flat_map(|it| columns.iter().map(move |x| (it, x))) {
            let (mut sums, mut opacity) = ([0; 3], 0);
            for &(y, high) in rows {
                for &(x, wide) in columns {
                    let [color @ .., alpha] = self.pixels[y * self.width as usize + x];
                    let weight = wide * high * u64::from(alpha);
                    (0..3).for_each(|part| sums[part] += weight * u64::from(color[part]));
                    opacity += weight;
                }
            }
            let [red, green, blue] = sums.map(|sum| ((sum + opacity / 2) / opacity.max(1)) as u8);
            pixels.push([red, green, blue, ((opacity + area / 2) / area) as u8]);
        }
        Self { width, height, pixels }
    }

    /// It at another size with its proportions kept: what is too long is cut off at both ends.
    #[must_use]
    pub fn covering(&self, width: u32, height: u32) -> Self {
        let wide = (self.height * width).div_ceil(height.max(1)).min(self.width);
        let high = (self.width * height).div_ceil(width.max(1)).min(self.height);
        let middle = self.cropped((self.width - wide) / 2, (self.height - high) / 2, wide, high);
        middle.resized(width, height)
    }
}
