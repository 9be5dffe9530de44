//! Builds the canvas into `OUT_DIR/page`, gzipped, for the daemon to embed.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Command, exit},
};

use flate2::{Compression, write::GzEncoder};
use walkdir::WalkDir;

const PREBUILT: &str = "RABBITHOLE_PREBUILT_WEB";

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=../migrations");
    println!("cargo::rerun-if-env-changed={PREBUILT}");
    let built = match env::var_os(PREBUILT) {
        Some(folder) => {
            println!("cargo::rerun-if-changed={}", folder.display());
            PathBuf::from(folder)
        }
        None => build_web(&out)?,
    };
    let page = out.join("page");
    remove(&page)?;
    copy_tree(&built, &page, |content| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&content)?;
        encoder.finish()
    })
}

/// Works on a copy, since a build may not write into the source tree.
fn build_web(out: &Path) -> io::Result<PathBuf> {
    let (source, copy, built) = (Path::new("../web"), out.join("web"), out.join("dist"));
    let installed_lock = copy.join("node_modules/.installed-lock");
    fs::create_dir_all(&copy)?;
    for stale in sources(&copy)? {
        remove(&stale)?;
    }
    for entry in sources(source)? {
        println!("cargo::rerun-if-changed={}", entry.display());
        copy_tree(&entry, &copy.join(entry.file_name().unwrap_or_default()), Ok)?;
    }
    let lock = fs::read(source.join("package-lock.json"))?;
    if fs::read(&installed_lock).ok().as_ref() != Some(&lock) {
        npm(&copy, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
        fs::write(installed_lock, lock)?;
    }
    remove(&built)?;
    npm(&copy, &["run", "build", "--", "--outDir", &built.to_string_lossy()]);
    Ok(built)
}

fn sources(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        if name != "node_modules" && !name.to_string_lossy().starts_with("dist") {
            paths.push(entry.path());
        }
    }
    Ok(paths)
}

fn npm(folder: &Path, arguments: &[&str]) {
    let problem = match Command::new("npm").args(arguments).current_dir(folder).output() {
        Ok(output) if output.status.success() => return,
        Ok(output) => format!(
            "`npm {}` failed. The canvas needs Node 20.19 or later to build.\n{}{}",
            arguments.join(" "),
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        ),
        Err(error) => format!(
            "Node is needed to build the canvas (never to run it), but npm could not be started: {error}.\n\
             Install Node 20.19 or later and build again."
        ),
    };
    eprintln!("{problem}");
    exit(1);
}

fn copy_tree(from: &Path, to: &Path, convert: impl Fn(Vec<u8>) -> io::Result<Vec<u8>>) -> io::Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let relative = entry.path().strip_prefix(from).map_err(io::Error::other)?;
        let target = if entry.depth() == 0 { to.to_owned() } else { to.join(relative) };
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else {
            fs::write(target, convert(fs::read(entry.path())?)?)?;
        }
    }
    Ok(())
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
