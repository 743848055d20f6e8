//! Accepts connections, and limits their number and duration.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use rmcp::ServerHandler;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::endpoint::{Endpoint, REQUEST_TIMEOUT};

/// Each connection has at most one request in progress, so this also limits CPU and memory use.
const MAX_CONNECTIONS: usize = 200;
/// Prevents a slow reader from holding a connection indefinitely.
const MAX_CONNECTION_DURATION: Duration = Duration::from_secs(120);
const MAX_HEADER_BYTES: usize = 32 << 10;
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(50);
const OVERLOADED_RESPONSE: &[u8] =
    b"HTTP/1.1 503 Too Many Connections\r\nRetry-After: 1\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";

pub async fn accept_connections<H: ServerHandler>(
    listener: TcpListener,
    endpoint: Endpoint<H>,
) -> ! {
    let endpoint = Arc::new(endpoint);
    let semaphore = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        let Ok((mut stream, _)) = listener.accept().await else {
            // The usual cause is a temporary lack of file descriptors.
            sleep(ACCEPT_RETRY_DELAY).await;
            continue;
        };
        let Ok(permit) = semaphore.clone().try_acquire_owned() else {
            stream.write_all(OVERLOADED_RESPONSE).await.ok();
            continue;
        };
        let endpoint = endpoint.clone();
        tokio::spawn(async move {
            serve_connection(stream, &endpoint).await;
            drop(permit);
        });
    }
}

/// Ignores connection errors, which affect only that connection's client.
async fn serve_connection<H: ServerHandler>(stream: TcpStream, endpoint: &Endpoint<H>) {
    stream.set_nodelay(true).ok();
    let service =
        service_fn(|request| async { Ok::<_, Infallible>(endpoint.handle_request(request).await) });
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    if timeout(MAX_CONNECTION_DURATION, connection.as_mut())
        .await
        .is_err()
    {
        connection.as_mut().graceful_shutdown();
        timeout(REQUEST_TIMEOUT, connection).await.ok();
    }
}
