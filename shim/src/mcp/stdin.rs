//! Stdin, on its way to rmcp. Left alone, rmcp never answers a line that it cannot parse, and after the
//! host has gone lets a blocked call run on for five seconds, in which it could take an ask that nobody
//! will read.

use rabbithole_wire::json::mend_half_characters;
use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncWriteExt, BufReader};
use tokio_util::sync::CancellationToken;

const PIPE_BYTES: usize = 64 << 10;

/// Cancels `closed` as soon as stdin ends.
pub fn mended(closed: CancellationToken) -> impl AsyncRead + Send + Unpin + 'static {
    let (reader, mut writer) = io::duplex(PIPE_BYTES);
    tokio::spawn(async move {
        let _at_the_end = closed.drop_guard();
        let mut lines = BufReader::new(io::stdin()).split(b'\n');
        while let Ok(Some(mut line)) = lines.next_segment().await {
            mend_half_characters(&mut line);
            line.push(b'\n');
            if writer.write_all(&line).await.is_err() {
                break;
            }
        }
    });
    reader
}
