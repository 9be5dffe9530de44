//! Vectors cut down to one bit a dimension, so that a million fit in memory and scan in milliseconds.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::store::{ChunkId, Space};

pub struct Signs {
    space: Space,
    ids: Vec<ChunkId>,
    /// `width()` bytes for each id.
    bits: Vec<u8>,
}

pub fn of(vector: &[f32]) -> Vec<u8> {
    let pack = |values: &[f32]| values.iter().rev().fold(0, |byte, value| byte << 1 | u8::from(*value > 0.0));
    vector.chunks(8).map(pack).collect()
}

impl Signs {
    pub fn new(space: Space) -> Self {
        Self { space, ids: Vec::new(), bits: Vec::new() }
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    fn width(&self) -> usize {
        self.space.dimensions.div_ceil(8)
    }

    pub fn extend(&mut self, ids: &[ChunkId], bits: &[u8]) {
        self.ids.extend(ids);
        self.bits.extend(bits);
    }

    pub fn remove(&mut self, mut gone: Vec<ChunkId>) {
        gone.sort_unstable();
        let width = self.width();
        for at in (0..self.ids.len()).rev() {
            if gone.binary_search(&self.ids[at]).is_ok() {
                self.ids.swap_remove(at);
                let last = self.ids.len() * width;
                self.bits.copy_within(last.., at * width);
                self.bits.truncate(last);
            }
        }
    }

    /// In no order. The query keeps its precision, which finds more than comparing bits with bits.
    pub fn nearest(&self, query: &[f32], limit: usize) -> Vec<ChunkId> {
        let tables: Vec<_> = query.chunks(8).map(score_of_each_byte).collect();
        let mut best = BinaryHeap::with_capacity(limit + 1);
        let mut worst_kept = i32::MIN;
        for (bits, id) in self.bits.chunks_exact(self.width()).zip(&self.ids) {
            let score =
                bits.iter().zip(&tables).map(|(byte, table)| i32::from(table[usize::from(*byte)])).sum();
            if score > worst_kept {
                best.push(Reverse((score, *id)));
                if best.len() > limit {
                    worst_kept = best.pop().map_or(worst_kept, |Reverse((score, _))| score);
                }
            }
        }
        best.into_iter().map(|Reverse((_, id))| id).collect()
    }
}

/// In 16 bits, so that all the tables stay in the processor's nearest cache.
fn score_of_each_byte(values: &[f32]) -> [i16; 256] {
    // Eight parts of a unit vector sum to less than 3.
    const SCALE: f32 = i16::MAX as f32 / 3.0;
    std::array::from_fn(|byte| {
        let set = values.iter().enumerate().filter(|(bit, _)| byte >> bit & 1 == 1);
        (set.map(|(_, value)| value).sum::<f32>() * SCALE) as i16
    })
}
