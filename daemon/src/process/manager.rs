//! Life under systemd or launchd: saying when we are ready, and taking the place of a daemon that
//! was started some other way.

use std::{
    env,
    ffi::OsString,
    fs::File,
    io::{self, Read, Write},
    os::unix::net::{UnixDatagram, UnixStream},
    thread,
    time::{Duration, Instant},
};

use rabbithole_home::Home;

/// Set by the files that `rabbitholectl service install` writes.
const IS_USER_SERVICE: &str = "RABBITHOLE_SERVICE";
const NOTIFY_SOCKET: &str = "NOTIFY_SOCKET";
const TAKE_OVER_WITHIN: Duration = Duration::from_secs(30);
const RETRY_EVERY: Duration = Duration::from_millis(20);

pub struct Manager {
    is_user_service: bool,
    notify_socket: Option<OsString>,
}

impl Manager {
    /// Takes the manager's variables out of the environment, so that no child speaks for us, and adds
    /// the person's own, which a service does not get from their shell.
    ///
    /// # Safety
    /// No other thread may have been started.
    pub unsafe fn adopt(home: &Home, detached: bool) -> Self {
        // What a detached daemon finds here was meant for whoever started it.
        let take = |name| {
            let value = env::var_os(name).filter(|_| !detached);
            unsafe { env::remove_var(name) };
            value
        };
        let manager =
            Self { is_user_service: take(IS_USER_SERVICE).is_some(), notify_socket: take(NOTIFY_SOCKET) };
        for (name, value) in home.variables().set {
            unsafe { env::set_var(name, value) };
        }
        manager
    }

    /// False when another daemon keeps the lock. A service that gave way would be restarted over and
    /// over, so it has the other one leave.
    pub fn take_lock(&self, home: &Home, lock: &File) -> bool {
        let deadline = Instant::now() + TAKE_OVER_WITHIN;
        while lock.try_lock().is_err() {
            if !self.is_user_service || Instant::now() > deadline {
                return false;
            }
            // This fails while the other is on its way up or down.
            ask_to_leave(home).ok();
            thread::sleep(RETRY_EVERY);
        }
        true
    }

    pub fn say_ready(&self) {
        let Some(address) = &self.notify_socket else { return };
        if let Err(error) = notify(address, b"READY=1\n") {
            tracing::warn!("systemd could not be told that the daemon is ready: {error}");
        }
    }
}

/// As for a restart, so that its blocked calls carry on with us.
fn ask_to_leave(home: &Home) -> io::Result<()> {
    let mut daemon = UnixStream::connect(home.socket()?)?;
    daemon.set_read_timeout(Some(Duration::from_secs(1)))?;
    let body = r#"{"restart":true}"#;
    let head = "POST /api/v1/stop HTTP/1.1\r\nHost: localhost\r\nConnection: close";
    write!(daemon, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len())?;
    daemon.read_to_end(&mut Vec::new()).map(drop)
}

/// Libraries for this read the address from the environment, where it no longer is.
fn notify(address: &OsString, message: &[u8]) -> io::Result<usize> {
    let socket = UnixDatagram::unbound()?;
    #[cfg(target_os = "linux")]
    if let Some(name) = address.as_encoded_bytes().strip_prefix(b"@") {
        use std::os::{linux::net::SocketAddrExt, unix::net::SocketAddr};
        return socket.send_to_addr(message, &SocketAddr::from_abstract_name(name)?);
    }
    socket.send_to(message, address)
}
