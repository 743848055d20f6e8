//! JSON-RPC messages on standard input and output, one per line.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};

use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};

use super::line::{MAX_MESSAGE_BYTES, decode_message, encode_message, join_batch, split_batch};

/// The caller must write the response to each request before it reads the next message.
#[derive(Default)]
pub struct Connection {
    input: Vec<u8>,
    output: Vec<u8>,
    batch: Option<Batch>,
}

/// A batch is read one message at a time, and its responses are written together.
struct Batch {
    unread_messages: VecDeque<Vec<u8>>,
    responses: Vec<Vec<u8>>,
}

impl Connection {
    /// Returns the next request or notification, or `None` at the end of input. Responds to invalid messages itself.
    pub fn read_message(&mut self) -> io::Result<Option<ClientJsonRpcMessage>> {
        while self.fill_input()? {
            match decode_message(&self.input) {
                // This server sends no requests, so it expects no responses.
                Ok(JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)) => {}
                Ok(message) => return Ok(Some(message)),
                Err(response) => self.write_response(&response)?,
            }
        }
        Ok(None)
    }

    /// The text of the message that was read last.
    pub fn get_raw_message(&self) -> &[u8] {
        self.input.trim_ascii()
    }

    pub fn write_response(&mut self, response: &ServerJsonRpcMessage) -> io::Result<()> {
        self.output.clear();
        encode_message(response, &mut self.output)?;
        write_or_collect(&mut self.batch, &self.output)
    }

    /// `line` ends with a line feed.
    pub fn write_raw_response(&mut self, line: &[u8]) -> io::Result<()> {
        write_or_collect(&mut self.batch, line)
    }

    /// Puts the next message in `input`. Returns false at the end of input.
    fn fill_input(&mut self) -> io::Result<bool> {
        loop {
            if let Some(batch) = &mut self.batch
                && let Some(message) = batch.unread_messages.pop_front()
            {
                self.input = message;
                return Ok(true);
            }
            self.finish_batch()?;
            if !self.read_line()? {
                return Ok(false);
            }
            if self.input.len() <= MAX_MESSAGE_BYTES && self.input.trim_ascii().is_empty() {
                continue;
            }
            match split_batch(&self.input) {
                Ok(None) => return Ok(true),
                Ok(Some(messages)) => {
                    self.batch = Some(Batch {
                        unread_messages: messages.into(),
                        responses: Vec::new(),
                    })
                }
                Err(response) => self.write_response(&response)?,
            }
        }
    }

    fn finish_batch(&mut self) -> io::Result<()> {
        if let Some(batch) = self.batch.take()
            && !batch.responses.is_empty()
        {
            let mut line = join_batch(&batch.responses)?;
            line.push(b'\n');
            io::stdout().write_all(&line)?;
        }
        Ok(())
    }

    /// Returns false at the end of input. An oversized line is truncated to one byte over the limit.
    fn read_line(&mut self) -> io::Result<bool> {
        let mut stdin = io::stdin().lock();
        self.input.clear();
        (&mut stdin)
            .take(MAX_MESSAGE_BYTES as u64 + 1)
            .read_until(b'\n', &mut self.input)?;
        if self.input.len() > MAX_MESSAGE_BYTES && !self.input.ends_with(b"\n") {
            stdin.skip_until(b'\n')?;
        }
        Ok(!self.input.is_empty())
    }
}

fn write_or_collect(batch: &mut Option<Batch>, line: &[u8]) -> io::Result<()> {
    match batch {
        Some(batch) => batch.responses.push(line.to_vec()),
        None => io::stdout().write_all(line)?,
    }
    Ok(())
}
