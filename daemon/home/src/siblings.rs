//! Finding our other programs, which are installed in one folder.

use std::{
    env, io,
    path::{Path, PathBuf},
};

/// Where the program `name` is, or else where it should be.
pub fn path_of(name: &str) -> io::Result<PathBuf> {
    Ok(beside(&env::current_exe()?, name))
}

/// On macOS `own` is the link that we were run by. A link beside it comes first, since it outlives the
/// versioned folder that it points into.
fn beside(own: &Path, name: &str) -> PathBuf {
    match (own.with_file_name(name), own.canonicalize()) {
        (near, Ok(real)) if !near.is_file() => real.with_file_name(name),
        (near, _) => near,
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    #[test]
    fn a_program_that_is_linked_alone_finds_the_others() {
        let folder = tempfile::tempdir().unwrap();
        let [links, real] = ["bin", "1.0"].map(|name| folder.path().canonicalize().unwrap().join(name));
        for made in [&links, &real] {
            fs::create_dir(made).unwrap();
        }
        for name in ["rh", "rabbitholed"] {
            fs::write(real.join(name), "").unwrap();
        }
        let link = |name: &str| symlink(real.join(name), links.join(name)).unwrap();
        link("rh");
        assert_eq!(beside(&links.join("rh"), "rabbitholed"), real.join("rabbitholed"));
        link("rabbitholed");
        assert_eq!(beside(&links.join("rh"), "rabbitholed"), links.join("rabbitholed"));
    }
}
