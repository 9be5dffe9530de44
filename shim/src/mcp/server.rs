//! The protocol's side of a call: who is calling, progress, cancellation and the result's envelope.

use std::{sync::Arc, time::Duration};

use rabbithole_wire::Agent;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, CancelTaskParams, ContentBlock,
        GetTaskParams, GetTaskResult, Implementation, ListToolsResult, PaginatedRequestParams,
        ProgressNotificationParam, ServerCapabilities, ServerConfig, UpdateTaskParams,
    },
    service::RequestContext,
};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::{
    arguments::Arguments,
    catalogue,
    hosts::Host,
    tasks::{self, Tasks},
    tools::{Call, Shim},
};

/// Often enough for a host with a 60 s time-out that progress resets.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(15);
/// An error may quote its input, which may be huge.
const ERROR_BYTES: usize = 2000;

pub struct Server {
    pub shim: Arc<Shim>,
    pub tasks: Tasks,
    pub max_block: Option<Duration>,
    pub progress_interval: Option<Duration>,
    pub host_left: CancellationToken,
}

impl Server {
    fn describe_call(&self, context: &RequestContext<RoleServer>) -> Call {
        let (host, name) = Host::of(&context.client_info().map(|client| client.name).unwrap_or_default());
        // Codex may serve several chats through one process, and says which is calling.
        let chat_id = context.meta.get("threadId").and_then(|id| id.as_str()).map(String::from);
        let wait = self.max_block.unwrap_or_else(|| host.wait(context.meta.get_progress_token().is_some()));
        Call {
            agent: Agent { shim_id: self.shim.id.clone(), chat_id, name },
            budget: host.budget,
            deadline: Instant::now() + wait,
            // Some hosts also cancel a call after it succeeds. By then nothing looks at these.
            cancelled: [context.ct.clone(), self.host_left.clone()],
        }
    }

    async fn report_progress(&self, context: &RequestContext<RoleServer>) -> std::convert::Infallible {
        if let Some(token) = context.meta.get_progress_token() {
            for tick in 1_u32.. {
                sleep(self.progress_interval.unwrap_or(PROGRESS_INTERVAL)).await;
                let progress = ProgressNotificationParam::new(token.clone(), tick.into());
                context
                    .peer
                    .notify_progress(progress.with_message("Waiting for a question on the canvas"))
                    .await
                    .ok();
            }
        }
        std::future::pending().await
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_tasks().build())
            .with_server_info(Implementation::new("rabbithole", rabbithole_home::version()))
            .with_instructions(catalogue::INSTRUCTIONS.trim())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(catalogue::tools()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let call = self.describe_call(&context);
        let arguments = Arguments(request.arguments.unwrap_or_default());
        let can_wait = matches!(&*request.name, "open_rabbithole" | "answer_branch");
        if can_wait && context.client_capabilities().is_some_and(|client| client.supports_tasks()) {
            let (shim, cancelled) = (self.shim.clone(), CancellationToken::new());
            let deadline = Instant::now() + self.max_block.unwrap_or(tasks::LONGEST_WAIT);
            let call = Call { deadline, cancelled: [cancelled.clone(), self.host_left.clone()], ..call };
            let work = async move { envelope(shim.run(&request.name, &arguments, &call).await) };
            return Ok(self.tasks.run(work, &context.ct, cancelled).await);
        }
        tokio::select! {
            outcome = self.shim.run(&request.name, &arguments, &call) => Ok(envelope(outcome).into()),
            never = self.report_progress(&context) => match never {},
        }
    }

    async fn get_task(
        &self,
        request: GetTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetTaskResult, ErrorData> {
        self.tasks.0.get_task(&request.task_id).map(GetTaskResult::new)
    }

    async fn update_task(
        &self,
        request: UpdateTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.tasks.0.update_task(&request.task_id, request.input_responses)
    }

    async fn cancel_task(
        &self,
        request: CancelTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.tasks.0.cancel_task(&request.task_id)
    }
}

fn envelope(outcome: anyhow::Result<serde_json::Value>) -> CallToolResult {
    match outcome {
        Ok(json) => CallToolResult::success(vec![ContentBlock::text(json.to_string())]),
        Err(error) => {
            let mut text = format!("Error: {error:#}");
            text.truncate(text.floor_char_boundary(ERROR_BYTES));
            CallToolResult::error(vec![ContentBlock::text(text)])
        }
    }
}
