//! How the library scores passages, for an index that is kept elsewhere.

pub use crate::{
    models::{Embedded, Embedder},
    recall::{Keywords, Match, fuse, similarity},
    signs::{Signs, of as signs_of},
    store::Candidate,
    vector::{decode as decode_vector, encode as encode_vector},
};
