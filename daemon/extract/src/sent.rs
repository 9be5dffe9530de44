//! Images that were sent along with a document, which has no folder to look in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SentImage {
    /// As much of its path as the sender knows. A browser tells only the name of a picked file.
    pub name: String,
    pub file: PathBuf,
}

/// Matches the paths in a document to the images sent with it.
pub struct Sent {
    images: Vec<(Vec<String>, PathBuf)>,
    /// The path that each image stands for, by its index. `a/plot.png` and `b/plot.png` are two pictures.
    taken: HashMap<usize, Vec<String>>,
}

impl Sent {
    pub fn new(images: &[SentImage]) -> Self {
        let images = images.iter().map(|image| (parts(&image.name), image.file.clone())).collect();
        Self { images, taken: HashMap::new() }
    }

    /// The one image whose path ends most like `path`.
    pub fn find(&mut self, path: &str) -> Option<&Path> {
        let wanted = parts(path);
        let fits = self.images.iter().enumerate().filter_map(|(index, (given, _))| {
            let shared = given.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
            let agrees = shared > 0 && shared == given.len().min(wanted.len());
            agrees.then_some(((shared, *given == wanted), index))
        });
        let mut fits: Vec<_> = fits.collect();
        fits.sort_unstable();
        let (fit, index) = fits.pop()?;
        let is_tied = fits.last().is_some_and(|(other, _)| *other == fit);
        let is_ours = !is_tied && *self.taken.entry(index).or_insert_with(|| wanted.clone()) == wanted;
        is_ours.then(|| self.images[index].1.as_path())
    }
}

/// From the name backwards. File systems differ on case and on how they write accents.
fn parts(path: &str) -> Vec<String> {
    let named = path.rsplit('/').filter(|part| !matches!(*part, "" | "." | ".."));
    named.map(|part| part.to_lowercase().nfc().collect()).collect()
}
