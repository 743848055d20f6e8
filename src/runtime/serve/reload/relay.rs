//! `--reload` on stdio: copies each request to the worker, and its response back unparsed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use dropbag_server::mcp::McpHandler;
use rmcp::model::{
    ClientNotification, ClientRequest, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
    SubscriptionFilter,
};
use rmcp::{ErrorData, ServerHandler};
use serde_json::{Value, json};

use super::supervisor::Supervisor;
use crate::output::print_line;
use crate::runtime::serve::connection::Connection;

const MAX_SUBSCRIPTIONS: usize = 100;
const TOOLS_CHANGED: &str = "notifications/tools/list_changed";
const PROMPTS_CHANGED: &str = "notifications/prompts/list_changed";
const RESOURCES_CHANGED: &str = "notifications/resources/list_changed";

pub fn relay_stdio(handler: McpHandler) -> Result<()> {
    let subscribers = Arc::new(Mutex::new(Subscribers::default()));
    let watcher_subscribers = subscribers.clone();
    let supervisor = Supervisor::start(handler.clone(), move || {
        lock_subscribers(&watcher_subscribers).notify_all()
    })?;

    let mut connection = Connection::default();
    while let Some(message) = connection.read_message()? {
        let raw_message = connection.get_raw_message();
        match message {
            JsonRpcMessage::Request(request) => {
                let response = match request.request {
                    ClientRequest::InitializeRequest(_) => {
                        supervisor.send_initialize_request(raw_message)
                    }
                    // A subscription outlives the worker, so it is kept here.
                    ClientRequest::SubscriptionsListenRequest(listen) => {
                        let filter = listen
                            .params
                            .notifications
                            .supported_by(&handler.get_info().capabilities);
                        match lock_subscribers(&subscribers)
                            .add_subscription(request.id.clone(), filter)
                        {
                            Ok(()) => continue,
                            Err(error) => Err(error),
                        }
                    }
                    _ => supervisor.send_request(raw_message),
                };
                match response {
                    Ok(line) => connection.write_raw_response(&line)?,
                    Err(error) => connection
                        .write_response(&ServerJsonRpcMessage::error(error, Some(request.id)))?,
                }
            }
            JsonRpcMessage::Notification(notification) => {
                lock_subscribers(&subscribers).handle_notification(&notification.notification);
                supervisor.send_notification(raw_message);
            }
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => {}
        }
    }
    Ok(())
}

fn lock_subscribers(subscribers: &Mutex<Subscribers>) -> MutexGuard<'_, Subscribers> {
    subscribers.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The recipients of `list_changed` notifications.
#[derive(Default)]
struct Subscribers {
    /// Before 2026-07-28, an initialized client receives them without subscribing.
    is_initialized: bool,
    subscriptions: HashMap<RequestId, SubscriptionFilter>,
}

impl Subscribers {
    fn add_subscription(
        &mut self,
        id: RequestId,
        filter: SubscriptionFilter,
    ) -> Result<(), ErrorData> {
        if self.subscriptions.len() >= MAX_SUBSCRIPTIONS {
            return Err(ErrorData::invalid_request(
                format!("The limit is {MAX_SUBSCRIPTIONS} subscriptions."),
                None,
            ));
        }
        let mut params = create_subscription_params(&id);
        params["notifications"] = json!(filter);
        send_notification("notifications/subscriptions/acknowledged", params);
        self.subscriptions.insert(id, filter);
        Ok(())
    }

    fn handle_notification(&mut self, notification: &ClientNotification) {
        match notification {
            ClientNotification::InitializedNotification(_) => self.is_initialized = true,
            ClientNotification::CancelledNotification(cancelled) => {
                if let Some(id) = &cancelled.params.request_id {
                    self.subscriptions.remove(id);
                }
            }
            _ => {}
        }
    }

    fn notify_all(&self) {
        if self.is_initialized {
            for method in [TOOLS_CHANGED, PROMPTS_CHANGED, RESOURCES_CHANGED] {
                send_notification(method, json!({}));
            }
        }
        for (id, filter) in &self.subscriptions {
            for (method, is_requested) in [
                (TOOLS_CHANGED, filter.tools_list_changed),
                (PROMPTS_CHANGED, filter.prompts_list_changed),
                (RESOURCES_CHANGED, filter.resources_list_changed),
            ] {
                if is_requested == Some(true) {
                    send_notification(method, create_subscription_params(id));
                }
            }
        }
    }
}

fn create_subscription_params(id: &RequestId) -> Value {
    json!({"_meta": {"io.modelcontextprotocol/subscriptionId": id}})
}

fn send_notification(method: &str, params: Value) {
    // If the client has disconnected, the relay's next read ends the process.
    print_line(json!({"jsonrpc": "2.0", "method": method, "params": params})).ok();
}
