//! MCP on standard input and output, one request at a time.
//!
//! A response takes microseconds, so concurrency would gain nothing. Blocking reads need no thread or poller, work on
//! pipes, sockets and files alike, and apply backpressure to the client.

use std::io;

use anyhow::Result;
use dropbag_server::mcp::McpHandler;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};

use super::connection::Connection;

pub fn serve(handler: McpHandler) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    #[cfg(target_os = "linux")]
    if let Err(error) = super::seccomp::install_seccomp_filter() {
        crate::output::print_to_stderr(format_args!(
            "warning: serving without a seccomp filter: {error}"
        ));
    }
    runtime.block_on(run_service(handler))
}

async fn run_service(handler: McpHandler) -> Result<()> {
    match handler.serve(StdioTransport::default()).await {
        Ok(service) => {
            service.waiting().await?;
            Ok(())
        }
        // The client disconnected before `initialize`.
        Err(
            ServerInitializeError::ConnectionClosed(_)
            | ServerInitializeError::TransportError { .. },
        ) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

#[derive(Default)]
struct StdioTransport {
    connection: Connection,
    state: TransportState,
}

#[derive(Default, Clone, Copy)]
enum TransportState {
    #[default]
    Idle,
    /// A read would block the only thread, which the request's handler needs.
    RequestPending,
    /// A notification's task is waiting for the thread.
    NotificationPending,
    Closed,
}

impl Transport<RoleServer> for StdioTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let result = self.connection.write_response(&message);
        self.state = match result {
            Ok(()) => TransportState::Idle,
            Err(_) => TransportState::Closed,
        };
        std::future::ready(result)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        match self.state {
            TransportState::Idle => {}
            TransportState::NotificationPending => {
                self.state = TransportState::Idle;
                tokio::task::yield_now().await;
            }
            // rmcp drops this future to send the response, and then calls `receive` again.
            TransportState::RequestPending => return std::future::pending().await,
            TransportState::Closed => return None,
        }
        let message = self.connection.read_message().ok()??;
        self.state = match message {
            JsonRpcMessage::Request(_) => TransportState::RequestPending,
            _ => TransportState::NotificationPending,
        };
        Some(message)
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
