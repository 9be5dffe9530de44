//! Noticing at once that the host has gone. Left alone, rmcp lets a blocked call run on for five
//! seconds, in which it could take an ask that nobody will read.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use tokio::io::{AsyncRead, ReadBuf, Stdin};
use tokio_util::sync::CancellationToken;

pub struct WatchedStdin {
    stdin: Stdin,
    closed: CancellationToken,
}

impl WatchedStdin {
    pub fn new(closed: CancellationToken) -> Self {
        Self { stdin: tokio::io::stdin(), closed }
    }
}

impl AsyncRead for WatchedStdin {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        let result = ready!(Pin::new(&mut self.stdin).poll_read(context, buffer));
        if room > 0 && buffer.remaining() == room {
            self.closed.cancel();
        }
        Poll::Ready(result)
    }
}
