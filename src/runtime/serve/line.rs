//! Converts between JSON-RPC messages and lines of text.

use dropbag_server::json::{SerializedJson, write_json};
use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, JsonRpcMessage, JsonRpcRequest, JsonRpcResponse,
    MetaObject, RequestId, ResultType, ServerJsonRpcMessage, ServerResult,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

/// A typical request has a few hundred bytes.
pub const MAX_MESSAGE_BYTES: usize = 1 << 20;
const MAX_BATCH_MESSAGES: usize = 100;

/// The error response to an invalid message.
pub type ErrorResponse = Box<ServerJsonRpcMessage>;

fn create_error_response(error: ErrorData, id: Option<RequestId>) -> ErrorResponse {
    Box::new(ServerJsonRpcMessage::error(error, id))
}

pub fn decode_message(line: &[u8]) -> Result<ClientJsonRpcMessage, ErrorResponse> {
    if line.len() > MAX_MESSAGE_BYTES {
        let message = format!("The message exceeds the limit of {MAX_MESSAGE_BYTES} bytes.");
        return Err(create_error_response(
            ErrorData::invalid_request(message, None),
            None,
        ));
    }
    // The untagged enum would try a dozen other request types before the most common one.
    if let Ok(call) = serde_json::from_slice::<JsonRpcRequest<CallToolRequest>>(line) {
        return Ok(JsonRpcMessage::request(call.request.into(), call.id));
    }
    let normalized_line = remove_null_arguments(line);
    if let Ok(message) = serde_json::from_slice(normalized_line.as_deref().unwrap_or(line)) {
        return Ok(message);
    }
    match serde_json::from_slice::<Value>(line) {
        Ok(value) => {
            let message =
                "The message is not a JSON-RPC 2.0 request with a method and valid params.";
            let id = RequestId::deserialize(&value["id"]).ok();
            Err(create_error_response(
                ErrorData::invalid_request(message, None),
                id,
            ))
        }
        Err(error) => {
            let message = format!("The line is not JSON: {error}.");
            Err(create_error_response(
                ErrorData::parse_error(message, None),
                None,
            ))
        }
    }
}

/// Returns `message` without `"arguments": null`, if it has that. Some clients send it, and rmcp rejects it.
pub fn remove_null_arguments(message: &[u8]) -> Option<Vec<u8>> {
    memchr::memmem::find(message, b"null")?;
    let mut value: Value = serde_json::from_slice(message).ok()?;
    let params = value.get_mut("params")?.as_object_mut()?;
    if !params.remove("arguments")?.is_null() {
        return None;
    }
    serde_json::to_vec(&value).ok()
}

/// Returns the messages of a JSON-RPC batch, which protocol version 2025-03-26 requires, or `None` if `line` is not one.
pub fn split_batch(line: &[u8]) -> Result<Option<Vec<Vec<u8>>>, ErrorResponse> {
    if !line.trim_ascii_start().starts_with(b"[") || line.len() > MAX_MESSAGE_BYTES {
        return Ok(None);
    }
    let Ok(messages) = serde_json::from_slice::<Vec<&RawValue>>(line) else {
        return Ok(None);
    };
    if !(1..=MAX_BATCH_MESSAGES).contains(&messages.len()) {
        let message = format!(
            "The batch has {} messages; expected 1 to {MAX_BATCH_MESSAGES}.",
            messages.len()
        );
        return Err(create_error_response(
            ErrorData::invalid_request(message, None),
            None,
        ));
    }
    Ok(Some(
        messages
            .iter()
            .map(|message| message.get().into())
            .collect(),
    ))
}

/// Builds the response to a batch from the serialized responses to its requests.
pub fn join_batch(responses: &[Vec<u8>]) -> serde_json::Result<Vec<u8>> {
    let mut values: Vec<&RawValue> = Vec::new();
    for response in responses {
        values.push(serde_json::from_slice(response)?);
    }
    serde_json::to_vec(&values)
}

/// Appends `message` and a line feed to `line`. The text of a successful tool result is repeated as `structuredContent`.
pub fn encode_message(
    message: &ServerJsonRpcMessage,
    line: &mut Vec<u8>,
) -> serde_json::Result<()> {
    match add_structured_content(message) {
        Some(response) => write_json(&response, line)?,
        None => serde_json::to_writer(&mut *line, message)?,
    }
    line.push(b'\n');
    Ok(())
}

fn add_structured_content(
    message: &ServerJsonRpcMessage,
) -> Option<JsonRpcResponse<StructuredResult<'_>>> {
    let JsonRpcMessage::Response(response) = message else {
        return None;
    };
    let ServerResult::CallToolResult(result) = &response.result else {
        return None;
    };
    if result.is_error == Some(true) || result.structured_content.is_some() {
        return None;
    }
    let json = &result.content.first()?.as_text()?.text;
    Some(JsonRpcResponse {
        jsonrpc: response.jsonrpc,
        id: response.id.clone(),
        result: StructuredResult {
            result_type: result.result_type.as_ref(),
            content: [TextContent {
                text: SerializedJson::quote_text(json),
            }],
            structured_content: SerializedJson::new(json),
            is_error: false,
            meta: result.meta.as_ref(),
        },
    })
}

/// A successful `CallToolResult`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StructuredResult<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    result_type: Option<&'a ResultType>,
    content: [TextContent<'a>; 1],
    structured_content: SerializedJson<'a>,
    is_error: bool,
    #[serde(rename = "_meta", skip_serializing_if = "Option::is_none")]
    meta: Option<&'a MetaObject>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "text")]
struct TextContent<'a> {
    text: SerializedJson<'a>,
}

#[cfg(test)]
mod tests {
    use rmcp::model::{CallToolResult, ClientRequest, ContentBlock};
    use serde_json::json;

    use super::*;

    fn encode_result(result: CallToolResult) -> Value {
        let message = ServerJsonRpcMessage::response(
            ServerResult::CallToolResult(result),
            RequestId::Number(1),
        );
        let mut line = Vec::new();
        encode_message(&message, &mut line).unwrap();
        serde_json::from_slice::<Value>(&line).unwrap()["result"].take()
    }

    #[test]
    fn successful_result_is_encoded_as_rmcp_would_with_structured_content() {
        let output = json!({"name": "\"Å\" }}\\\n\t\u{1}", "splits": [1, 2]});
        let mut result = CallToolResult::success(vec![ContentBlock::text(output.to_string())]);
        result.meta = serde_json::from_value(json!({"view": "<p>"})).unwrap();
        let actual = encode_result(result.clone());
        result.structured_content = Some(output);
        assert_eq!(actual, json!(result));
    }

    #[test]
    fn error_result_has_no_structured_content() {
        let result = encode_result(CallToolResult::error(vec![ContentBlock::text(
            "No such race.",
        )]));
        assert_eq!(result.get("structuredContent"), None);
    }

    #[test]
    fn null_arguments_are_decoded_as_absent() {
        let line = br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":null}}"#;
        let (request, _) = decode_message(line).unwrap().into_request().unwrap();
        let ClientRequest::CallToolRequest(call) = request else {
            panic!("decoded as {request:?}")
        };
        assert_eq!(call.params.arguments, None);
    }

    #[test]
    fn oversized_batch_is_rejected() {
        let line = serde_json::to_vec(&vec![0; MAX_BATCH_MESSAGES + 1]).unwrap();
        let (error, _) = split_batch(&line).unwrap_err().into_error().unwrap();
        assert_eq!(
            error.message,
            "The batch has 101 messages; expected 1 to 100."
        );
    }
}
