//! `--reload` over HTTP: a `ServerHandler` that forwards each request to the worker.

use anyhow::Result;
use dropbag_server::mcp::McpHandler;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CompleteRequestParams, CompleteResult,
    DiscoverResult, GetPromptRequestParams, GetPromptResponse, GetPromptResult, InitializeResult,
    ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
    RequestMetaObject, SubscriptionFilter,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::watch;

use super::supervisor::Supervisor;

#[derive(Clone)]
pub struct Proxy {
    /// Provides the server's name and capabilities.
    handler: McpHandler,
    supervisor: Supervisor,
    catalog_changes: watch::Sender<()>,
}

#[derive(Deserialize)]
struct WorkerResponse<R> {
    result: Option<R>,
    error: Option<ErrorData>,
}

impl Proxy {
    pub fn start(handler: McpHandler) -> Result<Self> {
        let catalog_changes = watch::Sender::new(());
        let sender = catalog_changes.clone();
        let supervisor = Supervisor::start(handler.clone(), move || sender.send_replace(()))?;
        Ok(Self {
            handler,
            supervisor,
            catalog_changes,
        })
    }

    /// All clients share the worker, so each request carries its client's version and capabilities.
    fn forward_request<R: DeserializeOwned>(
        &self,
        method: &str,
        params: impl Serialize,
        request: &RequestContext<RoleServer>,
    ) -> Result<R, ErrorData> {
        let mut meta = RequestMetaObject::new();
        meta.set_protocol_version(request.protocol_version().unwrap_or_default());
        meta.set_client_capabilities(request.client_capabilities().unwrap_or_default());
        let mut message = json!({"jsonrpc": "2.0", "id": 0, "method": method, "params": params});
        message["params"]["_meta"] = json!(meta);

        let line = self
            .supervisor
            .send_request(message.to_string().as_bytes())?;
        match serde_json::from_slice(&line) {
            Ok(WorkerResponse {
                result: Some(result),
                ..
            }) => Ok(result),
            Ok(WorkerResponse {
                error: Some(error), ..
            }) => Err(error),
            _ => Err(ErrorData::internal_error(
                "The worker process sent an invalid response.",
                None,
            )),
        }
    }
}

impl ServerHandler for Proxy {
    fn get_info(&self) -> InitializeResult {
        self.handler.get_info()
    }

    async fn discover(
        &self,
        request: RequestContext<RoleServer>,
    ) -> Result<DiscoverResult, ErrorData> {
        self.handler.discover(request).await
    }

    async fn list_tools(
        &self,
        params: Option<PaginatedRequestParams>,
        request: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        self.forward_request("tools/list", params, &request)
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        request: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let result: CallToolResult = self.forward_request("tools/call", params, &request)?;
        Ok(result.into())
    }

    async fn list_prompts(
        &self,
        params: Option<PaginatedRequestParams>,
        request: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        self.forward_request("prompts/list", params, &request)
    }

    async fn get_prompt(
        &self,
        params: GetPromptRequestParams,
        request: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let result: GetPromptResult = self.forward_request("prompts/get", params, &request)?;
        Ok(result.into())
    }

    async fn list_resources(
        &self,
        params: Option<PaginatedRequestParams>,
        request: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        self.forward_request("resources/list", params, &request)
    }

    async fn list_resource_templates(
        &self,
        params: Option<PaginatedRequestParams>,
        request: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        self.forward_request("resources/templates/list", params, &request)
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        request: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let result: ReadResourceResult =
            self.forward_request("resources/read", params, &request)?;
        Ok(result.into())
    }

    async fn complete(
        &self,
        params: CompleteRequestParams,
        request: RequestContext<RoleServer>,
    ) -> Result<CompleteResult, ErrorData> {
        self.forward_request("completion/complete", params, &request)
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(requested.supported_by(&self.get_info().capabilities))
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.catalog_changes.subscribe();
        let cancellation = &subscription.request_context().ct;
        while let Some(Ok(())) = cancellation.run_until_cancelled(changes.changed()).await {
            // The sink rejects each kind of notification that the client did not request.
            let sink = subscription.sink();
            sink.notify_tool_list_changed().await.ok();
            sink.notify_prompt_list_changed().await.ok();
            sink.notify_resource_list_changed().await.ok();
        }
        Ok(())
    }
}
