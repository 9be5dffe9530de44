//! Arithmetic on embeddings.

/// The cosine, for vectors of length 1.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Scaled to length 1, unless it is all zeros.
pub fn normalized(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|value| *value /= length);
    vector
}

pub fn add_scaled(sum: &mut [f32], vector: &[f32], weight: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value * weight);
}

/// Only the direction matters, so each vector is stretched to use the whole range of a byte.
pub fn encode(vector: &[f32]) -> Vec<u8> {
    let scale = 127.0 / vector.iter().fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    vector.iter().map(|value| ((value * scale).round() as i8).cast_unsigned()).collect()
}

pub fn decode(bytes: &[u8]) -> Vec<f32> {
    normalized(bytes.iter().map(|byte| f32::from(byte.cast_signed())).collect())
}
