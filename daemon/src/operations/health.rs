//! What the daemon can tell of its own health.

use std::env;

use rabbithole_home::Home;
use rabbithole_library::Library;
use rabbithole_wire::checks::Check;

use crate::{
    access::Addresses,
    changes::Database,
    responders,
    settings::{LiveSettings, Settings},
};

/// Below this, a large PDF or a backup may not fit.
const LITTLE_ROOM_BYTES: u64 = 256 << 20;
/// Each with what needs it, and its packages on Debian and in Homebrew.
const OPTIONAL_PROGRAMS: [[&str; 4]; 3] = [
    ["tesseract", "text in pictures and scanned PDFs", "tesseract-ocr", "tesseract"],
    ["ffmpeg", "audio and video", "ffmpeg", "ffmpeg"],
    ["ffprobe", "audio and video", "ffmpeg", "ffmpeg"],
];

pub async fn run(
    db: &Database,
    home: &Home,
    settings: &LiveSettings,
    library: &Library,
    addresses: &Addresses,
) -> Vec<Check> {
    let (database, library, responders) =
        tokio::join!(database(db, home), library.check(), responders::health::check(settings));
    let mut checks = vec![settings_file(home), database];
    checks.extend(room(home));
    checks.push(port(settings, addresses));
    checks.extend(listener(settings, addresses));
    checks.extend(OPTIONAL_PROGRAMS.map(optional_program));
    checks.extend(library.into_iter().chain(responders).map(|(name, found)| Check::of(&name, found)));
    checks
}

fn settings_file(home: &Home) -> Check {
    let path = home.settings();
    match Settings::text(home).and_then(|text| Settings::parse(&text)) {
        Ok(_) if !path.exists() => Check::ok("settings", "the defaults"),
        Ok(_) => Check::ok("settings", path.display().to_string()),
        Err(cause) => Check::failed(
            "settings",
            format!("{}: {cause}", path.display()),
            "Correct the file. Until then the last good settings stay.",
        ),
    }
}

async fn database(db: &Database, home: &Home) -> Check {
    let path = home.database();
    match db.store.find_damage().await {
        Ok(None) => Check::ok("database", format!("{} is sound", path.display())),
        Ok(Some(damage)) => Check::failed(
            "database",
            format!("{} is damaged ({damage})", path.display()),
            "Run `rabbitholectl stop`, move it and its -wal file aside, and put the one from a backup in its place.",
        ),
        Err(error) => Check::of("database", Err(error.to_string())),
    }
}

fn room(home: &Home) -> Option<Check> {
    let disk = rustix::fs::statvfs(home.dir()).ok()?;
    let free = disk.f_bavail * disk.f_frsize;
    let detail = format!("{} MiB free", free >> 20);
    Some(match free {
        0 => Check::failed("disk", detail, "Free some space. Nothing can be saved."),
        1..LITTLE_ROOM_BYTES => Check::warning("disk", detail, "Free some space."),
        _ => Check::ok("disk", detail),
    })
}

fn port(settings: &LiveSettings, addresses: &Addresses) -> Check {
    let origin = &addresses.origin;
    match settings.get().port.filter(|port| *port != 0 && !origin.ends_with(&format!(":{port}"))) {
        None => Check::ok("port", origin),
        Some(wanted) => Check::warning(
            "port",
            format!("config.toml asks for {wanted}, but the canvas is at {origin}"),
            "Run `rabbitholectl restart`. If another program holds that port, end it or choose another first.",
        ),
    }
}

fn listener(settings: &LiveSettings, addresses: &Addresses) -> Option<Check> {
    let fix =
        "`rabbitholectl logs` says why. Free the port or set a token, then run `rabbitholectl restart`.";
    Some(match addresses.library {
        Some(address) => Check::ok("listener", format!("the library is served at http://{address}")),
        None => {
            let wanted = settings.get().for_library().listener.address?;
            Check::failed("listener", format!("the library is not served at {wanted}"), fix)
        }
    })
}

/// On the daemon's PATH, which need not be the shell's.
fn optional_program([name, purpose, debian, homebrew]: [&str; 4]) -> Check {
    let search_path = env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
    match which::which_in(name, Some(search_path), "/") {
        Ok(path) => Check::ok(name, path.display().to_string()),
        Err(_) => Check::warning(
            name,
            format!("not on the daemon's PATH; only {purpose} need it"),
            format!(
                "`apt install {debian}` or `brew install {homebrew}`. If your shell has it, run `rabbitholectl \
                 restart` there, or for a service `rabbitholectl service install`."
            ),
        ),
    }
}
