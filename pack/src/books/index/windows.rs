//! The windows of neighboring chunks over which a chunk is scored.

use crate::books::records::ChunkStats;

pub struct Window {
    /// In chunks on each side.
    pub radius: usize,
    pub weight: f32,
    pub bm25_b: f32,
}

pub const WINDOW_COUNT: usize = 3;
pub const MAX_RADIUS: usize = 6;
/// The weights sum to 1, so a term adds its own weight to a chunk of average length that has it once.
pub const WINDOWS: [Window; WINDOW_COUNT] = [
    Window {
        radius: 0,
        weight: 0.3,
        bm25_b: 0.3,
    },
    Window {
        radius: 2,
        weight: 0.35,
        bm25_b: 0.75,
    },
    Window {
        radius: MAX_RADIUS,
        weight: 0.35,
        bm25_b: 0.75,
    },
];

impl Window {
    /// A neighbor's share falls linearly with its `distance` in chunks.
    pub const fn compute_share(&self, distance: usize) -> f32 {
        (1.0 - distance as f32 / (self.radius + 1) as f32).max(0.0)
    }

    /// Returns the mean words per chunk around `section[index]`. Chunks outside the section count as empty.
    fn compute_mean_words(&self, section: &[ChunkStats], index: usize) -> u8 {
        let start = index.saturating_sub(self.radius);
        let end = section.len().min(index + self.radius + 1);
        let mut sum = 0.0;
        for (neighbor, neighbor_index) in section[start..end].iter().zip(start..) {
            sum +=
                f32::from(neighbor.word_count) * self.compute_share(index.abs_diff(neighbor_index));
        }
        // The shares of a whole window sum to this.
        (sum / (self.radius + 1) as f32).round() as u8
    }
}

/// Fills in each chunk's `window_words`, and returns the content of [`CHUNK_STATS`](crate::books::records::CHUNK_STATS).
pub fn encode_chunk_stats(chunks: &[ChunkStats]) -> Vec<u8> {
    let [_, narrow, wide] = &WINDOWS;
    let mut bytes = Vec::new();
    for section in chunks.chunk_by(|_, next| !next.starts_section) {
        for (index, &stats) in section.iter().enumerate() {
            let window_words =
                [narrow, wide].map(|window| window.compute_mean_words(section, index));
            bytes.extend(
                ChunkStats {
                    window_words,
                    ..stats
                }
                .encode(),
            );
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn window_does_not_extend_outside_its_section() {
        let chunks =
            [(42, true), (63, false), (210, true)].map(|(word_count, starts_section)| ChunkStats {
                word_count,
                starts_section,
                ..ChunkStats::default()
            });
        let bytes = encode_chunk_stats(&chunks);
        let (encoded, _) = bytes.as_chunks();
        assert_eq!(ChunkStats::decode(encoded[0]).window_words, [28, 14]);
        assert_eq!(ChunkStats::decode(encoded[2]).window_words, [70, 30]);
    }
}
